//! Merges the shim's patches into the JDK's classes. The annotations in the shim's `javaot.patch` say what each means.

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustc_hash::FxHashMap;

use super::classfile::{Aliases, Annotation, ClassFile, Loadable, Member, RawCode};
use super::{Constant, Flags, InitialValue, leak};
use crate::classpath::ClassPath;

/// Ends the name under which a `@Faster` method joins its target.
pub const FASTER_SUFFIX: &str = "$faster";

/// A field before it has an id and an offset.
#[derive(Clone)]
pub(super) struct FieldDraft {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub flags: Flags,
    pub initial_value: Option<InitialValue>,
    /// Indices among the class's methods.
    pub getter: Option<usize>,
    pub setter: Option<usize>,
}

impl FieldDraft {
    pub fn new(name: &'static str, descriptor: &'static str, flags: Flags) -> FieldDraft {
        FieldDraft { name, descriptor, flags, initial_value: None, getter: None, setter: None }
    }
}

#[derive(Clone)]
pub(super) struct MethodDraft {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub flags: Flags,
    pub code: Option<RawCode>,
}

#[derive(Default)]
pub(super) struct Members {
    pub fields: Vec<FieldDraft>,
    pub methods: Vec<MethodDraft>,
}

pub(super) struct Patches {
    pub aliases: &'static Aliases,
    by_target: FxHashMap<&'static str, Vec<&'static ClassFile>>,
}

/// The annotations that the platform's own classes may use to instruct the compiler.
fn annotated_flags(annotations: &[Annotation]) -> Flags {
    let flag = |annotation: &Annotation| match annotation.descriptor {
        "Ljdk/internal/vm/annotation/Stable;" => Flags::STABLE,
        "Ljdk/internal/vm/annotation/ForceInline;" => Flags::FORCE_INLINE,
        "Ljdk/internal/vm/annotation/DontInline;" => Flags::DONT_INLINE,
        "Ljdk/internal/vm/annotation/Hidden;" => Flags::HIDDEN,
        "Ljdk/internal/reflect/CallerSensitive;" => Flags::CALLER_SENSITIVE,
        "Ljavaot/patch/SetAtRunTime;" => Flags::SET_AT_RUN_TIME,
        "Ljavaot/patch/Reset;" => Flags::RESET,
        _ => Flags::empty(),
    };
    annotations.iter().map(flag).collect()
}

fn directive<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| {
        annotation.descriptor.strip_prefix("Ljavaot/patch/").and_then(|rest| rest.strip_suffix(';')) == Some(name)
    })
}

fn member_flags(file: &ClassFile, member: &Member, is_platform: bool) -> Flags {
    if is_platform { member.flags | annotated_flags(&file.annotations(&member.attributes)) } else { member.flags }
}

fn field_draft(file: &ClassFile, field: &Member, is_platform: bool) -> FieldDraft {
    let index =
        file.attribute_index(&field.attributes, "ConstantValue").filter(|_| field.flags.contains(Flags::STATIC));
    let initial_value = match index.map(|index| file.loadable(index)) {
        Some(Ok(Loadable::Primitive(constant))) => Some(InitialValue::Primitive(constant)),
        Some(Ok(Loadable::String(text))) => Some(InitialValue::String(text)),
        _ => None,
    };
    FieldDraft {
        initial_value,
        ..FieldDraft::new(field.name, field.descriptor, member_flags(file, field, is_platform))
    }
}

fn method_draft(file: &'static ClassFile, method: &Member, is_platform: bool) -> MethodDraft {
    let from_shim = if file.is_shim { Flags::FROM_SHIM } else { Flags::empty() };
    MethodDraft {
        name: method.name,
        descriptor: method.descriptor,
        flags: member_flags(file, method, is_platform) | from_shim,
        code: file.find(&method.attributes, "Code").map(|attribute| RawCode { file, attribute }),
    }
}

impl Members {
    pub fn declared(file: &'static ClassFile, is_platform: bool) -> Members {
        Members {
            fields: file.fields.iter().map(|field| field_draft(file, field, is_platform)).collect(),
            methods: file.methods.iter().map(|method| method_draft(file, method, is_platform)).collect(),
        }
    }

    fn field(&mut self, name: &str) -> Result<&mut FieldDraft> {
        self.fields.iter_mut().find(|field| field.name == name).with_context(|| format!("there is no field {name}"))
    }

    fn method(&self, name: &str, descriptor: &str) -> Result<usize> {
        let index = self.methods.iter().position(|method| method.name == name && method.descriptor == descriptor);
        index.with_context(|| format!("there is no method {name}{descriptor}"))
    }

    fn add_fields(&mut self, patch: &ClassFile) -> Result<()> {
        for field in &patch.fields {
            if directive(&patch.annotations(&field.attributes), "Shadow").is_none() {
                ensure!(self.field(field.name).is_err(), "field {} exists, but is not marked @Shadow", field.name);
                let draft = field_draft(patch, field, true);
                self.fields.push(FieldDraft { flags: draft.flags | Flags::INJECTED, ..draft });
            }
        }
        Ok(())
    }

