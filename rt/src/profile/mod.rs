//! The counters of an instrumented executable. No other executable calls this, so the linker leaves it out of them.
//!
//! Each thread counts in a [`table`] of its own, and gets a method's counters when it first runs that method. A thread
//! that ends passes its table on, with its counts, to the next one that starts.

mod output;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, Once};

use javaot_abi::profile::table;

use crate::mapping::Mapping;
use crate::threads::Thread;
use crate::{crash, lock};

type Words = &'static [AtomicU64];

/// Counters are handed out from pieces of at least this many words.
const PIECE: usize = 1 << 15;

struct Recorder {
    table: Words,
    /// What its thread shares with the one that writes the profile.
    state: Mutex<Recorded>,
}

#[derive(Default)]
struct Recorded {
    unused: Words,
    /// Each method that has run: when it first did, its slot and its counters.
    methods: Vec<(u64, u32, Words)>,
    /// The counts of keys that have lost their rows.
    evicted: std::collections::HashMap<u64, u64>,
}

static RECORDERS: Mutex<Vec<&'static Recorder>> = Mutex::new(Vec::new());
static IDLE: Mutex<Vec<&'static Recorder>> = Mutex::new(Vec::new());
static CLOCK: AtomicU64 = AtomicU64::new(0);

/// A thread's hold on a recorder.
struct Lease(&'static Recorder);

impl Drop for Lease {
    fn drop(&mut self) {
        lock(&IDLE).push(self.0);
    }
}

thread_local!(static LEASE: OnceCell<Lease> = const { OnceCell::new() });

fn zeroed_words(count: usize) -> Words {
    let mapping = Mapping::anywhere(count * size_of::<u64>());
    let mapping =
        mapping.unwrap_or_else(|| crash::refuse(format_args!("there is no memory for the profile's counters")));
    // SAFETY: the mapping is zeroed, aligned and of this size, and is never unmapped.
    unsafe { std::slice::from_raw_parts(std::mem::ManuallyDrop::new(mapping).range().start as *const _, count) }
}

fn word_at(table: Words, offset: usize) -> &'static AtomicU64 {
    &table[offset / size_of::<u64>()]
}

fn own_recorder() -> &'static Recorder {
    let lease = || {
        static FIRST: Once = Once::new();
        FIRST.call_once(output::arrange);
        let idle = lock(&IDLE).pop();
        Lease(idle.unwrap_or_else(|| {
            let table = zeroed_words(table::slot_offset(output::slots()) / size_of::<u64>());
            let recorder = &*Box::leak(Box::new(Recorder { table, state: Mutex::default() }));
            lock(&RECORDERS).push(recorder);
            recorder
        }))
    };
    LEASE.with(|own| own.get_or_init(lease).0)
}

pub extern "C" fn make_counters(thread: &Thread, slot: u32, size: u32) {
    let recorder = own_recorder();
    let entry = word_at(recorder.table, table::slot_offset(slot));
    if entry.load(Relaxed) == 0 {
        let (mut state, count) = (lock(&recorder.state), (size as usize).div_ceil(size_of::<u64>()));
        if state.unused.len() <= count {
            state.unused = zeroed_words(count + PIECE);
        }
        let (counters, rest) = state.unused.split_at(count);
        state.unused = rest;
        state.methods.push((CLOCK.fetch_add(1, Relaxed), slot, counters));
        entry.store(counters.as_ptr() as u64, Relaxed);
    }
    thread.state.counters.set(recorder.table.as_ptr() as usize);
    thread.state.result.set(entry.load(Relaxed) as usize);
}

pub extern "C" fn claim_row(_: &Thread, key: u64, offset: u32) {
    let recorder = own_recorder();
    let [owner, count] = [0, table::WORD as usize].map(|part| word_at(recorder.table, offset as usize + part));
    let mut state = lock(&recorder.state);
    if count.load(Relaxed) != 0 {
        *state.evicted.entry(owner.load(Relaxed)).or_default() += count.load(Relaxed);
    }
    owner.store(key, Relaxed);
    count.store(0, Relaxed);
}

/// The counts of all threads together.
#[derive(Default)]
struct Totals {
    /// By slot: when the method first ran, and its counters.
    methods: BTreeMap<u32, (u64, Vec<u64>)>,
    tallies: BTreeMap<u64, u64>,
}

/// `split` gives the counters that a word holds.
fn gather(split: fn(u64) -> Vec<u64>) -> Totals {
    let mut totals = Totals::default();
    for recorder in lock(&RECORDERS).iter() {
        let state = lock(&recorder.state);
        for &(time, slot, words) in &state.methods {
            let counters: Vec<u64> = words.iter().flat_map(|word| split(word.load(Relaxed))).collect();
            let (first, sums) = totals.methods.entry(slot).or_insert_with(|| (time, vec![0; counters.len()]));
            *first = time.min(*first);
            sums.iter_mut().zip(counters).for_each(|(sum, count)| *sum += count);
        }
        let rows =
            recorder.table.chunks(2).take(table::ROWS as usize).map(|row| (row[0].load(Relaxed), row[1].load(Relaxed)));
        for (key, count) in rows.chain(state.evicted.iter().map(|(&key, &count)| (key, count))).filter(|row| row.1 != 0)
        {
            *totals.tallies.entry(key).or_default() += count;
        }
    }
    totals
}
