//! A hash of everything that the optimiser can learn by asking about a class, a method, a field or an object.
//!
//! A new question needs its answer here, and a [`note`](crate::model::footprint::note) where it is asked. With
//! `JAVAOT_VERIFY`, a build finds out if either is missing.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cranelift_entity::EntityRef;
use xxhash_rust::xxh3::xxh3_64;

use super::Names;
use crate::cache::{Key, Stored};
use crate::ir::{Callee, Op};
use crate::model::footprint::{Entity, Id};
use crate::model::{ClassId, FieldId, MethodId, ObjectId};
use crate::opt::hierarchy::{FEW, supertypes};
use crate::opt::knowledge::Knowledge;
use crate::opt::type_flow::Place;

/// By entity, and zero until it is needed.
pub struct Answers(Vec<AtomicU64>);

impl Answers {
    pub fn new(names: &Names) -> Answers {
        Answers((0..names.bound()).map(|_| AtomicU64::new(0)).collect())
    }

    /// The entities must have names.
    pub fn about(&self, known: &Knowledge, names: &Names, entities: &[Entity]) -> u64 {
        let about_one = |&entity: &Entity| {
            let hash = &self.0[entity.index()];
            if hash.load(Relaxed) == 0 {
                let mut sheet = Sheet { known, names, bytes: Vec::with_capacity(1024) };
                match entity.id() {
                    Id::Class(class) => sheet.class(class),
                    Id::Method(method) => sheet.method(method),
                    Id::Field(field) => sheet.field(field),
                    Id::Object(object) => sheet.object(object),
                }
                hash.store(xxh3_64(&sheet.bytes), Relaxed);
            }
            hash.load(Relaxed).to_le_bytes()
        };
        xxh3_64(entities.iter().map(about_one).collect::<Vec<_>>().as_flattened())
    }
}

/// The answers about one entity.
struct Sheet<'a> {
    known: &'a Knowledge<'a>,
    names: &'a Names,
    bytes: Vec<u8>,
}

impl Sheet<'_> {
    fn add(&mut self, answer: impl Stored<Names>) -> &mut Self {
        answer.write(&mut self.bytes, self.names);
        self
    }

    /// For an answer that holds no id.
    fn add_plain(&mut self, answer: impl Hash) -> &mut Self {
        Key::append(answer, &mut self.bytes);
        self
    }

    fn add_flow(&mut self, place: Place) {
        let flowing = self.known.types.at(place);
        self.add(flowing.fact).add(flowing.classes().map(Vec::from_iter));
    }

    fn class(&mut self, id: ClassId) {
        let (known, program, names) = (self.known, self.known.program, self.names);
        let class = program.class(id);
        self.add_plain((program.lasting_class_name(id), class.flags.bits(), class.is_platform(), class.lock_offset));
        self.add(class.superclass).add(class.component()).add(class.basic_type()).add(class.fields.clone());
        let is_instantiated = known.world.instantiated.contains(&id);
        let mut supertypes: Vec<_> = supertypes(program, id).collect();
        supertypes.sort_unstable_by_key(|&supertype| names.of(supertype));
        // Their methods decide where a virtual call goes.
        for &method in supertypes.iter().filter(|_| is_instantiated).flat_map(|&it| &program.class(it).methods) {
            self.add(method).add(program.method(method).flags.bits());
        }
        let instances = known.hierarchy.instances(id).map(|all| (all.len() <= FEW).then(|| all.to_vec()));
        self.add(supertypes).add(is_instantiated).add(instances).add(known.hierarchy.checked(id));
        self.add(known.mirror(id)).add(known.favourites.of(id).to_vec());
    }

    fn method(&mut self, id: MethodId) {
        let (known, method) = (self.known, self.known.program.method(id));
        let call = Op::Call(Callee::Direct(id));
        self.add_plain((method.name, method.descriptor, method.flags.bits(), known.interests.of(known, id)));
        self.add(method.holder).add(known.never_returns(call)).add(known.boxed_field(call));
        self.add(known.world.call_targets.contains_key(&id)).add(known.hierarchy.only_target(id));
        for callee in [Callee::Direct(id), Callee::Virtual(id), Callee::Native(id)] {
            self.add_plain((known.effects.of_call(known, callee), known.effects.is_droppable(known, callee)));
        }
        let arguments = (0..method.arguments.len()).map(|index| Place::Argument(id, index));
        arguments.chain([Place::Result(id), Place::VirtualResult(id)]).for_each(|place| self.add_flow(place));
        let mut initialized: Vec<_> = known.initialized.in_method(known, id).map(|it| self.names.of(it)).collect();
        initialized.sort_unstable();
        self.add(initialized);
        if let Some((graph, outline)) = known.method(id) {
            graph.write(&mut self.bytes, self.names);
            self.add(outline.size);
            for &block in &outline.flow.order {
                self.add(outline.frequency[block]).add(outline.seldom.contains(block));
            }
        }
    }

    fn field(&mut self, id: FieldId) {
        let (known, field) = (self.known, self.known.program.field(id));
        self.add_plain((field.name, field.descriptor, field.flags.bits(), known.effects.of_store(id)));
        self.add(field.holder).add(known.is_open(id)).add(known.is_settled(id)).add(known.field_values.range(id));
        self.add(field.is_static().then(|| known.constant_field(None, id))).add_flow(Place::Field(id));
    }

    fn object(&mut self, id: ObjectId) {
        let (known, heap) = (self.known, self.known.heap);
        let mirrored = heap.mirrored_class(id).map(|class| (class, known.world.instantiated.contains(&class)));
        self.add(heap.class_of(id)).add(mirrored).add(heap.array_length(id));
        for field in known.program.instance_fields(heap.class_of(id)) {
            self.add(field).add(known.constant_field(Some(id), field));
        }
        if let Some(ty) = heap.element_type(id).filter(|_| heap.is_immutable(id) || known.field_values.is_stable(id)) {
            (0..heap.array_length(id).unwrap_or(0))
                .for_each(|at| _ = self.add(known.constant_element(id, at.into(), ty)));
        }
        if let Some(&(call, ..)) = known.world.bound_calls.keys().next() {
            [false, true]
                .into_iter()
                .for_each(|way| _ = self.add(known.world.bound_calls.get(&(call, id, way)).copied()));
        }
    }
}
