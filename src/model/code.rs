//! Linked bytecode: what the interpreter runs and the IR builder reads.
//!
//! It is the JVM's stack machine, `long` and `double` taking two slots as there. But operands are resolved, a
//! resolution that failed is an instruction that throws, branch targets are instruction indices, subroutines are
//! jumps, and `invokedynamic`, dynamic constants and signature-polymorphic calls are calls of synthetic methods.

use super::{BasicType, ClassId, Constant, FieldId, Kind, Literal, MethodId};

/// An index into [`Code::instructions`].
pub type Pc = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// The count of a shift is an `int` whatever is shifted, and is masked.
    Shl,
    Shr,
    Ushr,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Dispatch {
    /// No receiver. Initialises the method's holder.
    Static,
    /// Exactly this method, on a receiver that must not be null.
    Direct,
    /// The method that [`Program::select`](super::Program::select) gives for the receiver's class.
    Virtual,
    /// The same, for a method of an interface. The receiver must implement the method's holder.
    Interface,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Switch {
    /// In ascending order of key.
    pub cases: Vec<(i32, Pc)>,
    pub default: Pc,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Instruction {
    Nop,
    /// A number or null.
    Const(Constant),
    /// The interned string.
    String(Literal),
    /// The mirror. It does not initialise the class.
    Class(ClassId),
    /// Around a former subroutine, a slot may hold another kind on paths that never read it.
    Load(Kind, u16),
    /// Stores the top value, which takes `Kind::slots` slots. A former return address is an `Int` stored as `Ref`.
    Store(Kind, u16),
    Increment(u16, i16),
    /// `Byte` also stands for `boolean`.
    ArrayLoad(BasicType),
    ArrayStore(BasicType),
    ArrayLength,
    /// Drops this many slots.
    Pop(u8),
    /// Copies the top `slots` slots to beneath the `under` slots that lie below them.
    Dup {
        slots: u8,
        under: u8,
    },
    Swap,
    Binary(BinaryOp, Kind),
    Negate(Kind),
    /// From a numeric kind to a numeric type, as the `x2y` instructions do.
    Convert(Kind, BasicType),
    /// `lcmp`, `fcmpl` and their kin: -1, 0 or 1, and `unordered` for NaN.
    Compare {
        kind: Kind,
        unordered: i8,
    },
    /// Compares an `Int` with zero or a `Ref` with null.
    IfZero(Kind, Condition, Pc),
    /// Compares two `Int`s or two `Ref`s.
    If(Kind, Condition, Pc),
    Goto(Pc),
    Switch(&'static Switch),
    /// Narrows an `Int` to the method's result type, as `ireturn` does.
    Return(Kind),
    /// Static accesses initialise the field's holder.
    GetStatic(FieldId),
    PutStatic(FieldId),
    GetField(FieldId),
    PutField(FieldId),
    Invoke(Dispatch, MethodId),
    /// Calls the code address on top of the stack, an `Int`, with the arguments below it. The method only lends its
    /// argument and result kinds. Never runs at build time.
    InvokeAddress(MethodId),
    /// Initialises the class and allocates an instance.
    New(ClassId),
    /// Takes the array's own class. `multianewarray` has become a call.
    NewArray(ClassId),
    /// Initialises the class, and nothing else.
    Initialize(ClassId),
    Throw,
    CheckCast(ClassId),
    InstanceOf(ClassId),
    MonitorEnter,
    MonitorExit,
    /// Calls this static `()V` method, which throws a linkage error. Control never goes on.
    Fail(MethodId),
}

/// A row of the exception table, covering `start..end`. The first row that matches wins.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Handler {
    pub start: Pc,
    pub end: Pc,
    pub target: Pc,
    /// `None` catches everything.
    pub class: Option<ClassId>,
}

/// Where an instruction came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Position {
    pub bytecode_index: u16,
    /// Zero if unknown.
    pub line: u16,
}

#[derive(Clone, PartialEq, Debug, Default)]
pub struct Code {
    pub max_stack: usize,
    pub max_locals: usize,
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub positions: Vec<Position>,
    pub handlers: Vec<Handler>,
}
