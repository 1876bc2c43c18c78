//! Loading (JVMS 5.3): from a name to a class with its supertypes, members and layout.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use cranelift_entity::EntityRef;
use indexmap::IndexMap;
use javaot_abi::object::{FIELDS_OFFSET, HASH_SIZE};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::classfile::{ClassFile, malformed};
use super::field_layout::Layout;
use super::patch::{Members, MethodDraft};
use super::{BasicType, Class, ClassId, Field, FieldId, Flags, LinkError, Method, MethodId, Program, Shape, Signature};
use super::{is_field_descriptor, leak};
use crate::classpath::Origin;
use crate::problem::problem;
use crate::timings::time;

const LOCK_SIZE: u32 = 4;
const MAX_ARRAY_DIMENSIONS: usize = 255;
/// Work on a class grows with the number of its supertypes, and much of it recurses.
const MOST_SUPERTYPES: usize = 1000;
/// Annotations are decoded by recursion, which this keeps under 22,000 levels.
const MOST_ANNOTATION_BYTES: usize = 64 << 10;

/// A class before it has an id and a layout.
pub(super) struct ClassDraft {
    pub name: &'static str,
    pub flags: Flags,
    pub shape: Shape,
    pub origin: Origin,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    pub members: Members,
    pub host: Option<ClassId>,
    pub file: Option<&'static ClassFile>,
}

/// `None` for a class that has been loaded already or cannot be read.
pub(super) type ReadAhead = IndexMap<&'static str, Option<(&'static ClassFile, Origin)>, FxBuildHasher>;

fn not_found(name: &str) -> LinkError {
    LinkError::new("java/lang/NoClassDefFoundError", name)
}

/// Whether the class locks its own instances. A chance match in an operand only costs a word.
fn locks_itself(members: &Members) -> bool {
    const ALOAD_0_DUP: &[u8] = &[0x2a, 0x59];
    const MONITORENTER: u8 = 0xc2;
    let enters =
        |code: &[u8]| code.windows(5).any(|run| run.starts_with(ALOAD_0_DUP) && run[3..].contains(&MONITORENTER));
    members.methods.iter().filter(|method| !method.flags.contains(Flags::STATIC)).any(|method| {
        method.flags.contains(Flags::SYNCHRONIZED)
            || method.code.as_ref().is_some_and(|code| enters(code.attribute.content()))
    })
}

impl Program {
    /// Loads a class, or an array class, by its internal name.
    pub fn load(&self, name: &str) -> Result<ClassId, LinkError> {
        if let Some(known) = self.by_name.get(name) {
            return known;
        }
        if let Some(component) = name.strip_prefix('[') {
            let dimensions = name.len() - name.trim_start_matches('[').len();
            if !is_field_descriptor(name) || dimensions > MAX_ARRAY_DIMENSIONS {
                return Err(not_found(name));
            }
            return Ok(self.array_of(self.load_descriptor(component)?));
        }
        let name = leak(name);
        // A class that is its own supertype finds this entry.
        let _ = self.by_name.set(name, Err(LinkError::new("java/lang/ClassCircularityError", name)));
        let loaded = match self.loading.fetch_add(1, Ordering::Relaxed) {
            ..=MOST_SUPERTYPES => time("class loading", || self.load_file(name)),
            _ => Err(self.too_many_supertypes(name)),
        };
        self.loading.fetch_sub(1, Ordering::Relaxed);
        self.by_name.set(name, loaded)
    }

    fn too_many_supertypes(&self, name: &str) -> LinkError {
        self.refuse(name, format!("is in a hierarchy of more than {MOST_SUPERTYPES} supertypes"))
    }

    /// Stops the build for a class that is over a limit of ours, since `java` might load it.
    fn refuse(&self, name: &str, reason: String) -> LinkError {
        self.fail(problem(format!("the class `{}` {reason}", name.replace('/', ".")), "simplify it, or leave it out"));
        not_found(name)
    }

    fn check_limits(&self, file: &ClassFile, superclass: ClassId, interfaces: &[ClassId]) -> Result<(), LinkError> {
        let inherited = interfaces.iter().chain([&superclass]).flat_map(|&parent| &self.class(parent).all_interfaces);
        let interfaces: FxHashSet<_> = inherited.chain(interfaces).collect();
        if self.superclasses(superclass).count() + interfaces.len() > MOST_SUPERTYPES {
            return Err(self.too_many_supertypes(file.name));
        }
        match file.attribute(&file.attributes, "RuntimeVisibleAnnotations") {
            Some(bytes) if bytes.len() > MOST_ANNOTATION_BYTES => {
                Err(self.refuse(file.name, format!("has more than {MOST_ANNOTATION_BYTES} bytes of annotations")))
            }
            _ => Ok(()),
        }
    }

    /// Loads the type of a field descriptor, or of `V`.
    pub fn load_descriptor(&self, descriptor: &str) -> Result<ClassId, LinkError> {
        match BasicType::of(descriptor) {
            BasicType::Ref => {
                self.load(descriptor.strip_prefix('L').map_or(descriptor, |name| name.trim_end_matches(';')))
            }
            primitive => Ok(self.primitive(primitive)),
        }
    }

