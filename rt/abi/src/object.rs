//! Objects and references.
//!
//! An object starts with a 32-bit header: the address of its [`crate::klass::Klass`], whose five low bits are free for
//! the collector. A new object's header is just that address. Instance fields follow from [`FIELDS_OFFSET`]; an array
//! has its length there, and then its elements.

/// In an object, a reference is the 32 bits `address >> REFERENCE_SHIFT`. Everywhere else it is the address. Null is 0.
pub const REFERENCE_SHIFT: u32 = 3;
pub const REFERENCE_SIZE: u32 = 4;

/// Every object's address and size is a multiple of this.
pub const ALIGNMENT: u32 = 1 << REFERENCE_SHIFT;

pub const FIELDS_OFFSET: u32 = 4;
pub const ARRAY_LENGTH_OFFSET: u32 = 4;
pub const ARRAY_DATA_OFFSET: u32 = 8;

/// The header's bits that are the Klass address.
pub const KLASS_MASK: u32 = !(crate::klass::ALIGNMENT - 1);
/// Set only during a collection, on an object that has been copied.
pub const FORWARDED: u32 = 1;
/// The identity hash has been taken, and follows from the object's present address.
pub const HASHED: u32 = 1 << 1;
/// The identity hash is the `i32` right after the object, in [`HASH_SIZE`] extra bytes. The image writer sets this bit
/// alone on objects hashed at build time. A mirror's hash is at the instance size of `Class`, before the statics.
pub const HASH_APPENDED: u32 = 1 << 2;
pub const HASH_SIZE: u32 = ALIGNMENT;
/// How many collections of the nursery the object has survived.
pub const AGE_MASK: u32 = 3 << AGE_SHIFT;
pub const AGE_SHIFT: u32 = 3;

/// The size of an array whose elements take `1 << element_shift` bytes each.
pub const fn array_size(element_shift: u32, length: u32) -> u64 {
    (ARRAY_DATA_OFFSET as u64 + ((length as u64) << element_shift)).next_multiple_of(ALIGNMENT as u64)
}

/// The values of the field `initState` that the shim adds to `java.lang.Class`.
///
/// An initialisation check loads the byte (with acquire order) and calls `ClassInitialization.initialize` unless it is
/// [`init_state::INITIALIZED`]. Mirrors of arrays and primitives are always initialised.
pub mod init_state {
    pub const UNINITIALIZED: u8 = 0;
    pub const IN_PROGRESS: u8 = 1;
    pub const FAILED: u8 = 2;
    pub const INITIALIZED: u8 = 3;
}
