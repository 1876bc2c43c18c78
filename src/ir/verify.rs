//! Checks the invariants of a graph: its shape, the kinds of its operands, and that definitions dominate uses.

use cranelift_entity::SecondaryMap;

use super::{AtomicOp, Block, Callee, Edge, Flow, Graph, MathOp, MemoryOrder, Node, Op, Terminator, Value, VectorOp};
use crate::model::Kind::{self, Int, Long, Ref, Void};
use crate::model::Program;

/// On failure, says what is wrong and shows the graph.
pub fn verify(program: &Program, graph: &Graph) -> Result<(), String> {
    let flow = Flow::of(graph);
    let mut verifier = Verifier { program, graph, flow: &flow, homes: SecondaryMap::new() };
    flow.order.iter().try_for_each(|&block| {
        verifier.block(block).map_err(|fault| {
            let method = program.method_key(graph.method);
            format!("{method}, b{}: {fault}\n{}", flow.place(block), super::print(program, graph))
        })
    })
}

fn require(condition: bool, fault: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(fault.to_owned()) }
}

struct Verifier<'a> {
    program: &'a Program,
    graph: &'a Graph,
    flow: &'a Flow,
    /// The block from which on each value seen so far is available.
    homes: SecondaryMap<Value, Option<Block>>,
}

