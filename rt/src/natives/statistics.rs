//! What the management beans report about the process.

use super::clock::nanoseconds;
use super::natives;
use crate::gc;

natives! {
    leaf "javaot/runtime/Statistics.collections(Z)J" fn collections(full: i32) -> u64 {
        gc::totals(full != 0).0
    }

    leaf "javaot/runtime/Statistics.collectionMillis(Z)J" fn collection_millis(full: i32) -> u64 {
        gc::totals(full != 0).1.as_millis() as u64
    }

    leaf "javaot/runtime/Statistics.uptimeMillis()J" fn uptime_millis() -> u64 {
        gc::age().as_millis() as u64
    }

    leaf "javaot/runtime/Statistics.cpuNanos(Z)J" fn cpu_nanos(whole_process: i32) -> i64 {
        nanoseconds(if whole_process != 0 { libc::CLOCK_PROCESS_CPUTIME_ID } else { libc::CLOCK_THREAD_CPUTIME_ID })
    }
}
