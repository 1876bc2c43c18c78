//! Improves a function for Cranelift's register allocator, and chooses the order of its blocks.
//!
//! This stands in for Cranelift's optimiser, which finds little that ours has left, and which moves each pure
//! instruction down to its uses: into loops, onto back edges and into both sides of a branch.
//!
//! An instruction here only moves to an earlier place, or gives way to an earlier twin with no call between. So no value
//! that derives from a reference comes to be used across a safepoint.

mod arguments;
mod hoist;
mod order;
mod repeats;

use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::ir::{Function, Inst};

use self::order::Order;

/// Gives the order of the blocks, in the form in which Cranelift's back end takes it.
pub fn polish(function: &mut Function) -> DominatorTree {
    let order = Order::new(function);
    repeats::merge_repeats(function, &order);
    repeats::remove_unused(function, &order);
    hoist::hoist_invariants(function, &order);
    arguments::copy_cold_arguments(function, &order);
    order.as_dominator_tree(function)
}

pub fn is_pure(function: &Function, instruction: Inst) -> bool {
    let opcode = function.dfg.insts[instruction].opcode();
    let has_effect = opcode.can_load() || opcode.can_store() || opcode.can_trap() || opcode.other_side_effects();
    !has_effect && !opcode.is_call() && function.dfg.inst_results(instruction).len() == 1
}
