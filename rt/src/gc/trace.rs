//! Runs a traversal of the object graph, alone at first and with helpers if it goes on for long.
//!
//! Each thread has a private stack of [`Item`]s. One that runs out says so, and the next thread to finish a step hands
//! over the older half of its stack, which tends to lead to the larger subgraphs. The traversal is over when no thread
//! has work.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};

use javaot_abi::object::REFERENCE_SIZE;

use super::workers;
use crate::lock;
use crate::object::{Object, Slot};
use crate::threads::{futex, spin};

/// How many items make a step.
pub const STEP: usize = 128;
/// Waking a helper pays only for a traversal that is longer than this.
const STEPS_ALONE: usize = 128;
/// A shorter stack is most likely a list being walked, which two threads would only pass back and forth.
const LEAST_SHARED: usize = 4;
/// How many elements of an array are scanned at a time.
const PIECE: usize = 128;
const SLOT_SIZE: usize = REFERENCE_SIZE as usize;

/// An address that awaits a visit, or a run of an array's elements.
#[derive(Clone, Copy)]
pub struct Item(pub usize);

impl Item {
    /// A run has its first slot, in units of slots, in the lower bits, and its length above them.
    const LENGTH_SHIFT: u32 = 33;
    /// With this length, a run could be taken for an address.
    const SHORTEST_RUN: usize = 4;

    fn run(slots: Range<usize>) -> Item {
        const _: () = assert!(javaot_abi::memory::HEAP_LIMIT as usize <= Item::SHORTEST_RUN << Item::LENGTH_SHIFT);
        Item(slots.len() << Item::LENGTH_SHIFT | slots.start)
    }

    /// The elements of an array of references, if there are too many to scan at once.
    #[inline(always)]
    pub fn long_array(array: Object) -> Option<Item> {
        let first = array.data::<u8>() as usize / SLOT_SIZE;
        (array.length() > PIECE).then(|| Item::run(first..first + array.length()))
    }

    #[inline(always)]
    pub fn is_run(self) -> bool {
        self.0 >= Item::SHORTEST_RUN << Item::LENGTH_SHIFT
    }

    /// Gives the first slots of a run. The rest goes onto the stack in halves, quarters and so on, to be easily shared.
    #[inline]
    pub fn split(self, stack: &mut Vec<Item>) -> impl DoubleEndedIterator<Item = Slot> + use<> {
        let (first, mut length) = (self.0 & ((1 << Item::LENGTH_SHIFT) - 1), self.0 >> Item::LENGTH_SHIFT);
        while length > PIECE {
            stack.push(Item::run(first + length / 2..first + length));
            length /= 2;
        }
        // SAFETY: a run is part of an array of references.
        (first..first + length).map(|slot| unsafe { Slot::at(slot * SLOT_SIZE) })
    }
}

/// One thread's part in a traversal.
pub trait Tracer: Send + Sized {
    fn stack(&mut self) -> &mut Vec<Item>;

    /// Does up to [`STEP`] items, beside other tracers if `SHARED`. Returns false if it has nothing left to do.
    fn step<const SHARED: bool>(&mut self) -> bool;

    /// Makes a tracer for a helper. From now on, all steps are shared.
    fn fork(&mut self) -> Self;

    /// Takes over what a helper has found.
    fn join(&mut self, helper: Self);
}

/// Decides how many threads the traversals of one kind get.
#[derive(Default)]
pub struct Crew {
    /// Helpers join at once, however little there is to do.
    pub is_eager: bool,
    /// Helpers that do little, because the CPUs are taken or the graph is one long list, slow the rest down. After each
    /// such traversal in a row, twice as many do without them.
    failures: u32,
    rest: u32,
    last_steps: usize,
}

impl Crew {
    pub fn trace<T: Tracer>(&mut self, tracer: &mut T) {
        let mut steps = 0;
        let steps_alone = if self.is_eager { 1 } else { STEPS_ALONE };
        while tracer.step::<false>() {
            steps += 1;
            if steps == steps_alone
                && let helpers @ 1.. = self.recruit()
            {
                let (own, helped) = share(tracer, helpers);
                self.failures = if helped < own / 8 && own > STEPS_ALONE { (self.failures + 1).min(5) } else { 0 };
                self.rest = (1 << self.failures) - 1;
                steps += own + helped;
                break;
            }
        }
        self.last_steps = steps;
    }

