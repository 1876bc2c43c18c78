//! Lets a rewrite copy some blocks more than once: to thread a jump past a test that it decides, or to peel a loop.
//!
//! A value that such a block defines has several copies. If it is used elsewhere it is a *variable*: each path carries
//! its own copy in its state, and where paths meet, the copies become a parameter.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Rewriter;
use super::control::Source;
use crate::ir::{Block, Graph, Op, Terminator, Value, Values};
use crate::model::Kind;
use crate::opt::outline::Outline;
use crate::opt::set_of;

const MOST_THREADED_OPERATIONS: usize = 4;
/// How many blocks one jump may be threaded through.
const MOST_DEPTH: u32 = 6;

#[derive(Default)]
pub struct Duplication {
    /// The headers of loops whose first turn is copied on its own.
    pub peeled: EntitySet<Block>,
    /// How many blocks the current jump has been threaded through.
    pub depth: u32,
    threadable: EntitySet<Block>,
    variables: EntitySet<Value>,
}

impl Duplication {
    pub fn new(graph: &Graph, outline: &Outline, peeled: EntitySet<Block>) -> Duplication {
        let flow = &outline.flow;
        let is_small_merge = |&block: &Block| {
            flow.predecessors[block].len() > 1
                && !flow.is_header(block)
                && !outline.is_cold(block)
                && is_small(graph, block)
        };
        let threadable = set_of(flow.order.iter().copied().filter(is_small_merge));
        // For each value with several copies, the places in the order where its uses get the right one anyway.
        let mut reach = SecondaryMap::<Value, Option<(u32, u32)>>::new();
        for (place, &block) in flow.order.iter().enumerate() {
            let around = flow.loop_of(block).filter(|found| peeled.contains(found.header));
            let own = threadable.contains(block).then_some(place..place + 1);
            if let Some(places) = own.or(around.map(|found| found.blocks.clone())) {
                graph.blocks[block]
                    .values()
                    .for_each(|value| reach[value] = Some((places.start as u32, places.end as u32)));
            }
        }
        let mut variables = EntitySet::new();
        for (place, &block) in (0..).zip(&flow.order) {
            let is_beyond = |&used: &Value| reach[used].is_some_and(|(start, end)| !(start..end).contains(&place));
            variables.extend(graph.uses(block).filter(is_beyond));
        }
        Duplication { peeled, depth: 0, threadable, variables }
    }

    pub fn is_variable(&self, value: Value) -> bool {
        self.variables.contains(value)
    }
}

fn is_small(graph: &Graph, block: Block) -> bool {
    let data = &graph.blocks[block];
    let is_light = |op: Op| op.is_pure() || op.field().is_some() || matches!(op, Op::NullCheck | Op::CastCheck(_));
    match data.terminator {
        Terminator::Goto(_) => data.operations.is_empty(),
        Terminator::Branch { .. } | Terminator::Switch { .. } => {
            data.operations.len() <= MOST_THREADED_OPERATIONS
                && graph.nodes(&[block]).all(|(_, node)| is_light(node.op))
        }
        _ => false,
    }
}

impl Rewriter<'_> {
    /// Whether the current path should get its own copy of the block, because it knows where that leads.
    pub(super) fn can_thread(&mut self, source: &mut Source, block: Block, values: &[Value]) -> bool {
        if !source.duplication.threadable.contains(block) || source.duplication.depth == MOST_DEPTH {
            return false;
        }
        let graph = source.graph;
        let data = &graph.blocks[block];
        let Some(tested) = data.terminator.operand() else { return true };
        let mut on_this_path = |value: Value| match data.parameters.iter().position(|&parameter| parameter == value) {
            Some(index) => Some(values[index]),
            None => (!data.operations.contains(&value)).then(|| self.value(source, value)),
        };
        let node = &graph.values[tested];
        let is_decided = match on_this_path(tested) {
            Some(key) if matches!(data.terminator, Terminator::Switch { .. }) => self.range(key).single().is_some(),
            Some(condition) => self.truth(condition).is_some(),
            None => {
                let operands =
                    node.arguments.iter().map(|&argument| on_this_path(argument)).collect::<Option<Values>>();
                node.kind == Kind::Int && operands.is_some_and(|operands| self.decide(node.op, &operands).is_some())
            }
        };
        self.is_unsettled |= is_decided;
        is_decided
    }
}
