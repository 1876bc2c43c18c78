//! An interpreter for linked bytecode.
//!
//! It knows the JVM's semantics and nothing of the snapshot: objects, class initialisation, natives and limits are
//! behind [`Vm`]. Calls between bytecode methods use an explicit stack, so only natives and class initialisation
//! nest Rust frames. The bytecode is not verified; where it makes no sense the VM is told, and nothing panics.

use crate::ir::arithmetic::{binary, convert, holds, negate, three_way};
use crate::model::BinaryOp::{Shl, Shr, Ushr};
use crate::model::{
    BasicType, ClassId, Code, Constant, Dispatch, Field, Helper, Instruction, Kind, Literal, Method, MethodId,
    ObjectId, Pc, Program,
};

/// Why code stopped without a result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Threw(ObjectId),
    /// The VM gave up, and knows why. No handler runs.
    Aborted,
}

pub type Outcome<T> = Result<T, Stop>;

/// A call in progress, as a stack walk sees it.
#[derive(Clone, Copy)]
pub struct Activation {
    pub method: MethodId,
    pub pc: Pc,
}

pub enum Body<'p, N> {
    Bytecode(&'p Code),
    Native(N),
}

/// The heap and the rest of the virtual machine.
pub trait Vm<'p> {
    type Native: Copy;

    fn program(&self) -> &'p Program;
    /// The calls in progress, innermost last. The interpreter keeps it.
    fn activations(&mut self) -> &mut Vec<Activation>;
    /// Called before each call and each backward jump, with about the number of instructions since the last time.
    fn spend(&mut self, steps: u32) -> Outcome<()>;
    /// Gives up on bytecode that a verifier would reject.
    fn malformed(&mut self) -> Stop;

    fn body(&mut self, method: MethodId) -> Outcome<Body<'p, Self::Native>>;
    fn call_native(&mut self, native: Self::Native, arguments: &[Constant]) -> Outcome<Constant>;
    fn select(&mut self, receiver: ClassId, method: MethodId) -> MethodId;
    fn initialize(&mut self, class: ClassId) -> Outcome<()>;
    /// Initialises the class of a static method, if the call needs that.
    fn initialize_to_call(&mut self, method: &Method) -> Outcome<()>;

    fn intern(&mut self, text: Literal) -> ObjectId;
    fn mirror(&mut self, class: ClassId) -> ObjectId;
    fn new_instance(&mut self, class: ClassId) -> Outcome<ObjectId>;
    fn new_array(&mut self, class: ClassId, length: u32) -> Outcome<ObjectId>;
    fn class_of(&mut self, object: ObjectId) -> ClassId;
    fn array_length(&mut self, array: ObjectId) -> Outcome<u32>;

    /// `object` is the holder's mirror for a static.
    fn get_field(&mut self, object: ObjectId, field: &Field) -> Outcome<Constant>;
    fn put_field(&mut self, object: ObjectId, field: &Field, value: Constant) -> Outcome<()>;
    /// The index is within bounds.
    fn get_element(&mut self, array: ObjectId, index: u32) -> Outcome<Constant>;
    fn put_element(&mut self, array: ObjectId, index: u32, value: Constant) -> Outcome<()>;

    fn lock(&mut self, object: ObjectId);
    /// Whether the lock was held.
    fn unlock(&mut self, object: ObjectId) -> bool;
}

/// Calls exactly this method, without initialising its class. A `void` method gives `Int(0)`.
pub fn call<'p, V: Vm<'p>>(vm: &mut V, method: MethodId, arguments: &[Constant]) -> Outcome<Constant> {
    let depth = vm.activations().len();
    let mut interpreter = Interpreter { program: vm.program(), vm, slots: Vec::new(), callers: Vec::new() };
    arguments.iter().for_each(|&argument| interpreter.push(argument));
    let result = interpreter.run(method);
    vm.activations().truncate(depth);
    result
}

/// Has one of the methods behind compiled code's checks throw its exception.
pub fn raise<'p>(vm: &mut impl Vm<'p>, helper: Helper, arguments: &[Constant]) -> Stop {
    let program = vm.program();
    let method = program.helper(helper);
    let outcome = vm.initialize(program.method(method).holder).and_then(|()| call(vm, method, arguments));
    outcome.err().unwrap_or_else(|| vm.malformed())
}

/// Fills the second slot of a `long` or `double`, and locals that have not been set.
const FILLER: Constant = Constant::Int(0);

#[derive(Clone, Copy)]
struct Frame<'p> {
    method: &'p Method,
    code: &'p Code,
    /// The instruction being executed.
    pc: usize,
    /// Where its locals start in the slots. Its operand stack follows them.
    base: usize,
    /// What a synchronized method has locked.
    monitor: Option<ObjectId>,
}

