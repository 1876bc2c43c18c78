//! What the integration tests share: the JDK, scratch folders and jars.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use javaot::classpath::Jdk;

pub static JDK: LazyLock<Jdk> = LazyLock::new(|| Jdk::find(None).unwrap());

/// An empty folder under `target/tmp`. It outlives the test, so that a failure can be looked into.
pub fn scratch(name: &str) -> PathBuf {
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
