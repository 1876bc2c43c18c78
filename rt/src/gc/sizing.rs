//! How large the spaces are, and so when collections happen. This module touches no object.
//!
//! Each full collection sets a *budget* for the whole heap: the live data, and some room. Eden takes as much of the room
//! as it wants, and gives way as the old space fills (as in Appel's collector). When a quarter of the room is left, the
//! next collection is a full one.
//!
//! What eden wants follows from a price: doubling it halves the time spent collecting, so it grows while the share
//! of time saved is worth the share of memory added.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use super::scavenge::Survival;
use crate::options::Options;

const MIB: usize = 1 << 20;
const FIRST_EDEN: usize = 2 * MIB;
const SMALLEST_EDEN: usize = MIB / 4;
/// Eden may grow to this, or to a quarter of what the other spaces hold.
const ORDINARY_EDEN: usize = 88 * MIB;
/// Saving 1% of the time is worth so many percent more memory.
const PRICE_OF_TIME: f64 = 12.0;
const SMALLEST_ROOM: usize = 24 * MIB;
/// About what a process takes beside its heap.
const OTHER_MEMORY: usize = 24 * MIB;
/// The heap gets a quarter of the memory or, as on HotSpot, up to half to reach this.
const SMALL_MACHINE_HEAP: usize = 126 * MIB;
/// What even an empty scavenge can take with cold caches. A larger eden would only make them colder.
const FREE_PAUSE: Duration = Duration::from_micros(50);
const OLDEST_AGE: u32 = 3;
/// While nearly all survivors go on to survive, this many scavenges promote at once before one looks again.
const DIRECT_PROMOTIONS: u32 = 3;

pub struct Sizing {
    options: &'static Options,
    /// What the reservation allows.
    largest_heap: usize,
    largest_eden: usize,
    max_heap: OnceCell<usize>,
    pub eden: usize,
    /// The size that eden has while there is room.
    wanted_eden: usize,
    /// What the last full collection left, with the object that it made room for.
    live: usize,
    /// An old space fuller than this is due for a collection.
    pub old_limit: usize,
    /// The share of eden that the last scavenge copied.
    survival_rate: f64,
    /// Objects that have survived this many scavenges are promoted by the next.
    pub tenuring_age: u32,
    direct_promotions: u32,
    /// The bytes that collections have found in eden, ever.
    allocated: usize,
    /// What the present collection costs beside its work on the heap.
    pub overhead: Duration,
    /// Seconds spent collecting, and in all. Both fade with each collection.
    recent_cost: f64,
    recent_time: f64,
    last_collection_end: Instant,
}

impl Sizing {
    pub const EDEN_PER_SURVIVOR_SPACE: usize = 4;

    pub fn new(options: &'static Options, largest_heap: usize, largest_eden: usize) -> Sizing {
        let mut sizing = Sizing {
            options,
            largest_heap,
            largest_eden: largest_eden.min(options.max_heap.unwrap_or(largest_heap) / 3),
            max_heap: OnceCell::new(),
            eden: 0,
            wanted_eden: 0,
            live: 0,
            old_limit: options
                .initial_heap
                .unwrap_or(0)
                .max(SMALLEST_ROOM)
                .min(options.max_heap.unwrap_or(largest_heap))
                / 4
                * 3,
            survival_rate: 0.0,
            tenuring_age: 1,
            direct_promotions: 0,
            allocated: 0,
            overhead: Duration::ZERO,
            recent_cost: 0.0,
            recent_time: 0.0,
            last_collection_end: Instant::now(),
        };
        sizing.reset_eden();
        sizing.eden = sizing.wanted_eden;
        sizing
    }

    pub fn max_heap(&self) -> usize {
        *self.max_heap.get_or_init(|| {
            let share_of_ram = || {
                let ram = crate::machine::memory();
                let share = match self.options.max_ram_percentage {
                    Some(percentage) => (ram as f64 * percentage / 100.0) as usize,
                    None => (ram / 4).max((ram / 2).min(SMALL_MACHINE_HEAP)),
                };
                share.max(self.initial_heap()).max(8 * MIB)
            };
            self.options.max_heap.unwrap_or_else(share_of_ram).min(self.largest_heap)
        })
    }

    pub fn initial_heap(&self) -> usize {
        self.options.initial_heap.unwrap_or(0)
    }

    fn least_eden(&self) -> usize {
        (self.initial_heap() / 4).max(FIRST_EDEN).min(self.largest_eden) & !7
    }

    /// Forgets how large an eden the program has needed so far.
    pub fn reset_eden(&mut self) {
        self.wanted_eden = self.least_eden();
    }

    pub fn survivor_space(&self) -> usize {
        (self.eden / Sizing::EDEN_PER_SURVIVOR_SPACE) & !7
    }

