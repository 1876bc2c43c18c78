//! What a rewrite does for profiles: it leaves probes in an instrumented build, and carries weights along in a build
//! that has a profile. A method that is inlined takes the weights and the receivers that were counted for that caller.

use cranelift_entity::SecondaryMap;

use super::Rewriter;
use super::control::Source;
use crate::ir::{Block, Callee, FrameId, Op, Probe, Probing, Value, Way};
use crate::model::{Kind, Method};
use crate::opt::facts::Fact;

/// What stands in for the weights and the frequencies of a source graph.
pub struct Weighed {
    weights: SecondaryMap<Block, Option<f32>>,
    frequency: SecondaryMap<Block, f32>,
}

impl Source<'_> {
    /// Runs of the block for one of the source.
    pub fn frequency(&self, block: Block) -> f32 {
        self.weighed.as_ref().map_or(&self.outline.frequency, |weighed| &weighed.frequency)[block]
    }

    pub fn weight(&self, side: Block) -> Option<f32> {
        self.weighed.as_ref().map_or(self.graph.blocks[side].weight, |weighed| weighed.weights[side])
    }

    /// Whether the graph comes straight from the builder.
    fn is_original(&self) -> bool {
        self.graph.blocks[self.graph.entry].way.is_some()
    }
}

impl Rewriter<'_> {
    /// Gives a source that is about to be inlined the weights for this caller.
    pub(super) fn weigh_for_caller(&self, source: &mut Source) {
        let Some(measured) = self.known.world.measured.as_ref().filter(|_| source.outline.is_measured) else { return };
        let context = measured.context(&self.writer.graph.frames, source.caller, source.graph.method);
        if context.is_specific() && source.is_original() {
            let weights = context.weights(source.graph);
            let frequency = source.outline.frequency_with(source.graph, |side| weights[side]);
            source.weighed = Some(Weighed { weights, frequency });
        }
    }

    /// Weighs the current block as a side of the branch that ends `from`, unless that branch has been decided.
    pub(super) fn weigh_side(&mut self, from: Block, weight: Option<f32>) {
        if self.writer.block != from {
            self.writer.graph.blocks[self.writer.block].weight = weight;
        }
    }

    pub(super) fn probe_way(&mut self, source: &Source, way: Option<Way>) {
        if let Some(way) = way.filter(|_| self.known.world.probing.is_some()) {
            self.probe(Probe::Way(source.graph.method, way), &[], source.caller);
        }
    }

    /// Marks the operand of an operation whose values a profile holds.
    pub(super) fn probe_operand(&mut self, source: &Source, op: Op, arguments: &[Value], frame: Option<FrameId>) {
        if self.known.world.probing != Some(Probing::Counts) || !source.is_original() {
            return;
        }
        let (program, hierarchy) = (self.known.program, &self.known.hierarchy);
        let is_copy = |it: &Method| it.name == "arraycopy" && program.class(it.holder).name == "java/lang/System";
        match op {
            Op::Call(Callee::Virtual(method) | Callee::Interface(method))
                if hierarchy.only_target(method).is_none() =>
            {
                self.probe(Probe::Type, &arguments[..1], frame);
            }
            // A test for a class is one comparison whatever comes.
            Op::CastCheck(class) if program.class(class).is_interface() => self.probe(Probe::Type, arguments, frame),
            Op::Call(Callee::Direct(method)) if is_copy(program.method(method)) => {
                self.probe(Probe::Length, &arguments[arguments.len() - 1..], frame);
            }
            _ => {}
        }
    }

    /// An object whose class is known needs no looking at, and so need not exist.
    pub(super) fn probe(&mut self, probe: Probe, arguments: &[Value], frame: Option<FrameId>) {
        let fact = arguments.first().map_or(Fact::Unknown, |&operand| self.fact(operand));
        let (probe, arguments) = match (probe, fact.exact_class()) {
            (Probe::Type, Some(class)) if fact.is_not_null() => (Probe::Class(class), &[][..]),
            _ => (probe, arguments),
        };
        self.writer.append(Op::Probe(probe), arguments, Kind::Void, frame);
    }
}
