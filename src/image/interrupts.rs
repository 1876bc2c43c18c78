//! Holds back the signals that end a process, while it has files that it would leave behind.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};

const SIGNALS: [c_int; 3] = [libc::SIGHUP, libc::SIGINT, libc::SIGTERM];

static PENDING: AtomicI32 = AtomicI32::new(0);

extern "C" fn note(signal: c_int) {
    PENDING.store(signal, Ordering::Relaxed);
}

/// A signal that comes during `work` takes effect after it. Programs that it starts get theirs at once.
pub fn deferring<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the handler only stores to an atomic, and what is put back is what was there.
    let set = |signal, handler| unsafe { libc::signal(signal, handler) };
    let usual = SIGNALS.map(|signal| (signal, set(signal, note as *const () as usize)));
    let result = work();
    for (signal, handler) in usual {
        set(signal, handler);
    }
    // SAFETY: it takes no pointer. Signal 0 is none.
    unsafe { libc::raise(PENDING.swap(0, Ordering::Relaxed)) };
    result
}
