//! The heap's spaces, and the order in which collections are tried.
//!
//! One reservation holds, in rising order: run-time Klasses, the card table, the old space's slot map, the old space,
//! two survivor spaces and eden. So "is young" and "is in the heap" are one comparison each. Only what is used is
//! backed by memory.

use std::ops::Range;
use std::time::Instant;

use javaot_abi::image::ImageHeader;
use javaot_abi::memory::{ALWAYS_YOUNG_SIZE, HEAP_LIMIT, HEAP_START, RUNTIME_KLASSES_START};

use super::scavenge::OVERRUN;
use super::sizing::Sizing;
use super::slot_map::{BYTES_PER_MAP_BYTE, SlotMap};
use super::{cards, compact, hash, mark, scavenge, verify};
use crate::klass::Klass;
use crate::mapping::{Mapping, PAGE_ALIGNMENT};
use crate::object::{Object, Slot};
use crate::options::Options;

const HUGE_PAGE: usize = 2 << 20;
const SMALLEST_RESERVATION: usize = 64 << 20;
/// What verification fills evacuated memory with, so that a stale reference cannot pass for an object.
const POISON: u8 = 0xDB;

/// Visits each reference from outside the heap and the snapshot exactly once. It may change them.
pub type Roots<'a> = dyn FnMut(&mut dyn FnMut(&mut Object)) + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Young,
    Full,
    /// A full collection that also clears soft references and leaves no holes.
    LastResort,
}

/// A stretch of memory that is filled from its start.
#[derive(Clone, Copy)]
pub struct Space {
    pub start: usize,
    pub top: usize,
    /// Memory that is beyond this, and more than [`OVERRUN`] beyond the top, is untouched and so zero.
    touched_end: usize,
}

impl Space {
    fn new(start: usize) -> Space {
        Space { start, top: start, touched_end: start }
    }

    pub fn used(&self) -> Range<usize> {
        self.start..self.top
    }

    /// Lowers the top, and gives back the memory beyond the first `keep` bytes.
    fn truncate(&mut self, top: usize, keep: usize, mapping: &Mapping) {
        self.touched_end = self.touched_end.max(self.top + OVERRUN);
        self.top = top;
        let kept_end = top.max(self.start + keep).next_multiple_of(HUGE_PAGE);
        if kept_end < self.touched_end {
            // SAFETY: this lies above the top.
            unsafe { mapping.release(kept_end..self.touched_end.next_multiple_of(PAGE_ALIGNMENT)) };
            self.touched_end = kept_end;
        }
    }
}

pub struct Heap {
    mapping: Mapping,
    pub image: ImageHeader,
    pub snapshot_slots: SlotMap,
    pub old: Space,
    pub old_slots: SlotMap,
    pub nursery_start: usize,
    pub survivors: Space,
    /// The empty survivor space, which the next scavenge fills.
    pub spare: Space,
    pub eden: Space,
    /// References that have been cleared and wait to be put on their queues.
    pub pending: Vec<Object>,
    /// Objects whose finalisers have yet to run. Only a full collection finds them dead, and moves them to the next list.
    pub finalizable: Vec<Object>,
    pub due_for_finalization: Vec<Object>,
    pub null_queue: Option<Object>,
    pub sizing: Sizing,
    pub collections: usize,
    pub born: Instant,
    verifies: bool,
}

impl Heap {
    /// Takes all the address space that compressed references reach, or as much as the process may have.
    pub fn reserve(image: ImageHeader, options: &'static Options) -> Option<Heap> {
        let start = HEAP_START as usize;
        let mut size = (HEAP_LIMIT as usize - start).min(address_space_limit() / 2);
        let mapping = loop {
            size = Some(size - size % SMALLEST_RESERVATION).filter(|&size| size != 0)?;
            match Mapping::at(RUNTIME_KLASSES_START as usize..start + size) {
                Some(mapping) => break mapping,
                None => size /= 2,
            }
        };
        let old_start = start + size / BYTES_PER_MAP_BYTE;
        let survivor_size = (size / 64).next_multiple_of(HUGE_PAGE);
        let eden_size = Sizing::EDEN_PER_SURVIVOR_SPACE * survivor_size;
        let eden_start = start + size - eden_size;
        let nursery_start = eden_start - 2 * survivor_size;
        hash::set_nursery_start(nursery_start);
        // A scavenge must always find room in the old space, even if every object grows by a hash.
        let old_room = nursery_start - old_start - 2 * (eden_size + survivor_size);
        Some(Heap {
            mapping,
            image,
            // SAFETY: the compiler writes that bitmap for that span.
            snapshot_slots: unsafe {
                SlotMap::new(image.reference_bitmap as usize, image.writable_snapshot.start as usize)
            },
            old: Space::new(old_start),
            // SAFETY: the map is large enough for the whole reservation.
            old_slots: unsafe { SlotMap::new(start, old_start) },
            nursery_start,
            survivors: Space::new(nursery_start),
            spare: Space::new(nursery_start + survivor_size),
            eden: Space::new(eden_start),
            pending: Vec::new(),
            finalizable: Vec::new(),
            due_for_finalization: Vec::new(),
            null_queue: None,
            sizing: Sizing::new(options, old_room, eden_size - PAGE_ALIGNMENT),
            collections: 0,
            born: Instant::now(),
            verifies: options.gc_stress_interval.is_some(),
        })
    }

    pub fn used(&self) -> usize {
        self.old.used().len() + self.survivors.used().len() + self.eden.used().len()
    }

    /// How much could be in use before a collection has to enlarge the heap.
    pub fn capacity(&self) -> usize {
        (self.sizing.old_limit + self.sizing.eden).min(self.sizing.max_heap()).max(self.used())
    }

