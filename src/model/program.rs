//! The arenas of classes and members, and the questions that need no loading.

use std::fmt;
use std::hash::Hash;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, OnceLock, RwLock};

use anyhow::Result;
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::footprint::note;
use super::load::ReadAhead;
use super::patch::Patches;
use super::{BasicType, Class, ClassId, Field, FieldId, Flags, Method, MethodId, Shape, Target, source_name};
use crate::classpath::ClassPath;

/// The error that the JVM would throw where loading or resolution fails.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct LinkError {
    /// The internal name of its class.
    pub exception: &'static str,
    pub message: String,
}

impl LinkError {
    pub fn new(exception: &'static str, message: impl Into<String>) -> LinkError {
        LinkError { exception, message: message.into() }
    }

    pub(super) fn incompatible(message: String) -> LinkError {
        LinkError::new("java/lang/IncompatibleClassChangeError", message)
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.exception.replace('/', "."), self.message)
    }
}

impl std::error::Error for LinkError {}

/// Classes that every stage needs.
#[derive(Clone, Copy)]
pub struct Known {
    pub object: ClassId,
    pub class: ClassId,
    pub string: ClassId,
    pub throwable: ClassId,
    pub cloneable: ClassId,
    pub serializable: ClassId,
    pub reference: ClassId,
}

macro_rules! helpers {
    ($($variant:ident => $class:literal $name:literal $descriptor:literal,)*) => {
        /// The shim's static methods that compiled code or the runtime calls without the program asking.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Helper { $($variant),* }

        impl Helper {
            pub const ALL: &[Helper] = &[$(Helper::$variant),*];

            fn name(self) -> (&'static str, &'static str, &'static str) {
                match self { $(Helper::$variant => (concat!("javaot/runtime/", $class), $name, $descriptor)),* }
            }
        }
    };
}

helpers! {
    NullPointer => "Throws" "nullPointer" "()V",
    ArrayIndex => "Throws" "arrayIndex" "(II)V",
    DivisionByZero => "Throws" "divisionByZero" "()V",
    ClassCast => "Throws" "classCast" "(Ljava/lang/Object;Ljava/lang/Class;)V",
    ArrayStore => "Throws" "arrayStore" "(Ljava/lang/Object;)V",
    NegativeArraySize => "Throws" "negativeArraySize" "(I)V",
    OutOfMemory => "Throws" "outOfMemory" "()V",
    StackOverflow => "Throws" "stackOverflow" "()V",
    IllegalMonitorState => "Throws" "illegalMonitorState" "()V",
    NotAnImplementer => "Throws" "notAnImplementer" "(Ljava/lang/Object;Ljava/lang/Class;)V",
    InitializeClass => "ClassInitialization" "initialize" "(Ljava/lang/Class;)V",
    MainEntry => "Entry" "main" "()V",
    ThreadEntry => "Entry" "thread" "()V",
}

/// Remembers answers. It holds no lock while one is computed, so computations may nest.
pub(super) struct Memo<K, V>(RwLock<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.0.read().expect("no thread panics under the lock").get(key).cloned()
    }

    pub fn set(&self, key: K, value: V) -> V {
        self.0.write().expect("no thread panics under the lock").insert(key, value.clone());
        value
    }

    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| self.set(key, compute()))
    }
}

pub struct Program {
    pub classpath: &'static ClassPath,
    pub target: Target,
    pub known: Known,
    pub(super) classes: boxcar::Vec<Class>,
    pub(super) methods: boxcar::Vec<Method>,
    pub(super) fields: boxcar::Vec<Field>,
    pub(super) by_name: Memo<&'static str, Result<ClassId, LinkError>>,
    pub(super) arrays: Memo<ClassId, ClassId>,
    /// The application's classes by name, once [`Program::application_classes`] has read them all.
    pub(super) application: OnceLock<ReadAhead>,
    pub(super) nest_hosts: Memo<ClassId, ClassId>,
    pub(super) selections: Memo<(ClassId, MethodId), MethodId>,
    /// Synthetic methods that many places share, by a text that describes them.
    pub(super) shared_methods: Memo<String, MethodId>,
    /// The method and bytecode index of the `invokedynamic` that made each.
    pub(super) sites: Memo<super::identity::Made, (MethodId, u16)>,
    pub(super) verdicts: Memo<ClassId, Result<(), LinkError>>,
    /// How many classes are being loaded, each for the one before.
    pub(super) loading: AtomicUsize,
    pub(super) patches: Patches,
    /// The offset of the first static in a mirror.
    pub(super) statics_start: u32,
    primitives: Vec<ClassId>,
    helpers: Memo<Helper, MethodId>,
    /// The first failure that must stop the build rather than throw at run time: unreadable input or an unfit shim.
    failure: Mutex<Option<anyhow::Error>>,
}

