//! Finds the methods and classes that a profile names, and tells how well it still fits the program.

use std::collections::BTreeSet;

use cranelift_entity::EntitySet;
use javaot_abi::profile::{self as file, Event, MethodKey, Profile, Source};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::World;
use crate::ir::{Counts, Measured, Way};
use crate::model::{ClassId, MethodId, Program};

/// How many of a profile's methods are in the program.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Fit {
    pub matched: usize,
    /// They have changed since.
    pub stale: usize,
    pub absent: usize,
}

#[derive(Default)]
pub struct Resolved {
    pub measured: Measured,
    /// The methods that have changed. Of their counts, only the entries are kept.
    pub stale: EntitySet<MethodId>,
    /// The place of each method in the order of first runs, where that is known.
    pub first: FxHashMap<MethodId, u32>,
    pub fit: Fit,
}

struct Names<'p> {
    methods: FxHashMap<String, Vec<(MethodId, u32)>>,
    classes: FxHashMap<String, ClassId>,
    profile: &'p Profile,
}

pub fn resolve(profile: &Profile, program: &Program, world: &World) -> Resolved {
    let names = Names::new(profile, program, world);
    let mut resolved = Resolved::default();
    let measured = &mut resolved.measured;
    let mut entries = FxHashMap::<&str, f32>::default();
    profile.visit(|key, counts| {
        *entries.entry(&key.name).or_default() += counts.entries as f32;
        names.fitting(key).for_each(|method| names.add(counts, measured.overall.entry(method).or_default()));
    });
    for (key, data) in &profile.methods {
        names.fitting(key).for_each(|method| names.add(&data.counts, measured.alone.entry(method).or_default()));
        for &(method, _) in names.methods.get(&key.name).into_iter().flatten() {
            resolved.first.extend(
                data.first.into_iter().chain(resolved.first.get(&method).copied()).min().map(|it| (method, it)),
            );
        }
    }
    for (name, count) in entries {
        let methods = names.methods.get(name).map_or(&[][..], Vec::as_slice);
        if methods.iter().any(|method| measured.overall.contains_key(&method.0)) {
            resolved.fit.matched += 1;
        } else if let [(method, _)] = *methods {
            measured.overall.entry(method).or_default().ways.insert(Way::Entry, count);
            resolved.stale.insert(method);
            resolved.fit.stale += 1;
        } else {
            resolved.fit.absent += 1;
        }
    }
    resolved
}

/// Whether the counts say more than that something happened.
pub fn has_counts(profile: &Profile) -> bool {
    profile.sources != BTreeSet::from([Source::Coverage])
}

impl<'p> Names<'p> {
    fn new(profile: &'p Profile, program: &Program, world: &World) -> Names<'p> {
        let mut wanted = FxHashSet::default();
        profile.visit(|key, _| _ = wanted.insert(key.name.as_str()));
        let candidates: Vec<MethodId> = world.methods.keys().copied().collect();
        let named = candidates.par_iter().map(|&method| (program.lasting_method_name(method), method));
        let found = named.filter(|(name, _)| wanted.contains(name.as_str()));
        let mut methods = FxHashMap::<_, Vec<_>>::default();
        for (name, method) in found.collect::<Vec<_>>() {
            methods.entry(name).or_default().push((method, program.bytecode_hash(method)));
        }
        let classes = world.instantiated.iter().map(|&class| (program.lasting_class_name(class), class)).collect();
        Names { methods, classes, profile }
    }

    fn fitting(&self, key: &MethodKey) -> impl Iterator<Item = MethodId> {
        let named = self.methods.get(&key.name).into_iter().flatten();
        named.filter(|method| key.hash.is_none_or(|hash| hash == method.1)).map(|method| method.0)
    }

    fn add(&self, from: &file::Counts, to: &mut Counts) {
        *to.ways.entry(Way::Entry).or_default() += from.entries as f32;
        for (&(index, ref event), &count) in &from.events {
            let total = match event {
                // That both sides of a branch were reached says nothing of their odds.
                Event::Taken | Event::Skipped if !has_counts(self.profile) && went_both_ways(from, index) => continue,
                Event::Taken => to.ways.entry(Way::Taken(index)).or_default(),
                Event::Skipped => to.ways.entry(Way::Skipped(index)).or_default(),
                Event::Case(target) => to.ways.entry(Way::Case(index, *target)).or_default(),
                Event::Call => to.calls.entry(index).or_default(),
                Event::Type(name) => {
                    let class = name.as_ref().and_then(|name| self.classes.get(name)).copied();
                    to.types.entry(index).or_default().entry(class).or_default()
                }
                Event::Length(_) => continue,
            };
            *total += count as f32;
        }
        for ((index, key), callee) in &from.inlined {
            self.fitting(key)
                .take(1)
                .for_each(|method| self.add(callee, to.inlined.entry((*index, method)).or_default()));
        }
    }
}

fn went_both_ways(counts: &file::Counts, index: u16) -> bool {
    [Event::Taken, Event::Skipped].into_iter().all(|event| counts.events.contains_key(&(index, event)))
}
