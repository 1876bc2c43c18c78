//! The 32-bit lock word, at [`crate::klass::Klass::lock_offset`] in the objects that have one.
//!
//! - Enter: compare-and-swap the word from [`UNLOCKED`] to the thread's [`crate::thread::LOCK_ID`]. If that fails, or
//!   the object has no lock word, call [`crate::stubs::MONITOR_ENTER`].
//!   While [`crate::thread::SHARES_LOCKS`] is zero, a load and a store with no safepoint between them will do.
//! - Exit: if the word is the thread's id, store [`UNLOCKED`] with release order, with no safepoint in between.
//!   Otherwise call [`crate::stubs::MONITOR_EXIT`].
//!
//! The stubs handle every case, so the inline attempt is optional. All other values of the word are the runtime's.
//! A snapshot object whose Klass has a lock word must lie in the writable snapshot, with the word unlocked.

pub const UNLOCKED: u32 = 0;
pub const SIZE: u32 = 4;
