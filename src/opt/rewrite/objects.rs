//! Scalar replacement: an object that escape analysis has picked exists only as values in each path's state.

use super::Rewriter;
use super::memory::Place;
use crate::ir::{FrameId, MemoryOrder, Node, Op, Value, Values};
use crate::model::{BasicType, Constant, Flags, Kind};
use crate::opt::escape::small_length;
use crate::opt::facts::Fact;

/// `boolean` arrays share the operations of `byte` arrays.
fn element_type(ty: BasicType) -> BasicType {
    if ty == BasicType::Boolean { BasicType::Byte } else { ty }
}

impl Rewriter<'_> {
    pub(super) fn allocate_virtually(&mut self, op: Op, arguments: &[Value], frame: Option<FrameId>) -> Value {
        let node = Node { op, arguments: Values::from_slice(arguments), kind: Kind::Ref, frame };
        let object = self.writer.graph.values.push(node);
        self.scope.define(object, op.class().map_or(Fact::Unknown, Fact::instance));
        self.virtual_objects.insert(object);
        self.is_unsettled = true;
        for (place, ty) in self.parts(object) {
            let zero = self.zero(ty.kind());
            self.state.set(place, zero);
        }
        object
    }

    fn parts(&mut self, object: Value) -> Vec<(Place, BasicType)> {
        let program = self.known.program;
        match self.node(object).op {
            Op::NewArray(class) => {
                let component = program.class(class).component().expect("an array has a component");
                let ty = element_type(program.class(component).basic_type());
                let length = small_length(&self.writer.graph, self.node(object).arguments[0]).unwrap_or(0);
                (0..length)
                    .map(|index| (Place::VirtualElement(object, self.constant(Constant::Int(index)), ty), ty))
                    .collect()
            }
            op => {
                let fields = op.class().into_iter().flat_map(|class| program.instance_fields(class));
                fields.map(|field| (Place::VirtualField(object, field), program.field(field).ty)).collect()
            }
        }
    }

    /// Does an access to a virtual object, and gives its result. Virtual objects that escape here are allocated.
    pub(super) fn access_virtually(&mut self, op: Op, arguments: &mut [Value]) -> Option<Option<Value>> {
        let (base, others) = arguments.split_first_mut()?;
        others.iter_mut().for_each(|argument| *argument = self.materialize(*argument));
        if !self.virtual_objects.contains(*base) {
            return None;
        }
        let (place, ty) = match op {
            Op::MonitorEnter(_) | Op::MonitorExit(_) | Op::Fence(MemoryOrder::Plain) => return Some(None),
            Op::LoadField(field) | Op::StoreField(field) => {
                (Some(Place::VirtualField(*base, field)), self.known.program.field(field).ty)
            }
            Op::LoadElement(ty) | Op::StoreElement(ty) => (Some(Place::VirtualElement(*base, others[0], ty)), ty),
            _ => (None, BasicType::Void),
        };
        let Some((place, value)) = place.and_then(|place| Some((place, self.state.get(place)?))) else {
            *base = self.materialize(*base);
            return None;
        };
        if let (Op::StoreField(_) | Op::StoreElement(_), Some(&stored)) = (op, others.last()) {
            let stored = self.narrow(stored, ty);
            self.state.set(place, stored);
            return Some(None);
        }
        Some(Some(value))
    }

    /// The value itself, unless it is a virtual object: that is allocated now, for its last use.
    pub(super) fn materialize(&mut self, value: Value) -> Value {
        if !self.virtual_objects.contains(value) {
            return value;
        }
        let node = self.node(value).clone();
        let object = self.append(node.op, &node.arguments, Kind::Ref, node.frame, self.fact(value));
        let mut has_finals = false;
        for (place, ty) in self.parts(value) {
            let part = self.state.expect(place);
            match place {
                _ if part == self.zero(ty.kind()) => None,
                Place::VirtualElement(_, index, _) => {
                    self.access(Op::StoreElement(ty), &[object, index, part], Kind::Void, None)
                }
                Place::VirtualField(_, field) => {
                    has_finals |= self.known.program.field(field).flags.contains(Flags::FINAL);
                    self.access(Op::StoreField(field), &[object, part], Kind::Void, None)
                }
                _ => None,
            };
        }
        if has_finals {
            self.access(Op::Fence(MemoryOrder::Plain), &[object], Kind::Void, None);
        }
        object
    }
}
