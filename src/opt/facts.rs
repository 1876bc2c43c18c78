//! What is known about a value: a range for an integer, a type and nullness for a reference.

use crate::ir::arithmetic::to_long;
use crate::model::{BasicType, ClassId, Constant, Kind, Program};

/// Both ends are included.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const BOOLEAN: Range = Range::new(0, 1);
    pub const LENGTH: Range = Range::new(0, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Range {
        Range { low, high }
    }

    pub fn of_type(ty: BasicType) -> Range {
        match ty {
            BasicType::Boolean => Range::BOOLEAN,
            BasicType::Char => Range::new(0, u16::MAX.into()),
            BasicType::Byte | BasicType::Short | BasicType::Int => {
                let half = 1 << (8 * ty.size() - 1);
                Range::new(-half, half - 1)
            }
            _ => Range::new(i64::MIN, i64::MAX),
        }
    }

    pub fn of_kind(kind: Kind) -> Range {
        Range::of_type(if kind == Kind::Int { BasicType::Int } else { BasicType::Long })
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, number: i64) -> bool {
        self.low <= number && number <= self.high
    }

    pub fn is_within(self, other: Range) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn union(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersection(self, other: Range) -> Option<Range> {
        Some(Range::new(self.low.max(other.low), self.high.min(other.high))).filter(|range| range.low <= range.high)
    }

    /// The results of an operation that is monotonic in each operand, unless it can overflow `kind`.
    pub fn combine(self, other: Range, kind: Kind, operation: fn(i64, i64) -> Option<i64>) -> Option<Range> {
        let corner = |left, right| operation(left, right).map(|result| Range::new(result, result));
        let with = |left| Some(corner(left, other.low)?.union(corner(left, other.high)?));
        Some(with(self.low)?.union(with(self.high)?)).filter(|range| range.is_within(Range::of_kind(kind)))
    }
}

/// If the reference is not null, it is an instance of `class`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Type {
    /// An interface only where that was checked: the JVM's verifier lets anything pass for one.
    pub class: ClassId,
    /// Not of a subclass.
    pub is_exact: bool,
    pub is_not_null: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Fact {
    #[default]
    Unknown,
    Range(Range),
    Null,
    Object(Type),
}

impl Fact {
    pub fn instance(class: ClassId) -> Fact {
        Fact::Object(Type { class, is_exact: true, is_not_null: true })
    }

    pub fn subtype(class: ClassId) -> Fact {
        Fact::Object(Type { class, is_exact: false, is_not_null: false })
    }

    pub fn number(constant: Constant) -> Fact {
        match constant {
            Constant::Int(_) | Constant::Long(_) => Fact::Range(Range::new(to_long(constant), to_long(constant))),
            _ => Fact::Unknown,
        }
    }

    pub fn range(self, kind: Kind) -> Range {
        if let Fact::Range(range) = self { range } else { Range::of_kind(kind) }
    }

    pub fn object(self) -> Option<Type> {
        if let Fact::Object(object) = self { Some(object) } else { None }
    }

    pub fn exact_class(self) -> Option<ClassId> {
        self.object().filter(|object| object.is_exact).map(|object| object.class)
    }

    pub fn is_not_null(self) -> bool {
        self.object().is_some_and(|object| object.is_not_null)
    }

    pub fn not_null(self, program: &Program) -> Fact {
        let object = self.object().unwrap_or(Type { class: program.known.object, is_exact: false, is_not_null: true });
        Fact::Object(Type { is_not_null: true, ..object })
    }

    /// What holds if one of the two does.
    pub fn either(self, other: Fact, program: &Program) -> Fact {
        match (self, other) {
            _ if self == other => self,
            (Fact::Range(first), Fact::Range(second)) => Fact::Range(first.union(second)),
            (Fact::Object(object), Fact::Null) | (Fact::Null, Fact::Object(object)) => {
                Fact::Object(Type { is_not_null: false, ..object })
            }
            (Fact::Object(first), Fact::Object(second)) => {
                let mut candidates = [second.class].into_iter().chain(program.superclasses(first.class));
                let covers = |&class: &ClassId| [first, second].iter().all(|it| program.is_subtype(it.class, class));
                Fact::Object(Type {
                    class: candidates.find(covers).unwrap_or(program.known.object),
                    is_exact: first.is_exact && second.is_exact && first.class == second.class,
                    is_not_null: first.is_not_null && second.is_not_null,
                })
            }
            _ => Fact::Unknown,
        }
    }

    /// What holds if both do. If they contradict each other the code is dead, and any answer will do.
    pub fn both(self, other: Fact, program: &Program) -> Fact {
        match (self, other) {
            (Fact::Unknown, _) | (_, Fact::Null) => other,
            (Fact::Range(first), Fact::Range(second)) => Fact::Range(first.intersection(second).unwrap_or(first)),
            (Fact::Object(first), Fact::Object(second)) => {
                let is_sharper = second.is_exact
                    || program.is_subtype(second.class, first.class)
                    || program.class(first.class).is_interface() && !program.is_subtype(first.class, second.class);
                let sharper = if is_sharper && !first.is_exact { second } else { first };
                Fact::Object(Type { is_not_null: first.is_not_null || second.is_not_null, ..sharper })
            }
            _ => self,
        }
    }
}
