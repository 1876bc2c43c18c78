//! The card table: a byte for each 512 bytes of memory, which the write barrier sets.
//!
//! Invariant, at every safepoint: a slot in the old space that refers into the nursery lies on a dirty card, and so does
//! a slot in the snapshot that refers anywhere into the heap. The nursery's own cards mean nothing.

use std::ops::Range;

use javaot_abi::memory::{CARD_CLEAN, CARD_DIRTY, CARD_SHIFT, CARD_TABLE};

pub const CARD_SIZE: usize = 1 << CARD_SHIFT;

#[inline(always)]
fn card(address: usize) -> *mut u8 {
    (CARD_TABLE as usize + (address >> CARD_SHIFT)) as *mut u8
}

#[inline(always)]
pub fn dirty(address: usize) {
    // SAFETY: the table has a card for every address at which an object can lie.
    unsafe { card(address).write(CARD_DIRTY) }
}

/// The write barrier for a run of slots.
#[inline]
pub fn dirty_range(range: Range<usize>) {
    if range.len() > CARD_SIZE {
        fill(range, CARD_DIRTY);
    } else if !range.is_empty() {
        dirty(range.start);
        dirty(range.end - 1);
    }
}

pub(super) fn clean_range(range: Range<usize>) {
    fill(range, CARD_CLEAN);
}

fn fill(range: Range<usize>, value: u8) {
    let count = range.end.div_ceil(CARD_SIZE) - range.start / CARD_SIZE;
    // SAFETY: as in `dirty`.
    unsafe { card(range.start).write_bytes(value, count) }
}

#[inline(always)]
pub(super) fn clean(address: usize) {
    // SAFETY: as in `dirty`.
    unsafe { card(address).write(CARD_CLEAN) }
}

pub(super) fn is_dirty(address: usize) -> bool {
    // SAFETY: as in `dirty`.
    unsafe { card(address).read() != CARD_CLEAN }
}

/// Gives the first address of each dirty card in a range that starts at a card.
#[inline(always)]
pub(super) fn for_each_dirty(range: Range<usize>, mut visit: impl FnMut(usize)) {
    const _: () = assert!(CARD_CLEAN == 0 && CARD_DIRTY == 1);
    for group in range.clone().step_by(16 * CARD_SIZE) {
        // SAFETY: the table goes on beyond the snapshot and the old space.
        let mut cards = unsafe { card(group).cast::<u128>().read_unaligned() };
        while cards != 0 {
            let address = group + cards.trailing_zeros() as usize / 8 * CARD_SIZE;
            if address < range.end {
                visit(address);
            }
            cards &= cards - 1;
        }
    }
}
