//! Java's monitors.
//!
//! A lock word is 0, or *thin* (its owner's id, and a count of re-entries in the lowest byte), or *inflated* (the index
//! of a [`Monitor`]). Objects with no word always use a [`Monitor`].
//!
//! A thin word changes only at its owner's hand or while its owner is stopped, so re-entry and exit are plain stores. A
//! thread that finds one held for long stops the owner for a moment, inflates the word on its behalf, and goes to sleep
//! on the monitor. Until a second thread runs Java code, entry is a plain store too.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use javaot_abi::lock::UNLOCKED;

pub use super::monitor_table::{CHUNKS, Monitor, rekey, visit_roots};
use super::park::NOTIFICATION;
use super::{Authority, Status, StoppedWorld, Thread, futex, monitor_table as table, spin, stop_the_world};
use crate::object::Object;

pub const REENTRIES: u32 = 0xFF;
pub const INFLATED: u32 = 1 << 8;
pub const ID_SHIFT: u32 = 9;

/// The values of [`Monitor::state`]. If it is plain `HELD`, leaving the monitor wakes nobody.
pub const FREE: u32 = 0;
pub const HELD: u32 = 1;
/// Held, and threads may be asleep on the state.
const CONTENDED: u32 = 2;
/// Added to either by the owner, if [`Monitor::notified`] has threads.
const HAS_NOTIFIED: u32 = 4;

static SHARED: AtomicBool = AtomicBool::new(false);

/// Whether more than one thread has been able to lock.
pub(super) fn are_shared() -> bool {
    SHARED.load(Acquire)
}

/// A safepoint, which must come before a second thread runs Java code.
pub(super) fn share(current: &Thread) {
    if !are_shared() {
        let world = stop_the_world(current);
        world.threads().iter().for_each(|thread| thread.state.shares_locks.store(1, Relaxed));
        SHARED.store(true, Release);
    }
}

pub(super) fn lock_id(thread_number: usize) -> u32 {
    (thread_number as u32 + 1) << ID_SHIFT
}

pub(super) fn lock_word<'a>(object: Object) -> Option<&'a AtomicU32> {
    let offset = object.klass().lock_offset as usize;
    // SAFETY: the Klass says that the word is there.
    (offset != 0).then(|| unsafe { object.word(offset) })
}

