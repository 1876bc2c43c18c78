//! Finds the bytes of classes and resources: in the JDK's modules, the shim, and the application's jars and folders.
//!
//! Look-ups answer as the JVM's built-in class loaders would. A package of a resolved module belongs to that module
//! alone, and among class-path entries the first wins. Nothing here links or checks a class.

mod entry;
mod jar;
mod jdk;
mod locale_data;
mod manifest;
mod modules;
pub mod native_image;
mod shim;
mod spring_boot;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

pub use entry::Entry;
pub use jdk::{JAVA_VERSION, Jdk};
pub use locale_data::LocaleData;
pub use manifest::{Attributes, Manifest};
use modules::Modules;
pub use modules::{Module, PackageAccess};
use shim::Shim;
pub use shim::cache_folder;

use crate::problem::problem;

/// A resolved module of the JDK.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(u32);
entity_impl!(ModuleId, "module");

/// A jar or folder; ids follow the order of the class path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(u32);
entity_impl!(EntryId, "entry");

/// Where a class was found.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Origin {
    Jdk(ModuleId),
    Shim(ModuleId),
    Application(EntryId),
}

pub struct ClassPath {
    pub jdk: Jdk,
    modules: Modules,
    shim: Shim,
    entries: PrimaryMap<EntryId, Entry>,
}

impl ClassPath {
    /// Opens the JDK, the shim, and `entries` with everything that their manifests add.
    pub fn open(jdk: &Jdk, entries: &[PathBuf]) -> Result<ClassPath> {
        ClassPath::open_with_module(jdk, entries, None)
    }

    /// As [`ClassPath::open`], and resolves `main_module` even if `java` would not do so by default.
    pub fn open_with_module(jdk: &Jdk, paths: &[PathBuf], main_module: Option<&str>) -> Result<ClassPath> {
        let mut entries = PrimaryMap::new();
        let mut seen = FxHashSet::default();
        for path in paths {
            add_entry(path, &mut entries, &mut seen)?;
        }
        let modules = Modules::open(jdk, main_module)?;
        let shim = Shim::open(jdk, &modules)?;
        Ok(ClassPath { jdk: jdk.clone(), modules, shim, entries })
    }

    /// The class file for an internal name such as `java/lang/String`.
    pub fn find_class(&self, internal_name: &str) -> Result<Option<(Cow<'_, [u8]>, Origin)>> {
        if let Some((bytes, module)) = self.shim.class(internal_name) {
            return Ok(Some((Cow::Borrowed(bytes), Origin::Shim(module))));
        }
        let file = format!("{internal_name}.class");
        if let Some(module) = self.module_of_package(package_of(internal_name)) {
            return Ok(self.jdk_resource(module, &file)?.map(|bytes| (bytes, Origin::Jdk(module))));
        }
        for (id, entry) in &self.entries {
            if let Some(bytes) = entry.read(&file)? {
                return Ok(Some((Cow::Owned(bytes), Origin::Application(id))));
            }
        }
        Ok(None)
    }

    /// The internal name and class file of each class of the shim, sorted by name.
    pub fn shim_classes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.shim.classes()
    }

    /// The internal names of the application's classes in class-path order, less those that the JDK hides.
    pub fn application_classes(&self) -> Vec<String> {
        let files = self.entries.values().flat_map(Entry::names).filter(|file| !file.starts_with("META-INF/"));
        let classes = files.filter_map(class_in_file).filter(|name| self.module_of_package(package_of(name)).is_none());
        classes.collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect()
    }

    /// The jars and folders in search order.
    pub fn entries(&self) -> impl Iterator<Item = (EntryId, &Entry)> {
        self.entries.iter()
    }

    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id]
    }

    /// The binary name that the first entry's manifest gives as `Main-Class`.
    pub fn main_class(&self) -> Option<String> {
        let manifest = self.entries.values().next()?.manifest()?;
        Some(spring_boot::start_class(manifest).or(manifest.main.get("Main-Class"))?.trim().replace('/', "."))
    }

    /// The resolved modules, sorted by name.
    pub fn modules(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        self.modules.iter()
    }

    pub fn module(&self, id: ModuleId) -> &Module {
        self.modules.get(id)
    }

    pub fn module_name(&self, id: ModuleId) -> &str {
        &self.module(id).name
    }

    pub fn find_module(&self, name: &str) -> Option<ModuleId> {
        self.modules.find(name)
    }

    /// The resolved module that holds a package such as `java/lang`.
    pub fn module_of_package(&self, package: &str) -> Option<ModuleId> {
        self.modules.of_package(package)
    }

    /// A class file or resource of a module, by a path such as `java/lang/uniName.dat`.
    pub fn jdk_resource(&self, module: ModuleId, path: &str) -> Result<Option<Cow<'_, [u8]>>> {
        self.modules.read(module, path)
    }

    /// The internal names of a module's classes, sorted. The first listing reads the JDK's whole index.
    pub fn jdk_classes(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        self.modules.files(module).filter_map(class_in_file)
    }

    /// The paths of a module's files other than class files, sorted.
    pub fn jdk_resources(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        self.modules.files(module).filter(|file| !file.ends_with(".class"))
    }
}

/// Adds an entry and then, depth first, those of its `Class-Path`, where `java` passes over any that are missing.
fn add_entry(path: &Path, entries: &mut PrimaryMap<EntryId, Entry>, seen: &mut FxHashSet<PathBuf>) -> Result<()> {
    let real_path = path.canonicalize().map_err(|error| {
        problem(format!("cannot open `{}`: {error}", path.display()), "check the path, or build the jar first")
    })?;
    if !seen.insert(real_path.clone()) {
        return Ok(());
    }
    let mut entry = Entry::open(path)?;
    let folder = real_path.parent().unwrap_or(&real_path);
    let referenced = entry.manifest().map(|manifest| manifest.class_path(folder)).unwrap_or_default();
    let nested = entry.take_nested()?;
    [entry].into_iter().chain(nested).for_each(|entry| _ = entries.push(entry));
    referenced.iter().filter(|path| path.exists()).try_for_each(|path| add_entry(path, entries, seen))
}

fn package_of(internal_name: &str) -> &str {
    internal_name.rsplit_once('/').map_or("", |(package, _)| package)
}

fn class_in_file(path: &str) -> Option<&str> {
    path.strip_suffix(".class").filter(|name| *name != "module-info")
}
