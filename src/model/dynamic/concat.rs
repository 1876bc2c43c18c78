//! String concatenation: measures the parts, allocates once and fills from the end, with the JDK's own helpers.

use super::{OBJECT, STRING, Site, bad_bootstrap_arguments};
use crate::model::assembler::argument_slots;
use crate::model::classfile::Loadable;
use crate::model::link::Linker;
use crate::model::{Assembler, BasicType, Constant, Instruction, Kind, LinkError, Literal, MethodId, Program};

const HELPER: &str = "java/lang/StringConcatHelper";
const ARGUMENT_TAG: u16 = 1;
const CONSTANT_TAG: u16 = 2;
/// The helpers keep a length in the low half of a `long`, and this bit if the text needs UTF-16.
const UTF16: i64 = 1 << 32;

/// Values in local variables, each after some fixed text, and then more fixed text.
#[derive(Default)]
pub(super) struct Concatenation {
    parts: Vec<(Vec<u16>, BasicType, u16)>,
    suffix: Vec<u16>,
}

impl Concatenation {
    pub fn text(&mut self, text: impl IntoIterator<Item = u16>) {
        self.suffix.extend(text);
    }

    /// Takes the value on the stack.
    pub fn value(&mut self, ty: BasicType, code: &mut Assembler) {
        let ty = match ty {
            BasicType::Byte | BasicType::Short => BasicType::Int,
            BasicType::Float | BasicType::Double | BasicType::Ref => {
                code.call(HELPER, "stringOf", &format!("({}){STRING}", ty.descriptor()));
                BasicType::Ref
            }
            other => other,
        };
        let local = code.local(ty.kind());
        code.emit(Instruction::Store(ty.kind(), local));
        self.parts.push((std::mem::take(&mut self.suffix), ty, local));
    }

    /// Returns the string from the method.
    pub fn finish(self, code: &mut Assembler) {
        let literal = |text: &[u16]| Instruction::String(Literal::from_utf16(text.iter().copied()));
        let prefixes = || self.parts.iter().flat_map(|part| &part.0);
        let coder = if prefixes().chain(&self.suffix).any(|&unit| unit > 0xff) { UTF16 } else { 0 };
        code.emit(Instruction::Const(Constant::Long(prefixes().count() as i64 | coder)));
        for &(_, ty, local) in &self.parts {
            code.emit(Instruction::Load(ty.kind(), local)).call(HELPER, "mix", &format!("(J{})J", descriptor(ty)));
        }
        let (cursor, bytes) = (code.local(Kind::Long), code.local(Kind::Ref));
        code.emit(Instruction::Store(Kind::Long, cursor));
        if self.suffix.is_empty() {
            code.emit(Instruction::Load(Kind::Long, cursor)).call(HELPER, "newArray", "(J)[B");
        } else {
            code.emit(literal(&self.suffix)).emit(Instruction::Load(Kind::Long, cursor));
            code.call(HELPER, "newArrayWithSuffix", &format!("({STRING}J)[B"));
        }
        code.dup().emit(Instruction::Store(Kind::Ref, bytes)).emit(Instruction::Load(Kind::Long, cursor));
        for (prefix, ty, local) in self.parts.iter().rev() {
            code.emit(Instruction::Load(Kind::Ref, bytes))
                .emit(Instruction::Load(ty.kind(), *local))
                .emit(literal(prefix));
            code.call(HELPER, "prepend", &format!("(J[B{}{STRING})J", descriptor(*ty)));
        }
        code.call(HELPER, "newString", &format!("([BJ){STRING}")).emit(Instruction::Return(Kind::Ref));
    }
}

impl Program {
    /// The static method that joins values of these types, references being strings.
    pub fn concatenation(&self, types: &[BasicType]) -> MethodId {
        let parameters: String = types.iter().map(|&ty| descriptor(ty)).collect();
        self.shared_method("", "concat", &format!("({parameters}){STRING}"), |code, method| {
            let mut concatenation = Concatenation::default();
            for (ty, slot) in argument_slots(method) {
                concatenation.value(ty, code.emit(Instruction::Load(ty.kind(), slot)));
            }
            concatenation.finish(code);
            Ok(())
        })
    }
}

fn descriptor(ty: BasicType) -> &'static str {
    if ty == BasicType::Ref { STRING } else { ty.descriptor() }
}

impl Linker<'_> {
    /// Answers `None` if a constant is not a string, and so needs the real bootstrap method.
    pub(super) fn concat(&self, site: &Site, has_recipe: bool) -> Result<Option<Instruction>, LinkError> {
        let mut constants = Vec::new();
        for argument in &site.arguments {
            let Loadable::String(text) = argument else { return Ok(None) };
            constants.push(*text);
        }
        let mut constants = constants.into_iter();
        let recipe: Vec<u16> = match has_recipe {
            true => constants.next().ok_or_else(bad_bootstrap_arguments)?.utf16().collect(),
            false => vec![ARGUMENT_TAG; site.signature.parameters.len()],
        };
        if ![STRING, OBJECT].contains(&site.signature.result) {
            return Ok(None);
        }
        Ok(Some(self.site_method(site, |code, method| {
            let mut arguments = argument_slots(method).into_iter();
            let mut concatenation = Concatenation::default();
            for unit in recipe {
                match unit {
                    ARGUMENT_TAG => {
                        let (ty, slot) = arguments.next().ok_or_else(bad_bootstrap_arguments)?;
                        concatenation.value(ty, code.emit(Instruction::Load(ty.kind(), slot)));
                    }
                    CONSTANT_TAG => concatenation.text(constants.next().ok_or_else(bad_bootstrap_arguments)?.utf16()),
                    _ => concatenation.text([unit]),
                }
            }
            concatenation.finish(code);
            Ok(())
        })))
    }
}
