//! Replaces a loop that turns a few times, a known number, with a row of copies.
//!
//! The copies keep their tests, and the loop stays behind them. It is the rewrite that finds it dead.

use rustc_hash::FxHashMap;

use super::copy::{Replica, redirect, seal};
use super::shape::{Shape, split_offset};
use super::{change_hot_loops, simplify_copies};
use crate::ir::{Graph, Op, Terminator, arithmetic};
use crate::model::Constant;
use crate::opt::Unit;
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;

const MOST_TURNS: u32 = 16;
/// The size of all the copies.
const LARGEST: u32 = 128;

pub fn unroll_short_loops(known: &Knowledge, unit: &mut Unit) {
    let is_changed = change_hot_loops(known, unit, 2.0 * HOT, |unit, outline, found| {
        let graph = &mut unit.graph;
        let Some(shape) = Shape::new(known, graph, outline, found).filter(|shape| !shape.calls) else { return false };
        let mut certain = shape.blocks.iter().filter(|&&block| shape.is_on_every_turn(&outline.flow, block));
        let turns = certain.find_map(|&block| whole_turns(graph, &shape, &graph.blocks[block].terminator));
        let Some(turns) = turns.filter(|turns| turns * shape.size <= LARGEST) else { return false };
        if !seal(graph, &outline.flow, &shape.blocks) {
            return false;
        }
        let mut first = shape.header;
        for _ in 0..=turns {
            let copy = Replica::new(graph, &shape.blocks, FxHashMap::default());
            copy.continue_at(graph, first);
            first = copy.entry();
        }
        redirect(graph, shape.preheader, shape.header, first);
        true
    });
    if is_changed {
        simplify_copies(known, unit);
    }
}

/// How often the loop gets past this terminator, if it compares a counter that starts at a constant with another.
fn whole_turns(graph: &Graph, shape: &Shape, terminator: &Terminator) -> Option<u32> {
    let Terminator::Branch { condition, then, otherwise } = terminator else { return None };
    let node = &graph.values[*condition];
    let (Op::Compare(comparison), &[left, right]) = (node.op, &node.arguments[..]) else { return None };
    let (counter, offset) = split_offset(graph, left);
    let index = shape.parameters.iter().position(|&parameter| parameter == counter)?;
    let Constant::Int(start) = graph.constant(shape.initial_values(graph)[index])? else { return None };
    let (stride, bound) = (shape.stride(counter)?, graph.constant(right)?);
    (0..=MOST_TURNS).find(|&turn| {
        let value = start.wrapping_add(offset as i32).wrapping_add(turn as i32 * stride);
        let edge = if arithmetic::holds(comparison, Constant::Int(value), bound) { then } else { otherwise };
        edge.target != shape.header && !shape.blocks.contains(&edge.target)
    })
}
