//! What a user asks of the inliner, and what is reported back.

use std::fmt::Write;

use anyhow::Result;

use super::{Journal, Replay};
use crate::analysis::{Map, Reasons, Set};
use crate::model::{MethodId, Program};
use crate::opt::Optimizer;

#[derive(Default)]
pub struct InliningOptions {
    /// Patterns for the methods whose decisions to explain.
    pub printed: Vec<String>,
    /// Patterns for the methods whose decisions to write as a replay file.
    pub dumped: Vec<String>,
    pub replay: Option<Replay>,
}

pub struct InliningReport {
    pub printed: Option<String>,
    pub dumped: Option<Replay>,
    /// How many of the replayed decisions were followed, and how many there were.
    pub followed: Option<(usize, usize)>,
}

pub struct Watch<'o> {
    printed: Set<MethodId>,
    dumped: Set<MethodId>,
    replay: Option<&'o Replay>,
    /// What a replay file calls each method.
    names: Map<MethodId, String>,
}

/// Some methods that the compiler makes have the same name and descriptor, so all but the first get a number.
fn distinct_names(program: &Program, reasons: &Reasons) -> Map<MethodId, String> {
    let mut counts = Map::<String, u32>::default();
    let name = |method| {
        let name = Journal::method_name(program, method);
        match *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => (method, name),
            count => (method, format!("{name} #{count}")),
        }
    };
    reasons.methods().map(name).collect()
}

impl<'o> Watch<'o> {
    pub fn start(
        options: &'o InliningOptions,
        program: &Program,
        reasons: &Reasons,
        optimizer: &mut Optimizer,
    ) -> Result<Watch<'o>> {
        let matching = |patterns: &[String]| -> Result<Set<MethodId>> {
            let matches: Result<Vec<_>> = patterns.iter().map(|pattern| reasons.matching(program, pattern)).collect();
            Ok(matches?.into_iter().flatten().collect())
        };
        let (printed, dumped) = (matching(&options.printed)?, matching(&options.dumped)?);
        optimizer.watched.extend(printed.iter().chain(&dumped).map(|&method| (method, Journal::default())));
        let replay = options.replay.as_ref();
        let names =
            if replay.is_some() || !dumped.is_empty() { distinct_names(program, reasons) } else { Map::default() };
        optimizer.watched.extend(names.iter().filter_map(|(&method, name)| Some((method, replay?.journal_for(name)?))));
        Ok(Watch { printed, dumped, replay, names })
    }

    pub fn finish(self, program: &Program, optimizer: &Optimizer) -> InliningReport {
        let journals = optimizer.take_journals();
        let mut printed = String::new();
        for &method in &self.printed {
            let label = program.method_label(method);
            let _ = match journals.get(&method) {
                Some(journal) => writeln!(printed, "{label}\n{journal}"),
                None => writeln!(printed, "{label} has no code of its own: every call of it is inlined or dead\n"),
            };
        }
        let mut dumped = Replay::default();
        for (&method, journal) in journals.iter().filter(|(method, _)| self.dumped.contains(*method)) {
            dumped.add(self.names[&method].clone(), journal);
        }
        InliningReport {
            printed: (!self.printed.is_empty()).then(|| printed.trim_end().to_owned()),
            dumped: (!self.dumped.is_empty()).then_some(dumped),
            followed: self
                .replay
                .map(|replay| (journals.values().map(Journal::followed).sum(), replay.decision_count())),
        }
    }
}
