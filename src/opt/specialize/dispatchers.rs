//! Finds the arguments whose class a method would gain from knowing: it, or a callee, makes a virtual call on them or on
//! what their settled fields hold.

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;

use crate::ir::{Callee, Graph, Op, Value};
use crate::model::{Flags, MethodId};
use crate::opt::call_graph::{index_of, propagate};
use crate::opt::knowledge::Knowledge;

/// A method that is passed more lambdas than this gets no twins: there would be one for each.
const MOST_LAMBDA_SITES: u32 = 24;

/// A bit for each of a method's first arguments.
type Arguments = u16;

#[derive(Clone, Copy, PartialEq, Default)]
struct Dispatches {
    anywhere: Arguments,
    in_loops: Arguments,
}

/// An argument of the caller that a call passes on as one of the callee's.
#[derive(Clone, Copy)]
struct Passing {
    own: Arguments,
    callees: Arguments,
    is_in_loop: bool,
}

impl Dispatches {
    fn through(mut self, callee: Dispatches, call: Passing) -> Dispatches {
        if callee.anywhere & call.callees != 0 {
            self.anywhere |= call.own;
            self.in_loops |= if call.is_in_loop || callee.in_loops & call.callees != 0 { call.own } else { 0 };
        }
        self
    }
}

#[derive(Default)]
pub struct Dispatchers(SecondaryMap<MethodId, Dispatches>);

impl Dispatchers {
    pub fn new(known: &Knowledge) -> Dispatchers {
        let methods: Vec<MethodId> = known.world.methods.keys().copied().collect();
        let (mut dispatches, calls): (Vec<_>, Vec<_>) = methods.par_iter().map(|&method| survey(known, method)).unzip();
        let mut callers = vec![Vec::new(); methods.len()];
        for (caller, calls) in calls.into_iter().enumerate() {
            calls.into_iter().for_each(|(callee, passing)| callers[callee].push((caller, passing)));
        }
        propagate(&mut dispatches, &callers, (0..methods.len()).rev(), Dispatches::through);
        let mut result = Dispatchers::default();
        methods.into_iter().zip(dispatches).for_each(|(method, found)| result.0[method] = found);
        for (method, _) in count_lambda_sites(known).iter().filter(|&(_, &sites)| sites > MOST_LAMBDA_SITES) {
            result.0[method] = Dispatches::default();
        }
        result
    }

    pub fn has(&self, method: MethodId) -> bool {
        self.0[method].anywhere != 0
    }

    /// The indices of the arguments that matter to a call: all, if it is repeated itself, or else those used in loops.
    pub fn arguments(&self, method: MethodId, is_repeated: bool) -> impl Iterator<Item = usize> {
        let mask = if is_repeated { self.0[method].anywhere } else { self.0[method].in_loops };
        (0..Arguments::BITS as usize).filter(move |index| mask >> index & 1 != 0)
    }
}

/// For each method, how many of the application's calls pass it a lambda of their own.
fn count_lambda_sites(known: &Knowledge) -> SecondaryMap<MethodId, u32> {
    let (program, mut sites) = (known.program, SecondaryMap::new());
    for graph in known.world.methods.values() {
        let is_lambda = |&value: &Value| {
            let class = match graph.values[value].op {
                Op::Call(Callee::Direct(factory)) => Some(program.method(factory).holder),
                _ => graph.object(value).map(|object| known.heap.class_of(object)),
            };
            class
                .map(|class| program.class(class))
                .is_some_and(|it| it.flags.contains(Flags::HIDDEN) && !it.is_platform())
        };
        for node in graph.values.values() {
            if let Op::Call(Callee::Direct(method)) = node.op {
                sites[method] += u32::from(node.arguments.iter().any(is_lambda));
            }
        }
    }
    sites
}

fn survey(known: &Knowledge, method: MethodId) -> (Dispatches, Vec<(usize, Passing)>) {
    let (data, mut dispatches, mut calls) = (known.program.method(method), Dispatches::default(), Vec::new());
    // A constructor's fields are not settled yet, and what must not be inlined may count on having one address.
    let is_excluded =
        data.is_constructor() || data.flags.contains(Flags::DONT_INLINE) || known.world.cold_methods.contains(method);
    let Some((graph, outline)) = known.method(method).filter(|_| !is_excluded) else { return (dispatches, calls) };
    for &block in outline.flow.order.iter().filter(|&&block| !outline.is_cold(block)) {
        for (_, node) in graph.nodes(&[block]) {
            let Op::Call(callee) = node.op else { continue };
            for (index, &operand) in node.arguments.iter().enumerate().take(Arguments::BITS as usize) {
                let Some(own) = source_of(known, graph, operand) else { continue };
                let is_in_loop = outline.flow.depth(block) > 0 || callee == Callee::Direct(method);
                let passing = Passing { own, callees: 1 << index, is_in_loop };
                let target = match callee {
                    Callee::Direct(target) => Some(target),
                    _ => callee.method().and_then(|called| known.hierarchy.only_target(called)),
                };
                match target.and_then(|target| index_of(known.world, Callee::Direct(target))) {
                    Some(target) => calls.push((target, passing)),
                    None if matches!(callee, Callee::Native(_) | Callee::Address) => {}
                    None => dispatches = dispatches.through(Dispatches { anywhere: 1, in_loops: 0 }, passing),
                }
            }
        }
    }
    (dispatches, calls)
}

/// The argument that the value is, or was loaded from.
fn source_of(known: &Knowledge, graph: &Graph, value: Value) -> Option<Arguments> {
    let node = &graph.values[value];
    match node.op {
        Op::LoadField(field) if known.is_settled(field) => source_of(known, graph, node.arguments[0]),
        Op::Parameter => Arguments::checked_shl(1, graph.arguments().iter().position(|&it| it == value)? as u32),
        _ => None,
    }
}
