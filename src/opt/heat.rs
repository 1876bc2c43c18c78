//! A guess at how much each method's speed matters, which decides how much code it may take.
//!
//! The application's methods are taken to be hot, since any of them may be, unless only initialisers and paths to an
//! exception lead to them. Heat flows from there along calls into the class library, fading with each step, so the bulk
//! of the library is compiled for size.

use std::collections::BinaryHeap;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::knowledge::Knowledge;
use crate::ir::{Callee, Op};
use crate::model::MethodId;

/// A call whose method's heat times its own frequency reaches this is hot.
pub const HOT: f32 = 16.0;
/// Methods of the application beyond this many share the heat, which bounds the growth of large programs.
const SMALL_APPLICATION: f32 = 2048.0;
const FADING: f32 = 0.8;

#[derive(Default)]
pub struct Heat(SecondaryMap<MethodId, f32>);

impl Heat {
    pub fn new(known: &Knowledge) -> Heat {
        let (program, world) = (known.program, known.world);
        if let Some(measured) = world.measured.as_ref().filter(|measured| !measured.hotness.is_empty()) {
            let mut heat = Heat::default();
            measured.hotness.iter().for_each(|(&method, hotness)| heat.0[method] = hotness * HOT);
            return heat;
        }
        let repeatable = find_repeatable(known);
        let is_own = |&method: &MethodId| {
            let is_platform = program.class(program.method(method).holder).is_platform();
            !is_platform && repeatable.contains(method) && !world.cold_methods.contains(method)
        };
        let own: Vec<MethodId> = world.methods.keys().copied().filter(is_own).collect();
        let start = 2.0 * HOT * (SMALL_APPLICATION / roughly(own.len()) as f32).clamp(0.125, 1.0);
        let mut heat = Heat::default();
        // Positive floats order as their bits do. Heat never grows along a call, so the first to reach a method stays.
        let mut pending: BinaryHeap<_> = own.into_iter().map(|method| (start.to_bits(), method)).collect();
        while let Some((bits, method)) = pending.pop() {
            let Some((graph, outline)) = known.method(method).filter(|_| heat.0[method] == 0.0) else { continue };
            let own_heat = f32::from_bits(bits);
            heat.0[method] = own_heat;
            for &block in &outline.flow.order {
                let passed = own_heat * (outline.frequency[block] * FADING).min(1.0);
                for (_, node) in graph.nodes(&[block]) {
                    let mut reach = |target: MethodId, passed: f32| {
                        pending.extend((passed > 1.0 && heat.0[target] == 0.0).then_some((passed.to_bits(), target)));
                    };
                    match node.op {
                        Op::Call(Callee::Direct(target)) => reach(target, passed),
                        Op::Call(Callee::Virtual(called) | Callee::Interface(called)) if passed > 1.0 => {
                            let Some(targets) = world.call_targets.get(&called) else { continue };
                            let spread = (roughly(targets.len()) as f32).powf(0.25);
                            for &target in targets {
                                let is_likely = known.favourites.is_made_by_application(program.method(target).holder);
                                reach(target, if is_likely { passed } else { passed / spread });
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
        heat
    }

    /// At least 1.
    pub fn of(&self, method: MethodId) -> f32 {
        self.0[method].max(1.0)
    }
}

/// A count's three highest bits, so that most edits leave the heat of other methods as it was.
fn roughly(count: usize) -> usize {
    let dropped = count.max(1).ilog2().saturating_sub(2);
    count >> dropped << dropped
}

/// The methods that the program's main work may call, on paths that end in no exception.
fn find_repeatable(known: &Knowledge) -> EntitySet<MethodId> {
    let world = known.world;
    let initializing = reached_from(known, world.deferred.values().flatten().copied(), false);
    // Reflection makes entry points of methods that are there for an initialiser.
    let is_working = |&method: &MethodId| !initializing.contains(method) && !world.cold_methods.contains(method);
    reached_from(known, world.entry_points.iter().copied().filter(is_working), true)
}

fn reached_from(known: &Knowledge, roots: impl Iterator<Item = MethodId>, dispatches: bool) -> EntitySet<MethodId> {
    let (mut reached, mut dispatched, mut pending) = (EntitySet::new(), EntitySet::new(), Vec::from_iter(roots));
    while let Some(method) = pending.pop() {
        let Some((graph, outline)) = known.method(method).filter(|_| reached.insert(method)) else { continue };
        for &block in outline.flow.order.iter().filter(|&&block| !outline.is_cold(block)) {
            for (_, node) in graph.nodes(&[block]) {
                match node.op {
                    Op::Call(Callee::Direct(target)) => pending.push(target),
                    Op::Call(Callee::Virtual(called) | Callee::Interface(called)) => {
                        let targets = known.world.call_targets.get(&called);
                        pending
                            .extend(targets.filter(|_| dispatches && dispatched.insert(called)).into_iter().flatten());
                    }
                    _ => {}
                }
            }
        }
    }
    reached
}
