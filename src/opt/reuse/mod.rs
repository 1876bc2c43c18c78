//! Takes a method's optimised graph from an earlier build, if optimising it again would give the same.
//!
//! The optimiser learns about the program only by asking about classes, methods, fields and objects, and what it does
//! never depends on their ids. So an entry holds the graph and its [footprint](crate::model::footprint), both in
//! [`names`] that outlast the build, and a hash of all [`answers`] about that footprint. It fits while that hash holds.

mod answers;
mod graphs;
mod names;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::answers::Answers;
pub use self::names::Names;
use super::knowledge::Knowledge;
use super::specialize::Specialization;
use crate::cache::{Cache, Key, Stored};
use crate::ir::Graph;
use crate::model::MethodId;
use crate::model::footprint::{self, Entity};
use crate::timings::time;

const PART: &str = "graph cache";

pub struct Reuse<'a> {
    cache: &'a Cache,
    names: Names,
    answers: Answers,
    /// Whether to optimise anyway, and compare.
    verifies: bool,
    pub asked: AtomicUsize,
    pub reused: AtomicUsize,
}

impl<'a> Reuse<'a> {
    pub fn new(known: &Knowledge, cache: &'a Cache, verifies: bool) -> Reuse<'a> {
        let names = time(PART, || Names::new(known));
        let answers = time(PART, || Answers::new(&names));
        Reuse { cache, names, answers, verifies, asked: AtomicUsize::new(0), reused: AtomicUsize::new(0) }
    }

    /// For a method, or for its twin with this meaning.
    pub fn get_or_optimize(
        &self,
        known: &Knowledge,
        (method, meaning): (MethodId, Option<&Specialization>),
        optimize: impl FnOnce() -> Graph,
    ) -> Graph {
        // No pass asks for another method's heat, so a change of it need not spoil those that inline the method.
        let subject = self.bytes_of(&((method, meaning.cloned()), known.heat.of(method)));
        let key = Key::of((PART, known.program.target, subject));
        self.asked.fetch_add(1, Relaxed);
        if let Some(graph) = time(PART, || self.cache.find(key).find_map(|entry| self.open(known, key, &entry))) {
            self.reused.fetch_add(1, Relaxed);
            assert!(!self.verifies || self.bytes_of(&graph) == self.bytes_of(&optimize()), "its cached graph is stale");
            return graph;
        }
        let ((graph, bytes), footprint) = footprint::record(|| {
            let graph = optimize();
            let bytes = time(PART, || self.bytes_of(&graph));
            (graph, bytes)
        });
        time(PART, || self.keep(known, key, footprint, &bytes));
        graph
    }

    fn bytes_of(&self, value: &impl Stored<Names>) -> Vec<u8> {
        let mut bytes = Vec::new();
        value.write(&mut bytes, &self.names);
        bytes
    }

    fn keep(&self, known: &Knowledge, key: Key, footprint: Vec<Entity>, graph: &[u8]) -> Option<()> {
        let names: Vec<_> = footprint.iter().map(|&entity| self.names.of(entity)).collect::<Option<_>>()?;
        let mut entry = self.bytes_of(&(names, self.answers.about(known, &self.names, &footprint)));
        entry.extend_from_slice(graph);
        self.cache.keep(key, &entry);
        Some(())
    }

    fn open(&self, known: &Knowledge, key: Key, entry: &[u8]) -> Option<Graph> {
        let rest = &mut &*entry;
        let (names, answers): (Vec<_>, u64) = Stored::read(rest, &self.names);
        let footprint: Vec<_> = names.into_iter().map(|name| self.names.find(name)).collect::<Option<_>>()?;
        (answers == self.answers.about(known, &self.names, &footprint)).then(|| {
            self.cache.keep(key, entry);
            Graph::read(rest, &self.names)
        })
    }
}
