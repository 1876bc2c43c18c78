//! Lowers a graph to Cranelift's IR, in one pass over its blocks in reverse postorder.
//!
//! This is where polls, stack checks, barriers and spills appear. Invariants:
//! - A reference is an `I64` address. No Cranelift value that holds or derives from a movable one is used after a
//!   safepoint: see [`references`].
//! - No access has an alias region, so Cranelift takes every store and call to change all memory, and no load is
//!   marked as movable.

mod allocation;
mod arithmetic;
mod calls;
mod checks;
mod constants;
mod control;
mod held_locks;
mod memory;
mod monitors;
mod ordering;
mod probes;
mod references;
mod vectors;

use anyhow::{Context, Result, bail, ensure};
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{self as clif, InsertBuilder, InstBuilder, MemFlagsData, SourceLoc, TrapCode, Type};
use cranelift_codegen::isa::CallConv;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use javaot_abi::{stubs, thread};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::calls::Imports;
use self::checks::Probe;
use self::control::{Arrival, BlockEntry};
use self::held_locks::{HeldLocks, LockSites};
use self::references::{Held, Slots};
use super::holes::Holes;
use super::survey::{Survey, is_movable};
use super::{Inputs, Symbol};
use crate::ir::{Block, Edge, Frame, FrameId, Graph, Op, Terminator, Value, VectorOp};
use crate::model::{ClassId, Constant, Kind, MethodId, Position};

/// Marks the loads that are null checks.
pub const NULL_ACCESS: TrapCode = TrapCode::unwrap_user(2);

type Operands = SmallVec<clif::Value, 6>;

/// What goes with the Cranelift function.
pub struct Lowered {
    /// By the index in a callee's external name.
    pub symbols: Vec<Symbol>,
    /// By a call's source location.
    pub frames: PrimaryMap<FrameId, Frame>,
    pub dispatched: Vec<MethodId>,
    pub locks: LockSites,
    pub holes: Holes,
}

/// Fills the empty `function`. With `quick`, it prefers calls of stubs to inline fast paths.
pub fn lower(
    inputs: Inputs,
    graph: &Graph,
    quick: bool,
    with_holes: bool,
    function: &mut clif::Function,
) -> Result<Lowered> {
    let survey = Survey::new(graph);
    ensure!(survey.flow.is_reducible, "the graph is irreducible");
    ensure!(survey.live_in[graph.entry].is_empty(), "{:?} are used but not defined", survey.live_in[graph.entry]);

    let method = inputs.program.method(graph.method);
    function.signature = calls::signature(CallConv::Tail, method.argument_kinds().map(type_of), method.result.kind());
    // Locations are stored relative to this one, and "one before it" would mean none.
    function.params.ensure_base_srcloc(SourceLoc::new(0));

    let mut frames = graph.frames.clone();
    let own_positions = frames.values().filter(|frame| frame.caller.is_none()).map(|frame| frame.position);
    let position = own_positions.min_by_key(|position| position.bytecode_index).unwrap_or(Position::default());
    let entry_frame = frames.push(Frame { method: graph.method, position, caller: None });

    let mut lowering = Lowering {
        inputs,
        graph,
        survey: &survey,
        quick,
        holes: with_holes.then(Holes::default),
        cursor: FuncCursor::new(function),
        values: SecondaryMap::with_capacity(graph.values.len()),
        wide_indices: Vec::new(),
        held: Vec::new(),
        slots: Slots::default(),
        position: 0,
        last_uses: SecondaryMap::with_capacity(graph.values.len()),
        arrivals: FxHashMap::default(),
        loop_entries: FxHashMap::default(),
        imports: Imports::default(),
        dispatched: Vec::new(),
        locks: HeldLocks::new(graph, &survey, frames.next_key()),
        entry_frame,
        frame: entry_frame,
        handler: None,
        upcoming: &[],
        probe: None,
        unpublished: Vec::new(),
        shared_return: None,
        reserve: None,
        cold: false,
    };
    for &block in &survey.flow.order {
        lowering.block(block).with_context(|| format!("in {block}"))?;
    }
    lowering.cursor.set_srcloc(SourceLoc::default());
    lowering.close_loops()?;
    let locks = lowering.locks.finish(&mut frames);
    let holes = lowering.holes.unwrap_or_default();
    Ok(Lowered { symbols: lowering.imports.into_symbols(), frames, dispatched: lowering.dispatched, locks, holes })
}

