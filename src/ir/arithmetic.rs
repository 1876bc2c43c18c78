//! Java's arithmetic on constants, shared by the interpreter, the IR builder and the optimiser.
//!
//! Operands are of the kinds that the operation asks for; the callers have checked that.

use std::cmp::Ordering;

use super::{Comparison, MathOp, Op};
use crate::model::Constant::{Double, Float, Int, Long};
use crate::model::{BasicType, BinaryOp, Constant, Kind};

/// The value of an operation that only computes. `kind` is that of its result.
pub fn evaluate(op: Op, operands: &[Constant], kind: Kind) -> Option<Constant> {
    match (op, operands) {
        (Op::Binary(op), &[left, right]) => binary(op, left, right),
        (Op::Negate, &[value]) => Some(negate(value)),
        (Op::Convert(to), &[value]) => Some(convert(value, to)),
        (Op::Reinterpret, &[value]) => Some(reinterpret(value, kind)),
        (Op::Math(op), _) => math(op, operands),
        (Op::Compare(comparison), &[left, right]) => Some(Int(holds(comparison, left, right).into())),
        (Op::CompareThreeWay { unordered }, &[left, right]) => Some(Int(three_way(left, right, unordered))),
        _ => None,
    }
}

macro_rules! integer_binary {
    ($op:expr, $left:expr, $right:expr) => {
        match $op {
            BinaryOp::Div | BinaryOp::Rem if $right == 0 => return None,
            BinaryOp::Add => $left.wrapping_add($right),
            BinaryOp::Sub => $left.wrapping_sub($right),
            BinaryOp::Mul => $left.wrapping_mul($right),
            BinaryOp::Div => $left.wrapping_div($right),
            BinaryOp::Rem => $left.wrapping_rem($right),
            BinaryOp::And => $left & $right,
            BinaryOp::Or => $left | $right,
            BinaryOp::Xor => $left ^ $right,
            BinaryOp::Shl => $left.wrapping_shl($right as u32),
            BinaryOp::Shr => $left.wrapping_shr($right as u32),
            BinaryOp::Ushr => $left.cast_unsigned().wrapping_shr($right as u32).cast_signed(),
        }
    };
}

macro_rules! float_binary {
    ($op:expr, $left:expr, $right:expr) => {
        match $op {
            BinaryOp::Add => $left + $right,
            BinaryOp::Sub => $left - $right,
            BinaryOp::Mul => $left * $right,
            BinaryOp::Div => $left / $right,
            BinaryOp::Rem => $left % $right,
            _ => return None,
        }
    };
}

/// `None` for an integer division by zero.
pub fn binary(op: BinaryOp, left: Constant, right: Constant) -> Option<Constant> {
    Some(match (left, right) {
        (Int(left), Int(right)) => Int(integer_binary!(op, left, right)),
        (Long(left), Long(_) | Int(_)) => Long(integer_binary!(op, left, to_long(right))),
        (Float(left), Float(right)) => Float(float_binary!(op, f32::from_bits(left), f32::from_bits(right)).to_bits()),
        (Double(_), Double(_)) => Double(float_binary!(op, to_double(left), to_double(right)).to_bits()),
        _ => return None,
    })
}

pub fn negate(value: Constant) -> Constant {
    match value {
        Int(value) => Int(value.wrapping_neg()),
        Long(value) => Long(value.wrapping_neg()),
        Float(bits) => Float(bits ^ 1 << 31),
        Double(bits) => Double(bits ^ 1 << 63),
        Constant::Null | Constant::Object(_) => value,
    }
}

/// A number cast to `long`.
pub fn to_long(value: Constant) -> i64 {
    match value {
        Int(value) => value.into(),
        Long(value) => value,
        _ => to_double(value) as i64,
    }
}

fn to_double(value: Constant) -> f64 {
    match value {
        Int(value) => value.into(),
        Long(value) => value as f64,
        Float(bits) => f32::from_bits(bits).into(),
        Double(bits) => f64::from_bits(bits),
        Constant::Null | Constant::Object(_) => f64::NAN,
    }
}

