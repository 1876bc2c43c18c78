//! The types in a method's locals and on its operand stack, at one instruction.

use std::rc::Rc;

use super::types::Type;
use super::{Verdict, reject, require};
use crate::model::Program;

#[derive(Clone, Default)]
pub struct Frame {
    /// Those beyond the end hold nothing. Frames share them until one changes, so equal pointers mean no change.
    pub locals: Rc<Vec<Type>>,
    pub stack: Vec<Type>,
    /// A constructor has yet to call another.
    pub is_this_uninitialized: bool,
}

pub fn mismatch<T>(found: Type, wanted: impl std::fmt::Display) -> Verdict<T> {
    reject(format!("Bad type: {found} where {wanted} is needed"))
}

impl Frame {
    pub fn local(&self, index: usize) -> Type {
        self.locals.get(index).copied().unwrap_or(Type::Top)
    }

    /// A long or a double that loses either of its slots is gone.
    pub fn set_local(&mut self, index: usize, value: Type) {
        if (index..).zip(value.slots()).all(|(index, slot)| self.local(index) == slot) {
            return;
        }
        let end = index + value.slots().count();
        let locals = Rc::make_mut(&mut self.locals);
        locals.resize(locals.len().max(end), Type::Top);
        if index > 0 && locals[index - 1].is_wide() {
            locals[index - 1] = Type::Top;
        }
        if let Some(half @ Type::Half) = locals.get_mut(end) {
            *half = Type::Top;
        }
        locals[index..end].iter_mut().zip(value.slots()).for_each(|(slot, value)| *slot = value);
    }

    pub fn push(&mut self, value: Type) {
        self.stack.extend(value.slots());
    }

    pub fn pop_slot(&mut self) -> Verdict<Type> {
        self.stack.pop().map_or_else(|| reject("Operand stack underflow"), Ok)
    }

    /// Gives the value's own type, which may be more precise.
    pub fn pop(&mut self, wanted: Type, program: &Program) -> Verdict<Type> {
        let mut found = self.pop_slot()?;
        if wanted.is_wide() {
            found = if found == Type::Half { self.pop_slot()? } else { return mismatch(found, wanted) };
        }
        if found.is_assignable_to(wanted, program)? { Ok(found) } else { mismatch(found, wanted) }
    }

    pub fn pop_reference(&mut self) -> Verdict<Type> {
        let found = self.pop_slot()?;
        if found.is_reference() { Ok(found) } else { mismatch(found, "a reference") }
    }

    /// Where the top `count` slots start. They must be whole values.
    pub fn whole_values(&self, count: usize) -> Verdict<usize> {
        let Some(start) = self.stack.len().checked_sub(count) else { return reject("Operand stack underflow") };
        let slots = &self.stack[start..];
        require(slots.first() != Some(&Type::Half) && !slots.contains(&Type::Top), "A value on the stack is split")?;
        Ok(start)
    }

    /// Changes every copy of a value.
    pub fn replace(&mut self, old: Type, new: Type) {
        let locals = self.locals.contains(&old).then(|| Rc::make_mut(&mut self.locals));
        let slots = locals.into_iter().flatten().chain(&mut self.stack);
        slots.filter(|slot| **slot == old).for_each(|slot| *slot = new);
    }

    /// The frame in which a handler starts.
    pub fn catching(&self, exception: Type) -> Frame {
        Frame { locals: self.locals.clone(), stack: vec![exception], ..*self }
    }

    pub fn size(&self) -> usize {
        self.locals.len() + self.stack.len()
    }
}
