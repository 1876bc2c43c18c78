//! Appends operations and blocks to a finished graph.

use smallvec::SmallVec;

use crate::ir::{Block, Comparison, Edge, Graph, Node, Op, Terminator, Value, Values, arithmetic};
use crate::model::{BinaryOp, Constant, Kind};

pub struct Pen<'g> {
    pub graph: &'g mut Graph,
    pub block: Block,
}

impl Pen<'_> {
    pub fn put(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Value {
        let constants: Option<SmallVec<Constant, 2>> = arguments.iter().map(|&it| self.graph.constant(it)).collect();
        match constants.filter(|_| op.is_pure()).and_then(|constants| arithmetic::evaluate(op, &constants, kind)) {
            Some(result) => self.constant(result),
            None => self.graph.append(self.block, Node { op, arguments: arguments.into(), kind, frame: None }),
        }
    }

    pub fn kind(&self, value: Value) -> Kind {
        self.graph.values[value].kind
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.graph.add_value(Op::Const(constant), constant.kind())
    }

    pub fn int(&mut self, number: i32) -> Value {
        self.constant(Constant::Int(number))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        match (op, self.graph.constant(right).map(arithmetic::to_long)) {
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Ushr, Some(0)) | (BinaryOp::Mul, Some(1)) => left,
            _ => self.put(Op::Binary(op), &[left, right], self.kind(left)),
        }
    }

    /// The number takes the kind of `left`.
    pub fn with(&mut self, op: BinaryOp, left: Value, right: i32) -> Value {
        let right = if self.kind(left) == Kind::Long { Constant::Long(right.into()) } else { Constant::Int(right) };
        let right = self.constant(right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.put(Op::Compare(comparison), &[left, right], Kind::Int)
    }

    /// A new block that takes such values, and its parameters.
    pub fn block_for(&mut self, values: &[Value]) -> (Block, Values) {
        let block = self.graph.add_block();
        (block, values.iter().map(|&value| self.graph.add_parameter(block, self.kind(value))).collect())
    }

    /// Jumps to a block, and goes on writing there.
    pub fn jump(&mut self, target: Block, arguments: &[Value]) {
        self.graph.blocks[self.block].terminator = Terminator::Goto(Edge { target, arguments: arguments.into() });
        self.block = target;
    }

    /// Goes on in a new block if the condition holds, which it is taken to do `odds` times for each time that it jumps to
    /// the target instead.
    pub fn require(&mut self, condition: Value, odds: f32, target: Block, arguments: &[Value]) {
        if self.graph.constant(condition) == Some(Constant::Int(1)) {
            return;
        }
        let (then, otherwise) = (self.graph.add_block(), self.graph.add_block());
        (self.graph.blocks[then].weight, self.graph.blocks[otherwise].weight) = (Some(odds), Some(1.0));
        self.graph.blocks[self.block].terminator =
            Terminator::Branch { condition, then: Edge::to(then), otherwise: Edge::to(otherwise) };
        self.block = otherwise;
        self.jump(target, arguments);
        self.block = then;
    }

    /// Ends a turn of a loop: goes back to its header unless the counter has reached its end.
    pub fn repeat_until(&mut self, counter: Value, end: Value, header: Block, arguments: &[Value]) {
        let is_done = self.compare(Comparison::Eq, counter, end);
        self.require(is_done, 1.0 / 16.0, header, arguments);
    }
}
