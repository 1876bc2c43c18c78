//! The growing sets, and the rules by which one discovery leads to others.

use std::collections::VecDeque;

use anyhow::Result;
use cranelift_entity::{EntitySet, SecondaryMap};

use super::{Call, Feature, Reasons, Request, World};
use crate::ir::Block;
use crate::model::{BasicType, ClassId, FieldId, Flags, Instruction, Kind, MethodId, ObjectId, Program, Shape};
use crate::snapshot::Snapshot;
use crate::timings::time;

/// Why something is kept.
#[derive(Clone, Copy, Debug)]
pub enum Cause {
    Root(&'static str),
    /// The method's code names it.
    Code(MethodId),
    /// A call of `via` reaches it on instances of `receiver`.
    Dispatch {
        via: MethodId,
        receiver: ClassId,
    },
    /// A snapshot object holds it, in a field or as an element.
    Object(ObjectId, Option<FieldId>),
    /// It is the class of this snapshot object or, for a mirror, a supertype or component of the class mirrored.
    Instance(ObjectId),
    /// The method looks it up at run time.
    LookUp(MethodId),
}

pub(super) enum Task {
    Method(MethodId),
    /// A block that has turned out to be reachable after all.
    Block(MethodId, Block),
    Class(ClassId),
    Object(ObjectId),
    Call(Call),
}

/// What waits for a type to get its first instance.
#[derive(Clone)]
pub(super) enum Waiter {
    Method(MethodId, Cause),
    Block(MethodId, Block),
}

pub struct Analysis<'a, 'p> {
    pub program: &'p Program,
    pub snapshot: &'a mut Snapshot<'p>,
    pub world: World,
    pub(super) request: &'a Request<'a>,
    pub(super) reasons: Reasons,
    pub(super) reflection: super::reflection::Requests,
    pub(super) tasks: VecDeque<Task>,
    pub(super) scanned_blocks: SecondaryMap<MethodId, EntitySet<Block>>,
    pub(super) waiting_for_instance: SecondaryMap<ClassId, Vec<Waiter>>,
    /// For each type, its instantiated subtypes and its methods that are dispatched on.
    instances: SecondaryMap<ClassId, Vec<ClassId>>,
    dispatched: SecondaryMap<ClassId, Vec<MethodId>>,
    /// For each field that nothing reads yet, the objects of the image that hold a reference there.
    unread: SecondaryMap<FieldId, Vec<ObjectId>>,
    opened_by_snapshot: usize,
    /// From now on, new methods are kept by open-ended reflection alone.
    pub(super) is_cold: bool,
}

impl<'a, 'p> Analysis<'a, 'p> {
    pub(super) fn new(program: &'p Program, snapshot: &'a mut Snapshot<'p>, request: &'a Request<'a>) -> Self {
        Analysis {
            program,
            snapshot,
            world: World::default(),
            request,
            reasons: Reasons::default(),
            reflection: Default::default(),
            tasks: VecDeque::new(),
            scanned_blocks: SecondaryMap::new(),
            waiting_for_instance: SecondaryMap::new(),
            instances: SecondaryMap::new(),
            dispatched: SecondaryMap::new(),
            unread: SecondaryMap::new(),
            opened_by_snapshot: 0,
            is_cold: false,
        }
    }

    pub fn is_reachable(&self, method: MethodId) -> bool {
        self.reasons.methods.contains_key(&method)
    }

    /// Whether the type may have instances. The runtime makes array classes unseen.
    pub fn is_inhabited(&self, class: ClassId) -> bool {
        !self.instances[class].is_empty()
            || self.world.open_classes.contains(class)
            || self.program.class(class).is_array()
    }

    /// Keeps a method that is not abstract. An instance method waits until there is an instance to call it on.
    pub fn call(&mut self, id: MethodId, cause: Cause) {
        let method = self.program.method(id);
        if self.is_reachable(id) {
            return;
        }
        self.keep_class(method.holder, cause);
        if !method.is_static() && !self.is_inhabited(method.holder) {
            return self.waiting_for_instance[method.holder].push(Waiter::Method(id, cause));
        }
        self.reasons.methods.insert(id, cause);
        if self.is_cold {
            self.world.cold_methods.insert(id);
        }
        self.tasks.push_back(Task::Method(id));
    }

