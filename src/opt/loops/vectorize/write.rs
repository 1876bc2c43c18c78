//! Writes the vector loops: one that does several vectors a turn, and one for the whole vectors that are then left.

use rustc_hash::FxHashMap;

use super::{Access, Lanes};
use crate::ir::{Comparison, Graph, Node, Op, Value, Values, VectorOp};
use crate::model::{BinaryOp, Constant, Kind};
use crate::opt::loops::pen::Pen;
use crate::opt::loops::plan::Evaluator;

/// A loop with more vector operations than this does two vectors a turn, not four.
const SMALL: usize = 12;

impl Lanes<'_> {
    pub(super) fn write(&self, graph: &mut Graph) {
        let (mut pen, initial, rest) = self.plan.detach(graph);
        let fallback = pen.graph.add_block();
        Pen { graph: pen.graph, block: fallback }.jump(rest, &initial);
        let (turns, mut first_turn) = self.plan.write_entry(&mut pen, &initial, fallback, self.count as i32);
        for (first, second) in self.conflicts(pen.graph) {
            let are_apart = self.write_apart(&mut pen, &mut first_turn, &first, &second);
            first_turn.require_that(&mut pen, are_apart);
        }
        let vectors = if self.vectors.len() <= SMALL { 4 } else { 2 };
        let values = self.write_loop(&mut pen, &first_turn, &initial, turns, vectors);
        let turns = pen.with(BinaryOp::And, turns, self.turns_for(vectors) - 1);
        let values = self.write_loop(&mut pen, &first_turn, &values, turns, 1);
        pen.jump(rest, &values);
    }

    fn turns_for(&self, vectors: u8) -> i32 {
        self.count as i32 * i32::from(vectors)
    }

    /// Whether the accesses of a conflict are to different arrays, or keep far enough apart.
    fn write_apart(&self, pen: &mut Pen, first_turn: &mut Evaluator, first: &Access, second: &Access) -> Value {
        let [one, other] = [first, second].map(|access| first_turn.value(pen, access.array));
        let differ = pen.compare(Comparison::Ne, one, other);
        if !self.has_unknown_distance(pen.graph, first, second) {
            return differ;
        }
        let [from, to] = [first, second].map(|access| first_turn.value(pen, access.index));
        let distance = pen.binary(BinaryOp::Sub, to, from);
        let (gap, least) = (pen.with(BinaryOp::Add, distance, -1), pen.int(self.count as i32 - 1));
        let is_far = pen.compare(Comparison::AboveOrEqual, gap, least);
        pen.binary(BinaryOp::Or, differ, is_far)
    }

    /// Does as many of the turns as fill this many vectors at a time, and gives the loop's parameters after them.
    fn write_loop(&self, pen: &mut Pen, first_turn: &Evaluator, values: &[Value], turns: Value, vectors: u8) -> Values {
        let parameters = &self.plan.shape.parameters;
        let (turns, zero) = (pen.with(BinaryOp::And, turns, -self.turns_for(vectors)), pen.int(0));
        let (after, results) = pen.block_for(values);
        let has_turns = pen.compare(Comparison::Ne, turns, zero);
        pen.require(has_turns, 4.0, after, values);
        let end = self.plan.counter_after(pen, values, turns);

        // The loop's own parameters come first. Each vector then has its own totals, so that none waits for another.
        let totals: Vec<usize> = (0..values.len()).filter(|&at| self.totals.contains_key(&parameters[at])).collect();
        let seeds: Values = totals.iter().map(|&at| self.write_seed(pen, parameters[at], values[at])).collect();
        let start = [values.to_vec(), seeds.repeat(vectors.into())].concat();
        let (header, mut carried) = pen.block_for(&start);
        pen.graph.blocks[header].needs_no_poll = true;
        pen.jump(header, &start);
        for &probe in &self.probes {
            let arguments = Values::from([pen.int(self.turns_for(vectors))]);
            pen.graph.append(pen.block, Node { arguments, ..pen.graph.values[probe].clone() });
        }
        let (scalars, gathered) = carried.split_at_mut(values.len());
        let mut first_lane = first_turn.at(scalars);
        for number in 0..vectors {
            let own = &mut gathered[usize::from(number) * totals.len()..][..totals.len()];
            let known = totals.iter().map(|&at| parameters[at]).zip(own.iter().copied()).collect();
            let mut vector = Vector { lanes: self, first_lane: &mut first_lane, number, known };
            self.accesses.iter().for_each(|access| vector.access(pen, access));
            totals.iter().zip(own).for_each(|(&at, total)| *total = vector.value(pen, self.next[at]));
        }
        for (scalar, &parameter) in scalars.iter_mut().zip(parameters) {
            let stride = self.plan.shape.stride(parameter).unwrap_or(0);
            *scalar =
                if stride == 0 { *scalar } else { pen.with(BinaryOp::Add, *scalar, stride * self.turns_for(vectors)) };
        }
        pen.repeat_until(carried[self.plan.counter], end, header, &carried);

        let (scalars, gathered) = carried.split_at_mut(values.len());
        for (place, &at) in totals.iter().enumerate() {
            let parts: Values = gathered[place..].iter().copied().step_by(totals.len()).collect();
            scalars[at] = self.write_total(pen, self.totals[&parameters[at]], scalars[at], &parts);
        }
        pen.jump(after, scalars);
        results
    }

    /// A vector that leaves the total as it is.
    fn write_seed(&self, pen: &mut Pen, parameter: Value, total: Value) -> Value {
        let kind = pen.kind(total);
        let counts_twice = matches!(self.totals[&parameter], Op::Binary(BinaryOp::Add | BinaryOp::Xor));
        let neutral = if counts_twice { pen.constant(Constant::zero(kind)) } else { total };
        self.splat(pen, neutral)
    }

    fn write_total(&self, pen: &mut Pen, op: Op, total: Value, parts: &[Value]) -> Value {
        let kind = pen.kind(total);
        let whole = parts[1..].iter().fold(parts[0], |whole, &part| pen.put(on_vectors(op), &[whole, part], kind));
        (0..self.count as u8).fold(total, |total, lane| {
            let term = pen.put(Op::Vector(VectorOp::Lane(lane)), &[whole], kind);
            pen.put(op, &[total, term], kind)
        })
    }

    fn splat(&self, pen: &mut Pen, scalar: Value) -> Value {
        let kind = pen.kind(scalar);
        pen.put(Op::Vector(VectorOp::Splat(self.lane_type(kind))), &[scalar], kind)
    }
}

