//! Jars as people really have them, input beyond the limits or just within them, and initialisers with effects.

use std::fs;
use std::io::{Cursor, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use javaot::classpath::ClassPath;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::faults::after;
use crate::support::{JDK, compile_java, javaot, scratch, succeed, write_jar};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

fn zipped(options: SimpleFileOptions, files: &[(&str, &str)]) -> Vec<u8> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        jar.start_file(*name, options).unwrap();
        jar.write_all(contents.as_bytes()).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

pub fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(old) {
            bytes[start..start + old.len()].copy_from_slice(new);
        }
    }
    bytes
}

/// A folder with the classes of a source that has a class `Main`.
pub fn compiled(name: &str, source: &str) -> PathBuf {
    let folder = scratch(name);
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder);
    folder
}

pub fn build(folder: &Path, words: &str) -> Command {
    let mut command = javaot();
    command.current_dir(folder).args(["build", "-o", "app"]).args(words.split(' '));
    command
}

fn run(folder: &Path, arguments: &[&str]) -> String {
    String::from_utf8(succeed(Command::new(folder.join("app")).args(arguments)).stdout).unwrap()
}

#[test]
fn every_form_of_a_jar_reads_as_the_clean_one() {
    let (plain, class) = (SimpleFileOptions::default(), ("p/Main.class", "wanted"));
    let manifest = (MANIFEST, "Main-Class: p.Main\n");
    let clean = zipped(plain, &[manifest, class]);
    let forms = [
        ("zip64", zipped(plain.large_file(true), &[manifest, class])),
        ("stored", zipped(plain.compression_method(CompressionMethod::Stored), &[manifest, class])),
        ("script", [b"#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n", &clean[..]].concat()),
        ("twice", replaced(&zipped(plain, &[manifest, ("p/Maim.class", "earlier"), class]), b"Maim", b"Main")),
        ("wrapped", zipped(plain, &[(MANIFEST, "Manifest-Version: 1.0\r\nMain-Class: p.\r\n Main\r\n\r\n"), class])),
        ("notepad", zipped(plain, &[(MANIFEST, "\u{feff}Main-Class: p.Main "), class])),
        ("crème brûlée, 100%", clean),
    ];
    let folder = scratch("odd-jars");
    for (name, bytes) in forms {
        let jar = folder.join(format!("{name}.jar"));
        fs::write(&jar, bytes).unwrap();
        let class_path = ClassPath::open(&JDK, &[jar]).unwrap();
        assert_eq!(class_path.main_class().as_deref(), Some("p.Main"), "{name}");
        assert_eq!(*class_path.find_class("p/Main").unwrap().unwrap().0, *b"wanted", "{name}");
    }
}

#[test]
fn the_nested_jars_of_spring_boot_are_its_class_path() {
    let source = "class Library { static String name() { return \"library\"; } }
        class Main { public static void main(String[] args) throws Exception {
            for (var url : java.util.Collections.list(Main.class.getClassLoader().getResources(\"note.txt\"))) {
                System.out.println(Library.name() + new String(url.openStream().readAllBytes())); } } }";
    let folder = compiled("odd-boot", source);
    let read = |name: &str| fs::read(folder.join(name)).unwrap();
    write_jar(folder.join("library.jar"), &[("Library.class", read("Library.class")), ("note.txt", " second".into())]);
    let manifest = "Main-Class: org.springframework.boot.loader.launch.JarLauncher\nStart-Class: Main\n";
    let files = [
        (MANIFEST, manifest.into()),
        ("BOOT-INF/lib/library.jar", read("library.jar")),
        ("BOOT-INF/classes/Main.class", read("Main.class")),
        ("BOOT-INF/classes/note.txt", " first".into()),
    ];
    write_jar(folder.join("boot.jar"), &files);
    succeed(&mut build(&folder, "-O0 boot.jar"));
    assert_eq!(run(&folder, &[]), "library first\nlibrary second\n");
}

/// The class file of an empty class, with one attribute.
fn empty_class(name: &str, superclass: &str, attribute: &str, contents: &[u8]) -> Vec<u8> {
    let mut file = vec![0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52, 0, 6, 7, 0, 3, 7, 0, 4];
    for text in [name, superclass, attribute] {
        file.extend([&[1, 0, text.len() as u8], text.as_bytes()].concat());
    }
    // Flags, this class, its superclass, no interfaces, fields or methods, and the attribute's name.
    file.extend([0x21, 1, 2, 0, 0, 0, 1, 5].into_iter().flat_map(u16::to_be_bytes));
    [&file, &(contents.len() as u32).to_be_bytes()[..], contents].concat()
}

#[test]
fn input_over_a_limit_is_refused_quickly_and_in_little_memory() {
    let folder = scratch("odd-limits");
    let name = |depth: usize| if depth == 0 { "Main".to_owned() } else { format!("C{depth}") };
    let deep: Vec<_> =
        (0..20_000).map(|at| (name(at) + ".class", empty_class(&name(at), &name(at + 1), "X", &[]))).collect();
    write_jar(folder.join("deep.jar"), &deep.iter().map(|(name, bytes)| (&name[..], bytes)).collect::<Vec<_>>());
    let nested = [&[0, 1, 0, 3, 0, 1, 0, 3][..], &[b'[', 0, 1].repeat(1_000_000)].concat();
    let annotated = empty_class("Main", "java/lang/Object", "RuntimeVisibleAnnotations", &nested);
    write_jar(folder.join("annotated.jar"), &[("Main.class", annotated)]);
    let honest = zipped(SimpleFileOptions::default(), &[("Main.class", &"\0".repeat(0x12_3456))]);
    for (name, size) in [("bomb.jar", 0xf000_0000u32), ("liar.jar", 100)] {
        fs::write(folder.join(name), replaced(&honest, &0x12_3456u32.to_le_bytes(), &size.to_le_bytes())).unwrap();
    }
    for (jar, cause) in [
        ("deep.jar", "is in a hierarchy of more than 1000 supertypes"),
        ("annotated.jar", "the class `Main` has more than 65536 bytes of annotations"),
        ("bomb.jar", "cannot use `bomb.jar`: it unpacks to 3840 MiB, and the limit is 2048 MiB"),
        ("liar.jar", "cannot unpack `Main.class`"),
    ] {
        let command = build(&folder, &format!("--main-class Main -j2 {jar}"));
        let output = after("ulimit -d 2000000; ulimit -t 60", &command).output().unwrap();
        let (status, messages) = (output.status, String::from_utf8(output.stderr).unwrap());
        assert!(status.code() == Some(1) && messages.contains(cause), "{jar}: {status}\n{messages}");
    }
}

#[test]
fn the_largest_methods_compile() {
    let branches: String = (0..3600).map(|at| format!("if (x > {}) x = x * 31 + a[i];\n", at * 9)).collect();
    let cases: String = (0..4)
        .map(|group| {
            let keys: Vec<_> = (0..2500).map(|key| (4 * key + group).to_string()).collect();
            format!("case {} -> {group};\n", keys.join(", "))
        })
        .collect();
    let source = format!(
        "class Main {{
            static int branches(int x, int[] a, int i) {{ {branches} return x; }}
            static int cases(int x) {{ return switch (x) {{ {cases} default -> -1; }}; }}
            public static void main(String[] args) {{
                for (int x = -1; x < 10_002; x += 1667) System.out.println(cases(x) + branches(x, new int[] {{x}}, args.length));
            }}
        }}"
    );
    let folder = compiled("odd-large", &source);
    succeed(&mut build(&folder, "-cp . --main-class Main"));
    let expected = succeed(Command::new(JDK.tool("java")).current_dir(&folder).arg("Main")).stdout;
    assert_eq!(run(&folder, &[]).as_bytes(), expected);
}

