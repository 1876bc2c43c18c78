//! What a path knows of memory, so that a load can take the value of an earlier load or store.
//!
//! Fields alias only themselves, and elements only those of the same type. Whatever may synchronise with another thread
//! forgets everything that can change.

use javaot_abi::object::ARRAY_DATA_OFFSET;

use super::Rewriter;
use super::control::Arrival;
use crate::ir::{Block, Callee, FrameId, Graph, MemoryOrder, Op, Terminator, Value};
use crate::model::{BasicType, ClassId, Constant, FieldId, Kind};
use crate::opt::effects::Writes;
use crate::opt::facts::{Fact, Range};
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;

/// Remembering more would cost time, and registers that are not there.
const MOST_REMEMBERED: usize = 96;
const MOST_REMEMBERED_ZEROS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// With no object, a static.
    Field(Option<Value>, FieldId),
    Element(Value, Value, BasicType),
    /// A value of the source graph that has several copies.
    Variable(Value),
}

impl Place {
    /// Where a load reads, if it need not be repeated.
    pub fn read_by(known: &Knowledge, op: Op, arguments: &[Value]) -> Option<Place> {
        match op {
            Op::LoadField(field) | Op::LoadStatic(field) if !known.is_volatile(field) => {
                Some(Place::Field(arguments.first().copied(), field))
            }
            Op::LoadElement(ty) => Some(Place::Element(arguments[0], arguments[1], ty)),
            _ => None,
        }
    }
}

/// The places that an operation may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clobber {
    Field(FieldId),
    Elements(BasicType),
    /// Those in the set that are not settled.
    Listed(Writes),
    /// All but the settled fields.
    Mutable,
    /// What a constructor writes, settled or not.
    Constructed(Writes),
}

impl Clobber {
    /// For an operation that completes normally. After a call that throws, anything may have changed.
    pub fn of(known: &Knowledge, op: Op) -> Option<Clobber> {
        match op {
            Op::StoreField(field) | Op::StoreStatic(field) => Some(Clobber::Field(field)),
            Op::StoreElement(ty) => Some(Clobber::Elements(ty)),
            Op::StoreRaw(_, MemoryOrder::Plain) => Some(Clobber::Listed(Writes::RAW)),
            Op::Call(_) if known.boxed_field(op).is_some() => None,
            Op::Call(callee) => match known.effects.of_call(known, callee) {
                Writes::NONE => None,
                writes if is_constructor(known, op) => Some(Clobber::Constructed(writes)),
                writes if writes.is_unknown() => Some(Clobber::Mutable),
                writes => Some(Clobber::Listed(writes)),
            },
            _ => known.acquires(op).then_some(Clobber::Mutable),
        }
    }

    /// For all the paths that stay within these blocks, those through handlers too.
    pub fn within(known: &Knowledge, graph: &Graph, blocks: &[Block]) -> Vec<Clobber> {
        let caught = blocks.iter().map(|&block| &graph.blocks[block]).filter_map(|data| {
            let Terminator::Try { handler, .. } = &data.terminator else { return None };
            let op = graph.values[*data.operations.last()?].op;
            let worst =
                if is_constructor(known, op) { Clobber::Constructed(Writes::UNKNOWN) } else { Clobber::Mutable };
            (matches!(op, Op::Call(_)) && blocks.contains(&handler.target)).then_some(worst)
        });
        let mut clobbers = Vec::new();
        for clobber in graph.nodes(blocks).filter_map(|(_, node)| Clobber::of(known, node.op)).chain(caught) {
            if !clobbers.contains(&clobber) {
                clobbers.push(clobber);
            }
        }
        clobbers
    }

    pub fn affects(self, known: &Knowledge, place: Place) -> bool {
        match (self, place) {
            (Clobber::Field(stored), Place::Field(_, field)) => stored == field,
            (Clobber::Elements(stored), Place::Element(.., ty)) => stored == ty,
            (Clobber::Mutable, Place::Field(_, field)) => !known.is_settled(field),
            (Clobber::Mutable, Place::Element(..)) => true,
            (Clobber::Listed(writes), Place::Field(_, field)) => {
                writes.has_field(known, field) && !known.is_settled(field)
            }
            (Clobber::Constructed(writes), Place::Field(_, field)) => writes.has_field(known, field),
            (Clobber::Listed(writes) | Clobber::Constructed(writes), Place::Element(.., ty)) => writes.has_elements(ty),
            _ => false,
        }
    }
}

fn is_constructor(known: &Knowledge, op: Op) -> bool {
    matches!(op, Op::Call(Callee::Direct(method)) if known.program.method(method).is_constructor())
}

#[derive(Clone, Default)]
pub struct State {
    /// Values that memory holds too, so that they may be forgotten.
    remembered: Vec<(Place, Value)>,
    /// Values that are nowhere else.
    essential: Vec<(Place, Value)>,
}

