//! Klasses as the running program sees them, and subtyping.

use std::num::NonZeroU32;
use std::ops::Deref;

use javaot_abi::klass::{self as abi, NO_INTERFACE_NUMBER, flags};

use crate::image;
use crate::object::Object;

/// The address of a Klass, which never moves or changes.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Klass(NonZeroU32);

impl Deref for Klass {
    type Target = abi::Klass;

    #[inline(always)]
    fn deref(&self) -> &abi::Klass {
        // SAFETY: the type's invariant.
        unsafe { image::read(self.address()) }
    }
}

impl Klass {
    /// # Safety
    /// A Klass must lie at `address`.
    #[inline(always)]
    pub unsafe fn at(address: u32) -> Klass {
        // SAFETY: no Klass lies at 0.
        Klass(unsafe { NonZeroU32::new_unchecked(address) })
    }

    /// Follows a link from one Klass to another.
    fn linked(address: u32) -> Option<Klass> {
        NonZeroU32::new(address).map(Klass)
    }

    #[inline(always)]
    pub fn address(self) -> u32 {
        self.0.get()
    }

    /// Whether any of these [`flags`] is set.
    #[inline(always)]
    pub fn is(self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn superclass(self) -> Option<Klass> {
        Klass::linked(self.superclass)
    }

    pub fn component(self) -> Option<Klass> {
        Klass::linked(self.component)
    }

    /// The Klass of arrays of this type, if the image has it.
    pub fn array(self) -> Option<Klass> {
        Klass::linked(self.array)
    }

    pub fn interfaces(self) -> impl ExactSizeIterator<Item = Klass> {
        // SAFETY: the field is a list of Klasses.
        unsafe { image::list(self.interfaces).iter().map(|&address| Klass::at(address)) }
    }

    pub fn mirror(self) -> Option<Object> {
        // SAFETY: the field is a compressed reference to an object that never moves.
        unsafe { Object::decompress(self.mirror) }
    }

    pub fn name(self) -> Option<&'static [u8]> {
        // SAFETY: the field is a text.
        unsafe { image::text(self.name) }
    }

    pub fn source_file(self) -> Option<&'static [u8]> {
        // SAFETY: the field is a text.
        unsafe { image::text(self.source_file) }
    }

    /// Assignability, as for `checkcast` (JVMS 6.5); a primitive is a subtype of itself alone.
    #[inline]
    pub fn is_subtype_of(mut self, mut other: Klass) -> bool {
        while self != other {
            if (self.flags | other.flags) & flags::PRIMITIVE != 0 {
                return false;
            }
            if other.is(flags::INTERFACE) {
                return self.implements(other);
            }
            let Some(other_component) = other.component() else {
                let is_in_range = (other.address()..other.subclasses_end).contains(&self.address());
                // A class that was made at run time lies outside its superclass's range.
                return other.superclass == 0 || is_in_range || self.superclass == other.address();
            };
            let Some(component) = self.component() else { return false };
            (self, other) = (component, other_component);
        }
        true
    }

    fn implements(self, interface: Klass) -> bool {
        let number = interface.interface_number;
        if number == NO_INTERFACE_NUMBER {
            return self == interface || self.interfaces().chain(self.superclass()).any(|up| up.implements(interface));
        }
        // SAFETY: a bitset is readable for every number in use.
        unsafe { image::read::<u8>(self.interface_bits + number / 8) >> (number % 8) & 1 != 0 }
    }
}
