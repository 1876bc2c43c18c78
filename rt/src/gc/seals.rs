//! Spares a scavenge the cards of those parts of a large old space that nothing writes.
//!
//! The old space is cut into *sections*. Now and then, the cards of each section that is all clean are write-protected,
//! or *sealed*. The next barrier there faults, and the handler breaks the seal. So a sealed section has no dirty card,
//! and the barrier stays one store.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use javaot_abi::memory::{CARD_TABLE, HEAP_LIMIT};

use super::cards::{self, CARD_SIZE};
use crate::mapping::PAGE_ALIGNMENT;

pub const SECTION_SIZE: usize = PAGE_ALIGNMENT * CARD_SIZE;
const SECTIONS: usize = HEAP_LIMIT as usize / SECTION_SIZE;
/// The cards of a smaller old space are read in some 50 µs.
const SMALLEST_OLD_SPACE: usize = 512 << 20;
/// A seal that is soon broken costs as much as reading its cards a few times.
const COLLECTIONS_BETWEEN_SEALS: usize = 8;

/// Set only while the world is stopped. Stopping it again orders the handlers' stores before the collector's loads.
static IS_SEALED: [AtomicBool; SECTIONS] = [const { AtomicBool::new(false) }; SECTIONS];

pub(super) fn is_sealed(address: usize) -> bool {
    IS_SEALED[address / SECTION_SIZE].load(Relaxed)
}

/// To be called before a scavenge, while the cards still show what has been written since the last.
pub(super) fn seal_quiet_sections(old: Range<usize>, collections: usize) {
    if old.len() < SMALLEST_OLD_SPACE || !collections.is_multiple_of(COLLECTIONS_BETWEEN_SEALS) {
        return;
    }
    for (section, is_sealed) in
        IS_SEALED.iter().enumerate().take(old.end / SECTION_SIZE).skip(old.start.div_ceil(SECTION_SIZE))
    {
        let mut addresses = section * SECTION_SIZE..(section + 1) * SECTION_SIZE;
        if !is_sealed.load(Relaxed) && cards::next_dirty(&mut addresses).is_none() {
            is_sealed.store(protect(section..section + 1, libc::PROT_READ), Relaxed);
        }
    }
}

/// For the handler of `SIGSEGV`. Returns whether the address is a card's, which can now be written.
pub fn break_at(address: usize) -> bool {
    let section = address.wrapping_sub(CARD_TABLE as usize) / PAGE_ALIGNMENT;
    // One seal among others cannot be broken in a process that has run out of mappings, but all together can.
    section < SECTIONS && (unseal(section..section + 1) || unseal(0..SECTIONS))
}

/// To be called before a full collection, which writes all cards.
pub(super) fn break_all() {
    if IS_SEALED.iter().any(|is_sealed| is_sealed.load(Relaxed)) {
        unseal(0..SECTIONS);
    }
}

fn unseal(sections: Range<usize>) -> bool {
    IS_SEALED[sections.clone()].iter().for_each(|is_sealed| is_sealed.store(false, Relaxed));
    protect(sections, libc::PROT_READ | libc::PROT_WRITE)
}

fn protect(sections: Range<usize>, protection: i32) -> bool {
    let start = CARD_TABLE as usize + sections.start * PAGE_ALIGNMENT;
    // SAFETY: these pages hold only cards, and a write that faults there is made again once `break_at` has run.
    unsafe { libc::mprotect(start as *mut _, sections.len() * PAGE_ALIGNMENT, protection) == 0 }
}
