//! Pattern switches: a chain of tests that gives the index of the first matching label, as `SwitchBootstraps` does.

use super::{OBJECT, Site};
use crate::model::classfile::{DynamicRef, Loadable};
use crate::model::link::Linker;
use crate::model::{Assembler, BasicType, ClassId, Condition, Constant, Instruction, Kind, LinkError, Literal, Pc};

const SELECTOR: Instruction = Instruction::Load(Kind::Ref, 0);
/// The first label to try, which is past those whose guards have failed.
const RESTART: Instruction = Instruction::Load(Kind::Int, 1);

enum Label {
    Type(ClassId),
    String(Literal),
    Number(i32),
    EnumConstant(ClassId, Literal),
}

impl Linker<'_> {
    /// Answers `None` for the primitive patterns, which are left to the real bootstrap method.
    pub(super) fn pattern_switch(&self, site: &Site, over_enum: bool) -> Result<Option<Instruction>, LinkError> {
        let [selector, "I"] = site.signature.parameters[..] else { return Ok(None) };
        if BasicType::of(selector) != BasicType::Ref || site.signature.result != "I" {
            return Ok(None);
        }
        let mut labels = Vec::new();
        for argument in &site.arguments {
            labels.push(match *argument {
                Loadable::Class(name) => Label::Type(self.resolve_class(name)?),
                Loadable::String(name) if over_enum => {
                    Label::EnumConstant(self.program.load_descriptor(selector)?, name)
                }
                Loadable::String(text) => Label::String(text),
                Loadable::Primitive(Constant::Int(number)) => Label::Number(number),
                Loadable::Dynamic(constant) => match self.enum_description(constant) {
                    Some((class, name)) => Label::EnumConstant(self.program.load(&class)?, name),
                    None => return Ok(None),
                },
                _ => return Ok(None),
            });
        }
        Ok(Some(self.site_method(site, |code, _| {
            let is_null = code.label();
            code.emit(SELECTOR).emit(Instruction::IfZero(Kind::Ref, Condition::Eq, is_null));
            for (index, label) in labels.iter().enumerate() {
                let next = code.label();
                test(label, next, code);
                code.emit(RESTART).int(index as i32).emit(Instruction::If(Kind::Int, Condition::Gt, next));
                code.int(index as i32).emit(Instruction::Return(Kind::Int)).bind(next);
            }
            code.int(labels.len() as i32).emit(Instruction::Return(Kind::Int));
            code.bind(is_null).int(-1).emit(Instruction::Return(Kind::Int));
            Ok(())
        })))
    }

    /// The arguments of a constant that is the result of `class.of(…)`.
    fn factory_arguments(&self, constant: DynamicRef, class: &str) -> Option<Vec<Loadable>> {
        let (Loadable::MethodHandle(_, bootstrap), arguments) = self.file.bootstrap(constant.bootstrap).ok()? else {
            return None;
        };
        let (Loadable::MethodHandle(_, factory), arguments) = arguments.split_first()? else { return None };
        let invokes = (bootstrap.class, bootstrap.name) == ("java/lang/invoke/ConstantBootstraps", "invoke");
        (invokes && (factory.class, factory.name) == (class, "of")).then(|| arguments.to_vec())
    }

    /// Decodes `EnumDesc.of(ClassDesc.of(class), name)`.
    fn enum_description(&self, constant: DynamicRef) -> Option<(String, Literal)> {
        let [Loadable::Dynamic(class), Loadable::String(name)] =
            self.factory_arguments(constant, "java/lang/Enum$EnumDesc")?[..]
        else {
            return None;
        };
        let [Loadable::String(class)] = self.factory_arguments(class, "java/lang/constant/ClassDesc")?[..] else {
            return None;
        };
        Some((class.to_string().replace('.', "/"), name))
    }
}

/// Goes on if the selector matches, and to `next` if it does not.
fn test(label: &Label, next: Pc, code: &mut Assembler) {
    let unless = |target| Instruction::IfZero(Kind::Int, Condition::Eq, target);
    let equals = format!("({OBJECT})Z");
    match *label {
        Label::Type(class) => code.emit(SELECTOR).emit(Instruction::InstanceOf(class)).emit(unless(next)),
        Label::String(text) => code
            .emit(Instruction::String(text))
            .emit(SELECTOR)
            .call("java/lang/String", "equals", &equals)
            .emit(unless(next)),
        Label::EnumConstant(class, name) => {
            code.emit(SELECTOR).emit(Instruction::InstanceOf(class)).emit(unless(next)).emit(Instruction::String(name));
            code.emit(SELECTOR).call("java/lang/Enum", "name", "()Ljava/lang/String;");
            code.call("java/lang/String", "equals", &equals).emit(unless(next))
        }
        Label::Number(number) => {
            let (not_a_number, compare) = (code.label(), code.label());
            let [numbers, characters] =
                ["java/lang/Number", "java/lang/Character"].map(|name| code.program.platform_class(name));
            code.emit(SELECTOR).emit(Instruction::InstanceOf(numbers)).emit(unless(not_a_number));
            code.emit(SELECTOR).call("java/lang/Number", "intValue", "()I").emit(Instruction::Goto(compare));
            code.bind(not_a_number).emit(SELECTOR).emit(Instruction::InstanceOf(characters)).emit(unless(next));
            code.emit(SELECTOR).unbox_value(BasicType::Char);
            code.bind(compare).int(number).emit(Instruction::If(Kind::Int, Condition::Ne, next))
        }
    };
}
