//! Reflection with no configuration.
//!
//! A look-up with constant operands keeps exactly its target. Where the application computes an operand, every kept
//! class that could be meant answers; the platform's own computed look-ups keep nothing, since other features know what
//! they find. What was left out after all fails at run time with an error that names it.

mod declared;
mod lookups;
mod tables;

use anyhow::Result;
use cranelift_entity::{EntitySet, SecondaryMap};

pub(super) use self::declared::keep_declared;
pub(super) use self::lookups::keep;
use self::lookups::{Members, Rule};
use super::{Analysis, Call, Cause, Feature, Map, Set};
use crate::model::class_data::Section;
use crate::model::{BasicType, ClassId, Constant, FieldId, Flags, MethodId, ObjectId, Program};

const CLASS_DATA: &str = "javaot/reflect/ClassData";
const CALLABLE: &str = "javaot/reflect/Callable";
/// Even a class that is only mentioned needs these: parsing another's generic signature asks for its type parameters.
const OF_EVERY_CLASS: [Section; 3] = [Section::Basics, Section::Annotations, Section::Constants];
/// Beside the boxes, what native code and data files name although no Java code does.
const COMMONLY_NAMED: [&str; 4] = ["java/lang/String", "java/lang/Class", "java/util/ArrayList", "java/util/HashMap"];

/// What other features ask of reflection, through the methods below.
#[derive(Default)]
pub(super) struct Requests {
    /// Classes that answer queries about their members, annotations and relatives.
    described: Map<ClassId, Cause>,
    /// Methods that reflection may call, once anything calls through it.
    callable: Map<MethodId, Cause>,
    /// See [`Analysis::open_to_any_look_up`].
    unseen_look_ups: Option<(Vec<ClassId>, Cause)>,
    /// The application's classes, and the platform's that it names. Computed look-ups reach their public members.
    named: EntitySet<ClassId>,
    /// Whether a class is found by a name that may be that of any class of the JDK.
    reports_left_out: bool,
}

impl Analysis<'_, '_> {
    /// Makes the class and its supertypes answer reflective queries in full.
    pub fn describe(&mut self, class: ClassId, cause: Cause) {
        if !self.reflection.described.contains_key(&class) {
            self.reflection.described.insert(class, cause);
            self.keep_class(class, cause);
            let class = self.program.class(class);
            class.superclass.iter().chain(&class.interfaces).for_each(|&supertype| self.describe(supertype, cause));
        }
    }

    /// Lets reflection and method handles call the method or constructor.
    pub fn make_callable(&mut self, method: MethodId, cause: Cause) {
        if self.program.check_supported(self.program.method(method).holder).is_ok() {
            self.reflection.callable.entry(method).or_insert(cause);
        }
    }

    /// Lets reflection find, read and write the field.
    pub fn make_accessible(&mut self, id: FieldId, cause: Cause) {
        let field = self.program.field(id);
        self.describe(field.holder, cause);
        self.open_field(id, cause);
        if field.is_static() {
            self.initialize(field.holder, cause);
        }
    }

    /// Notes that code which the analysis cannot see looks up classes and members, these of the JDK's among them.
    pub fn open_to_any_look_up(&mut self, named: Vec<ClassId>, cause: Cause) {
        let boxes = BasicType::primitives().map(BasicType::box_name);
        let common = boxes.chain(COMMONLY_NAMED).map(|name| self.program.platform_class(name));
        self.reflection.unseen_look_ups.get_or_insert((Vec::new(), cause)).0.extend(common.chain(named));
    }

    /// Keeps a class that is found by name and instantiated, as a service provider is.
    pub fn expose(&mut self, class: ClassId, cause: Cause) {
        self.initialize(class, cause);
        self.describe(class, cause);
        for method in self.program.class(class).methods.iter().map(|&method| self.program.method(method)) {
            if method.is_constructor() || method.name == "provider" && method.is_static() {
                self.make_callable(method.id, cause);
            }
        }
    }

    /// Whether the class is the application's, or one that it names.
    pub fn is_named(&self, class: ClassId) -> bool {
        self.reflection.named.contains(class)
    }

    /// Makes a look-up of a class of the JDK that was left out say so.
    pub fn report_left_out_classes(&mut self) {
        self.reflection.reports_left_out = true;
    }

    /// Whether a method of this name is reachable.
    pub fn reaches(&self, class: &str, name: &str) -> bool {
        let methods = self.program.loaded(class).into_iter().flat_map(|class| &self.program.class(class).methods);
        { methods }.any(|&method| self.program.method(method).name == name && self.is_reachable(method))
    }
}

