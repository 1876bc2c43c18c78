//! The conversions of `MethodHandle.asType`, which lambdas and variable handles apply to arguments and results.

use super::OBJECT;
use crate::model::{Assembler, BasicType, Constant, Instruction, LinkError};

fn boxed_type(descriptor: &str) -> Option<BasicType> {
    BasicType::boxed_by(descriptor.strip_prefix('L')?.strip_suffix(';')?).filter(|&ty| ty != BasicType::Void)
}

/// JLS 5.1.2, or the identity.
fn widen(from: BasicType, to: BasicType, code: &mut Assembler) -> Result<(), LinkError> {
    use BasicType::*;
    let rank = |ty| [Byte, Short, Int, Long, Float, Double].iter().position(|&other| other == ty);
    let widens =
        matches!((rank(if from == Char { Short } else { from }), rank(to)), (Some(from), Some(to)) if from < to);
    if from != to && !widens {
        return Err(wrong_method_type(format!("cannot convert {} to {}", from.keyword(), to.keyword())));
    }
    if from.kind() != to.kind() {
        code.emit(Instruction::Convert(from.kind(), to));
    }
    Ok(())
}

pub(super) fn wrong_method_type(message: String) -> LinkError {
    LinkError::new("java/lang/invoke/WrongMethodTypeException", message)
}

/// Converts the value on the stack from the type of one descriptor to that of another.
pub(super) fn convert(from: &str, to: &str, code: &mut Assembler) -> Result<(), LinkError> {
    match (BasicType::of(from), BasicType::of(to)) {
        _ if from == to => {}
        (from, BasicType::Void) => {
            code.emit(Instruction::Pop(from.kind().slots() as u8));
        }
        (BasicType::Void, to) => {
            code.emit(Instruction::Const(Constant::zero(to.kind())));
        }
        (BasicType::Ref, BasicType::Ref) if to == OBJECT => {}
        (BasicType::Ref, BasicType::Ref) => {
            code.emit(Instruction::CheckCast(code.program.load_descriptor(to)?));
        }
        (BasicType::Ref, primitive) => match boxed_type(from) {
            Some(boxed) => widen(boxed, primitive, code.unbox_value(boxed))?,
            None => {
                let name = format!("unbox{}", &primitive.box_name()["java/lang/".len()..]);
                code.int(0).call("sun/invoke/util/ValueConversions", &name, &format!("({OBJECT}Z){to}"));
            }
        },
        (primitive, BasicType::Ref) => {
            let boxed = boxed_type(to).unwrap_or(primitive);
            widen(primitive, boxed, code)?;
            convert(&format!("L{};", boxed.box_name()), to, code.box_value(boxed))?;
        }
        (from, to) => widen(from, to, code)?,
    }
    Ok(())
}

/// Converts an `Object` that is known to be of this type, or to be its box.
pub(super) fn from_box(descriptor: &str, code: &mut Assembler) -> Result<(), LinkError> {
    match BasicType::of(descriptor) {
        BasicType::Ref => convert(OBJECT, descriptor, code),
        primitive => {
            code.unbox_value(primitive);
            Ok(())
        }
    }
}
