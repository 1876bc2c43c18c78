//! What thread dumps and heap dumps need to know about the program. Nothing else reads these tables, so their pages
//! stay on disk until a dump is asked for.

use crate::Record;
use crate::code_tables::{push_numbers, take_numbers};
use crate::image::Span;

/// Lies at [`crate::image::table::DIAGNOSIS`]. Fields that are named after one of the JDK's hold its offset.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    pub thread_name: u32,
    pub thread_id: u32,
    pub thread_park_blocker: u32,
    pub thread_holder: u32,
    pub holder_daemon: u32,
    pub holder_priority: u32,
    pub string_value: u32,
    pub string_coder: u32,
    pub class_name: u32,
    pub class_module: u32,
    pub class_loader: u32,
    pub module_name: u32,
    pub synchronizer_owner: u32,
    /// The Klass of `AbstractOwnableSynchronizer`, or 0.
    pub synchronizer_klass: u32,
    /// A text: the version of the JDK's modules.
    pub java_version: u32,
    /// [`HeldLock`]s in order of address.
    pub held_locks: Span,
    /// The output of [`ClassLayout::encode`] for each Klass of the image, in order of address.
    pub class_layouts: Span,
    /// The names of fields, one text after another.
    pub field_names: Span,
    /// [`Span`]s that snapshot objects fill without gaps.
    pub snapshot_runs: Span,
}

// SAFETY: a `repr(C)` struct of `u32`s.
unsafe impl Record for Landmarks {}

/// A monitor that a frame holds, waits on or is entering, during each call that returns to `first..=last`. Records
/// for one range follow each other, innermost lock first, and other ranges do not overlap it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldLock {
    pub first: u32,
    pub last: u32,
    /// How many inlined calls lie between the compiled method and the one that locked.
    pub depth: u32,
    /// The address of a snapshot object or, below [`crate::memory::IMAGE_START`], a slot's distance below FP.
    pub place: u32,
}

// SAFETY: a `repr(C)` struct of `u32`s.
unsafe impl Record for HeldLock {}

/// The numbers are HPROF's.
pub mod field_type {
    pub const REFERENCE: u8 = 2;
    pub const BOOLEAN: u8 = 4;
    pub const CHAR: u8 = 5;
    pub const FLOAT: u8 = 6;
    pub const DOUBLE: u8 = 7;
    pub const BYTE: u8 = 8;
    pub const SHORT: u8 = 9;
    pub const INT: u8 = 10;
    pub const LONG: u8 = 11;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldLayout {
    /// The offset of its name in [`Landmarks::field_names`].
    pub name: u32,
    /// From the start of the instance or, for a static, of the mirror.
    pub offset: u32,
    /// One of [`field_type`].
    pub ty: u8,
}

/// The fields that a class declares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassLayout {
    pub klass: u32,
    pub mirror_size: u32,
    pub statics: Vec<FieldLayout>,
    pub fields: Vec<FieldLayout>,
}

const TYPE_BITS: u32 = 4;

impl ClassLayout {
    /// `previous` is the Klass of the record before, or 0.
    pub fn encode(&self, previous: u32, bytes: &mut Vec<u8>) {
        push_numbers(bytes, &[(self.klass - previous) / crate::klass::ALIGNMENT, self.mirror_size]);
        for fields in [&self.statics, &self.fields] {
            push_numbers(bytes, &[fields.len() as u32]);
            for field in fields {
                push_numbers(bytes, &[field.name, field.offset << TYPE_BITS | u32::from(field.ty)]);
            }
        }
    }

    pub fn decode_all(mut bytes: &[u8]) -> Vec<ClassLayout> {
        let (mut layouts, mut klass) = (Vec::new(), 0);
        while !bytes.is_empty() {
            let [step, mirror_size] = take_numbers(&mut bytes);
            klass += step * crate::klass::ALIGNMENT;
            let (statics, fields) = (decode_fields(&mut bytes), decode_fields(&mut bytes));
            layouts.push(ClassLayout { klass, mirror_size, statics, fields });
        }
        layouts
    }
}

fn decode_fields(bytes: &mut &[u8]) -> Vec<FieldLayout> {
    let [count] = take_numbers(bytes);
    let field =
        |[name, rest]: [u32; 2]| FieldLayout { name, offset: rest >> TYPE_BITS, ty: (rest % (1 << TYPE_BITS)) as u8 };
    (0..count).map(|_| field(take_numbers(bytes))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layouts_round_trip() {
        let field = |name, offset, ty| FieldLayout { name, offset, ty };
        let layouts = [
            ClassLayout { klass: 0x200_0040, mirror_size: 96, ..ClassLayout::default() },
            ClassLayout {
                klass: 0x200_1000,
                mirror_size: 70_000,
                statics: vec![field(0, 69_992, field_type::LONG)],
                fields: vec![field(300, 4, field_type::REFERENCE), field(7, 9, field_type::BOOLEAN)],
            },
        ];
        let mut bytes = Vec::new();
        layouts[0].encode(0, &mut bytes);
        layouts[1].encode(layouts[0].klass, &mut bytes);
        assert_eq!(ClassLayout::decode_all(&bytes), layouts);
    }
}
