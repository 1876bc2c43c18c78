//! Verification by type checking (JVMS 4.10.1): one pass, against the frames in the `StackMapTable` (JVMS 4.7.4).

use std::rc::Rc;

use noak::reader::attributes::RawInstruction as Raw;

use super::body::{Body, KEEPING};
use super::frame::{Frame, mismatch};
use super::rules::Exit;
use super::types::Type;
use super::{Verdict, reject, require};
use crate::model::Kind;
use crate::model::classfile::malformed;

/// In ascending order of bytecode index.
type Maps = Vec<(u32, Frame)>;

pub fn check(body: &mut Body) -> Verdict {
    let entry = body.entry_frame()?;
    let maps = read_table(body, &entry)?;
    let mut upcoming = maps.iter().peekable();
    let mut handlers = Handlers { latest: entry.clone(), passed: vec![false; body.handlers.len()] };
    // There is none after an instruction from which control does not go on.
    let mut current = Some(entry);
    for (index, raw) in body.instructions.clone().iter() {
        body.index = *index;
        if let Some((_, map)) = upcoming.next_if(|map| map.0 == *index) {
            current.iter().try_for_each(|frame| check_assignable(body, frame, map))?;
            current = Some(map.clone());
        }
        let Some(frame) = &mut current else { return reject("Expecting a stack map frame") };
        handlers.check(body, frame, &maps)?;
        let was_uninitialized = frame.is_this_uninitialized;
        let Exit::Jumps { goes_on } = body.step(raw, frame)? else { return reject("Bad instruction: jsr or ret") };
        // A constructor that throws leaves its object in a state that no handler may rely on.
        if matches!(raw, Raw::InvokeSpecial { .. }) {
            let after = Frame { is_this_uninitialized: was_uninitialized, ..frame.catching(Type::Top) };
            handlers.check(body, &after, &maps)?;
        }
        body.targets(raw)?.into_iter().try_for_each(|target| check_assignable(body, frame, map_at(&maps, target)?))?;
        current = current.filter(|_| goes_on);
    }
    require(current.is_none(), "Control flow falls through the end of the code")
}

fn map_at(maps: &Maps, index: u32) -> Verdict<&Frame> {
    let place = maps.binary_search_by_key(&index, |map| map.0);
    place.map(|place| &maps[place].1).or_else(|_| reject(format!("Expecting a stack map frame at {index}")))
}

/// Most instructions leave the locals alone, and so need no new check against their handlers.
struct Handlers {
    latest: Frame,
    /// For each handler, whether the latest frame has passed.
    passed: Vec<bool>,
}

impl Handlers {
    fn check(&mut self, body: &mut Body, frame: &Frame, maps: &Maps) -> Verdict {
        if self.passed.is_empty() {
            return Ok(());
        }
        body.spend(self.passed.len())?;
        let has_same_this = self.latest.is_this_uninitialized == frame.is_this_uninitialized;
        if !(has_same_this && Rc::ptr_eq(&self.latest.locals, &frame.locals)) {
            self.latest = frame.clone();
            self.passed.fill(false);
        }
        for (handler, passed) in body.handlers.clone().iter().zip(&mut self.passed) {
            if handler.covered.contains(&body.index) && !std::mem::replace(passed, true) {
                check_assignable(body, &frame.catching(handler.exception), map_at(maps, handler.target)?)?;
            }
        }
        Ok(())
    }
}

fn check_assignable(body: &mut Body, frame: &Frame, map: &Frame) -> Verdict {
    body.spend(map.size())?;
    require(frame.stack.len() == map.stack.len(), "The stack's height differs from that of a stack map frame")?;
    require(
        map.is_this_uninitialized || !frame.is_this_uninitialized,
        "A stack map frame takes `this` for initialised",
    )?;
    let locals = map.locals.iter().enumerate().map(|(index, &wanted)| (frame.local(index), wanted));
    for (found, wanted) in locals.chain(frame.stack.iter().copied().zip(map.stack.iter().copied())) {
        if !found.is_assignable_to(wanted, body.program)? {
            return mismatch(found, format_args!("a stack map frame's {wanted}"));
        }
    }
    Ok(())
}

