//! Operations on 128-bit vectors, which every target has.

use cranelift_codegen::ir::types::{F32, F32X4, F64, F64X2, I8X16, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{Endianness, InstBuilder, MemFlagsData, Type, Value};
use javaot_abi::object::ARRAY_DATA_OFFSET;

use super::memory::integer_type;
use super::{Lowering, type_of};
use crate::ir::{Node, VECTOR_SIZE, VectorOp};
use crate::model::BasicType;

fn vector_type(ty: BasicType) -> Type {
    let lane = Some(type_of(ty.kind())).filter(|lane| lane.is_float()).unwrap_or(integer_type(ty));
    lane.by(VECTOR_SIZE / ty.size()).expect("there is a vector of each element type")
}

/// The integer that holds the elements of a vector that is not full.
fn part_type(ty: BasicType, count: u8) -> Option<Type> {
    let size = ty.size() * u32::from(count);
    Type::int_with_byte_size(size as u16).filter(|_| size < VECTOR_SIZE)
}

impl Lowering<'_> {
    pub(super) fn vector(&mut self, op: VectorOp, node: &Node, operands: &[Value]) -> Option<Value> {
        Some(match op {
            VectorOp::Load(ty, count, number) => {
                let (base, offset) = self.vector_place(node, operands, ty, count * number);
                self.load_vector(base, offset, ty, count)
            }
            VectorOp::Store(ty, count, number) => {
                let (base, offset) = self.vector_place(node, operands, ty, count * number);
                let stored = part_type(ty, count).map_or(operands[2], |part| self.pack(operands[2], ty.size(), part));
                self.ins().store(MemFlagsData::new().with_notrap(), stored, base, offset);
                return None;
            }
            VectorOp::Splat(ty) => {
                let lane = if ty.size() < 4 { self.ins().ireduce(integer_type(ty), operands[0]) } else { operands[0] };
                self.ins().splat(vector_type(ty), lane)
            }
            VectorOp::Steps(stride, skipped) => {
                let lanes = (i32::from(skipped)..).take(4).flat_map(|lane| (lane * stride).to_le_bytes());
                self.vector_constant(I32X4, &lanes.collect::<Vec<u8>>())
            }
            VectorOp::Binary(op) => self.binary(op, operands[0], operands[1], None),
            VectorOp::Negate => self.negate(operands[0]),
            VectorOp::Math(op) => self.math(op, operands),
            VectorOp::Convert(to) => self.convert_lanes(operands[0], to),
            VectorOp::Compare(comparison) => self.compare(comparison, operands[0], operands[1]),
            VectorOp::Select => {
                let mask = self.as_lanes(operands[0], self.value_type(operands[1]));
                self.ins().bitselect(mask, operands[1], operands[2])
            }
            VectorOp::Lane(lane) => self.ins().extractlane(operands[0], lane),
        })
    }

    fn vector_place(&mut self, node: &Node, operands: &[Value], ty: BasicType, skipped: u8) -> (Value, i32) {
        let (base, offset) = self.element_place(node, operands, ty);
        (base, offset + (ARRAY_DATA_OFFSET + u32::from(skipped) * ty.size()) as i32)
    }

    fn load_vector(&mut self, base: Value, offset: i32, ty: BasicType, count: u8) -> Value {
        // Elements are not aligned to a vector's size.
        let flags = MemFlagsData::new().with_notrap();
        let Some(part) = part_type(ty, count) else { return self.ins().load(vector_type(ty), flags, base, offset) };
        let bits = self.ins().load(part, flags, base, offset);
        let bits = if part.bytes() < 4 { self.ins().uextend(I32, bits) } else { bits };
        let vector = if part == I64 { I64X2 } else { I32X4 };
        let vector = self.ins().scalar_to_vector(vector, bits);
        let mut vector = self.as_lanes(vector, vector_type(ty));
        while self.value_type(vector).lane_bits() < 32 {
            let is_signed = matches!(ty, BasicType::Byte | BasicType::Short);
            vector = if is_signed { self.ins().swiden_low(vector) } else { self.ins().uwiden_low(vector) };
        }
        vector
    }

    /// The low bytes of the first lanes, side by side.
    fn pack(&mut self, vector: Value, size: u32, part: Type) -> Value {
        let packed = self.keep_low_bytes(vector, size);
        let parts = self.as_lanes(packed, part.by(VECTOR_SIZE / part.bytes()).expect("a part divides a vector"));
        self.ins().extractlane(parts, 0)
    }

    fn keep_low_bytes(&mut self, vector: Value, size: u32) -> Value {
        let width = self.value_type(vector).lane_type().bytes();
        if width == size {
            return vector;
        }
        let sources = (0..VECTOR_SIZE).map(|byte| ((byte / size * width + byte % size) % VECTOR_SIZE) as u8);
        let sources = self.cursor.func.dfg.immediates.push(sources.collect());
        let bytes = self.as_lanes(vector, I8X16);
        self.ins().shuffle(bytes, bytes, sources)
    }

    fn convert_lanes(&mut self, vector: Value, to: BasicType) -> Value {
        let (from, wide) = (self.value_type(vector).lane_type(), type_of(to.kind()));
        match (from, wide) {
            (I32, I32) if to.size() < 4 => {
                let count = self.int(32 - 8 * to.size());
                let high = self.ins().ishl(vector, count);
                if to == BasicType::Char { self.ins().ushr(high, count) } else { self.ins().sshr(high, count) }
            }
            (I32, I64) => self.ins().swiden_low(vector),
            (I32, F32) => self.ins().fcvt_from_sint(F32X4, vector),
            (I32, F64) => {
                let longs = self.ins().swiden_low(vector);
                self.ins().fcvt_from_sint(F64X2, longs)
            }
            (I64, I32) => {
                let ints = self.keep_low_bytes(vector, 4);
                self.as_lanes(ints, I32X4)
            }
            (F32, I32) => self.ins().fcvt_to_sint_sat(I32X4, vector),
            (F64, I32) => {
                let (longs, zero) = (self.ins().fcvt_to_sint_sat(I64X2, vector), self.vector_constant(I64X2, &[0; 16]));
                self.ins().snarrow(longs, zero)
            }
            (F32, F64) => self.ins().fvpromote_low(vector),
            (F64, F32) => self.ins().fvdemote(vector),
            _ => vector,
        }
    }

    fn as_lanes(&mut self, vector: Value, ty: Type) -> Value {
        let flags = MemFlagsData::new().with_endianness(Endianness::Little);
        if self.value_type(vector) == ty { vector } else { self.ins().bitcast(ty, flags, vector) }
    }

    fn vector_constant(&mut self, ty: Type, bytes: &[u8]) -> Value {
        let constant = self.cursor.func.dfg.constants.insert(bytes.into());
        self.ins().vconst(ty, constant)
    }
}
