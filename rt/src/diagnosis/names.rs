//! Shows strings, classes and frames as text. Nothing here allocates, so a crash report may use it.

use std::fmt::{self, Display, Formatter, Write};

use javaot_abi::code_tables::{Method, method_flags};
use javaot_abi::diagnosis::field_type;
use javaot_abi::klass::flags;

use super::{field, landmarks};
use crate::image;
use crate::klass::Klass;
use crate::object::Object;

/// A text of the image, or of C.
pub struct Text<'a>(pub &'a [u8]);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.utf8_chunks().try_for_each(|chunk| {
            out.write_str(chunk.valid())?;
            chunk.invalid().first().map_or(Ok(()), |_| out.write_char(char::REPLACEMENT_CHARACTER))
        })
    }
}

/// A `java.lang.String`. Null shows as nothing.
pub struct JavaString(pub Option<Object>);

impl Display for JavaString {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Some(string) = self.0 else { return Ok(()) };
        let Some(value) = string.slot(landmarks().string_value).get() else { return Ok(()) };
        // SAFETY: a string's value is a byte array.
        let bytes: &[u8] = unsafe { value.elements() };
        if field::<u8>(string, landmarks().string_coder) == 0 {
            return bytes.iter().try_for_each(|&byte| out.write_char(byte.into()));
        }
        let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
        char::decode_utf16(units).try_for_each(|found| out.write_char(found.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

pub fn thread_name(thread: Object) -> JavaString {
    JavaString(thread.slot(landmarks().thread_name).get())
}

/// What `Class.getName` returns.
pub struct ClassName(pub Klass);

impl Display for ClassName {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match (self.0.component(), self.0.name()) {
            (Some(component), _) => match primitive(component) {
                Some((letter, _)) => write!(out, "[{letter}"),
                None if component.is(flags::ARRAY) => write!(out, "[{}", ClassName(component)),
                None => write!(out, "[L{};", ClassName(component)),
            },
            (None, Some(name)) => Text(name).fmt(out),
            // Only the mirror of a proxy class has its name.
            (None, None) => JavaString(mirror_field(self.0, landmarks().class_name)).fmt(out),
        }
    }
}

/// The descriptor and the [`field_type`] of a primitive type.
pub fn primitive(klass: Klass) -> Option<(char, u8)> {
    Some(match klass.name().filter(|_| klass.is(flags::PRIMITIVE))? {
        b"boolean" => ('Z', field_type::BOOLEAN),
        b"char" => ('C', field_type::CHAR),
        b"float" => ('F', field_type::FLOAT),
        b"double" => ('D', field_type::DOUBLE),
        b"short" => ('S', field_type::SHORT),
        b"int" => ('I', field_type::INT),
        b"long" => ('J', field_type::LONG),
        _ => ('B', field_type::BYTE),
    })
}

pub fn mirror_field(klass: Klass, offset: u32) -> Option<Object> {
    klass.mirror()?.slot(offset).get()
}

/// The type that a `Class` object stands for.
pub fn mirrored(object: Object) -> Option<Klass> {
    let is_mirror = object.klass().mirror()?.klass() == object.klass();
    // SAFETY: every mirror has the address of its Klass in that field.
    is_mirror.then(|| unsafe { Klass::at(field(object, image::header().mirror_klass_offset)) })
}

pub fn java_version() -> Text<'static> {
    // SAFETY: the field is a text.
    Text(unsafe { image::text(landmarks().java_version) }.unwrap_or_default())
}

/// A frame as the source has it.
#[derive(Clone, Copy)]
pub struct SourceFrame {
    pub method: Method<'static>,
    pub line: u32,
}

/// The source frames of the call with this return address, innermost first, hidden ones too.
pub fn source_frames(return_address: usize) -> impl Iterator<Item = SourceFrame> {
    let tables = image::code_tables();
    let frames = tables.site(return_address).into_iter().flat_map(|site| site.frames());
    frames.map(move |frame| SourceFrame { method: tables.method(frame.method), line: frame.line })
}

impl SourceFrame {
    pub fn holder(&self) -> Klass {
        // SAFETY: a method's holder is a Klass.
        unsafe { Klass::at(self.method.holder) }
    }

    pub fn is_visible(&self) -> bool {
        self.method.flags & method_flags::HIDDEN == 0
    }

    pub fn is_native(&self) -> bool {
        self.method.flags & method_flags::NATIVE != 0
    }
}

impl Display for SourceFrame {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let holder = self.holder();
        write!(out, "{}.{}(", ClassName(holder), Text(self.method.name))?;
        let module = mirror_field(holder, landmarks().class_module);
        if let Some(name) = module.and_then(|module| module.slot(landmarks().module_name).get()) {
            // The only named modules are the JDK's.
            write!(out, "{}@{}/", JavaString(Some(name)), java_version())?;
        }
        match holder.source_file() {
            _ if self.is_native() => out.write_str("Native Method)"),
            Some(file) if self.line != 0 => write!(out, "{}:{})", Text(file), self.line),
            Some(file) => write!(out, "{})", Text(file)),
            None => out.write_str("Unknown Source)"),
        }
    }
}
