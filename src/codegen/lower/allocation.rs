//! Allocation: a bump of the thread's buffer, with a stub behind it. The buffer is not zeroed beforehand.
//!
//! Allocations of known sizes with no safepoint or exit between them share one bump.

use anyhow::{Context, Result};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64, I64X2};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use javaot_abi::memory::ALWAYS_YOUNG_SIZE;
use javaot_abi::object::{ALIGNMENT, ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, array_size};
use javaot_abi::{stubs, thread};

use super::Lowering;
use crate::ir::{self, MemoryOrder, Op, VECTOR_SIZE};
use crate::model::{ClassId, Constant, Helper};

/// Objects of a known size up to this are zeroed by a row of stores.
const MAX_UNROLLED_SIZE: u64 = 128;
/// Larger arrays are left to the runtime, which zeroes them faster than our loop.
const MAX_INLINE_ARRAY_SIZE: u32 = 512;
const MAX_UNFILLED_SIZE: u32 = 4096;
const MAX_SHARED_SIZE: u64 = 512;
/// What one turn of the loop zeroes. The last may go this far into the free part of the buffer.
const ZEROING_STEP: i64 = 2 * VECTOR_SIZE as i64;
const WORD: i32 = 8;

/// The part of a shared bump that later allocations have yet to take.
#[derive(Clone, Copy)]
pub struct Reserve {
    start: Value,
    size: u64,
}

fn bytes_at(offset: u32, count: u32) -> u128 {
    (!u128::MAX.unbounded_shl(count)).unbounded_shl(offset)
}

