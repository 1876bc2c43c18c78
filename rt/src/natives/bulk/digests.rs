//! The compression functions of message digests, on the state that the JDK's classes keep.

use super::items;
use crate::arch::with_wide_vectors;
use crate::natives::natives;
use crate::object::Object;

/// # Safety
/// `state` must be an array of words of `W`'s size, and `count` blocks must lie at the offset.
#[inline(always)]
unsafe fn compress<W, const WORDS: usize, const SIZE: usize>(
    function: fn(&mut [W; WORDS], &[[u8; SIZE]]),
    state: Object,
    (bytes, from, count): (Object, usize, u32),
) {
    // SAFETY: the caller's promise.
    let (state, blocks) = unsafe { (state.elements::<W>(), items(Some(bytes), from, count)) };
    function(state.try_into().expect("the state has the digest's size"), blocks);
}

natives! {
    leaf "javaot/bulk/Digests.md5([I[BJI)V" fn md5_blocks(state: Object, bytes: Object, from: usize, count: u32) {
        // SAFETY: the JDK has checked the range.
        unsafe { compress(md5::block_api::compress, state, (bytes, from, count)) }
    }

    leaf "javaot/bulk/Digests.sha1([I[BJI)V" fn sha1_blocks(state: Object, bytes: Object, from: usize, count: u32) {
        // SAFETY: the JDK has checked the range.
        unsafe { compress(sha1::block_api::compress, state, (bytes, from, count)) }
    }

    leaf "javaot/bulk/Digests.sha256([I[BJI)V" fn sha256_blocks(state: Object, bytes: Object, from: usize, count: u32) {
        // SAFETY: the JDK has checked the range.
        unsafe { compress(sha2::block_api::compress256, state, (bytes, from, count)) }
    }

    leaf "javaot/bulk/Digests.sha512([J[BJI)V" fn sha512_blocks(state: Object, bytes: Object, from: usize, count: u32) {
        // SAFETY: the JDK has checked the range.
        unsafe { compress(sha2::block_api::compress512, state, (bytes, from, count)) }
    }

    leaf "javaot/bulk/Digests.keccak([J)V" fn keccak_permutation(state: Object) {
        // SAFETY: it is a `long[]`.
        let state = unsafe { state.elements::<u64>() }.try_into().expect("the shim has checked the length");
        with_wide_vectors(
            #[inline(always)]
            move || keccak::Keccak::new().with_f1600(|permute| permute(state)),
        );
    }
}
