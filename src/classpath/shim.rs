//! The shim's classes, compiled from its sources by the chosen JDK's `javac`.
//!
//! The result is cached as one jar, named by a hash of all that went into it. A jar appears in the cache whole or not
//! at all, so builds may run at once. A cache that cannot be written only costs time.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::jdk::folder_in;
use super::modules::Modules;
use super::{Entry, Jdk, ModuleId, class_in_file, package_of};
use crate::embedded::SHIM_SOURCES;
use crate::problem::problem;

const BASE_MODULE: &str = "java.base";

/// Concatenation through `invokedynamic` cannot run while the JDK boots.
const JAVAC_OPTIONS: [&str; 6] = ["-g", "-XDstringConcat=inline", "-proc:none", "-implicit:none", "-encoding", "UTF-8"];

/// A run this short is over before the optimising compiler or a parallel collector pays.
const JAVAC_VM_OPTIONS: [&str; 3] = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"];

pub(super) struct Shim {
    classes: BTreeMap<String, (Vec<u8>, ModuleId)>,
}

struct Sources {
    /// Paths that start with the module's name, and their contents.
    files: Vec<(String, Cow<'static, [u8]>)>,
    /// What to do about warnings: they stop someone who works on the shim, and never a user.
    lint: &'static [&'static str],
}

impl Shim {
    pub fn open(jdk: &Jdk, modules: &Modules) -> Result<Shim> {
        let sources = Sources::find()?;
        let name = format!("shim-{:032x}", sources.hash(jdk));
        let Some((cache, _lock)) = lock_cache(&name) else {
            return Shim::read(sources.compile(jdk, modules)?.path(), modules);
        };
        let jar = cache.join(name).with_extension("jar");
        if let Ok(shim) = Shim::read(&jar, modules) {
            return Ok(shim);
        }
        let classes = sources.compile(jdk, modules)?;
        // A failure here means that the next build compiles the shim again.
        let _ = store(classes.path(), &cache, &jar);
        Shim::read(classes.path(), modules)
    }

    pub fn class(&self, internal_name: &str) -> Option<(&[u8], ModuleId)> {
        self.classes.get(internal_name).map(|(bytes, module)| (bytes.as_slice(), *module))
    }

    pub fn classes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.classes.iter().map(|(name, (bytes, _))| (name.as_str(), bytes.as_slice()))
    }

    fn read(jar_or_folder: &Path, modules: &Modules) -> Result<Shim> {
        let mut classes = BTreeMap::new();
        for (path, bytes) in files_in(jar_or_folder, ".class")? {
            let (module, file) = split_module(&path);
            if let Some((name, module)) = class_in_file(file).zip(modules.find(module)) {
                classes.insert(name.to_owned(), (bytes, module));
            }
        }
        Ok(Shim { classes })
    }
}

impl Sources {
    /// The folder that `JAVAOT_SHIM` names, or else the embedded sources.
    fn find() -> Result<Sources> {
        let Some(folder) = folder_in("JAVAOT_SHIM") else {
            let files = SHIM_SOURCES.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect();
            return Ok(Sources { files, lint: &["-nowarn"] });
        };
        if !folder.join(BASE_MODULE).is_dir() {
            return Err(problem(
                format!("JAVAOT_SHIM names `{}`, which has no `{BASE_MODULE}` folder", folder.display()),
                "set it to javaot's `java-stdlib-shim` folder, or unset it",
            ));
        }
        let files = files_in(&folder, ".java")?.into_iter().map(|(path, text)| (path, text.into())).collect();
        Ok(Sources { files, lint: &["-Xlint:all", "-Werror"] })
    }

    fn hash(&self, jdk: &Jdk) -> u128 {
        let settings = [jdk.release()].into_iter().chain(JAVAC_OPTIONS).chain(self.lint.iter().copied());
        let files = self.files.iter().flat_map(|(path, text)| [path.as_bytes(), text]);
        let mut hash = Xxh3::new();
        for part in settings.map(str::as_bytes).chain(files) {
            hash.update(&part.len().to_le_bytes());
            hash.update(part);
        }
        hash.digest128()
    }

