//! The rules for instructions that access a field or call a method, with the check of `protected` (JVMS 4.10.1.8).

use noak::reader::attributes::RawInstruction as Raw;

use super::body::{Body, as_verdict, method_types};
use super::frame::{Frame, mismatch};
use super::types::Type;
use super::{Verdict, reject, require};
use crate::model::Flags;
use crate::model::classfile::MemberRef;

const FIRST_VERSION_WITH_INTERFACE_CODE: u16 = 52;

impl Body<'_> {
    pub(super) fn step_with_member(&mut self, raw: &Raw, frame: &mut Frame) -> Verdict {
        let (program, file) = (self.program, self.file);
        let member = |index: u16| as_verdict(file.member_ref(index));
        match raw {
            Raw::GetStatic { index } => frame.push(Type::of(member(index.as_u16())?.descriptor)?),
            Raw::PutStatic { index } => _ = frame.pop(Type::of(member(index.as_u16())?.descriptor)?, program)?,
            Raw::GetField { index } => {
                let field = member(index.as_u16())?;
                self.pop_receiver(field, frame)?;
                frame.push(Type::of(field.descriptor)?);
            }
            Raw::PutField { index } => self.put_field(member(index.as_u16())?, frame)?,
            Raw::InvokeDynamic { index } => {
                let site = as_verdict(file.dynamic_ref(index.as_u16()))?;
                self.call(site.name, site.descriptor, frame, |_| Ok(()))?;
            }
            Raw::InvokeVirtual { index } => {
                let method = member(index.as_u16())?;
                require(!method.is_interface, "invokevirtual names a method of an interface")?;
                self.call(method.name, method.descriptor, frame, |frame| self.pop_receiver(method, frame))?;
            }
            Raw::InvokeInterface { index, count } => {
                let (method, before) = (member(index.as_u16())?, frame.stack.len());
                require(method.is_interface, "invokeinterface names a method of a class")?;
                self.call(method.name, method.descriptor, frame, |frame| {
                    frame.pop(Type::named(method.class)?, program)?;
                    require(before - frame.stack.len() == usize::from(*count), "Wrong count in invokeinterface")
                })?;
            }
            Raw::InvokeStatic { index } => {
                let method = self.bound_method(index.as_u16())?;
                self.call(method.name, method.descriptor, frame, |_| Ok(()))?;
            }
            Raw::InvokeSpecial { index } => self.invoke_special(self.bound_method(index.as_u16())?, frame)?,
            _ => return reject("Bad instruction"),
        }
        Ok(())
    }

    fn bound_method(&self, index: u16) -> Verdict<MemberRef> {
        let method = as_verdict(self.file.member_ref(index))?;
        let is_allowed = !method.is_interface || self.file.version >= FIRST_VERSION_WITH_INTERFACE_CODE;
        require(is_allowed, "The class file is too old to call an interface's own code")?;
        Ok(method)
    }

    fn call(
        &self,
        name: &str,
        descriptor: &'static str,
        frame: &mut Frame,
        pop_receiver: impl FnOnce(&mut Frame) -> Verdict,
    ) -> Verdict {
        require(!name.starts_with('<'), "Illegal call to an internal method")?;
        let result = self.pop_arguments(descriptor, frame)?;
        pop_receiver(frame)?;
        result.into_iter().for_each(|result| frame.push(result));
        Ok(())
    }

    /// Gives the type of the result.
    fn pop_arguments(&self, descriptor: &'static str, frame: &mut Frame) -> Verdict<Option<Type>> {
        let (parameters, result) = method_types(descriptor)?;
        parameters.into_iter().rev().try_for_each(|parameter| frame.pop(parameter, self.program).map(drop))?;
        Ok(result)
    }

    fn pop_receiver(&self, member: MemberRef, frame: &mut Frame) -> Verdict {
        let receiver = frame.pop(Type::named(member.class)?, self.program)?;
        let clones_array = member.name == "clone" && matches!(receiver, Type::Reference(1.., _));
        if clones_array { Ok(()) } else { self.check_protected(member, receiver) }
    }

    /// A constructor may set its own class's fields before it calls another constructor.
    fn put_field(&self, field: MemberRef, frame: &mut Frame) -> Verdict {
        frame.pop(Type::of(field.descriptor)?, self.program)?;
        let is_own = || self.file.fields.iter().any(|own| (own.name, own.descriptor) == (field.name, field.descriptor));
        if frame.stack.last() == Some(&Type::UninitializedThis) && field.class == self.class.name && is_own() {
            return frame.pop_slot().map(drop);
        }
        self.pop_receiver(field, frame)
    }

    fn invoke_special(&mut self, method: MemberRef, frame: &mut Frame) -> Verdict {
        if method.name == "<init>" {
            require(self.pop_arguments(method.descriptor, frame)?.is_none(), "A constructor returns nothing")?;
            return self.initialize(method, frame);
        }
        let (program, file) = (self.program, self.file);
        let is_direct = method.class == file.name || file.interfaces.contains(&method.class);
        let is_allowed =
            is_direct || !method.is_interface && self.this().is_assignable_to(Type::named(method.class)?, program)?;
        require(is_allowed, "invokespecial names a class that is no superclass or direct interface")?;
        self.call(method.name, method.descriptor, frame, |frame| frame.pop(self.this(), program).map(drop))
    }

    fn initialize(&mut self, constructor: MemberRef, frame: &mut Frame) -> Verdict {
        let receiver = frame.pop_slot()?;
        let class = match receiver {
            Type::UninitializedThis => {
                let is_allowed = [Some(self.file.name), self.file.superclass].contains(&Some(constructor.class));
                require(is_allowed, "A constructor calls one of a class other than its own or its superclass")?;
                frame.is_this_uninitialized = false;
                self.this()
            }
            Type::Uninitialized(made) => {
                let Raw::New { index } = &self.instructions[self.place_of(made)?].1 else {
                    return reject("Expecting new");
                };
                let class = self.class_at(index.as_u16())?;
                require(class == Type::named(constructor.class)?, "Call to the constructor of another class")?;
                self.check_protected(constructor, class)?;
                class
            }
            other => return mismatch(other, "an uninitialised object"),
        };
        frame.replace(receiver, class);
        self.spend(frame.size())
    }

    /// A protected member of a superclass in another package may be used only on this class's own kind of object.
    fn check_protected(&self, member: MemberRef, receiver: Type) -> Verdict {
        let program = self.program;
        let named =
            program.superclasses(self.class.id).skip(1).find(|&class| program.class(class).name == member.class);
        let Some(named) = named.filter(|_| receiver != self.this()) else { return Ok(()) };
        let declared = match member.descriptor.starts_with('(') {
            true => program
                .find_method(named, member.name, member.descriptor)
                .map(|it| program.method(it))
                .map(|it| (it.flags, it.holder)),
            false => program
                .find_field(named, member.name, member.descriptor)
                .map(|it| program.field(it))
                .map(|it| (it.flags, it.holder)),
        };
        let is_guarded = declared.is_some_and(|(flags, holder)| {
            flags.contains(Flags::PROTECTED) && !program.same_package(program.class(holder), self.class)
        });
        // Here a plain object does not pass for an interface.
        let is_allowed = !is_guarded || receiver != Type::OBJECT && receiver.is_assignable_to(self.this(), program)?;
        require(is_allowed, "Bad access to a protected member")
    }
}
