//! The compile broker: one task a method, on all cores, the largest waiting method first.
//!
//! Only what is still needed after inlining is compiled, so each finished method adds its callees to the queue. The
//! set that results does not depend on timing, and the output is sorted.

use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard};

use anyhow::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashMap;

use super::emit::Emitter;
use super::{Compiled, CompiledMethod, Inputs, arch};
use crate::analysis::World;
use crate::cache::Cache;
use crate::ir::Graph;
use crate::model::MethodId;

/// With `quick`, every method is compiled as the cold ones are: for size and build time.
pub fn compile_all(
    inputs: Inputs,
    optimize: &(dyn Fn(MethodId) -> Graph + Sync),
    quick: bool,
    cache: &Cache,
    on_method_done: &(dyn Fn() + Sync),
) -> anyhow::Result<Compiled> {
    let world = inputs.world;
    let broker = Broker {
        inputs,
        optimize,
        quick,
        cache,
        on_method_done,
        isa: arch::isa_for(inputs.program.target)?,
        state: Mutex::default(),
        first_twin: inputs.program.method_count(),
    };
    let roots = world.entry_points.iter().chain(world.deferred.values().flatten()).copied();
    let direct = roots.chain(world.called_by_tables()).collect();
    let dispatched: Vec<_> = world.dispatched_by_tables().collect();
    rayon::scope(|scope| broker.request(scope, direct, &dispatched));

    let mut results = std::mem::take(&mut broker.lock().results);
    // The world's order keeps related code on the same pages.
    results
        .sort_by_cached_key(|(method, _)| (world.cold_methods.contains(*method), world.methods.get_index_of(method)));
    let methods = place_twins(world, results).into_iter().map(|(method, result)| {
        result.with_context(|| format!("cannot compile `{}`", inputs.program.method_label(method)))
    });
    Ok(Compiled { methods: methods.collect::<anyhow::Result<_>>()?, profile_plans: None })
}

type Outcome = (MethodId, anyhow::Result<CompiledMethod>);

/// A twin is no method of the world, and its id depends on timing. It goes after the first method that calls it.
fn place_twins(world: &World, results: Vec<Outcome>) -> Vec<Outcome> {
    let (mut pending, twins): (Vec<_>, Vec<_>) =
        results.into_iter().rev().partition(|it| world.methods.contains_key(&it.0));
    let mut twins: FxHashMap<_, _> = twins.into_iter().collect();
    let mut placed = Vec::new();
    while let Some(outcome) = pending.pop() {
        let callees =
            outcome.1.iter().filter(|_| !twins.is_empty()).flat_map(CompiledMethod::callees).collect::<Vec<_>>();
        pending.extend(callees.into_iter().filter_map(|callee| twins.remove_entry(&callee)));
        placed.push(outcome);
    }
    placed
}

struct Broker<'a> {
    inputs: Inputs<'a>,
    optimize: &'a (dyn Fn(MethodId) -> Graph + Sync),
    quick: bool,
    cache: &'a Cache,
    on_method_done: &'a (dyn Fn() + Sync),
    isa: OwnedTargetIsa,
    state: Mutex<State>,
    /// Only the optimiser defines methods from here on.
    first_twin: usize,
}

#[derive(Default)]
struct State {
    requested: EntitySet<MethodId>,
    /// The methods whose every possible target has been requested.
    dispatched: EntitySet<MethodId>,
    /// By the size of the graph. One task has been spawned for each.
    waiting: BinaryHeap<(usize, MethodId)>,
    idle_emitters: Vec<Emitter>,
    results: Vec<Outcome>,
}

impl Broker<'_> {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no task panics while it holds the lock")
    }

    fn request<'s>(&'s self, scope: &rayon::Scope<'s>, mut methods: Vec<MethodId>, dispatched: &[MethodId]) {
        let world = self.inputs.world;
        let mut state = self.lock();
        for method in dispatched {
            if state.dispatched.insert(*method) {
                methods.extend(world.call_targets.get(method).into_iter().flatten());
            }
        }
        for method in methods {
            if state.requested.insert(method) {
                state.waiting.push((world.methods.get(&method).map_or(0, |graph| graph.values.len()), method));
                scope.spawn(|scope| self.compile_largest(scope));
            }
        }
    }

    fn compile_largest<'s>(&'s self, scope: &rayon::Scope<'s>) {
        let (method, emitter) = {
            let mut state = self.lock();
            (state.waiting.pop().expect("a method waits for each task").1, state.idle_emitters.pop())
        };
        let mut emitter = emitter.unwrap_or_default();
        let result = crate::bug::in_method(self.inputs.program, method, || self.compile(&mut emitter, method));
        if let Ok(compiled) = &result {
            self.request(scope, compiled.callees().collect(), &compiled.dispatched);
        }
        (self.on_method_done)();
        let mut state = self.lock();
        state.idle_emitters.push(emitter);
        state.results.push((method, result));
    }

    fn compile(&self, emitter: &mut Emitter, method: MethodId) -> anyhow::Result<CompiledMethod> {
        let world = self.inputs.world;
        let is_twin = method.index() >= self.first_twin;
        anyhow::ensure!(is_twin || world.methods.contains_key(&method), "it is called, but the analysis left it out");
        let quick = self.quick || world.cold_methods.contains(method);
        emitter.emit(self.inputs, &(self.optimize)(method), &*self.isa, quick, self.cache)
    }
}
