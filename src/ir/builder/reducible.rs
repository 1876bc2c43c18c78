//! Turns cycles with several entries into one loop, so that no later stage meets them.

use indexmap::IndexSet;

use crate::ir::{Block, Edge, Flow, Terminator, Value, Values, Writer};
use crate::model::{Constant, Kind};

/// Sends the entry's jump and every retreating edge to a new header, which switches on where they were going.
///
/// The builder has made this possible: such edges are `Goto`s, and the code at their targets uses no earlier values
/// but the target's parameters and the method's.
pub fn dispatch_through_one_header(writer: &mut Writer) {
    let flow = Flow::of(&writer.graph);
    if flow.is_reducible {
        return;
    }
    let mut jumps = Vec::new();
    for &from in &flow.order {
        if let Terminator::Goto(edge) = &writer.graph.blocks[from].terminator
            && (from == writer.graph.entry || flow.is_back_edge(from, edge.target))
        {
            jumps.push((from, edge.clone()));
        }
    }
    let header = writer.graph.add_block();
    let key = writer.graph.add_parameter(header, Kind::Int);
    let targets: IndexSet<Block> = jumps.iter().map(|(_, edge)| edge.target).collect();
    let onward: Vec<Edge> =
        targets.iter().map(|&target| Edge { target, arguments: share_parameters(writer, header, target) }).collect();
    for (from, edge) in jumps {
        let case = targets.get_index_of(&edge.target).expect("every target was collected");
        let mut arguments = Values::from([writer.constant(Constant::Int(case as i32))]);
        for parameter in writer.graph.blocks[header].parameters.clone().into_iter().skip(1) {
            arguments.push(match onward[case].arguments.iter().position(|&carrier| carrier == parameter) {
                Some(index) => edge.arguments[index],
                None => writer.constant(Constant::zero(writer.graph.values[parameter].kind)),
            });
        }
        writer.graph.blocks[from].terminator = Terminator::Goto(Edge { target: header, arguments });
    }
    let default = onward[0].clone();
    writer.graph.blocks[header].terminator =
        Terminator::Switch { key, cases: (0..).zip(onward).skip(1).collect(), default };
}

/// Picks a parameter of the header to carry each of the target's, adding some if there are too few.
fn share_parameters(writer: &mut Writer, header: Block, target: Block) -> Values {
    let graph = &mut writer.graph;
    let mut free: Vec<Value> = graph.blocks[header].parameters[1..].to_vec();
    let mut carriers = Values::new();
    for parameter in graph.blocks[target].parameters.clone() {
        let kind = graph.values[parameter].kind;
        carriers.push(match free.iter().position(|&carrier| graph.values[carrier].kind == kind) {
            Some(index) => free.swap_remove(index),
            None => graph.add_parameter(header, kind),
        });
    }
    carriers
}
