//! The platform's methods that find a class or a member by name, and what a call of each keeps.

use anyhow::Result;

use super::Reflection;
use crate::analysis::{Analysis, Call, Cause};
use crate::classpath::Origin;
use crate::model::{Class, ClassId, Constant, Flags, Program};
use crate::problem::problem;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Members {
    Methods,
    Constructors,
    Fields,
    /// Whichever has the name.
    Any,
    /// None: the call only asks about the class.
    Description,
}

/// Numbers are indices of arguments, the receiver's being 0.
#[derive(Clone, Copy)]
pub(super) enum LookUp {
    /// Finds the class that the call's `String` names.
    Class,
    Initialize(usize),
    /// Finds classes and members on the caller's behalf, by names that come from data.
    Anything,
    /// Finds members of a class, by the name in the call's first `String` if it has one.
    Members(Members, Option<usize>),
}

const CLASS: &str = "java/lang/Class";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";

#[rustfmt::skip]
const LOOK_UPS: &[(&str, &[&str], LookUp)] = &[
    (CLASS, &["forName"], LookUp::Class),
    ("java/lang/ClassLoader", &["loadClass", "findSystemClass"], LookUp::Class),
    (LOOKUP, &["findClass"], LookUp::Class),
    ("java/beans/XMLEncoder", &["<init>"], LookUp::Anything),
    ("java/beans/XMLDecoder", &["<init>"], LookUp::Anything),
    ("java/beans/Statement", &["<init>"], LookUp::Anything),
    ("java/beans/Expression", &["<init>"], LookUp::Anything),
    (LOOKUP, &["ensureInitialized"], LookUp::Initialize(1)),
    ("jdk/internal/misc/Unsafe", &["ensureClassInitialized"], LookUp::Initialize(1)),
    ("jdk/internal/access/SharedSecrets", &["ensureClassInitialized"], LookUp::Initialize(0)),

    (CLASS, &["getMethod", "getDeclaredMethod", "getMethods", "getDeclaredMethods", "getRecordComponents"],
        LookUp::Members(Members::Methods, Some(0))),
    (LOOKUP, &["findStatic", "findVirtual", "findSpecial"], LookUp::Members(Members::Methods, Some(1))),
    (LOOKUP, &["bind"], LookUp::Members(Members::Methods, None)),
    ("java/beans/Introspector", &["getBeanInfo"], LookUp::Members(Members::Methods, Some(0))),

    (CLASS, &["getConstructor", "getDeclaredConstructor", "getConstructors", "getDeclaredConstructors", "newInstance"],
        LookUp::Members(Members::Constructors, Some(0))),
    (LOOKUP, &["findConstructor"], LookUp::Members(Members::Constructors, Some(1))),
    ("jdk/internal/misc/Unsafe", &["allocateInstance"], LookUp::Members(Members::Constructors, Some(1))),
    ("sun/reflect/ReflectionFactory", &["newConstructorForSerialization"], LookUp::Members(Members::Constructors, Some(1))),
    ("sun/misc/Unsafe", &["allocateInstance"], LookUp::Members(Members::Constructors, Some(1))),

    (CLASS, &["getField", "getDeclaredField", "getFields", "getDeclaredFields"], LookUp::Members(Members::Fields, Some(0))),
    (LOOKUP, &["findGetter", "findSetter", "findStaticGetter", "findStaticSetter", "findVarHandle", "findStaticVarHandle"],
        LookUp::Members(Members::Fields, Some(1))),
    ("jdk/internal/misc/Unsafe", &["objectFieldOffset"], LookUp::Members(Members::Fields, Some(1))),
    ("java/util/concurrent/atomic/AtomicIntegerFieldUpdater", &["newUpdater"], LookUp::Members(Members::Fields, Some(0))),
    ("java/util/concurrent/atomic/AtomicLongFieldUpdater", &["newUpdater"], LookUp::Members(Members::Fields, Some(0))),
    ("java/util/concurrent/atomic/AtomicReferenceFieldUpdater", &["newUpdater"], LookUp::Members(Members::Fields, Some(0))),

    ("java/lang/invoke/MethodHandleNatives", &["linkMethodHandleConstant"], LookUp::Members(Members::Any, Some(2))),
    ("jdk/internal/invoke/MhUtil", &["findVarHandle", "findVirtual"], LookUp::Members(Members::Any, None)),

    (CLASS, &[
        "getAnnotation", "getAnnotations", "getAnnotationsByType", "getDeclaredAnnotation", "getDeclaredAnnotations",
        "getDeclaredAnnotationsByType", "isAnnotationPresent", "getAnnotatedSuperclass", "getAnnotatedInterfaces",
        "getGenericSuperclass", "getGenericInterfaces", "getTypeParameters", "toGenericString", "getClasses",
        "getDeclaredClasses", "getNestMembers", "getPermittedSubclasses", "isSealed", "getEnclosingMethod",
        "getEnclosingConstructor",
    ], LookUp::Members(Members::Description, Some(0))),
];

