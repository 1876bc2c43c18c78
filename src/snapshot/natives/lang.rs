//! Objects, strings, numbers, threads and throwables.

use javaot_abi::math::Function;

use super::{Area, Arguments, VOID, boolean, needs_process, throw, zero};
use crate::model::{Architecture, Constant, Flags, Helper, Literal, Tier};
use crate::snapshot::heap::{Form, Marks};
use crate::snapshot::interpreter::{Outcome, Vm, raise};
use crate::snapshot::machine::Machine;
use crate::snapshot::vetted::SPINNERS;

pub const NATIVES: Area = &[
    ("javaot/boot/BuildTime.isNow", |_, _| boolean(true)),
    ("java/lang/Object.getClass", get_class),
    ("java/lang/Object.hashCode", identity_hash),
    ("java/lang/System.identityHashCode", identity_hash),
    ("java/lang/Object.clone", clone),
    ("java/lang/Object.notify", notify),
    ("java/lang/Object.notifyAll", notify),
    ("java/lang/Object.wait", needs_process),
    ("java/lang/String.intern", intern),
    ("java/lang/StringUTF16.isBigEndian", zero),
    ("java/lang/Float.floatToRawIntBits", |_, arguments| Ok(Constant::Int(arguments.int(0)))),
    ("java/lang/Float.intBitsToFloat", |_, arguments| Ok(Constant::Float(arguments.int(0) as u32))),
    ("java/lang/Double.doubleToRawLongBits", |_, arguments| Ok(Constant::Long(arguments.long(0)))),
    ("java/lang/Double.longBitsToDouble", |_, arguments| Ok(Constant::Double(arguments.long(0) as u64))),
    ("java/lang/StrictMath.sqrt", |_, arguments| apply(f64::sqrt, arguments)),
    ("java/lang/Math.sqrt", |_, arguments| apply(f64::sqrt, arguments)),
    ("javaot/boot/BuildTarget.isAArch64", |machine, _| {
        boolean(machine.program.target.architecture == Architecture::AArch64)
    }),
    ("javaot/bulk/Tiers.hasStubs", |machine, _| boolean(machine.program.target.uses(Tier::Stub))),
    ("javaot/runtime/Libm.sin", elementary),
    ("javaot/runtime/Libm.cos", elementary),
    ("javaot/runtime/Libm.tan", elementary),
    ("javaot/runtime/Libm.exp", elementary),
    ("javaot/runtime/Libm.log", elementary),
    ("javaot/runtime/Libm.log10", elementary),
    ("javaot/runtime/Libm.cbrt", elementary),
    ("javaot/runtime/Libm.tanh", elementary),
    ("javaot/runtime/Libm.pow", elementary),
    ("java/lang/Thread.currentThread", current_thread),
    ("java/lang/Thread.currentCarrierThread", current_thread),
    ("java/lang/Runtime.availableProcessors", processors),
    ("java/lang/Thread.<init>", needs_process),
    ("java/lang/Thread.ensureMaterializedForStackWalk", zero),
    ("java/lang/Throwable.fillInStackTrace", fill_in_stack_trace),
    ("java/lang/Throwable.getOurStackTrace", needs_process),
    ("java/lang/NullPointerException.fillInStackTrace", fill_in_stack_trace),
    ("java/lang/NullPointerException.getExtendedNPEMessage", needs_process),
    ("java/lang/ref/Reference.refersTo0", refers_to),
    ("java/lang/ref/PhantomReference.refersTo0", refers_to),
    ("java/lang/ref/Reference.reachabilityFence", zero),
    ("jdk/internal/reflect/Reflection.getCallerClass", caller_class),
    // It only orders the iteration of `Set.of` and `Map.of`.
    ("jdk/internal/misc/CDS.getRandomSeedForDumping", |_, _| Ok(Constant::Long(0x6a61_7661_6f74))),
];

fn get_class(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let object = arguments.object(machine, 0)?;
    Ok(Constant::Object(machine.mirror(machine.heap.class_of(object))))
}

fn identity_hash(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    match arguments.reference(0) {
        None => Ok(Constant::Int(0)),
        Some(object) if machine.heap.has(object, Marks::PLACEHOLDER) => needs_process(machine, arguments),
        Some(object) => Ok(Constant::Int(machine.heap.take_identity_hash(object))),
    }
}

