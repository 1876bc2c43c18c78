//! The stored form of graphs and facts.

use javaot_abi::math::Function;

use super::Names;
use crate::cache::{stored_as, stored_enums, stored_structs};
use crate::ir::*;
use crate::model::{BasicType, BinaryOp, Constant, Kind, Position};
use crate::opt::facts::{Fact, Range, Type};

stored_as! {
    Value: u32 = Value::as_u32, Value::from_u32;
    Block: u32 = Block::as_u32, Block::from_u32;
}

stored_structs! { Names:
    Graph { method, entry, blocks, values, frames }
    BlockData { parameters, operations, terminator, cold, prefers_then, needs_no_poll, way, weight }
    Node { op, arguments, kind, frame }
    Edge { target, arguments }
    Frame { method, position, caller }
    Position { bytecode_index, line }
    Range { low, high }
    Type { class, is_exact, is_not_null }
}

stored_enums! { Names:
    Terminator {
        Goto(edge), Branch { condition, then, otherwise }, Switch { key, cases, default },
        Try { normal, exception, handler }, Return(value), Throw(value), Unreachable,
    }
    Op {
        Parameter, Caught, Const(constant), Binary(op), Negate, Convert(ty), Reinterpret, Math(op), Compare(comparison),
        CompareThreeWay { unordered }, Select, Vector(op), NullCheck, BoundsCheck, ZeroCheck, SizeCheck,
        CastCheck(class), StoreCheck, ImplementsCheck(class), InitCheck(class), InstanceOf(class), HasClass(class),
        KlassOf, GetClass, New(class), NewArray(class), NewDynamic, NewArrayDynamic, LoadField(field),
        StoreField(field), LoadStatic(field), StoreStatic(field), ArrayLength, LoadElement(ty), StoreElement(ty),
        LoadRaw(ty, order), StoreRaw(ty, order), Atomic(op, ty), Fence(order), MonitorEnter(offset),
        MonitorExit(offset), Call(callee), RuntimeThread, CurrentThread, ImageTable, KeepAlive, Probe(probe),
    }
    VectorOp {
        Load(ty, count, skipped), Store(ty, count, skipped), Splat(ty), Steps(step, skipped), Binary(op), Negate,
        Math(op), Convert(ty), Compare(comparison), Select, Lane(lane),
    }
    MathOp {
        Abs, Min, Max, Sqrt, Floor, Ceil, Rint, MultiplyHigh, UnsignedMultiplyHigh, BitCount, LeadingZeros,
        TrailingZeros, ReverseBytes, RotateLeft, CopySign, Fma, DivideUnsigned, RemainderUnsigned, Elementary(function),
    }
    Function { Sin, Cos, Tan, Exp, Log, Log10, Cbrt, Tanh, Pow }
    BinaryOp { Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr }
    Comparison { Eq, Ne, Lt, Ge, Gt, Le, Below, AboveOrEqual }
    MemoryOrder { Plain, Ordered, Volatile }
    AtomicOp { CompareExchange, Exchange, Add }
    Callee { Direct(method), Virtual(method), Interface(method), Native(method), Address }
    Probe {
        Way(method, way), Type, Class(class), Length, Counters { slot, size }, Add(index), Mark(index),
        Tally { slot, site },
    }
    Way { Entry, Taken(index), Skipped(index), Case(index, target) }
    Constant { Int(number), Long(number), Float(bits), Double(bits), Null, Object(object) }
    Kind { Int, Long, Float, Double, Ref, Void }
    BasicType { Boolean, Byte, Char, Short, Int, Long, Float, Double, Ref, Void }
    Fact { Unknown, Range(range), Null, Object(object) }
}
