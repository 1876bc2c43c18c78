//! What a call may do to memory that its caller can see, summarised over the whole call graph.
//!
//! A summary describes only a call that *returns*: paths that end in a throw are left out, since they would make
//! everything depend on the making of exceptions. So a path that catches must assume the worst. Stores to objects that
//! the callee made do not count either.

use std::ops::BitOr;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use javaot_abi::natives::Effect;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::call_graph::{index_of, propagate};
use super::knowledge::Knowledge;
use crate::ir::{Block, Callee, Flow, Graph, MemoryOrder, Node, Op, Terminator, Value};
use crate::model::footprint::note;
use crate::model::{BasicType, ClassId, FieldId, Flags, MethodId, Program};
use crate::runtime::Runtime;

const WORDS: usize = 4;
const UNKNOWN_BIT: usize = 0;
const RAW_BIT: usize = 1;
const FIRST_ELEMENT_BIT: usize = 2;
const FIRST_FIELD_BIT: usize = 16;

/// A set of fields and element types. Fields share bits, so it may hold more than was put in.
#[derive(Clone, Copy, PartialEq, Eq, Default, Hash)]
pub struct Writes([u64; WORDS]);

impl Writes {
    pub const NONE: Writes = Writes([0; WORDS]);
    /// Anything, or something that lets the writes of other threads be seen.
    pub const UNKNOWN: Writes = Writes([u64::MAX; WORDS]);
    /// What an address or an offset can reach: elements and open fields.
    pub const RAW: Writes = Writes::bit(RAW_BIT);

    const fn bit(index: usize) -> Writes {
        let mut words = [0; WORDS];
        words[index / 64] = 1 << (index % 64);
        Writes(words)
    }

    fn elements(ty: BasicType) -> Writes {
        Writes::bit(FIRST_ELEMENT_BIT + ty as usize)
    }

    fn covers(self, other: Writes) -> bool {
        self | other == self
    }

    pub fn is_unknown(self) -> bool {
        self.covers(Writes::bit(UNKNOWN_BIT))
    }

    pub fn has_field(self, known: &Knowledge, field: FieldId) -> bool {
        self.covers(known.effects.of_store(field)) || self.covers(Writes::RAW) && known.is_open(field)
    }

    pub fn has_elements(self, ty: BasicType) -> bool {
        self.covers(Writes::elements(ty)) || self.covers(Writes::RAW)
    }
}

impl BitOr for Writes {
    type Output = Writes;

