//! The types that flow into each field, parameter and result, over the whole program.
//!
//! The analysis is optimistic and ignores contexts: a place holds nothing until some method is seen to put something
//! there, and a method is looked at again whenever a place that it reads has grown. What can be reached from outside
//! the graphs (open fields, entry points, natives) holds anything that its declared type allows.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::assigned::find_always_assigned;
use super::facts::Fact;
use super::few_classes::Flowing;
use super::knowledge::Knowledge;
use crate::ir::{Block, Callee, Flow, Graph, Node, Op, Terminator, Value};
use crate::model::footprint::note;
use crate::model::{BasicType, ClassId, FieldId, Kind, MethodId, Program};

#[derive(Clone, Copy)]
pub enum Place {
    Field(FieldId),
    Argument(MethodId, usize),
    Result(MethodId),
    /// The arguments and the result of all virtual calls of a method.
    VirtualArgument(MethodId, usize),
    VirtualResult(MethodId),
}

#[derive(Default)]
struct Cell {
    /// `None` while nothing has flowed here.
    content: Option<Flowing>,
    declared: Fact,
    /// The declared type even if it is an interface, which holds as long as all that has flowed here is of it.
    named: Option<ClassId>,
    readers: Vec<MethodId>,
    /// Places that get whatever this one does.
    outflows: Vec<Place>,
}

#[derive(Default)]
pub struct TypeFlow {
    places: Places,
    facts: Vec<Flowing>,
}

/// Numbers the places that are in use. A program has millions, which a hash table would be slow to find.
#[derive(Default)]
struct Places {
    /// Where each method's part of `numbers` starts. The fields come before them.
    starts: SecondaryMap<MethodId, u32>,
    numbers: Vec<Option<NonZeroU32>>,
}

impl Places {
    fn new(program: &Program) -> Places {
        let (mut starts, mut end) = (SecondaryMap::with_default(u32::MAX), program.field_count());
        for method in (0..program.method_count()).map(MethodId::new) {
            starts[method] = end as u32;
            end += 2 + 2 * program.method(method).arguments.len();
        }
        Places { starts, numbers: vec![None; end] }
    }

    fn slot(&self, place: Place) -> usize {
        let (method, offset) = match place {
            Place::Field(field) => {
                note(field);
                return field.index();
            }
            Place::Result(method) => (method, 0),
            Place::VirtualResult(method) => (method, 1),
            Place::Argument(method, index) => (method, 2 + 2 * index),
            Place::VirtualArgument(method, index) => (method, 3 + 2 * index),
        };
        note(method);
        self.starts[method] as usize + offset
    }

    fn index_of(&self, place: Place) -> Option<usize> {
        Some((*self.numbers.get(self.slot(place))?)?.get() as usize - 1)
    }
}

impl TypeFlow {
    pub fn new(known: &Knowledge) -> TypeFlow {
        let methods = || known.world.methods.keys().copied();
        let places = Places::new(known.program);
        let mut solver = Solver {
            known,
            cells: Vec::with_capacity(places.numbers.len()),
            places,
            pending: methods().collect(),
            queued: super::set_of(methods()),
            visited: EntitySet::new(),
            string_value: known.program.platform_field("java/lang/String", "value"),
        };
        solver.seed();
        while let Some(method) = solver.pending.pop_front() {
            solver.queued.remove(method);
            if let Some((graph, outline)) = known.method(method) {
                solver.visit(graph, &outline.flow);
            }
        }
        let facts = solver.cells.iter().map(|cell| cell.content.unwrap_or(cell.declared.into())).collect();
        TypeFlow { places: solver.places, facts }
    }

    pub fn at(&self, place: Place) -> Flowing {
        self.places.index_of(place).map_or(Fact::Unknown.into(), |index| self.facts[index])
    }

    fn fact(&self, place: Place) -> Fact {
        self.at(place).fact
    }

    pub fn field(&self, field: FieldId) -> Fact {
        self.fact(Place::Field(field))
    }

