//! Path splitting: keeps the usual path apart from the others for as long as it holds an object that it has made.
//!
//! Behind a guard, an inlined call such as `iterator()` gives a new object of a known class, and the general call gives
//! any. Where the two meet, the class is lost and the object must exist. So the other paths get a copy of the code in
//! which the object is live, and the usual path keeps the original to itself.

use rustc_hash::FxHashMap;

use super::heat::HOT;
use super::knowledge::Knowledge;
use super::loops::copy::{Replica, redirect, seal};
use super::outline::{Outline, size_of};
use super::{Unit, set_of};
use crate::ir::{self, Block, Callee, Graph, Op, Terminator, Value};

/// The most code that one split may copy, and that all of them may in one round of inlining.
const LARGEST: u32 = 400;
const BUDGET: u32 = 800;
/// The share of the arrivals that must bring such an object.
const USUAL: f32 = 0.5;

/// Needs a profile: without one, the other paths may be just as common.
pub fn split_paths(known: &Knowledge, unit: &mut Unit) {
    let (graph, mut room) = (&mut unit.graph, BUDGET);
    let heat = known.heat.of(graph.method);
    while known.world.measured.is_some() {
        let outline = Outline::new(known, graph);
        let is_hot_merge = |&&block: &&Block| heat * outline.frequency[block] >= HOT && !outline.flow.is_header(block);
        let mut merges = outline.flow.order.iter().filter(is_hot_merge);
        let Some(split) = merges.find_map(|&merge| plan(graph, &outline, merge, room.min(LARGEST))) else { return };
        if !seal(graph, &outline.flow, &split.region) {
            return;
        }
        let copy = Replica::new(graph, &split.region, FxHashMap::default());
        split.others.iter().for_each(|&from| redirect(graph, from, split.region[0], copy.entry()));
        room -= split.size;
        unit.is_unsettled = true;
    }
}

struct Split {
    /// It starts with the merge.
    region: Vec<Block>,
    size: u32,
    /// The predecessors that are to get the copy.
    others: Vec<Block>,
}

fn plan(graph: &Graph, outline: &Outline, merge: Block, room: u32) -> Option<Split> {
    let predecessors = &outline.flow.predecessors[merge];
    graph.blocks[merge].parameters.iter().enumerate().find_map(|(index, &object)| {
        let brought = |from: Block| match &graph.blocks[from].terminator {
            Terminator::Goto(edge) => {
                Some(graph.values[edge.arguments[index]].op).filter(|op| matches!(op, Op::New(_)))
            }
            _ => None,
        };
        let usual = *predecessors.iter().max_by(|&&a, &&b| outline.frequency[a].total_cmp(&outline.frequency[b]))?;
        let allocation = brought(usual).filter(|_| outline.frequency[usual] >= USUAL * outline.frequency[merge])?;
        let others: Vec<Block> =
            predecessors.iter().copied().filter(|&from| brought(from) != Some(allocation)).collect();
        let region = (!others.is_empty()).then(|| live_region(graph, outline, merge, object))?;
        let size = region.iter().map(|&block| 1 + size_of(graph, block)).sum();
        let usual_blocks = || region.iter().copied().filter(|&block| !outline.seldom.contains(block));
        (size <= room && !usual_blocks().any(|block| lets_escape(graph, block, object))).then_some(Split {
            region,
            size,
            others,
        })
    })
}

/// The merge and the blocks in which its parameter is live, which nothing else can lead to.
fn live_region(graph: &Graph, outline: &Outline, merge: Block, object: Value) -> Vec<Block> {
    let live = ir::live_references(graph, &outline.flow);
    let mut wanted = set_of([merge]);
    let later = outline.flow.order[outline.flow.place(merge)..].iter().copied();
    let region = later.filter(|&block| {
        let is_inside = wanted.contains(block) || live[block].contains(&object);
        if let (true, Terminator::Try { normal, .. }) = (is_inside, &graph.blocks[block].terminator) {
            wanted.insert(normal.target);
        }
        is_inside
    });
    region.collect()
}

/// A virtual call on the object will be inlined once its class is known.
fn lets_escape(graph: &Graph, block: Block, object: Value) -> bool {
    let is_let_go = |(_, node): (Value, &ir::Node)| match node.op {
        Op::Call(Callee::Direct(_) | Callee::Native(_) | Callee::Address) | Op::StoreStatic(_) => {
            node.arguments.contains(&object)
        }
        Op::Call(_) | Op::StoreField(_) | Op::StoreElement(_) => node.arguments[1..].contains(&object),
        _ => false,
    };
    graph.nodes(&[block]).any(is_let_go) || graph.blocks[block].terminator.operand() == Some(object)
}
