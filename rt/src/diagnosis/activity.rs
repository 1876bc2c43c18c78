//! What each thread has used and waited for since it started.
//!
//! A thread keeps its own counts, with plain loads and stores. Others may read them at any time, and see them a little late.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicI64, AtomicUsize};

use crate::natives::clock::nanoseconds;
use crate::threads::{Status, Thread};

/// Whether waits are timed as well as counted.
pub static TIMES_WAITS: AtomicBool = AtomicBool::new(false);
/// The bytes that threads which have ended allocated.
pub static ALLOCATED_BY_ENDED: AtomicI64 = AtomicI64::new(0);

thread_local! {
    static CURRENT: Cell<*const Thread> = const { Cell::new(std::ptr::null()) };
}

#[derive(Default)]
pub struct Activity {
    /// The kernel's id for the thread, or 0 if it is not running yet.
    pub kernel_id: AtomicI32,
    started: AtomicI64,
    /// Includes the whole of the present allocation buffer.
    allocated: AtomicI64,
    pub blocked: Waits,
    pub waited: Waits,
}

#[derive(Default)]
pub struct Waits {
    count: AtomicI64,
    finished_nanos: AtomicI64,
    /// When the present wait began, or 0 if none is being timed.
    since: AtomicI64,
}

fn now() -> i64 {
    nanoseconds(libc::CLOCK_MONOTONIC)
}

fn add(counter: &AtomicI64, amount: i64) {
    counter.store(counter.load(Relaxed) + amount, Relaxed);
}

impl Waits {
    pub fn count(&self) -> i64 {
        self.count.load(Relaxed)
    }

    pub fn nanos(&self) -> i64 {
        let since = self.since.load(Relaxed);
        self.finished_nanos.load(Relaxed) + if since == 0 { 0 } else { now() - since }
    }

    pub fn reset_time(&self) {
        self.finished_nanos.store(0, Relaxed);
        self.since.store(0, Relaxed);
    }

    fn begin(&self) {
        add(&self.count, 1);
        if TIMES_WAITS.load(Relaxed) {
            self.since.store(now(), Relaxed);
        }
    }

    fn end(&self) {
        if self.since.load(Relaxed) != 0 {
            self.finished_nanos.store(self.nanos(), Relaxed);
            self.since.store(0, Relaxed);
        }
    }
}

impl Activity {
    /// Notes a change of [`Status`].
    pub fn change(&self, old: u32, new: u32) {
        let waits = |status| match status {
            _ if status == Status::Runnable as u32 || status == 0 => None,
            _ if status == Status::Blocked as u32 => Some(&self.blocked),
            _ => Some(&self.waited),
        };
        if old != new {
            waits(old).into_iter().for_each(Waits::end);
            waits(new).into_iter().for_each(Waits::begin);
        }
    }

    /// Notes bytes taken from the heap or, if negative, left unused in a buffer that is given up.
    pub fn count_allocation(&self, bytes: isize) {
        add(&self.allocated, bytes as i64);
    }

    pub fn age_nanos(&self) -> i64 {
        if self.kernel_id.load(Relaxed) == 0 { 0 } else { now() - self.started.load(Relaxed) }
    }

    /// The time that it has run, in all or outside the kernel.
    pub fn cpu_nanos(&self, user_only: bool) -> i64 {
        // How Linux numbers the clocks of a thread. `pthread_getcpuclockid` gives only the second, and not safely for
        // a thread that may have ended.
        const USER_CLOCK: i32 = 5;
        const WHOLE_CLOCK: i32 = 6;
        match self.kernel_id.load(Relaxed) {
            0 => 0,
            id => nanoseconds(!id << 3 | if user_only { USER_CLOCK } else { WHOLE_CLOCK }),
        }
    }
}

pub fn allocated_bytes(thread: &Thread) -> i64 {
    // SAFETY: the cells are aligned words, which their thread writes whole.
    let peek = |cell: &Cell<usize>| unsafe { AtomicUsize::from_ptr(cell.as_ptr()) }.load(Relaxed);
    let (taken, state) = (thread.activity.allocated.load(Relaxed), &thread.state);
    let unused = peek(&state.allocation_end).wrapping_sub(peek(&state.allocation_top)) as i64;
    // While a thread changes buffers, the top may belong to another than the end.
    taken - if (0..=taken).contains(&unused) { unused } else { 0 }
}

/// The record of this OS thread. Signal handlers may ask.
pub fn current() -> Option<&'static Thread> {
    // SAFETY: records are never freed.
    unsafe { CURRENT.get().as_ref() }
}

/// To be called by the OS thread that takes up the record.
pub fn begin(thread: &Thread) {
    CURRENT.set(thread);
    thread.activity.started.store(now(), Relaxed);
    // SAFETY: no preconditions.
    thread.activity.kernel_id.store(unsafe { libc::syscall(libc::SYS_gettid) } as i32, Relaxed);
}

/// Readies the record for its next thread. Its allocation buffer has been given up.
pub fn end(thread: &Thread) {
    if std::ptr::eq(CURRENT.get(), thread) {
        CURRENT.set(std::ptr::null());
    }
    let activity = &thread.activity;
    ALLOCATED_BY_ENDED.fetch_add(activity.allocated.swap(0, Relaxed), Relaxed);
    activity.kernel_id.store(0, Relaxed);
    for waits in [&activity.blocked, &activity.waited] {
        waits.count.store(0, Relaxed);
        waits.reset_time();
    }
}
