//! Methods that are operations of the IR rather than calls.
//!
//! An intrinsic stands in for each call of its method, and is also the method's own body.

use javaot_abi::math::Function;
use javaot_abi::object::ARRAY_DATA_OFFSET;

use super::emitter::Emitter;
use crate::ir::{AtomicOp, Callee, Comparison, MathOp, MemoryOrder, Op, Value, Values};
use crate::model::{Architecture, BasicType, BinaryOp, Constant, Kind, Method, Program, Tier};

#[derive(Clone, Copy)]
pub enum Intrinsic {
    Nothing,
    /// The operation, on all the arguments.
    Plain(Op),
    /// The operation, on the arguments after the receiver.
    Unsafe(Op),
    CompareAndSet(BasicType),
    RotateRight,
    /// An unchecked access to the `char` with an index in a `byte[]`.
    Utf16(Op),
    NewArray,
    Boolean(bool),
}

impl Intrinsic {
    pub fn of(program: &Program, method: &Method) -> Option<Intrinsic> {
        use Intrinsic::*;
        let math = |op| Plain(Op::Math(op));
        Some(match (program.class(method.holder).name, method.name) {
            ("java/lang/Object", "<init>") | ("java/lang/Thread", "onSpinWait") => Nothing,
            ("java/lang/Object", "getClass") => Plain(Op::GetClass),
            ("java/lang/Thread", "currentThread" | "currentCarrierThread") => Plain(Op::CurrentThread),
            ("java/lang/Thread", "ensureMaterializedForStackWalk") => Plain(Op::KeepAlive),
            ("java/lang/ref/Reference", "reachabilityFence") => Plain(Op::KeepAlive),
            ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat") => Plain(Op::Reinterpret),
            ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble") => Plain(Op::Reinterpret),
            ("java/lang/StringUTF16", "getChar") => Utf16(Op::LoadRaw(BasicType::Char, MemoryOrder::Plain)),
            ("java/lang/StringUTF16", "putChar") => Utf16(Op::StoreRaw(BasicType::Char, MemoryOrder::Plain)),
            ("javaot/bulk/Tiers", "hasIntrinsics") => Boolean(program.target.uses(Tier::Intrinsic)),
            ("javaot/boot/BuildTarget", "isAArch64") => Boolean(program.target.architecture == Architecture::AArch64),
            ("javaot/bulk/Tiers", "hasStubs") => Boolean(program.target.uses(Tier::Stub)),
            ("jdk/internal/misc/Unsafe", _) => return of_unsafe(method),
            ("javaot/runtime/Intrinsics", name) => match name {
                "currentThread" => Plain(Op::RuntimeThread),
                "klassOf" => Plain(Op::KlassOf),
                "call" => Plain(Op::Call(Callee::Address)),
                "newInstance" => Plain(Op::NewDynamic),
                "newArray" => NewArray,
                "table" => Plain(Op::ImageTable),
                "isBelow" => Plain(Op::Compare(Comparison::Below)),
                "divideUnsigned" => math(MathOp::DivideUnsigned),
                "remainderUnsigned" => math(MathOp::RemainderUnsigned),
                _ => return None,
            },
            (class, name) => return of_arithmetic(class, name).filter(|_| program.target.uses(Tier::Intrinsic)),
        })
    }

    /// Gives the result, unless that is of kind `Void`. A receiver has been checked for null.
    pub fn expand(self, out: &mut Emitter, arguments: &[Value], kind: Kind) -> Option<Value> {
        let result = match self {
            Intrinsic::Nothing => return None,
            Intrinsic::Plain(op) => out.emit(op, arguments, kind),
            Intrinsic::Unsafe(op) => out.emit(op, &arguments[1..], kind),
            Intrinsic::Boolean(value) => out.int(value.into()),
            Intrinsic::CompareAndSet(ty) => {
                let old = out.emit(Op::Atomic(AtomicOp::CompareExchange, ty), &arguments[1..], ty.kind());
                out.emit(Op::Compare(Comparison::Eq), &[old, arguments[3]], kind)
            }
            Intrinsic::RotateRight => {
                let count = out.emit(Op::Negate, &arguments[1..], Kind::Int);
                out.emit(Op::Math(MathOp::RotateLeft), &[arguments[0], count], kind)
            }
            Intrinsic::Utf16(op) => {
                let mut operands = Values::from(arguments);
                operands[1] = out.emit(Op::Convert(BasicType::Long), &arguments[1..2], Kind::Long);
                for (op, by) in [(BinaryOp::Mul, 2), (BinaryOp::Add, ARRAY_DATA_OFFSET)] {
                    let by = out.constant(Constant::Long(by.into()));
                    operands[1] = out.emit(Op::Binary(op), &[operands[1], by], Kind::Long);
                }
                out.emit(op, &operands, kind)
            }
            Intrinsic::NewArray => {
                out.effect(Op::SizeCheck, &arguments[1..]);
                out.emit(Op::NewArrayDynamic, arguments, kind)
            }
        };
        (kind != Kind::Void).then_some(result)
    }
}

