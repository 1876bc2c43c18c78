//! Decides which direct calls to inline, and copies their targets in.
//!
//! The hotter a call, the larger its target may be. Arguments that tell the target something raise the limit, since
//! part of it will then fold away, or an allocation may.

use super::calls::Site;
use super::control::Source;
use super::{Inlining, Rewriter};
use crate::ir::{Callee, Op, Value};
use crate::model::{Flags, MethodId};
use crate::opt::guesses::is_seldom_called;
use crate::opt::heat::HOT;
use crate::opt::inliner::{Answer, BUDGET, Claim, Question, Queue, Reason};
use crate::opt::outline::Outline;

const FORCED_BUDGET: u32 = 8000;
const SMALL: u32 = 24;
const MOST_DEPTH: usize = 14;
const MOST_FORCED_DEPTH: usize = 30;

/// The least heat for each size of target.
const LIMITS: [(f32, u32); 5] = [(8.0 * HOT, 220), (2.0 * HOT, 110), (HOT / 2.0, 55), (HOT / 8.0, SMALL), (0.25, 10)];

impl<'a> Rewriter<'a> {
    /// Decides a call for this round.
    pub(super) fn decide_inlining(&mut self, method: MethodId, site: Site) -> bool {
        if self.inlining == Inlining::Nothing {
            return false;
        }
        let question = self.ask(method, site);
        let reason = match (self.inlinable(method, site), self.scripted(&question, |it| *it == Answer::Inline)) {
            (Err(obstacle), _) => obstacle,
            (Ok(_), Some(Answer::Inline)) => Reason::Replayed,
            (Ok(_), Some(_)) => Reason::NotInReplay,
            (Ok(outline), None) => {
                let reason = self.weigh(method, outline, site);
                if reason == Reason::Waits(Queue::General) {
                    self.inliner.enqueue(Claim { heat: site.heat, size: outline.size });
                }
                reason
            }
        };
        self.record(question, if reason.inlines() { Answer::Inline } else { Answer::Keep }, reason, site);
        reason.inlines()
    }

    /// Whether a call of the method would be inlined here.
    pub(super) fn would_inline(&self, method: MethodId, site: Site) -> bool {
        let reason = self.inlinable(method, site).map(|outline| self.weigh(method, outline, site));
        reason.is_ok_and(|reason| reason.inlines() || self.has_counts() && reason == Reason::Waits(Queue::General))
    }

    pub(super) fn ask(&mut self, method: MethodId, site: Site) -> Option<Question> {
        let journal = self.inliner.journal.as_mut().filter(|_| self.inlining != Inlining::Nothing)?;
        Some(journal.ask(self.known.program, &self.writer.graph, site.frame, method))
    }

    pub(super) fn scripted(&mut self, question: &Option<Question>, fits: fn(&Answer) -> bool) -> Option<Answer> {
        self.inliner.journal.as_mut()?.scripted(question.as_ref()?, fits)
    }

    pub(super) fn record(&mut self, question: Option<Question>, answer: Answer, reason: Reason, site: Site) {
        if let (Some(journal), Some(question)) = (&mut self.inliner.journal, question) {
            journal.record(question, answer, reason, site.heat);
        }
    }

    /// The methods that the call stands in, innermost first.
    fn callers(&self, site: Site) -> impl Iterator<Item = MethodId> {
        let frames = &self.writer.graph.frames;
        std::iter::successors(Some(site.frame), |&frame| frames[frame].caller).map(|frame| frames[frame].method)
    }