    pub fn array_of(&self, component: ClassId) -> ClassId {
        self.arrays.get_or(component, || {
            let class = self.class(component);
            let visibility = Flags::PUBLIC | Flags::PRIVATE | Flags::PROTECTED;
            let name = leak(format!("[{}", class.descriptor()));
            let array = self.define(ClassDraft {
                name,
                flags: Flags::from_bits_retain(class.modifiers.into()) & visibility | Flags::ABSTRACT | Flags::FINAL,
                shape: Shape::Array { component, element: class.basic_type() },
                origin: class.origin,
                superclass: Some(self.known.object),
                interfaces: vec![self.known.cloneable, self.known.serializable],
                members: Members::default(),
                host: None,
                file: None,
            });
            let _ = self.by_name.set(name, Ok(array));
            array
        })
    }

    pub(super) fn define_primitive(&self, primitive: BasicType) -> ClassId {
        self.define(ClassDraft {
            name: primitive.keyword(),
            flags: Flags::PUBLIC | Flags::ABSTRACT | Flags::FINAL,
            shape: Shape::Primitive(primitive),
            origin: self.class(self.known.object).origin,
            superclass: None,
            interfaces: Vec::new(),
            members: Members::default(),
            host: None,
            file: None,
        })
    }

    /// The internal names of the application's classes, for a caller that will load them all. The first call unpacks and
    /// parses them on all cores. They get their ids only when they are loaded, so no id depends on a thread.
    pub fn application_classes(&self) -> impl Iterator<Item = &'static str> + '_ {
        let read = |name: String| {
            let found = self.loaded(&name).is_none().then(|| self.classpath.find_class(&name).ok()?).flatten();
            let file = found.and_then(|(bytes, origin)| self.parse(&name, bytes, origin).ok());
            (leak(name), file)
        };
        let read_all = || {
            let names = self.classpath.application_classes().into_par_iter();
            names.map(|name| time("class loading", || read(name))).collect::<Vec<_>>().into_iter().collect()
        };
        self.application.get_or_init(read_all).keys().copied()
    }

    fn read(&self, name: &str) -> Result<(&'static ClassFile, Origin), LinkError> {
        if let Some(file) = self.application.get().and_then(|files| *files.get(name)?) {
            return Ok(file);
        }
        let found = self.classpath.find_class(name).unwrap_or_else(|error| {
            self.fail(error);
            None
        });
        let (bytes, origin) = found.ok_or_else(|| not_found(name))?;
        self.parse(name, bytes, origin)
    }

    fn parse(
        &self,
        name: &str,
        bytes: Cow<'static, [u8]>,
        origin: Origin,
    ) -> Result<(&'static ClassFile, Origin), LinkError> {
        let bytes = match bytes {
            Cow::Borrowed(bytes) => bytes,
            Cow::Owned(bytes) => bytes.leak(),
        };
        let aliases = matches!(origin, Origin::Shim(_)).then_some(self.patches.aliases);
        let file = Box::leak(Box::new(ClassFile::parse_with(bytes, aliases)?));
        if file.name != name {
            return Err(not_found(&format!("{name} (wrong name: {})", file.name)));
        }
        Ok((file, origin))
    }

    /// The offset of the first static in a mirror, which must be known before `Class` itself can be loaded.
    pub(super) fn measure_mirror(&self) -> Result<u32> {
        let (file, _) = self.read("java/lang/Class").context("the JDK is damaged")?;
        let mut layout = Layout::starting_at(FIELDS_OFFSET);
        place_fields(&self.patches.apply(file)?, &mut layout, &mut Layout::default());
        layout.reserve(LOCK_SIZE);
        Ok(layout.size() + HASH_SIZE)
    }

    fn load_file(&self, name: &'static str) -> Result<ClassId, LinkError> {
        let (file, origin) = self.read(name)?;
        let is_platform = !matches!(origin, Origin::Application(_));
        let interfaces = file.interfaces.iter().map(|name| self.load(name)).collect::<Result<Vec<_>, _>>()?;
        let superclass = file.superclass.map(|name| self.load(name)).transpose()?;
        let members = if is_platform {
            self.patches.apply(file).unwrap_or_else(|error| {
                self.fail(error);
                Members::declared(file, true)
            })
        } else {
            let superclass = superclass.ok_or_else(|| malformed(format_args!("{name} has no superclass")))?;
            self.check_limits(file, superclass, &interfaces)?;
            self.check_supertypes(file, superclass, &interfaces)?;
            Members::declared(file, false)
        };
        // The bit that classes use for ACC_SUPER means nothing to us.
        let mut flags = file.flags - Flags::SYNCHRONIZED;
        let is_default = |method: &MethodDraft| !method.flags.intersects(Flags::ABSTRACT | Flags::STATIC);
        flags.set(Flags::HAS_DEFAULTS, flags.contains(Flags::INTERFACE) && members.methods.iter().any(is_default));
        let extends_record = file.superclass == Some("java/lang/Record");
        flags.set(Flags::RECORD, extends_record && file.attribute(&file.attributes, "Record").is_some());
        let (shape, host, file) = (Shape::Instance, None, Some(file));
        Ok(self.define(ClassDraft { name, flags, shape, origin, superclass, interfaces, members, host, file }))
    }

