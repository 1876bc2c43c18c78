//! What the whole program says about its fields, methods and snapshot objects.
//!
//! Each question that a pass asks here or of a part [`note`]s whom it is about, for the sake of [`super::reuse`].

use std::sync::OnceLock;

use cranelift_entity::{EntitySet, SecondaryMap};
use javaot_abi::object::init_state;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::facts::Fact;
use super::field_values::FieldValues;
use super::guesses::Favourites;
use super::heat::Heat;
use super::hierarchy::Hierarchy;
use super::initialized::Initialized;
use super::interests::Interests;
use super::outline::Outline;
use super::specialize::Dispatchers;
use super::type_flow::TypeFlow;
use crate::analysis::World;
use crate::ir::{Callee, Graph, MemoryOrder, Op, Terminator};
use crate::model::footprint::note;
use crate::model::{BasicType, ClassId, Constant, FieldId, Flags, MethodId, ObjectId, Program};
use crate::snapshot::Heap;
use crate::timings::time;

pub struct Knowledge<'a> {
    pub program: &'a Program,
    pub heap: &'a Heap,
    pub world: &'a World,
    pub hierarchy: Hierarchy<'a>,
    pub effects: Effects,
    pub dispatchers: Dispatchers,
    pub initialized: Initialized,
    pub field_values: FieldValues,
    pub types: TypeFlow,
    pub heat: Heat,
    pub interests: Interests,
    pub favourites: Favourites,
    /// In the order of `world.methods`.
    outlines: Vec<Outline>,
    returning: EntitySet<MethodId>,
    /// Fields that something other than their class's constructors or initialiser stores to.
    reassigned: EntitySet<FieldId>,
    mirrors: SecondaryMap<ClassId, Option<ObjectId>>,
    /// The `valueOf` method of each box, with the box's field.
    boxes: OnceLock<FxHashMap<MethodId, FieldId>>,
}

impl<'a> Knowledge<'a> {
    pub fn new(program: &'a Program, heap: &'a Heap, world: &'a World) -> Knowledge<'a> {
        let mut known = Knowledge {
            program,
            heap,
            world,
            hierarchy: Hierarchy::new(program, world),
            effects: Effects::default(),
            dispatchers: Dispatchers::default(),
            initialized: Initialized::default(),
            field_values: FieldValues::default(),
            types: TypeFlow::default(),
            heat: Heat::default(),
            interests: Interests::default(),
            outlines: Vec::new(),
            returning: EntitySet::new(),
            reassigned: EntitySet::new(),
            favourites: Favourites::new(program, world),
            mirrors: SecondaryMap::new(),
            boxes: OnceLock::new(),
        };
        for &object in &world.objects {
            if let Some(class) = heap.mirrored_class(object) {
                known.mirrors[class] = Some(object);
            }
        }
        world.methods.values().for_each(|graph| known.survey(graph));
        let graphs: Vec<&Graph> = world.methods.values().collect();
        known.outlines = graphs.par_iter().map(|graph| Outline::new(&known, graph)).collect();
        known.interests = Interests::new(&known);
        let others = || (Heat::new(&known), Effects::new(&known), Initialized::new(&known), FieldValues::new(&known));
        (known.types, (known.heat, known.effects, known.initialized, known.field_values)) =
            rayon::join(|| time("type flow", || TypeFlow::new(&known)), || time("other program facts", others));
        known.dispatchers = time("other program facts", || Dispatchers::new(&known));
        known
    }

    fn survey(&mut self, graph: &Graph) {
        let method = self.program.method(graph.method);
        if graph.blocks.values().any(|block| matches!(block.terminator, Terminator::Return(_))) {
            self.returning.insert(method.id);
        }
        for node in graph.values.values() {
            let (field, initializes) = match node.op {
                Op::StoreField(field) => (field, method.is_constructor() && node.arguments[0] == graph.arguments()[0]),
                Op::StoreStatic(field) => (field, method.name == "<clinit>"),
                _ => continue,
            };
            if !initializes || self.program.field(field).holder != method.holder {
                self.reassigned.insert(field);
            }
        }
    }

    /// A reachable method's graph as the analysis built it.
    pub fn method(&self, method: MethodId) -> Option<(&'a Graph, &Outline)> {
        note(method);
        self.world.methods.get_full(&method).map(|(index, _, graph)| (graph, &self.outlines[index]))
    }

    pub fn never_returns(&self, op: Op) -> bool {
        let Op::Call(Callee::Direct(method)) = op else { return false };
        note(method);
        !self.returning.contains(method)
    }

    pub fn mirror(&self, class: ClassId) -> Option<ObjectId> {
        note(class);
        self.mirrors[class].inspect(|&mirror| note(mirror))
    }

    /// Whether it is a class of method or variable handles, or of the shim's behaviours that stand behind them.
    pub fn is_handle_class(&self, class: ClassId) -> bool {
        let is_root = |name| matches!(name, "MethodHandle" | "VarHandle" | "Behavior");
        let mut names = self.program.superclasses(class).map(|class| self.program.class(class).name);
        names.any(|name| name.strip_prefix("java/lang/invoke/").is_some_and(is_root))
    }

    /// If this call boxes a primitive, the field that then holds it.
    pub fn boxed_field(&self, op: Op) -> Option<FieldId> {
        let Op::Call(Callee::Direct(method)) = op else { return None };
        note(method);
        let find = |ty: BasicType| {
            let class = self.program.loaded(ty.box_name())?;
            let descriptor = format!("({})L{};", ty.descriptor(), ty.box_name());
            self.program.declared_method(class, "valueOf", &descriptor).zip(self.program.declared_field(class, "value"))
        };
        self.boxes.get_or_init(|| BasicType::primitives().filter_map(find).collect()).get(&method).copied()
    }

    /// Whether something other than the stores in the graphs may write the field.
    pub fn is_open(&self, field: FieldId) -> bool {
        let data = self.program.field(field);
        // The image writer and the collector fill in fields of these two.
        let is_runtimes = data.holder == self.program.known.reference
            || data.holder == self.program.known.class && data.flags.contains(Flags::INJECTED);
        is_runtimes || self.world.open_fields.contains(field) || data.flags.contains(Flags::SET_AT_RUN_TIME)
    }

    /// Whether each access must happen as written, in order.
    pub fn is_volatile(&self, field: FieldId) -> bool {
        let field = self.program.field(field);
        field.is_volatile() || field.holder == self.program.known.reference
    }

    /// Whether the operation, a call aside, may let the writes of other threads be seen.
    pub fn acquires(&self, op: Op) -> bool {
        match op {
            Op::LoadField(field) | Op::LoadStatic(field) => self.is_volatile(field),
            Op::LoadRaw(_, order) | Op::StoreRaw(_, order) | Op::Fence(order) => order != MemoryOrder::Plain,
            _ => matches!(op, Op::InitCheck(_) | Op::MonitorEnter(_) | Op::Atomic(..)),
        }
    }

    /// The same, calls included.
    pub fn may_synchronize(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => self.boxed_field(op).is_none() && self.effects.of_call(self, callee).is_unknown(),
            _ => self.acquires(op),
        }
    }

