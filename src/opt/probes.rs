//! Lets an instrumented build keep its selections, by counting the condition of a small branch instead of its sides.

use super::Unit;
use super::knowledge::Knowledge;
use crate::ir::{Block, Comparison, Flow, Graph, Node, Op, Probe, Probing, Terminator, Value, Values};
use crate::model::{Constant, Kind};

const MOST_OPERATIONS: usize = 3;

pub fn hoist_probes(known: &Knowledge, unit: &mut Unit) {
    if known.world.probing != Some(Probing::Counts) {
        return;
    }
    let graph = &mut unit.graph;
    let flow = Flow::of(graph);
    for &block in &flow.order {
        let Terminator::Branch { condition, then, otherwise } = &graph.blocks[block].terminator else { continue };
        let (condition, sides) = (*condition, [(then.target, Comparison::Ne), (otherwise.target, Comparison::Eq)]);
        let [first, second] = sides.map(|side| merge_after(graph, &flow, side.0));
        if first.is_none() || first != second {
            continue;
        }
        let zero = graph.add_value(Op::Const(Constant::Int(0)), Kind::Int);
        for (side, comparison) in sides {
            let arguments = Values::from([condition, zero]);
            let is_taken =
                graph.append(block, Node { op: Op::Compare(comparison), arguments, kind: Kind::Int, frame: None });
            let operations = std::mem::take(&mut graph.blocks[side].operations);
            let (probes, others): (Vec<Value>, _) = operations.iter().partition(|&&value| is_plain_probe(graph, value));
            probes.iter().for_each(|&probe| graph.values[probe].arguments.push(is_taken));
            graph.blocks[block].operations.extend(probes);
            graph.blocks[side].operations = others;
        }
    }
}

fn is_plain_probe(graph: &Graph, value: Value) -> bool {
    matches!(graph.values[value].op, Op::Probe(Probe::Way(..))) && graph.values[value].arguments.is_empty()
}

/// Where a side leads, if it only computes a little on the way.
fn merge_after(graph: &Graph, flow: &Flow, side: Block) -> Option<Block> {
    let Terminator::Goto(edge) = &graph.blocks[side].terminator else { return None };
    let work = || graph.blocks[side].operations.iter().filter(|&&value| !is_plain_probe(graph, value));
    let is_light = work().count() <= MOST_OPERATIONS && work().all(|&value| graph.values[value].op.is_pure());
    (is_light && flow.predecessors[side].len() == 1).then_some(edge.target)
}
