//! Fuses a chain of `StringBuilder.append` calls into one concatenation, which measures its parts and allocates once.
//!
//! The builder must have no other use, and each call must run exactly once before the next. Only strings and
//! primitives are appended: they cannot change, and turning them into text has no effect, so nothing can tell that it
//! happens later.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Callee, Environment, Flow, Graph, Op, Value, Values};
use crate::model::{BasicType, ClassId, Constant, Program};

const MOST_PARTS: usize = 24;

#[derive(Default)]
struct Chain {
    /// The operations on the builder so far, from its allocation on.
    steps: Vec<(Block, Value)>,
    parts: Vec<(BasicType, Value)>,
    is_finished: bool,
    is_spoiled: bool,
}

pub fn fuse_builders(program: &Program, graph: &mut Graph, env: &mut dyn Environment) {
    let Some(builder) = program.loaded("java/lang/StringBuilder") else { return };
    if !graph.values.values().any(|node| node.op == Op::New(builder)) {
        return;
    }
    let is_empty = program.platform_method("java/lang/String", "isEmpty", "()Z");
    for chain in find_chains(program, graph, builder) {
        // An empty builder gives the literal `""` itself.
        let has_text = |&(ty, value): &(BasicType, Value)| {
            ty != BasicType::Ref || env.constant_call(is_empty, &[graph.constant(value)]) == Some(Constant::Int(0))
        };
        if chain.is_finished && !chain.is_spoiled && chain.parts.len() <= MOST_PARTS && chain.parts.iter().any(has_text)
        {
            fuse(program, graph, &chain);
        }
    }
}

fn find_chains(program: &Program, graph: &Graph, builder: ClassId) -> Vec<Chain> {
    let flow = Flow::of(graph);
    let mut chains = Vec::<Chain>::new();
    // The builder goes by many values, since `append` returns it.
    let mut chain_of = SecondaryMap::<Value, Option<usize>>::new();
    let header = |block| flow.loop_of(block).map(|found| found.header);
    for &block in &flow.order {
        for (value, node) in graph.nodes(&[block]) {
            if node.op == Op::New(builder) {
                chain_of[value] = Some(chains.len());
                chains.push(Chain { steps: vec![(block, value)], ..Chain::default() });
            }
            for (index, &argument) in node.arguments.iter().enumerate() {
                let Some(number) = chain_of[argument] else { continue };
                let chain = &mut chains[number];
                let previous = chain.steps[chain.steps.len() - 1].0;
                let follows =
                    !chain.is_finished && header(previous) == header(block) && flow.dominates(previous, block);
                chain.is_spoiled |= index != 0 || !follows || chain.add(program, graph, value).is_none();
                chain.steps.push((block, value));
                chain_of[value] = (!chain.is_finished).then_some(number);
            }
        }
        for number in graph.blocks[block].terminator.uses().filter_map(|used| chain_of[used]) {
            chains[number].is_spoiled = true;
        }
    }
    chains
}

impl Chain {
    /// Takes in an operation on the builder, if it is one that can be fused.
    fn add(&mut self, program: &Program, graph: &Graph, value: Value) -> Option<()> {
        let node = &graph.values[value];
        let method = match node.op {
            Op::NullCheck => return Some(()),
            Op::Call(Callee::Direct(method)) => program.method(method),
            _ => return None,
        };
        let is_text = method.descriptor.starts_with("(Ljava/lang/String;)");
        let constant = node.arguments.get(1).and_then(|&argument| graph.constant(argument));
        match (method.name, &method.arguments[1..], constant) {
            ("<init>", [], _) | ("<init>", [BasicType::Int], Some(Constant::Int(0..=0xffff))) => {}
            ("<init>", _, Some(Constant::Object(_))) if is_text => self.parts.push((BasicType::Ref, node.arguments[1])),
            ("append", &[ty], _) if is_text || ty != BasicType::Ref => self.parts.push((ty, node.arguments[1])),
            ("toString", [], _) => self.is_finished = true,
            _ => return None,
        }
        Some(())
    }
}

fn fuse(program: &Program, graph: &mut Graph, chain: &Chain) {
    let (&(_, last), earlier) = chain.steps.split_last().expect("a chain starts with its allocation");
    let (types, parts): (Vec<BasicType>, Values) = chain.parts.iter().copied().unzip();
    graph.values[last].op = Op::Call(Callee::Direct(program.concatenation(&types)));
    graph.values[last].arguments = parts;
    earlier.iter().for_each(|&(block, step)| graph.blocks[block].remove_operations(|value| value == step));
}
