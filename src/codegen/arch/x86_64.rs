//! x86-64. The CPU keeps every order of memory accesses except that of a store before a later load, so most ordering
//! here only has to hold Cranelift back.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData, Value, types};
use cranelift_codegen::isa;
use javaot_abi::object::REFERENCE_SHIFT;
use javaot_abi::thread;

use crate::ir::MemoryOrder;

pub const ELF_ARCHITECTURE: object::Architecture = object::Architecture::X86_64;
pub const CALL_RELOCATION: Reloc = Reloc::X86CallPCRel4;
pub const ELF_CALL_RELOCATION: u32 = object::elf::R_X86_64_PLT32;

pub const FUNCTION_ALIGNMENT: u32 = 16;
/// `int3`.
pub const CODE_PADDING: u8 = 0xCC;

pub(super) fn isa_builder() -> anyhow::Result<isa::Builder> {
    Ok(isa::lookup_by_name("x86_64-unknown-linux-gnu")?)
}

/// Fills in the [`CALL_RELOCATION`] at the start of `code`, given the distance from there to the target plus addend.
pub fn patch_call(code: &mut [u8], distance: i32) {
    code[..4].copy_from_slice(&distance.to_le_bytes());
}

/// The address for a compressed reference that has been extended to 64 bits.
pub fn decompress(cursor: &mut FuncCursor, reference: Value) -> Value {
    // A shift would do, but Cranelift would give it an address's one scale, which an array index needs more.
    cursor.ins().rotl_imm_u(reference, i64::from(REFERENCE_SHIFT))
}

/// Stores an integer with release order or, if `Volatile`, in sequential consistency.
pub fn ordered_store(cursor: &mut FuncCursor, order: MemoryOrder, value: Value, address: Value) {
    if order == MemoryOrder::Volatile {
        // Cheaper than `atomic_store`, which ends in an `mfence`.
        let ty = cursor.func.dfg.value_type(value);
        cursor.ins().atomic_rmw(ty, MemFlagsData::trusted(), AtomicRmwOp::Xchg, address, value);
    } else {
        cursor.ins().store(MemFlagsData::trusted(), value, address, 0);
    }
}

/// A `Plain` fence, which publishes final fields, needs nothing: Cranelift keeps stores in order.
pub fn fence(cursor: &mut FuncCursor, order: MemoryOrder) {
    if order == MemoryOrder::Volatile {
        cursor.ins().fence();
    } else if order == MemoryOrder::Ordered {
        // Cranelift has no barrier for itself alone, but merges no accesses across an atomic load.
        let thread = cursor.ins().get_pinned_reg(types::I64);
        let address = cursor.ins().iadd_imm_s(thread, i64::from(thread::POLL));
        cursor.ins().atomic_load(types::I32, MemFlagsData::trusted(), address);
    }
}
