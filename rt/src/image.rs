//! Access to the image that the compiler linked into this executable.

use javaot_abi::code_tables::CodeTables;
use javaot_abi::image::ImageHeader;
use javaot_abi::memory::IMAGE_START;

#[inline]
pub fn header() -> &'static ImageHeader {
    // SAFETY: the compiler puts a header at this address, in memory that is mapped and constant for good.
    unsafe { read(IMAGE_START) }
}

#[inline]
pub fn code_tables() -> CodeTables<'static> {
    let span = header().code_tables;
    // SAFETY: the header gives the bounds of the tables.
    CodeTables::new(unsafe { slice(span.start, span.end - span.start) })
}

/// # Safety
/// A `T` that never changes must lie at `address`.
#[inline]
pub unsafe fn read<T>(address: u32) -> &'static T {
    // SAFETY: the caller's promise.
    unsafe { &*(address as usize as *const T) }
}

/// # Safety
/// As for [`read`], with `length` items.
#[inline]
pub unsafe fn slice<T>(address: u32, length: u32) -> &'static [T] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(address as usize as *const T, length as usize) }
}

/// # Safety
/// `address` must be 0 or that of a list (see [`javaot_abi::klass`]).
#[inline]
pub unsafe fn list(address: u32) -> &'static [u32] {
    // SAFETY: a list is its length and then its items.
    if address == 0 { &[] } else { unsafe { slice(address + 4, *read(address)) } }
}

/// # Safety
/// `address` must be 0 or that of a text (see [`javaot_abi::klass`]).
pub unsafe fn text(address: u32) -> Option<&'static [u8]> {
    // SAFETY: a text is its length and then its bytes.
    (address != 0).then(|| unsafe { slice(address + 2, u16::from_le_bytes(*read(address)).into()) })
}
