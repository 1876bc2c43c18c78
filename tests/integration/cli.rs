//! The command line: what it builds from, and what it says about bad input.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{JDK, compile_java, javaot, scratch, stdout, succeed, write_jar};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The classes `app.Main`, which prints what `app.Words` returns, and `app.Words`, which has no main method.
static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("cli-classes");
    let source = "package app;
        class Words { static String greeting() { return System.getProperty(\"greeting\"); } }
        class Main { public static void main(String[] args) { System.out.println(Words.greeting()); } }";
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder);
    folder
});

fn class(name: &'static str) -> (&'static str, Vec<u8>) {
    (name, fs::read(CLASSES.join(name)).unwrap())
}

/// A folder with `app.jar`, whose manifest leads to `lib/words.jar`.
fn application(name: &str) -> PathBuf {
    let folder = scratch(name);
    let manifest = (MANIFEST, "Main-Class: app.Main\nClass-Path: lib/words.jar\n".into());
    write_jar(folder.join("app.jar"), &[manifest, class("app/Main.class")]);
    write_jar(folder.join("lib/words.jar"), &[class("app/Words.class")]);
    folder
}

pub fn javaot_in(folder: &Path, words: &str) -> Command {
    let mut command = javaot();
    command.current_dir(folder).args(words.split(' '));
    command
}

/// The command must fail with one error, which holds `cause`, and one help, which holds `step`.
#[track_caller]
pub fn assert_rejected(command: &mut Command, cause: &str, step: &str) {
    let output = command.output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{messages}");
    let says = |prefix: &str, text| {
        let lines: Vec<&str> = messages.lines().filter(|line| line.starts_with(prefix)).collect();
        matches!(lines[..], [line] if line.contains(text))
    };
    assert!(says("error: ", cause) && says("  help: ", step), "{messages}");
}

#[test]
fn builds_a_jar_by_its_manifest() {
    let folder = application("cli-build");
    let report = String::from_utf8(succeed(&mut javaot_in(&folder, "build app.jar -Dgreeting=hi")).stderr).unwrap();
    let summary = report.lines().last().unwrap();
    assert!(summary.starts_with("Built app: ") && summary.contains(" methods "), "{report}");
    assert!(!report.contains(['\x1b', '\r']), "{report:?}");

    let app = folder.join("app");
    assert_eq!(stdout(&mut Command::new(&app)), "hi\n");
    assert_eq!(stdout(Command::new(&app).env("JAVA_TOOL_OPTIONS", "-Dgreeting=ho")), "ho\n");

    let timings =
        succeed(&mut javaot_in(&folder, "build app.jar -Dgreeting=hi --jobs 1 --timings --no-code-cache -o lib/again"));
    let timings = String::from_utf8(timings.stderr).unwrap();
    assert!(["\nCompiling ", "\n  inline ", "\n  class loading "].iter().all(|row| timings.contains(row)), "{timings}");
    assert!(fs::read(app).unwrap() == fs::read(folder.join("lib/again")).unwrap(), "two builds differ");
}

#[test]
fn declared_reflection_keeps_what_metadata_names_and_reports_the_rest() {
    const METADATA: &str = "META-INF/native-image/app/reachability-metadata.json";
    let folder = scratch("cli-declared");
    let source = "class Declared { static String run() { return \"ran\"; } static void other() {} } class Undeclared {}
        class Main { public static void main(String[] args) throws Exception {
            try { System.out.println(Class.forName(args[0]).getDeclaredMethod(args[1]).invoke(null)); }
            catch (LinkageError leftOut) { System.out.println(leftOut.getMessage()); } } }";
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder);
    let build = "build -O0 --reflection=declared -cp .:metadata.jar --main-class Main -o app";

    write_jar(folder.join("metadata.jar"), &[(METADATA, "{")]);
    assert_rejected(&mut javaot_in(&folder, build), "reachability-metadata.json", "correct it");

    let json = r#"{"reflection": [{"type": "Declared", "methods": [{"name": "run"}]}, {"type": "Absent"}]}"#;
    write_jar(folder.join("metadata.jar"), &[(METADATA, format!("\u{feff}{json}\r\n"))]);
    succeed(&mut javaot_in(&folder, build));
    let run = |arguments: [&str; 2]| stdout(Command::new(folder.join("app")).args(arguments));
    assert_eq!(run(["Declared", "run"]), "ran\n");
    assert!(run(["Declared", "other"]).ends_with("--keep Declared\n"));
    assert!(run(["Undeclared", "run"]).starts_with("The class Undeclared was left out"));
}

