//! What the lowering must know about a graph before it starts: cold blocks, loops, and which references are live where.
//!
//! Only liveness is needed for correctness. The rest guides layout, and where references are kept.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Callee, Flow, Graph, Op, Terminator, Value, Values, live_references};
use crate::model::Kind;

#[derive(Default)]
pub struct Loop {
    /// Whether a block of it that is not cold calls Java code.
    pub has_call: bool,
    /// The references that its blocks use, the cold ones aside.
    pub used_references: FxHashSet<Value>,
}

pub struct Survey {
    pub flow: Flow,
    pub cold: EntitySet<Block>,
    /// By header.
    pub loops: FxHashMap<Block, Loop>,
    /// The references that are live on entry, in ascending order. The block's own parameters are not among them.
    pub live_in: SecondaryMap<Block, Values>,
    pub use_counts: SecondaryMap<Value, u32>,
    pub calls_java: bool,
}

/// Whether the collector may move what the value points to.
pub fn is_movable(graph: &Graph, value: Value) -> bool {
    let node = &graph.values[value];
    node.kind == Kind::Ref && !matches!(node.op, Op::Const(_))
}

fn is_java_call(op: Op) -> bool {
    matches!(op, Op::Call(callee) if !matches!(callee, Callee::Native(_)))
}

fn calls_java(graph: &Graph, block: Block) -> bool {
    graph.nodes(&[block]).any(|(_, node)| is_java_call(node.op))
}

/// Whether a value that is live at the start of the block may well meet a call before it is next used.
pub fn reaches_call(graph: &Graph, block: Block, value: Value) -> bool {
    let blocks = [block];
    let first = graph.nodes(&blocks).find(|(_, node)| node.arguments.contains(&value) || is_java_call(node.op));
    match first {
        Some((_, node)) => !node.arguments.contains(&value),
        None => !graph.blocks[block].terminator.uses().any(|used| used == value),
    }
}

impl Survey {
    pub fn new(graph: &Graph) -> Survey {
        let flow = Flow::of(graph);
        let mut survey = Survey {
            calls_java: flow.order.iter().any(|&block| calls_java(graph, block)),
            live_in: live_references(graph, &flow),
            flow,
            cold: EntitySet::new(),
            loops: FxHashMap::default(),
            use_counts: SecondaryMap::with_capacity(graph.values.len()),
        };
        survey.find_cold_blocks(graph);
        survey.describe_loops(graph);
        survey.flow.order.iter().flat_map(|&block| graph.uses(block)).for_each(|used| survey.use_counts[used] += 1);
        survey
    }

    /// Besides the marked blocks: those that must end in a throw, and those that only cold paths or exceptions reach.
    fn find_cold_blocks(&mut self, graph: &Graph) {
        for &block in self.flow.order.iter().rev() {
            let leads_to_cold = match &graph.blocks[block].terminator {
                Terminator::Return(_) => false,
                Terminator::Try { normal, .. } => self.cold.contains(normal.target),
                terminator => terminator.edges().all(|edge| self.cold.contains(edge.target)),
            };
            if leads_to_cold || graph.blocks[block].cold {
                self.cold.insert(block);
            }
        }
        for &block in &self.flow.order[1..] {
            let is_cold_edge = |&from: &Block| {
                self.cold.contains(from)
                    || matches!(&graph.blocks[from].terminator, Terminator::Try { normal, .. } if normal.target != block)
            };
            if self.flow.predecessors[block].iter().all(is_cold_edge) {
                self.cold.insert(block);
            }
        }
    }

    fn describe_loops(&mut self, graph: &Graph) {
        for found in &self.flow.loops {
            let description = self.loops.entry(found.header).or_default();
            for &block in self.flow.blocks(found).iter().filter(|&&block| !self.cold.contains(block)) {
                description.has_call |= calls_java(graph, block);
                description.used_references.extend(graph.uses(block).filter(|&value| is_movable(graph, value)));
            }
        }
    }
}
