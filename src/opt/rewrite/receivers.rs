//! Bets on the receivers that a profile has seen at a call.

use super::Rewriter;
use super::calls::{Guard, Guards, Site};
use super::scope::Computation;
use crate::ir::{FrameId, Op, Value};
use crate::model::{ClassId, Kind, MethodId};
use crate::opt::heat::HOT;

const MOST_GUARDS: usize = 4;
/// Every call that gets as far as a test pays for it, so it must catch this share of them.
const LEAST_CATCH: f32 = 1.0 / 6.0;
/// One class with this share of its target's calls is tested for exactly, which tells more than a range of classes.
const DOMINANT: f32 = 0.9;

/// The classes that an object has been seen to have and still may have, with their shares, the commonest first.
#[derive(Default)]
pub struct Seen(Vec<(Option<ClassId>, f32)>);

impl Seen {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the commonest receivers first, and leaves the rest as they are.
    pub fn sort(&self, receivers: &mut [(ClassId, MethodId)]) {
        let place = |class| self.0.iter().position(|seen| seen.0 == Some(class)).unwrap_or(usize::MAX);
        receivers.sort_by_key(|receiver| place(receiver.0));
    }

    fn share_of(&self, is_wanted: impl Fn(ClassId) -> bool) -> f32 {
        self.0.iter().filter(|seen| seen.0.is_some_and(&is_wanted)).map(|seen| seen.1).sum()
    }

    pub fn total(&self) -> f32 {
        self.0.iter().map(|seen| seen.1).sum()
    }
}

impl Rewriter<'_> {
    /// What the profile says of the receiver of the call, or of the operand of the cast, at this frame.
    pub(super) fn seen(&self, object: Value, frame: FrameId) -> Seen {
        let Some(measured) = &self.known.world.measured else { return Seen::default() };
        let frames = &self.writer.graph.frames;
        let frame = frames[frame];
        let mut seen = measured.context(frames, frame.caller, frame.method).types(frame.position.bytecode_index);
        let has_failed = |test| {
            let earlier = self.scope.computed(&Computation::new(test, &[object], Kind::Int));
            earlier.is_some_and(|earlier| self.truth(earlier) == Some(false))
        };
        let is_ruled_out = |class| {
            self.decide(Op::HasClass(class), &[object]) == Some(false)
                || has_failed(Op::HasClass(class))
                || self.known.program.superclasses(class).any(|superclass| has_failed(Op::InstanceOf(superclass)))
        };
        seen.retain(|seen| !seen.0.is_some_and(is_ruled_out));
        let mut seen = Seen(seen);
        let total = seen.total();
        seen.0.iter_mut().for_each(|seen| seen.1 /= total);
        seen
    }

    /// Takes the classes that pass the test out, and gives their share.
    pub(super) fn take_passing(&self, seen: &mut Seen, test: Op) -> f32 {
        let passes = |class| match test {
            Op::InstanceOf(tested) => self.known.program.is_subtype(class, tested),
            _ => test == Op::HasClass(class),
        };
        let share = seen.share_of(passes);
        seen.0.retain(|seen| !seen.0.is_some_and(passes));
        share
    }

    /// Guards for the commonest targets, where inlining them pays.
    pub(super) fn guards_for_seen(&self, method: MethodId, site: Site, mut seen: Seen) -> Guards {
        let (mut guards, mut missed) = (Guards::new(), 1.0);
        while let Some(class) = seen.0.iter().find_map(|seen| seen.0).filter(|_| guards.len() < MOST_GUARDS) {
            let guard =
                self.known.hierarchy.target(class, method).map(|target| self.guard(method, class, target, &seen));
            let share = self.take_passing(&mut seen, guard.map_or(Op::HasClass(class), |guard| guard.0));
            let site = Site { heat: site.heat * share, ..site };
            if let Some(guard) = guard.filter(|_| share >= missed * LEAST_CATCH && site.heat >= HOT / 8.0)
                && self.would_inline(guard.1, site)
            {
                guards.push(guard);
                missed -= share;
            }
        }
        guards
    }

    fn guard(&self, method: MethodId, class: ClassId, target: MethodId, seen: &Seen) -> Guard {
        let (program, hierarchy) = (self.known.program, &self.known.hierarchy);
        let goes_there = |other| hierarchy.target(other, method) == Some(target);
        if seen.share_of(|other| other == class) >= DOMINANT * seen.share_of(goes_there) {
            return (Op::HasClass(class), target);
        }
        let is_uniform =
            |&type_: &ClassId| hierarchy.instances(type_).is_some_and(|all| all.iter().all(|&it| goes_there(it)));
        let widest = program.superclasses(class).take_while(is_uniform).last();
        (widest.map_or(Op::HasClass(class), Op::InstanceOf), target)
    }
}
