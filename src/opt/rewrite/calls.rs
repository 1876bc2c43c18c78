//! Decides where each call goes: to one target, to one of a few behind tests of the receiver's class, or anywhere.

use smallvec::SmallVec;

use super::control::Arrival;
use super::receivers::Seen;
use super::{Inlining, Rewriter};
use crate::ir::{Callee, FrameId, Op, Terminator, Value};
use crate::model::{ClassId, Constant, Flags, Kind, MethodId};
use crate::opt::few_classes::MOST_CLASSES;
use crate::opt::heat::HOT;
use crate::opt::inliner::{Answer, Journal, Queue, Reason};

/// A call that is being rewritten.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    pub arguments: &'s [Value],
    pub kind: Kind,
    pub frame: FrameId,
    /// That of its method, times how often it runs there.
    pub heat: f32,
}

/// A test of the receiver, and the target if it holds.
pub type Guard = (Op, MethodId);
pub type Guards = SmallVec<Guard, 3>;
/// A class that the receiver may have, and its target.
type Receiver = (ClassId, MethodId);

enum Plan {
    /// The guards cover every receiver, so the last need not be tested.
    Split(Guards),
    /// A virtual call follows the guards, if there are any.
    Guess(Guards),
}

impl Rewriter<'_> {
    pub(super) fn call(&mut self, callee: Callee, site: Site) -> Option<Value> {
        let site = Site { heat: self.inliner.heat(site.heat), ..site };
        match callee {
            Callee::Direct(method) => self.call_directly(method, site),
            Callee::Virtual(method) | Callee::Interface(method) => self.dispatch(callee, method, site),
            Callee::Native(_) | Callee::Address => self.keep_call(callee, site),
        }
    }

    fn keep_call(&mut self, callee: Callee, site: Site) -> Option<Value> {
        let result = self.access(Op::Call(callee), site.arguments, site.kind, Some(site.frame));
        if self.known.never_returns(Op::Call(callee)) {
            self.end(Terminator::Unreachable);
        }
        result
    }

    fn call_directly(&mut self, method: MethodId, site: Site) -> Option<Value> {
        let method = self.bound_call(method, site).unwrap_or(method);
        if let Some(result) = self.answer_reflection(method, site) {
            Some(result)
        } else if self.decide_inlining(method, site) {
            self.inline(method, site)
        } else {
            self.keep_call(Callee::Direct(method), site)
        }
    }

    /// What stands for the call of a constant method handle's target.
    fn bound_call(&self, method: MethodId, site: Site) -> Option<MethodId> {
        let (&[callable, _, _, dispatch], graph) = (site.arguments, &self.writer.graph) else { return None };
        let key = (method, graph.object(callable)?, graph.constant(dispatch)? != Constant::Int(0));
        self.known.world.bound_calls.get(&key).copied()
    }

    /// The result of a question about a class that is known by now.
    fn answer_reflection(&mut self, method: MethodId, site: Site) -> Option<Value> {
        let (known, program) = (self.known, self.known.program);
        let method = program.method(method);
        let class = |value: Value| known.heap.mirrored_class(self.writer.graph.object(value)?);
        match (method.name, site.arguments) {
            ("isInstance", &[mirror, object]) if method.holder == program.known.class => {
                let class = class(mirror).filter(|&class| !program.class(class).is_primitive())?;
                Some(self.compute(Op::InstanceOf(class), &[object], Kind::Int))
            }
            ("isAssignableFrom", &[mirror, other]) if method.holder == program.known.class => {
                let is_assignable = program.is_subtype(class(other)?, class(mirror)?);
                Some(self.number(is_assignable.into(), Kind::Int))
            }
            ("getCallerClass", []) if program.class(method.holder).name == "jdk/internal/reflect/Reflection" => {
                let frames = &self.writer.graph.frames;
                let [asker, caller] =
                    [site.frame, frames[site.frame].caller?].map(|it| program.method(frames[it].method));
                let is_plain = asker.flags.contains(Flags::CALLER_SENSITIVE) && !caller.flags.contains(Flags::HIDDEN);
                let mirror = known.mirror(caller.holder).filter(|_| is_plain)?;
                Some(self.constant(Constant::Object(mirror)))
            }
            _ => None,
        }
    }

    fn dispatch(&mut self, callee: Callee, method: MethodId, site: Site) -> Option<Value> {
        let hierarchy = &self.known.hierarchy;
        let receivers = self.receivers(site.arguments[0], method);
        let mut targets: SmallVec<MethodId, 4> = receivers.iter().flatten().map(|receiver| receiver.1).collect();
        targets.sort_unstable();
        targets.dedup();
        let only = hierarchy.only_target(method).or(targets.first().copied().filter(|_| targets.len() == 1));
        if only.is_some() || receivers.as_ref().is_some_and(|receivers| receivers.is_empty()) {
            return self.call_unguarded(callee, only, site);
        }
        match self.decide_guards(method, receivers.as_deref(), targets.len(), site) {
            Plan::Split(mut guards) => {
                let last = guards.pop().map(|guard| guard.1);
                self.call_guarded(&guards, site, |this, site| this.call_unguarded(callee, last, site))
            }
            Plan::Guess(guards) => self.call_guarded(&guards, site, |this, site| this.call_unresolved(callee, site)),
        }
    }

    /// By the classes that flow to the receiver if they are few, and otherwise by its type.
    fn receivers(&self, receiver: Value, method: MethodId) -> Option<SmallVec<Receiver, 4>> {
        let (known, fact) = (self.known, self.fact(receiver));
        let bounds =
            [known.program.method(method).holder, fact.object().map_or(known.program.known.object, |it| it.class)];
        let flowing = known.types.classes(&self.writer.graph, receiver).filter(|_| fact.exact_class().is_none());
        let flowing = flowing.and_then(|classes| {
            let fitting = classes.filter(|&class| bounds.iter().all(|&bound| known.program.is_subtype(class, bound)));
            fitting.map(|class| Some((class, known.hierarchy.target(class, method)?))).collect()
        });
        flowing.or_else(|| known.hierarchy.receivers(fact, method))
    }

    fn decide_guards(&mut self, method: MethodId, receivers: Option<&[Receiver]>, targets: usize, site: Site) -> Plan {
        let question = self.ask(method, site);
        let script = self.scripted(&question, |answer| *answer != Answer::Inline);
        let plan = match &script {
            None => self.plan(method, receivers, targets, site),
            Some(Answer::Guess(classes)) => Plan::Guess(self.guards_named(method, classes)),
            Some(answer) => {
                let guards = receivers.filter(|_| *answer == Answer::Split).and_then(|all| self.guards_for(all));
                guards.map_or(Plan::Guess(Guards::new()), Plan::Split)
            }
        };
        if question.is_some() {
            let (answer, reason) = self.describe(method, &plan);
            let is_replayed = script.is_some() && answer != Answer::Keep;
            self.record(question, answer, if is_replayed { Reason::Replayed } else { reason }, site);
        }
        plan
    }

    fn plan(&self, method: MethodId, receivers: Option<&[Receiver]>, targets: usize, site: Site) -> Plan {
        let is_lambda = |receiver: &Receiver| self.known.program.class(receiver.0).flags.contains(Flags::HIDDEN);
        let most = match receivers {
            Some(all) if all.iter().all(is_lambda) => MOST_CLASSES,
            _ if site.heat >= HOT => 3,
            _ => 2,
        };
        let may_split = self.inlining >= Inlining::General && site.heat > 2.0;
        let seen = if may_split { self.seen(site.arguments[0], site.frame) } else { Seen::default() };
        let mut receivers = receivers.filter(|_| may_split && targets <= most).map(<[Receiver]>::to_vec);
        receivers.iter_mut().for_each(|receivers| seen.sort(receivers));
        match receivers.and_then(|receivers| self.guards_for(&receivers)) {
            Some(guards) if guards.iter().any(|guard| self.would_inline(guard.1, site)) => Plan::Split(guards),
            _ if !seen.is_empty() => Plan::Guess(self.guards_for_seen(method, site, seen)),
            _ if may_split && site.heat >= HOT / 4.0 => Plan::Guess(self.guess(method, site)),
            _ => Plan::Guess(Guards::new()),
        }
    }

    fn describe(&self, method: MethodId, plan: &Plan) -> (Answer, Reason) {
        let program = self.known.program;
        match plan {
            Plan::Split(_) => (Answer::Split, Reason::FewTargets),
            Plan::Guess(guards) if guards.is_empty() => {
                let is_handle = self.known.is_handle_class(program.method(method).holder);
                (Answer::Keep, Reason::Waits(if is_handle { Queue::MethodHandle } else { Queue::Virtual }))
            }
            Plan::Guess(guards) => {
                let classes = guards.iter().filter_map(|guard| guard.0.class());
                let names = classes.map(|class| Journal::class_name(program, class));
                (Answer::Guess(names.collect()), Reason::LikelyReceivers)
            }
        }
    }

    /// Guards for those of the classes that can be the receiver's.
    fn guards_named(&self, method: MethodId, names: &[String]) -> Guards {
        let known = self.known;
        let guard = |name: &String| {
            let class =
                *known.world.instantiated.iter().find(|&&it| Journal::class_name(known.program, it) == *name)?;
            Some((Op::HasClass(class), known.hierarchy.target(class, method)?))
        };
        names.iter().filter_map(guard).collect()
    }

    fn check_receiver(&mut self, callee: Callee, site: Site) -> bool {
        if let Callee::Interface(method) = callee {
            let check = Op::ImplementsCheck(self.known.program.method(method).holder);
            self.check(check, &site.arguments[..1], Some(site.frame));
        }
        self.is_live
    }

    fn call_unresolved(&mut self, callee: Callee, site: Site) -> Option<Value> {
        self.check_receiver(callee, site).then(|| self.keep_call(callee, site))?
    }

    /// Calls the only target that is left. If there is none, no receiver can get here.
    fn call_unguarded(&mut self, callee: Callee, target: Option<MethodId>, site: Site) -> Option<Value> {
        if self.check_receiver(callee, site) && target.is_none() {
            self.end(Terminator::Unreachable);
        }
        self.call_directly(target.filter(|_| self.is_live)?, site)
    }

    /// Tests that tell the receivers apart by target, in the order to make them. The last need not be made.
    fn guards_for(&self, receivers: &[Receiver]) -> Option<Guards> {
        let program = self.known.program;
        let mut remaining = receivers.to_vec();
        let mut guards = SmallVec::new();
        while !remaining.is_empty() {
            let test_for = |&(class, target): &Receiver| {
                let holder = program.method(target).holder;
                let mut others = remaining.iter().filter(|other| other.0 != class);
                if others.clone().all(|other| other.1 != target) {
                    return Some((Op::HasClass(class), target));
                }
                let is_telling = others.all(|other| program.is_subtype(other.0, holder) == (other.1 == target));
                (is_telling && program.is_subtype(class, holder)).then_some((Op::InstanceOf(holder), target))
            };
            let guard = remaining.iter().find_map(test_for)?;
            remaining.retain(|receiver| receiver.1 != guard.1);
            guards.push(guard);
        }
        Some(guards)
    }

    /// Bets on a string, and on the class that the receiver has on some path or else those that the application makes.
    fn guess(&self, method: MethodId, site: Site) -> Guards {
        let (known, program) = (self.known, self.known.program);
        let holder = program.method(method).holder;
        let bound = self.fact(site.arguments[0]).object().map(|object| object.class);
        let bound = bound.filter(|&bound| program.is_subtype(bound, holder)).unwrap_or(holder);
        let string = Some(program.known.string).filter(|&string| program.is_subtype(string, bound));
        let others = self.hints[site.arguments[0]].as_slice();
        let others = if others.is_empty() { known.favourites.of(bound) } else { others };
        // Each test costs code, so a call that is only warm gets one.
        let likely = string.into_iter().chain(others.iter().copied()).take(if site.heat >= HOT { 3 } else { 1 });
        let guards = likely.filter_map(|class| Some((Op::HasClass(class), known.hierarchy.target(class, method)?)));
        guards.filter(|guard| self.would_inline(guard.1, site)).collect()
    }

    fn call_guarded(
        &mut self,
        guards: &[Guard],
        site: Site,
        last: impl FnOnce(&mut Self, Site) -> Option<Value>,
    ) -> Option<Value> {
        let mut results = Vec::new();
        let finish = |this: &mut Self, result: Option<Value>, results: &mut Vec<Arrival>| {
            results.extend(this.is_live.then(|| this.depart(result.into_iter().collect())));
        };
        let mut seen = if guards.is_empty() { Seen::default() } else { self.seen(site.arguments[0], site.frame) };
        let is_measured = !seen.is_empty();
        let with_share = |share: f32| Site { heat: site.heat * if is_measured { share } else { 1.0 }, ..site };
        for &(test, target) in guards {
            let (share, from) = (self.take_passing(&mut seen, test), self.writer.block);
            let condition = self.compute(test, &site.arguments[..1], Kind::Int);
            self.is_unsettled |= self.truth(condition).is_none();
            let mut missed = Vec::new();
            self.branch(condition, |this, holds| {
                this.weigh_side(from, is_measured.then(|| if holds { share } else { seen.total() }));
                let result = if holds { this.call_directly(target, with_share(share)) } else { None };
                finish(this, result, if holds { &mut results } else { &mut missed });
            });
            if self.join(missed).is_none() {
                break;
            }
        }
        if self.is_live {
            let result = last(self, with_share(seen.total()));
            finish(self, result, &mut results);
        }
        self.join(results)?.first().copied()
    }
}