struct Interpreter<'v, 'p, V> {
    vm: &'v mut V,
    program: &'p Program,
    slots: Vec<Constant>,
    callers: Vec<Frame<'p>>,
}

enum Entered<'p> {
    Frame(Frame<'p>),
    Returned(Constant),
}

impl<'p, V: Vm<'p>> Interpreter<'_, 'p, V> {
    fn run(&mut self, method: MethodId) -> Outcome<Constant> {
        let mut frame = match self.enter(self.program.method(method))? {
            Entered::Frame(frame) => frame,
            Entered::Returned(result) => return Ok(result),
        };
        loop {
            match self.execute(&mut frame) {
                Err(Stop::Threw(exception)) => self.unwind(&mut frame, exception)?,
                finished => return finished,
            }
        }
    }

    /// Takes the method's arguments from the operand stack.
    fn enter(&mut self, method: &'p Method) -> Outcome<Entered<'p>> {
        let base = self.below(method.argument_size())?;
        self.vm.activations().push(Activation { method: method.id, pc: 0 });
        match self.vm.body(method.id)? {
            Body::Native(native) => {
                let mut arguments = smallvec::SmallVec::<Constant, 8>::new();
                let mut at = base;
                for kind in method.argument_kinds() {
                    if self.slots[at].kind() != kind {
                        return Err(self.vm.malformed());
                    }
                    arguments.push(self.slots[at]);
                    at += kind.slots();
                }
                self.slots.truncate(base);
                let result = self.vm.call_native(native, &arguments);
                self.vm.activations().pop();
                result.map(Entered::Returned)
            }
            Body::Bytecode(code) => {
                self.vm.spend(code.instructions.len().min(64) as u32)?;
                let monitor = match method.is_synchronized() {
                    false => None,
                    true if method.is_static() => Some(self.vm.mirror(method.holder)),
                    true => Some(self.object(self.slots[base])?),
                };
                monitor.into_iter().for_each(|object| self.vm.lock(object));
                self.slots.resize(base + code.max_locals, FILLER);
                Ok(Entered::Frame(Frame { method, code, pc: 0, base, monitor }))
            }
        }
    }

    /// Drops a frame, and answers whether its caller is one of ours.
    fn leave(&mut self, frame: &mut Frame<'p>) -> bool {
        if let Some(object) = frame.monitor {
            self.vm.unlock(object);
        }
        self.vm.activations().pop();
        self.slots.truncate(frame.base);
        self.callers.pop().map(|caller| *frame = caller).is_some()
    }

    fn unwind(&mut self, frame: &mut Frame<'p>, exception: ObjectId) -> Outcome<()> {
        let class = self.vm.class_of(exception);
        loop {
            let handler = frame.code.handlers.iter().find(|handler| {
                (handler.start..handler.end).contains(&(frame.pc as Pc))
                    && handler.class.is_none_or(|caught| self.program.is_subtype(class, caught))
            });
            if let Some(handler) = handler {
                self.vm.spend(16)?;
                self.slots.resize(frame.base + frame.code.max_locals, FILLER);
                self.slots.push(Constant::Object(exception));
                frame.pc = handler.target as usize;
                return Ok(());
            }
            if !self.leave(frame) {
                return Err(Stop::Threw(exception));
            }
        }
    }

    /// Runs until the outermost frame returns or something is thrown.
    fn execute(&mut self, frame: &mut Frame<'p>) -> Outcome<Constant> {
        loop {
            let Some(instruction) = frame.code.instructions.get(frame.pc) else { return Err(self.vm.malformed()) };
            let mut target = None;
            match *instruction {
                Instruction::Nop => {}
                Instruction::Const(value) => self.push(value),
                Instruction::Load(_, index) => {
                    let value = self.valid(self.slots.get(frame.base + usize::from(index)).copied())?;
                    self.push(value);
                }
                Instruction::Store(kind, index) => {
                    let value = self.pop(kind)?;
                    self.set_local(frame, index, value)?;
                }
                Instruction::Increment(index, amount) => {
                    let Some(Constant::Int(value)) = self.slots.get_mut(frame.base + usize::from(index)) else {
                        return Err(self.vm.malformed());
                    };
                    *value = value.wrapping_add(amount.into());
                }
                Instruction::Pop(slots) => {
                    let length = self.below(slots.into())?;
                    self.slots.truncate(length);
                }
                Instruction::Dup { slots, under } => {
                    let (slots, start) = (usize::from(slots), self.below(usize::from(slots + under))?);
                    self.slots.extend_from_within(self.slots.len() - slots..);
                    if under > 0 {
                        self.slots[start..].rotate_right(slots);
                    }
                }
                Instruction::Swap => {
                    let start = self.below(2)?;
                    self.slots.swap(start, start + 1);
                }
                Instruction::Binary(op, kind) => {
                    let right = self.pop(if matches!(op, Shl | Shr | Ushr) { Kind::Int } else { kind })?;
                    match binary(op, self.pop(kind)?, right) {
                        Some(result) => self.push(result),
                        None => return Err(raise(self.vm, Helper::DivisionByZero, &[])),
                    }
                }
                Instruction::Negate(kind) => {
                    let result = negate(self.pop(kind)?);
                    self.push(result);
                }
                Instruction::Convert(kind, to) => {
                    let result = convert(self.pop(kind)?, to);
                    self.push(result);
                }
                Instruction::Compare { kind, unordered } => {
                    let right = self.pop(kind)?;
                    let result = three_way(self.pop(kind)?, right, unordered);
                    self.push(Constant::Int(result));
                }
                Instruction::IfZero(kind, condition, to) => {
                    target = holds(condition.into(), self.pop(kind)?, Constant::zero(kind)).then_some(to);
                }
                Instruction::If(kind, condition, to) => {
                    let right = self.pop(kind)?;
                    target = holds(condition.into(), self.pop(kind)?, right).then_some(to);
                }
                Instruction::Goto(to) => target = Some(to),
                Instruction::Switch(switch) => {
                    let key = self.pop_int()?;
                    let case = switch.cases.binary_search_by_key(&key, |case| case.0);
                    target = Some(case.map_or(switch.default, |index| switch.cases[index].1));
                }
                Instruction::Return(kind) => {
                    let result = match kind {
                        Kind::Void => FILLER,
                        Kind::Int => convert(self.pop(kind)?, frame.method.result),
                        _ => self.pop(kind)?,
                    };
                    if !self.leave(frame) {
                        return Ok(result);
                    }
                    if kind != Kind::Void {
                        self.push(result);
                    }
                }
                Instruction::Invoke(dispatch, method) => {
                    self.publish(frame);
                    let method = self.dispatch(dispatch, self.program.method(method))?;
                    match self.enter(method)? {
                        Entered::Frame(callee) => {
                            self.callers.push(std::mem::replace(frame, callee));
                            continue;
                        }
                        Entered::Returned(_) if method.result == BasicType::Void => {}
                        Entered::Returned(result) => self.push(result),
                    }
                }
                _ => {
                    self.publish(frame);
                    self.access_objects(instruction)?;
                }
            }
            frame.pc = match target {
                None => frame.pc + 1,
                Some(target) if target as usize > frame.pc => target as usize,
                Some(target) => {
                    self.vm.spend(frame.pc as u32 + 1 - target)?;
                    // Only unverifiable code can grow its stack in a loop.
                    self.slots.truncate(frame.base + frame.code.max_locals + frame.code.max_stack + 8);
                    target as usize
                }
            };
        }
    }

    /// The instructions that work on objects and classes, and then go on to the next.
    #[inline]
    fn access_objects(&mut self, instruction: &Instruction) -> Outcome<()> {
        let result = match *instruction {
            Instruction::String(text) => Constant::Object(self.vm.intern(text)),
            Instruction::Class(class) => Constant::Object(self.vm.mirror(class)),
            Instruction::GetStatic(field) | Instruction::GetField(field) => {
                let field = self.program.field(field);
                let object = self.pop_holder(field)?;
                self.vm.get_field(object, field)?
            }
            Instruction::PutStatic(field) | Instruction::PutField(field) => {
                let field = self.program.field(field);
                let value = self.pop(field.ty.kind())?;
                let object = self.pop_holder(field)?;
                return self.vm.put_field(object, field, value);
            }
            Instruction::ArrayLength => {
                let array = self.pop_object()?;
                Constant::Int(self.vm.array_length(array)? as i32)
            }
            Instruction::ArrayLoad(_) => {
                let (array, index) = self.pop_element()?;
                self.vm.get_element(array, index)?
            }
            Instruction::ArrayStore(ty) => {
                let value = self.pop(ty.kind())?;
                let (array, index) = self.pop_element()?;
                if let Constant::Object(element) = value {
                    let component = self.program.class(self.vm.class_of(array)).component();
                    let component = self.valid(component)?;
                    if !self.is_instance(element, component) {
                        return Err(raise(self.vm, Helper::ArrayStore, &[value]));
                    }
                }
                return self.vm.put_element(array, index, value);
            }
            Instruction::New(class) => {
                self.vm.initialize(class)?;
                Constant::Object(self.vm.new_instance(class)?)
            }
            Instruction::NewArray(class) => match self.pop_int()? {
                length @ ..0 => return Err(raise(self.vm, Helper::NegativeArraySize, &[Constant::Int(length)])),
                length => Constant::Object(self.vm.new_array(class, length as u32)?),
            },
            Instruction::Initialize(class) => return self.vm.initialize(class),
            Instruction::Throw => return Err(Stop::Threw(self.pop_object()?)),
            Instruction::CheckCast(class) => match self.pop(Kind::Ref)? {
                value @ Constant::Object(object) if !self.is_instance(object, class) => {
                    let mirror = Constant::Object(self.vm.mirror(class));
                    return Err(raise(self.vm, Helper::ClassCast, &[value, mirror]));
                }
                value => value,
            },
            Instruction::InstanceOf(class) => {
                let value = self.pop(Kind::Ref)?;
                Constant::Int(matches!(value, Constant::Object(object) if self.is_instance(object, class)).into())
            }
            Instruction::MonitorEnter => return self.pop_object().map(|object| self.vm.lock(object)),
            Instruction::MonitorExit => {
                let object = self.pop_object()?;
                let held = self.vm.unlock(object);
                return if held { Ok(()) } else { Err(raise(self.vm, Helper::IllegalMonitorState, &[])) };
            }
            Instruction::Fail(thrower) => {
                call(self.vm, thrower, &[])?;
                return Err(self.vm.malformed());
            }
            _ => return Err(self.vm.malformed()),
        };
        self.push(result);
        Ok(())
    }

    /// The method that a call reaches, given the arguments on the stack.
    fn dispatch(&mut self, dispatch: Dispatch, method: &'p Method) -> Outcome<&'p Method> {
        if dispatch == Dispatch::Static {
            return self.vm.initialize_to_call(method).map(|()| method);
        }
        let at = self.below(method.argument_size().max(1))?;
        let receiver = self.object(self.slots[at])?;
        if dispatch == Dispatch::Direct {
            return Ok(method);
        }
        if dispatch == Dispatch::Interface && !self.is_instance(receiver, method.holder) {
            let arguments = [receiver, self.vm.mirror(method.holder)].map(Constant::Object);
            return Err(raise(self.vm, Helper::NotAnImplementer, &arguments));
        }
        let class = self.vm.class_of(receiver);
        Ok(self.program.method(self.vm.select(class, method.id)))
    }

    fn is_instance(&mut self, object: ObjectId, class: ClassId) -> bool {
        let actual = self.vm.class_of(object);
        actual == class || self.program.is_subtype(actual, class)
    }

    #[inline]
    fn publish(&mut self, frame: &Frame) {
        if let Some(activation) = self.vm.activations().last_mut() {
            activation.pc = frame.pc as Pc;
        }
    }

    #[inline]
    fn valid<T>(&mut self, value: Option<T>) -> Outcome<T> {
        value.ok_or_else(|| self.vm.malformed())
    }

    /// Where the top `slots` slots start.
    #[inline]
    fn below(&mut self, slots: usize) -> Outcome<usize> {
        self.valid(self.slots.len().checked_sub(slots))
    }

    #[inline]
    fn set_local(&mut self, frame: &Frame, index: u16, value: Constant) -> Outcome<()> {
        match self.slots.get_mut(frame.base + usize::from(index)) {
            Some(slot) => *slot = value,
            None => return Err(self.vm.malformed()),
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, value: Constant) {
        self.slots.push(value);
        if matches!(value, Constant::Long(_) | Constant::Double(_)) {
            self.slots.push(FILLER);
        }
    }

    #[inline]
    fn pop(&mut self, kind: Kind) -> Outcome<Constant> {
        if matches!(kind, Kind::Long | Kind::Double) {
            self.slots.pop();
        }
        let value = self.slots.pop();
        self.valid(value)
    }

    #[inline]
    fn pop_int(&mut self) -> Outcome<i32> {
        match self.slots.pop() {
            Some(Constant::Int(value)) => Ok(value),
            _ => Err(self.vm.malformed()),
        }
    }

    #[inline]
    fn object(&mut self, value: Constant) -> Outcome<ObjectId> {
        match value {
            Constant::Object(object) => Ok(object),
            Constant::Null => Err(raise(self.vm, Helper::NullPointer, &[])),
            _ => Err(self.vm.malformed()),
        }
    }

    #[inline]
    fn pop_object(&mut self) -> Outcome<ObjectId> {
        let value = self.pop(Kind::Ref)?;
        self.object(value)
    }

    /// The object in which a field lies.
    #[inline]
    fn pop_holder(&mut self, field: &Field) -> Outcome<ObjectId> {
        if !field.is_static() {
            return self.pop_object();
        }
        self.vm.initialize(field.holder)?;
        Ok(self.vm.mirror(field.holder))
    }

    /// An array and an index within its bounds.
    #[inline]
    fn pop_element(&mut self) -> Outcome<(ObjectId, u32)> {
        let index = self.pop_int()?;
        let array = self.pop_object()?;
        let length = self.vm.array_length(array)?;
        if index as u32 >= length {
            return Err(raise(self.vm, Helper::ArrayIndex, &[index, length as i32].map(Constant::Int)));
        }
        Ok((array, index as u32))
    }
}
