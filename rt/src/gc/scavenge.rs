//! The young collection: copies what is alive in eden and the survivor space to the spare survivor space or the old one.
//!
//! The traversal's items are the slots that still refer to an uncopied address. Most pass through a pipeline that hides
//! the cache misses. An object's neighbours in memory come into the cache with it, so those that it refers to are copied
//! at once, and remain its neighbours. The old space's objects all count as alive, and soft references as strong.
//!
//! Threads that meet at an object both copy it, and a compare-and-swap of its first word decides whose copy counts. Only
//! the winner reads that copy, and its slots reach other threads through a mutex, so the swap needs no ordering.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use javaot_abi::klass::flags;
use javaot_abi::object::*;

use super::cards::{self, CARD_SIZE};
use super::copy_buffer::{CopyBuffer, Frontier};
use super::hash;
use super::heap::{Heap, Roots, Scope};
use super::seals::{self, SECTION_SIZE};
use super::slot_map::SlotMap;
use super::trace::{Item, Pipeline, STEP, Tracer};
use crate::arch::prefetch;
use crate::klass::Klass;
use crate::object::{Object, Slot};

/// Slots from cards are gathered up to this many before any is followed, to fill the pipeline.
const BATCH: usize = 128;
/// Objects that start within so many bytes of each other are neighbours.
const NEAR: usize = 80;
/// Threads take the old space's cards in about so many parts, none of which spans two sections.
const CARD_PARTS: usize = 256;
/// How many dirty cards are fetched ahead of their scan.
const CARDS_AHEAD: usize = 4;
/// How far a copy may read and write past the end of an object.
pub const OVERRUN: usize = 32;

/// What a scavenge found, in bytes.
pub struct Survival {
    /// The contents of the survivor space beforehand, and how much of that was alive.
    pub had_survived: usize,
    pub survived_again: usize,
    pub copied: usize,
}

/// Evacuates the nursery, promoting objects of at least `tenuring_age`. The caller resets the evacuated spaces.
pub fn scavenge(heap: &mut Heap, tenuring_age: u32, roots: &mut Roots) -> Survival {
    // Promoted objects start on a fresh card, so that the scan of the old ones never meets them.
    let old_top = heap.old.top.next_multiple_of(CARD_SIZE);
    let spare_room = heap.spare.start..heap.spare.start + heap.sizing.survivor_space();
    let shared = Shared {
        young: Frontier::new(spare_room.end),
        old: Frontier::new(heap.nursery_start),
        next_cards: AtomicUsize::new(heap.old.start),
        cards_end: old_top,
        card_part: (heap.old.used().len() / CARD_PARTS).next_power_of_two().clamp(128 * CARD_SIZE, SECTION_SIZE),
        referent_offset: heap.image.referent_offset,
    };
    let mut scavenger = Scavenger {
        young: shared.young.whole(spare_room.start),
        old: shared.old.whole(old_top),
        ..Scavenger::new(&shared, heap.nursery_start, heap.old_slots, tenuring_age << AGE_SHIFT)
    };

    let mut snapshot = heap.writable_snapshot();
    while let Some(card) = cards::next_dirty(&mut snapshot) {
        cards::remember(card);
        heap.snapshot_slots.for_each_in_card(card, |slot| scavenger.push(slot));
    }
    heap.visit_roots(roots, Scope::Young { nursery_start: heap.nursery_start }, &mut |object| {
        if object.address() >= scavenger.nursery_start {
            *object = scavenger.evacuate::<false>(*object);
        }
    });
    heap.scavenging_crew.trace(&mut scavenger);

    for &reference in &scavenger.references {
        let slot = reference.slot(shared.referent_offset);
        match slot.get().and_then(|referent| forwarding(first_word(referent).load(Relaxed))) {
            Some(copy) => scavenger.redirect(slot, copy),
            None => heap.clear_reference(reference),
        }
    }
    heap.old.top = shared.old.top(&scavenger.old);
    heap.spare.top = shared.young.top(&scavenger.young);
    Survival {
        had_survived: heap.survivors.used().len(),
        survived_again: scavenger.survived_again,
        copied: heap.old.top - old_top + heap.spare.used().len(),
    }
}

struct Shared {
    young: Frontier,
    old: Frontier,
    /// The part of the old space whose cards no thread has taken.
    next_cards: AtomicUsize,
    cards_end: usize,
    card_part: usize,
    referent_offset: u32,
}

/// Aligned so that it shares no cache line with what other threads read.
#[repr(align(128))]
struct Scavenger<'a> {
    shared: &'a Shared,
    nursery_start: usize,
    old_slots: SlotMap,
    tenuring_bits: u32,
    young: CopyBuffer,
    old: CopyBuffer,
    /// The part of the old space whose cards this thread has yet to scan.
    cards: Range<usize>,
    /// Dirty cards from there, on their way into the cache.
    arriving_cards: Pipeline,
    stack: Vec<Item>,
    arriving: Pipeline,
    /// The slots that go ahead of the pipeline.
    neighbours: Vec<usize>,
    survived_again: usize,
    /// Copied weak and phantom references whose referents were young.
    references: Vec<Object>,
}

