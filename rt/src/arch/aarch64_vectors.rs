//! Instructions of AArch64 beyond the baseline, for the stubs that choose at run time.

use std::arch::aarch64::*;
use std::arch::is_aarch64_feature_detected;

/// Neon is part of the baseline, and nothing wider is used.
#[inline(always)]
pub fn with_wide_vectors<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Only SVE2 has instructions for `Long.compress` and `Long.expand`.
#[inline(always)]
pub fn move_bits(_bits: u64, _mask: u64, _expands: bool) -> Option<u64> {
    None
}

pub fn has_aes() -> bool {
    is_aarch64_feature_detected!("aes")
}

macro_rules! aes_direction {
    ($name:ident, $substitute:ident, $mix:ident) => {
        /// Takes the round keys as big-endian words; those for decryption are the equivalent inverse cipher's.
        #[target_feature(enable = "aes")]
        pub fn $name<const N: usize>(keys: &[[u32; 4]], last: [u32; 4], mut blocks: [[u8; 16]; N]) -> [[u8; 16]; N] {
            // SAFETY: each load and store is of one array of 16 bytes.
            unsafe {
                let key = |words: &[u32; 4]| vrev32q_u8(vld1q_u8(words.as_ptr().cast()));
                let mut states = [vdupq_n_u8(0); N];
                states.iter_mut().zip(&blocks).for_each(|(state, block)| *state = vld1q_u8(block.as_ptr()));
                // Arm's round adds its key first, so the last key is added on its own.
                for words in &keys[..keys.len() - 1] {
                    states.iter_mut().for_each(|state| *state = $mix($substitute(*state, key(words))));
                }
                for (block, state) in blocks.iter_mut().zip(states) {
                    vst1q_u8(block.as_mut_ptr(), veorq_u8($substitute(state, key(&keys[keys.len() - 1])), key(&last)));
                }
            }
            blocks
        }
    };
}

aes_direction!(aes_encrypt, vaeseq_u8, vaesmcq_u8);
aes_direction!(aes_decrypt, vaesdq_u8, vaesimcq_u8);