#[test]
fn warns_of_class_definitions_which_then_throw() {
    let folder = scratch("cli-definitions");
    let source = "class Main extends ClassLoader { void load() { defineClass(\"Made\", new byte[9], 0, 9); }
        public static void main(String[] args) {
            try { new Main().load(); } catch (UnsupportedOperationException refusal) { System.out.println(refusal); } } }";
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder);
    let report = succeed(&mut javaot_in(&folder, "build -O0 -cp . --main-class Main -o app")).stderr;
    assert!(String::from_utf8(report).unwrap().contains("will throw if they get that far:\n  Main.load()\n"));
    assert!(stdout(&mut Command::new(folder.join("app"))).contains("cannot define classes at run time"));
}

#[test]
fn explains_why_a_method_is_kept() {
    let folder = application("cli-why");
    let chain = stdout(&mut javaot_in(&folder, "why app.jar app.Words.greeting"));
    assert!(chain.contains("app.Words.greeting") && chain.contains("app.Main.main"), "{chain}");
    assert_eq!(stdout(&mut javaot_in(&folder, "why -cp ./*:lib/* --main-class app.Main app.Words.greeting")), chain);
}

#[test]
fn bad_input_gets_a_cause_and_a_next_step_and_spares_the_earlier_output() {
    let folder = application("cli-input");
    let jar = fs::read(folder.join("app.jar")).unwrap();
    fs::write(folder.join("cut.jar"), &jar[..jar.len() / 2]).unwrap();
    write_jar(folder.join("manifest.jar"), &[(MANIFEST, "Main-Class app.Main\n")]);
    write_jar(folder.join("class.jar"), &[(MANIFEST, "Main-Class: Main\n"), ("Main.class", "junk")]);
    fs::write(folder.join("out"), "earlier").unwrap();
    let files = fs::read_dir(&folder).unwrap().count();

    for (words, cause, step) in [
        ("none.jar", "cannot open `none.jar`: No such file", "check the path"),
        ("-cp app.jar:none/*", "cannot open `none`", "check the path"),
        ("cut.jar", "`cut.jar` is damaged", "again"),
        ("manifest.jar", "`Main-Class app.Main` is not a manifest header", "again"),
        ("class.jar", "Main", ""),
        ("lib/words.jar", "`lib/words.jar` has no Main-Class", "--main-class"),
        ("-cp lib", "no main class", "--main-class"),
        ("app.jar --main-class Other", "`Other` is not on the class path", "-cp"),
        ("app.jar --main-class Main.class", "is not on the class path", "`--main-class app.Main`"),
        ("app.jar --main-class app.Words", "main", "--main-class"),
        ("-m jdk.none/Main", "no module `jdk.none`", "--list-modules"),
        ("-m java.sql", "`java.sql` names no main class", "-m java.sql/CLASS"),
        ("app.jar --jdk lib", "`lib` is not a JDK 25: it has no `release` file", "--jdk"),
    ] {
        assert_rejected(&mut javaot_in(&folder, &format!("build -o out {words}")), cause, step);
    }
    let mut without_linker = javaot_in(&folder, "build -o out app.jar");
    assert_rejected(without_linker.env("PATH", &folder), "`cc`", "install");

    assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), "earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files);
}

#[test]
fn refuses_an_output_that_it_cannot_or_must_not_replace() {
    let folder = application("cli-output");
    for (output, cause) in
        [("none/app", "not found"), ("lib", "not a regular file"), ("lib/words.jar", "on the class path")]
    {
        assert_rejected(&mut javaot_in(&folder, &format!("build app.jar -o {output}")), cause, "-o");
    }
}

#[test]
fn a_named_jdk_must_fit_and_one_in_java_home_is_passed_over() {
    let folder = scratch("cli-jdk");
    fs::write(folder.join("release"), "JAVA_VERSION=\"21.0.2\"\n").unwrap();
    assert_rejected(javaot().arg("jdk").env("JAVAOT_JDK", &folder), "its version is 21.0.2", "install a JDK 25");

    let mut search = javaot();
    search.arg("jdk").env_remove("JAVAOT_JDK").env("JAVA_HOME", &folder).env("PATH", JDK.home().join("bin"));
    assert_eq!(stdout(&mut search).trim_end(), JDK.home().to_str().unwrap());
}
