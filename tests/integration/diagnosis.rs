//! Thread dumps, heap dumps, PerfData and debugging information, each read by the tool that users have.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use crate::support::{JDK, compile_java, javaot, maven, project, scratch, stdout, succeed, tool};

const ANALYSER: &str = "org.netbeans.modules:org-netbeans-lib-profiler:RELEASE220";

fn sources() -> PathBuf {
    project().join("tests/diagnosis")
}

/// A folder with the classes and the executable `patient`.
static CLINIC: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("diagnosis");
    compile_java([sources().join("clinic/Patient.java")], &[], &folder.join("classes"));
    build(&folder, "patient", &["-g"]);
    folder
});

fn build(folder: &Path, name: &str, flags: &[&str]) -> PathBuf {
    succeed(
        javaot()
            .current_dir(folder)
            .args(["build", "-cp", "classes", "--main-class", "clinic.Patient", "-o", name])
            .args(flags),
    );
    folder.join(name)
}

fn patient(trouble: &str, options: &str) -> Command {
    let mut command = Command::new(CLINIC.join("patient"));
    command.arg(trouble).env("JAVA_TOOL_OPTIONS", options);
    command
}

/// `Patient.java:N`, for the line that ends in this comment.
fn line(comment: &str) -> String {
    let source = fs::read_to_string(sources().join("clinic/Patient.java")).unwrap();
    format!("Patient.java:{}", source.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap() + 1)
}

/// The text must have these pieces in this order.
#[track_caller]
fn assert_in_order(text: &str, pieces: &[&str]) {
    pieces
        .iter()
        .fold(text, |rest, piece| rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} in\n{text}")).1);
}

