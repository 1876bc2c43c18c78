//! From a `Code` attribute to linked bytecode.
//!
//! The JVM resolves a reference when it first runs, and fails there. We resolve a whole method at once, and turn each
//! failure into an instruction that throws the same error at the same place.

use noak::reader::Attribute;
use noak::reader::attributes::{ArrayType, AttributeContent, RawInstruction as Raw};
use rustc_hash::FxHashMap;

use super::assembler::argument_slots;
use super::classfile::{ClassFile, MemberRef, RawCode, malformed, words};
use super::resolve::quoted_method;
use super::{Assembler, BasicType, ClassId, Code, Condition, Dispatch, Flags, Handler, Instruction, Kind, LinkError};
use super::{Method, MethodId, Pc, Position, Program, Switch, opcodes};
use crate::timings::time;

/// How an instruction, or a method handle, calls its method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Invocation {
    Static,
    Special,
    Virtual,
}

/// Links the code of one method.
pub(super) struct Linker<'p> {
    pub program: &'p Program,
    pub file: &'static ClassFile,
    pub method: &'p Method,
}

impl Program {
    /// The method's linked bytecode, unless it is abstract or a native of the platform. Loads classes the first time.
    pub fn code(&self, method: MethodId) -> Option<&Code> {
        let method = self.method(method);
        let link = || {
            let mut assembler = Assembler::new(self, method);
            match &method.raw_code {
                Some(raw) => match (Linker { program: self, file: raw.file, method }).link(raw) {
                    Ok(code) => return Some(code),
                    Err(error) => assembler.throw(&error),
                },
                // These only prepare JNI, which the JDK's natives do not use here.
                None if matches!(method.name, "registerNatives" | "initIDs")
                    && method.descriptor == "()V"
                    && self.class(method.holder).is_platform() =>
                {
                    assembler.emit(Instruction::Return(Kind::Void));
                }
                None if method.flags.contains(Flags::NATIVE) && !self.class(method.holder).is_platform() => {
                    if let Err(error) = self.call_library(method, &mut assembler) {
                        assembler.throw(&error);
                    }
                }
                None => return None,
            }
            assembler.finish()
        };
        // A copy has no room to spare.
        method.code.get_or_init(|| time("bytecode linking", || link().as_ref().cloned())).as_ref()
    }

    /// The linked bytecode, if the method is short enough to be an accessor. A longer one is not even linked.
    pub fn short_code(&self, method: MethodId) -> Option<&Code> {
        const LONGEST_ACCESSOR: u32 = 5;
        let is_long =
            self.method(method).raw_code.as_ref().is_some_and(|raw| code_length(raw) > Some(LONGEST_ACCESSOR));
        if is_long { None } else { self.code(method) }
    }

    /// A static method that makes an array of arrays from the lengths of its first dimensions.
    fn multi_array_maker(&self, class: ClassId, dimensions: u8) -> MethodId {
        let name = self.class(class).name;
        self.shared_method(
            name,
            "newMultiArray",
            &format!("({}){name}", "I".repeat(dimensions.into())),
            |code, method| {
                let lengths = argument_slots(method);
                code.emit(Instruction::Class(class)).array(
                    self.primitive(BasicType::Int),
                    lengths.len(),
                    |code, index| {
                        code.emit(Instruction::Load(Kind::Int, lengths[index].1));
                        Ok(())
                    },
                )?;
                code.call("javaot/runtime/Allocation", "newMultiArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;");
                code.emit(Instruction::CheckCast(class)).emit(Instruction::Return(Kind::Ref));
                Ok(())
            },
        )
    }
}

/// Subroutines become jumps: `jsr` pushes the place to come back to, and `ret` switches on it.
#[derive(Default)]
struct Subroutines {
    /// For the bytecode index of each `ret`, those of the instructions after the `jsr`s that can lead to it.
    returns: FxHashMap<Pc, Vec<Pc>>,
}

impl Subroutines {
    /// A `ret` returns from the subroutine whose address its local holds. Each subroutine starts by storing that
    /// address, and compilers lay its code out in one piece: so the nearest such store before the `ret` is its own.
    fn find(instructions: &[(Pc, Raw)]) -> Subroutines {
        let mut callers = FxHashMap::<Pc, Vec<Pc>>::default();
        for pair in instructions.windows(2) {
            if let Some(offset) = jsr_offset(&pair[0].1) {
                callers.entry(pair[0].0.wrapping_add_signed(offset)).or_default().push(pair[1].0);
            }
        }
        let mut subroutines = Subroutines::default();
        if callers.is_empty() {
            return subroutines;
        }
        let mut every_return: Vec<Pc> = callers.values().flatten().copied().collect();
        every_return.sort_unstable();
        let mut stored_in = FxHashMap::default();
        for (index, raw) in instructions {
            if let (Some(Instruction::Store(_, local)), Some(returns)) =
                (opcodes::translate(raw, |_| 0), callers.get(index))
            {
                stored_in.insert(local, returns);
            }
            if let Some(local) = ret_local(raw) {
                subroutines.returns.insert(*index, stored_in.get(&local).map_or(&every_return, |&own| own).clone());
            }
        }
        subroutines
    }
}

