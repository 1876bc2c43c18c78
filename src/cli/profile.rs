//! The flags of `build` that concern profiles, and the `profile` commands.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use indicatif::HumanCount;

use super::{answer, say};
use crate::classpath::{ClassPath, Jdk};
use crate::model::Program;
use crate::problem::problem;
use crate::profile::hotspot::{self, JavaCommand, Observed};
use crate::profile::{self, Counting, Draft, Fit, Profiling};

/// Makes an instrumented build count every edge instead of deriving most counts.
const EVERY_EDGE_VARIABLE: &str = "JAVAOT_COUNT_EVERY_EDGE";

#[derive(Args)]
pub struct ProfileFlags {
    /// Make an executable that writes a profile to JAVAOT_PROFILE_FILE; `coverage` notes only what ran
    #[arg(long, value_name = "MODE", value_parser = ["counts", "coverage"], num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "counts", conflicts_with = "profile_use")]
    profile_generate: Option<String>,

    /// Optimise for the runs in this profile; repeatable
    #[arg(long, value_name = "FILE")]
    profile_use: Vec<PathBuf>,
}

impl ProfileFlags {
    pub fn profiling(&self) -> Result<Profiling> {
        Ok(match self.profile_generate.as_deref() {
            Some("coverage") => Profiling::Generate(Counting::Coverage),
            Some(_) if env::var_os(EVERY_EDGE_VARIABLE).is_some() => Profiling::Generate(Counting::EveryEdge),
            Some(_) => Profiling::Generate(Counting::SpanningTree),
            None if self.profile_use.is_empty() => Profiling::Off,
            None => Profiling::Use(profile::read(&self.profile_use)?),
        })
    }

    pub fn refuse_to_replace(&self, output: &Path) -> Result<()> {
        refuse_to_replace(output, &self.profile_use)
    }
}

fn refuse_to_replace(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
        return Err(problem(
            format!("cannot write `{}`: it is an input", output.display()),
            "name another file with `-o`",
        ));
    }
    Ok(())
}

pub fn report(fit: Fit) {
    let total = fit.matched + fit.stale + fit.absent;
    let [matched, stale, absent, all] =
        [fit.matched, fit.stale, fit.absent, total].map(|count| HumanCount(count as u64));
    say(format_args!(
        "The profile fits {matched} of its {all} methods: {stale} are stale, {absent} are not in the program"
    ));
    if fit.matched * 4 <= total {
        say("warning: the profile says little about this program, and what it does not know of is compiled for size");
    }
}

#[derive(Subcommand)]
pub enum ProfileCommand {
    /// Make a profile from a run under java, as in: record -o app.profile -- java -jar app.jar ARGS
    Record {
        /// The profile to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Make a profile from HotSpot's compilation replay files
    Import {
        /// The profile to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// The program's jars and folders, separated by colons. Also spelled -cp
        #[arg(long, value_name = "PATH")]
        class_path: Vec<OsString>,
        #[arg(required = true)]
        replay_files: Vec<PathBuf>,
    },
    /// Add profiles up
    Merge {
        /// The profile to write, which may be one of those that are read
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[arg(required = true)]
        profiles: Vec<PathBuf>,
    },
    /// List the hot methods and call sites, and the coverage
    Show {
        #[arg(required = true)]
        profiles: Vec<PathBuf>,
        /// Only the methods whose names hold this, as in org.acme. or HashMap.get
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        filter: String,
        /// How many rows each list has
        #[arg(long, value_name = "N", default_value = "20")]
        top: usize,
    },
}

/// Only the commands that read class files ask for the JDK.
pub fn run(command: &ProfileCommand, jdk: Option<&Path>) -> Result<()> {
    match command {
        ProfileCommand::Record { output, command } => record(&Jdk::find(jdk)?, output, command),
        ProfileCommand::Import { output, class_path, replay_files } => {
            let entries: Vec<_> = class_path.iter().flat_map(|path| entries(path)).collect();
            refuse_to_replace(output, &[&entries[..], replay_files].concat())?;
            let (draft, observed) = (Draft::new(output)?, Observed::in_replay_files(replay_files)?);
            write(draft, observed, &load(&Jdk::find(jdk)?, &entries, None)?, output)
        }
        ProfileCommand::Merge { output, profiles } => Draft::new(output)?.write(profile::read(profiles)?),
        ProfileCommand::Show { profiles, filter, top } => {
            answer(profile::show(&profile::read(profiles)?, filter, *top))
        }
    }
}

/// Ends with the program's own status.
fn record(jdk: &Jdk, output: &Path, command: &[OsString]) -> Result<()> {
    let java = JavaCommand::new(command)?;
    let (class_path, module) = java.program();
    let entries: Vec<_> = entries(&class_path).filter(|entry| entry.exists()).collect();
    refuse_to_replace(output, &entries)?;
    // A draft that lasted through the run would be in the program's sight.
    Draft::new(output)?;
    let program = load(jdk, &entries, module.as_deref())?;
    let (observed, status) = hotspot::record(&java, jdk)?;
    write(Draft::new(output)?, observed, &program, output)?;
    std::process::exit(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1))
}

fn entries(class_path: &OsStr) -> impl Iterator<Item = PathBuf> {
    env::split_paths(class_path).flat_map(super::input::expand)
}

fn load(jdk: &Jdk, entries: &[PathBuf], module: Option<&str>) -> Result<Program> {
    Program::new(Box::leak(Box::new(ClassPath::open_with_module(jdk, entries, module)?)))
}

fn write(draft: Draft, observed: Observed, program: &Program, output: &Path) -> Result<()> {
    let (profile, missing) = observed.into_profile(program);
    let [methods, missing] = [profile.methods.len(), missing].map(|count| HumanCount(count as u64));
    draft.write(profile)?;
    if missing.0 > 0 {
        say(format_args!(
            "warning: {missing} methods are not on the class path, so they get no hash and no counts for switches"
        ));
    }
    say(format_args!("Wrote {}: {methods} methods", output.display()));
    Ok(())
}
