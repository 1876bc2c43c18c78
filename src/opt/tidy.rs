//! Readies a graph for the code generator: marks the cold blocks and the likely sides of branches, and takes out blocks
//! that only pass control on.

use super::Unit;
use super::knowledge::Knowledge;
use super::outline::Outline;
use crate::ir::{Block, Comparison, Edge, Graph, Op, Terminator, Value};
use crate::model::Constant;

pub fn tidy(known: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    let outline = Outline::new(known, graph);
    let has_usual_path = !outline.seldom.contains(graph.entry);
    for &block in outline.flow.order.iter().rev() {
        graph.blocks[block].prefers_then = prefers_then(graph, &outline, block);
        check_null_first(graph, block);
        let mut terminator = std::mem::take(&mut graph.blocks[block].terminator);
        // The first edge of a `Try` must keep its block to itself.
        let kept = usize::from(matches!(terminator, Terminator::Try { .. }));
        for edge in terminator.edges_mut().skip(kept).filter(|edge| !outline.flow.is_header(edge.target)) {
            if let Some(onward) = shortcut(graph, &outline, edge) {
                *edge = onward;
            }
        }
        let data = &mut graph.blocks[block];
        data.terminator = terminator;
        data.cold = has_usual_path && (outline.is_cold(block) || outline.seldom.contains(block));
    }
}

/// Null passes a cast, so the two checks can change places. The cast then needs no branch for null.
fn check_null_first(graph: &mut Graph, block: Block) {
    let data = &mut graph.blocks[block];
    let uncovered = data.operations.len() - usize::from(matches!(data.terminator, Terminator::Try { .. }));
    for index in 1..uncovered {
        let [first, second] = [index - 1, index].map(|at| &graph.values[data.operations[at]]);
        if matches!((first.op, second.op), (Op::CastCheck(_), Op::NullCheck)) && first.arguments == second.arguments {
            data.operations.swap(index - 1, index);
        }
    }
}

/// Whether the block ends in a branch whose first side should follow it.
fn prefers_then(graph: &Graph, outline: &Outline, block: Block) -> bool {
    let Terminator::Branch { condition, then, otherwise } = &graph.blocks[block].terminator else { return false };
    let [first, second] = [then.target, otherwise.target].map(|side| outline.frequency[side]);
    let [is_first_empty, is_second_empty] = [then.target, otherwise.target].map(|side| {
        graph.blocks[side].operations.is_empty() && matches!(graph.blocks[side].terminator, Terminator::Goto(_))
    });
    let node = &graph.values[*condition];
    let is_null = |&value: &Value| graph.constant(value) == Some(Constant::Null);
    match (graph.blocks[then.target].weight, graph.blocks[otherwise.target].weight) {
        // A side that only jumps costs one jump wherever it is, and would cost the other side one too.
        _ if is_first_empty != is_second_empty && first.max(second) < 4.0 * first.min(second) => is_second_empty,
        (Some(first), Some(second)) => first > second,
        _ if first != second => first > second,
        _ => {
            matches!(node.op, Op::HasClass(_))
                || node.op == Op::Compare(Comparison::Ne) && node.arguments.iter().any(is_null)
        }
    }
}

/// Where the edge leads next, if its target does nothing else.
fn shortcut(graph: &Graph, outline: &Outline, edge: &Edge) -> Option<Edge> {
    let data = &graph.blocks[edge.target];
    let Terminator::Goto(onward) = &data.terminator else { return None };
    let flow = &outline.flow;
    // Blocks that it dominates could use its parameters.
    let dominates_more = flow.dominates(edge.target, onward.target);
    if !data.operations.is_empty() || !data.parameters.is_empty() && dominates_more {
        return None;
    }
    let passed = |value| data.parameters.iter().position(|&it| it == value).map_or(value, |at| edge.arguments[at]);
    Some(Edge { target: onward.target, arguments: onward.arguments.iter().copied().map(passed).collect() })
}