fn read_table(body: &mut Body, entry: &Frame) -> Verdict<Maps> {
    let Some(bytes) = body.file.attribute(&body.code.attributes(), "StackMapTable") else { return Ok(Maps::new()) };
    let (mut reader, mut maps) = (Reader(bytes), Maps::new());
    for _ in 0..reader.number()? {
        let (start, previous) = maps.last().map_or((0, entry), |(index, frame)| (index + 1, frame));
        let (distance, frame) = reader.frame(body, previous)?;
        let is_shared = Rc::ptr_eq(&frame.locals, &previous.locals);
        body.spend(KEEPING * if is_shared { frame.stack.len() } else { frame.size() })?;
        if frame.locals.len() > body.code.max_locals().into() || frame.stack.len() > body.code.max_stack().into() {
            return Err(malformed("A stack map frame is too large"));
        }
        body.place_of(start + u32::from(distance))?;
        maps.push((start + u32::from(distance), frame));
    }
    if reader.0.is_empty() { Ok(maps) } else { Err(malformed("The StackMapTable is too long")) }
}

/// noak's reader of this attribute gives no way to tell that bytes are left over.
struct Reader(&'static [u8]);

impl Reader {
    fn byte(&mut self) -> Verdict<u8> {
        self.0.split_off_first().copied().ok_or_else(|| malformed("The StackMapTable is cut short"))
    }

    fn number(&mut self) -> Verdict<u16> {
        Ok(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    /// Gives the frame, and how far it lies past the first index that it could have.
    fn frame(&mut self, body: &Body, previous: &Frame) -> Verdict<(u16, Frame)> {
        let tag = self.byte()?;
        let distance = match tag {
            ..128 => u16::from(tag % 64),
            128..247 => return Err(malformed("A stack map frame has a reserved type")),
            247.. => self.number()?,
        };
        let (mut locals, mut stack) = (previous.locals.clone(), Vec::new());
        match tag {
            64..128 | 247 => stack = self.slots(body, 1)?,
            248..=250 => (tag..251).try_for_each(|_| chop(Rc::make_mut(&mut locals)))?,
            252..=254 => Rc::make_mut(&mut locals).extend(self.slots(body, (tag - 251).into())?),
            255 => {
                locals = self.number().and_then(|count| self.slots(body, count))?.into();
                stack = self.number().and_then(|count| self.slots(body, count))?;
            }
            _ => {}
        }
        let is_this_uninitialized = match tag {
            ..128 | 247 | 251 => previous.is_this_uninitialized,
            _ => locals.contains(&Type::UninitializedThis),
        } || stack.contains(&Type::UninitializedThis);
        Ok((distance, Frame { locals, stack, is_this_uninitialized }))
    }

    fn slots(&mut self, body: &Body, count: u16) -> Verdict<Vec<Type>> {
        let mut slots = Vec::new();
        for _ in 0..count {
            slots.extend(self.value(body)?.slots());
        }
        Ok(slots)
    }

    fn value(&mut self, body: &Body) -> Verdict<Type> {
        Ok(match self.byte()? {
            0 => Type::Top,
            tag @ 1..=4 => Type::Number([Kind::Int, Kind::Float, Kind::Double, Kind::Long][usize::from(tag) - 1]),
            5 => Type::Null,
            6 => Type::UninitializedThis,
            7 => Type::named(body.file.class_name(self.number()?)?)?,
            8 => {
                let index = self.number()?.into();
                let is_new =
                    body.place_of(index).is_ok_and(|place| matches!(body.instructions[place].1, Raw::New { .. }));
                is_new
                    .then_some(Type::Uninitialized(index))
                    .ok_or_else(|| malformed("A stack map frame names no `new`"))?
            }
            _ => return Err(malformed("A stack map frame has an unknown type of value")),
        })
    }
}

fn chop(locals: &mut Vec<Type>) -> Verdict {
    locals.pop_if(|last| *last == Type::Half);
    locals.pop().map(drop).ok_or_else(|| malformed("A stack map frame drops locals that are not there"))
}
