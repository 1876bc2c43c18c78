//! Safepoints, and the stack limit that doubles as a request for one.
//!
//! The thread that stops the world sets each other thread's `poll` and then waits until its `in_java` is clear. A thread
//! that enters Java state sets `in_java` and then reads `poll`. All four accesses are sequentially consistent, so one
//! side always sees the other.
//!
//! A request also raises the thread's stack limit. The thread itself puts it back, at the stack check that then fails.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::{Thread, futex, spin};

const RUN: u32 = 0;
const STOP: u32 = 1;
/// Asked to stop, and asleep on the word.
const STOPPED: u32 = 2;
/// Free to run, but has not since it was stopped. This is how [`Thread::is_resting`] is known to be still true.
const WATCHED: u32 = 3;

/// Many stops end sooner than a thread could fall asleep.
const SHORT_STOP: Duration = Duration::from_micros(3);

/// The stack for making a `StackOverflowError`.
pub const STACK_RESERVE: usize = 64 << 10;

#[derive(Default)]
pub struct Registry {
    pub running: Vec<&'static Thread>,
    pub spare: Vec<&'static Thread>,
    /// Both kinds, in the order of their lock ids.
    pub all: Vec<&'static Thread>,
}

/// Held for as long as the world is stopped, so it may only be waited for outside Java state.
pub static REGISTRY: Mutex<Registry> = Mutex::new(Registry { running: Vec::new(), spare: Vec::new(), all: Vec::new() });

impl Thread {
    /// A safepoint: runs `action`, which must not touch objects, outside Java state.
    pub fn blocking<T>(&self, action: impl FnOnce() -> T) -> T {
        self.in_java.store(false, Release);
        let result = action();
        self.enter_java_state();
        result
    }

    pub(super) fn enter_java_state(&self) {
        self.in_java.store(true, SeqCst);
        self.stop_if_asked();
    }

    /// A safepoint.
    pub fn stop_if_asked(&self) {
        let poll = &self.state.poll;
        while let request = poll.load(SeqCst)
            && request != RUN
        {
            if request == WATCHED {
                let _ = poll.compare_exchange(WATCHED, RUN, SeqCst, Relaxed);
                continue;
            }
            self.in_java.store(false, Release);
            spin::briefly(SHORT_STOP, || poll.load(Relaxed) != STOP);
            while matches!(poll.compare_exchange(STOP, STOPPED, Acquire, Acquire), Ok(_) | Err(STOPPED)) {
                futex::wait(poll, STOPPED, None);
            }
            self.in_java.store(true, SeqCst);
        }
    }

    /// Undoes a request's effect on the stack limit. The thread must look for requests afterwards.
    pub fn restore_stack_limit(&self) {
        self.state.stack_limit.store(self.stack_limit.get(), SeqCst);
    }

    /// The caller must hold the registry until it has called [`Thread::resume`].
    fn ask_to_stop(&self) {
        if self.state.poll.swap(STOP, SeqCst) != WATCHED {
            self.is_resting.set(false);
        }
        self.state.stack_limit.store(usize::MAX, SeqCst);
    }

    fn has_stopped(&self) -> bool {
        !self.in_java.load(SeqCst)
    }

    fn resume(&self) {
        if self.state.poll.swap(if self.is_resting.get() { WATCHED } else { RUN }, SeqCst) == STOPPED {
            futex::wake_one(&self.state.poll);
        }
    }

    /// Whether the frame that called the running stub lies beyond the stack limit.
    pub fn has_overflowed(&self) -> bool {
        self.anchor.get() < self.stack_limit.get()
    }

    pub fn open_stack_reserve(&self) {
        let limit = self.ordinary_stack_limit.get() - STACK_RESERVE;
        if self.stack_limit.get() == limit {
            crate::crash::fatal(format_args!("the stack overflowed again while a StackOverflowError was being made"));
        }
        self.move_stack_limit(limit);
    }

    /// Makes the thread's next stack check end in `Throws.stackOverflow`. Its own signal handler may call this.
    pub fn fail_next_stack_check(&self) {
        self.move_stack_limit(usize::MAX);
    }

    pub fn close_stack_reserve(&self) {
        self.move_stack_limit(self.ordinary_stack_limit.get());
    }

    /// Must be called in Java state.
    pub(super) fn move_stack_limit(&self, limit: usize) {
        // If a request has replaced the old limit, it stays, and the next stack check puts the new one in.
        let _ = self.state.stack_limit.compare_exchange(self.stack_limit.replace(limit), limit, Relaxed, Relaxed);
    }
}

/// The right to stop threads. While it exists, nobody else has it, and no thread starts or ends.
pub struct Authority<'a> {
    registry: MutexGuard<'static, Registry>,
    current: &'a Thread,
}

impl<'a> Authority<'a> {
    /// A safepoint, since another thread may get there first.
    pub fn take(current: &'a Thread) -> Authority<'a> {
        Authority { registry: current.blocking(|| crate::lock(&REGISTRY)), current }
    }

    fn others(&self) -> impl Iterator<Item = &&'static Thread> {
        self.registry.running.iter().filter(|&&thread| !std::ptr::eq(thread, self.current))
    }

    pub fn stop_the_world(self) -> StoppedWorld<'a> {
        self.current.is_resting.set(false);
        self.others().for_each(|thread| thread.ask_to_stop());
        self.others().for_each(|thread| spin::until(|| thread.has_stopped()));
        StoppedWorld(self)
    }

    /// Runs `action` while another thread is stopped, unless `is_wanted` has turned false by then.
    pub(super) fn stop_one(&self, number: usize, is_wanted: impl Fn() -> bool, action: impl FnOnce()) {
        let thread = self.registry.all[number];
        thread.ask_to_stop();
        let mut has_stopped = false;
        spin::until(|| {
            has_stopped = thread.has_stopped();
            has_stopped || !is_wanted()
        });
        if has_stopped && is_wanted() {
            action();
        }
        thread.resume();
    }
}

/// While this exists, no other thread is in Java state.
pub struct StoppedWorld<'a>(Authority<'a>);

/// A safepoint.
pub fn stop_the_world(current: &Thread) -> StoppedWorld<'_> {
    Authority::take(current).stop_the_world()
}

impl StoppedWorld<'_> {
    /// Every running thread, the current one included.
    pub fn threads(&self) -> &[&'static Thread] {
        &self.0.registry.running
    }
}

impl Drop for StoppedWorld<'_> {
    fn drop(&mut self) {
        self.0.others().for_each(|thread| thread.resume());
    }
}
