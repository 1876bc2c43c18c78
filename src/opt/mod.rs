//! The optimiser: turns the graph that the analysis built for a method into the one that is compiled.
//!
//! Nearly all the work is done by [`rewrite`], which copies a graph and simplifies each operation on the way. The passes
//! differ in what else they let it do. Nothing here loads a class, or depends on ids or on the order in which
//! methods are optimised, and everything that a result names was found by the analysis.

mod assigned;
mod call_graph;
mod dead_code;
mod dead_stores;
mod effects;
mod escape;
mod facts;
mod few_classes;
mod field_values;
mod guesses;
mod heat;
mod hierarchy;
mod initialized;
mod inliner;
mod interests;
mod knowledge;
mod locks;
mod loops;
mod outline;
mod paths;
mod probes;
mod reuse;
mod rewrite;
mod select;
mod sink;
mod specialize;
mod switches;
mod tidy;
mod type_flow;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashMap;

use self::inliner::{Inliner, Journal};
pub use self::inliner::{InliningOptions, InliningReport, Replay, Watch};
use self::knowledge::Knowledge;
use self::outline::Outline;
use self::reuse::Reuse;
use self::rewrite::Induction;
use self::specialize::{Specialization, Twins};
use crate::analysis::World;
use crate::cache::Cache;
use crate::ir::{self, Graph, Value};
use crate::model::{MethodId, Program};
use crate::snapshot::Heap;
use crate::timings::time;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Level {
    Quick,
    Full,
}

/// A method on its way through the passes.
struct Unit {
    graph: Graph,
    inliner: Inliner,
    /// What the last rewrite found out about loop parameters, which the next can use from the start.
    inductions: FxHashMap<Value, Induction>,
    /// Whether the last rewrite changed enough for another to find more.
    is_unsettled: bool,
}

struct Pass {
    name: &'static str,
    run: fn(&Knowledge, &mut Unit),
    /// Whether the quick pipeline has it too.
    required: bool,
    /// The passes that must come earlier, and why.
    after: &'static [(&'static str, &'static str)],
}

/// They start from a copy that [`rewrite::first`] makes.
const PASSES: &[Pass] = &[
    Pass { name: "reinline", run: rewrite::inline_again, required: false, after: &[] },
    Pass {
        name: "boxes",
        run: rewrite::inline_boxing,
        required: false,
        after: &[("reinline", "a box cancels against its unboxing only while it is a call")],
    },
    Pass {
        name: "unroll",
        run: loops::unroll_short_loops,
        required: false,
        after: &[("boxes", "the size of a loop is known once nothing more is inlined")],
    },
    Pass {
        name: "peel",
        run: rewrite::peel_loops,
        required: false,
        after: &[("boxes", "a call in a loop leaves little that is invariant")],
    },
    Pass {
        name: "unswitch",
        run: loops::unswitch_loops,
        required: false,
        after: &[("peel", "that takes the loads that are tested out of the loop")],
    },
    Pass { name: "simplify", run: rewrite::simplify, required: false, after: &[("peel", "it uses the ranges found")] },
    Pass { name: "locks", run: locks::elide_locks, required: false, after: &[("reinline", "it pairs callees' locks")] },
    Pass { name: "polls", run: loops::excuse_polls, required: false, after: &[("simplify", "it finds the counters")] },
    Pass { name: "switches", run: switches::order_cases, required: false, after: &[] },
    Pass { name: "probes", run: probes::hoist_probes, required: false, after: &[] },
    Pass {
        name: "select",
        run: select::convert_branches,
        required: false,
        after: &[("simplify", "a selection proves nothing about its operands")],
    },
    Pass {
        name: "version",
        run: loops::version_loops,
        required: false,
        after: &[("polls", "a loop that polls is done in strips"), ("select", "it spares what will be vectorised")],
    },
    Pass { name: "sink", run: sink::sink_allocations, required: false, after: &[("boxes", "they allocate too")] },
    Pass {
        name: "stores",
        run: dead_stores::remove_dead_stores,
        required: false,
        after: &[("sink", "it brings an allocation and its stores together")],
    },
    Pass {
        name: "vectorize",
        run: loops::vectorize_loops,
        required: false,
        after: &[("version", "no rewrite can copy a vector")],
    },
    Pass {
        name: "assumptions",
        run: specialize::drop_assumptions,
        required: false,
        after: &[("version", "each rewrite learns from them anew"), ("vectorize", "loads stay behind them")],
    },
    Pass {
        name: "rotate",
        run: loops::rotate_loops,
        required: false,
        after: &[("vectorize", "the other passes need one jump into a loop")],
    },
    Pass { name: "tidy", run: tidy::tidy, required: true, after: &[("select", "it needs the empty blocks")] },
];

pub struct Optimizer<'a> {
    known: Knowledge<'a>,
    level: Level,
    twins: Twins,
    reuse: Option<Reuse<'a>>,
    /// Whether to verify the graph after every pass.
    pub verifies: bool,
    /// Methods whose key contains this are printed after every pass.
    pub shown: Option<String>,
    /// Names of optional passes to leave out.
    pub skipped: Vec<String>,
    /// A seed for inlining at random.
    pub random_inlining: Option<u64>,
    /// The journal to start with, for each method whose inlining decisions are wanted or replayed.
    watched: FxHashMap<MethodId, Journal>,
    journals: Mutex<BTreeMap<MethodId, Journal>>,
}

