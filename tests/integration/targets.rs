//! Executables on other CPUs than this machine's, which QEMU stands in for.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{compile_java, javaot, scratch, succeed};

/// Uses stubs that choose their instructions, and one that a build for a better CPU turns into an instruction.
const PROGRAM: &str = "public class Probe { public static void main(String[] args) {
    String text = \"abc\".repeat(100 + args.length);
    System.out.println(text.hashCode() + \" \" + text.indexOf(\"ca\", 150) + \" \" + Long.expand(text.length(), 0xf0f0f0));
    System.out.println(Math.fma(0.1, 10, args.length - 1) + \" \" + Math.exp(args.length + 1));
} }";

fn build(name: &str, flags: &[&str]) -> PathBuf {
    let folder = scratch(format!("targets/{name}"));
    fs::write(folder.join("Probe.java"), PROGRAM).unwrap();
    compile_java([folder.join("Probe.java")], &[], &folder);
    succeed(javaot().current_dir(&folder).args(["build", "-cp", ".", "--main-class", "Probe"]).args(flags));
    folder.join("probe")
}

fn emulated(cpu: &str, executable: &PathBuf) -> Command {
    let mut command = Command::new("qemu-x86_64");
    command.args(["-cpu", cpu]).arg(executable);
    command
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_executable_runs_on_its_least_cpu_and_names_what_an_older_one_lacks() {
    let refusal = "error: this executable was built for a CPU with features that this one lacks:";
    for (level, least, older, missing) in
        [("portable", "Nehalem", "Penryn", "sse4.2 popcnt"), ("v3", "max", "Nehalem", "avx avx2 fma bmi1 bmi2 lzcnt")]
    {
        let executable = build(level, &["--cpu", level]);
        let output = succeed(&mut emulated(least, &executable));
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            "-1929351808 152 1056960\n5.551115123125783E-17 2.718281828459045\n"
        );
        let output = emulated(older, &executable).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(String::from_utf8_lossy(&output.stderr), format!("{refusal} {missing}\n"));
    }
}