    fn add_methods(&mut self, patch: &'static ClassFile, original: &Members) -> Result<()> {
        for method in &patch.methods {
            let annotations = patch.annotations(&method.attributes);
            let mut draft = method_draft(patch, method, true);
            if let Some(replace) = directive(&annotations, "Replace").or(directive(&annotations, "Implement")) {
                let index = original.method(replace.string("name").unwrap_or(method.name), method.descriptor);
                if index.is_err() && replace.string("onlyIn").is_some() {
                    continue;
                }
                let target = &mut self.methods[index?];
                ensure!(!target.flags.contains(Flags::FROM_SHIM), "{} is replaced twice", target.name);
                let differing = target.flags ^ draft.flags;
                ensure!(!differing.contains(Flags::STATIC), "{} differs in being static", target.name);
                target.flags.set(Flags::WAS_NATIVE, target.flags.contains(Flags::NATIVE));
                let of_the_body = Flags::NATIVE | Flags::ABSTRACT | Flags::SYNCHRONIZED;
                let of_the_declaration = Flags::from_bits_retain(u16::MAX.into()).difference(of_the_body);
                target.flags = target.flags.difference(of_the_body) | draft.flags.difference(of_the_declaration);
                target.code = draft.code;
                // The displaced initialiser would have turned the class's assertions off.
                if let ("<clinit>", Ok(flag)) = (target.name, self.field("$assertionsDisabled")) {
                    flag.initial_value = Some(InitialValue::Primitive(Constant::Int(1)));
                }
                continue;
            }
            if directive(&annotations, "Shadow").is_some() || method.name == "<init>" {
                continue;
            }
            ensure!(method.name != "<clinit>", "a patch cannot have a static initialiser");
            if let Some(name) = directive(&annotations, "Original").and_then(|original| original.string("value")) {
                let displaced = &original.methods[original.method(name, method.descriptor)?];
                let flags = displaced.flags.difference(Flags::PUBLIC | Flags::PROTECTED) | Flags::PRIVATE;
                draft = MethodDraft { name: method.name, flags, ..displaced.clone() };
            }
            if directive(&annotations, "Faster").is_some() {
                let target = &mut self.methods[original.method(method.name, method.descriptor)?];
                ensure!(
                    !(target.flags ^ draft.flags).contains(Flags::STATIC),
                    "{} differs in being static",
                    target.name
                );
                target.flags |= Flags::HAS_FASTER;
                draft.name = leak(format!("{}{FASTER_SUFFIX}", method.name));
                draft.flags |= Flags::HIDDEN;
            }
            if self.method(draft.name, draft.descriptor).is_ok() {
                bail!("method {}{} exists, but is marked neither @Shadow nor @Replace", draft.name, draft.descriptor);
            }
            let index = Some(self.methods.len());
            if let Some(name) = directive(&annotations, "Getter").and_then(|getter| getter.string("value")) {
                self.field(name)?.getter = index;
            }
            if let Some(name) = directive(&annotations, "Setter").and_then(|setter| setter.string("value")) {
                self.field(name)?.setter = index;
            }
            self.methods.push(MethodDraft { flags: draft.flags | Flags::INJECTED, ..draft });
        }
        Ok(())
    }

    /// Checks that each shadow of a field has its member, and passes its annotations on. A shadow of a method may be
    /// inherited, so linking checks those.
    fn bind_shadows(&mut self, patch: &ClassFile) -> Result<()> {
        for shadow in &patch.fields {
            let field = self.field(shadow.name)?;
            ensure!(field.descriptor == shadow.descriptor, "field {} is a {}", field.name, field.descriptor);
            field.flags |= annotated_flags(&patch.annotations(&shadow.attributes));
        }
        Ok(())
    }
}

impl Patches {
    pub fn read(classpath: &'static ClassPath) -> Result<Patches> {
        let parse = |name: &str, bytes, aliases| {
            ClassFile::parse_with(bytes, aliases).map_err(|error| anyhow!("the shim's {name} is damaged: {error}"))
        };
        let mut aliases = Aliases::default();
        let mut patches = Vec::new();
        for (name, bytes) in classpath.shim_classes() {
            let file = parse(name, bytes, None)?;
            let annotations = file.annotations(&file.attributes);
            if let Some(target) = directive(&annotations, "Patches").and_then(|patches| patches.string("value")) {
                let target = leak(target.replace('.', "/"));
                aliases.insert(file.name, target);
                patches.push((name, target, bytes));
            }
        }
        patches.sort();
        let aliases = &*Box::leak(Box::new(aliases));
        let mut by_target = FxHashMap::<_, Vec<_>>::default();
        for (name, target, bytes) in patches {
            by_target.entry(target).or_default().push(&*Box::leak(Box::new(parse(name, bytes, Some(aliases))?)));
        }
        Ok(Patches { aliases, by_target })
    }

    pub fn targets(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.by_target.keys().copied()
    }

    /// The members of a platform class once its patches are applied.
    pub fn apply(&self, file: &'static ClassFile) -> Result<Members> {
        let mut members = Members::declared(file, true);
        let Some(patches) = self.by_target.get(file.name) else { return Ok(members) };
        let original = Members::declared(file, true);
        let mut each_patch = |step: &dyn Fn(&mut Members, &'static ClassFile) -> Result<()>| {
            patches.iter().try_for_each(|patch| {
                step(&mut members, patch)
                    .with_context(|| format!("the shim's {} does not fit {}", patch.name, file.name))
            })
        };
        each_patch(&|members, patch| members.add_fields(patch))?;
        each_patch(&|members, patch| members.add_methods(patch, &original))?;
        each_patch(&|members, patch| members.bind_shadows(patch))?;
        Ok(members)
    }
}