/// The instructions of a `Code` attribute as bytes, which noak does not give.
pub(super) fn bytecode(attribute: &Attribute<'static>) -> Option<&'static [u8]> {
    let (length, rest) = attribute.content().get(4..)?.split_first_chunk()?;
    rest.get(..u32::from_be_bytes(*length) as usize)
}

fn code_length(raw: &RawCode) -> Option<u32> {
    bytecode(&raw.attribute).map(|bytes| bytes.len() as u32)
}

pub(super) fn jsr_offset(raw: &Raw) -> Option<i32> {
    match *raw {
        Raw::JSr { offset } => Some(offset.into()),
        Raw::JSrW { offset } => Some(offset),
        _ => None,
    }
}

pub(super) fn ret_local(raw: &Raw) -> Option<u16> {
    match *raw {
        Raw::Ret { index } => Some(index.into()),
        Raw::RetW { index } => Some(index),
        _ => None,
    }
}

fn switch(default: Pc, cases: impl Iterator<Item = (i32, Pc)>) -> Instruction {
    let mut cases: Vec<_> = cases.collect();
    cases.sort_unstable();
    cases.dedup_by_key(|case| case.0);
    Instruction::Switch(Box::leak(Box::new(Switch { cases, default })))
}

impl Linker<'_> {
    pub fn class(&self) -> ClassId {
        self.method.holder
    }

    fn link(&self, raw: &RawCode) -> Result<Code, LinkError> {
        self.program.check_verified(self.class())?;
        let AttributeContent::Code(body) = raw.attribute.read_content(self.file.pool())? else {
            return Err(malformed("the Code attribute is damaged"));
        };
        let instructions = body.raw_instructions().map(|item| item.map(|(index, raw)| (index.as_u32(), raw)));
        let instructions = instructions.collect::<Result<Vec<_>, _>>()?;
        let subroutines = Subroutines::find(&instructions);
        let mut lines = self.line_table(&body.attributes()).into_iter().peekable();

        // The first labels stand for the bytecode indices. None is beyond the attribute's end.
        let mut code = Assembler::new(self.program, self.method);
        code.reserve(body.max_stack().into(), body.max_locals().into());
        let length = code_length(raw).unwrap_or_default();
        for _ in 0..=length {
            code.label();
        }
        for (number, (index, raw)) in instructions.iter().enumerate() {
            let mut line = code.position.line;
            while let Some((_, next)) = lines.next_if(|&(start, _)| u32::from(start) <= *index) {
                line = next;
            }
            code.bind(*index).position = Position { bytecode_index: *index as u16, line };
            let target = |offset: i32| index.checked_add_signed(offset).filter(|&to| to < length).unwrap_or(Pc::MAX);
            if let Some(instruction) = opcodes::translate(raw, target) {
                code.emit(instruction);
            } else if let Some(offset) = jsr_offset(raw) {
                let back = instructions.get(number + 1).map_or(0, |next| next.0);
                code.int(back as i32).emit(Instruction::Goto(target(offset)));
            } else if let Some(local) = ret_local(raw) {
                let returns = subroutines.returns.get(index).and_then(|returns| returns.split_last());
                let (&last, others) = returns.ok_or_else(|| self.unverifiable("ret without jsr"))?;
                code.emit(Instruction::Load(Kind::Int, local));
                code.emit(switch(last, others.iter().map(|&back| (back as i32, back))));
            } else if let Err(error) = self.link_instruction(raw, target, &mut code) {
                self.fail(&error, &mut code);
            }
        }
        code.bind(length);
        for row in body.exception_handlers() {
            // No exception is an instance of a class that cannot be loaded.
            let class = row.catch_type().map(|index| self.program.load(self.file.class_name(index.as_u16())?));
            if let Ok(class) = class.transpose() {
                let class = class.filter(|&class| class != self.program.known.throwable);
                let (start, end, target) = (row.start().as_u32(), row.end().as_u32(), row.handler().as_u32());
                code.handler(Handler { start, end, target, class });
            }
        }
        code.finish().ok_or_else(|| self.unverifiable("a branch or handler leads to no instruction"))
    }

    fn unverifiable(&self, reason: &str) -> LinkError {
        LinkError::new("java/lang/VerifyError", format!("{reason} in {}", self.program.method_key(self.method.id)))
    }

    fn fail(&self, error: &LinkError, code: &mut Assembler) {
        if self.file.is_shim {
            let method = self.program.method_key(self.method.id);
            self.program.fail(anyhow::anyhow!("the shim's {method} does not fit this JDK: {error}"));
        }
        code.emit(Instruction::Fail(self.program.thrower(error.exception, &error.message)));
    }

    /// Pairs of a bytecode index and a line, in order. noak misreads this attribute, so we decode its bytes.
    fn line_table(&self, attributes: &super::classfile::Attributes) -> Vec<(u16, u16)> {
        let is_table = |attribute: &Attribute| self.file.utf8(attribute.name().as_u16()) == Ok("LineNumberTable");
        let tables = attributes.iter().map_while(Result::ok).filter(is_table);
        let numbers: Vec<u16> = tables.flat_map(|table| words(table.content()).skip(1)).collect();
        let mut lines: Vec<_> = numbers.as_chunks().0.iter().map(|&[start, line]| (start, line)).collect();
        lines.sort_by_key(|row| row.0);
        lines
    }

    pub fn resolve_class(&self, name: &str) -> Result<ClassId, LinkError> {
        self.program.resolve_class(self.class(), name)
    }

    fn link_instruction(&self, raw: &Raw, target: impl Fn(i32) -> Pc, code: &mut Assembler) -> Result<(), LinkError> {
        let (program, file) = (self.program, self.file);
        let class_at = |index: u16| self.resolve_class(file.class_name(index)?);
        let instruction = match raw {
            Raw::TableSwitch(table) => {
                switch(target(table.default_offset()), table_cases(table).map(|(key, offset)| (key, target(offset))))
            }
            Raw::LookupSwitch(table) => {
                switch(target(table.default_offset()), table.pairs().map(|pair| (pair.key(), target(pair.offset()))))
            }
            Raw::LdC { index } | Raw::LdCW { index } | Raw::LdC2W { index } => {
                return self.load_constant(file.loadable(index.as_u16())?, code);
            }
            Raw::GetStatic { index } => return self.access(file.member_ref(index.as_u16())?, true, false, code),
            Raw::PutStatic { index } => return self.access(file.member_ref(index.as_u16())?, true, true, code),
            Raw::GetField { index } => return self.access(file.member_ref(index.as_u16())?, false, false, code),
            Raw::PutField { index } => return self.access(file.member_ref(index.as_u16())?, false, true, code),
            Raw::InvokeStatic { index } => {
                return self.invoke(file.member_ref(index.as_u16())?, Invocation::Static, code);
            }
            Raw::InvokeSpecial { index } => {
                return self.invoke(file.member_ref(index.as_u16())?, Invocation::Special, code);
            }
            Raw::InvokeVirtual { index } => {
                return self.invoke(file.member_ref(index.as_u16())?, Invocation::Virtual, code);
            }
            Raw::InvokeInterface { index, .. } => {
                return self.invoke(file.member_ref(index.as_u16())?, Invocation::Virtual, code);
            }
            Raw::InvokeDynamic { index } => return self.invoke_dynamic(file.dynamic_ref(index.as_u16())?, code),
            Raw::New { index } => Instruction::New(self.instantiable(file.class_name(index.as_u16())?)?),
            Raw::NewArray { atype } => Instruction::NewArray(program.array_of(program.primitive(element_type(*atype)))),
            Raw::ANewArray { index } => Instruction::NewArray(program.array_of(class_at(index.as_u16())?)),
            Raw::MultiANewArray { index, dimensions } => {
                let class = class_at(index.as_u16())?;
                if !program.class(class).is_array() {
                    return Err(self.unverifiable("multianewarray of a class that is no array"));
                }
                Instruction::Invoke(Dispatch::Static, program.multi_array_maker(class, *dimensions))
            }
            Raw::CheckCast { index } | Raw::InstanceOf { index } => match (class_at(index.as_u16()), raw) {
                (Ok(class), Raw::CheckCast { .. }) => Instruction::CheckCast(class),
                (Ok(class), _) => Instruction::InstanceOf(class),
                // Null passes either test without the class being resolved.
                (Err(error), _) => {
                    let is_null = code.label();
                    self.fail(&error, code.dup().emit(Instruction::IfZero(Kind::Ref, Condition::Eq, is_null)));
                    code.bind(is_null);
                    if matches!(raw, Raw::CheckCast { .. }) {
                        Instruction::Nop
                    } else {
                        Instruction::InstanceOf(program.known.object)
                    }
                }
            },
            _ => return Err(self.unverifiable("an unknown opcode")),
        };
        code.emit(instruction);
        Ok(())
    }

    pub fn instantiable(&self, name: &str) -> Result<ClassId, LinkError> {
        let class = self.program.class(self.resolve_class(name)?);
        if class.flags.intersects(Flags::ABSTRACT | Flags::INTERFACE) {
            return Err(LinkError::new("java/lang/InstantiationError", class.binary_name()));
        }
        self.program.check_supported(class.id)?;
        Ok(class.id)
    }

    pub fn access(
        &self,
        reference: MemberRef,
        is_static: bool,
        is_write: bool,
        code: &mut Assembler,
    ) -> Result<(), LinkError> {
        let field = self.program.field(self.program.resolve_field(self.class(), reference, is_static)?);
        if is_write && field.flags.contains(Flags::FINAL) && field.holder != self.class() && !self.file.is_shim {
            let message = format!(
                "Update to {} final field {}.{} attempted from a different class ({}) than the field's declaring class",
                if is_static { "static" } else { "non-static" },
                self.program.class(field.holder).binary_name(),
                field.name,
                self.program.class(self.class()).binary_name(),
            );
            return Err(LinkError::new("java/lang/IllegalAccessError", message));
        }
        if is_static {
            self.program.check_verified(field.holder)?;
        }
        let accessor = if is_write { field.setter } else { field.getter };
        code.emit(match (accessor.filter(|_| !self.file.is_shim), is_static, is_write) {
            (Some(accessor), true, _) => Instruction::Invoke(Dispatch::Static, accessor),
            (Some(accessor), false, _) => Instruction::Invoke(Dispatch::Direct, accessor),
            (None, true, true) => Instruction::PutStatic(field.id),
            (None, true, false) => Instruction::GetStatic(field.id),
            (None, false, true) => Instruction::PutField(field.id),
            (None, false, false) => Instruction::GetField(field.id),
        });
        Ok(())
    }

    pub fn invoke(&self, reference: MemberRef, how: Invocation, code: &mut Assembler) -> Result<(), LinkError> {
        let program = self.program;
        if self.invoke_polymorphic(reference, code)? {
            return Ok(());
        }
        let (class, method) = program.resolve_method(self.class(), reference)?;
        let mut method = program.method(method);
        let quoted = || quoted_method(reference.class, reference.name, reference.descriptor);
        if method.is_static() != (how == Invocation::Static) {
            let expected = if method.is_static() { "Expecting non-static" } else { "Expected static" };
            return Err(LinkError::incompatible(format!("{expected} method {}", quoted())));
        }
        if how == Invocation::Static {
            program.check_supported(method.holder)?;
        }
        if how != Invocation::Special {
            code.emit(Instruction::Invoke(code.dispatch(class, method), method.id));
            return Ok(());
        }
        // A call to a superclass's method starts its search at the direct superclass.
        let names_superclass =
            class != self.class() && !program.class(class).is_interface() && !method.is_constructor();
        if let Some(parent) = program
            .class(self.class())
            .superclass
            .filter(|&parent| names_superclass && program.is_subtype(parent, class))
        {
            method = program
                .find_method(parent, method.name, method.descriptor)
                .map_or(method, |found| program.method(found));
        }
        if method.is_abstract() {
            return Err(LinkError::new("java/lang/AbstractMethodError", quoted()));
        }
        if method.holder != class && program.class(method.holder).is_interface() {
            program.default_method(class, method)?;
        }
        code.emit(Instruction::Invoke(Dispatch::Direct, method.id));
        Ok(())
    }
}

/// noak's iterator overflows after the key `i32::MAX`, so it is never asked for more than the table holds.
pub(super) fn table_cases<'a>(
    table: &noak::reader::attributes::TableSwitch<'a>,
) -> impl Iterator<Item = (i32, i32)> + use<'a> {
    (table.low()..=table.high()).zip(table.pairs()).map(|(key, pair)| (key, pair.offset()))
}

pub(super) fn element_type(array: ArrayType) -> BasicType {
    match array {
        ArrayType::Boolean => BasicType::Boolean,
        ArrayType::Char => BasicType::Char,
        ArrayType::Float => BasicType::Float,
        ArrayType::Double => BasicType::Double,
        ArrayType::Byte => BasicType::Byte,
        ArrayType::Short => BasicType::Short,
        ArrayType::Int => BasicType::Int,
        ArrayType::Long => BasicType::Long,
    }
}
