//! What javaot's compiler and runtime both know: the one definition of every layout, symbol and protocol they share.
//!
//! Nothing here touches the memory of a running program, so all of it is as valid in the compiler as in an executable.
//! An *address* of type `u32` is an absolute address in the image, and 0 means "none". Everything is little-endian.

pub mod code_tables;
pub mod cpu;
pub mod diagnosis;
pub mod files;
pub mod image;
pub mod klass;
pub mod lock;
pub mod math;
pub mod memory;
pub mod natives;
pub mod object;
pub mod profile;
pub mod stubs;
pub mod thread;

/// A record that the compiler writes into the image exactly as it lies in memory.
///
/// # Safety
/// The type must be `repr(C)` and consist of integers, with no padding.
pub unsafe trait Record: Sized {
    fn as_bytes(&self) -> &[u8] {
        // SAFETY: the implementer promises that every byte of the value is initialised.
        unsafe { std::slice::from_raw_parts((&raw const *self).cast(), size_of::<Self>()) }
    }

    /// The record at the start of `bytes`, if they are long enough.
    fn read(bytes: &[u8]) -> Option<Self> {
        // SAFETY: the slice has the size of the type, and any bits are valid for integers.
        bytes.get(..size_of::<Self>()).map(|bytes| unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() })
    }
}