    /// Keeps a method whose address is taken.
    pub fn entry_point(&mut self, method: MethodId, cause: Cause) {
        self.world.entry_points.insert(method);
        self.call(method, cause);
    }

    /// Keeps whatever a virtual or interface call of the method can reach.
    pub fn dispatch(&mut self, via: MethodId, cause: Cause) {
        if self.world.call_targets.contains_key(&via) {
            return;
        }
        let holder = self.program.method(via).holder;
        self.keep_class(holder, cause);
        self.world.call_targets.insert(via, Default::default());
        self.reasons.dispatches.insert(via, cause);
        self.dispatched[holder].push(via);
        for index in 0..self.instances[holder].len() {
            self.add_target(via, self.instances[holder][index]);
        }
    }

    fn add_target(&mut self, via: MethodId, receiver: ClassId) {
        let target = self.program.select(receiver, via);
        if self.world.call_targets[&via].insert(target) {
            self.call(target, Cause::Dispatch { via, receiver });
        }
    }

    /// Gives the class a Klass and a mirror.
    pub fn keep_class(&mut self, id: ClassId, cause: Cause) {
        if !self.world.classes.insert(id) {
            return;
        }
        let class = self.program.class(id);
        let mirror = self.snapshot.mirror(id);
        self.keep_object(mirror, cause);
        for &related in class.superclass.iter().chain(&class.interfaces).chain(&class.component()) {
            self.keep_class(related, Cause::Instance(mirror));
        }
        self.tasks.push_back(Task::Class(id));
    }

    pub fn instantiate(&mut self, class: ClassId, cause: Cause) {
        if !self.world.instantiated.insert(class) {
            return;
        }
        self.reasons.instances.insert(class, cause);
        self.keep_class(class, cause);
        let program = self.program;
        let supertypes = || program.superclasses(class).chain(program.class(class).all_interfaces.iter().copied());
        supertypes().for_each(|supertype| self.instances[supertype].push(class));
        for supertype in supertypes() {
            self.wake(supertype);
            for index in 0..self.dispatched[supertype].len() {
                self.add_target(self.dispatched[supertype][index], class);
            }
        }
    }

    /// Notes that the runtime may make subtypes that the analysis never sees.
    pub fn open_class(&mut self, class: ClassId, cause: Cause) {
        self.keep_class(class, cause);
        let program = self.program;
        for supertype in program.superclasses(class).chain(program.class(class).all_interfaces.iter().copied()) {
            self.world.open_classes.insert(supertype);
            self.wake(supertype);
        }
    }

    fn wake(&mut self, inhabited: ClassId) {
        for waiter in std::mem::take(&mut self.waiting_for_instance[inhabited]) {
            match waiter {
                Waiter::Method(method, cause) => self.call(method, cause),
                Waiter::Block(method, block) => self.tasks.push_back(Task::Block(method, block)),
            }
        }
    }

    /// Makes sure that the class can be initialised: now if the snapshot allows it, or else at run time.
    pub fn initialize(&mut self, class: ClassId, cause: Cause) {
        self.keep_class(class, cause);
        if self.snapshot.initialize(class) || matches!(self.world.deferred.get(&class), Some(Some(_))) {
            return;
        }
        let program = self.program;
        let initializer = program.synthesize(program.known.object, "initialize", "()V", Flags::STATIC, |code, _| {
            program.check_supported(class)?;
            for supertype in program.initialized_before(class) {
                code.emit(Instruction::Initialize(supertype));
            }
            if let Some(own) = program.class(class).initializer {
                code.invoke(own);
            }
            code.emit(Instruction::Return(Kind::Void));
            Ok(())
        });
        self.world.deferred.insert(class, Some(initializer));
        self.entry_point(initializer, cause);
    }

    pub fn keep_object(&mut self, object: ObjectId, cause: Cause) {
        if self.world.objects.insert(object) {
            self.reasons.objects.insert(object, cause);
            self.tasks.push_back(Task::Object(object));
        }
    }

    pub fn read_field(&mut self, id: FieldId, cause: Cause) {
        if !self.world.read_fields.insert(id) {
            return;
        }
        let field = self.program.field(id);
        let mut holders = std::mem::take(&mut self.unread[id]);
        if field.is_static() {
            self.keep_class(field.holder, cause);
            holders.push(self.snapshot.mirror(field.holder));
        }
        holders.into_iter().for_each(|holder| self.follow_field(holder, id));
    }

