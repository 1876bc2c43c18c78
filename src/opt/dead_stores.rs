//! Removes stores that nothing can see: those that a later one in the block overwrites, and those of zero to a new object.

use smallvec::SmallVec;

use super::Unit;
use super::knowledge::Knowledge;
use crate::ir::{Graph, Node, Op, Value};
use crate::model::Constant;

const MOST_TRACKED: usize = 16;

pub fn remove_dead_stores(known: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    for block in graph.reverse_postorder() {
        let mut operations = std::mem::take(&mut graph.blocks[block].operations);
        remove_overwritten(known, graph, &mut operations);
        remove_zeros(known, graph, &mut operations);
        graph.blocks[block].operations = operations;
    }
}

fn is_plain_store(known: &Knowledge, op: Op) -> bool {
    match op {
        Op::StoreField(field) | Op::StoreStatic(field) => !known.is_volatile(field),
        _ => matches!(op, Op::StoreElement(_)),
    }
}

fn is_same_place(first: &Node, second: &Node) -> bool {
    let place = |node: &Node| node.arguments.len() - 1;
    first.op == second.op && first.arguments[..place(first)] == second.arguments[..place(second)]
}

fn remove_overwritten(known: &Knowledge, graph: &Graph, operations: &mut Vec<Value>) {
    // The stores that follow, with nothing before them that could read their places or leave the block.
    let mut ahead = SmallVec::<&Node, MOST_TRACKED>::new();
    operations.reverse();
    operations.retain(|&value| {
        let node = &graph.values[value];
        match node.op {
            op if is_plain_store(known, op) => {
                if ahead.iter().any(|later| is_same_place(node, later)) {
                    return false;
                }
                ahead.extend((ahead.len() < MOST_TRACKED).then_some(node));
            }
            Op::LoadField(field) | Op::LoadStatic(field) if !known.is_volatile(field) => {
                ahead.retain(|later| later.op.field() != Some(field));
            }
            Op::LoadElement(ty) => ahead.retain(|later| later.op != Op::StoreElement(ty)),
            op if op.is_pure() => {}
            _ => ahead.clear(),
        }
        true
    });
    operations.reverse();
}

fn remove_zeros(known: &Knowledge, graph: &Graph, operations: &mut Vec<Value>) {
    // The latest new object while only stores to its fields have used it, and the stores that were kept.
    let mut fresh: Option<(Value, SmallVec<Op, 8>)> = None;
    operations.retain(|&value| {
        let node = &graph.values[value];
        match (&mut fresh, node.op, &node.arguments[..]) {
            (_, Op::New(_), _) => fresh = Some((value, SmallVec::new())),
            (Some((object, kept)), Op::StoreField(_), &[base, stored]) if base == *object && stored != base => {
                let is_zero = graph.constant(stored) == Some(Constant::zero(graph.values[stored].kind));
                if is_zero && is_plain_store(known, node.op) && !kept.contains(&node.op) {
                    return false;
                }
                kept.push(node.op);
            }
            (Some((object, _)), _, operands) if operands.contains(object) => fresh = None,
            _ => {}
        }
        true
    });
}
