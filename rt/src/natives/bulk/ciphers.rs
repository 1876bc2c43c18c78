//! AES in the common modes, and GCM's GHASH.
//!
//! The JDK has already expanded the key, and the `aes` crate cannot take round keys, so the rounds are [`arch`]'s.

use ghash::GHash;
use ghash::universal_hash::UniversalHash;

use super::{address, items};
use crate::arch;
use crate::natives::natives;
use crate::object::Object;

type Block = [u8; 16];

/// So many independent blocks keep the CPU's AES units busy.
const BATCH: usize = 8;

// As in the shim's `Ciphers`.
const ENCRYPT: i32 = 0;
const DECRYPT: i32 = 1;
const CHAINED_ENCRYPT: i32 = 2;
const CHAINED_DECRYPT: i32 = 3;

#[inline(always)]
fn xor(left: Block, right: Block) -> Block {
    std::array::from_fn(|index| left[index] ^ right[index])
}

/// Runs a mode over `N` blocks. `chain` is the last block of cipher text, or the counter.
///
/// # Safety
/// The CPU must have AES instructions.
#[inline(always)]
unsafe fn crypt<const N: usize>(mode: i32, keys: &[[u32; 4]], chain: &mut Block, input: [Block; N]) -> [Block; N] {
    // SAFETY: the caller's promise.
    unsafe {
        match mode {
            ENCRYPT => arch::aes_encrypt(&keys[..keys.len() - 1], keys[keys.len() - 1], input),
            CHAINED_ENCRYPT => input.map(|block| {
                [*chain] = arch::aes_encrypt(&keys[..keys.len() - 1], keys[keys.len() - 1], [xor(block, *chain)]);
                *chain
            }),
            // The JDK keeps the last key of decryption in front.
            DECRYPT => arch::aes_decrypt(&keys[1..], keys[0], input),
            CHAINED_DECRYPT => {
                let blocks = arch::aes_decrypt(&keys[1..], keys[0], input);
                std::array::from_fn(|index| xor(blocks[index], std::mem::replace(chain, input[index])))
            }
            _ => {
                let counter = |ahead: usize| u128::from_be_bytes(*chain).wrapping_add(ahead as u128).to_be_bytes();
                let stream =
                    arch::aes_encrypt::<N>(&keys[..keys.len() - 1], keys[keys.len() - 1], std::array::from_fn(counter));
                *chain = counter(N);
                std::array::from_fn(|index| xor(input[index], stream[index]))
            }
        }
    }
}

fn to_block(words: &[u64]) -> Block {
    (u128::from(words[0]) << 64 | u128::from(words[1])).to_be_bytes()
}

natives! {
    pure "javaot/bulk/Ciphers.hasAes()Z" fn has_aes() -> i32 {
        arch::has_aes().into()
    }

    /// The output may overlap the input if it starts no later.
    leaf "javaot/bulk/Ciphers.aesPiece(I[I[B[BJ[BJI)V"
    fn aes(mode: i32, keys: Object, chain: Option<Object>, input: Object, from: usize, output: Object, to: usize, count: u32) {
        let (input, output) = (address(Some(input), from).cast::<Block>(), address(Some(output), to).cast::<Block>());
        let (count, batched) = (count as usize, count as usize / BATCH * BATCH);
        // SAFETY: the shim has checked the CPU and the ranges, and a chain has the size of a block.
        unsafe {
            let keys = keys.elements::<u32>().as_chunks().0;
            let mut value = chain.map_or([0; 16], |chain| chain.data::<Block>().read());
            for at in (0..batched).step_by(BATCH) {
                let blocks = crypt::<BATCH>(mode, keys, &mut value, input.add(at).cast::<[Block; BATCH]>().read());
                output.add(at).cast::<[Block; BATCH]>().write(blocks);
            }
            for at in batched..count {
                output.add(at).write(crypt(mode, keys, &mut value, [input.add(at).read()])[0]);
            }
            chain.inspect(|chain| chain.data::<Block>().write(value));
        }
    }

    leaf "javaot/bulk/Ciphers.ghashPiece([J[J[BJI)V"
    fn ghash_blocks(state: Object, key: Object, bytes: Object, from: usize, count: u32) {
        // SAFETY: the JDK has checked the range, and the others are distinct `long[]`s.
        let (state, key, blocks) = unsafe { (state.elements(), key.elements(), items::<Block>(Some(bytes), from, count)) };
        let Some((&first, rest)) = blocks.split_first() else { return };
        let mut hash = GHash::new(&to_block(key).into());
        // The crate starts from zero, and each step begins by adding the state to the block.
        hash.update(&[xor(first, to_block(state)).into()]);
        hash.update(ghash::Block::cast_slice_from_core(rest));
        let result = u128::from_be_bytes(hash.finalize().into());
        (state[0], state[1]) = ((result >> 64) as u64, result as u64);
    }
}