/// A Java cast. To `boolean` it keeps the lowest bit, as a store does.
pub fn convert(value: Constant, to: BasicType) -> Constant {
    let int = || if let Long(value) = value { value as i32 } else { to_double(value) as i32 };
    match to {
        BasicType::Boolean => Int(int() & 1),
        BasicType::Byte => Int((int() as i8).into()),
        BasicType::Char => Int((int() as u16).into()),
        BasicType::Short => Int((int() as i16).into()),
        BasicType::Int => Int(int()),
        BasicType::Long => Long(to_long(value)),
        // Going through `double` would round a `long` twice.
        BasicType::Float => {
            Float(if let Long(value) = value { value as f32 } else { to_double(value) as f32 }.to_bits())
        }
        BasicType::Double => Double(to_double(value).to_bits()),
        BasicType::Ref | BasicType::Void => value,
    }
}

/// The same bits as another kind of the same size.
pub fn reinterpret(value: Constant, to: Kind) -> Constant {
    match (value, to) {
        (Int(bits), Kind::Float) => Float(bits as u32),
        (Long(bits), Kind::Double) => Double(bits as u64),
        (Float(bits), Kind::Int) => Int(bits as i32),
        (Double(bits), Kind::Long) => Long(bits as i64),
        _ => value,
    }
}

fn order(left: Constant, right: Constant) -> Option<Ordering> {
    match left.kind() {
        Kind::Int | Kind::Long => Some(to_long(left).cmp(&to_long(right))),
        Kind::Float | Kind::Double => to_double(left).partial_cmp(&to_double(right)),
        Kind::Ref | Kind::Void => (left == right).then_some(Ordering::Equal),
    }
}

/// -1, 0 or 1, and `unordered` for NaN.
pub fn three_way(left: Constant, right: Constant, unordered: i8) -> i32 {
    order(left, right).map_or(unordered.into(), |order| order as i32)
}

pub fn holds(comparison: Comparison, left: Constant, right: Constant) -> bool {
    let order = order(left, right);
    match comparison {
        Comparison::Eq => order.is_some_and(Ordering::is_eq),
        Comparison::Ne => order.is_none_or(Ordering::is_ne),
        Comparison::Lt => order.is_some_and(Ordering::is_lt),
        Comparison::Ge => order.is_some_and(Ordering::is_ge),
        Comparison::Gt => order.is_some_and(Ordering::is_gt),
        Comparison::Le => order.is_some_and(Ordering::is_le),
        // Sign extension keeps the unsigned order of two `int`s.
        Comparison::Below => (to_long(left) as u64) < to_long(right) as u64,
        Comparison::AboveOrEqual => to_long(left) as u64 >= to_long(right) as u64,
    }
}

macro_rules! integer_math {
    ($op:expr, $wrap:ident, $unsigned:ty, $value:expr, $second:expr) => {
        match $op {
            MathOp::Abs => $wrap($value.wrapping_abs()),
            MathOp::BitCount => Int($value.count_ones() as i32),
            MathOp::LeadingZeros => Int($value.leading_zeros() as i32),
            MathOp::TrailingZeros => Int($value.trailing_zeros() as i32),
            MathOp::DivideUnsigned | MathOp::RemainderUnsigned => {
                let (dividend, divisor) = ($value.cast_unsigned(), (to_long($second) as $unsigned).max(1));
                $wrap(if $op == MathOp::DivideUnsigned { dividend / divisor } else { dividend % divisor }.cast_signed())
            }
            MathOp::ReverseBytes => $wrap($value.swap_bytes()),
            MathOp::RotateLeft => $wrap($value.rotate_left(to_long($second) as u32)),
            _ => return None,
        }
    };
}

