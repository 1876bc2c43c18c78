//! Verification by type inference (JVMS 4.10.2), for class files that have no stack maps.
//!
//! Frames are kept only where paths can meet, and grow more general until nothing changes. A frame inside subroutines
//! also knows which locals each has written, so that `ret` can give its callers their other locals back (4.10.2.5).

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use noak::reader::attributes::RawInstruction as Raw;

use super::body::{Body, KEEPING};
use super::frame::Frame;
use super::rules::Exit;
use super::types::Type;
use super::{Verdict, reject, require};
use crate::model::link::jsr_offset;
use crate::model::{Instruction, opcodes};

#[derive(Clone)]
struct State {
    frame: Frame,
    /// The subroutines that every path here is inside, outermost first, each with the locals written since its entry.
    subroutines: Vec<(u32, FixedBitSet)>,
}

impl State {
    fn size(&self) -> usize {
        self.frame.size() + self.subroutines.iter().map(|(_, written)| 1 + written.len() / 64).sum::<usize>()
    }
}

#[derive(Default)]
struct Subroutine {
    /// The state before each `jsr` to it, by the index after that.
    callers: BTreeMap<u32, State>,
    /// The state at each of its `ret`s.
    returns: BTreeMap<u32, State>,
}

struct Inference<'b, 'p> {
    body: &'b mut Body<'p>,
    meetings: BTreeSet<u32>,
    states: BTreeMap<u32, State>,
    pending: BTreeSet<u32>,
    subroutines: BTreeMap<u32, Subroutine>,
}

pub fn infer(body: &mut Body) -> Verdict {
    let mut meetings: BTreeSet<u32> = body.handlers.iter().map(|handler| handler.target).collect();
    // Even code that never runs may jump only to instructions.
    for (index, raw) in body.instructions.clone().iter() {
        body.index = *index;
        for target in body.targets(raw)? {
            body.place_of(target)?;
            meetings.insert(target);
        }
    }
    let entry = State { frame: body.entry_frame()?, subroutines: Vec::new() };
    let (states, pending, subroutines) = Default::default();
    let mut inference = Inference { body, meetings, states, pending, subroutines };
    inference.arrive(0, &entry)?;
    while let Some(start) = inference.pending.pop_first() {
        inference.run_from(start)?;
    }
    Ok(())
}

impl Inference<'_, '_> {
    /// Steps through the instructions until control leaves, or comes to a place where paths meet.
    fn run_from(&mut self, start: u32) -> Verdict {
        let (mut state, instructions) = (self.states[&start].clone(), self.body.instructions.clone());
        for (place, (index, raw)) in instructions.iter().enumerate().skip(self.body.place_of(start)?) {
            if *index != start && self.meetings.contains(index) {
                return self.arrive(*index, &state);
            }
            self.body.index = *index;
            self.throw_from(&state)?;
            let before = (!state.subroutines.is_empty() || jsr_offset(raw).is_some()).then(|| state.clone());
            let exit = self.body.step(raw, &mut state.frame)?;
            if let Some(before) = &before {
                self.body.spend(state.size())?;
                note_writes(raw, &before.frame, &mut state);
            }
            match (exit, before) {
                (Exit::Jumps { goes_on }, _) => {
                    self.body.targets(raw)?.into_iter().try_for_each(|target| self.arrive(target, &state))?;
                    if !goes_on {
                        return Ok(());
                    }
                }
                (Exit::Enters(subroutine), Some(before)) => {
                    let next = instructions.get(place + 1).map_or(u32::MAX, |next| next.0);
                    return self.enter(subroutine, next, before, state);
                }
                (Exit::Leaves(subroutine), Some(_)) => return self.leave(subroutine, state),
                _ => return reject("Illegal return from a subroutine"),
            }
        }
        reject("Control flow falls through the end of the code")
    }

    fn throw_from(&mut self, state: &State) -> Verdict {
        let (handlers, index) = (self.body.handlers.clone(), self.body.index);
        self.body.spend(1 + handlers.len())?;
        handlers.iter().filter(|handler| handler.covered.contains(&index)).try_for_each(|handler| {
            require(self.body.code.max_stack() > 0, "Operand stack overflow")?;
            let frame = state.frame.catching(handler.exception);
            self.arrive(handler.target, &State { frame, subroutines: state.subroutines.clone() })
        })
    }

