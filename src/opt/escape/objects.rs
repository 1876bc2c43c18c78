//! Virtual objects: what a path knows of them, and how one becomes real.
//!
//! An object goes by a *name*, a value that no operation of the result uses. Its parts may be the names of others.

use super::Walk;
use crate::ir::{FrameId, Graph, MemoryOrder, Node, Op, Value, Values};
use crate::model::{BasicType, ClassId, Constant, FieldId, Flags, Kind};
use crate::opt::knowledge::Knowledge;

const MOST_ELEMENTS: i32 = 8;
const MOST_FIELDS: usize = 24;

/// Where an object may still be allocated, given that this can throw and gets no handler.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mobility {
    Anywhere,
    /// The path may have taken a lock or entered a `try` since. So only where the method can throw or end anyway.
    Late,
    /// A handler covered the allocation.
    Nowhere,
}

#[derive(Clone)]
pub struct Virtual {
    /// Its fields or elements; for a box, the primitive.
    pub parts: Values,
    pub locks: u32,
    pub mobility: Mobility,
}

#[derive(Clone)]
pub enum Object {
    Virtual(Virtual),
    Real(Value),
}

/// By name. There are few, since dead ones are dropped at each block.
#[derive(Clone, Default)]
pub struct Objects(pub Vec<(Value, Object)>);

impl Objects {
    pub fn get(&self, name: Value) -> Option<&Object> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn get_virtual(&self, name: Value) -> Option<&Virtual> {
        if let Some(Object::Virtual(object)) = self.get(name) { Some(object) } else { None }
    }

    pub fn set(&mut self, name: Value, object: Object) {
        match self.0.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 = object,
            None => self.0.push((name, object)),
        }
    }

    pub fn restrict(&mut self, mobility: Mobility) {
        for (_, object) in &mut self.0 {
            if let Object::Virtual(object) = object {
                object.mobility = object.mobility.max(mobility);
            }
        }
    }

    /// The names among the roots and in the virtual objects that these lead to, once for each reference but those of
    /// an object to itself.
    pub fn references(&self, roots: impl Iterator<Item = Value>) -> Vec<Value> {
        let is_name = |&value: &Value| self.get(value).is_some();
        let mut found: Vec<Value> = roots.filter(is_name).collect();
        let mut next = 0;
        while let Some(&name) = found.get(next) {
            if let Some(object) = self.get_virtual(name).filter(|_| !found[..next].contains(&name)) {
                found.extend(object.parts.iter().copied().filter(is_name).filter(|&part| part != name));
            }
            next += 1;
        }
        found
    }
}

/// A block or an edge that is being written.
pub struct Path {
    pub objects: Objects,
    pub operations: Vec<Value>,
    pub frequency: f32,
}

impl Path {
    pub fn new(frequency: f32) -> Path {
        Path { objects: Objects::default(), operations: Vec::new(), frequency }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Instance(ClassId),
    Array(ClassId, i32),
    /// The result of `valueOf`, which may be shared with other code.
    Box(FieldId),
}

fn shape_of(known: &Knowledge, graph: &Graph, node: &Node) -> Option<Shape> {
    match node.op {
        Op::New(class) => Some(Shape::Instance(class)),
        Op::NewArray(class) => match graph.constant(node.arguments[0])? {
            Constant::Int(length @ 0..=MOST_ELEMENTS) => Some(Shape::Array(class, length)),
            _ => None,
        },
        op => known.boxed_field(op).map(Shape::Box),
    }
}

pub fn is_candidate(known: &Knowledge, graph: &Graph, node: &Node) -> bool {
    let program = known.program;
    match shape_of(known, graph, node) {
        Some(Shape::Instance(class)) => {
            let is_special = [program.known.reference, program.known.throwable].map(|it| program.is_subtype(class, it));
            is_special == [false; 2] && program.instance_fields(class).count() <= MOST_FIELDS
        }
        shape => shape.is_some(),
    }
}

impl Walk<'_> {
    fn allocation(&self, name: Value) -> &Node {
        &self.source.values[self.origins[name].expect("each name has an origin")]
    }

    pub(super) fn shape(&self, name: Value) -> Shape {
        shape_of(self.known, self.source, self.allocation(name)).expect("an origin is an allocation")
    }

    /// `boolean` arrays share the operations of `byte` arrays.
    pub(super) fn element_type(&self, array: ClassId) -> BasicType {
        let program = self.known.program;
        match program.class(program.class(array).component().expect("an array has a component")).basic_type() {
            BasicType::Boolean => BasicType::Byte,
            ty => ty,
        }
    }

    pub(super) fn append(&mut self, path: &mut Path, op: Op, operands: &[Value], kind: Kind) -> Value {
        self.append_in(path, op, operands, kind, None)
    }

