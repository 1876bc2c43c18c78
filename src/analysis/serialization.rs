//! Serialization with no configuration.
//!
//! A program that writes objects can write any serializable object that it can make. One that reads them can also meet
//! every serializable class of its class path, the JDK's that it names or that their fields are declared as, and the
//! JDK's common values and collections.

use anyhow::Result;
use cranelift_entity::EntitySet;

use super::{Analysis, Cause, Feature};
use crate::model::{Class, ClassId, Flags, Program, Shape};

const CAUSE: Cause = Cause::Root("serialization");

/// By package, the classes that a stream may hold whatever the program names.
#[rustfmt::skip]
const COMMON: &[(&str, &[&str])] = &[
    ("java/lang", &["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short"]),
    ("java/math", &["BigDecimal", "BigInteger"]),
    ("java/util", &[
        "ArrayDeque", "ArrayList", "Arrays$ArrayList", "CollSer", "Collections$EmptyList", "Collections$EmptyMap",
        "Collections$EmptySet", "Collections$SingletonList", "Collections$SingletonMap", "Collections$SingletonSet",
        "Collections$UnmodifiableList", "Collections$UnmodifiableMap", "Collections$UnmodifiableRandomAccessList",
        "Collections$UnmodifiableSet", "EnumMap", "EnumSet$SerializationProxy", "HashMap", "HashSet", "Hashtable",
        "LinkedHashMap", "LinkedHashSet", "LinkedList", "TreeMap", "TreeSet", "UUID", "Vector",
    ]),
];

/// The methods through which a class takes part, by name.
const WRITING_HOOKS: [&str; 2] = ["writeObject", "writeReplace"];
const READING_HOOKS: [&str; 3] = ["readObject", "readObjectNoData", "readResolve"];

#[derive(Default)]
pub(super) struct Serialization {
    described: EntitySet<ClassId>,
    writable: EntitySet<ClassId>,
    readable: EntitySet<ClassId>,
    has_kept_common: bool,
}

impl Feature for Serialization {
    fn on_quiet(&mut self, analysis: &mut Analysis) -> Result<()> {
        // Libraries with a format of their own get the same hooks from `sun.reflect.ReflectionFactory`.
        let is_lent = ["newConstructorForExternalization", "findReadWriteObjectForSerialization"]
            .into_iter()
            .chain(["getReplaceResolveForSerialization", "generateConstructor"])
            .any(|name| analysis.reaches("jdk/internal/reflect/ReflectionFactory", name))
            && analysis.program.loaded("sun/reflect/ReflectionFactory").is_some_and(|it| analysis.is_inhabited(it));
        if !is_lent && !analysis.reaches("java/io/ObjectStreamClass", "lookup") {
            return Ok(());
        }
        let writes = is_lent || analysis.reaches("java/io/ObjectOutputStream", "writeOrdinaryObject");
        let reads = is_lent || analysis.reaches("java/io/ObjectInputStream", "readOrdinaryObject");
        let program = analysis.program;
        if reads && !std::mem::replace(&mut self.has_kept_common, true) {
            self.keep_common(analysis);
        }
        let has_lambdas = analysis.reaches("java/lang/invoke/SerializedLambda", "readResolve");
        for index in 0..analysis.world.classes.len() {
            let class = program.class(analysis.world.classes[index]);
            let has_instances = analysis.world.instantiated.contains(&class.id);
            if is_serializable(program, class) && (has_instances || analysis.is_named(class.id)) {
                self.describe(analysis, class);
                if writes && has_instances {
                    self.make_writable(analysis, class);
                }
                if reads {
                    self.make_readable(analysis, class);
                }
            }
            // A lambda is made again by the class that first made it.
            let host = class.host.filter(|_| is_serializable(program, class)).map(|host| program.class(host));
            if has_lambdas && let Some(maker) = host.or(Some(class).filter(|class| !class.is_platform())) {
                make_callable(analysis, maker, &["$deserializeLambda$"]);
            }
        }
        Ok(())
    }
}

fn is_serializable(program: &Program, class: &Class) -> bool {
    class.shape == Shape::Instance && program.is_subtype(class.id, program.known.serializable)
}

