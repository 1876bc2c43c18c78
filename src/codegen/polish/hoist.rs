//! Moves invariant instructions out of loops, where that is worth the register that each then takes.

use cranelift_codegen::ir::{Block, Function, Inst, Opcode, Value};
use smallvec::SmallVec;

use super::is_pure;
use super::order::{Order, ours, theirs};
use crate::ir::Loop;

/// How many light instructions may be copied for each operand of one that moves.
const MOST_DEPTH: u32 = 6;

pub fn hoist_invariants(function: &mut Function, order: &Order) {
    // Inner loops come first, so that what leaves one can go on to leave the next.
    for found in order.flow.loops.iter().rev() {
        let Some(before) = order.flow.dominator(found.header).map(theirs) else { continue };
        let end = function.layout.last_inst(before).expect("a block has a terminator");
        let blocks = order.flow.blocks(found).iter().copied().map(theirs);
        let usual: Vec<Block> = blocks.filter(|&block| !function.is_effectively_cold(block)).collect();
        let instructions = |&block: &Block| function.layout.block_insts(block);
        let calls = usual.iter().flat_map(instructions).any(|it| function.dfg.insts[it].opcode().is_call());
        let is_own = |&&block: &&Block| order.loop_of(block).is_some_and(|inner| inner.header == found.header);
        let own: Vec<Inst> = usual.iter().filter(is_own).flat_map(instructions).collect();
        if function.dfg.insts[end].opcode().is_call() {
            continue;
        }
        let mut hoister = Hoister { function, order, found, end, calls };
        own.into_iter().for_each(|instruction| hoister.try_to_hoist(instruction));
    }
}

struct Hoister<'a> {
    function: &'a mut Function,
    order: &'a Order,
    found: &'a Loop,
    /// The last instruction before the loop.
    end: Inst,
    calls: bool,
}

impl Hoister<'_> {
    fn try_to_hoist(&mut self, instruction: Inst) {
        if is_pure(self.function, instruction)
            && !self.is_light(instruction)
            && self.is_invariant(instruction, MOST_DEPTH)
        {
            self.function.layout.remove_inst(instruction);
            self.place(instruction);
        }
    }

    /// Whether it costs less than the register that would hold its value. Most of these fold into their users.
    fn is_light(&self, instruction: Inst) -> bool {
        let dfg = &self.function.dfg;
        let is_constant = |&value: &Value| {
            let opcode = dfg.value_def(value).inst().map(|it| dfg.insts[it].opcode());
            matches!(opcode, Some(Opcode::Iconst | Opcode::SymbolValue))
        };
        match dfg.insts[instruction].opcode() {
            Opcode::Fdiv | Opcode::Sqrt | Opcode::Fmul | Opcode::FcvtFromSint | Opcode::FcvtToSintSat => false,
            Opcode::Imul | Opcode::Smulhi => false,
            _ if self.calls || !self.found.is_innermost => true,
            _ if dfg.value_type(dfg.first_result(instruction)).is_vector() => false,
            Opcode::Iconst | Opcode::SymbolValue | Opcode::StackAddr | Opcode::Icmp | Opcode::Fcmp => true,
            Opcode::Uextend | Opcode::Sextend | Opcode::Ireduce => true,
            Opcode::Iadd | Opcode::Isub | Opcode::Band | Opcode::Bor | Opcode::Bxor | Opcode::Ishl => {
                dfg.inst_args(instruction).iter().any(is_constant)
            }
            _ => false,
        }
    }

    fn is_invariant(&self, instruction: Inst, depth: u32) -> bool {
        self.function.dfg.inst_args(instruction).iter().all(|&argument| {
            let is_copied = |it| is_pure(self.function, it) && self.is_light(it) && self.is_invariant(it, depth - 1);
            !self.is_inside(argument)
                || depth > 0 && self.function.dfg.value_def(argument).inst().is_some_and(is_copied)
        })
    }

    fn is_inside(&self, value: Value) -> bool {
        let definition = self.function.dfg.value_def(value);
        let block = match definition.inst() {
            Some(instruction) => self.function.layout.inst_block(instruction).expect("what is used is in a block"),
            None => definition.unwrap_block(),
        };
        self.order.flow.contains(self.found, ours(block))
    }

    /// Puts the instruction in front of the loop, after copies of the operands that stay inside.
    fn place(&mut self, instruction: Inst) {
        let arguments: SmallVec<Value, 3> = self.function.dfg.inst_args(instruction).into();
        for (index, argument) in arguments.into_iter().enumerate() {
            if self.is_inside(argument) {
                let original = self.function.dfg.value_def(argument).unwrap_inst();
                let copy = self.function.dfg.clone_inst(original);
                self.place(copy);
                self.function.dfg.inst_args_mut(instruction)[index] = self.function.dfg.first_result(copy);
            }
        }
        self.function.layout.insert_inst(instruction, self.end);
    }
}
