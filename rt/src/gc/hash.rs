//! Identity hashes, which cost an object nothing until it has both been hashed and moved.
//!
//! At first the hash follows from the address; the nursery's addresses recur, so there it also depends on the number of
//! collections so far, which is constant for as long as an object stays put. A move appends the hash to the object.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use javaot_abi::memory::HEAP_START;
use javaot_abi::object::{HASH_APPENDED, HASHED};

use crate::object::Object;

static NURSERY_START: AtomicUsize = AtomicUsize::new(usize::MAX);
static EPOCH: AtomicUsize = AtomicUsize::new(0);

pub(super) fn set_nursery_start(address: usize) {
    NURSERY_START.store(address, Relaxed);
}

/// To be called when every object in the nursery has just moved.
pub(super) fn start_epoch() {
    EPOCH.fetch_add(1, Relaxed);
}

#[inline]
pub fn identity_hash(object: Object) -> u32 {
    let header = object.header().load(Relaxed);
    if header & HASH_APPENDED != 0 {
        // SAFETY: the header says that the word is there.
        return unsafe { object.word(object.plain_size()) }.load(Relaxed);
    }
    // Objects outside the heap never move, and may be read-only. No other bit of a header changes between safepoints.
    if header & HASHED == 0 && object.address() >= HEAP_START as usize {
        object.header().store(header | HASHED, Relaxed);
    }
    of_address(object.address())
}

/// Completes the move of an object that was [`HASHED`] at `from`.
///
/// # Safety
/// The object must have room for a hash after it.
#[cold]
pub(super) unsafe fn append(moved: Object, from: usize) {
    // SAFETY: the caller's promise.
    unsafe { moved.word(moved.plain_size()) }.store(of_address(from), Relaxed);
    moved.header().store(moved.header().load(Relaxed) & !HASHED | HASH_APPENDED, Relaxed);
}

/// Positive, as HotSpot's are.
#[inline]
fn of_address(address: usize) -> u32 {
    let epoch = if address >= NURSERY_START.load(Relaxed) { EPOCH.load(Relaxed) } else { 0 };
    (scramble((address ^ epoch << 35) as u64) as u32 >> 1).max(1)
}

/// Multiplies by the golden ratio and folds the halves of the product, so that every bit depends on every other.
#[inline]
pub fn scramble(value: u64) -> u64 {
    let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}