pub(super) fn find(class: &str, method: &str) -> Option<LookUp> {
    LOOK_UPS.iter().find(|(holder, names, _)| *holder == class && names.contains(&method)).map(|row| row.2)
}

/// Whether a member with these flags is one that programs outside the JDK can call.
pub(super) fn is_public_api(program: &Program, holder: ClassId, flags: Flags) -> bool {
    let class = program.class(holder);
    let Origin::Jdk(module) = class.origin else { return false };
    let exports = &program.classpath.module(module).exports;
    flags.contains(Flags::PUBLIC)
        && !flags.contains(Flags::INJECTED)
        && class.flags.contains(Flags::PUBLIC)
        && exports.iter().any(|export| export.to.is_empty() && export.package == class.package())
}

/// A look-up of members, apart from the class that it looks in.
#[derive(Clone)]
pub(super) struct Rule {
    pub members: Members,
    /// `None` if it is computed, or if the look-up gives all members.
    pub name: Option<String>,
    pub cause: Cause,
}

impl Rule {
    pub fn is_open_ended(&self) -> bool {
        self.name.is_none() && matches!(self.members, Members::Methods | Members::Any)
    }

    /// Keeps the class's own members that match and pass the filter.
    fn apply(&self, analysis: &mut Analysis, class: &Class, filter: impl Fn(Flags) -> bool) {
        let program = analysis.program;
        let matches = |name: &str, flags: Flags| {
            self.name.as_deref().is_none_or(|wanted| wanted == name)
                && !flags.contains(Flags::INJECTED)
                && filter(flags)
        };
        analysis.describe(class.id, self.cause);
        for method in class.methods.iter().map(|&method| program.method(method)) {
            let kind = if method.is_constructor() { Members::Constructors } else { Members::Methods };
            if [kind, Members::Any].contains(&self.members)
                && method.name != "<clinit>"
                && matches(method.name, method.flags)
            {
                analysis.make_callable(method.id, self.cause);
            }
        }
        for field in class.fields.iter().map(|&field| program.field(field)) {
            if matches!(self.members, Members::Fields | Members::Any) && matches(field.name, field.flags) {
                analysis.make_accessible(field.id, self.cause);
            }
        }
    }

    /// For a look-up in exactly this class, which also finds what it inherits.
    pub fn apply_to_hierarchy(&self, analysis: &mut Analysis, class: ClassId) {
        let program = analysis.program;
        self.apply(analysis, program.class(class), |_| true);
        if self.members != Members::Constructors && self.name.as_deref() != Some("<init>") {
            for supertype in
                program.superclasses(class).skip(1).chain(program.class(class).all_interfaces.iter().copied())
            {
                self.apply(analysis, program.class(supertype), |flags| {
                    self.name.is_some() || flags.contains(Flags::PUBLIC)
                });
            }
        }
    }

    /// For a look-up that may be in any class. A nameless one reaches into the JDK only where the application does.
    pub fn apply_to_any(&self, analysis: &mut Analysis, class: &Class, is_named: bool) {
        let program = analysis.program;
        self.apply(analysis, class, |flags| {
            !class.is_platform()
                || is_named && self.name.is_some()
                || (is_named || self.name.is_some()) && is_public_api(program, class.id, flags)
        });
    }
}

