//! Runs `javaot.boot.Boot`, and gives each mirror its module and class loader.

use anyhow::Result;
use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;

use super::Snapshot;
use super::interpreter::Outcome;
use super::machine::Machine;
use super::natives::{Area, Arguments, VOID};
use crate::classpath::{ClassPath, ModuleId, Origin};
use crate::model::{Class, ClassId, Constant, Literal, ObjectId};

/// What a manifest says about a package, in the order of the arguments of `ClassLoader.definePackage`.
const PACKAGE_ATTRIBUTES: [&str; 6] = [
    "Specification-Title",
    "Specification-Version",
    "Specification-Vendor",
    "Implementation-Title",
    "Implementation-Version",
    "Implementation-Vendor",
];

pub const NATIVES: Area =
    &[("java/lang/Module.defineModule0", define_module), ("javaot/boot/Boot.adopt", define_module)];

#[derive(Clone, Copy)]
struct Home {
    module: ObjectId,
    loader: Option<ObjectId>,
}

/// Where classes belong, once the boot has made the modules.
#[derive(Default)]
pub struct Homes {
    named: SecondaryMap<ModuleId, Option<Home>>,
    application: Option<Home>,
}

impl Homes {
    fn of(&self, class: &Class) -> Option<Home> {
        match class.origin {
            Origin::Jdk(module) | Origin::Shim(module) => self.named[module],
            Origin::Application(_) => self.application,
        }
    }

    pub fn loader(&self, class: &Class) -> Option<ObjectId> {
        self.of(class)?.loader
    }

    pub fn application_loader(&self) -> Option<ObjectId> {
        self.application?.loader
    }
}

pub fn boot(snapshot: &mut Snapshot) -> Result<()> {
    let (program, options) = (snapshot.machine.program, snapshot.machine.options.clone());
    let defaults = options.properties.iter().flat_map(|(key, value)| [key, value]).map(|text| Some(text.as_str()));
    let modules = program.classpath.modules().map(|(_, module)| Some(module.name.as_str()));
    let packages = package_rows(program.classpath);
    let arguments = [
        Constant::Int(options.assertions.into()),
        strings(snapshot, defaults),
        strings(snapshot, modules),
        strings(snapshot, packages.iter().map(Option::as_deref)),
    ];
    let descriptor = "(Z[Ljava/lang/String;[Ljava/lang/String;[Ljava/lang/String;)V";
    snapshot.run_trusted(program.platform_method("javaot/boot/Boot", "run", descriptor), &arguments).map(drop)
}

fn strings<'a>(snapshot: &mut Snapshot, texts: impl Iterator<Item = Option<&'a str>>) -> Constant {
    let string =
        |text: Option<&str>| text.map_or(Constant::Null, |it| Constant::Object(snapshot.intern(Literal::new(it))));
    let elements: Vec<_> = texts.map(string).collect();
    let program = snapshot.machine.program;
    Constant::Object(snapshot.new_array(program.array_of(program.known.string), &elements))
}

/// For each package that its jar's manifest describes, the name and then the [`PACKAGE_ATTRIBUTES`].
fn package_rows(classpath: &ClassPath) -> Vec<Option<String>> {
    let mut manifests = IndexMap::new();
    for (_, entry) in classpath.entries() {
        for file in entry.names().into_iter().filter(|file| file.ends_with(".class")) {
            manifests.entry(file.rfind('/').map_or("", |slash| &file[..=slash])).or_insert(entry.manifest());
        }
    }
    let mut rows = Vec::new();
    for (folder, manifest) in manifests.into_iter().filter_map(|(folder, manifest)| Some((folder, manifest?))) {
        let value = |name| manifest.section(folder).and_then(|section| section.get(name)).or(manifest.main.get(name));
        let values = PACKAGE_ATTRIBUTES.map(|name| value(name).map(str::to_owned));
        if values.iter().any(Option::is_some) {
            rows.push(Some(folder.trim_end_matches('/').replace('/', ".")));
            rows.extend(values);
        }
    }
    rows
}

/// Takes a module of the boot layer, or the application's unnamed one.
fn define_module(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let (program, module) = (machine.program, arguments.object(machine, 0)?);
    if machine.homes.application.is_some() {
        return Err(machine.refuse("defines a module"));
    }
    let field =
        |name| machine.heap.reference(module, program.field(program.platform_field("java/lang/Module", name)).offset);
    let home = Some(Home { module, loader: field("loader") });
    let id = field("name").and_then(|name| program.classpath.find_module(&machine.heap.string(name)?));
    match id {
        Some(id) => machine.homes.named[id] = home,
        None => machine.homes.application = home,
    }
    let is_member = |class: &Class| match class.origin {
        Origin::Jdk(module) | Origin::Shim(module) => Some(module) == id,
        Origin::Application(_) => id.is_none(),
    };
    let members: Vec<_> = machine.classes.keys().filter(|&class| is_member(program.class(class))).collect();
    members.into_iter().for_each(|class| machine.set_home(class));
    Ok(VOID)
}

impl Machine<'_> {
    /// Fills in the module and loader of the class's mirror, if both exist by now.
    pub fn set_home(&mut self, class: ClassId) {
        if let (Some(mirror), Some(home)) = (self.classes[class].mirror, self.homes.of(self.program.class(class))) {
            self.set_mirror_field(mirror, "module", Constant::Object(home.module));
            self.set_mirror_field(mirror, "classLoader", home.loader.map_or(Constant::Null, Constant::Object));
        }
    }
}
