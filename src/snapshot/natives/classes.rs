//! What `java.lang.Class` asks about a class as a whole.

use super::{Area, Arguments, VOID, boolean, needs_process, throw};
use crate::model::{BasicType, Class, ClassId, Constant, Flags};
use crate::snapshot::interpreter::{Outcome, Vm};
use crate::snapshot::machine::Machine;
use crate::snapshot::transaction::Status;

pub const NATIVES: Area = &[
    ("java/lang/Class.getPrimitiveClass", |machine, arguments| {
        let name = arguments.text(machine, 0)?;
        let primitive = BasicType::primitives().find(|primitive| primitive.keyword() == name);
        Ok(machine.mirror_or_null(primitive.map(|primitive| machine.program.primitive(primitive))))
    }),
    ("java/lang/Class.initClassName", |machine, arguments| {
        let class = this(machine, arguments)?;
        let (name, mirror) = (machine.string(&class.binary_name()), machine.mirror(class.id));
        machine.set_mirror_field(mirror, "name", name);
        machine.rewritten.insert(mirror);
        Ok(name)
    }),
    ("java/lang/Class.isInstance", |machine, arguments| {
        let class = this(machine, arguments)?.id;
        boolean(arguments.reference(1).is_some_and(|it| machine.program.is_subtype(machine.heap.class_of(it), class)))
    }),
    ("java/lang/Class.isAssignableFrom", |machine, arguments| {
        let (class, other) = (this(machine, arguments)?.id, arguments.class(machine, 1)?);
        boolean(machine.program.is_subtype(other, class))
    }),
    ("java/lang/Class.getSuperclass", |machine, arguments| {
        let class = this(machine, arguments)?;
        Ok(machine.mirror_or_null(class.superclass.filter(|_| !class.is_interface())))
    }),
    ("java/lang/Class.getInterfaces0", |machine, arguments| {
        let class = this(machine, arguments)?;
        machine.mirrors(&class.interfaces)
    }),
    ("java/lang/Class.isHidden", |machine, arguments| boolean(this(machine, arguments)?.flags.contains(Flags::HIDDEN))),
    ("java/lang/Class.isRecord0", |machine, arguments| {
        boolean(this(machine, arguments)?.flags.contains(Flags::RECORD))
    }),
    ("java/lang/Class.desiredAssertionStatus", |machine, arguments| {
        boolean(!this(machine, arguments)?.is_platform() && machine.options.assertions)
    }),
    ("java/lang/Class.getEnumConstantsShared", enum_constants),
    ("java/lang/Class.forName0", for_name),
    ("jdk/internal/reflect/Reflection.getClassAccessFlags", |machine, arguments| {
        Ok(Constant::Int(this(machine, arguments)?.flags.access_bits().into()))
    }),
    ("jdk/internal/reflect/Reflection.areNestMates", |machine, arguments| {
        let (first, second) = (arguments.class(machine, 0)?, arguments.class(machine, 1)?);
        boolean(machine.program.nest_host(first) == machine.program.nest_host(second))
    }),
    ("jdk/internal/misc/Unsafe.shouldBeInitialized0", |machine, arguments| {
        let class = arguments.class(machine, 1)?;
        boolean(machine.classes[class].status != Status::Initialized)
    }),
    ("jdk/internal/misc/Unsafe.ensureClassInitialized0", |machine, arguments| {
        let class = arguments.class(machine, 1)?;
        machine.initialize(class).map(|()| VOID)
    }),
    ("jdk/internal/misc/Unsafe.allocateInstance", |machine, arguments| {
        let id = arguments.class(machine, 1)?;
        let class = machine.program.class(id);
        if class.flags.contains(Flags::ABSTRACT) || class.is_array() || id == machine.program.known.class {
            return Err(throw(machine, "java/lang/InstantiationException", &class.binary_name()));
        }
        machine.initialize(id)?;
        machine.new_instance(id).map(Constant::Object)
    }),
];

fn this<'p>(machine: &mut Machine<'p>, arguments: Arguments) -> Outcome<&'p Class> {
    arguments.class(machine, 0).map(|class| machine.program.class(class))
}

fn enum_constants(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let (program, class) = (machine.program, this(machine, arguments)?);
    if !class.flags.contains(Flags::ENUM) || class.superclass != Some(program.platform_class("java/lang/Enum")) {
        return Ok(Constant::Null);
    }
    match program.declared_method(class.id, "values", &format!("()[{}", class.descriptor())) {
        Some(values) if program.method(values).is_static() => machine.call(values, &[]),
        _ => Ok(Constant::Null),
    }
}

/// Answers for the boot loader and the application's loader, which between them cover nearly every look-up.
fn for_name(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let (name, loader) = (arguments.text(machine, 0)?, arguments.reference(2));
    let found = if name.contains('/') { None } else { Some(machine.program.load(&name.replace('.', "/"))) };
    let sees_all = loader.is_some() && loader == machine.homes.application_loader();
    let is_visible = |class: ClassId| sees_all || machine.homes.loader(machine.program.class(class)).is_none();
    match found {
        Some(Ok(class)) if is_visible(class) && !machine.program.class(class).is_primitive() => {
            if arguments.int(1) != 0 {
                machine.initialize(class)?;
            }
            Ok(Constant::Object(machine.mirror(class)))
        }
        Some(Err(_)) if sees_all && is_absent(machine, &name) => {
            Err(throw(machine, "java/lang/ClassNotFoundException", &name))
        }
        _ => needs_process(machine, arguments),
    }
}

fn is_absent(machine: &Machine, name: &str) -> bool {
    !name.starts_with('[') && matches!(machine.program.classpath.find_class(&name.replace('.', "/")), Ok(None))
}