    fn append_in(&mut self, path: &mut Path, op: Op, operands: &[Value], kind: Kind, frame: Option<FrameId>) -> Value {
        let value = self.graph.values.push(Node { op, arguments: Values::from(operands), kind, frame });
        path.operations.push(value);
        value
    }

    /// Starts the allocation's object, with the allocation as its name.
    pub(super) fn allocate_virtually(&mut self, path: &mut Path, name: Value, operands: &[Value], mobility: Mobility) {
        let program = self.known.program;
        self.origins[name] = Some(name);
        let parts = match self.shape(name) {
            Shape::Instance(class) => {
                let zeros = program.instance_fields(class).map(|field| Constant::zero(program.field(field).ty.kind()));
                zeros.map(|zero| self.constant(zero)).collect()
            }
            Shape::Array(class, length) => {
                smallvec::from_elem(self.constant(Constant::zero(self.element_type(class).kind())), length as usize)
            }
            Shape::Box(_) => Values::from(operands),
        };
        path.objects.set(name, Object::Virtual(Virtual { parts, locks: 0, mobility }));
    }

    /// A value that operations can use. If it names a virtual object, that is allocated now, with those that it holds.
    pub(super) fn materialize(&mut self, path: &mut Path, name: Value, tolerated: Mobility) -> Value {
        let mut batch = Batch::default();
        let real = self.allocate(path, name, tolerated, &mut batch);
        for (op, mut operands) in batch.waiting {
            operands.iter_mut().for_each(|operand| *operand = self.materialize(path, *operand, tolerated));
            self.append(path, op, &operands, Kind::Void);
        }
        batch.fenced.dedup();
        for object in batch.fenced {
            self.append(path, Op::Fence(MemoryOrder::Plain), &[object], Kind::Void);
        }
        real
    }

    /// Allocates what an object holds before the object, so that its stores need no barrier. While that goes on, the
    /// object's name stands in for its address.
    fn allocate(&mut self, path: &mut Path, name: Value, tolerated: Mobility, batch: &mut Batch) -> Value {
        let object = match path.objects.get(name) {
            None => return name,
            Some(&Object::Real(real)) => return real,
            Some(Object::Virtual(object)) => object.clone(),
        };
        if object.locks > 0 || object.mobility > tolerated {
            self.refuse(name);
        }
        let copies = self.copies.entry(self.origins[name].unwrap_or(name)).or_default();
        *copies = (copies.0 + 1, copies.1 + path.frequency);
        path.objects.set(name, Object::Real(name));
        let parts: Values = object.parts.iter().map(|&part| self.allocate(path, part, tolerated, batch)).collect();
        let (shape, node) = (self.shape(name), self.allocation(name).clone());
        let operands = if matches!(shape, Shape::Box(_)) { &parts } else { &node.arguments };
        let real = self.append_in(path, node.op, operands, Kind::Ref, node.frame);
        path.objects.set(name, Object::Real(real));
        for (op, operands) in self.stores(shape, real, &parts) {
            // The store may have moved past a fence that was meant to publish it.
            let is_final = op.field().is_some_and(|it| self.known.program.field(it).flags.contains(Flags::FINAL));
            batch.fenced.extend((is_final || object.mobility > Mobility::Anywhere).then_some(real));
            if operands.iter().any(|&operand| self.origins[operand].is_some()) {
                batch.waiting.push((op, operands));
            } else {
                self.append(path, op, &operands, Kind::Void);
            }
        }
        real
    }

    /// The stores that fill a new object.
    fn stores(&mut self, shape: Shape, object: Value, parts: &[Value]) -> Vec<(Op, Values)> {
        let mut stores: Vec<(Op, Values)> = match shape {
            Shape::Instance(class) => {
                let fields = self.known.program.instance_fields(class).zip(parts);
                fields.map(|(field, &part)| (Op::StoreField(field), Values::from([object, part]))).collect()
            }
            Shape::Array(class, _) => {
                let op = Op::StoreElement(self.element_type(class));
                (0..)
                    .zip(parts)
                    .map(|(at, &part)| (op, Values::from([object, self.constant(Constant::Int(at)), part])))
                    .collect()
            }
            Shape::Box(_) => Vec::new(),
        };
        let is_zero = |value| self.graph.constant(value).is_some_and(|it| it == Constant::zero(it.kind()));
        stores.retain(|(_, operands)| !is_zero(operands[operands.len() - 1]));
        stores
    }
}

/// What is left to do once a group of objects has been allocated.
#[derive(Default)]
struct Batch {
    /// The stores that close cycles.
    waiting: Vec<(Op, Values)>,
    fenced: Vec<Value>,
}