    /// Whether an object of this size starts in the old space.
    pub fn is_large(&self, size: usize) -> bool {
        size > (self.sizing.eden / 4).max(ALWAYS_YOUNG_SIZE as usize)
    }

    /// Takes between `least` and `wanted` bytes of eden, which are not zeroed.
    pub fn allocate_young(&mut self, least: usize, wanted: usize) -> Option<Range<usize>> {
        let start = self.eden.top;
        let size = Some(wanted.min(self.sizing.eden - self.eden.used().len())).filter(|&size| size >= least)?;
        self.eden.top += size;
        Some(start..self.eden.top)
    }

    pub fn allocate_old(&mut self, klass: Klass, length: u32, size: usize) -> Option<Object> {
        if !self.sizing.old_admits(self.old.used().len() + size) {
            return None;
        }
        self.prefer_huge_pages();
        let address = self.old.top;
        self.old.top += size;
        let touched = self.old.touched_end.saturating_sub(address).max(OVERRUN);
        // SAFETY: the memory has just been taken, and what has never been touched is zero.
        let object = unsafe { super::format(address, size.min(touched), klass, length) };
        self.old_slots.add(object);
        Some(object)
    }

    /// Small programs never get here, and so pay only for the small pages that they touch.
    fn prefer_huge_pages(&self) {
        if self.collections == 0 {
            self.mapping.prefer_huge_pages(self.old.start + HUGE_PAGE..self.nursery_start);
            for space in [self.survivors, self.spare] {
                self.mapping
                    .prefer_huge_pages(space.start + HUGE_PAGE..space.start + self.spare.start - self.survivors.start);
            }
            self.mapping.prefer_huge_pages(self.eden.start + HUGE_PAGE..self.mapping.range().end);
        }
    }

    /// Collects at least as thoroughly as `least`, and more so until an object of `size` fits. Returns the last
    /// collection made, and whether it does.
    pub fn collect(&mut self, least: Collection, size: usize, roots: &mut Roots) -> (Collection, bool) {
        self.prefer_huge_pages();
        self.collections += 1;
        let old_demand = if self.is_large(size) { size } else { 0 };
        let has_room = |heap: &Heap| heap.sizing.old_admits(heap.old.used().len() + old_demand);
        if least == Collection::Young && has_room(self) {
            self.scavenge(false, roots);
            if has_room(self) && self.sizing.eden >= size - old_demand {
                return (Collection::Young, true);
            }
        }
        self.scavenge(true, roots);
        for kind in [Collection::Full, Collection::LastResort] {
            if self.collect_old(kind, size, roots) {
                return (kind, true);
            }
        }
        (Collection::LastResort, false)
    }

    fn scavenge(&mut self, promote_all: bool, roots: &mut Roots) {
        self.verify(roots);
        let start = Instant::now();
        let tenuring_age = if promote_all { 0 } else { self.sizing.tenuring_age };
        let survival = scavenge::scavenge(self, tenuring_age, roots);
        hash::start_epoch();
        if !promote_all {
            self.sizing.after_scavenge(start, survival, self.old.used().len());
        }
        for (space, keep) in [(&mut self.eden, self.sizing.eden), (&mut self.survivors, self.sizing.survivor_space())] {
            if self.verifies {
                // SAFETY: the space has been evacuated.
                unsafe { (space.start as *mut u8).write_bytes(POISON, space.used().len()) };
            }
            space.truncate(space.start, keep, &self.mapping);
        }
        std::mem::swap(&mut self.survivors, &mut self.spare);
        self.verify(roots);
    }

    /// The nursery must be empty. Returns whether an object of `size` fits afterwards.
    fn collect_old(&mut self, kind: Collection, size: usize, roots: &mut Roots) -> bool {
        let marks = mark::mark(self, kind == Collection::LastResort, roots);
        // Under verification everything that can move does, which is what finds stale references.
        let top = compact::compact(self, marks, kind == Collection::Full && !self.verifies, roots);
        cards::clean_range(self.old.used());
        let fits = self.sizing.after_full_collection(top - self.old.start, size);
        // The scavenge that takes the old space over its limit may promote a whole eden.
        self.old.truncate(top, self.sizing.old_limit + self.sizing.eden, &self.mapping);
        self.verify(roots);
        fits
    }

    fn verify(&mut self, roots: &mut Roots) {
        if self.verifies
            && let Err(problem) = verify::verify(self, roots)
        {
            crate::crash::fatal(format_args!("the heap is damaged: {problem}"));
        }
    }

    /// Visits the program's roots and the heap's own, but not the snapshot.
    pub fn visit_roots(&mut self, roots: &mut Roots, visit: &mut dyn FnMut(&mut Object)) {
        roots(visit);
        [&mut self.pending, &mut self.finalizable, &mut self.due_for_finalization]
            .into_iter()
            .flatten()
            .for_each(visit);
    }

    pub fn writable_snapshot(&self) -> Range<usize> {
        self.image.writable_snapshot.start as usize..self.image.writable_snapshot.end as usize
    }

    /// Visits the snapshot's slots that may refer into the heap.
    #[inline(always)]
    pub fn for_each_written_snapshot_slot(&self, mut visit: impl FnMut(Slot)) {
        cards::for_each_dirty(self.writable_snapshot(), |card| self.snapshot_slots.for_each_in_card(card, &mut visit));
    }

    /// Clears a `Reference` whose referent has died, and sees to it that it reaches its queue.
    pub fn clear_reference(&mut self, reference: Object) {
        reference.slot(self.image.referent_offset).set(None);
        if reference.slot(self.image.reference_queue_offset).get() != self.null_queue {
            self.pending.push(reference);
        }
    }
}

fn address_space_limit() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` is writable.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur as usize
}
