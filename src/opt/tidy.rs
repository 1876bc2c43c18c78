//! Readies a graph for the code generator: marks the cold blocks, and takes out blocks that only pass control on.

use super::Unit;
use super::knowledge::Knowledge;
use super::outline::Outline;
use crate::ir::{Edge, Graph, Terminator};

pub fn tidy(known: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    let outline = Outline::new(known, graph);
    let has_usual_path = !outline.seldom.contains(graph.entry);
    for &block in outline.flow.order.iter().rev() {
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
