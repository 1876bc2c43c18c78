//! A graph's shape, with how often each block runs and a guess at how much code it makes.
//!
//! Frequencies follow the weights that a profile has left on the graph. Where there are none, paths that end in an
//! exception are taken never to run, and each loop to turn eight times.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::guesses::{is_seldom_called, wide_text_side};
use super::knowledge::Knowledge;
use crate::ir::{self, Block, Flow, Graph, Op, Terminator};

const TURNS: f32 = 8.0;
/// The chance of taking a branch towards something that is seldom done.
const SELDOM: f32 = 1.0 / 32.0;
/// The chance that a string is not Latin-1.
const WIDE: f32 = 1.0 / 8.0;
/// With a profile: the share of its loop's turns, or of its method's runs, below which a block goes out of line.
const RARE: f32 = 1.0 / 200.0;

pub struct Outline {
    pub flow: Flow,
    /// Runs of each block for one of the method. Zero for a cold block.
    pub frequency: SecondaryMap<Block, f32>,
    /// Roughly in machine instructions, cold ones counting for less.
    pub size: u32,
    /// The blocks that a profile shows to be rare, or else those that lead to nothing but a call that is seldom made.
    pub seldom: EntitySet<Block>,
    /// Whether the frequencies come from a profile.
    pub is_measured: bool,
}

pub fn size_of(graph: &Graph, block: Block) -> u32 {
    let data = &graph.blocks[block];
    let operations = data.operations.iter().map(|&value| match graph.values[value].op {
        Op::NullCheck | Op::Compare(_) | Op::CompareThreeWay { .. } | Op::ArrayLength | Op::Fence(_) => 0,
        Op::Probe(_) => 0,
        Op::Call(_) => 3 + graph.values[value].arguments.len() as u32 / 2,
        Op::New(_) | Op::NewArray(_) | Op::MonitorEnter(_) | Op::MonitorExit(_) => 6,
        Op::CastCheck(_) | Op::StoreCheck | Op::InstanceOf(_) | Op::BoundsCheck | Op::InitCheck(_) => 2,
        _ => 1,
    });
    operations.sum::<u32>()
        + match &data.terminator {
            Terminator::Branch { .. } | Terminator::Try { .. } | Terminator::Throw(_) => 2,
            Terminator::Switch { cases, .. } => 3 + cases.len() as u32 / 2,
            _ => 0,
        }
}

impl Outline {
    pub fn new(known: &Knowledge, graph: &Graph) -> Outline {
        let flow = Flow::of(graph);
        let program = known.program;
        let is_exceptional = |op: Op| {
            known.never_returns(op)
                || matches!(op, Op::New(class) if program.is_subtype(class, program.known.throwable))
        };
        let doomed = find_leading_to(graph, &flow, is_exceptional);
        let seldom = find_leading_to(graph, &flow, |op| is_seldom_called(program, op) || is_exceptional(op));
        if known.world.measured.is_some() && flow.order.iter().any(|&block| graph.blocks[block].weight.is_some()) {
            return Outline::measured(graph, flow, &doomed, &seldom);
        }
        // First the chance of reaching each block, as if no loop turned twice.
        let mut frequency = SecondaryMap::<Block, f32>::with_capacity(graph.blocks.len());
        frequency[graph.entry] = 1.0;
        for &block in &flow.order {
            let limit = flow.dominator(block).map_or(1.0, |dominator| frequency[dominator]);
            let chance = if doomed.contains(block) { 0.0 } else { frequency[block].min(limit) };
            frequency[block] = chance;
            let taken = || ordinary_successors(graph, block).filter(|&to| !doomed.contains(to));
            let stays = |to: &Block| flow.loop_of(block).is_none_or(|around| flow.contains(around, *to));
            let wide = wide_text_side(program, graph, block).filter(|_| taken().count() == 2);
            let is_usual = |to: &Block| (seldom.contains(block) || !seldom.contains(*to)) && Some(*to) != wide;
            // Either side may be the usual one, so each gets more than its even share.
            let sides = taken().filter(stays).filter(is_usual).count();
            let share = if sides > 1 { (sides as f32).powf(-0.6) } else { 1.0 };
            for to in taken().filter(|&to| !flow.is_back_edge(block, to)) {
                frequency[to] += chance
                    * if is_usual(&to) {
                        share
                    } else if Some(to) == wide {
                        WIDE
                    } else {
                        SELDOM
                    };
            }
        }
        let mut halves = 0;
        for &block in &flow.order {
            frequency[block] *= TURNS.powi(flow.depth(block).min(3) as i32);
            halves += size_of(graph, block) * if frequency[block] <= SELDOM { 1 } else { 2 };
        }
        Outline { flow, frequency, size: halves / 2, seldom, is_measured: false }
    }

    fn measured(graph: &Graph, flow: Flow, doomed: &EntitySet<Block>, seldom: &EntitySet<Block>) -> Outline {
        let guess = |from, to| match to {
            _ if doomed.contains(to) => 0.0,
            _ if seldom.contains(to) && !seldom.contains(from) => SELDOM,
            _ => 1.0,
        };
        let frequency = ir::frequencies(graph, &flow, |side| graph.blocks[side].weight, guess);
        let is_rare = |&block: &Block| {
            frequency[block] <= RARE * flow.loop_of(block).map_or(1.0, |around| frequency[around.header])
        };
        let seldom = super::set_of(flow.order.iter().copied().filter(is_rare));
        let quarters =
            flow.order.iter().map(|&block| size_of(graph, block) * if seldom.contains(block) { 1 } else { 4 });
        Outline { size: quarters.sum::<u32>() / 4, flow, frequency, seldom, is_measured: true }
    }

    /// The frequencies that other weights would give.
    pub fn frequency_with(&self, graph: &Graph, weight: impl Fn(Block) -> Option<f32>) -> SecondaryMap<Block, f32> {
        ir::frequencies(graph, &self.flow, weight, |_, to| if self.is_cold(to) { 0.0 } else { 1.0 })
    }

    /// Roughly how many instructions one run of the method takes, its callees' aside.
    pub fn work(&self, graph: &Graph) -> f32 {
        self.flow.order.iter().map(|&block| self.frequency[block] * size_of(graph, block) as f32).sum()
    }

    pub fn is_cold(&self, block: Block) -> bool {
        self.frequency[block] == 0.0
    }
}

fn ordinary_successors(graph: &Graph, block: Block) -> impl Iterator<Item = Block> {
    let is_try = matches!(graph.blocks[block].terminator, Terminator::Try { .. });
    graph.successors(block).take(if is_try { 1 } else { usize::MAX })
}

/// The blocks that hold such an operation, or lead only to such blocks or to a throw.
fn find_leading_to(graph: &Graph, flow: &Flow, is_wanted: impl Fn(Op) -> bool) -> EntitySet<Block> {
    let mut found = EntitySet::with_capacity(graph.blocks.len());
    for &block in flow.order.iter().rev() {
        let returns = matches!(graph.blocks[block].terminator, Terminator::Return(_));
        if !returns && ordinary_successors(graph, block).all(|to| found.contains(to))
            || graph.nodes(&[block]).any(|(_, node)| is_wanted(node.op))
        {
            found.insert(block);
        }
    }
    found
}
