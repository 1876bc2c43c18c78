//! The SSA form: a control-flow graph of blocks with parameters, over an arena of typed values.
//!
//! Invariants:
//! - Java's checks are operations of their own. An access assumes that its checks stand before it, so nothing that
//!   touches memory or can trap moves above a check unless a pass proves that it may.
//! - An operation that [`Op::can_throw`] has a frame. It throws out of the method, unless it is the last one in a block
//!   that ends in [`Terminator::Try`].
//! - Every cycle is a loop with one header, and the normal successor of a `Try` has no other predecessor.
//! - An `Int` always holds the whole, extended value of a narrower type.
//! - Safepoint polls, stack checks, barriers and spills do not appear: the code generator adds them.

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::{Probe, Way};
use crate::model::{BasicType, BinaryOp, ClassId, Constant, FieldId, Kind, MethodId, Position};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FrameId(u32);
entity_impl!(FrameId, "frame");

pub type Values = SmallVec<Value, 4>;

/// A place in a method, and the inlined call that led there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Frame {
    pub method: MethodId,
    pub position: Position,
    pub caller: Option<FrameId>,
}

/// On floating-point values, `Below` and `AboveOrEqual` do not occur, and only `Ne` holds for NaN.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
    /// Unsigned.
    Below,
    AboveOrEqual,
}

