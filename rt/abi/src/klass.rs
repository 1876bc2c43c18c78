//! The run-time description of a type. Klasses in the image are read-only.
//!
//! Fields point to two kinds of side data. A *text* is a `u16` length and that many bytes of modified UTF-8, at any
//! alignment ([`encode_text`]). A *list* is a `u32` count and that many `u32`s, aligned to 4 ([`encode_list`]).

use crate::Record;
use crate::object::REFERENCE_SIZE;

/// Every Klass address is a multiple of this.
pub const ALIGNMENT: u32 = 32;

/// The vtable, of 32-bit code addresses, follows its Klass at this offset. Arrays have `Object`'s.
pub const VTABLE_OFFSET: u32 = size_of::<Klass>() as u32;

/// The [`Klass::interface_number`] of an interface that has no bit. The runtime then searches [`Klass::interfaces`].
pub const NO_INTERFACE_NUMBER: u32 = u32::MAX;

/// Take field offsets with `std::mem::offset_of!`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Klass {
    /// Bits from [`flags`].
    pub flags: u32,
    /// For a class, the size of an instance: a multiple of 8, header included. For an array, log2 of the element size.
    pub size: u32,
    /// Where an instance holds references, `Reference.referent` included: the result of [`inline_reference_map`] if it
    /// has one, or else the address of a list of byte offsets. 0 for arrays.
    pub reference_map: u32,
    /// The offset of an instance's [`crate::lock`] word, or 0.
    pub lock_offset: u32,
    /// Classes lie in depth-first order. An object is an instance of the class `K`, other than `Object`, exactly if
    /// `K <= header < K.subclasses_end`; the header's low bits do not matter. Unused in other Klasses.
    /// The subclasses of `Proxy` that are made at run time lie elsewhere, and are known by their `superclass`.
    pub subclasses_end: u32,
    /// The address of a bitset, in which bit `n % 8` of byte `n / 8` tells whether this type is a subtype of the
    /// interface numbered `n`. It is never 0 and is readable for every number in use. An interface has its own bit.
    pub interface_bits: u32,
    /// For an interface, its number or [`NO_INTERFACE_NUMBER`].
    pub interface_number: u32,
    /// The code for interface selector `s` is the `u32` at `itable + 4 * s`, given that the type implements it.
    pub itable: u32,
    /// The superclass: `Object` for arrays, and 0 for `Object`, interfaces and primitives.
    pub superclass: u32,
    /// For an array, the Klass of its elements, which is a primitive's Klass for `int[]`.
    pub component: u32,
    /// The Klass of arrays of this type. It must be given if the image has that Klass; the runtime makes the others.
    pub array: u32,
    /// A list of the direct superinterfaces' Klasses in declaration order, or 0 if there are none.
    pub interfaces: u32,
    /// The `Class` object, as a compressed reference. It never moves, and the field never changes.
    pub mirror: u32,
    /// A text: what `Class.getName()` returns. It may be 0 for arrays.
    pub name: u32,
    /// A text: the `SourceFile` attribute, or 0.
    pub source_file: u32,
    /// The code of a static `()V` that initialises the supertypes and runs `<clinit>`, or 0 if there is nothing to run.
    pub initializer: u32,
    /// The address of the type's reflection data, or 0.
    pub metadata: u32,
}

// SAFETY: a `repr(C)` struct of `u32`s.
unsafe impl Record for Klass {}

/// The bits of [`Klass::flags`].
pub mod flags {
    pub const ARRAY: u32 = 1;
    /// Set with [`ARRAY`] if the elements are references.
    pub const REFERENCE_ARRAY: u32 = 1 << 1;
    pub const INTERFACE: u32 = 1 << 2;
    /// A primitive type or `void`.
    pub const PRIMITIVE: u32 = 1 << 3;
    /// What `Class.isHidden()` returns.
    pub const HIDDEN: u32 = 1 << 4;
    /// A subtype of `Cloneable`, as every array is.
    pub const CLONEABLE: u32 = 1 << 5;
    /// `SoftReference` or a subclass.
    pub const SOFT_REFERENCE: u32 = 1 << 6;
    /// `WeakReference` or a subclass.
    pub const WEAK_REFERENCE: u32 = 1 << 7;
    /// `PhantomReference` or a subclass.
    pub const PHANTOM_REFERENCE: u32 = 1 << 8;
    /// The analysis allows for instances of exactly this class.
    pub const INSTANTIATED: u32 = 1 << 9;
}

/// Packs the offsets of reference fields into a [`Klass::reference_map`], if they are all small enough.
///
/// Bit `n` stands for offset `4 * n`. Bit 0, the header's, is set to tell the result from an address.
pub fn inline_reference_map(offsets: &[u32]) -> Option<u32> {
    offsets.iter().try_fold(1, |map, offset| Some(map | 1u32.checked_shl(offset / REFERENCE_SIZE)?))
}

/// Encodes a text. Names in class files fit; anything longer is cut off.
pub fn encode_text(modified_utf8: &[u8]) -> Vec<u8> {
    let length = u16::try_from(modified_utf8.len()).unwrap_or(u16::MAX);
    [&length.to_le_bytes(), &modified_utf8[..length.into()]].concat()
}

pub fn encode_list(items: &[u32]) -> Vec<u8> {
    [items.len() as u32].iter().chain(items).flat_map(|item| item.to_le_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_offsets_are_inline() {
        assert_eq!(inline_reference_map(&[]), Some(1));
        assert_eq!(inline_reference_map(&[4, 124]), Some(0x8000_0003));
        assert_eq!(inline_reference_map(&[4, 128]), None);
    }
}
