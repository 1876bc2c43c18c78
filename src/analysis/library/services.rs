//! Keeps the providers of the services that the program loads.
//!
//! A service named by a constant gets all its providers. If some service is computed, the class path's providers stay
//! for every service type that is kept, and the JDK's for every one that the application names.

use anyhow::Result;
use cranelift_entity::EntitySet;

use super::arguments::Calls;
use super::{expose_named, is_application_code, reachable_methods};
use crate::analysis::{Analysis, Cause};
use crate::classpath::{ClassPath, ModuleId};
use crate::model::{ClassId, MethodId, ObjectId};

pub const LOADER: &str = "java/util/ServiceLoader";
pub const FOLDER: &str = "META-INF/services/";

/// The methods through which a program sees the security providers that it does not use.
const SECURITY: &str = "java/security/Security";
const PROVIDER_QUERIES: [&str; 3] = ["getAlgorithms", "getProvider", "getProviders"];

#[derive(Default)]
pub struct Services {
    /// The services of the loaders that initialisers have made at build time.
    of_snapshot: Vec<ClassId>,
    with_class_path_providers: EntitySet<ClassId>,
}

impl Services {
    pub fn note_loader(&mut self, analysis: &Analysis, loader: ObjectId) {
        let (program, heap) = (analysis.program, analysis.snapshot.heap());
        let service = heap.reference(loader, program.field(program.platform_field(LOADER, "service")).offset);
        self.of_snapshot.extend(service.and_then(|mirror| heap.mirrored_class(mirror)));
    }

    pub fn keep_providers(
        &mut self,
        analysis: &mut Analysis,
        calls: &Calls,
        running: &EntitySet<ModuleId>,
    ) -> Result<()> {
        let program = analysis.program;
        let constructors = reachable_methods(analysis, LOADER, "<init>");
        let Some(&look_up) = reachable_methods(analysis, LOADER, "newLookupIterator").first() else { return Ok(()) };
        // The service comes after the caller, and after the layer if there is one.
        let service = |it: MethodId| (it, if program.method(it).descriptor.contains("ModuleLayer") { 3 } else { 2 });
        let sources = calls.sources(analysis, constructors.into_iter().map(service));

        let heap = analysis.snapshot.heap();
        let mut loaded: Vec<_> = sources.constants.iter().filter_map(|&it| heap.mirrored_class(it)).collect();
        loaded.extend(&self.of_snapshot);
        let is_open = |&it: &MethodId| is_application_code(program, it) || analysis.world.entry_points.contains(&it);
        if sources.computed_in.iter().any(is_open) {
            loaded.extend(calls.application_constants.iter().filter_map(|&it| heap.mirrored_class(it)));
        }
        let cause = Cause::LookUp(look_up);
        let lists_providers = PROVIDER_QUERIES.iter().any(|name| calls.application_calls(analysis, SECURITY, name));
        let is_running = |name| program.classpath.find_module(name).is_some_and(|module| running.contains(module));
        for (_, module) in program.classpath.modules() {
            let api = if module.name == "jdk.security.jgss" { "java.security.sasl" } else { &module.name };
            for (service, providers) in &module.provides {
                // Each security provider outside `java.base` serves an API of its own, and is as large as that.
                let is_wanted = service != "java/security/Provider" || lists_providers || is_running(api);
                if is_wanted && program.loaded(service).is_some_and(|service| loaded.contains(&service)) {
                    providers.iter().for_each(|provider| expose_named(analysis, provider, cause));
                }
            }
        }

        if !sources.computed_in.is_empty() {
            let files = program.classpath.entries().flat_map(|(_, entry)| entry.names());
            let services = files.filter_map(|file| program.loaded(&file.strip_prefix(FOLDER)?.replace('.', "/")));
            loaded.extend(services.filter(|service| analysis.world.classes.contains(service)));
        }
        for service in loaded.into_iter().filter(|&service| self.with_class_path_providers.insert(service)) {
            for provider in class_path_providers(program.classpath, &program.class(service).binary_name())? {
                expose_named(analysis, &provider, cause);
            }
        }
        Ok(())
    }
}

/// Internal names. A malformed line is for `ServiceLoader` to report, when it gets there.
fn class_path_providers(classpath: &ClassPath, service: &str) -> Result<Vec<String>> {
    let mut providers = Vec::new();
    for (_, entry) in classpath.entries() {
        let file = entry.read(&format!("{FOLDER}{service}"))?.unwrap_or_default();
        let text = String::from_utf8_lossy(&file);
        let names = text.split(['\n', '\r']).filter_map(|line| line.split('#').next()).map(str::trim);
        providers.extend(names.filter(|name| !name.is_empty()).map(|name| name.replace('.', "/")));
    }
    Ok(providers)
}
