//! Partial escape analysis: keeps a new object as the values of its fields for as long as nothing needs its address.
//!
//! One walk follows each path with the state of its *virtual* objects, and allocates one where it escapes, after
//! Stadler, Würthinger and Mössenböck, "Partial Escape Analysis and Scalar Replacement for Java". The walk is
//! optimistic. Where that goes wrong (a loop lets an object escape, or the copies would not pay) it *refuses* the
//! allocation, which then stays where it is, and the walk is done again.
//!
//! Invariants:
//! - An object is allocated at most once on any path, and two names never stand for one virtual object.
//! - An allocation that moves may run out of memory only where that skips no handler: see [`objects::Mobility`].

mod merges;
mod objects;
mod operations;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::merges::{Arrival, Header};
use self::objects::{Mobility, Path};
use super::dead_code;
use super::knowledge::Knowledge;
use super::outline::Outline;
use crate::ir::{self, Block, Graph, Op, Terminator, Value, Values};
use crate::model::Constant;

const MOST_WALKS: usize = 8;
/// Each place where an object escapes gets a copy of its allocation.
const MOST_COPIES: u32 = 4;

/// The graph with fewer or later allocations, if it has any to work on. A rewrite should follow.
pub fn replace_objects(known: &Knowledge, graph: &Graph, outline: &Outline) -> Option<Graph> {
    let flow = &outline.flow;
    let mut candidates = FxHashMap::default();
    for &block in flow.order.iter().filter(|&&block| !outline.is_cold(block)) {
        let blocks = [block];
        let allocations = graph.nodes(&blocks).filter(|(_, node)| objects::is_candidate(known, graph, node));
        candidates.extend(allocations.map(|(value, _)| (value, outline.frequency[block])));
    }
    let mut live = None;
    for _ in 0..MOST_WALKS {
        if candidates.is_empty() {
            break;
        }
        let live = live.get_or_insert_with(|| ir::live_references(graph, flow));
        let mut walk = Walk::new(known, graph, outline, live, &candidates);
        flow.order.iter().for_each(|&block| walk.block(block));
        let Walk { mut graph, mut refused, copies, .. } = walk;
        for (origin, (count, frequency)) in copies {
            let pays = count == 1 || count <= MOST_COPIES && frequency < 0.9 * candidates[&origin];
            refused.extend((!pays).then_some(origin));
        }
        if refused.is_empty() {
            dead_code::prune(known, &mut graph);
            return Some(graph);
        }
        candidates.retain(|&origin, _| !refused.contains(origin));
    }
    None
}

struct Walk<'a> {
    known: &'a Knowledge<'a>,
    source: &'a Graph,
    outline: &'a Outline,
    live: &'a SecondaryMap<Block, Values>,
    /// The allocations that start as virtual objects, with their frequencies.
    candidates: &'a FxHashMap<Value, f32>,
    /// The source, edited in place, so that its values keep their numbers.
    graph: Graph,
    /// What stands for a value that is gone: another value, or the name of an object.
    aliases: SecondaryMap<Value, Option<Value>>,
    /// For each name, an allocation that gives the object's shape, and without which it would not be virtual.
    origins: SecondaryMap<Value, Option<Value>>,
    constants: FxHashMap<Constant, Value>,
    arrivals: FxHashMap<Block, Vec<Arrival>>,
    headers: FxHashMap<Block, Header>,
    /// For each origin, in how many places and how often it is allocated after all.
    copies: FxHashMap<Value, (u32, f32)>,
    refused: EntitySet<Value>,
}

impl<'a> Walk<'a> {
    fn new(
        known: &'a Knowledge,
        source: &'a Graph,
        outline: &'a Outline,
        live: &'a SecondaryMap<Block, Values>,
        candidates: &'a FxHashMap<Value, f32>,
    ) -> Walk<'a> {
        Walk {
            known,
            source,
            outline,
            live,
            candidates,
            graph: source.clone(),
            aliases: SecondaryMap::new(),
            origins: SecondaryMap::new(),
            constants: FxHashMap::default(),
            arrivals: FxHashMap::default(),
            headers: FxHashMap::default(),
            copies: FxHashMap::default(),
            refused: EntitySet::new(),
        }
    }

    fn block(&mut self, block: Block) {
        let data = &self.source.blocks[block];
        let mut path = Path::new(self.outline.frequency[block]);
        if block != self.source.entry {
            let Some(arrivals) = self.arrivals.remove(&block) else { return };
            path.objects = self.enter(block, arrivals);
        }
        let mut terminator = data.terminator.clone();
        for &value in &data.operations {
            let is_covered = matches!(terminator, Terminator::Try { .. }) && data.operations.last() == Some(&value);
            let stays = self.operation(&mut path, value, is_covered);
            if let Terminator::Try { normal, .. } = &terminator
                && is_covered
                && !stays
            {
                terminator = Terminator::Goto(normal.clone());
            }
        }
        terminator.replace_uses(|value| self.resolve(value));
        if let Terminator::Return(Some(value)) | Terminator::Throw(value) = &mut terminator {
            *value = self.materialize(&mut path, *value, Mobility::Late);
        }
        self.graph.blocks[block].operations = std::mem::take(&mut path.operations);
        self.graph.blocks[block].terminator = terminator.clone();
        for (index, edge) in terminator.edges().enumerate() {
            let frequency = path.frequency.min(self.outline.frequency[edge.target]);
            let path = Path { objects: path.objects.clone(), ..Path::new(frequency) };
            let arrival = Arrival { from: block, index, arguments: edge.arguments.clone(), path };
            if self.outline.flow.is_back_edge(block, edge.target) {
                self.close_loop(edge.target, arrival);
            } else {
                self.arrivals.entry(edge.target).or_default().push(arrival);
            }
        }
    }

    fn resolve(&self, value: Value) -> Value {
        self.aliases[value].unwrap_or(value)
    }

    fn constant(&mut self, constant: Constant) -> Value {
        *self.constants.entry(constant).or_insert_with(|| self.graph.add_value(Op::Const(constant), constant.kind()))
    }

    fn refuse(&mut self, name: Value) {
        self.refused.extend(self.origins[name]);
    }
}
