//! What each operation does to virtual objects. One that cannot be done without an address makes its operands real.

use super::Walk;
use super::objects::{Mobility, Object, Path, Shape};
use crate::ir::{Comparison, MemoryOrder, Op, Value, Values};
use crate::model::{BasicType, ClassId, Constant, Kind};

/// An operation that was done without any code, and its result if it has one.
struct Done(Option<Value>);

impl Walk<'_> {
    /// Answers whether the operation stays.
    pub(super) fn operation(&mut self, path: &mut Path, value: Value, is_covered: bool) -> bool {
        let op = self.source.values[value].op;
        let mut operands: Values = self.source.values[value].arguments.iter().map(|&it| self.resolve(it)).collect();
        if self.candidates.contains_key(&value) {
            let mobility = if is_covered { Mobility::Nowhere } else { Mobility::Anywhere };
            self.allocate_virtually(path, value, &operands, mobility);
            return false;
        }
        if !path.objects.0.is_empty() {
            if let Some(Done(result)) = self.operate_virtually(path, op, &operands) {
                self.aliases[value] = result;
                return false;
            }
            if is_covered {
                path.objects.restrict(Mobility::Late);
            }
            let tolerated = if op.can_throw() && !is_covered { Mobility::Late } else { Mobility::Anywhere };
            operands.iter_mut().for_each(|operand| *operand = self.materialize(path, *operand, tolerated));
            if self.known.may_synchronize(op) {
                path.objects.restrict(Mobility::Late);
            }
        }
        self.graph.values[value].arguments = operands;
        path.operations.push(value);
        true
    }

    fn operate_virtually(&mut self, path: &mut Path, op: Op, operands: &[Value]) -> Option<Done> {
        let answer = match (op, operands) {
            (Op::Compare(comparison), &[left, right]) => {
                Constant::Int((self.are_same(path, left, right)? == (comparison == Comparison::Eq)).into())
            }
            (Op::StoreCheck, &[array, value]) => return self.fits(path, value, array).then_some(Done(None)),
            (_, &[name, ..]) => {
                let class = self.class_of(path, name)?;
                let is_subtype = |of| self.known.program.is_subtype(class, of);
                match (op, self.shape(name)) {
                    (Op::NullCheck, _) => return Some(Done(None)),
                    (Op::CastCheck(of) | Op::ImplementsCheck(of), _) => return is_subtype(of).then_some(Done(None)),
                    (Op::InstanceOf(of), _) => Constant::Int(is_subtype(of).into()),
                    (Op::HasClass(exact), _) => Constant::Int((class == exact).into()),
                    (Op::GetClass, _) => Constant::Object(self.known.mirror(class)?),
                    (Op::ArrayLength, Shape::Array(_, length)) => Constant::Int(length),
                    _ => return self.access(path, op, operands),
                }
            }
            _ => return None,
        };
        Some(Done(Some(self.constant(answer))))
    }

    /// The class of a virtual object.
    fn class_of(&self, path: &Path, name: Value) -> Option<ClassId> {
        path.objects.get_virtual(name).map(|_| match self.shape(name) {
            Shape::Instance(class) | Shape::Array(class, _) => class,
            Shape::Box(field) => self.known.program.field(field).holder,
        })
    }

    /// Nothing else refers to a virtual object, unless it is a box, which may come from a cache.
    fn are_same(&self, path: &Path, left: Value, right: Value) -> Option<bool> {
        let decides = |name, other| {
            let is_plain = left == right || self.graph.constant(other) == Some(Constant::Null);
            path.objects.get_virtual(name).is_some() && (is_plain || !matches!(self.shape(name), Shape::Box(_)))
        };
        (decides(left, right) || decides(right, left)).then_some(left == right)
    }

    fn fits(&self, path: &Path, value: Value, array: Value) -> bool {
        let program = self.known.program;
        let class = self.class_of(path, value).unwrap_or(program.known.object);
        let component = self.class_of(path, array).and_then(|array| program.class(array).component());
        component.is_some_and(|component| program.is_subtype(class, component))
    }

    /// A load, store or lock, whose first operand is virtual.
    fn access(&mut self, path: &mut Path, op: Op, operands: &[Value]) -> Option<Done> {
        let (program, name) = (self.known.program, operands[0]);
        let mut object = path.objects.get_virtual(name)?.clone();
        match (op, self.shape(name)) {
            (Op::LoadField(field), Shape::Box(own)) if field == own => {
                return Some(Done(Some(self.narrow(path, object.parts[0], program.field(field).ty))));
            }
            (_, Shape::Box(_)) => return None,
            (Op::Fence(MemoryOrder::Plain), _) => {}
            (Op::MonitorEnter(_), _) => object.locks += 1,
            (Op::MonitorExit(_), _) => object.locks = object.locks.checked_sub(1)?,
            (Op::LoadField(_) | Op::LoadElement(_), shape) => {
                return Some(Done(Some(object.parts[self.part(shape, op, operands)?.0])));
            }
            (_, shape) => {
                let (index, ty) = self.part(shape, op, operands)?;
                object.parts[index] = self.narrow(path, *operands.last()?, ty);
            }
        }
        path.objects.set(name, Object::Virtual(object));
        Some(Done(None))
    }

    /// The index and type of the part that a load or store means.
    fn part(&self, shape: Shape, op: Op, operands: &[Value]) -> Option<(usize, BasicType)> {
        let program = self.known.program;
        match (op, shape) {
            (Op::LoadField(field) | Op::StoreField(field), Shape::Instance(class)) => {
                Some((program.instance_fields(class).position(|own| own == field)?, program.field(field).ty))
            }
            (Op::LoadElement(ty) | Op::StoreElement(ty), Shape::Array(class, length)) => {
                let Constant::Int(index) = self.graph.constant(operands[1])? else { return None };
                ((0..length).contains(&index) && ty == self.element_type(class)).then_some((index as usize, ty))
            }
            _ => None,
        }
    }

    fn narrow(&mut self, path: &mut Path, value: Value, ty: BasicType) -> Value {
        let is_narrow = matches!(ty, BasicType::Byte | BasicType::Char | BasicType::Short);
        if is_narrow { self.append(path, Op::Convert(ty), &[value], Kind::Int) } else { value }
    }
}
