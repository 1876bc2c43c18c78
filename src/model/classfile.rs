//! A parsed class file. Structure is checked here; constants and attributes are decoded when asked for.
//!
//! In a class file of the shim, every name of a patch already reads as the name of its target.

use std::borrow::Cow;

use noak::reader::attributes::annotations::ElementValue;
use noak::reader::attributes::{self, RuntimeVisibleAnnotations};
use noak::reader::cpool::{ConstantPool, Index, Item, MethodKind};
use noak::reader::{Attribute, DecodeMany};
use rustc_hash::FxHashMap;

use super::{Constant, Flags, LinkError, Literal, Signature, is_field_descriptor, leak};

pub type Attributes = DecodeMany<'static, Attribute<'static>, u16>;
/// From the internal name of each patch to that of its target.
pub(super) type Aliases = FxHashMap<&'static str, &'static str>;

const VERSIONS: std::ops::RangeInclusive<u16> = 45..=69;

pub struct Member {
    pub flags: Flags,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub attributes: Attributes,
}

pub struct ClassFile {
    pub version: u16,
    pub flags: Flags,
    pub name: &'static str,
    pub superclass: Option<&'static str>,
    pub interfaces: Vec<&'static str>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub attributes: Attributes,
    pub(super) is_shim: bool,
    pool: ConstantPool<'static>,
    aliases: Option<&'static Aliases>,
}

/// A `Code` attribute, with the file whose constants it uses.
#[derive(Clone)]
pub(super) struct RawCode {
    pub file: &'static ClassFile,
    pub attribute: Attribute<'static>,
}

/// A reference to a field or a method.
#[derive(Clone, Copy, Debug)]
pub struct MemberRef {
    pub class: &'static str,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub is_interface: bool,
}

/// An `invokedynamic` site or a dynamic constant.
#[derive(Clone, Copy, Debug)]
pub struct DynamicRef {
    pub bootstrap: u16,
    pub name: &'static str,
    pub descriptor: &'static str,
}

/// What `ldc` can load and a bootstrap method can take.
#[derive(Clone, Copy, Debug)]
pub enum Loadable {
    Primitive(Constant),
    String(Literal),
    Class(&'static str),
    MethodType(&'static str),
    MethodHandle(MethodKind, MemberRef),
    Dynamic(DynamicRef),
}

pub struct Annotation {
    pub descriptor: &'static str,
    /// Its elements that are strings.
    strings: Vec<(&'static str, &'static str)>,
}

impl Annotation {
    pub fn string(&self, element: &str) -> Option<&'static str> {
        self.strings.iter().find(|(name, _)| *name == element).map(|&(_, value)| value)
    }
}

/// A row of the `InnerClasses` attribute.
pub struct InnerClass {
    pub name: &'static str,
    pub outer: Option<&'static str>,
    pub simple_name: Option<&'static str>,
    pub modifiers: u16,
}

pub(super) fn malformed(detail: impl std::fmt::Display) -> LinkError {
    LinkError::new("java/lang/ClassFormatError", detail.to_string())
}

impl From<noak::error::DecodeError> for LinkError {
    fn from(error: noak::error::DecodeError) -> LinkError {
        malformed(error)
    }
}

/// Reads an attribute that consists of big-endian 16-bit numbers.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u16> + '_ {
    bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes)
}

impl ClassFile {
    pub fn parse(bytes: &'static [u8]) -> Result<ClassFile, LinkError> {
        ClassFile::parse_with(bytes, None)
    }

    pub(super) fn parse_with(bytes: &'static [u8], aliases: Option<&'static Aliases>) -> Result<ClassFile, LinkError> {
        let reader = noak::reader::Class::new(bytes)?;
        let mut file = ClassFile {
            version: reader.version().major,
            flags: Flags::from_bits_retain(reader.access_flags().bits().into()),
            name: "",
            superclass: None,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: reader.attributes().clone(),
            is_shim: aliases.is_some(),
            pool: reader.pool().clone(),
            aliases,
        };
        file.name = file.utf8(file.pool.get(reader.this_class())?.name.as_u16())?;
        if !VERSIONS.contains(&file.version) {
            let message = format!(
                "{} has class file version {}, and only versions {} to {} are supported",
                file.name,
                file.version,
                VERSIONS.start(),
                VERSIONS.end()
            );
            return Err(LinkError::new("java/lang/UnsupportedClassVersionError", message));
        }
        file.superclass = reader.super_class().map(|index| file.class_name(index.as_u16())).transpose()?;
        for interface in reader.interfaces().iter() {
            file.interfaces.push(file.class_name(interface?.as_u16())?);
        }
        for field in reader.fields().iter() {
            let field = field?;
            let member = file.member(field.access_flags(), field.name(), field.descriptor(), field.attributes())?;
            if !is_field_descriptor(member.descriptor) {
                return Err(malformed(format_args!("field {} has an illegal descriptor", member.name)));
            }
            file.fields.push(member);
        }
        for method in reader.methods().iter() {
            let method = method?;
            let member = file.member(method.access_flags(), method.name(), method.descriptor(), method.attributes())?;
            if Signature::parse(member.descriptor).is_none() {
                return Err(malformed(format_args!("method {} has an illegal descriptor", member.name)));
            }
            file.methods.push(member);
        }
        Ok(file)
    }

