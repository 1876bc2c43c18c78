//! Integer arithmetic with a constant, in cheaper instructions.
//!
//! Division follows Granlund and Montgomery, "Division by invariant integers using multiplication", section 5.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, Value};

use super::Lowering;
use crate::model::BinaryOp;

impl Lowering<'_> {
    /// Gives nothing where the plain instruction is best.
    pub(super) fn with_constant(&mut self, op: BinaryOp, value: Value, number: i64) -> Option<Value> {
        match op {
            BinaryOp::Mul => self.multiply_by_shifting(value, number),
            BinaryOp::Div if number != 0 => Some(self.divide(value, number)),
            BinaryOp::Rem if number != 0 => {
                let quotient = self.divide(value, number);
                let whole = self.multiply_by_shifting(quotient, number);
                let whole = whole.unwrap_or_else(|| self.ins().imul_imm_s(quotient, number));
                Some(self.ins().isub(value, whole))
            }
            BinaryOp::And => match self.definition(value)? {
                InstructionData::Unary { opcode: Opcode::Sextend, arg }
                    if number == (1 << self.value_type(arg).bits()) - 1 =>
                {
                    let ty = self.value_type(value);
                    Some(self.ins().uextend(ty, arg))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn multiply_by_shifting(&mut self, value: Value, factor: i64) -> Option<Value> {
        // One `lea` does 3, 5 and 9. A shift and a subtraction take two cycles, to a multiplication's three.
        let (power, extra) = match u32::try_from(factor).ok().filter(|&factor| (2..1 << 31).contains(&factor))? {
            factor if factor.is_power_of_two() => (factor, 0),
            factor @ (3 | 5 | 9) => (factor - 1, 1),
            factor if (factor + 1).is_power_of_two() => (factor + 1, -1),
            _ => return None,
        };
        let shifted = self.scale(value, power.ilog2());
        Some(match extra {
            0 => shifted,
            1 => self.ins().iadd(shifted, value),
            _ => self.ins().isub(shifted, value),
        })
    }

    fn divide(&mut self, value: Value, divisor: i64) -> Value {
        let (bits, size) = (i64::from(self.value_type(value).bits()), divisor.unsigned_abs());
        let log = i64::from(size.next_power_of_two().ilog2());
        let sign = self.ins().sshr_imm_u(value, bits - 1);
        let quotient = if size == 1 {
            value
        } else if size.is_power_of_two() {
            let bias = self.ins().ushr_imm_u(sign, bits - log);
            let biased = self.ins().iadd(value, bias);
            self.ins().sshr_imm_u(biased, log)
        } else {
            let floor =
                self.multiply_by_inverse(value, ((1u128 << (bits - 1 + log)) / u128::from(size) + 1) as i64, log);
            self.ins().isub(floor, sign)
        };
        if divisor < 0 { self.ins().ineg(quotient) } else { quotient }
    }

    /// The inverse is unsigned, as wide as the value, and has its highest bit set.
    fn multiply_by_inverse(&mut self, value: Value, inverse: i64, log: i64) -> Value {
        let inverse = self.ins().iconst(I64, inverse);
        if self.value_type(value) == I32 {
            let wide = self.ins().sextend(I64, value);
            let product = self.ins().imul(wide, inverse);
            let high = self.ins().sshr_imm_u(product, 31 + log);
            return self.ins().ireduce(I32, high);
        }
        let high = self.ins().smulhi(value, inverse);
        let high = self.ins().iadd(high, value);
        self.ins().sshr_imm_u(high, log - 1)
    }
}
