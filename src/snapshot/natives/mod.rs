//! Methods that the build runs in Rust. They take precedence over bytecode, the shim's included.
//!
//! To add one, add a row to an area's `NATIVES`, or a new area to [`AREAS`]. A native reads and writes objects through
//! the machine's `load` and `store`, so that the rule holds. Where the JVM would throw, it may simply refuse: the
//! initialiser then throws at run time. A `native` method without a row counts as touching the environment.

mod arrays;
mod big_integers;
mod classes;
mod lang;
mod memory;
mod properties;
mod reflection;

use rustc_hash::FxHashMap;

use super::interpreter::{Outcome, Stop, Vm, raise};
use super::machine::Machine;
use crate::model::{ClassId, Constant, Helper, MethodId, ObjectId, Program};

/// A `void` one answers [`VOID`].
pub type Native = fn(&mut Machine, Arguments) -> Outcome<Constant>;

/// Methods as `java/lang/Object.hashCode`, with a descriptor where only one overload is meant.
pub type Area = &'static [(&'static str, Native)];

const AREAS: &[Area] = &[
    lang::NATIVES,
    arrays::NATIVES,
    big_integers::NATIVES,
    classes::NATIVES,
    memory::NATIVES,
    properties::NATIVES,
    reflection::NATIVES,
    super::boot::NATIVES,
];

pub const VOID: Constant = Constant::Int(0);

pub struct Table(FxHashMap<&'static str, Native>);

impl Table {
    pub fn new() -> Table {
        Table(AREAS.iter().copied().flatten().copied().collect())
    }

    pub fn find(&self, program: &Program, id: MethodId) -> Option<Native> {
        let method = program.method(id);
        if !program.class(method.holder).is_platform() {
            return None;
        }
        let key = program.method_key(id);
        let by_name = || self.0.get(&key[..key.len() - method.descriptor.len()]);
        self.0.get(key.as_str()).or_else(by_name).copied().or_else(|| memory::accessor(program, method))
    }
}

/// A native's arguments, `this` first. Their kinds have been checked against the descriptor.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Constant]);

impl Arguments<'_> {
    pub fn int(self, index: usize) -> i32 {
        self.long(index) as i32
    }

    /// An integer, or the bits of a floating-point number.
    pub fn long(self, index: usize) -> i64 {
        match self.0[index] {
            Constant::Int(value) => value.into(),
            Constant::Long(value) => value,
            Constant::Float(bits) => bits.into(),
            Constant::Double(bits) => bits as i64,
            other => unreachable!("argument {index} is not a number: {other:?}"),
        }
    }

    pub fn double(self, index: usize) -> f64 {
        f64::from_bits(self.long(index) as u64)
    }

    pub fn reference(self, index: usize) -> Option<ObjectId> {
        match self.0[index] {
            Constant::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Throws if it is null, as do `class` and `text`.
    pub fn object(self, machine: &mut Machine, index: usize) -> Outcome<ObjectId> {
        self.reference(index).ok_or_else(|| raise(machine, Helper::NullPointer, &[]))
    }

    pub fn class(self, machine: &mut Machine, index: usize) -> Outcome<ClassId> {
        let mirror = self.object(machine, index)?;
        machine.heap.mirrored_class(mirror).ok_or_else(|| machine.malformed())
    }

    pub fn text(self, machine: &mut Machine, index: usize) -> Outcome<String> {
        let string = self.object(machine, index)?;
        machine.heap.string(string).ok_or_else(|| machine.malformed())
    }
}

pub fn boolean(value: bool) -> Outcome<Constant> {
    Ok(Constant::Int(value.into()))
}

/// Does nothing, and answers zero, false or null.
pub fn zero(machine: &mut Machine, _: Arguments) -> Outcome<Constant> {
    Ok(Constant::zero(machine.running().result.kind()))
}

/// For a method with bytecode that must wait for the running process.
pub fn needs_process(machine: &mut Machine, _: Arguments) -> Outcome<Constant> {
    Err(machine.refuse("needs the running process"))
}

/// Throws a new exception of a JDK class, made by its constructor that takes a message.
pub fn throw(machine: &mut Machine, class_name: &str, message: &str) -> Stop {
    let constructor = machine.program.platform_method(class_name, "<init>", "(Ljava/lang/String;)V");
    let (class, message) = (machine.program.method(constructor).holder, machine.string(message));
    let exception = machine.initialize(class).and_then(|()| machine.new_instance(class));
    let thrown = exception.and_then(|it| machine.call(constructor, &[Constant::Object(it), message]).map(|_| it));
    thrown.map_or_else(|stop| stop, Stop::Threw)
}
