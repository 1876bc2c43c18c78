//! Puts a loop over 128-bit vectors in front of a simple counted loop over arrays.
//!
//! The new loop runs only while every index is in bounds for a whole turn, so it has no checks. The original loop stays
//! as it is, and does the remaining elements and any throwing. Each lane computes what the original would have:
//! only integer sums are reordered.

use cranelift_entity::SecondaryMap;

use super::Unit;
use super::heat::HOT;
use super::knowledge::Knowledge;
use super::outline::Outline;
use crate::ir::{
    Block, Comparison, Edge, Flow, Graph, Loop, MathOp, Node, Op, Terminator, VECTOR_SIZE, Value, Values, VectorOp,
};
use crate::model::{BasicType, BinaryOp, Constant, Kind};

const MOST_OPERATIONS: usize = 40;
const VECTORS_A_TURN: u8 = 4;

/// How a value of the loop changes from one turn to the next.
#[derive(Clone, Copy, PartialEq, Default)]
enum Role {
    #[default]
    Invariant,
    /// The counter plus a constant.
    Index(i32),
    /// Computed from this turn's elements.
    Lane,
    /// A running total, before and after this turn's term.
    Total,
    NextTotal,
}

struct Access {
    array: Value,
    offset: i32,
    ty: BasicType,
    is_store: bool,
}

/// A loop `for (…; counter < limit; counter++)` whose body is one block.
struct Plan {
    preheader: Block,
    header: Block,
    body: Block,
    counter: usize,
    /// For each length and for the limit, the constant that is added to the counter to stay below it.
    bounds: Vec<(Value, i32)>,
    accesses: Vec<Access>,
    roles: SecondaryMap<Value, Role>,
}

pub fn vectorize_loops(known: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    if !graph.blocks.values().any(|block| block.needs_no_poll) {
        return;
    }
    let (outline, heat) = (Outline::new(known, graph), known.heat.of(graph.method));
    for found in outline.flow.loops.iter().filter(|found| heat * outline.frequency[found.header] >= HOT) {
        if let Some(plan) = Plan::new(graph, &outline.flow, found) {
            plan.write(graph);
        }
    }
}

fn jump(graph: &Graph, block: Block) -> Option<&Edge> {
    if let Terminator::Goto(edge) = &graph.blocks[block].terminator { Some(edge) } else { None }
}

impl Plan {
    fn new(graph: &Graph, flow: &Flow, found: &Loop) -> Option<Plan> {
        let (&[header, body], &[preheader, _]) = (flow.blocks(found), &flow.predecessors[found.header][..]) else {
            return None;
        };
        let Terminator::Branch { condition, then, .. } = &graph.blocks[header].terminator else { return None };
        let (Op::Compare(comparison), &[counter, limit]) =
            (graph.values[*condition].op, &graph.values[*condition].arguments[..])
        else {
            return None;
        };
        let parameters = &graph.blocks[header].parameters;
        let index = parameters.iter().position(|&parameter| parameter == counter)?;
        let stays_if = if then.target == body { comparison } else { comparison.negated() };
        let is_simple =
            graph.blocks[header].operations == [*condition] && graph.blocks[body].operations.len() <= MOST_OPERATIONS;
        if !is_simple
            || stays_if != Comparison::Lt
            || graph.values[counter].kind != Kind::Int
            || parameters.contains(&limit)
        {
            return None;
        }
        let (bounds, accesses, roles) = (vec![(limit, 0)], Vec::new(), SecondaryMap::new());
        let mut plan = Plan { preheader, header, body, counter: index, bounds, accesses, roles };
        parameters.iter().chain([condition]).for_each(|&value| plan.roles[value] = Role::Total);
        plan.roles[counter] = Role::Index(0);
        for (value, node) in graph.nodes(&[body]) {
            plan.roles[value] = plan.classify(graph, node)?;
        }
        let goes_round = |(&parameter, &next): (&Value, &Value)| match plan.roles[next] {
            Role::NextTotal => graph.values[next].arguments.contains(&parameter),
            role => role == Role::Index(1) && parameter == counter,
        };
        let size = plan.accesses.first()?.ty.size();
        let fits = parameters.iter().zip(&jump(graph, body)?.arguments).all(goes_round)
            && plan.accesses.iter().all(|access| access.ty.size() == size)
            && plan.conflicts().all(|(first, second)| first != second);
        (fits && jump(graph, preheader).is_some()).then_some(plan)
    }

