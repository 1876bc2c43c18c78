//! A short name for each class, method, field and snapshot object, which it will most likely have in the next build too.
//!
//! Names must differ within a build. One that changes or goes to something else in the next only costs time, since the
//! answers about it change too.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use cranelift_entity::{EntityRef, SecondaryMap};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::PART;
use crate::cache::Stored;
use crate::model::footprint::{self, Entity};
use crate::model::{ClassId, Constant, FieldId, MethodId, ObjectId};
use crate::opt::knowledge::Knowledge;
use crate::timings::time;

/// An object is named by so many of its fields or elements, to this depth: enough to see an enum constant's name.
const TELLING_PARTS: usize = 32;
const TELLING_DEPTH: u32 = 2;

pub type Name = [u8; 4];
const NO_NAME: Name = [0; 4];

#[derive(Default)]
pub struct Names {
    names: SecondaryMap<Entity, Name>,
    entities: FxHashMap<Name, Entity>,
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn hash_each<Id: Send + Sync + Copy>(ids: &[Id], hash: impl Fn(Id) -> u64 + Sync) -> Vec<u64> {
    let hash_all = |ids: &[Id]| time(PART, || ids.iter().map(|&id| hash(id)).collect::<Vec<_>>());
    ids.par_chunks(4096).flat_map_iter(hash_all).collect()
}

fn all<Id: EntityRef>(count: usize) -> Vec<Id> {
    (0..count).map(Id::new).collect()
}

impl Names {
    pub fn new(known: &Knowledge) -> Names {
        let (program, mut names) = (known.program, Names::default());
        let mut objects = Vec::from_iter(known.world.objects.iter().copied());
        objects.sort_unstable();
        let (classes, methods, fields) =
            (all(program.class_count()), all(program.method_count()), all(program.field_count()));
        names.entities.reserve(classes.len() + methods.len() + fields.len() + objects.len());

        let of_classes = hash_each(&classes, |class| hash(program.lasting_class_name(class)));
        let of_field = |field| hash((of_classes[program.field(field).holder.index()], program.field(field).name));
        names.give(&classes, &of_classes);
        names.give(&methods, &hash_each(&methods, |method| hash(program.lasting_method_name(method))));
        names.give(&fields, &hash_each(&fields, of_field));
        names.give(&objects, &hash_each(&objects, |object| hash_contents(known, &of_classes, object, TELLING_DEPTH)));
        names
    }

    /// Those that want the same name are numbered in their order.
    fn give(&mut self, ids: &[impl Into<Entity> + Copy], wishes: &[u64]) {
        let mut repeats = FxHashMap::<u64, u64>::default();
        for (&id, &wish) in ids.iter().zip(wishes) {
            let mut repeat = 0;
            loop {
                let name = (xxhash_rust::xxh3::xxh3_64_with_seed(&wish.to_le_bytes(), repeat) as u32).to_le_bytes();
                if let (Entry::Vacant(vacant), true) = (self.entities.entry(name), name != NO_NAME) {
                    self.names[*vacant.insert(id.into())] = name;
                    break;
                }
                repeat = *repeats.entry(wish).and_modify(|count| *count += 1).or_insert(1);
            }
        }
    }

    /// An object outside the image has none.
    pub fn of(&self, id: impl Into<Entity>) -> Option<Name> {
        Some(self.names[id.into()]).filter(|&name| name != NO_NAME)
    }

    pub fn find(&self, name: Name) -> Option<Entity> {
        self.entities.get(&name).copied()
    }

    /// Above the index of every entity that has a name.
    pub fn bound(&self) -> usize {
        self.names.values().len()
    }
}

fn hash_contents(known: &Knowledge, of_classes: &[u64], object: ObjectId, depth: u32) -> u64 {
    let (program, heap) = (known.program, known.heap);
    if let Some(mirrored) = heap.mirrored_class(object) {
        return !of_classes[mirrored.index()];
    }
    let class = heap.class_of(object);
    let fields = program.instance_fields(class).map(|field| program.field(field));
    let parts = heap.elements(object).chain(fields.filter_map(|field| heap.try_read(object, field.offset, field.ty)));
    parts.take(TELLING_PARTS).fold(hash((of_classes[class.index()], heap.array_length(object))), |so_far, part| {
        match part {
            Constant::Object(_) if depth == 0 => so_far,
            Constant::Object(held) => hash((so_far, hash_contents(known, of_classes, held, depth - 1))),
            number => hash((so_far, number)),
        }
    })
}

macro_rules! stored_by_name {
    ($($id:ty),*) => {$(
        impl Stored<Names> for $id {
            fn write(&self, bytes: &mut Vec<u8>, names: &Names) {
                footprint::note(*self);
                names.names[(*self).into()].write(bytes, names);
            }

            fn read(bytes: &mut &[u8], names: &Names) -> Self {
                Self::from_u32(names.find(Name::read(bytes, names)).expect("it is in the footprint").number())
            }
        }
    )*};
}

stored_by_name!(ClassId, MethodId, FieldId, ObjectId);
