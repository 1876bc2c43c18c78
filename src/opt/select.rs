//! Turns a branch that only chooses between two cheap values into a selection, which cannot be mispredicted.

use super::Unit;
use super::knowledge::Knowledge;
use crate::ir::{Block, Comparison, Edge, Flow, Graph, MathOp, Node, Op, Terminator, Value, Values};
use crate::model::{BasicType, BinaryOp, Kind};

/// How many operations may be added to either path, selections included.
const MOST_OPERATIONS: usize = 3;
/// A branch that a profile saw go one way this many times as often costs less than waiting for its condition.
const PREDICTABLE: f32 = 100.0;

pub fn convert_branches(_: &Knowledge, unit: &mut Unit) {
    let graph = &mut unit.graph;
    let flow = Flow::of(graph);
    for &block in flow.order.iter().rev() {
        let Terminator::Branch { condition, then, otherwise } = &graph.blocks[block].terminator else { continue };
        let (condition, sides) = (*condition, [then.target, otherwise.target]);
        let [Some(first), Some(second)] = sides.map(|side| cheap_exit(graph, &flow, side).cloned()) else { continue };
        let pairs = || first.arguments.iter().copied().zip(second.arguments.iter().copied());
        let differing = || pairs().filter(|(left, right)| left != right);
        let cost = differing().count() + sides.iter().map(|&side| graph.blocks[side].operations.len()).sum::<usize>();
        // Selecting a floating-point value is itself a branch on x86-64.
        let is_integral = differing().all(|(value, _)| !matches!(graph.values[value].kind, Kind::Float | Kind::Double));
        let is_predictable = match sides.map(|side| graph.blocks[side].weight) {
            [Some(first), Some(second)] => first.max(second) > PREDICTABLE * first.min(second),
            _ => false,
        };
        if first.target != second.target || cost > MOST_OPERATIONS || !is_integral || is_predictable {
            continue;
        }
        for side in sides {
            let operations = std::mem::take(&mut graph.blocks[side].operations);
            graph.blocks[block].operations.extend(operations);
        }
        let choose = |(left, right)| {
            if left == right {
                return left;
            }
            let (op, arguments) = match extreme(graph, condition, left, right) {
                Some(op) => (Op::Math(op), Values::from([left, right])),
                None => (Op::Select, Values::from([condition, left, right])),
            };
            graph.append(block, Node { op, arguments, kind: graph.values[left].kind, frame: None })
        };
        let arguments = pairs().map(choose).collect();
        graph.blocks[block].terminator = Terminator::Goto(Edge { target: first.target, arguments });
    }
}

/// Whether choosing between two integers in this way gives the smaller or the larger.
fn extreme(graph: &Graph, condition: Value, then: Value, otherwise: Value) -> Option<MathOp> {
    let node = &graph.values[condition];
    let comparison = match node.op {
        Op::Compare(comparison) if node.arguments[..] == [then, otherwise] => comparison,
        Op::Compare(comparison) if node.arguments[..] == [otherwise, then] => comparison.mirrored(),
        _ => return None,
    };
    match comparison {
        Comparison::Lt | Comparison::Le => Some(MathOp::Min),
        Comparison::Gt | Comparison::Ge => Some(MathOp::Max),
        _ => None,
    }
}

/// The jump that ends one side of a branch, if all that comes before it is safe and cheap to do regardless.
fn cheap_exit<'g>(graph: &'g Graph, flow: &Flow, side: Block) -> Option<&'g Edge> {
    let data = &graph.blocks[side];
    let is_cheap = |node: &Node| match node.op {
        Op::Binary(BinaryOp::Div | BinaryOp::Rem | BinaryOp::Mul) => false,
        Op::Binary(_) | Op::Negate => matches!(node.kind, Kind::Int | Kind::Long),
        Op::Convert(BasicType::Byte | BasicType::Char | BasicType::Short) => true,
        _ => false,
    };
    let is_private = flow.predecessors[side].len() == 1 && data.parameters.is_empty();
    match &data.terminator {
        Terminator::Goto(edge) if is_private && graph.nodes(&[side]).all(|(_, node)| is_cheap(node)) => Some(edge),
        _ => None,
    }
}