    /// What all spaces together may take until the next full collection.
    pub fn budget(&self) -> usize {
        let room = (self.live / 3 * 2).max(self.wanted_eden / 2 * 3).max(SMALLEST_ROOM);
        (self.live + room).max(self.initial_heap()).min(self.max_heap())
    }

    /// Whether the old space may hold this much without a collection.
    pub fn old_admits(&self, bytes: usize) -> bool {
        bytes <= self.old_limit.min(self.max_heap())
    }

    /// Whether a scavenge of `eden_used` bytes is likely to stay within the limit, and to be less work than a full
    /// collection. It may not be, since it also copies what only dead old objects refer to.
    pub fn admits_scavenge(&self, kept: usize, eden_used: usize) -> bool {
        let copied = (eden_used as f64 * self.survival_rate) as usize;
        self.old_admits(kept + copied) && (self.live == 0 || copied <= self.live)
    }

    pub fn after_scavenge(&mut self, survival: Survival, eden_used: usize) {
        let from_eden = survival.copied.saturating_sub(survival.survived_again);
        self.survival_rate = (from_eden as f64 / eden_used.max(self.eden).max(1) as f64).min(1.0);
        // Keeping survivors young pays only if they tend to die there.
        let is_telling = survival.had_survived > self.eden / 32;
        if is_telling && survival.survived_again > survival.had_survived / 5 * 4 {
            self.direct_promotions = DIRECT_PROMOTIONS + 1;
        }
        self.direct_promotions = self.direct_promotions.saturating_sub(1);
        self.tenuring_age = match self.direct_promotions {
            1.. => 0,
            0 if survival.survived_again > survival.had_survived / 2 => 1,
            0 => OLDEST_AGE,
        };
    }

    /// Returns whether an object of `size` fits beside the live data. If so, the old space will admit it.
    pub fn after_full_collection(&mut self, live: usize, size: usize) -> bool {
        self.survival_rate = self.survival_rate.min(live as f64 / (2 * self.wanted_eden) as f64);
        let max = self.max_heap();
        // With less than this to spare, the program would do little but collect.
        let fits = live + size <= max - max / 32;
        self.live = if fits { live + size } else { live };
        fits
    }

    /// Weighs a collection that took `cost` of processor time, and left `kept` bytes.
    pub fn weigh(&mut self, cost: Duration, eden_used: usize, kept: usize) {
        let now = Instant::now();
        let period = now - std::mem::replace(&mut self.last_collection_end, now);
        // Lasting objects have to be copied once, however large eden is.
        let avoidable = if self.tenuring_age == 0 { 1.0 / 3.0 } else { 1.0 };
        self.recent_cost =
            self.recent_cost * 0.75 + (cost + self.overhead).saturating_sub(FREE_PAUSE).as_secs_f64() * avoidable;
        self.recent_time = self.recent_time * 0.75 + period.as_secs_f64();
        self.allocated += eden_used;

        let time_saved = self.recent_cost / self.recent_time / 2.0;
        let memory_added = self.wanted_eden as f64 / (OTHER_MEMORY + kept + self.wanted_eden) as f64;
        // Both shares change with eden's size, in opposite directions, so a root of their ratio balances them.
        let growth = match time_saved * PRICE_OF_TIME / memory_added {
            0.6..1.2 => 1.0,
            ratio => ratio.sqrt().clamp(0.75, 4.0),
        };
        // A short run has too few collections ahead of it to pay for a large eden.
        let earned = self.allocated / 3 * 2;
        let most = (kept / 4).max(ORDINARY_EDEN).min(earned.max(2 * FIRST_EDEN)).min(self.largest_eden);
        let wanted = ((self.wanted_eden as f64 * growth) as usize).min(most).max(self.least_eden());
        self.recent_cost *= self.wanted_eden as f64 / wanted as f64;
        self.wanted_eden = wanted;
    }

    /// Sizes eden, given the bytes in the other spaces. A collection needs room for the copies of its survivors too: as
    /// many as last time within the budget, and all of eden within the heap's limit.
    ///
    /// Even a full heap keeps a little eden, in which to make and handle the `OutOfMemoryError`; but not for ever.
    pub fn fit_eden(&mut self, kept: usize) {
        let (max, budget) = (self.max_heap(), self.budget());
        self.old_limit = budget - budget.saturating_sub(self.live) / 4;
        let free = budget.saturating_sub(kept).max(budget - self.old_limit);
        let room = ((free as f64 / (1.0 + self.survival_rate)) as usize).min(max.saturating_sub(kept) / 2);
        let eden = self.wanted_eden.min(room.max(SMALLEST_EDEN));
        // Memory comes in huge pages, so part of one would cost as much as the whole.
        let unit = if eden < 2 * FIRST_EDEN { 8 } else { FIRST_EDEN };
        self.eden = if kept > max + 4 * SMALLEST_EDEN { 0 } else { eden - eden % unit };
    }
}
