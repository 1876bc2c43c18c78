//! Threads and monitors. A negative time, in nanoseconds, means no limit.

use std::time::Duration;

use super::natives;
use crate::object::Object;
use crate::threads::{self, Thread, monitor};

fn timeout(nanoseconds: i64) -> Option<Duration> {
    u64::try_from(nanoseconds).ok().map(Duration::from_nanos)
}

pub(super) fn record(address: *const Thread) -> &'static Thread {
    // SAFETY: the shim passes only addresses that it got from here, and records are never freed.
    unsafe { &*address }
}

natives! {
    vm "javaot/runtime/Threads.spawn(Ljava/lang/Thread;J)J"
    fn spawn(thread: &Thread, java_thread: Object, stack_size: i64) -> *const Thread {
        let stack_size = (stack_size > 0).then_some(stack_size as usize);
        threads::spawn(thread, Some(java_thread), stack_size).map_or(std::ptr::null(), std::ptr::from_ref)
    }

    vm "javaot/runtime/Threads.bind(Ljava/lang/Thread;)V" fn bind(thread: &Thread, java_thread: Object) {
        thread.set_java_thread(Some(java_thread));
    }

    vm "javaot/runtime/Threads.isBound()Z" fn is_bound(thread: &Thread) -> i32 {
        thread.java_thread().is_some().into()
    }

    leaf "javaot/runtime/Threads.status(J)I" fn status(thread: *const Thread) -> u32 {
        record(thread).status()
    }

    /// The kernel keeps 15 bytes of the name.
    leaf "javaot/runtime/Threads.setName([B)V" fn set_name(name: Object) {
        let mut terminated = [0; 16];
        // SAFETY: the descriptor says that this is a byte array.
        let name: &[u8] = unsafe { name.elements() };
        terminated[..15].iter_mut().zip(name).for_each(|(to, from)| *to = *from);
        // SAFETY: the name ends in a zero. The main thread's name is left alone, since it is that of the process.
        unsafe {
            if libc::syscall(libc::SYS_gettid) != libc::getpid().into() {
                libc::prctl(libc::PR_SET_NAME, terminated.as_ptr());
            }
        }
    }

    vm "javaot/runtime/Threads.park(J)V" fn park(thread: &Thread, nanoseconds: i64) {
        thread.park(timeout(nanoseconds));
    }

    leaf "javaot/runtime/Threads.unpark(J)V" fn unpark(thread: *const Thread) {
        record(thread).unpark();
    }

    vm "javaot/runtime/Threads.sleep(J)V" fn sleep(thread: &Thread, nanoseconds: u64) {
        thread.sleep(Duration::from_nanos(nanoseconds));
    }

    leaf "javaot/runtime/Threads.interrupt(J)V" fn interrupt(thread: *const Thread) {
        record(thread).interrupt();
    }

    vm "javaot/runtime/Threads.forgetInterrupt()V" fn forget_interrupt(thread: &Thread) {
        thread.clear_interrupt();
    }

    vm "javaot/runtime/Monitors.isHeld(Ljava/lang/Object;)Z" fn is_held(thread: &Thread, object: Object) -> i32 {
        monitor::is_held(thread, object).into()
    }

    vm "javaot/runtime/Monitors.await(Ljava/lang/Object;J)Z"
    fn wait(thread: &Thread, object: Object, nanoseconds: i64) -> i32 {
        monitor::wait(thread, object, timeout(nanoseconds)).into()
    }

    vm "javaot/runtime/Monitors.wake(Ljava/lang/Object;I)Z" fn notify(thread: &Thread, object: Object, count: u32) -> i32 {
        let held = monitor::is_held(thread, object);
        if held {
            monitor::notify(thread, object, count as usize);
        }
        held.into()
    }
}