    pub fn argument(&self, method: MethodId, index: usize) -> Fact {
        self.fact(Place::Argument(method, index))
    }

    /// Every class that a value of the graph can have, if its source tells and they are few.
    pub fn classes(&self, graph: &Graph, value: Value) -> Option<impl Iterator<Item = ClassId> + use<>> {
        let place = match graph.values[value].op {
            Op::LoadField(field) | Op::LoadStatic(field) => Place::Field(field),
            Op::Call(callee) => result_of(callee)?,
            _ => Place::Argument(graph.method, graph.arguments().iter().position(|&argument| argument == value)?),
        };
        self.at(place).classes()
    }

    pub fn result(&self, callee: Callee) -> Fact {
        result_of(callee).map_or(Fact::Unknown, |place| self.fact(place))
    }
}

fn result_of(callee: Callee) -> Option<Place> {
    match callee {
        Callee::Direct(method) => Some(Place::Result(method)),
        Callee::Virtual(method) | Callee::Interface(method) => Some(Place::VirtualResult(method)),
        Callee::Native(_) | Callee::Address => None,
    }
}

/// `None` for a number, and for a reference to which nothing has flowed yet.
type Facts = SecondaryMap<Value, Option<Flowing>>;

fn after_cast(known: &Knowledge, flowing: Flowing, class: ClassId) -> Flowing {
    let fact = flowing.fact;
    let is_sharper = fact == Fact::Null || fact.object().is_some_and(|it| known.program.is_subtype(it.class, class));
    if is_sharper { flowing } else { flowing.with(known.hierarchy.checked(class)) }
}

struct Solver<'a> {
    known: &'a Knowledge<'a>,
    places: Places,
    cells: Vec<Cell>,
    pending: VecDeque<MethodId>,
    queued: EntitySet<MethodId>,
    visited: EntitySet<MethodId>,
    /// Taken never to be null, though the constructors are too tangled to show it.
    string_value: FieldId,
}

