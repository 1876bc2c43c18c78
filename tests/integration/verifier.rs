//! The bytecode verifier: it accepts the whole JDK, and judges damaged classes as `java` does.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use javaot::classpath::ClassPath;
use javaot::model::Program;
use javaot::model::classfile::ClassFile;

use crate::odd_input::replaced;
use crate::support::{JDK, compile_java, javaot, platform, project, scratch, succeed};

#[test]
fn every_class_of_the_jdk_passes() {
    let program = platform();
    let names = program.classpath.modules().flat_map(|(module, _)| program.classpath.jdk_classes(module));
    let classes: Vec<_> = names.filter_map(|name| program.load(name).ok()).map(|class| program.class(class)).collect();
    let failures: Vec<_> = classes.iter().filter_map(|class| program.verify(class, class.file?).err()).collect();
    assert!(classes.len() > 20_000 && failures.is_empty(), "of {} classes: {failures:#?}", classes.len());
}

/// `JAVAOT_TEST_MUTANTS` sets how many there are of each version.
#[test]
fn mutants_get_the_verdicts_of_java() {
    let folder = scratch("verifier");
    compile_java(
        ["Subject.java", "Mutants.java"].map(|name| project().join("tests/verifier").join(name)),
        &[],
        &folder,
    );
    let count = std::env::var("JAVAOT_TEST_MUTANTS").unwrap_or("3000".to_owned());
    succeed(Command::new(JDK.tool("java")).arg("-cp").arg(&folder).arg("Mutants").arg(&folder).arg(count));

    let mut mutants = zip::ZipArchive::new(File::open(folder.join("mutants.zip")).unwrap()).unwrap();
    let program =
        Program::new(Box::leak(Box::new(ClassPath::open(&JDK, std::slice::from_ref(&folder)).unwrap()))).unwrap();
    let subject = program.class(program.load("Subject").unwrap());
    let (mut accepted, mut disagreements) = (Vec::new(), Vec::new());
    for index in 0..mutants.len() {
        let (mut entry, mut bytes) = (mutants.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let bytes: &[u8] = bytes.leak();
        let ours = ClassFile::parse(bytes).and_then(|file| program.verify(subject, &file));
        accepted.extend(ours.is_ok().then_some(bytes));
        if ours.is_ok() != name.ends_with(" accepted") || ours.is_err() && name.contains(" nothing ") {
            disagreements.push(format!("{name}, but here {ours:?}"));
        }
    }
    assert!(disagreements.is_empty(), "{} of {}:\n{}", disagreements.len(), mutants.len(), disagreements.join("\n"));
    assert!((mutants.len() / 20..mutants.len() / 2).contains(&accepted.len()), "{} were accepted", accepted.len());
    compile_with_damaged_copies(&folder, accepted.into_iter().step_by(8));
}

/// Whatever passes the verifier must compile. Each class also comes with a byte changed anywhere in its file.
fn compile_with_damaged_copies<'a>(folder: &Path, classes: impl Iterator<Item = &'a [u8]>) {
    let (folder, mut random) = (folder.join("kept"), fastrand::Rng::with_seed(1));
    fs::create_dir(&folder).unwrap();
    for (index, class) in classes.enumerate() {
        for name in [format!("M{index:06}"), format!("Mx{index:05}"), format!("My{index:05}")] {
            let mut bytes = replaced(class, b"Subject", name.as_bytes());
            if !name.starts_with("M0") {
                let place = random.usize(..bytes.len());
                bytes[place] = if random.bool() { random.u8(..) } else { bytes[place].wrapping_add(1) };
            }
            fs::write(folder.join(name + ".class"), bytes).unwrap();
        }
    }
    fs::write(
        folder.join("Run.java"),
        "class Run { public static void main(String[] args) throws Exception {
        for (String name : args) Class.forName(name).getMethods()[0].invoke(null); } }",
    )
    .unwrap();
    compile_java([folder.join("Run.java")], &[], &folder);
    let mut build = javaot();
    build.current_dir(&folder).env("JAVAOT_VERIFY", "1").args("build -cp . --main-class Run --keep M*".split(' '));
    let messages = String::from_utf8_lossy(&succeed(&mut build).stderr).into_owned();
    assert!(
        messages.contains("warning: these classes fail verification") && !messages.contains("\n  M0"),
        "{messages}"
    );
}
