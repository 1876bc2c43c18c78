//! Takes the safepoint poll out of a small loop that moves along an array on every turn.
//!
//! Such a loop lasts no longer than a few copies of that array would. The rewrite excuses loops with a small constant
//! bound. Any other keeps its poll, but for the strips of its fast version.

use super::may_loop;
use super::shape::Shape;
use crate::ir::{Node, Op};
use crate::opt::Unit;
use crate::opt::knowledge::Knowledge;
use crate::opt::outline::Outline;

const LARGEST: u32 = 120;

pub fn excuse_polls(known: &Knowledge, unit: &mut Unit) {
    if !may_loop(&unit.graph) {
        return;
    }
    let outline = Outline::new(known, &unit.graph);
    for found in outline.flow.loops.iter().filter(|found| found.is_innermost) {
        let Some(shape) = Shape::new(known, &unit.graph, &outline, found) else { continue };
        let is_counter =
            |index| shape.parameters.contains(&index) && unit.inductions.get(&index).is_some_and(|it| it.is_counter);
        let moves_along = |node: &Node| {
            matches!(node.op, Op::LoadElement(_) | Op::StoreElement(_) | Op::LoadRaw(..) | Op::StoreRaw(..))
                && (shape.advances(node.arguments[1]) || is_counter(node.arguments[1]))
        };
        let mut certain = shape.blocks.iter().filter(|&&block| shape.is_on_every_turn(&outline.flow, block));
        let walks = certain.any(|&block| unit.graph.nodes(&[block]).any(|(_, node)| moves_along(node)));
        unit.graph.blocks[found.header].needs_no_poll |= walks && !shape.calls && shape.size <= LARGEST;
    }
}