/// Where the current operation throws to.
#[derive(Clone, Copy)]
struct Handler<'a> {
    exception: Value,
    edge: &'a Edge,
}

struct Lowering<'a> {
    inputs: Inputs<'a>,
    graph: &'a Graph,
    survey: &'a Survey,
    quick: bool,
    /// `None` if addresses are plain constants.
    holes: Option<Holes>,
    cursor: FuncCursor<'a>,

    /// Every value but constants and movable references.
    values: SecondaryMap<Value, Option<clif::Value>>,
    /// Parameters that hold an `int` with zeros above it, which can index an array as they are.
    wide_indices: Vec<clif::Value>,
    /// The movable references that are live here.
    held: Vec<Held>,
    slots: Slots,
    /// Counts the operations lowered so far.
    position: u32,
    /// The position of each value's last use in the current block. Marks from earlier blocks have run out by then.
    last_uses: SecondaryMap<Value, u32>,

    /// The edges so far to blocks that are still to come.
    arrivals: FxHashMap<Block, SmallVec<Arrival<'a>, 1>>,
    /// What back edges must deliver.
    loop_entries: FxHashMap<Block, BlockEntry>,

    imports: Imports,
    dispatched: Vec<MethodId>,

    locks: HeldLocks,
    /// Stands in where an operation has no frame of its own.
    entry_frame: FrameId,
    frame: FrameId,
    handler: Option<Handler<'a>>,
    /// The operations of the block after the current one.
    upcoming: &'a [Value],
    probe: Option<Probe>,
    /// The block's new objects that still need a fence: see [`ordering`].
    unpublished: Vec<Value>,
    shared_return: Option<clif::Block>,
    reserve: Option<allocation::Reserve>,
    /// Whether the code being written rarely runs.
    cold: bool,
}

fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Int | Kind::Void => I32,
        Kind::Long | Kind::Ref => I64,
        Kind::Float => F32,
        Kind::Double => F64,
    }
}

impl<'a> Lowering<'a> {
    fn block(&mut self, block: Block) -> Result<()> {
        let graph = self.graph;
        let data = &graph.blocks[block];
        self.cold = self.survey.cold.contains(block);
        self.mark_last_uses(block);
        self.locks.enter_block(block);
        // What is written for the edges into the block belongs to no line.
        self.cursor.set_srcloc(SourceLoc::default());
        self.handler = None;
        if block == graph.entry {
            self.prologue();
        } else {
            self.enter(block)?;
        }
        if self.survey.loops.contains_key(&block) && !data.needs_no_poll {
            self.frame =
                data.operations.iter().find_map(|&value| graph.values[value].frame).unwrap_or(self.entry_frame);
            self.poll();
        }

        self.locate(data.operations.iter().find_map(|&value| graph.values[value].frame));
        for (index, &value) in data.operations.iter().enumerate() {
            self.position += 1;
            self.upcoming = &data.operations[index + 1..];
            self.frame = graph.values[value].frame.unwrap_or(self.entry_frame);
            self.locks.pass(graph, value);
            self.locate(graph.values[value].frame);
            self.publish_before(value);
            if self.upcoming.is_empty() {
                if self.fuse_type_test(value, &data.terminator)? {
                    return Ok(());
                }
                if let Terminator::Try { exception, handler, .. } = &data.terminator {
                    self.handler = Some(Handler { exception: *exception, edge: handler });
                }
            }
            if graph.values[value].op == Op::NullCheck && self.handler.is_none() {
                self.check_null_by_load(value)?;
                continue;
            }
            let result = self.operation(value).with_context(|| format!("in {value}, {:?}", graph.values[value].op))?;
            self.drop_dead_references();
            if let Some(result) = result {
                self.define(value, result);
            }
        }
        self.publish();
        self.handler = None;
        self.frame = self.entry_frame;
        self.terminator(data)
    }

