//! Builds linked bytecode, for class files and for the methods that the compiler synthesises.

use super::patch::MethodDraft;
use super::{BasicType, ClassId, Code, Constant, Dispatch, Flags, Handler, Instruction, Kind, LinkError, Literal};
use super::{Method, MethodId, Pc, Position, Program, Switch, leak};

/// Stack slots that synthetic code may use beyond the arguments of its largest call.
const SPARE_STACK: usize = 12;

/// Until [`Assembler::finish`], the targets in instructions and handlers are labels.
pub struct Assembler<'p> {
    pub program: &'p Program,
    code: Code,
    labels: Vec<Option<Pc>>,
    pub(super) position: Position,
}

impl<'p> Assembler<'p> {
    /// Starts a body for the method, with its arguments in the first locals.
    pub(super) fn new(program: &'p Program, method: &Method) -> Assembler<'p> {
        let max_locals = method.argument_kinds().map(Kind::slots).sum();
        let code = Code { max_locals, max_stack: SPARE_STACK, ..Code::default() };
        Assembler { program, code, labels: Vec::new(), position: Position::default() }
    }

    pub(super) fn reserve(&mut self, max_stack: usize, max_locals: usize) {
        self.code.max_stack += max_stack;
        self.code.max_locals = self.code.max_locals.max(max_locals);
    }

    pub fn label(&mut self) -> Pc {
        self.labels.push(None);
        self.labels.len() as Pc - 1
    }

    pub fn bind(&mut self, label: Pc) -> &mut Self {
        self.labels[label as usize] = Some(self.code.instructions.len() as Pc);
        self
    }

    pub fn local(&mut self, kind: Kind) -> u16 {
        self.code.max_locals += kind.slots();
        (self.code.max_locals - kind.slots()) as u16
    }

    pub fn handler(&mut self, handler: Handler) {
        self.code.handlers.push(handler);
    }

    pub fn emit(&mut self, instruction: Instruction) -> &mut Self {
        if let Instruction::Invoke(_, method) | Instruction::InvokeAddress(method) = instruction {
            let slots: usize = self.program.method(method).argument_kinds().map(Kind::slots).sum();
            self.code.max_stack = self.code.max_stack.max(slots + SPARE_STACK);
        }
        self.code.instructions.push(instruction);
        self.code.positions.push(self.position);
        if matches!(instruction, Instruction::New(class) if self.program.has_finalizer(class)) {
            self.dup().call("javaot/runtime/Finalization", "register", "(Ljava/lang/Object;)V");
        }
        self
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        self.emit(Instruction::Const(Constant::Int(value)))
    }

    pub fn string(&mut self, text: &str) -> &mut Self {
        self.emit(Instruction::String(Literal::new(text)))
    }

    pub fn dup(&mut self) -> &mut Self {
        self.emit(Instruction::Dup { slots: 1, under: 0 })
    }

    /// How a plain call of this method on an instance of `class` is dispatched.
    pub fn dispatch(&self, class: ClassId, method: &Method) -> Dispatch {
        let (class, holder) = (self.program.class(class), self.program.class(method.holder));
        if method.is_static() {
            Dispatch::Static
        } else if method.is_constructor() || method.flags.intersects(Flags::PRIVATE | Flags::FINAL) {
            Dispatch::Direct
        } else if holder.is_interface() {
            Dispatch::Interface
        } else if class.flags.contains(Flags::FINAL) && !method.is_abstract() {
            Dispatch::Direct
        } else {
            Dispatch::Virtual
        }
    }

    pub fn invoke(&mut self, method: MethodId) -> &mut Self {
        let method = self.program.method(method);
        self.emit(Instruction::Invoke(self.dispatch(method.holder, method), method.id))
    }

    /// Calls a method of the JDK or the shim.
    pub fn call(&mut self, class: &str, name: &str, descriptor: &str) -> &mut Self {
        self.invoke(self.program.platform_method(class, name, descriptor))
    }

    /// Boxes the value on the stack, unless it is a reference. `Void` gives null.
    pub fn box_value(&mut self, ty: BasicType) -> &mut Self {
        match ty {
            BasicType::Ref => self,
            BasicType::Void => self.emit(Instruction::Const(Constant::Null)),
            _ => self.invoke(self.program.boxing_method(ty)),
        }
    }

    /// Unboxes a box of exactly this type. `Void` drops the value.
    pub fn unbox_value(&mut self, ty: BasicType) -> &mut Self {
        match ty {
            BasicType::Ref => self,
            BasicType::Void => self.emit(Instruction::Pop(1)),
            _ => {
                self.emit(Instruction::CheckCast(self.program.platform_class(ty.box_name())));
                self.call(ty.box_name(), &format!("{}Value", ty.keyword()), &format!("(){}", ty.descriptor()))
            }
        }
    }

    /// Makes an array of `component` and has `element` push each element.
    pub fn array(
        &mut self,
        component: ClassId,
        length: usize,
        mut element: impl FnMut(&mut Self, usize) -> Result<(), LinkError>,
    ) -> Result<&mut Self, LinkError> {
        let array = self.program.array_of(component);
        self.int(length as i32).emit(Instruction::NewArray(array));
        for index in 0..length {
            element(self.dup().int(index as i32), index)?;
            self.emit(Instruction::ArrayStore(self.program.class(component).basic_type()));
        }
        Ok(self)
    }

    fn construct(&mut self, class: &str, message: &str) -> &mut Self {
        self.emit(Instruction::New(self.program.platform_class(class))).dup().string(message);
        self.call(class, "<init>", "(Ljava/lang/String;)V")
    }

    pub fn throw(&mut self, error: &LinkError) {
        self.construct(error.exception, &error.message);
        if error.exception == "java/lang/NoClassDefFoundError" && !error.message.contains(' ') {
            self.construct("java/lang/ClassNotFoundException", &error.message.replace('/', "."));
            self.call("java/lang/Throwable", "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;");
        }
        self.emit(Instruction::Throw);
    }

    /// Turns labels into instruction indices. Fails if one leads nowhere.
    pub(super) fn finish(mut self) -> Option<Code> {
        let length = self.code.instructions.len() as Pc;
        let position = |label: Pc| *self.labels.get(label as usize)?;
        let target = |label: Pc| position(label).filter(|&pc| pc < length);
        for instruction in &mut self.code.instructions {
            match instruction {
                Instruction::Goto(label) | Instruction::If(_, _, label) | Instruction::IfZero(_, _, label) => {
                    *label = target(*label)?;
                }
                Instruction::Switch(switch) => {
                    let cases =
                        switch.cases.iter().map(|&(key, label)| Some((key, target(label)?))).collect::<Option<_>>()?;
                    *switch = Box::leak(Box::new(Switch { cases, default: target(switch.default)? }));
                }
                _ => {}
            }
        }
        for handler in &mut self.code.handlers {
            (handler.start, handler.end, handler.target) =
                (position(handler.start)?, position(handler.end)?, target(handler.target)?);
        }
        Some(self.code)
    }
}

/// The local variable that holds each argument.
pub(super) fn argument_slots(method: &Method) -> Vec<(BasicType, u16)> {
    let mut next = 0;
    let place = |&ty: &BasicType| {
        next += ty.kind().slots() as u16;
        (ty, next - ty.kind().slots() as u16)
    };
    method.arguments.iter().map(place).collect()
}

impl Program {
    /// Whether the class's `finalize` does more than return.
    fn has_finalizer(&self, class: ClassId) -> bool {
        let finalize = self.find_method(class, "finalize", "()V").map(|method| self.method(method));
        let code = finalize.filter(|method| !method.is_static()).and_then(|method| method.raw_code.as_ref());
        // The attribute has the code's length at 4.
        code.is_some_and(|code| code.attribute.content().get(4..8) != Some(&1u32.to_be_bytes()))
    }

