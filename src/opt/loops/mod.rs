//! The passes that reshape loops, by copying their blocks.
//!
//! None of them moves a check or lets one fail anywhere else. Where a pass wants a loop with less in it, it puts a copy
//! in front, behind tests that make the copy safe. The original does the turns that are left, and all the throwing.

pub(super) mod copy;
mod pen;
mod plan;
mod polls;
mod rotate;
mod shape;
mod unroll;
mod unswitch;
mod vectorize;
mod version;

pub use self::polls::excuse_polls;
pub use self::rotate::rotate_loops;
pub use self::unroll::unroll_short_loops;
pub use self::unswitch::unswitch_loops;
pub use self::vectorize::vectorize_loops;
pub use self::version::version_loops;
use super::knowledge::Knowledge;
use super::outline::Outline;
use super::{Unit, dead_code, rewrite};
use crate::ir::{Block, Graph, Loop};

/// Each change costs a new outline, so this bounds the time as well as the growth.
const MOST_CHANGED: usize = 24;

/// Every cycle has an edge to a block that was made no later than its source.
fn may_loop(graph: &Graph) -> bool {
    graph.blocks.keys().any(|block| graph.successors(block).any(|successor| successor <= block))
}

/// Offers `change` each innermost loop that has this much heat, the hottest first. Answers whether it took any.
fn change_hot_loops(
    known: &Knowledge,
    unit: &mut Unit,
    least_heat: f32,
    mut change: impl FnMut(&mut Unit, &Outline, &Loop) -> bool,
) -> bool {
    if !may_loop(&unit.graph) {
        return false;
    }
    let (mut outline, heat) = (Outline::new(known, &unit.graph), known.heat.of(unit.graph.method));
    let is_hot = |&header: &Block| heat * outline.frequency[header] >= least_heat && !outline.seldom.contains(header);
    let innermost = outline.flow.loops.iter().filter(|found| found.is_innermost);
    let mut headers: Vec<Block> = innermost.map(|found| found.header).filter(is_hot).collect();
    headers.sort_by(|&first, &second| outline.frequency[second].total_cmp(&outline.frequency[first]));
    let mut changes = 0;
    for header in headers {
        if let Some(found) = outline.flow.loop_of(header).filter(|found| found.header == header)
            && changes < MOST_CHANGED
            && change(unit, &outline, found)
        {
            changes += 1;
            outline = Outline::new(known, &unit.graph);
        }
    }
    if changes > 0 {
        dead_code::prune(known, &mut unit.graph);
    }
    changes > 0
}

fn simplify_copies(known: &Knowledge, unit: &mut Unit) {
    unit.is_unsettled = true;
    rewrite::simplify(known, unit);
}
