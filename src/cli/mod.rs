//! The commands. This is the only part of the compiler that prints.
//!
//! Answers go to standard output; progress, the summary and errors go to standard error. The exit status is 1 after an
//! error and 2 after a mistake in the command line.

mod argument_files;
mod arguments;
mod inlining;
mod input;
mod launch;
mod messages;
mod profile;
mod progress;
mod target;
mod timings;

use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use arguments::{Arguments, Build, Command, Program, Why};
use indicatif::{DecimalBytes, HumanCount};
use messages::{Format, answer, say};
use progress::Stages;
use serde_json::json;

use crate::classpath::{ClassPath, Jdk, cache_folder};
use crate::driver::{self, Options};
use crate::image::Linking;
use crate::problem::problem;

/// The interpreter and the class loader recurse as deeply as the program's own calls and hierarchies.
const STACK_SIZE: usize = 64 << 20;

pub fn run(words: impl Iterator<Item = OsString>) -> ExitCode {
    let arguments = argument_files::expand(words).map(|words| Arguments::read(words.into_iter()));
    let Err(error) = crate::bug::catching(|| execute(arguments?)) else { return ExitCode::SUCCESS };
    messages::report(&error);
    ExitCode::FAILURE
}

fn execute(arguments: Arguments) -> Result<()> {
    let usual_format = if matches!(arguments.command, Command::Run(_)) { Format::Quiet } else { Format::Human };
    messages::set_format(arguments.message_format.unwrap_or(usual_format));
    let jdk = || Jdk::find(arguments.jdk.as_deref());
    match &arguments.command {
        Command::Build(flags) => on_threads(flags.jobs, || {
            build(&jdk()?, flags, |main_class| default_output(&flags.program, main_class)).map(drop)
        }),
        Command::Run(flags) => on_threads(flags.build.jobs, || launch::run(&jdk()?, flags)),
        Command::Completions { shell } => answer(Arguments::completions(*shell)),
        Command::Why(flags) => on_threads(None, || why(&jdk()?, flags)),
        Command::Deferred(program) => on_threads(None, || deferred(&jdk()?, program)),
        Command::Profile(command) => on_threads(None, || profile::run(command, arguments.jdk.as_deref())),
        Command::Jdk => answer(jdk()?.home().display()),
    }
}

fn on_threads(jobs: Option<NonZeroUsize>, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).stack_size(STACK_SIZE).build();
    pool.context("cannot start the compiler's threads")?.install(work)
}

fn options(jdk: &Jdk, program: &Program, optimize: bool, stages: &Stages) -> Result<Options> {
    stages.begin_named("Reading");
    let (class_path, main_class) = program.open(jdk)?;
    Ok(Options {
        // The model borrows names and bytecode from it until the process ends.
        classpath: Box::leak(Box::new(class_path)),
        target: program.target.target()?,
        main_class,
        optimize,
        profiling: Default::default(),
        assertions: program.enable_assertions,
        properties: program.properties.clone(),
        keep: program.keep.clone(),
        declared_reflection_only: program.reflection == "declared",
        inlining: Default::default(),
        report: None,
        code_cache: None,
        linking: Linking::default(),
    })
}

