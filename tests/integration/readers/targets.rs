//! For each reader of users' files, a function that takes any bytes as far as they go, and says whether they were
//! accepted. None may panic.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use javaot::classpath::{ClassPath, Jdk, Manifest, native_image};
use javaot::model::class_data::Section;
use javaot::model::{ClassId, NullMessages, Program};
use javaot::opt::Replay;
use javaot::profile::{self, hotspot::Observed};
use tempfile::TempDir;

pub type Target = fn(&[u8]) -> bool;

pub const TARGETS: [(&str, Target); 7] = [
    ("class_model", class_model),
    ("verifier", verifier),
    ("manifest", manifest),
    ("profile", profile),
    ("replay", replay),
    ("hotspot_replay", hotspot_replay),
    ("metadata", metadata),
];

/// The name that the class files have. Each that is loaded gets another of the same length.
const SUBJECT: &str = "Subject";

/// It is the class path, and holds the file that a reader is given.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let classpath = ClassPath::open(&Jdk::find(None).unwrap(), &[FOLDER.path().to_owned()]).unwrap();
    Program::new(Box::leak(Box::new(classpath))).unwrap()
});

fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&[PathBuf]) -> T) -> T {
    let path = FOLDER.path().join(name);
    fs::write(&path, bytes).unwrap();
    let result = read(std::slice::from_ref(&path));
    fs::remove_file(path).unwrap();
    result
}

fn load_renamed(bytes: &[u8]) -> Option<ClassId> {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (name, mut bytes) = (format!("S{:06x}", COUNT.fetch_add(1, Relaxed)), bytes.to_vec());
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(SUBJECT.as_bytes()) {
            bytes[start..][..SUBJECT.len()].copy_from_slice(name.as_bytes());
        }
    }
    with_file(&format!("{name}.class"), &bytes, |_| PROGRAM.load(&name).ok())
}

fn class_model(bytes: &[u8]) -> bool {
    let (program, Some(class)) = (&*PROGRAM, load_renamed(bytes)) else { return false };
    for section in Section::ALL {
        program.class_data(class, section, &|_| true);
    }
    program.lambda_sites(class);
    for &method in &program.class(class).methods {
        program.bytecode_hash(method);
        let positions = program.code(method).map_or(&[][..], |code| &code.positions);
        if let Some(messages) = NullMessages::of(program, method) {
            positions.iter().for_each(|position| _ = messages.at(position.bytecode_index));
        }
    }
    true
}

fn verifier(bytes: &[u8]) -> bool {
    load_renamed(bytes).is_some_and(|class| PROGRAM.check_verified(class).is_ok())
}

fn manifest(bytes: &[u8]) -> bool {
    Manifest::parse(bytes).map(|manifest| (manifest.is_multi_release(), manifest.section("a/").is_some())).is_ok()
}

fn profile(bytes: &[u8]) -> bool {
    let Ok(read) = with_file("profile", bytes, profile::read) else { return false };
    profile::show(&read, "", 5);
    assert_eq!(with_file("profile", read.to_string().as_bytes(), profile::read).unwrap(), read);
    true
}

fn replay(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).parse::<Replay>().map(|replay| replay.to_string()).is_ok()
}

fn hotspot_replay(bytes: &[u8]) -> bool {
    with_file("replay", bytes, Observed::in_replay_files).map(|observed| observed.into_profile(&PROGRAM)).is_ok()
}

fn metadata(bytes: &[u8]) -> bool {
    let Ok(declarations) = native_image::parse(bytes) else { return false };
    declarations.iter().for_each(|declaration| _ = PROGRAM.load(&declaration.class));
    true
}
