//! Numbers that hold of a field at all times, because every store to it and every snapshot object agrees: the range of an
//! integer that only constants are stored to, and the length of an array that is always made with a constant one.
//!
//! The default value counts too, so it does not matter whether the constructor or the class's initialiser has run.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::facts::{Fact, Range};
use super::knowledge::Knowledge;
use crate::ir::{Graph, Op, Value};
use crate::model::footprint::note;
use crate::model::{Constant, FieldId, Flags, ObjectId};

#[derive(Clone, Copy, PartialEq, Default)]
enum Seen {
    #[default]
    Anything,
    /// No array so far.
    Nothing,
    /// Of the integer, or of the array's length.
    Within(Range),
}

#[derive(Default)]
pub struct FieldValues {
    seen: SecondaryMap<FieldId, Seen>,
    /// The snapshot's arrays in `@Stable` fields.
    stable: EntitySet<ObjectId>,
}

impl FieldValues {
    pub fn new(known: &Knowledge) -> FieldValues {
        let (program, world, mut values) = (known.program, known.world, FieldValues::default());
        for field in world.read_fields.iter().filter(|&field| !known.is_open(field)) {
            let data = program.field(field);
            if data.descriptor.starts_with(['[', 'Z', 'B', 'C', 'S', 'I', 'J']) {
                values.seen[field] = Seen::Nothing;
                if data.is_static() {
                    values.note_stable(known, None, field);
                }
                let zero = Some(Constant::zero(data.ty.kind()));
                values
                    .add(field, seen_in(known, if data.is_static() { known.initial_value(None, field) } else { zero }));
            }
        }
        for graph in world.methods.values() {
            for node in graph.values.values() {
                if let (Op::StoreField(field) | Op::StoreStatic(field), Some(&value)) = (node.op, node.arguments.last())
                {
                    values.add(field, stored(known, graph, field, value));
                }
            }
        }
        let mut fields_of = FxHashMap::<_, Vec<FieldId>>::default();
        for &object in &world.objects {
            let fields = fields_of.entry(known.heap.class_of(object));
            let fields = fields.or_insert_with_key(|&class| program.instance_fields(class).collect());
            fields.retain(|&field| values.seen[field] != Seen::Anything || is_stable_array(known, field));
            for &field in &*fields {
                values.add(field, seen_in(known, known.initial_value(Some(object), field)));
                values.note_stable(known, Some(object), field);
            }
        }
        values
    }

    fn note_stable(&mut self, known: &Knowledge, holder: Option<ObjectId>, field: FieldId) {
        if is_stable_array(known, field)
            && let Some(Constant::Object(array)) = known.initial_value(holder, field)
        {
            self.stable.insert(array);
        }
    }

    /// Whether the array's elements never change once they are not zero.
    pub fn is_stable(&self, array: ObjectId) -> bool {
        self.stable.contains(array)
    }

    fn add(&mut self, field: FieldId, seen: Seen) {
        self.seen[field] = match (self.seen[field], seen) {
            (Seen::Nothing, other) | (other, Seen::Nothing) => other,
            (Seen::Within(old), Seen::Within(new)) => Seen::Within(old.union(new)),
            _ => Seen::Anything,
        };
    }

    /// Of an integer field's value, or of the length of an array in a field.
    pub fn range(&self, field: FieldId) -> Option<Range> {
        note(field);
        if let Seen::Within(range) = self.seen[field] { Some(range) } else { None }
    }
}

fn is_stable_array(known: &Knowledge, field: FieldId) -> bool {
    let field = known.program.field(field);
    field.flags.contains(Flags::STABLE) && field.descriptor.starts_with('[')
}

fn seen_in(known: &Knowledge, constant: Option<Constant>) -> Seen {
    let number = match constant {
        Some(Constant::Null) => return Seen::Nothing,
        Some(Constant::Object(array)) => known.heap.array_length(array).map(|length| Constant::Long(length.into())),
        other => other,
    };
    if let Some(Fact::Range(range)) = number.map(Fact::number) { Seen::Within(range) } else { Seen::Anything }
}

fn stored(known: &Knowledge, graph: &Graph, field: FieldId, value: Value) -> Seen {
    let node = &graph.values[value];
    let number = if matches!(node.op, Op::NewArray(_)) { node.arguments[0] } else { value };
    match seen_in(known, graph.constant(number)) {
        // The store would cut it down.
        Seen::Within(range) if !range.is_within(Range::of_type(known.program.field(field).ty)) => Seen::Anything,
        seen => seen,
    }
}
