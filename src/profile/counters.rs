//! Replaces an optimised graph's probes with as few counters as will tell how often each ran.
//!
//! Control is conserved: as much leaves a point of the graph as arrives. So the counts on a spanning tree's edges follow
//! from those on the others (Knuth and Stevenson, 1973), and the tree should hold the hottest.
//!
//! Here an edge is a *stretch* of a block that holds probes and that nothing can leave halfway. Since the builder gives
//! each side of a branch a block, critical edges are split already. What lies between stretches is of no interest, and
//! is contracted into the points at their ends. Wherever control may leave for good, by an exception or a call that
//! never returns, that point is one with the method's entry and exits, so neither unbalances the rest.

use cranelift_entity::{EntityRef, SecondaryMap};
use javaot_abi::profile::table;

use super::Counting;
use crate::ir::{self, Block, Callee, Flow, Graph, Node, Op, Probe, Terminator, Value, Values};
use crate::model::{Constant, Kind};

/// The point before the entry and after every exit.
const OUTSIDE: usize = 0;

/// Where the counts will be.
#[derive(Default)]
pub struct Placement {
    /// For each count that is derived, the earlier values to add and to subtract. The counters are the first values.
    pub derived: Vec<(Vec<u32>, Vec<u32>)>,
    /// Each probe and call, with the number of its value, or of its site if it tallies.
    pub sources: Vec<(Value, u32)>,
}

struct Stretch {
    ends: [usize; 2],
    frequency: f32,
    /// The probes in it, and the call that it may end in.
    members: Vec<Value>,
}

/// Disjoint sets of points.
struct Points(Vec<usize>);

impl Points {
    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn find(&mut self, mut point: usize) -> usize {
        while self.0[point] != point {
            self.0[point] = self.0[self.0[point]];
            point = self.0[point];
        }
        point
    }

    /// Answers whether they were apart.
    fn join(&mut self, ends: [usize; 2]) -> bool {
        let [first, second] = ends.map(|end| self.find(end));
        self.0[first.max(second)] = first.min(second);
        first != second
    }
}

pub fn place_counters(graph: &mut Graph, slot: u32, counting: Counting) -> Placement {
    let flow = Flow::of(graph);
    let (mut stretches, mut points) = find_stretches(graph, &flow, counting);
    stretches.sort_by(|first, second| second.frequency.total_cmp(&first.frequency));
    stretches.iter_mut().for_each(|stretch| stretch.ends = stretch.ends.map(|end| points.find(end)));
    let is_on_tree = |stretch: &Stretch| counting == Counting::SpanningTree && points.join(stretch.ends);
    let on_tree: Vec<bool> = stretches.iter().map(is_on_tree).collect();

    let mut placement = Placement::default();
    let mut counted = SecondaryMap::<Value, Option<u32>>::new();
    let mut values = vec![None; stretches.len()];
    let mut counters = 0..;
    for (index, stretch) in stretches.iter().enumerate().filter(|(index, _)| !on_tree[*index]) {
        values[index] = counters.next();
        counted[stretch.members[0]] = values[index];
    }
    for (value, _) in graph.nodes(&flow.order).filter(|(_, node)| has_amount(node)) {
        counted[value] = Some(counters.start);
        placement.sources.extend(counters.next().map(|counter| (value, counter)));
    }
    placement.derived = derive(&stretches, &mut values, counters.start, points.0.len());
    for (stretch, number) in stretches.iter().zip(values) {
        placement.sources.extend(stretch.members.iter().filter_map(|&member| Some((member, number?))));
    }
    let size = counters.start * if counting == Counting::Coverage { 1 } else { table::WORD as u32 };
    let base = graph.add_value(Op::Probe(Probe::Counters { slot, size }), Kind::Long);
    let mut writer = CounterWriter { slot, counting, base, counted, sites: 0..u16::MAX, placement };
    flow.order.iter().for_each(|&block| writer.rewrite(graph, block));
    graph.blocks[graph.entry].operations.insert(0, base);
    writer.placement
}

/// Whether it is a probe that counts its operand, and so needs a counter of its own.
fn has_amount(node: &Node) -> bool {
    matches!(node.op, Op::Probe(Probe::Way(..))) && !node.arguments.is_empty()
}

