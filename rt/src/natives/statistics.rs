//! What the management beans report about the process.

use std::sync::atomic::Ordering::Relaxed;

use super::clock::nanoseconds;
use super::natives;
use super::threads::record;
use crate::diagnosis::activity::{self, ALLOCATED_BY_ENDED, TIMES_WAITS};
use crate::diagnosis::collections::{self, Numbered};
use crate::gc::{self, Usage};
use crate::object::Object;
use crate::threads::Thread;

/// Stores as many of the numbers as fit into a `long[]`.
fn deliver(array: Object, numbers: impl IntoIterator<Item = usize>) {
    // SAFETY: the descriptors say that this is a long array.
    unsafe { array.elements::<usize>() }.iter_mut().zip(numbers).for_each(|(to, from)| *to = from);
}

fn sizes(usage: Usage) -> [usize; 3] {
    [usage.used, usage.capacity, usage.limit]
}

/// In the order that `javaot.runtime.PastCollection` expects.
fn deliver_collection(array: Object, found: Option<Numbered>) -> i32 {
    let Some((number, collection)) = found else { return 0 };
    let start = gc::age().saturating_sub(collection.start.elapsed());
    let [start, end] = [start, start + collection.pause].map(|time| time.as_millis() as usize);
    let cause = collection.cause;
    let facts = [collection.is_full.into(), number as usize, start, end, cause.as_ptr().addr(), cause.len()];
    deliver(
        array,
        facts.into_iter().chain([collection.before, collection.after].into_iter().flatten().flat_map(sizes)),
    );
    1
}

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

    leaf "javaot/runtime/Statistics.processCpuNanos()J" fn process_cpu_nanos() -> i64 {
        nanoseconds(libc::CLOCK_PROCESS_CPUTIME_ID)
    }

    leaf "javaot/runtime/Statistics.threadCpuNanos(JZ)J" fn thread_cpu_nanos(thread: *const Thread, user_only: i32) -> i64 {
        record(thread).activity.cpu_nanos(user_only != 0)
    }

    leaf "javaot/runtime/Statistics.allocatedBytes(J)J" fn allocated_bytes(thread: *const Thread) -> i64 {
        activity::allocated_bytes(record(thread))
    }

    leaf "javaot/runtime/Statistics.allocatedByEndedThreads()J" fn allocated_by_ended() -> i64 {
        ALLOCATED_BY_ENDED.load(Relaxed)
    }

    leaf "javaot/runtime/Statistics.timeWaits(Z)V" fn time_waits(enable: i32) {
        TIMES_WAITS.store(enable != 0, Relaxed);
    }

    leaf "javaot/runtime/Statistics.resetWaitTimes(J)V" fn reset_wait_times(thread: *const Thread) {
        record(thread).activity.blocked.reset_time();
        record(thread).activity.waited.reset_time();
    }

    leaf "javaot/runtime/Statistics.readSpaces([J)V" fn read_spaces(array: Object) {
        deliver(array, gc::spaces().into_iter().flat_map(sizes));
    }

    leaf "javaot/runtime/Statistics.readPeak(IZ[J)V" fn read_peak(space: u32, reset: i32, array: Object) {
        deliver(array, sizes(collections::peak(space as usize, reset != 0)));
    }

    leaf "javaot/runtime/PastCollection.count()I" fn collection_count() -> u32 {
        collections::count()
    }

    leaf "javaot/runtime/PastCollection.readLast(Z[J)Z" fn read_last(full: i32, array: Object) -> i32 {
        deliver_collection(array, collections::last(full != 0))
    }

    leaf "javaot/runtime/PastCollection.readAfter(I[J)Z" fn read_after(earlier: u32, array: Object) -> i32 {
        deliver_collection(array, collections::after(earlier))
    }

    blocking "javaot/runtime/PastCollection.awaitMoreThan(I)V" fn await_more_than(seen: u32) {
        collections::await_more_than(seen);
    }
}
