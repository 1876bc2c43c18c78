//! What a rewrite does for profiles: it leaves probes in an instrumented build, and carries weights along in a build
//! that has a profile. A method that is inlined takes the weights and the receivers that were counted for that caller.

use cranelift_entity::SecondaryMap;

use super::Rewriter;
use super::calls::Site;
use super::control::Source;
use crate::ir::{Block, Callee, FrameId, Op, Probe, Probing, Value, Way};
use crate::model::{Kind, Method, MethodId};
use crate::opt::facts::Fact;
use crate::opt::heat::HOT;

/// The largest target for a call that is just hot, and for any.
const SIZE_WHEN_HOT: f32 = 80.0;
const LARGEST: f32 = 350.0;
/// In instructions: a run of a target up to this long gains in full from being inlined.
const SHORT_RUN: f32 = 150.0;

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

    /// Runs of a call for one of the source. A handler has no weight, but the calls in it have been counted.
    pub(super) fn frequency_of_call(&self, source: &Source, block: Block, frame: FrameId) -> f32 {
        let (frequency, frames) = (source.frequency(block), &self.writer.graph.frames);
        match &self.known.world.measured {
            Some(measured) if frequency == 0.0 && source.heat >= HOT && source.is_original() => {
                let context = measured.context(frames, source.caller, source.graph.method);
                context.calls_per_run(frames[frame].position.bytecode_index)
            }
            _ => frequency,
        }
    }

    /// Whether heat comes from counts.
    pub(super) fn has_counts(&self) -> bool {
        self.known.world.measured.as_ref().is_some_and(|measured| !measured.hotness.is_empty())
    }

    /// With counts, the size that inlining a call is worth: the more often it is made, the more code may go into saving
    /// it, unless the target does so much that the saving is lost in that.
    pub(super) fn measured_limit(&self, method: MethodId, site: Site) -> Option<u32> {
        let (graph, outline) = self.known.method(method).filter(|_| self.has_counts() && site.heat >= HOT / 4.0)?;
        let saving = 1.0 + self.telling_arguments(method, site).min(3) as f32 / 2.0;
        let dilution = if outline.flow.loops.is_empty() { 1.0 } else { (outline.work(graph) / SHORT_RUN).max(1.0) };
        let limit = (SIZE_WHEN_HOT * (site.heat / HOT).sqrt()).min(LARGEST);
        Some((limit * saving / dilution) as u32)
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
        let is_copy = |it: &Method| {
            matches!(program.class(it.holder).name, "java/lang/System" | "javaot/runtime/Copies")
                && it.descriptor == "(Ljava/lang/Object;ILjava/lang/Object;II)V"
                && it.holder != program.method(source.graph.method).holder
        };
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
