//! Runs the loads in this folder as an executable and under HotSpot's collectors at their defaults, and prints a table of
//! time, peak RSS and pauses.
//!
//! ```sh
//! cargo bench --bench runtime -- [--runs N] [LOAD]...
//! ```

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use javaot::classpath::Jdk;

const HEAP_LOADS: [&str; 8] = ["trees", "churn", "table", "threads", "arrays", "list", "weak", "sleepers"];
const LOCK_LOADS: [&str; 7] =
    ["unshared", "uncontended", "contended-2", "contended-8", "wait-notify", "buffer", "park"];
const RUNNERS: [&str; 4] = ["javaot", "G1", "Parallel", "Serial"];

#[derive(Parser)]
struct Arguments {
    /// The loads to run [default: all]
    #[arg(value_parser = HEAP_LOADS.iter().chain(&LOCK_LOADS).copied().collect::<Vec<_>>())]
    loads: Vec<String>,
    /// How often each load is run; the fastest run counts
    #[arg(long, default_value = "3")]
    runs: NonZeroUsize,
}

struct Measurement {
    checksum: String,
    milliseconds: f64,
    megabytes: f64,
    pauses: Vec<f64>,
}

fn main() -> Result<()> {
    // Cargo adds this word.
    let arguments = Arguments::parse_from(std::env::args_os().filter(|word| word != "--bench"));
    let (jdk, folder) = (Jdk::find(None)?, tempfile::tempdir()?);
    let executable = build(&jdk, folder.path())?;
    println!("Cells are ms / peak MB / ms paused / longest pause in ms.\n");
    println!("| Load | {} |\n|---|---|---|---|---|", RUNNERS.join(" | "));
    let is_chosen = |load: &&str| arguments.loads.is_empty() || arguments.loads.iter().any(|chosen| chosen == load);
    for load in HEAP_LOADS.into_iter().chain(LOCK_LOADS).filter(is_chosen) {
        let command = |runner| {
            let mut command = Command::new(if runner == "javaot" { executable.clone() } else { jdk.tool("java") });
            if runner != "javaot" {
                command.arg(format!("-XX:+Use{runner}GC")).arg("-cp").arg(folder.path()).arg("Loads");
            }
            command.arg(load).env("JAVA_TOOL_OPTIONS", "-Xlog:gc");
            command
        };
        // Locks are the same under every collector.
        let runners = if HEAP_LOADS.contains(&load) { &RUNNERS[..] } else { &RUNNERS[..2] };
        let fastest = race(runners.iter().copied().map(command).collect(), arguments.runs)?;
        println!("| {load} | {} |", fastest.iter().map(Measurement::cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

fn build(jdk: &Jdk, folder: &Path) -> Result<PathBuf> {
    let (sources, executable) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/runtime"), folder.join("loads"));
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-Xlint:all", "-Werror", "-sourcepath"]).arg(&sources).arg("-d").arg(folder);
    output_of(javac.arg(sources.join("Loads.java")))?;
    let mut javaot = Command::new(env!("CARGO_BIN_EXE_javaot"));
    output_of(javaot.args(["build", "--main-class", "Loads", "-cp"]).arg(folder).arg("-o").arg(&executable))?;
    Ok(executable)
}

/// Each command's fastest run. They take turns, which spreads the machine's moods over all of them.
fn race(mut commands: Vec<Command>, runs: NonZeroUsize) -> Result<Vec<Measurement>> {
    let mut fastest = commands.iter_mut().map(Measurement::take).collect::<Result<Vec<_>>>()?;
    for _ in 1..runs.get() {
        for (command, fastest) in commands.iter_mut().zip(&mut fastest) {
            let run = Measurement::take(command)?;
            ensure!(run.checksum == fastest.checksum, "{command:?} gave two checksums");
            if run.milliseconds < fastest.milliseconds {
                *fastest = run;
            }
        }
    }
    ensure!(fastest.iter().all(|run| run.checksum == fastest[0].checksum), "{:?} disagrees with java", commands[0]);
    Ok(fastest)
}

impl Measurement {
    fn take(command: &mut Command) -> Result<Measurement> {
        let output = output_of(command)?;
        let result = output
            .lines()
            .find_map(|line| line.strip_prefix("result ")?.split(' ').collect::<Vec<_>>().try_into().ok());
        let [checksum, nanoseconds, kilobytes]: [&str; 3] = result.context("the load printed no result")?;
        let pause = |line: &str| line.strip_suffix("ms")?.rsplit_once(' ')?.1.parse().ok();
        Ok(Measurement {
            checksum: checksum.to_owned(),
            milliseconds: nanoseconds.parse::<f64>()? / 1e6,
            megabytes: kilobytes.parse::<f64>()? / 1024.0,
            pauses: output.lines().filter(|line| line.contains(" Pause ")).filter_map(pause).collect(),
        })
    }

    fn cell(&self) -> String {
        let (paused, longest) =
            self.pauses.iter().fold((0.0, 0.0), |(sum, most), &pause| (sum + pause, pause.max(most)));
        format!("{:.0} / {:.0} / {paused:.0} / {longest:.1}", self.milliseconds, self.megabytes)
    }
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