    fn classify(&mut self, graph: &Graph, node: &Node) -> Option<Role> {
        use Role::*;
        let roles: Vec<Role> = node.arguments.iter().map(|&argument| self.roles[argument]).collect();
        let is_integral = matches!(node.kind, Kind::Int | Kind::Long);
        // Narrower elements are only filled and copied, since arithmetic on them is done in `int`s.
        let has_full_lanes = self.accesses.iter().all(|access| access.ty.size() >= 4);
        Some(match (node.op, &roles[..]) {
            (Op::Binary(BinaryOp::Add), &[Index(0), Invariant]) => {
                let Constant::Int(offset @ -1024..1024) = graph.constant(node.arguments[1])? else { return None };
                Index(offset)
            }
            (Op::BoundsCheck, &[Index(offset), Invariant]) => {
                self.bounds.push((node.arguments[1], offset));
                Invariant
            }
            (Op::LoadElement(ty) | Op::StoreElement(ty), &[Invariant, Index(offset), ref stored @ ..]) => {
                if ty == BasicType::Ref || !matches!(stored, [] | [Invariant | Lane]) {
                    return None;
                }
                self.accesses.push(Access { array: node.arguments[0], offset, ty, is_store: !stored.is_empty() });
                Lane
            }
            (Op::Binary(BinaryOp::Add), [Total, Lane] | [Lane, Total]) if is_integral && has_full_lanes => NextTotal,
            (Op::Binary(BinaryOp::Rem), _) => return None,
            (Op::Binary(BinaryOp::Div), _) if is_integral => return None,
            (Op::Binary(op), [Lane, Invariant]) if op.is_shift() && has_full_lanes => Lane,
            (Op::Binary(op), [Lane, Lane | Invariant] | [Invariant, Lane]) if !op.is_shift() && has_full_lanes => Lane,
            _ => return None,
        })
    }

    /// Pairs of arrays that must differ, because one turn could store what another accesses.
    fn conflicts(&self) -> impl Iterator<Item = (Value, Value)> {
        self.accesses.iter().filter(|store| store.is_store).flat_map(|store| {
            let shifted = self.accesses.iter().filter(|other| other.ty == store.ty && other.offset != store.offset);
            shifted.map(|other| (store.array, other.array))
        })
    }

    fn write(&self, graph: &mut Graph) {
        let ty = self.accesses[0].ty;
        let step = (VECTOR_SIZE / ty.size() * u32::from(VECTORS_A_TURN)) as i32;
        let initial = jump(graph, self.preheader).expect("the plan has checked it").arguments.clone();
        let limit = self.write_limit(&mut Pen { graph, block: self.preheader }, initial[self.counter], step);

        let (header, body) = (graph.add_block(), graph.add_block());
        let parameters: Values = initial.iter().map(|&it| graph.add_parameter(header, graph.values[it].kind)).collect();
        graph.blocks[self.preheader].terminator = Terminator::Goto(Edge { target: header, arguments: initial });
        let counter = parameters[self.counter];
        let condition = Pen { graph, block: header }.put(Op::Compare(Comparison::Lt), &[counter, limit], Kind::Int);
        let otherwise = Edge { target: self.header, arguments: parameters.clone() };
        graph.blocks[header].terminator = Terminator::Branch { condition, then: Edge::to(body), otherwise };
        graph.blocks[header].needs_no_poll = true;

        let mut pen = Pen { graph, block: body };
        let mut vectors = SecondaryMap::new();
        (0..VECTORS_A_TURN).for_each(|number| self.write_vector(&mut pen, counter, number, &mut vectors));
        let next = jump(pen.graph, self.body).expect("the plan has checked it").arguments.clone();
        let advance = |(&parameter, next): (&Value, Value)| {
            let kind = pen.graph.values[parameter].kind;
            let by = match vectors[next] {
                Some(terms) => pen.put(Op::Vector(VectorOp::Sum), &[terms], kind),
                None => pen.constant(Constant::Int(step)),
            };
            pen.put(Op::Binary(BinaryOp::Add), &[parameter, by], kind)
        };
        let arguments = parameters.iter().zip(next).map(advance).collect();
        graph.blocks[body].terminator = Terminator::Goto(Edge { target: header, arguments });
    }

