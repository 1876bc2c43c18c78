//! The few places where the shim's reflection reads the image, answered from the model instead.

use super::{Area, Arguments, VOID, needs_process};
use crate::model::class_data::Section;
use crate::model::{BasicType, Constant, Flags};
use crate::snapshot::interpreter::{Outcome, Vm};
use crate::snapshot::machine::Machine;

pub const NATIVES: Area = &[
    ("javaot/reflect/ClassData.section", |machine, arguments| {
        let (program, class) = (machine.program, arguments.class(machine, 0)?);
        // No field counts as open, so that each use of an offset is recorded.
        let data = program.class_data(class, Section::ALL[arguments.int(1) as usize], &|_| false);
        let bytes: Vec<_> = data.bytes.into_iter().map(|byte| Constant::Int((byte as i8).into())).collect();
        machine.array(program.primitive(BasicType::Byte), &bytes)
    }),
    ("javaot/reflect/ClassTable.find", |machine, arguments| {
        let name = arguments.text(machine, 0)?;
        let found = (!name.contains(['/', '['])).then(|| machine.program.load(&name.replace('.', "/")).ok()).flatten();
        Ok(machine.mirror_or_null(found))
    }),
    ("javaot/reflect/FieldData.open", |machine, arguments| {
        let holder = arguments.class(machine, 0)?;
        machine.open_field(machine.program.class(holder).fields[arguments.int(1) as usize]);
        Ok(VOID)
    }),
    ("javaot/reflect/Callable.call", call),
];

fn call(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let (program, callable) = (machine.program, arguments.object(machine, 0)?);
    let own = |name| program.field(program.platform_field("javaot/reflect/Callable", name));
    let holder = machine.heap.reference(callable, own("holder").offset).and_then(|it| machine.heap.mirrored_class(it));
    let (Some(holder), Constant::Int(slot)) = (holder, machine.heap.read(callable, own("slot").offset, BasicType::Int))
    else {
        return Err(machine.malformed());
    };
    let mut method = program.method(program.class(holder).methods[slot as usize]);
    let mut values = Vec::new();
    if !method.is_static() {
        let receiver = arguments.object(machine, 1)?;
        if arguments.int(3) != 0 && !method.is_constructor() {
            method = program.method(program.select(machine.heap.class_of(receiver), method.id));
        }
        values.push(Constant::Object(receiver));
    }
    // Such a method would take the shim for its caller.
    if method.is_abstract() || method.flags.contains(Flags::CALLER_SENSITIVE) {
        return needs_process(machine, arguments);
    }
    let boxes: Vec<_> = arguments.reference(2).map(|array| machine.heap.elements(array).collect()).unwrap_or_default();
    for (boxed, &ty) in boxes.into_iter().zip(&method.arguments[values.len()..]) {
        values.push(match boxed {
            Constant::Object(object) if ty != BasicType::Ref => {
                machine.heap.read(object, program.field(program.platform_field(ty.box_name(), "value")).offset, ty)
            }
            _ => boxed,
        });
    }
    let result = machine.call(method.id, &values)?;
    match method.result {
        BasicType::Ref => Ok(result),
        BasicType::Void => Ok(Constant::Null),
        ty => machine.call(program.boxing_method(ty), &[result]),
    }
}
