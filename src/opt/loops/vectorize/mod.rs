//! Puts loops over 128-bit vectors in front of a counted loop over arrays whose body is one path.
//!
//! They do the safe turns of the loop's [`Plan`], so they have no checks. Each lane computes what one turn would have,
//! and the widest type sets the number of lanes. Only totals whose order cannot show are reordered.

mod write;

use rustc_hash::FxHashMap;

use super::change_hot_loops;
use super::plan::Plan;
use super::shape::split_offset;
use crate::ir::{Comparison, Graph, MathOp, Node, Op, Probe, Terminator, VECTOR_SIZE, Value, Values};
use crate::model::{BasicType, BinaryOp, Kind};
use crate::opt::Unit;
use crate::opt::heat::HOT;
use crate::opt::knowledge::Knowledge;

const LARGEST: u32 = 80;
/// Each pair of accesses that may overlap costs a test in front of the loop.
const MOST_CONFLICTS: usize = 12;

pub fn vectorize_loops(known: &Knowledge, unit: &mut Unit) {
    change_hot_loops(known, unit, HOT, |unit, outline, found| {
        let Some(plan) = Plan::new(known, &unit.graph, outline, found) else { return false };
        Lanes::new(&unit.graph, &plan).map(|lanes| lanes.write(&mut unit.graph)).is_some()
    });
}

#[derive(Clone, Copy)]
struct Access {
    operation: Value,
    array: Value,
    index: Value,
    ty: BasicType,
    is_store: bool,
}

/// How a loop's turns go into lanes.
pub struct Lanes<'p> {
    plan: &'p Plan,
    accesses: Vec<Access>,
    /// Those that count each turn, in an instrumented build.
    probes: Vec<Value>,
    /// What each parameter is on the next turn.
    next: Values,
    /// For each parameter without a stride, the operation that gathers it.
    totals: FxHashMap<Value, Op>,
    /// The values that are needed in vectors.
    vectors: Vec<Value>,
    /// The type of all the lanes, if no bits above those of a `byte` or `short` matter.
    narrow: Option<BasicType>,
    count: u32,
}

fn type_of(kind: Kind) -> BasicType {
    match kind {
        Kind::Long => BasicType::Long,
        Kind::Float => BasicType::Float,
        Kind::Double => BasicType::Double,
        _ => BasicType::Int,
    }
}

