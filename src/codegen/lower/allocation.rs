//! Allocation: a bump of the thread's buffer, with a stub behind it. The buffer is not zeroed beforehand.

use anyhow::{Context, Result};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use javaot_abi::memory::ALWAYS_YOUNG_SIZE;
use javaot_abi::object::{ALIGNMENT, ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, array_size};
use javaot_abi::{stubs, thread};

use super::Lowering;
use crate::ir::{self, Op};
use crate::model::{ClassId, Constant, Helper};

/// Objects of a known size up to this are zeroed by a row of stores.
const MAX_UNROLLED_SIZE: u64 = 128;
/// Larger arrays are left to the runtime, which zeroes them faster than a loop of single words.
const MAX_INLINE_ARRAY_SIZE: u32 = 256;
const WORD: i32 = 8;

impl Lowering<'_> {
    pub(super) fn new_instance(&mut self, object: ir::Value, class: ClassId) -> Result<Value> {
        let (klass, size) = (self.klass_address(class)?, self.inputs.program.class(class).instance_size);
        Ok(self.allocate_known_size(klass, None, size.into(), self.bytes_stored_at_once(object)))
    }

    pub(super) fn new_array(&mut self, class: ClassId, length: Value, known_length: Option<Constant>) -> Result<Value> {
        let (klass, shift) = (self.klass_address(class)?, self.element_shift(class).context("it is no array class")?);
        if let Some(Constant::Int(length)) = known_length {
            return Ok(self.allocate_known_size(klass, Some(length as u32), array_size(shift, length as u32), 0));
        }
        let call_stub = |this: &mut Self| {
            let klass = this.int(klass);
            this.allocate_in_runtime(&[klass, length])
        };
        if self.prefers_size() {
            return Ok(call_stub(self));
        }

        let slow = self.cold_block();
        let limit = (MAX_INLINE_ARRAY_SIZE - ARRAY_DATA_OFFSET) >> shift;
        let is_large = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, length, i64::from(limit));
        self.leave_if(is_large, slow);
        let data_size = self.scale(length, shift);
        let size = self.ins().iadd_imm_u(data_size, i64::from(ARRAY_DATA_OFFSET + ALIGNMENT - 1));
        let size = self.ins().band_imm_s(size, -i64::from(ALIGNMENT));
        let size = self.ins().uextend(I64, size);
        let (array, end) = self.bump(size, slow);
        self.zero_words(array, end);
        let header = self.ins().iconst(I32, i64::from(klass));
        self.store(header, array, 0);
        self.store(length, array, ARRAY_LENGTH_OFFSET as i32);
        Ok(self.rejoin(slow, Some(array), |this| Some(call_stub(this))).unwrap_or(array))
    }

    /// Allocates an instance or, given a length, an array. The bytes in the mask `stored_bytes` need no zeroing.
    fn allocate_known_size(&mut self, klass: u32, length: Option<u32>, size: u64, stored_bytes: u128) -> Value {
        let call_stub = |this: &mut Self| {
            let arguments: Vec<_> = [klass].into_iter().chain(length).map(|argument| this.int(argument)).collect();
            this.allocate_in_runtime(&arguments)
        };
        if self.prefers_size() || size > MAX_INLINE_ARRAY_SIZE.into() {
            return call_stub(self);
        }

        let slow = self.cold_block();
        let bytes = self.ins().iconst(I64, size as i64);
        let (object, end) = self.bump(bytes, slow);
        if size <= MAX_UNROLLED_SIZE {
            let zero = self.ins().iconst(I64, 0);
            for offset in (WORD..size as i32).step_by(WORD as usize) {
                if (stored_bytes >> offset) as u8 != u8::MAX {
                    self.store(zero, object, offset);
                }
            }
        } else {
            self.zero_words(object, end);
        }
        let first_word = i64::from(length.unwrap_or(0)) << (ARRAY_LENGTH_OFFSET * 8) | i64::from(klass);
        let first_word = self.ins().iconst(I64, first_word);
        self.store(first_word, object, 0);
        self.rejoin(slow, Some(object), |this| Some(call_stub(this))).unwrap_or(object)
    }

    /// Takes `size` bytes from the buffer and gives their start and end, or leaves for `slow`.
    fn bump(&mut self, size: Value, slow: Block) -> (Value, Value) {
        let thread = self.ins().get_pinned_reg(I64);
        let start = self.load(I64, thread, thread::ALLOCATION_TOP);
        let end = self.ins().iadd(start, size);
        let limit = self.load(I64, thread, thread::ALLOCATION_END);
        let is_full = self.ins().icmp(IntCC::UnsignedGreaterThan, end, limit);
        self.leave_if(is_full, slow);
        self.store(end, thread, thread::ALLOCATION_TOP);
        (start, end)
    }

    /// Zeroes at least one word.
    fn zero_words(&mut self, start: Value, end: Value) {
        let (repeat, done) = (self.new_block(), self.new_block());
        let word = self.parameter(repeat, I64);
        self.jump(repeat, &[start]);
        self.switch_to(repeat);
        let zero = self.ins().iconst(I64, 0);
        self.store(zero, word, 0);
        let next = self.ins().iadd_imm_s(word, i64::from(WORD));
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

    /// A bit for each byte of a new instance that is stored to before anything could read it.
    fn bytes_stored_at_once(&self, object: ir::Value) -> u128 {
        let mut bytes = 0;
        for node in self.upcoming.iter().map(|&value| &self.graph.values[value]) {
            match node.op {
                Op::StoreField(field) if node.arguments[0] == object => {
                    let field = self.inputs.program.field(field);
                    bytes |= ((1u128 << field.ty.size()) - 1).unbounded_shl(field.offset);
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

    /// Whether the value is a new object that is certain to start in the nursery.
    pub(super) fn allocates_young(&self, value: ir::Value) -> bool {
        let node = &self.graph.values[value];
        let size = match node.op {
            Op::New(class) => self.inputs.program.class(class).instance_size.into(),
            Op::NewArray(class) => match (self.element_shift(class), self.graph.constant(node.arguments[0])) {
                (Some(shift), Some(Constant::Int(length))) => array_size(shift, length as u32),
                _ => return false,
            },
            _ => return false,
        };
        size <= ALWAYS_YOUNG_SIZE.into()
    }
}
