//! Instructions of x86-64 beyond the baseline, for the stubs that choose at run time.

use std::arch::is_x86_feature_detected;
use std::arch::x86_64::*;
use std::mem::transmute;

/// Runs the closure, which should be `#[inline(always)]`, compiled for AVX2 and BMI2 if the CPU has them.
#[inline(always)]
pub fn with_wide_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn wide<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    #[inline(never)]
    fn narrow<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
        // SAFETY: the CPU has the features.
        unsafe { wide(work) }
    } else {
        narrow(work)
    }
}

/// `Long.compress` or `Long.expand`, if the CPU has an instruction for it.
#[inline(always)]
pub fn move_bits(bits: u64, mask: u64, expands: bool) -> Option<u64> {
    // SAFETY: the CPU has the feature.
    is_x86_feature_detected!("bmi2")
        .then(|| unsafe { if expands { _pdep_u64(bits, mask) } else { _pext_u64(bits, mask) } })
}

pub fn has_aes() -> bool {
    is_x86_feature_detected!("aes")
}

macro_rules! aes_direction {
    ($name:ident, $round:ident, $last_round:ident) => {
        /// Takes the round keys as big-endian words; those for decryption are the equivalent inverse cipher's.
        #[target_feature(enable = "aes,ssse3")]
        pub fn $name<const N: usize>(keys: &[[u32; 4]], last: [u32; 4], blocks: [[u8; 16]; N]) -> [[u8; 16]; N] {
            let order = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
            // SAFETY: any 16 bytes are a value of each of these types.
            unsafe {
                let key = |words| _mm_shuffle_epi8(transmute::<[u32; 4], __m128i>(words), order);
                let mut states = [key(keys[0]); N];
                for (state, block) in states.iter_mut().zip(blocks) {
                    *state = _mm_xor_si128(*state, transmute::<[u8; 16], __m128i>(block));
                }
                for &words in &keys[1..] {
                    for state in &mut states {
                        *state = $round(*state, key(words));
                    }
                }
                let mut results = blocks;
                for (result, state) in results.iter_mut().zip(states) {
                    *result = transmute::<__m128i, [u8; 16]>($last_round(state, key(last)));
                }
                results
            }
        }
    };
}

aes_direction!(aes_encrypt, _mm_aesenc_si128, _mm_aesenclast_si128);
aes_direction!(aes_decrypt, _mm_aesdec_si128, _mm_aesdeclast_si128);
