//! The stubs for the library's loops over arrays. Each chooses its instructions for the CPU that it runs on.
//!
//! They are leaves, so nothing moves under them, and nothing can stop them: the shim's `javaot.bulk` checks every
//! range, and hands long ones over in pieces with a safepoint in between.

mod big_integers;
mod ciphers;
mod codes;
mod digests;
mod hashes;
mod spans;

use super::natives;
use super::raw_memory::address;
use crate::object::Object;

/// Memory as `Unsafe` names it: an array and an offset, or an address.
///
/// # Safety
/// `count` items must lie there, and the slice must not outlive the native.
#[inline(always)]
unsafe fn items<'a, T>(base: Option<Object>, offset: usize, count: u32) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(address(base, offset).cast(), count as usize) }
}

natives! {
    vm "javaot/bulk/Pieces.poll()V" fn poll(thread: &crate::threads::Thread) {
        crate::stubs::poll(thread);
    }
}
