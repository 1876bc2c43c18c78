//! A bitmap that says which words of a space are reference slots.
//!
//! With it, a dirty card is scanned without finding or parsing its objects, so the old space needs no table of object
//! starts and may have holes. The compiler writes the snapshot's, and the collector keeps the old space's.

use std::ops::Range;

use javaot_abi::klass::flags;
use javaot_abi::object::REFERENCE_SIZE;

use super::cards::CARD_SIZE;
use crate::object::{Object, Slot};

const SLOT_SIZE: usize = REFERENCE_SIZE as usize;
/// The bytes of a space that one byte of its map covers.
pub const BYTES_PER_MAP_BYTE: usize = 8 * SLOT_SIZE;

#[derive(Clone, Copy)]
pub struct SlotMap {
    /// Where the byte for address 0 would be.
    origin: usize,
}

impl SlotMap {
    /// # Safety
    /// `map` must cover, in whole cards, every address that the methods are given, from the card at `space_start` on.
    /// If it is to be changed it must be writable, with eight bytes to spare.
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
            let mut bits = unsafe { self.locate(half).0.cast::<u64>().read_unaligned() };
            while bits != 0 {
                // SAFETY: the map says so.
                visit(unsafe { Slot::at(half + bits.trailing_zeros() as usize * SLOT_SIZE) });
                bits &= bits - 1;
            }
        }
    }

    /// Records the slots of an object that has just arrived in the space.
    #[inline(always)]
    pub fn add(self, object: Object) {
        let klass = object.klass();
        if klass.reference_map & 1 != 0 {
            self.add_bits(object.address(), klass.reference_map - 1);
        } else if klass.is(flags::REFERENCE_ARRAY) {
            let start = object.data::<u8>() as usize;
            self.fill(start..start + object.length() * SLOT_SIZE, true);
        } else {
            object.for_each_slot(|slot| self.add_bits(slot.address(), 1));
        }
    }

    #[inline(always)]
    fn add_bits(self, address: usize, bits: u32) {
        // Aligned words, so that the next object's update is forwarded from this one's store.
        let word = self.locate(address & !(32 * SLOT_SIZE - 1)).0.cast::<u32>();
        let bits = u64::from(bits) << (address / SLOT_SIZE % 32);
        // SAFETY: the promise made to `new`.
        unsafe {
            *word |= bits as u32;
            *word.add(1) |= (bits >> 32) as u32;
        }
    }

    pub fn remove(self, range: Range<usize>) {
        self.fill(range, false);
    }

    fn fill(self, range: Range<usize>, value: bool) {
        let ((first, first_bit), (last, end_bit)) = (self.locate(range.start), self.locate(range.end));
        let (from_first, before_end) = (0xFF << first_bit, !(0xFF << end_bit));
        let pattern = if value { 0xFF } else { 0 };
        // SAFETY: the promise made to `new`.
        let blend = |byte: *mut u8, mask: u8| unsafe { *byte = *byte & !mask | pattern & mask };
        if first == last {
            return blend(first, from_first & before_end);
        }
        blend(first, from_first);
        // SAFETY: the promise made to `new`.
        unsafe { first.add(1).write_bytes(pattern, last as usize - first as usize - 1) };
        blend(last, before_end);
    }
}
