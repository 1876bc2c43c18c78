//! How the values of an innermost loop change from one turn to the next.
//!
//! A value's *stride* is what each turn adds to it, modulo 2^32. Only a value that is the same on every turn, and that
//! can be computed in front of the loop, has a stride of zero.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{Block, Edge, Flow, Graph, Loop, MathOp, MemoryOrder, Node, Op, Terminator, Value, Values, arithmetic};
use crate::model::{BasicType, BinaryOp, Constant, Kind};
use crate::opt::knowledge::Knowledge;
use crate::opt::outline::{self, Outline};
use crate::opt::set_of;

/// An index with a larger stride could jump over all the negative numbers.
const MOST_STRIDE: i64 = 1 << 16;

pub struct Shape {
    pub header: Block,
    /// The one block outside that leads to the header. It ends in a jump.
    pub preheader: Block,
    pub blocks: Vec<Block>,
    pub parameters: Values,
    pub size: u32,
    /// Whether a block that is not cold makes a call.
    pub calls: bool,
    latches: Vec<Block>,
    defined: EntitySet<Value>,
    strides: SecondaryMap<Value, Option<i32>>,
}

/// The value as another one plus a constant.
pub fn split_offset(graph: &Graph, value: Value) -> (Value, i64) {
    let node = &graph.values[value];
    match (node.op, node.arguments.get(1).and_then(|&right| small_number(graph, right))) {
        (Op::Binary(BinaryOp::Add), Some(number)) => {
            let (root, offset) = split_offset(graph, node.arguments[0]);
            (root, offset + number)
        }
        _ => (value, 0),
    }
}

fn small_number(graph: &Graph, value: Value) -> Option<i64> {
    let constant = graph.constant(value).filter(|it| matches!(it, Constant::Int(_) | Constant::Long(_)))?;
    Some(arithmetic::to_long(constant)).filter(|number| (-MOST_STRIDE..=MOST_STRIDE).contains(number))
}

impl Shape {
    pub fn new(known: &Knowledge, graph: &Graph, outline: &Outline, found: &Loop) -> Option<Shape> {
        let (flow, header) = (&outline.flow, found.header);
        let (latches, entries): (Vec<Block>, Vec<Block>) =
            flow.predecessors[header].iter().partition(|&&from| flow.contains(found, from));
        let &[preheader] = &entries[..] else { return None };
        if !matches!(graph.blocks[preheader].terminator, Terminator::Goto(_)) {
            return None;
        }
        let blocks = flow.blocks(found).to_vec();
        let calls = |block| {
            graph.nodes(&[block]).any(|(_, node)| matches!(node.op, Op::Call(_) | Op::Math(MathOp::Elementary(_))))
        };
        let mut shape = Shape {
            header,
            preheader,
            parameters: graph.blocks[header].parameters.clone(),
            size: blocks.iter().map(|&block| outline::size_of(graph, block)).sum(),
            calls: blocks.iter().any(|&block| !is_rare(outline, block) && calls(block)),
            latches,
            defined: set_of(blocks.iter().flat_map(|&block| graph.blocks[block].values())),
            strides: SecondaryMap::new(),
            blocks,
        };
        for (index, &parameter) in graph.blocks[header].parameters.iter().enumerate() {
            shape.strides[parameter] = shape.step(graph, index);
        }
        shape.find_strides(known, graph);
        Some(shape)
    }

    pub fn stride(&self, value: Value) -> Option<i32> {
        if self.defines(value) { self.strides[value] } else { Some(0) }
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        self.stride(value) == Some(0)
    }

    /// Whether the value moves by a constant on each turn.
    pub fn advances(&self, value: Value) -> bool {
        self.stride(value).is_some_and(|stride| stride != 0)
    }

    pub fn defines(&self, value: Value) -> bool {
        self.defined.contains(value)
    }

    pub fn is_on_every_turn(&self, flow: &Flow, block: Block) -> bool {
        self.latches.iter().all(|&latch| flow.dominates(block, latch))
    }

    /// What the first turn starts with.
    pub fn initial_values(&self, graph: &Graph) -> Values {
        graph.blocks[self.preheader].terminator.uses().collect()
    }