    /// The first value of the counter at which a whole turn is not safe. It is worked out in `long`s, which cannot wrap.
    fn write_limit(&self, pen: &mut Pen, start: Value, step: i32) -> Value {
        let ends = self.bounds.iter().map(|&(bound, offset)| {
            let wide = pen.put(Op::Convert(BasicType::Long), &[bound], Kind::Long);
            pen.with(Op::Binary(BinaryOp::Sub), wide, Constant::Long(i64::from(offset + step - 1)))
        });
        let ends: Vec<Value> = ends.collect();
        let least =
            ends[1..].iter().fold(ends[0], |least, &end| pen.put(Op::Math(MathOp::Min), &[least, end], Kind::Long));
        let least = pen.with(Op::Math(MathOp::Max), least, Constant::Long(i32::MIN.into()));
        let mut limit = pen.put(Op::Convert(BasicType::Int), &[least], Kind::Int);

        let lowest_offset =
            self.accesses.iter().map(|access| access.offset).chain(self.bounds.iter().map(|it| it.1)).min();
        let mut conditions =
            vec![pen.with(Op::Compare(Comparison::Ge), start, Constant::Int(-lowest_offset.unwrap_or(0)))];
        conditions
            .extend(self.conflicts().map(|pair| pen.put(Op::Compare(Comparison::Ne), &[pair.0, pair.1], Kind::Int)));
        let never = pen.constant(Constant::Int(i32::MIN));
        for condition in conditions {
            limit = pen.put(Op::Select, &[condition, limit, never], Kind::Int);
        }
        limit
    }

    /// Writes the body for one of a turn's vectors. For a total, `vectors` gathers the terms of them all.
    fn write_vector(
        &self,
        pen: &mut Pen,
        counter: Value,
        number: u8,
        vectors: &mut SecondaryMap<Value, Option<Value>>,
    ) {
        for value in pen.graph.blocks[self.body].operations.clone() {
            let Node { op, arguments, kind, .. } = pen.graph.values[value].clone();
            let mut operands = Values::new();
            for (position, &argument) in arguments.iter().enumerate() {
                let is_scalar = match op {
                    Op::Binary(op) => op.is_shift() && position == 1,
                    _ => position == 0,
                };
                operands.extend(match (self.roles[value], self.roles[argument]) {
                    (Role::Lane | Role::NextTotal, Role::Lane) => vectors[argument],
                    (Role::NextTotal, _) => vectors[value],
                    (Role::Lane, Role::Index(offset)) => {
                        Some(pen.with(Op::Binary(BinaryOp::Add), counter, Constant::Int(offset)))
                    }
                    (Role::Lane, _) if is_scalar => Some(argument),
                    (Role::Lane, _) => {
                        let kind = pen.graph.values[argument].kind;
                        let alike = self.accesses.iter().find(|access| access.ty.kind() == kind);
                        alike.map(|access| pen.put(Op::Vector(VectorOp::Splat(access.ty)), &[argument], kind))
                    }
                    _ => None,
                });
            }
            vectors[value] = match (op, &operands[..]) {
                (Op::LoadElement(ty), _) => Some(pen.put(Op::Vector(VectorOp::Load(ty, number)), &operands, kind)),
                (Op::StoreElement(ty), _) => Some(pen.put(Op::Vector(VectorOp::Store(ty, number)), &operands, kind)),
                (Op::Binary(op), [_, _]) => Some(pen.put(Op::Vector(VectorOp::Binary(op)), &operands, kind)),
                _ => operands.first().copied(),
            };
        }
    }
}

/// Appends to a block of a finished graph.
struct Pen<'g> {
    graph: &'g mut Graph,
    block: Block,
}

impl Pen<'_> {
    fn put(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Value {
        self.graph.append(self.block, Node { op, arguments: Values::from_slice(arguments), kind, frame: None })
    }

    fn constant(&mut self, constant: Constant) -> Value {
        self.graph.add_value(Op::Const(constant), constant.kind())
    }

    fn with(&mut self, op: Op, left: Value, right: Constant) -> Value {
        let operands = [left, self.constant(right)];
        self.put(op, &operands, right.kind())
    }
}
