//! Finds the final fields whose default value nobody can see, so that they are null only if null is stored there.
//!
//! Every constructor must store to the field before it returns or reads it, and must keep `this` to itself, as must
//! those of the superclasses. Nothing may make an instance without a constructor, or finalise one whose constructor threw.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::knowledge::Knowledge;
use crate::ir::{Block, Callee, Op, Terminator};
use crate::model::{BasicType, FieldId, Flags, MethodId};

/// With one of these reachable, only lambdas qualify.
const BYPASSES: [(&str, &str); 2] =
    [("jdk/internal/misc/Unsafe", "allocateInstance"), ("javaot/runtime/Finalization", "register")];

/// A bit for each of the first fields that a class declares.
type Fields = u64;

pub fn find_always_assigned(known: &Knowledge) -> EntitySet<FieldId> {
    let (program, world) = (known.program, known.world);
    let bypassing = BYPASSES.iter().filter_map(|&(class, name)| Some((program.class(program.loaded(class)?), name)));
    let is_bypassed = bypassing
        .flat_map(|(class, name)| class.methods.iter().filter(move |&&method| program.method(method).name == name))
        .any(|method| world.methods.contains_key(method));
    let is_candidate = |&field: &FieldId| {
        let (data, holder) = (program.field(field), program.class(program.field(field).holder));
        (data.flags & (Flags::FINAL | Flags::STATIC), data.ty) == (Flags::FINAL, BasicType::Ref)
            && known.is_settled(field)
            && (!is_bypassed || holder.flags.contains(Flags::HIDDEN))
    };
    let mut assigned = super::set_of(world.read_fields.iter().filter(is_candidate));
    for method in world.methods.keys().map(|&method| program.method(method)).filter(|method| method.is_constructor()) {
        let fields = &program.class(method.holder).fields;
        if fields.iter().any(|&field| assigned.contains(field)) {
            let stored = stored_by(known, method.id, 0).unwrap_or(0);
            for (_, &field) in (0..).zip(fields).filter(|&(index, _)| stored.unbounded_shr(index) & 1 == 0) {
                assigned.remove(field);
            }
        }
    }
    assigned
}

/// The fields that a constructor sets before they can be read. `None` if it lets `this` be seen.
fn stored_by(known: &Knowledge, constructor: MethodId, depth: u32) -> Option<Fields> {
    const MOST_DEPTH: u32 = 12;
    let (program, holder) = (known.program, known.program.method(constructor).holder);
    let (graph, outline) = known.method(constructor).filter(|_| depth < MOST_DEPTH)?;
    let this = *graph.arguments().first()?;
    let bit = |field| {
        let index = program.class(holder).fields.iter().position(|&own| own == field);
        index.map_or(0, |index| Fields::unbounded_shl(1, index as u32))
    };
    let (mut on_entry, mut result) = (SecondaryMap::<Block, Fields>::with_default(Fields::MAX), Fields::MAX);
    on_entry[graph.entry] = 0;
    for &block in &outline.flow.order {
        let mut stored = on_entry[block];
        for (_, node) in graph.nodes(&[block]).filter(|(_, node)| node.arguments.contains(&this)) {
            match node.op {
                _ if node.arguments[1..].contains(&this) => return None,
                Op::StoreField(field) => stored |= bit(field),
                Op::LoadField(field) => result &= stored | !bit(field),
                Op::Fence(_) | Op::NullCheck => {}
                Op::Call(Callee::Direct(other)) if program.method(other).is_constructor() => {
                    let theirs = stored_by(known, other, depth + 1)?;
                    stored |= if program.method(other).holder == holder { theirs } else { 0 };
                }
                _ => return None,
            }
        }
        let terminator = &graph.blocks[block].terminator;
        terminator.uses().all(|used| used != this).then_some(())?;
        terminator.edges().for_each(|edge| on_entry[edge.target] &= stored);
        result &= if matches!(terminator, Terminator::Return(_)) { stored } else { Fields::MAX };
    }
    Some(result)
}
