//! The part of a runtime thread that compiled code reads and writes.
//!
//! In Java code, Cranelift's pinned register always holds the address of the current [`ThreadState`]. Java code uses
//! `CallConv::Tail` and keeps frame pointers in every function that makes a call.

use std::cell::Cell;
use std::mem::offset_of;
use std::sync::atomic::{AtomicU32, AtomicUsize};

#[repr(C)]
#[derive(Default)]
pub struct ThreadState {
    pub allocation_top: Cell<usize>,
    pub allocation_end: Cell<usize>,
    pub stack_limit: AtomicUsize,
    pub poll: AtomicU32,
    pub lock_id: u32,
    pub result: Cell<usize>,
    pub java_thread: Cell<usize>,
    pub shares_locks: AtomicU32,
    pub counters: Cell<usize>,
}

/// 64 bits: where the next object goes. To allocate `size` bytes inline: if `top + size <= end` (unsigned, in 64 bits),
/// store that sum here, then write the header and zero the rest before the next safepoint, since the buffer is not
/// zeroed. Otherwise call [`crate::stubs::ALLOCATE_INSTANCE`] or [`crate::stubs::ALLOCATE_ARRAY`].
pub const ALLOCATION_TOP: i32 = offset_of!(ThreadState, allocation_top) as i32;
/// 64 bits: the end of the allocation buffer. Every safepoint may change both it and the top.
pub const ALLOCATION_END: i32 = offset_of!(ThreadState, allocation_end) as i32;
/// 64 bits: a function that calls Java code starts with `if SP < limit` (unsigned), call [`crate::stubs::STACK_CHECK`].
/// Other threads raise the limit to ask for a safepoint, so recursion needs no poll of its own.
pub const STACK_LIMIT: i32 = offset_of!(ThreadState, stack_limit) as i32;
/// 32 bits: loops load this afresh (an atomic load), and call [`crate::stubs::POLL`] unless it is zero.
pub const POLL: i32 = offset_of!(ThreadState, poll) as i32;
/// 32 bits, constant: what the thread puts into a [`crate::lock`] word.
pub const LOCK_ID: i32 = offset_of!(ThreadState, lock_id) as i32;
/// 32 bits: zero while no other thread can take a [`crate::lock`]. It changes only at safepoints.
pub const SHARES_LOCKS: i32 = offset_of!(ThreadState, shares_locks) as i32;
/// 64 bits: the answer of the last stub, valid until the next call.
pub const RESULT: i32 = offset_of!(ThreadState, result) as i32;
/// 64 bits: the address of `Thread.currentThread()`, which is also the carrier thread. The collector updates it, and
/// natives called from `javaot.runtime.Entry` set it.
pub const JAVA_THREAD: i32 = offset_of!(ThreadState, java_thread) as i32;
/// 64 bits: in an instrumented executable, the address of the thread's [`crate::profile::table`], or 0 before it has one.
pub const COUNTERS: i32 = offset_of!(ThreadState, counters) as i32;
