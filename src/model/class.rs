//! Classes, fields and methods, as they are once loaded, patched and laid out. They never change afterwards.

use std::sync::OnceLock;

use bitflags::bitflags;

use super::classfile::{ClassFile, InnerClass, RawCode};
use super::{BasicType, ClassId, Code, Constant, FieldId, Kind, Literal, MethodId, Signature};
use crate::classpath::Origin;

bitflags! {
    /// The low 16 bits are the access flags of JVMS 4.1, 4.5 and 4.6.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Flags: u32 {
        const PUBLIC = 0x1;
        const PRIVATE = 0x2;
        const PROTECTED = 0x4;
        const STATIC = 0x8;
        const FINAL = 0x10;
        const SYNCHRONIZED = 0x20;
        const VOLATILE = 0x40;
        const BRIDGE = 0x40;
        const TRANSIENT = 0x80;
        const VARARGS = 0x80;
        const NATIVE = 0x100;
        const INTERFACE = 0x200;
        const ABSTRACT = 0x400;
        const STRICT = 0x800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;

        /// A hidden class, or a method that stack traces leave out.
        const HIDDEN = 1 << 16;
        /// Added by the shim or the compiler: reflection does not see it.
        const INJECTED = 1 << 17;
        const FORCE_INLINE = 1 << 18;
        const DONT_INLINE = 1 << 19;
        const CALLER_SENSITIVE = 1 << 20;
        /// A field that, like the elements of an array in it, never changes once it is not zero.
        const STABLE = 1 << 21;
        /// A field that belongs to the running process: zero in the image, never folded, out of bounds at build time.
        const SET_AT_RUN_TIME = 1 << 22;
        /// A cache that is zero in the image, whatever the build stored.
        const RESET = 1 << 23;
        /// A final field whose value can be folded: nothing, not even reflection, changes it after initialisation.
        const TRUSTED_FINAL = 1 << 24;
        /// A method whose body comes from the shim.
        const FROM_SHIM = 1 << 25;
        /// A record class.
        const RECORD = 1 << 26;
        /// An interface that declares a default method, and so is initialised with its implementers.
        const HAS_DEFAULTS = 1 << 27;
        /// A method for which the shim has a `@Faster` one.
        const HAS_FASTER = 1 << 30;
        /// A method that its class file declares native, and to which the shim gives a body.
        const WAS_NATIVE = 1 << 31;
    }
}