    fn member<T>(
        &self,
        flags: noak::AccessFlags,
        name: Index<T>,
        descriptor: Index<T>,
        attributes: Attributes,
    ) -> Result<Member, LinkError> {
        Ok(Member {
            flags: Flags::from_bits_retain(flags.bits().into()),
            name: self.member_name(name.as_u16())?,
            descriptor: self.descriptor(descriptor.as_u16())?,
            attributes,
        })
    }

    pub(super) fn pool(&self) -> &ConstantPool<'static> {
        &self.pool
    }

    fn item(&self, index: u16) -> Result<&Item<'static>, LinkError> {
        Ok(self.pool.get(Index::<Item>::new(index)?)?)
    }

    fn wrong_tag<T>(&self, index: u16) -> Result<T, LinkError> {
        Err(malformed(format_args!("constant {index} of {} is of the wrong kind", self.name)))
    }

    pub fn literal(&self, index: u16) -> Result<Literal, LinkError> {
        match self.item(index)? {
            Item::Utf8(text) => Ok(Literal::from_checked(text.content)),
            _ => self.wrong_tag(index),
        }
    }

    pub fn utf8(&self, index: u16) -> Result<&'static str, LinkError> {
        let literal = self.literal(index)?;
        Ok(std::str::from_utf8(literal.as_bytes()).unwrap_or_else(|_| leak(literal.to_string())))
    }

    /// The bodies of a patch's lambdas join its target, where javac may have used the same names.
    fn member_name(&self, index: u16) -> Result<&'static str, LinkError> {
        let name = self.utf8(index)?;
        Ok(if self.is_shim && name.starts_with("lambda$") {
            leak(format!("{name}${}", self.name.rsplit('/').next().unwrap_or_default()))
        } else {
            name
        })
    }

    fn descriptor(&self, index: u16) -> Result<&'static str, LinkError> {
        Ok(self.rename_in_descriptor(self.utf8(index)?))
    }

    fn rename_in_descriptor(&self, descriptor: &'static str) -> &'static str {
        let Some(aliases) = self.aliases else { return descriptor };
        let mut renamed = Cow::Borrowed(descriptor);
        // What precedes a class name holds no `L` other than the one that opens it.
        for (_, name) in descriptor.split(';').filter_map(|piece| piece.split_once('L')) {
            if let Some(target) = aliases.get(name) {
                renamed = renamed.replace(&format!("L{name};"), &format!("L{target};")).into();
            }
        }
        if let Cow::Owned(text) = renamed { leak(text) } else { descriptor }
    }

    pub fn class_name(&self, index: u16) -> Result<&'static str, LinkError> {
        let Item::Class(class) = self.item(index)? else { return self.wrong_tag(index) };
        let name = self.utf8(class.name.as_u16())?;
        Ok(match self.aliases {
            Some(_) if name.starts_with('[') => self.rename_in_descriptor(name),
            Some(aliases) => aliases.get(name).unwrap_or(&name),
            None => name,
        })
    }

    pub fn name_and_type(&self, index: u16) -> Result<(&'static str, &'static str), LinkError> {
        let Item::NameAndType(item) = self.item(index)? else { return self.wrong_tag(index) };
        Ok((self.member_name(item.name.as_u16())?, self.descriptor(item.descriptor.as_u16())?))
    }

    pub fn member_ref(&self, index: u16) -> Result<MemberRef, LinkError> {
        let (class, name_and_type, is_interface) = match self.item(index)? {
            Item::FieldRef(item) => (item.class, item.name_and_type, false),
            Item::MethodRef(item) => (item.class, item.name_and_type, false),
            Item::InterfaceMethodRef(item) => (item.class, item.name_and_type, true),
            _ => return self.wrong_tag(index),
        };
        let (name, descriptor) = self.name_and_type(name_and_type.as_u16())?;
        Ok(MemberRef { class: self.class_name(class.as_u16())?, name, descriptor, is_interface })
    }

    pub fn dynamic_ref(&self, index: u16) -> Result<DynamicRef, LinkError> {
        let (bootstrap, name_and_type) = match self.item(index)? {
            Item::Dynamic(item) => (item.bootstrap_method_attr, item.name_and_type),
            Item::InvokeDynamic(item) => (item.bootstrap_method_attr, item.name_and_type),
            _ => return self.wrong_tag(index),
        };
        let (name, descriptor) = self.name_and_type(name_and_type.as_u16())?;
        Ok(DynamicRef { bootstrap, name, descriptor })
    }

    pub fn loadable(&self, index: u16) -> Result<Loadable, LinkError> {
        Ok(match self.item(index)? {
            Item::Integer(item) => Loadable::Primitive(Constant::Int(item.value)),
            Item::Long(item) => Loadable::Primitive(Constant::Long(item.value)),
            Item::Float(item) => Loadable::Primitive(Constant::Float(item.value.to_bits())),
            Item::Double(item) => Loadable::Primitive(Constant::Double(item.value.to_bits())),
            Item::String(item) => Loadable::String(self.literal(item.string.as_u16())?),
            Item::Class(_) => Loadable::Class(self.class_name(index)?),
            Item::MethodType(item) => Loadable::MethodType(self.descriptor(item.descriptor.as_u16())?),
            Item::MethodHandle(item) => Loadable::MethodHandle(item.kind, self.member_ref(item.reference.as_u16())?),
            Item::Dynamic(_) => Loadable::Dynamic(self.dynamic_ref(index)?),
            _ => return self.wrong_tag(index),
        })
    }

    /// Every string constant in the pool.
    pub fn string_constants(&self) -> impl Iterator<Item = Literal> + '_ {
        self.pool.iter().filter_map(|item| match item {
            Item::String(item) => self.literal(item.string.as_u16()).ok(),
            _ => None,
        })
    }

    /// A bootstrap method and its static arguments.
    pub fn bootstrap(&self, number: u16) -> Result<(Loadable, Vec<Loadable>), LinkError> {
        let table: Option<attributes::BootstrapMethods> = self.attributes.find_attribute(&self.pool)?;
        let row = table.and_then(|table| table.methods().iter().nth(number.into()));
        let row = row.ok_or_else(|| malformed(format_args!("{} lacks bootstrap method {number}", self.name)))??;
        let arguments = row.arguments().iter().map(|index| self.loadable(index?.as_u16()));
        Ok((self.loadable(row.method_ref().as_u16())?, arguments.collect::<Result<_, _>>()?))
    }

    pub(super) fn find(&self, attributes: &Attributes, name: &str) -> Option<Attribute<'static>> {
        let is_named = |attribute: &Attribute| {
            self.literal(attribute.name().as_u16()).is_ok_and(|text| text.as_bytes() == name.as_bytes())
        };
        attributes.iter().map_while(Result::ok).find(is_named)
    }

    /// The bytes of an attribute of this class or of one of its members.
    pub fn attribute(&self, attributes: &Attributes, name: &str) -> Option<&'static [u8]> {
        self.find(attributes, name).map(|attribute| attribute.content())
    }

    /// The constant that an attribute such as `Signature` or `NestHost` starts with.
    pub fn attribute_index(&self, attributes: &Attributes, name: &str) -> Option<u16> {
        words(self.attribute(attributes, name)?).next()
    }

    /// The classes of an attribute such as `NestMembers` or `Exceptions`.
    pub fn attribute_classes(&self, attributes: &Attributes, name: &str) -> Option<Vec<&'static str>> {
        Some(words(self.attribute(attributes, name)?).skip(1).filter_map(|index| self.class_name(index).ok()).collect())
    }

    pub fn inner_classes(&self) -> Vec<InnerClass> {
        let table: Vec<u16> =
            words(self.attribute(&self.attributes, "InnerClasses").unwrap_or_default()).skip(1).collect();
        let row = |row: &[u16]| {
            Some(InnerClass {
                name: self.class_name(row[0]).ok()?,
                outer: self.class_name(row[1]).ok(),
                simple_name: self.utf8(row[2]).ok(),
                modifiers: row[3],
            })
        };
        table.as_chunks::<4>().0.iter().filter_map(|it| row(it)).collect()
    }

    pub fn as_member(&self) -> Option<InnerClass> {
        self.inner_classes().into_iter().find(|row| row.name == self.name)
    }

    pub fn record_components(&self) -> Option<Vec<Member>> {
        let content = self.find(&self.attributes, "Record")?.read_content(&self.pool).ok()?;
        let attributes::AttributeContent::Record(record) = content else { return None };
        let components = record.components().iter().map_while(Result::ok);
        let flags = noak::AccessFlags::empty();
        components.map(|item| self.member(flags, item.name(), item.descriptor(), item.attributes()).ok()).collect()
    }

    /// The run-time visible annotations, as far as they can be decoded.
    pub fn annotations(&self, attributes: &Attributes) -> Vec<Annotation> {
        let Ok(Some(table)) = attributes.find_attribute::<RuntimeVisibleAnnotations>(&self.pool) else {
            return Vec::new();
        };
        let decode = |annotation: attributes::annotations::Annotation<'static>| {
            let strings = annotation.pairs().iter().map_while(Result::ok).filter_map(|pair| match pair.value() {
                ElementValue::String(value) => {
                    Some((self.utf8(pair.name().as_u16()).ok()?, self.utf8(value.as_u16()).ok()?))
                }
                _ => None,
            });
            Some(Annotation { descriptor: self.utf8(annotation.type_().as_u16()).ok()?, strings: strings.collect() })
        };
        table.annotations().iter().map_while(Result::ok).filter_map(decode).collect()
    }
}