pub fn math(op: MathOp, operands: &[Constant]) -> Option<Constant> {
    let (&first, &last) = (operands.first()?, operands.last()?);
    let double = |function: fn(f64) -> f64| Double(function(to_double(first)).to_bits());
    Some(match (op, first) {
        (MathOp::Min | MathOp::Max, _) => {
            let first_is_less = match order(first, last) {
                None => return Some(if to_double(first).is_nan() { first } else { last }),
                Some(Ordering::Equal) => to_double(first).is_sign_negative(),
                Some(order) => order.is_lt(),
            };
            if first_is_less == (op == MathOp::Min) { first } else { last }
        }
        (MathOp::MultiplyHigh, Long(left)) => Long(((i128::from(left) * i128::from(to_long(last))) >> 64) as i64),
        (MathOp::UnsignedMultiplyHigh, Long(left)) => {
            Long(((u128::from(left as u64) * u128::from(to_long(last) as u64)) >> 64) as i64)
        }
        (MathOp::Abs, Float(bits)) => Float(f32::from_bits(bits).abs().to_bits()),
        (MathOp::Abs, Double(_)) => double(f64::abs),
        (MathOp::CopySign, _) => match (first, last) {
            (Float(bits), Float(sign)) => Float(f32::from_bits(bits).copysign(f32::from_bits(sign)).to_bits()),
            _ => Double(to_double(first).copysign(to_double(last)).to_bits()),
        },
        (MathOp::Fma, _) => match *operands {
            [Float(a), Float(b), Float(c)] => {
                Float(f32::from_bits(a).mul_add(f32::from_bits(b), f32::from_bits(c)).to_bits())
            }
            [a, b, c] => Double(to_double(a).mul_add(to_double(b), to_double(c)).to_bits()),
            _ => return None,
        },
        (MathOp::Elementary(function), _) => Double(function.apply(to_double(first), to_double(last)).to_bits()),
        (MathOp::Sqrt, Double(_)) => double(f64::sqrt),
        (MathOp::Floor, Double(_)) => double(f64::floor),
        (MathOp::Ceil, Double(_)) => double(f64::ceil),
        (MathOp::Rint, Double(_)) => double(f64::round_ties_even),
        (_, Int(value)) => integer_math!(op, Int, u32, value, last),
        (_, Long(value)) => integer_math!(op, Long, u64, value, last),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn double(value: f64) -> Constant {
        Double(value.to_bits())
    }

    #[test]
    fn integers_wrap_and_mask_as_in_java() {
        assert_eq!(binary(BinaryOp::Div, Int(i32::MIN), Int(-1)), Some(Int(i32::MIN)));
        assert_eq!(binary(BinaryOp::Rem, Long(7), Long(0)), None);
        assert_eq!(binary(BinaryOp::Ushr, Int(-1), Int(60)), Some(Int(15)));
        assert_eq!(binary(BinaryOp::Shl, Long(1), Int(-1)), Some(Long(i64::MIN)));
        assert!(holds(Comparison::Below, Int(5), Int(-1)));
    }

    #[test]
    fn casts_saturate_and_round_once() {
        assert_eq!(convert(double(f64::NAN), BasicType::Int), Int(0));
        assert_eq!(convert(double(1e30), BasicType::Byte), Int(-1));
        assert_eq!(convert(Long((1 << 60) + (1 << 36) + 1), BasicType::Float), Float(0x5d80_0001));
    }

    #[test]
    fn nan_and_negative_zero_keep_their_meaning() {
        assert!(!holds(Comparison::Ge, double(f64::NAN), double(0.0)));
        assert!(holds(Comparison::Ne, double(f64::NAN), double(f64::NAN)));
        assert_eq!(math(MathOp::Min, &[double(0.0), double(-0.0)]), Some(double(-0.0)));
        assert_eq!(math(MathOp::Max, &[double(-0.0), double(0.0)]), Some(double(0.0)));
        assert_eq!(math(MathOp::Max, &[double(1.0), double(f64::NAN)]), Some(double(f64::NAN)));
    }
}
