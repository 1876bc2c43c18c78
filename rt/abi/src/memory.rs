//! The address space of an executable, and the write barrier.
//!
//! In rising order: the runtime's own code and data, the image, the C heap (`brk`, placed at random up to 1 GB after
//! the image), Klasses made at run time, the card table, the Java heap.

/// Nothing is mapped below this address, so a load can serve as a null check. Such a load has a site, with no
/// references and no handler, whose return address is that of the instruction plus 1. When it faults, the runtime
/// continues as if that site had called `Throws.nullPointer`.
pub const NULL_PAGE_SIZE: u32 = 4096;

/// The image's first address, where its [`crate::image::ImageHeader`] lies.
pub const IMAGE_START: u32 = 0x0200_0000;
pub const IMAGE_LIMIT: u32 = 0x3000_0000;

/// Klasses and mirrors made at run time lie from here up to [`CARD_TABLE`]. They never move.
pub const RUNTIME_KLASSES_START: u32 = 0x7800_0000;

pub const HEAP_START: u64 = 2 << 30;
pub const HEAP_LIMIT: u64 = 1 << (32 + crate::object::REFERENCE_SHIFT);

/// The write barrier: after storing a reference at `slot`, in an object, an array or a static, store the byte
/// [`CARD_DIRTY`] at `CARD_TABLE + (slot >> CARD_SHIFT)`, with no safepoint in between.
///
/// It may be left out when the value is null or a snapshot object, and when the holder was allocated since the last
/// safepoint with a size of at most [`ALWAYS_YOUNG_SIZE`].
pub const CARD_TABLE: u32 = 0x7C00_0000;
pub const CARD_SHIFT: u32 = 9;
pub const CARD_CLEAN: u8 = 0;
pub const CARD_DIRTY: u8 = 1;

/// Objects of up to this many bytes start in the nursery, also when a stub allocates them.
pub const ALWAYS_YOUNG_SIZE: u32 = 32 << 10;

const _: () = assert!(CARD_TABLE as u64 + (HEAP_LIMIT >> CARD_SHIFT) <= HEAP_START);
