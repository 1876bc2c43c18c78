//! The second half of a full collection: slides the live objects of the old space together, keeping their order.
//!
//! An object's new address is its block's destination plus the live words before it in the block, as in Kermany and
//! Petrank's Compressor, so one pass both moves objects and updates references. A nearly full stretch at the bottom
//! stays where it is, holes and all: that is where long-lived data and large arrays settle.
//!
//! A hashed object grows by a word when it moves. It only ever moves down by at least a word, so it always fits.

use std::sync::atomic::Ordering::Relaxed;

use javaot_abi::object::{HASHED, REFERENCE_SIZE};

use super::cards::CARD_SIZE;
use super::hash;
use super::heap::{Heap, Roots};
use super::mark::{BLOCK_SIZE, Marks, WORD};
use crate::arch::count_ones;
use crate::object::{Object, Slot};

/// The stretch that stays may waste one word in this many.
const TOLERATED_WASTE: usize = 24;

const _: () = assert!(BLOCK_SIZE == CARD_SIZE);

/// Returns the old space's new top.
pub fn compact(heap: &mut Heap, mut marks: Marks, tolerate_holes: bool, roots: &mut Roots) -> usize {
    let first_block = if tolerate_holes { dense_blocks(&marks) } else { 0 };
    plan(&mut marks, first_block);
    // This cannot be inside an object, as the start of the block can.
    let settled_end = marks.next(marks.start + first_block * BLOCK_SIZE, false).expect("the last block is dead");
    let forward = |object: &mut Object| {
        if object.address() >= settled_end {
            *object = marks.destination(*object);
        }
    };
    let update = |slot: Slot| {
        if let Some(object) = slot.get().filter(|object| object.address() >= settled_end) {
            slot.set(Some(marks.destination(object)));
        }
    };
    heap.visit_roots(roots, &mut |object| forward(object));
    heap.for_each_written_snapshot_slot(update);

    let slots = heap.old_slots;
    slots.remove(settled_end..heap.old.top);
    for (card, block) in (marks.start..settled_end).step_by(CARD_SIZE).zip(&*marks.blocks) {
        slots.for_each_in_card(card, |slot| {
            if block.live >> (slot.address() / WORD % 64) & 1 != 0 {
                update(slot);
            } else {
                slots.remove(slot.address()..slot.address() + REFERENCE_SIZE as usize);
            }
        });
    }

    let (mut from, mut to) = (settled_end, settled_end);
    while let Some(run) = marks.next(from, true) {
        let run_end = marks.next(run, false).expect("the last block is dead");
        from = run;
        while from < run_end {
            // SAFETY: a run of live words is a row of objects. Each moves down, over memory that has been vacated.
            let (size, new_size, moved) = unsafe {
                let object = Object::at(from);
                let (size, grows) = (object.size(), object.header().load(Relaxed) & HASHED != 0 && to != from);
                move_down(from, to, size);
                if grows {
                    hash::append(Object::at(to), from);
                }
                (size, size + usize::from(grows) * WORD, Object::at(to))
            };
            moved.for_each_slot(update);
            slots.add(moved);
            from += size;
            to += new_size;
        }
    }
    to
}

/// # Safety
/// The ranges must be valid and aligned, and `to` at most `from`.
#[inline(always)]
unsafe fn move_down(from: usize, to: usize, size: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        if size <= 32 && to + 32 <= from {
            (to as *mut [u8; 32]).write((from as *const [u8; 32]).read());
        } else {
            (to as *mut u8).copy_from(from as *const u8, size);
        }
    }
}

/// The most blocks from the start that have little enough waste, and end in a full one.
fn dense_blocks(marks: &Marks) -> usize {
    let (mut dead, mut dense) = (0, 0);
    for (count, block) in (1..).zip(&*marks.blocks) {
        dead += count_ones(!block.live);
        if block.live == !0 && dead * TOLERATED_WASTE <= count * 64 {
            dense = count;
        }
    }
    dense
}

/// Gives each block its destination, and forgets the hashed objects that turn out not to move.
fn plan(marks: &mut Marks, first_block: usize) {
    let mut source = (marks.start + first_block * BLOCK_SIZE) / WORD;
    let mut destination = source;
    for block in &mut marks.blocks[first_block..] {
        block.destination = destination as u32;
        let hashed = &mut marks.hashed[block.hashed as usize];
        let mut candidates = std::mem::take(hashed);
        while candidates != 0 {
            let word = candidates.trailing_zeros();
            if destination + count_ones(block.live & !(!0 << word)) + count_ones(*hashed) != source + word as usize {
                *hashed |= 1 << word;
            }
            candidates &= candidates - 1;
        }
        destination += count_ones(block.live) + count_ones(*hashed);
        source += 64;
    }
}

impl Marks {
    #[inline(always)]
    fn destination(&self, object: Object) -> Object {
        let (block, word) = self.locate(object.address());
        let (block, before) = (self.blocks[block], !(!0 << word));
        let mut words = block.destination as usize + count_ones(block.live & before);
        if block.hashed != 0 {
            words += count_ones(self.hashed[block.hashed as usize] & before);
        }
        // SAFETY: the object is being moved there.
        unsafe { Object::at(words * WORD) }
    }

    /// The first word from `address` on that is live, or that is not.
    #[inline(always)]
    fn next(&self, address: usize, live: bool) -> Option<usize> {
        let (mut block, word) = self.locate(address);
        let flip = if live { 0 } else { !0 };
        let mut bits = (self.blocks[block].live ^ flip) & !0 << word;
        while bits == 0 {
            block += 1;
            bits = self.blocks.get(block)?.live ^ flip;
        }
        Some(self.start + block * BLOCK_SIZE + bits.trailing_zeros() as usize * WORD)
    }
}
