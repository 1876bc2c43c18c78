//! Builds a jar with no profile, with an instrumented run's and with a recorded one, and times the executables.
//!
//! ```sh
//! cargo bench --bench profiles -- [--runs N] [--train ARG]... app.jar [-- ARGS...]
//! ```

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use javaot_abi::profile::FILE_VARIABLE;

#[derive(Parser)]
struct Arguments {
    jar: PathBuf,
    /// The program's arguments in the timed runs
    #[arg(last = true)]
    arguments: Vec<OsString>,
    /// An argument for the training runs; repeatable [default: those of the timed runs]
    #[arg(long, allow_hyphen_values = true)]
    train: Vec<OsString>,
    /// How often each executable is timed
    #[arg(long, default_value = "5")]
    runs: std::num::NonZeroUsize,
    /// The compiler to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_javaot"))]
    javaot: PathBuf,
}

const BUILDS: [&str; 4] = ["no profile", "instrumented profile", "recorded profile", "instrumented executable"];

fn main() -> Result<()> {
    // Cargo adds this word, and also runs every benchmark without any.
    let words: Vec<_> = std::env::args_os().filter(|word| word != "--bench").collect();
    if words.len() == 1 {
        println!("profiles: skipped, since no jar was given");
        return Ok(());
    }
    let (arguments, folder) = (Arguments::parse_from(words), tempfile::tempdir()?);
    let executables = build_all(&arguments, folder.path())?;
    let (mut times, mut statuses) = (BUILDS.map(|_| Vec::new()), Vec::new());
    // Taking turns spreads the machine's moods over all of them.
    for _ in 0..arguments.runs.get() {
        for (executable, times) in executables.iter().zip(&mut times) {
            let (mut command, start) = (Command::new(executable), Instant::now());
            statuses.push(run(command.args(&arguments.arguments).env(FILE_VARIABLE, folder.path().join("unused")))?);
            times.push(start.elapsed().as_secs_f64());
        }
    }
    ensure!(statuses.iter().all(|status| *status == statuses[0]), "the runs ended differently: {statuses:?}");
    let medians = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    for ((name, executable), seconds) in BUILDS.iter().zip(&executables).zip(medians) {
        let megabytes = executable.metadata()?.len() as f64 / 1e6;
        println!("{name:24} {:9.1} ms {:6.2}x {megabytes:7.1} MB", seconds * 1e3, medians[0] / seconds);
    }
    let [plain, instrumented, recorded, _] = medians;
    if instrumented < plain {
        println!("The recorded profile gives {:.0}% of the gain", 100.0 * (plain - recorded) / (plain - instrumented));
    }
    Ok(())
}

/// In the order of [`BUILDS`].
fn build_all(arguments: &Arguments, folder: &Path) -> Result<[PathBuf; 4]> {
    let training = if arguments.train.is_empty() { &arguments.arguments } else { &arguments.train };
    let build = |name: &str, flags: &[&Path]| {
        let mut command = Command::new(&arguments.javaot);
        let output = command.arg("build").arg(&arguments.jar).args(flags).arg("-o").arg(folder.join(name)).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(folder.join(name))
    };
    let [counted, recorded] = ["counted.profile", "recorded.profile"].map(|name| folder.join(name));
    let counting = build("counting", &["--profile-generate".as_ref()])?;
    run(Command::new(&counting).args(training).env(FILE_VARIABLE, &counted))?;
    let mut record = Command::new(&arguments.javaot);
    record.args(["profile", "record", "-o"]).arg(&recorded).args(["--", "java", "-jar"]).arg(&arguments.jar);
    run(record.args(training))?;
    let guided = |name, profile| build(name, &["--profile-use".as_ref(), profile]);
    Ok([build("plain", &[])?, guided("counted", &counted)?, guided("recorded", &recorded)?, counting])
}

fn run(command: &mut Command) -> Result<ExitStatus> {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.with_context(|| format!("cannot run `{}`", command.get_program().display()))
}