    /// Notes that code which the analysis cannot follow may read and write the field.
    pub fn open_field(&mut self, field: FieldId, cause: Cause) {
        self.world.open_fields.insert(field);
        self.world.written_fields.insert(field);
        self.read_field(field, cause);
    }

    fn follow_field(&mut self, holder: ObjectId, id: FieldId) {
        let field = self.program.field(id);
        if field.ty != BasicType::Ref || field.flags.intersects(Flags::RESET | Flags::SET_AT_RUN_TIME) {
            return;
        }
        match self.snapshot.heap().reference(holder, field.offset) {
            Some(object) if self.world.read_fields.contains(id) => {
                self.keep_object(object, Cause::Object(holder, Some(id)))
            }
            Some(_) if !field.is_static() => self.unread[id].push(holder),
            _ => {}
        }
    }

    fn scan_object(&mut self, object: ObjectId) {
        let (program, heap) = (self.program, self.snapshot.heap());
        let (class, mirrored) = (heap.class_of(object), heap.mirrored_class(object));
        if let Shape::Array { element: BasicType::Ref, .. } = program.class(class).shape {
            for element in heap.elements(object).collect::<Vec<_>>() {
                if let crate::model::Constant::Object(element) = element {
                    self.keep_object(element, Cause::Object(object, None));
                }
            }
        }
        self.instantiate(class, Cause::Instance(object));
        program.instance_fields(class).for_each(|field| self.follow_field(object, field));
        if let Some(mirrored) = mirrored {
            self.keep_class(mirrored, Cause::Instance(object));
            program.static_fields(mirrored).for_each(|field| self.follow_field(object, field));
        }
    }

    /// Takes in what initialisers have done to objects and fields that the analysis has already seen.
    fn catch_up_with_snapshot(&mut self) {
        for object in self.snapshot.take_rewritten() {
            if self.world.objects.contains(&object) {
                self.scan_object(object);
            }
        }
        while let Some(&field) = self.snapshot.opened_fields().get(self.opened_by_snapshot) {
            self.opened_by_snapshot += 1;
            let (cause, declared) = (Cause::Root("a field offset taken at build time"), self.program.field(field));
            self.open_field(field, cause);
            // A handle initialises the class when it is first used.
            if declared.is_static() {
                self.initialize(declared.holder, cause);
            }
        }
    }

    fn drain(&mut self, features: &mut [Box<dyn Feature>]) -> Result<()> {
        loop {
            let Some(task) = self.tasks.pop_front().or_else(|| {
                self.catch_up_with_snapshot();
                self.tasks.pop_front()
            }) else {
                return Ok(());
            };
            match task {
                Task::Method(method) => {
                    crate::bug::in_method(self.program, method, || self.scan_method(method, features))?
                }
                Task::Block(method, block) => self.scan_blocks(method, Some(block), features),
                Task::Object(object) => self.scan_object(object),
                Task::Class(_) | Task::Call(_) => {}
            }
            features.iter_mut().try_for_each(|feature| match &task {
                Task::Method(method) => feature.on_method(self, *method),
                Task::Class(class) => feature.on_class(self, *class),
                Task::Object(object) => feature.on_object(self, *object),
                Task::Call(call) => feature.on_call(self, call),
                Task::Block(..) => Ok(()),
            })?;
        }
    }

    pub(super) fn run(&mut self, features: &mut [Box<dyn Feature>]) -> Result<()> {
        self.drain(features)?;
        // An earlier feature is asked again before a later one, so the last sees everything that the others keep.
        let mut next = 0;
        while let Some(feature) = features.get_mut(next) {
            time("reflection and library", || feature.on_quiet(self))?;
            self.catch_up_with_snapshot();
            next = if self.tasks.is_empty() { next + 1 } else { 0 };
            self.drain(features)?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self, features: &mut [Box<dyn Feature>]) -> (World, Reasons) {
        for &class in &self.world.classes {
            if !self.snapshot.is_initialized(class) {
                self.world.deferred.entry(class).or_default();
            }
        }
        features.iter_mut().for_each(|feature| time("reflection and library", || feature.finish(&mut self)));
        self.cut_what_never_runs();
        self.gather_by_class();
        (self.world, self.reasons)
    }
}