/// Gives the executable's path. Without `-o`, `place` chooses that from the main class.
fn build(jdk: &Jdk, flags: &Build, place: impl FnOnce(&str) -> PathBuf) -> Result<PathBuf> {
    let (start, stages) = (Instant::now(), Stages::default());
    if flags.timings || flags.report.is_some() {
        crate::timings::enable();
    }
    let mut options = options(jdk, &flags.program, flags.optimization != "0", &stages)?;
    options.inlining = inlining::options(flags)?;
    options.code_cache =
        flags.code_cache.clone().or_else(|| Some(cache_folder()?.join("code"))).filter(|_| !flags.no_code_cache);
    options.linking = Linking { debug: flags.debug, is_static: flags.is_static };
    let path = flags.output.clone().unwrap_or_else(|| place(&options.main_class));
    refuse_to_replace_input(&path, "-o", options.classpath)?;
    if let Some(report) = &flags.report {
        refuse_to_replace_input(report, "--report", options.classpath)?;
        refuse_to_share(report, &path)?;
        flags.profiles.refuse_to_replace(report)?;
        options.report = Some(report.clone());
    }
    flags.profiles.refuse_to_replace(&path)?;
    options.profiling = flags.profiles.profiling()?;
    let summary = driver::build(&options, &path, &stages)?;
    stages.finish();
    inlining::report(&summary.inlining, &path)?;
    let size = fs::metadata(&path).with_context(|| format!("`{}` has vanished", path.display()))?.len();

    if flags.timings {
        say(timings::table(&crate::timings::stages()));
    }
    warn_of("these classes fail verification, and will throw where they are used", &summary.unverifiable);
    warn_of("these methods define classes at run time, and will throw if they get that far", &summary.class_definers);
    summary.fit.into_iter().for_each(profile::report);
    if summary.percent_from_cache != 0 {
        say(format_args!("Took the code of {}% of the methods from the cache", summary.percent_from_cache));
    }
    if summary.percent_of_graphs_from_cache != 0 {
        say(format_args!("Spared the optimiser {}% of its methods", summary.percent_of_graphs_from_cache));
    }
    let count = |number: usize| HumanCount(number as u64);
    say(format_args!(
        "Ran {} of {} static initialisers at build time",
        count(summary.initialized_at_build_time),
        count(summary.initialized_at_build_time + summary.initialized_at_run_time),
    ));
    let seconds = start.elapsed().as_secs_f64();
    let text = format!(
        "Built {}: {} methods ({} compiled) of {} classes, {}, {:.2} s",
        path.display(),
        count(summary.reachable_methods),
        count(summary.compiled_methods),
        count(summary.classes),
        DecimalBytes(size),
        seconds,
    );
    let facts = json!({
        "executable": path.to_string_lossy(),
        "bytes": size,
        "seconds": seconds,
        "classes": summary.classes,
        "reachable_methods": summary.reachable_methods,
        "compiled_methods": summary.compiled_methods,
    });
    messages::tell("built", text, facts);
    Ok(path)
}

fn warn_of(trouble: &str, places: &[String]) {
    if !places.is_empty() {
        say(format_args!("warning: {trouble}:\n  {}", places.join("\n  ")));
    }
}

fn refuse_to_replace_input(output: &Path, flag: &str, class_path: &ClassPath) -> Result<()> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    if class_path.entries().any(|(_, entry)| entry.path().canonicalize().is_ok_and(|input| input == existing)) {
        let cause = format!("cannot write `{}`: it is on the class path", output.display());
        return Err(problem(cause, format!("name another file with `{flag}`")));
    }
    Ok(())
}

fn refuse_to_share(report: &Path, executable: &Path) -> Result<()> {
    // Neither file need exist yet.
    let resolve = |path: &Path| {
        let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder)
    };
    if resolve(report).is_some_and(|report| Some(report) == resolve(executable)) {
        let cause = format!("cannot write `{}`: it is the executable", report.display());
        return Err(problem(cause, "name another file with `--report`"));
    }
    Ok(())
}

fn default_output(program: &Program, main_class: &str) -> PathBuf {
    match program.jar.as_deref().and_then(|jar| jar.file_stem()) {
        Some(stem) => stem.into(),
        None => main_class.rsplit('.').next().unwrap_or(main_class).to_lowercase().into(),
    }
}

fn why(jdk: &Jdk, flags: &Why) -> Result<()> {
    let stages = Stages::default();
    let chains = driver::why(&options(jdk, &flags.program, true, &stages)?, &flags.method, &stages)?;
    stages.finish();
    answer(chains.iter().map(|chain| chain.join("\n  ")).collect::<Vec<_>>().join("\n\n"))
}

fn deferred(jdk: &Jdk, program: &Program) -> Result<()> {
    let stages = Stages::default();
    let reasons = driver::deferred(&options(jdk, program, true, &stages)?, &stages)?;
    stages.finish();
    answer(reasons.join("\n\n"))
}
