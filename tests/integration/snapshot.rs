//! The rule for initialisers, on the classes in `tests/initializers`.

use std::path::PathBuf;
use std::sync::LazyLock;

use javaot::classpath::ClassPath;
use javaot::model::{ClassId, Program};
use javaot::snapshot::{BootOptions, Snapshot};

use crate::support::{JDK, compile_java, javaot, project, scratch, succeed};

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("initializers");
    let source = |name| project().join("tests/initializers").join(name);
    compile_java(["Commits.java", "Defers.java", "Shared.java", "Hello.java"].map(source), &[], &folder);
    folder
});

fn program() -> Program {
    let classpath = ClassPath::open(&JDK, std::slice::from_ref(&CLASSES)).unwrap();
    Program::new(Box::leak(Box::new(classpath))).unwrap()
}

fn boot(program: &Program) -> Snapshot<'_> {
    let snapshot = Snapshot::boot(program, &BootOptions::default());
    program.check().unwrap();
    snapshot.unwrap()
}

fn nested_in(program: &Program, outer: &str) -> Vec<ClassId> {
    let names = program.classpath.application_classes();
    let nested: Vec<_> = names.iter().filter(|name| name.starts_with(&format!("{outer}$"))).collect();
    assert!(!nested.is_empty());
    nested.into_iter().map(|name| program.load(name).unwrap()).collect()
}

fn static_text(program: &Program, snapshot: &mut Snapshot, class: ClassId, name: &str) -> Option<String> {
    let (field, mirror) = (program.declared_field(class, name)?, snapshot.mirror(class));
    snapshot.heap().string(snapshot.heap().reference(mirror, program.field(field).offset)?)
}

/// The verdicts must not depend on which class is tried first.
fn in_both_orders(outer: &str, check: impl Fn(&Program, &mut Snapshot, ClassId) -> Option<String>) {
    for reversed in [false, true] {
        let program = program();
        let (mut snapshot, mut classes) = (boot(&program), nested_in(&program, outer));
        if reversed {
            classes.reverse();
        }
        let fault = |&class| Some(format!("{} {}", program.class(class).name, check(&program, &mut snapshot, class)?));
        let faults: Vec<_> = classes.iter().filter_map(fault).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}

#[test]
fn initializers_that_cannot_tell_when_they_run_commit() {
    in_both_orders("Commits", |program, snapshot, class| {
        if !snapshot.initialize(class) {
            return snapshot.why_deferred(class);
        }
        let [result, expected] = ["RESULT", "EXPECTED"].map(|name| static_text(program, snapshot, class, name));
        (result != expected).then(|| format!("computes {result:?}"))
    });
}

#[test]
fn initializers_that_could_tell_are_deferred() {
    in_both_orders("Defers", |program, snapshot, class| {
        snapshot.initialize(class);
        let why = snapshot.why_deferred(class).unwrap_or("commits".to_owned());
        (!why.contains(&static_text(program, snapshot, class, "WHY").unwrap())).then_some(why)
    });
}

#[test]
fn only_confined_tables_are_immutable() {
    let program = program();
    let mut snapshot = boot(&program);
    let mut is_immutable = |class, field| {
        let class = program.load(class).unwrap();
        assert!(snapshot.initialize(class));
        let (offset, mirror) =
            (program.field(program.declared_field(class, field).unwrap()).offset, snapshot.mirror(class));
        snapshot.heap().is_immutable(snapshot.heap().reference(mirror, offset).unwrap())
    };
    assert!(is_immutable("Commits$Confined", "GRID"));
    assert!(is_immutable("Commits$Plain", "$VALUES"));
    assert!(!is_immutable("Commits$Table", "TABLE"));
    assert!(!is_immutable("Shared", "REWRITTEN"));
}

#[test]
fn assertions_follow_the_option() {
    let program = program();
    let mut snapshot = Snapshot::boot(&program, &BootOptions { assertions: true, ..BootOptions::default() }).unwrap();
    let class = program.load("Commits$Asserts").unwrap();
    assert!(!snapshot.initialize(class));
    let why = snapshot.why_deferred(class).unwrap();
    assert!(why.starts_with("throws java.lang.AssertionError\n    at Commits$Asserts.<clinit>:"), "{why}");
}

fn ask_about_hello(command: &str, more: &[&str]) -> String {
    let mut javaot = javaot();
    javaot.args([command, "--main-class", "Hello", "-cp"]).arg(&*CLASSES).args(more);
    String::from_utf8(succeed(&mut javaot).stdout).unwrap()
}

/// One stray edge into the class library brings thousands of methods. `javaot why` shows which edge it is.
#[test]
fn hello_world_stays_small() {
    let methods = ask_about_hello("why", &["*"]).split("\n\n").count();
    assert!((100..1_100).contains(&methods), "{methods} methods are reachable");
}

#[test]
fn the_deferred_command_gives_the_reason_and_the_place() {
    let report = ask_about_hello("deferred", &[]);
    assert!(report.starts_with("Hello calls the native `java/lang/System.nanoTime()J`\n"), "{report}");
    assert!(report.contains("at Hello.<clinit>:2"), "{report}");
}