impl Program {
    pub fn new(classpath: &'static ClassPath) -> Result<Program> {
        Program::for_target(classpath, Target::default())
    }

    pub fn for_target(classpath: &'static ClassPath, target: Target) -> Result<Program> {
        let object = ClassId::new(0);
        let mut program = Program {
            classpath,
            target,
            known: Known {
                object,
                class: object,
                string: object,
                throwable: object,
                cloneable: object,
                serializable: object,
                reference: object,
            },
            classes: boxcar::Vec::new(),
            methods: boxcar::Vec::new(),
            fields: boxcar::Vec::new(),
            by_name: Memo::default(),
            arrays: Memo::default(),
            application: OnceLock::new(),
            nest_hosts: Memo::default(),
            selections: Memo::default(),
            shared_methods: Memo::default(),
            sites: Memo::default(),
            verdicts: Memo::default(),
            loading: AtomicUsize::new(0),
            patches: Patches::read(classpath)?,
            statics_start: 0,
            primitives: Vec::new(),
            helpers: Memo::default(),
            failure: Mutex::default(),
        };
        program.statics_start = program.measure_mirror()?;
        program.known = Known {
            object: program.load("java/lang/Object")?,
            class: program.load("java/lang/Class")?,
            string: program.load("java/lang/String")?,
            throwable: program.load("java/lang/Throwable")?,
            cloneable: program.load("java/lang/Cloneable")?,
            serializable: program.load("java/io/Serializable")?,
            reference: program.load("java/lang/ref/Reference")?,
        };
        program.primitives = BasicType::primitives().map(|primitive| program.define_primitive(primitive)).collect();
        program.check()?;
        Ok(program)
    }

    pub(super) fn fail(&self, error: anyhow::Error) {
        self.failure.lock().expect("no thread panics under the lock").get_or_insert(error);
    }

    /// Reports unreadable input or an unfit shim, if loading has met either.
    pub fn check(&self) -> Result<()> {
        self.failure.lock().expect("no thread panics under the lock").take().map_or(Ok(()), Err)
    }

    /// The internal names of the classes that the shim patches, in no order.
    pub fn patched_classes(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.patches.targets()
    }

    /// Whether the shim's class of this internal name is a patch, and so never loaded as itself.
    pub fn is_patch(&self, name: &str) -> bool {
        self.patches.aliases.contains_key(name)
    }

    pub fn class(&self, id: ClassId) -> &Class {
        note(id);
        &self.classes[id.index()]
    }

    pub fn method(&self, id: MethodId) -> &Method {
        note(id);
        &self.methods[id.index()]
    }

    pub fn field(&self, id: FieldId) -> &Field {
        note(id);
        &self.fields[id.index()]
    }

    pub fn class_count(&self) -> usize {
        self.classes.count()
    }

    pub fn method_count(&self) -> usize {
        self.methods.count()
    }

    pub fn field_count(&self) -> usize {
        self.fields.count()
    }

    /// The class of this internal name, if it has been loaded.
    pub fn loaded(&self, name: &str) -> Option<ClassId> {
        self.by_name.get(name)?.ok()
    }

    /// The class of a primitive type or `void`, and `Object` for references.
    pub fn primitive(&self, ty: BasicType) -> ClassId {
        BasicType::primitives().position(|other| other == ty).map_or(self.known.object, |index| self.primitives[index])
    }

