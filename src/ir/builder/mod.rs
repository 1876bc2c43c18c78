//! Builds a method's graph from its linked bytecode, folding as it parses.
//!
//! A region is parsed once, after all the regions that lead to it other than along back edges, and only if one of them
//! did reach it. So a branch on a constant leaves no trace of its other side, and asks nothing of the environment for
//! it. Where paths meet, a variable becomes a parameter only if it is live and its values differ; at a loop header, if
//! it is live and the loop assigns it.

mod emitter;
mod instructions;
mod intrinsics;
mod reducible;
mod regions;
mod strings;
mod substitutes;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use cranelift_entity::SecondaryMap;

use self::emitter::Emitter;
use self::intrinsics::Intrinsic;
use self::regions::{Region, RegionId, Regions};
use super::{Block, Callee, Edge, Environment, Graph, MemoryOrder, Op, Terminator, Value, Values};
use crate::model::{Code, Constant, Flags, Instruction, Kind, MethodId, Pc, Program};

/// The graph of any method that is not abstract. Malformed bytecode is an error.
pub fn build(program: &Program, method: MethodId, env: &mut dyn Environment) -> Result<Graph> {
    let mut out = Emitter::new(program, program.method(method), env);
    let arguments = Values::from(out.arguments());
    let kind = out.method.result.kind();
    if let Some(intrinsic) = Intrinsic::of(program, out.method) {
        let result = intrinsic.expand(&mut out, &arguments, kind);
        out.writer.terminate(Terminator::Return(result));
    } else if let Some(code) = program.code(method) {
        let graph = parse(out, code);
        let mut graph =
            graph.with_context(|| format!("the bytecode of {} is malformed", program.method_key(method)))?;
        strings::fuse_builders(program, &mut graph, env);
        return Ok(graph);
    } else if out.env.has_native(method) {
        let monitor = enter_monitor(&mut out);
        let result = out.emit(Op::Call(Callee::Native(method)), &arguments, kind);
        exit_monitor(&mut out, monitor);
        out.writer.terminate(Terminator::Return((kind != Kind::Void).then_some(result)));
    } else {
        let thrower = program.thrower("java/lang/UnsatisfiedLinkError", program.method_key(method));
        out.effect(Op::Call(Callee::Direct(thrower)), &[]);
    }
    Ok(out.writer.graph)
}

/// Locks what the method is synchronized on, if anything, and gives that.
fn enter_monitor(out: &mut Emitter) -> Option<Value> {
    let monitor = out.method.is_synchronized().then(|| out.this().unwrap_or_else(|| out.mirror(out.method.holder)))?;
    out.effect(Op::MonitorEnter(None), &[monitor]);
    Some(monitor)
}

fn exit_monitor(out: &mut Emitter, monitor: Option<Value>) {
    out.is_covered = false;
    if let Some(monitor) = monitor {
        out.effect(Op::MonitorExit(None), &[monitor]);
    }
}

/// The variables, and then the operand stack. `None` is an unset variable or the second slot of a wide value.
type Slots = Vec<Option<Value>>;

/// A block that takes parameters for a region.
#[derive(Clone)]
struct Merge {
    block: Block,
    /// The slot that each parameter stands for.
    slots: Vec<usize>,
    slot_count: usize,
}

struct Parser<'a, 'code> {
    out: Emitter<'a>,
    code: &'code Code,
    regions: &'code Regions,
    slots: Slots,
    monitor: Option<Value>,
    /// Whether this is a constructor that sets a final field.
    publishes_this: bool,
    /// For a region that has not been parsed, the unfinished blocks that lead to it.
    arrivals: SecondaryMap<RegionId, Vec<(Block, Slots)>>,
    merges: SecondaryMap<RegionId, Option<Merge>>,
    /// The regions that have arrivals, by their place in the order.
    pending: BTreeSet<usize>,
}

fn parse(mut out: Emitter, code: &Code) -> Result<Graph> {
    let (program, method) = (out.program, out.method);
    let regions = Regions::new(program, code, method.is_synchronized())?;
    let sets_final = |instruction: &Instruction| matches!(*instruction, Instruction::PutField(field) if program.field(field).flags.contains(Flags::FINAL));
    out.position = code.positions.first().copied().unwrap_or_default();
    let mut parser = Parser {
        monitor: enter_monitor(&mut out),
        out,
        code,
        regions: &regions,
        slots: vec![None; regions.variable_kinds.len()],
        publishes_this: method.is_constructor() && code.instructions.iter().any(sets_final),
        arrivals: SecondaryMap::new(),
        merges: SecondaryMap::new(),
        pending: BTreeSet::new(),
    };
    let mut slot = 0;
    for argument in Values::from(parser.out.arguments()) {
        parser.store(slot, argument);
        slot += parser.out.kind(argument).slots() as u16;
    }
    parser.jump(0)?;
    while let Some(place) = parser.pending.pop_first() {
        let region = regions.flow.order[place];
        parser.enter(region)?;
        parser.parse_region(regions.regions[region])?;
    }
    let mut writer = parser.out.writer;
    if !regions.flow.is_reducible {
        reducible::dispatch_through_one_header(&mut writer);
    }
    Ok(writer.graph)
}

impl Parser<'_, '_> {
    fn variable_count(&self) -> usize {
        self.regions.variable_kinds.len()
    }

    fn store(&mut self, slot: u16, value: Value) {
        for &(kind, variable) in self.regions.variables_of(slot) {
            self.slots[variable] = (kind == self.out.kind(value)).then_some(value);
        }
    }

    /// Ends the current block with a jump to an instruction.
    fn jump(&mut self, pc: Pc) -> Result<()> {
        self.jump_from(self.out.writer.block, pc)
    }

