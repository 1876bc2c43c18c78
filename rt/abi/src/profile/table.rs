//! The table in which one thread of an instrumented executable counts. Nothing else writes to it, so no count is lost.
//!
//! It starts with [`ROWS`] rows of a key and a count, which are a cache of the values that sites have seen. A word for
//! each method's slot follows, with the address of that method's counters, or 0 before its first run.

pub const WORD: i32 = 8;
pub const ROWS: u32 = 1 << 15;
pub const ROW_SIZE: u32 = 2 * WORD as u32;

/// A key is the sum of a [`site_key`] and a value: a Klass's address shifted by this, or a length's leading zeros.
pub const KLASS_SHIFT: u32 = crate::klass::ALIGNMENT.ilog2();
pub const VALUE_BITS: u32 = 31 - KLASS_SHIFT;
/// There is room in a key for this many slots.
pub const MOST_SLOTS: u32 = 1 << (u64::BITS - u16::BITS - VALUE_BITS);

pub const fn site_key(slot: u32, site: u16) -> u64 {
    ((slot as u64) << u16::BITS | site as u64) << VALUE_BITS
}

/// The row for a site's value 0. Higher values take the rows after it, wrapping round.
pub const fn first_row(site_key: u64) -> u32 {
    ((site_key >> VALUE_BITS).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - ROWS.ilog2())) as u32
}

pub const fn slot_offset(slot: u32) -> usize {
    (ROWS * ROW_SIZE) as usize + slot as usize * WORD as usize
}
