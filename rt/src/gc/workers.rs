//! The threads that help with a long collection. The first such collection starts them.
//!
//! The collecting thread never waits for a helper to arrive, only for those that have joined in to finish. So a task
//! must be one that the collecting thread completes alone if nobody comes.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::options::OPTIONS;
use crate::threads::{futex, os_thread, spin};
use crate::{lock, machine};

/// Beyond this many threads, memory bandwidth sets the pace.
const MOST_THREADS: usize = 16;
const STACK_SIZE: usize = 256 << 10;

type Task<'a> = &'a (dyn Fn() + Sync);

struct Offer {
    task: Option<Task<'static>>,
    /// How many more helpers the task wants.
    seats: usize,
    started: usize,
}

static OFFER: Mutex<Offer> = Mutex::new(Offer { task: None, seats: 0, started: 0 });
/// Counts the offers. Idle helpers sleep on it.
static BELL: AtomicU32 = AtomicU32::new(0);
static AT_WORK: AtomicUsize = AtomicUsize::new(0);

/// How many threads a collection may use beside its own.
pub fn most_helpers() -> usize {
    OPTIONS.parallel_gc_threads.unwrap_or_else(|| machine::processors().min(MOST_THREADS)) - 1
}

/// Runs `own`, and meanwhile `help` on up to so many other threads.
pub fn run(helpers: usize, help: Task, own: impl FnOnce()) {
    if helpers == 0 {
        return own();
    }
    let mut offer = lock(&OFFER);
    // SAFETY: this changes only the lifetime, and the task is withdrawn and has ended everywhere before we return.
    offer.task = Some(unsafe { std::mem::transmute::<Task, Task<'static>>(help) });
    offer.seats = helpers;
    while offer.started < helpers && os_thread::create(helper_main, 0, STACK_SIZE) {
        offer.started += 1;
    }
    drop(offer);
    BELL.fetch_add(1, Release);
    futex::wake(&BELL, helpers);
    own();
    lock(&OFFER).task = None;
    spin::until(|| AT_WORK.load(Acquire) == 0);
}

extern "C" fn helper_main(_: *mut c_void) -> *mut c_void {
    os_thread::set_name(c"GC Thread");
    loop {
        let rings = BELL.load(Acquire);
        if let Some(task) = take_seat() {
            task();
            AT_WORK.fetch_sub(1, Release);
        }
        futex::wait(&BELL, rings, None);
    }
}

fn take_seat() -> Option<Task<'static>> {
    let mut offer = lock(&OFFER);
    let task = offer.task?;
    offer.seats = offer.seats.checked_sub(1)?;
    AT_WORK.fetch_add(1, Relaxed);
    Some(task)
}
