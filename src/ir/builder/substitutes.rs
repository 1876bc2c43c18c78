//! Methods of the shim that compiled code calls in place of the JDK's. The interpreter keeps to the JDK's.
//!
//! A substitute behaves exactly as its original, which it calls for whatever it does not handle, failures included.

use super::emitter::Emitter;
use crate::ir::{Op, Value};
use crate::model::{FASTER_SUFFIX, Flags, Method, MethodId, Signature, Tier};

const COPIES: &str = "javaot/runtime/Copies";

/// The substitute for a direct call of `method`.
pub fn substitute(out: &Emitter, method: &Method, arguments: &[Value]) -> Option<MethodId> {
    let program = out.program;
    if !program.target.uses(Tier::Stub) {
        None
    } else if method.flags.contains(Flags::HAS_FASTER) {
        let faster =
            program.declared_method(method.holder, &format!("{}{FASTER_SUFFIX}", method.name), method.descriptor);
        faster.filter(|&faster| faster != out.method.id)
    } else {
        typed_copy(out, method, arguments)
    }
}

/// For `arraycopy` and `clone`, the method of `Copies` for the type of array that they are declared to get.
pub fn typed_copy(out: &Emitter, method: &Method, arguments: &[Value]) -> Option<MethodId> {
    let program = out.program;
    let (verb, descriptor, array) = match (method.name, program.class(method.holder).name, arguments) {
        ("arraycopy", "java/lang/System", &[source, _, target, _, _]) => {
            ("copy", method.descriptor, declared_array(out, source).or_else(|| declared_array(out, target))?)
        }
        ("clone", "java/lang/Object", &[array]) => {
            ("clone", "(Ljava/lang/Object;)Ljava/lang/Object;", declared_array(out, array)?)
        }
        _ => return None,
    };
    let elements = match array {
        "[B" => "Bytes",
        "[C" => "Chars",
        "[I" => "Ints",
        "[J" => "Longs",
        "[D" => "Doubles",
        _ => return None,
    };
    let copies = Some(program.platform_class(COPIES)).filter(|&copies| copies != out.method.holder)?;
    program
        .declared_method(copies, &format!("{verb}{elements}"), descriptor)
        .filter(|_| program.target.uses(Tier::Stub))
}

/// The descriptor of the array type with which the value's source is declared. It is only a hint.
fn declared_array(out: &Emitter, value: Value) -> Option<&'static str> {
    let (program, graph) = (out.program, &out.writer.graph);
    let descriptor = match graph.values[value].op {
        Op::LoadField(field) | Op::LoadStatic(field) => program.field(field).descriptor,
        Op::Call(callee) => program.method(callee.method()?).descriptor.rsplit_once(')')?.1,
        Op::LoadElement(_) => declared_array(out, graph.values[value].arguments[0])?.strip_prefix('[')?,
        Op::Parameter => {
            let index = graph.arguments().iter().position(|&argument| argument == value)?;
            let index = index.checked_sub((!out.method.is_static()).into())?;
            *Signature::parse(out.method.descriptor)?.parameters.get(index)?
        }
        _ => program.class(out.exact_class(value)?).name,
    };
    descriptor.starts_with('[').then_some(descriptor)
}