/// How reflection calls a method.
struct Linkage {
    /// Unboxes the arguments and boxes the result.
    stub: MethodId,
    is_dispatched: bool,
}

#[derive(Default)]
pub(super) struct Reflection {
    /// The application's look-ups in classes that it computes.
    rules: Vec<Rule>,
    rules_applied: SecondaryMap<ClassId, usize>,
    /// The first place where the application computes a class's name.
    computed_name: Option<Cause>,
    has_opened_class_path: bool,
    /// The platform's classes that are kept only because another's members mention them.
    only_mentioned: EntitySet<ClassId>,
    encoded: Set<(ClassId, usize)>,
    linked: Map<MethodId, Linkage>,
    /// The callables in the snapshot that have no bound call yet, with their methods.
    unbound: Vec<(ObjectId, MethodId)>,
    /// How many of the kept classes are known to be initialisable, and to have their enum constants.
    prepared: usize,
    enums_prepared: usize,
    /// How many of the reachable methods have been considered for computed calls.
    methods_offered: usize,
}

/// Stands in for the initialiser of a class that no code initialises.
fn left_out_initializer(program: &Program) -> MethodId {
    program.platform_method("javaot/reflect/LeftOutError", "initializer", "()V")
}

impl Feature for Reflection {
    fn watches(&self, class: &str, method: &str) -> bool {
        lookups::find(class, method).is_some()
    }

    fn on_call(&mut self, analysis: &mut Analysis, call: &Call) -> Result<()> {
        self.look_up(analysis, call);
        Ok(())
    }

    fn on_method(&mut self, analysis: &mut Analysis, method: MethodId) -> Result<()> {
        if !analysis.program.class(analysis.program.method(method).holder).is_platform() {
            let graph = &analysis.world.methods[&method];
            for constant in graph.values.keys().filter_map(|value| graph.constant(value)) {
                if let Constant::Object(object) = constant
                    && let Some(class) = analysis.snapshot.heap().mirrored_class(object)
                {
                    self.name(analysis.program, &mut analysis.reflection, class);
                }
            }
        }
        Ok(())
    }

    fn on_class(&mut self, analysis: &mut Analysis, class: ClassId) -> Result<()> {
        if !analysis.program.class(class).is_platform() {
            self.name(analysis.program, &mut analysis.reflection, class);
        }
        Ok(())
    }

    /// A member that an initialiser looked up may be used at run time.
    fn on_object(&mut self, analysis: &mut Analysis, object: ObjectId) -> Result<()> {
        let (program, heap, cause) = (analysis.program, analysis.snapshot.heap(), Cause::Instance(object));
        let kind = program.class(heap.class_of(object)).name;
        let holder_field = match kind {
            "java/lang/reflect/Method" | "java/lang/reflect/Constructor" | "java/lang/reflect/Field" => "clazz",
            CALLABLE => "holder",
            _ => return Ok(()),
        };
        let offset = |name| program.field(program.platform_field(kind, name)).offset;
        let holder = heap.reference(object, offset(holder_field)).and_then(|mirror| heap.mirrored_class(mirror));
        let (Some(holder), Constant::Int(slot)) = (holder, heap.read(object, offset("slot"), BasicType::Int)) else {
            return Ok(());
        };
        let holder = program.class(holder);
        if kind == "java/lang/reflect/Field" {
            analysis.make_accessible(holder.fields[slot as usize], cause);
        } else {
            analysis.make_callable(holder.methods[slot as usize], cause);
            match kind {
                CALLABLE => self.unbound.push((object, holder.methods[slot as usize])),
                _ => analysis.describe(holder.id, cause),
            }
        }
        Ok(())
    }

