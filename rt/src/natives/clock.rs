//! The system's clocks.

use super::natives;

const NANOS_PER_SECOND: i64 = 1_000_000_000;

pub(crate) fn nanoseconds(clock: libc::clockid_t) -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is writable. A clock that no longer exists leaves it at 0.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec * NANOS_PER_SECOND + time.tv_nsec
}

natives! {
    leaf "java/lang/System.nanoTime()J" fn nano_time() -> i64 {
        nanoseconds(libc::CLOCK_MONOTONIC)
    }

    leaf "java/lang/System.currentTimeMillis()J" fn current_time_millis() -> i64 {
        nanoseconds(libc::CLOCK_REALTIME).div_euclid(1_000_000)
    }

    /// The nanoseconds since `offset_seconds` after the epoch, or -1 if that is more than 2^32 seconds away.
    leaf "jdk/internal/misc/VM.getNanoTimeAdjustment(J)J" fn nano_time_adjustment(offset_seconds: i64) -> i64 {
        let now = nanoseconds(libc::CLOCK_REALTIME);
        if (now / NANOS_PER_SECOND).abs_diff(offset_seconds) >= 1 << 32 {
            return -1;
        }
        now - offset_seconds * NANOS_PER_SECOND
    }

    /// The seconds that local time is ahead of UTC, as the C library sees it.
    blocking "javaot/library/SystemTimeZone.localOffset()I" fn local_offset() -> i32 {
        // SAFETY: the structure consists of integers and a pointer, and both arguments are valid.
        unsafe {
            let mut local: libc::tm = std::mem::zeroed();
            libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut local);
            local.tm_gmtoff as i32
        }
    }

    blocking "java/lang/Thread.yield0()V" fn yield_now() {
        std::thread::yield_now();
    }
}
