//! What tests and checks prove, and which of them that decides.

use super::Rewriter;
use super::scope::{Computation, Orders};
use crate::ir::{Comparison, FrameId, MathOp, Op, Terminator, Value, arithmetic};
use crate::model::{BinaryOp, ClassId, Constant, Kind};
use crate::opt::facts::{Fact, Range};

/// How many comparisons may be chained to order two values.
const MOST_STEPS: u32 = 2;

pub fn orders_of_ranges(left: Range, right: Range) -> Orders {
    let mut orders = Orders::empty();
    orders.set(Orders::LESS, left.low < right.high);
    orders.set(Orders::EQUAL, left.intersection(right).is_some());
    orders.set(Orders::GREATER, left.high > right.low);
    orders
}

/// For an unsigned comparison, the orders in which it holds of numbers that are not negative.
fn orders_of(comparison: Comparison) -> Orders {
    match comparison {
        Comparison::Eq => Orders::EQUAL,
        Comparison::Lt | Comparison::Below => Orders::LESS,
        Comparison::Gt => Orders::GREATER,
        _ => orders_of(comparison.negated()).complement(),
    }
}

/// What is left of a range whose values compare with one of `other` in these ways.
fn restrict(range: Range, orders: Orders, other: Range) -> Range {
    let strictness = i64::from(!orders.contains(Orders::EQUAL));
    let mut low = if orders.contains(Orders::LESS) { range.low } else { other.low.saturating_add(strictness) };
    let mut high = if orders.contains(Orders::GREATER) { range.high } else { other.high.saturating_sub(strictness) };
    if orders == Orders::LESS | Orders::GREATER && range.single().is_none() {
        low += i64::from(other.single() == Some(low));
        high -= i64::from(other.single() == Some(high));
    }
    Range::new(low, high)
}

