//! Removes locking that changes nothing: a monitor that is entered while it is held, and one that is left only to be
//! entered again at once. Objects that no other thread can see lose their locks in the escape analysis.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::Unit;
use super::knowledge::Knowledge;
use crate::ir::{Block, Graph, Op, Terminator, Value};

/// The objects whose monitors the method holds, outermost first.
type Held = SmallVec<Value, 4>;

pub fn elide_locks(known: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    if graph.values.values().filter(|node| matches!(node.op, Op::MonitorEnter(_))).count() < 2 {
        return;
    }
    let order = graph.reverse_postorder();
    let Some(mut needless) = find_nested(graph, &order) else { return };
    order.iter().for_each(|&block| find_adjacent(known, graph, block, &mut needless));
    order.iter().for_each(|&block| graph.blocks[block].remove_operations(|value| needless.contains(value)));
}

/// `None` unless every path leaves its monitors in the reverse order of entering them.
fn find_nested(graph: &Graph, order: &[Block]) -> Option<EntitySet<Value>> {
    let mut on_entry = SecondaryMap::<Block, Option<Held>>::new();
    let mut nested = EntitySet::new();
    for &block in order {
        let mut held = on_entry[block].clone().unwrap_or_default();
        let mut is_last_an_exit = false;
        for (value, node) in graph.nodes(&[block]) {
            is_last_an_exit = matches!(node.op, Op::MonitorExit(_));
            if is_last_an_exit {
                held.pop().filter(|&innermost| innermost == node.arguments[0])?;
            } else if !matches!(node.op, Op::MonitorEnter(_)) {
                continue;
            }
            nested.extend(held.contains(&node.arguments[0]).then_some(value));
            held.extend((!is_last_an_exit).then_some(node.arguments[0]));
        }
        let terminator = &graph.blocks[block].terminator;
        let is_balanced = match terminator {
            Terminator::Return(_) | Terminator::Throw(_) => held.is_empty(),
            Terminator::Try { .. } => !is_last_an_exit,
            _ => true,
        };
        let agrees = |target: Block| *on_entry[target].get_or_insert_with(|| held.clone()) == held;
        (is_balanced && graph.successors(block).all(agrees)).then_some(())?;
    }
    Some(nested)
}

/// Only what can neither throw nor wait moves into the lock.
fn find_adjacent(known: &Knowledge, graph: &Graph, block: Block, needless: &mut EntitySet<Value>) {
    let mut left: Option<(Value, Value)> = None;
    for (value, node) in graph.nodes(&[block]) {
        match (node.op, left) {
            _ if needless.contains(value) => {}
            (Op::MonitorExit(_), _) => left = Some((value, node.arguments[0])),
            (Op::MonitorEnter(_), Some((exit, object))) if object == node.arguments[0] => {
                needless.extend([exit, value]);
                left = None;
            }
            (op, _) if op.is_pure() || op.field().is_some_and(|field| !known.is_volatile(field)) => {}
            _ => left = None,
        }
    }
}
