//! Profiles from HotSpot's compilation replay files, which hold the counts that its JIT compilers were given.
//!
//! A method appears in the file of every compilation that looked at it, each time with its counts so far, and the
//! fullest is kept. HotSpot stops counting in what C2 has compiled, so all the hot methods end up with similar counts.

mod command;
mod method_data;
mod record;
mod replay;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use javaot_abi::profile::{Counts, Event, MethodKey, Profile, Source};

pub use self::command::JavaCommand;
use self::method_data::MethodData;
pub use self::record::record;
use self::replay::{Name, Observation};
use crate::model::{Flags, MethodId, Program};
use crate::problem::problem;

/// What the replay files so far say about each method.
#[derive(Default)]
pub struct Replays(BTreeMap<Name, (u64, MethodData)>);

impl Replays {
    pub fn read(paths: &[PathBuf]) -> Result<Replays> {
        let mut replays = Replays::default();
        for path in paths {
            let help = "JDK 25 writes replay files under -XX:CompileCommand=DumpReplay,*::*";
            let added = std::fs::read(path).map_err(|error| error.to_string()).and_then(|bytes| replays.add(&bytes));
            added
                .map_err(|cause| problem(cause, help))
                .with_context(|| format!("cannot import `{}`", path.display()))?;
        }
        Ok(replays)
    }

    fn add(&mut self, file: &[u8]) -> Result<(), String> {
        for Observation { method, entries, data } in replay::parse(&String::from_utf8_lossy(file))? {
            let known = self.0.entry(method).or_default();
            known.0 = known.0.max(entries);
            if data.total() > known.1.total() {
                known.1 = data;
            }
        }
        Ok(())
    }

    /// Also gives the number of methods that the program lacks. They get no hash, and no counts for their switches.
    pub fn into_profile(self, program: &Program) -> (Profile, usize) {
        let mut profile = Profile { sources: [Source::HotSpot].into(), ..Profile::default() };
        let mut missing = 0;
        for (name, (entries, data)) in self.0.into_iter().filter(|(_, (entries, data))| *entries + data.total() > 0) {
            let class = program.load(&name.class).ok();
            let method = class.and_then(|class| program.declared_method(class, &name.name, &name.descriptor));
            // What HotSpot ran is not what the executable will.
            let is_replaced = method.is_some_and(|method| program.method(method).flags.contains(Flags::FROM_SHIM));
            let counts = if is_replaced { Counts::default() } else { counts_of(data, program, method) };
            let hash = method.filter(|_| !is_replaced).map(|method| program.bytecode_hash(method));
            missing += usize::from(class.is_none());
            let key = MethodKey { name: name.to_string(), hash };
            profile.methods.entry(key).or_default().counts = Counts { entries, ..counts };
        }
        (profile, missing)
    }
}

fn counts_of(data: MethodData, program: &Program, method: Option<MethodId>) -> Counts {
    let mut counts = data.counts;
    for (index, rows) in data.switches {
        let targets = method.and_then(|method| program.switch_targets(method, index));
        let targets = targets.filter(|targets| targets.len() == rows.len()).unwrap_or_default();
        targets.into_iter().zip(rows).for_each(|(target, count)| counts.add(index, Event::Case(target), count));
    }
    counts
}
