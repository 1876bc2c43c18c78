//! Makes two loops of one that branches on something invariant, and chooses between them in front.

use rustc_hash::FxHashMap;

use super::change_hot_loops;
use super::copy::{Replica, decide, seal};
use super::pen::Pen;
use super::shape::{Shape, is_rare};
use crate::ir::{Block, Edge, Graph, Loop, Op, Terminator, Value};
use crate::opt::Unit;
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;
use crate::opt::outline::Outline;

const LARGEST: u32 = 80;

pub fn unswitch_loops(known: &Knowledge, unit: &mut Unit) {
    unit.is_unsettled |= change_hot_loops(known, unit, 2.0 * HOT, |unit, outline, found| {
        let shape = Shape::new(known, &unit.graph, outline, found).filter(|shape| shape.size <= LARGEST);
        let Some(shape) = shape else { return false };
        let Some((place, condition)) = invariant_branch(&unit.graph, outline, found, &shape) else { return false };
        let is_sealed = seal(&mut unit.graph, &outline.flow, &shape.blocks);
        if is_sealed {
            split(unit, &shape, place, condition);
        }
        is_sealed
    });
}

/// The place in the loop of a branch that every turn makes the same way, and its condition.
///
/// It must be worth a copy: either it is one side that makes the calls, or there are none.
fn invariant_branch(graph: &Graph, outline: &Outline, found: &Loop, shape: &Shape) -> Option<(usize, Value)> {
    let flow = &outline.flow;
    let calls = |block: Block| graph.nodes(&[block]).any(|(_, node)| matches!(node.op, Op::Call(_)));
    shape.blocks.iter().enumerate().find_map(|(place, &block)| {
        let Terminator::Branch { condition, .. } = graph.blocks[block].terminator else { return None };
        let node = &graph.values[condition];
        let is_outside = |&value: &Value| !shape.defines(value);
        let is_invariant = is_outside(&condition)
            || matches!(node.op, Op::Compare(_) | Op::InstanceOf(_)) && node.arguments.iter().all(is_outside);
        let usual_calls = || shape.blocks.iter().filter(|&&it| !is_rare(outline, it) && calls(it));
        let has_all_calls = |side| usual_calls().all(|&caller| flow.dominates(side, caller));
        let is_worth = is_invariant
            && shape.is_on_every_turn(flow, block)
            && graph.successors(block).all(|side| flow.contains(found, side))
            && graph.successors(block).any(has_all_calls);
        is_worth.then_some((place, condition))
    })
}

fn split(unit: &mut Unit, shape: &Shape, place: usize, mut condition: Value) {
    let graph = &mut unit.graph;
    let copy = Replica::new(graph, &shape.blocks, FxHashMap::default());
    copy.continue_at(graph, copy.entry());
    for (old, &new) in shape.parameters.iter().zip(&graph.blocks[copy.entry()].parameters) {
        if let Some(&induction) = unit.inductions.get(old) {
            unit.inductions.insert(new, induction);
        }
    }
    let weights: Vec<_> = graph.successors(shape.blocks[place]).map(|side| graph.blocks[side].weight).collect();
    decide(graph, shape.blocks[place], true);
    decide(graph, copy.blocks[place], false);

    let initial = shape.initial_values(graph);
    if shape.defines(condition) {
        condition = graph.append(shape.preheader, graph.values[condition].clone());
    }
    let [then, otherwise] = [(shape.header, weights[0]), (copy.entry(), weights[1])].map(|(header, weight)| {
        let block = graph.add_block();
        graph.blocks[block].weight = weight;
        Pen { graph, block }.jump(header, &initial);
        Edge::to(block)
    });
    graph.blocks[shape.preheader].terminator = Terminator::Branch { condition, then, otherwise };
}
