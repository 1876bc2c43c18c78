//! Removes operations and parameters that nothing needs, and parameters that only ever get one value.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::knowledge::Knowledge;
use crate::ir::{Block, Graph, Value};

/// For each parameter, the values that edges pass to it.
type Inputs = SecondaryMap<Value, SmallVec<Value, 2>>;

/// Answers whether a parameter gave way to its one value, about which more may be known.
pub fn prune(known: &Knowledge, graph: &mut Graph) -> bool {
    let order = graph.reverse_postorder();
    let mut inputs = Inputs::new();
    for edge in order.iter().flat_map(|&block| graph.blocks[block].terminator.edges()) {
        for (&parameter, &argument) in graph.blocks[edge.target].parameters.iter().zip(&edge.arguments) {
            inputs[parameter].push(argument);
        }
    }
    let replaced = replace_trivial_parameters(graph, &order, &mut inputs);
    let live = find_live(known, graph, &order, &inputs);
    for &block in &order {
        let mut terminator = std::mem::take(&mut graph.blocks[block].terminator);
        for edge in terminator.edges_mut() {
            let mut parameters = graph.blocks[edge.target].parameters.iter();
            edge.arguments.retain(|_| parameters.next().is_some_and(|&parameter| live.contains(parameter)));
        }
        graph.blocks[block].terminator = terminator;
        graph.blocks[block].remove_operations(|value| !live.contains(value));
    }
    order[1..].iter().for_each(|&block| graph.blocks[block].parameters.retain(|parameter| live.contains(*parameter)));
    replaced
}

fn replace_trivial_parameters(graph: &mut Graph, order: &[Block], inputs: &mut Inputs) -> bool {
    let mut aliases = SecondaryMap::<Value, Option<Value>>::new();
    let resolve = |aliases: &SecondaryMap<Value, Option<Value>>, mut value: Value| {
        while let Some(alias) = aliases[value] {
            value = alias;
        }
        value
    };
    let (mut replaced, mut changed) = (false, true);
    while std::mem::take(&mut changed) {
        for &parameter in order.iter().flat_map(|&block| &graph.blocks[block].parameters) {
            let mut others =
                inputs[parameter].iter().map(|&input| resolve(&aliases, input)).filter(|&it| it != parameter);
            if let Some(only) = others.next()
                && others.all(|other| other == only)
                && aliases[parameter].is_none()
                && graph.values[only].op != crate::ir::Op::Caught
            {
                aliases[parameter] = Some(only);
                (replaced, changed) = (true, true);
            }
        }
    }
    if replaced {
        for &block in order {
            let data = &mut graph.blocks[block];
            data.terminator.replace_uses(|value| resolve(&aliases, value));
            for value in data.values() {
                let uses = graph.values[value].arguments.iter_mut().chain(&mut inputs[value]);
                uses.for_each(|used| *used = resolve(&aliases, *used));
            }
        }
    }
    replaced
}

fn find_live(known: &Knowledge, graph: &Graph, order: &[Block], inputs: &Inputs) -> EntitySet<Value> {
    let mut pending: Vec<Value> = order.iter().filter_map(|&block| graph.blocks[block].terminator.operand()).collect();
    pending.extend(graph.nodes(order).filter(|(_, node)| !known.is_removable(node.op)).map(|(value, _)| value));
    let mut live = EntitySet::with_capacity(graph.values.len());
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(graph.values[value].arguments.iter().chain(&inputs[value]));
        }
    }
    live
}
