//! Terminators, and the meeting of edges.
//!
//! Every edge ends in a Cranelift block that is left open. Once all forward edges to a block are known, it decides
//! where each live reference is to be, and completes each open block with the stores and loads that this takes.

use anyhow::{Context, Result};
use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, JumpTableData};
use javaot_abi::stubs;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::references::Held;
use super::{Lowering, Operands, type_of};
use crate::codegen::Symbol;
use crate::codegen::survey::reaches_call;
use crate::ir::{Block, BlockData, Edge, Op, Terminator, Value};

/// A switch needs this many cases for a jump table, and has at most `MAX_TABLE_SPREAD` entries for each.
const MIN_TABLE_CASES: usize = 4;
const MAX_TABLE_SPREAD: i64 = 6;

/// An edge that has been taken, but does not jump to its target yet.
pub struct Arrival<'a> {
    open_block: clif::Block,
    edge: &'a Edge,
    held: Vec<Held>,
    caught: Option<(Value, clif::Value)>,
    cold: bool,
}

/// What a block with several edges expects of them.
pub struct BlockEntry {
    block: clif::Block,
    /// Its live references, each with whether it comes as a parameter, after those of the graph's block.
    held: Vec<(Held, bool)>,
}

impl<'a> Lowering<'a> {
    pub(super) fn terminator(&mut self, block: &'a BlockData) -> Result<()> {
        match &block.terminator {
            Terminator::Goto(edge) => self.follow(edge),
            Terminator::Try { normal, exception, handler } => {
                if !self.arrivals.contains_key(&handler.target) && !self.loop_entries.contains_key(&handler.target) {
                    // Nothing threw after all. An edge from nowhere lets the handler be lowered like any block.
                    let nowhere = self.cold_block();
                    let caught = self.parameter(nowhere, I64);
                    self.arrive(nowhere, handler, Some((*exception, caught)));
                }
                self.follow(normal);
            }
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.operand(*condition)?;
                let condition = self.condition(condition);
                let (yes, no) = (self.edge_block(then), self.edge_block(otherwise));
                // The second target is placed next, and a loop should stay in one piece.
                let [first, second] = [then, otherwise].map(|edge| self.survey.flow.depth(edge.target));
                if first > second || first == second && block.prefers_then {
                    let opposite = self.opposite(condition);
                    self.branch(opposite, no, yes);
                } else {
                    self.branch(condition, yes, no);
                }
            }
            Terminator::Switch { key, cases, default } => {
                let key = self.operand(*key)?;
                let mut blocks = FxHashMap::default();
                let mut block_for = |edge: &'a Edge| {
                    *blocks.entry((edge.target, &edge.arguments)).or_insert_with(|| self.edge_block(edge))
                };
                let default = block_for(default);
                let cases: Vec<_> = cases.iter().map(|(key, edge)| (*key, block_for(edge))).collect();
                self.switch(key, &cases, default);
            }
            Terminator::Return(value) => {
                let results = self.operands(value.as_slice())?;
                self.leave_method(&results);
            }
            Terminator::Throw(exception) => {
                let exception = self.operand(*exception)?;
                self.call_without_return(Symbol::Runtime(stubs::THROW), &[exception]);
            }
            Terminator::Unreachable => self.trap(),
        }
        Ok(())
    }

    /// A method that makes calls has registers to restore, so its returns share one epilogue.
    fn leave_method(&mut self, results: &[clif::Value]) {
        if let Some(block) = self.shared_return {
            return self.jump(block, results);
        }
        let mut results = Operands::from(results);
        if self.survey.calls_java {
            let block = self.cursor.func.dfg.make_block();
            self.jump(block, &results);
            self.switch_to(block);
            results.iter_mut().for_each(|result| *result = self.parameter(block, self.value_type(*result)));
            self.shared_return = Some(block);
        }
        self.ins().return_(&results);
    }

    /// Lowers an `instanceof` that only the branch after it uses, together with that branch.
    pub(super) fn fuse_type_test(&mut self, value: Value, terminator: &'a Terminator) -> Result<bool> {
        let node = &self.graph.values[value];
        let (Op::InstanceOf(class), Terminator::Branch { condition, then, otherwise }) = (node.op, terminator) else {
            return Ok(false);
        };
        if *condition != value || self.survey.use_counts[value] > 1 {
            return Ok(false);
        }
        let object = self.operand(node.arguments[0])?;
        let (yes, no) = (self.edge_block(then), self.edge_block(otherwise));
        self.leave_if_zero(object, no);
        self.branch_on_type(object, class, yes, no)?;
        Ok(true)
    }

    /// A binary search down to jump tables and short chains of comparisons.
    fn switch(&mut self, key: clif::Value, cases: &[(i32, clif::Block)], default: clif::Block) {
        if cases.len() < MIN_TABLE_CASES {
            for &(case, block) in cases {
                let matches = self.ins().icmp_imm_s(IntCC::Equal, key, i64::from(case));
                self.leave_if(matches, block);
            }
            return self.jump(default, &[]);
        }
        let first = i64::from(cases[0].0);
        let spread = i64::from(cases[cases.len() - 1].0) - first + 1;
        if spread <= cases.len() as i64 * MAX_TABLE_SPREAD {
            let mut targets = vec![default; spread as usize];
            for &(case, block) in cases {
                targets[(i64::from(case) - first) as usize] = block;
            }
            let dfg = &mut self.cursor.func.dfg;
            let targets: Vec<_> = targets.into_iter().map(|block| dfg.block_call(block, &[])).collect();
            let table = JumpTableData::new(dfg.block_call(default, &[]), &targets);
            let table = self.cursor.func.create_jump_table(table);
            let index =
                if first == 0 { key } else { self.ins().iadd_imm_s(key, i64::from((first as i32).wrapping_neg())) };
            self.ins().br_table(index, table);
            return;
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let upper_half = self.new_block();
        let is_high = self.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, key, i64::from(high[0].0));
        self.leave_if(is_high, upper_half);
        self.switch(key, low, default);
        self.switch_to(upper_half);
        self.switch(key, high, default);
    }

    fn follow(&mut self, edge: &'a Edge) {
        let block = self.cursor.current_block().expect("the cursor is always in a block");
        self.arrive(block, edge, None);
    }

    fn edge_block(&mut self, edge: &'a Edge) -> clif::Block {
        let block = if self.survey.cold.contains(edge.target) { self.cold_block() } else { self.new_block() };
        self.arrive(block, edge, None);
        block
    }

    /// Records that the edge is taken, with references as they are now, when control reaches the end of `open_block`.
    pub(super) fn arrive(&mut self, open_block: clif::Block, edge: &'a Edge, caught: Option<(Value, clif::Value)>) {
        let cold = self.cold || caught.is_some();
        let arrival = Arrival { open_block, edge, held: self.held.clone(), caught, cold };
        self.arrivals.entry(edge.target).or_default().push(arrival);
    }

    /// Completes the forward edges to a block, and continues at its start.
    pub(super) fn enter(&mut self, block: Block) -> Result<()> {
        let mut arrivals = self.arrivals.remove(&block).context("no edge leads here")?;
        let parameters = &self.graph.blocks[block].parameters;
        let in_loop = self.survey.loops.get(&block);
        let values = if arrivals.len() == 1 && in_loop.is_none() {
            let values = self.resume(arrivals.remove(0))?;
            self.held.retain(|held| self.survey.live_in[block].binary_search(&held.value).is_ok());
            values
        } else {
            let start = self.new_block();
            let passed = parameters.iter().zip(&arrivals[0].edge.arguments);
            let values: Operands =
                passed.map(|(&parameter, &first)| self.add_parameter(start, parameter, first)).collect();
            let held = self.survey.live_in[block].iter().map(|&value| self.meet(value, &arrivals, block, start));
            let entry = BlockEntry { block: start, held: held.collect::<Result<_>>()? };
            arrivals.into_iter().try_for_each(|arrival| self.complete(arrival, &entry))?;
            self.switch_to(start);
            self.held = entry.held.iter().map(|&(held, _)| held).collect();
            if in_loop.is_some() {
                self.loop_entries.insert(block, entry);
            }
            let narrowed =
                |value| if self.wide_indices.contains(&value) { self.ins().ireduce(I32, value) } else { value };
            values.into_iter().map(narrowed).collect()
        };
        for (&parameter, value) in parameters.iter().zip(values) {
            self.define(parameter, value);
        }
        Ok(())
    }

    /// Takes one of the values that are passed to the parameter, which tells whether it is a vector.
    fn add_parameter(&mut self, block: clif::Block, parameter: Value, passed: Value) -> clif::Value {
        if self.survey.counters.contains(parameter) {
            let wide = self.parameter(block, I64);
            self.wide_indices.push(wide);
            return wide;
        }
        let vector = self.values[passed].map(|passed| self.value_type(passed)).filter(|ty| ty.is_vector());
        self.parameter(block, vector.unwrap_or(type_of(self.graph.values[parameter].kind)))
    }

    /// Completes the edges that are left when every block has been lowered.
    pub(super) fn close_loops(&mut self) -> Result<()> {
        for header in &self.survey.flow.order {
            if let Some(entry) = self.loop_entries.remove(header) {
                let arrivals = self.arrivals.remove(header).unwrap_or_default();
                arrivals.into_iter().try_for_each(|arrival| self.complete(arrival, &entry))?;
            }
        }
        Ok(())
    }

    /// Decides where a live reference is at the start of a block, and whether it is a parameter there.
    fn meet(&mut self, value: Value, arrivals: &[Arrival], block: Block, start: clif::Block) -> Result<(Held, bool)> {
        let in_loop = self.survey.loops.get(&block);
        let find = |arrival: &Arrival| Some((*arrival.held.iter().find(|held| held.value == value)?, arrival.cold));
        let states: Option<SmallVec<_, 4>> = arrivals.iter().map(find).collect();
        let states = states.with_context(|| format!("{value} is not defined on every edge"))?;
        let first = states[0].0;
        // Cold edges adapt to the others.
        let all_cold = states.iter().all(|state| state.1);
        let deciding = || states.iter().filter(|state| all_cold || !state.1).map(|state| state.0);
        let is_common = in_loop.is_none() && states.iter().all(|state| state.0.register == first.register);
        let (in_register, in_slot) = match in_loop {
            Some(found) => {
                let in_register = !found.has_call && found.used_references.contains(&value);
                (in_register, !in_register)
            }
            None if deciding().all(|held| held.in_slot) => (is_common && first.register.is_some(), true),
            None => {
                let in_register =
                    deciding().all(|held| held.register.is_some()) || !reaches_call(self.graph, block, value);
                (in_register, !in_register)
            }
        };
        let is_parameter = in_register && !is_common;
        let register =
            if is_parameter { Some(self.parameter(start, I64)) } else { first.register.filter(|_| in_register) };
        let is_young = in_loop.is_none() && states.iter().all(|state| state.0.is_young);
        Ok((Held { register, in_slot, is_young, ..first }, is_parameter))
    }

    /// Goes to the end of an edge, and gives its arguments.
    fn resume(&mut self, arrival: Arrival) -> Result<Operands> {
        self.switch_to(arrival.open_block);
        self.held = arrival.held;
        let arguments = arrival.edge.arguments.iter().map(|&argument| match arrival.caught {
            Some((exception, caught)) if exception == argument => Ok(caught),
            _ => self.operand(argument),
        });
        arguments.collect()
    }

    fn complete(&mut self, arrival: Arrival, entry: &BlockEntry) -> Result<()> {
        let parameters = &self.graph.blocks[arrival.edge.target].parameters;
        let mut arguments = self.resume(arrival)?;
        for (argument, &parameter) in arguments.iter_mut().zip(parameters) {
            if self.survey.counters.contains(parameter) {
                *argument = self.zero_extended(*argument);
            }
        }
        for &(wanted, is_parameter) in &entry.held {
            let index = self.held_index(wanted.value).with_context(|| format!("{} is not defined", wanted.value))?;
            if wanted.in_slot {
                self.spill(index);
            }
            if is_parameter {
                arguments.push(self.reload(index));
            }
        }
        self.jump(entry.block, &arguments);
        Ok(())
    }
}
