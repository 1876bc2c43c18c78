//! What the IR builder asks of the snapshot, so that `ir` need not know it.

use crate::model::{ClassId, Constant, FieldId, Literal, MethodId, ObjectId};

pub trait Environment {
    /// Tries to initialise the class at build time. If it answers no, the code needs an `InitCheck`.
    fn initialize(&mut self, class: ClassId) -> bool;

    /// Whether each source line should leave a mark: see [`super::Op::KeepAlive`].
    fn marks_lines(&self) -> bool;

    fn intern(&mut self, text: Literal) -> ObjectId;

    fn mirror(&mut self, class: ClassId) -> ObjectId;

    fn class_of(&self, object: ObjectId) -> ClassId;

    /// The class that the object is the mirror of.
    fn mirrored_class(&self, object: ObjectId) -> Option<ClassId>;

    /// The field's value, if it is certain never to change. `object` is `None` for a static.
    fn constant_field(&mut self, object: Option<ObjectId>, field: FieldId) -> Option<Constant>;

    /// The result of a call, if it is known at build time and making the call has no other effect. An argument is
    /// `None` where it is not constant.
    fn constant_call(&mut self, method: MethodId, arguments: &[Option<Constant>]) -> Option<Constant>;

    /// Whether the runtime has a Rust native for this method.
    fn has_native(&self, method: MethodId) -> bool;
}