    pub(super) fn define(&self, draft: ClassDraft) -> ClassId {
        let id = ClassId::new(self.classes.count());
        let parent = draft.superclass.map(|superclass| self.class(superclass));
        let mut layout = parent.map_or(Layout::starting_at(FIELDS_OFFSET), |parent| parent.layout.clone());
        let mut statics = Layout::starting_at(self.statics_start);
        let offsets = place_fields(&draft.members, &mut layout, &mut statics);
        let lock_offset = match parent {
            _ if draft.shape != Shape::Instance || draft.flags.contains(Flags::INTERFACE) => None,
            // A plain `Object` has the word to spare. Its subclasses put fields there.
            None => Some(FIELDS_OFFSET),
            Some(parent) => parent.superclass.and(parent.lock_offset).or_else(|| {
                (draft.name == "java/lang/Class" || locks_itself(&draft.members)).then(|| layout.reserve(LOCK_SIZE))
            }),
        };

        let methods: Vec<_> = draft.members.methods.into_iter().map(|method| self.define_method(id, method)).collect();
        // Reflection cannot write these classes' final fields, or may not open them.
        let finals_are_fixed =
            draft.flags.intersects(Flags::RECORD | Flags::HIDDEN) || !matches!(draft.origin, Origin::Application(_));
        let fields = draft.members.fields.into_iter().zip(offsets).map(|(field, offset)| {
            let mut flags = field.flags;
            if field.getter.is_some() || flags.intersects(Flags::SET_AT_RUN_TIME | Flags::RESET) {
                flags -= Flags::STABLE;
            } else if flags.contains(Flags::FINAL) && (finals_are_fixed || flags.contains(Flags::STATIC)) {
                flags |= Flags::TRUSTED_FINAL;
            }
            FieldId::new(self.fields.push_with(|index| Field {
                id: FieldId::new(index),
                holder: id,
                name: field.name,
                descriptor: field.descriptor,
                ty: BasicType::of(field.descriptor),
                flags,
                offset,
                initial_value: field.initial_value,
                getter: field.getter.map(|index| methods[index]),
                setter: field.setter.map(|index| methods[index]),
            }))
        });
        let fields = fields.collect();

        let supertypes = draft.superclass.iter().chain(&draft.interfaces);
        let inherited = supertypes.flat_map(|&supertype| &self.class(supertype).all_interfaces);
        let mut all_interfaces: Vec<_> = inherited.chain(&draft.interfaces).copied().collect();
        all_interfaces.sort_unstable();
        all_interfaces.dedup();

        let as_member = draft.file.and_then(ClassFile::as_member);
        let declared = as_member.map_or(draft.flags, |row| Flags::from_bits_retain(row.modifiers.into()));
        self.classes.push(Class {
            id,
            name: draft.name,
            flags: draft.flags,
            modifiers: (declared - Flags::SYNCHRONIZED).access_bits() & 0x7fff,
            shape: draft.shape,
            origin: draft.origin,
            superclass: draft.superclass,
            interfaces: draft.interfaces,
            all_interfaces,
            fields,
            initializer: methods.iter().copied().find(|&method| self.method(method).name == "<clinit>"),
            methods,
            instance_size: layout.size(),
            mirror_size: statics.size(),
            lock_offset,
            source_file: draft
                .file
                .and_then(|file| file.utf8(file.attribute_index(&file.attributes, "SourceFile")?).ok()),
            host: draft.host,
            file: draft.file,
            layout,
        });
        id
    }

    /// Adds a method to the arena, but not to its holder's list.
    pub(super) fn define_method(&self, holder: ClassId, draft: MethodDraft) -> MethodId {
        let signature = Signature::parse(draft.descriptor).expect("descriptors are checked when they are read");
        // Before version 51, `<clinit>` is static whatever its flags say.
        let flags = if draft.name == "<clinit>" { draft.flags | Flags::STATIC } else { draft.flags };
        let receiver = (!flags.contains(Flags::STATIC)).then_some(BasicType::Ref);
        MethodId::new(self.methods.push_with(|index| Method {
            id: MethodId::new(index),
            holder,
            name: draft.name,
            descriptor: draft.descriptor,
            flags,
            arguments: receiver.into_iter().chain(signature.parameters.into_iter().map(BasicType::of)).collect(),
            result: BasicType::of(signature.result),
            raw_code: draft.code,
            code: OnceLock::new(),
        }))
    }
}

/// The offset of each field, in order of declaration.
fn place_fields(members: &Members, instance: &mut Layout, statics: &mut Layout) -> Vec<u32> {
    let mut offsets = vec![0; members.fields.len()];
    for (layout, is_static) in [(instance, false), (statics, true)] {
        let fields = members.fields.iter().zip(&mut offsets);
        let chosen = fields.filter(|(field, _)| field.flags.contains(Flags::STATIC) == is_static);
        layout.place(chosen.map(|(field, offset)| (BasicType::of(field.descriptor).size(), offset)));
    }
    offsets
}
