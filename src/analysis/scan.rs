//! Reads a method's graph for what it keeps alive.
//!
//! Code behind an `instanceof` or a `catch` is not read until its type has an instance. What is still unread at the end
//! can never run, and is cut from the graphs.

use anyhow::{Context, Result};
use cranelift_entity::{EntitySet, PrimaryMap};

use super::folding::Folder;
use super::reach::{Task, Waiter};
use super::{Analysis, Call, Cause, Feature};
use crate::ir::{self, Block, BlockData, Callee, Comparison, Edge, Graph, Node, Op, Terminator, Value};
use crate::model::{ClassId, Constant, Method, MethodId};
use crate::timings::time;

/// For a block that ends by testing a type: the type, the edge for its instances, and the other edge.
fn type_test(graph: &Graph, block: Block) -> Option<(ClassId, &Edge, &Edge)> {
    let Terminator::Branch { condition, then, otherwise } = &graph.blocks[block].terminator else { return None };
    let node = &graph.values[*condition];
    let (test, if_so, if_not) = match (node.op, &node.arguments[..]) {
        (Op::Compare(comparison), &[test, zero]) if graph.constant(zero) == Some(Constant::Int(0)) => {
            match comparison {
                Comparison::Ne => (test, then, otherwise),
                Comparison::Eq => (test, otherwise, then),
                _ => return None,
            }
        }
        _ => (*condition, then, otherwise),
    };
    let Op::InstanceOf(class) = graph.values[test].op else { return None };
    Some((class, if_so, if_not))
}

/// The body of an instance method whose class has no instances.
fn unreachable_body(method: &Method) -> Graph {
    let mut values = PrimaryMap::new();
    let parameter = |kind| values.push(Node { op: Op::Parameter, arguments: Default::default(), kind, frame: None });
    let mut blocks = PrimaryMap::new();
    let entry =
        blocks.push(BlockData { parameters: method.argument_kinds().map(parameter).collect(), ..BlockData::default() });
    Graph { method: method.id, entry, blocks, values, frames: PrimaryMap::new() }
}

impl Analysis<'_, '_> {
    pub(super) fn scan_method(&mut self, method: MethodId, features: &[Box<dyn Feature>]) -> Result<()> {
        let program = self.program;
        let marks_lines = self.request.marks_lines && !program.class(program.method(method).holder).is_platform();
        let mut folder = Folder { program, snapshot: self.snapshot, has_native: self.request.has_native, marks_lines };
        let graph = time("graph building", || ir::build(program, method, &mut folder));
        let graph = graph.with_context(|| format!("cannot compile `{}`", program.method_label(method)))?;
        // It lives until the build ends. A copy has no room to spare, whereas the allocator declines to shrink a vector.
        self.world.methods.insert(method, graph.clone());
        (self.request.progress)(self.world.methods.len());
        self.scan_blocks(method, None, features);
        Ok(())
    }

    /// Scans from a block, or from the entry.
    pub(super) fn scan_blocks(&mut self, method: MethodId, start: Option<Block>, features: &[Box<dyn Feature>]) {
        let stand_in = unreachable_body(self.program.method(method));
        let graph = std::mem::replace(&mut self.world.methods[&method], stand_in);
        let mut scanned = std::mem::replace(&mut self.scanned_blocks[method], EntitySet::new());
        let mut pending = vec![start.unwrap_or(graph.entry)];
        while let Some(block) = pending.pop() {
            if !scanned.insert(block) {
                continue;
            }
            let BlockData { operations, terminator, .. } = &graph.blocks[block];
            for &value in operations {
                self.scan_operation(&graph, value, features);
            }
            let passed = terminator.edges().flat_map(|edge| edge.arguments.iter().copied());
            passed.chain(terminator.operand()).for_each(|value| self.scan_operand(&graph, value));
            match type_test(&graph, block) {
                Some((class, if_so, if_not)) if !self.is_inhabited(class) => {
                    self.waiting_for_instance[class].push(Waiter::Block(method, if_so.target));
                    pending.push(if_not.target);
                }
                _ => pending.extend(terminator.edges().map(|edge| edge.target)),
            }
        }
        self.scanned_blocks[method] = scanned;
        self.world.methods[&method] = graph;
    }

    fn scan_operand(&mut self, graph: &Graph, value: Value) {
        if let Some(Constant::Object(object)) = graph.constant(value) {
            self.keep_object(object, Cause::Code(graph.method));
        }
    }

    fn scan_operation(&mut self, graph: &Graph, value: Value, features: &[Box<dyn Feature>]) {
        let (program, node, cause) = (self.program, &graph.values[value], Cause::Code(graph.method));
        node.arguments.iter().for_each(|&argument| self.scan_operand(graph, argument));
        match node.op {
            Op::CastCheck(class) | Op::ImplementsCheck(class) | Op::InstanceOf(class) | Op::HasClass(class) => {
                self.keep_class(class, cause);
            }
            Op::InitCheck(class) => self.initialize(class, cause),
            Op::New(class) | Op::NewArray(class) => self.instantiate(class, cause),
            Op::LoadField(field) | Op::LoadStatic(field) => self.read_field(field, cause),
            Op::StoreField(field) | Op::StoreStatic(field) => {
                self.keep_class(program.field(field).holder, cause);
                self.world.written_fields.insert(field);
            }
            Op::Call(Callee::Direct(callee)) => self.call(callee, cause),
            Op::Call(Callee::Virtual(callee) | Callee::Interface(callee)) => self.dispatch(callee, cause),
            _ => {}
        }
        if let Op::Call(Callee::Direct(callee) | Callee::Virtual(callee) | Callee::Interface(callee)) = node.op {
            let method = program.method(callee);
            let class = program.class(method.holder);
            if class.is_platform() && features.iter().any(|feature| feature.watches(class.name, method.name)) {
                let arguments = node.arguments.iter().map(|&argument| graph.constant(argument)).collect();
                self.tasks.push_back(Task::Call(Call { caller: graph.method, callee, arguments }));
            }
        }
    }

    pub(super) fn cut_what_never_runs(&mut self) {
        let waiters = self.waiting_for_instance.values_mut().flat_map(std::mem::take).collect::<Vec<_>>();
        for waiter in waiters {
            let (Waiter::Method(method, _) | Waiter::Block(method, _)) = waiter;
            let body = || unreachable_body(self.program.method(method));
            let mut graph = std::mem::replace(self.world.methods.entry(method).or_insert_with(body), body());
            for block in std::mem::replace(&mut self.scanned_blocks[method], EntitySet::new()).iter() {
                if let Some((class, _, if_not)) = type_test(&graph, block)
                    && !self.is_inhabited(class)
                {
                    graph.blocks[block].terminator = Terminator::Goto(if_not.clone());
                }
            }
            self.world.methods[&method] = graph;
        }
    }
}