    /// Tells debuggers where the instructions that follow come from. Those without a frame count with the last that had one.
    fn locate(&mut self, frame: Option<FrameId>) {
        if let Some(frame) = frame.filter(|_| self.inputs.debug) {
            self.cursor.set_srcloc(SourceLoc::new(frame.as_u32()));
        }
    }

    fn mark_last_uses(&mut self, block: Block) {
        let data = &self.graph.blocks[block];
        // Leaves behind the marks of the block before.
        self.position += 1;
        for (position, &value) in (self.position + 1..).zip(&data.operations) {
            for &argument in &self.graph.values[value].arguments {
                self.last_uses[argument] = position;
            }
        }
        let live_out = data.terminator.edges().flat_map(|edge| self.survey.live_in[edge.target].iter().copied());
        for value in data.terminator.uses().chain(live_out) {
            self.last_uses[value] = self.position + data.operations.len() as u32 + 1;
        }
    }

    fn prologue(&mut self) {
        // Cranelift wants no cold entry block, and in a method that is cold throughout it would gain nothing.
        let entry = self.cursor.func.dfg.make_block();
        self.switch_to(entry);
        for &parameter in &self.graph.blocks[self.graph.entry].parameters {
            let value = self.parameter(entry, type_of(self.graph.values[parameter].kind));
            self.define(parameter, value);
        }
        if self.survey.calls_java {
            // `shorten` makes one instruction of these three.
            let limit = self.load_from_thread(I64, thread::STACK_LIMIT);
            let pointer = self.ins().get_stack_pointer(I64);
            let exhausted = self.ins().icmp(IntCC::UnsignedLessThan, pointer, limit);
            self.stop_if(exhausted, stubs::STACK_CHECK);
        }
    }

    fn poll(&mut self) {
        // A plain load is safe from being merged with an earlier one, since the loop holds the call of the stub.
        let requested = self.load_from_thread(I32, thread::POLL);
        self.stop_if(requested, stubs::POLL);
    }

    fn stop_if(&mut self, condition: clif::Value, stub: &'static str) {
        let slow = self.cold_block();
        self.leave_if(condition, slow);
        self.rejoin(slow, None, |this| {
            this.call_stub(stub, &[]);
            None
        });
    }

