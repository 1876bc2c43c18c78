//! One jar or folder of the class path, as a set of named files.

use std::fs;
use std::io::Cursor;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipWriter;

use super::jar::Jar;
use super::{Manifest, spring_boot};
use crate::problem::{Problem, problem};

pub struct Entry {
    path: PathBuf,
    contents: Contents,
}

enum Contents {
    /// The names in a folder are listed only if someone asks for them.
    Folder(OnceLock<Vec<String>>),
    Jar(Jar),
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

    /// Takes out the entries that lie inside this one.
    pub(super) fn take_nested(&mut self) -> Result<Vec<Entry>> {
        let Contents::Jar(jar) = &mut self.contents else { return Ok(Vec::new()) };
        let nested = spring_boot::take_nested(jar).map_err(|error| damaged(&self.path, &error))?;
        Ok(nested
            .into_iter()
            .map(|(name, jar)| Entry { path: self.path.join(name), contents: Contents::Jar(jar) })
            .collect())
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
            Contents::Jar(jar) => jar.names().collect(),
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
        jar.copy_deflated(name, writer)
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
    if let Some(Problem { help, .. }) = error.downcast_ref() {
        return problem(format!("cannot use `{}`: {error:#}", path.display()), help);
    }
    problem(format!("`{}` is damaged or is not a jar: {error:#}", path.display()), "build or download it again")
}