    /// The target's outline, or an obstacle that not even a replay overrules.
    fn inlinable(&self, method: MethodId, site: Site) -> Result<&'a Outline, Reason> {
        let (_, outline) = self.known.method(method).ok_or(Reason::NoCode)?;
        let op = Op::Call(Callee::Direct(method));
        if self.known.program.method(method).flags.contains(Flags::DONT_INLINE) {
            Err(Reason::Forbidden)
        } else if self.known.never_returns(op) {
            Err(Reason::NeverReturns)
        } else if self.inlining < Inlining::Everything && self.known.boxed_field(op).is_some() {
            Err(Reason::Waits(Queue::Boxing))
        } else if self.callers(site).count() > MOST_FORCED_DEPTH {
            Err(Reason::TooDeep)
        } else if self.size > FORCED_BUDGET {
            Err(Reason::OverBudget)
        } else {
            Ok(outline)
        }
    }

    fn weigh(&self, method: MethodId, outline: &Outline, site: Site) -> Reason {
        let (program, size) = (self.known.program, outline.size);
        let recursions = self.callers(site).filter(|&caller| caller == method).count();
        if !self.has_counts() && is_seldom_called(program, Op::Call(Callee::Direct(method))) {
            return Reason::SeldomCalled;
        } else if size <= 3 + site.arguments.len() as u32 / 2 && recursions == 0 {
            return Reason::Trivial;
        } else if self.inlining < Inlining::General {
            return Reason::CompiledQuickly;
        }
        let is_forced = program.method(method).flags.contains(Flags::FORCE_INLINE) && recursions == 0;
        let limit = self.size_limit(method, outline, site);
        if site.heat > 0.0 && (is_forced || self.is_part_of_constant_handle(method, site)) {
            Reason::Forced
        } else if size > limit {
            Reason::TooLarge { size, limit }
        } else if recursions > usize::from(site.heat >= HOT / 2.0 && size <= 40) {
            Reason::Recursive
        } else if self.callers(site).count() > MOST_DEPTH {
            Reason::TooDeep
        } else if size <= SMALL || site.heat >= 16.0 * HOT {
            if self.size + size <= 2 * BUDGET { Reason::Pays { size, limit } } else { Reason::OverBudget }
        } else if self.inliner.has_room(Claim { heat: site.heat, size }, self.size) {
            Reason::Pays { size, limit }
        } else {
            Reason::Waits(Queue::General)
        }
    }

    fn size_limit(&self, method: MethodId, outline: &Outline, site: Site) -> u32 {
        if let Some(limit) = self.measured_limit(method, site) {
            return limit;
        }
        let limit = LIMITS.iter().find(|limit| site.heat >= limit.0).map_or(0, |limit| limit.1);
        let limit = match self.telling_arguments(method, site).min(3) {
            // Next to its loop the call costs little, and on its own the loop has all the registers.
            0 if !outline.flow.loops.is_empty() => limit / 4,
            telling => limit + limit * telling / 2,
        };
        // Most text is Latin-1, so the other half of each string operation gets only its accessors.
        let program = self.known.program;
        if program.class(program.method(method).holder).name == "java/lang/StringUTF16" {
            limit.min(SMALL)
        } else {
            limit
        }
    }

    /// How much the arguments tell the target: new objects that stay with it, and constants and classes that it asks about.
    pub(super) fn telling_arguments(&self, method: MethodId, site: Site) -> u32 {
        let (known, interest) = (self.known, self.known.interests.of(self.known, method));
        let weigh = |(index, &argument): (usize, &Value)| {
            let class = self.fact(argument).exact_class();
            let is_news = class.is_some() && known.types.argument(method, index).exact_class().is_none();
            // A lambda that is only stored here is called soon after, as in a stream.
            let is_lambda = class.is_some_and(|class| known.program.class(class).flags.contains(Flags::HIDDEN));
            match self.node(argument).op {
                Op::New(_) if !interest.lets_escape(index) => 2,
                _ if is_news && interest.in_class(index) => 2,
                Op::NewArray(_) => 1,
                Op::Const(_) if interest.in_value(index) => 1,
                _ => u32::from(is_lambda),
            }
        };
        site.arguments.iter().enumerate().map(weigh).sum()
    }

    /// A constant handle is a finite chain of the shim's combinators, so it is inlined whole, recursion and all.
    fn is_part_of_constant_handle(&self, method: MethodId, site: Site) -> bool {
        let (known, program) = (self.known, self.known.program);
        let receiver = site.arguments.first().and_then(|&receiver| self.writer.graph.object(receiver));
        program.method(method).flags.contains(Flags::HIDDEN)
            && receiver.is_some_and(|receiver| known.is_handle_class(known.heap.class_of(receiver)))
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
