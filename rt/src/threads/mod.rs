//! Threads: one OS thread and one [`Thread`] record for each running `java.lang.Thread`.
//!
//! Records are reused but never freed, so waking a thread that has just ended is harmless.

pub mod futex;
pub mod monitor;
mod monitor_table;
pub mod os_thread;
mod park;
mod safepoint;
mod spawn;
pub mod spin;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use javaot_abi::thread::ThreadState;

use crate::object::Object;
pub use safepoint::{Authority, StoppedWorld, stop_the_world};
pub use spawn::{attach, detach, run_attached, run_main, spawn};

/// What a thread is doing, in the JVMTI bits that `jdk.internal.misc.VM.toThreadState` reads.
#[derive(Clone, Copy)]
pub enum Status {
    Runnable = 0x5,
    Blocked = 0x401,
    Waiting = 0x91,
    TimedWaiting = 0xA1,
}

/// A `Cell` here belongs to the thread itself, and to whoever has stopped the world.
#[repr(C, align(128))]
#[derive(Default)]
pub struct Thread {
    /// What compiled code sees. It comes first, so the pinned register points to both.
    pub state: ThreadState,
    /// The frame pointer of the stub through which the thread last left Java code, or 0 if it has no Java frames.
    pub anchor: Cell<usize>,
    pub in_java: AtomicBool,
    /// The size of the last allocation buffer.
    pub buffer_size: Cell<usize>,
    /// Whether the last array was refused for its length, and not for lack of memory.
    pub array_too_long: Cell<bool>,
    pub making_out_of_memory_error: Cell<bool>,
    /// The stack limit while no safepoint is asked for, and the same while the reserve is closed.
    stack_limit: Cell<usize>,
    ordinary_stack_limit: Cell<usize>,
    /// A root: see [`Thread::holding`].
    held: Cell<Option<Object>>,
    /// The last monitor found in the side table. Collections forget it.
    last_monitor: Cell<Option<(Object, &'static monitor_table::Monitor)>>,
    /// Whether all its roots are old, and it has not run since a scavenge saw that.
    is_resting: Cell<bool>,
    /// The thread's alone, even while the world is stopped.
    patience: Cell<park::Patience>,
    status: AtomicU32,
    /// The reasons that the thread has to wake up: see [`park`].
    signals: AtomicU32,
    pub activity: crate::diagnosis::activity::Activity,
    pub handlers: crate::stack::HandlerCache,
}

// SAFETY: see the rule for cells above.
unsafe impl Sync for Thread {}

impl Thread {
    pub fn java_thread(&self) -> Option<Object> {
        let address = self.state.java_thread.get();
        // SAFETY: the field is a root.
        (address != 0).then(|| unsafe { Object::at(address) })
    }

    pub fn set_java_thread(&self, object: Option<Object>) {
        self.state.java_thread.set(object.map_or(0, Object::address));
    }

    pub fn status(&self) -> u32 {
        self.status.load(Relaxed)
    }

    fn set_status(&self, status: Status) {
        self.activity.change(self.status(), status as u32);
        self.status.store(status as u32, Relaxed);
    }

    /// Runs `action`, which may reach safepoints, and also returns where `object` is afterwards. It does not nest.
    pub fn holding<T>(&self, object: Option<Object>, action: impl FnOnce() -> T) -> (T, Option<Object>) {
        self.held.set(object);
        (action(), self.held.take())
    }

    /// Visits each reference that a stopped thread has, once.
    pub fn visit_roots(&self, visit: &mut dyn FnMut(&mut Object)) {
        let mut objects = [self.java_thread(), self.held.get()];
        objects.iter_mut().flatten().for_each(&mut *visit);
        self.set_java_thread(objects[0]);
        self.held.set(objects[1]);
        crate::stack::visit_references(self, visit);
    }

    /// The same for a scavenge, which can skip the stack of a thread that sleeps from one to the next.
    pub fn visit_young_roots(&self, nursery_start: usize, visit: &mut dyn FnMut(&mut Object)) {
        if !self.is_resting.replace(true) {
            self.visit_roots(&mut |object| {
                visit(object);
                self.is_resting.update(|is_resting| is_resting && object.address() < nursery_start);
            });
        }
    }
}
