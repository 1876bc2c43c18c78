//! Operations on 128-bit vectors, which every target has.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};
use javaot_abi::object::ARRAY_DATA_OFFSET;

use super::memory::integer_type;
use super::{Lowering, type_of};
use crate::ir::{VECTOR_SIZE, VectorOp};
use crate::model::BasicType;

fn vector_type(ty: BasicType) -> Type {
    let lane = Some(type_of(ty.kind())).filter(|lane| lane.is_float()).unwrap_or(integer_type(ty));
    lane.by(VECTOR_SIZE / ty.size()).expect("there is a vector of each element type")
}

impl Lowering<'_> {
    pub(super) fn vector(&mut self, op: VectorOp, operands: &[Value]) -> Option<Value> {
        // Elements are not aligned to a vector's size.
        let flags = MemFlagsData::new().with_notrap();
        let place = |this: &mut Self, ty: BasicType, number: u8| {
            let index = this.ins().uextend(I64, operands[1]);
            (this.element_base(operands[0], index, ty), (ARRAY_DATA_OFFSET + u32::from(number) * VECTOR_SIZE) as i32)
        };
        Some(match op {
            VectorOp::Load(ty, number) => {
                let (base, offset) = place(self, ty, number);
                self.ins().load(vector_type(ty), flags, base, offset)
            }
            VectorOp::Store(ty, number) => {
                let (base, offset) = place(self, ty, number);
                self.ins().store(flags, operands[2], base, offset);
                return None;
            }
            VectorOp::Splat(ty) => {
                let lane = if ty.size() < 4 { self.ins().ireduce(integer_type(ty), operands[0]) } else { operands[0] };
                self.ins().splat(vector_type(ty), lane)
            }
            VectorOp::Binary(op) => self.binary(op, operands[0], operands[1], None),
            VectorOp::Sum => {
                let first = self.ins().extractlane(operands[0], 0);
                (1..self.value_type(operands[0]).lane_count() as u8).fold(first, |sum, lane| {
                    let term = self.ins().extractlane(operands[0], lane);
                    self.ins().iadd(sum, term)
                })
            }
        })
    }
}
