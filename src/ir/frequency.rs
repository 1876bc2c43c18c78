//! How often each block runs, from the weights on the sides of branches (Wu and Larus, 1994).
//!
//! Weights count only relative to their siblings, so they stay right when a pass copies or removes blocks.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{Block, Flow, Graph, Terminator};

/// How often a loop turns for each time that it takes an exit without a weight.
const GUESSED_TURNS: f32 = 8.0;

/// Runs of each block for one of the method. A handler is taken never to run.
///
/// A branch follows `weight` if all its sides have one. Otherwise it follows `guess`, which is 1 for an ordinary side.
pub fn frequencies(
    graph: &Graph,
    flow: &Flow,
    weight: impl Fn(Block) -> Option<f32>,
    guess: impl Fn(Block, Block) -> f32,
) -> SecondaryMap<Block, f32> {
    let mut solver = Solver { flow, chances: SecondaryMap::new(), turns: SecondaryMap::with_default(1.0) };
    for &block in &flow.order {
        solver.chances[block] = chances(graph, flow, block, &weight, &guess);
    }
    let mut runs = SecondaryMap::with_capacity(graph.blocks.len());
    for found in flow.loops.iter().rev() {
        let blocks = flow.blocks(found);
        // A loop that was never left has still turned no more often than its branches were taken.
        let most = blocks.iter().filter_map(|&block| weight(block)).fold(GUESSED_TURNS, f32::max);
        let again = solver.spread(blocks, &mut runs);
        solver.turns[found.header] = 1.0 / (1.0 - again).max(1.0 / f64::from(most).min(1e12));
    }
    solver.spread(&flow.order, &mut runs);
    let mut frequency = SecondaryMap::with_capacity(graph.blocks.len());
    flow.order.iter().for_each(|&block| frequency[block] = runs[block].min(1e15) as f32);
    frequency
}

type Chances = SmallVec<(Block, f64), 2>;

fn chances(
    graph: &Graph,
    flow: &Flow,
    block: Block,
    weight: impl Fn(Block) -> Option<f32>,
    guess: impl Fn(Block, Block) -> f32,
) -> Chances {
    let mut sides: SmallVec<Block, 2> = match &graph.blocks[block].terminator {
        Terminator::Goto(edge) | Terminator::Try { normal: edge, .. } => return [(edge.target, 1.0)][..].into(),
        _ => graph.successors(block).collect(),
    };
    sides.sort_unstable();
    sides.dedup();
    let normalized = |weigh: &dyn Fn(Block) -> Option<f32>| {
        let weights: Chances = sides.iter().map(|&to| Some((to, weigh(to)?.into()))).collect::<Option<_>>()?;
        let total: f64 = weights.iter().map(|side| side.1).sum();
        (total > 0.0).then(|| weights.iter().map(|&(to, weight)| (to, weight / total)).collect())
    };
    let leaves = |to| flow.loop_of(block).is_some_and(|around| !flow.contains(around, to));
    let evenly = |to| if leaves(to) { 1.0 / (GUESSED_TURNS - 1.0) } else { 1.0 };
    normalized(&weight)
        .or_else(|| normalized(&|to| Some(guess(block, to) * evenly(to))))
        .or_else(|| normalized(&|to| Some(evenly(to))))
        .unwrap_or_default()
}

struct Solver<'a> {
    flow: &'a Flow,
    chances: SecondaryMap<Block, Chances>,
    /// For the header of each loop that has been solved, its runs for each entry.
    turns: SecondaryMap<Block, f64>,
}

impl Solver<'_> {
    /// Sends one run from the first of the blocks through the others, and gives how much of it comes back.
    fn spread(&self, blocks: &[Block], runs: &mut SecondaryMap<Block, f64>) -> f64 {
        blocks.iter().for_each(|&block| runs[block] = 0.0);
        runs[blocks[0]] = 1.0;
        let mut again = 0.0;
        for &block in blocks {
            runs[block] *= self.turns[block];
            for &(to, chance) in &self.chances[block] {
                if to == blocks[0] {
                    again += runs[block] * chance;
                } else if !self.flow.is_back_edge(block, to) {
                    runs[to] += runs[block] * chance;
                }
            }
        }
        again
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Edge, Writer};
    use crate::model::{Kind, MethodId};

    /// The frequencies of the header, the body and the exit of a `while` loop with these weights.
    fn while_loop(weights: [Option<f32>; 2]) -> [f32; 3] {
        let mut writer = Writer::new(MethodId::from_u32(0), [Kind::Int].into_iter());
        let header = writer.graph.add_block();
        writer.terminate(Terminator::Goto(Edge::to(header)));
        writer.block = header;
        let (body, exit) = writer.branch(writer.graph.arguments()[0]);
        let mut graph = writer.graph;
        graph.blocks[body].terminator = Terminator::Goto(Edge::to(header));
        [graph.blocks[body].weight, graph.blocks[exit].weight] = weights;
        let frequency = frequencies(&graph, &Flow::of(&graph), |block| graph.blocks[block].weight, |_, _| 1.0);
        [header, body, exit].map(|block| frequency[block].round())
    }

    #[test]
    fn a_loop_turns_as_its_weights_say() {
        assert_eq!(while_loop([Some(4950.0), Some(50.0)]), [100.0, 99.0, 1.0]);
        assert_eq!(while_loop([Some(0.0), Some(50.0)]), [1.0, 0.0, 1.0]);
        assert_eq!(while_loop([Some(300.0), Some(0.0)]), [300.0, 300.0, 0.0]);
        assert_eq!(while_loop([Some(300.0), None]), [8.0, 7.0, 1.0]);
    }
}