#[test]
fn a_hundred_thousand_classes_compile_in_little_memory() {
    let source = "class Main { public static void main(String[] args) throws Exception {
        System.out.print(Class.forName(args[0]).getSuperclass().getName()); } }";
    let folder = compiled("odd-many", source);
    let name =
        |number: u32| if number == 0 { "java/lang/Object".to_owned() } else { format!("p{}/C{number}", number % 100) };
    let class = |number| (name(number) + ".class", empty_class(&name(number), &name(number / 10), "X", &[]));
    let classes: Vec<_> = (1..=100_000).map(class).collect();
    write_jar(folder.join("many.jar"), &classes.iter().map(|(name, bytes)| (&name[..], bytes)).collect::<Vec<_>>());
    succeed(&mut after(
        "ulimit -d 3000000; ulimit -t 300",
        &build(&folder, "-cp .:many.jar --main-class Main -O0 -j2"),
    ));
    assert_eq!(run(&folder, &["p65.C98765"]), "p76.C9876");
}

#[test]
fn a_build_has_no_effects_and_leaves_no_trace_of_its_machine() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let source =
        "class Writes { static { try { new java.io.FileOutputStream(\"written\").close(); } catch (Exception e) {} } }
        class Connects { static { try { new java.net.Socket(\"127.0.0.1\", PORT).close(); } catch (Exception e) {} } }
        class Spins { static long turns; static { while (turns >= 0) turns ^= 1; } }
        class Reads { static final String ALL = System.getenv(\"SECRET\") + System.getProperty(\"user.dir\"); }
        class Asks { static final String WHO = System.getProperty(\"user.name\") + System.getProperty(\"user.home\"); }
        class Main { public static void main(String[] args) {
            if (args.length > 0) System.out.println(new Writes() + Asks.WHO + new Connects() + new Spins());
            System.out.println(Reads.ALL.startsWith(\"null\")); } }";
    let folder = compiled("odd-effects", &source.replace("PORT", &listener.local_addr().unwrap().port().to_string()));
    let mut command = build(&folder, "-O0 --main-class Main -cp");
    succeed(command.arg(&folder).envs(["SECRET", "USER", "LOGNAME"].map(|name| (name, "classified"))));

    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && !folder.join("written").exists());
    assert_eq!(run(&folder, &[]), "true\n");
    let executable = String::from_utf8_lossy(&fs::read(folder.join("app")).unwrap()).into_owned();
    let dependencies = Path::new(env!("CARGO_HOME"));
    for trace in
        [Path::new("classified"), Path::new("odd-effects"), crate::support::project(), JDK.home(), dependencies]
    {
        assert!(!executable.contains(trace.to_str().unwrap()), "the executable holds {trace:?}");
    }
}