impl Lowering<'_> {
    pub(super) fn new_instance(&mut self, object: ir::Value, class: ClassId) -> Result<Value> {
        let (program, klass) = (self.inputs.program, self.klass_address(class)?);
        let size = program.class(class).instance_size.into();
        let fields = program.instance_fields(class).map(|field| program.field(field));
        let lock = program.class(class).lock_offset.map_or(0, |offset| bytes_at(offset, I32.bytes()));
        let used = fields.fold(lock, |used, field| used | bytes_at(field.offset, field.ty.size()));
        self.allocate_known_size(klass, None, size, used & !self.bytes_stored_at_once(object))
    }

    pub(super) fn new_array(&mut self, array: ir::Value, class: ClassId, length: Value) -> Result<Value> {
        let (klass, shift) = (self.klass_address(class)?, self.element_shift(class).context("it is no array class")?);
        if let Some(Constant::Int(length)) = self.graph.constant(self.graph.values[array].arguments[0]) {
            let (size, stored) = (array_size(shift, length as u32), self.bytes_stored_at_once(array));
            return self.allocate_known_size(klass, Some(length as u32), size, !stored);
        } else if self.prefers_size() {
            let klass = self.placed(I32, klass);
            return Ok(self.allocate_in_runtime(&[klass, length]));
        }
        let maker = self.inputs.program.method(self.graph.frames[self.frame].method).holder;
        let is_unfilled = self.inputs.program.class(maker).name == "javaot/runtime/Unfilled";
        // Elsewhere a racing thread could read what the memory held before.
        let is_unfilled = is_unfilled && crate::codegen::arch::of(self.inputs.program).keeps_stores_in_order;
        Ok(self.allocate_elements(klass, shift, length, !is_unfilled))
    }

    fn allocate_elements(&mut self, klass: u32, shift: u32, length: Value, zeroes: bool) -> Value {
        let slow = self.cold_block();
        let limit = (if zeroes { MAX_INLINE_ARRAY_SIZE } else { MAX_UNFILLED_SIZE } - ARRAY_DATA_OFFSET) >> shift;
        let is_large = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, length, i64::from(limit));
        self.leave_if(is_large, slow);
        let data_size = self.scale(length, shift);
        let size = self.ins().iadd_imm_u(data_size, i64::from(ARRAY_DATA_OFFSET + ALIGNMENT - 1));
        let size = self.ins().band_imm_s(size, -i64::from(ALIGNMENT));
        let size = self.ins().uextend(I64, size);
        let (array, end) = self.bump(size, if zeroes { ZEROING_STEP } else { 0 }, slow);
        if zeroes {
            self.zero_range(array, end);
        } else {
            // Code that reads whole words finds the padding as in any other array.
            let zero = self.ins().iconst(I64, 0);
            self.store(zero, end, -WORD);
        }
        let header = self.placed(I32, klass);
        self.store(header, array, 0);
        self.store(length, array, ARRAY_LENGTH_OFFSET as i32);
        let call_stub = |this: &mut Self| {
            let klass = this.placed(I32, klass);
            Some(this.allocate_in_runtime(&[klass, length]))
        };
        self.rejoin(slow, Some(array), call_stub).unwrap_or(array)
    }

    /// Allocates an instance or, given a length, an array. Only the bytes in the mask need zeroing.
    fn allocate_known_size(&mut self, klass: u32, length: Option<u32>, size: u64, zeros: u128) -> Result<Value> {
        if let Some(reserve) = self.reserve.take().map(Ok).or_else(|| self.share_bump(size)) {
            let Reserve { start, size: left } = reserve?;
            self.fill(start, klass, length, size, zeros);
            self.reserve =
                (left > size).then(|| Reserve { start: self.ins().iadd_imm_u(start, size as i64), size: left - size });
            return Ok(start);
        } else if self.prefers_size() || size > MAX_INLINE_ARRAY_SIZE.into() {
            return Ok(self.allocate_by_stub(klass, length));
        }
        let slow = self.cold_block();
        let bytes = self.ins().iconst(I64, size as i64);
        let (object, _) = self.bump(bytes, if size > MAX_UNROLLED_SIZE { ZEROING_STEP } else { 0 }, slow);
        self.fill(object, klass, length, size, zeros);
        Ok(self.rejoin(slow, Some(object), |this| Some(this.allocate_by_stub(klass, length))).unwrap_or(object))
    }

    fn allocate_by_stub(&mut self, klass: u32, length: Option<u32>) -> Value {
        let klass = self.placed(I32, klass);
        let arguments: Vec<_> = [klass].into_iter().chain(length.map(|length| self.int(length))).collect();
        self.allocate_in_runtime(&arguments)
    }

    /// Takes room for this allocation and those that follow it, if any do. The slow path gets it as an array of bytes.
    fn share_bump(&mut self, own_size: u64) -> Option<Result<Reserve>> {
        let mut size = own_size;
        // The block's last operation may have a handler of its own.
        for &value in self.upcoming.split_last()?.1 {
            let op = self.graph.values[value].op;
            match self.known_size(value).filter(|&more| more <= MAX_UNROLLED_SIZE && size + more <= MAX_SHARED_SIZE) {
                Some(more) => size += more,
                None if op.is_pure() || op.field().is_some() => {}
                None if matches!(op, Op::StoreElement(_) | Op::Fence(MemoryOrder::Plain)) => {}
                None => break,
            }
        }
        let bytes = self.inputs.program.loaded("[B")?;
        (size > own_size && own_size <= MAX_UNROLLED_SIZE && !self.prefers_size()).then(|| {
            let (klass, slow) = (self.klass_address(bytes)?, self.cold_block());
            let total = self.ins().iconst(I64, size as i64);
            let (start, _) = self.bump(total, 0, slow);
            let as_bytes = |this: &mut Self| Some(this.allocate_by_stub(klass, Some(size as u32 - ARRAY_DATA_OFFSET)));
            Ok(Reserve { start: self.rejoin(slow, Some(start), as_bytes).unwrap_or(start), size })
        })
    }

    fn fill(&mut self, object: Value, klass: u32, length: Option<u32>, size: u64, zeros: u128) {
        if size <= MAX_UNROLLED_SIZE {
            let zero = self.ins().iconst(I64, 0);
            for offset in (WORD..size as i32).step_by(WORD as usize).filter(|&offset| (zeros >> offset) as u8 != 0) {
                self.store(zero, object, offset);
            }
        } else {
            let end = self.ins().iadd_imm_u(object, size as i64);
            self.zero_range(object, end);
        }
        let first_word = i64::from(length.unwrap_or(0)) << (ARRAY_LENGTH_OFFSET * 8) | i64::from(klass);
        let first_word = self.placed(I64, first_word);
        self.store(first_word, object, 0);
    }

    /// Takes `size` bytes from the buffer and gives their start and end, or leaves for `slow` unless `slack` more
    /// are free.
    fn bump(&mut self, size: Value, slack: i64, slow: Block) -> (Value, Value) {
        let thread = self.ins().get_pinned_reg(I64);
        let start = self.load(I64, thread, thread::ALLOCATION_TOP);
        let end = self.ins().iadd(start, size);
        let limit = self.load(I64, thread, thread::ALLOCATION_END);
        let needed = self.ins().iadd_imm_u(end, slack);
        let is_full = self.ins().icmp(IntCC::UnsignedGreaterThan, needed, limit);
        self.leave_if(is_full, slow);
        self.store(end, thread, thread::ALLOCATION_TOP);
        (start, end)
    }

    /// Zeroes whole steps, and at least one.
    fn zero_range(&mut self, start: Value, end: Value) {
        let (repeat, done) = (self.new_block(), self.new_block());
        let word = self.parameter(repeat, I64);
        self.jump(repeat, &[start]);
        self.switch_to(repeat);
        let zero = self.cursor.func.dfg.constants.insert([0; VECTOR_SIZE as usize].as_slice().into());
        let zero = self.ins().vconst(I64X2, zero);
        for offset in (0..ZEROING_STEP as i32).step_by(VECTOR_SIZE as usize) {
            self.ins().store(MemFlagsData::new().with_notrap(), zero, word, offset);
        }
        let next = self.ins().iadd_imm_s(word, ZEROING_STEP);
        let finished = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, next, end);
        self.ins().brif(finished, done, &[], repeat, &[next.into()]);
        self.switch_to(done);
    }

    /// Takes a Klass and, for an array, a length.
    pub(super) fn allocate_in_runtime(&mut self, arguments: &[Value]) -> Value {
        let stub = match (arguments.len(), self.handler) {
            (1, Some(_)) => stubs::ALLOCATE_INSTANCE,
            (1, None) => stubs::ALLOCATE_INSTANCE_OR_THROW,
            (_, Some(_)) => stubs::ALLOCATE_ARRAY,
            (_, None) => stubs::ALLOCATE_ARRAY_OR_THROW,
        };
        self.call_stub(stub, arguments);
        let object = self.load_from_thread(I64, thread::RESULT);
        if self.handler.is_some() {
            let failed = self.throw_block(Helper::OutOfMemory, |_| []);
            self.leave_if_zero(object, failed);
        }
        object
    }

    /// A bit for each byte of a new object that is stored to before anything could read it.
    fn bytes_stored_at_once(&self, object: ir::Value) -> u128 {
        let mut bytes = 0;
        for node in self.upcoming.iter().map(|&value| &self.graph.values[value]) {
            match node.op {
                Op::StoreField(field) if node.arguments[0] == object => {
                    let field = self.inputs.program.field(field);
                    bytes |= bytes_at(field.offset, field.ty.size());
                }
                Op::StoreElement(ty) if node.arguments[0] == object => {
                    if let Some(Constant::Int(index @ 0..0x100)) = self.graph.constant(node.arguments[1]) {
                        bytes |= bytes_at(ARRAY_DATA_OFFSET + index as u32 * ty.size(), ty.size());
                    }
                }
                Op::LoadField(_) if node.arguments[0] != object => {}
                op if op.is_pure() => {}
                _ => break,
            }
        }
        bytes
    }

    fn element_shift(&self, array: ClassId) -> Option<u32> {
        let program = self.inputs.program;
        Some(program.class(program.class(array).component()?).basic_type().size().ilog2())
    }

    /// The size of the object, if the value is an allocation and that is known.
    fn known_size(&self, value: ir::Value) -> Option<u64> {
        let node = &self.graph.values[value];
        match (node.op, node.arguments.first().and_then(|&length| self.graph.constant(length))) {
            (Op::New(class), _) => Some(self.inputs.program.class(class).instance_size.into()),
            (Op::NewArray(class), Some(Constant::Int(length))) => {
                Some(array_size(self.element_shift(class)?, length as u32))
            }
            _ => None,
        }
    }

    /// Whether the value is a new object that is certain to start in the nursery.
    pub(super) fn allocates_young(&self, value: ir::Value) -> bool {
        self.known_size(value).is_some_and(|size| size <= ALWAYS_YOUNG_SIZE.into())
    }
}
