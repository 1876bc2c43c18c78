//! Puts a fast version in front of a counted loop: without the tests that its [`Plan`] decides, with its invariant loads
//! done beforehand, and unrolled if it is small.
//!
//! The fast version has no poll. If the loop needs one, the fast version does a strip of turns at a time, inside an
//! outer loop that polls.

use super::copy::{Replica, decide, seal};
use super::pen::Pen;
use super::plan::Plan;
use super::vectorize::Lanes;
use super::{change_hot_loops, may_loop, simplify_copies};
use crate::ir::{Block, Graph, MathOp, Op, Value};
use crate::model::{BinaryOp, Kind};
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;
use crate::opt::{Unit, dead_code};

const LARGEST: u32 = 100;
/// The copy must save this share of the loop's size, unless it is unrolled.
const LEAST_SAVING: u32 = 8;
const LEAST_TURNS: i32 = 8;
const TURNS_A_STRIP: i32 = 4096;

pub fn version_loops(known: &Knowledge, unit: &mut Unit) {
    if may_loop(&unit.graph) {
        // Selections have left parameters that get one value.
        dead_code::prune(known, &mut unit.graph);
    }
    let is_changed = change_hot_loops(known, unit, 2.0 * HOT, |unit, outline, found| {
        let graph = &mut unit.graph;
        let Some(plan) = Plan::new(known, graph, outline, found) else { return false };
        let Some(copies) = copies_worth_making(graph, &plan) else { return false };
        let is_taken = Lanes::new(graph, &plan).is_none() && seal(graph, &outline.flow, &plan.shape.blocks);
        if is_taken {
            write(graph, &plan, copies);
        }
        is_taken
    });
    if is_changed {
        simplify_copies(known, unit);
    }
}

fn copies_worth_making(graph: &Graph, plan: &Plan) -> Option<i32> {
    let is_bounds_check = |&&check: &&Value| graph.values[check].op == Op::BoundsCheck;
    let tests = plan.checks.iter().filter(is_bounds_check).count() + plan.branches.len();
    let dropped = (2 * tests + plan.loads.len()) as u32;
    let poll = if graph.blocks[plan.shape.header].needs_no_poll { 0 } else { 3 };
    match plan.shape.size.saturating_sub(dropped) {
        ..=8 => Some(4),
        9..=16 => Some(2),
        // The copy has a test of its own.
        _ => (plan.shape.size <= LARGEST && (dropped + poll) * LEAST_SAVING >= plan.shape.size + 16).then_some(1),
    }
}

fn write(graph: &mut Graph, plan: &Plan, copies: i32) {
    let needs_poll = !graph.blocks[plan.shape.header].needs_no_poll;
    let (mut pen, mut values, rest) = plan.detach(graph);
    let mut after = rest;
    if needs_poll {
        let initial = values;
        (after, values) = pen.block_for(&initial);
        pen.jump(after, &initial);
    }
    let fallback = pen.graph.add_block();
    Pen { graph: pen.graph, block: fallback }.jump(rest, &values);

    let (mut turns, first_turn) = plan.write_entry(&mut pen, &values, fallback, LEAST_TURNS);
    if needs_poll {
        let (last, most) = (pen.with(BinaryOp::Add, turns, -1), pen.int(TURNS_A_STRIP - 1));
        let last = pen.put(Op::Math(MathOp::Min), &[last, most], Kind::Int);
        turns = pen.with(BinaryOp::Add, last, 1);
    }
    let turns = pen.with(BinaryOp::And, turns, -copies);
    let end = plan.counter_after(&mut pen, &values, turns);

    let mut left_out = first_turn.invariants();
    left_out.extend(plan.checks.iter().map(|&check| (check, check)));
    let (latch, next) = pen.block_for(&values);
    let mut header = latch;
    for _ in 0..copies {
        let copy = Replica::new(pen.graph, &plan.shape.blocks, left_out.clone());
        copy.continue_at(pen.graph, header);
        decide_branches(pen.graph, plan, &copy.blocks);
        header = copy.entry();
    }
    pen.graph.blocks[header].needs_no_poll = true;
    pen.jump(header, &values);
    pen.block = latch;
    pen.repeat_until(next[plan.counter], end, header, &next);
    pen.jump(after, &next);
}

fn decide_branches(graph: &mut Graph, plan: &Plan, copies: &[Block]) {
    for (original, &copy) in plan.shape.blocks.iter().zip(copies) {
        if let Some(&(_, holds)) = plan.branches.iter().find(|branch| branch.0 == *original) {
            decide(graph, copy, holds);
        }
    }
}
