//! Encodes what reflection can ask about a class. The shim's `javaot.reflect.ClassData` decodes it, at build time and at
//! run time alike, and documents nothing of the format: it is all here.
//!
//! Numbers are little-endian. A *text* is a `u16` length and modified UTF-8, *bytes* are a `u32` length and the bytes,
//! and a *list* is a `u16` count and its items. A length or count with all bits set stands for null. Classes are named
//! by text, so that the data needs no addresses. A member's *slot* is its index among its class's fields or methods.

use std::collections::BTreeSet;

use super::classfile::{Attributes, ClassFile, Loadable, Member, words};
use super::{Class, ClassId, Constant, FieldId, Flags, Literal, Program, Signature, is_field_descriptor};

/// The parts of a class's data, which are included separately. The shim knows them by these numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Section {
    /// Access flags, version, traits, the slot of an enum's `values`, and the texts that place it among other classes.
    Basics,
    Fields,
    /// Methods and constructors.
    Methods,
    /// Its own annotations and type annotations.
    Annotations,
    /// Member classes, nest members and permitted subclasses.
    Relatives,
    RecordComponents,
    /// The constants that annotations and parameter names refer to.
    Constants,
}

impl Section {
    pub const ALL: [Section; 7] = [
        Section::Basics,
        Section::Fields,
        Section::Methods,
        Section::Annotations,
        Section::Relatives,
        Section::RecordComponents,
        Section::Constants,
    ];
}

const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";
const METHOD_ATTRIBUTES: [&str; 5] =
    [ANNOTATIONS, "RuntimeVisibleParameterAnnotations", "AnnotationDefault", TYPE_ANNOTATIONS, "MethodParameters"];
const NONE: u16 = u16::MAX;

/// The names between an `L` and a `;` or `<`. A chance match names no class.
pub fn classes_in_signature(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', '<', ':']).filter_map(|piece| Some(piece.split_once('L')?.1))
}

/// One section, and the classes that it names.
#[derive(Default)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    /// Internal names, of classes that may not exist.
    pub mentions: Vec<&'static str>,
}

impl Encoded {
    fn number(&mut self, value: u16) {
        self.bytes.extend(value.to_le_bytes());
    }

    fn raw_text(&mut self, text: &[u8]) {
        self.number(text.len() as u16);
        self.bytes.extend(text);
    }

    fn text(&mut self, text: Option<&str>) {
        match text {
            Some(text) if text.bytes().all(|byte| matches!(byte, 1..0x80)) => self.raw_text(text.as_bytes()),
            Some(text) => self.raw_text(Literal::new(text).as_bytes()),
            None => self.number(NONE),
        }
    }

    fn class(&mut self, name: Option<&'static str>) {
        self.mentions.extend(name);
        self.text(name);
    }

    fn classes(&mut self, names: Option<Vec<&'static str>>) {
        self.number(names.as_ref().map_or(NONE, |names| names.len() as u16));
        names.into_iter().flatten().for_each(|name| self.class(Some(name)));
    }

    fn mention_type(&mut self, descriptor: &'static str) {
        self.mentions
            .extend(descriptor.trim_start_matches('[').strip_prefix('L').map(|name| name.trim_end_matches(';')));
    }

    fn descriptor(&mut self, descriptor: &'static str) {
        match Signature::parse(descriptor) {
            Some(signature) => {
                signature.parameters.iter().chain([&signature.result]).for_each(|ty| self.mention_type(ty))
            }
            None => self.mention_type(descriptor),
        }
        self.text(Some(descriptor));
    }

    /// A generic signature.
    fn signature(&mut self, owner: Option<(&ClassFile, &Attributes)>) {
        let text = owner.and_then(|(file, attributes)| file.utf8(file.attribute_index(attributes, "Signature")?).ok());
        self.mentions.extend(text.into_iter().flat_map(classes_in_signature));
        self.text(text);
    }

    fn attribute(&mut self, owner: Option<(&ClassFile, &Attributes)>, name: &str) {
        let content = owner.and_then(|(file, attributes)| file.attribute(attributes, name));
        self.bytes.extend(content.map_or(u32::MAX, |content| content.len() as u32).to_le_bytes());
        self.bytes.extend(content.unwrap_or_default());
    }

