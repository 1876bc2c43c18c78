//! The card table: a byte for each 512 bytes of memory, which the write barrier sets.
//!
//! Invariant, at every safepoint: a slot in the old space or the snapshot that refers into the nursery lies on a dirty
//! card. A slot in the snapshot that refers into the old space lies on a card that is dirty or remembered. The nursery's
//! own cards mean nothing.

use std::ops::Range;

use javaot_abi::memory::{CARD_CLEAN, CARD_DIRTY, CARD_SHIFT, CARD_TABLE};

pub const CARD_SIZE: usize = 1 << CARD_SHIFT;
/// A card of the snapshot that has been written, but not since the last scavenge.
const CARD_REMEMBERED: u8 = 2;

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

pub(super) fn remember(address: usize) {
    // SAFETY: as in `dirty`.
    unsafe { card(address).write(CARD_REMEMBERED) }
}

pub(super) fn is_dirty(address: usize) -> bool {
    // SAFETY: as in `dirty`.
    unsafe { card(address).read() == CARD_DIRTY }
}

#[inline]
pub(super) fn is_clean(address: usize) -> bool {
    // SAFETY: as in `dirty`.
    unsafe { card(address).read() == CARD_CLEAN }
}

/// Takes the first dirty card, and all before it, off a range that starts at a card. Gives that card's first address.
#[inline(always)]
pub(super) fn next_dirty(range: &mut Range<usize>) -> Option<usize> {
    const _: () = assert!(CARD_DIRTY == 1 && (CARD_CLEAN | CARD_REMEMBERED) & 1 == 0);
    const DIRTY_BITS: u64 = u64::from_ne_bytes([CARD_DIRTY; 8]);
    // SAFETY: the table goes on beyond the snapshot and the old space, and what is read there is ignored.
    let eight_cards = |address| unsafe { card(address).cast::<u64>().read_unaligned() };
    while range.start < range.end {
        let dirty = eight_cards(range.start) & DIRTY_BITS;
        if dirty != 0 {
            let address = range.start + dirty.trailing_zeros() as usize / 8 * CARD_SIZE;
            range.start = address + CARD_SIZE;
            return (address < range.end).then_some(address);
        }
        range.start += 8 * CARD_SIZE;
        let any_of_64 = |start| (0..8).fold(0, |any, index| any | eight_cards(start + index * 8 * CARD_SIZE));
        while range.start < range.end && any_of_64(range.start) & DIRTY_BITS == 0 {
            range.start += 64 * CARD_SIZE;
        }
    }
    None
}
