//! The classes that every path to a method has had initialised, so that the method need not check them again.
//!
//! A check that has passed would pass again on the same thread, even while the initialiser is still running there. Calls
//! stay on their thread, so the knowledge flows down them. Nothing is known where the runtime or a table makes the call.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::call_graph::{index_of, propagate};
use super::knowledge::Knowledge;
use crate::ir::{Block, Callee, Op, Terminator};
use crate::model::{ClassId, MethodId};

/// A bit for each of the classes that are checked in the most places.
type Classes = u128;

#[derive(Default)]
pub struct Initialized {
    bits: FxHashMap<ClassId, Classes>,
    on_entry: Vec<Classes>,
}

impl Initialized {
    pub fn new(known: &Knowledge) -> Initialized {
        let world = known.world;
        let mut result = Initialized { bits: most_checked(known), on_entry: Vec::new() };
        let methods: Vec<MethodId> = world.methods.keys().copied().collect();
        let mut calls: Vec<_> = methods.par_iter().map(|&method| result.calls_of(known, method)).collect();
        calls.extend(world.call_targets.values().map(|targets| {
            targets.iter().filter_map(|&target| Some((index_of(world, Callee::Direct(target))?, 0))).collect()
        }));
        result.on_entry = vec![Classes::MAX; calls.len()];
        let roots = world.entry_points.iter().copied().chain(world.called_by_tables()).map(Callee::Direct);
        for root in roots.chain(world.dispatched_by_tables().map(Callee::Virtual)) {
            index_of(world, root).into_iter().for_each(|index| result.on_entry[index] = 0);
        }
        propagate(&mut result.on_entry, &calls, 0..calls.len(), |old, caller, checked| old & (caller | checked));
        result
    }

    pub fn holds_in(&self, known: &Knowledge, method: MethodId, class: ClassId) -> bool {
        index_of(known.world, Callee::Direct(method)).is_some_and(|index| self.on_entry[index] & self.bit(class) != 0)
    }

    /// All the classes of which that holds, in no order.
    pub fn in_method(&self, known: &Knowledge, method: MethodId) -> impl Iterator<Item = ClassId> {
        let on_entry = index_of(known.world, Callee::Direct(method)).map_or(0, |index| self.on_entry[index]);
        self.bits.iter().take_while(move |_| on_entry != 0).filter(move |it| on_entry & it.1 != 0).map(|it| *it.0)
    }

    fn bit(&self, class: ClassId) -> Classes {
        self.bits.get(&class).copied().unwrap_or(0)
    }

    /// Each callee, with the classes that the method itself has checked on every path to the call.
    fn calls_of(&self, known: &Knowledge, method: MethodId) -> Vec<(usize, Classes)> {
        let Some((graph, outline)) = known.method(method) else { return Vec::new() };
        let mut on_entry = SecondaryMap::<Block, Classes>::with_default(Classes::MAX);
        on_entry[graph.entry] = 0;
        let mut calls = Vec::new();
        for &block in &outline.flow.order {
            let (mut checked, mut before_last) = (on_entry[block], 0);
            for (_, node) in graph.nodes(&[block]) {
                before_last = checked;
                match node.op {
                    Op::InitCheck(class) => checked |= self.bit(class),
                    Op::Call(callee) => calls.extend(index_of(known.world, callee).map(|index| (index, checked))),
                    _ => {}
                }
            }
            let terminator = &graph.blocks[block].terminator;
            terminator.edges().for_each(|edge| on_entry[edge.target] &= checked);
            if let Terminator::Try { handler, .. } = terminator {
                on_entry[handler.target] &= before_last;
            }
        }
        calls
    }
}

fn most_checked(known: &Knowledge) -> FxHashMap<ClassId, Classes> {
    let mut counts = FxHashMap::<ClassId, u32>::default();
    for node in known.world.methods.values().flat_map(|graph| graph.values.values()) {
        if let Op::InitCheck(class) = node.op {
            *counts.entry(class).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_unstable_by_key(|&(class, count)| (Reverse(count), class));
    ranked.into_iter().zip(0..Classes::BITS).map(|((class, _), index)| (class, 1 << index)).collect()
}
