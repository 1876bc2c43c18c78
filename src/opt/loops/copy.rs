//! Copies a region of a finished graph: blocks that are entered only at the first.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::ir::{Block, Flow, Graph, Terminator, Value};
use crate::opt::set_of;

/// Makes the region's values leave it only as arguments of edges, so that copies of it can share what follows.
///
/// A block outside whose immediate dominator is inside gets a parameter for such a value, and the blocks that it
/// dominates use that. Nowhere else can two copies meet. Fails, with nothing changed, where that block can have none.
pub fn seal(graph: &mut Graph, flow: &Flow, region: &[Block]) -> bool {
    let inside = set_of(region.iter().copied());
    let leaves_a_try = |&block: &Block| match &graph.blocks[block].terminator {
        Terminator::Try { normal, .. } => !inside.contains(normal.target),
        _ => false,
    };
    if region.iter().any(leaves_a_try) {
        return false;
    }
    let defined = set_of(region.iter().flat_map(|&block| graph.blocks[block].values()));
    let mut sealer = Sealer { flow, roots: SecondaryMap::new(), parameters: FxHashMap::default(), unfed: Vec::new() };
    for &block in flow.order[flow.place(region[0])..].iter().filter(|&&block| !inside.contains(block)) {
        let dominator = flow.dominator(block);
        sealer.roots[block] = dominator.and_then(|it| if inside.contains(it) { Some(block) } else { sealer.roots[it] });
        sealer.replace_uses(graph, block, &defined);
    }
    sealer.feed_parameters(graph);
    true
}

struct Sealer<'f> {
    flow: &'f Flow,
    /// For a block that the region dominates, its first dominator outside.
    roots: SecondaryMap<Block, Option<Block>>,
    parameters: FxHashMap<(Block, Value), Value>,
    /// The new parameters, in order.
    unfed: Vec<(Block, Value)>,
}

impl Sealer<'_> {
    /// What stands for a value of the region in this block.
    fn name(&mut self, graph: &mut Graph, block: Block, value: Value) -> Value {
        let Some(root) = self.roots[block] else { return value };
        *self.parameters.entry((root, value)).or_insert_with(|| {
            self.unfed.push((root, value));
            graph.add_parameter(root, graph.values[value].kind)
        })
    }

    fn replace_uses(&mut self, graph: &mut Graph, block: Block, defined: &EntitySet<Value>) {
        let used: Vec<Value> = graph.uses(block).filter(|&value| defined.contains(value)).collect();
        if !used.is_empty() {
            let names = used.into_iter().map(|value| (value, self.name(graph, block, value))).collect();
            rename(graph, block, &names);
        }
    }

    fn feed_parameters(&mut self, graph: &mut Graph) {
        let mut next = 0;
        while let Some(&(root, value)) = self.unfed.get(next) {
            next += 1;
            let mut predecessors = self.flow.predecessors[root].clone();
            predecessors.dedup();
            for from in predecessors {
                let argument = self.name(graph, from, value);
                let edges = graph.blocks[from].terminator.edges_mut().filter(|edge| edge.target == root);
                edges.for_each(|edge| edge.arguments.push(argument));
            }
        }
    }
}

fn rename(graph: &mut Graph, block: Block, names: &FxHashMap<Value, Value>) {
    let name = |value| names.get(&value).copied().unwrap_or(value);
    let data = &mut graph.blocks[block];
    data.terminator.replace_uses(name);
    for &value in &data.operations {
        graph.values[value].arguments.iter_mut().for_each(|argument| *argument = name(*argument));
    }
}

/// A copy of a sealed region, to which nothing leads yet.
pub struct Replica {
    original: Block,
    /// In the order of the region.
    pub blocks: Vec<Block>,
}

impl Replica {
    /// Leaves out the operations that `names` already has a value for. Back edges still go to the original.
    pub fn new(graph: &mut Graph, region: &[Block], mut names: FxHashMap<Value, Value>) -> Replica {
        let blocks: Vec<Block> = region.iter().map(|_| graph.add_block()).collect();
        let targets: FxHashMap<Block, Block> = region.iter().copied().zip(blocks.iter().copied()).skip(1).collect();
        for (&old, &new) in region.iter().zip(&blocks) {
            let mut data = graph.blocks[old].clone();
            if let Terminator::Try { normal, .. } = &data.terminator
                && data.operations.last().is_some_and(|last| names.contains_key(last))
            {
                data.terminator = Terminator::Goto(normal.clone());
            }
            data.operations.retain(|value| !names.contains_key(value));
            let caught =
                if let Terminator::Try { exception, .. } = &mut data.terminator { Some(exception) } else { None };
            for value in data.parameters.iter_mut().chain(&mut data.operations).chain(caught) {
                let copy = graph.values.push(graph.values[*value].clone());
                names.insert(std::mem::replace(value, copy), copy);
            }
            for edge in data.terminator.edges_mut() {
                edge.target = targets.get(&edge.target).copied().unwrap_or(edge.target);
            }
            data.needs_no_poll = false;
            graph.blocks[new] = data;
            rename(graph, new, &names);
        }
        Replica { original: region[0], blocks }
    }

    pub fn entry(&self) -> Block {
        self.blocks[0]
    }

    /// Sends the back edges to a block with the same parameters as the header.
    pub fn continue_at(&self, graph: &mut Graph, target: Block) {
        self.blocks.iter().for_each(|&block| redirect(graph, block, self.original, target));
    }
}

pub fn redirect(graph: &mut Graph, from: Block, old: Block, new: Block) {
    graph.blocks[from].terminator.edges_mut().filter(|edge| edge.target == old).for_each(|edge| edge.target = new);
}

/// Makes the branch that ends the block always go one way.
pub fn decide(graph: &mut Graph, block: Block, holds: bool) {
    let terminator = &mut graph.blocks[block].terminator;
    if let Terminator::Branch { then, otherwise, .. } = terminator {
        *terminator = Terminator::Goto(if holds { then.clone() } else { otherwise.clone() });
    }
}
