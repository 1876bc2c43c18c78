//! Turns machine code into the bytes of a cache entry, and back. Numbers are LEB128, and a list starts with its length.
//!
//! Only the compiler that wrote an entry reads it, and only if its checksum holds, so reading cannot fail.

use smallvec::SmallVec;

use super::CallSite;
use super::holes::Formula;
use super::machine_code::{Call, MachineCode};
use crate::ir::FrameId;

pub trait Stored {
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes the value off the front.
    fn read(bytes: &mut &[u8]) -> Self;
}

impl Stored for u32 {
    fn write(&self, bytes: &mut Vec<u8>) {
        javaot_abi::code_tables::push_numbers(bytes, &[*self]);
    }

    fn read(bytes: &mut &[u8]) -> u32 {
        let [number] = javaot_abi::code_tables::take_numbers(bytes);
        number
    }
}

impl Stored for Vec<u8> {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        bytes.extend_from_slice(self);
    }

    fn read(bytes: &mut &[u8]) -> Vec<u8> {
        let length = u32::read(bytes) as usize;
        bytes.split_off(..length).expect("the entry is whole").into()
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        self.1.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> (A, B) {
        (A::read(bytes), B::read(bytes))
    }
}

/// Each type with its ways to and from a `u32`.
macro_rules! numbers {
    ($($ty:ty: $to:expr, $from:expr;)*) => {$(
        impl Stored for $ty {
            fn write(&self, bytes: &mut Vec<u8>) {
                u32::write(&$to(*self), bytes);
            }

            fn read(bytes: &mut &[u8]) -> Self {
                $from(u32::read(bytes))
            }
        }
    )*};
}

macro_rules! lists {
    ($($ty:ty),*) => {$(
        impl<T: Stored> Stored for $ty {
            fn write(&self, bytes: &mut Vec<u8>) {
                (self.len() as u32).write(bytes);
                self.iter().for_each(|item| item.write(bytes));
            }

            fn read(bytes: &mut &[u8]) -> Self {
                (0..u32::read(bytes)).map(|_| T::read(bytes)).collect()
            }
        }
    )*};
}

macro_rules! records {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Stored for $ty {
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$field.write(bytes);)*
            }

            fn read(bytes: &mut &[u8]) -> Self {
                $ty { $($field: Stored::read(bytes)),* }
            }
        }
    )*};
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        self.iter().for_each(|value| value.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Option<T> {
        bool::read(bytes).then(|| T::read(bytes))
    }
}

numbers! {
    bool: u32::from, |number| number != 0;
    // Addends are small and negative, or zero.
    i32: |addend: i32| addend.wrapping_neg() as u32, |number: u32| (number as i32).wrapping_neg();
    FrameId: FrameId::as_u32, FrameId::from_u32;
}

lists!(Vec<T>, SmallVec<[T; 4]>);

records! {
    Formula { hole, addend, shift }
    Call { offset, is_library, callee, addend }
    CallSite { return_offset, handler_offset, references, frame, is_null_access }
    MachineCode { code, alignment, frame_size, slots, relocations, sites, lines, markers }
}
