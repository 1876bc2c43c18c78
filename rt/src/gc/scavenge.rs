//! The young collection: copies what is alive in eden and the survivor space to the spare survivor space or the old one.
//!
//! The traversal is depth-first, so that a structure's parts end up near each other. Its work list holds the slots that
//! still refer to an uncopied address, and the targets are prefetched as they are pushed. The old space's objects all
//! count as alive, and soft references as strong.

use std::sync::atomic::Ordering::Relaxed;

use javaot_abi::klass::flags;
use javaot_abi::object::*;

use super::heap::{Heap, Roots};
use super::slot_map::SlotMap;
use super::{cards, hash};
use crate::arch::prefetch;
use crate::object::{Object, Slot};

/// Slots from cards are gathered up to this many before any is followed, to give the prefetches time.
const BATCH: usize = 32;
/// How far a copy may read and write past the end of an object.
pub const OVERRUN: usize = 32;

/// How the objects that were in the survivor space fared, in bytes.
pub struct Survival {
    pub had_survived: usize,
    pub survived_again: usize,
}

/// Evacuates the nursery, promoting objects of at least `tenuring_age`. The caller resets the evacuated spaces.
pub fn scavenge(heap: &mut Heap, tenuring_age: u32, roots: &mut Roots) -> Survival {
    let old_objects = heap.old.used();
    let mut scavenger = Scavenger {
        nursery_start: heap.nursery_start,
        old_top: heap.old.top,
        old_slots: heap.old_slots,
        spare_start: heap.spare.start,
        spare_top: heap.spare.start,
        spare_end: heap.spare.start + heap.sizing.survivor_space(),
        tenuring_bits: tenuring_age << AGE_SHIFT,
        referent_offset: heap.image.referent_offset,
        survived_again: 0,
        work: Vec::with_capacity(1024),
        references: Vec::new(),
    };

    // Cards come first: once anything is promoted, the last old card also has slots that are already dealt with.
    cards::for_each_dirty(old_objects.clone(), |card| {
        cards::clean(card);
        heap.old_slots.for_each_in_card(card, |slot| scavenger.push_remembered(slot));
        if scavenger.work.len() >= BATCH {
            scavenger.drain();
        }
    });
    heap.for_each_written_snapshot_slot(|slot| scavenger.push(slot));
    heap.visit_roots(roots, &mut |object| {
        if object.address() >= scavenger.nursery_start {
            *object = scavenger.evacuate(*object);
        }
    });
    scavenger.drain();

    for &reference in &scavenger.references {
        let slot = reference.slot(scavenger.referent_offset);
        match slot.get().and_then(|referent| scavenger.copy_of(referent)) {
            Some(copy) => scavenger.redirect(slot, copy),
            None => heap.clear_reference(reference),
        }
    }
    heap.old.top = scavenger.old_top;
    heap.spare.top = scavenger.spare_top;
    Survival { had_survived: heap.survivors.used().len(), survived_again: scavenger.survived_again }
}

struct Scavenger {
    nursery_start: usize,
    old_top: usize,
    old_slots: SlotMap,
    spare_start: usize,
    spare_top: usize,
    spare_end: usize,
    tenuring_bits: u32,
    referent_offset: u32,
    survived_again: usize,
    work: Vec<Slot>,
    /// Copied weak and phantom references whose referents were young.
    references: Vec<Object>,
}

impl Scavenger {
    #[inline(always)]
    fn young_target(&self, slot: Slot) -> Option<Object> {
        slot.get().filter(|object| object.address() >= self.nursery_start)
    }

    #[inline(always)]
    fn is_copy(&self, object: Object) -> bool {
        (self.spare_start..self.spare_end).contains(&object.address())
    }

    #[inline(always)]
    fn push(&mut self, slot: Slot) {
        if let Some(object) = self.young_target(slot) {
            prefetch(object.address());
            self.work.push(slot);
        }
    }

    /// Like `push`, for a slot on a card that has just been cleaned, and that may belong to an object promoted since.
    #[inline(always)]
    fn push_remembered(&mut self, slot: Slot) {
        match self.young_target(slot) {
            Some(object) if self.is_copy(object) => cards::dirty(slot.address()),
            _ => self.push(slot),
        }
    }

    fn drain(&mut self) {
        while let Some(slot) = self.work.pop() {
            // SAFETY: only slots that refer to an object are pushed.
            let copy = self.evacuate(unsafe { slot.get().unwrap_unchecked() });
            self.redirect(slot, copy);
        }
    }

    #[inline(always)]
    fn redirect(&self, slot: Slot, copy: Object) {
        slot.set(Some(copy));
        if slot.address() < self.nursery_start && copy.address() >= self.nursery_start {
            cards::dirty(slot.address());
        }
    }

    /// Where a referent is now, if it has survived.
    fn copy_of(&self, object: Object) -> Option<Object> {
        if object.address() < self.nursery_start || self.is_copy(object) { Some(object) } else { forwarded(object) }
    }

    #[inline(always)]
    fn evacuate(&mut self, object: Object) -> Object {
        if let Some(copy) = forwarded(object) {
            return copy;
        }
        let header = object.header().load(Relaxed);
        let klass = object.klass();
        let size = object.size();
        let new_size = size + if header & HASHED != 0 { HASH_SIZE as usize } else { 0 };
        if header & AGE_MASK != 0 {
            self.survived_again += size;
        }
        let stays_young = header & AGE_MASK < self.tenuring_bits && self.spare_top + new_size <= self.spare_end;
        let top = if stays_young { &mut self.spare_top } else { &mut self.old_top };
        let address = std::mem::replace(top, *top + new_size);

        // SAFETY: the memory has just been taken, with room for a hash if there is one. Both spaces have memory to spare
        // beyond their tops. Once the original is copied, its first word is free for the forwarding address.
        let copy = unsafe {
            copy_words(object.address(), address, size);
            let copy = Object::at(address);
            (object.address() as *mut u64).write(u64::from(copy.compress()) << 32 | u64::from(FORWARDED));
            if stays_young {
                copy.header().store(header + (1 << AGE_SHIFT), Relaxed);
            }
            if header & HASHED != 0 {
                hash::append(copy, object.address());
            }
            copy
        };
        if !stays_young {
            self.old_slots.add(copy);
        }
        if klass.is(flags::WEAK_REFERENCE | flags::PHANTOM_REFERENCE) {
            self.scan_reference(copy);
        } else {
            copy.for_each_slot(|slot| self.push(slot));
        }
        copy
    }

    #[cold]
    fn scan_reference(&mut self, reference: Object) {
        let referent = reference.slot(self.referent_offset);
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
fn forwarded(object: Object) -> Option<Object> {
    // SAFETY: no object is smaller than eight bytes, and a forwarded one has its copy's reference after the header.
    unsafe {
        let word = (object.address() as *const u64).read();
        if word as u32 & FORWARDED != 0 {
            Some(Object::decompress((word >> 32) as u32).unwrap_unchecked())
        } else {
            None
        }
    }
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
