//! Finds the tests in a loop that follow its counters, and works out for how many turns they are all sure to pass.
//!
//! The arithmetic wraps, as the loop's does. A value that starts within its limit, and whose stride times the turns
//! does not take it to that limit, cannot have wrapped. Where the distance is too great for an `int` it comes out
//! negative, and no turn counts as safe.

use rustc_hash::FxHashMap;

use super::pen::Pen;
use super::shape::{Shape, is_load, is_rare};
use crate::ir::{Block, Comparison, Graph, Loop, MathOp, Op, Terminator, Value, Values};
use crate::model::{BinaryOp, Constant, Kind};
use crate::opt::knowledge::Knowledge;
use crate::opt::outline::Outline;

/// How often a test in front of a loop is taken to pass for each time that it fails.
const ODDS: f32 = 64.0;
/// A loop that a profile shows to turn less often than this would not repay the tests.
const LEAST_USUAL_TURNS: f32 = 6.0;

/// A comparison of a value that has a stride with an invariant one, which must hold on each turn.
#[derive(Clone, Copy, PartialEq)]
struct Limit {
    value: Value,
    comparison: Comparison,
    bound: Value,
}

pub struct Plan {
    pub shape: Shape,
    /// Where an `Int` with a stride is among the loop's parameters.
    pub counter: usize,
    /// The checks that pass on the safe turns.
    pub checks: Vec<Value>,
    /// The blocks whose branch goes one way on them.
    pub branches: Vec<(Block, bool)>,
    /// Invariant loads that are done once, in front.
    pub loads: Vec<Value>,
    limits: Vec<Limit>,
}

/// Computes a loop's values outside it.
pub struct Evaluator<'p> {
    shape: &'p Shape,
    /// Where to go if a load is not safe, with no arguments.
    fallback: Block,
    pub values: FxHashMap<Value, Value>,
}

impl Plan {
    pub fn new(known: &Knowledge, graph: &Graph, outline: &Outline, found: &Loop) -> Option<Plan> {
        let shape = Shape::new(known, graph, outline, found).filter(|shape| !shape.calls)?;
        let usual_turns = outline.frequency[shape.header] / outline.frequency[shape.preheader];
        if outline.is_measured && usual_turns < LEAST_USUAL_TURNS {
            return None;
        }
        let is_counter = |&parameter: &Value| shape.advances(parameter) && graph.values[parameter].kind == Kind::Int;
        let counter = shape.parameters.iter().position(is_counter)?;
        let (checks, branches, loads, limits) = Default::default();
        let mut plan = Plan { shape, counter, checks, branches, loads, limits };
        for &block in outline.flow.blocks(found).iter().filter(|&&block| !is_rare(outline, block)) {
            let is_on_every_turn = plan.shape.is_on_every_turn(&outline.flow, block);
            for (value, node) in graph.nodes(&[block]) {
                if node.op == Op::BoundsCheck {
                    plan.add_check(graph, value);
                } else if is_on_every_turn && is_load(known, node.op) && plan.shape.is_invariant(value) {
                    plan.loads.push(value);
                } else if is_on_every_turn && node.op == Op::NullCheck && plan.shape.is_invariant(node.arguments[0]) {
                    plan.checks.push(value);
                }
            }
            if is_on_every_turn {
                plan.add_branch(graph, block, |to| outline.flow.contains(found, to) && !is_rare(outline, to));
            }
            // A search mostly ends too soon to repay the tests, unless a profile has shown that it does not.
            let leaves = graph.successors(block).any(|to| !outline.flow.contains(found, to) && !is_rare(outline, to));
            if leaves && !outline.is_measured && plan.branches.iter().all(|branch| branch.0 != block) {
                return None;
            }
        }
        plan.limits.iter().any(|limit| plan.shape.advances(limit.value)).then_some(plan)
    }

