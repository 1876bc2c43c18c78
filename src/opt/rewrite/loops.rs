//! Copies loops, and finds out what their parameters do.
//!
//! Nothing is ever moved out of a loop. Instead its first turn is peeled off, and whatever is invariant in the rest is
//! then redundant. So checks fail, and loads happen, exactly where they would have.

use cranelift_entity::EntitySet;
use smallvec::SmallVec;

use super::Rewriter;
use super::chains::MOST_LINKS;
use super::control::{Arrival, Source};
use super::memory::{Clobber, Place};
use super::scope::Orders;
use crate::ir::{Block, Edge, Graph, Loop, Op, Terminator, Value, Values};
use crate::model::{BinaryOp, Kind};
use crate::opt::facts::{Fact, Range};
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;
use crate::opt::outline::{self, Outline};
use crate::opt::set_of;

const LARGEST_PEELED: u32 = 160;
/// A loop that cannot turn more often than this, and holds no other, needs no poll.
const MOST_UNPOLLED_TURNS: i64 = 4096;

/// The headers of the hot, small, innermost loops that check or load something invariant on every turn.
pub fn worth_peeling(known: &Knowledge, graph: &Graph, outline: &Outline) -> EntitySet<Block> {
    let (flow, heat) = (&outline.flow, known.heat.of(graph.method));
    let is_worth = |found: &&Loop| {
        let size: u32 = flow.blocks(found).iter().map(|&block| outline::size_of(graph, block)).sum();
        let is_hot = heat * outline.frequency[found.header] >= 2.0 * HOT;
        found.is_innermost
            && is_hot
            && size <= LARGEST_PEELED
            && invariant_work(known, graph, outline, found) * 24 > size
    };
    set_of(flow.loops.iter().filter(is_worth).map(|found| found.header))
}

fn invariant_work(known: &Knowledge, graph: &Graph, outline: &Outline, found: &Loop) -> u32 {
    let flow = &outline.flow;
    let blocks = flow.blocks(found);
    let clobbers = Clobber::within(known, graph, blocks);
    // A value kept across a call lives on the stack, and is no quicker to get from there.
    let makes_calls = graph.nodes(blocks).any(|(_, node)| known.may_synchronize(node.op));
    let latches = || flow.predecessors[found.header].iter().filter(|&&from| flow.contains(found, from));
    let (mut varying, mut work) = (EntitySet::new(), 0);
    for &block in blocks {
        varying.extend(graph.blocks[block].parameters.iter().copied());
        let is_on_every_turn = latches().all(|&latch| flow.dominates(block, latch));
        for (value, node) in graph.nodes(&[block]) {
            let is_kept = |place| !makes_calls && clobbers.iter().all(|clobber| !clobber.affects(known, place));
            let is_repeatable = node.op.is_pure()
                || node.op.is_check()
                || Place::read_by(known, node.op, &node.arguments).is_some_and(is_kept);
            if is_on_every_turn && is_repeatable && !node.arguments.iter().any(|&argument| varying.contains(argument)) {
                work += match node.op {
                    Op::InitCheck(_) => 4,
                    Op::ArrayLength => u32::from(!makes_calls),
                    op => u32::from(!op.is_pure()),
                };
            } else {
                varying.insert(value);
            }
        }
    }
    work
}

/// What one rewrite tells the next about a loop parameter.
#[derive(Clone, Copy)]
pub struct Induction {
    fact: Fact,
    never_rises: bool,
    /// An `int` that moves one way on every turn, and never wraps.
    pub is_counter: bool,
}

/// What is known of a loop parameter from the edges seen so far.
struct Course {
    initial: Fact,
    overall: Fact,
    /// How the value on a back edge may compare with that of the turn before.
    steps: Orders,
}

