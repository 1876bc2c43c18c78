//! Simpler forms of pure operations, and the ranges of their results.
//!
//! Cranelift does the strength reduction that needs no context. The rules here either use what is known of the operands
//! or bring equal values into one form. Floating-point arithmetic is only ever evaluated.

use smallvec::SmallVec;

use super::Rewriter;
use crate::ir::{Comparison, MathOp, Op, Value, arithmetic};
use crate::model::{BasicType, BinaryOp, Constant, Kind};
use crate::opt::facts::{Fact, Range};

fn is_integral(kind: Kind) -> bool {
    matches!(kind, Kind::Int | Kind::Long)
}

fn is_signed(comparison: Comparison) -> bool {
    !matches!(comparison, Comparison::Below | Comparison::AboveOrEqual)
}

fn bits(kind: Kind) -> i64 {
    if kind == Kind::Int { 32 } else { 64 }
}

/// All ones, from the highest bit of a number that is not negative downwards.
fn ones_up_to(number: i64) -> i64 {
    u64::MAX.checked_shr(number.leading_zeros()).unwrap_or(0) as i64
}

impl Rewriter<'_> {
    pub(super) fn simplify(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Option<Value> {
        let graph = &self.writer.graph;
        let constants: Option<SmallVec<Constant, 2>> = arguments.iter().map(|&it| graph.constant(it)).collect();
        if let Some(result) = constants.and_then(|constants| arithmetic::evaluate(op, &constants, kind)) {
            return Some(self.constant(result));
        } else if let Some(holds) = self.decide(op, arguments) {
            return Some(self.number(holds.into(), Kind::Int));
        }
        match (op, arguments) {
            (Op::Binary(op), &[left, right]) if is_integral(kind) => self.simplify_binary(op, left, right, kind),
            (Op::Convert(to), &[value]) if is_integral(kind) => self.simplify_conversion(value, to),
            (Op::Compare(comparison), &[left, right]) => self.simplify_comparison(comparison, left, right),
            (Op::Math(op @ (MathOp::Min | MathOp::Max)), &[left, right]) if is_integral(kind) => {
                let left_is_less = self.compare(Comparison::Le, left, right)?;
                Some(if left_is_less == (op == MathOp::Min) { left } else { right })
            }
            (Op::Math(MathOp::Abs), &[value]) if is_integral(kind) => (self.range(value).low >= 0).then_some(value),
            (Op::ArrayLength, &[array]) => match self.node(array).op {
                Op::NewArray(_) | Op::NewArrayDynamic => self.node(array).arguments.last().copied(),
                _ => {
                    let length = self.known.heap.array_length(self.writer.graph.object(array)?)?;
                    Some(self.number(length.into(), kind))
                }
            },
            (Op::GetClass, &[object]) => {
                let mirror = self.known.mirror(self.fact(object).exact_class()?)?;
                Some(self.constant(Constant::Object(mirror)))
            }
            (Op::InstanceOf(class), &[object]) => {
                let null = self.known.hierarchy.is_instance(self.fact(object), class)?.then(|| self.zero(Kind::Ref))?;
                Some(self.compute(Op::Compare(Comparison::Ne), &[object, null], kind))
            }
            _ => None,
        }
    }

    fn with_number(&mut self, op: BinaryOp, left: Value, right: i64, kind: Kind) -> Value {
        let right = self.number(right, if op.is_shift() { Kind::Int } else { kind });
        self.compute(Op::Binary(op), &[left, right], kind)
    }

    /// The other operand and the number, if the value is this operation with a constant.
    pub(super) fn split(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        let node = Some(self.node(value)).filter(|node| node.op == Op::Binary(op) && is_integral(node.kind))?;
        Some((node.arguments[0], arithmetic::to_long(self.writer.graph.constant(node.arguments[1])?)))
    }

    fn simplify_binary(&mut self, op: BinaryOp, left: Value, right: Value, kind: Kind) -> Option<Value> {
        use BinaryOp::*;
        let Some(number) = self.writer.graph.constant(right).map(arithmetic::to_long) else {
            let is_constant = self.writer.graph.constant(left).is_some();
            let sum = Some(self.node(left)).filter(|node| node.op == Op::Binary(Add)).map(|node| &node.arguments[..]);
            return match (op, sum) {
                (Add | Mul | And | Or | Xor, _) if is_constant => {
                    Some(self.compute(Op::Binary(op), &[right, left], kind))
                }
                (Or | Xor | Add, _) if left != right => {
                    self.rotation(left, right, kind).or_else(|| self.rotation(right, left, kind))
                }
                (Sub | Xor, _) if left == right => Some(self.zero(kind)),
                (And | Or, _) if left == right => Some(left),
                (Sub, Some(&[first, second])) if first == right => Some(second),
                (Sub, Some(&[first, second])) if second == right => Some(first),
                _ => None,
            };
        };
        let range = self.range(left);
        let divides_by_shifting = range.low >= 0 && number > 0 && number.count_ones() == 1;
        match (op, number) {
            (Add | Sub | Or | Xor, 0) | (Mul | Div, 1) | (And, -1) => Some(left),
            (Shl | Shr | Ushr, _) if number % bits(kind) == 0 => Some(left),
            (Mul | And, 0) => Some(right),
            (Sub, _) => Some(self.with_number(Add, left, number.wrapping_neg(), kind)),
            (Add, _) => self
                .split(left, Add)
                .map(|(inner, first)| self.with_number(Add, inner, first.wrapping_add(number), kind)),
            (And, _) if range.low >= 0 && ones_up_to(range.high) & !number == 0 => Some(left),
            (Div, _) if divides_by_shifting => Some(self.with_number(Shr, left, number.trailing_zeros().into(), kind)),
            (Rem, _) if divides_by_shifting => Some(self.with_number(And, left, number - 1, kind)),
            _ => None,
        }
    }

    /// What two shifts of one value give together, if one keeps the bits that the other loses.
    fn rotation(&mut self, high: Value, low: Value, kind: Kind) -> Option<Value> {
        let ((value, left), (other, right)) = (self.split(high, BinaryOp::Shl)?, self.split(low, BinaryOp::Ushr)?);
        let count = (value == other && (left + right) % bits(kind) == 0).then(|| self.node(high).arguments[1])?;
        Some(self.compute(Op::Math(MathOp::RotateLeft), &[value, count], kind))
    }

    fn simplify_conversion(&mut self, value: Value, to: BasicType) -> Option<Value> {
        let node = self.node(value);
        match (node.kind, node.op) {
            (Kind::Int, _) if to.kind() == Kind::Int => {
                self.range(value).is_within(Range::of_type(to)).then_some(value)
            }
            (Kind::Long, Op::Convert(_)) if to == BasicType::Int => {
                Some(node.arguments[0]).filter(|&narrow| self.node(narrow).kind == Kind::Int)
            }
            _ => None,
        }
    }

    fn simplify_comparison(&mut self, comparison: Comparison, left: Value, right: Value) -> Option<Value> {
        use Comparison::*;
        let graph = &self.writer.graph;
        if graph.constant(left).is_some() && graph.constant(right).is_none() && is_signed(comparison) {
            return Some(self.compute(Op::Compare(comparison.mirrored()), &[right, left], Kind::Int));
        }
        let (node, constant) = (self.node(left), graph.constant(right)?);
        match (comparison, constant) {
            (_, Constant::Int(0)) if matches!(node.op, Op::CompareThreeWay { .. }) && is_signed(comparison) => {
                let operands = [node.arguments[0], node.arguments[1]];
                is_integral(self.node(operands[0]).kind)
                    .then(|| self.compute(Op::Compare(comparison), &operands, Kind::Int))
            }
            (Ne, Constant::Int(0)) | (Eq, Constant::Int(1)) if self.range(left) == Range::BOOLEAN => Some(left),
            (Eq, Constant::Object(mirror)) if node.op == Op::GetClass => {
                let class =
                    self.known.heap.mirrored_class(mirror).filter(|it| self.known.world.instantiated.contains(it))?;
                Some(self.compute(Op::HasClass(class), &[node.arguments[0]], Kind::Int))
            }
            (Ne, Constant::Object(_)) if node.op == Op::GetClass => {
                let is_equal = self.simplify_comparison(Eq, left, right)?;
                Some(self.with_number(BinaryOp::Xor, is_equal, 1, Kind::Int))
            }
            _ => None,
        }
    }

    pub(super) fn fact_of_result(&self, op: Op, arguments: &[Value], kind: Kind) -> Fact {
        match op {
            Op::GetClass => Fact::instance(self.known.program.known.class),
            _ if is_integral(kind) => self.range_of_result(op, arguments, kind).map_or(Fact::Unknown, Fact::Range),
            _ => Fact::Unknown,
        }
    }

    fn range_of_result(&self, op: Op, arguments: &[Value], kind: Kind) -> Option<Range> {
        let range = |index: usize| self.range(arguments[index]);
        match op {
            Op::Compare(_) | Op::InstanceOf(_) | Op::HasClass(_) => Some(Range::BOOLEAN),
            Op::CompareThreeWay { .. } => Some(Range::new(-1, 1)),
            Op::ArrayLength => Some(self.lengths_of(arguments[0])),
            Op::Math(MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros) => {
                Some(Range::new(0, bits(self.node(arguments[0]).kind)))
            }
            Op::Math(MathOp::Min) => range(0).combine(range(1), kind, |left, right| Some(left.min(right))),
            Op::Math(MathOp::Max) => range(0).combine(range(1), kind, |left, right| Some(left.max(right))),
            Op::Negate => Range::new(0, 0).combine(range(0), kind, i64::checked_sub),
            Op::Convert(to) => {
                let kept = is_integral(self.node(arguments[0]).kind).then(|| range(0));
                Some(kept.filter(|kept| kept.is_within(Range::of_type(to))).unwrap_or(Range::of_type(to)))
            }
            Op::Binary(op) => range_of_binary(op, range(0), range(1), kind),
            _ => None,
        }
    }
}