    fn on_quiet(&mut self, analysis: &mut Analysis) -> Result<()> {
        // What is known to be used comes first, so that only the rest counts as cold.
        let steps = [
            Self::keep_enum_constants,
            Self::link_callables,
            Self::apply_rules,
            Self::keep_mentioned,
            Self::prepare_classes,
        ];
        for step in steps {
            let requests = |analysis: &Analysis| analysis.reflection.callable.len();
            let before = requests(analysis);
            step(self, analysis);
            if requests(analysis) != before {
                self.link_callables(analysis);
            }
            if !analysis.tasks.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn finish(&mut self, analysis: &mut Analysis) {
        self.write_tables(analysis);
    }
}

impl Reflection {
    pub fn new(program: &Program) -> Reflection {
        tables::define_stub_call(program);
        Reflection::default()
    }

    fn name(&mut self, program: &Program, requests: &mut Requests, class: ClassId) {
        for supertype in program.superclasses(class).chain(program.class(class).all_interfaces.iter().copied()) {
            if requests.named.insert(supertype) {
                self.rules_applied[supertype] = 0;
            }
        }
    }

    fn keep_enum_constants(&mut self, analysis: &mut Analysis) {
        if !analysis.reaches("java/lang/Class", "getEnumConstantsShared") {
            return;
        }
        while let Some(&class) = analysis.world.classes.get_index(self.enums_prepared) {
            self.enums_prepared += 1;
            let class = analysis.program.class(class);
            if let Some(slot) = analysis.program.enum_values_slot(class) {
                analysis.make_callable(class.methods[slot], Cause::Root("Class.getEnumConstants"));
            }
        }
    }

    fn link_callables(&mut self, analysis: &mut Analysis) {
        if !analysis.reaches(CALLABLE, "link") {
            return;
        }
        let program = analysis.program;
        while let Some((&id, &cause)) = analysis.reflection.callable.get_index(self.linked.len()) {
            let method = program.method(id);
            let holder = program.class(method.holder);
            if method.is_static() || method.is_constructor() {
                analysis.initialize(holder.id, cause);
            }
            if method.is_constructor() && !holder.flags.contains(Flags::ABSTRACT) {
                analysis.instantiate(holder.id, cause);
            }
            let is_bound = method.flags.intersects(Flags::STATIC | Flags::PRIVATE | Flags::FINAL)
                || holder.flags.contains(Flags::FINAL);
            let is_dispatched = !is_bound && !method.is_constructor();
            if is_dispatched {
                analysis.dispatch(id, cause);
            }
            if !method.is_abstract() {
                analysis.entry_point(id, cause);
            }
            let stub = tables::stub(program, method);
            analysis.entry_point(stub, cause);
            self.linked.insert(id, Linkage { stub, is_dispatched });
        }
        if ["invoke", "invokeExact"].iter().any(|name| analysis.reaches("java/lang/invoke/HandleCalls", name)) {
            std::mem::take(&mut self.unbound).into_iter().for_each(|(callable, id)| self.bind(analysis, callable, id));
        }
    }

    /// Lets the optimiser see through a call of a callable that is a constant.
    fn bind(&self, analysis: &mut Analysis, callable: ObjectId, id: MethodId) {
        let (program, method) = (analysis.program, analysis.program.method(id));
        let call =
            program.platform_method(CALLABLE, "call", "(Ljava/lang/Object;[Ljava/lang/Object;Z)Ljava/lang/Object;");
        let ways = [(false, !method.is_abstract()), (true, !method.is_static() && !method.is_constructor())];
        for (dispatches, is_possible) in ways {
            if is_possible && self.linked.contains_key(&id) {
                let bound = tables::bound_call(program, method, dispatches);
                analysis.entry_point(bound, Cause::Instance(callable));
                analysis.world.bound_calls.insert((call, callable, dispatches), bound);
            }
        }
    }

    /// Widens the application's computed look-ups to every class that they could mean.
    fn apply_rules(&mut self, analysis: &mut Analysis) {
        if analysis.request.declared_reflection_only {
            analysis.reflection.reports_left_out |= self.computed_name.is_some();
            return;
        }
        let program = analysis.program;
        if let Some((named, cause)) = analysis.reflection.unseen_look_ups.take() {
            self.computed_name.get_or_insert(cause);
            let kinds = [Members::Methods, Members::Constructors, Members::Fields];
            self.rules.extend(kinds.map(|members| Rule { members, name: None, cause }));
            for class in named {
                self.name(program, &mut analysis.reflection, class);
                analysis.initialize(class, cause);
            }
        }
        if let Some(cause) = self.computed_name.filter(|_| !self.has_opened_class_path) {
            (self.has_opened_class_path, analysis.is_cold) = (true, true);
            analysis.report_left_out_classes();
            self.open_class_path(analysis, cause);
        }
        for index in 0..analysis.world.classes.len() {
            let class = program.class(analysis.world.classes[index]);
            let is_in_use = !self.only_mentioned.contains(class.id) || analysis.world.instantiated.contains(&class.id);
            if is_in_use && !class.is_array() {
                for rule in &self.rules[self.rules_applied[class.id]..] {
                    analysis.is_cold |= rule.is_open_ended();
                    rule.apply_to_any(analysis, class, analysis.is_named(class.id));
                }
                self.rules_applied[class.id] = self.rules.len();
            }
        }
        // A public method that is compiled anyway costs little more to call.
        if let Some(rule) = self.rules.iter().find(|rule| rule.members == Members::Methods && rule.name.is_none()) {
            for method in analysis.reasons.methods().skip(self.methods_offered).collect::<Vec<_>>() {
                self.methods_offered += 1;
                let method = program.method(method);
                if lookups::is_public_api(program, method.holder, method.flags) {
                    analysis.make_callable(method.id, rule.cause);
                }
            }
        }
    }

    /// Keeps every class of the class path, and the platform's classes that its strings name.
    fn open_class_path(&mut self, analysis: &mut Analysis, cause: Cause) {
        let program = analysis.program;
        for class in program.application_classes().filter_map(|name| program.load(name).ok()) {
            analysis.initialize(class, cause);
            let strings = program.class(class).file.into_iter().flat_map(|file| file.string_constants());
            for name in strings.map(|text| text.to_string().replace('.', "/")) {
                let is_in_jdk = name
                    .rsplit_once('/')
                    .is_some_and(|(package, _)| program.classpath.module_of_package(package).is_some());
                if let Some(named) = is_in_jdk.then(|| program.load(&name).ok()).flatten() {
                    self.name(program, &mut analysis.reflection, named);
                    analysis.initialize(named, cause);
                }
            }
        }
    }

    /// The sections of the class's data that reachable code can ask for.
    fn sections<'s>(
        analysis: &Analysis,
        wanted: &'s [Section],
        class: ClassId,
    ) -> impl Iterator<Item = Section> + use<'s> {
        let is_described = analysis.reflection.described.contains_key(&class);
        let has_data = analysis.program.class(class).shape == crate::model::Shape::Instance;
        wanted.iter().copied().filter(move |&section| has_data && (is_described || OF_EVERY_CLASS.contains(&section)))
    }

