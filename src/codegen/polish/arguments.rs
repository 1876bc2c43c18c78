//! Gives a call in a cold block its own copies of the integers that it is passed.
//!
//! The register allocator wants a value to be where a call takes it for the whole of its life. So every index that a
//! failed check would report competes for the same register, and the losers are moved about in hot code.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, Function, InstBuilder, Opcode, Value};

use super::order::{Order, ours, theirs};

pub fn copy_cold_arguments(function: &mut Function, order: &Order) {
    for block in order.blocks() {
        let is_beside_hot_code = |&from| !function.is_effectively_cold(theirs(from));
        if !function.is_effectively_cold(block) || !order.flow.predecessors[ours(block)].iter().any(is_beside_hot_code)
        {
            continue;
        }
        let mut cursor = FuncCursor::new(function).at_top(block);
        while let Some(call) = cursor.next_inst() {
            if cursor.func.dfg.insts[call].opcode().is_call() {
                for index in 0..cursor.func.dfg.inst_args(call).len() {
                    let argument = cursor.func.dfg.inst_args(call)[index];
                    cursor.func.dfg.inst_args_mut(call)[index] = copy_of(&mut cursor, block, argument);
                }
            }
        }
    }
}

/// There is no instruction that copies, and a conversion that changes nothing gives the same register.
fn copy_of(cursor: &mut FuncCursor, block: Block, value: Value) -> Value {
    let (dfg, layout) = (&cursor.func.dfg, &cursor.func.layout);
    let is_local = dfg
        .value_def(value)
        .inst()
        .is_some_and(|it| layout.inst_block(it) == Some(block) && dfg.insts[it].opcode() != Opcode::Ireduce);
    match dfg.value_type(value) {
        I32 if !is_local => {
            let wide = cursor.ins().sextend(I64, value);
            cursor.ins().ireduce(I32, wide)
        }
        I64 if !is_local => cursor.ins().iadd_imm_s(value, 0),
        _ => value,
    }
}