fn on_vectors(op: Op) -> Op {
    Op::Vector(match op {
        Op::Binary(op) => VectorOp::Binary(op),
        Op::Math(op) => VectorOp::Math(op),
        Op::Convert(to) => VectorOp::Convert(to),
        Op::Compare(comparison) => VectorOp::Compare(comparison),
        Op::Negate => VectorOp::Negate,
        Op::Select => VectorOp::Select,
        _ => unreachable!("{op:?} was not found to have lanes"),
    })
}

/// Writes one of a turn's vectors.
struct Vector<'a, 'p> {
    lanes: &'a Lanes<'a>,
    /// The scalars of the first vector's first lane.
    first_lane: &'a mut Evaluator<'p>,
    number: u8,
    known: FxHashMap<Value, Value>,
}

impl Vector<'_, '_> {
    fn access(&mut self, pen: &mut Pen, access: &Access) {
        let [array, index] = [access.array, access.index].map(|operand| self.first_lane.value(pen, operand));
        let (ty, count, number) = (access.ty, self.lanes.count as u8, self.number);
        let loaded = if access.is_store {
            let stored = self.value(pen, pen.graph.values[access.operation].arguments[2]);
            pen.put(Op::Vector(VectorOp::Store(ty, count, number)), &[array, index, stored], Kind::Void);
            return;
        } else if self.lanes.plan.shape.advances(access.index) {
            pen.put(Op::Vector(VectorOp::Load(ty, count, number)), &[array, index], ty.kind())
        } else {
            let element = pen.put(Op::LoadElement(ty), &[array, index], ty.kind());
            self.lanes.splat(pen, element)
        };
        self.known.insert(access.operation, loaded);
    }

    fn value(&mut self, pen: &mut Pen, value: Value) -> Value {
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let node = pen.graph.values[value].clone();
        let vector = match (self.lanes.plan.shape.stride(value), node.op) {
            (Some(0), _) => {
                let scalar = self.first_lane.value(pen, value);
                self.lanes.splat(pen, scalar)
            }
            (Some(stride), _) if node.kind == Kind::Int => self.sequence(pen, value, stride),
            (_, Op::Convert(_)) if self.lanes.narrow.is_some() => self.value(pen, node.arguments[0]),
            (_, Op::Binary(op)) if op.is_shift() => {
                let operands = [self.value(pen, node.arguments[0]), self.first_lane.value(pen, node.arguments[1])];
                pen.put(on_vectors(node.op), &operands, node.kind)
            }
            (_, Op::Select) => {
                let mask = self.operation(pen, node.arguments[0]);
                let operands = [mask, self.value(pen, node.arguments[1]), self.value(pen, node.arguments[2])];
                pen.put(on_vectors(node.op), &operands, node.kind)
            }
            _ => self.operation(pen, value),
        };
        self.known.insert(value, vector);
        vector
    }

    fn operation(&mut self, pen: &mut Pen, value: Value) -> Value {
        let node = pen.graph.values[value].clone();
        let operands: Values = node.arguments.iter().map(|&argument| self.value(pen, argument)).collect();
        pen.put(on_vectors(node.op), &operands, node.kind)
    }

    /// The lanes of an `Int` with a stride.
    fn sequence(&mut self, pen: &mut Pen, value: Value, stride: i32) -> Value {
        let first = self.first_lane.value(pen, value);
        let first = self.lanes.splat(pen, first);
        let skipped = self.lanes.turns_for(self.number) as u8;
        let steps = pen.put(Op::Vector(VectorOp::Steps(stride, skipped)), &[], Kind::Int);
        pen.put(on_vectors(Op::Binary(BinaryOp::Add)), &[first, steps], Kind::Int)
    }
}