    fn add_check(&mut self, graph: &Graph, check: Value) {
        let &[index, bound] = &graph.values[check].arguments[..] else { return };
        // What is masked lies between zero and the mask, unless that is negative.
        let node = &graph.values[index];
        let masks =
            node.arguments.iter().filter(|&&it| node.op == Op::Binary(BinaryOp::And) && self.shape.is_invariant(it));
        let value = [index].into_iter().chain(masks.copied()).find(|&value| self.shape.stride(value).is_some());
        if value.is_some_and(|value| self.add_limit(Limit { value, comparison: Comparison::Below, bound })) {
            self.checks.push(check);
        }
    }

    fn add_branch(&mut self, graph: &Graph, block: Block, stays: impl Fn(Block) -> bool) {
        let Terminator::Branch { condition, then, otherwise } = &graph.blocks[block].terminator else { return };
        let (node, holds) = (&graph.values[*condition], stays(then.target));
        let (Op::Compare(comparison), &[left, right]) = (node.op, &node.arguments[..]) else { return };
        if holds == stays(otherwise.target) || graph.values[left].kind != Kind::Int {
            return;
        }
        let comparison = if holds { comparison } else { comparison.negated() };
        let limit = match comparison {
            Comparison::AboveOrEqual => return,
            Comparison::Eq if !self.shape.is_invariant(*condition) => return,
            _ if comparison == Comparison::Below || self.shape.is_invariant(right) => {
                Limit { value: left, comparison, bound: right }
            }
            _ => Limit { value: right, comparison: comparison.mirrored(), bound: left },
        };
        if self.add_limit(limit) {
            self.branches.push((block, holds));
        }
    }

    fn add_limit(&mut self, limit: Limit) -> bool {
        let fits = self.shape.stride(limit.value).is_some() && self.shape.is_invariant(limit.bound);
        if fits && !self.limits.contains(&limit) {
            self.limits.push(limit);
        }
        fits
    }

    /// Writes the tests in front of the loop, given its parameters there. Gives the number of safe turns, which is
    /// unsigned and at least `least`, and the values that the first of them has.
    pub fn write_entry(&self, pen: &mut Pen, initial: &[Value], fallback: Block, least: i32) -> (Value, Evaluator<'_>) {
        let values = self.shape.parameters.iter().copied().zip(initial.iter().copied()).collect();
        let mut first_turn = Evaluator { shape: &self.shape, fallback, values };
        let least_last = pen.int(least - 1);
        let require_enough = |pen: &mut Pen, last: Value| {
            let is_enough = pen.compare(Comparison::Ge, last, least_last);
            pen.require(is_enough, ODDS, fallback, &[]);
        };
        // The number of the last safe turn, from zero. The first limit is mostly the loop's own, and turns short runs away.
        let mut last = None;
        let mut is_enough = false;
        for limit in &self.limits {
            let Some(own) = first_turn.last_turn(pen, limit) else { continue };
            is_enough = last.is_none();
            last = Some(last.map_or(own, |last| pen.put(Op::Math(MathOp::Min), &[last, own], Kind::Int)));
            if is_enough {
                require_enough(pen, own);
            }
        }
        let last = last.expect("a plan has a limit with a stride");
        if !is_enough {
            require_enough(pen, last);
        }
        for &value in self.loads.iter().chain(&self.checks) {
            match pen.graph.values[value].op {
                Op::BoundsCheck => {}
                Op::NullCheck => _ = first_turn.object(pen, pen.graph.values[value].arguments[0]),
                _ => _ = first_turn.value(pen, value),
            }
        }
        (pen.with(BinaryOp::Add, last, 1), first_turn)
    }

    /// Takes the jump from the preheader away, and gives a pen there, with the values that it passed. The header gets a
    /// new preheader, which takes them as parameters.
    pub fn detach<'g>(&self, graph: &'g mut Graph) -> (Pen<'g>, Values, Block) {
        let initial = self.shape.initial_values(graph);
        let mut pen = Pen { graph, block: self.shape.preheader };
        let (rest, parameters) = pen.block_for(&initial);
        Pen { graph: pen.graph, block: rest }.jump(self.shape.header, &parameters);
        (pen, initial, rest)
    }

    /// What the counter will be after these turns.
    pub fn counter_after(&self, pen: &mut Pen, values: &[Value], turns: Value) -> Value {
        let stride = self.shape.stride(self.shape.parameters[self.counter]).expect("a counter has a stride");
        let distance = pen.with(BinaryOp::Mul, turns, stride);
        pen.binary(BinaryOp::Add, values[self.counter], distance)
    }
}