    /// What fields and record components have in common.
    fn variable(&mut self, name: &str, descriptor: &'static str, owner: Option<(&ClassFile, &Attributes)>) {
        self.text(Some(name));
        self.descriptor(descriptor);
        self.signature(owner);
        self.attribute(owner, ANNOTATIONS);
        self.attribute(owner, TYPE_ANNOTATIONS);
    }
}

/// The member's declaration, which synthetic classes lack.
fn declaration<'f>(
    class: &Class,
    members: fn(&'f ClassFile) -> &'f [Member],
    slot: usize,
) -> Option<(&'f ClassFile, &'f Member)> {
    Some((class.file?, members(class.file?).get(slot)?))
}

fn attributes_of<'f>((file, member): (&'f ClassFile, &'f Member)) -> (&'f ClassFile, &'f Attributes) {
    (file, &member.attributes)
}

impl Program {
    /// `is_open` tells which fields reflection may read and write.
    pub fn class_data(&self, class: ClassId, section: Section, is_open: &dyn Fn(FieldId) -> bool) -> Encoded {
        let class = self.class(class);
        let own = class.file.map(|file| (file, &file.attributes));
        let listed = |name| class.file.and_then(|file| file.attribute_classes(&file.attributes, name));
        let mut out = Encoded::default();
        match section {
            Section::Basics => self.basics(class, &mut out),
            Section::Fields => self.fields_data(class, is_open, &mut out),
            Section::Methods => self.methods_data(class, &mut out),
            Section::Annotations => {
                out.signature(own);
                out.attribute(own, ANNOTATIONS);
                out.attribute(own, TYPE_ANNOTATIONS);
            }
            Section::Relatives => {
                let rows = class.file.map(ClassFile::inner_classes).unwrap_or_default();
                out.classes(Some(
                    rows.iter().filter(|row| row.outer == Some(class.name)).map(|row| row.name).collect(),
                ));
                out.classes(listed("NestMembers"));
                out.classes(listed("PermittedSubclasses"));
            }
            Section::RecordComponents => {
                let components = class.file.and_then(ClassFile::record_components).unwrap_or_default();
                out.number(components.len() as u16);
                for component in &components {
                    out.variable(
                        component.name,
                        component.descriptor,
                        class.file.map(|file| (file, &component.attributes)),
                    );
                }
            }
            Section::Constants => constants(class.file, &mut out),
        }
        out
    }

    /// The slot of the `values` method, if the class is an enum.
    pub fn enum_values_slot(&self, class: &Class) -> Option<usize> {
        if !class.flags.contains(Flags::ENUM) || self.class(class.superclass?).name != "java/lang/Enum" {
            return None;
        }
        let values = self.declared_method(class.id, "values", &format!("()[{}", class.descriptor()))?;
        class.methods.iter().position(|&method| method == values && self.method(method).is_static())
    }

    fn basics(&self, class: &Class, out: &mut Encoded) {
        const LATEST_VERSION: u16 = 69;
        out.number(class.file.map_or(class.flags, |file| file.flags).access_bits());
        out.number(class.file.map_or(LATEST_VERSION, |file| file.version));
        out.number(u16::from(class.flags.contains(Flags::RECORD)) | u16::from(class.initializer.is_some()) << 1);
        out.number(self.enum_values_slot(class).map_or(NONE, |slot| slot as u16));
        out.class(Some(self.class(self.nest_host(class.id)).name).filter(|&host| host != class.name));
        let as_member = class.as_member();
        out.class(as_member.as_ref().and_then(|row| row.outer));
        out.text(as_member.and_then(|row| row.simple_name));
        let enclosing = class.file.and_then(|file| {
            let mut indices = words(file.attribute(&file.attributes, "EnclosingMethod")?);
            Some((file.class_name(indices.next()?).ok()?, file.name_and_type(indices.next()?).ok()))
        });
        let method = enclosing.and_then(|(_, method)| method);
        out.class(enclosing.map(|(class, _)| class));
        out.text(method.map(|(name, _)| name));
        out.text(method.map(|(_, descriptor)| descriptor));
    }

