//! The hash of strings and arrays: a polynomial in 31, summed a block at a time so that it becomes vector code.

use super::items;
use crate::arch::with_wide_vectors;
use crate::natives::natives;
use crate::object::Object;

const BLOCK: usize = 512;

/// The powers of 31, falling to 1.
static POWERS: [i32; BLOCK + 1] = {
    let (mut powers, mut index) = ([0; BLOCK + 1], 0);
    while index <= BLOCK {
        powers[index] = 31i32.wrapping_pow((BLOCK - index) as u32);
        index += 1;
    }
    powers
};

#[inline(always)]
fn polynomial<T: Copy + Into<i32>>(elements: &[T], mut hash: i32) -> i32 {
    for block in elements.chunks(BLOCK) {
        let powers = &POWERS[BLOCK - block.len()..];
        let terms = block.iter().zip(&powers[1..]).map(|(&element, power)| power.wrapping_mul(element.into()));
        hash = terms.fold(hash.wrapping_mul(powers[0]), i32::wrapping_add);
    }
    hash
}

/// # Safety
/// `count` elements must lie there.
unsafe fn hash_of<T: Copy + Into<i32>>(array: Object, from: usize, count: u32, initial: i32) -> i32 {
    // SAFETY: the caller's promise.
    let elements = unsafe { items::<T>(Some(array), from, count) };
    with_wide_vectors(
        #[inline(always)]
        move || polynomial(elements, initial),
    )
}

natives! {
    /// The type is the operand of `newarray`, and that of `boolean` stands for bytes without a sign.
    leaf "javaot/bulk/Spans.hashPiece(Ljava/lang/Object;JIII)I"
    fn hash(array: Object, from: usize, count: u32, initial: i32, element_type: i32) -> i32 {
        let hash_of = match element_type {
            4 => hash_of::<u8>,
            5 => hash_of::<u16>,
            8 => hash_of::<i8>,
            9 => hash_of::<i16>,
            _ => hash_of::<i32>,
        };
        // SAFETY: the shim has checked the range.
        unsafe { hash_of(array, from, count, initial) }
    }
}
