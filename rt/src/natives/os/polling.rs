//! Waiting for descriptors, and waking a thread that waits.

use std::sync::Once;
use std::{mem, ptr};

use super::{once, system_calls};
use crate::natives::natives;

system_calls! {
    once "javaot/os/Polling.poll(JII)I" poll(requests: i64, count: i32, millis: i32) -> i32;
    once "javaot/os/Polling.eventfd(II)I" eventfd(value: i32, flags: i32) -> i32;
    once "javaot/os/Polling.epollWait(IJII)I" epoll_wait(epoll: i32, events: i64, capacity: i32, millis: i32) -> i32;
}

natives! {
    leaf "javaot/os/Polling.epollCreate()I" fn epoll_create() -> i32 {
        // SAFETY: no memory is involved.
        once(|| unsafe { libc::epoll_create1(libc::EPOLL_CLOEXEC) }.into()) as i32
    }

    blocking "javaot/os/Polling.epollControl(IIII)I"
    fn epoll_control(epoll: i32, operation: i32, fd: i32, events: u32) -> i32 {
        let mut event = libc::epoll_event { events, u64: fd as u64 };
        // SAFETY: `event` outlives the call.
        once(|| unsafe { libc::epoll_ctl(epoll, operation, fd, &mut event) }.into()) as i32
    }

    pure "javaot/os/Polling.epollEventSize()I" fn epoll_event_size() -> i32 {
        size_of::<libc::epoll_event>() as i32
    }

    leaf "javaot/os/Polling.currentThread()J" fn current_thread() -> u64 {
        // SAFETY: it cannot fail.
        unsafe { libc::pthread_self() }
    }

    /// Sends the signal that the JDK uses, whose handler does nothing and does not restart calls.
    blocking "javaot/os/Polling.wake(J)I" fn wake(thread: u64) -> i32 {
        extern "C" fn ignore(_signal: i32) {}
        static HANDLER: Once = Once::new();
        let signal = libc::SIGRTMAX() - 2;
        // SAFETY: zeroes are an empty mask and no flags. A channel names a thread only while that thread is inside it.
        unsafe {
            HANDLER.call_once(|| {
                let action = libc::sigaction { sa_sigaction: ignore as *const () as usize, ..mem::zeroed() };
                libc::sigaction(signal, &action, ptr::null_mut());
            });
            -libc::pthread_kill(thread, signal)
        }
    }
}
