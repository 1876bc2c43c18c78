//! Array Klasses that the image lacks, made on demand together with their mirrors. Neither ever moves or dies.

use std::sync::Mutex;

use javaot_abi::klass::{self as abi, VTABLE_OFFSET};
use javaot_abi::memory::{CARD_TABLE, RUNTIME_KLASSES_START};
use javaot_abi::object::REFERENCE_SIZE;

use crate::klass::Klass;
use crate::object::Object;
use crate::{image, lock};

static MADE: Mutex<Vec<Klass>> = Mutex::new(Vec::new());

/// Makes the Klass of arrays of `component`, with a mirror that is blank but for its Klass. The shim fills that in, and
/// sees to it that no type is asked for twice. Fails when the space for them is full.
pub fn make(component: Klass) -> Option<Klass> {
    let header = image::header();
    // SAFETY: the header names a Klass.
    let template = unsafe { Klass::at(header.object_array_klass) };
    let class = template.mirror()?.klass();
    let klass_size = (VTABLE_OFFSET + 4 * header.object_vtable_length).next_multiple_of(abi::ALIGNMENT);
    let stride = klass_size + class.size.next_multiple_of(abi::ALIGNMENT);

    let mut made = lock(&MADE);
    let address = RUNTIME_KLASSES_START + stride * made.len() as u32;
    if address + stride > CARD_TABLE {
        return None;
    }
    let (flags, size) = match component.name().filter(|_| component.is(abi::flags::PRIMITIVE)) {
        None => (template.flags, REFERENCE_SIZE),
        Some(name) => (template.flags & !abi::flags::REFERENCE_ARRAY, primitive_size(name)),
    };
    // SAFETY: the heap's mapping covers this stretch, which is zero and unused. The template is followed by its vtable.
    let klass = unsafe {
        let mirror = Object::at((address + klass_size) as usize);
        *mirror.header().as_ptr() = class.address();
        *mirror.word(header.mirror_klass_offset as usize).as_ptr() = address;
        let (component, mirror) = (component.address(), mirror.compress());
        let record = abi::Klass { flags, size: size.ilog2(), component, mirror, array: 0, name: 0, ..*template };
        (address as usize as *mut abi::Klass).write(record);
        let vtable: &[u32] = image::slice(template.address() + VTABLE_OFFSET, header.object_vtable_length);
        ((address + VTABLE_OFFSET) as usize as *mut u32).copy_from(vtable.as_ptr(), vtable.len());
        Klass::at(address)
    };
    made.push(klass);
    Some(klass)
}

fn primitive_size(name: &[u8]) -> u32 {
    match name {
        b"long" | b"double" => 8,
        b"int" | b"float" => 4,
        b"short" | b"char" => 2,
        _ => 1,
    }
}

/// The mirrors' fields are roots.
pub fn visit_roots(visit: &mut dyn FnMut(&mut Object)) {
    for mirror in lock(&MADE).iter().filter_map(|klass| klass.mirror()) {
        mirror.for_each_slot(|slot| slot.update(&mut *visit));
    }
}
