//! Copies a graph into a new one, simplifying each operation with all that is known where it stands.
//!
//! Blocks are copied in an order in which each follows its predecessors, and only if some path still arrives. A call
//! that is inlined is copied in the same way, in place, so what is dead for its arguments is never even looked at.
//! Along the way the rewrite folds constants, numbers values, tracks ranges and types, drops checks and branches that
//! these decide, and forwards loads.
//!
//! One walk cannot know what comes round a loop's back edge. It notes that afterwards, for the next walk.

mod algebra;
mod calls;
mod chains;
mod conditions;
mod control;
mod duplication;
mod inlining;
mod loops;
mod memory;
mod profiled;
mod receivers;
mod scope;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::control::{Arrival, Source};
use self::duplication::Duplication;
pub(super) use self::loops::Induction;
use self::memory::State;
use self::scope::{Computation, Scope};
use super::facts::{Fact, Range};
use super::inliner::Inliner;
use super::knowledge::Knowledge;
use super::outline::Outline;
use super::{Level, Unit, dead_code, escape};
use crate::ir::{Block, FrameId, Graph, Node, Op, Terminator, Value, Values, Writer};
use crate::model::{ClassId, Constant, Kind};

/// What a rewrite may inline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Inlining {
    Nothing,
    /// What is no larger than its call.
    Trivial,
    /// What pays, but for boxing.
    General,
    Everything,
}

pub(super) fn first(known: &Knowledge, graph: &Graph, outline: &Outline, level: Level, inliner: Inliner) -> Unit {
    let inlining = if level == Level::Full { Inlining::General } else { Inlining::Trivial };
    let mut unit = Rewriter::new(known, graph, inlining, inliner).run(Source::new(graph, outline));
    unit.is_unsettled |= graph.values.values().any(|node| matches!(node.op, Op::New(_) | Op::NewArray(_)));
    unit
}

/// Drains the general, virtual and method-handle queues: goes on while there is room for calls that wait, or the last
/// round's types, constants and replaced objects may resolve more.
pub(super) fn inline_again(known: &Knowledge, unit: &mut Unit) {
    while unit.is_unsettled || unit.inliner.may_go_on() {
        super::paths::split_paths(known, unit);
        let outline = Outline::new(known, &unit.graph);
        if !unit.inliner.begin_late_round(outline.size, unit.is_unsettled) {
            break;
        }
        again(known, unit, &outline, Inlining::General, EntitySet::new());
    }
}

pub(super) fn inline_boxing(known: &Knowledge, unit: &mut Unit) {
    if unit.graph.values.values().any(|node| known.boxed_field(node.op).is_some()) {
        again(known, unit, &Outline::new(known, &unit.graph), Inlining::Everything, EntitySet::new());
    }
}

pub(super) fn peel_loops(known: &Knowledge, unit: &mut Unit) {
    let outline = Outline::new(known, &unit.graph);
    let peeled = loops::worth_peeling(known, &unit.graph, &outline);
    if !peeled.is_empty() {
        again(known, unit, &outline, Inlining::Nothing, peeled);
    }
}

pub(super) fn simplify(known: &Knowledge, unit: &mut Unit) {
    if unit.is_unsettled {
        again(known, unit, &Outline::new(known, &unit.graph), Inlining::Nothing, EntitySet::new());
    }
}

fn again(known: &Knowledge, unit: &mut Unit, outline: &Outline, inlining: Inlining, mut peeled: EntitySet<Block>) {
    // The headers of loops to peel belong to the graph as it is.
    let replaced = peeled.is_empty().then(|| escape::replace_objects(known, &unit.graph, outline)).flatten();
    let replaced = replaced.map(|graph| (Outline::new(known, &graph), graph));
    let (outline, graph) = replaced.as_ref().map_or((outline, &unit.graph), |(outline, graph)| (outline, graph));
    let mut source = Source::new(graph, outline);
    source.inductions = std::mem::take(&mut unit.inductions);
    if inlining == Inlining::General {
        peeled.extend(chains::find_walks(graph, outline));
    }
    source.duplication = Duplication::new(graph, outline, peeled);
    *unit = Rewriter::new(known, graph, inlining, std::mem::take(&mut unit.inliner)).run(source);
}

struct Rewriter<'a> {
    known: &'a Knowledge<'a>,
    writer: Writer,
    scope: Scope,
    state: State,
    /// False once the current path has ended.
    is_live: bool,
    /// While a handler covers what is being written, the paths that lead to it.
    landings: Option<Vec<Arrival>>,
    inlining: Inlining,
    inliner: Inliner,
    /// The size of the graph and of all that has been inlined into it.
    size: u32,
    inductions: FxHashMap<Value, Induction>,
    /// For a parameter, the class that it has on one of the paths.
    hints: SecondaryMap<Value, Option<ClassId>>,
    last_header: Option<Block>,
    is_unsettled: bool,
}

