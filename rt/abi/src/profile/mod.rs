//! A profile as its file holds it, which `docs/profiles.md` describes. Executables and the compiler both write one.
//!
//! It knows methods and classes only by name, and places in them only by bytecode index. Everything is ordered, so
//! equal profiles have equal text.

pub mod plan;
mod pruning;
pub mod table;
mod text;

use std::collections::{BTreeMap, BTreeSet};

pub use text::{MAGIC, VERSION, escape};

/// The environment variable that names the file which an instrumented executable writes.
pub const FILE_VARIABLE: &str = "JAVAOT_PROFILE_FILE";

/// Where counts come from, which tells how far they can be trusted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Source {
    /// Exact counts of whole runs.
    Instrumented,
    /// Counts of the methods that HotSpot found warm, from then on.
    HotSpot,
    /// A count other than 0 says only that something happened.
    Coverage,
}

impl Source {
    pub const ALL: [Source; 3] = [Source::Instrumented, Source::HotSpot, Source::Coverage];

    pub fn keyword(self) -> &'static str {
        match self {
            Source::Instrumented => "instrumented",
            Source::HotSpot => "hotspot",
            Source::Coverage => "coverage",
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct MethodKey {
    pub name: String,
    /// Of its bytecode. `None` fits any.
    pub hash: Option<u32>,
}

/// What can happen at a bytecode index.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Event {
    Taken,
    Skipped,
    /// A switch goes to this bytecode index.
    Case(u16),
    /// A call is made whose callee's counts are with the callee.
    Call,
    /// A receiver or the operand of a cast has this class, or with `None`, one that is not listed.
    Type(Option<String>),
    /// A copy's length has this many significant bits.
    Length(u8),
}

/// What happened in some runs of a method. No event has the count 0.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Counts {
    pub entries: u64,
    pub events: BTreeMap<(u16, Event), u64>,
    /// The runs of callees that were counted for this caller, by the call's bytecode index.
    pub inlined: BTreeMap<(u16, MethodKey), Counts>,
}

impl Counts {
    pub fn add(&mut self, index: u16, event: Event, count: u64) {
        if count != 0 {
            let total = self.events.entry((index, event)).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub fn merge(&mut self, other: Counts) {
        self.entries = self.entries.saturating_add(other.entries);
        other.events.into_iter().for_each(|((index, event), count)| self.add(index, event, count));
        other.inlined.into_iter().for_each(|(call, counts)| self.inlined.entry(call).or_default().merge(counts));
    }

    /// Visits the counts of every callee below this one.
    fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a MethodKey, &'a Counts)) {
        for ((_, key), counts) in &self.inlined {
            visit(key, counts);
            counts.visit(visit);
        }
    }
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Method {
    /// Its place in the order in which methods first ran.
    pub first: Option<u32>,
    /// Of the runs that no caller holds.
    pub counts: Counts,
}

impl Method {
    pub fn ran_at(&mut self, place: Option<u32>) {
        self.first = self.first.into_iter().chain(place).min();
    }
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Profile {
    pub sources: BTreeSet<Source>,
    pub methods: BTreeMap<MethodKey, Method>,
}

impl Profile {
    /// Adds the other's counts. Two versions of one method stay apart.
    pub fn merge(&mut self, other: Profile) {
        self.sources.extend(other.sources);
        for (key, method) in other.methods {
            let merged = self.methods.entry(key).or_default();
            merged.ran_at(method.first);
            merged.counts.merge(method.counts);
        }
    }

    /// Visits every set of counts, those that callers hold too.
    pub fn visit<'a>(&'a self, mut visit: impl FnMut(&'a MethodKey, &'a Counts)) {
        for (key, method) in &self.methods {
            visit(key, &method.counts);
            method.counts.visit(&mut visit);
        }
    }
}