/// How an object is locked at the moment.
enum Lock<'a> {
    /// The word and its value, which may be [`UNLOCKED`].
    Thin(&'a AtomicU32, u32),
    Inflated(&'static Monitor),
}

fn inspect<'a>(thread: &Thread, object: Object) -> Lock<'a> {
    let Some(word) = lock_word(object) else {
        let cached = thread.last_monitor.get().filter(|last| last.0 == object);
        let monitor = cached.map_or_else(|| table::side_monitor(object), |last| last.1);
        thread.last_monitor.set(Some((object, monitor)));
        return Lock::Inflated(monitor);
    };
    match word.load(Acquire) {
        value if value & INFLATED != 0 => Lock::Inflated(table::get(value >> ID_SHIFT)),
        value => Lock::Thin(word, value),
    }
}

/// Gives a thin word a monitor in the same state. Its owner must be the current thread, or stopped.
fn inflate(object: Object, word: &AtomicU32) {
    let ((index, monitor), value) = (table::claim(object), word.load(Relaxed));
    monitor.state.store(HELD, Relaxed);
    monitor.owner.store(value & !REENTRIES, Relaxed);
    monitor.reentries.set((value & REENTRIES).into());
    word.store(index << ID_SHIFT | INFLATED, Release);
}

/// A safepoint. Inflates a lock if another thread still holds it thin, and returns where the object is afterwards.
fn inflate_for_owner(thread: &Thread, object: Object) -> Object {
    let (authority, moved) = thread.holding(Some(object), || Authority::take(thread));
    let object = moved.unwrap_or(object);
    if let Lock::Thin(word, value @ 1..) = inspect(thread, object) {
        let is_still_held = || (word.load(Acquire) ^ value) & !REENTRIES == 0;
        authority.stop_one((value >> ID_SHIFT) as usize - 1, is_still_held, || inflate(object, word));
    }
    object
}

/// Takes idle monitors back from their objects. To be called before objects move, and followed by [`rekey`].
pub fn deflate_idle(world: &StoppedWorld) {
    world.threads().iter().for_each(|thread| thread.last_monitor.set(None));
    table::deflate_idle();
}

/// A safepoint.
pub fn enter(thread: &Thread, mut object: Object) {
    if table::is_crowded() {
        let sweep = || {
            let world = stop_the_world(thread);
            deflate_idle(&world);
            rekey();
        };
        object = thread.holding(Some(object), sweep).1.unwrap_or(object);
    }
    let id = thread.state.lock_id;
    loop {
        match inspect(thread, object) {
            Lock::Inflated(monitor) if monitor.is_owned_by(thread) => {
                break monitor.reentries.update(|count| count + 1);
            }
            Lock::Inflated(monitor) => break monitor.acquire(thread),
            Lock::Thin(word, value) if value.wrapping_sub(id) < REENTRIES => break word.store(value + 1, Relaxed),
            Lock::Thin(word, value) if value & !REENTRIES == id => inflate(object, word),
            Lock::Thin(word, _) => {
                let mut has_won = false;
                let is_settled = spin::for_lock(|| {
                    let value = word.load(Relaxed);
                    has_won = value == UNLOCKED && word.compare_exchange(UNLOCKED, id, Acquire, Relaxed).is_ok();
                    has_won || value & INFLATED != 0
                });
                if has_won {
                    break;
                } else if !is_settled {
                    thread.set_status(Status::Blocked);
                    object = inflate_for_owner(thread, object);
                }
            }
        }
    }
    thread.set_status(Status::Runnable);
}

/// Returns whether the thread owned the monitor.
pub fn exit(thread: &Thread, object: Object) -> bool {
    let id = thread.state.lock_id;
    match inspect(thread, object) {
        Lock::Thin(word, value) if value == id => word.store(UNLOCKED, Release),
        Lock::Thin(word, value) if value & !REENTRIES == id => word.store(value - 1, Relaxed),
        Lock::Inflated(monitor) if monitor.is_owned_by(thread) => match monitor.reentries.get() {
            0 => monitor.release(),
            count => monitor.reentries.set(count - 1),
        },
        _ => return false,
    }
    true
}

pub fn is_held(thread: &Thread, object: Object) -> bool {
    match inspect(thread, object) {
        Lock::Thin(_, value) => value & !REENTRIES == thread.state.lock_id,
        Lock::Inflated(monitor) => monitor.is_owned_by(thread),
    }
}

/// A safepoint: waits on a monitor that the thread holds. Returns whether a notification ended the wait, as opposed to
/// an interrupt or the time.
pub fn wait(thread: &Thread, object: Object, timeout: Option<Duration>) -> bool {
    let monitor = loop {
        match inspect(thread, object) {
            Lock::Thin(word, _) => inflate(object, word),
            Lock::Inflated(monitor) => break monitor,
        }
    };
    monitor.users.fetch_add(1, Relaxed);
    monitor.waiting.borrow_mut().push_back(thread);
    let reentries = monitor.reentries.take();
    monitor.release();

    thread.await_notification(timeout);

    monitor.acquire(thread);
    monitor.reentries.set(reentries);
    monitor.users.fetch_sub(1, Relaxed);
    // A notification that chose this thread after its time was over still counts, or it would be lost.
    let remove = |queue: &RefCell<VecDeque<*const Thread>>| {
        let mut queue = queue.borrow_mut();
        queue.iter().position(|&waiter| std::ptr::eq(waiter, thread)).and_then(|index| queue.remove(index)).is_some()
    };
    let notified = thread.take_signal(NOTIFICATION) || remove(&monitor.notified) || !remove(&monitor.waiting);
    monitor.note_notified();
    notified
}

/// Notifies up to `count` of the threads that wait on a monitor that this thread holds.
pub fn notify(thread: &Thread, object: Object, count: usize) {
    let Lock::Inflated(monitor) = inspect(thread, object) else { return };
    let mut waiting = monitor.waiting.borrow_mut();
    let count = count.min(waiting.len());
    for waiter in waiting.drain(..count) {
        record(waiter).set_status(Status::Blocked);
        monitor.notified.borrow_mut().push_back(waiter);
    }
    monitor.note_notified();
}

fn record(waiter: *const Thread) -> &'static Thread {
    // SAFETY: thread records are never freed.
    unsafe { &*waiter }
}

impl Monitor {
    fn is_owned_by(&self, thread: &Thread) -> bool {
        self.owner.load(Relaxed) == thread.state.lock_id
    }

    /// A safepoint.
    fn acquire(&self, thread: &Thread) {
        let take_as = |held| {
            self.state.load(Relaxed) == FREE && self.state.compare_exchange(FREE, held, Acquire, Relaxed).is_ok()
        };
        if !spin::for_lock(|| take_as(HELD)) {
            self.users.fetch_add(1, Relaxed);
            thread.set_status(Status::Blocked);
            // While a thread that has been woken spins, the owner need wake no other.
            thread.blocking(|| {
                while self.state.swap(CONTENDED, Acquire) != FREE {
                    futex::wait(&self.state, CONTENDED, None);
                    if spin::for_lock(|| take_as(CONTENDED)) {
                        break;
                    }
                }
            });
            thread.set_status(Status::Runnable);
            self.users.fetch_sub(1, Relaxed);
        }
        self.owner.store(thread.state.lock_id, Relaxed);
    }

    /// Sees to it that the owner leaves through [`Monitor::release`] if it has threads to wake.
    fn note_notified(&self) {
        if !self.notified.borrow().is_empty() {
            self.state.fetch_or(HAS_NOTIFIED, Relaxed);
        }
    }

    /// Notified threads wake only now, or they would at once go back to sleep on the lock. For the same reason they wake
    /// one by one, each when the one before it leaves.
    fn release(&self) {
        let notified = self.notified.borrow_mut().pop_front().map(record);
        notified.inspect(|waiter| _ = waiter.signals.fetch_or(NOTIFICATION, SeqCst));
        self.owner.store(0, Relaxed);
        if self.state.swap(FREE, Release) & CONTENDED != 0 {
            futex::wake_one(&self.state);
        }
        notified.inspect(|waiter| waiter.wake());
    }

    /// Whether no thread holds it, waits for it or waits on it. Exact only while the world is stopped.
    pub(super) fn is_idle(&self) -> bool {
        self.users.load(Relaxed) == 0 && self.state.load(Relaxed) == FREE
    }
}
