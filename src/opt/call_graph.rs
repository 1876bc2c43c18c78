//! What the analyses over all calls share: a number for each method and dispatch, and a solver.

use std::collections::VecDeque;

use crate::analysis::World;
use crate::ir::Callee;
use crate::model::footprint::note;

/// The world's methods come first, in order, and then its dispatches.
pub fn index_of(world: &World, callee: Callee) -> Option<usize> {
    callee.method().into_iter().for_each(note);
    match callee {
        Callee::Direct(method) => world.methods.get_index_of(&method),
        Callee::Virtual(method) | Callee::Interface(method) => {
            world.call_targets.get_index_of(&method).map(|index| world.methods.len() + index)
        }
        Callee::Native(_) | Callee::Address => None,
    }
}

/// Sends each node's value along its edges until nothing changes. `merge` takes the old value of an edge's target, the
/// value of its source and its label, and must be monotonic.
pub fn propagate<T: Copy + PartialEq, Label: Copy>(
    values: &mut [T],
    edges: &[Vec<(usize, Label)>],
    order: impl Iterator<Item = usize>,
    merge: impl Fn(T, T, Label) -> T,
) {
    let mut pending: VecDeque<usize> = order.collect();
    let mut is_queued = vec![true; values.len()];
    while let Some(from) = pending.pop_front() {
        is_queued[from] = false;
        for &(to, label) in &edges[from] {
            let merged = merge(values[to], values[from], label);
            if std::mem::replace(&mut values[to], merged) != merged && !std::mem::replace(&mut is_queued[to], true) {
                pending.push_back(to);
            }
        }
    }
}
