//! Writes the Klasses, with their vtables, interface rows, and the names, maps and lists that they point to.
//!
//! A dispatch entry is filled only if compiled code or a table for reflection uses it; its targets have code then.

use std::borrow::Cow;

use anyhow::Result;
use cranelift_entity::EntitySet;
use javaot_abi::Record;
use javaot_abi::klass::{self, Klass, flags};
use rustc_hash::FxHashMap;

use super::Image;
use super::itables::{self, Row};
use crate::codegen::{Compiled, Inputs};
use crate::layout::KlassPlace;
use crate::model::{BasicType, Class, ClassId, Flags, Literal, MethodId, Shape};

pub fn modified_utf8(text: &str) -> Cow<'_, [u8]> {
    let is_plain = text.bytes().all(|byte| (1..0xF0).contains(&byte));
    Cow::Borrowed(if is_plain { text.as_bytes() } else { Literal::new(text).as_bytes() })
}

impl Image<'_> {
    pub(super) fn write_klasses(&mut self, compiled: &Compiled) -> Result<()> {
        let Inputs { program, world, layout, .. } = self.inputs;
        let mut used = EntitySet::new();
        used.extend(compiled.methods.iter().flat_map(|method| method.dispatched.iter().copied()));
        used.extend(world.dispatched_by_tables());

        let places = &layout.klasses.places;
        let mut rows = Vec::new();
        for (&class, place) in places {
            let mut row = Row::new();
            if place.has_vtable {
                for (offset, code) in self.dispatch_entries(class, program.superclasses(class), &used)? {
                    self.read_only.write_word(place.address + offset, code);
                }
                row = self.dispatch_entries(class, program.class(class).all_interfaces.iter().copied(), &used)?;
            }
            rows.push(row);
        }
        let (words, displacements) = itables::pack(&rows);
        let itables = self.tables.append(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(), 4)?;

        let arrays: FxHashMap<ClassId, u32> = places
            .iter()
            .filter_map(|(&class, place)| Some((program.class(class).component()?, place.address)))
            .collect();
        let mut klasses = Vec::new();
        for ((&class, place), displacement) in places.iter().zip(displacements) {
            let klass = Klass {
                itable: itables.wrapping_add_signed(displacement),
                array: arrays.get(&class).copied().unwrap_or(0),
                ..self.describe(program.class(class), place)?
            };
            klasses.push((program.class(class), place.address, klass));
        }
        // Type tests and the collector read the data above all the time. What follows is far larger and seldom read.
        klasses.sort_by_key(|(class, ..)| class.name);
        for (class, _, klass) in &mut klasses {
            klass.name = self.tables.append(&klass::encode_text(&modified_utf8(&class.binary_name())), 1)?;
            if let Some(name) = class.source_file {
                klass.source_file = self.tables.share(klass::encode_text(&modified_utf8(name)), 1)?;
            }
        }
        for (class, address, mut klass) in klasses {
            klass.metadata = world.class_metadata.get(&class.id).map_or(Ok(0), |blob| self.write_blob(blob))?;
            self.read_only.write(address, klass.as_bytes());
        }
        Ok(())
    }

    /// The offset and code of each used entry that one of `supertypes` declares, in ascending order.
    fn dispatch_entries(
        &self,
        class: ClassId,
        supertypes: impl Iterator<Item = ClassId>,
        used: &EntitySet<MethodId>,
    ) -> Result<Row> {
        let Inputs { program, world, layout, .. } = self.inputs;
        let is_instantiated = world.instantiated.contains(&class);
        let mut entries = Row::new();
        for &(method, offset) in supertypes.flat_map(|supertype| layout.selectors.declared_by(supertype)) {
            if used.contains(method) {
                // The others that have a vtable are `Object` and arrays, which select the methods of `Object`.
                let target = if is_instantiated { program.select(class, method) } else { method };
                if world.call_targets[&method].contains(&target) {
                    entries.push((offset, self.code.address(program, target)?));
                }
            }
        }
        entries.sort_unstable();
        Ok(entries)
    }

    fn describe(&mut self, class: &Class, place: &KlassPlace) -> Result<Klass> {
        let Inputs { program, world, layout, .. } = self.inputs;
        let address = |class| anyhow::Ok(layout.klasses.get(program, class)?.address);
        let interfaces = class.interfaces.iter().copied().map(address).collect::<Result<Vec<_>>>()?;
        let initializer = world.deferred.get(&class.id).copied().flatten();
        Ok(Klass {
            flags: self.flags(class),
            size: match class.shape {
                Shape::Array { element, .. } => element.size().ilog2(),
                _ => class.instance_size,
            },
            reference_map: if class.is_array() { 0 } else { self.reference_map(class)? },
            lock_offset: class.lock_offset.unwrap_or(0),
            // Array Klasses made at run time are copies, and an end below their own address makes their range empty.
            subclasses_end: place.subclasses_end,
            interface_bits: self.interface_bits(class)?,
            interface_number: place.interface_number,
            superclass: class.superclass.filter(|_| !class.is_interface()).map_or(Ok(0), address)?,
            component: class.component().map_or(Ok(0), address)?,
            interfaces: if interfaces.is_empty() {
                0
            } else {
                self.tables.share(klass::encode_list(&interfaces), 4)?
            },
            mirror: layout.objects.mirror(program, class.id)? >> javaot_abi::object::REFERENCE_SHIFT,
            initializer: initializer.map_or(Ok(0), |method| self.code.address(program, method))?,
            ..Klass::default()
        })
    }

    fn flags(&self, class: &Class) -> u32 {
        let program = self.inputs.program;
        let extends = |name| program.loaded(name).is_some_and(|other| program.is_subtype(class.id, other));
        let is_reference = program.is_subtype(class.id, program.known.reference);
        let properties = [
            (flags::ARRAY, class.is_array()),
            (flags::REFERENCE_ARRAY, matches!(class.shape, Shape::Array { element: BasicType::Ref, .. })),
            (flags::INTERFACE, class.is_interface()),
            (flags::PRIMITIVE, class.is_primitive()),
            (flags::HIDDEN, class.flags.contains(Flags::HIDDEN)),
            (flags::INSTANTIATED, self.inputs.world.instantiated.contains(&class.id)),
            (flags::CLONEABLE, program.is_subtype(class.id, program.known.cloneable)),
            (flags::SOFT_REFERENCE, is_reference && extends("java/lang/ref/SoftReference")),
            (flags::WEAK_REFERENCE, is_reference && extends("java/lang/ref/WeakReference")),
            (flags::PHANTOM_REFERENCE, is_reference && extends("java/lang/ref/PhantomReference")),
        ];
        properties.into_iter().filter(|&(_, holds)| holds).map(|(flag, _)| flag).sum()
    }

    fn reference_map(&mut self, class: &Class) -> Result<u32> {
        let program = self.inputs.program;
        let fields = program.instance_fields(class.id).map(|field| program.field(field));
        let mut offsets: Vec<_> = fields.filter(|field| field.ty == BasicType::Ref).map(|field| field.offset).collect();
        offsets.sort_unstable();
        klass::inline_reference_map(&offsets).map_or_else(|| self.tables.share(klass::encode_list(&offsets), 4), Ok)
    }

    fn interface_bits(&mut self, class: &Class) -> Result<u32> {
        let Inputs { program, layout, .. } = self.inputs;
        let mut bits = vec![0u8; layout.klasses.interface_bits_size() as usize];
        for &interface in class.all_interfaces.iter().chain(class.is_interface().then_some(&class.id)) {
            let number = layout.klasses.get(program, interface)?.interface_number;
            bits[number as usize / 8] |= 1 << (number % 8);
        }
        self.tables.share(bits, 1)
    }
}
