//! Moves each allocation down to just before its first use.
//!
//! Bytecode allocates an object before it computes the constructor's arguments. Afterwards the object need not be kept
//! through that, and the stores that fill it follow it with no safepoint between, so they need no barrier.

use cranelift_entity::SecondaryMap;

use super::Unit;
use super::knowledge::Knowledge;
use crate::ir::{Block, Flow, Op, Terminator, Value};

pub fn sink_allocations(_: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    let has = |wanted: fn(Op) -> bool| graph.values.values().any(|node| wanted(node.op));
    // Running out of memory must still reach the same handlers, those that release monitors among them.
    let catches = graph.blocks.values().any(|block| matches!(block.terminator, Terminator::Try { .. }));
    if catches || !has(|op| matches!(op, Op::New(_))) {
        return;
    }
    let flow = Flow::of(graph);
    let mut homes = SecondaryMap::<Value, Option<Block>>::new();
    let mut allocations = Vec::new();
    for &block in &flow.order {
        let is_allocation = |&value: &Value| matches!(graph.values[value].op, Op::New(_));
        allocations.extend(graph.blocks[block].operations.iter().copied().filter(is_allocation).map(|it| (it, block)));
        for used in graph.uses(block).filter(is_allocation) {
            homes[used] = Some(homes[used].map_or(block, |home| flow.common_dominator(home, block)));
        }
    }
    for (allocation, from) in allocations {
        let Some(mut to) = homes[allocation] else { continue };
        let header = |block| flow.loop_of(block).map(|found| found.header);
        while header(to) != header(from) {
            to = flow.dominator(to).unwrap_or(from);
        }
        graph.blocks[from].operations.retain(|&value| value != allocation);
        let operations = &mut graph.blocks[to].operations;
        let first_use = operations.iter().position(|&value| graph.values[value].arguments.contains(&allocation));
        operations.insert(first_use.unwrap_or(operations.len()), allocation);
    }
}