    fn operation(&mut self, value: Value) -> Result<Option<clif::Value>> {
        let node = &self.graph.values[value];
        let reads_operands = !matches!(node.op, Op::KeepAlive | Op::Fence(_));
        let operands = self.operands(if reads_operands { &node.arguments } else { &[] })?;
        Ok(Some(match node.op {
            Op::Const(constant) => self.constant(constant)?,
            Op::Parameter | Op::Caught => bail!("it is no operation of a block"),
            Op::KeepAlive => return Ok(None),
            Op::Probe(probe) => return self.count(probe, node, &operands),

            Op::Binary(op) | Op::Vector(VectorOp::Binary(op)) if self.is_better_swapped(op, node) => {
                self.binary(op, operands[1], operands[0], None)
            }
            Op::Binary(op) => self.binary(op, operands[0], operands[1], self.graph.constant(node.arguments[1])),
            Op::Negate => self.negate(operands[0]),
            Op::Convert(to) => self.convert(operands[0], to),
            Op::Reinterpret => self.reinterpret(operands[0], type_of(node.kind)),
            Op::Math(op) => self.math(op, &operands),
            Op::Compare(comparison) => {
                let holds = self.compare(comparison, operands[0], operands[1]);
                self.ins().uextend(I32, holds)
            }
            Op::CompareThreeWay { unordered } => self.compare_three_way(operands[0], operands[1], unordered),
            Op::Vector(op) => return Ok(self.vector(op, node, &operands)),
            Op::Select => self.select(node, &operands),

            Op::NullCheck
            | Op::BoundsCheck
            | Op::ZeroCheck
            | Op::SizeCheck
            | Op::CastCheck(_)
            | Op::StoreCheck
            | Op::ImplementsCheck(_)
            | Op::InitCheck(_) => return self.check(node.op, &operands).map(|()| None),
            Op::InstanceOf(class) => self.instance_of(operands[0], class)?,
            Op::HasClass(class) => self.has_class(operands[0], class),
            Op::KlassOf => {
                let klass = self.klass_of(operands[0]);
                self.ins().ireduce(I32, klass)
            }
            Op::GetClass => self.mirror_of(operands[0]),

            Op::New(class) => self.new_instance(value, class)?,
            Op::NewArray(class) => self.new_array(value, class, operands[0])?,
            Op::NewDynamic | Op::NewArrayDynamic => self.allocate_in_runtime(&operands),

            Op::LoadField(_)
            | Op::StoreField(_)
            | Op::LoadStatic(_)
            | Op::StoreStatic(_)
            | Op::LoadElement(_)
            | Op::StoreElement(_)
            | Op::LoadRaw(..)
            | Op::StoreRaw(..)
            | Op::Atomic(..) => return self.access(node, &operands),
            Op::ArrayLength => self.array_length(operands[0]),
            Op::Fence(order) => {
                self.fence(order);
                return Ok(None);
            }

            Op::MonitorEnter(offset) | Op::MonitorExit(offset) => {
                self.monitor(matches!(node.op, Op::MonitorEnter(_)), operands[0], offset);
                return Ok(None);
            }
            Op::Call(callee) => return self.call(callee, operands, node.kind),

            Op::RuntimeThread => self.ins().get_pinned_reg(I64),
            Op::CurrentThread => self.load_from_thread(I64, thread::JAVA_THREAD),
            Op::ImageTable => self.image_table(operands[0]),
        }))
    }

    fn define(&mut self, value: Value, result: clif::Value) {
        if is_movable(self.graph, value) {
            self.hold(value, result);
        } else {
            self.values[value] = Some(result);
        }
    }

    fn operand(&mut self, value: Value) -> Result<clif::Value> {
        let found = match self.graph.constant(value) {
            Some(constant) => return self.constant(constant),
            None if is_movable(self.graph, value) => self.reference(value),
            None => self.values[value],
        };
        found.with_context(|| format!("{value} is not defined here"))
    }

    fn operands(&mut self, values: &[Value]) -> Result<Operands> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    fn constant(&mut self, constant: Constant) -> Result<clif::Value> {
        Ok(match constant {
            Constant::Int(value) => self.int(value as u32),
            Constant::Long(value) => self.ins().iconst(I64, value),
            Constant::Float(bits) => self.ins().f32const(Ieee32::with_bits(bits)),
            Constant::Double(bits) => self.ins().f64const(Ieee64::with_bits(bits)),
            Constant::Null => self.address(0),
            Constant::Object(object) => {
                let address = self.inputs.layout.objects.address(object)?;
                self.address(address)
            }
        })
    }

    fn klass_address(&self, class: ClassId) -> Result<u32> {
        Ok(self.inputs.layout.klasses.get(self.inputs.program, class)?.address)
    }

    fn mirror_address(&self, class: ClassId) -> Result<u32> {
        self.inputs.layout.objects.mirror(self.inputs.program, class)
    }

    /// Whether to save bytes rather than time.
    fn prefers_size(&self) -> bool {
        self.quick || self.cold
    }

