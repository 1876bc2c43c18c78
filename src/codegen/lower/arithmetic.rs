//! Arithmetic, conversions and comparisons, with Java's results at the edges (JVMS 2.8, 6.5).

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value};
use javaot_abi::stubs;

use super::{Lowering, type_of};
use crate::ir::arithmetic::to_long;
use crate::ir::{Comparison, MathOp, Node, Op, VectorOp};
use crate::model::{BasicType, BinaryOp, Constant, Kind};

impl Lowering<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value, known_right: Option<Constant>) -> Value {
        if let Some(number @ (Constant::Int(_) | Constant::Long(_))) = known_right
            && let Some(result) = self.with_constant(op, left, to_long(number))
        {
            return result;
        }
        let ty = self.value_type(left).lane_type();
        match op {
            BinaryOp::Add if ty.is_float() => self.ins().fadd(left, right),
            BinaryOp::Sub if ty.is_float() => self.ins().fsub(left, right),
            BinaryOp::Mul if ty.is_float() => self.ins().fmul(left, right),
            BinaryOp::Div if ty.is_float() => self.ins().fdiv(left, right),
            BinaryOp::Rem if ty == F32 => self.call_c(stubs::FLOAT_REMAINDER, &[left, right], Kind::Float),
            BinaryOp::Rem if ty == F64 => self.call_c(stubs::DOUBLE_REMAINDER, &[left, right], Kind::Double),
            BinaryOp::Add => self.ins().iadd(left, right),
            BinaryOp::Sub => self.ins().isub(left, right),
            BinaryOp::Mul => self.ins().imul(left, right),
            BinaryOp::Div => self.wrapping_divide(left, right),
            BinaryOp::Rem => self.ins().srem(left, right),
            BinaryOp::And => self.ins().band(left, right),
            BinaryOp::Or => self.ins().bor(left, right),
            BinaryOp::Xor => self.ins().bxor(left, right),
            BinaryOp::Shl => self.ins().ishl(left, right),
            BinaryOp::Shr => self.ins().sshr(left, right),
            BinaryOp::Ushr => self.ins().ushr(left, right),
        }
    }

    /// x86-64 overwrites the left operand, so what stays the same round a loop should be on the right.
    pub(super) fn is_better_swapped(&self, op: BinaryOp, node: &Node) -> bool {
        matches!(op, BinaryOp::Add | BinaryOp::Mul)
            && matches!(self.graph.values[node.arguments[0]].op, Op::Const(_) | Op::Vector(VectorOp::Splat(_)))
    }

    /// Cranelift's `sdiv`, unlike its `srem`, traps on `MIN / -1`.
    fn wrapping_divide(&mut self, left: Value, right: Value) -> Value {
        let (by_minus_one, done) = (self.cold_block(), self.new_block());
        let is_minus_one = self.ins().icmp_imm_s(IntCC::Equal, right, -1);
        self.leave_if(is_minus_one, by_minus_one);
        let quotient = self.ins().sdiv(left, right);
        self.jump(done, &[quotient]);
        self.switch_to(by_minus_one);
        let negated = self.ins().ineg(left);
        self.jump(done, &[negated]);
        self.switch_to(done);
        self.parameter(done, self.value_type(left))
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        if self.value_type(value).lane_type().is_float() { self.ins().fneg(value) } else { self.ins().ineg(value) }
    }

    pub(super) fn convert(&mut self, value: Value, to: BasicType) -> Value {
        let (from, wide) = (self.value_type(value), type_of(to.kind()));
        let value = match (from, wide) {
            _ if from == wide => value,
            (I32, I64) => self.ins().sextend(I64, value),
            (I64, I32) => self.ins().ireduce(I32, value),
            (F32, F64) => self.ins().fpromote(F64, value),
            (F64, F32) => self.ins().fdemote(F32, value),
            (_, F32 | F64) => self.ins().fcvt_from_sint(wide, value),
            _ => self.ins().fcvt_to_sint_sat(wide, value),
        };
        match to {
            BasicType::Boolean => self.ins().band_imm_u(value, 1),
            BasicType::Byte | BasicType::Char | BasicType::Short => {
                let narrow = self.ins().ireduce(if to == BasicType::Byte { I8 } else { I16 }, value);
                self.widen(narrow, to)
            }
            _ => value,
        }
    }

    /// Extends the 8 or 16 bits of a narrow type to an `int`.
    pub(super) fn widen(&mut self, narrow: Value, ty: BasicType) -> Value {
        match ty {
            BasicType::Byte | BasicType::Short => self.ins().sextend(I32, narrow),
            _ => self.ins().uextend(I32, narrow),
        }
    }

    pub(super) fn reinterpret(&mut self, value: Value, to: Type) -> Value {
        if self.value_type(value) == to { value } else { self.ins().bitcast(to, MemFlagsData::new(), value) }
    }

    pub(super) fn math(&mut self, op: MathOp, operands: &[Value]) -> Value {
        let value = operands[0];
        let is_float = self.value_type(value).lane_type().is_float();
        let result = match op {
            MathOp::Abs if is_float => self.ins().fabs(value),
            MathOp::Min if is_float => self.ins().fmin(value, operands[1]),
            MathOp::Max if is_float => self.ins().fmax(value, operands[1]),
            MathOp::Abs => self.ins().iabs(value),
            MathOp::Min => self.ins().smin(value, operands[1]),
            MathOp::Max => self.ins().smax(value, operands[1]),
            MathOp::Sqrt => self.ins().sqrt(value),
            MathOp::Floor => self.ins().floor(value),
            MathOp::Ceil => self.ins().ceil(value),
            MathOp::Rint => self.ins().nearest(value),
            MathOp::MultiplyHigh => self.ins().smulhi(value, operands[1]),
            MathOp::UnsignedMultiplyHigh => self.ins().umulhi(value, operands[1]),
            MathOp::BitCount => self.ins().popcnt(value),
            MathOp::LeadingZeros => self.ins().clz(value),
            MathOp::TrailingZeros => self.ins().ctz(value),
            MathOp::ReverseBytes => self.ins().bswap(value),
            MathOp::RotateLeft => self.ins().rotl(value, operands[1]),
            MathOp::CopySign => self.ins().fcopysign(value, operands[1]),
            MathOp::Fma => self.ins().fma(value, operands[1], operands[2]),
            MathOp::DivideUnsigned | MathOp::RemainderUnsigned => {
                let ty = self.value_type(value);
                let one = self.ins().iconst(ty, 1);
                let divisor = self.ins().umax(operands[1], one);
                if op == MathOp::DivideUnsigned {
                    self.ins().udiv(value, divisor)
                } else {
                    self.ins().urem(value, divisor)
                }
            }
            MathOp::Elementary(function) => self.call_c(function.symbol(), operands, Kind::Double),
        };
        let is_count = matches!(op, MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros);
        if is_count { self.convert(result, BasicType::Int) } else { result }
    }

    /// Gives an `I8`, which Cranelift fuses with a branch or a selection.
    pub(super) fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        let (on_integers, on_floats) = match comparison {
            Comparison::Eq => (IntCC::Equal, FloatCC::Equal),
            Comparison::Ne => (IntCC::NotEqual, FloatCC::NotEqual),
            Comparison::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Comparison::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
            Comparison::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Comparison::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Comparison::Below => return self.ins().icmp(IntCC::UnsignedLessThan, left, right),
            Comparison::AboveOrEqual => return self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, left, right),
        };
        if self.value_type(left).lane_type().is_float() {
            self.ins().fcmp(on_floats, left, right)
        } else {
            self.ins().icmp(on_integers, left, right)
        }
    }

    pub(super) fn compare_three_way(&mut self, left: Value, right: Value, unordered: i8) -> Value {
        let is_float = self.value_type(left).is_float();
        let [above, below] = [(left, right, 1), (right, left, -1)].map(|(high, low, sign)| {
            if is_float && unordered == sign {
                self.ins().fcmp(FloatCC::UnorderedOrGreaterThan, high, low)
            } else {
                self.compare(Comparison::Gt, high, low)
            }
        });
        let difference = self.ins().isub(above, below);
        self.ins().sextend(I32, difference)
    }

    pub(super) fn select(&mut self, node: &Node, operands: &[Value]) -> Value {
        let condition = self.condition(operands[0]);
        let is_comparison = matches!(self.graph.values[node.arguments[0]].op, Op::Compare(_));
        match [1, 2].map(|side| self.graph.constant(node.arguments[side])) {
            [Some(Constant::Int(1)), Some(Constant::Int(0))] if is_comparison => operands[0],
            [Some(Constant::Int(0)), Some(Constant::Int(1))] => {
                let opposite = self.opposite(condition);
                self.ins().uextend(I32, opposite)
            }
            _ => self.ins().select(condition, operands[1], operands[2]),
        }
    }

    /// A value that is zero exactly if this `int` is: the comparison behind it, if there is one.
    pub(super) fn condition(&self, value: Value) -> Value {
        match self.definition(value) {
            Some(InstructionData::Unary { opcode: Opcode::Uextend, arg }) => arg,
            _ => value,
        }
    }

    pub(super) fn opposite(&mut self, condition: Value) -> Value {
        match self.definition(condition) {
            Some(InstructionData::IntCompare { cond, args, .. }) => {
                self.ins().icmp(cond.complement(), args[0], args[1])
            }
            Some(InstructionData::FloatCompare { cond, args, .. }) => {
                self.ins().fcmp(cond.complement(), args[0], args[1])
            }
            _ => self.ins().icmp_imm_s(IntCC::Equal, condition, 0),
        }
    }
}
