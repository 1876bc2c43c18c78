//! Executables on other CPUs than this machine's, which QEMU stands in for.

use std::fs;
use std::process::Command;

use crate::support::{compile_java, javaot, scratch, succeed};

/// The architecture that this machine is not.
pub mod foreign {
    use std::path::Path;
    use std::process::Command;

    const NAME: &str = if cfg!(target_arch = "x86_64") { "aarch64" } else { "x86_64" };
    pub const C_COMPILER: &str =
        if cfg!(target_arch = "x86_64") { "aarch64-linux-gnu-gcc" } else { "x86_64-linux-gnu-gcc" };
    /// The folder beside an executable that has its native libraries.
    pub const LIBRARIES: &str = "foreign";

    /// Only a compiler built with `JAVAOT_CROSS=1`, as in CI, has its runtime.
    pub fn is_built_in() -> bool {
        !javaot::embedded::CROSS_RUNTIME_ARCHIVE.is_empty()
    }

    /// Makes it the target of a build, in which near and far calls both occur.
    pub fn aim(build: &mut Command) -> &mut Command {
        build.arg(format!("--target={NAME}-unknown-linux-gnu")).env("JAVAOT_CALL_RANGE", "200000")
    }

    pub fn emulate(executable: &Path) -> Command {
        let mut command = Command::new(format!("qemu-{NAME}"));
        command.arg("-L").arg(format!("/usr/{NAME}-linux-gnu"));
        command.arg("-E").arg(format!("LD_LIBRARY_PATH={}", executable.with_file_name(LIBRARIES).display()));
        command.arg(executable);
        command
    }
}

/// Uses stubs that choose their instructions, and one that a build for a better CPU turns into an instruction.
const PROGRAM: &str = "public class Probe { public static void main(String[] args) {
    String text = \"abc\".repeat(100 + args.length);
    System.out.println(text.hashCode() + \" \" + text.indexOf(\"ca\", 150) + \" \" + Long.expand(text.length(), 0xf0f0f0));
    System.out.println(Math.fma(0.1, 10, args.length - 1) + \" \" + Math.exp(args.length + 1));
} }";

/// The command that builds it as `probe` in its working folder.
fn build(name: &str) -> Command {
    let folder = scratch(format!("targets/{name}"));
    fs::write(folder.join("Probe.java"), PROGRAM).unwrap();
    compile_java([folder.join("Probe.java")], &[], &folder);
    let mut command = javaot();
    command.current_dir(&folder).args(["build", "-cp", ".", "--main-class", "Probe"]);
    command
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_executable_runs_on_its_least_cpu_and_names_what_an_older_one_lacks() {
    let emulated = |cpu: &str, executable: &std::path::Path| {
        let mut command = Command::new("qemu-x86_64");
        command.args(["-cpu", cpu]).arg(executable);
        command
    };
    let refusal = "error: this executable was built for a CPU with features that this one lacks:";
    for (level, least, older, missing) in
        [("portable", "Nehalem", "Penryn", "sse4.2 popcnt"), ("v3", "max", "Nehalem", "avx avx2 fma bmi1 bmi2 lzcnt")]
    {
        let mut build = build(level);
        succeed(build.args(["--cpu", level]));
        let executable = build.get_current_dir().unwrap().join("probe");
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

#[test]
fn a_cross_build_names_what_it_lacks() {
    let refusal = |build: &mut Command| {
        let output = foreign::aim(build).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let mut build = build("cross");
    let message = refusal(build.env("JAVAOT_CC", "no-such-cc"));
    let help = if foreign::is_built_in() { "install a cross toolchain" } else { "rustup target add" };
    assert!(message.contains(help), "{message}");

    let output = build.args(["--cpu", "native"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("`--cpu native` means this machine's CPU"));
}
