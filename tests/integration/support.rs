//! What the integration tests share: the JDK, the compiler, scratch folders and jars.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use javaot::classpath::{ClassPath, Jdk};
use javaot::model::Program;

pub static JDK: LazyLock<Jdk> = LazyLock::new(|| Jdk::find(None).unwrap());

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The compiler. Taking the shim from its folder makes javac's warnings about it into errors.
pub fn javaot() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_javaot"));
    command.env("JAVAOT_JDK", JDK.home()).env("JAVAOT_SHIM", project().join("java-stdlib-shim"));
    command.env("JAVAOT_CODE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("code-cache"));
    command
}

/// Runs a command that must not fail.
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let messages = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?} ended with {}:\n{messages}", output.status);
    output
}

pub fn stdout(command: &mut Command) -> String {
    String::from_utf8(succeed(command).stdout).unwrap()
}

/// A program that only some tests need. Without it they end early, unless `JAVAOT_TEST_ALL_TOOLS` is set, as in CI.
pub fn tool(name: &str) -> Option<Command> {
    let is_installed = std::env::split_paths(&std::env::var_os("PATH")?).any(|folder| folder.join(name).is_file());
    assert!(is_installed || std::env::var_os("JAVAOT_TEST_ALL_TOOLS").is_none(), "the tests need `{name}`");
    if !is_installed {
        // The test runner would hide `eprintln!`.
        std::io::stderr().write_all(format!("skipping a check that needs `{name}`\n").as_bytes()).unwrap();
    }
    is_installed.then(|| Command::new(name))
}

pub fn maven() -> Option<Command> {
    let mut maven = tool("mvn")?;
    let options = std::env::var("MAVEN_OPTS").unwrap_or_default() + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    maven.env("MAVEN_OPTS", options).args(["--batch-mode", "--no-transfer-progress"]);
    Some(maven)
}

/// Compiles with every warning an error.
pub fn compile_java(sources: impl IntoIterator<Item = PathBuf>, flags: &[String], classes: &Path) {
    let mut javac = Command::new(JDK.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-proc:none", "-encoding", "UTF-8"]);
    // The last flag silences the one warning that no annotation can: the one about `sun.misc`.
    javac.args(["-Xlint:all", "-Werror", "-XDignore.symbol.file"]);
    succeed(javac.args(flags).arg("-d").arg(classes).args(sources));
}

/// An empty folder under `target/tmp`. It outlives the test, so that a failure can be looked into.
pub fn scratch(name: impl AsRef<Path>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn write_jar(path: PathBuf, files: &[(&str, impl AsRef<[u8]>)]) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut jar = zip::ZipWriter::new(File::create(&path).unwrap());
    for (name, contents) in files {
        jar.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(contents.as_ref()).unwrap();
    }
    jar.finish().unwrap();
    path
}

/// The JDK and the shim, with no application.
pub fn platform() -> Program {
    Program::new(Box::leak(Box::new(ClassPath::open(&JDK, &[]).unwrap()))).unwrap()
}
