//! What each instruction needs of a frame, and what it leaves there (JVMS 4.10.1.9).

use noak::reader::attributes::RawInstruction as Raw;
use smallvec::SmallVec;

use super::body::{Body, as_verdict};
use super::frame::{Frame, mismatch};
use super::types::{Element, Type};
use super::{Verdict, reject, require};
use crate::model::classfile::Loadable;
use crate::model::link::{element_type, jsr_offset, ret_local, table_cases};
use crate::model::{BasicType, BinaryOp, Instruction, Kind, opcodes};

/// Where control goes after an instruction, exceptions aside.
pub enum Exit {
    /// To its [`Body::targets`], and perhaps on to the next instruction.
    Jumps { goes_on: bool },
    /// Into the subroutine at this index.
    Enters(u32),
    /// Back from it.
    Leaves(u32),
}

impl Body<'_> {
    /// The indices that the instruction at `self.index` names.
    pub fn targets(&self, raw: &Raw) -> Verdict<SmallVec<u32, 1>> {
        let target = |offset: i32| self.index.wrapping_add_signed(offset);
        Ok(match opcodes::translate(raw, target) {
            Some(instruction) => instruction.jumps().0,
            None => self.switch_offsets(raw)?.into_iter().chain(jsr_offset(raw)).map(target).collect(),
        })
    }

    /// Changes the frame as the instruction at `self.index` does.
    pub fn step(&mut self, raw: &Raw, frame: &mut Frame) -> Verdict<Exit> {
        let exit = if let Some(instruction) = opcodes::translate(raw, |_| 0) {
            self.step_plain(instruction, frame)?;
            Exit::Jumps { goes_on: instruction.jumps().1 }
        } else if let Some(offset) = jsr_offset(raw) {
            let subroutine = self.index.wrapping_add_signed(offset);
            frame.push(Type::ReturnAddress(subroutine));
            Exit::Enters(subroutine)
        } else if let Some(local) = ret_local(raw) {
            match frame.local(local.into()) {
                Type::ReturnAddress(subroutine) => Exit::Leaves(subroutine),
                other => return mismatch(other, "a return address"),
            }
        } else if matches!(raw, Raw::TableSwitch(_) | Raw::LookupSwitch(_)) {
            frame.pop(Type::INT, self.program)?;
            Exit::Jumps { goes_on: false }
        } else {
            self.step_with_constant(raw, frame)?;
            Exit::Jumps { goes_on: true }
        };
        require(frame.stack.len() <= self.code.max_stack().into(), "Operand stack overflow")?;
        Ok(exit)
    }

    fn switch_offsets(&self, raw: &Raw) -> Verdict<Vec<i32>> {
        const FIRST_VERSION_WITH_FREE_PADDING: u16 = 51;
        let (default, cases): (i32, Vec<(i32, i32)>) = match raw {
            Raw::TableSwitch(table) if table.low() > table.high() => return reject("A tableswitch has no cases"),
            Raw::TableSwitch(table) => (table.default_offset(), table_cases(table).collect()),
            Raw::LookupSwitch(table) => {
                (table.default_offset(), table.pairs().map(|pair| (pair.key(), pair.offset())).collect())
            }
            _ => return Ok(Vec::new()),
        };
        let after_opcode = self.index as usize + 1;
        let is_padded = self.bytes[after_opcode..after_opcode.next_multiple_of(4)].iter().all(|&byte| byte == 0);
        require(is_padded || self.file.version >= FIRST_VERSION_WITH_FREE_PADDING, "Nonzero padding in a switch")?;
        require(cases.is_sorted_by(|first, second| first.0 < second.0), "The keys of a switch are out of order")?;
        Ok(cases.into_iter().map(|case| case.1).chain([default]).collect())
    }

    fn step_plain(&mut self, instruction: Instruction, frame: &mut Frame) -> Verdict {
        let program = self.program;
        let mut takes = |kinds: &[Kind], result: Option<Kind>| {
            for &kind in kinds.iter().rev() {
                if kind == Kind::Ref { frame.pop_reference() } else { frame.pop(Type::Number(kind), program) }?;
            }
            result.into_iter().for_each(|kind| frame.push(Type::Number(kind)));
            Ok(())
        };
        match instruction {
            Instruction::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr, kind) => {
                takes(&[kind, Kind::Int], Some(kind))
            }
            Instruction::Binary(_, kind) => takes(&[kind, kind], Some(kind)),
            Instruction::Negate(kind) => takes(&[kind], Some(kind)),
            Instruction::Convert(from, to) => takes(&[from], Some(to.kind())),
            Instruction::Compare { kind, .. } => takes(&[kind, kind], Some(Kind::Int)),
            Instruction::IfZero(kind, ..) => takes(&[kind], None),
            Instruction::If(kind, ..) => takes(&[kind, kind], None),
            Instruction::MonitorEnter | Instruction::MonitorExit => takes(&[Kind::Ref], None),
            Instruction::Const(constant) if constant.kind() != Kind::Ref => takes(&[], Some(constant.kind())),
            Instruction::Const(_) => {
                frame.push(Type::Null);
                Ok(())
            }
            Instruction::Load(kind, local) => self.load(kind, local, frame).map(|value| frame.push(value)),
            Instruction::Increment(local, _) => self.load(Kind::Int, local, frame).map(drop),
            Instruction::Store(kind, local) => self.store(kind, local, frame),
            Instruction::ArrayLoad(ty) => self.pop_element(ty, frame).map(|element| frame.push(element)),
            Instruction::ArrayStore(ty) => {
                frame.pop(if ty == BasicType::Ref { Type::OBJECT } else { Type::Number(ty.kind()) }, program)?;
                self.pop_element(ty, frame).map(drop)
            }
            Instruction::ArrayLength => {
                let array = frame.pop_slot()?;
                frame.push(Type::INT);
                if matches!(array, Type::Null | Type::Reference(1.., _)) { Ok(()) } else { mismatch(array, "an array") }
            }
            Instruction::Pop(slots) => frame.whole_values(slots.into()).map(|start| frame.stack.truncate(start)),
            Instruction::Dup { slots, under } => {
                let (top, bottom) = (frame.whole_values(slots.into())?, frame.whole_values((slots + under).into())?);
                frame.stack.extend_from_within(top..);
                frame.stack[bottom..].rotate_right(slots.into());
                Ok(())
            }
            Instruction::Swap => {
                let (top, bottom) = (frame.whole_values(1)?, frame.whole_values(2)?);
                frame.stack.swap(top, bottom);
                Ok(())
            }
            Instruction::Throw => frame.pop(Type::THROWABLE, program).map(drop),
            Instruction::Return(kind) => self.leave(kind, frame),
            _ => Ok(()),
        }
    }

    fn load(&self, kind: Kind, local: u16, frame: &Frame) -> Verdict<Type> {
        let (found, wanted) = (frame.local(local.into()), Type::Number(kind));
        let is_whole = !found.is_wide() || frame.local(usize::from(local) + 1) == Type::Half;
        match kind {
            Kind::Ref if found.is_reference() => Ok(found),
            Kind::Ref => mismatch(found, "a reference"),
            _ if found == wanted && is_whole => Ok(found),
            _ => mismatch(found, wanted),
        }
    }

    fn store(&mut self, kind: Kind, local: u16, frame: &mut Frame) -> Verdict {
        let value = match (kind, frame.stack.last()) {
            (Kind::Ref, Some(Type::ReturnAddress(_))) => frame.pop_slot()?,
            (Kind::Ref, _) => frame.pop_reference()?,
            _ => frame.pop(Type::Number(kind), self.program)?,
        };
        require(usize::from(local) + kind.slots() <= self.code.max_locals().into(), "Illegal local variable number")?;
        frame.set_local(local.into(), value);
        self.spend(frame.locals.len())
    }

    /// Takes an index and an array, and gives the type of its elements.
    fn pop_element(&self, ty: BasicType, frame: &mut Frame) -> Verdict<Type> {
        frame.pop(Type::INT, self.program)?;
        let fits = |own| own == ty || (own, ty) == (BasicType::Boolean, BasicType::Byte);
        match frame.pop_slot()? {
            Type::Null if ty == BasicType::Ref => Ok(Type::Null),
            Type::Null => Ok(Type::Number(ty.kind())),
            Type::Reference(1, Element::Primitive(own)) if fits(own) => Ok(Type::Number(ty.kind())),
            array @ Type::Reference(1, Element::Primitive(_)) => mismatch(array, "another kind of array"),
            Type::Reference(dimensions @ 1.., element) if ty == BasicType::Ref => {
                Ok(Type::element(dimensions - 1, element))
            }
            other => mismatch(other, "an array of the instruction's type"),
        }
    }

    fn leave(&self, kind: Kind, frame: &mut Frame) -> Verdict {
        match (self.result, kind) {
            (None, Kind::Void) => require(!frame.is_this_uninitialized, "Constructor must call super() or this()"),
            (Some(result @ Type::Reference(..)), Kind::Ref) => frame.pop(result, self.program).map(drop),
            (Some(result), _) if result == Type::Number(kind) => frame.pop(result, self.program).map(drop),
            _ => reject("Wrong kind of return"),
        }
    }

    fn step_with_constant(&mut self, raw: &Raw, frame: &mut Frame) -> Verdict {
        let result = match raw {
            Raw::LdC { index } | Raw::LdCW { index } | Raw::LdC2W { index } => {
                let constant = self.constant_type(index.as_u16())?;
                require(constant.is_wide() == matches!(raw, Raw::LdC2W { .. }), "The constant has the wrong size")?;
                constant
            }
            Raw::New { index } => {
                require(matches!(self.class_at(index.as_u16())?, Type::Reference(0, _)), "Illegal new instruction")?;
                // An earlier object from this instruction must not pass for initialised along with this one.
                frame.replace(Type::Uninitialized(self.index), Type::Top);
                self.spend(frame.size())?;
                Type::Uninitialized(self.index)
            }
            Raw::NewArray { atype } => {
                frame.pop(Type::INT, self.program)?;
                Type::Reference(1, Element::Primitive(element_type(*atype)))
            }
            Raw::ANewArray { index } => {
                frame.pop(Type::INT, self.program)?;
                match self.class_at(index.as_u16())? {
                    Type::Reference(dimensions, element) if dimensions < u8::MAX => {
                        Type::Reference(dimensions + 1, element)
                    }
                    _ => return reject("The array has too many dimensions"),
                }
            }
            Raw::MultiANewArray { index, dimensions } => {
                let array = self.class_at(index.as_u16())?;
                let fits = matches!(array, Type::Reference(most, _) if (1..=most).contains(dimensions));
                require(fits, "Illegal number of dimensions")?;
                (0..*dimensions).try_for_each(|_| frame.pop(Type::INT, self.program).map(drop))?;
                array
            }
            Raw::CheckCast { index } | Raw::InstanceOf { index } => {
                let class = self.class_at(index.as_u16())?;
                frame.pop(Type::OBJECT, self.program)?;
                if matches!(raw, Raw::CheckCast { .. }) { class } else { Type::INT }
            }
            _ => return self.step_with_member(raw, frame),
        };
        frame.push(result);
        Ok(())
    }

    fn constant_type(&self, index: u16) -> Verdict<Type> {
        const FIRST_VERSION_WITH_CLASS_LITERALS: u16 = 49;
        Ok(match as_verdict(self.file.loadable(index))? {
            Loadable::Primitive(number) => Type::Number(number.kind()),
            Loadable::String(_) => Type::class("java/lang/String"),
            Loadable::Class(_) if self.file.version >= FIRST_VERSION_WITH_CLASS_LITERALS => {
                Type::class("java/lang/Class")
            }
            Loadable::Class(_) => return reject("The class file is too old for a class literal"),
            Loadable::MethodType(_) => Type::class("java/lang/invoke/MethodType"),
            Loadable::MethodHandle(..) => Type::class("java/lang/invoke/MethodHandle"),
            Loadable::Dynamic(constant) => Type::of(constant.descriptor)?,
        })
    }
}
