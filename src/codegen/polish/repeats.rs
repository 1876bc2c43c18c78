//! Computes a value once in a run of blocks that only checks and branches divide, and not at all if nothing uses it.
//!
//! This is for what the lowering adds, such as extensions and loads of headers. Sharing those further would cost more in
//! registers than it saves.

use cranelift_codegen::ir::{Function, Inst, InstructionData, Opcode, Type, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::is_pure;
use super::order::{Order, ours};
use crate::ir;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operand {
    Value(Value),
    Number(i64),
}

type Computation = (Opcode, Type, Operand, Operand);

pub fn merge_repeats(function: &mut Function, order: &Order) {
    // A run ends at a call and at a merge. It is named by a number, which `last_runs` has for the end of each block.
    let (mut last_runs, mut runs) = (SecondaryMap::<ir::Block, u32>::new(), 0);
    let mut computed = FxHashMap::<(u32, Computation), (Value, ir::Block)>::default();
    let mut new_run = || {
        runs += 1;
        runs
    };
    for block in order.blocks() {
        let predecessors = &order.flow.predecessors[ours(block)];
        let mut run = if let &[only] = &predecessors[..] { last_runs[only] } else { new_run() };
        let mut next = function.layout.first_inst(block);
        while let Some(instruction) = next {
            next = function.layout.next_inst(instruction);
            if function.dfg.insts[instruction].opcode().is_call() {
                run = new_run();
            } else if let Some(key) = computation(function, instruction) {
                let result = function.dfg.first_result(instruction);
                let is_available = |earlier: &&(Value, ir::Block)| order.flow.dominates(earlier.1, ours(block));
                let earlier = computed.get(&(run, key)).filter(is_available).map(|earlier| earlier.0);
                match unchanged_operand(key).or(earlier.filter(|_| is_repeatable(function, instruction))) {
                    Some(earlier) => {
                        function.layout.remove_inst(instruction);
                        function.dfg.clear_results(instruction);
                        function.dfg.change_to_alias(result, earlier);
                    }
                    None => _ = computed.insert((run, key), (result, ours(block))),
                }
            }
        }
        last_runs[ours(block)] = run;
    }
    function.dfg.resolve_all_aliases();
}

fn computation(function: &Function, instruction: Inst) -> Option<Computation> {
    let dfg = &function.dfg;
    let operand = |value| match dfg.value_def(value).inst().map(|definition| dfg.insts[definition]) {
        Some(InstructionData::UnaryImm { opcode: Opcode::Iconst, imm }) => Operand::Number(imm.bits()),
        _ => Operand::Value(dfg.resolve_aliases(value)),
    };
    let (first, second) = match dfg.insts[instruction] {
        InstructionData::Load { opcode: Opcode::Uload32, arg, offset, .. } => {
            (operand(arg), Operand::Number(offset.into()))
        }
        _ if !is_pure(function, instruction) => return None,
        InstructionData::UnaryIeee32 { imm, .. } => (Operand::Number(imm.bits().into()), Operand::Number(0)),
        InstructionData::UnaryIeee64 { imm, .. } => (Operand::Number(imm.bits() as i64), Operand::Number(0)),
        // A number does not say how wide it is.
        InstructionData::Unary { arg, .. } => (operand(arg), Operand::Number(dfg.value_type(arg).bits().into())),
        InstructionData::Binary { args, .. } => (operand(args[0]), operand(args[1])),
        _ => return None,
    };
    Some((dfg.insts[instruction].opcode(), dfg.value_type(dfg.first_result(instruction)), first, second))
}

fn unchanged_operand(computation: Computation) -> Option<Value> {
    if let (Opcode::Iadd, _, Operand::Value(value), Operand::Number(0)) = computation { Some(value) } else { None }
}

fn is_repeatable(function: &Function, instruction: Inst) -> bool {
    function.dfg.insts[instruction].memflags_data(&function.dfg).is_none_or(|flags| flags.readonly())
}

/// Even a use that is dead keeps Cranelift from folding a load into the instruction that needs it.
pub fn remove_unused(function: &mut Function, order: &Order) {
    let mut used = EntitySet::<Value>::with_capacity(function.dfg.num_values());
    for block in order.blocks().rev() {
        let mut previous = function.layout.last_inst(block);
        while let Some(instruction) = previous {
            previous = function.layout.prev_inst(instruction);
            if is_pure(function, instruction) && !used.contains(function.dfg.first_result(instruction)) {
                function.layout.remove_inst(instruction);
            } else {
                used.extend(function.dfg.inst_values(instruction));
            }
        }
    }
}
