//! How large the spaces are, and so when collections happen. This module touches no object.
//!
//! Eden starts small and grows while scavenges take a noticeable share of the time. The old space may grow to a multiple
//! of what the last full collection found alive. Near the heap's limit both get a shrinking share of what is left.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use super::scavenge::Survival;
use crate::options::Options;

const MIB: usize = 1 << 20;
const FIRST_EDEN: usize = 2 * MIB;
const SMALLEST_EDEN: usize = MIB / 4;
/// Eden may always grow to this, and beyond it to half the size of the old space's contents.
const ORDINARY_EDEN: usize = 64 * MIB;
const SMALLEST_OLD_LIMIT: usize = 24 * MIB;
const DEFAULT_RAM_PERCENTAGE: f64 = 25.0;
/// What even an empty scavenge can take with cold caches. A larger eden would only make them colder.
const FREE_PAUSE: Duration = Duration::from_micros(50);
const OLDEST_AGE: u32 = 3;

pub struct Sizing {
    options: &'static Options,
    /// What the reservation allows.
    largest_heap: usize,
    largest_eden: usize,
    max_heap: OnceCell<usize>,
    pub eden: usize,
    /// The size that eden has while memory is plentiful.
    wanted_eden: usize,
    /// An old space fuller than this is due for a collection.
    pub old_limit: usize,
    /// Objects that have survived this many scavenges are promoted by the next.
    pub tenuring_age: u32,
    last_scavenge_end: Instant,
}

impl Sizing {
    pub const EDEN_PER_SURVIVOR_SPACE: usize = 4;

    pub fn new(options: &'static Options, largest_heap: usize, largest_eden: usize) -> Sizing {
        let (initial, max) = (options.initial_heap.unwrap_or(0), options.max_heap.unwrap_or(largest_heap));
        let eden = (initial / 4).max(FIRST_EDEN).min(max / 4).min(largest_eden) & !7;
        Sizing {
            options,
            largest_heap,
            largest_eden,
            max_heap: OnceCell::new(),
            eden,
            wanted_eden: eden,
            old_limit: (initial / 4 * 3).max(SMALLEST_OLD_LIMIT).min(max.min(largest_heap) / 4 * 3),
            tenuring_age: 1,
            last_scavenge_end: Instant::now(),
        }
    }

    pub fn max_heap(&self) -> usize {
        *self.max_heap.get_or_init(|| {
            let share_of_ram = || {
                let percentage = self.options.max_ram_percentage.unwrap_or(DEFAULT_RAM_PERCENTAGE);
                let share = (crate::machine::memory() as f64 * percentage / 100.0) as usize;
                share.max(self.options.initial_heap.unwrap_or(0)).max(8 * MIB)
            };
            self.options.max_heap.unwrap_or_else(share_of_ram).min(self.largest_heap)
        })
    }

    pub fn survivor_space(&self) -> usize {
        self.eden / Sizing::EDEN_PER_SURVIVOR_SPACE
    }

    /// Whether the old space may hold this much without a collection.
    pub fn old_admits(&self, bytes: usize) -> bool {
        bytes <= self.old_limit.min(self.max_heap())
    }

    pub fn after_scavenge(&mut self, start: Instant, survival: Survival, old_used: usize) {
        let end = Instant::now();
        let period = end - std::mem::replace(&mut self.last_scavenge_end, end);
        let cost = (end - start).saturating_sub(FREE_PAUSE);
        let growth = match period.as_nanos() / cost.as_nanos().max(1) {
            ..8 => 4,
            8..64 => 2,
            _ => 1,
        };
        let ceiling = (old_used / 2).max(ORDINARY_EDEN).max(self.options.initial_heap.unwrap_or(0) / 4);
        self.wanted_eden = (self.wanted_eden * growth).min(ceiling).min(self.max_heap() / 4).min(self.largest_eden);
        self.fit_eden(old_used);
        // Keeping survivors young pays only if they tend to die there.
        self.tenuring_age = if survival.survived_again > survival.had_survived / 2 { 1 } else { OLDEST_AGE };
    }

    /// Returns whether an object of `size` fits beside the live data. If so, the old space will admit it.
    pub fn after_full_collection(&mut self, live: usize, size: usize) -> bool {
        let max = self.max_heap();
        // With less than this to spare, the program would do little but collect.
        let fits = live + size <= max - max / 32;
        let needed = if fits { live + size } else { live };
        let headroom = live.max(SMALLEST_OLD_LIMIT / 2).max(self.wanted_eden).min(max.saturating_sub(needed) / 4 * 3);
        let least = (self.options.initial_heap.unwrap_or(0) / 4 * 3).max(SMALLEST_OLD_LIMIT).min(max / 2);
        self.old_limit = (needed + headroom).max(least);
        self.fit_eden(needed);
        fits
    }

    /// Even a full heap keeps a little eden, in which to make and handle the `OutOfMemoryError`; but not for ever.
    fn fit_eden(&mut self, old_used: usize) {
        let max = self.max_heap();
        let room = (max.saturating_sub(old_used) / 2).max(SMALLEST_EDEN);
        self.eden = if old_used > max + 4 * SMALLEST_EDEN { 0 } else { self.wanted_eden.min(room) & !7 };
    }
}
