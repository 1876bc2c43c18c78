//! Which constants can reach a parameter, through any number of methods that only pass it on.
//!
//! A value from a field, an array or a call counts as computed. Answers only grow as the analysis does.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_application_code, reachable_methods};
use crate::analysis::{Analysis, Set};
use crate::ir::{Callee, Graph, Op, Value};
use crate::model::{Constant, MethodId, ObjectId};

/// An index of the reachable graphs.
#[derive(Default)]
pub struct Calls {
    indexed_methods: usize,
    direct: SecondaryMap<MethodId, Vec<(MethodId, Value)>>,
    dispatched: FxHashMap<MethodId, Vec<(MethodId, Value)>>,
    /// The keys of `dispatched`, by name and descriptor.
    selectors: FxHashMap<(&'static str, &'static str), Vec<MethodId>>,
    /// The objects that the application's code has as constants.
    pub application_constants: Set<ObjectId>,
}

#[derive(Default)]
pub struct Sources {
    pub constants: Set<ObjectId>,
    /// The methods that compute a value, or get it through reflection.
    pub computed_in: Set<MethodId>,
}

impl Calls {
    pub fn catch_up(&mut self, analysis: &Analysis) {
        for (&caller, graph) in analysis.world.methods.iter().skip(self.indexed_methods) {
            let is_application = is_application_code(analysis.program, caller);
            for (value, node) in &graph.values {
                match node.op {
                    Op::Call(Callee::Direct(callee)) => self.direct[callee].push((caller, value)),
                    Op::Call(Callee::Virtual(via) | Callee::Interface(via)) => {
                        let sites = self.dispatched.entry(via).or_default();
                        if sites.is_empty() {
                            let method = analysis.program.method(via);
                            self.selectors.entry((method.name, method.descriptor)).or_default().push(via);
                        }
                        sites.push((caller, value));
                    }
                    Op::Const(Constant::Object(object)) if is_application => {
                        self.application_constants.insert(object);
                    }
                    _ => {}
                }
            }
        }
        self.indexed_methods = analysis.world.methods.len();
    }

    /// Each call that may reach the method, with its caller.
    pub fn sites(&self, analysis: &Analysis, callee: MethodId) -> Vec<(MethodId, Value)> {
        let method = analysis.program.method(callee);
        let selectors = self.selectors.get(&(method.name, method.descriptor)).into_iter().flatten();
        let reaches = |via: &&MethodId| analysis.world.call_targets.get(*via).is_some_and(|it| it.contains(&callee));
        let dispatched = selectors.filter(reaches).flat_map(|via| &self.dispatched[via]);
        self.direct[callee].iter().chain(dispatched).copied().collect()
    }

    /// Whether the application calls a method of this name, directly or through reflection.
    pub fn application_calls(&self, analysis: &Analysis, class: &str, name: &str) -> bool {
        reachable_methods(analysis, class, name).into_iter().any(|callee| {
            analysis.world.entry_points.contains(&callee)
                || self.sites(analysis, callee).iter().any(|&(caller, _)| is_application_code(analysis.program, caller))
        })
    }

    /// Where the parameters come from, each given as a method and an index that counts the receiver.
    pub fn sources(&self, analysis: &Analysis, parameters: impl IntoIterator<Item = (MethodId, usize)>) -> Sources {
        let graphs = &analysis.world.methods;
        let parameter = |(method, index): (MethodId, usize)| {
            let graph = graphs.get(&method)?;
            Some((method, graph.blocks[graph.entry].parameters[index]))
        };
        let mut pending: Vec<_> = parameters.into_iter().filter_map(parameter).collect();
        let (mut sources, mut seen) = (Sources::default(), FxHashSet::default());
        while let Some((method, value)) = pending.pop() {
            if !seen.insert((method, value)) {
                continue;
            }
            let graph = &graphs[&method];
            match (graph.values[value].op, graph.blocks[graph.entry].parameters.iter().position(|&it| it == value)) {
                (Op::Const(Constant::Object(object)), _) => _ = sources.constants.insert(object),
                (Op::Const(_), _) => {}
                (Op::Parameter, Some(index)) => {
                    if analysis.world.entry_points.contains(&method) {
                        sources.computed_in.insert(method);
                    }
                    let argument = |(caller, call): (_, Value)| (caller, graphs[&caller].values[call].arguments[index]);
                    pending.extend(self.sites(analysis, method).into_iter().map(argument));
                }
                (Op::Parameter, None) => pending.extend(merged_values(graph, value).map(|value| (method, value))),
                _ => _ = sources.computed_in.insert(method),
            }
        }
        sources
    }
}

/// What the edges to a block pass for one of its parameters.
fn merged_values(graph: &Graph, parameter: Value) -> impl Iterator<Item = Value> {
    let edges = graph.blocks.values().flat_map(|block| block.terminator.edges());
    let pairs = edges.flat_map(|edge| graph.blocks[edge.target].parameters.iter().zip(&edge.arguments));
    pairs.filter(move |&(&it, _)| it == parameter).map(|(_, &argument)| argument)
}