impl<'p> Lanes<'p> {
    pub fn new(graph: &Graph, plan: &'p Plan) -> Option<Lanes<'p>> {
        let (accesses, probes, next, totals, vectors) = Default::default();
        let mut lanes = Lanes { plan, accesses, probes, next, totals, vectors, narrow: None, count: 0 };
        if plan.shape.size > LARGEST {
            return None;
        }
        lanes.follow_path(graph)?;
        for access in lanes.accesses.clone().iter().filter(|access| access.is_store) {
            lanes.add_vector(graph, graph.values[access.operation].arguments[2])?;
        }
        for (&parameter, next) in plan.shape.parameters.iter().zip(lanes.next.clone()) {
            if !plan.shape.advances(parameter) {
                let op = lanes.add_total(graph, parameter, next)??;
                lanes.totals.insert(parameter, op);
            }
        }
        let first = lanes.accesses.iter().find(|access| plan.shape.advances(access.index))?.ty;
        lanes.narrow = Some(first).filter(|&ty| lanes.fits_in(graph, ty));
        let types = lanes.vectors.iter().map(|&value| lanes.lane_type(graph.values[value].kind));
        let widest = types.chain(lanes.totals.keys().map(|&it| type_of(graph.values[it].kind))).map(BasicType::size);
        lanes.count = VECTOR_SIZE / widest.chain(lanes.accesses.iter().map(|access| access.ty.size())).max()?;
        let conflicts = lanes.conflicts(graph);
        let may_be_apart = |(first, second): &(Access, Access)| {
            first.array != second.array || lanes.has_unknown_distance(graph, first, second)
        };
        (conflicts.len() <= MOST_CONFLICTS && conflicts.iter().all(may_be_apart)).then_some(lanes)
    }

    fn lane_type(&self, kind: Kind) -> BasicType {
        self.narrow.unwrap_or(type_of(kind))
    }

    /// Goes once round the loop, as the safe turns do.
    fn follow_path(&mut self, graph: &Graph) -> Option<()> {
        let (plan, shape) = (self.plan, &self.plan.shape);
        let mut block = shape.header;
        loop {
            for (value, node) in graph.nodes(&[block]) {
                match node.op {
                    _ if node.op.is_pure() || plan.checks.contains(&value) || plan.loads.contains(&value) => {}
                    Op::LoadElement(ty) | Op::StoreElement(ty) => self.add_access(value, node, ty)?,
                    Op::Probe(Probe::Way(..)) if node.arguments.is_empty() => self.probes.push(value),
                    _ => return None,
                }
            }
            let edge = match &graph.blocks[block].terminator {
                Terminator::Goto(edge) => edge,
                Terminator::Branch { then, otherwise, .. } => {
                    if plan.branches.iter().find(|branch| branch.0 == block)?.1 { then } else { otherwise }
                }
                _ => return None,
            };
            if edge.target == shape.header {
                self.next = edge.arguments.clone();
                return Some(());
            }
            block = Some(edge.target).filter(|target| edge.arguments.is_empty() && shape.blocks.contains(target))?;
        }
    }

    fn add_access(&mut self, operation: Value, node: &Node, ty: BasicType) -> Option<()> {
        let (array, index, is_store) = (node.arguments[0], node.arguments[1], !node.gives_value());
        let stride = self.plan.shape.stride(index)?;
        let fits =
            ty != BasicType::Ref && self.plan.shape.is_invariant(array) && (stride == 1 || stride == 0 && !is_store);
        fits.then(|| self.accesses.push(Access { operation, array, index, ty, is_store }))
    }

    /// Fails unless vectors can compute the value.
    fn add_vector(&mut self, graph: &Graph, value: Value) -> Option<()> {
        if self.vectors.contains(&value) {
            return Some(());
        }
        let node = &graph.values[value];
        let is_real = matches!(node.kind, Kind::Float | Kind::Double);
        let operands = match node.op {
            _ if node.kind == Kind::Ref => return None,
            _ if self.plan.shape.is_invariant(value) => &[][..],
            _ if self.plan.shape.advances(value) && node.kind == Kind::Int => &[],
            Op::LoadElement(_) => &[],
            // x86-64 has no instruction for these.
            Op::Binary(BinaryOp::Mul | BinaryOp::Shr) if node.kind == Kind::Long => return None,
            Op::Binary(op) if op == BinaryOp::Rem || op == BinaryOp::Div && !is_real => return None,
            Op::Binary(op) if op.is_shift() => {
                self.plan.shape.is_invariant(node.arguments[1]).then_some(&node.arguments[..1])?
            }
            Op::Binary(_) | Op::Negate => &node.arguments,
            Op::Math(MathOp::Abs | MathOp::Min | MathOp::Max | MathOp::Sqrt) => &node.arguments,
            Op::Math(MathOp::Floor | MathOp::Ceil | MathOp::Rint) => &node.arguments,
            Op::Convert(to) => {
                has_conversion(graph.values[node.arguments[0]].kind, to).then_some(&node.arguments[..])?
            }
            Op::Select => {
                self.add_mask(graph, node)?;
                &node.arguments[1..]
            }
            _ => return None,
        };
        operands.iter().try_for_each(|&operand| self.add_vector(graph, operand))?;
        self.vectors.push(value);
        Some(())
    }

    /// A selection needs a comparison of lanes that are as wide as its own.
    fn add_mask(&mut self, graph: &Graph, selection: &Node) -> Option<()> {
        let condition = &graph.values[selection.arguments[0]];
        let (Op::Compare(comparison), &[left, right]) = (condition.op, &condition.arguments[..]) else { return None };
        let is_as_wide = type_of(graph.values[left].kind).size() == type_of(selection.kind).size();
        (is_as_wide && !matches!(comparison, Comparison::Below | Comparison::AboveOrEqual)).then_some(())?;
        self.add_vector(graph, left).and_then(|()| self.add_vector(graph, right))
    }

    /// Fails unless the value is the parameter with terms gathered into it by one operation, which it then gives.
    fn add_total(&mut self, graph: &Graph, parameter: Value, value: Value) -> Option<Option<Op>> {
        let node = &graph.values[value];
        let is_integral = matches!(node.kind, Kind::Int | Kind::Long);
        let op = match node.op {
            _ if value == parameter => return Some(None),
            _ if !self.plan.shape.defines(value) => return None,
            Op::Select => {
                self.add_mask(graph, node)?;
                let [first, second] = [1, 2].map(|side| self.add_total(graph, parameter, node.arguments[side]));
                let (first, second) = (first?, second?);
                return (first.is_none() || second.is_none() || first == second).then_some(first.or(second));
            }
            Op::Binary(BinaryOp::Sub) if is_integral => Op::Binary(BinaryOp::Add),
            Op::Binary(BinaryOp::Add | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) if is_integral => node.op,
            Op::Math(MathOp::Min | MathOp::Max) => node.op,
            _ => return None,
        };
        let (left, right) = (node.arguments[0], node.arguments[1]);
        let total = if self.add_vector(graph, right).is_some() {
            left
        } else {
            self.add_vector(graph, left).filter(|()| op == node.op).map(|()| right)?
        };
        self.add_total(graph, parameter, total)?.is_none_or(|inner| inner == op).then_some(Some(op))
    }

    /// Whether lanes of this narrow type give all the bits that are stored.
    fn fits_in(&self, graph: &Graph, ty: BasicType) -> bool {
        let keeps_low_bits = |&value: &Value| match graph.values[value].op {
            _ if graph.values[value].kind != Kind::Int || self.plan.shape.advances(value) => false,
            _ if self.plan.shape.is_invariant(value) => true,
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => true,
            Op::Binary(BinaryOp::Mul) => ty.size() == 2,
            Op::Convert(to) => to.size() >= ty.size(),
            op => matches!(op, Op::LoadElement(_) | Op::Negate),
        };
        ty.size() < 4
            && self.totals.is_empty()
            && self.accesses.iter().all(|access| access.ty.size() == ty.size())
            && self.vectors.iter().all(keeps_low_bits)
    }

    /// How far the second index is ahead of the first, if that is constant.
    fn distance(&self, graph: &Graph, first: &Access, second: &Access) -> Option<i64> {
        let [(root, from), (other, to)] = [first, second].map(|access| split_offset(graph, access.index));
        (root == other).then_some(to - from)
    }

    /// Whether the two keep a distance that only the running program knows.
    fn has_unknown_distance(&self, graph: &Graph, first: &Access, second: &Access) -> bool {
        let both_advance = [first, second].iter().all(|access| self.plan.shape.advances(access.index));
        both_advance && self.distance(graph, first, second).is_none()
    }

    /// The pairs, in their order, of which the second might touch what the first does a few turns later. A vector would
    /// get those two the wrong way round.
    fn conflicts(&self, graph: &Graph) -> Vec<(Access, Access)> {
        let accesses = self.accesses.iter().enumerate();
        let pairs = accesses.flat_map(|(index, &first)| self.accesses[index + 1..].iter().map(move |&it| (first, it)));
        let may_meet = |(first, second): &(Access, Access)| {
            let is_close = |distance| (1..i64::from(self.count)).contains(&distance);
            first.ty == second.ty
                && (first.is_store || second.is_store)
                && self.distance(graph, first, second).is_none_or(is_close)
        };
        pairs.filter(may_meet).collect()
    }
}

fn has_conversion(from: Kind, to: BasicType) -> bool {
    match (from, to.kind()) {
        _ if to == BasicType::Boolean => false,
        (Kind::Int, _) => true,
        (Kind::Long, _) => to == BasicType::Int,
        _ => matches!(to, BasicType::Int | BasicType::Float | BasicType::Double),
    }
}
