//! Identifiers, value types and descriptors: the smallest words of the compiler's vocabulary.

use std::fmt;

use cranelift_entity::entity_impl;

/// A class, interface, array class or primitive type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(u32);
entity_impl!(ClassId, "class");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(u32);
entity_impl!(MethodId, "method");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(u32);
entity_impl!(FieldId, "field");

/// An object of the snapshot.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(u32);
entity_impl!(ObjectId, "object");

/// What a value is on the operand stack or in a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Ref,
    Void,
}

impl Kind {
    /// How many local variables or stack entries the JVM gives it.
    pub fn slots(self) -> usize {
        match self {
            Kind::Void => 0,
            Kind::Long | Kind::Double => 2,
            Kind::Int | Kind::Float | Kind::Ref => 1,
        }
    }
}

/// What a value is in a field or an array.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum BasicType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Ref,
    Void,
}

/// Each primitive type's descriptor, keyword and box.
const PRIMITIVES: [(BasicType, &str, &str, &str); 9] = [
    (BasicType::Boolean, "Z", "boolean", "java/lang/Boolean"),
    (BasicType::Byte, "B", "byte", "java/lang/Byte"),
    (BasicType::Char, "C", "char", "java/lang/Character"),
    (BasicType::Short, "S", "short", "java/lang/Short"),
    (BasicType::Int, "I", "int", "java/lang/Integer"),
    (BasicType::Long, "J", "long", "java/lang/Long"),
    (BasicType::Float, "F", "float", "java/lang/Float"),
    (BasicType::Double, "D", "double", "java/lang/Double"),
    (BasicType::Void, "V", "void", "java/lang/Void"),
];

impl BasicType {
    /// The eight primitive types and `void`.
    pub fn primitives() -> impl Iterator<Item = BasicType> {
        PRIMITIVES.iter().map(|row| row.0)
    }

    /// The type of a well-formed field descriptor, or of `V`.
    pub fn of(descriptor: &str) -> BasicType {
        PRIMITIVES.iter().find(|row| row.1 == descriptor).map_or(BasicType::Ref, |row| row.0)
    }

    /// The primitive type that the class with this internal name boxes.
    pub fn boxed_by(class_name: &str) -> Option<BasicType> {
        PRIMITIVES.iter().find(|row| row.3 == class_name).map(|row| row.0)
    }

    fn names(self) -> (&'static str, &'static str, &'static str) {
        let object = ("Ljava/lang/Object;", "java.lang.Object", "java/lang/Object");
        PRIMITIVES.iter().find(|row| row.0 == self).map_or(object, |row| (row.1, row.2, row.3))
    }

    pub fn descriptor(self) -> &'static str {
        self.names().0
    }

    pub fn keyword(self) -> &'static str {
        self.names().1
    }

    /// The internal name of the class that boxes it.
    pub fn box_name(self) -> &'static str {
        self.names().2
    }

    pub fn kind(self) -> Kind {
        match self {
            BasicType::Boolean | BasicType::Byte | BasicType::Char | BasicType::Short | BasicType::Int => Kind::Int,
            BasicType::Long => Kind::Long,
            BasicType::Float => Kind::Float,
            BasicType::Double => Kind::Double,
            BasicType::Ref => Kind::Ref,
            BasicType::Void => Kind::Void,
        }
    }

    /// Bytes in memory.
    pub fn size(self) -> u32 {
        match self {
            BasicType::Void => 0,
            BasicType::Boolean | BasicType::Byte => 1,
            BasicType::Char | BasicType::Short => 2,
            BasicType::Int | BasicType::Float | BasicType::Ref => 4,
            BasicType::Long | BasicType::Double => 8,
        }
    }
}

/// A value known at build time. Floating-point values are kept as bits, so that equality is identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Constant {
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    Object(ObjectId),
}

impl Constant {
    /// The default value of a kind other than `Void`.
    pub fn zero(kind: Kind) -> Constant {
        match kind {
            Kind::Int | Kind::Void => Constant::Int(0),
            Kind::Long => Constant::Long(0),
            Kind::Float => Constant::Float(0),
            Kind::Double => Constant::Double(0),
            Kind::Ref => Constant::Null,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Constant::Int(_) => Kind::Int,
            Constant::Long(_) => Kind::Long,
            Constant::Float(_) => Kind::Float,
            Constant::Double(_) => Kind::Double,
            Constant::Null | Constant::Object(_) => Kind::Ref,
        }
    }
}

/// A string constant, in modified UTF-8: unlike `str`, it may hold unpaired surrogates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal(&'static [u8]);

impl Literal {
    pub(super) fn from_checked(text: &'static noak::MStr) -> Literal {
        Literal(text.as_bytes())
    }

    pub fn new(text: &str) -> Literal {
        Literal::from_utf16(text.encode_utf16())
    }

    pub fn from_utf16(units: impl IntoIterator<Item = u16>) -> Literal {
        let mut bytes = Vec::new();
        for unit in units {
            let tail = |shift: u32| 0x80 | (unit >> shift) as u8 & 0x3f;
            match unit {
                1..0x80 => bytes.push(unit as u8),
                0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
                _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
            }
        }
        Literal(bytes.leak())
    }

    pub fn as_bytes(self) -> &'static [u8] {
        self.0
    }

    pub fn utf16(self) -> impl Iterator<Item = u16> {
        let mut bytes = self.0.iter().map(|&byte| u16::from(byte));
        std::iter::from_fn(move || {
            let first = bytes.next()?;
            Some(match first {
                ..0x80 => first,
                0x80..0xe0 => (first & 0x1f) << 6 | bytes.next()? & 0x3f,
                _ => (first & 0x0f) << 12 | (bytes.next()? & 0x3f) << 6 | bytes.next()? & 0x3f,
            })
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf16_lossy(&self.utf16().collect::<Vec<_>>()))
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_string())
    }
}

/// Splits the first field descriptor off `text`.
fn split_field_descriptor(text: &str) -> Option<(&str, &str)> {
    let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
    let end = match text.as_bytes().get(dimensions)? {
        b'L' => text.find(';').filter(|&end| end > dimensions + 1)?,
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => dimensions,
        _ => return None,
    };
    Some(text.split_at(end + 1))
}

pub fn is_field_descriptor(text: &str) -> bool {
    split_field_descriptor(text).is_some_and(|(_, rest)| rest.is_empty())
}

/// A method descriptor, split into field descriptors.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Signature<'a> {
    pub parameters: Vec<&'a str>,
    pub result: &'a str,
}

impl<'a> Signature<'a> {
    pub fn parse(descriptor: &'a str) -> Option<Signature<'a>> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut parameters = Vec::new();
        loop {
            if let Some(result) = rest.strip_prefix(')') {
                return (result == "V" || is_field_descriptor(result)).then_some(Signature { parameters, result });
            }
            let (parameter, after) = split_field_descriptor(rest)?;
            parameters.push(parameter);
            rest = after;
        }
    }
}

impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}){}", self.parameters.concat(), self.result)
    }
}

/// A field descriptor as Java source spells the type, with its package.
pub fn source_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element.strip_prefix('L') {
        Some(name) => name.trim_end_matches(';').replace('/', "."),
        None => BasicType::of(element).keyword().to_owned(),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}

/// Gives text the lifetime of the build, which is that of the process.
pub fn leak(text: impl Into<String>) -> &'static str {
    text.into().leak()
}