    /// Whether the field keeps its value once the constructor or the class's initialiser is done.
    pub fn is_settled(&self, field: FieldId) -> bool {
        let is_final = self.program.field(field).flags.contains(Flags::FINAL) && !self.reassigned.contains(field);
        !self.is_open(field) && (is_final || !self.world.written_fields.contains(field))
    }

    /// Whether an operation can be left out if nothing uses its value.
    pub fn is_removable(&self, op: Op) -> bool {
        match op {
            Op::LoadField(field) | Op::LoadStatic(field) => !self.program.field(field).is_volatile(),
            Op::LoadElement(_) | Op::LoadRaw(_, MemoryOrder::Plain) | Op::CurrentThread | Op::New(_) => true,
            Op::Call(callee) => self.boxed_field(op).is_some() || self.effects.is_droppable(self, callee),
            _ => op.is_pure(),
        }
    }

    pub fn fact_of(&self, constant: Constant) -> Fact {
        match constant {
            Constant::Null => Fact::Null,
            Constant::Object(object) => {
                note(object);
                Fact::instance(self.heap.class_of(object))
            }
            number => Fact::number(number),
        }
    }

    /// What a field of a snapshot object, or else a static field, holds when the program starts.
    pub fn initial_value(&self, object: Option<ObjectId>, field: FieldId) -> Option<Constant> {
        let field = self.program.field(field);
        if field.flags.intersects(Flags::RESET | Flags::SET_AT_RUN_TIME) {
            return Some(Constant::zero(field.ty.kind()));
        }
        Some(self.heap.read(object.or(self.mirrors[field.holder])?, field.offset, field.ty))
    }

    /// The same, if it never changes.
    pub fn constant_field(&self, object: Option<ObjectId>, field: FieldId) -> Option<Constant> {
        let data = self.program.field(field);
        object.into_iter().for_each(note);
        if data.flags.contains(Flags::INJECTED) && data.name == "initState" {
            let is_initialized = !self.world.deferred.contains_key(&self.heap.mirrored_class(object?)?);
            return is_initialized.then_some(Constant::Int(init_state::INITIALIZED.into()));
        }
        let is_constructed = match object {
            Some(object) => self.program.is_subtype(self.heap.class_of(object), data.holder).then_some(true)?,
            None => !self.world.written_fields.contains(field),
        };
        let value = self.initial_value(object, field).filter(|&value| self.is_in_image(value))?;
        let is_stable = data.flags.contains(Flags::STABLE) && value != Constant::zero(data.ty.kind());
        let is_fixed = data.flags.contains(Flags::TRUSTED_FINAL) || self.is_settled(field);
        (is_stable || is_constructed && is_fixed).then_some(value)
    }

    pub fn constant_element(&self, array: ObjectId, index: i64, ty: BasicType) -> Option<Constant> {
        note(array);
        let index = u32::try_from(index).ok().filter(|&index| Some(index) < self.heap.array_length(array))?;
        let element = self.heap.element(array, index);
        let is_stable = element != Constant::zero(element.kind()) && self.field_values.is_stable(array);
        (is_stable || self.heap.is_immutable(array)).then_some(())?;
        (element.kind() == ty.kind() && self.is_in_image(element)).then_some(element)
    }

    fn is_in_image(&self, constant: Constant) -> bool {
        !matches!(constant, Constant::Object(object) if !self.world.objects.contains(&object))
    }
}
