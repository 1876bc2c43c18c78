//! Runs the Java programs in `tests/programs/<group>` under `java` and as executables, and compares the two.
//!
//! A build takes far longer than a run, so a group's programs share one executable, whose generated main class calls
//! the program that its first argument names. `docs/development.md` lists the directives and environment variables.

use std::fmt::Write;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::support::{JDK, compile_java, javaot, project, scratch, succeed};
use crate::targets::foreign;

const LAUNCHER: &str = "Launcher";

/// Only there to end a program that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Group {
    pub name: &'static str,
    build_flags: Vec<String>,
    /// The run-time options of each run.
    runs: Vec<Vec<String>>,
    /// The programs to build for the other architecture and run under QEMU, in place of all for this one.
    emulated: Option<&'static [&'static str]>,
}

/// The programs in `tests/programs/<name>`.
pub fn group(name: &'static str) -> Group {
    Group {
        name,
        build_flags: words_in("JAVAOT_TEST_BUILD"),
        runs: vec![words_in("JAVAOT_TEST_OPTIONS")],
        emulated: None,
    }
}

impl Group {
    /// Adds a flag of `javaot build`, such as `-O0`.
    pub fn built_with(mut self, flag: &str) -> Group {
        self.build_flags.push(flag.to_owned());
        self
    }

    /// Runs each program once more, with a run-time option such as `-XX:GCStressInterval=100`.
    pub fn run_with(mut self, option: &str) -> Group {
        self.runs.push(vec![option.to_owned()]);
        self
    }

    /// Takes these programs, or all if there are none, to the other architecture.
    pub fn emulated(mut self, programs: &'static [&'static str]) -> Group {
        self.emulated = Some(programs);
        self
    }

    /// Panics with every difference from `java`. The files stay in `target/tmp/<test>`.
    pub fn check(self, test: &str) {
        let folder = project().join("tests/programs").join(self.name);
        let mut programs = chosen_programs(&folder);
        programs
            .retain(|program| self.emulated.is_none_or(|names| names.is_empty() || names.contains(&&*program.name)));
        let is_emulated = self.emulated.is_some();
        if programs.is_empty() || is_emulated && !foreign::is_built_in() {
            return;
        }
        let work = scratch(test);
        let class_path = compile(&folder, &programs, &work);
        if is_emulated {
            compile_libraries(foreign::C_COMPILER, &folder, &scratch(work.join(foreign::LIBRARIES)));
        }
        let mut failures = String::new();
        for program in &programs {
            let executable = work.join(program.main_class());
            if !executable.exists() {
                let mut build = javaot();
                build.args(["build", "-cp", &class_path, "--main-class", program.main_class(), "-o"]).arg(&executable);
                if is_emulated {
                    foreign::aim(&mut build);
                }
                succeed(build.args(&self.build_flags).args(program.words("build")));
            }
            let expected = program.expected(&class_path, &work);
            for run in &self.runs {
                let options = [run.clone(), program.words("options")].concat().join(" ");
                let mut command = if is_emulated { foreign::emulate(&executable) } else { Command::new(&executable) };
                command.envs((!options.is_empty()).then_some(("JAVA_TOOL_OPTIONS", &options)));
                if let Some(difference) = program.difference(&expected, &program.run(&mut command, &work, "actual")) {
                    writeln!(failures, "{} [{options}]: {difference}", program.name).unwrap();
                    break;
                }
            }
        }
        assert!(failures.is_empty(), "\n{failures}The outputs are in {}", work.display());
    }
}

struct Program {
    name: String,
    source: PathBuf,
    /// The `// key: value` and `// key` lines at the top of the source.
    directives: Vec<(String, String)>,
}