impl<'a> Optimizer<'a> {
    /// The switches for developers start as the environment says.
    pub fn new(program: &'a Program, heap: &'a Heap, world: &'a World, level: Level) -> Optimizer<'a> {
        debug_assert!(is_in_order(PASSES), "a pass comes before one that it needs");
        let setting = |name| std::env::var(name).ok();
        Optimizer {
            known: Knowledge::new(program, heap, world),
            level,
            twins: Twins::default(),
            reuse: None,
            verifies: setting("JAVAOT_VERIFY").is_some(),
            shown: setting("JAVAOT_PRINT_IR"),
            skipped: setting("JAVAOT_SKIP_PASSES")
                .iter()
                .flat_map(|names| names.split(','))
                .map(str::to_owned)
                .collect(),
            random_inlining: setting("JAVAOT_RANDOM_INLINING").and_then(|seed| seed.parse().ok()),
            watched: FxHashMap::default(),
            journals: Mutex::default(),
        }
    }

    /// Lets results come from earlier builds, unless they would depend on more than the program: on a profile, say.
    pub fn reuse_graphs(&mut self, cache: &'a Cache) {
        let world = self.known.world;
        let is_steered = world.measured.is_some() || world.probing.is_some() || !self.watched.is_empty();
        let is_debugged = self.shown.is_some() || !self.skipped.is_empty() || self.random_inlining.is_some();
        if self.level == Level::Full && !is_steered && !is_debugged {
            self.reuse = Some(Reuse::new(&self.known, cache, self.verifies));
        }
    }

    pub fn percent_reused(&self) -> usize {
        self.reuse.as_ref().map_or(0, |reuse| 100 * reuse.reused.load(Relaxed) / reuse.asked.load(Relaxed).max(1))
    }

    /// Takes a method of the world, or a twin that an earlier result calls.
    pub fn optimize(&self, method: MethodId) -> Graph {
        let known = &self.known;
        let meaning = self.twins.meaning(method);
        let meaning = meaning.as_ref();
        let original = meaning.map_or(method, |meaning| meaning.method);
        let level = if known.world.cold_methods.contains(original) { Level::Quick } else { self.level };
        let run_passes = || self.run_passes(original, meaning, level);
        // The quick pipeline takes little longer than the cache would.
        let mut graph = match self.reuse.as_ref().filter(|_| level == Level::Full) {
            Some(reuse) => reuse.get_or_optimize(known, (original, meaning), run_passes),
            None => run_passes(),
        };
        // Counters are found by their method's id, and that of a twin depends on timing.
        let may_have_twins = level == Level::Full && known.world.probing.is_none();
        if may_have_twins && !self.skipped.iter().any(|name| name == "specialize") {
            time("twins", || self.twins.redirect_calls(known, &mut graph, meaning));
        }
        Graph { method, ..graph }
    }

    fn run_passes(&self, method: MethodId, meaning: Option<&Specialization>, level: Level) -> Graph {
        let known = &self.known;
        let (graph, outline) = known.method(method).expect("only reachable methods are optimised");
        self.inspect("build", graph);
        let mut unit = time("inline", || match meaning.map(|meaning| meaning.assume(graph)) {
            Some(graph) => rewrite::first(known, &graph, &Outline::new(known, &graph), level, Inliner::default()),
            None => rewrite::first(known, graph, outline, level, self.inliner_for(method)),
        });
        self.inspect("inline", &unit.graph);
        for pass in PASSES {
            if pass.required || level == Level::Full && !self.skipped.iter().any(|name| name == pass.name) {
                time(pass.name, || (pass.run)(known, &mut unit));
                self.inspect(pass.name, &unit.graph);
            }
        }
        if let Some(journal) = unit.inliner.journal {
            self.journals.lock().expect("nothing panics with the lock").insert(method, journal);
        }
        unit.graph
    }

    fn inliner_for(&self, method: MethodId) -> Inliner {
        let random = self.random_inlining.filter(|_| self.known.heat.of(method) > 1.0);
        Inliner::new(random.map(|seed| seed << 32 ^ u64::from(method.as_u32())), self.watched.get(&method).cloned())
    }

    /// The decisions about the methods that were watched or replayed.
    fn take_journals(&self) -> BTreeMap<MethodId, Journal> {
        std::mem::take(&mut self.journals.lock().expect("nothing panics with the lock"))
    }

    fn inspect(&self, pass: &str, graph: &Graph) {
        let program = self.known.program;
        if let Some(pattern) = &self.shown
            && program.method_key(graph.method).contains(pattern)
        {
            eprintln!("{} after {pass}:\n{}", program.method_key(graph.method), ir::print(program, graph));
        }
        if self.verifies
            && let Err(fault) = ir::verify(program, graph)
        {
            panic!("after the pass `{pass}`: {fault}");
        }
    }
}

fn set_of<K: EntityRef>(keys: impl IntoIterator<Item = K>) -> EntitySet<K> {
    let mut set = EntitySet::new();
    set.extend(keys);
    set
}

fn is_in_order(passes: &[Pass]) -> bool {
    let precedes = |name, index| passes.iter().take(index).any(|earlier: &Pass| earlier.name == name);
    passes.iter().enumerate().all(|(index, pass)| pass.after.iter().all(|&(name, _)| precedes(name, index)))
}
