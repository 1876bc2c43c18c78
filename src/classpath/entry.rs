//! One jar or folder of the class path, as a set of named files.
//!
//! A multi-release jar shows each file in the version that the JDK would choose.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use walkdir::WalkDir;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{JAVA_VERSION, Manifest};
use crate::problem::problem;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The lowest version folder that `java.util.jar.JarFile` looks in.
const BASE_VERSION: u32 = 8;

pub struct Entry {
    path: PathBuf,
    contents: Contents,
}

enum Contents {
    /// The names in a folder are listed only if someone asks for them.
    Folder(OnceLock<Vec<String>>),
    Jar(Jar),
}

struct Jar {
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each name's position in the archive.
    files: IndexMap<String, usize, FxBuildHasher>,
    manifest: Option<Manifest>,
}

impl Entry {
    pub(super) fn open(path: &Path) -> Result<Entry> {
        let contents = if path.is_dir() {
            Contents::Folder(OnceLock::new())
        } else {
            let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
            Contents::Jar(Jar::open(bytes).map_err(|error| damaged(path, &error))?)
        };
        Ok(Entry { path: path.to_owned(), contents })
    }

    /// The path as the user or a manifest gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_jar(&self) -> bool {
        matches!(self.contents, Contents::Jar(_))
    }

    /// As under `java`, only a jar has a manifest.
    pub fn manifest(&self) -> Option<&Manifest> {
        match &self.contents {
            Contents::Folder(_) => None,
            Contents::Jar(jar) => jar.manifest.as_ref(),
        }
    }

    /// The names of all classes, resources and folders: in a jar's own order, or sorted. A folder's ends with `/`.
    pub fn names(&self) -> Vec<&str> {
        match &self.contents {
            Contents::Folder(names) => names.get_or_init(|| list(&self.path)).iter().map(String::as_str).collect(),
            Contents::Jar(jar) => jar.files.keys().map(String::as_str).collect(),
        }
    }

    /// The bytes of the file `name`, if the entry has one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match &self.contents {
            Contents::Folder(_) => {
                let path = self.path.join(name);
                let stays_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
                if !stays_inside || !path.is_file() {
                    return Ok(None);
                }
                fs::read(&path).map(Some).map_err(|error| unreadable(&path, &error))
            }
            Contents::Jar(jar) => jar.read(name).map_err(|error| damaged(&self.path, &error)),
        }
    }

    /// Adds the file to an archive without packing it anew, if this entry is a jar that holds it deflated.
    pub fn copy_deflated(&self, name: &str, writer: &mut ZipWriter<Cursor<Vec<u8>>>) -> Result<bool> {
        let Contents::Jar(jar) = &self.contents else { return Ok(false) };
        let Some(&position) = jar.files.get(name) else { return Ok(false) };
        let mut archive = jar.archive.clone();
        let file = archive.by_index_raw(position)?;
        let fits =
            file.compression() == CompressionMethod::Deflated && name.is_ascii() && file.name_raw() == name.as_bytes();
        if fits {
            writer.raw_copy_file_touch(file, Default::default(), None)?;
        }
        Ok(fits)
    }
}

impl Jar {
    fn open(bytes: Vec<u8>) -> Result<Jar> {
        let archive = ZipArchive::new(Cursor::new(Arc::from(bytes)))?;
        // Names in a jar are UTF-8, whatever the zip format's flag says.
        let files = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned()).zip(0..).collect();
        let mut jar = Jar { archive, files, manifest: None };
        if let Some(name) = jar.files.keys().rfind(|name| name.eq_ignore_ascii_case(MANIFEST)) {
            jar.manifest = jar.read(name)?.as_deref().map(Manifest::parse).transpose()?;
        }
        if jar.manifest.as_ref().is_some_and(Manifest::is_multi_release) {
            jar.choose_versions();
        }
        Ok(jar)
    }

    fn choose_versions(&mut self) {
        let versioned = self.files.iter().filter_map(|(name, &position)| {
            let (version, name) = name.strip_prefix("META-INF/versions/")?.split_once('/')?;
            let version = version.parse().ok().filter(|version| (BASE_VERSION..=JAVA_VERSION).contains(version))?;
            (!name.is_empty() && !name.starts_with("META-INF/")).then(|| (version, name.to_owned(), position))
        });
        let mut versioned: Vec<_> = versioned.collect();
        versioned.sort();
        self.files.extend(versioned.into_iter().map(|(_, name, position)| (name, position)));
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(&position) = self.files.get(name) else { return Ok(None) };
        // A clone shares the bytes and the index, and gives this thread a cursor of its own.
        let mut archive = self.archive.clone();
        let mut bytes = Vec::new();
        let read = archive.by_index(position).and_then(|mut file| {
            // Class files stay in memory, spare room and all. The size is only the jar's claim, hence the bound.
            bytes.reserve_exact(file.size().min(1 << 20) as usize);
            Ok(file.read_to_end(&mut bytes)?)
        });
        read.with_context(|| format!("cannot unpack `{name}`"))?;
        Ok(Some(bytes))
    }
}

/// Passes over what a class loader could not reach either: unreadable folders, loops of links, names that aren't text.
fn list(folder: &Path) -> Vec<String> {
    let files = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter().flatten();
    let name_of = |file: walkdir::DirEntry| {
        let name = file.path().strip_prefix(folder).ok()?.to_str()?;
        Some(if file.file_type().is_dir() { format!("{name}/") } else { name.to_owned() })
    };
    files.filter_map(name_of).collect()
}

fn unreadable(path: &Path, error: &std::io::Error) -> anyhow::Error {
    problem(format!("cannot read `{}`: {error}", path.display()), "check the file's permissions")
}

fn damaged(path: &Path, error: &anyhow::Error) -> anyhow::Error {
    problem(format!("`{}` is damaged or is not a jar: {error:#}", path.display()), "build or download it again")
}