impl Tracer for Scavenger<'_> {
    fn stack(&mut self) -> &mut Vec<Item> {
        &mut self.stack
    }

    #[inline(never)]
    fn step<const SHARED: bool>(&mut self) -> bool {
        for _ in 0..STEP {
            let next = self.neighbours.pop().or_else(|| {
                self.fill_pipeline();
                self.arriving.pop()
            });
            if let Some(address) = next {
                // SAFETY: only slots that refer to an object are pushed.
                let (slot, object) = unsafe { (Slot::at(address), Slot::at(address).get().unwrap_unchecked()) };
                let copy = self.evacuate::<SHARED>(object);
                self.redirect(slot, copy);
            } else if !self.scan_cards() {
                return false;
            }
        }
        true
    }

    fn fork(&mut self) -> Self {
        self.shared.young.share(&mut self.young);
        self.shared.old.share(&mut self.old);
        Scavenger::new(self.shared, self.nursery_start, self.old_slots, self.tenuring_bits)
    }

    fn join(&mut self, helper: Self) {
        self.survived_again += helper.survived_again;
        self.references.extend(helper.references);
    }
}

impl<'a> Scavenger<'a> {
    fn new(shared: &'a Shared, nursery_start: usize, old_slots: SlotMap, tenuring_bits: u32) -> Scavenger<'a> {
        Scavenger {
            shared,
            nursery_start,
            old_slots,
            tenuring_bits,
            young: CopyBuffer::default(),
            old: CopyBuffer::default(),
            cards: 0..0,
            arriving_cards: Pipeline::default(),
            stack: Vec::new(),
            arriving: Pipeline::default(),
            neighbours: Vec::new(),
            survived_again: 0,
            references: Vec::new(),
        }
    }

    #[inline(always)]
    fn fill_pipeline(&mut self) {
        while self.arriving.has_room()
            && let Some(item) = self.stack.pop()
        {
            if item.is_run() {
                item.split(&mut self.stack).rev().for_each(|slot| self.push(slot));
                continue;
            }
            // SAFETY: the other items are slots.
            let target = unsafe { Slot::at(item.0) }.get().map_or(0, Object::address);
            [target, target + 64, target.wrapping_sub(48)].into_iter().for_each(prefetch);
            self.arriving.push(item.0);
        }
    }

    /// Pushes slots from dirty cards. Returns false if there are no more.
    #[inline(never)]
    fn scan_cards(&mut self) -> bool {
        while self.stack.len() < BATCH {
            while self.arriving_cards.len() < CARDS_AHEAD
                && let Some(card) = cards::next_dirty(&mut self.cards)
            {
                self.old_slots.prefetch_card(card);
                self.arriving_cards.push(card);
            }
            if let Some(card) = self.arriving_cards.pop() {
                cards::clean(card);
                let push = |slot: Slot| self.stack.push(Item(slot.address()));
                self.old_slots.for_each_in_card_from(card, self.nursery_start, push);
                continue;
            }
            let &Shared { ref next_cards, cards_end, card_part, .. } = self.shared;
            let end_of = |start: usize| cards_end.min((start | (card_part - 1)) + 1);
            let advance = |start| (start < cards_end).then(|| end_of(start));
            #[allow(deprecated, reason = "Rust 1.94 lacks `try_update`")]
            let Ok(start) = next_cards.fetch_update(Relaxed, Relaxed, advance) else { break };
            if !seals::is_sealed(start) {
                self.cards = start..end_of(start);
            }
        }
        !self.stack.is_empty()
    }

    #[inline(always)]
    fn young_target(&self, slot: Slot) -> Option<Object> {
        slot.get().filter(|object| object.address() >= self.nursery_start)
    }

    #[inline(always)]
    fn push(&mut self, slot: Slot) {
        if self.young_target(slot).is_some() {
            self.stack.push(Item(slot.address()));
        }
    }

    #[inline(always)]
    fn redirect(&self, slot: Slot, copy: Object) {
        slot.set(Some(copy));
        if slot.address() < self.nursery_start && copy.address() >= self.nursery_start {
            cards::dirty(slot.address());
        }
    }

    #[inline(always)]
    fn evacuate<const SHARED: bool>(&mut self, object: Object) -> Object {
        // Another thread may overwrite the first word at any time, so it is read only once.
        let first = first_word(object).load(Relaxed);
        if let Some(copy) = forwarding(first) {
            return copy;
        }
        let (header, length) = (first as u32, (first >> 32) as u32);
        // SAFETY: a header that does not forward holds the address of a Klass.
        let klass = unsafe { Klass::at(header & KLASS_MASK) };
        let mut size = if klass.is(flags::ARRAY) { array_size(klass.size, length) } else { klass.size.into() } as usize;
        size += if header & HASH_APPENDED != 0 { HASH_SIZE as usize } else { 0 };
        let new_size = size + if header & HASHED != 0 { HASH_SIZE as usize } else { 0 };
        let buffer = if header & AGE_MASK < self.tenuring_bits { &mut self.young } else { &mut self.old };
        let address = buffer.take(new_size).unwrap_or_else(|| self.take_beyond_buffer(header, new_size));

        // SAFETY: the memory has just been taken, and both spaces have some to spare beyond their objects.
        let copy = unsafe {
            copy_words(object.address(), address, size);
            Object::at(address)
        };
        let forward = u64::from(copy.compress()) << 32 | u64::from(FORWARDED);
        if !SHARED {
            first_word(object).store(forward, Relaxed);
        } else if let Err(winner) = first_word(object).compare_exchange(first, forward, Relaxed, Relaxed) {
            return self.discard(address, new_size, winner);
        }

        self.survived_again += if header & AGE_MASK != 0 { size } else { 0 };
        if address >= self.nursery_start {
            copy.header().store(header + (1 << AGE_SHIFT), Relaxed);
        } else {
            self.old_slots.add::<false>(copy);
        }
        if header & HASHED != 0 {
            // SAFETY: the new size includes the hash.
            unsafe { hash::append(copy, object.address()) };
        }
        self.scan(copy, klass, object.address());
        copy
    }

    #[cold]
    fn take_beyond_buffer(&mut self, header: u32, size: usize) -> usize {
        if header & AGE_MASK < self.tenuring_bits {
            if let Some(address) = self.young.take_beyond(size, &self.shared.young) {
                return address;
            }
            // The survivor space is full, unless this is a large object.
            if size < CARD_SIZE {
                self.tenuring_bits = 0;
            }
        }
        let address = self.old.take(size).or_else(|| self.old.take_beyond(size, &self.shared.old));
        address.expect("the old space has room for the whole nursery")
    }

    /// Drops a copy that has lost against the one in `winner`, which it returns.
    #[cold]
    fn discard(&mut self, address: usize, size: usize, winner: u64) -> Object {
        self.young.give_back(address, size);
        self.old.give_back(address, size);
        forwarding(winner).expect("nothing else changes an object's first word")
    }

    #[inline(always)]
    fn scan(&mut self, copy: Object, klass: Klass, origin: usize) {
        if !klass.is(flags::REFERENCE_ARRAY | flags::WEAK_REFERENCE | flags::PHANTOM_REFERENCE) {
            copy.for_each_slot(|slot| match self.young_target(slot) {
                Some(target) if (target.address() + NEAR).wrapping_sub(origin) < 2 * NEAR => {
                    self.neighbours.push(slot.address())
                }
                Some(_) => self.stack.push(Item(slot.address())),
                None => {}
            });
        } else if !klass.is(flags::REFERENCE_ARRAY) {
            self.scan_reference(copy);
        } else if let Some(elements) = Item::long_array(copy) {
            self.stack.push(elements);
        } else {
            copy.element_slots().rev().for_each(|slot| self.push(slot));
        }
    }

    #[cold]
    fn scan_reference(&mut self, reference: Object) {
        let referent = reference.slot(self.shared.referent_offset);
        if self.young_target(referent).is_some() {
            self.references.push(reference);
        }
        reference.for_each_slot(|slot| {
            if slot != referent {
                self.push(slot);
            }
        });
    }
}

#[inline(always)]
fn first_word<'a>(object: Object) -> &'a AtomicU64 {
    // SAFETY: objects are aligned to eight bytes, and none is smaller.
    unsafe { AtomicU64::from_ptr(object.address() as *mut u64) }
}

/// The copy that an object's first word leads to, if it has been copied.
#[inline(always)]
fn forwarding(first_word: u64) -> Option<Object> {
    // SAFETY: a forwarded object has its copy's reference after the header.
    (first_word as u32 & FORWARDED != 0)
        .then(|| unsafe { Object::decompress((first_word >> 32) as u32).unwrap_unchecked() })
}

/// Copies `size` bytes, and for small objects some more: a fixed size is quicker than a branch on the real one.
///
/// # Safety
/// The ranges must not overlap, and [`OVERRUN`] bytes after each must be mapped, those after `to` unused.
#[inline(always)]
unsafe fn copy_words(from: usize, to: usize, size: usize) {
    let (from, to) = (from as *const [u8; OVERRUN], to as *mut [u8; OVERRUN]);
    // SAFETY: the caller's promise.
    unsafe {
        to.write(from.read());
        if size > 2 * OVERRUN {
            to.add(1).cast::<u8>().copy_from_nonoverlapping(from.add(1).cast(), size - OVERRUN);
        } else if size > OVERRUN {
            to.add(1).write(from.add(1).read());
        }
    }
}
