//! Appends blocks and operations to a new graph. The builder and the optimiser both write through it.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::{Block, BlockData, Edge, FrameId, Graph, Node, Op, Terminator, Value, Values};
use crate::model::{Constant, Kind, MethodId};

pub struct Writer {
    pub graph: Graph,
    /// Where operations go.
    pub block: Block,
    constants: FxHashMap<Constant, Value>,
}

impl Writer {
    /// Starts in an entry block with parameters of these kinds.
    pub fn new(method: MethodId, arguments: impl Iterator<Item = Kind>) -> Writer {
        let mut blocks = PrimaryMap::new();
        let entry = blocks.push(BlockData::default());
        let mut graph = Graph { method, entry, blocks, values: PrimaryMap::new(), frames: PrimaryMap::new() };
        for kind in arguments {
            graph.add_parameter(entry, kind);
        }
        Writer { graph, block: entry, constants: FxHashMap::default() }
    }

    /// Equal constants are one value.
    pub fn constant(&mut self, constant: Constant) -> Value {
        *self.constants.entry(constant).or_insert_with(|| self.graph.add_value(Op::Const(constant), constant.kind()))
    }

    pub fn append(&mut self, op: Op, arguments: &[Value], kind: Kind, frame: Option<FrameId>) -> Value {
        self.graph.append(self.block, Node { op, arguments: Values::from(arguments), kind, frame })
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.graph.blocks[self.block].terminator = terminator;
    }

    /// Ends the block with a branch to two new ones.
    pub fn branch(&mut self, condition: Value) -> (Block, Block) {
        let (then, otherwise) = (self.graph.add_block(), self.graph.add_block());
        self.terminate(Terminator::Branch { condition, then: Edge::to(then), otherwise: Edge::to(otherwise) });
        (then, otherwise)
    }

    /// Ends the block so that it catches what its last operation throws. Gives the new block for the normal case, the
    /// new block for the exception, and the exception there.
    pub fn catch(&mut self) -> (Block, Block, Value) {
        let (normal, landing) = (self.graph.add_block(), self.graph.add_block());
        let exception = self.graph.add_value(Op::Caught, Kind::Ref);
        let handler = Edge { target: landing, arguments: Values::from([exception]) };
        self.terminate(Terminator::Try { normal: Edge::to(normal), exception, handler });
        (normal, landing, self.graph.add_parameter(landing, Kind::Ref))
    }
}
