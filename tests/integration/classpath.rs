//! Finding classes in jars, folders and the JDK.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use javaot::classpath::{ClassPath, Origin};

use crate::support::{JDK, scratch, write_jar};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

fn text_of(class_path: &ClassPath, class: &str) -> Option<String> {
    class_path.find_class(class).unwrap().map(|(bytes, _)| String::from_utf8(bytes.into_owned()).unwrap())
}

#[test]
fn resolves_the_modules_that_java_does() {
    let output = Command::new(JDK.tool("java")).args(["--show-module-resolution", "-version"]).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let expected: BTreeSet<&str> = report.lines().filter_map(|line| line.rsplit_once("jrt:/")?.1.into()).collect();
    let class_path = ClassPath::open(&JDK, &[]).unwrap();
    assert_eq!(class_path.modules().map(|(_, module)| module.name.as_str()).collect::<BTreeSet<_>>(), expected);

    let with_tool = ClassPath::open_with_module(&JDK, &[], Some("jdk.jcmd")).unwrap();
    assert!(class_path.find_class("sun/tools/jps/Jps").unwrap().is_none());
    assert!(with_tool.find_class("sun/tools/jps/Jps").unwrap().is_some());
}

#[test]
fn lists_the_jdk_and_the_shim() {
    let class_path = ClassPath::open(&JDK, &[]).unwrap();
    let base = class_path.find_module("java.base").unwrap();
    assert_eq!(class_path.find_class("java/lang/String").unwrap().unwrap().1, Origin::Jdk(base));
    assert_eq!(class_path.find_class("javaot/patch/Patches").unwrap().unwrap().1, Origin::Shim(base));
    assert!(class_path.jdk_classes(base).any(|name| name == "java/util/Map$Entry"));
    assert!(class_path.jdk_resources(base).any(|name| name == "java/lang/uniName.dat"));
}

#[test]
fn the_jdk_owns_its_packages_and_the_first_entry_wins() {
    let folder = scratch("classpath-order");
    let jar = write_jar(folder.join("a.jar"), &[("java/util/Mine.class", "hidden"), ("p/A.class", "jar")]);
    fs::create_dir_all(folder.join("classes/p")).unwrap();
    fs::write(folder.join("classes/p/A.class"), "folder").unwrap();
    fs::write(folder.join("classes/p/B.class"), "folder").unwrap();
    let class_path = ClassPath::open(&JDK, &[jar, folder.join("classes")]).unwrap();
    assert_eq!(text_of(&class_path, "java/util/Mine"), None);
    assert_eq!(text_of(&class_path, "p/A").unwrap(), "jar");
    assert_eq!(text_of(&class_path, "p/B").unwrap(), "folder");
    assert_eq!(text_of(&class_path, "../classes/p/B"), None);
    assert_eq!(class_path.application_classes(), ["p/A", "p/B"]);
}

#[test]
fn follows_manifests_depth_first_and_past_missing_jars() {
    let folder = scratch("classpath-manifests");
    let app = write_jar(folder.join("app.jar"), &[(MANIFEST, "Main-Class: p.Main\nClass-Path: no.jar lib/a.jar\n")]);
    write_jar(folder.join("lib/a.jar"), &[(MANIFEST, "Class-Path: ../app.jar b%20c.jar\n")]);
    write_jar(folder.join("lib/b c.jar"), &[("A.class", "")]);
    let last = write_jar(folder.join("last.jar"), &[("A.class", "")]);
    let class_path = ClassPath::open(&JDK, &[app, last]).unwrap();
    let names: Vec<_> = class_path.entries().map(|(_, entry)| entry.path().file_name().unwrap()).collect();
    assert_eq!(names, ["app.jar", "a.jar", "b c.jar", "last.jar"]);
    assert_eq!(class_path.main_class().unwrap(), "p.Main");
}

#[test]
fn takes_the_newest_version_that_fits_only_from_a_multi_release_jar() {
    let folder = scratch("classpath-versions");
    for (flag, expected, classes) in [("true", "21", &["A", "B"][..]), ("false", "base", &["A"])] {
        let manifest = format!("Multi-Release: {flag}\n");
        let files = [
            (MANIFEST, manifest.as_str()),
            ("META-INF/versions/21/A.class", "21"),
            ("META-INF/versions/9/A.class", "9"),
            ("META-INF/versions/26/A.class", "26"),
            ("META-INF/versions/11/B.class", "11"),
            ("A.class", "base"),
        ];
        let class_path = ClassPath::open(&JDK, &[write_jar(folder.join("a.jar"), &files)]).unwrap();
        assert_eq!(text_of(&class_path, "A").unwrap(), expected);
        assert_eq!(class_path.application_classes(), classes);
    }
}
