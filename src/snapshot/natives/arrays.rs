//! Making and copying arrays.

use super::{Area, Arguments, VOID};
use crate::model::{BasicType, ClassId, Constant, ObjectId};
use crate::snapshot::heap::element_offset;
use crate::snapshot::interpreter::{Outcome, Stop, Vm};
use crate::snapshot::machine::Machine;

const MOST_DIMENSIONS: usize = 255;

pub const NATIVES: Area = &[
    ("java/lang/System.arraycopy", array_copy),
    ("java/lang/reflect/Array.getLength", |machine, arguments| {
        let length = arguments.reference(0).and_then(|array| machine.heap.array_length(array));
        Ok(Constant::Int(length.ok_or_else(|| misuse(machine))? as i32))
    }),
    ("java/lang/reflect/Array.newArray", |machine, arguments| {
        let component = arguments.class(machine, 0)?;
        let class = array_class(machine, component, 1)?;
        new_nested(machine, class, &[arguments.0[1]])
    }),
    ("java/lang/reflect/Array.multiNewArray", |machine, arguments| {
        let (element, lengths) = (arguments.class(machine, 0)?, lengths(machine, arguments)?);
        let class = array_class(machine, element, lengths.len())?;
        new_nested(machine, class, &lengths)
    }),
    ("javaot/runtime/Allocation.newMultiArray", |machine, arguments| {
        let (class, lengths) = (arguments.class(machine, 0)?, lengths(machine, arguments)?);
        new_nested(machine, class, &lengths)
    }),
];

fn misuse(machine: &mut Machine) -> Stop {
    machine.refuse("misuses an array")
}

fn array_class(machine: &mut Machine, element: ClassId, dimensions: usize) -> Outcome<ClassId> {
    let class = machine.program.class(element);
    let present = class.name.bytes().take_while(|&byte| byte == b'[').count();
    if class.basic_type() == BasicType::Void || present + dimensions > MOST_DIMENSIONS {
        return Err(misuse(machine));
    }
    Ok((0..dimensions).fold(element, |class, _| machine.program.array_of(class)))
}

/// The `int[]` in the second argument.
fn lengths(machine: &mut Machine, arguments: Arguments) -> Outcome<Vec<Constant>> {
    let array = arguments.object(machine, 1)?;
    (0..machine.array_length(array)?).map(|index| machine.get_element(array, index)).collect()
}

fn new_nested(machine: &mut Machine, class: ClassId, lengths: &[Constant]) -> Outcome<Constant> {
    let (Some((&Constant::Int(length), inner)), Some(component), true) = (
        lengths.split_first(),
        machine.program.class(class).component(),
        lengths.iter().all(|length| matches!(length, Constant::Int(0..))),
    ) else {
        return Err(misuse(machine));
    };
    let array = machine.new_array(class, length as u32)?;
    for index in (0..length as u32).take_while(|_| !inner.is_empty()) {
        let row = new_nested(machine, component, inner)?;
        machine.put_element(array, index, row)?;
    }
    Ok(Constant::Object(array))
}

fn array_copy(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let (source, target) = (arguments.object(machine, 0)?, arguments.object(machine, 2)?);
    let [from, to, count] = [1, 3, 4].map(|index| u64::from(arguments.int(index) as u32));
    let heap = &machine.heap;
    let fits = |array, start: u64| heap.array_length(array).is_some_and(|length| start + count <= length.into());
    if !fits(source, from) || !fits(target, to) || heap.element_type(source) != heap.element_type(target) {
        return Err(misuse(machine));
    }
    copy(machine, source, from as u32, target, to as u32, count as u32).map(|()| VOID)
}

/// Copies between arrays with the same kind of element, within their bounds.
pub fn copy(machine: &mut Machine, source: ObjectId, from: u32, target: ObjectId, to: u32, count: u32) -> Outcome<()> {
    let program = machine.program;
    let ty = machine.heap.element_type(source).ok_or_else(|| machine.malformed())?;
    let target_class = machine.heap.class_of(target);
    let always_fits = program.is_subtype(machine.heap.class_of(source), target_class);
    machine.spend_steps((count / 8).into())?;
    if count == 0 {
        return Ok(());
    }
    // An older array's references are read one by one, for the marks that they inherit.
    if always_fits && machine.owns(target, None) && (ty != BasicType::Ref || machine.owns(source, None)) {
        machine.get_element(source, from)?;
        let bytes =
            machine.heap.bytes(source)[element_offset(ty, from) as usize..][..(count * ty.size()) as usize].to_vec();
        machine.heap.objects[target].bytes[element_offset(ty, to) as usize..][..bytes.len()].copy_from_slice(&bytes);
        return Ok(());
    }
    machine.spend_steps(count.into())?;
    let elements = (from..from + count).map(|index| machine.get_element(source, index)).collect::<Outcome<Vec<_>>>()?;
    for (index, element) in (to..).zip(elements) {
        if let (Constant::Object(object), Some(component)) = (element, program.class(target_class).component())
            && !program.is_subtype(machine.heap.class_of(object), component)
        {
            return Err(misuse(machine));
        }
        machine.put_element(target, index, element)?;
    }
    Ok(())
}