    fn ins(&mut self) -> InsertBuilder<'_, &mut FuncCursor<'a>> {
        self.cursor.ins()
    }

    fn int(&mut self, value: u32) -> clif::Value {
        self.ins().iconst(I32, i64::from(value))
    }

    fn address(&mut self, address: u32) -> clif::Value {
        self.placed(I64, address)
    }

    /// A number that the layout chose, and that may differ after any edit of the program.
    fn placed(&mut self, ty: Type, number: impl Into<i64>) -> clif::Value {
        let number = number.into();
        // A hole would make the instruction longer.
        if i8::try_from(number).is_ok() { self.ins().iconst(ty, number) } else { self.hole(ty, number) }
    }

    fn hole(&mut self, ty: Type, number: i64) -> clif::Value {
        match &mut self.holes {
            Some(holes) => holes.value(&mut self.cursor, ty, number),
            None => self.ins().iconst(ty, number),
        }
    }

    /// The base and the offset for an access at an offset that the layout chose. Below `stable`, edits seldom change it.
    fn at_placed_offset(&mut self, base: clif::Value, offset: u32, stable: u32) -> (clif::Value, i32) {
        if self.holes.is_none() || offset < stable {
            return (base, offset as i32);
        }
        let offset = self.hole(I64, offset.into());
        (self.ins().iadd(base, offset), 0)
    }

    fn value_type(&self, value: clif::Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    /// The instruction that gives the value, unless it is a parameter.
    fn definition(&self, value: clif::Value) -> Option<clif::InstructionData> {
        let dfg = &self.cursor.func.dfg;
        dfg.value_def(value).inst().map(|instruction| dfg.insts[instruction])
    }

    fn load(&mut self, ty: Type, base: clif::Value, offset: i32) -> clif::Value {
        self.ins().load(ty, MemFlagsData::trusted(), base, offset)
    }

    fn store(&mut self, value: clif::Value, base: clif::Value, offset: i32) {
        self.ins().store(MemFlagsData::trusted(), value, base, offset);
    }

    fn load_from_thread(&mut self, ty: Type, offset: i32) -> clif::Value {
        let thread = self.ins().get_pinned_reg(I64);
        self.load(ty, thread, offset)
    }

    fn new_block(&mut self) -> clif::Block {
        let block = self.cursor.func.dfg.make_block();
        if self.cold {
            self.cursor.func.layout.set_cold(block);
        }
        block
    }

    fn cold_block(&mut self) -> clif::Block {
        let block = self.new_block();
        self.cursor.func.layout.set_cold(block);
        block
    }

    fn parameter(&mut self, block: clif::Block, ty: Type) -> clif::Value {
        self.cursor.func.dfg.append_block_param(block, ty)
    }

    fn switch_to(&mut self, block: clif::Block) {
        if !self.cursor.func.layout.is_block_inserted(block) {
            self.cursor.func.layout.append_block(block);
        }
        self.cursor.goto_bottom(block);
    }

    fn jump(&mut self, target: clif::Block, arguments: &[clif::Value]) {
        let arguments: SmallVec<clif::BlockArg, 6> = arguments.iter().map(|&value| value.into()).collect();
        self.ins().jump(target, &arguments);
    }

    fn branch(&mut self, condition: clif::Value, then: clif::Block, otherwise: clif::Block) {
        self.ins().brif(condition, then, &[], otherwise, &[]);
    }

    /// Branches to `target` if the condition is not zero, and carries on in a new block.
    fn leave_if(&mut self, condition: clif::Value, target: clif::Block) {
        let next = self.new_block();
        self.branch(condition, target, next);
        self.switch_to(next);
    }

    fn leave_if_zero(&mut self, value: clif::Value, target: clif::Block) {
        let is_zero = self.ins().icmp_imm_s(IntCC::Equal, value, 0);
        self.leave_if(is_zero, target);
    }

    fn trap(&mut self) {
        self.ins().trap(TrapCode::unwrap_user(1));
    }
}
