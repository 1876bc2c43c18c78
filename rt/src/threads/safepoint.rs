//! Safepoints, and the stack limit that doubles as a request for one.
//!
//! The thread that stops the world sets each other thread's `poll` and then waits until its `in_java` is clear. A thread
//! that enters Java state sets `in_java` and then reads `poll`. All four accesses are sequentially consistent, so one
//! side always sees the other.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::{Thread, futex};

const RUN: u32 = 0;
const STOP: u32 = 1;
/// Asked to stop, and asleep on the word.
const STOPPED: u32 = 2;

/// The stack for making a `StackOverflowError`.
pub const STACK_RESERVE: usize = 64 << 10;

#[derive(Default)]
pub struct Registry {
    pub running: Vec<&'static Thread>,
    pub spare: Vec<&'static Thread>,
}

/// Held for as long as the world is stopped, so it may only be waited for outside Java state.
pub static REGISTRY: Mutex<Registry> = Mutex::new(Registry { running: Vec::new(), spare: Vec::new() });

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
        while poll.load(SeqCst) != RUN {
            self.in_java.store(false, Release);
            while poll.compare_exchange(STOP, STOPPED, Acquire, Acquire) != Err(RUN) {
                futex::wait(poll, STOPPED, None);
            }
            self.in_java.store(true, SeqCst);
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
        // If a request has replaced the old limit, it stays, and the new limit is put in when the world resumes.
        let _ = self.state.stack_limit.compare_exchange(self.stack_limit.replace(limit), limit, Relaxed, Relaxed);
    }
}

/// While this exists, no other thread is in Java state.
pub struct StoppedWorld(MutexGuard<'static, Registry>);

/// A safepoint, since another thread may get there first.
pub fn stop_the_world(current: &Thread) -> StoppedWorld {
    let registry = current.blocking(|| crate::lock(&REGISTRY));
    let others = || registry.running.iter().filter(|&&thread| !std::ptr::eq(thread, current));
    for thread in others() {
        thread.state.poll.store(STOP, SeqCst);
        thread.state.stack_limit.store(usize::MAX, Relaxed);
    }
    for thread in others() {
        for attempt in (0u32..).take_while(|_| thread.in_java.load(SeqCst)) {
            match attempt {
                ..200 => std::hint::spin_loop(),
                200..400 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(50)),
            }
        }
    }
    StoppedWorld(registry)
}

impl StoppedWorld {
    /// Every running thread, the current one included.
    pub fn threads(&self) -> &[&'static Thread] {
        &self.0.running
    }
}

impl Drop for StoppedWorld {
    fn drop(&mut self) {
        for thread in self.threads() {
            thread.state.stack_limit.store(thread.stack_limit.get(), Relaxed);
            if thread.state.poll.swap(RUN, SeqCst) == STOPPED {
                futex::wake_one(&thread.state.poll);
            }
        }
    }
}
