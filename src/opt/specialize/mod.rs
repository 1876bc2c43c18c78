//! Compiles a method again for the lambdas that a hot call passes to it, so that its loops can inline them.
//!
//! Such a *twin* is an ordinary compilation of the method's graph, behind assumptions about the classes of its arguments
//! and of their final fields. Twins call twins, which is how a comparator gets through a whole sort.
//!
//! Twins are made while methods are optimised in parallel, so their ids depend on timing. Which twins exist, and their
//! code, do not. Their frames name the original method.

mod dispatchers;
mod molds;

use std::sync::Mutex;

use rustc_hash::FxHashMap;

pub use self::dispatchers::Dispatchers;
use self::molds::{Mold, Molder};
use super::heat::HOT;
use super::knowledge::Knowledge;
use super::outline::Outline;
use super::reuse::Names;
use super::{Unit, dead_code};
use crate::cache::stored_structs;
use crate::ir::{Callee, Edge, Graph, Node, Op, Terminator, Value, Values};
use crate::model::{Kind, MethodId};

/// Within a twin, a call that is rarer than this goes to the general method.
const LEAST_FREQUENCY: f32 = 1.0 / 64.0;

/// A method, and what is known of some of its arguments, by index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Specialization {
    pub method: MethodId,
    arguments: Vec<(usize, Mold)>,
}

stored_structs! { Names:
    Specialization { method, arguments }
    Mold { class, fields }
}

#[derive(Default)]
struct Registry {
    twins: FxHashMap<Specialization, MethodId>,
    meanings: FxHashMap<MethodId, Specialization>,
}

#[derive(Default)]
pub struct Twins(Mutex<Registry>);

impl Twins {
    fn registry(&self) -> std::sync::MutexGuard<'_, Registry> {
        self.0.lock().expect("nothing panics with the lock")
    }

    pub fn meaning(&self, twin: MethodId) -> Option<Specialization> {
        self.registry().meanings.get(&twin).cloned()
    }

    fn twin(&self, known: &Knowledge, meaning: Specialization) -> MethodId {
        let mut registry = self.registry();
        let twin = *registry.twins.entry(meaning.clone()).or_insert_with(|| known.program.define_twin(meaning.method));
        registry.meanings.insert(twin, meaning);
        twin
    }

    /// Sends the calls of a finished graph to twins where that pays. No pass may follow, since none knows a twin.
    pub fn redirect_calls(&self, known: &Knowledge, graph: &mut Graph, own: Option<&Specialization>) {
        let may_gain = |node: &Node| matches!(node.op, Op::Call(Callee::Direct(it)) if known.dispatchers.has(it));
        if known.world.probing.is_some() || !graph.values.values().any(may_gain) {
            return;
        }
        let outline = Outline::new(known, graph);
        let least = if own.is_some() { LEAST_FREQUENCY } else { HOT / known.heat.of(graph.method) / 2.0 };
        let molder = Molder::new(known, graph, &outline.flow, own.map_or(&[], |own| &own.arguments));
        let mut redirected = Vec::new();
        for &block in outline.flow.order.iter().filter(|&&block| outline.frequency[block] >= least) {
            for (call, node) in graph.nodes(&[block]).filter(|(_, node)| may_gain(node)) {
                let Op::Call(Callee::Direct(method)) = node.op else { continue };
                let wanted = known.dispatchers.arguments(method, own.is_some() && outline.flow.depth(block) > 0);
                let molds = wanted.filter_map(|index| Some((index, molder.mold(node.arguments[index], block, call)?)));
                let arguments: Vec<_> =
                    molds.filter(|(index, mold)| mold.adds_to(known, known.types.argument(method, *index))).collect();
                if !arguments.is_empty() {
                    redirected.push((call, self.twin(known, Specialization { method, arguments })));
                }
            }
        }
        redirected.into_iter().for_each(|(call, twin)| graph.values[call].op = Op::Call(Callee::Direct(twin)));
    }
}

impl Specialization {
    /// The method's graph, behind tests whose other sides are unreachable. The rewrite learns from them as from any.
    pub fn assume(&self, original: &Graph) -> Graph {
        let mut graph = original.clone();
        let (body, entry) = (graph.entry, graph.add_block());
        graph.entry = entry;
        graph.blocks[entry].parameters = std::mem::take(&mut graph.blocks[body].parameters);
        graph.blocks[entry].way = graph.blocks[body].way.take();
        let mut pending: Vec<(Value, &Mold)> =
            self.arguments.iter().map(|(index, mold)| (graph.arguments()[*index], mold)).collect();
        let mut block = entry;
        while let Some((object, mold)) = pending.pop() {
            let node = |op, kind| Node { op, arguments: Values::from([object]), kind, frame: None };
            let condition = graph.append(block, node(Op::HasClass(mold.class), Kind::Int));
            let [then, otherwise] = [graph.add_block(), graph.add_block()].map(Edge::to);
            let from = std::mem::replace(&mut block, then.target);
            graph.blocks[from].terminator = Terminator::Branch { condition, then, otherwise };
            for (field, inner) in &mold.fields {
                pending.push((graph.append(block, node(Op::LoadField(*field), Kind::Ref)), inner));
            }
        }
        graph.blocks[block].terminator = Terminator::Goto(Edge::to(body));
        graph
    }
}

/// Removes the tests that have served as assumptions.
pub(super) fn drop_assumptions(known: &Knowledge, unit: &mut Unit) {
    let (graph, mut has_dropped) = (&mut unit.graph, false);
    for block in graph.reverse_postorder() {
        let Terminator::Branch { then, otherwise, .. } = &graph.blocks[block].terminator else { continue };
        let leads_nowhere = |edge: &Edge| {
            let target = &graph.blocks[edge.target];
            target.operations.is_empty() && target.terminator == Terminator::Unreachable
        };
        if leads_nowhere(then) || leads_nowhere(otherwise) {
            let other = if leads_nowhere(then) { otherwise } else { then };
            graph.blocks[block].terminator = Terminator::Goto(other.clone());
            has_dropped = true;
        }
    }
    if has_dropped {
        dead_code::prune(known, graph);
    }
}
