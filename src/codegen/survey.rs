//! What the lowering must know about a graph before it starts: cold blocks, loops, and which references are live where.
//!
//! Only liveness is needed for correctness. The rest guides layout, and where references are kept.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Callee, Edge, Flow, Graph, Op, Terminator, Value, Values, VectorOp, live_references};
use crate::model::{BinaryOp, Constant, Kind};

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
    /// The parameters of loops that index arrays, and that each turn adds to. They are kept zero-extended.
    pub counters: EntitySet<Value>,
    /// How often each value is the index of an access.
    index_counts: SecondaryMap<Value, u32>,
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
            counters: EntitySet::new(),
            index_counts: SecondaryMap::new(),
            use_counts: SecondaryMap::with_capacity(graph.values.len()),
        };
        survey.find_cold_blocks(graph);
        survey.describe_loops(graph);
        survey.flow.order.iter().flat_map(|&block| graph.uses(block)).for_each(|used| survey.use_counts[used] += 1);
        survey.find_indices(graph);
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

    fn find_indices(&mut self, graph: &Graph) {
        for (_, node) in graph.nodes(&self.flow.order) {
            if matches!(
                node.op,
                Op::LoadElement(_) | Op::StoreElement(_) | Op::Vector(VectorOp::Load(..) | VectorOp::Store(..))
            ) {
                self.index_counts[node.arguments[1]] += 1;
            }
        }
        for found in &self.flow.loops {
            let latches = self.flow.predecessors[found.header].iter().filter(|&&from| self.flow.contains(found, from));
            let edges = || latches.clone().flat_map(|&latch| graph.blocks[latch].terminator.edges());
            for (place, &parameter) in graph.blocks[found.header].parameters.iter().enumerate() {
                // An addition of `int`s clears the upper half for nothing.
                let is_sum = |edge: &Edge| graph.values[edge.arguments[place]].op == Op::Binary(BinaryOp::Add);
                if self.index_counts[parameter] > 0 && edges().filter(|edge| edge.target == found.header).all(is_sum) {
                    self.counters.insert(parameter);
                }
            }
        }
    }

    /// If the value is another plus a small positive number, and only serves as an index: those two.
    pub fn displacement(&self, graph: &Graph, index: Value) -> Option<(Value, i32)> {
        let node = &graph.values[index];
        match (node.op, node.arguments.get(1).and_then(|&right| graph.constant(right))) {
            (Op::Binary(BinaryOp::Add), Some(Constant::Int(by @ 1..1024))) => {
                (self.use_counts[index] == self.index_counts[index]).then_some((node.arguments[0], by))
            }
            _ => None,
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
