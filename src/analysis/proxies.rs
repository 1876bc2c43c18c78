//! Proxies, whose classes are made at run time from thunks that are compiled now.
//!
//! An interface that a proxy may implement is *open*: the optimiser allows for an implementer that it has not seen, and
//! each of its methods that anything calls gets a thunk, which passes the call to the proxy's handler.
//!
//! The shim's `ProxyTable` reads a list of rows of four words: a Klass, the slot of one of its methods, the thunk, and
//! the method's offset in an interface row. The first rows are for the methods of `Object`, and have no thunks. A row
//! whose slot is -1 only says that its interface is open.

use anyhow::Result;
use javaot_abi::image::table;

use super::{Analysis, Blob, Call, Cause, Feature, Map, Set, Target};
use crate::ir::{Graph, Node, Op, Value};
use crate::model::{ClassId, Flags, MethodId, Program};

const PROXY: &str = "java/lang/reflect/Proxy";
const PROXY_CLASS: &str = "java/lang/reflect/ProxyClass";
const OBJECT_METHODS: [(&str, &str); 3] =
    [("hashCode", "()I"), ("equals", "(Ljava/lang/Object;)Z"), ("toString", "()Ljava/lang/String;")];

#[derive(Default)]
pub(super) struct Proxies {
    open: Set<ClassId>,
    /// The thunk of each method, in the order of their rows.
    thunks: Map<MethodId, MethodId>,
    /// Why every interface that the application names is open.
    computed_list: Option<Cause>,
    /// Why every annotation interface is open.
    annotations: Option<Cause>,
    /// Why a stream may describe a proxy, which is of use only with a handler of the application's own.
    read_from_stream: Option<Cause>,
    has_own_handler: bool,
}

impl Feature for Proxies {
    fn watches(&self, class: &str, method: &str) -> bool {
        matches!((class, method), (PROXY, "newProxyInstance" | "getProxyClass") | (PROXY_CLASS, "defineHidden"))
    }

    fn on_call(&mut self, analysis: &mut Analysis, call: &Call) -> Result<()> {
        let (program, cause) = (analysis.program, Cause::LookUp(call.caller));
        let callee = program.method(call.callee);
        if !self.watches(program.class(callee.holder).name, callee.name) {
            return Ok(());
        }
        match program.class(program.method(call.caller).holder).name {
            PROXY => {}
            "sun/reflect/annotation/AnnotationParser" => _ = self.annotations.get_or_insert(cause),
            "java/io/ObjectInputStream" => _ = self.read_from_stream.get_or_insert(cause),
            _ => match constant_interfaces(analysis, call) {
                Some(interfaces) => interfaces.into_iter().for_each(|interface| self.open(analysis, interface, cause)),
                None => _ = self.computed_list.get_or_insert(cause),
            },
        }
        Ok(())
    }

    fn on_class(&mut self, analysis: &mut Analysis, class: ClassId) -> Result<()> {
        let (program, class) = (analysis.program, analysis.program.class(class));
        let is_handler = |&interface: &ClassId| program.class(interface).name == "java/lang/reflect/InvocationHandler";
        self.has_own_handler |= !class.is_platform() && class.all_interfaces.iter().any(is_handler);
        Ok(())
    }

    fn on_quiet(&mut self, analysis: &mut Analysis) -> Result<()> {
        if !analysis.reaches(PROXY_CLASS, "define") {
            return Ok(());
        }
        let (program, cause) = (analysis.program, Cause::Root("proxies"));
        analysis.instantiate(program.platform_class(PROXY), cause);
        analysis.open_class(program.platform_class(PROXY), cause);
        for index in 0..analysis.world.classes.len() {
            let class = program.class(analysis.world.classes[index]);
            let if_named = self.computed_list.or(self.read_from_stream.filter(|_| self.has_own_handler));
            let if_annotation = self.annotations.filter(|_| class.flags.contains(Flags::ANNOTATION));
            if let Some(cause) = if_annotation.or(if_named.filter(|_| analysis.is_named(class.id))) {
                self.open(analysis, class.id, cause);
            }
        }
        for index in 0..analysis.world.call_targets.len() {
            let method = program.method(*analysis.world.call_targets.get_index(index).expect("it is in range").0);
            if self.open.contains(&method.holder) && !self.thunks.contains_key(&method.id) {
                let thunk = program.proxy_thunk(method, OBJECT_METHODS.len() + self.thunks.len());
                self.thunks.insert(method.id, thunk);
                analysis.entry_point(thunk, cause);
                // The handler is given the method, and may call it on another object.
                analysis.make_callable(method.id, cause);
            }
        }
        Ok(())
    }

