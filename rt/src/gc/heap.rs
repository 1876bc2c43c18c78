//! The heap's spaces, and the order in which collections are tried.
//!
//! One reservation holds, in rising order: run-time Klasses, the card table, the slot map, the old space,
//! two survivor spaces and eden. So "is young" and "is in the heap" are one comparison each. Only what is used is
//! backed by memory.

use std::ops::Range;
use std::time::{Duration, Instant};

use javaot_abi::image::ImageHeader;
use javaot_abi::memory::{ALWAYS_YOUNG_SIZE, HEAP_LIMIT, HEAP_START, RUNTIME_KLASSES_START};

use super::sizing::Sizing;
use super::slot_map::{BYTES_PER_MAP_BYTE, SlotMap};
use super::space::{HUGE_PAGE, Space};
use super::trace::Crew;
use super::{cards, compact, hash, mark, scavenge, seals, verify};
use crate::klass::Klass;
use crate::mapping::{Mapping, PAGE_ALIGNMENT};
use crate::object::{Object, Slot};
use crate::options::Options;

const SMALLEST_RESERVATION: usize = 64 << 20;
/// What verification fills evacuated memory with, so that a stale reference cannot pass for an object.
const POISON: u8 = 0xDB;
const OBJECTS_VERIFIED_PER_COLLECTION: usize = 20_000;

/// Visits each reference from outside the heap and the snapshot exactly once. It may change them.
pub type Roots<'a> = dyn FnMut(Scope, &mut dyn FnMut(&mut Object)) + 'a;

