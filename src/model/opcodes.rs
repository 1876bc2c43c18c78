//! The opcodes that refer to no constant, translated one for one.

use noak::reader::attributes::RawInstruction as Raw;

use super::{BasicType as T, BinaryOp as Op, Condition as C, Constant, Instruction, Instruction::*, Kind::*, Pc};

/// `target` gives the label at an offset from this instruction. Answers `None` for an opcode that needs linking.
pub(super) fn translate(raw: &Raw, target: impl Fn(i32) -> Pc) -> Option<Instruction> {
    let int = |value: i32| Const(Constant::Int(value));
    let float = |value: f32| Const(Constant::Float(value.to_bits()));
    let double = |value: f64| Const(Constant::Double(value.to_bits()));
    let near = |offset: i16| target(offset.into());

    macro_rules! locals {
        ($($make:ident $kind:ident: $short:ident $wide:ident $zero:ident $one:ident $two:ident $three:ident,)*) => {
            match *raw {
                $(
                    Raw::$short { index } => return Some($make($kind, index.into())),
                    Raw::$wide { index } => return Some($make($kind, index)),
                    Raw::$zero => return Some($make($kind, 0)),
                    Raw::$one => return Some($make($kind, 1)),
                    Raw::$two => return Some($make($kind, 2)),
                    Raw::$three => return Some($make($kind, 3)),
                )*
                _ => {}
            }
        };
    }
    locals! {
        Load Int: ILoad ILoadW ILoad0 ILoad1 ILoad2 ILoad3,
        Load Long: LLoad LLoadW LLoad0 LLoad1 LLoad2 LLoad3,
        Load Float: FLoad FLoadW FLoad0 FLoad1 FLoad2 FLoad3,
        Load Double: DLoad DLoadW DLoad0 DLoad1 DLoad2 DLoad3,
        Load Ref: ALoad ALoadW ALoad0 ALoad1 ALoad2 ALoad3,
        Store Int: IStore IStoreW IStore0 IStore1 IStore2 IStore3,
        Store Long: LStore LStoreW LStore0 LStore1 LStore2 LStore3,
        Store Float: FStore FStoreW FStore0 FStore1 FStore2 FStore3,
        Store Double: DStore DStoreW DStore0 DStore1 DStore2 DStore3,
        Store Ref: AStore AStoreW AStore0 AStore1 AStore2 AStore3,
    }

    macro_rules! arithmetic {
        ($($op:ident: $($opcode:ident $kind:ident)*,)*) => {
            match raw {
                $($(Raw::$opcode => return Some(Binary(Op::$op, $kind)),)*)*
                _ => {}
            }
        };
    }
    arithmetic! {
        Add: IAdd Int LAdd Long FAdd Float DAdd Double,
        Sub: ISub Int LSub Long FSub Float DSub Double,
        Mul: IMul Int LMul Long FMul Float DMul Double,
        Div: IDiv Int LDiv Long FDiv Float DDiv Double,
        Rem: IRem Int LRem Long FRem Float DRem Double,
        And: IAnd Int LAnd Long,
        Or: IOr Int LOr Long,
        Xor: IXor Int LXor Long,
        Shl: IShL Int LShL Long,
        Shr: IShR Int LShR Long,
        Ushr: IUShR Int LUShR Long,
    }

    Some(match *raw {
        Raw::Nop => Nop,
        Raw::AConstNull => Const(Constant::Null),
        Raw::IConstM1 => int(-1),
        Raw::IConst0 => int(0),
        Raw::IConst1 => int(1),
        Raw::IConst2 => int(2),
        Raw::IConst3 => int(3),
        Raw::IConst4 => int(4),
        Raw::IConst5 => int(5),
        Raw::LConst0 => Const(Constant::Long(0)),
        Raw::LConst1 => Const(Constant::Long(1)),
        Raw::FConst0 => float(0.0),
        Raw::FConst1 => float(1.0),
        Raw::FConst2 => float(2.0),
        Raw::DConst0 => double(0.0),
        Raw::DConst1 => double(1.0),
        Raw::BIPush { value } => int(value.into()),
        Raw::SIPush { value } => int(value.into()),
        Raw::IInc { index, value } => Increment(index.into(), value.into()),
        Raw::IIncW { index, value } => Increment(index, value),
        Raw::IALoad => ArrayLoad(T::Int),
        Raw::LALoad => ArrayLoad(T::Long),
        Raw::FALoad => ArrayLoad(T::Float),
        Raw::DALoad => ArrayLoad(T::Double),
        Raw::AALoad => ArrayLoad(T::Ref),
        Raw::BALoad => ArrayLoad(T::Byte),
        Raw::CALoad => ArrayLoad(T::Char),
        Raw::SALoad => ArrayLoad(T::Short),
        Raw::IAStore => ArrayStore(T::Int),
        Raw::LAStore => ArrayStore(T::Long),
        Raw::FAStore => ArrayStore(T::Float),
        Raw::DAStore => ArrayStore(T::Double),
        Raw::AAStore => ArrayStore(T::Ref),
        Raw::BAStore => ArrayStore(T::Byte),
        Raw::CAStore => ArrayStore(T::Char),
        Raw::SAStore => ArrayStore(T::Short),
        Raw::ArrayLength => ArrayLength,
        Raw::Pop => Pop(1),
        Raw::Pop2 => Pop(2),
        Raw::Swap => Swap,
        Raw::Dup => Dup { slots: 1, under: 0 },
        Raw::DupX1 => Dup { slots: 1, under: 1 },
        Raw::DupX2 => Dup { slots: 1, under: 2 },
        Raw::Dup2 => Dup { slots: 2, under: 0 },
        Raw::Dup2X1 => Dup { slots: 2, under: 1 },
        Raw::Dup2X2 => Dup { slots: 2, under: 2 },
        Raw::INeg => Negate(Int),
        Raw::LNeg => Negate(Long),
        Raw::FNeg => Negate(Float),
        Raw::DNeg => Negate(Double),
        Raw::I2L => Convert(Int, T::Long),
        Raw::I2F => Convert(Int, T::Float),
        Raw::I2D => Convert(Int, T::Double),
        Raw::I2B => Convert(Int, T::Byte),
        Raw::I2C => Convert(Int, T::Char),
        Raw::I2S => Convert(Int, T::Short),
        Raw::L2I => Convert(Long, T::Int),
        Raw::L2F => Convert(Long, T::Float),
        Raw::L2D => Convert(Long, T::Double),
        Raw::F2I => Convert(Float, T::Int),
        Raw::F2L => Convert(Float, T::Long),
        Raw::F2D => Convert(Float, T::Double),
        Raw::D2I => Convert(Double, T::Int),
        Raw::D2L => Convert(Double, T::Long),
        Raw::D2F => Convert(Double, T::Float),
        Raw::LCmp => Compare { kind: Long, unordered: 0 },
        Raw::FCmpL => Compare { kind: Float, unordered: -1 },
        Raw::FCmpG => Compare { kind: Float, unordered: 1 },
        Raw::DCmpL => Compare { kind: Double, unordered: -1 },
        Raw::DCmpG => Compare { kind: Double, unordered: 1 },
        Raw::IfEq { offset } => IfZero(Int, C::Eq, near(offset)),
        Raw::IfNe { offset } => IfZero(Int, C::Ne, near(offset)),
        Raw::IfLt { offset } => IfZero(Int, C::Lt, near(offset)),
        Raw::IfGe { offset } => IfZero(Int, C::Ge, near(offset)),
        Raw::IfGt { offset } => IfZero(Int, C::Gt, near(offset)),
        Raw::IfLe { offset } => IfZero(Int, C::Le, near(offset)),
        Raw::IfICmpEq { offset } => If(Int, C::Eq, near(offset)),
        Raw::IfICmpNe { offset } => If(Int, C::Ne, near(offset)),
        Raw::IfICmpLt { offset } => If(Int, C::Lt, near(offset)),
        Raw::IfICmpGe { offset } => If(Int, C::Ge, near(offset)),
        Raw::IfICmpGt { offset } => If(Int, C::Gt, near(offset)),
        Raw::IfICmpLe { offset } => If(Int, C::Le, near(offset)),
        Raw::IfACmpEq { offset } => If(Ref, C::Eq, near(offset)),
        Raw::IfACmpNe { offset } => If(Ref, C::Ne, near(offset)),
        Raw::IfNull { offset } => IfZero(Ref, C::Eq, near(offset)),
        Raw::IfNonNull { offset } => IfZero(Ref, C::Ne, near(offset)),
        Raw::Goto { offset } => Goto(near(offset)),
        Raw::GotoW { offset } => Goto(target(offset)),
        Raw::IReturn => Return(Int),
        Raw::LReturn => Return(Long),
        Raw::FReturn => Return(Float),
        Raw::DReturn => Return(Double),
        Raw::AReturn => Return(Ref),
        Raw::Return => Return(Void),
        Raw::AThrow => Throw,
        Raw::MonitorEnter => MonitorEnter,
        Raw::MonitorExit => MonitorExit,
        _ => return None,
    })
}