fn find_stretches(graph: &Graph, flow: &Flow, counting: Counting) -> (Vec<Stretch>, Points) {
    let frequency = ir::frequencies(graph, flow, |_| None, |_, to| if graph.blocks[to].cold { 0.0 } else { 1.0 });
    let start_of = |block: Block| 1 + block.index();
    let (mut stretches, mut points) = (Vec::<Stretch>::new(), Points((0..=graph.blocks.len()).collect()));
    points.join([OUTSIDE, start_of(graph.entry)]);
    for &block in &flow.order {
        let (mut point, mut is_open) = (start_of(block), false);
        for (value, node) in graph.nodes(&[block]) {
            let is_counted = match node.op {
                Op::Probe(Probe::Way(..)) => !has_amount(node),
                Op::Probe(Probe::Class(_)) => counting != Counting::Coverage,
                Op::Call(callee) => counting != Counting::Coverage && !matches!(callee, Callee::Native(_)),
                _ => false,
            };
            if is_counted && !std::mem::replace(&mut is_open, true) {
                let ends = [point, points.add()];
                stretches.push(Stretch { ends, frequency: frequency[block], members: Vec::new() });
                point = ends[1];
            }
            stretches.last_mut().into_iter().filter(|_| is_counted).for_each(|stretch| stretch.members.push(value));
            if node.op.needs_frame() {
                points.join([OUTSIDE, point]);
                is_open = false;
            }
        }
        if let Terminator::Return(_) | Terminator::Throw(_) | Terminator::Unreachable = graph.blocks[block].terminator {
            points.join([OUTSIDE, point]);
        }
        for successor in graph.successors(block) {
            points.join([point, start_of(successor)]);
        }
    }
    (stretches, points)
}

/// Gives the tree's stretches their values, from its leaves inwards. New values start at `first`.
fn derive(stretches: &[Stretch], values: &mut [Option<u32>], first: u32, points: usize) -> Vec<(Vec<u32>, Vec<u32>)> {
    let (mut touching, mut unknown) = (vec![Vec::new(); points], vec![0; points]);
    for (index, stretch) in stretches.iter().enumerate().filter(|(_, stretch)| stretch.ends[0] != stretch.ends[1]) {
        for end in stretch.ends {
            touching[end].push(index);
            unknown[end] += u32::from(values[index].is_none());
        }
    }
    let mut leaves: Vec<usize> = (0..points).filter(|&point| unknown[point] == 1).collect();
    let mut derived = Vec::new();
    // Most stretches touch the outside, so any other point gives a shorter sum, and one that a running thread upsets less.
    while let Some(point) = leaves.pop() {
        let Some(&wanted) = touching[point].iter().find(|&&index| point != OUTSIDE && values[index].is_none()) else {
            continue;
        };
        let leaves_here = |index: usize| stretches[index].ends[0] == point;
        let terms = |is_added: bool| {
            let side = touching[point].iter().filter(|&&other| (leaves_here(other) != leaves_here(wanted)) == is_added);
            side.filter_map(|&other| values[other]).collect()
        };
        derived.push((terms(true), terms(false)));
        values[wanted] = Some(first + derived.len() as u32 - 1);
        for end in stretches[wanted].ends {
            unknown[end] -= 1;
            leaves.extend((unknown[end] == 1).then_some(end));
        }
    }
    derived
}

struct CounterWriter {
    slot: u32,
    counting: Counting,
    base: Value,
    /// The counter that goes before an operation.
    counted: SecondaryMap<Value, Option<u32>>,
    sites: std::ops::Range<u16>,
    placement: Placement,
}

impl CounterWriter {
    fn rewrite(&mut self, graph: &mut Graph, block: Block) {
        let append = |graph: &mut Graph, probe, arguments: &[Value]| {
            let arguments = Values::from(arguments);
            graph.append(block, Node { op: Op::Probe(probe), arguments, kind: Kind::Void, frame: None });
        };
        for value in std::mem::take(&mut graph.blocks[block].operations) {
            let node = graph.values[value].clone();
            match self.counted[value] {
                Some(counter) if self.counting == Counting::Coverage => {
                    append(graph, Probe::Mark(counter), &[self.base])
                }
                Some(counter) if has_amount(&node) => {
                    append(graph, Probe::Add(counter), &[self.base, node.arguments[0]])
                }
                Some(counter) => {
                    let one = graph.add_value(Op::Const(Constant::Int(1)), Kind::Int);
                    append(graph, Probe::Add(counter), &[self.base, one]);
                }
                None => {}
            }
            match node.op {
                Op::Probe(Probe::Type | Probe::Length) if self.counting != Counting::Coverage => {
                    if let Some(site) = self.sites.next() {
                        append(graph, Probe::Tally { slot: self.slot, site }, &node.arguments);
                        self.placement.sources.push((value, site.into()));
                    }
                }
                Op::Probe(_) => {}
                _ => graph.blocks[block].operations.push(value),
            }
        }
    }
}
