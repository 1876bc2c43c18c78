//! Turns values into the bytes of a cache entry, and back. Numbers are LEB128, and a list starts with its length.
//!
//! Only the compiler that wrote an entry reads it, and only if its checksum holds, so reading cannot fail.

use cranelift_entity::{EntityRef, PrimaryMap};
use smallvec::SmallVec;

/// The context is for values whose bytes depend on the build, as those of ids do.
pub trait Stored<Context> {
    fn write(&self, bytes: &mut Vec<u8>, context: &Context);

    /// Takes the value off the front.
    fn read(bytes: &mut &[u8], context: &Context) -> Self;
}

/// Stores each type as another, given the ways there and back.
macro_rules! stored_as {
    ($($ty:ty: $other:ty = $to:expr, $from:expr;)*) => {$(
        impl<C> $crate::cache::Stored<C> for $ty {
            #[inline]
            fn write(&self, bytes: &mut Vec<u8>, context: &C) {
                <$other as $crate::cache::Stored<C>>::write(&$to(*self), bytes, context);
            }

            #[inline]
            fn read(bytes: &mut &[u8], context: &C) -> Self {
                $from(<$other as $crate::cache::Stored<C>>::read(bytes, context))
            }
        }
    )*};
}

/// Stores structs, of which every field must be listed.
macro_rules! stored_structs {
    ($context:ty: $($ty:ident { $($field:ident),* })*) => {$(
        impl $crate::cache::Stored<$context> for $ty {
            fn write(&self, bytes: &mut Vec<u8>, context: &$context) {
                $($crate::cache::Stored::write(&self.$field, bytes, context);)*
            }

            fn read(bytes: &mut &[u8], context: &$context) -> Self {
                $ty { $($field: $crate::cache::Stored::read(bytes, context)),* }
            }
        }
    )*};
}

/// Stores enums, of which every variant must be listed, as a pattern that names its fields.
macro_rules! stored_enums {
    ($context:ty: $($ty:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        const _: () = {
            use $crate::cache::Stored;

            enum Tag { $($variant),* }

            impl Stored<$context> for $ty {
                fn write(&self, bytes: &mut Vec<u8>, context: &$context) {
                    match self {$(
                        $ty::$variant $(($($item),*))? $({ $($field),* })? => {
                            (Tag::$variant as u8).write(bytes, context);
                            $($($item.write(bytes, context);)*)?
                            $($($field.write(bytes, context);)*)?
                        }
                    )*}
                }

                fn read(bytes: &mut &[u8], context: &$context) -> Self {
                    match [$(Tag::$variant),*][usize::from(u8::read(bytes, context))] {$(
                        Tag::$variant => {
                            $($(let $item = Stored::read(bytes, context);)*)?
                            $($(let $field = Stored::read(bytes, context);)*)?
                            $ty::$variant $(($($item),*))? $({ $($field),* })?
                        }
                    )*}
                }
            }
        };
    )*};
}

pub(crate) use {stored_as, stored_enums, stored_structs};

impl<C> Stored<C> for u32 {
    #[inline]
    fn write(&self, bytes: &mut Vec<u8>, _: &C) {
        javaot_abi::code_tables::push_numbers(bytes, &[*self]);
    }

    #[inline]
    fn read(bytes: &mut &[u8], _: &C) -> u32 {
        let [number] = javaot_abi::code_tables::take_numbers(bytes);
        number
    }
}

impl<C, const N: usize> Stored<C> for [u8; N] {
    #[inline]
    fn write(&self, bytes: &mut Vec<u8>, _: &C) {
        bytes.extend_from_slice(self);
    }

    #[inline]
    fn read(bytes: &mut &[u8], _: &C) -> Self {
        let (first, rest) = bytes.split_first_chunk().expect("the entry is whole");
        *bytes = rest;
        *first
    }
}

stored_as! {
    u8: [u8; 1] = u8::to_le_bytes, u8::from_le_bytes;
    i8: u8 = i8::cast_unsigned, u8::cast_signed;
    bool: u8 = u8::from, |byte| byte != 0;
    u16: u32 = u32::from, |number| number as u16;
    usize: u32 = |number| number as u32, |number| number as usize;
    // The sign goes into the lowest bit, so that small negative numbers are short too.
    i32: u32 = |it: i32| (it << 1 ^ it >> 31) as u32, |it: u32| (it >> 1) as i32 ^ -((it & 1) as i32);
    u64: [u8; 8] = u64::to_le_bytes, u64::from_le_bytes;
    i64: u64 = i64::cast_unsigned, u64::cast_signed;
    f32: [u8; 4] = f32::to_le_bytes, f32::from_le_bytes;
}

impl<C, A: Stored<C>, B: Stored<C>> Stored<C> for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>, context: &C) {
        self.0.write(bytes, context);
        self.1.write(bytes, context);
    }

    fn read(bytes: &mut &[u8], context: &C) -> (A, B) {
        (A::read(bytes, context), B::read(bytes, context))
    }
}

impl<C, T: Stored<C>> Stored<C> for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>, context: &C) {
        self.is_some().write(bytes, context);
        self.iter().for_each(|value| value.write(bytes, context));
    }

    fn read(bytes: &mut &[u8], context: &C) -> Option<T> {
        bool::read(bytes, context).then(|| T::read(bytes, context))
    }
}

macro_rules! lists {
    ($($ty:ty $(where $key:ident)?, $items:ident;)*) => {$(
        impl<C, T: Stored<C> $(, $key: EntityRef)?> Stored<C> for $ty {
            fn write(&self, bytes: &mut Vec<u8>, context: &C) {
                self.len().write(bytes, context);
                self.$items().for_each(|item| item.write(bytes, context));
            }

            fn read(bytes: &mut &[u8], context: &C) -> Self {
                (0..usize::read(bytes, context)).map(|_| T::read(bytes, context)).collect()
            }
        }
    )*};
}

lists! {
    Vec<T>, iter;
    SmallVec<T, 4>, iter;
    PrimaryMap<K, T> where K, values;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_round_trip() {
        let value = (vec![Some((i32::MIN, -1i8)), None, Some((i32::MAX, 5))], (u16::MAX, (i64::MIN, -0.5f32)));
        let mut bytes = Vec::new();
        value.write(&mut bytes, &());
        let rest = &mut &bytes[..];
        assert_eq!(value, Stored::read(rest, &()));
        assert!(rest.is_empty());
    }
}
