//! A profile in the terms of this build: what was counted in each method, overall and for each inlined caller.
//!
//! All of it is advice. It may be stale, or plainly wrong, and only ever decides between equivalent pieces of code.

use std::collections::BTreeMap;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, Frame, FrameId, Graph, Way};
use crate::model::{ClassId, MethodId};

/// What was counted in one method, in some of its runs. Sites go by their bytecode index.
#[derive(Clone, Default)]
pub struct Counts {
    pub ways: FxHashMap<Way, f32>,
    /// The calls that the measured program made without inlining them.
    pub calls: FxHashMap<u16, f32>,
    /// `None` stands for all the classes that have no name in this build.
    pub types: FxHashMap<u16, BTreeMap<Option<ClassId>, f32>>,
    pub inlined: BTreeMap<(u16, MethodId), Counts>,
}

impl Counts {
    pub fn entries(&self) -> f32 {
        self.ways.get(&Way::Entry).copied().unwrap_or(0.0)
    }
}

#[derive(Default)]
pub struct Measured {
    /// The runs in which the method was not inlined.
    pub alone: FxHashMap<MethodId, Counts>,
    pub overall: FxHashMap<MethodId, Counts>,
    /// How often each method runs, where 1 is the count at which a call becomes hot. Empty if nothing was counted but
    /// whether code ran.
    pub hotness: FxHashMap<MethodId, f32>,
}

/// The runs that stand for a method at some place, each with its share.
pub struct Context<'a>(Runs<'a>);

type Runs<'a> = SmallVec<(&'a Counts, f32), 4>;

impl Measured {
    /// The method's counts for when it is reached through the inlined call `caller`.
    pub fn context(
        &self,
        frames: &PrimaryMap<FrameId, Frame>,
        caller: Option<FrameId>,
        method: MethodId,
    ) -> Context<'_> {
        let Some(overall) = self.overall.get(&method) else { return Context(SmallVec::new()) };
        let Some(call) = caller.map(|caller| frames[caller]) else { return Context([(overall, 1.0)][..].into()) };
        let (mut runs, mut calls, index) = (Runs::new(), 0.0, call.position.bytecode_index);
        for (outer, share) in self.context(frames, call.caller, call.method).0 {
            runs.extend(outer.inlined.get(&(index, method)).map(|inner| (inner, share)));
            calls += outer.calls.get(&index).map_or(0.0, |count| count * share);
        }
        if let Some(alone) = self.alone.get(&method).filter(|_| calls > 0.0) {
            runs.push((alone, (calls / alone.entries()).min(1.0)));
        }
        // The overall counts fill in what the others lack, and are all there is if those say little.
        let is_telling = runs.iter().map(|(counts, share)| counts.entries() * share).sum::<f32>() >= 1.0;
        runs.push((overall, if is_telling { 0.5 / overall.entries().max(1.0) } else { 1.0 }));
        Context(runs)
    }
}

impl Context<'_> {
    /// Whether it says more than the method's overall counts do.
    pub fn is_specific(&self) -> bool {
        self.0.len() > 1
    }

    /// The weights for a graph as it was built. A branch that never ran gets none.
    pub fn weights(&self, graph: &Graph) -> SecondaryMap<Block, Option<f32>> {
        let count = |way| self.0.iter().filter_map(|(counts, share)| Some(counts.ways.get(&way)? * share)).sum::<f32>();
        let mut weights = SecondaryMap::new();
        for block in graph.blocks.keys() {
            let sides = || graph.successors(block).filter_map(|side| Some((side, count(graph.blocks[side].way?))));
            if sides().any(|side| side.1 > 0.0) {
                sides().for_each(|(side, weight)| weights[side] = Some(weight));
            }
        }
        weights
    }

    /// How often a call is made in each run of the method. Rare calls have no count.
    pub fn calls_per_run(&self, bytecode_index: u16) -> f32 {
        let total =
            |count: &dyn Fn(&Counts) -> f32| self.0.iter().map(|(counts, share)| count(counts) * share).sum::<f32>();
        let calls = total(&|counts| {
            let inlined = counts.inlined.range((bytecode_index, MethodId::from_u32(0))..);
            let here = inlined.take_while(|(call, _)| call.0 == bytecode_index).map(|(_, callee)| callee.entries());
            here.chain(counts.calls.get(&bytecode_index).copied()).sum()
        });
        calls / total(&Counts::entries).max(1.0)
    }

    /// The classes that were seen at a site, with their shares of it, the commonest first.
    pub fn types(&self, bytecode_index: u16) -> Vec<(Option<ClassId>, f32)> {
        let mut counted = BTreeMap::<_, f32>::new();
        for (counts, share) in &self.0 {
            for (&class, count) in counts.types.get(&bytecode_index).into_iter().flatten() {
                *counted.entry(class).or_default() += count * share;
            }
        }
        let total: f32 = counted.values().sum();
        let mut seen: Vec<_> = counted.into_iter().filter(|seen| seen.1 > 0.0).map(|it| (it.0, it.1 / total)).collect();
        seen.sort_by(|first, second| second.1.total_cmp(&first.1));
        seen
    }
}
