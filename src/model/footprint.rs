//! Finds out which classes, methods, fields and snapshot objects a computation asks about: its *footprint*.
//!
//! Whatever answers a question about one of them calls [`note`]. A result may then be reused wherever all answers about
//! its footprint are the same.

use std::cell::{Cell, RefCell};

use cranelift_entity::{EntitySet, entity_impl};

use super::{ClassId, FieldId, MethodId, ObjectId};

/// An id of any of the four kinds, with the kind in its lowest bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entity(u32);
entity_impl!(Entity);

macro_rules! kinds {
    ($($variant:ident($id:ident) = $tag:literal),*) => {
        pub enum Id { $($variant($id)),* }

        $(impl From<$id> for Entity {
            #[inline]
            fn from(id: $id) -> Entity {
                Entity(id.as_u32() << 2 | $tag)
            }
        })*

        impl Entity {
            /// Its number among those of its kind.
            pub fn number(self) -> u32 {
                self.0 >> 2
            }

            pub fn id(self) -> Id {
                match self.0 & 3 {
                    $($tag => Id::$variant($id::from_u32(self.number())),)*
                    _ => unreachable!("there are four kinds"),
                }
            }
        }
    };
}

kinds!(Class(ClassId) = 0, Method(MethodId) = 1, Field(FieldId) = 2, Object(ObjectId) = 3);

thread_local! {
    static IS_RECORDING: Cell<bool> = const { Cell::new(false) };
    static NOTED: RefCell<(EntitySet<Entity>, Vec<Entity>)> = RefCell::default();
}

#[inline]
pub fn note(id: impl Into<Entity>) {
    if IS_RECORDING.get() {
        add(id.into());
    }
}

#[inline(never)]
fn add(entity: Entity) {
    NOTED.with_borrow_mut(|(set, list)| list.extend(set.insert(entity).then_some(entity)));
}

/// Gives the result and the footprint of work that stays on this thread.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Vec<Entity>) {
    IS_RECORDING.set(true);
    let result = work();
    IS_RECORDING.set(false);
    NOTED.with_borrow_mut(|(set, list)| {
        list.iter().for_each(|&entity| _ = set.remove(entity));
        (result, std::mem::take(list))
    })
}