/// Arithmetic beyond the bytecode's, with the meaning of the JDK method of the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MathOp {
    Abs,
    Min,
    Max,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    MultiplyHigh,
    UnsignedMultiplyHigh,
    /// These three give an `Int` whatever they count in.
    BitCount,
    LeadingZeros,
    TrailingZeros,
    ReverseBytes,
    /// The count is an `Int`.
    RotateLeft,
    CopySign,
    Fma,
    /// These two take a divisor of 0 for 1, so that they may be computed ahead of its check.
    DivideUnsigned,
    RemainderUnsigned,
    /// A call into the runtime.
    Elementary(javaot_abi::math::Function),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MemoryOrder {
    Plain,
    /// Opaque, acquire or release: never merged or moved, and no store-load fence.
    Ordered,
    Volatile,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AtomicOp {
    /// `(base, offset, expected, new)`
    CompareExchange,
    /// `(base, offset, new)`
    Exchange,
    /// `(base, offset, addend)`
    Add,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Callee {
    /// Exactly this method. Its class is initialised and its receiver is not null.
    Direct(MethodId),
    /// Through the vtable; the receiver is not null.
    Virtual(MethodId),
    /// Through the interface table; the receiver is not null and implements the method's holder. The builder leaves
    /// the [`Op::ImplementsCheck`] for that to the optimiser, which knows which calls remain.
    Interface(MethodId),
    /// The Rust native with this method's name.
    Native(MethodId),
    /// The Java code whose address is the last argument, an `Int`.
    Address,
}

/// In bytes.
pub const VECTOR_SIZE: u32 = 16;

/// A vector has the kind of its lanes, and never lives across a safepoint.
///
/// All the vectors of a loop use the same number of lanes, the first ones. A lane is as wide as its kind, unless there
/// are more than four: then it holds only the low bits of an `Int`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum VectorOp {
    /// `(array, index)`: this many elements, after skipping that many times as many.
    Load(BasicType, u8, u8),
    /// `(array, index, vector)`
    Store(BasicType, u8, u8),
    /// `(value)` in every lane.
    Splat(BasicType),
    /// The multiples of this `Int`, after skipping that many from zero.
    Steps(i32, u8),
    /// `(vector, vector)`, or `(vector, count)` for a shift.
    Binary(BinaryOp),
    Negate,
    Math(MathOp),
    Convert(BasicType),
    /// Gives a mask, for a selection between lanes of the same width.
    Compare(Comparison),
    Select,
    /// `(vector)`: one lane's value.
    Lane(u8),
}

/// Operands are given in parentheses.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// A block's parameter. The entry block's are the method's arguments.
    Parameter,
    /// What a [`Terminator::Try`] caught. It is in no block, and exists only along the handler's edge.
    Caught,
    /// In no block: a constant is available everywhere.
    Const(Constant),

    /// `(left, right)`. An integer divisor has been checked; `MIN / -1` wraps.
    Binary(BinaryOp),
    Negate,
    /// `(value)`, converted as by a Java cast.
    Convert(BasicType),
    /// `(value)`: the same bits as another kind.
    Reinterpret,
    Math(MathOp),
    /// `(left, right)` of any one kind, giving 0 or 1.
    Compare(Comparison),
    /// `(left, right)`, giving -1, 0 or 1, and `unordered` for NaN.
    CompareThreeWay {
        unordered: i8,
    },
    /// `(condition, if not zero, if zero)`
    Select,
    Vector(VectorOp),

    /// `(object)`
    NullCheck,
    /// `(index, length)`
    BoundsCheck,
    /// `(divisor)`
    ZeroCheck,
    /// `(length)` of an array to allocate.
    SizeCheck,
    /// `(object)`, which may be null.
    CastCheck(ClassId),
    /// `(array, value)`. The array is not null; the value may be.
    StoreCheck,
    /// `(receiver)`, not null, implements this interface.
    ImplementsCheck(ClassId),
    /// Initialises a class that the snapshot left to run time, unless that has happened.
    InitCheck(ClassId),

    /// `(object)`, giving 0 for null.
    InstanceOf(ClassId),
    /// `(object)`, not null: whether its class is exactly this one.
    HasClass(ClassId),
    /// `(object)`, not null: the address of its Klass, an `Int`.
    KlassOf,
    /// `(object)`, not null: the mirror of its class.
    GetClass,

    /// The class is initialised.
    New(ClassId),
    /// `(length)`, not negative. Takes the array's own class.
    NewArray(ClassId),
    /// `(Klass address)`
    NewDynamic,
    /// `(Klass address, length)`, not negative.
    NewArrayDynamic,

    /// `(object)`. Field accesses are volatile if the field is.
    LoadField(FieldId),
    /// `(object, value)`
    StoreField(FieldId),
    LoadStatic(FieldId),
    /// `(value)`
    StoreStatic(FieldId),
    /// `(array)`
    ArrayLength,
    /// `(array, index)`
    LoadElement(BasicType),
    /// `(array, index, value)`
    StoreElement(BasicType),
    /// `(base, offset)`: a reference, null for an absolute address, and a `Long`. May alias anything.
    LoadRaw(BasicType, MemoryOrder),
    /// `(base, offset, value)`
    StoreRaw(BasicType, MemoryOrder),
    /// A volatile update of an `Int`, `Long` or `Ref` at a raw address. Gives the old value.
    Atomic(AtomicOp, BasicType),
    /// No access moves across it. `Volatile` also orders earlier stores before later loads. `Plain` takes `(object)`,
    /// and only orders the stores to its final fields before later stores.
    Fence(MemoryOrder),

    /// `(object)`, not null, with the offset of its lock word if that is known.
    MonitorEnter(Option<u32>),
    MonitorExit(Option<u32>),
    /// `(arguments…)`
    Call(Callee),

    /// The address of the runtime's thread, a `Long`.
    RuntimeThread,
    /// The current `java.lang.Thread`.
    CurrentThread,
    /// `(index)`: the address of one of the image's tables, a `Long`.
    ImageTable,
    /// `(object)` stays reachable up to here. With null and a frame, it marks where a source line starts.
    KeepAlive,
    Probe(Probe),
}

impl Op {
    /// Whether it can throw, which is also whether it can reach a safepoint.
    pub fn can_throw(self) -> bool {
        match self {
            Op::Call(callee) => !matches!(callee, Callee::Native(_)),
            Op::New(_) | Op::NewArray(_) | Op::NewDynamic | Op::NewArrayDynamic => true,
            Op::MonitorExit(_) => true,
            _ => self.is_check(),
        }
    }

