//! What the class library finds by name or reads as data: see docs/class-library.md.
//!
//! Everything here starts from a reachable method, so a program pays only for the parts that it can use.
//!
//! | File | Job |
//! |---|---|
//! | `needs` | The table of what each such method needs |
//! | `arguments` | Which constants can reach a parameter |
//! | `gates` | Code that stays out until an argument calls for it |
//! | `services` | Providers for `ServiceLoader` |
//! | `names` | Resource bundles and classes that string constants name |
//! | `protocols` | Handlers for URLs that lead to the network |
//! | `files` | The files inside the executable |

mod arguments;
mod files;
mod gates;
mod names;
mod needs;
mod protocols;
mod services;

use anyhow::Result;
use cranelift_entity::EntitySet;
use javaot_abi::image::table;

use super::{Analysis, Blob, Cause, Feature};
use crate::classpath::{ModuleId, Origin};
use crate::model::{Flags, MethodId, ObjectId, Program};
use needs::Need;

#[derive(Default)]
pub struct Library {
    /// The modules that have reachable code.
    running_modules: EntitySet<ModuleId>,
    needs: needs::Table,
    calls: arguments::Calls,
    files: files::Files,
    gates: gates::Gates,
    services: services::Services,
    names: names::Names,
}

impl Library {
    fn supply(&mut self, analysis: &mut Analysis, need: Need, method: MethodId) -> Result<()> {
        let (program, cause) = (analysis.program, Cause::LookUp(method));
        let classpath = program.classpath;
        match need {
            Need::HomeFile(path) => self.files.add_home_file(classpath, path)?,
            Need::BaseResources(part) => self.files.add_base_resources(classpath, part)?,
            Need::ModuleResources => self.files.reads_modules = true,
            Need::ClassPathResources => self.files.reads_class_path = true,
            Need::NumberSymbols => self.files.add_number_symbols(classpath)?,
            Need::LocaleBundles(family) => self.files.add_locale_bundles(classpath, family)?,
            Need::NamedBundles => self.names.bundle_look_up = Some(method),
            Need::NamedAlgorithms => self.names.start_on_algorithms(program, method),
            Need::Class(name) => expose_named(analysis, name, cause),
            Need::Subclasses { of, in_package } => {
                let classes = classpath.module_of_package(in_package).map(|module| classpath.jdk_classes(module));
                let in_package = |name: &&str| name.rsplit_once('/').is_some_and(|(it, _)| it == in_package);
                expose_subtypes(analysis, classes.into_iter().flatten().filter(in_package), of, cause);
            }
            Need::ApplicationSubtypes(of) => {
                expose_subtypes(analysis, program.application_classes(), of, cause);
            }
        }
        Ok(())
    }
}

/// A class that is missing or broken stays out, and the look-up then fails as it would under `java`.
fn expose_named(analysis: &mut Analysis, internal_name: &str, cause: Cause) {
    if let Ok(class) = analysis.program.load(internal_name) {
        analysis.expose(class, cause);
    }
}

fn expose_subtypes<'a>(analysis: &mut Analysis, names: impl Iterator<Item = &'a str>, of: &str, cause: Cause) {
    let program = analysis.program;
    let supertype = program.platform_class(of);
    for class in names.filter_map(|name| program.load(name).ok()) {
        if program.is_subtype(class, supertype) && !program.class(class).flags.contains(Flags::ABSTRACT) {
            analysis.expose(class, cause);
        }
    }
}

/// The reachable methods of a name in a class.
fn reachable_methods(analysis: &Analysis, class: &str, name: &str) -> Vec<MethodId> {
    let program = analysis.program;
    let methods = program.loaded(class).into_iter().flat_map(|class| &program.class(class).methods).copied();
    methods.filter(|&method| program.method(method).name == name && analysis.is_reachable(method)).collect()
}

fn is_application_code(program: &Program, method: MethodId) -> bool {
    !program.class(program.method(method).holder).is_platform()
}

impl Feature for Library {
    fn on_method(&mut self, analysis: &mut Analysis, method: MethodId) -> Result<()> {
        let holder = analysis.program.class(analysis.program.method(method).holder);
        if let Origin::Jdk(module) = holder.origin {
            self.running_modules.insert(module);
        }
        for &need in self.needs.take(holder.name, analysis.program.method(method).name) {
            self.supply(analysis, need, method)?;
        }
        Ok(())
    }

    fn on_object(&mut self, analysis: &mut Analysis, object: ObjectId) -> Result<()> {
        match analysis.program.class(analysis.snapshot.heap().class_of(object)).name {
            "java/lang/String" => self.names.note_string(object),
            services::LOADER => self.services.note_loader(analysis, object),
            _ => {}
        }
        Ok(())
    }

    fn on_quiet(&mut self, analysis: &mut Analysis) -> Result<()> {
        self.calls.catch_up(analysis);
        self.gates.open_needed(analysis, &self.calls)?;
        self.services.keep_providers(analysis, &self.calls, &self.running_modules)?;
        protocols::keep_handlers(analysis, &self.calls);
        self.names.keep_named(analysis, &self.calls);
        self.files.catch_up(analysis.program.classpath, &self.running_modules, self.names.names_class_files)
    }

    fn finish(&mut self, analysis: &mut Analysis) {
        if let Some(bytes) = self.files.table() {
            analysis.world.tables.insert(table::FILES, Blob { bytes, relocations: Vec::new() });
        }
    }
}
