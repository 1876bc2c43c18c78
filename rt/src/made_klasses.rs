//! Klasses that the image lacks, made on demand together with their mirrors: those of arrays, and of proxies. Neither
//! ever moves or dies.
//!
//! A mirror starts blank but for its Klass, and the shim fills it in. Making one fails when the space for them is full.

use std::sync::Mutex;

use javaot_abi::klass::{self as abi, VTABLE_OFFSET};
use javaot_abi::memory::{CARD_TABLE, RUNTIME_KLASSES_START};
use javaot_abi::object::REFERENCE_SIZE;

use crate::klass::Klass;
use crate::object::Object;
use crate::{image, lock};

struct Made {
    klasses: Vec<Klass>,
    /// Where the unused part of their space starts.
    end: u32,
}

static MADE: Mutex<Made> = Mutex::new(Made { klasses: Vec::new(), end: RUNTIME_KLASSES_START });

impl Made {
    /// The address of that many zero bytes.
    fn reserve(&mut self, size: u32) -> Option<u32> {
        let end = self.end.checked_add(size.next_multiple_of(abi::ALIGNMENT)).filter(|&end| end <= CARD_TABLE)?;
        Some(std::mem::replace(&mut self.end, end))
    }

    fn append(&mut self, bytes: &[u8]) -> Option<u32> {
        let address = self.reserve(bytes.len() as u32)?;
        // SAFETY: the heap's mapping covers what `reserve` gives, and nothing else uses it.
        unsafe { (address as usize as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) };
        Some(address)
    }

    /// Places the record, followed by a copy of that many entries of the template's vtable.
    fn place(&mut self, record: abi::Klass, template: Klass, vtable_length: u32) -> Option<Klass> {
        let class = template.mirror()?.klass();
        let address = self.reserve(VTABLE_OFFSET + 4 * vtable_length)?;
        let mirror = self.reserve(class.size)?;
        // SAFETY: both stretches were just reserved, and the callers measure the template's vtable.
        let klass = unsafe {
            let mirror = Object::at(mirror as usize);
            *mirror.header().as_ptr() = class.address();
            *mirror.word(image::header().mirror_klass_offset as usize).as_ptr() = address;
            let record = abi::Klass { mirror: mirror.compress(), array: 0, name: 0, ..record };
            (address as usize as *mut abi::Klass).write(record);
            let vtable: &[u32] = image::slice(template.address() + VTABLE_OFFSET, vtable_length);
            ((address + VTABLE_OFFSET) as usize as *mut u32).copy_from(vtable.as_ptr(), vtable.len());
            Klass::at(address)
        };
        self.klasses.push(klass);
        Some(klass)
    }
}

/// Makes the Klass of arrays of `component`. The shim sees to it that no type is asked for twice.
pub fn make_array(component: Klass) -> Option<Klass> {
    let header = image::header();
    // SAFETY: the header names a Klass.
    let template = unsafe { Klass::at(header.object_array_klass) };
    let (flags, size) = match component.name().filter(|_| component.is(abi::flags::PRIMITIVE)) {
        None => (template.flags, REFERENCE_SIZE),
        Some(name) => (template.flags & !abi::flags::REFERENCE_ARRAY, primitive_size(name)),
    };
    let record = abi::Klass { flags, size: size.ilog2(), component: component.address(), ..*template };
    lock(&MADE).place(record, template, header.object_vtable_length)
}

/// Makes a final subclass that adds interfaces, and neither fields nor virtual methods. Its interface row has just
/// these entries, each an offset and a code address.
pub fn make_subclass(parent: Klass, interfaces: &[Klass], entries: &[[u32; 2]], is_hidden: bool) -> Option<Klass> {
    let mut bits = vec![0u8; image::header().interface_bits_size as usize];
    for supertype in interfaces.iter().chain([&parent]) {
        // SAFETY: the header gives the size of every bitset.
        let inherited: &[u8] = unsafe { image::slice(supertype.interface_bits, bits.len() as u32) };
        bits.iter_mut().zip(inherited).for_each(|(byte, inherited)| *byte |= inherited);
    }
    let offsets = || entries.iter().map(|&[offset, _]| offset);
    let (first, last) = (offsets().min().unwrap_or(0), offsets().max().unwrap_or(0));
    let mut row = vec![0; (last - first) as usize + 4];
    for &[offset, code] in entries {
        row[(offset - first) as usize..][..4].copy_from_slice(&code.to_le_bytes());
    }
    let addresses: Vec<u32> = interfaces.iter().map(|interface| interface.address()).collect();
    let inherited_flags = interfaces.iter().fold(parent.flags, |flags, it| flags | it.flags & abi::flags::CLONEABLE);

    let mut made = lock(&MADE);
    let record = abi::Klass {
        flags: inherited_flags | if is_hidden { abi::flags::HIDDEN } else { 0 },
        superclass: parent.address(),
        subclasses_end: 0,
        interface_bits: made.append(&bits)?,
        itable: made.append(&row)? - first,
        interfaces: made.append(&abi::encode_list(&addresses))?,
        source_file: 0,
        initializer: 0,
        metadata: 0,
        ..*parent
    };
    // The parent's vtable ends where its range does, or earlier.
    made.place(record, parent, (parent.subclasses_end - parent.address() - VTABLE_OFFSET) / 4)
}

fn primitive_size(name: &[u8]) -> u32 {
    match name {
        b"long" | b"double" => 8,
        b"int" | b"float" => 4,
        b"short" | b"char" => 2,
        _ => 1,
    }
}

/// In order of address.
pub fn all() -> Vec<Klass> {
    lock(&MADE).klasses.clone()
}

/// The mirrors' fields are roots.
pub fn visit_roots(visit: &mut dyn FnMut(&mut Object)) {
    for mirror in lock(&MADE).klasses.iter().filter_map(|klass| klass.mirror()) {
        mirror.for_each_slot(|slot| slot.update(&mut *visit));
    }
}
