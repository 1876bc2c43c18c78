//! What the IR builder may treat as constant before the world is closed: only what no code could ever change.

use crate::ir::Environment;
use crate::model::{ClassId, Constant, FieldId, Flags, Instruction, Kind, Literal, MethodId, ObjectId, Program};
use crate::snapshot::Snapshot;

/// Platform methods whose result depends on their arguments alone, and which often decide what is reachable.
const PURE_METHODS: &[(&str, &[&str])] = &[
    ("java/lang/Class", &["desiredAssertionStatus", "getName", "getSuperclass", "isArray", "isEnum", "isInterface"]),
    ("java/lang/String", &["equals", "hashCode", "isEmpty", "length"]),
    ("jdk/internal/misc/Unsafe", &["arrayBaseOffset", "arrayIndexScale", "objectFieldOffset"]),
];

pub(super) struct Folder<'a, 'p> {
    pub program: &'p Program,
    pub snapshot: &'a mut Snapshot<'p>,
    pub has_native: &'a dyn Fn(&str) -> bool,
    pub marks_lines: bool,
}

impl Folder<'_, '_> {
    /// The result of a method that only returns a constant or a field.
    fn trivial_result(&mut self, method: MethodId, arguments: &[Option<Constant>]) -> Option<Constant> {
        match (&self.program.short_code(method)?.instructions[..], arguments) {
            (&[Instruction::Const(constant), Instruction::Return(_)], _) => Some(constant),
            (&[Instruction::GetStatic(field), Instruction::Return(_)], _) => self.constant_field(None, field),
            (
                &[Instruction::Load(Kind::Ref, 0), Instruction::GetField(field), Instruction::Return(_)],
                &[Some(Constant::Object(object)), ..],
            ) => self.constant_field(Some(object), field),
            _ => None,
        }
    }
}

impl Environment for Folder<'_, '_> {
    fn initialize(&mut self, class: ClassId) -> bool {
        self.snapshot.initialize(class)
    }

    fn marks_lines(&self) -> bool {
        self.marks_lines
    }

    fn intern(&mut self, text: Literal) -> ObjectId {
        self.snapshot.intern(text)
    }

    fn mirror(&mut self, class: ClassId) -> ObjectId {
        self.snapshot.mirror(class)
    }

    fn class_of(&self, object: ObjectId) -> ClassId {
        self.snapshot.heap().class_of(object)
    }

    fn mirrored_class(&self, object: ObjectId) -> Option<ClassId> {
        self.snapshot.heap().mirrored_class(object)
    }

    fn constant_field(&mut self, object: Option<ObjectId>, field: FieldId) -> Option<Constant> {
        let field = self.program.field(field);
        if !field.flags.intersects(Flags::TRUSTED_FINAL | Flags::STABLE) {
            return None;
        }
        let holder = match object {
            Some(object) => {
                Some(object).filter(|&object| self.program.is_subtype(self.class_of(object), field.holder))?
            }
            None => self.snapshot.initialize(field.holder).then(|| self.snapshot.mirror(field.holder))?,
        };
        let value = self.snapshot.heap().read(holder, field.offset, field.ty);
        (field.flags.contains(Flags::TRUSTED_FINAL) || value != Constant::zero(value.kind())).then_some(value)
    }

    fn constant_call(&mut self, id: MethodId, arguments: &[Option<Constant>]) -> Option<Constant> {
        let method = self.program.method(id);
        if method.is_synchronized() || method.is_static() && !self.snapshot.initialize(method.holder) {
            return None;
        }
        let class = self.program.class(method.holder).name;
        if let ("java/lang/Class", "forName", &[Some(Constant::Object(name))]) = (class, method.name, arguments) {
            let name = self.snapshot.heap().string(name).filter(|name| !name.contains('/'))?;
            let found = self.program.load(&name.replace('.', "/")).ok()?;
            return self.snapshot.initialize(found).then(|| Constant::Object(self.snapshot.mirror(found)));
        }
        if PURE_METHODS.iter().any(|(holder, names)| *holder == class && names.contains(&method.name)) {
            return self.snapshot.evaluate(id, &arguments.iter().copied().collect::<Option<Vec<_>>>()?);
        }
        self.trivial_result(id, arguments)
    }

    fn has_native(&self, method: MethodId) -> bool {
        (self.has_native)(&self.program.method_key(method))
    }
}