    /// A class of the JDK or the shim that must exist.
    pub fn platform_class(&self, name: &str) -> ClassId {
        self.load(name).unwrap_or_else(|error| panic!("the platform lacks {name}: {error}, {:?}", self.check()))
    }

    pub fn platform_method(&self, class: &str, name: &str, descriptor: &str) -> MethodId {
        let found = self
            .superclasses(self.platform_class(class))
            .find_map(|class| self.declared_method(class, name, descriptor));
        found.unwrap_or_else(|| panic!("the platform lacks {class}.{name}{descriptor}: {:?}", self.check()))
    }

    pub fn platform_field(&self, class: &str, name: &str) -> FieldId {
        let found = self.declared_field(self.platform_class(class), name);
        found.unwrap_or_else(|| panic!("the platform lacks {class}.{name}: {:?}", self.check()))
    }

    pub fn helper(&self, helper: Helper) -> MethodId {
        let (class, name, descriptor) = helper.name();
        self.helpers.get_or(helper, || self.platform_method(class, name, descriptor))
    }

    /// The class itself, then its superclasses up to `Object`.
    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> + '_ {
        std::iter::successors(Some(class), |&class| self.class(class).superclass)
    }

    /// Whether a value of type `sub` can be assigned to `of`, as `instanceof` decides.
    pub fn is_subtype(&self, sub: ClassId, of: ClassId) -> bool {
        let (class, target) = (self.class(sub), self.class(of));
        match (class.shape, target.shape) {
            _ if sub == of => true,
            (Shape::Array { component, .. }, Shape::Array { component: of, .. }) => self.is_subtype(component, of),
            _ if target.is_interface() => class.all_interfaces.binary_search(&of).is_ok(),
            _ => self.superclasses(sub).any(|superclass| superclass == of),
        }
    }

    /// Every field of an instance, inherited ones included.
    pub fn instance_fields(&self, class: ClassId) -> impl Iterator<Item = FieldId> + '_ {
        let declared = self.superclasses(class).flat_map(|class| self.class(class).fields.iter().copied());
        declared.filter(|&field| !self.field(field).is_static())
    }

    pub fn static_fields(&self, class: ClassId) -> impl Iterator<Item = FieldId> + '_ {
        self.class(class).fields.iter().copied().filter(|&field| self.field(field).is_static())
    }

    pub fn field_at(&self, class: ClassId, offset: u32, is_static: bool) -> Option<FieldId> {
        let is_there = |&field: &FieldId| self.field(field).offset == offset;
        if is_static { self.static_fields(class).find(is_there) } else { self.instance_fields(class).find(is_there) }
    }

    pub fn declared_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let mut methods = self.class(class).methods.iter().map(|&method| self.method(method));
        methods.find(|method| method.name == name && method.descriptor == descriptor).map(|method| method.id)
    }

    pub fn declared_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self.class(class).fields.iter().copied().find(|&field| self.field(field).name == name)
    }

    /// What must be initialised first, in order (JVMS 5.5, step 7).
    pub fn initialized_before(&self, class: ClassId) -> Vec<ClassId> {
        fn visit(program: &Program, class: &Class, order: &mut Vec<ClassId>) {
            for interface in class.interfaces.iter().map(|&interface| program.class(interface)) {
                visit(program, interface, order);
                if interface.flags.contains(Flags::HAS_DEFAULTS) && !order.contains(&interface.id) {
                    order.push(interface.id);
                }
            }
        }
        let class = self.class(class);
        let mut order = Vec::new();
        if !class.is_interface() && class.shape == Shape::Instance {
            order.extend(class.superclass);
            visit(self, class, &mut order);
        }
        order
    }

    /// `java/lang/System.nanoTime()J`
    pub fn method_key(&self, method: MethodId) -> String {
        let method = self.method(method);
        format!("{}.{}{}", self.class(method.holder).name, method.name, method.descriptor)
    }

    /// `java.lang.String.indexOf(int, int)`
    pub fn method_label(&self, method: MethodId) -> String {
        let method = self.method(method);
        let parameters: Vec<_> = method.signature().parameters.into_iter().map(source_name).collect();
        format!("{}.{}({})", self.class(method.holder).binary_name(), method.name, parameters.join(", "))
    }
}
