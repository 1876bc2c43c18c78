//! The verifier's types, and how they relate (JVMS 4.10.1.2).

use std::fmt;

use super::{Verdict, reject};
use crate::model::{BasicType, Kind, Program, is_field_descriptor};

const OBJECT: &str = "java/lang/Object";
const MOST_DIMENSIONS: usize = 255;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Primitive(BasicType),
    Named(&'static str),
}

/// What a slot of a frame holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// Nothing that can be used.
    Top,
    /// A `Long` or a `Double` is followed by its `Half`.
    Number(Kind),
    Half,
    Null,
    /// A class, or an array with this many dimensions.
    Reference(u8, Element),
    UninitializedThis,
    /// Made by the `new` at this index.
    Uninitialized(u32),
    /// Into the caller of the subroutine at this index.
    ReturnAddress(u32),
}

impl Type {
    pub const INT: Type = Type::Number(Kind::Int);
    pub const OBJECT: Type = Type::class(OBJECT);
    pub const THROWABLE: Type = Type::class("java/lang/Throwable");

    pub const fn class(name: &'static str) -> Type {
        Type::Reference(0, Element::Named(name))
    }

    /// From the name in a class constant, which for an array is its descriptor.
    pub fn named(name: &'static str) -> Verdict<Type> {
        if name.starts_with('[') { Type::of(name) } else { Ok(Type::class(name)) }
    }

    pub fn of(descriptor: &'static str) -> Verdict<Type> {
        let element = descriptor.trim_start_matches('[');
        let dimensions = descriptor.len() - element.len();
        if !is_field_descriptor(descriptor) || dimensions > MOST_DIMENSIONS {
            return reject(format!("Illegal type {descriptor}"));
        }
        Ok(match BasicType::of(element) {
            BasicType::Ref => Type::Reference(dimensions as u8, Element::Named(&element[1..element.len() - 1])),
            primitive => Type::element(dimensions as u8, Element::Primitive(primitive)),
        })
    }

    /// The type of a value in an array that has one more dimension.
    pub fn element(dimensions: u8, element: Element) -> Type {
        match (dimensions, element) {
            (0, Element::Primitive(primitive)) => Type::Number(primitive.kind()),
            _ => Type::Reference(dimensions, element),
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Type::Number(Kind::Long | Kind::Double))
    }

    /// Whether it is a reference, even one to an object that is not initialised.
    pub fn is_reference(self) -> bool {
        matches!(self, Type::Null | Type::Reference(..) | Type::UninitializedThis | Type::Uninitialized(_))
    }

    /// The slots that a value of it takes.
    pub fn slots(self) -> impl Iterator<Item = Type> {
        [self, Type::Half].into_iter().take(1 + usize::from(self.is_wide()))
    }

    /// Any object passes for an interface: calls check that later.
    pub fn is_assignable_to(self, target: Type, program: &Program) -> Verdict<bool> {
        Ok(match (self, target) {
            _ if self == target => true,
            (_, Type::Top) | (Type::Null, Type::Reference(..)) => true,
            (Type::Reference(dimensions, element), Type::Reference(wanted, Element::Named(name))) => match element {
                _ if dimensions < wanted => false,
                Element::Primitive(_) if dimensions == wanted => false,
                _ if name == OBJECT => true,
                Element::Named(own) if dimensions == wanted => {
                    let target = program.load(name)?;
                    program.class(target).is_interface() || program.is_subtype(program.load(own)?, target)
                }
                _ => matches!(name, "java/lang/Cloneable" | "java/io/Serializable"),
            },
            _ => false,
        })
    }

    /// The most precise type that holds both.
    pub fn merged(self, other: Type, program: &Program) -> Type {
        match (self, other) {
            _ if self == other => self,
            (Type::Null, reference @ Type::Reference(..)) | (reference @ Type::Reference(..), Type::Null) => reference,
            (Type::Reference(first, Element::Named(one)), Type::Reference(second, Element::Named(another)))
                if first == second =>
            {
                Type::Reference(first, Element::Named(common_superclass(one, another, program)))
            }
            (Type::Reference(first, one), Type::Reference(second, another)) => {
                let of_objects =
                    |dimensions: u8, element| dimensions - u8::from(matches!(element, Element::Primitive(_)));
                Type::Reference(of_objects(first, one).min(of_objects(second, another)), Element::Named(OBJECT))
            }
            _ => Type::Top,
        }
    }
}

/// A class that cannot be loaded has no instances, and so adds nothing.
fn common_superclass(one: &'static str, another: &'static str, program: &Program) -> &'static str {
    if one == OBJECT || another == OBJECT {
        return OBJECT;
    }
    match (program.load(one), program.load(another)) {
        (Ok(first), Ok(second)) => {
            let common = program.superclasses(first).find(|&class| program.is_subtype(second, class));
            common.map_or(OBJECT, |class| program.class(class).name)
        }
        (Err(_), Ok(_)) => another,
        (_, Err(_)) => one,
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Type::Top => out.write_str("no value"),
            Type::Number(kind) => out.write_str(&format!("{kind:?}").to_lowercase()),
            Type::Half => out.write_str("half of a long or double"),
            Type::Null => out.write_str("null"),
            Type::Reference(dimensions, element) => {
                let name = match element {
                    Element::Primitive(primitive) => primitive.keyword(),
                    Element::Named(name) => name,
                };
                write!(out, "{}{}", name.replace('/', "."), "[]".repeat(dimensions.into()))
            }
            Type::UninitializedThis | Type::Uninitialized(_) => out.write_str("an uninitialised object"),
            Type::ReturnAddress(_) => out.write_str("a return address"),
        }
    }
}
