//! Gives memory back after a peak. A program that has stopped filling the old space would never collect it again.
//!
//! A thread watches the heap for as long as that is large. Once the old space has been steady for an interval it collects
//! in full, and then again after two, four and so on, since the data may be dropped at any later time.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::heap::{Collection, Heap};
use super::{collect, heap, totals};
use crate::options::OPTIONS;
use crate::threads::{self, os_thread};

/// A smaller heap is not worth a pause.
const LARGE: usize = 32 << 20;
/// An old space that changes by less in an interval is steady.
const DRIFT: usize = 2 << 20;
const USUAL_INTERVAL: Duration = Duration::from_secs(5);
/// A slow pace for a full collection. An interval is at least a hundred such pauses long.
const BYTES_PER_SECOND: f64 = 1e9;
const MOST_INTERVALS: usize = 64;
const STACK_SIZE: usize = 1 << 20;

/// Guarded by the heap's lock.
static IS_WATCHING: AtomicBool = AtomicBool::new(false);

/// To be called when the heap may have grown.
pub(super) fn watch(heap: &Heap) {
    if is_large(heap) && !IS_WATCHING.load(Relaxed) && OPTIONS.idle_gc_interval != Some(Duration::ZERO) {
        IS_WATCHING.store(os_thread::create(watcher_main, 0, STACK_SIZE), Relaxed);
    }
}

fn is_large(heap: &Heap) -> bool {
    heap.kept() + heap.sizing.eden > LARGE.max(heap.sizing.initial_heap())
}

extern "C" fn watcher_main(_: *mut c_void) -> *mut c_void {
    os_thread::set_name(c"GC Idle");
    let mut steady_intervals = 0usize;
    while let Some(before) = Sample::take() {
        let long_enough = USUAL_INTERVAL.max(Duration::from_secs_f64(100.0 * before.old as f64 / BYTES_PER_SECOND));
        std::thread::sleep(OPTIONS.idle_gc_interval.unwrap_or(long_enough));
        let Some(after) = Sample::take() else { break };
        let is_steady = after.old.abs_diff(before.old) < DRIFT && after.full_collections == before.full_collections;
        steady_intervals = if is_steady { steady_intervals + 1 } else { 0 };
        if is_steady && (steady_intervals.is_power_of_two() || steady_intervals.is_multiple_of(MOST_INTERVALS)) {
            threads::run_attached(|thread| collect(thread, "Idle", |_| Some(Collection::Full), 0));
            // Eden keeps its size while the program goes on filling it.
            heap().shrink(after.collections == before.collections);
        }
    }
    std::ptr::null_mut()
}

struct Sample {
    old: usize,
    collections: usize,
    full_collections: u64,
}

impl Sample {
    /// Ends the watch if the heap is no longer large.
    fn take() -> Option<Sample> {
        let heap = heap();
        IS_WATCHING.store(is_large(&heap), Relaxed);
        let (old, collections) = (heap.old.used().len(), heap.collections);
        is_large(&heap).then(|| Sample { old, collections, full_collections: totals(true).0 })
    }
}