impl Solver<'_> {
    fn cell(&mut self, place: Place) -> &mut Cell {
        let index = self.index_of(place);
        &mut self.cells[index]
    }

    fn index_of(&mut self, place: Place) -> usize {
        self.places.index_of(place).unwrap_or_else(|| {
            self.cells.push(self.new_cell(place));
            let slot = self.places.slot(place);
            self.places.numbers[slot] = NonZeroU32::new(self.cells.len() as u32);
            self.cells.len() - 1
        })
    }

    fn new_cell(&self, place: Place) -> Cell {
        let (program, hierarchy) = (self.known.program, &self.known.hierarchy);
        let descriptor = match place {
            Place::Field(field) => program.field(field).descriptor,
            Place::Result(method) | Place::VirtualResult(method) => program.method(method).signature().result,
            Place::Argument(method, index) | Place::VirtualArgument(method, index) => {
                let method = program.method(method);
                let Some(index) = index.checked_sub(usize::from(!method.is_static())) else {
                    return Cell { declared: hierarchy.checked(method.holder).not_null(program), ..Cell::default() };
                };
                method.signature().parameters[index]
            }
        };
        Cell { declared: hierarchy.declared(descriptor), named: hierarchy.named(descriptor), ..Cell::default() }
    }

    fn add(&mut self, place: Place, flowing: impl Into<Flowing>) {
        let (program, flowing): (_, Flowing) = (self.known.program, flowing.into());
        let index = self.index_of(place);
        let (cell, fact) = (&mut self.cells[index], flowing.fact);
        if cell.content == Some(flowing) || cell.content == Some(cell.declared.into()) {
            return;
        }
        // The flow takes no notice of branches, so it brings objects that can never really get here.
        let fact = match (cell.declared.object(), fact.exact_class()) {
            (Some(declared), Some(class)) if !program.is_subtype(class, declared.class) => cell.declared,
            _ => cell.declared.both(fact, program),
        };
        let mut grown = cell.content.map_or(flowing.with(fact), |old| old.either(flowing.with(fact), program));
        if let (Some(named), Fact::Object(joined)) = (cell.named, &mut grown.fact) {
            let fits = |it: Fact| it == Fact::Null || it.object().is_some_and(|it| program.is_subtype(it.class, named));
            if !program.is_subtype(joined.class, named) && fits(fact) && cell.content.is_none_or(|old| fits(old.fact)) {
                joined.class = named;
            }
        }
        if cell.content.replace(grown) == Some(grown) {
            return;
        }
        self.pending.extend(cell.readers.iter().filter(|&&reader| self.queued.insert(reader)));
        cell.outflows.clone().into_iter().for_each(|outflow| self.add(outflow, grown));
    }

    /// Adds what does not come from the graphs, and ties virtual calls to their targets.
    fn seed(&mut self) {
        let (known, program, world) = (self.known, self.known.program, self.known.world);
        let references = |method: MethodId| {
            program.method(method).argument_kinds().enumerate().filter(|(_, kind)| *kind == Kind::Ref).map(|it| it.0)
        };
        for (&called, targets) in &world.call_targets {
            for &target in targets {
                self.cell(Place::Result(target)).outflows.push(Place::VirtualResult(called));
                for index in references(called).skip(1) {
                    self.cell(Place::VirtualArgument(called, index)).outflows.push(Place::Argument(target, index));
                }
            }
        }
        for (&called, targets) in &world.call_targets {
            targets.iter().for_each(|&target| self.add(Place::Argument(target, 0), Fact::Unknown));
            let holder = program.class(program.method(called).holder);
            if holder.is_interface() && known.hierarchy.instances(holder.id).is_none() {
                self.add(Place::VirtualResult(called), Fact::Unknown);
            }
        }
        // Reflection calls through the dispatch entries that its tables name.
        for called in world.dispatched_by_tables() {
            references(called).for_each(|index| self.add(Place::VirtualArgument(called, index), Fact::Unknown));
        }
        for method in world.entry_points.iter().copied().chain(world.called_by_tables()) {
            references(method).for_each(|index| self.add(Place::Argument(method, index), Fact::Unknown));
        }
        let assigned = find_always_assigned(known);
        for field in world.read_fields.iter().chain(world.open_fields.iter()) {
            let data = program.field(field);
            let initial = match data.is_static() {
                _ if known.is_open(field) || data.ty != BasicType::Ref => Fact::Unknown,
                true => known.initial_value(None, field).map_or(Fact::Unknown, |value| known.fact_of(value)),
                false if assigned.contains(field) || field == self.string_value => continue,
                false => Fact::Null,
            };
            self.add(Place::Field(field), initial);
        }
        let mut fields_of = FxHashMap::default();
        for &object in &world.objects {
            let is_read =
                |&field: &FieldId| program.field(field).ty == BasicType::Ref && world.read_fields.contains(field);
            let fields = fields_of
                .entry(known.heap.class_of(object))
                .or_insert_with_key(|&class| program.instance_fields(class).filter(is_read).collect::<Vec<_>>());
            for &field in &*fields {
                let value = known.initial_value(Some(object), field);
                self.add(Place::Field(field), value.map_or(Fact::Unknown, |value| known.fact_of(value)));
            }
        }
    }

    fn read(&mut self, place: Place, reader: MethodId) -> Option<Flowing> {
        let is_first_visit = !self.visited.contains(reader);
        let cell = self.cell(place);
        if is_first_visit && cell.readers.last() != Some(&reader) {
            cell.readers.push(reader);
        }
        cell.content
    }

    fn visit(&mut self, graph: &Graph, flow: &Flow) {
        let (known, method) = (self.known, graph.method);
        let is_reference = |value: Value| graph.values[value].kind == Kind::Ref;
        let mut facts = Facts::with_capacity(graph.values.len());
        for (value, node) in &graph.values {
            match node.op {
                Op::Const(constant) if node.kind == Kind::Ref => facts[value] = Some(known.fact_of(constant).into()),
                Op::Caught => {
                    facts[value] = Some(Fact::subtype(known.program.known.throwable).not_null(known.program).into())
                }
                _ => {}
            }
        }
        for (index, &argument) in graph.arguments().iter().enumerate().filter(|(_, value)| is_reference(**value)) {
            facts[argument] = self.read(Place::Argument(method, index), method);
        }
        // For a value that is cast: the type, and the block from which on that holds.
        let mut casts = SecondaryMap::<Value, Option<(ClassId, Block)>>::new();
        let mut is_unsettled = true;
        while std::mem::take(&mut is_unsettled) {
            casts.clear();
            for &block in &flow.order {
                let fact_here = |facts: &Facts, casts: &SecondaryMap<_, Option<_>>, value: Value| {
                    let cast = casts[value].filter(|&(_, from)| flow.dominates(from, block));
                    facts[value].map(|fact| cast.map_or(fact, |(class, _)| after_cast(known, fact, class)))
                };
                let terminator = &graph.blocks[block].terminator;
                for (value, node) in graph.nodes(&[block]) {
                    facts[value] = self.transfer(node, method, |operand| fact_here(&facts, &casts, operand));
                    if let Op::CastCheck(class) = node.op {
                        let from = if let Terminator::Try { normal, .. } = terminator { normal.target } else { block };
                        casts[node.arguments[0]] = Some((class, from));
                    }
                }
                if let Terminator::Return(Some(result)) = *terminator
                    && let Some(fact) = if is_reference(result) {
                        fact_here(&facts, &casts, result)
                    } else {
                        Some(Fact::Unknown.into())
                    }
                {
                    self.add(Place::Result(method), fact);
                }
                for edge in terminator.edges() {
                    for (&parameter, &argument) in graph.blocks[edge.target].parameters.iter().zip(&edge.arguments) {
                        let Some(fact) = fact_here(&facts, &casts, argument) else { continue };
                        let grown = facts[parameter].map_or(fact, |old| old.either(fact, known.program));
                        let changed = facts[parameter].replace(grown) != Some(grown);
                        is_unsettled |= changed && flow.is_back_edge(block, edge.target);
                    }
                }
            }
        }
        self.visited.insert(method);
    }

    /// Passes an operation's operands on, and gives what is known so far of the reference that it yields.
    fn transfer(
        &mut self,
        node: &Node,
        method: MethodId,
        flow_of: impl Fn(Value) -> Option<Flowing>,
    ) -> Option<Flowing> {
        let program = self.known.program;
        let operands = node.arguments.iter().enumerate().filter_map(|(index, &value)| Some((index, flow_of(value)?)));
        let not_null_if = |holds: bool, it: Flowing| if holds { it.with(it.fact.not_null(program)) } else { it };
        match node.op {
            Op::StoreField(field) | Op::StoreStatic(field) => self
                .add(Place::Field(field), not_null_if(field == self.string_value, flow_of(*node.arguments.last()?)?)),
            Op::Call(Callee::Direct(target)) => operands.for_each(|(index, flowing)| {
                let is_receiver = index == 0 && !program.method(target).is_static();
                self.add(Place::Argument(target, index), not_null_if(is_receiver, flowing))
            }),
            Op::Call(Callee::Virtual(called) | Callee::Interface(called)) => {
                operands.for_each(|(index, flowing)| self.add(Place::VirtualArgument(called, index), flowing));
            }
            _ => {}
        }
        let fact = match node.op {
            _ if node.kind != Kind::Ref => return None,
            Op::New(class) | Op::NewArray(class) => Fact::instance(class),
            Op::LoadField(field) | Op::LoadStatic(field) => return self.read(Place::Field(field), method),
            Op::LoadElement(_) => match flow_of(node.arguments[0])?.fact {
                Fact::Null => Fact::Null,
                array => self.known.hierarchy.element(array),
            },
            Op::Call(callee) => match result_of(callee) {
                Some(place) => return self.read(place, method),
                None => Fact::Unknown,
            },
            _ => Fact::Unknown,
        };
        Some(fact.into())
    }
}