    /// The `valueOf` that boxes a primitive type.
    pub fn boxing_method(&self, ty: BasicType) -> MethodId {
        self.platform_method(ty.box_name(), "valueOf", &format!("({})L{};", ty.descriptor(), ty.box_name()))
    }

    /// Gives a method that has no code of its own its body. If `body` fails, the method throws the error.
    pub fn set_body(&self, method: MethodId, body: impl FnOnce(&mut Assembler, &Method) -> Result<(), LinkError>) {
        let method = self.method(method);
        let mut assembler = Assembler::new(self, method);
        if let Err(error) = body(&mut assembler, method) {
            assembler = Assembler::new(self, method);
            assembler.throw(&error);
        }
        let mut code = assembler.finish().expect("synthetic code binds its labels");
        // A profile tells a method's branches and calls apart by these.
        code.positions.iter_mut().enumerate().for_each(|(index, position)| position.bytecode_index = index as u16);
        assert!(method.code.set(Some(code)).is_ok(), "{} already has a body", self.method_key(method.id));
    }

    /// Makes a method that reflection and stack traces do not see. Calling a static one initialises `holder`.
    pub fn synthesize(
        &self,
        holder: ClassId,
        name: &'static str,
        descriptor: &str,
        flags: Flags,
        body: impl FnOnce(&mut Assembler, &Method) -> Result<(), LinkError>,
    ) -> MethodId {
        let flags = flags | Flags::SYNTHETIC | Flags::HIDDEN | Flags::INJECTED;
        let method = self.define_method(holder, MethodDraft { name, descriptor: leak(descriptor), flags, code: None });
        self.set_body(method, body);
        method
    }

    /// Another id for a method, under which a second compilation of it can go.
    pub fn define_twin(&self, method: MethodId) -> MethodId {
        let Method { holder, name, descriptor, flags, .. } = *self.method(method);
        self.define_method(holder, MethodDraft { name, descriptor, flags, code: None })
    }

    /// The static method, made once for each `key`, that belongs to no class in particular.
    pub fn shared_method(
        &self,
        key: &str,
        name: &'static str,
        descriptor: &str,
        body: impl FnOnce(&mut Assembler, &Method) -> Result<(), LinkError>,
    ) -> MethodId {
        self.shared_methods.get_or(format!("{name} {descriptor} {key}"), || {
            self.synthesize(self.known.object, name, descriptor, Flags::STATIC, body)
        })
    }

    /// A static `()V` that throws a new exception of this platform class.
    pub fn thrower(&self, exception: &'static str, message: impl Into<String>) -> MethodId {
        let error = LinkError::new(exception, message);
        self.shared_method(&error.to_string(), "fail", "()V", |_, _| Err(error))
    }

    /// A method that takes the arguments of `like` and throws.
    pub(super) fn failing_method(&self, holder: ClassId, like: &Method, error: &LinkError) -> MethodId {
        self.synthesize(holder, like.name, like.descriptor, Flags::DONT_INLINE, |_, _| Err(error.clone()))
    }
}