    fn jump_from(&mut self, block: Block, pc: Pc) -> Result<()> {
        let region = self.regions.at(pc).context("control runs off the end")?;
        self.arrive(block, region, self.slots.clone())
    }

    /// Ends a block by passing an exception to a handler, or else to the caller.
    fn throw(&mut self, block: Block, exception: Value, handler: Option<RegionId>) -> Result<()> {
        let Some(handler) = handler else {
            self.out.writer.graph.blocks[block].terminator = Terminator::Throw(exception);
            return Ok(());
        };
        let slots = self.slots[..self.variable_count()].iter().copied().chain([Some(exception)]).collect();
        self.arrive(block, handler, slots)
    }

    fn arrive(&mut self, block: Block, region: RegionId, slots: Slots) -> Result<()> {
        let Some(merge) = &self.merges[region] else {
            self.arrivals[region].push((block, slots));
            self.pending.insert(self.regions.flow.place(region));
            return Ok(());
        };
        ensure!(slots.len() == merge.slot_count, "paths meet with stacks of different depths");
        let mut arguments = Values::new();
        for (index, &slot) in merge.slots.iter().enumerate() {
            let kind = self.out.kind(self.out.writer.graph.blocks[merge.block].parameters[index]);
            // A variable is unset only on paths that will not read it.
            let value = slots[slot].unwrap_or_else(|| self.out.constant(Constant::zero(kind)));
            ensure!(self.out.kind(value) == kind, "paths meet with different types on the stack");
            arguments.push(value);
        }
        self.out.writer.graph.blocks[block].terminator = Terminator::Goto(Edge { target: merge.block, arguments });
        Ok(())
    }

    /// Joins the paths that lead to a region, and continues there.
    fn enter(&mut self, region: RegionId) -> Result<()> {
        let mut arrivals = std::mem::take(&mut self.arrivals[region]);
        let flow = &self.regions.flow;
        // In an irreducible method any region may be reached again after it has been parsed.
        let takes_all = !flow.is_reducible;
        let is_header = flow.is_header(region);
        self.out.not_null.clear();
        if arrivals.len() == 1 && !is_header && !takes_all {
            (self.out.writer.block, self.slots) = arrivals.remove(0);
            return Ok(());
        }
        self.slots.clone_from(&arrivals[0].1);
        let block = self.out.writer.graph.add_block();
        let mut merge = Merge { block, slots: Vec::new(), slot_count: self.slots.len() };
        for slot in 0..self.slots.len() {
            let first = self.slots[slot];
            let (kind, changes) = match self.regions.variable_kinds.get(slot) {
                Some(&kind) => {
                    (self.regions.live[region][slot].then_some(kind), self.regions.assigned[region].contains(slot))
                }
                None => (first.map(|value| self.out.kind(value)), is_header),
            };
            self.slots[slot] = match kind {
                Some(kind)
                    if takes_all || changes || arrivals.iter().any(|other| other.1.get(slot) != Some(&first)) =>
                {
                    merge.slots.push(slot);
                    Some(self.out.writer.graph.add_parameter(block, kind))
                }
                _ => kind.and(first),
            };
        }
        self.merges[region] = Some(merge);
        self.out.writer.block = block;
        arrivals.into_iter().try_for_each(|(from, slots)| self.arrive(from, region, slots))
    }

    fn parse_region(&mut self, region: Region) -> Result<()> {
        match region {
            Region::Prologue => Ok(()),
            Region::Code { start, end, handler } => {
                for pc in start..end {
                    let instruction = self.code.instructions[pc as usize];
                    self.out.move_to(self.code.positions[pc as usize], pc == start);
                    self.out.is_covered = handler
                        .is_some_and(|handler| regions::reaches_handler(instruction, self.regions.regions[handler]));
                    let goes_on = self.parse_instruction(instruction, pc + 1, handler)?;
                    // An instruction that can throw changes no variable.
                    for (landing, exception) in std::mem::take(&mut self.out.landings) {
                        self.throw(landing, exception, handler)?;
                    }
                    if !goes_on {
                        return Ok(());
                    }
                }
                self.jump(end)
            }
            Region::Catch { class: None, target, .. } => self.jump(target),
            Region::Catch { class: Some(class), target, next } => {
                let exception = self.pop(Kind::Ref)?;
                self.push(exception);
                let matches = self.out.emit(Op::InstanceOf(class), &[exception], Kind::Int);
                let (caught, missed) = self.branch(matches);
                caught.map_or(Ok(()), |block| self.jump_from(block, target))?;
                missed.map_or(Ok(()), |block| self.throw(block, exception, next))
            }
            Region::Unlock => {
                let exception = self.pop(Kind::Ref)?;
                exit_monitor(&mut self.out, self.monitor);
                self.throw(self.out.writer.block, exception, None)
            }
        }
    }

    /// The unfinished blocks for the condition holding and not holding, where that can happen.
    fn branch(&mut self, condition: Value) -> (Option<Block>, Option<Block>) {
        match self.out.constant_of(condition) {
            Some(Constant::Int(0)) => (None, Some(self.out.writer.block)),
            Some(_) => (Some(self.out.writer.block), None),
            None => {
                let (then, otherwise) = self.out.writer.branch(condition);
                (Some(then), Some(otherwise))
            }
        }
    }

    fn leave(&mut self, result: Option<Value>) {
        if self.publishes_this
            && let Some(this) = self.out.this()
        {
            self.out.effect(Op::Fence(MemoryOrder::Plain), &[this]);
        }
        exit_monitor(&mut self.out, self.monitor);
        self.out.writer.terminate(Terminator::Return(result));
    }
}