impl<'a> Rewriter<'a> {
    fn new(known: &'a Knowledge, graph: &Graph, inlining: Inlining, inliner: Inliner) -> Rewriter<'a> {
        Rewriter {
            known,
            writer: Writer::new(graph.method, known.program.method(graph.method).argument_kinds()),
            scope: Scope::default(),
            state: State::default(),
            is_live: true,
            landings: None,
            inlining,
            inliner,
            size: 0,
            inductions: FxHashMap::default(),
            hints: SecondaryMap::new(),
            last_header: None,
            is_unsettled: false,
        }
    }

    fn run(mut self, mut source: Source) -> Unit {
        self.size = source.outline.size;
        source.heat = self.known.heat.of(source.graph.method);
        self.scope.enter(self.writer.block);
        let arguments = Values::from(self.writer.graph.arguments());
        self.copy_graph(&mut source, &arguments);
        let mut graph = self.writer.graph;
        let is_unsettled = dead_code::prune(self.known, &mut graph) || self.is_unsettled;
        if let Some(journal) = self.inliner.journal.as_mut().filter(|_| self.inlining != Inlining::Nothing) {
            journal.end_round();
        }
        Unit { graph, inliner: self.inliner, inductions: self.inductions, is_unsettled }
    }

    fn node(&self, value: Value) -> &Node {
        &self.writer.graph.values[value]
    }

    fn constant(&mut self, constant: Constant) -> Value {
        let value = self.writer.constant(constant);
        self.scope.define(value, self.known.fact_of(constant));
        value
    }

    /// An `Int` or a `Long`.
    fn number(&mut self, number: i64, kind: Kind) -> Value {
        self.constant(if kind == Kind::Int { Constant::Int(number as i32) } else { Constant::Long(number) })
    }

    fn fact(&self, value: Value) -> Fact {
        self.scope.fact(value)
    }

    fn range(&self, value: Value) -> Range {
        self.fact(value).range(self.node(value).kind)
    }

    /// Notes something that holds of the value from here on.
    fn learn(&mut self, value: Value, fact: Fact) {
        let old = self.fact(value);
        let new = old.both(fact, self.known.program);
        if new != old && self.writer.graph.constant(value).is_none() {
            self.scope.set_fact(value, new);
        }
    }

    /// The constant that a fact leaves as the only possibility.
    fn only_value(&mut self, fact: Fact, kind: Kind) -> Option<Value> {
        match fact {
            Fact::Null => Some(self.constant(Constant::Null)),
            Fact::Range(range) => range.single().map(|number| self.number(number, kind)),
            _ => None,
        }
    }

    /// Writes an operation in its simplest form, and gives its value if it has one.
    fn emit(&mut self, op: Op, arguments: &[Value], kind: Kind, frame: Option<FrameId>) -> Option<Value> {
        if op.is_pure() {
            Some(self.compute(op, arguments, kind))
        } else if matches!(op, Op::InitCheck(class) if self.is_initialized(class, frame)) {
            None
        } else if op.is_check() {
            self.check(op, arguments, frame);
            None
        } else {
            self.access(op, arguments, kind, frame)
        }
    }

    fn compute(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Value {
        if let Some(simpler) = self.simplify(op, arguments, kind) {
            return simpler;
        }
        let fact = self.fact_of_result(op, arguments, kind);
        if let Some(constant) = self.only_value(fact, kind) {
            return constant;
        }
        let computation = Computation::new(op, arguments, kind);
        if let Some(earlier) = self.scope.computed(&computation) {
            self.learn(earlier, fact);
            return self.only_value(self.fact(earlier), kind).unwrap_or(earlier);
        }
        let value = self.append(op, arguments, kind, None, fact);
        self.scope.set_computed(computation, value);
        value
    }

    /// Writes an operation as it is.
    fn append(&mut self, op: Op, arguments: &[Value], kind: Kind, frame: Option<FrameId>, fact: Fact) -> Value {
        let value = self.writer.append(op, arguments, kind, frame);
        self.scope.define(value, fact);
        // Like the builder, take a monitor that the method itself has entered to be released without fail.
        if op.can_throw() && !matches!(op, Op::MonitorExit(_)) && self.landings.is_some() {
            self.catch();
        }
        value
    }

    fn end(&mut self, terminator: Terminator) {
        self.writer.terminate(terminator);
        self.is_live = false;
    }
}
