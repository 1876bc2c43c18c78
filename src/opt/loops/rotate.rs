//! Moves a loop's test to its end, which saves a jump on each turn. A copy of the test guards the first.

use rustc_hash::FxHashMap;

use super::change_hot_loops;
use super::copy::{Replica, redirect, seal};
use super::shape::is_rare;
use crate::ir::{Block, Graph, Loop, Op, Terminator};
use crate::opt::Unit;
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;
use crate::opt::outline::{self, Outline};

const LARGEST_TEST: u32 = 8;

pub fn rotate_loops(known: &Knowledge, unit: &mut Unit) {
    change_hot_loops(known, unit, HOT, |unit, outline, found| {
        let (graph, flow, header) = (&mut unit.graph, &outline.flow, found.header);
        let Some(body) = body_after_test(graph, outline, found).filter(|_| seal(graph, flow, &[header])) else {
            return false;
        };
        let guard = Replica::new(graph, &[header], FxHashMap::default()).entry();
        for &from in flow.predecessors[header].iter().filter(|&&from| !flow.contains(found, from)) {
            redirect(graph, from, header, guard);
        }
        graph.blocks[body].needs_no_poll = std::mem::take(&mut graph.blocks[header].needs_no_poll);
        true
    });
}

/// The block that is to be the header, if the loop starts with a small test and ends in one usual jump.
fn body_after_test(graph: &Graph, outline: &Outline, found: &Loop) -> Option<Block> {
    let (flow, header) = (&outline.flow, found.header);
    let only = |blocks: Vec<Block>| blocks.first().copied().filter(|_| blocks.len() == 1);
    let stays = |block: &Block| flow.contains(found, *block);
    let is_test = |block| {
        matches!(graph.blocks[block].terminator, Terminator::Branch { .. })
            && graph.successors(block).any(|to| !stays(&to) && !is_rare(outline, to))
    };
    let body = only(graph.successors(header).filter(stays).collect())?;
    let latches = flow.predecessors[header].iter().copied().filter(stays);
    let latch = only(latches.filter(|&latch| !is_rare(outline, latch)).collect())?;
    let ends_in_test =
        graph.blocks[latch].operations.is_empty() && flow.predecessors[latch].iter().all(|&it| is_test(it));
    let is_light = outline::size_of(graph, header) <= LARGEST_TEST
        && graph.nodes(&[header]).all(|(_, node)| !matches!(node.op, Op::Call(_) | Op::Vector(_)));
    (is_test(header) && is_light && !ends_in_test && flow.predecessors[body].len() == 1).then_some(body)
}
