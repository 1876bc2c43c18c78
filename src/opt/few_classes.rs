//! What the type flow carries for a reference: its type, and its possible classes for as long as they are few.

use cranelift_entity::packed_option::PackedOption;

use super::facts::Fact;
use crate::model::{ClassId, Program};

pub const MOST_CLASSES: usize = 4;

/// In the order of their arrival, the unused places last.
type Classes = [PackedOption<ClassId>; MOST_CLASSES];

#[derive(Clone, Copy, PartialEq)]
pub struct Flowing {
    pub fact: Fact,
    /// `None` if there are too many, or any that are unknown.
    classes: Option<Classes>,
}

impl From<Fact> for Flowing {
    fn from(fact: Fact) -> Flowing {
        let mut classes = Classes::default();
        classes[0] = fact.exact_class().into();
        Flowing { fact, classes: (fact == Fact::Null || classes[0].is_some()).then_some(classes) }
    }
}

impl Flowing {
    pub fn classes(self) -> Option<impl Iterator<Item = ClassId>> {
        Some(self.classes?.into_iter().filter_map(PackedOption::expand))
    }

    /// The same reference, of which this is known.
    pub fn with(self, fact: Fact) -> Flowing {
        Flowing { fact, classes: self.classes.or(Flowing::from(fact).classes) }
    }

    pub fn either(self, other: Flowing, program: &Program) -> Flowing {
        let classes = self.classes.zip(other.classes()).and_then(|(mut all, others)| {
            for class in others {
                *all.iter_mut().find(|place| place.expand().is_none_or(|held| held == class))? = class.into();
            }
            Some(all)
        });
        Flowing { fact: self.fact.either(other.fact, program), classes }
    }
}
