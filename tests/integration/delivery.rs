//! What makes javaot one step of a build: `run`, argument files, messages for programs, static linking, and Maven.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::cli::{assert_rejected, javaot_in};
use crate::support::{JDK, compile_java, javaot, maven, project, scratch, stdout, succeed};

fn objects(output: &[u8]) -> Vec<Value> {
    str::from_utf8(output).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn run_becomes_the_program_and_leaves_no_file() {
    let folder = scratch("delivery-run");
    let source = "class Echo { public static void main(String[] args) {
        System.out.println(System.getProperty(\"mood\") + \" \" + String.join(\"|\", args)); System.exit(7); } }";
    fs::write(folder.join("Echo.java"), source).unwrap();
    compile_java([folder.join("Echo.java")], &[], &folder);
    fs::write(
        folder.join("flags"),
        "\u{feff}-O0 -cp . # saved on Windows\r\n--main-class Echo\r\n-Dmood=\"very good\"\r\n",
    )
    .unwrap();
    let temporary = scratch(folder.join("tmp"));

    let output = javaot_in(&folder, "run @flags -- -cp @flags --help").env("TMPDIR", &temporary).output().unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "very good -cp|@flags|--help\n");
    assert_eq!(output.status.code(), Some(7));
    assert!(fs::read_dir(temporary).unwrap().next().is_none() && !folder.join("echo").exists());
}

#[test]
fn a_bad_argument_file_is_named() {
    let folder = scratch("delivery-argfiles");
    fs::write(folder.join("wide"), b"\xFF\xFEa\0").unwrap();
    assert_rejected(&mut javaot_in(&folder, "build @none"), "argument file `none`: No such file", "`@@`");
    assert_rejected(&mut javaot_in(&folder, "build @wide"), "`wide`: it is binary or UTF-16", "UTF-8");
    assert_rejected(&mut javaot_in(&folder, "build @@odd.jar"), "cannot open `@odd.jar`", "check the path");
}

#[test]
fn a_static_executable_runs_in_an_empty_root_and_its_build_reports_in_json() {
    let folder = scratch("delivery-static");
    let source = "class Lone { public static void main(String[] args) {
        int distinct = new java.security.SecureRandom().longs(3).distinct().toArray().length;
        System.out.println(args[0].toUpperCase() + \" \" + distinct + \" \" + Thread.activeCount()); } }";
    fs::write(folder.join("Lone.java"), source).unwrap();
    compile_java([folder.join("Lone.java")], &[], &folder);
    let root = scratch(folder.join("root"));
    let build = "build -O0 -cp . --main-class Lone --static -o root/app --message-format json";
    let output = succeed(&mut javaot_in(&folder, build));
    let messages = objects(&output.stdout);
    assert!(output.stderr.is_empty());
    assert!(messages.iter().any(|message| message["stage"] == "Linking" && message["seconds"].is_f64()));
    let (built, file) = (messages.last().unwrap(), fs::metadata(root.join("app")).unwrap());
    assert!(built["type"] == "built" && built["executable"] == "root/app" && built["bytes"] == file.len(), "{built}");

    // Other users may change their root only in a namespace of their own.
    let mut jailed = Command::new("unshare");
    jailed.args((file.uid() != 0).then_some("--map-root-user")).arg("--root").arg(&root).arg("/app");
    assert_eq!(stdout(jailed.arg("né").env("LC_ALL", "C.UTF-8")), "NÉ 3 1\n");
}

#[test]
fn errors_come_as_json_or_in_colour_on_request() {
    let failure = |flags: &[&str], variables: &[&str]| {
        let mut command = javaot();
        command.args(["build", "no \"such\".jar"]).args(flags).env_remove("NO_COLOR");
        command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap()
    };
    let output = failure(&["--message-format=json"], &[]);
    let error = objects(&output.stdout).pop().unwrap();
    assert!(output.status.code() == Some(1) && error["type"] == "error" && error["help"].is_string(), "{error}");
    assert!(error["message"].as_str().unwrap().starts_with("cannot open `no \"such\".jar`"), "{error}");

    let has_colour = |variables| failure(&[], variables).stderr.contains(&0x1B);
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour), [false, true, false]);
}

#[test]
fn bash_completes_flags() {
    let script = stdout(javaot().args(["completions", "bash"]));
    let ask = "COMP_WORDS=(javaot build --mai); COMP_CWORD=2; _javaot javaot --mai build; echo ${COMPREPLY[@]}";
    assert_eq!(stdout(Command::new("bash").args(["-c", &format!("{script}\n{ask}")])), "--main-class\n");
}

fn copy_sources(from: &Path, to: &Path) {
    succeed(Command::new("cp").arg("-r").args([from.join("pom.xml"), from.join("src")]).arg(scratch(to)));
}

/// The plugin comes from the same reactor, so nothing of ours is installed in the user's repository.
#[test]
fn maven_builds_the_example_and_then_uses_its_profile() {
    let folder = scratch("delivery maven");
    copy_sources(&project().join("maven-plugin"), &folder.join("plugin"));
    copy_sources(&project().join("examples/soundex"), &folder.join("app"));
    let modules = "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>all</artifactId>
        <version>1</version><packaging>pom</packaging><modules><module>plugin</module><module>app</module></modules></project>";
    fs::write(folder.join("pom.xml"), modules).unwrap();
    let package = |flag: &str| {
        let mut maven = maven()?;
        maven
            .current_dir(&folder)
            .env("JAVAOT_JDK", JDK.home())
            .env("JAVAOT_CODE_CACHE", folder.join("cache"))
            .args(["package", flag]);
        Some(stdout(maven.arg(concat!("-Djavaot.command=", env!("CARGO_BIN_EXE_javaot")))))
    };
    let profile = folder.join("app/run.profile");
    let run =
        || stdout(Command::new(folder.join("app/target/soundex")).arg("Robert").env("JAVAOT_PROFILE_FILE", &profile));

    let Some(_) = package("-Djavaot.instrument=true") else { return };
    assert_eq!(run(), "Robert R163\n");
    let log = package("-Djavaot.profile=run.profile").unwrap();
    assert!(log.contains("[INFO] The profile fits "), "{log}");
    assert_eq!(run(), "Robert R163\n");
}
