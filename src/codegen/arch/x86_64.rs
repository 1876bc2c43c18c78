//! x86-64. The CPU keeps every order of memory accesses except that of a store before a later load, so most ordering
//! here only has to hold Cranelift back.

use anyhow::Result;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData, Value, types};
use javaot_abi::thread;

use super::Arch;
use crate::ir::MemoryOrder;

pub static X86_64: Arch = Arch {
    elf_architecture: object::Architecture::X86_64,
    call_relocation: Reloc::X86CallPCRel4,
    elf_call_relocation: object::elf::R_X86_64_PLT32,
    instruction_alignment: 1,
    keeps_stores_in_order: true,
    veneer: None,
    patch_call,
    ordered_store,
    fence,
    finish: |_, _| {},
};

fn patch_call(code: &mut [u8], distance: i64) -> Result<()> {
    code[..4].copy_from_slice(&i32::try_from(distance)?.to_le_bytes());
    Ok(())
}

fn ordered_store(cursor: &mut FuncCursor, order: MemoryOrder, value: Value, address: Value) {
    if order == MemoryOrder::Volatile {
        // Cheaper than `atomic_store`, which ends in an `mfence`.
        let ty = cursor.func.dfg.value_type(value);
        cursor.ins().atomic_rmw(ty, MemFlagsData::trusted(), AtomicRmwOp::Xchg, address, value);
    } else {
        cursor.ins().store(MemFlagsData::trusted(), value, address, 0);
    }
}

/// A `Plain` fence, which publishes final fields, needs nothing: Cranelift keeps stores in order.
fn fence(cursor: &mut FuncCursor, order: MemoryOrder) {
    if order == MemoryOrder::Volatile {
        cursor.ins().fence();
    } else if order == MemoryOrder::Ordered {
        // Cranelift has no barrier for itself alone, but merges no accesses across an atomic load.
        let thread = cursor.ins().get_pinned_reg(types::I64);
        let address = cursor.ins().iadd_imm_s(thread, i64::from(thread::POLL));
        cursor.ins().atomic_load(types::I32, MemFlagsData::trusted(), address);
    }
}