    /// Returns a folder with a folder of classes for each module. Patches for modules that the JDK lacks are left out.
    fn compile(&self, jdk: &Jdk, modules: &Modules) -> Result<tempfile::TempDir> {
        let (work, classes) = (temporary_folder()?, temporary_folder()?);
        let mut javac = Command::new(jdk.tool("javac"));
        javac.args(JAVAC_VM_OPTIONS).args(JAVAC_OPTIONS).args(self.lint).arg("-d").arg(classes.path());
        javac.current_dir(work.path()).env_remove("JAVA_TOOL_OPTIONS").env_remove("JDK_JAVAC_OPTIONS");
        // javac patches several modules at once only in its multi-module mode, which this option turns on.
        fs::create_dir(work.path().join("empty"))?;
        javac.args(["--module-source-path", "empty"]);

        let base = modules.get(modules.find(BASE_MODULE).context("the JDK has no base module")?);
        let mut base_packages: BTreeSet<&str> = base.packages.iter().map(String::as_str).collect();
        let mut patched = BTreeSet::new();
        for (path, text) in &self.files {
            let (module, file) = split_module(path);
            if modules.find(module).is_none() {
                continue;
            }
            if module == BASE_MODULE {
                base_packages.insert(package_of(file));
            }
            patched.insert(module);
            fs::create_dir_all(work.path().join(package_of(path)))?;
            fs::write(work.path().join(path), text).context("cannot unpack the shim's sources")?;
            javac.arg(path);
        }
        javac.args(patched.iter().map(|module| format!("--patch-module={module}={module}")));
        patched.remove(BASE_MODULE);
        if !patched.is_empty() {
            let others = Vec::from_iter(patched).join(",");
            let export = |package: &str| format!("--add-exports={BASE_MODULE}/{}={others}", package.replace('/', "."));
            javac.args(base_packages.into_iter().map(export));
        }

        let help = format!("use an unmodified JDK, or check that `{}` works", jdk.tool("javac").display());
        let output = javac.output().map_err(|error| problem(format!("cannot run javac: {error}"), &help))?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            return Err(problem(
                format!("javac rejected javaot's patches for the JDK:\n{}", messages.trim_end()),
                help,
            ));
        }
        Ok(classes)
    }
}

pub(super) fn temporary_folder() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|error| {
        problem(format!("cannot make a temporary folder: {error}"), "set TMPDIR to a folder that you can write to")
    })
}

fn split_module(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or(("", path))
}

fn files_in(jar_or_folder: &Path, suffix: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let entry = Entry::open(jar_or_folder)?;
    let names = entry.names().into_iter().filter(|name| name.ends_with(suffix));
    names.map(|name| Ok((name.to_owned(), entry.read(name)?.with_context(|| format!("`{name}` vanished"))?))).collect()
}

/// Where javaot keeps what it can make again, if the user has such a place.
pub fn cache_folder() -> Option<PathBuf> {
    Some(folder_in("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("javaot"))
}

/// The cache folder, and a lock that keeps other builds from making the same file meanwhile.
pub(super) fn lock_cache(name: &str) -> Option<(PathBuf, Option<File>)> {
    let cache = cache_folder()?;
    fs::create_dir_all(&cache).ok()?;
    let lock = File::create(cache.join(name).with_extension("lock")).ok().filter(|file| file.lock().is_ok());
    Some((cache, lock))
}

fn store(classes: &Path, cache: &Path, jar: &Path) -> Result<()> {
    let mut writer = ZipWriter::new(tempfile::NamedTempFile::new_in(cache)?);
    for (name, bytes) in files_in(classes, ".class")? {
        writer.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        writer.write_all(&bytes)?;
    }
    writer.finish()?.persist(jar)?;
    Ok(())
}