    fn recruit(&mut self) -> usize {
        if self.rest > 0 && !self.is_eager {
            self.rest -= 1;
            return 0;
        }
        let worthwhile = if self.is_eager || self.last_steps == 0 { usize::MAX } else { self.last_steps / STEPS_ALONE };
        workers::most_helpers().min(worthwhile.max(1))
    }
}

/// Finishes a traversal with helpers. Returns how many steps this thread made, and how many they did.
fn share<T: Tracer>(tracer: &mut T, helpers: usize) -> (usize, usize) {
    let waiting = Mutex::new((0..helpers).map(|_| tracer.fork()).collect::<Vec<_>>());
    let finished = Mutex::new(Vec::new());
    let pool = Pool { state: Mutex::new(PoolState { batches: Vec::new(), busy: 1, idle: 0 }), ..Pool::default() };
    let help = || {
        let Some(mut helper) = lock(&waiting).pop() else { return };
        lock(&pool.state).busy += 1;
        let steps = pool.work(&mut helper);
        lock(&finished).push((helper, steps));
    };
    let (mut own, mut helped) = (0, 0);
    workers::run(helpers, &help, || own = pool.work(tracer));
    for (helper, steps) in lock(&finished).drain(..) {
        tracer.join(helper);
        helped += steps;
    }
    (own, helped)
}

#[derive(Default)]
#[repr(align(128))]
struct Pool {
    state: Mutex<PoolState>,
    /// Whether more threads are idle than there are batches.
    is_hungry: AtomicBool,
    /// Changes when a batch arrives or the traversal ends.
    news: AtomicU32,
    sleepers: AtomicU32,
}

#[derive(Default)]
struct PoolState {
    batches: Vec<Vec<Item>>,
    busy: usize,
    idle: usize,
}

impl Pool {
    /// The caller counts as busy. Returns its number of steps.
    fn work(&self, tracer: &mut impl Tracer) -> usize {
        let mut steps = 0;
        loop {
            while tracer.step::<true>() {
                steps += 1;
                if self.is_hungry.load(Relaxed) && tracer.stack().len() >= LEAST_SHARED {
                    self.give(tracer.stack());
                }
            }
            let Some(batch) = self.take() else { return steps };
            tracer.stack().extend(batch);
        }
    }

    fn give(&self, stack: &mut Vec<Item>) {
        let batch = stack.drain(..stack.len() / 2).collect();
        let mut state = lock(&self.state);
        state.batches.push(batch);
        self.is_hungry.store(state.idle > state.batches.len(), Relaxed);
        drop(state);
        self.announce(1);
    }

    /// Waits for a batch, or for the end.
    fn take(&self) -> Option<Vec<Item>> {
        let mut state = lock(&self.state);
        (state.busy, state.idle) = (state.busy - 1, state.idle + 1);
        while state.batches.is_empty() {
            if state.busy == 0 {
                self.announce(usize::MAX);
                return None;
            }
            self.is_hungry.store(true, Relaxed);
            let news = self.news.load(Relaxed);
            drop(state);
            if !spin::briefly(spin::WAKE_UP_TIME, || self.news.load(Relaxed) != news) {
                self.sleepers.fetch_add(1, SeqCst);
                futex::wait(&self.news, news, None);
                self.sleepers.fetch_sub(1, Relaxed);
            }
            state = lock(&self.state);
        }
        (state.busy, state.idle) = (state.busy + 1, state.idle - 1);
        state.batches.pop()
    }

    fn announce(&self, listeners: usize) {
        self.news.fetch_add(1, SeqCst);
        if self.sleepers.load(SeqCst) != 0 {
            futex::wake(&self.news, listeners);
        }
    }
}

/// A short queue between the stack and the visit, during which an item's memory is on its way into the cache.
#[derive(Default)]
pub struct Pipeline {
    items: [usize; Pipeline::DEPTH],
    entered: usize,
    left: usize,
}

impl Pipeline {
    const DEPTH: usize = 16;

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len() < Pipeline::DEPTH
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entered - self.left
    }

    #[inline(always)]
    pub fn push(&mut self, address: usize) {
        self.items[self.entered % Pipeline::DEPTH] = address;
        self.entered += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        (self.left != self.entered).then(|| {
            self.left += 1;
            self.items[(self.left - 1) % Pipeline::DEPTH]
        })
    }
}
