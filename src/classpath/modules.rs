//! The JDK's modules, read from its `lib/modules` image.
//!
//! Only the modules of the boot layer that `java` makes for a class-path program are visible (JEP 261, "Root
//! modules"), so a program finds the same classes as it would there.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use jimage_rs::JImage;
use noak::reader::cpool::{ConstantPool, Index, Item};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Jdk, ModuleId};
use crate::problem::problem;

/// In a `requires` entry: needed at compile time only.
const ACC_STATIC_PHASE: u16 = 0x40;
/// In the JDK's `ModuleResolution` attribute: an incubator module, which must be asked for.
const DO_NOT_RESOLVE_BY_DEFAULT: u16 = 1;

/// What a `module-info.class` says. Classes and packages have internal names.
#[derive(Debug, Default)]
pub struct Module {
    pub name: String,
    /// The modules that it needs at run time.
    pub requires: Vec<String>,
    pub exports: Vec<PackageAccess>,
    pub opens: Vec<PackageAccess>,
    pub uses: Vec<String>,
    /// Each service with its providers.
    pub provides: Vec<(String, Vec<String>)>,
    pub packages: Vec<String>,
    pub main_class: Option<String>,
    only_on_request: bool,
}

/// An exported or opened package.
#[derive(Debug)]
pub struct PackageAccess {
    pub package: String,
    /// The modules that get access; all of them if this is empty.
    pub to: Vec<String>,
}

pub(super) struct Modules {
    image: JImage,
    resolved: PrimaryMap<ModuleId, Module>,
    packages: FxHashMap<String, ModuleId>,
    files: OnceLock<SecondaryMap<ModuleId, Vec<String>>>,
}

impl Modules {
    pub fn open(jdk: &Jdk, main_module: Option<&str>) -> Result<Modules> {
        let (image, all) = read_image(jdk).map_err(|error| {
            problem(format!("cannot read `{}`: {error:#}", jdk.image().display()), "install the JDK again")
        })?;
        if let Some(name) = main_module.filter(|name| !all.contains_key(*name)) {
            return Err(problem(
                format!("the JDK has no module `{name}`"),
                "`java --list-modules` shows the JDK's modules; put other modules on the class path with -cp",
            ));
        }
        let names = resolve(&all, main_module);
        let resolved: PrimaryMap<_, _> = all.into_values().filter(|module| names.contains(&module.name)).collect();
        let packages =
            resolved.iter().flat_map(|(id, module)| module.packages.iter().map(move |package| (package.clone(), id)));
        Ok(Modules { image, packages: packages.collect(), resolved, files: OnceLock::new() })
    }

    pub fn iter(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        self.resolved.iter()
    }

    pub fn get(&self, id: ModuleId) -> &Module {
        &self.resolved[id]
    }

    pub fn find(&self, name: &str) -> Option<ModuleId> {
        self.iter().find(|(_, module)| module.name == name).map(|(id, _)| id)
    }

    pub fn of_package(&self, package: &str) -> Option<ModuleId> {
        self.packages.get(package).copied()
    }

    pub fn read(&self, module: ModuleId, path: &str) -> Result<Option<Cow<'_, [u8]>>> {
        let name = format!("/{}/{path}", self.resolved[module].name);
        self.image.find_resource(&name).with_context(|| format!("cannot read `{name}` from the JDK"))
    }

    pub fn files(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        self.files.get_or_init(|| self.list_files())[module].iter().map(String::as_str)
    }

    fn list_files(&self) -> SecondaryMap<ModuleId, Vec<String>> {
        let mut files = SecondaryMap::<_, Vec<String>>::new();
        for name in self.image.resource_names_iter().flatten() {
            if let Some(module) = self.find(&name.module) {
                let slash = if name.parent.is_empty() { "" } else { "/" };
                let dot = if name.extension.is_empty() { "" } else { "." };
                files[module].push([&name.parent, slash, &name.base, dot, &name.extension].concat());
            }
        }
        files.values_mut().for_each(|names| names.sort());
        files
    }
}

