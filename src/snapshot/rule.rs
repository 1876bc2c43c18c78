//! What an initialiser may read and write.
//!
//! Its own statics and new objects are free. Of everything older, it may read only what cannot change before it would
//! have run, and write only the JDK's vetted caches. Every access by bytecode or a native passes through here.

use super::heap::{Form, Marks};
use super::interpreter::{Outcome, Stop, Vm};
use super::machine::Machine;
use super::transaction::{Status, Trust, Undo};
use super::vetted::{self, Sharing};
use crate::model::{BasicType, Constant, Field, Flags, ObjectId};

impl Machine<'_> {
    /// Reads a field or, without one, part of an array.
    #[inline]
    pub fn load(&mut self, object: ObjectId, field: Option<&Field>, offset: u32, ty: BasicType) -> Outcome<Constant> {
        let value = self.heap.try_read(object, offset, ty).ok_or_else(|| self.malformed())?;
        if !self.owns(object, field) {
            let inherited = self.check_read(object, field)?;
            if let (Constant::Object(target), false) = (value, inherited.is_empty()) {
                self.pass_on(inherited, object, field, target);
            }
        }
        Ok(value)
    }

    /// Writes a field or, without one, part of an array.
    #[inline]
    pub fn store(
        &mut self,
        object: ObjectId,
        field: Option<&Field>,
        offset: u32,
        ty: BasicType,
        value: Constant,
    ) -> Outcome<()> {
        if !self.owns(object, field) {
            self.prepare_write(object, field, offset, ty, value)?;
        }
        self.heap.try_write(object, offset, ty, value).ok_or_else(|| self.malformed())
    }

    /// Whether the place is the innermost transaction's own.
    #[inline]
    pub fn owns(&self, object: ObjectId, field: Option<&Field>) -> bool {
        let owner = self.transactions.current().owner;
        match field {
            Some(field) if field.flags.contains(Flags::SET_AT_RUN_TIME) => false,
            Some(field) if field.is_static() => self.classes[field.holder].status == Status::InProgress(owner),
            _ => self.heap.objects[object].owner == owner,
        }
    }

    /// Allows a read of an older object, and answers the marks that what is read may inherit.
    pub fn check_read(&mut self, object: ObjectId, field: Option<&Field>) -> Outcome<Marks> {
        let marks = self.heap.objects[object].marks;
        let inherited = marks & (Marks::STABLE | Marks::CACHE);
        let sharing = field.map_or(Sharing::Mutable, |field| self.sharing(field));
        match sharing {
            _ if marks.contains(Marks::PLACEHOLDER) => Err(self.refuse_access("reads", object, field)),
            Sharing::RunTime => Err(self.refuse_access("reads", object, field)),
            Sharing::Final | Sharing::Memo => Ok(inherited),
            Sharing::Stable => Ok(inherited | Marks::STABLE),
            Sharing::Cache => Ok(inherited | Marks::CACHE),
            Sharing::Mutable => {
                let allowed = marks.intersects(Marks::FROZEN | Marks::STABLE | Marks::CACHE)
                    || self.transactions.current().trust == Trust::Trusted
                    || self.heap.array_length(object) == Some(0)
                    || field.is_some_and(|field| self.is_set_once(field));
                if allowed { Ok(inherited) } else { Err(self.refuse_access("reads", object, field)) }
            }
        }
    }

    fn is_set_once(&mut self, field: &Field) -> bool {
        let set_once = !self.opened_fields.contains(&field.id) && self.confinement.is_set_once(self.program, field);
        if set_once {
            self.sharing[field.id] = Some(Sharing::Final);
        }
        set_once
    }

    /// Vetted state extends to the arrays and collections that it is built from, but not to what a cache holds for
    /// others: that is where a declared type of `Object` leads.
    fn pass_on(&mut self, mut marks: Marks, from: ObjectId, field: Option<&Field>, target: ObjectId) {
        if self.heap.objects[target].marks.contains(marks) || self.owns(target, None) {
            return;
        }
        let source = self.program.class(self.heap.class_of(from));
        if field.map_or(&source.name[1..], |field| field.descriptor) == "Ljava/lang/Object;" {
            marks -= Marks::CACHE;
        }
        let class = self.program.class(self.heap.class_of(target));
        if class.is_array() || vetted::is_container(class) {
            self.heap.objects[target].marks |= marks;
        }
    }

    fn prepare_write(
        &mut self,
        object: ObjectId,
        field: Option<&Field>,
        offset: u32,
        ty: BasicType,
        value: Constant,
    ) -> Outcome<()> {
        let previous = self.heap.try_read(object, offset, ty).ok_or_else(|| self.malformed())?;
        let transaction = self.transactions.current();
        let (owner, trust) = (transaction.owner, transaction.trust);
        match field.map_or(Sharing::Mutable, |field| self.sharing(field)) {
            _ if self.heap.has(object, Marks::PLACEHOLDER) => return Err(self.refuse_access("writes", object, field)),
            _ if trust == Trust::Trusted => {
                self.rewritten.extend((ty == BasicType::Ref).then_some(object));
                return Ok(());
            }
            // The image holds zero there, whatever the class's own initialiser stores.
            Sharing::RunTime if field.is_some_and(|field| field.is_static() && self.is_own_class(field, owner)) => {
                return Ok(());
            }
            Sharing::RunTime if value == previous && self.owns(object, None) => return Ok(()),
            Sharing::RunTime => return Err(self.refuse_access("writes", object, field)),
            // A computed number is right whether or not the transaction commits.
            Sharing::Memo if ty != BasicType::Ref => return Ok(()),
            Sharing::Memo | Sharing::Cache => {}
            _ if self.heap.has(object, Marks::CACHE) && !self.heap.has(object, Marks::FROZEN) => {}
            _ => return Err(self.refuse_access("writes", object, field)),
        }
        if value != previous {
            self.transactions.undo.push(Undo { object, offset, ty, previous });
        }
        Ok(())
    }

    fn is_own_class(&self, field: &Field, owner: super::heap::Owner) -> bool {
        self.classes[field.holder].status == Status::InProgress(owner)
    }

    #[inline]
    pub fn sharing(&mut self, field: &Field) -> Sharing {
        *self.sharing[field.id].get_or_insert_with(|| vetted::sharing(self.program, field))
    }

    #[cold]
    fn refuse_access(&mut self, verb: &str, object: ObjectId, field: Option<&Field>) -> Stop {
        let name = |class| self.program.class(class).binary_name();
        let object = &self.heap.objects[object];
        let what = match (field, object.form) {
            _ if object.marks.contains(Marks::PLACEHOLDER) => format!("the process's `{}`", name(object.class)),
            (Some(field), _) if field.flags.contains(Flags::SET_AT_RUN_TIME) => {
                format!("`{}.{}`, which belongs to the process", name(field.holder), field.name)
            }
            (Some(field), _) => format!("`{}.{}`, which others may use", name(field.holder), field.name),
            (None, Form::Array(_)) => {
                format!("a `{}` that others may use", crate::model::source_name(self.program.class(object.class).name))
            }
            (None, _) => format!("a `{}` that others may use", name(object.class)),
        };
        self.refuse(format!("{verb} {what}"))
    }
}
