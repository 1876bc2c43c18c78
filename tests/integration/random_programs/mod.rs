//! Generates Java programs from seeds, and holds what they print, however they are built, against `java`.
//!
//! `grammar.txt` describes the methods, and `Support.java` calls each with a few hundred inputs and prints a hash of all
//! that it did. `JAVAOT_TEST_SEEDS=10..20` tries other seeds. One seed makes one executable for each way to build.

mod generator;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{JDK, compile_java, javaot, scratch, succeed};

const METHODS: usize = 200;

#[test]
fn random_programs_print_what_they_do_under_java() {
    let seeds = std::env::var("JAVAOT_TEST_SEEDS").unwrap_or("0..1".to_owned());
    let (first, end) = seeds.split_once("..").expect("the seeds are a range");
    let mut failures = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let folder = scratch(format!("random_programs/{seed}"));
        let differences = compare(seed, &folder);
        if differences.is_empty() {
            fs::remove_dir_all(folder).unwrap();
        } else {
            let failure = format!("seed {seed}, in {}:\n  {}", folder.display(), differences.join("\n  "));
            eprintln!("{failure}");
            failures.push(failure);
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// What goes wrong with each way to build the seed's program.
fn compare(seed: u64, folder: &Path) -> Vec<String> {
    let sources = [("Generated", &generator::program(seed, METHODS)[..]), ("Support", include_str!("Support.java"))];
    let sources = sources.map(|(class, text)| {
        let path = folder.join(class).with_extension("java");
        fs::write(&path, text).unwrap();
        path
    });
    let classes = folder.join("classes");
    compile_java(sources, &[], &classes);
    let mut java = Command::new(JDK.tool("java"));
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(&classes).arg("Generated");
    let expected = String::from_utf8(succeed(&mut java).stdout).unwrap();
    assert_eq!(expected.lines().count(), METHODS);

    let ways = [("quick", "-O0", None), ("full", "-O2", None), ("random-inlining", "-O2", Some(seed))];
    let try_way = |(name, level, inlining): (&str, &str, Option<u64>)| {
        let executable = folder.join(name);
        let mut build = javaot();
        build.env("JAVAOT_VERIFY", "1").envs(inlining.map(|seed| ("JAVAOT_RANDOM_INLINING", seed.to_string())));
        build.args(["build", level, "--main-class", "Generated", "-cp"]).arg(&classes).arg("-o").arg(&executable);
        let outcome = output_of(&mut build).and_then(|_| run(&executable, &expected));
        outcome.err().map(|fault| format!("{name}: {fault}"))
    };
    ways.into_iter().filter_map(try_way).collect()
}

fn run(executable: &Path, expected: &str) -> Result<(), String> {
    // Frequent collections test the stack maps. The time limit is only there to end a program that hangs.
    let mut command = Command::new("timeout");
    command.arg("300").arg(executable).env("JAVA_TOOL_OPTIONS", "-XX:GCStressInterval=1009");
    let actual = output_of(&mut command)?;
    let actual = actual.lines().chain(std::iter::repeat(""));
    let differing = expected.lines().zip(actual).filter(|(expected, actual)| expected != actual);
    let methods: Vec<_> = differing.filter_map(|(expected, _)| expected.split(' ').next()).collect();
    if methods.is_empty() { Ok(()) } else { Err(format!("these methods differ: {}", methods.join(", "))) }
}

fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() {
        return Ok(stdout);
    }
    let (program, last) = (command.get_program().display(), stdout.lines().last().unwrap_or("no output"));
    Err(format!("{program} ended with {} after {last}:\n{stderr}", output.status))
}