    fn fields_data(&self, class: &Class, is_open: &dyn Fn(FieldId) -> bool, out: &mut Encoded) {
        const FIELD_MODIFIERS: u16 = 0x50df;
        let fields = class.fields.iter().map(|&field| self.field(field)).enumerate();
        let visible: Vec<_> = fields.filter(|(_, field)| !field.flags.contains(Flags::INJECTED)).collect();
        out.number(visible.len() as u16);
        for (slot, field) in visible {
            let is_fixed = field.flags.contains(Flags::FINAL)
                && (field.is_static() || class.flags.intersects(Flags::RECORD | Flags::HIDDEN));
            out.number(slot as u16);
            out.number(field.flags.access_bits() & FIELD_MODIFIERS);
            out.number(u16::from(is_fixed) | u16::from(is_open(field.id)) << 1);
            out.bytes.extend(field.offset.to_le_bytes());
            out.variable(
                field.name,
                field.descriptor,
                declaration(class, |file| &file.fields, slot).map(attributes_of),
            );
        }
    }

    fn methods_data(&self, class: &Class, out: &mut Encoded) {
        const METHOD_MODIFIERS: u16 = 0x1dff;
        let methods = class.methods.iter().map(|&method| self.method(method)).enumerate();
        let visible: Vec<_> = methods
            .filter(|(_, method)| !method.flags.contains(Flags::INJECTED) && method.name != "<clinit>")
            .collect();
        out.number(visible.len() as u16);
        for (slot, method) in visible {
            let declared = declaration(class, |file| &file.methods, slot);
            let owner = declared.map(attributes_of);
            out.number(slot as u16);
            // A patch may have changed whether it is native or synchronized.
            out.number(declared.map_or(method.flags, |(_, member)| member.flags).access_bits() & METHOD_MODIFIERS);
            out.text(Some(method.name));
            out.descriptor(method.descriptor);
            out.signature(owner);
            out.classes(owner.and_then(|(file, attributes)| file.attribute_classes(attributes, "Exceptions")));
            // Most methods have none of these, and say so with one bit each.
            let has = |name| owner.is_some_and(|(file, attributes)| file.attribute(attributes, name).is_some());
            out.number(METHOD_ATTRIBUTES.iter().enumerate().map(|(bit, name)| u16::from(has(name)) << bit).sum());
            METHOD_ATTRIBUTES.iter().filter(|name| has(name)).for_each(|name| out.attribute(owner, name));
        }
    }
}

/// A list of an index and either a text, or a null text and 64 bits.
///
/// Any two bytes of an annotation count as an index. That keeps a few constants too many, and saves a parser.
fn constants(file: Option<&'static ClassFile>, out: &mut Encoded) {
    let Some(file) = file else { return out.number(0) };
    let components = file.record_components().unwrap_or_default();
    let members = file.fields.iter().chain(&file.methods).chain(&components).map(|member| &member.attributes);
    let contents =
        members.chain([&file.attributes]).flat_map(|owner| METHOD_ATTRIBUTES.map(|name| file.attribute(owner, name)));
    let indices: BTreeSet<u16> = contents.flatten().flat_map(|content| content.windows(2).flat_map(words)).collect();
    let mut rows = Encoded::default();
    let mut count = 0;
    for index in indices {
        let bits = match (file.literal(index), file.loadable(index)) {
            (Ok(_), _) => None,
            (_, Ok(Loadable::Primitive(Constant::Int(value)))) => Some(value as u64),
            (_, Ok(Loadable::Primitive(Constant::Long(value)))) => Some(value as u64),
            (_, Ok(Loadable::Primitive(Constant::Float(bits)))) => Some(bits.into()),
            (_, Ok(Loadable::Primitive(Constant::Double(bits)))) => Some(bits),
            _ => continue,
        };
        count += 1;
        rows.number(index);
        if let Some(bits) = bits {
            rows.number(NONE);
            rows.bytes.extend(bits.to_le_bytes());
        } else if let (Ok(literal), Ok(text)) = (file.literal(index), file.utf8(index)) {
            rows.raw_text(literal.as_bytes());
            if is_field_descriptor(text) {
                out.mention_type(text);
            }
        }
    }
    out.number(count);
    out.bytes.extend(rows.bytes);
}