    fn enter(&mut self, subroutine: u32, next: u32, before: State, mut inside: State) -> Verdict {
        require(inside.subroutines.iter().all(|active| active.0 != subroutine), "A subroutine calls itself")?;
        inside.subroutines.push((subroutine, FixedBitSet::new()));
        self.arrive(subroutine, &inside)?;
        self.body.spend(KEEPING * before.size())?;
        let known = self.subroutines.entry(subroutine).or_default();
        let returns: Vec<State> =
            known.returns.values().map(|at_return| returned(subroutine, &before, at_return)).collect();
        known.callers.insert(next, before);
        returns.iter().try_for_each(|state| self.arrive(next, state))
    }

    fn leave(&mut self, subroutine: u32, state: State) -> Verdict {
        require(state.subroutines.iter().any(|active| active.0 == subroutine), "Illegal return from a subroutine")?;
        self.body.spend(KEEPING * state.size())?;
        let known = self.subroutines.entry(subroutine).or_default();
        let returns: Vec<_> =
            known.callers.iter().map(|(&next, before)| (next, returned(subroutine, before, &state))).collect();
        known.returns.insert(self.body.index, state);
        returns.iter().try_for_each(|(next, state)| self.arrive(*next, state))
    }

    fn arrive(&mut self, index: u32, state: &State) -> Verdict {
        self.body.place_of(index)?;
        let Some(known) = self.states.get_mut(&index) else {
            self.states.insert(index, state.clone());
            self.pending.insert(index);
            return self.body.spend(KEEPING * state.size());
        };
        self.body.spend(state.size())?;
        if merge(known, state, self.body)? {
            self.pending.insert(index);
        }
        Ok(())
    }
}

/// Storing a value of the same type counts too, and so does initialising an object that a local holds.
fn note_writes(raw: &Raw, before: &Frame, state: &mut State) {
    let stored = match opcodes::translate(raw, |_| 0) {
        Some(Instruction::Store(kind, local)) => usize::from(local)..usize::from(local) + kind.slots(),
        _ => 0..0,
    };
    let frame = &state.frame;
    for local in
        (0..frame.locals.len()).filter(|&local| stored.contains(&local) || frame.local(local) != before.local(local))
    {
        state.subroutines.iter_mut().for_each(|(_, written)| written.grow_and_insert(local));
    }
}

/// The state after a `jsr`, from those before it and at a `ret`.
fn returned(subroutine: u32, before: &State, at_return: &State) -> State {
    let written = at_return.subroutines.iter().find(|active| active.0 == subroutine).map(|active| &active.1);
    let written = written.cloned().unwrap_or_default();
    let count = before.frame.locals.len().max(at_return.frame.locals.len());
    let locals = (0..count).map(|local| match before.frame.local(local) {
        _ if written.contains(local) => at_return.frame.local(local),
        // The subroutine may have initialised the object, or made another, through a copy that its frames lost.
        made @ Type::Uninitialized(_) if at_return.frame.local(local) != made => Type::Top,
        kept => kept,
    });
    let mut subroutines = before.subroutines.clone();
    subroutines.iter_mut().for_each(|(_, outer)| outer.union_with(&written));
    State { frame: Frame { locals: Rc::new(locals.collect()), ..at_return.frame.clone() }, subroutines }
}

/// Answers whether `known` has changed.
fn merge(known: &mut State, other: &State, body: &Body) -> Verdict<bool> {
    let (frame, theirs) = (&mut known.frame, &other.frame);
    require(frame.stack.len() == theirs.stack.len(), "Inconsistent stack height")?;
    let mut changed = theirs.is_this_uninitialized && !std::mem::replace(&mut frame.is_this_uninitialized, true);
    for (slot, &their) in frame.stack.iter_mut().zip(&theirs.stack) {
        let merged = slot.merged(their, body.program);
        require(merged != Type::Top, "Mismatched stack types")?;
        changed |= std::mem::replace(slot, merged) != merged;
    }
    for local in 0..frame.locals.len() {
        let merged = frame.local(local).merged(theirs.local(local), body.program);
        if merged != frame.local(local) {
            (Rc::make_mut(&mut frame.locals)[local], changed) = (merged, true);
        }
    }
    known.subroutines.retain_mut(|(subroutine, written)| {
        let theirs = other.subroutines.iter().find(|active| active.0 == *subroutine);
        changed |= theirs.is_none_or(|(_, theirs)| !theirs.is_subset(written));
        theirs.map(|(_, theirs)| written.union_with(theirs)).is_some()
    });
    Ok(changed)
}