/// Which roots a visit needs.
#[derive(Clone, Copy)]
pub enum Scope {
    All,
    /// Those that are known to lie below the nursery may be left out.
    Young {
        nursery_start: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Young,
    Full,
    /// A full collection that also clears soft references and leaves no holes.
    LastResort,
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
    /// So many of the first are old.
    old_finalizables: usize,
    pub due_for_finalization: Vec<Object>,
    pub null_queue: Option<Object>,
    pub sizing: Sizing,
    pub scavenging_crew: Crew,
    pub marking_crew: Crew,
    pub collections: usize,
    pub born: Instant,
    verifies: bool,
    /// The number of the next collection to verify. Large heaps skip some, to keep the cost of each bounded.
    next_verified: usize,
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
        // A scavenge must always find room in the old space, even if every object grows by a hash and
        // every buffer leaves a hole.
        let old_room = nursery_start - old_start - 2 * (eden_size + survivor_size) - survivor_size / 4;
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
            old_finalizables: 0,
            due_for_finalization: Vec::new(),
            null_queue: None,
            sizing: Sizing::new(options, old_room, eden_size - PAGE_ALIGNMENT),
            scavenging_crew: Crew::default(),
            marking_crew: Crew::default(),
            collections: 0,
            born: Instant::now(),
            verifies: options.gc_stress_interval.is_some(),
            next_verified: 0,
        })
    }

    /// What earlier collections have kept, and the large objects made since.
    pub fn kept(&self) -> usize {
        self.old.used().len() + self.survivors.used().len()
    }

    pub fn used(&self) -> usize {
        self.kept() + self.eden.used().len()
    }

    /// How much could be in use before a collection has to enlarge the heap.
    pub fn capacity(&self) -> usize {
        self.sizing.budget().max(self.used())
    }

    /// The spaces that hold objects, in rising order.
    pub fn occupied(&self) -> [Range<usize>; 3] {
        [self.old.used(), self.survivors.used(), self.eden.used()]
    }

    /// Whether an object of this size starts in the old space.
    pub fn is_large(&self, size: usize) -> bool {
        size > (self.sizing.eden / 4).max(ALWAYS_YOUNG_SIZE as usize)
    }

    /// Takes between `least` and `wanted` bytes of eden, which are not zeroed.
    pub fn allocate_young(&mut self, least: usize, wanted: usize) -> Option<Range<usize>> {
        let (start, room) = (self.eden.top, self.sizing.eden.saturating_sub(self.eden.used().len()));
        let size = Some(wanted.min(room)).filter(|&size| size >= least)?;
        self.eden.top += size;
        Some(start..self.eden.top)
    }

    pub fn allocate_old(&mut self, klass: Klass, length: u32, size: usize) -> Option<Object> {
        if !self.sizing.old_admits(self.old.used().len() + size) {
            return None;
        }
        self.prefer_huge_pages();
        let (address, touched) = (self.old.top, self.old.touched_room());
        self.old.top += size;
        self.fit_eden(0);
        // SAFETY: the memory has just been taken, and what has never been touched is zero.
        let object = unsafe { super::format(address, size.min(touched), klass, length) };
        self.old_slots.add::<false>(object);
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
        // Under verification, every other collection gets helpers however short it is.
        let is_eager = self.verifies && self.collections % 2 == 1;
        (self.scavenging_crew.is_eager, self.marking_crew.is_eager) = (is_eager, is_eager);
        let verifies = self.verifies && self.collections >= self.next_verified;
        if verifies {
            self.verify(roots);
        }
        let outcome = self.collect_until_room(least, size, roots);
        if verifies {
            self.next_verified = self.collections + self.verify(roots) / OBJECTS_VERIFIED_PER_COLLECTION;
        }
        outcome
    }

    fn collect_until_room(&mut self, least: Collection, size: usize, roots: &mut Roots) -> (Collection, bool) {
        let old_demand = if self.is_large(size) { size } else { 0 };
        if least == Collection::Young && self.sizing.admits_scavenge(self.kept() + old_demand, self.eden.used().len()) {
            self.scavenge(roots);
            if self.kept() <= self.sizing.max_heap() - self.sizing.max_heap() / 32 {
                return (Collection::Young, true);
            }
        }
        for kind in [Collection::Full, Collection::LastResort] {
            if self.collect_fully(kind, size, roots) {
                return (kind, true);
            }
        }
        (Collection::LastResort, false)
    }

    fn scavenge(&mut self, roots: &mut Roots) {
        let (start, eden_used) = (thread_time(), self.eden.used().len());
        seals::seal_quiet_sections(self.old.used(), self.collections);
        let survival = scavenge::scavenge(self, self.sizing.tenuring_age, roots);
        self.empty_nursery();
        let promoted = self.finalizable[self.old_finalizables..].iter();
        self.old_finalizables += promoted.take_while(|object| object.address() < self.nursery_start).count();
        std::mem::swap(&mut self.survivors, &mut self.spare);
        self.sizing.after_scavenge(survival, eden_used);
        self.sizing.weigh(thread_time() - start, eden_used, self.kept());
        self.fit_eden(0);
        self.spare.trim(self.survivors.used().len(), &self.mapping);
        self.trim_old();
    }

    /// Returns whether an object of `size` fits afterwards.
    fn collect_fully(&mut self, kind: Collection, size: usize, roots: &mut Roots) -> bool {
        let (start, eden_used) = (thread_time(), self.eden.used().len());
        seals::break_all();
        let marks = mark::mark(self, kind == Collection::LastResort, roots);
        // Under verification everything that can move does, which is what finds stale references.
        let top = compact::compact(self, marks, kind == Collection::Full && !self.verifies, roots);
        cards::clean_range(self.old.used());
        self.old.truncate(top);
        self.old_finalizables = self.finalizable.len();
        self.release_slot_map(self.survivors.start..self.survivors.top.next_multiple_of(HUGE_PAGE));
        self.empty_nursery();
        let fits = self.sizing.after_full_collection(self.kept(), size);
        // A collection that the program asks for says nothing about its needs.
        let cost = if size == 0 { Duration::ZERO } else { thread_time() - start };
        self.sizing.weigh(cost, eden_used, self.kept());
        self.fit_eden(if fits { size } else { 0 });
        for space in [&mut self.survivors, &mut self.spare] {
            space.trim(0, &self.mapping);
        }
        self.trim_old();
        fits
    }

    /// Gives back all memory that holds no objects, but eden's only if it is to start small again.
    pub fn shrink(&mut self, resets_eden: bool) {
        if resets_eden {
            self.sizing.reset_eden();
            self.fit_eden(0);
        }
        let released = self.old.trim(0, &self.mapping);
        self.release_slot_map(released);
    }

    /// To be called when all that was alive in eden and the survivor space has moved.
    fn empty_nursery(&mut self) {
        hash::start_epoch();
        for space in [&mut self.eden, &mut self.survivors] {
            if self.verifies {
                // SAFETY: the space has been evacuated.
                unsafe { (space.start as *mut u8).write_bytes(POISON, space.used().len()) };
            }
            space.truncate(space.start);
        }
    }

    /// Gives eden what is left once `expected` more bytes are in the old space.
    fn fit_eden(&mut self, expected: usize) {
        self.sizing.fit_eden(self.kept() + expected);
        let released = self.eden.trim(self.sizing.eden, &self.mapping);
        self.release_slot_map(released);
    }

    /// Takes from the old space whatever unused memory the budget has promised to eden.
    fn trim_old(&mut self) {
        let nursery = self.sizing.eden + 2 * self.survivors.used().len();
        let released = self.old.trim(self.sizing.budget().saturating_sub(nursery), &self.mapping);
        self.release_slot_map(released);
    }

    /// The range must be aligned to huge pages, and have no slots.
    fn release_slot_map(&self, range: Range<usize>) {
        // SAFETY: that part of the map is all zero.
        unsafe { self.mapping.release(self.old_slots.memory_for(range)) };
    }

    /// Returns the number of live objects.
    fn verify(&mut self, roots: &mut Roots) -> usize {
        verify::verify(self, roots)
            .unwrap_or_else(|problem| crate::crash::fatal(format_args!("the heap is damaged: {problem}")))
    }

    /// Visits the program's roots and the heap's own, but not the snapshot.
    pub fn visit_roots(&mut self, roots: &mut Roots, scope: Scope, visit: &mut dyn FnMut(&mut Object)) {
        roots(scope, visit);
        let skipped = if matches!(scope, Scope::All) { 0 } else { self.old_finalizables };
        [&mut self.pending[..], &mut self.finalizable[skipped..], &mut self.due_for_finalization]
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
        for card in self.writable_snapshot().step_by(cards::CARD_SIZE).filter(|&card| !cards::is_clean(card)) {
            self.snapshot_slots.for_each_in_card(card, &mut visit);
        }
    }

    /// Clears a `Reference` whose referent has died, and sees to it that it reaches its queue.
    pub fn clear_reference(&mut self, reference: Object) {
        reference.slot(self.image.referent_offset).set(None);
        if reference.slot(self.image.reference_queue_offset).get() != self.null_queue {
            self.pending.push(reference);
        }
    }
}

/// The processor time that this thread has had. Unlike the clock, it does not count waiting for a busy machine.
pub fn thread_time() -> Duration {
    Duration::from_nanos(crate::natives::clock::nanoseconds(libc::CLOCK_THREAD_CPUTIME_ID) as u64)
}

fn address_space_limit() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` is writable.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur as usize
}
