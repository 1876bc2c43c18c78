//! Profiles from the counts that HotSpot keeps for its JIT compilers.
//!
//! They come in two forms. A recorded run lists them once, at its exit. Replay files hold a method's counts so far for
//! every compilation that looked at it, and the fullest are kept.

mod command;
mod listing;
mod method_data;
mod record;
mod replay;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use javaot_abi::profile::{Counts, Event, MethodKey, Profile, Source};

pub use self::command::JavaCommand;
use self::method_data::MethodData;
pub use self::record::record;
use crate::model::{Flags, MethodId, Program, site_name};
use crate::problem::problem;

/// What comes before the number in the name of a hidden class, and of a lambda's.
const HIDDEN: &str = "+0x";
const LAMBDA: &str = "$$Lambda+0x";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Name {
    class: String,
    name: String,
    descriptor: String,
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}{}", self.class, self.name, self.descriptor)
    }
}

#[derive(Default)]
struct Observation {
    method: Name,
    entries: u64,
    data: MethodData,
    /// The methods that its bytecode calls, where that is known.
    callees: Vec<Name>,
}

/// What HotSpot has counted in each method.
#[derive(Default)]
pub struct Observed {
    methods: BTreeMap<Name, (u64, MethodData)>,
    /// For each hidden class, the methods that it calls.
    hidden: BTreeMap<String, Vec<Name>>,
}

impl Observed {
    pub fn in_replay_files(paths: &[PathBuf]) -> Result<Observed> {
        let mut observed = Observed::default();
        for path in paths {
            let help = "JDK 25 writes replay files under -XX:CompileCommand=DumpReplay,*::*";
            let bytes = std::fs::read(path).map_err(|error| error.to_string());
            let parsed = bytes.and_then(|bytes| replay::parse(&String::from_utf8_lossy(&bytes)));
            let parsed = parsed.map_err(|cause| problem(cause, help));
            observed.add(parsed.with_context(|| format!("cannot import `{}`", path.display()))?);
        }
        Ok(observed)
    }

    fn add(&mut self, observations: Vec<Observation>) {
        for Observation { method, entries, data, callees } in observations {
            // The executable has other code in the place of hidden classes.
            if method.class.contains(HIDDEN) {
                self.hidden.entry(method.class).or_default().extend(callees);
                continue;
            }
            let known = self.methods.entry(method).or_default();
            known.0 = known.0.max(entries);
            if data.total() > known.1.total() {
                known.1 = data;
            }
        }
    }

    /// Also gives the number of methods that the program lacks. They get no hash, and no counts for their switches.
    pub fn into_profile(self, program: &Program) -> (Profile, usize) {
        let mut profile = Profile { sources: [Source::HotSpot].into(), ..Profile::default() };
        let sites = self.hidden.iter().map(|(class, callees)| (class.as_str(), lambda_sites(program, class, callees)));
        let (sites, mut missing) = (sites.collect(), 0);
        for (name, (entries, data)) in self.methods.into_iter().filter(|(_, it)| it.0 > 0 || it.1.total() > 0) {
            let class = program.load(&name.class).ok();
            let method = class.and_then(|class| program.declared_method(class, &name.name, &name.descriptor));
            // What HotSpot ran is not what the executable will.
            let is_replaced = method.is_some_and(|method| program.method(method).flags.contains(Flags::FROM_SHIM));
            let counts = if is_replaced { Counts::default() } else { counts_of(data, program, method, &sites) };
            let hash = method.filter(|_| !is_replaced).map(|method| program.bytecode_hash(method));
            missing += usize::from(class.is_none());
            let key = MethodKey { name: name.to_string(), hash };
            profile.methods.entry(key).or_default().counts = Counts { entries, ..counts };
        }
        (profile, missing)
    }
}

/// The names that a lambda's class may have in a profile, told by the method that it calls.
fn lambda_sites(program: &Program, class: &str, callees: &[Name]) -> Vec<String> {
    let Some(host) = class.rsplit_once(LAMBDA).and_then(|(host, _)| program.load(host).ok()) else { return Vec::new() };
    let mut sites = program.lambda_sites(host);
    sites.retain(|(.., body)| callees.iter().any(|it| (&*it.name, &*it.descriptor) == (body.name, body.descriptor)));
    // Any lambda may also box and unbox.
    let is_boxing = |name: &str| name == "valueOf" || name.ends_with("Value");
    if !sites.iter().all(|(.., body)| is_boxing(body.name)) {
        sites.retain(|(.., body)| !(is_boxing(body.name) && body.class.starts_with("java/lang/")));
    }
    sites.into_iter().map(|(method, index, _)| site_name(&program.lasting_method_name(method), index)).collect()
}

fn counts_of(
    data: MethodData,
    program: &Program,
    method: Option<MethodId>,
    sites: &BTreeMap<&str, Vec<String>>,
) -> Counts {
    let mut counts = Counts::default();
    for ((index, event), count) in data.counts.events {
        match &event {
            Event::Type(Some(class)) if class.contains(HIDDEN) => match sites.get(class.as_str()).map(Vec::as_slice) {
                None | Some([]) => counts.add(index, Event::Type(None), count),
                // References to one method cannot be told apart, so they share the count.
                Some(names) => {
                    let share = count / names.len() as u64;
                    names.iter().for_each(|name| counts.add(index, Event::Type(Some(name.clone())), share));
                }
            },
            _ => counts.add(index, event, count),
        }
    }
    for (index, rows) in data.switches {
        let targets = method.and_then(|method| program.switch_targets(method, index));
        let targets = targets.filter(|targets| targets.len() == rows.len()).unwrap_or_default();
        targets.into_iter().zip(rows).for_each(|(target, count)| counts.add(index, Event::Case(target), count));
    }
    counts
}