impl Rewriter<'_> {
    /// Copies a loop that the current path enters with these values.
    pub(super) fn copy_loop(&mut self, source: &mut Source, found: &Loop, mut values: Values) {
        for _ in 0..if source.duplication.peeled.contains(found.header) { MOST_LINKS } else { 0 } {
            self.is_unsettled = true;
            let back_edges = self.copy_turn(source, found, &values);
            let Some(next) = self.join(back_edges) else { return };
            let last = std::mem::replace(&mut values, next);
            if !self.walks_on(source.graph, found.header, &last, &values) {
                break;
            }
        }
        let count = values.len();
        let mut carried = Vec::new();
        if !self.state.is_empty() {
            let clobbers = Clobber::within(self.known, source.graph, source.outline.flow.blocks(found));
            carried = self.state.enter_loop(self.known, &clobbers);
        }
        values.extend(carried.iter().map(|&place| self.state.expect(place)));

        let (from, header) = (self.writer.block, self.writer.graph.add_block());
        let (mut parameters, mut courses) = (Values::new(), SmallVec::<Course, 4>::new());
        let mut is_informed = false;
        for (index, &value) in values.iter().enumerate() {
            let old = source.graph.blocks[found.header].parameters.get(index);
            let fact = old.and_then(|old| source.inductions.get(old)).map(|induction| induction.fact);
            is_informed |= fact.is_some();
            parameters.push(self.add_parameter(header, self.node(value).kind, fact.unwrap_or_default()));
            courses.push(Course { initial: self.fact(value), overall: self.fact(value), steps: Orders::empty() });
        }
        self.is_unsettled |= !is_informed && !values.is_empty();
        self.writer.terminate(Terminator::Goto(Edge { target: header, arguments: values.clone() }));
        let state = std::mem::take(&mut self.state);
        self.start(header, from, state);
        carried.iter().zip(&parameters[count..]).for_each(|(&place, &parameter)| self.state.set(place, parameter));
        self.last_header = Some(header);
        for (index, old) in source.graph.blocks[found.header].parameters.iter().enumerate() {
            if source.inductions.get(old).is_some_and(|induction| induction.never_rises) {
                self.scope.set_order(parameters[index], Orders::LESS | Orders::EQUAL, values[index]);
            }
        }

        for Arrival { block, values: mut arguments, state } in self.copy_turn(source, found, &parameters[..count]) {
            arguments.extend(carried.iter().map(|&place| state.expect(place)));
            self.scope.enter(block);
            for ((course, &parameter), &argument) in courses.iter_mut().zip(&parameters).zip(&arguments) {
                if argument != parameter {
                    course.overall = course.overall.either(self.fact(argument), self.known.program);
                }
                course.steps |= self.step(parameter, argument);
            }
            self.writer.graph.blocks[block].terminator = Terminator::Goto(Edge { target: header, arguments });
        }
        let mut ends_soon = source.graph.blocks[found.header].needs_no_poll;
        for (course, &parameter) in courses.iter().zip(&parameters) {
            let induction = self.conclude(parameter, course);
            let range = induction.fact.range(Kind::Int);
            ends_soon |= induction.is_counter && range.high - range.low <= MOST_UNPOLLED_TURNS;
            self.inductions.insert(parameter, induction);
        }
        self.writer.graph.blocks[header].needs_no_poll = ends_soon && self.last_header == Some(header);
    }

    /// Copies the loop's blocks once, and gives the paths that come back to its header.
    fn copy_turn(&mut self, source: &mut Source, found: &Loop, values: &[Value]) -> Vec<Arrival> {
        self.copy_block(source, found.header, values);
        self.copy_blocks(source, found.blocks.start + 1..found.blocks.end);
        std::mem::take(&mut source.arrivals[found.header])
    }

    /// How the value that a back edge passes may compare with the parameter.
    fn step(&self, parameter: Value, next: Value) -> Orders {
        let node = self.node(next);
        if next == parameter {
            return Orders::EQUAL;
        } else if node.op != Op::Binary(BinaryOp::Add) || !matches!(node.kind, Kind::Int | Kind::Long) {
            return Orders::all();
        }
        let (start, by) = (node.arguments[0], self.range(node.arguments[1]));
        if self.range(start).combine(by, node.kind, i64::checked_add).is_none() {
            return Orders::all();
        }
        (self.step(parameter, start) - Orders::EQUAL) | super::conditions::orders_of_ranges(by, Range::new(0, 0))
    }

    fn conclude(&mut self, parameter: Value, course: &Course) -> Induction {
        let kind = self.node(parameter).kind;
        let (mut fact, mut is_counter) = (course.overall, false);
        if matches!(kind, Kind::Int | Kind::Long) {
            let (initial, overall) = (course.initial.range(kind), course.overall.range(kind));
            let rises = course.steps.contains(Orders::GREATER);
            let falls = course.steps.contains(Orders::LESS);
            fact = Fact::Range(Range::new(
                if falls { overall.low } else { initial.low },
                if rises { overall.high } else { initial.high },
            ));
            is_counter = kind == Kind::Int && rises != falls && !course.steps.contains(Orders::EQUAL);
        }
        let known_before = self.scope.inherent(parameter);
        let fact = known_before.both(fact, self.known.program);
        self.is_unsettled |= fact.object() != known_before.object();
        Induction { fact, never_rises: !course.steps.contains(Orders::GREATER), is_counter }
    }
}
