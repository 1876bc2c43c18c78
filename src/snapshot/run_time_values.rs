//! Leaves out of an initialiser the expressions whose values go to statics that are `@SetAtRunTime`.
//!
//! The image holds zero there anyway. So a class that mixes constants with a reading of the environment can commit,
//! and the shim supplies that one value in the running process.

use crate::model::{Code, Constant, Flags, Instruction, Program};

/// Every instruction keeps its index.
pub fn without_run_time_values<'p>(program: &Program, code: &'p Code) -> &'p Code {
    let mut changed: Option<Code> = None;
    for (end, instruction) in code.instructions.iter().enumerate() {
        let Instruction::PutStatic(field) = *instruction else { continue };
        let field = program.field(field);
        if field.flags.contains(Flags::SET_AT_RUN_TIME)
            && let Some(start) = expression_start(program, &code.instructions[..end], field.ty.kind().slots())
        {
            let instructions = &mut changed.get_or_insert_with(|| code.clone()).instructions;
            instructions[start..end].fill(Instruction::Nop);
            instructions[end - 1] = Instruction::Const(Constant::zero(field.ty.kind()));
        }
    }
    changed.map_or(code, |changed| Box::leak(Box::new(changed)))
}

/// Where the code starts that leaves the last `slots` slots on the stack, if it neither branches nor assigns.
fn expression_start(program: &Program, instructions: &[Instruction], mut slots: usize) -> Option<usize> {
    use Instruction::{Goto, If, IfZero, PutStatic, Store, Switch};
    for (index, instruction) in instructions.iter().enumerate().rev() {
        if matches!(instruction, Goto(_) | If(..) | IfZero(..) | Switch(_) | PutStatic(_) | Store(..)) {
            return None;
        }
        let (taken, given) = program.stack_effect(instruction);
        slots = slots.checked_sub(given)? + taken;
        if slots == 0 {
            return Some(index);
        }
    }
    None
}
