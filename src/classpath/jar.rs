//! The files of a jar, or of a folder inside one.
//!
//! A multi-release jar shows each file in the version that the JDK would choose. What a jar claims to unpack to is
//! checked against the limits when it is opened, and nothing is unpacked past its claim.

use std::io::{Cursor, Read};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{JAVA_VERSION, Manifest};
use crate::problem::problem;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The lowest version folder that `java.util.jar.JarFile` looks in.
const BASE_VERSION: u32 = 8;

const MOST_FILES: usize = 1_000_000;
const MOST_UNPACKED_BYTES: u128 = 2 << 30;

pub struct Jar {
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each name's position in the archive.
    files: IndexMap<String, usize, FxBuildHasher>,
    pub manifest: Option<Manifest>,
}

impl Jar {
    /// An error that is no [`crate::problem::Problem`] means that the bytes are damaged.
    pub fn open(bytes: Vec<u8>) -> Result<Jar> {
        let archive = ZipArchive::new(Cursor::new(Arc::from(bytes)))?;
        check_limits(&archive)?;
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

    /// In the jar's own order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(&position) = self.files.get(name) else { return Ok(None) };
        // A clone shares the bytes and the index, and gives this thread a cursor of its own.
        let mut archive = self.archive.clone();
        let mut unpack = || {
            let file = archive.by_index(position)?;
            // Class files stay in memory, spare room and all.
            let (claimed, mut bytes) = (file.size(), Vec::with_capacity(file.size() as usize));
            ensure!(
                file.take(claimed + 1).read_to_end(&mut bytes)? as u64 == claimed,
                "its size is not as the jar says"
            );
            Ok(Some(bytes))
        };
        unpack().with_context(|| format!("cannot unpack `{name}`"))
    }

    pub fn copy_deflated(&self, name: &str, writer: &mut ZipWriter<Cursor<Vec<u8>>>) -> Result<bool> {
        let Some(&position) = self.files.get(name) else { return Ok(false) };
        let mut archive = self.archive.clone();
        let file = archive.by_index_raw(position)?;
        let fits =
            file.compression() == CompressionMethod::Deflated && name.is_ascii() && file.name_raw() == name.as_bytes();
        if fits {
            writer.raw_copy_file_touch(file, Default::default(), None)?;
        }
        Ok(fits)
    }

    /// Moves the files below a folder to a jar of their own, which has the same manifest.
    pub fn split_off(&mut self, folder: &str) -> Jar {
        let moved = self.files.extract_if(.., |name, _| name.starts_with(folder));
        let files = moved.map(|(name, position)| (name[folder.len()..].to_owned(), position));
        let files = files.filter(|(name, _)| !name.is_empty()).collect();
        Jar { archive: self.archive.clone(), files, manifest: self.manifest.clone() }
    }
}

fn check_limits(archive: &ZipArchive<Cursor<Arc<[u8]>>>) -> Result<()> {
    let (mut archive, mut size) = (archive.clone(), 0);
    let cause = if archive.len() > MOST_FILES {
        format!("it has {} files, and the limit is {MOST_FILES}", archive.len())
    } else {
        for index in 0..archive.len() {
            size += u128::from(archive.by_index_raw(index)?.size());
        }
        if size <= MOST_UNPACKED_BYTES {
            return Ok(());
        }
        format!("it unpacks to {} MiB, and the limit is {} MiB", size >> 20, MOST_UNPACKED_BYTES >> 20)
    };
    Err(problem(cause, "keep large data in files beside the executable"))
}
