//! Puts a profile to use: weighs the world's graphs, and decides which methods are hot and which are cold.

use javaot_abi::profile::Profile;

use super::resolve::{Fit, has_counts, resolve};
use super::{hotness, order};
use crate::analysis::World;
use crate::ir::{Flow, Graph, Measured};
use crate::model::Program;
use crate::snapshot::Heap;

/// Changes nothing that the program can observe.
pub fn guide(profile: &Profile, program: &Program, heap: &Heap, world: &mut World) -> Fit {
    let mut resolved = resolve(profile, program, world);
    for graph in world.methods.values_mut().filter(|graph| resolved.measured.overall.contains_key(&graph.method)) {
        weigh(graph, &resolved.measured);
    }
    let hotness = hotness::find(&resolved, program, world);
    world.cold_methods.clear();
    world.cold_methods.extend(world.methods.keys().copied().filter(|method| !hotness.contains_key(method)));
    // Hot methods stay together, so that they share the caches with nothing that runs only at the start.
    let place =
        |method| Some((*hotness.get(&method)? < 1.0, resolved.first.get(&method).copied().unwrap_or(u32::MAX - 1)));
    order::by_first_use(place, program, heap, world);
    if has_counts(profile) {
        resolved.measured.hotness = hotness;
    }
    world.measured = Some(resolved.measured);
    resolved.fit
}

fn weigh(graph: &mut Graph, measured: &Measured) {
    let weights = measured.context(&graph.frames, None, graph.method).weights(graph);
    graph.blocks.iter_mut().for_each(|(block, data)| data.weight = weights[block]);
    // A profile that was taken in the middle of a loop has not seen it end, and yet it will.
    let flow = Flow::of(graph);
    for found in &flow.loops {
        let sides = flow.blocks(found).iter().flat_map(|&block| graph.successors(block));
        let exits: Vec<_> = sides.filter(|&side| !flow.contains(found, side) && weights[side].is_some()).collect();
        if exits.iter().all(|&exit| weights[exit] == Some(0.0)) {
            exits.into_iter().for_each(|exit| graph.blocks[exit].weight = Some(1.0));
        }
    }
}