/// The methods that also have a body or a stub, for the later tiers.
fn of_arithmetic(class: &str, name: &str) -> Option<Intrinsic> {
    Some(Intrinsic::Plain(Op::Math(match (class, name) {
        ("java/lang/Math", "copySign") => MathOp::CopySign,
        ("java/lang/Math" | "java/lang/StrictMath", _) => match name {
            "abs" => MathOp::Abs,
            "min" => MathOp::Min,
            "max" => MathOp::Max,
            "sqrt" => MathOp::Sqrt,
            "floor" => MathOp::Floor,
            "ceil" => MathOp::Ceil,
            "rint" => MathOp::Rint,
            "multiplyHigh" => MathOp::MultiplyHigh,
            "unsignedMultiplyHigh" => MathOp::UnsignedMultiplyHigh,
            _ => return None,
        },
        ("java/lang/Integer" | "java/lang/Long", _) => match name {
            "bitCount" => MathOp::BitCount,
            "numberOfLeadingZeros" => MathOp::LeadingZeros,
            "numberOfTrailingZeros" => MathOp::TrailingZeros,
            "reverseBytes" => MathOp::ReverseBytes,
            "rotateLeft" => MathOp::RotateLeft,
            "rotateRight" => return Some(Intrinsic::RotateRight),
            _ => return None,
        },
        ("javaot/runtime/Libm", "fma") => MathOp::Fma,
        ("javaot/runtime/Libm", _) => MathOp::Elementary(Function::named(name)?),
        _ => return None,
    })))
}

/// `Unsafe` names its accessors by an action, a type and a memory order, as in `getIntVolatile`.
fn of_unsafe(method: &Method) -> Option<Intrinsic> {
    match method.name {
        "fullFence" => return Some(Intrinsic::Unsafe(Op::Fence(MemoryOrder::Volatile))),
        "loadFence" | "storeFence" | "loadLoadFence" | "storeStoreFence" => {
            return Some(Intrinsic::Unsafe(Op::Fence(MemoryOrder::Ordered)));
        }
        _ => {}
    }
    let [BasicType::Ref, BasicType::Ref, BasicType::Long, operands @ ..] = &*method.arguments else { return None };
    let ty = operands.first().copied().unwrap_or(method.result);
    let type_name = if ty == BasicType::Ref { "Reference" } else { ty.keyword() };
    // The first letter of a primitive type's keyword is a capital in the name.
    let (action, suffix) = method.name.split_once(&type_name[1..])?;
    let action = action.get(..action.len().checked_sub(1)?)?;
    let order = match suffix {
        "" | "Plain" | "Unaligned" => MemoryOrder::Plain,
        "Opaque" | "Acquire" | "Release" => MemoryOrder::Ordered,
        "Volatile" => MemoryOrder::Volatile,
        _ => return None,
    };
    let atomic = |op| Intrinsic::Unsafe(Op::Atomic(op, ty));
    Some(match (action, operands.len()) {
        ("get", 0) => Intrinsic::Unsafe(Op::LoadRaw(ty, order)),
        ("put", 1) => Intrinsic::Unsafe(Op::StoreRaw(ty, order)),
        // The JDK builds updates of the other types from these.
        _ if !matches!(ty, BasicType::Int | BasicType::Long | BasicType::Ref) => return None,
        ("compareAndSet" | "weakCompareAndSet", 2) => Intrinsic::CompareAndSet(ty),
        ("compareAndExchange", 2) => atomic(AtomicOp::CompareExchange),
        ("getAndSet", 1) => atomic(AtomicOp::Exchange),
        ("getAndAdd", 1) => atomic(AtomicOp::Add),
        _ => return None,
    })
}
