//! Where snapshot objects lie. Those that no code can write are kept apart, in pages that stay shared and clean.

use anyhow::Context;
use cranelift_entity::{EntitySet, SecondaryMap};
use javaot_abi::object::{ALIGNMENT, HASH_SIZE, REFERENCE_SHIFT};
use rustc_hash::FxHashMap;

use super::AddressSpace;
use crate::analysis::World;
use crate::ir::Op;
use crate::model::{ClassId, FieldId, ObjectId, Program};
use crate::snapshot::Heap;

const LARGE_OBJECT: usize = 1024;

#[derive(Default)]
pub struct Objects {
    addresses: SecondaryMap<ObjectId, u32>,
    mirrors: FxHashMap<ClassId, u32>,
}

impl Objects {
    pub(super) fn place(&mut self, heap: &Heap, objects: &[ObjectId], space: &mut AddressSpace) -> anyhow::Result<()> {
        for &object in objects {
            let mirrored = heap.mirrored_class(object);
            // A mirror has room for its hash inside.
            let hash_size = if mirrored.is_none() && heap.identity_hash(object).is_some() { HASH_SIZE } else { 0 };
            let address = space.reserve(heap.bytes(object).len() + hash_size as usize, ALIGNMENT)?;
            self.addresses[object] = address;
            self.mirrors.extend(mirrored.map(|class| (class, address)));
        }
        Ok(())
    }

    pub fn address(&self, object: ObjectId) -> anyhow::Result<u32> {
        let address = self.addresses[object];
        anyhow::ensure!(address != 0, "the analysis left out {object}");
        Ok(address)
    }

    pub fn compressed(&self, object: ObjectId) -> anyhow::Result<u32> {
        Ok(self.address(object)? >> REFERENCE_SHIFT)
    }

    /// The address of the class's mirror, which also holds its statics.
    pub fn mirror(&self, program: &Program, class: ClassId) -> anyhow::Result<u32> {
        let missing = || format!("the analysis left out the mirror of {}", program.class(class).name);
        self.mirrors.get(&class).copied().with_context(missing)
    }
}

/// The objects that are never written, and the others.
pub(super) fn split_by_mutability(program: &Program, heap: &Heap, world: &World) -> (Vec<ObjectId>, Vec<ObjectId>) {
    let rewritten = fields_written_after_construction(program, world);
    let has_mutable_instances = |class: ClassId| {
        program.class(class).lock_offset.is_some()
            || program.is_subtype(class, program.known.reference)
            || program
                .instance_fields(class)
                .any(|field| rewritten.contains(field) || world.open_fields.contains(field))
    };
    let mut mutable_classes = FxHashMap::default();
    let (mut read_only, mut writable): (Vec<_>, Vec<_>) = world.objects.iter().partition(|&&object| {
        let class = heap.class_of(object);
        match heap.array_length(object) {
            Some(length) => length == 0 || heap.is_immutable(object),
            None if class == program.known.class => false,
            None => !*mutable_classes.entry(class).or_insert_with(|| has_mutable_instances(class)),
        }
    });
    // Strings are many and are written only to cache a hash, so they would spread out the objects that do change.
    // So would large tables, which are few.
    let is_large = |object| heap.bytes(object).len() > LARGE_OBJECT;
    writable.sort_by_key(|&object| (is_large(object), heap.class_of(object) == program.known.string));
    read_only.sort_by_key(|&object| is_large(object));
    (read_only, writable)
}

/// A constructor's stores into `this` do not count: the snapshot's objects are constructed already.
fn fields_written_after_construction(program: &Program, world: &World) -> EntitySet<FieldId> {
    let mut fields = EntitySet::new();
    for graph in world.methods.values() {
        let is_constructor = program.method(graph.method).is_constructor();
        let this = graph.blocks[graph.entry].parameters.first().filter(|_| is_constructor);
        for node in graph.values.values() {
            if let Op::StoreField(field) = node.op
                && node.arguments.first() != this
            {
                fields.insert(field);
            }
        }
    }
    fields
}
