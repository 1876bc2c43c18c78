//! Writes the snapshot's objects: their headers and hashes, and references that now are addresses.

use anyhow::{Context, Result};
use javaot_abi::memory::CARD_SHIFT;
use javaot_abi::object::{ARRAY_DATA_OFFSET, HASH_APPENDED, REFERENCE_SIZE, init_state};

use super::Image;
use crate::codegen::Inputs;
use crate::model::{BasicType, Flags, ObjectId};

impl Image<'_> {
    /// Gives the address of the bitmap of the writable objects' references.
    pub(super) fn write_objects(&mut self) -> Result<u32> {
        let Inputs { program, heap, world, layout, .. } = self.inputs;
        let [klass_field, state_field] =
            ["klass", "initState"].map(|name| program.field(program.platform_field("java/lang/Class", name)).offset);
        let mut bitmap =
            vec![0u8; layout.writable.len().next_multiple_of(1 << CARD_SHIFT) / (8 * REFERENCE_SIZE as usize)];

        for &object in &world.objects {
            let (class, mirrored) = (program.class(heap.class_of(object)), heap.mirrored_class(object));
            let address = layout.objects.address(object)?;
            let is_writable = layout.writable.contains(&address);
            let segment = if is_writable { &mut self.writable } else { &mut self.read_only };
            let bytes = heap.bytes(object);
            segment.write(address, bytes);

            let mut header = layout.klasses.get(program, class.id)?.address;
            if let Some(hash) = heap.identity_hash(object) {
                let size = if mirrored.is_some() { class.instance_size } else { bytes.len() as u32 };
                segment.write_word(address + size, hash as u32);
                header |= HASH_APPENDED;
            }
            segment.write_word(address, header);

            let mut references: Vec<(u32, Option<ObjectId>)> = Vec::new();
            if heap.element_type(object) == Some(BasicType::Ref) {
                let length = heap.array_length(object).unwrap_or(0);
                let offsets = (0..length).map(|index| ARRAY_DATA_OFFSET + index * REFERENCE_SIZE);
                references.extend(offsets.map(|offset| (offset, heap.reference(object, offset))));
            }
            let statics = mirrored.into_iter().flat_map(|class| program.static_fields(class));
            for field in program.instance_fields(class.id).chain(statics).map(|field| program.field(field)) {
                let is_cleared = field.flags.intersects(Flags::RESET | Flags::SET_AT_RUN_TIME);
                if field.ty == BasicType::Ref {
                    // A field whose reads were all folded still shows a heap dump who holds the object.
                    let is_read = world.read_fields.contains(field.id);
                    let is_kept = |target: &ObjectId| !is_cleared && (is_read || world.objects.contains(target));
                    references.push((field.offset, heap.reference(object, field.offset).filter(is_kept)));
                } else if is_cleared {
                    segment.from(address + field.offset)[..field.ty.size() as usize].fill(0);
                }
            }
            for (offset, target) in references {
                let word = target.map_or(Ok(0), |target| layout.objects.compressed(target));
                let word = word.with_context(|| format!("at offset {offset} of a {} in the snapshot", class.name))?;
                segment.write_word(address + offset, word);
                if is_writable {
                    let slot = ((address + offset - layout.writable.start) / REFERENCE_SIZE) as usize;
                    bitmap[slot / 8] |= 1 << (slot % 8);
                }
            }

            if let Some(mirrored) = mirrored {
                segment.write_word(address + klass_field, layout.klasses.get(program, mirrored)?.address);
                let is_deferred = world.deferred.contains_key(&mirrored);
                segment.write(
                    address + state_field,
                    &[if is_deferred { init_state::UNINITIALIZED } else { init_state::INITIALIZED }],
                );
            }
        }
        self.tables.append(&bitmap, 16)
    }

    pub(super) fn write_interned_strings(&mut self) -> Result<u32> {
        let Inputs { heap, world, layout, .. } = self.inputs;
        let strings = world.objects.iter().filter(|&&object| heap.is_interned(object)).map(|&string| {
            let units = heap.utf16(string).context("an interned object is no string")?;
            let hash = units.into_iter().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
            Ok((hash, layout.objects.compressed(string)?))
        });
        self.tables.append(&javaot_abi::image::interned_strings(&strings.collect::<Result<Vec<_>>>()?), 4)
    }
}
