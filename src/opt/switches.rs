//! Tests for the cases that a profile shows to be commonest before a switch looks up the others.

use super::Unit;
use super::knowledge::Knowledge;
use crate::ir::{Block, Comparison, Edge, Graph, Node, Op, Terminator, Values};
use crate::model::{Constant, Kind};

/// A test costs every run that gets as far, so it must catch this share of them. It costs far less than the jump through
/// a table, and the CPU predicts what is left of that better.
const LEAST_CATCH: f32 = 0.2;
const MOST_TESTS: usize = 3;

pub fn order_cases(known: &Knowledge, unit: &mut Unit) {
    if known.world.measured.is_some() {
        for block in unit.graph.reverse_postorder() {
            (0..MOST_TESTS).try_fold(block, |block, _| test_first(&mut unit.graph, block));
        }
    }
}

/// Gives the block in which the rest of the switch now is, if a case has been taken out of it.
fn test_first(graph: &mut Graph, block: Block) -> Option<Block> {
    let Terminator::Switch { key, cases, default } = &graph.blocks[block].terminator else { return None };
    let mut sides: Vec<Block> = graph.successors(block).collect();
    sides.sort_unstable();
    let weigh = |side: &[Block]| Some((graph.blocks[side[0]].weight?, side[0], side.len()));
    let weighed: Vec<_> = sides.chunk_by(Block::eq).map(weigh).collect::<Option<_>>()?;
    let total: f32 = weighed.iter().map(|side| side.0).sum();
    let common = weighed.iter().filter(|&&(weight, _, keys)| weight > total * LEAST_CATCH && keys == 1);
    let &(weight, side, _) = common.max_by(|first, second| first.0.total_cmp(&second.0))?;

    let (key, mut cases, default) = (*key, cases.clone(), default.clone());
    let (case, then) = cases.remove(cases.iter().position(|case| case.1.target == side)?);
    let rest = graph.add_block();
    graph.blocks[rest].weight = Some((total - weight).max(0.0));
    graph.blocks[rest].terminator =
        if cases.is_empty() { Terminator::Goto(default) } else { Terminator::Switch { key, cases, default } };
    let arguments = Values::from([key, graph.add_value(Op::Const(Constant::Int(case)), Kind::Int)]);
    let condition =
        graph.append(block, Node { op: Op::Compare(Comparison::Eq), arguments, kind: Kind::Int, frame: None });
    graph.blocks[block].terminator = Terminator::Branch { condition, then, otherwise: Edge::to(rest) };
    Some(rest)
}
