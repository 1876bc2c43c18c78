//! The order of Klasses, and the numbers of interfaces.
//!
//! Classes lie in depth-first order from `Object`, so that a class and its subclasses fill one range of addresses.
//! Interfaces, arrays and primitive types come after all of them.

use std::ops::Range;

use anyhow::Context;
use javaot_abi::klass::{ALIGNMENT, NO_INTERFACE_NUMBER, VTABLE_OFFSET};
use rustc_hash::FxHashMap;

use super::{AddressSpace, Selectors};
use crate::analysis::{Map, World};
use crate::model::{ClassId, Program, Shape};

#[derive(Clone, Copy)]
pub struct KlassPlace {
    pub address: u32,
    /// Every Klass from `address` up to here is a subtype. For a class, no other is.
    pub subclasses_end: u32,
    pub interface_number: u32,
    pub has_vtable: bool,
}

#[derive(Default)]
pub struct Klasses {
    /// In address order.
    pub places: Map<ClassId, KlassPlace>,
    pub interface_count: u32,
    /// For each interface that only classes of the image implement, the address ranges of those that have instances.
    pub implementers: FxHashMap<ClassId, Vec<Range<u32>>>,
}

impl Klasses {
    pub(super) fn place(
        program: &Program,
        world: &World,
        selectors: &Selectors,
        space: &mut AddressSpace,
    ) -> anyhow::Result<Klasses> {
        let object = program.known.object;
        let mut children: FxHashMap<ClassId, Vec<ClassId>> = FxHashMap::default();
        let mut others = Vec::new();
        for class in world.classes.iter().map(|&class| program.class(class)).filter(|class| class.id != object) {
            match class.superclass {
                Some(superclass) if class.shape == Shape::Instance && !class.is_interface() => {
                    children.entry(superclass).or_default().push(class.id);
                }
                _ => others.push(class.id),
            }
        }

        // This brings the implementers of an interface together, and among them those of a package.
        let order = |&class: &ClassId| (&program.class(class).all_interfaces, program.class(class).name);
        children.values_mut().for_each(|siblings| siblings.sort_by_key(order));
        others.sort_by_key(|&class| program.class(class).name);

        let mut klasses = Klasses::default();
        let mut stack: Vec<_> = others.into_iter().rev().chain([object]).map(|class| (class, false)).collect();
        while let Some((class, finished)) = stack.pop() {
            if finished {
                klasses.places[&class].subclasses_end = space.end().next_multiple_of(ALIGNMENT);
                continue;
            }
            let has_vtable = class == object || program.class(class).is_array() || world.instantiated.contains(&class);
            let size = if has_vtable { selectors.vtable_end(program, class) } else { VTABLE_OFFSET };
            let address = space.reserve(size as usize, ALIGNMENT)?;
            let mut interface_number = NO_INTERFACE_NUMBER;
            if program.class(class).is_interface() {
                interface_number = klasses.interface_count;
                klasses.interface_count += 1;
            }
            klasses.places.insert(class, KlassPlace { address, subclasses_end: 0, interface_number, has_vtable });
            stack.push((class, true));
            stack.extend(children.remove(&class).into_iter().flatten().rev().map(|child| (child, false)));
        }
        // `Object` has the lowest address, and the header of every object, wherever its Klass lies, is below this one.
        klasses.places[&object].subclasses_end = u32::MAX;
        klasses.find_implementers(program, world);
        Ok(klasses)
    }

    pub fn interface_bits_size(&self) -> u32 {
        self.interface_count / 8 + 1
    }

    fn find_implementers(&mut self, program: &Program, world: &World) {
        let of_arrays = [program.known.cloneable, program.known.serializable];
        let is_closed =
            |interface: &&ClassId| !world.open_classes.contains(**interface) && !of_arrays.contains(interface);
        let mut previous_end = 0;
        for (&class, place) in self.places.iter().filter(|(class, _)| world.instantiated.contains(*class)) {
            let end = place.address + ALIGNMENT;
            for interface in program.class(class).all_interfaces.iter().filter(is_closed) {
                let ranges = self.implementers.entry(*interface).or_default();
                match ranges.last_mut() {
                    Some(last) if last.end == previous_end => last.end = end,
                    _ => ranges.push(place.address..end),
                }
            }
            previous_end = end;
        }
    }

    pub fn get(&self, program: &Program, class: ClassId) -> anyhow::Result<KlassPlace> {
        let missing = || format!("the analysis left out the class {}", program.class(class).name);
        self.places.get(&class).copied().with_context(missing)
    }
}