impl<'p> Evaluator<'p> {
    /// For a value with a stride.
    pub fn value(&mut self, pen: &mut Pen, value: Value) -> Value {
        if let Some(&known) = self.values.get(&value).or((!self.shape.defines(value)).then_some(&value)) {
            return known;
        }
        let node = pen.graph.values[value].clone();
        let arguments: Values = node.arguments.iter().map(|&argument| self.value(pen, argument)).collect();
        if matches!(node.op, Op::LoadField(_) | Op::ArrayLength | Op::LoadElement(_) | Op::HasClass(_)) {
            self.object(pen, node.arguments[0]);
        }
        if let (Op::LoadElement(_), &[array, index]) = (node.op, &arguments[..]) {
            let length = pen.put(Op::ArrayLength, &[array], Kind::Int);
            self.require(pen, Comparison::Below, index, length);
        }
        let result = pen.put(node.op, &arguments, node.kind);
        self.values.insert(value, result);
        result
    }

    /// The same, for a reference that must not be null.
    fn object(&mut self, pen: &mut Pen, value: Value) -> Value {
        let (object, null) = (self.value(pen, value), pen.constant(Constant::Null));
        self.require(pen, Comparison::Ne, object, null);
        object
    }

    fn require(&self, pen: &mut Pen, comparison: Comparison, left: Value, right: Value) {
        let holds = pen.compare(comparison, left, right);
        self.require_that(pen, holds);
    }

    pub fn require_that(&self, pen: &mut Pen, condition: Value) {
        pen.require(condition, ODDS, self.fallback, &[]);
    }

    /// Requires the limit to hold now, and gives the last turn on which it will, unless it always does.
    fn last_turn(&mut self, pen: &mut Pen, limit: &Limit) -> Option<Value> {
        use Comparison::*;
        let stride = self.shape.stride(limit.value).expect("a limit's value has a stride");
        let (value, bound) = (self.value(pen, limit.value), self.value(pen, limit.bound));
        let comparison = match (limit.comparison, stride.signum()) {
            (Ne, 1) => Lt,
            (Ne, -1) => Gt,
            (comparison, _) => comparison,
        };
        self.require(pen, comparison, value, bound);
        let (low, high) = match (comparison, stride.signum()) {
            (_, 0) => return None,
            (Lt | Below, 1) => (value, pen.with(BinaryOp::Add, bound, -1)),
            (Le, 1) => (value, bound),
            (_, 1) => (value, pen.int(i32::MAX)),
            (Gt, _) => (pen.with(BinaryOp::Add, bound, 1), value),
            (Ge, _) => (bound, value),
            (Below, _) => (pen.int(0), value),
            _ => (pen.int(i32::MIN), value),
        };
        let room = pen.binary(BinaryOp::Sub, high, low);
        Some(match stride.unsigned_abs() {
            step if step.is_power_of_two() => pen.with(BinaryOp::Ushr, room, step.ilog2() as i32),
            step => pen.with(BinaryOp::Div, room, step as i32),
        })
    }

    /// For a later turn that has these parameters. What is invariant stays.
    pub fn at(&self, parameters: &[Value]) -> Evaluator<'p> {
        let mut values = self.invariants();
        values.extend(self.shape.parameters.iter().copied().zip(parameters.iter().copied()));
        Evaluator { shape: self.shape, fallback: self.fallback, values }
    }

    pub fn invariants(&self) -> FxHashMap<Value, Value> {
        let invariant = self.values.iter().filter(|&(&old, _)| self.shape.is_invariant(old));
        invariant.map(|(&old, &new)| (old, new)).collect()
    }
}