fn clone(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let (program, original) = (machine.program, arguments.object(machine, 0)?);
    let class = machine.heap.class_of(original);
    if let Some(length) = machine.heap.array_length(original) {
        let copy = machine.new_array(class, length)?;
        super::arrays::copy(machine, original, 0, copy, 0, length)?;
        return Ok(Constant::Object(copy));
    }
    if !program.is_subtype(class, program.known.cloneable)
        || !matches!(machine.heap.objects[original].form, Form::Instance)
    {
        return Err(throw(machine, "java/lang/CloneNotSupportedException", &program.class(class).binary_name()));
    }
    let copy = machine.new_instance(class)?;
    for field in program.instance_fields(class).map(|field| program.field(field)) {
        let value = machine.get_field(original, field)?;
        machine.put_field(copy, field, value)?;
    }
    Ok(Constant::Object(copy))
}

/// Nobody waits on a new object, but a thread might on an older one by the time that the initialiser would have run.
fn notify(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let object = arguments.object(machine, 0)?;
    if !machine.locks.contains(&object) {
        return Err(raise(machine, Helper::IllegalMonitorState, &[]));
    }
    if !machine.owns(object, None)
        && machine.callers().any(|caller| !machine.program.class(caller.holder).is_platform())
    {
        return needs_process(machine, arguments);
    }
    Ok(VOID)
}

/// Answers as if a literal had been interned first, so that a rollback leaves nothing behind in the table.
fn intern(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let string = arguments.object(machine, 0)?;
    let text = machine.heap.utf16(string).ok_or_else(|| machine.malformed())?;
    Ok(Constant::Object(machine.intern(Literal::from_utf16(text))))
}

fn apply(function: impl Fn(f64) -> f64, arguments: Arguments) -> Outcome<Constant> {
    Ok(Constant::Double(function(arguments.double(0)).to_bits()))
}

fn elementary(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let function = Function::named(machine.running().name).ok_or_else(|| machine.malformed())?;
    apply(|first| function.apply(first, arguments.double(function.arity() - 1)), arguments)
}

/// A lock only notes its owner until it is released. Anyone else could tell which thread it was.
fn current_thread(machine: &mut Machine, _: Arguments) -> Outcome<Constant> {
    let caller = machine.callers().next().map(|caller| machine.program.class(caller.holder).package());
    match caller {
        Some("java/util/concurrent/locks") => Ok(machine.placeholder("java/lang/Thread")),
        _ => Err(machine.refuse("asks for the current thread")),
    }
}

fn processors(machine: &mut Machine, _: Arguments) -> Outcome<Constant> {
    let caller = machine.callers().next().filter(|caller| caller.name == "<clinit>");
    match caller.is_some_and(|caller| SPINNERS.contains(&machine.program.class(caller.holder).name)) {
        true => Ok(Constant::Int(2)),
        false => Err(machine.refuse("asks for the number of processors")),
    }
}

/// It stays empty: whoever asks for the trace is refused, and only the JDK may keep a throwable.
fn fill_in_stack_trace(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let throwable = arguments.object(machine, 0)?;
    machine.note_trace(throwable);
    Ok(Constant::Object(throwable))
}

fn refers_to(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let reference = arguments.object(machine, 0)?;
    let referent = machine.program.field(machine.program.platform_field("java/lang/ref/Reference", "referent"));
    boolean(machine.get_field(reference, referent)? == arguments.0[1])
}

/// The caller of the method that asks, not counting hidden frames and reflection.
fn caller_class(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let program = machine.program;
    let caller = machine.callers().skip(1).find(|method| {
        let class = program.class(method.holder);
        let is_reflection = class.package() == "jdk/internal/reflect" && method.name == "invoke"
            || (class.name, method.name) == ("java/lang/reflect/Method", "invoke");
        !(is_reflection || class.is_platform() && method.flags.contains(Flags::HIDDEN))
    });
    match caller {
        Some(caller) => Ok(Constant::Object(machine.mirror(caller.holder))),
        None => needs_process(machine, arguments),
    }
}
