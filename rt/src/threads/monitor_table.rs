//! Where inflated monitors live, and how objects without a lock word find theirs.
//!
//! Every collection first takes idle monitors back from their objects, so those that remain can hold them strongly. A
//! thread that keeps a monitor across a safepoint must therefore own it or count among its users.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, AtomicPtr, AtomicU32, Ordering::Relaxed};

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
    /// Notified, and yet to be woken.
    pub notified: RefCell<VecDeque<*const Thread>>,
}

// SAFETY: `state` is a lock that guards the cells.
unsafe impl Sync for Monitor {}
// SAFETY: the pointers are to thread records, which are `Sync` and never freed.
unsafe impl Send for Monitor {}

/// Chunk `n` holds the monitors whose index has its top bit at `n`, so they never move. Index 0 is not used.
/// Each pointer is to where index 0 would be, and is set before any of its chunk's indices is handed out.
pub static CHUNKS: [AtomicPtr<Monitor>; 32] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 32];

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

/// The index must have come from the table, by way of a lock or an acquiring load.
pub fn get(index: u32) -> &'static Monitor {
    // SAFETY: the index's chunk has been made, and is never freed.
    unsafe { &*CHUNKS[index.ilog2() as usize].load(Relaxed).wrapping_add(index as usize) }
}

/// Programs that lock many objects but seldom collect must not fill memory with monitors, or run out of indices.
const LEAST_CROWD: usize = 1 << 14;
/// How many more monitors may be handed out before idle ones should be taken back.
static ALLOWANCE: AtomicIsize = AtomicIsize::new(LEAST_CROWD as isize);

pub fn is_crowded() -> bool {
    ALLOWANCE.load(Relaxed) < 0
}

impl Table {
    fn add(&mut self, object: Object) -> u32 {
        ALLOWANCE.store(ALLOWANCE.load(Relaxed) - 1, Relaxed);
        let index = self.free.pop().unwrap_or(self.in_use.len() as u32 + 1);
        let chunk = &CHUNKS[index.ilog2() as usize];
        if chunk.load(Relaxed).is_null() {
            let monitors = Vec::leak((0..index).map(|_| Monitor::default()).collect());
            chunk.store(monitors.as_mut_ptr().wrapping_sub(index as usize), Relaxed);
        }
        self.in_use.push((object, index));
        index
    }
}

/// Gives an idle monitor, and its index, to an object with a lock word.
pub fn claim(object: Object) -> (u32, &'static Monitor) {
    let index = lock(&TABLE).add(object);
    (index, get(index))
}

/// The monitor of an object without a lock word.
pub fn side_monitor(object: Object) -> &'static Monitor {
    let mut table = lock(&TABLE);
    get(table.by_object.get(&object).copied().unwrap_or_else(|| {
        let index = table.add(object);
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
