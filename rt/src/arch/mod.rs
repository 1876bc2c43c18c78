//! Everything that depends on the CPU, in one module an architecture.
//!
//! On each, a frame pointer leads to a pair of words: the caller's frame pointer and the return address.

#[cfg(target_arch = "x86_64")]
mod x86_64;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86_64::*;
#[cfg(target_arch = "x86_64")]
mod x86_64_c_calls;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86_64_c_calls::*;
#[cfg(target_arch = "x86_64")]
mod x86_64_vectors;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86_64_vectors::*;