    fn back_edges<'g>(&self, graph: &'g Graph) -> impl Iterator<Item = &'g Edge> {
        let edges = self.latches.iter().flat_map(|&latch| graph.blocks[latch].terminator.edges());
        edges.filter(|edge| edge.target == self.header)
    }

    fn step(&self, graph: &Graph, index: usize) -> Option<i32> {
        let mut steps = self.back_edges(graph).map(|edge| split_offset(graph, edge.arguments[index]));
        let first @ (root, step) = steps.next()?;
        let is_steady = root == self.parameters[index] && steps.all(|other| other == first);
        (is_steady && step != 0 && step.abs() <= MOST_STRIDE).then_some(step as i32)
    }

    fn find_strides(&mut self, known: &Knowledge, graph: &Graph) {
        let effects: Vec<Op> = graph.nodes(&self.blocks).map(|(_, node)| node.op).filter(|op| !op.is_pure()).collect();
        // An access may rely on a test of its object's type, above which it must not move.
        let mut knows_types = true;
        for index in 0..self.blocks.len() {
            let data = &graph.blocks[self.blocks[index]];
            for &value in &data.operations {
                let node = &graph.values[value];
                knows_types &= !self.may_test_type(graph, node);
                self.strides[value] = if node.arguments.iter().all(|&argument| self.is_invariant(argument)) {
                    let is_kept = || effects.iter().all(|&effect| spares(known, effect, node.op));
                    (is_harmless(node) || knows_types && is_load(known, node.op) && is_kept()).then_some(0)
                } else {
                    self.linear_stride(graph, node).filter(|&it| it != 0 && it.abs() <= MOST_STRIDE).map(|it| it as i32)
                };
            }
            knows_types &= data.terminator.operand().is_none_or(|condition| self.defines(condition));
        }
    }

    fn may_test_type(&self, graph: &Graph, node: &Node) -> bool {
        let is_null = |&argument: &Value| graph.constant(argument) == Some(Constant::Null);
        let is_fixed_object = |&it: &Value| graph.values[it].kind == Kind::Ref && self.is_invariant(it);
        let is_outside = |&it: &Value| !self.defines(it) && graph.constant(it).is_none();
        match node.op {
            Op::NullCheck | Op::ArrayLength | Op::StoreCheck | Op::Call(_) => false,
            Op::LoadField(_) | Op::StoreField(_) | Op::LoadElement(_) | Op::StoreElement(_) => false,
            Op::LoadRaw(..) | Op::StoreRaw(..) => false,
            Op::Compare(_) if node.arguments.iter().any(is_null) => false,
            // A test that was computed in front of the loop may be compared with a constant inside.
            _ => {
                let is_test = |it: &Value| is_outside(it) && graph.values[*it].op.class().is_some();
                let is_klass = |it: &Value| is_outside(it) && graph.values[*it].op == Op::KlassOf;
                node.arguments.iter().any(|it| is_fixed_object(it) || is_test(it) || is_klass(it))
            }
        }
    }

    fn linear_stride(&self, graph: &Graph, node: &Node) -> Option<i64> {
        let is_integral = |kind| matches!(kind, Kind::Int | Kind::Long);
        let stride = |index: usize| self.stride(node.arguments[index]).map(i64::from);
        let number = || small_number(graph, node.arguments[1]);
        match node.op {
            _ if !is_integral(node.kind) => None,
            Op::Binary(BinaryOp::Add) => Some(stride(0)? + stride(1)?),
            Op::Binary(BinaryOp::Sub) => Some(stride(0)? - stride(1)?),
            Op::Binary(BinaryOp::Mul) => Some(stride(0)? * number()?),
            Op::Binary(BinaryOp::Shl) => Some(stride(0)? << number().filter(|count| (0..16).contains(count))?),
            Op::Negate => Some(-stride(0)?),
            Op::Convert(BasicType::Int | BasicType::Long) => stride(0),
            _ => None,
        }
    }
}

pub fn is_rare(outline: &Outline, block: Block) -> bool {
    outline.is_cold(block) || outline.seldom.contains(block)
}

/// Whether the operation relies on no check.
fn is_harmless(node: &Node) -> bool {
    match node.op {
        Op::Binary(BinaryOp::Rem) => false,
        Op::Binary(BinaryOp::Div) => matches!(node.kind, Kind::Float | Kind::Double),
        Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Reinterpret | Op::Math(_) | Op::Select => true,
        Op::Compare(_) | Op::CompareThreeWay { .. } | Op::InstanceOf(_) => true,
        _ => false,
    }
}

/// Whether it only reads, and needs no more than a test for null and one of its index.
pub fn is_load(known: &Knowledge, op: Op) -> bool {
    match op {
        Op::LoadField(field) => !known.is_volatile(field),
        op => matches!(op, Op::ArrayLength | Op::LoadElement(_) | Op::HasClass(_)),
    }
}

/// Whether the load gives the same after the effect as before.
fn spares(known: &Knowledge, effect: Op, load: Op) -> bool {
    match (effect, load) {
        (_, Op::ArrayLength | Op::HasClass(_)) => true,
        (Op::Probe(_), _) => true,
        (Op::StoreElement(stored), _) => load != Op::LoadElement(stored),
        (Op::StoreField(stored), Op::LoadField(field)) if stored == field => false,
        (_, Op::LoadField(field)) if known.is_settled(field) => true,
        (Op::InitCheck(_), _) => false,
        (Op::LoadElement(_) | Op::LoadRaw(_, MemoryOrder::Plain) | Op::New(_) | Op::NewArray(_), _) => true,
        _ => effect.is_check() || effect.field().is_some_and(|field| !known.is_volatile(field)),
    }
}
