//! Questions about operations and graphs, and the smallest edits.

use super::{Block, BlockData, Callee, Comparison, Edge, Graph, Node, Op, Terminator, Value, Values};
use crate::model::{BinaryOp, ClassId, Condition, Constant, FieldId, Kind, MethodId, ObjectId};

impl From<Condition> for Comparison {
    fn from(condition: Condition) -> Comparison {
        match condition {
            Condition::Eq => Comparison::Eq,
            Condition::Ne => Comparison::Ne,
            Condition::Lt => Comparison::Lt,
            Condition::Ge => Comparison::Ge,
            Condition::Gt => Comparison::Gt,
            Condition::Le => Comparison::Le,
        }
    }
}

impl Comparison {
    /// What holds when this does not, NaN aside.
    pub fn negated(self) -> Comparison {
        use Comparison::*;
        self.partner([(Eq, Ne), (Lt, Ge), (Gt, Le), (Below, AboveOrEqual)])
    }

    /// The same test with its operands exchanged. Not for the unsigned ones.
    pub fn mirrored(self) -> Comparison {
        use Comparison::*;
        self.partner([(Lt, Gt), (Le, Ge)])
    }

    fn partner<const N: usize>(self, pairs: [(Comparison, Comparison); N]) -> Comparison {
        let mut both_ways = pairs.into_iter().flat_map(|(first, second)| [(first, second), (second, first)]);
        both_ways.find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }
}

impl BinaryOp {
    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr)
    }
}

impl Callee {
    pub fn method(self) -> Option<MethodId> {
        match self {
            Callee::Direct(method) | Callee::Virtual(method) | Callee::Interface(method) | Callee::Native(method) => {
                Some(method)
            }
            Callee::Address => None,
        }
    }
}

impl Op {
    pub fn needs_frame(self) -> bool {
        self.can_throw() || matches!(self, Op::Call(_) | Op::MonitorEnter(_))
    }

    /// Whether it has no effect, and the same operands always give the same value. It may still rely on a check.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(self, Binary(_) | Negate | Convert(_) | Reinterpret | Math(_) | Compare(_) | CompareThreeWay { .. })
            || matches!(self, Select | InstanceOf(_) | HasClass(_) | KlassOf | GetClass | ArrayLength)
            || matches!(self, RuntimeThread | ImageTable)
    }

    /// The class that it names.
    pub fn class(self) -> Option<ClassId> {
        match self {
            Op::CastCheck(class) | Op::ImplementsCheck(class) | Op::InitCheck(class) => Some(class),
            Op::InstanceOf(class) | Op::HasClass(class) | Op::New(class) | Op::NewArray(class) => Some(class),
            _ => None,
        }
    }

    /// The field that it reads or writes.
    pub fn field(self) -> Option<FieldId> {
        match self {
            Op::LoadField(field) | Op::StoreField(field) | Op::LoadStatic(field) | Op::StoreStatic(field) => {
                Some(field)
            }
            _ => None,
        }
    }
}

impl Node {
    pub fn gives_value(&self) -> bool {
        self.kind != Kind::Void
    }
}

impl Edge {
    /// An edge to a block without parameters.
    pub fn to(target: Block) -> Edge {
        Edge { target, arguments: Values::new() }
    }
}

impl Terminator {
    /// Its operand, and the arguments of its edges.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operand().into_iter().chain(self.edges().flat_map(|edge| edge.arguments.iter().copied()))
    }

    pub fn replace_uses(&mut self, replace: impl Fn(Value) -> Value) {
        if let Terminator::Branch { condition: operand, .. }
        | Terminator::Switch { key: operand, .. }
        | Terminator::Throw(operand)
        | Terminator::Return(Some(operand)) = self
        {
            *operand = replace(*operand);
        }
        self.edges_mut().flat_map(|edge| &mut edge.arguments).for_each(|argument| *argument = replace(*argument));
    }
}

impl BlockData {
    /// A handler goes with the operation that it covers.
    pub fn remove_operations(&mut self, is_removed: impl Fn(Value) -> bool) {
        if let Terminator::Try { normal, .. } = &self.terminator
            && self.operations.last().is_none_or(|&last| is_removed(last))
        {
            self.terminator = Terminator::Goto(normal.clone());
        }
        self.operations.retain(|&value| !is_removed(value));
    }

    /// Its parameters, and then its operations.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.parameters.iter().chain(&self.operations).copied()
    }
}

impl Graph {
    pub fn arguments(&self) -> &[Value] {
        &self.blocks[self.entry].parameters
    }

    pub fn object(&self, value: Value) -> Option<ObjectId> {
        if let Some(Constant::Object(object)) = self.constant(value) { Some(object) } else { None }
    }

    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.blocks[block].terminator.edges().map(|edge| edge.target)
    }

    /// The operations of these blocks, in order.
    pub fn nodes<'a>(&'a self, blocks: &'a [Block]) -> impl Iterator<Item = (Value, &'a Node)> {
        blocks.iter().flat_map(|&block| &self.blocks[block].operations).map(|&value| (value, &self.values[value]))
    }

    /// Every value that the block uses.
    pub fn uses(&self, block: Block) -> impl Iterator<Item = Value> {
        let data = &self.blocks[block];
        let operands = data.operations.iter().flat_map(|&value| self.values[value].arguments.iter().copied());
        operands.chain(data.terminator.uses())
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn append(&mut self, block: Block, node: Node) -> Value {
        let value = self.values.push(node);
        self.blocks[block].operations.push(value);
        value
    }

    /// A value without operands that is in no block.
    pub fn add_value(&mut self, op: Op, kind: Kind) -> Value {
        self.values.push(Node { op, arguments: Values::new(), kind, frame: None })
    }

    pub fn add_parameter(&mut self, block: Block, kind: Kind) -> Value {
        let parameter = self.add_value(Op::Parameter, kind);
        self.blocks[block].parameters.push(parameter);
        parameter
    }
}
