//! Emits operations for the builder, folding what is constant and leaving out checks that cannot fail.

use smallvec::SmallVec;

use crate::ir::{Block, Environment, Frame, FrameId, Op, Value, Way, Writer, arithmetic};
use crate::model::{BasicType, BinaryOp, ClassId, Constant, Kind, Method, ObjectId, Position, Program};

pub struct Emitter<'a> {
    pub program: &'a Program,
    pub env: &'a mut dyn Environment,
    pub method: &'a Method,
    pub writer: Writer,
    pub position: Position,
    /// Whether a handler of this method covers what is emitted now.
    pub is_covered: bool,
    /// The blocks where covered operations continue if they throw, with the exception. The parser ends them.
    pub landings: Vec<(Block, Value)>,
    /// References that have been checked in the current region.
    pub not_null: SmallVec<Value, 8>,
}

impl<'a> Emitter<'a> {
    pub fn new(program: &'a Program, method: &'a Method, env: &'a mut dyn Environment) -> Emitter<'a> {
        let mut writer = Writer::new(method.id, method.argument_kinds());
        writer.graph.blocks[writer.block].way = Some(Way::Entry);
        Emitter {
            program,
            env,
            method,
            writer,
            position: Position::default(),
            is_covered: false,
            landings: Vec::new(),
            not_null: SmallVec::new(),
        }
    }

    pub fn arguments(&self) -> &[Value] {
        self.writer.graph.arguments()
    }

    pub fn this(&self) -> Option<Value> {
        self.arguments().first().copied().filter(|_| !self.method.is_static())
    }

    pub fn kind(&self, value: Value) -> Kind {
        self.writer.graph.values[value].kind
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.writer.constant(constant)
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.constant(Constant::Int(value))
    }

    pub fn mirror(&mut self, class: ClassId) -> Value {
        let mirror = self.env.mirror(class);
        self.constant(Constant::Object(mirror))
    }

    pub fn constant_of(&self, value: Value) -> Option<Constant> {
        self.writer.graph.constant(value)
    }

    pub fn object_of(&self, value: Value) -> Option<ObjectId> {
        self.writer.graph.object(value)
    }

    /// The class of a constant or of an object allocated here.
    pub fn exact_class(&self, value: Value) -> Option<ClassId> {
        match self.writer.graph.values[value].op {
            Op::Const(Constant::Object(object)) => Some(self.env.class_of(object)),
            Op::New(class) | Op::NewArray(class) => Some(class),
            _ => None,
        }
    }

    pub fn is_not_null(&self, value: Value) -> bool {
        Some(value) == self.this() || self.not_null.contains(&value) || self.exact_class(value).is_some()
    }

    pub fn emit(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Value {
        if let Some(constant) = self.fold(op, arguments, kind) {
            return self.constant(constant);
        }
        let frame = op.needs_frame().then(|| self.frame());
        let value = self.writer.append(op, arguments, kind, frame);
        if self.is_covered && op.can_throw() {
            let (normal, landing, exception) = self.writer.catch();
            self.landings.push((landing, exception));
            self.writer.block = normal;
        }
        value
    }

    /// Emits an operation that gives no value.
    pub fn effect(&mut self, op: Op, arguments: &[Value]) {
        if !self.passes(op, arguments) {
            self.emit(op, arguments, Kind::Void);
        }
    }

    pub fn null_check(&mut self, object: Value) {
        if !self.is_not_null(object) {
            self.effect(Op::NullCheck, &[object]);
            self.not_null.push(object);
        }
    }

    /// Cuts an `Int` down to a narrower type, as a store or a return does.
    pub fn narrow(&mut self, value: Value, to: BasicType) -> Value {
        match (to, self.writer.graph.values[value].op) {
            (_, Op::Compare(_) | Op::InstanceOf(_)) => value,
            (_, Op::Convert(from) | Op::LoadElement(from)) if from == to => value,
            (_, Op::LoadField(field)) if self.program.field(field).ty == to => value,
            (_, Op::Call(callee)) if callee.method().is_some_and(|id| self.program.method(id).result == to) => value,
            (BasicType::Boolean, _) => {
                let one = self.int(1);
                self.emit(Op::Binary(BinaryOp::And), &[value, one], Kind::Int)
            }
            (BasicType::Byte | BasicType::Char | BasicType::Short, _) => {
                self.emit(Op::Convert(to), &[value], Kind::Int)
            }
            _ => value,
        }
    }

    /// Goes on to the next instruction.
    pub fn move_to(&mut self, position: Position, starts_region: bool) {
        let starts_line = std::mem::replace(&mut self.position, position).line != position.line;
        if (starts_line || starts_region) && self.env.marks_lines() {
            let (null, frame) = (self.constant(Constant::Null), self.frame());
            self.writer.append(Op::KeepAlive, &[null], Kind::Void, Some(frame));
        }
    }

    fn frame(&mut self) -> FrameId {
        let frames = &mut self.writer.graph.frames;
        match frames.last() {
            Some((id, last)) if last.position == self.position => id,
            _ => frames.push(Frame { method: self.method.id, position: self.position, caller: None }),
        }
    }

    fn is_null(&self, value: Value) -> bool {
        self.constant_of(value) == Some(Constant::Null)
    }

    /// Whether this is a check that cannot fail.
    fn passes(&self, op: Op, arguments: &[Value]) -> bool {
        let number = |index: usize| self.constant_of(arguments[index]).map(arithmetic::to_long);
        match op {
            Op::ZeroCheck => number(0).is_some_and(|divisor| divisor != 0),
            Op::SizeCheck => number(0).is_some_and(|length| length >= 0),
            Op::BoundsCheck => number(0).zip(number(1)).is_some_and(|(index, length)| (0..length).contains(&index)),
            Op::CastCheck(class) => {
                self.is_null(arguments[0])
                    || self.exact_class(arguments[0]).is_some_and(|actual| self.program.is_subtype(actual, class))
            }
            Op::StoreCheck => {
                let component = self.exact_class(arguments[0]).and_then(|array| self.program.class(array).component());
                self.is_null(arguments[1])
                    || component == Some(self.program.known.object)
                    || component.is_some_and(|component| self.passes(Op::CastCheck(component), &arguments[1..]))
            }
            _ => false,
        }
    }

    fn fold(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Option<Constant> {
        match op {
            Op::InstanceOf(_) if self.is_null(arguments[0]) => Some(Constant::Int(0)),
            Op::InstanceOf(class) => {
                Some(Constant::Int(self.program.is_subtype(self.exact_class(arguments[0])?, class).into()))
            }
            Op::GetClass => {
                let class = self.exact_class(arguments[0])?;
                Some(Constant::Object(self.env.mirror(class)))
            }
            Op::LoadField(field) => {
                let object = self.object_of(arguments[0])?;
                // On a path that a failed cast cuts off, the object may be of any class.
                let has_field = self.program.is_subtype(self.env.class_of(object), self.program.field(field).holder);
                has_field.then(|| self.env.constant_field(Some(object), field))?
            }
            Op::LoadStatic(field) => self.env.constant_field(None, field),
            _ => {
                let operands = arguments.iter().map(|&argument| self.constant_of(argument));
                arithmetic::evaluate(op, &operands.collect::<Option<SmallVec<Constant, 2>>>()?, kind)
            }
        }
    }
}