fn range_of_binary(op: BinaryOp, left: Range, right: Range, kind: Kind) -> Option<Range> {
    let count = right.single().map(|count| count & (bits(kind) - 1)).map(|count| Range::new(count, count));
    let are_natural = left.low >= 0 && right.low >= 0;
    match op {
        BinaryOp::Add => left.combine(right, kind, i64::checked_add),
        BinaryOp::Sub => left.combine(right, kind, i64::checked_sub),
        BinaryOp::Mul => left.combine(right, kind, i64::checked_mul),
        BinaryOp::Div if right.low > 0 => left.combine(right, kind, i64::checked_div),
        BinaryOp::Rem if right.low >= 0 && right.high > 0 => {
            Some(Range::new(if left.low >= 0 { 0 } else { 1 - right.high }, right.high - 1))
        }
        BinaryOp::And => {
            [left, right].iter().filter(|it| it.low >= 0).map(|it| it.high).min().map(|high| Range::new(0, high))
        }
        BinaryOp::Or | BinaryOp::Xor if are_natural => Some(Range::new(0, ones_up_to(left.high | right.high))),
        BinaryOp::Shl => left.combine(count?, kind, |value, count| i64::try_from(i128::from(value) << count).ok()),
        BinaryOp::Ushr if left.low < 0 => {
            let count = count.filter(|count| count.low > 0)?.low;
            Some(Range::new(0, ((1u64 << (bits(kind) - count)) - 1) as i64))
        }
        BinaryOp::Shr | BinaryOp::Ushr => {
            left.combine(count.unwrap_or(Range::new(0, bits(kind) - 1)), kind, |value, count| Some(value >> count))
        }
        _ => None,
    }
}
