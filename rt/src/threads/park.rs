//! How a thread sleeps until another wakes it: `park`, `sleep` and `wait` all use its word of signals.

use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::time::{Duration, Instant};

use super::{Status, Thread, futex, spin};

/// The permit of `LockSupport`.
const PERMIT: u32 = 1;
/// Set after the Java thread's own flag. The shim clears this and then reads that, before each sleep.
const INTERRUPT: u32 = 1 << 1;
pub(super) const NOTIFICATION: u32 = 1 << 2;
/// The thread is asleep on the word, or about to be.
const ASLEEP: u32 = 1 << 3;

/// Decides whether a thread spins before it sleeps. After each spin in vain in a row, twice as many waits do without.
#[derive(Clone, Copy, Default)]
pub(super) struct Patience {
    failures: u8,
    rest: u8,
}

impl Patience {
    fn spin(self, condition: impl FnMut() -> bool) -> Patience {
        if let Some(rest) = self.rest.checked_sub(1) {
            return Patience { rest, ..self };
        }
        let failures =
            if spin::can_pay() && spin::briefly(spin::WAKE_UP_TIME, condition) { 0 } else { self.failures + 1 };
        Patience { failures: failures.min(6), rest: (1 << failures) - 1 }
    }
}

impl Thread {
    /// A safepoint: returns when the thread has a permit, which it uses up, or when the time is over.
    pub fn park(&self, timeout: Option<Duration>) {
        if !self.take_signal(PERMIT) {
            self.await_signal(PERMIT, timeout);
            self.take_signal(PERMIT);
        }
    }

    pub fn unpark(&self) {
        self.signal(PERMIT);
    }

    /// A safepoint: returns on an interrupt, or when the time is over.
    pub fn sleep(&self, time: Duration) {
        self.await_signal(INTERRUPT, Some(time));
    }

    pub fn interrupt(&self) {
        self.signal(INTERRUPT | PERMIT);
    }

    pub fn clear_interrupt(&self) {
        self.take_signal(INTERRUPT);
    }

    pub(super) fn await_notification(&self, timeout: Option<Duration>) {
        self.await_signal(NOTIFICATION | INTERRUPT, timeout);
    }

    pub(super) fn take_signal(&self, signal: u32) -> bool {
        self.signals.fetch_and(!signal, SeqCst) & signal != 0
    }

    fn signal(&self, signals: u32) {
        self.signals.fetch_or(signals, SeqCst);
        self.wake();
    }

    /// Makes the thread look at its signals again.
    pub(super) fn wake(&self) {
        if self.signals.load(SeqCst) & ASLEEP != 0 && self.take_signal(ASLEEP) {
            futex::wake_one(&self.signals);
        }
    }

    fn await_signal(&self, wanted: u32, timeout: Option<Duration>) {
        self.set_status(if timeout.is_some() { Status::TimedWaiting } else { Status::Waiting });
        self.blocking(|| {
            let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
            let is_signalled = || self.signals.load(Acquire) & wanted != 0;
            if wanted != INTERRUPT && timeout.is_none_or(|timeout| timeout > spin::WAKE_UP_TIME) {
                self.patience.set(self.patience.get().spin(is_signalled));
            }
            while !is_signalled() {
                let remaining = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
                if remaining == Some(Duration::ZERO) {
                    break;
                }
                let signals = self.signals.fetch_or(ASLEEP, SeqCst) | ASLEEP;
                if signals & wanted == 0 {
                    futex::wait(&self.signals, signals, remaining);
                }
            }
            self.take_signal(ASLEEP);
        });
        self.set_status(Status::Runnable);
    }
}
