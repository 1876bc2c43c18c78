//! Java's monitors.
//!
//! The upper three bytes of a lock word are 0, or *thin* (its owner's id), or *inflated* (the index of a [`Monitor`]). A
//! thread that finds a thin lock held for long, or wants to wait on it, inflates it on the owner's behalf; that is why
//! even the owner changes those bytes only by compare-and-swap. The lowest byte counts re-entries. It is the owner's
//! alone, so a plain store of that byte suffices, and inflation leaves it as it is. Objects with no word always use a
//! [`Monitor`].

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::time::Duration;

use javaot_abi::lock::UNLOCKED;

use super::monitor_table::{self as table, Monitor};
pub use super::monitor_table::{deflate_idle, rekey, visit_roots};
use super::park::NOTIFICATION;
use super::{Status, Thread, futex, stop_the_world};
use crate::object::Object;

pub const REENTRIES: u32 = 0xFF;
const INFLATED: u32 = 1 << 8;
const ID_SHIFT: u32 = 9;

/// How often a thread looks at a held lock before it goes to sleep.
const SPINS: u32 = 7;

/// The values of [`Monitor::state`].
const FREE: u32 = 0;
const HELD: u32 = 1;
const CONTENDED: u32 = 2;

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

/// Waits ever longer, since each look at a lock takes its cache line away from the owner.
fn back_off(attempt: u32) {
    (0..2 << attempt).for_each(|_| std::hint::spin_loop());
}

/// Gives the word a monitor in the same state, unless it has changed.
fn inflate(object: Object, word: &AtomicU32, value: u32) {
    table::claim(object, |index, monitor| {
        monitor.state.store(if value == UNLOCKED { FREE } else { HELD }, Relaxed);
        monitor.owner.store(value & !REENTRIES, Relaxed);
        word.compare_exchange(value, index << ID_SHIFT | INFLATED | value & REENTRIES, AcqRel, Relaxed).is_ok()
    });
}

/// Only the owner may call this.
fn set_reentries(word: &AtomicU32, count: u32) {
    // SAFETY: the lowest byte comes first. Rust's memory model does not cover atomics of mixed sizes, but the CPUs do,
    // and a volatile store is compiled as written.
    unsafe { word.as_ptr().cast::<u8>().write_volatile(count as u8) }
}

/// A safepoint.
pub fn enter(thread: &Thread, mut object: Object) {
    if table::is_crowded() {
        let sweep = || {
            let world = stop_the_world(thread);
            world.threads().iter().for_each(|thread| thread.last_monitor.set(None));
            deflate_idle();
            rekey();
        };
        object = thread.holding(Some(object), sweep).1.unwrap_or(object);
    }
    let id = thread.state.lock_id;
    let mut spins = 0;
    loop {
        match inspect(thread, object) {
            Lock::Inflated(monitor) if monitor.is_owned_by(thread) => {
                return monitor.reentries.update(|count| count + 1);
            }
            Lock::Inflated(monitor) => return monitor.acquire(thread),
            Lock::Thin(word, UNLOCKED) => {
                if word.compare_exchange(UNLOCKED, id, Acquire, Relaxed).is_ok() {
                    return;
                }
            }
            Lock::Thin(word, value) if value.wrapping_sub(id) < REENTRIES => {
                return set_reentries(word, value - id + 1);
            }
            Lock::Thin(word, value) if value & !REENTRIES == id || spins == SPINS => inflate(object, word, value),
            Lock::Thin(..) => {
                back_off(spins);
                spins += 1;
            }
        }
    }
}

/// Returns whether the thread owned the monitor.
pub fn exit(thread: &Thread, object: Object) -> bool {
    let id = thread.state.lock_id;
    loop {
        match inspect(thread, object) {
            Lock::Thin(word, value) if value == id => {
                if word.compare_exchange(id, UNLOCKED, Release, Relaxed).is_err() {
                    continue;
                }
            }
            Lock::Thin(word, value) if value & !REENTRIES == id => set_reentries(word, value - id - 1),
            Lock::Inflated(monitor) if monitor.is_owned_by(thread) => match monitor.take_reentries(object) {
                0 => monitor.release(),
                count => monitor.reentries.set(count - 1),
            },
            _ => return false,
        }
        return true;
    }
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
            Lock::Thin(word, value) => inflate(object, word, value),
            Lock::Inflated(monitor) => break monitor,
        }
    };
    monitor.users.fetch_add(1, Relaxed);
    monitor.waiting.borrow_mut().push_back(thread);
    let reentries = monitor.take_reentries(object);
    monitor.release();

    thread.await_notification(timeout);

    monitor.acquire(thread);
    monitor.reentries.set(reentries);
    monitor.users.fetch_sub(1, Relaxed);
    // A notification that chose this thread after its time was over still counts, or it would be lost.
    let notified = thread.take_signal(NOTIFICATION);
    if !notified {
        monitor.waiting.borrow_mut().retain(|&waiter| !std::ptr::eq(waiter, thread));
    }
    notified
}

/// Notifies up to `count` of the threads that wait on a monitor that this thread holds.
pub fn notify(thread: &Thread, object: Object, count: usize) {
    let Lock::Inflated(monitor) = inspect(thread, object) else { return };
    let mut waiting = monitor.waiting.borrow_mut();
    let count = count.min(waiting.len());
    for waiter in waiting.drain(..count) {
        // SAFETY: thread records are never freed.
        let waiter: &'static Thread = unsafe { &*waiter };
        waiter.set_status(Status::Blocked);
        waiter.signals.fetch_or(NOTIFICATION, SeqCst);
        monitor.notified.borrow_mut().push(waiter);
    }
}

impl Monitor {
    fn is_owned_by(&self, thread: &Thread) -> bool {
        self.owner.load(Relaxed) == thread.state.lock_id
    }

    /// Clears and returns the owner's re-entries, both those counted here and those left in the lock word.
    fn take_reentries(&self, object: Object) -> u64 {
        let mut count = self.reentries.take();
        if let Some(word) = lock_word(object).filter(|word| word.load(Relaxed) & REENTRIES != 0) {
            count += u64::from(word.load(Relaxed) & REENTRIES);
            set_reentries(word, 0);
        }
        count
    }

    /// A safepoint.
    fn acquire(&self, thread: &Thread) {
        let try_once = |attempt| {
            let won =
                self.state.load(Relaxed) == FREE && self.state.compare_exchange(FREE, HELD, Acquire, Relaxed).is_ok();
            if !won {
                back_off(attempt);
            }
            won
        };
        if !(0..SPINS).any(try_once) {
            self.users.fetch_add(1, Relaxed);
            thread.set_status(Status::Blocked);
            thread.blocking(|| {
                while self.state.swap(CONTENDED, Acquire) != FREE {
                    futex::wait(&self.state, CONTENDED, None);
                }
            });
            thread.set_status(Status::Runnable);
            self.users.fetch_sub(1, Relaxed);
        }
        self.owner.store(thread.state.lock_id, Relaxed);
    }

    fn release(&self) {
        // Notified threads wake only now, or they would at once go back to sleep on the lock.
        let notified = self.notified.take();
        self.owner.store(0, Relaxed);
        if self.state.swap(FREE, Release) == CONTENDED {
            futex::wake_one(&self.state);
        }
        notified.into_iter().for_each(Thread::wake);
    }

    /// Whether no thread holds it, waits for it or waits on it. Exact only while the world is stopped.
    pub(super) fn is_idle(&self) -> bool {
        self.users.load(Relaxed) == 0 && self.state.load(Relaxed) == FREE
    }
}