/// Keeps every member of the classes that the user's pattern names.
pub(in crate::analysis) fn keep(analysis: &mut Analysis, pattern: &str) -> Result<()> {
    let (program, internal) = (analysis.program, pattern.replace('.', "/"));
    let rule = Rule { members: Members::Any, name: None, cause: Cause::Root("--keep") };
    let application = program.classpath.application_classes();
    let jdk = program.classpath.modules().flat_map(|(module, _)| program.classpath.jdk_classes(module));
    let matches = |name: &&str| internal.strip_suffix('*').map_or(*name == internal, |prefix| name.starts_with(prefix));
    let names = application.iter().map(String::as_str).chain(jdk).filter(matches);
    let classes: Vec<_> = names.filter_map(|name| program.load(name).ok()).collect();
    if classes.is_empty() {
        let help = "name a class as `org.acme.Plugin`, or many as `org.acme.*`";
        return Err(problem(format!("`--keep {pattern}` matches no class"), help));
    }
    for class in classes {
        analysis.initialize(class, rule.cause);
        analysis.reflection.named.insert(class);
        rule.apply_to_hierarchy(analysis, class);
    }
    Ok(())
}

impl Reflection {
    pub(super) fn look_up(&mut self, analysis: &mut Analysis, call: &Call) {
        let (program, heap, cause) = (analysis.program, analysis.snapshot.heap(), Cause::LookUp(call.caller));
        let (callee, caller) = (program.method(call.callee), program.class(program.method(call.caller).holder));
        let Some(look_up) = find(program.class(callee.holder).name, callee.name) else { return };
        let object = |index: usize| match call.arguments.get(index) {
            Some(&Some(Constant::Object(object))) => Some(object),
            _ => None,
        };
        let class = |index: usize| heap.mirrored_class(object(index)?);
        let name_index = callee.signature().parameters.iter().position(|&ty| ty == "Ljava/lang/String;");
        let name = name_index.and_then(|index| heap.string(object(index + usize::from(!callee.is_static()))?));
        match look_up {
            LookUp::Class => match name {
                Some(name) => {
                    if let Ok(class) = program.load(&name.replace('.', "/")) {
                        if !caller.is_platform() {
                            self.name(program, &mut analysis.reflection, class);
                        }
                        analysis.initialize(class, cause);
                    }
                }
                None if caller.is_platform() => {}
                None => _ = self.computed_name.get_or_insert(cause),
            },
            LookUp::Anything if caller.is_platform() => {}
            LookUp::Anything => analysis.open_to_any_look_up(Vec::new(), cause),
            LookUp::Initialize(index) => class(index).into_iter().for_each(|class| analysis.initialize(class, cause)),
            LookUp::Members(members, index) => {
                let rule = Rule { members, name, cause };
                match index.and_then(class) {
                    Some(class) => rule.apply_to_hierarchy(analysis, class),
                    // Where the JDK passes a look-up on, it is for a member of the caller's own nest.
                    None if caller.is_platform() && rule.name.is_some() => {
                        let host = program.class(program.nest_host(caller.id));
                        let nest = host.file.and_then(|file| file.attribute_classes(&file.attributes, "NestMembers"));
                        for member in
                            nest.into_iter().flatten().chain([host.name]).filter_map(|name| program.loaded(name))
                        {
                            let member = program.class(member);
                            let names = member.fields.iter().map(|&id| program.field(id).name);
                            if names
                                .chain(member.methods.iter().map(|&id| program.method(id).name))
                                .any(|name| Some(name) == rule.name.as_deref())
                            {
                                rule.apply(analysis, member, |_| true);
                            }
                        }
                    }
                    None if caller.is_platform() => {}
                    None if self.rules.iter().any(|other| (other.members, &other.name) == (members, &rule.name)) => {}
                    None => self.rules.push(rule),
                }
            }
        }
    }
}