/// The class and those of its superclasses whose fields a stream holds.
fn serializable_part<'p>(program: &'p Program, class: &Class) -> impl Iterator<Item = &'p Class> + use<'p> {
    let superclasses = program.superclasses(class.id).map(|class| program.class(class));
    superclasses.take_while(|class| is_serializable(program, class))
}

fn make_callable(analysis: &mut Analysis, class: &Class, names: &[&str]) {
    for &method in &class.methods {
        if names.contains(&analysis.program.method(method).name) {
            analysis.describe(class.id, CAUSE);
            analysis.make_callable(method, CAUSE);
        }
    }
}

impl Serialization {
    fn keep_common(&mut self, analysis: &mut Analysis) {
        let program = analysis.program;
        analysis.report_left_out_classes();
        let common =
            COMMON.iter().flat_map(|(package, names)| names.iter().map(move |name| format!("{package}/{name}")));
        for name in common.chain(program.application_classes().map(str::to_owned)) {
            if let Some(class) = program.load(&name).ok().filter(|&it| is_serializable(program, program.class(it))) {
                self.make_readable(analysis, program.class(class));
            }
        }
    }

    /// Keeps what goes into the class's descriptor.
    fn describe(&mut self, analysis: &mut Analysis, class: &Class) {
        let program = analysis.program;
        for class in serializable_part(program, class).take_while(|class| self.described.insert(class.id)) {
            analysis.describe(class.id, CAUSE);
            // Computing a missing serial version initialises the class.
            analysis.initialize(class.id, CAUSE);
            if class.flags.contains(Flags::ENUM) {
                continue;
            }
            // The list may name transient fields. That of `Class` is empty.
            let has_own_list = program.declared_field(class.id, "serialPersistentFields").is_some();
            for field in class.fields.iter().map(|&field| program.field(field)) {
                let is_used = match field.is_static() {
                    true => matches!(field.name, "serialVersionUID" | "serialPersistentFields"),
                    false if class.id == program.known.class => false,
                    false => has_own_list || !field.flags.contains(Flags::TRANSIENT),
                };
                if is_used && !field.flags.contains(Flags::INJECTED) {
                    analysis.make_accessible(field.id, CAUSE);
                }
            }
        }
    }

    fn make_writable(&mut self, analysis: &mut Analysis, class: &Class) {
        let program = analysis.program;
        for class in program.superclasses(class.id).take_while(|&class| self.writable.insert(class)) {
            make_callable(analysis, program.class(class), &WRITING_HOOKS);
        }
    }

    fn make_readable(&mut self, analysis: &mut Analysis, class: &Class) {
        let program = analysis.program;
        if class.flags.contains(Flags::HIDDEN) || class.id == program.known.class || !self.readable.insert(class.id) {
            return;
        }
        self.describe(analysis, class);
        if class.flags.intersects(Flags::ABSTRACT | Flags::ENUM) {
            return;
        }
        analysis.instantiate(class.id, CAUSE);
        for class in program.superclasses(class.id) {
            make_callable(analysis, program.class(class), &READING_HOOKS);
        }
        let is_externalizable =
            class.all_interfaces.iter().any(|&it| program.class(it).name == "java/io/Externalizable");
        let constructed = match is_externalizable || class.flags.contains(Flags::RECORD) {
            true => Some(class.id),
            false => serializable_part(program, class).last().and_then(|top| top.superclass),
        };
        for method in constructed.into_iter().flat_map(|it| &program.class(it).methods).map(|&it| program.method(it)) {
            if method.is_constructor() && (method.descriptor == "()V" || class.flags.contains(Flags::RECORD)) {
                analysis.make_callable(method.id, CAUSE);
            }
        }
        for field in serializable_part(program, class).flat_map(|part| &part.fields).map(|&it| program.field(it)) {
            if field.is_static() {
                continue;
            }
            // No constructor runs, so nothing that they all do is known of any field.
            analysis.open_field(field.id, CAUSE);
            let element = field.descriptor.trim_start_matches('[');
            let declared = program.load_descriptor(element).ok().map(|declared| program.class(declared));
            if let Some(declared) = declared.filter(|declared| is_serializable(program, declared))
                && !field.flags.contains(Flags::TRANSIENT)
            {
                self.make_readable(analysis, declared);
            }
        }
    }
}
