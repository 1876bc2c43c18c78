//! Tells from a profile how much each method matters.
//!
//! Counts are put on one scale, on which the code that does nearly all the work is hot. Methods that the profile cannot
//! know, because they are new or HotSpot has none like them, get their share from the calls that lead to them.

use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::resolve::Resolved;
use crate::analysis::World;
use crate::ir::{self, Block, Callee, Flow, Graph, Measured, Op, Terminator};
use crate::model::{MethodId, Program};

/// The blocks that do this share of the work have at least [`AT_CUTOFF`].
const WORKING_SET: f32 = 0.98;
/// So has a block that runs once for this many operations of the whole run.
const RAREST_HOT: f32 = 50_000.0;
const LEAST_CUTOFF: f32 = 200.0;
const AT_CUTOFF: f32 = 8.0;
/// What an application's method has at least, if it has changed or changed code leads to it.
const UNKNOWN: f32 = 1.0;
/// Below this, a method without counts is taken not to run.
const NEGLIGIBLE: f32 = 1.0 / 16.0;
/// A virtual call without receivers in the profile passes its share on if it has no more targets than this.
const MOST_TARGETS: usize = 3;

/// For each method that is expected to run, [`Measured::hotness`].
pub fn find(resolved: &Resolved, program: &Program, world: &World) -> FxHashMap<MethodId, f32> {
    let measured = &resolved.measured;
    let graphs = world.methods.values().filter(|graph| measured.overall.contains_key(&graph.method));
    let runs: Vec<_> = graphs.map(|graph| Runs::new(graph, measured)).collect();
    let scale = AT_CUTOFF / cutoff(&runs);
    let mut spread = Spread { program, world, measured, hotness: FxHashMap::default(), pending: BinaryHeap::new() };
    for runs in &runs {
        spread.settle(runs, runs.entries * scale, resolved.stale.contains(runs.graph.method));
    }
    // Positive floats order as their bits do.
    while let Some((bits, is_changed, method)) = spread.pending.pop() {
        if let Some(graph) = world.methods.get(&method).filter(|_| !spread.hotness.contains_key(&method)) {
            spread.settle(&Runs::new(graph, measured), f32::from_bits(bits), is_changed);
        }
    }
    spread.hotness
}

struct Runs<'g> {
    graph: &'g Graph,
    blocks: Vec<Block>,
    frequency: SecondaryMap<Block, f32>,
    entries: f32,
}

impl<'g> Runs<'g> {
    fn new(graph: &'g Graph, measured: &Measured) -> Runs<'g> {
        let flow = Flow::of(graph);
        let throws = |to: Block| matches!(graph.blocks[to].terminator, Terminator::Throw(_) | Terminator::Unreachable);
        let frequency = ir::frequencies(graph, &flow, |side| graph.blocks[side].weight, |_, to| (!throws(to)).into());
        // A loop may have been counted without the entries that led to it.
        let sides = flow.order.iter().filter_map(|&side| Some((graph.blocks[side].weight?, frequency[side])));
        let hottest = sides.filter(|side| side.1 >= 1.0).max_by(|first, second| first.0.total_cmp(&second.0));
        let counted = measured.overall.get(&graph.method).map_or(0.0, |counts| counts.entries());
        let entries = hottest.map_or(counted, |(count, frequency)| counted.max(count / frequency));
        Runs { graph, blocks: flow.order, frequency, entries }
    }
}

/// The least count of a block that is worth the most code.
fn cutoff(all: &[Runs]) -> f32 {
    let mut blocks = Vec::new();
    for runs in all {
        let size = |block: Block| 1 + runs.graph.blocks[block].operations.len();
        blocks.extend(runs.blocks.iter().map(|&block| (runs.entries * runs.frequency[block], size(block) as f64)));
    }
    blocks.sort_by(|first, second| second.0.total_cmp(&first.0));
    let total: f64 = blocks.iter().map(|&(count, size)| f64::from(count) * size).sum();
    let mut work = 0.0;
    let last = blocks.iter().find(|&&(count, size)| {
        work += f64::from(count) * size;
        work >= total * f64::from(WORKING_SET)
    });
    last.map_or(0.0, |block| block.0).min(total as f32 / RAREST_HOT).max(LEAST_CUTOFF)
}

struct Spread<'a> {
    program: &'a Program,
    world: &'a World,
    measured: &'a Measured,
    hotness: FxHashMap<MethodId, f32>,
    /// Methods without counts, each with a hotness and whether changed code leads to it.
    pending: BinaryHeap<(u32, bool, MethodId)>,
}

impl Spread<'_> {
    fn is_own(&self, method: MethodId) -> bool {
        !self.program.class(self.program.method(method).holder).is_platform()
    }

    fn settle(&mut self, runs: &Runs, hotness: f32, is_changed: bool) {
        let graph = runs.graph;
        let hotness = if is_changed && self.is_own(graph.method) { hotness.max(UNKNOWN) } else { hotness };
        self.hotness.insert(graph.method, hotness);
        let is_counted = self.measured.overall.contains_key(&graph.method) && !is_changed;
        for &block in &runs.blocks {
            // Guessed loops would multiply along a chain of calls without bound.
            let passed = hotness * if is_counted { runs.frequency[block] } else { runs.frequency[block].min(1.0) };
            for (_, node) in graph.nodes(&[block]).filter(|_| passed >= NEGLIGIBLE || is_changed) {
                let (Op::Call(callee), Some(frame)) = (node.op, node.frame) else { continue };
                for (target, share) in self.targets(graph, callee, graph.frames[frame].position.bytecode_index) {
                    let is_changed = is_changed && self.is_own(target);
                    if (passed * share >= NEGLIGIBLE || is_changed) && !self.measured.overall.contains_key(&target) {
                        self.pending.push(((passed * share).to_bits(), is_changed, target));
                    }
                }
            }
        }
    }

    /// Where a call goes, and how much of it.
    fn targets(&self, graph: &Graph, callee: Callee, bytecode_index: u16) -> Vec<(MethodId, f32)> {
        let called = match callee {
            Callee::Direct(target) => return vec![(target, 1.0)],
            Callee::Virtual(called) | Callee::Interface(called) => called,
            _ => return Vec::new(),
        };
        let Some(all) = self.world.call_targets.get(&called) else { return Vec::new() };
        let seen = self.measured.context(&graph.frames, None, graph.method).types(bytecode_index);
        if seen.is_empty() {
            let likely = all.iter().filter(|&&target| all.len() <= MOST_TARGETS || self.is_own(target));
            return likely.map(|&target| (target, 1.0 / all.len() as f32)).collect();
        }
        let holder = self.program.method(called).holder;
        let receivers = seen.into_iter().filter_map(|(class, share)| Some((class?, share)));
        let fitting = receivers.filter(|receiver| self.program.is_subtype(receiver.0, holder));
        fitting.map(|(class, share)| (self.program.select(class, called), share)).collect()
    }
}