impl Rewriter<'_> {
    /// Whether an `Int` is other than zero, if that is known.
    pub(super) fn truth(&self, condition: Value) -> Option<bool> {
        let range = self.range(condition);
        if !range.contains(0) || range.single().is_some() {
            return Some(!range.contains(0));
        }
        let node = self.node(condition);
        self.decide(node.op, &node.arguments).or_else(|| {
            let is_zero = |other| self.writer.graph.constant(other) == Some(Constant::Int(0));
            self.scope
                .orders(condition)
                .any(|(orders, other)| is_zero(other) && !orders.contains(Orders::EQUAL))
                .then_some(true)
        })
    }

    /// The value that a condition comes down to, and whether it holds when that is zero.
    pub(super) fn plainest_condition(&self, condition: Value) -> (Value, bool) {
        let node = self.node(condition);
        let constant = node.arguments.get(1).and_then(|&right| self.writer.graph.constant(right));
        let is_negated = match (node.op, constant) {
            (Op::Compare(Comparison::Ne), Some(Constant::Int(0))) => false,
            (Op::Compare(Comparison::Eq), Some(Constant::Int(0))) => true,
            (Op::Binary(BinaryOp::Xor), Some(Constant::Int(1))) if self.range(node.arguments[0]) == Range::BOOLEAN => {
                true
            }
            _ => return (condition, false),
        };
        let (inner, is_inner_negated) = self.plainest_condition(node.arguments[0]);
        (inner, is_inner_negated != is_negated)
    }

    /// The answer to a test, if it is known.
    pub(super) fn decide(&self, op: Op, arguments: &[Value]) -> Option<bool> {
        match (op, arguments) {
            (Op::Compare(comparison), &[left, right]) => self.compare(comparison, left, right),
            (Op::InstanceOf(class), &[object]) => {
                let fact = self.fact(object);
                let is_instance = fact != Fact::Null && self.is_instance(object, class)?;
                (!is_instance || fact.is_not_null()).then_some(is_instance)
            }
            (Op::HasClass(class), &[object]) => {
                let object = self.fact(object).object()?;
                let may_be = self.known.program.is_subtype(class, object.class);
                (object.is_exact || !may_be).then_some(object.class == class)
            }
            _ => None,
        }
    }

    /// Whether the object, unless it is null, is an instance of the class.
    pub(super) fn is_instance(&self, object: Value, class: ClassId) -> Option<bool> {
        // A fact holds one type, but an object can have passed tests for several interfaces.
        let has_passed = || self.scope.computed(&Computation::new(Op::CastCheck(class), &[object], Kind::Void));
        self.known.hierarchy.is_instance(self.fact(object), class).or_else(|| has_passed().map(|_| true))
    }

    pub(super) fn compare(&self, comparison: Comparison, left: Value, right: Value) -> Option<bool> {
        let graph = &self.writer.graph;
        if let (Some(left), Some(right)) = (graph.constant(left), graph.constant(right)) {
            return Some(arithmetic::holds(comparison, left, right));
        }
        let possible = match self.node(left).kind {
            Kind::Ref => self.orders_of_references(left, right),
            Kind::Int | Kind::Long => self.orders_of_numbers(left, right),
            _ => return None,
        };
        let is_unsigned = matches!(comparison, Comparison::Below | Comparison::AboveOrEqual);
        if is_unsigned && (self.range(left).low < 0 || self.range(right).low < 0 && possible != Orders::LESS) {
            return None;
        }
        let wanted = orders_of(comparison);
        (wanted.contains(possible) || !wanted.intersects(possible)).then_some(wanted.contains(possible))
    }

    fn recorded_orders(&self, left: Value, right: Value) -> Orders {
        let recorded = self.scope.orders(left).filter(|recorded| recorded.1 == right);
        recorded.fold(if left == right { Orders::EQUAL } else { Orders::all() }, |orders, recorded| orders & recorded.0)
    }

    fn orders_of_references(&self, left: Value, right: Value) -> Orders {
        let (first, second) = (self.fact(left), self.fact(right));
        let excludes = |one: Fact, other: Fact| {
            let is_other_class =
                |class| other.object().is_some_and(|it| !self.known.program.is_subtype(class, it.class));
            one.is_not_null() && (other == Fact::Null || one.exact_class().is_some_and(is_other_class))
        };
        if (first, second) == (Fact::Null, Fact::Null) {
            Orders::EQUAL
        } else if excludes(first, second) || excludes(second, first) || self.are_distinct(left, right) {
            Orders::LESS | Orders::GREATER
        } else {
            self.recorded_orders(left, right)
        }
    }

    fn orders_of_numbers(&self, left: Value, right: Value) -> Orders {
        let orders = orders_of_ranges(self.range(left), self.range(right)) & self.recorded_orders(left, right);
        if orders.bits().count_ones() <= 1 || self.writer.graph.constant(right).is_some() {
            return orders;
        }
        orders & self.bound(left, right, MOST_STEPS) & self.bound(right, left, MOST_STEPS).mirrored()
    }

    /// Looks for a chain of values from `low` up to `high`. Without one, any order is possible.
    fn bound(&self, low: Value, high: Value, steps: u32) -> Orders {
        if low == high {
            return Orders::LESS | Orders::EQUAL;
        }
        let mut best = Orders::all();
        if steps == 0 {
            return best;
        }
        let recorded = self.scope.orders(low).filter(|(orders, _)| !orders.contains(Orders::GREATER));
        for (orders, next) in recorded.chain(self.values_above(low)) {
            let onward = self.bound(next, high, steps - 1);
            if !onward.is_all() {
                best &= onward & (orders | Orders::LESS);
            }
        }
        best
    }

    /// Operands that the value cannot exceed, by the way it is computed.
    fn values_above(&self, value: Value) -> impl Iterator<Item = (Orders, Value)> {
        let node = self.node(value);
        let at_most = Orders::LESS | Orders::EQUAL;
        let &[left, right] = &node.arguments[..] else { return [None, None].into_iter().flatten() };
        let is_natural = |operand| self.range(operand).low >= 0;
        let fits = |operation| self.range(left).combine(self.range(right), node.kind, operation).is_some();
        match node.op {
            Op::Binary(BinaryOp::Add) if self.range(right).high < 0 && fits(i64::checked_add) => {
                [Some((Orders::LESS, left)), None]
            }
            Op::Binary(BinaryOp::Sub) if is_natural(right) && fits(i64::checked_sub) => [Some((at_most, left)), None],
            Op::Binary(BinaryOp::And) => [left, right].map(|mask| is_natural(mask).then_some((at_most, mask))),
            Op::Binary(BinaryOp::Shr | BinaryOp::Ushr) if is_natural(left) => [Some((at_most, left)), None],
            Op::Binary(BinaryOp::Rem) if is_natural(right) => [Some((Orders::LESS, right)), None],
            Op::Math(MathOp::Min) => [Some((at_most, left)), Some((at_most, right))],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// Notes which way a branch on the condition has gone.
    pub(super) fn assume(&mut self, condition: Value, holds: bool) {
        let zero = self.zero(Kind::Int);
        self.assume_comparison(if holds { Comparison::Ne } else { Comparison::Eq }, condition, zero);
        let node = self.node(condition);
        match (node.op, &node.arguments[..]) {
            (Op::Compare(comparison), &[left, right]) => {
                self.assume_comparison(if holds { comparison } else { comparison.negated() }, left, right);
            }
            (Op::InstanceOf(class), &[object]) if holds => {
                self.learn(object, Fact::Unknown.not_null(self.known.program));
                self.assume_instance(object, class);
            }
            (Op::HasClass(class), &[object]) if holds => self.learn(object, Fact::instance(class)),
            _ => {}
        }
    }

    fn assume_instance(&mut self, object: Value, class: ClassId) {
        self.learn(object, self.known.hierarchy.checked(class));
        self.scope.set_computed(Computation::new(Op::CastCheck(class), &[object], Kind::Void), object);
    }

    fn assume_comparison(&mut self, comparison: Comparison, left: Value, right: Value) {
        let orders = orders_of(comparison);
        match (self.node(left).kind, comparison) {
            (Kind::Float | Kind::Double, _) | (_, Comparison::AboveOrEqual) => return,
            (_, Comparison::Below) if self.range(right).low < 0 => return,
            (_, Comparison::Below) => self.learn(left, Fact::Range(Range::new(0, self.range(left).high.max(0)))),
            _ => {}
        }
        for (value, orders, other) in [(left, orders, right), (right, orders.mirrored(), left)] {
            let fact = match (self.node(value).kind, self.fact(other)) {
                (Kind::Ref, fact) if orders == Orders::EQUAL => fact,
                (Kind::Ref, Fact::Null) => Fact::Unknown.not_null(self.known.program),
                (Kind::Ref, _) => Fact::Unknown,
                _ => {
                    let range = self.range(value);
                    Fact::Range(restrict(range, orders, self.range(other)).intersection(range).unwrap_or(range))
                }
            };
            self.learn(value, fact);
            // What a comparison with a constant shows is in the fact, unless it leaves a hole in a range.
            let leaves_hole =
                matches!((fact, self.fact(other)), (Fact::Range(own), Fact::Range(it)) if it.is_within(own));
            let is_constant = |value| self.writer.graph.constant(value).is_some();
            if !is_constant(value) && (!is_constant(other) || leaves_hole && comparison == Comparison::Ne) {
                self.scope.set_order(value, orders, other);
            }
        }
    }

    pub(super) fn check(&mut self, op: Op, arguments: &[Value], frame: Option<FrameId>) {
        let computation = Computation::new(op, arguments, Kind::Void);
        let outcome = self.outcome(op, arguments);
        if outcome == Some(true) || self.scope.computed(&computation).is_some() {
            return;
        }
        self.append(op, arguments, Kind::Void, frame, Fact::Unknown);
        if outcome == Some(false) {
            return self.end(Terminator::Unreachable);
        }
        self.scope.set_computed(computation, self.writer.graph.values.last().expect("one was just added").0);
        match (op, arguments) {
            (Op::NullCheck, &[object]) => self.learn(object, Fact::Unknown.not_null(self.known.program)),
            (Op::BoundsCheck, &[index, length]) => {
                self.learn(length, Fact::Range(Range::LENGTH));
                self.assume_comparison(Comparison::Below, index, length);
            }
            (Op::ZeroCheck, &[divisor]) => {
                let zero = self.zero(self.node(divisor).kind);
                self.assume_comparison(Comparison::Ne, divisor, zero);
            }
            (Op::SizeCheck, &[length]) => self.learn(length, Fact::Range(Range::LENGTH)),
            (Op::CastCheck(class) | Op::ImplementsCheck(class), &[object]) => self.assume_instance(object, class),
            _ => self.forget(op, arguments),
        }
    }

    /// Whether a check passes, if that is known.
    fn outcome(&mut self, op: Op, arguments: &[Value]) -> Option<bool> {
        let zero = self.zero(self.node(*arguments.first()?).kind);
        match (op, arguments) {
            (Op::NullCheck | Op::ZeroCheck, &[value]) => self.compare(Comparison::Ne, value, zero),
            (Op::BoundsCheck, &[index, length]) => self.compare(Comparison::Below, index, length),
            (Op::SizeCheck, &[length]) => self.compare(Comparison::Ge, length, zero),
            (Op::CastCheck(class) | Op::ImplementsCheck(class), &[object]) => {
                let passes = self.fact(object) == Fact::Null || self.is_instance(object, class)?;
                (passes || self.fact(object).is_not_null()).then_some(passes)
            }
            (Op::StoreCheck, &[array, value]) => self.fits(value, array).then_some(true),
            _ => None,
        }
    }

    /// Whether the array can certainly hold the value.
    fn fits(&self, value: Value, array: Value) -> bool {
        let node = self.node(value);
        let component = self.fact(array).exact_class().and_then(|class| self.known.program.class(class).component());
        self.fact(value) == Fact::Null
            || matches!(node.op, Op::LoadElement(_)) && node.arguments[0] == array
            || component.is_some_and(|component| self.is_instance(value, component) == Some(true))
    }
}
