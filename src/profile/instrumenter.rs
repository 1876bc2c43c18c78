//! The instrumented build: gives each optimised graph its counters, and the image the plans that say what they count.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use javaot_abi::klass::encode_list;
use javaot_abi::profile::plan::{Context, Header, Meaning, Plan, Reading};
use javaot_abi::profile::table::MOST_SLOTS;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::counters::place_counters;
use crate::analysis::{Blob, World};
use crate::ir::{FrameId, Graph, Op, Probe, Probing, Way};
use crate::layout::Layout;
use crate::model::{ClassId, MethodId, Program};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Counting {
    SpanningTree,
    /// Gives the same counts more slowly, which shows that the others are derived rightly.
    EveryEdge,
    Coverage,
}

pub struct Instrumenter {
    counting: Counting,
    /// By slot, which is the method's index. Until the end, the names in them are the indices of methods and classes.
    plans: Mutex<BTreeMap<u32, Plan>>,
}

impl Instrumenter {
    pub fn new(counting: Counting, program: &Program, world: &mut World) -> Result<Instrumenter> {
        ensure!(program.method_count() <= MOST_SLOTS as usize, "the program has too many methods to be instrumented");
        world.probing = Some(if counting == Counting::Coverage { Probing::Reach } else { Probing::Counts });
        Ok(Instrumenter { counting, plans: Mutex::default() })
    }

    /// Takes a graph that has been through every pass.
    pub fn instrument(&self, graph: &mut Graph) {
        let slot = graph.method.as_u32();
        let placement = place_counters(graph, slot, self.counting);
        let mut contexts = Contexts { graph, found: IndexSet::default() };
        let readings = placement.sources.iter().filter_map(|&(value, from)| {
            let node = &graph.values[value];
            let (context, bytecode_index, meaning) = match node.op {
                Op::Probe(Probe::Way(method, way)) => {
                    let (index, meaning) = meaning_of(way);
                    (contexts.number(method, node.frame), index, meaning)
                }
                op => {
                    let frame = graph.frames[node.frame?];
                    let meaning = match op {
                        Op::Probe(Probe::Class(class)) => Meaning::Class(class.as_u32()),
                        Op::Probe(Probe::Type) => Meaning::Types,
                        Op::Probe(Probe::Length) => Meaning::Lengths,
                        _ => Meaning::Call,
                    };
                    (contexts.number(frame.method, frame.caller), frame.position.bytecode_index, meaning)
                }
            };
            Some(Reading { context, bytecode_index, meaning, from })
        });
        let readings = readings.collect();
        let plan = Plan { derived: placement.derived, contexts: contexts.found.into_iter().collect(), readings };
        self.plans.lock().expect("nothing panics with the lock").insert(slot, plan);
    }

    /// The image's table of plans.
    pub fn finish(self, program: &Program, world: &World, layout: &Layout) -> Result<Blob> {
        let mut names = IndexSet::<String, FxBuildHasher>::default();
        let mut number = |name: String| names.insert_full(name).0 as u32;
        let mut header = Header { is_coverage: self.counting == Counting::Coverage, ..Header::default() };
        for &class in &world.instantiated {
            header
                .klasses
                .insert(layout.klasses.get(program, class)?.address, number(program.lasting_class_name(class)));
        }
        header.starts = vec![0; program.method_count()];
        let (mut keys, mut plans) = (FxHashMap::default(), Vec::new());
        for (slot, mut plan) in self.plans.into_inner().expect("nothing panics with the lock") {
            for context in &mut plan.contexts {
                (context.name, context.hash) =
                    *keys.entry(MethodId::from_u32(context.name)).or_insert_with_key(|&method| {
                        (number(program.lasting_method_name(method)), program.bytecode_hash(method))
                    });
            }
            for reading in &mut plan.readings {
                if let Meaning::Class(class) = &mut reading.meaning {
                    *class = number(program.lasting_class_name(ClassId::new(*class as usize)));
                }
            }
            header.starts[slot as usize] = plans.len() as u32;
            plan.encode(&mut plans);
        }
        header.names = names.into_iter().collect();
        let mut words = vec![header.starts.len() as u32];
        header.encode(&mut words);
        words.extend(plans);
        Ok(Blob { bytes: encode_list(&words), ..Blob::default() })
    }
}

fn meaning_of(way: Way) -> (u16, Meaning) {
    match way {
        Way::Entry => (0, Meaning::Entry),
        Way::Taken(index) => (index, Meaning::Taken),
        Way::Skipped(index) => (index, Meaning::Skipped),
        Way::Case(index, target) => (index, Meaning::Case(target)),
    }
}

struct Contexts<'g> {
    graph: &'g Graph,
    found: IndexSet<Context, FxBuildHasher>,
}

impl Contexts<'_> {
    fn number(&mut self, method: MethodId, call: Option<FrameId>) -> u32 {
        let call = call.map(|call| self.graph.frames[call]);
        let caller = call.map(|call| (self.number(call.method, call.caller), call.position.bytecode_index));
        self.found.insert_full(Context { caller, name: method.as_u32(), hash: 0 }).0 as u32
    }
}
