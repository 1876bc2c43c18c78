//! Where inflated monitors live, and how objects without a lock word find theirs.
//!
//! Every collection first takes idle monitors back from their objects, so those that remain can hold them strongly. A
//! thread that keeps a monitor across a safepoint must therefore own it or count among its users.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::atomic::{AtomicIsize, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::Thread;
use super::monitor::lock_word;
use crate::lock;
use crate::object::Object;

/// The cells belong to the owner.
#[repr(align(64))]
#[derive(Default)]
pub struct Monitor {
    pub state: AtomicU32,
    /// The owner's lock id, or 0.
    pub owner: AtomicU32,
    /// How many threads are blocked on it or waiting on it.
    pub users: AtomicU32,
    pub reentries: Cell<u64>,
    pub waiting: RefCell<VecDeque<*const Thread>>,
    /// Notified, and to be woken when the owner leaves.
    pub notified: RefCell<Vec<&'static Thread>>,
}

// SAFETY: `state` is a lock that guards the cells.
unsafe impl Sync for Monitor {}
// SAFETY: the pointers are to thread records, which are `Sync` and never freed.
unsafe impl Send for Monitor {}

/// Chunk `n` holds the monitors whose index has its top bit at `n`, so they never move. Index 0 is not used.
static CHUNKS: [OnceLock<Box<[Monitor]>>; 31] = [const { OnceLock::new() }; 31];

struct Table {
    in_use: Vec<(Object, u32)>,
    free: Vec<u32>,
    /// The part of `in_use` whose objects have no lock word.
    by_object: HashMap<Object, u32, BuildHasherDefault<AddressHasher>>,
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    in_use: Vec::new(),
    free: Vec::new(),
    by_object: HashMap::with_hasher(BuildHasherDefault::new()),
});

pub fn get(index: u32) -> &'static Monitor {
    let chunk = index.ilog2();
    let monitors = CHUNKS[chunk as usize].get_or_init(|| (0..1 << chunk).map(|_| Monitor::default()).collect());
    &monitors[(index - (1 << chunk)) as usize]
}

/// Programs that lock many objects but seldom collect must not fill memory with monitors, or run out of indices.
const LEAST_CROWD: usize = 1 << 14;
/// How many more monitors may be handed out before idle ones should be taken back.
static ALLOWANCE: AtomicIsize = AtomicIsize::new(LEAST_CROWD as isize);

pub fn is_crowded() -> bool {
    ALLOWANCE.load(Relaxed) < 0
}

impl Table {
    fn unused_index(&mut self) -> u32 {
        ALLOWANCE.store(ALLOWANCE.load(Relaxed) - 1, Relaxed);
        self.free.pop().unwrap_or(self.in_use.len() as u32 + 1)
    }
}

/// Offers `attach` an idle monitor, which becomes the object's if it answers true.
pub fn claim(object: Object, attach: impl FnOnce(u32, &Monitor) -> bool) {
    let mut table = lock(&TABLE);
    let index = table.unused_index();
    let monitor = get(index);
    if attach(index, monitor) {
        table.in_use.push((object, index));
    } else {
        monitor.state.store(0, Relaxed);
        monitor.owner.store(0, Relaxed);
        table.free.push(index);
    }
}

/// The monitor of an object without a lock word.
pub fn side_monitor(object: Object) -> &'static Monitor {
    let mut table = lock(&TABLE);
    get(table.by_object.get(&object).copied().unwrap_or_else(|| {
        let index = table.unused_index();
        table.in_use.push((object, index));
        table.by_object.insert(object, index);
        index
    }))
}

/// To be called with the world stopped, before objects move.
pub fn deflate_idle() {
    let Table { in_use, free, .. } = &mut *lock(&TABLE);
    for (object, index) in in_use.extract_if(.., |&mut (_, index)| get(index).is_idle()) {
        if let Some(word) = lock_word(object) {
            word.store(javaot_abi::lock::UNLOCKED, Relaxed);
        }
        free.push(index);
    }
    ALLOWANCE.store(in_use.len().max(LEAST_CROWD) as isize, Relaxed);
}

pub fn visit_roots(visit: &mut dyn FnMut(&mut Object)) {
    lock(&TABLE).in_use.iter_mut().for_each(|(object, _)| visit(object));
}

/// To be called with the world stopped, after objects have moved.
pub fn rekey() {
    let Table { in_use, by_object, .. } = &mut *lock(&TABLE);
    by_object.clear();
    by_object.extend(in_use.iter().copied().filter(|&(object, _)| lock_word(object).is_none()));
}

#[derive(Default)]
struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, address: usize) {
        self.0 = crate::gc::hash::scramble(self.0 ^ address as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