fn find(entries: &[(Place, Value)], place: Place) -> Option<Value> {
    entries.iter().rev().find(|entry| entry.0 == place).map(|entry| entry.1)
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.remembered.is_empty() && self.essential.is_empty()
    }

    pub fn get(&self, place: Place) -> Option<Value> {
        find(&self.essential, place)
    }

    pub fn expect(&self, place: Place) -> Value {
        self.get(place).expect("a virtual object has all its fields wherever its allocation dominates")
    }

    pub fn set(&mut self, place: Place, value: Value) {
        match self.essential.iter_mut().rev().find(|entry| entry.0 == place) {
            Some(entry) => entry.1 = value,
            None => self.essential.push((place, value)),
        }
    }

    pub fn essentials(&self) -> State {
        State { remembered: Vec::new(), essential: self.essential.clone() }
    }

    pub(super) fn recall(&self, place: Place) -> Option<Value> {
        find(&self.remembered, place)
    }

    pub(super) fn remember(&mut self, place: Place, value: Value) {
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.remove(0);
        }
        self.remembered.push((place, value));
    }

    /// Forgets what a loop may change, and gives the essential places among that: they need parameters.
    pub fn enter_loop(&mut self, known: &Knowledge, clobbers: &[Clobber]) -> Vec<Place> {
        let changes = |place| clobbers.iter().any(|clobber| clobber.affects(known, place));
        self.remembered.retain(|entry| !changes(entry.0));
        self.essential.iter().map(|entry| entry.0).filter(|&place| changes(place)).collect()
    }

    /// What all the paths agree on, and the essential places on which they differ. Each path's values for those are
    /// added to the ones that it passes.
    pub fn meet(arrivals: &mut [Arrival]) -> (State, Vec<Place>) {
        let (first, others) = arrivals.split_first_mut().expect("there are paths to meet");
        let mut state = std::mem::take(&mut first.state);
        state.remembered.retain(|entry| others.iter().all(|other| other.state.remembered.contains(entry)));
        let (mut carried, mut next) = (Vec::new(), 0);
        state.essential.retain(|&(place, value)| {
            // Paths mostly have their entries in the same order.
            let index = next;
            next += 1;
            let theirs = |other: &Arrival| match other.state.essential.get(index) {
                Some(entry) if entry.0 == place => Some(entry.1),
                _ => other.state.get(place),
            };
            if others.iter().all(|other| theirs(other) == Some(value)) {
                return true;
            }
            let is_everywhere = others.iter().all(|other| theirs(other).is_some());
            if is_everywhere {
                carried.push(place);
                first.values.push(value);
                others.iter_mut().for_each(|other| other.values.extend(theirs(other)));
            }
            is_everywhere
        });
        (state, carried)
    }
}