impl Flags {
    pub fn access_bits(self) -> u16 {
        self.bits() as u16
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    /// A class or an interface.
    Instance,
    Array {
        component: ClassId,
        element: BasicType,
    },
    /// A primitive type or `void`.
    Primitive(BasicType),
}

pub struct Class {
    pub id: ClassId,
    /// `java/lang/String`, `[I`, `[Ljava/lang/String;` or `int`.
    pub name: &'static str,
    pub flags: Flags,
    /// What `Class.getModifiers` answers.
    pub modifiers: u16,
    pub shape: Shape,
    /// An array has its element's; a synthetic class its host's; a primitive type that of `Object`.
    pub origin: Origin,
    /// `Object` for interfaces and arrays.
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    /// Every interface that it implements or extends, directly or not, in ascending order.
    pub all_interfaces: Vec<ClassId>,
    /// Declared fields, static ones too, in class-file order. Injected ones come last.
    pub fields: Vec<FieldId>,
    /// Declared methods in class-file order. Injected ones come last.
    pub methods: Vec<MethodId>,
    /// `<clinit>`.
    pub initializer: Option<MethodId>,
    /// Bytes of an instance, header included: a multiple of 8.
    pub instance_size: u32,
    /// Bytes of the mirror, statics included: a multiple of 8.
    pub mirror_size: u32,
    /// Where an instance of exactly this class has its lock word. Subclasses share it, except those of `Object`.
    pub lock_offset: Option<u32>,
    pub source_file: Option<&'static str>,
    /// For a synthetic class, the class on whose behalf it was made.
    pub host: Option<ClassId>,
    pub file: Option<&'static ClassFile>,
    pub(super) layout: super::field_layout::Layout,
}

impl Class {
    pub fn is_interface(&self) -> bool {
        self.flags.contains(Flags::INTERFACE)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.shape, Shape::Array { .. })
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self.shape, Shape::Primitive(_))
    }

    /// Whether it comes from the JDK or the shim.
    pub fn is_platform(&self) -> bool {
        !matches!(self.origin, Origin::Application(_))
    }

    pub fn component(&self) -> Option<ClassId> {
        match self.shape {
            Shape::Array { component, .. } => Some(component),
            _ => None,
        }
    }

    /// How a value of this type is stored.
    pub fn basic_type(&self) -> BasicType {
        match self.shape {
            Shape::Primitive(primitive) => primitive,
            _ => BasicType::Ref,
        }
    }

    /// The package's internal name, empty for the unnamed one.
    pub fn package(&self) -> &'static str {
        self.name.rsplit_once('/').map_or("", |(package, _)| package)
    }

    /// What `Class.getName` answers.
    pub fn binary_name(&self) -> String {
        let dotted = self.name.replace('/', ".");
        // As in HotSpot, the `+` of a hidden class's internal name is a `/` in its public one.
        if self.flags.contains(Flags::HIDDEN) { dotted.replace("+0x", "/0x") } else { dotted }
    }

    /// Its own row of the `InnerClasses` attribute, if it is a nested class.
    pub fn as_member(&self) -> Option<InnerClass> {
        self.file?.as_member()
    }

    pub fn descriptor(&self) -> String {
        match self.shape {
            Shape::Instance => format!("L{};", self.name),
            Shape::Array { .. } => self.name.to_owned(),
            Shape::Primitive(primitive) => primitive.descriptor().to_owned(),
        }
    }
}

/// A `ConstantValue` attribute.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum InitialValue {
    Primitive(Constant),
    String(Literal),
}

pub struct Field {
    pub id: FieldId,
    pub holder: ClassId,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub ty: BasicType,
    pub flags: Flags,
    /// From the start of the instance or, for a static, of the holder's mirror.
    pub offset: u32,
    pub initial_value: Option<InitialValue>,
    /// The shim's methods through which other code reads and writes it.
    pub(super) getter: Option<MethodId>,
    pub(super) setter: Option<MethodId>,
}

impl Field {
    pub fn is_static(&self) -> bool {
        self.flags.contains(Flags::STATIC)
    }

    pub fn is_volatile(&self) -> bool {
        self.flags.contains(Flags::VOLATILE)
    }
}

pub struct Method {
    pub id: MethodId,
    pub holder: ClassId,
    pub name: &'static str,
    pub descriptor: &'static str,
    pub flags: Flags,
    /// The arguments as they are passed, so `this` is the first of an instance method's.
    pub arguments: Box<[BasicType]>,
    pub result: BasicType,
    pub(super) raw_code: Option<RawCode>,
    pub(super) code: OnceLock<Option<Code>>,
}

impl Method {
    pub fn is_static(&self) -> bool {
        self.flags.contains(Flags::STATIC)
    }

    pub fn is_abstract(&self) -> bool {
        self.flags.contains(Flags::ABSTRACT)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn is_synchronized(&self) -> bool {
        self.flags.contains(Flags::SYNCHRONIZED)
    }

    pub fn argument_kinds(&self) -> impl Iterator<Item = Kind> + '_ {
        self.arguments.iter().map(|argument| argument.kind())
    }

    /// How many slots the arguments take.
    pub fn argument_size(&self) -> usize {
        self.argument_kinds().map(Kind::slots).sum()
    }

    pub fn signature(&self) -> Signature<'static> {
        Signature::parse(self.descriptor).expect("descriptors are checked when a class is loaded")
    }
}