    fn wanted_sections(analysis: &Analysis) -> Vec<Section> {
        let reader = |section| match section {
            Section::Basics => "basics",
            Section::Fields => "fields",
            Section::Methods => "methods",
            Section::Annotations => "annotations",
            Section::Relatives => "relatives",
            Section::RecordComponents => "recordComponents",
            Section::Constants => "constants",
        };
        Section::ALL.into_iter().filter(|&section| analysis.reaches(CLASS_DATA, reader(section))).collect()
    }

    /// Keeps the classes that the answers to queries contain.
    fn keep_mentioned(&mut self, analysis: &mut Analysis) {
        let (program, wanted) = (analysis.program, Self::wanted_sections(analysis));
        let cause = Cause::Root("reflective queries");
        let mut index = 0;
        while let Some(&class) = analysis.world.classes.get_index(index) {
            index += 1;
            let is_platform = program.class(class).is_platform();
            if !is_platform && !wanted.is_empty() {
                analysis.describe(class, cause);
            }
            for section in Self::sections(analysis, &wanted, class)
                .filter(|&section| self.encoded.insert((class, section as usize)))
            {
                let mentions = program.class_data(class, section, &|_| false).mentions;
                for mentioned in mentions.into_iter().filter_map(|name| program.load(name).ok()) {
                    if !is_platform || program.class(mentioned).flags.contains(Flags::ANNOTATION) {
                        self.only_mentioned.remove(mentioned);
                        if section != Section::Basics {
                            analysis.describe(mentioned, cause);
                        }
                    } else if !analysis.world.classes.contains(&mentioned) {
                        self.only_mentioned.insert(mentioned);
                    }
                    analysis.keep_class(mentioned, cause);
                }
            }
        }
    }

    /// `Class.forName` can ask to initialise any kept class, and must never quietly skip that.
    fn prepare_classes(&mut self, analysis: &mut Analysis) {
        let (program, cause) = (analysis.program, Cause::Root("Class.forName"));
        while let Some(&class) = analysis.world.classes.get_index(self.prepared) {
            self.prepared += 1;
            let supertypes = program.superclasses(class).chain(program.class(class).all_interfaces.iter().copied());
            let is_trivial = { supertypes }
                .all(|class| program.class(class).initializer.is_none() || analysis.snapshot.is_initialized(class));
            if is_trivial {
                analysis.initialize(class, cause);
            }
        }
        analysis.entry_point(left_out_initializer(program), cause);
    }
}