    fn finish(&mut self, analysis: &mut Analysis) {
        let program = analysis.program;
        if !analysis.reaches(PROXY_CLASS, "define") {
            return;
        }
        let mut blob = Blob::default();
        blob.push_word(4 * (OBJECT_METHODS.len() + self.thunks.len() + self.open.len()) as u32);
        for (name, descriptor) in OBJECT_METHODS {
            push_method(&mut blob, program, program.platform_method("java/lang/Object", name, descriptor));
            [0, 0].into_iter().for_each(|word| blob.push_word(word));
        }
        for (&method, &thunk) in &self.thunks {
            push_method(&mut blob, program, method);
            blob.push_target(Target::Code(thunk));
            blob.push_target(Target::DispatchOffset(method));
        }
        for &interface in &self.open {
            blob.push_target(Target::Klass(interface));
            [u32::MAX, 0, 0].into_iter().for_each(|word| blob.push_word(word));
        }
        analysis.world.tables.insert(table::PROXIES, blob);
    }
}

impl Proxies {
    fn open(&mut self, analysis: &mut Analysis, interface: ClassId, cause: Cause) {
        let class = analysis.program.class(interface);
        // The JDK asks whether any class that it is given is sealed.
        analysis.describe(interface, cause);
        if !class.is_interface() || !self.open.insert(interface) {
            return;
        }
        analysis.open_class(interface, cause);
        if class.flags.contains(Flags::HAS_DEFAULTS) {
            analysis.initialize(interface, cause);
        }
        // The JDK calls the elements of annotations by reflection, to compare them and to unpack repeated ones.
        if class.flags.contains(Flags::ANNOTATION) {
            let elements = class.methods.iter().filter(|&&method| analysis.program.method(method).is_abstract());
            elements.collect::<Vec<_>>().into_iter().for_each(|&element| analysis.make_callable(element, cause));
        }
        class.interfaces.iter().for_each(|&parent| self.open(analysis, parent, cause));
    }
}

fn push_method(blob: &mut Blob, program: &Program, method: MethodId) {
    let holder = program.class(program.method(method).holder);
    blob.push_target(Target::Klass(holder.id));
    blob.push_word(holder.methods.iter().position(|&other| other == method).expect("its holder declares it") as u32);
}

/// The interfaces that the caller passes, if each of its calls passes a new array of constants that nothing else sees.
fn constant_interfaces(analysis: &Analysis, call: &Call) -> Option<Vec<ClassId>> {
    let graph = &analysis.world.methods[&call.caller];
    let is_the_call = |op| matches!(op, Op::Call(callee) if callee.method() == Some(call.callee));
    let mut interfaces = Vec::new();
    for array in operations(graph).filter(|node| is_the_call(node.op)).map(|node| node.arguments[1]) {
        if !matches!(graph.values[array].op, Op::NewArray(_)) || crosses_edge(graph, array) {
            return None;
        }
        for user in operations(graph).filter(|node| node.arguments.contains(&array)) {
            match user.op {
                Op::StoreElement(_) => {
                    interfaces.push(analysis.snapshot.heap().mirrored_class(graph.object(user.arguments[2])?)?);
                }
                Op::NullCheck | Op::ArrayLength | Op::StoreCheck => {}
                op if is_the_call(op) => {}
                _ => return None,
            }
        }
    }
    Some(interfaces)
}

fn operations(graph: &Graph) -> impl Iterator<Item = &Node> {
    graph.blocks.values().flat_map(|block| &block.operations).map(|&value| &graph.values[value])
}

fn crosses_edge(graph: &Graph, value: Value) -> bool {
    graph.blocks.values().any(|block| block.terminator.uses().any(|used| used == value))
}
