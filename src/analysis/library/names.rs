//! Keeps the classes that the JDK looks up by the string constants of the image.
//!
//! Three kinds of name count: a JDK resource bundle's, a cryptographic algorithm's, and one by which a module other
//! than `java.base` names a class of its own, as the XML factories name their defaults.

use rustc_hash::FxHashSet;

use super::arguments::Calls;
use super::{expose_subtypes, reachable_methods};
use crate::analysis::{Analysis, Cause};
use crate::classpath::{ModuleId, Origin};
use crate::model::{ClassId, MethodId, ObjectId, Program};

#[derive(Default)]
pub struct Names {
    /// The reachable methods that look such classes up.
    pub bundle_look_up: Option<MethodId>,
    algorithm_look_up: Option<MethodId>,
    /// Whether the application has a string that ends like a class file's name.
    pub names_class_files: bool,
    unread_strings: Vec<ObjectId>,
    /// Names in the JDK's packages, until bundles can be looked up.
    bundles: Vec<(ModuleId, String)>,
    /// Names of classes that no look-up of an algorithm can ask for yet.
    algorithms: Vec<String>,
    seen: FxHashSet<String>,
    seen_application_constants: usize,
}

impl Names {
    pub fn note_string(&mut self, string: ObjectId) {
        self.unread_strings.push(string);
    }

    /// The application's own algorithms count whether or not a constant names them.
    pub fn start_on_algorithms(&mut self, program: &Program, look_up: MethodId) {
        self.algorithm_look_up = Some(look_up);
        self.algorithms.extend(program.application_classes().map(str::to_owned));
    }

    pub fn keep_named(&mut self, analysis: &mut Analysis, calls: &Calls) {
        let (program, heap) = (analysis.program, analysis.snapshot.heap());
        let mut constants = calls.application_constants.iter().skip(self.seen_application_constants);
        self.names_class_files |= constants.any(|&it| heap.string(it).is_some_and(|it| it.ends_with(".class")));
        self.seen_application_constants = calls.application_constants.len();

        for string in std::mem::take(&mut self.unread_strings) {
            self.read_string(analysis, string);
        }
        if let Some(look_up) = self.bundle_look_up {
            for (module, base) in self.bundles.drain(..) {
                let is_member =
                    |name: &&str| name.strip_prefix(&base).is_some_and(|it| it.is_empty() || it.starts_with('_'));
                let family = program.classpath.jdk_classes(module).filter(is_member);
                expose_subtypes(analysis, family, "java/util/ResourceBundle", Cause::LookUp(look_up));
            }
        }
        if let Some(look_up) = self.algorithm_look_up {
            self.algorithms.retain(|name| {
                let Some((class, engine)) = program.load(name).ok().and_then(|it| Some((it, engine_of(program, it)?)))
                else {
                    return false;
                };
                let is_asked_for = !reachable_methods(analysis, program.class(engine).name, "getInstance").is_empty()
                    || analysis.world.instantiated.contains(&engine);
                if is_asked_for {
                    analysis.expose(class, Cause::LookUp(look_up));
                }
                !is_asked_for
            });
        }
    }

    fn read_string(&mut self, analysis: &mut Analysis, string: ObjectId) {
        let program = analysis.program;
        let is_name = |text: &String| text.bytes().all(|it| it.is_ascii_alphanumeric() || b"./_$".contains(&it));
        let Some(name) = analysis.snapshot.heap().string(string).filter(is_name).map(|it| it.replace('.', "/")) else {
            return;
        };
        let Some((package, _)) = name.rsplit_once('/') else { return };
        if !self.seen.insert(name.clone()) {
            return;
        }
        if let Some(module) = program.classpath.module_of_package(package) {
            if let Some(&Cause::Code(user)) = analysis.reasons.objects.get(&string)
                && program.class(program.method(user).holder).origin == Origin::Jdk(module)
                && program.classpath.module_name(module) != "java.base"
                && let Ok(class) = program.load(&name)
                && engine_of(program, class).is_none()
            {
                analysis.expose(class, Cause::LookUp(user));
            }
            // Locale data is stored as files instead.
            if !["sun/text/resources", "sun/util/resources"].iter().any(|it| package.starts_with(it)) {
                self.bundles.push((module, name.clone()));
            }
        }
        self.algorithms.push(name);
    }
}

/// For an algorithm's class, the one through which programs ask for it: `Cipher` for a `CipherSpi`.
fn engine_of(program: &Program, class: ClassId) -> Option<ClassId> {
    let supertypes = program.superclasses(class).chain(program.class(class).all_interfaces.iter().copied());
    let mut names = supertypes.map(|it| program.class(it).name).filter(|name| name.starts_with("java"));
    names.find_map(|name| program.load(name.strip_suffix("Spi")?).ok())
}