impl Verifier<'_> {
    fn kinds(&self, values: &[Value]) -> Vec<Kind> {
        values.iter().map(|&value| self.graph.values[value].kind).collect()
    }

    fn define(&mut self, value: Value, block: Block) -> Result<(), String> {
        require(self.homes[value].replace(block).is_none(), "a value is defined twice")
    }

    fn check_use(&self, value: Value, block: Block) -> Result<(), String> {
        let dominates = self.homes[value].is_some_and(|home| self.flow.dominates(home, block));
        require(dominates || self.graph.constant(value).is_some(), "a definition does not dominate its use")
    }

    fn block(&mut self, block: Block) -> Result<(), String> {
        let (graph, flow) = (self.graph, self.flow);
        let data = &graph.blocks[block];
        if block == graph.entry {
            require(flow.is_reducible, "the graph is irreducible")?;
            require(flow.predecessors[block].is_empty(), "an edge leads to the entry")?;
            let expected = self.program.method(graph.method).argument_kinds();
            require(expected.eq(self.kinds(&data.parameters)), "the entry's parameters are not the method's")?;
        }
        for &parameter in &data.parameters {
            require(graph.values[parameter].op == Op::Parameter, "a parameter is an operation")?;
            self.define(parameter, block)?;
        }
        for &value in &data.operations {
            let node = &graph.values[value];
            let home = match &data.terminator {
                Terminator::Try { normal, .. } if data.operations.last() == Some(&value) => normal.target,
                _ => block,
            };
            self.operation(node, block).map_err(|fault| format!("{:?}: {fault}", node.op))?;
            self.define(value, home)?;
        }
        self.terminator(block)
    }

    fn operation(&self, node: &Node, block: Block) -> Result<(), String> {
        node.arguments.iter().try_for_each(|&argument| self.check_use(argument, block))?;
        require(node.frame.is_some() || !node.op.needs_frame(), "it has no frame")?;
        let operands = self.kinds(&node.arguments);
        require(!operands.contains(&Void), "an operand has no value")?;
        let (expected, result) = self.signature(node, &operands).ok_or("it belongs in no block")?;
        require(operands == expected && node.kind == result, "its operands or result are of the wrong kinds")
    }

    /// The kinds that the operation takes and gives.
    fn signature(&self, node: &Node, operands: &[Kind]) -> Option<(Vec<Kind>, Kind)> {
        let first = operands.first().copied().unwrap_or(Void);
        let field = node.op.field().map_or(Void, |field| self.program.field(field).ty.kind());
        let kind = node.kind;
        Some(match node.op {
            Op::Parameter | Op::Caught | Op::Const(_) => return None,
            Op::Binary(op) | Op::Vector(VectorOp::Binary(op)) => {
                (vec![kind, if op.is_shift() { Int } else { kind }], kind)
            }
            Op::Vector(VectorOp::Steps(..)) => (vec![], Int),
            Op::Vector(VectorOp::Math(MathOp::Min | MathOp::Max)) => (vec![kind, kind], kind),
            Op::Convert(to) | Op::Vector(VectorOp::Convert(to)) => (vec![first], to.kind()),
            Op::Reinterpret => (vec![first], kind),
            Op::Math(MathOp::Min | MathOp::Max | MathOp::MultiplyHigh | MathOp::UnsignedMultiplyHigh) => {
                (vec![kind, kind], kind)
            }
            Op::Math(MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros) => (vec![first], Int),
            Op::Math(MathOp::CopySign | MathOp::DivideUnsigned | MathOp::RemainderUnsigned) => (vec![kind; 2], kind),
            Op::Math(MathOp::Fma) => (vec![kind; 3], kind),
            Op::Math(MathOp::Elementary(function)) => (vec![kind; function.arity()], kind),
            Op::Math(MathOp::RotateLeft) => (vec![kind, Int], kind),
            Op::Negate | Op::Math(_) | Op::Vector(VectorOp::Negate | VectorOp::Math(_)) => (vec![kind], kind),
            Op::Vector(VectorOp::Splat(_) | VectorOp::Lane(_)) => (vec![kind], kind),
            Op::Compare(_) | Op::CompareThreeWay { .. } | Op::Vector(VectorOp::Compare(_)) => (vec![first, first], Int),
            Op::Select | Op::Vector(VectorOp::Select) => (vec![Int, kind, kind], kind),
            Op::NullCheck | Op::CastCheck(_) | Op::ImplementsCheck(_) | Op::KeepAlive => (vec![Ref], Void),
            Op::MonitorEnter(_) | Op::MonitorExit(_) | Op::Fence(MemoryOrder::Plain) => (vec![Ref], Void),
            Op::BoundsCheck => (vec![Int, Int], Void),
            Op::ZeroCheck => (vec![first], Void),
            Op::SizeCheck => (vec![Int], Void),
            Op::StoreCheck => (vec![Ref, Ref], Void),
            Op::InitCheck(_) | Op::Fence(_) => (vec![], Void),
            Op::InstanceOf(_) | Op::HasClass(_) | Op::KlassOf | Op::ArrayLength => (vec![Ref], Int),
            Op::GetClass => (vec![Ref], Ref),
            Op::New(_) | Op::CurrentThread => (vec![], Ref),
            Op::NewArray(_) | Op::NewDynamic => (vec![Int], Ref),
            Op::NewArrayDynamic => (vec![Int, Int], Ref),
            Op::LoadField(_) => (vec![Ref], field),
            Op::StoreField(_) => (vec![Ref, field], Void),
            Op::LoadStatic(_) => (vec![], field),
            Op::StoreStatic(_) => (vec![field], Void),
            Op::LoadElement(ty) | Op::Vector(VectorOp::Load(ty, ..)) => (vec![Ref, Int], ty.kind()),
            Op::StoreElement(ty) | Op::Vector(VectorOp::Store(ty, ..)) => (vec![Ref, Int, ty.kind()], Void),
            Op::LoadRaw(ty, _) => (vec![Ref, Long], ty.kind()),
            Op::StoreRaw(ty, _) => (vec![Ref, Long, ty.kind()], Void),
            Op::Atomic(AtomicOp::CompareExchange, ty) => (vec![Ref, Long, ty.kind(), ty.kind()], ty.kind()),
            Op::Atomic(_, ty) => (vec![Ref, Long, ty.kind()], ty.kind()),
            Op::Call(Callee::Address) => ([operands.split_last()?.1, &[Int]].concat(), kind),
            Op::Call(callee) => {
                let method = self.program.method(callee.method()?);
                (method.argument_kinds().collect(), method.result.kind())
            }
            Op::Probe(_) => (operands.to_vec(), kind),
            Op::RuntimeThread => (vec![], Long),
            Op::ImageTable => (vec![Int], Long),
        })
    }

    fn terminator(&self, block: Block) -> Result<(), String> {
        let data = &self.graph.blocks[block];
        let mut caught = None;
        let expected = match &data.terminator {
            Terminator::Goto(_) | Terminator::Unreachable => Void,
            Terminator::Branch { .. } => Int,
            Terminator::Switch { cases, .. } => {
                require(cases.is_sorted_by(|first, second| first.0 < second.0), "cases are out of order")?;
                Int
            }
            Terminator::Try { normal, exception, .. } => {
                let throws = data.operations.last().is_some_and(|&last| self.graph.values[last].op.can_throw());
                require(throws, "there is nothing to catch")?;
                let is_private = self.flow.predecessors[normal.target].len() == 1 && normal.arguments.is_empty();
                require(is_private, "the normal successor has parameters or other predecessors")?;
                caught = Some(*exception);
                Void
            }
            Terminator::Return(_) => self.program.method(self.graph.method).result.kind(),
            Terminator::Throw(_) => Ref,
        };
        let operand = data.terminator.operand();
        operand.map_or(Ok(()), |operand| self.check_use(operand, block))?;
        let kind = operand.map_or(Void, |operand| self.graph.values[operand].kind);
        require(kind == expected, "the terminator's operand is of the wrong kind")?;
        data.terminator.edges().try_for_each(|edge| self.edge(edge, block, caught))
    }

    fn edge(&self, edge: &Edge, block: Block, caught: Option<Value>) -> Result<(), String> {
        let mut ordinary = edge.arguments.iter().filter(|&&argument| Some(argument) != caught);
        ordinary.try_for_each(|&argument| self.check_use(argument, block))?;
        let parameters = &self.graph.blocks[edge.target].parameters;
        require(self.kinds(&edge.arguments) == self.kinds(parameters), "an edge's arguments do not fit its target")
    }
}