    fn bitor(self, other: Writes) -> Writes {
        Writes(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

/// Whose memory an operation writes, as its method's caller sees it.
#[derive(Clone, Copy)]
enum Owner {
    /// An object that the method made.
    Method,
    FirstArgument,
    Anyone,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
struct Summary {
    /// Kept apart, since the first argument of a constructor, and often a receiver, is new.
    first_argument: Writes,
    elsewhere: Writes,
}

impl Summary {
    const UNKNOWN: Summary = Summary { first_argument: Writes::UNKNOWN, elsewhere: Writes::UNKNOWN };

    fn only(first_argument: Writes) -> Summary {
        Summary { first_argument, elsewhere: Writes::NONE }
    }

    fn anywhere(elsewhere: Writes) -> Summary {
        Summary { first_argument: Writes::NONE, elsewhere }
    }

    /// Adds an operation whose first operand has this owner.
    fn and(mut self, other: Summary, owner: Owner) -> Summary {
        self.elsewhere = self.elsewhere | other.elsewhere;
        match owner {
            Owner::Method => {}
            Owner::FirstArgument => self.first_argument = self.first_argument | other.first_argument,
            Owner::Anyone => self.elsewhere = self.elsewhere | other.first_argument,
        }
        if self.elsewhere.is_unknown() { Summary::UNKNOWN } else { self }
    }
}

/// What is known of one method or dispatch before its callees are.
#[derive(Default)]
struct Local {
    summary: Summary,
    callees: Vec<(usize, Owner)>,
    /// Whether it can neither throw nor loop, if the same holds for its callees.
    is_total: bool,
}

#[derive(Default)]
pub struct Effects {
    /// By [`index_of`].
    summaries: Vec<Summary>,
    total: Vec<bool>,
    /// The natives that can change at most arrays and open fields, and what each does change.
    natives: SecondaryMap<MethodId, Option<Writes>>,
    field_bits: SecondaryMap<FieldId, u8>,
}

impl Effects {
    pub fn new(known: &Knowledge) -> Effects {
        let world = known.world;
        let mut effects = Effects {
            natives: survey_natives(known),
            field_bits: assign_field_bits(known.program),
            ..Effects::default()
        };
        let methods: Vec<MethodId> = world.methods.keys().copied().collect();
        let mut locals: Vec<Local> = methods.par_iter().map(|&method| effects.survey(known, method)).collect();
        locals.extend(world.call_targets.iter().map(|(&called, targets)| {
            let targets = targets.iter().filter_map(|&target| index_of(known.world, Callee::Direct(target)));
            let summary =
                if known.hierarchy.has_unseen_targets(called) { Summary::UNKNOWN } else { Summary::default() };
            Local { summary, callees: targets.map(|target| (target, Owner::FirstArgument)).collect(), is_total: false }
        }));
        effects.solve(&locals);
        effects
    }

    /// What the operation may change by the time it completes normally.
    pub fn of_call(&self, known: &Knowledge, callee: Callee) -> Writes {
        let summary = match index_of(known.world, callee) {
            Some(index) => self.summaries[index],
            None => self.of_operation(known, Op::Call(callee)),
        };
        summary.first_argument | summary.elsewhere
    }

    pub fn of_store(&self, field: FieldId) -> Writes {
        note(field);
        Writes::bit(self.field_bits[field].into())
    }

    /// Whether the call always returns, and does nothing but compute its result.
    pub fn is_droppable(&self, known: &Knowledge, callee: Callee) -> bool {
        index_of(known.world, callee).is_none_or(|index| self.total[index])
            && self.of_call(known, callee) == Writes::NONE
    }

    /// For any operation but a call of Java code that has a summary.
    fn of_operation(&self, known: &Knowledge, op: Op) -> Summary {
        match op {
            Op::StoreField(field) => Summary::only(self.of_store(field)),
            Op::StoreStatic(field) => Summary::anywhere(self.of_store(field)),
            Op::StoreElement(ty) => Summary::only(Writes::elements(ty)),
            Op::StoreRaw(_, MemoryOrder::Plain) => Summary::only(Writes::RAW),
            Op::Call(Callee::Native(method)) => self.natives[method].map_or(Summary::UNKNOWN, Summary::anywhere),
            _ if matches!(op, Op::Call(_)) || known.acquires(op) => Summary::UNKNOWN,
            _ => Summary::default(),
        }
    }

    fn survey(&self, known: &Knowledge, method: MethodId) -> Local {
        let Some((graph, outline)) = known.method(method) else { return Local::default() };
        let flow = &outline.flow;
        let returning = find_returning(graph, flow);
        let is_total = flow.loops.is_empty() && flow.order.iter().all(|&block| returning.contains(block));
        let mut local = Local { is_total, ..Local::default() };
        for block in returning.iter() {
            let data = &graph.blocks[block];
            let recovers =
                matches!(&data.terminator, Terminator::Try { handler, .. } if returning.contains(handler.target));
            for (value, node) in graph.nodes(&[block]) {
                let owner = owner_of(graph, node);
                match node.op {
                    Op::Call(_) if recovers && data.operations.last() == Some(&value) => {
                        local.summary = Summary::UNKNOWN
                    }
                    Op::Call(callee) if index_of(known.world, callee).is_some() => {
                        local.callees.extend(index_of(known.world, callee).map(|index| (index, owner)));
                    }
                    op => {
                        local.summary = local.summary.and(self.of_operation(known, op), owner);
                        local.is_total &= !op.can_throw() && op != Op::KeepAlive || matches!(op, Op::New(_));
                    }
                }
                if local.summary == Summary::UNKNOWN {
                    return Local { summary: Summary::UNKNOWN, ..Local::default() };
                }
            }
        }
        local
    }

    fn solve(&mut self, locals: &[Local]) {
        let mut callers = vec![Vec::new(); locals.len()];
        for (caller, local) in locals.iter().enumerate() {
            local.callees.iter().for_each(|&(callee, owner)| callers[callee].push((caller, owner)));
        }
        self.summaries = locals.iter().map(|local| local.summary).collect();
        // Callees tend to come after their callers.
        propagate(&mut self.summaries, &callers, (0..locals.len()).rev(), Summary::and);
        // From the leaves up, so that no cycle is ever total.
        let mut open_calls: Vec<usize> = locals.iter().map(|local| local.callees.len()).collect();
        let mut ready: Vec<usize> = (0..locals.len()).filter(|&index| open_calls[index] == 0).collect();
        self.total = vec![false; locals.len()];
        while let Some(callee) = ready.pop() {
            self.total[callee] = locals[callee].is_total;
            for &(caller, _) in callers[callee].iter().filter(|_| locals[callee].is_total) {
                open_calls[caller] -= 1;
                ready.extend((open_calls[caller] == 0).then_some(caller));
            }
        }
    }
}

/// A native that takes a reference and is no safepoint works on arrays. Other natives may be how threads meet.
fn survey_natives(known: &Knowledge) -> SecondaryMap<MethodId, Option<Writes>> {
    let (program, mut natives) = (known.program, SecondaryMap::new());
    let Ok(runtime) = Runtime::embedded() else { return natives };
    let is_native = |&&method: &&MethodId| program.method(method).flags.contains(Flags::NATIVE);
    for &method in known.world.methods.keys().filter(is_native) {
        natives[method] = match runtime.native(&program.method_key(method)).map(|native| native.effect) {
            Some(Effect::Pure) => Some(Writes::NONE),
            Some(Effect::Leaf) if program.method(method).arguments.contains(&BasicType::Ref) => Some(Writes::RAW),
            _ => None,
        };
    }
    natives
}

fn owner_of(graph: &Graph, node: &Node) -> Owner {
    let is_new = |value: Value| {
        matches!(graph.values[value].op, Op::New(_) | Op::NewArray(_) | Op::NewDynamic | Op::NewArrayDynamic)
    };
    match node.arguments.first() {
        Some(&base) if is_new(base) => Owner::Method,
        base if base == graph.arguments().first() => Owner::FirstArgument,
        _ => Owner::Anyone,
    }
}

/// A class's fields get bits in a row, from a place that no other class has a say in.
fn assign_field_bits(program: &Program) -> SecondaryMap<FieldId, u8> {
    let mut bits = SecondaryMap::with_capacity(program.field_count());
    for class in (0..program.class_count()).map(ClassId::new) {
        let start = xxh3_64(program.lasting_class_name(class).as_bytes()) as u32 as usize;
        for (place, &field) in (start..).zip(&program.class(class).fields) {
            bits[field] = (FIRST_FIELD_BIT + place % (64 * WORDS - FIRST_FIELD_BIT)) as u8;
        }
    }
    bits
}

/// The blocks from which some path returns.
fn find_returning(graph: &Graph, flow: &Flow) -> EntitySet<Block> {
    let returns = |&block: &Block| matches!(graph.blocks[block].terminator, Terminator::Return(_));
    let mut pending: Vec<Block> = flow.order.iter().copied().filter(returns).collect();
    let mut found = EntitySet::with_capacity(graph.blocks.len());
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(&flow.predecessors[block]);
        }
    }
    found
}
