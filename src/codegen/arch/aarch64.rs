//! AArch64. The CPU may reorder any two accesses that are not acquiring, releasing or apart by a barrier, except that a
//! load through a pointer follows the load of the pointer.

use anyhow::{Result, ensure};
use cranelift_codegen::MachTrap;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, TrapCode, Value, types};

use super::{Arch, Veneer};
use crate::ir::MemoryOrder;

pub static AARCH64: Arch = Arch {
    elf_architecture: object::Architecture::Aarch64,
    call_relocation: Reloc::Arm64Call,
    elf_call_relocation: object::elf::R_AARCH64_CALL26,
    instruction_alignment: 4,
    keeps_stores_in_order: false,
    veneer: Some(Veneer {
        call_range: CALL_RANGE,
        // ldr w16, 8; br x16
        code: &[0x50, 0x00, 0x00, 0x18, 0x00, 0x02, 0x1F, 0xD6],
        elf_address_relocation: object::elf::R_AARCH64_ABS32,
    }),
    patch_call,
    ordered_store,
    fence,
    finish,
};

const CALL_RANGE: u32 = 128 << 20;

/// Marks the instruction that stands in for a barrier between stores.
const STORE_BARRIER: TrapCode = TrapCode::unwrap_user(100);
const DMB_ISHST: u32 = 0xD503_3ABF;

fn patch_call(code: &mut [u8], distance: i64) -> Result<()> {
    const BL: u32 = 0x9400_0000;
    ensure!(distance.unsigned_abs() < CALL_RANGE.into(), "a call cannot reach its target");
    code[..4].copy_from_slice(&(BL | (distance >> 2) as u32 & 0x03FF_FFFF).to_le_bytes());
    Ok(())
}

/// `stlr`, which no later `ldar` passes, and so serves volatile stores too.
fn ordered_store(cursor: &mut FuncCursor, _: MemoryOrder, value: Value, address: Value) {
    cursor.ins().atomic_store(MemFlagsData::trusted(), value, address);
}

fn fence(cursor: &mut FuncCursor, order: MemoryOrder) {
    if order != MemoryOrder::Plain {
        cursor.ins().fence();
        return;
    }
    // Cranelift has only the full barrier, which is too slow to follow each allocation. An atomic store stays in place
    // among the other stores, is one instruction, and can be found again by its trap code.
    let thread = cursor.ins().get_pinned_reg(types::I64);
    cursor.ins().atomic_store(MemFlagsData::new().with_trap_code(Some(STORE_BARRIER)), thread, thread);
}

fn finish(code: &mut [u8], traps: &[MachTrap]) {
    for trap in traps.iter().filter(|trap| trap.code == STORE_BARRIER) {
        code[trap.offset as usize..][..4].copy_from_slice(&DMB_ISHST.to_le_bytes());
    }
}
