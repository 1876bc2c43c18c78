//! The garbage collector: precise, moving and generational.
//!
//! Objects are born in the nursery's eden, are copied between two survivor spaces a few times ([`scavenge`]), and end
//! in the old space, which a full collection marks and slides together ([`mark`], [`compact`]). Large objects start in
//! the old space. [`cards`] and [`seals`] find references into the nursery, and [`sizing`] decides how large
//! everything is.
//!
//! [`heap`] and the modules beneath it know nothing of threads. This module joins them to the running program: it
//! hands out allocation buffers, stops the world, and says where the roots are. The allocating thread collects,
//! with the help of [`workers`] if that takes long.

pub mod cards;
mod compact;
mod copy_buffer;
pub mod hash;
mod heap;
mod idle;
pub mod log;
mod mark;
pub mod references;
mod scavenge;
pub mod seals;
mod sizing;
mod slot_map;
mod space;
#[cfg(test)]
mod tests;
mod trace;
mod verify;
mod workers;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use javaot_abi::object::{ARRAY_LENGTH_OFFSET, array_size};

use crate::diagnosis::collections;
use crate::klass::Klass;
use crate::object::Object;
use crate::options::OPTIONS;
use crate::threads::{Authority, StoppedWorld, Thread, monitor};
use crate::{crash, image, lock, made_klasses};
use heap::{Collection, Heap, Scope};

const SMALLEST_BUFFER: usize = 2 << 10;
const LARGEST_BUFFER: usize = 128 << 10;
/// The longest array that HotSpot makes.
const LONGEST_ARRAY: u32 = i32::MAX as u32 - 2;
/// Under stress, one collection in this many is a full one.
const STRESS_FULL_INTERVAL: usize = 8;

/// Never held across a safepoint.
static HEAP: OnceLock<Mutex<Heap>> = OnceLock::new();

pub fn initialize() {
    let Some(heap) = Heap::reserve(*image::header(), &OPTIONS) else {
        crash::refuse(format_args!("cannot reserve address space for the Java heap; raise `ulimit -v`"))
    };
    log::initialize(heap.born);
    HEAP.get_or_init(|| Mutex::new(heap));
}

fn heap() -> MutexGuard<'static, Heap> {
    lock(HEAP.get().expect("start-up makes the heap"))
}

/// A safepoint. The instance is zeroed; `None` means that memory has run out.
pub fn allocate_instance(thread: &Thread, klass: Klass) -> Option<Object> {
    allocate(thread, klass, 0, klass.size as usize)
}

/// Like [`allocate_instance`].
pub fn allocate_array(thread: &Thread, klass: Klass, length: u32) -> Option<Object> {
    if length > LONGEST_ARRAY {
        thread.array_too_long.set(true);
        return None;
    }
    allocate(thread, klass, length, array_size(klass.size, length) as usize)
}

#[inline]
fn allocate(thread: &Thread, klass: Klass, length: u32, size: usize) -> Option<Object> {
    let top = thread.state.allocation_top.get();
    if top + size > thread.state.allocation_end.get() {
        return allocate_outside_buffer(thread, klass, length, size);
    }
    thread.state.allocation_top.set(top + size);
    // SAFETY: the memory was free in this thread's buffer.
    Some(unsafe { format(top, size, klass, length) })
}

/// Zeroes the first `dirty` bytes at `address`, and makes an object there.
///
/// # Safety
/// The memory must be the caller's, large enough, and zero beyond those bytes.
#[inline]
unsafe fn format(address: usize, dirty: usize, klass: Klass, length: u32) -> Object {
    // SAFETY: the caller's promise. An instance's "length" is 0, like all its fields.
    unsafe {
        (address as *mut u8).write_bytes(0, dirty);
        let object = Object::at(address);
        object.header().store(klass.address(), Relaxed);
        object.word(ARRAY_LENGTH_OFFSET as usize).store(length, Relaxed);
        object
    }
}

#[cold]
fn allocate_outside_buffer(thread: &Thread, klass: Klass, length: u32, size: usize) -> Option<Object> {
    if let Some(interval) = OPTIONS.gc_stress_interval {
        static ALLOCATIONS: AtomicUsize = AtomicUsize::new(1);
        let count = ALLOCATIONS.fetch_add(1, Relaxed);
        if count.is_multiple_of(interval) {
            let full = (count / interval).is_multiple_of(STRESS_FULL_INTERVAL);
            collect(thread, "Stress", |_| Some(if full { Collection::Full } else { Collection::Young }), 0);
        }
    }
    loop {
        let collections = {
            let mut heap = heap();
            if heap.is_large(size) {
                if let Some(object) = heap.allocate_old(klass, length, size) {
                    thread.activity.count_allocation(size as isize);
                    idle::watch(&heap);
                    return Some(object);
                }
            } else if let Some(address) = take_from_eden(&mut heap, thread, size) {
                drop(heap);
                // SAFETY: the memory has just been taken for this object.
                return Some(unsafe { format(address, size, klass, length) });
            }
            heap.collections
        };
        // If another thread has collected in the meantime, there may be room again.
        let needed = |heap: &Heap| (heap.collections == collections).then_some(Collection::Young);
        if !collect(thread, "Allocation Failure", needed, size) {
            return None;
        }
    }
}

