//! Loads and stores of fields, statics, elements and raw addresses, with compression and the write barrier.

use std::mem::offset_of;

use anyhow::{Result, bail};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value};
use javaot_abi::image::ImageHeader;
use javaot_abi::klass::Klass;
use javaot_abi::memory::{CARD_DIRTY, CARD_SHIFT, CARD_TABLE, IMAGE_START};
use javaot_abi::object::{ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, KLASS_MASK, REFERENCE_SHIFT};

use super::{Lowering, type_of};
use crate::codegen::arch;
use crate::codegen::survey::is_movable;
use crate::ir::{AtomicOp, MemoryOrder, Node, Op};
use crate::model::{BasicType, Constant, FieldId};

/// The place and manner of an access.
#[derive(Clone, Copy)]
struct Access {
    base: Value,
    offset: i32,
    ty: BasicType,
    order: MemoryOrder,
}

/// The integer type of a value's size in memory.
pub(super) fn integer_type(ty: BasicType) -> Type {
    match ty.size() {
        1 => I8,
        2 => I16,
        4 => I32,
        _ => I64,
    }
}

impl Lowering<'_> {
    pub(super) fn access(&mut self, node: &Node, operands: &[Value]) -> Result<Option<Value>> {
        let access = match node.op {
            Op::LoadField(field) | Op::StoreField(field) => self.field(operands[0], field),
            Op::LoadStatic(field) | Op::StoreStatic(field) => {
                let mirror = self.mirror_address(self.inputs.program.field(field).holder)?;
                let mirror = self.address(mirror);
                self.field(mirror, field)
            }
            Op::LoadElement(ty) | Op::StoreElement(ty) => self.element(node, operands, ty),
            Op::LoadRaw(ty, order) | Op::StoreRaw(ty, order) => self.raw(operands, ty, order),
            Op::Atomic(_, ty) => self.raw(operands, ty, MemoryOrder::Volatile),
            _ => bail!("it is no access"),
        };
        let result = match node.op {
            Op::LoadField(_) | Op::LoadStatic(_) | Op::LoadElement(_) => return Ok(Some(self.read(access))),
            Op::LoadRaw(BasicType::Boolean, _) => {
                // Raw memory may hold any byte.
                let byte = self.read(access);
                let is_true = self.ins().icmp_imm_s(IntCC::NotEqual, byte, 0);
                return Ok(Some(self.ins().uextend(I32, is_true)));
            }
            Op::LoadRaw(..) => return Ok(Some(self.read(access))),
            Op::Atomic(op, _) => Some(self.update(op, access, &operands[2..])),
            _ => {
                self.write(access, operands[operands.len() - 1]);
                None
            }
        };
        if self.needs_barrier(node) {
            self.mark_card(access);
        }
        Ok(result)
    }

    fn field(&self, base: Value, field: FieldId) -> Access {
        let field = self.inputs.program.field(field);
        let order = if field.is_volatile() { MemoryOrder::Volatile } else { MemoryOrder::Plain };
        Access { base, offset: field.offset as i32, ty: field.ty, order }
    }

    fn element(&mut self, node: &Node, operands: &[Value], ty: BasicType) -> Access {
        let (base, offset) = self.element_place(node, operands, ty);
        Access { base, offset: offset + ARRAY_DATA_OFFSET as i32, ty, order: MemoryOrder::Plain }
    }

    /// Where the element would be if an array had no header.
    pub(super) fn element_place(&mut self, node: &Node, operands: &[Value], ty: BasicType) -> (Value, i32) {
        let index = node.arguments[1];
        if let Some(Constant::Int(index @ 0..0x100_0000)) = self.graph.constant(index) {
            return (operands[0], index * ty.size() as i32);
        }
        let displaced = self.survey.displacement(self.graph, index);
        let (index, offset) = match displaced.and_then(|(start, by)| Some((self.values[start]?, by))) {
            // The sum is in bounds, so adding a positive number cannot have wrapped.
            Some((start, by)) => (self.ins().sextend(I64, start), by * ty.size() as i32),
            None => (self.zero_extended(operands[1]), 0),
        };
        (self.element_base(operands[0], index, ty), offset)
    }

    pub(super) fn zero_extended(&mut self, value: Value) -> Value {
        let is_extended = |wide| self.is_word(wide) || self.wide_indices.contains(&wide);
        match self.definition(value) {
            Some(InstructionData::Unary { opcode: Opcode::Ireduce, arg }) if is_extended(arg) => arg,
            Some(InstructionData::UnaryImm { imm, .. }) => self.ins().iconst(I64, i64::from(imm.bits() as u32)),
            _ => self.ins().uextend(I64, value),
        }
    }

    fn is_word(&self, value: Value) -> bool {
        self.definition(value).is_some_and(|it| it.opcode() == Opcode::Uload32)
    }

    /// The word in memory that a reference has just been decompressed from.
    fn compressed(&self, reference: Value) -> Option<Value> {
        let InstructionData::Binary { opcode: Opcode::Rotl | Opcode::Ishl, args } = self.definition(reference)? else {
            return None;
        };
        Some(args[0]).filter(|&word| self.is_word(word))
    }

    pub(super) fn element_base(&mut self, array: Value, index: Value, ty: BasicType) -> Value {
        let distance = self.scale(index, ty.size().ilog2());
        self.ins().iadd(distance, array)
    }

    pub(super) fn scale(&mut self, value: Value, shift: u32) -> Value {
        if shift == 0 { value } else { self.ins().ishl_imm_u(value, i64::from(shift)) }
    }

    fn raw(&mut self, operands: &[Value], ty: BasicType, order: MemoryOrder) -> Access {
        Access { base: self.ins().iadd(operands[0], operands[1]), offset: 0, ty, order }
    }

    fn address_of(&mut self, access: Access) -> Value {
        if access.offset == 0 { access.base } else { self.ins().iadd_imm_s(access.base, i64::from(access.offset)) }
    }

    fn read(&mut self, access: Access) -> Value {
        // Raw accesses may be unaligned.
        let flags = MemFlagsData::new().with_notrap();
        let is_probed = self.probe.is_some_and(|probe| probe.key == (access.base, access.offset, self.position));
        let bits = if access.order == MemoryOrder::Plain && access.ty == BasicType::Ref {
            let word = self.load_word(access.base, access.offset);
            return arch::decompress(&mut self.cursor, word);
        } else if access.order == MemoryOrder::Plain && is_probed && access.ty.size() <= 4 {
            let word = self.load_word(access.base, access.offset);
            self.ins().ireduce(integer_type(access.ty), word)
        } else if access.order == MemoryOrder::Plain {
            let kind = type_of(access.ty.kind());
            self.ins().load(
                if kind.is_float() { kind } else { integer_type(access.ty) },
                flags,
                access.base,
                access.offset,
            )
        } else {
            let address = self.address_of(access);
            self.ins().atomic_load(integer_type(access.ty), flags, address)
        };
        self.decode(bits, access.ty)
    }

    fn write(&mut self, access: Access, value: Value) {
        if access.order == MemoryOrder::Plain {
            let bits = if self.value_type(value).is_float() { value } else { self.encode(value, access.ty) };
            self.ins().store(MemFlagsData::new().with_notrap(), bits, access.base, access.offset);
        } else {
            let (bits, address) = (self.encode(value, access.ty), self.address_of(access));
            self.ordered_store(access.order, bits, address);
        }
    }

    fn update(&mut self, op: AtomicOp, access: Access, operands: &[Value]) -> Value {
        let (flags, ty, address) = (MemFlagsData::trusted(), integer_type(access.ty), self.address_of(access));
        let first = self.encode(operands[0], access.ty);
        let old = match op {
            AtomicOp::CompareExchange => {
                let new = self.encode(operands[1], access.ty);
                self.ins().atomic_cas(flags, address, first, new)
            }
            AtomicOp::Exchange => self.ins().atomic_rmw(ty, flags, AtomicRmwOp::Xchg, address, first),
            AtomicOp::Add => self.ins().atomic_rmw(ty, flags, AtomicRmwOp::Add, address, first),
        };
        self.decode(old, access.ty)
    }

    /// The integer that stands for a value in memory.
    fn encode(&mut self, value: Value, ty: BasicType) -> Value {
        match ty {
            BasicType::Ref => {
                let word = self.compressed(value);
                let shifted = word.unwrap_or_else(|| self.ins().ushr_imm_u(value, i64::from(REFERENCE_SHIFT)));
                self.ins().ireduce(I32, shifted)
            }
            _ if ty.size() < 4 => self.ins().ireduce(integer_type(ty), value),
            _ => self.reinterpret(value, integer_type(ty)),
        }
    }

    fn decode(&mut self, bits: Value, ty: BasicType) -> Value {
        match ty {
            BasicType::Ref => {
                let wide = self.ins().uextend(I64, bits);
                arch::decompress(&mut self.cursor, wide)
            }
            _ if ty.size() < 4 => self.widen(bits, ty),
            _ => self.reinterpret(bits, type_of(ty.kind())),
        }
    }

    /// Whether the store may make an old object point to a young one.
    fn needs_barrier(&self, store: &Node) -> bool {
        let into_young = !matches!(store.op, Op::StoreStatic(_))
            && self.held_index(store.arguments[0]).is_some_and(|index| self.held[index].is_young);
        !into_young && store.arguments.last().is_some_and(|&value| is_movable(self.graph, value))
    }

    fn mark_card(&mut self, access: Access) {
        let card = if let Some(InstructionData::UnaryImm { imm, .. }) = self.definition(access.base) {
            self.ins().iconst(I64, (imm.bits() + i64::from(access.offset)) >> CARD_SHIFT)
        } else {
            let slot = self.address_of(access);
            self.ins().ushr_imm_u(slot, i64::from(CARD_SHIFT))
        };
        let dirty = self.ins().iconst(I8, i64::from(CARD_DIRTY));
        self.store(dirty, card, CARD_TABLE as i32);
    }

    /// Loads 32 bits, extended to 64. As one operation, that takes one instruction.
    fn load_word(&mut self, base: Value, offset: i32) -> Value {
        self.load_word_with(MemFlagsData::new().with_notrap(), base, offset)
    }

    fn load_word_with(&mut self, flags: MemFlagsData, base: Value, offset: i32) -> Value {
        match self.probe.take() {
            Some(probe) if probe.key == (base, offset, self.position) => probe.word,
            _ => self.ins().uload32(flags, base, offset),
        }
    }

    pub(super) fn load_from_image(&mut self, address: Value, offset: usize) -> Value {
        self.load_word(address, offset as i32)
    }

    pub(super) fn array_length(&mut self, array: Value) -> Value {
        self.read(Access {
            base: array,
            offset: ARRAY_LENGTH_OFFSET as i32,
            ty: BasicType::Int,
            order: MemoryOrder::Plain,
        })
    }

    /// The object's header: the address of its Klass, and some low bits that may be out of date.
    pub(super) fn header_of(&mut self, object: Value) -> Value {
        self.load_word_with(MemFlagsData::new().with_notrap().with_readonly(true), object, 0)
    }

    pub(super) fn klass_of(&mut self, object: Value) -> Value {
        let header = self.header_of(object);
        self.ins().band_imm_s(header, i64::from(KLASS_MASK as i32))
    }

    pub(super) fn mirror_of(&mut self, object: Value) -> Value {
        let klass = self.klass_of(object);
        let mirror = self.load_from_image(klass, offset_of!(Klass, mirror));
        arch::decompress(&mut self.cursor, mirror)
    }

    pub(super) fn image_table(&mut self, index: Value) -> Value {
        let index = self.ins().uextend(I64, index);
        let distance = self.scale(index, I32.bytes().ilog2());
        self.load_from_image(distance, IMAGE_START as usize + offset_of!(ImageHeader, tables))
    }
}