/// A patient that has said that it is ready. It is killed if it outlives the test.
struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(mut command: Command) -> Running {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut running = Running { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        running.read_until("ready");
        running
    }

    fn read_until(&mut self, start: &str) -> String {
        let mut text = String::new();
        loop {
            let line = self.lines.next().unwrap_or_else(|| panic!("no {start:?} after\n{text}")).unwrap();
            text += &format!("{line}\n");
            if line.starts_with(start) {
                return text;
            }
        }
    }

    fn ask_for_dump(&self) {
        succeed(Command::new("sh").args(["-c", &format!("kill -QUIT {}", self.child.id())]));
    }

    fn go_on(&mut self) {
        self.child.stdin.as_ref().unwrap().write_all(b"A").unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn sigquit_shows_locks_and_deadlocks() {
    let mut running = Running::start(patient("deadlock", ""));
    running.ask_for_dump();
    let dump = running.read_until("Found 2 deadlocks.");
    let of = |name: &str| dump.split("\n\n").find(|part| part.starts_with(&format!("\"{name}\" #"))).unwrap();
    let at = |method: &str| format!("\tat clinic.Patient.{method}({})\n\t- ", line(method));
    let address = |name, verb| of(name).split_once(verb).unwrap().1[..22].to_owned();

    assert_in_order(&dump, &["\nFull thread dump ", "\n\n\"main\" #", "] prio=5 ", " nid=", "State: RUNNABLE\n"]);
    let (left, right) = (address("first", "- locked"), address("second", "- locked"));
    let waits = format!("{}waiting to lock{right}(a clinic.Patient$Right)\n", at("enter"));
    let holds = format!("{}locked{left}(a clinic.Patient$Left)\n", at("cross"));
    assert_in_order(of("first"), &[" daemon ", &format!("State: BLOCKED (on object monitor)\n{waits}{holds}")]);
    assert_eq!(address("second", "- waiting to lock"), left);
    assert_in_order(of("mixed €"), &["WAITING (parking)", "\t- parking to wait for  <", "\t- locked <", "(a [I)\n"]);
    let wait = "\tat java.lang.Object.wait0(java.base@25";
    assert_in_order(
        of("waiter"),
        &["in Object.wait()", wait, "/Native Method)\n\t- waiting on <", &at("listen"), "$Bell)"],
    );
    assert_in_order(
        of("sleeper"),
        &["TIMED_WAITING (sleeping)", &at("sleep"), "(a java.lang.Class for clinic.Patient)"],
    );

    let monitors = ["deadlock:", "\"first\":\n  waiting to lock monitor ", "held by \"second\"", "held by \"first\""];
    let mixed =
        ["deadlock:", "for ownable synchronizer ", "held by \"locker\"", "a [I),\n  which is held by \"mixed €\""];
    assert_in_order(&dump, &[monitors, mixed].concat());

    // The signal has not disturbed the read that it interrupted.
    running.go_on();
    assert!(running.read_until("read").ends_with("read 65\n"));
}

#[test]
fn sigquit_reaches_a_busy_program_that_has_one_thread() {
    let mut running = Running::start(patient("busy", ""));
    assert_eq!(fs::read_dir(format!("/proc/{}/task", running.child.id())).unwrap().count(), 1);
    for _ in 0..20 {
        running.ask_for_dump();
        assert_in_order(&running.read_until("\tat clinic.Patient.main("), &["\"main\" #", "clinic.Patient.busy("]);
    }
}

#[test]
fn an_analyser_opens_the_dump_of_an_exhausted_heap() {
    let folder = scratch("diagnosis-heap");
    let options = "-Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=leak.hprof";
    let output = stdout(patient("leak", options).current_dir(&folder));
    assert_in_order(&output, &["heap space\nDumping heap to leak.hprof ...\nHeap dump file created [", "on the stack"]);
    assert_eq!(output.matches("Dumping").count(), 1);
    let dump = folder.join("leak.hprof");
    assert_eq!(fs::metadata(&dump).unwrap().permissions().mode() & 0o777, 0o600);

    let Some(mut maven) = maven() else { return };
    let copy = ["dependency:copy", &format!("-Dartifact={ANALYSER}"), "-DoutputDirectory=lib"];
    succeed(maven.current_dir(&folder).args(copy));
    let library = fs::read_dir(folder.join("lib")).unwrap().next().unwrap().unwrap().path().display().to_string();
    compile_java([sources().join("Analyser.java")], &["-cp".into(), library.clone()], &folder);
    let mut analyser = Command::new(JDK.tool("java"));
    let found = stdout(analyser.current_dir(&folder).args(["-cp", &format!("{library}:."), "Analyser", "leak.hprof"]));
    let expected = "others: 2\narchive holds the heap: true\nstatic: made by the build 7 2.5 [1, -2, 3]\n\
        clinic.Patient in Patient.java: on the stack -1 2.5 [1, -2, 3]\n";
    assert_eq!(found, expected);
}

#[test]
fn a_heap_dump_replaces_no_file_and_may_end_the_process() {
    let folder = scratch("diagnosis-paths");
    let leak = |options: &str| {
        let mut command = patient("leak", &format!("-Xmx16m -XX:+HeapDumpOnOutOfMemoryError {options}"));
        let child = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
        let (id, output) = (child.id(), child.wait_with_output().unwrap());
        (id, output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    fs::write(folder.join("taken"), "mine").unwrap();
    assert_in_order(&leak("-XX:HeapDumpPath=taken").2, &["Unable to create taken: File exists\n", "on the stack"]);
    assert_eq!(fs::read_to_string(folder.join("taken")).unwrap(), "mine");

    fs::create_dir(folder.join("dumps")).unwrap();
    assert!(folder.join(format!("dumps/java_pid{}.hprof", leak("-XX:HeapDumpPath=dumps").0)).exists());
    let (id, status, output) = leak("-XX:HeapDumpPath=%p.bin -XX:+ExitOnOutOfMemoryError");
    assert!(folder.join(format!("{id}.bin")).exists());
    assert_eq!(
        (status, output.lines().last()),
        (Some(3), Some("Terminating due to java.lang.OutOfMemoryError: Java heap space"))
    );
    assert!(leak("-XX:-HeapDumpOnOutOfMemoryError").2.starts_with("on the stack"));
}

#[test]
fn jps_and_jstat_watch_a_process() {
    let mut running = Running::start(patient("collect", "-XX:+UsePerfData -Xmx64m"));
    let id = running.child.id().to_string();
    let jdk_tool = |name| {
        let mut command = Command::new(JDK.tool(name));
        command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
        command
    };
    let listed = stdout(jdk_tool("jps").arg("-mv"));
    let ours = listed.lines().find_map(|line| line.strip_prefix(&format!("{id} ")));
    assert_eq!(ours, Some("patient collect -XX:+UsePerfData -Xmx64m"));

    running.go_on();
    running.read_until("ready");
    // The last of these samples comes well after the counters' next update.
    let table = stdout(jdk_tool("jstat").args(["-J-Duser.language=en", "-gc", &id, "100", "5"]));
    let (names, values) = (table.lines().next().unwrap(), table.lines().last().unwrap());
    let column = |name| names.split_whitespace().zip(values.split_whitespace()).find(|pair| pair.0 == name).unwrap().1;
    let number = |name| column(name).parse::<f64>().unwrap();
    assert_eq!(column("FGC"), "2", "{table}");
    assert!((5120.0..6144.0).contains(&number("OU")) && number("OU") <= number("OC") && number("EC") > 0.0, "{table}");

    let maps = fs::read_to_string(format!("/proc/{id}/maps")).unwrap();
    let file = Path::new(maps.split_whitespace().find(|word| word.contains("hsperfdata_")).unwrap());
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
    running.go_on();
    assert!(running.child.wait().unwrap().success() && !file.exists());
}

/// What gdb shows when it has stopped at the line.
fn backtrace(executable: &Path, comment: &str) -> Option<String> {
    let commands = ["directory .", &format!("break {}", line(comment)), "run", "backtrace", "info frame", "kill"];
    let mut gdb = tool("gdb")?;
    gdb.current_dir(sources()).args(["--batch", "--nx"]).args(commands.iter().flat_map(|command| ["-ex", command]));
    Some(stdout(gdb.arg("--args").arg(executable).arg("compute")))
}

#[test]
fn gdb_stops_at_a_line_and_shows_inlined_frames() {
    let Some(shown) = backtrace(&CLINIC.join("patient"), "inner") else { return };
    let frame = |method: &str| format!("clinic.Patient.{method} () at clinic/{}\n", line(method));
    let source = "return seed + System.nanoTime();";
    assert_in_order(
        &shown,
        &["Breakpoint 1", source, "#0 ", &frame("inner"), &frame("outer"), &frame("main"), "inlined into"],
    );
}

#[test]
fn without_optimisation_gdb_stops_at_mere_arithmetic() {
    let Some(shown) = backtrace(&build(&CLINIC, "unoptimized", &["-g", "-O0"]), "arithmetic") else { return };
    assert_in_order(
        &shown,
        &["#0 ", &format!("clinic.Patient.outer () at clinic/{}\n", line("arithmetic")), &line("main")],
    );
}
