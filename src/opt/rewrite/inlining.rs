//! Decides which direct calls to inline, and copies their targets in.
//!
//! The hotter a call, the larger its target may be. Arguments that tell the target something raise the limit, since
//! part of it will then fold away, or an allocation may.

use super::calls::Site;
use super::control::Source;
use super::{Inlining, Rewriter};
use crate::ir::{Callee, Op, Value};
use crate::model::{Flags, Kind, MethodId};
use crate::opt::guesses::is_seldom_called;
use crate::opt::heat::HOT;

/// The size that a method may reach by inlining that is not forced.
const BUDGET: u32 = 1500;
const FORCED_BUDGET: u32 = 8000;
const SMALL: u32 = 24;
const MOST_DEPTH: usize = 14;
const MOST_FORCED_DEPTH: usize = 30;

/// The least heat for each size of target.
const LIMITS: [(f32, u32); 5] = [(8.0 * HOT, 220), (2.0 * HOT, 110), (HOT / 2.0, 55), (HOT / 8.0, SMALL), (0.25, 10)];

impl Rewriter<'_> {
    pub(super) fn should_inline(&self, method: MethodId, site: Site) -> bool {
        let (flags, op) = (self.known.program.method(method).flags, Op::Call(Callee::Direct(method)));
        let Some((_, outline)) = self.known.method(method) else { return false };
        let is_postponed = self.inlining < Inlining::Everything && self.known.boxed_field(op).is_some();
        if self.inlining == Inlining::Nothing || flags.contains(Flags::DONT_INLINE) || is_postponed {
            return false;
        }
        let frames = &self.writer.graph.frames;
        let chain = || std::iter::successors(Some(site.frame), |&frame| frames[frame].caller);
        let (depth, recursions) = (chain().count(), chain().filter(|&frame| frames[frame].method == method).count());
        if depth > MOST_FORCED_DEPTH
            || self.size > FORCED_BUDGET
            || self.known.never_returns(op)
            || is_seldom_called(self.known.program, op)
        {
            return false;
        }
        let is_trivial = outline.size <= 3 + site.arguments.len() as u32 / 2;
        let is_forced = flags.contains(Flags::FORCE_INLINE) && site.heat > 0.0 && self.inlining >= Inlining::General;
        if (is_trivial || is_forced) && recursions == 0 {
            return true;
        }
        let limit = LIMITS.iter().find(|limit| site.heat >= limit.0).map_or(0, |limit| limit.1);
        let limit = match self.telling_arguments(method, site).min(3) {
            // Next to its loop the call costs little, and on its own the loop has all the registers.
            0 if !outline.flow.loops.is_empty() => limit / 4,
            telling => limit + limit * telling / 2,
        };
        // Most text is Latin-1, so the other half of each string operation gets only its accessors.
        let is_wide =
            self.known.program.class(self.known.program.method(method).holder).name == "java/lang/StringUTF16";
        let limit = if is_wide { limit.min(SMALL) } else { limit };
        let has_room = self.size + outline.size
            <= if outline.size <= SMALL || site.heat >= 16.0 * HOT { 2 * BUDGET } else { BUDGET };
        let may_recurse = recursions == 0 || recursions == 1 && site.heat >= HOT / 2.0 && outline.size <= 40;
        self.inlining >= Inlining::General && outline.size <= limit && has_room && may_recurse && depth <= MOST_DEPTH
    }

    /// How many arguments are constants, new objects, or of a class that the target cannot know.
    fn telling_arguments(&self, method: MethodId, site: Site) -> u32 {
        let weigh = |(index, &argument): (usize, &Value)| match self.node(argument).op {
            Op::New(_) => 2,
            Op::Const(_) | Op::NewArray(_) => 1,
            _ if self.node(argument).kind != Kind::Ref => 0,
            _ => {
                let (here, anywhere) = (self.fact(argument), self.known.types.argument(method, index));
                u32::from(here.exact_class().is_some() && anywhere.exact_class().is_none())
            }
        };
        site.arguments.iter().enumerate().map(weigh).sum()
    }

    pub(super) fn inline(&mut self, method: MethodId, site: Site) -> Option<Value> {
        let (graph, outline) = self.known.method(method)?;
        let mut source = Source::new(graph, outline);
        source.caller = Some(site.frame);
        source.heat = site.heat;
        let before = self.writer.graph.values.len();
        self.size += outline.size;
        self.copy_graph(&mut source, site.arguments);
        self.is_unsettled |= self.writer.graph.values.len() > before + 1;
        let result = *self.join(source.returns)?.first()?;
        self.learn(result, self.known.types.result(Callee::Direct(method)));
        Some(result)
    }
}
