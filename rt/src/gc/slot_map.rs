//! A bitmap that says which words of a space are reference slots.
//!
//! With it, a dirty card is scanned without finding or parsing its objects, so the old space needs no table of object
//! starts and may have holes. The compiler writes the snapshot's, and the collector keeps the old space's. The
//! nursery's is empty except during a full collection.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use javaot_abi::klass::flags;
use javaot_abi::object::{REFERENCE_SHIFT, REFERENCE_SIZE};

use super::cards::CARD_SIZE;
use crate::arch::prefetch;
use crate::object::{Object, Slot};

const SLOT_SIZE: usize = REFERENCE_SIZE as usize;
/// The bytes of a space that one byte of its map covers.
pub const BYTES_PER_MAP_BYTE: usize = 8 * SLOT_SIZE;
pub const BYTES_PER_MAP_WORD: usize = 64 * SLOT_SIZE;

#[derive(Clone, Copy)]
pub struct SlotMap {
    /// Where the byte for address 0 would be.
    origin: usize,
}

impl SlotMap {
    /// # Safety
    /// `map` must cover, in whole cards, every address that the methods are given, from the card at `space_start` on.
    /// If it is to be changed it must be writable and aligned, with eight bytes to spare.
    pub unsafe fn new(map: usize, space_start: usize) -> SlotMap {
        SlotMap { origin: map.wrapping_sub(space_start / BYTES_PER_MAP_BYTE) }
    }

    /// The byte for an address, and the number of its bit.
    #[inline(always)]
    fn locate(self, address: usize) -> (*mut u8, usize) {
        (self.origin.wrapping_add(address / BYTES_PER_MAP_BYTE) as *mut u8, address / SLOT_SIZE % 8)
    }

    pub fn contains(self, slot: Slot) -> bool {
        let (byte, bit) = self.locate(slot.address());
        // SAFETY: the promise made to `new`.
        unsafe { *byte >> bit & 1 != 0 }
    }

    /// Visits the slots of the card that starts at `card`.
    #[inline(always)]
    pub fn for_each_in_card(self, card: usize, mut visit: impl FnMut(Slot)) {
        for half in [card, card + CARD_SIZE / 2] {
            // SAFETY: the promise made to `new`.
            each_slot(half, unsafe { self.locate(half).0.cast::<u64>().read_unaligned() }).for_each(&mut visit);
        }
    }

    /// Visits those of the card's slots that refer to `least` or beyond. It compares all words at once, slots or not,
    /// since a branch for each could not be predicted.
    #[inline(always)]
    pub fn for_each_in_card_from(self, card: usize, least: usize, mut visit: impl FnMut(Slot)) {
        let least = (least >> REFERENCE_SHIFT) as u32;
        for half in [card, card + CARD_SIZE / 2] {
            // SAFETY: whole cards are mapped, and a card's slots are written only by the thread that scans it.
            let words = unsafe { &*(half as *const [u32; 64]) };
            let bits = self.word(half).load(Relaxed) & pack(std::array::from_fn(|at| u8::from(words[at] >= least)));
            each_slot(half, bits).for_each(&mut visit);
        }
    }

    /// Asks for a card and its part of the map to be brought into the cache.
    #[inline(always)]
    pub fn prefetch_card(self, card: usize) {
        (card..card + CARD_SIZE).step_by(64).chain([self.locate(card).0 as usize]).for_each(prefetch);
    }

    /// The word for the [`BYTES_PER_MAP_WORD`] bytes from an address that is a multiple of that.
    #[inline(always)]
    pub fn word<'a>(self, address: usize) -> &'a AtomicU64 {
        // SAFETY: the promise made to `new`.
        unsafe { AtomicU64::from_ptr(self.locate(address).0.cast()) }
    }

    /// Clears the other bits of that word, and returns what it was. The map of an array of primitives stays untouched,
    /// and so takes no memory.
    #[inline(always)]
    pub fn retain(self, address: usize, bits: u64) -> u64 {
        let before = self.word(address).load(Relaxed);
        if before & !bits != 0 {
            self.word(address).store(before & bits, Relaxed);
        }
        before
    }

    /// A slot's bit in its word.
    #[inline(always)]
    pub fn bit(address: usize) -> u64 {
        1 << (address / SLOT_SIZE % 64)
    }

    /// The memory that holds the map of a range.
    pub fn memory_for(self, range: Range<usize>) -> Range<usize> {
        self.locate(range.start).0 as usize..self.locate(range.end).0 as usize
    }

    /// Records the slots of an object. Unless `SHARED`, no other thread may be at work in the next two words of the map.
    #[inline(always)]
    pub fn add<const SHARED: bool>(self, object: Object) {
        let klass = object.klass();
        if klass.reference_map & 1 != 0 {
            self.add_bits::<SHARED>(object.address(), u64::from(klass.reference_map - 1));
        } else if klass.is(flags::REFERENCE_ARRAY) {
            let (mut start, mut rest) = (object.data::<u8>() as usize, object.length());
            while rest != 0 {
                let count = rest.min(64 - start / SLOT_SIZE % 64);
                self.add_bits::<SHARED>(start, !0 >> (64 - count));
                (start, rest) = (start + count * SLOT_SIZE, rest - count);
            }
        } else {
            object.for_each_slot(|slot| self.add_bits::<SHARED>(slot.address(), 1));
        }
    }

    #[inline(always)]
    fn add_bits<const SHARED: bool>(self, address: usize, bits: u64) {
        let start = address - address % BYTES_PER_MAP_WORD;
        let bits = u128::from(bits) << (address / SLOT_SIZE % 64);
        for (word, bits) in
            [(self.word(start), bits as u64), (self.word(start + BYTES_PER_MAP_WORD), (bits >> 64) as u64)]
        {
            if !SHARED {
                word.store(word.load(Relaxed) | bits, Relaxed);
            } else if bits != 0 {
                word.fetch_or(bits, Relaxed);
            }
        }
    }
}

/// Makes a bit of each byte, which is 0 or 1.
#[inline(always)]
fn pack(bytes: [u8; 64]) -> u64 {
    let pack_eight = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().enumerate().fold(0, |bits, (index, eight)| bits | pack_eight(eight) << (8 * index))
}

/// The slots that some of the bits in the map's word for `address` stand for.
#[inline(always)]
pub fn each_slot(address: usize, bits: u64) -> impl Iterator<Item = Slot> {
    // SAFETY: the map says so.
    bits_of(bits).map(move |bit| unsafe { Slot::at(address + bit * SLOT_SIZE) })
}

/// The numbers of the bits that are set, in rising order.
#[inline(always)]
pub fn bits_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}