/// Takes room for one object, and with it a new buffer unless the object is too big to be worth wasting the old one.
fn take_from_eden(heap: &mut Heap, thread: &Thread, size: usize) -> Option<usize> {
    let buffer_size = (2 * thread.buffer_size.get()).clamp(SMALLEST_BUFFER, LARGEST_BUFFER);
    thread.buffer_size.set(buffer_size);
    // Under stress there are no buffers, so that every allocation is counted.
    if size > buffer_size / 4 || OPTIONS.gc_stress_interval.is_some() {
        let room = heap.allocate_young(size, size)?;
        thread.activity.count_allocation(size as isize);
        return Some(room.start);
    }
    let buffer = heap.allocate_young(size, buffer_size)?;
    thread.activity.count_allocation(buffer.len() as isize - unused_in_buffer(thread));
    thread.state.allocation_top.set(buffer.start + size);
    thread.state.allocation_end.set(buffer.end);
    Some(buffer.start)
}

fn unused_in_buffer(thread: &Thread) -> isize {
    (thread.state.allocation_end.get() - thread.state.allocation_top.get()) as isize
}

/// Drops the allocation buffer of a thread that is not running. Threads that allocate little drift to small buffers.
pub fn forget_buffer(thread: &Thread) {
    thread.activity.count_allocation(-unused_in_buffer(thread));
    thread.state.allocation_top.set(0);
    thread.state.allocation_end.set(0);
    thread.buffer_size.update(|size| size / 4);
}

/// A safepoint: `System.gc()`.
pub fn collect_on_request(thread: &Thread) {
    if !OPTIONS.disable_explicit_gc {
        collect(thread, "System.gc()", |_| Some(Collection::Full), 0);
    }
}

/// A safepoint. Collects, if `needed` still says so once no other thread can. Returns false if that leaves no room for
/// an object of `size`.
fn collect(
    thread: &Thread,
    cause: &'static str,
    needed: impl FnOnce(&Heap) -> Option<Collection>,
    size: usize,
) -> bool {
    let authority = Authority::take(thread);
    let Some(least) = needed(&heap()) else { return true };
    let time_before = heap::thread_time();
    let world = authority.stop_the_world();
    let mut heap = heap();
    let (start, used_before) = (Instant::now(), heap.used());
    let before = spaces_of(&heap);
    world.threads().iter().copied().for_each(forget_buffer);
    monitor::deflate_idle(&world);
    // Letting the threads go on will cost about as much as stopping them has.
    heap.sizing.overhead = 2 * (heap::thread_time() - time_before);
    let (done, fits) = heap.collect(least, size, &mut |scope, visit| visit_roots(&world, scope, visit));
    monitor::rekey();
    idle::watch(&heap);

    let [count, nanos] = &TOTALS[usize::from(done != Collection::Young)];
    count.fetch_add(1, Relaxed);
    nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    let (is_full, pause, after) = (done != Collection::Young, start.elapsed(), spaces_of(&heap));
    collections::record(collections::Collection { is_full, cause, start, pause, before, after });
    log::collection(heap.collections - 1, is_full, cause, [used_before, heap.used(), heap.capacity()], pause);
    if !heap.due_for_finalization.is_empty() {
        references::FINALIZER_BELL.ring();
    }
    let has_pending = !heap.pending.is_empty();
    drop((heap, world));
    if has_pending {
        references::wake_handler(thread);
    }
    fits
}

fn visit_roots(world: &StoppedWorld, scope: Scope, visit: &mut dyn FnMut(&mut Object)) {
    for thread in world.threads() {
        match scope {
            Scope::All => thread.visit_roots(visit),
            Scope::Young { nursery_start } => thread.visit_young_roots(nursery_start, visit),
        }
    }
    monitor::visit_roots(visit);
    made_klasses::visit_roots(visit);
}

/// For young and for full collections: how many there have been, and their nanoseconds.
static TOTALS: [[AtomicU64; 2]; 2] = [const { [const { AtomicU64::new(0) }; 2] }; 2];

/// How many young or full collections there have been, and how long they took.
pub fn totals(full: bool) -> (u64, Duration) {
    let [count, nanos] = &TOTALS[usize::from(full)];
    (count.load(Relaxed), Duration::from_nanos(nanos.load(Relaxed)))
}

/// How long ago the heap was made, which is when the process started.
pub fn age() -> Duration {
    heap().born.elapsed()
}

/// The heap's sizes in bytes, as `Runtime` reports them.
#[derive(Clone, Copy)]
pub struct Usage {
    pub used: usize,
    pub capacity: usize,
    pub limit: usize,
}

pub fn usage() -> Usage {
    let heap = heap();
    Usage { used: heap.used(), capacity: heap.capacity(), limit: heap.sizing.max_heap() }
}

/// Eden, the survivor space that is in use, and the old space. Any of them may grow as far as the heap's limit.
pub fn spaces() -> [Usage; 3] {
    spaces_of(&heap())
}

fn spaces_of(heap: &Heap) -> [Usage; 3] {
    let sizing = &heap.sizing;
    [(heap.eden, sizing.eden), (heap.survivors, sizing.survivor_space()), (heap.old, sizing.old_limit)].map(
        |(space, size)| {
            let (used, limit) = (space.used().len(), sizing.max_heap());
            Usage { used, capacity: size.min(limit).max(used), limit: limit.max(used) }
        },
    )
}
