//! `jdk.internal.misc.Unsafe` on objects. Memory outside the heap belongs to the running process.

use javaot_abi::object::{ARRAY_DATA_OFFSET, FIELDS_OFFSET};

use super::{Area, Arguments, Native, VOID, boolean, needs_process, zero};
use crate::model::{BasicType, Constant, Field, Method, ObjectId, Program};
use crate::snapshot::heap::{Form, element_offset};
use crate::snapshot::interpreter::{Outcome, Stop, Vm};
use crate::snapshot::machine::Machine;

pub const NATIVES: Area = &[
    ("jdk/internal/misc/Unsafe.arrayBaseOffset0", |_, _| Ok(Constant::Int(ARRAY_DATA_OFFSET as i32))),
    ("jdk/internal/misc/Unsafe.arrayIndexScale0", |machine, arguments| {
        let class = arguments.class(machine, 1)?;
        let element = machine.element_type(class).ok_or_else(|| machine.refuse("misuses an array"))?;
        Ok(Constant::Int(element.size() as i32))
    }),
    ("jdk/internal/misc/Unsafe.objectFieldOffset1", |machine, arguments| {
        let (class, name) = (arguments.class(machine, 1)?, arguments.text(machine, 2)?);
        let field = machine.program.declared_field(class, &name);
        let field =
            field.ok_or_else(|| machine.refuse(format!("asks for the offset of the missing field `{name}`")))?;
        machine.open_field(field);
        Ok(Constant::Long(machine.program.field(field).offset.into()))
    }),
    ("jdk/internal/misc/Unsafe.throwException", |machine, arguments| Err(Stop::Threw(arguments.object(machine, 1)?))),
    ("jdk/internal/misc/Unsafe.fullFence", zero),
    ("jdk/internal/misc/Unsafe.loadFence", zero),
    ("jdk/internal/misc/Unsafe.storeFence", zero),
    ("jdk/internal/misc/Unsafe.storeStoreFence", zero),
    ("jdk/internal/misc/Unsafe.copyMemory0", |machine, arguments| {
        let (from, to) = (arguments.long(2), arguments.long(4));
        let bytes =
            (0..arguments.long(5)).map(|at| Place::of_byte(machine, arguments.reference(1), from + at)?.load(machine));
        for (at, byte) in (to..).zip(bytes.collect::<Outcome<Vec<_>>>()?) {
            Place::of_byte(machine, arguments.reference(3), at)?.store(machine, byte)?;
        }
        Ok(VOID)
    }),
    ("jdk/internal/misc/Unsafe.setMemory0", |machine, arguments| {
        for at in 0..arguments.long(3) {
            Place::of_byte(machine, arguments.reference(1), arguments.long(2) + at)?.store(machine, arguments.0[4])?;
        }
        Ok(VOID)
    }),
    ("jdk/internal/misc/Unsafe.allocateMemory0", needs_process),
];

/// The native for one of `Unsafe`'s many accessors, all of which take an object and an offset first.
pub fn accessor(program: &Program, method: &Method) -> Option<Native> {
    if program.class(method.holder).name != "jdk/internal/misc/Unsafe"
        || !method.descriptor.starts_with("(Ljava/lang/Object;J")
    {
        return None;
    }
    let is = |verb| method.name.starts_with(verb);
    match method.arguments.len() {
        3 if is("get") && !is("getAddress") => Some(get),
        4 if is("put") && !is("putAddress") => Some(put),
        5 if is("compareAndSet") || is("weakCompareAndSet") => {
            Some(|machine, arguments| boolean(compare_and_exchange(machine, arguments)? == arguments.0[3]))
        }
        5 if is("compareAndExchange") => Some(compare_and_exchange),
        _ => None,
    }
}

fn get(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    Place::find(machine, arguments.reference(1), arguments.long(2), machine.running().result)?.load(machine)
}

/// The place of an access whose last argument is a value to store.
fn target<'p>(machine: &mut Machine<'p>, arguments: Arguments) -> Outcome<Place<'p>> {
    Place::find(machine, arguments.reference(1), arguments.long(2), machine.running().arguments[3])
}

fn put(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    target(machine, arguments)?.store(machine, arguments.0[3]).map(|()| VOID)
}

fn compare_and_exchange(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let place = target(machine, arguments)?;
    let found = place.load(machine)?;
    if found == arguments.0[3] {
        place.store(machine, arguments.0[4])?;
    }
    Ok(found)
}

/// Exactly a field, or part of an array's elements. Never the bits of a reference, which the image will change.
struct Place<'p> {
    object: ObjectId,
    field: Option<&'p Field>,
    offset: u32,
    ty: BasicType,
}

impl<'p> Place<'p> {
    fn find(machine: &mut Machine<'p>, object: Option<ObjectId>, offset: i64, ty: BasicType) -> Outcome<Place<'p>> {
        let (Some(object), Ok(offset @ FIELDS_OFFSET..0x8000_0000)) = (object, u32::try_from(offset)) else {
            return Err(machine.refuse("uses memory outside the heap"));
        };
        let (program, heap) = (machine.program, &machine.heap);
        let in_instance = || program.field_at(heap.class_of(object), offset, false);
        let (field, stored) = match heap.objects[object].form {
            Form::Array(element) => {
                let end = element_offset(element, heap.array_length(object).unwrap_or(0));
                let fits = offset >= ARRAY_DATA_OFFSET && offset + ty.size() <= end;
                (None, (fits && (ty != BasicType::Ref || offset % ty.size() == 0)).then_some(element))
            }
            form => {
                let static_field =
                    if let Form::Mirror(class) = form { program.field_at(class, offset, true) } else { None };
                let field = static_field.or_else(in_instance).map(|field| program.field(field));
                (field, field.map(|field| field.ty).filter(|stored| stored.size() == ty.size()))
            }
        };
        if stored.is_none_or(|stored| (stored == BasicType::Ref) != (ty == BasicType::Ref)) {
            return Err(machine.refuse("uses `Unsafe` on something other than a field or an element"));
        }
        // Unsafe does not initialise the class, so until then the static holds a value that depends on the moment.
        if let Some(field) = field.filter(|field| field.is_static()) {
            machine.initialize(field.holder)?;
        }
        Ok(Place { object, field, offset, ty })
    }

    fn of_byte(machine: &mut Machine<'p>, object: Option<ObjectId>, offset: i64) -> Outcome<Place<'p>> {
        machine.spend_steps(1)?;
        Place::find(machine, object, offset, BasicType::Byte)
    }

    fn load(&self, machine: &mut Machine) -> Outcome<Constant> {
        machine.load(self.object, self.field, self.offset, self.ty)
    }

    fn store(&self, machine: &mut Machine, value: Constant) -> Outcome<()> {
        machine.store(self.object, self.field, self.offset, self.ty, value)
    }
}
