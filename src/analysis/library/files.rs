//! Collects the files inside the executable. The shim's `javaot.library` package reads them by these names:
//!
//! | Name | Contents |
//! |---|---|
//! | `jdk/PATH` | A file below `java.home` |
//! | `modules/MODULE/PATH` | A resource of a JDK module |
//! | `locales/NAME` | A file of [`LocaleData`] |
//! | `jars` | The names of the jars below, one a line |
//! | `class-path/INDEX/NAME` | A jar of the resources of one class-path entry |
//! | `class-path/INDEX/NAME!/PATH` | One of them, sharing the jar's bytes |

use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use cranelift_entity::EntitySet;
use javaot_abi::files::TableBuilder;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::classpath::{ClassPath, Entry, LocaleData, ModuleId};
use crate::timings::time;

#[derive(Default)]
pub struct Files {
    pub reads_modules: bool,
    pub reads_class_path: bool,
    added_modules: EntitySet<ModuleId>,
    /// Paths below `java.home` and families of locale data that are in the table.
    added: FxHashSet<&'static str>,
    /// The class path's jars, and whether they hold class files too.
    jars: Option<(Vec<Jar>, bool)>,
    table: TableBuilder,
}

/// A name in the table, and the archive.
type Jar = (String, Vec<u8>);

/// A file in a zip archive.
struct Member {
    name: String,
    place: std::ops::Range<usize>,
    inflated_length: Option<usize>,
}

impl Files {
    /// A JDK may lack the file, and its reader then does what it does under `java`.
    pub fn add_home_file(&mut self, classpath: &ClassPath, path: &'static str) -> Result<()> {
        let contents = self.added.insert(path).then(|| std::fs::read(classpath.jdk.home().join(path)).ok()).flatten();
        self.add_archive("jdk/", &zip(contents.map(|it| Ok((path, it))).into_iter())?, |_| true)
    }

    pub fn add_base_resources(&mut self, classpath: &ClassPath, part: &str) -> Result<()> {
        self.add_module(classpath, classpath.find_module("java.base").context("the JDK has no base module")?, part)
    }

    fn add_module(&mut self, classpath: &ClassPath, module: ModuleId, part: &str) -> Result<()> {
        let paths = classpath.jdk_resources(module).filter(|path| path.contains(part));
        let files =
            paths.map(|path| Ok((path, classpath.jdk_resource(module, path)?.unwrap_or_default().into_owned())));
        self.add_archive(&format!("modules/{}/", classpath.module_name(module)), &zip(files)?, |_| true)
    }

    pub fn add_number_symbols(&mut self, classpath: &ClassPath) -> Result<()> {
        self.add_archive("locales/", &LocaleData::NumberSymbols.archive(&classpath.jdk)?, |_| true)
    }

    pub fn add_locale_bundles(&mut self, classpath: &ClassPath, family: &'static str) -> Result<()> {
        if !self.added.insert(family) {
            return Ok(());
        }
        let is_member = |name: &str| name.rsplit('.').next().and_then(|it| it.split('_').next()) == Some(family);
        self.add_archive("locales/", &LocaleData::Bundles.archive(&classpath.jdk)?, is_member)
    }

    fn add_archive(&mut self, folder: &str, archive: &[u8], wanted: impl Fn(&str) -> bool) -> Result<()> {
        for member in members(archive)?.into_iter().filter(|member| wanted(&member.name)) {
            let place = self.table.store(&archive[member.place]);
            self.table.add(format!("{folder}{}", member.name), place, member.inflated_length);
        }
        Ok(())
    }

    /// Adds the resources of the modules and of the class path that have come within reach.
    pub fn catch_up(
        &mut self,
        classpath: &ClassPath,
        running: &EntitySet<ModuleId>,
        with_class_files: bool,
    ) -> Result<()> {
        for (id, module) in classpath.modules() {
            // What the others hold for the class library is added piece by piece.
            let is_whole = !["java.base", "jdk.localedata"].contains(&module.name.as_str());
            if self.reads_modules && is_whole && running.contains(id) && self.added_modules.insert(id) {
                self.add_module(classpath, id, "")?;
            }
        }
        if self.reads_class_path && self.jars.as_ref().is_none_or(|(_, has_them)| *has_them != with_class_files) {
            let jar = |(index, (_, entry)): (usize, (_, &Entry))| {
                let name = entry.path().file_name().filter(|_| entry.is_jar()).map(|name| name.to_string_lossy());
                let name = format!("class-path/{index}/{}", name.as_deref().unwrap_or("classes.jar"));
                Ok((name, resource_jar(entry, with_class_files)?))
            };
            self.jars = Some((classpath.entries().enumerate().map(jar).collect::<Result<_>>()?, with_class_files));
        }
        Ok(())
    }

    pub fn table(&mut self) -> Option<Vec<u8>> {
        if let Some((jars, _)) = self.jars.take() {
            let list: String = jars.iter().flat_map(|(name, _)| [name, "\n"]).collect();
            let place = self.table.store(list.as_bytes());
            self.table.add("jars".to_owned(), place, None);
            for (name, jar) in jars {
                let whole = self.table.store(&jar);
                for Member { name: path, place, inflated_length } in members(&jar).expect("`zip` wrote the archive") {
                    let place = whole.start + place.start..whole.start + place.end;
                    self.table.add(format!("{name}!/{path}"), place, inflated_length);
                }
                self.table.add(name, whole, None);
            }
        }
        (!self.table.is_empty()).then(|| self.table.finish())
    }
}

fn resource_jar(entry: &Entry, with_class_files: bool) -> Result<Vec<u8>> {
    let mut names = entry.names();
    names.retain(|name| with_class_files || !name.ends_with(".class"));
    // A copy would not notice damage, which the build must report.
    let damage = names.par_iter().find_map_first(|name| time("resources", || entry.read(name).err()));
    damage.map_or(Ok(()), Err)?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        if name.ends_with('/') || !entry.copy_deflated(name, &mut writer)? {
            pack(&mut writer, name, &entry.read(name)?.unwrap_or_default())?;
        }
    }
    Ok(writer.finish()?.into_inner())
}

fn zip<'a>(files: impl Iterator<Item = Result<(&'a str, Vec<u8>)>>) -> Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let (name, contents) = file?;
        pack(&mut writer, name, &contents)?;
    }
    Ok(writer.finish()?.into_inner())
}

fn pack(writer: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, contents: &[u8]) -> Result<()> {
    let method = if contents.is_empty() { CompressionMethod::Stored } else { CompressionMethod::Deflated };
    let options = SimpleFileOptions::default().compression_method(method).last_modified_time(Default::default());
    writer.start_file(name, options)?;
    Ok(time("resources", || writer.write_all(contents))?)
}

fn members(archive: &[u8]) -> Result<Vec<Member>> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let count = archive.len();
    let member = |index| {
        let file = archive.by_index_raw(index)?;
        let start = file.data_start().context("a file in a zip archive has no place")? as usize;
        Ok(Member {
            name: String::from_utf8_lossy(file.name_raw()).into_owned(),
            place: start..start + file.compressed_size() as usize,
            inflated_length: (file.compression() == CompressionMethod::Deflated).then_some(file.size() as usize),
        })
    };
    (0..count).map(member).collect()
}