impl Rewriter<'_> {
    /// Writes an operation that is neither pure nor a check.
    pub(super) fn access(&mut self, op: Op, arguments: &[Value], kind: Kind, frame: Option<FrameId>) -> Option<Value> {
        if let Some(simpler) = self.simplify_access(op, arguments) {
            return Some(simpler);
        }
        let op = self.sharpen(op, arguments);
        let read = Place::read_by(self.known, op, arguments);
        if let Some(earlier) = read.and_then(|place| self.state.recall(place)) {
            return Some(earlier);
        }
        let fact = self.fact_of_access(op, arguments);
        let value = self.append(op, arguments, kind, frame, fact);
        self.forget(op, arguments);
        match (read, op, arguments) {
            (Some(place), ..) => self.state.remember(place, value),
            (_, Op::StoreField(field) | Op::StoreStatic(field), [base @ .., stored])
                if !self.known.is_volatile(field) =>
            {
                let stored = self.narrow(*stored, self.known.program.field(field).ty);
                self.state.remember(Place::Field(base.first().copied(), field), stored);
            }
            (_, Op::New(class), _) => self.remember_zeros(value, class),
            (_, Op::StoreElement(ty), &[array, index, stored]) => {
                let stored = self.narrow(stored, ty);
                self.state.remember(Place::Element(array, index, ty), stored);
            }
            _ => {}
        }
        (kind != Kind::Void).then_some(value)
    }

    /// Code that sets up a few objects and then walks them folds only if their unset fields are known too.
    fn remember_zeros(&mut self, object: Value, class: ClassId) {
        let (known, program) = (self.known, self.known.program);
        if known.heat.of(self.writer.graph.method) < HOT / 4.0 || program.is_subtype(class, program.known.throwable) {
            return;
        }
        for field in program.instance_fields(class).filter(|&it| !known.is_volatile(it)).take(MOST_REMEMBERED_ZEROS) {
            let zero = self.zero(program.field(field).ty.kind());
            self.state.remember(Place::Field(Some(object), field), zero);
        }
    }

    /// What a load gives after this value has been stored.
    pub(super) fn narrow(&mut self, value: Value, ty: BasicType) -> Value {
        let is_narrow = matches!(ty, BasicType::Byte | BasicType::Char | BasicType::Short);
        if is_narrow { self.compute(Op::Convert(ty), &[value], Kind::Int) } else { value }
    }

    pub(super) fn forget(&mut self, op: Op, arguments: &[Value]) {
        let Some(clobber) = Clobber::of(self.known, op) else { return };
        let mut remembered = std::mem::take(&mut self.state.remembered);
        remembered.retain(|&(place, _)| !clobber.affects(self.known, place) || self.is_spared(op, arguments, place));
        self.state.remembered = remembered;
    }

    /// Whether the operands of a store show that it misses the place.
    fn is_spared(&self, op: Op, arguments: &[Value], place: Place) -> bool {
        match (op, place) {
            (Op::StoreField(_), Place::Field(Some(object), _)) => self.are_distinct(object, arguments[0]),
            (Op::StoreElement(_), Place::Element(array, index, _)) => {
                self.are_distinct(array, arguments[0])
                    || self.range(index).intersection(self.range(arguments[1])).is_none()
            }
            (Op::StoreRaw(_, MemoryOrder::Plain), Place::Field(..)) => {
                let is_array = |class| self.known.program.class(class).is_array();
                let is_in_data = self.range(arguments[1]).low >= ARRAY_DATA_OFFSET.into();
                is_in_data && self.fact(arguments[0]).object().is_some_and(|base| is_array(base.class))
            }
            _ => false,
        }
    }

    /// Whether two references are certainly not the same object. Nothing written before an allocation can refer to it.
    pub(super) fn are_distinct(&self, first: Value, second: Value) -> bool {
        let is_new = |value| matches!(self.node(value).op, Op::New(_) | Op::NewArray(_));
        let is_fixed = |value| is_new(value) || self.writer.graph.constant(value).is_some();
        first != second && (is_new(first.max(second)) || is_fixed(first) && is_fixed(second))
    }

    fn simplify_access(&mut self, op: Op, arguments: &[Value]) -> Option<Value> {
        let object = arguments.first().and_then(|&object| self.writer.graph.object(object));
        let constant = match op {
            Op::LoadField(field) if self.known.boxed_field(self.node(arguments[0]).op) == Some(field) => {
                let boxed = self.node(arguments[0]).arguments[0];
                return Some(self.narrow(boxed, self.known.program.field(field).ty));
            }
            Op::LoadField(field) => self.known.constant_field(Some(object?), field),
            Op::LoadStatic(field) => self.known.constant_field(None, field),
            Op::LoadElement(ty) => self.known.constant_element(object?, self.range(arguments[1]).single()?, ty),
            _ => None,
        };
        constant.map(|constant: Constant| self.constant(constant))
    }

    /// The lengths that an array can have, given the field that it came from.
    pub(super) fn lengths_of(&self, array: Value) -> Range {
        let range = self.node(array).op.field().and_then(|field| self.known.field_values.range(field));
        range.and_then(|range| range.intersection(Range::LENGTH)).unwrap_or(Range::LENGTH)
    }

    /// Whether all calls of one of the methods that the frame lies in come after a check of the class.
    pub(super) fn is_initialized(&self, class: ClassId, frame: Option<FrameId>) -> bool {
        let (known, frames) = (self.known, &self.writer.graph.frames);
        let mut chain = std::iter::successors(frame, |&frame| frames[frame].caller);
        chain.any(|frame| known.initialized.holds_in(known, frames[frame].method, class))
    }

    /// Gives a monitor operation the place of the lock word, if every possible object has it there.
    fn sharpen(&self, op: Op, arguments: &[Value]) -> Op {
        let offset = || {
            let program = self.known.program;
            let object = self.fact(arguments[0]).object();
            program.class(object.filter(|it| it.is_exact || it.class != program.known.object)?.class).lock_offset
        };
        match op {
            Op::MonitorEnter(None) => Op::MonitorEnter(offset()),
            Op::MonitorExit(None) => Op::MonitorExit(offset()),
            _ => op,
        }
    }

    fn fact_of_access(&self, op: Op, arguments: &[Value]) -> Fact {
        let (known, program) = (self.known, self.known.program);
        match op {
            Op::New(class) | Op::NewArray(class) => Fact::instance(class),
            Op::NewDynamic | Op::NewArrayDynamic => Fact::Unknown.not_null(program),
            Op::LoadField(field) | Op::LoadStatic(field) => match known.field_values.range(field) {
                Some(range) if program.field(field).ty != BasicType::Ref => Fact::Range(range),
                _ => known.types.field(field),
            },
            Op::LoadElement(BasicType::Ref) => known.hierarchy.element(self.fact(arguments[0])),
            Op::LoadElement(ty) | Op::LoadRaw(ty, _)
                if matches!(ty, BasicType::Byte | BasicType::Char | BasicType::Short) =>
            {
                Fact::Range(Range::of_type(ty))
            }
            Op::Call(callee) if known.boxed_field(op).is_some() => known.types.result(callee).not_null(program),
            Op::Call(callee) => known.types.result(callee),
            _ => Fact::Unknown,
        }
    }
}