    pub fn is_check(self) -> bool {
        matches!(
            self,
            Op::NullCheck
                | Op::BoundsCheck
                | Op::ZeroCheck
                | Op::SizeCheck
                | Op::CastCheck(_)
                | Op::StoreCheck
                | Op::ImplementsCheck(_)
                | Op::InitCheck(_)
        )
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub arguments: Values,
    /// `Void` if it gives no value.
    pub kind: Kind,
    /// Present on whatever can throw, call or block.
    pub frame: Option<FrameId>,
}

/// A jump, with a value for each parameter of its target.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Edge {
    pub target: Block,
    pub arguments: Values,
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub enum Terminator {
    Goto(Edge),
    /// Takes `then` if the `Int` is not zero.
    Branch {
        condition: Value,
        then: Edge,
        otherwise: Edge,
    },
    /// Cases are in ascending order of key.
    Switch {
        key: Value,
        cases: Vec<(i32, Edge)>,
        default: Edge,
    },
    /// Takes `handler` if the block's last operation throws. What that operation gives or proves holds only along
    /// `normal`; `exception`, an [`Op::Caught`], exists only along `handler`.
    Try {
        normal: Edge,
        exception: Value,
        handler: Edge,
    },
    Return(Option<Value>),
    /// Throws a reference that is not null out of the method.
    Throw(Value),
    /// Follows a call that never returns.
    #[default]
    Unreachable,
}

/// The edges of a terminator, by shared or by mutable reference.
macro_rules! edges {
    ($terminator:expr, $iter:ident) => {{
        let (cases, first, second) = match $terminator {
            Terminator::Goto(edge) => (None, Some(edge), None),
            Terminator::Branch { then, otherwise, .. } => (None, Some(then), Some(otherwise)),
            Terminator::Switch { cases, default, .. } => (Some(cases), Some(default), None),
            Terminator::Try { normal, handler, .. } => (None, Some(normal), Some(handler)),
            Terminator::Return(_) | Terminator::Throw(_) | Terminator::Unreachable => (None, None, None),
        };
        cases.into_iter().flat_map(|cases| cases.$iter().map(|(_, edge)| edge)).chain(first).chain(second)
    }};
}

impl Terminator {
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        edges!(self, iter)
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        edges!(self, iter_mut)
    }

    /// The value that it tests, returns or throws.
    pub fn operand(&self) -> Option<Value> {
        match *self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { key: value, .. } => Some(value),
            Terminator::Throw(value) => Some(value),
            Terminator::Return(value) => value,
            Terminator::Goto(_) | Terminator::Try { .. } | Terminator::Unreachable => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub parameters: Values,
    pub operations: Vec<Value>,
    pub terminator: Terminator,
    /// Rarely runs, so it is placed out of line.
    pub cold: bool,
    /// It ends in a branch whose `then` side is the one to place next.
    pub prefers_then: bool,
    /// A loop header whose loop ends soon enough to need no safepoint poll.
    pub needs_no_poll: bool,
    /// In a graph as it was built: the way through the bytecode that starts here.
    pub way: Option<Way>,
    /// For a side of a branch or switch: how often a profile saw it taken. Only its ratio to the other sides counts, and
    /// only if they all have one.
    pub weight: Option<f32>,
}

/// One method. Blocks that the entry does not reach, and values in no reachable block, are garbage.
#[derive(Clone, Debug)]
pub struct Graph {
    pub method: MethodId,
    /// No edge leads to it.
    pub entry: Block,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, Node>,
    pub frames: PrimaryMap<FrameId, Frame>,
}

impl Graph {
    pub fn constant(&self, value: Value) -> Option<Constant> {
        match self.values[value].op {
            Op::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        super::flow::reverse_postorder(self.blocks.len(), self.entry, |block| self.successors(block))
    }
}