fn read_image(jdk: &Jdk) -> Result<(JImage, BTreeMap<String, Module>)> {
    let image = JImage::open(jdk.image())?;
    let mut modules = BTreeMap::new();
    for name in jdk.release_value("MODULES").context("the `release` file lists no modules")?.split_whitespace() {
        let info = image.find_resource(&format!("/{name}/module-info.class"))?;
        modules.insert(name.to_owned(), Module::parse(&info.with_context(|| format!("`{name}` is missing"))?)?);
    }
    Ok((image, modules))
}

/// Starts from the modules that export an API, and follows `requires` and the providers of used services.
fn resolve(all: &BTreeMap<String, Module>, main_module: Option<&str>) -> FxHashSet<String> {
    let ordinary = || all.values().filter(|module| !module.only_on_request);
    let mut pending: Vec<&Module> =
        ordinary().filter(|module| module.exports.iter().any(|export| export.to.is_empty())).collect();
    pending.extend(main_module.and_then(|name| all.get(name)));
    let mut resolved = FxHashSet::default();
    while let Some(module) = pending.pop() {
        if resolved.insert(module.name.clone()) {
            pending.extend(module.requires.iter().filter_map(|name| all.get(name)));
            pending.extend(ordinary().filter(|other| other.provides.iter().any(|(api, _)| module.uses.contains(api))));
        }
    }
    resolved
}

impl Module {
    /// JVMS 4.7.25 to 4.7.27. noak rejects a `requires` without a version, so the attributes are decoded here.
    fn parse(class_file: &[u8]) -> Result<Module> {
        let class = noak::reader::Class::new(class_file)?;
        let pool = class.pool();
        let mut module = Module::default();
        for attribute in class.attributes() {
            let attribute = attribute?;
            let mut words = Words { bytes: attribute.content(), pool };
            match pool.get(attribute.name())?.content.as_bytes() {
                b"Module" => module.read_declaration(&mut words)?,
                b"ModulePackages" => module.packages = words.list(Words::name)?,
                b"ModuleMainClass" => module.main_class = Some(words.name()?),
                b"ModuleResolution" => module.only_on_request = words.word()? & DO_NOT_RESOLVE_BY_DEFAULT != 0,
                _ => {}
            }
        }
        Ok(module)
    }

    fn read_declaration(&mut self, words: &mut Words) -> Result<()> {
        let name_flags_version = |words: &mut Words| Ok((words.name()?, words.word()?, words.word()?));
        let access = |words: &mut Words| {
            let (package, _flags) = (words.name()?, words.word()?);
            Ok(PackageAccess { package, to: words.list(Words::name)? })
        };
        self.name = name_flags_version(words)?.0;
        let requires = words.list(name_flags_version)?.into_iter();
        self.requires = requires.filter(|(_, flags, _)| flags & ACC_STATIC_PHASE == 0).map(|(name, ..)| name).collect();
        self.exports = words.list(access)?;
        self.opens = words.list(access)?;
        self.uses = words.list(Words::name)?;
        self.provides = words.list(|words| Ok((words.name()?, words.list(Words::name)?)))?;
        Ok(())
    }
}

/// The rest of an attribute that is made of 16-bit words.
struct Words<'a> {
    bytes: &'a [u8],
    pool: &'a ConstantPool<'a>,
}

impl Words<'_> {
    fn word(&mut self) -> Result<u16> {
        let (word, rest) = self.bytes.split_first_chunk().context("a module attribute is cut short")?;
        self.bytes = rest;
        Ok(u16::from_be_bytes(*word))
    }

    fn name(&mut self) -> Result<String> {
        let name = match self.pool.get(Index::<Item>::new(self.word()?)?)? {
            Item::Module(module) => module.name,
            Item::Package(package) => package.name,
            Item::Class(class) => class.name,
            _ => anyhow::bail!("a module attribute refers to a constant that has no name"),
        };
        Ok(self.pool.get(name)?.content.display().to_string())
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }
}