struct Outcome {
    /// `None` if the program hung. Death by a signal is 128 plus its number.
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Program {
    fn read(source: PathBuf) -> Program {
        let text = fs::read_to_string(&source).unwrap();
        let comments = text.lines().map_while(|line| line.strip_prefix("//"));
        let pairs = comments.map(|line| line.split_once(':').unwrap_or((line, "")));
        let directives = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect();
        Program { name: source.file_stem().unwrap().to_str().unwrap().to_owned(), source, directives }
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.directives.iter().filter(move |(found, _)| found == key).map(|(_, value)| value.as_str())
    }

    fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    fn words(&self, key: &str) -> Vec<String> {
        self.values(key).flat_map(|value| shlex::split(value).expect("a quote is not closed")).collect()
    }

    fn main_class(&self) -> &str {
        if self.has("standalone") || self.has("build") { &self.name } else { LAUNCHER }
    }

    /// What `java` does, or, where it has no say, what the file `<Name>.expected` holds.
    fn expected(&self, class_path: &str, work: &Path) -> Outcome {
        let status = Some(self.values("exit").next().map_or(0, |status| status.parse().unwrap()));
        if let Ok(stdout) = fs::read(self.source.with_extension("expected")) {
            return Outcome { status, stdout, stderr: Vec::new() };
        }
        let mut java = Command::new(JDK.tool("java"));
        java.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
        java.args(self.words("build").iter().filter(|flag| flag.starts_with("-D") || *flag == "-ea"));
        java.args(self.words("options")).args(["-cp", class_path, self.main_class()]);
        let outcome = self.run(&mut java, work, "expected");
        // A program that breaks the same way on both sides would otherwise pass, and test nothing.
        assert_eq!(outcome.status, status, "{} under java:\n{}", self.name, String::from_utf8_lossy(&outcome.stderr));
        outcome
    }

    /// Runs in an empty folder that has the same path on both sides.
    fn run(&self, command: &mut Command, work: &Path, side: &str) -> Outcome {
        let [stdin, stdout, stderr] =
            ["in", "out", "err"].map(|kind| work.join(format!("{}.{side}.{kind}", self.name)));
        fs::write(&stdin, self.values("stdin").map(|line| format!("{line}\n")).collect::<String>()).unwrap();
        command.args((self.main_class() == LAUNCHER).then_some(&self.name)).args(self.words("args"));
        command.env("LD_LIBRARY_PATH", work);
        command.env("LC_ALL", "C.UTF-8").envs(self.values("env").map(|pair| pair.split_once('=').unwrap()));
        command.current_dir(scratch(work.join("cwd"))).stdin(File::open(stdin).unwrap());
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Outcome { status: run_patiently(command), stdout: fs::read(stdout).unwrap(), stderr: fs::read(stderr).unwrap() }
    }

    fn difference(&self, expected: &Outcome, actual: &Outcome) -> Option<String> {
        let mut found = Vec::new();
        match actual.status {
            None => found.push("it hung".to_owned()),
            Some(status) if actual.status != expected.status => found.push(format!("it exited with {status}")),
            Some(_) => {}
        }
        found.extend(first_difference("stdout", &expected.stdout, &actual.stdout));
        if self.has("stderr") {
            found.extend(first_difference("stderr", &expected.stderr, &actual.stderr));
        }
        if found.is_empty() {
            return None;
        }
        found.extend(String::from_utf8_lossy(&actual.stderr).lines().take(12).map(|line| format!("| {line}")));
        Some(found.join("\n  "))
    }
}

fn words_in(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split([' ', ',']).filter(|word| !word.is_empty()).map(Into::into).collect()
}

fn chosen_programs(folder: &Path) -> Vec<Program> {
    let mut programs: Vec<Program> = java_files(folder, 1..=1).map(Program::read).collect();
    assert!(!programs.is_empty(), "{} has no programs", folder.display());
    let chosen = words_in("JAVAOT_TEST");
    programs.retain(|program| chosen.is_empty() || chosen.contains(&program.name));
    programs
}

fn java_files(folder: &Path, depth: std::ops::RangeInclusive<usize>) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(folder).min_depth(*depth.start()).max_depth(*depth.end()).sort_by_file_name();
    files.into_iter().map(|file| file.unwrap().into_path()).filter(|path| path.extension() == Some("java".as_ref()))
}

/// Makes each `name.c` of the group a `libname.so` that its programs can load.
fn compile_libraries(compiler: &str, folder: &Path, work: &Path) {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for source in files.filter(|path| path.extension().is_some_and(|extension| extension == "c")) {
        let library = work.join(format!("lib{}.so", source.file_stem().unwrap().display()));
        let includes = ["include", "include/linux"].map(|path| format!("-I{}", JDK.home().join(path).display()));
        succeed(
            Command::new(compiler)
                .args(["-shared", "-fPIC", "-Wall", "-Werror"])
                .args(includes)
                .arg(source)
                .arg("-o")
                .arg(library),
        );
    }
}

/// Compiles the programs, their launcher and the packages below them, and returns the class path.
fn compile(folder: &Path, programs: &[Program], work: &Path) -> String {
    let mut cases = String::new();
    for Program { name, .. } in programs.iter().filter(|program| program.main_class() == LAUNCHER) {
        writeln!(cases, "case \"{name}\": {name}.main(rest); break;").unwrap();
    }
    let launcher = work.join(LAUNCHER).with_extension("java");
    let source = format!(
        "public class {LAUNCHER} {{ public static void main(String[] args) throws Throwable {{
            String[] rest = new String[args.length - 1];
            System.arraycopy(args, 1, rest, 0, rest.length);
            switch (args[0]) {{\n{cases} default: throw new IllegalArgumentException(args[0]); }} }} }}\n"
    );
    fs::write(&launcher, source).unwrap();

    let sources = programs.iter().map(|program| program.source.clone()).chain(java_files(folder, 2..=usize::MAX));
    let flags: Vec<String> = programs.iter().flat_map(|program| program.words("javac")).collect();
    let classes = work.join("classes");
    compile_java(sources.chain([launcher]), &flags, &classes);
    compile_libraries("cc", folder, work);
    for class in programs.iter().flat_map(|program| program.values("prepare")) {
        succeed(Command::new(JDK.tool("java")).arg("-cp").arg(&classes).arg(class).arg(&classes));
    }
    let entries = [classes, folder.join("resources")].into_iter().filter(|entry| entry.exists());
    env::join_paths(entries).unwrap().into_string().unwrap()
}

fn run_patiently(command: &mut Command) -> Option<i32> {
    let mut child = command.spawn().unwrap();
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return status.code().or(status.signal().map(|signal| 128 + signal));
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    None
}

fn first_difference(stream: &str, expected: &[u8], actual: &[u8]) -> Option<String> {
    let lines = |bytes| <[u8]>::split_inclusive(bytes, |byte| *byte == b'\n').map(Some).chain([None]);
    let (line, (wanted, found)) = (1..).zip(lines(expected).zip(lines(actual))).find(|(_, (a, b))| a != b)?;
    let show =
        |line: Option<&[u8]>| line.map_or("the end".into(), |line| format!("{:?}", String::from_utf8_lossy(line)));
    Some(format!("line {line} of {stream} differs\n    expected {}\n    found    {}", show(wanted), show(found)))
}
