//! The messages of the `NullPointerException`s that instructions throw (JEP 358), worded as HotSpot words them.
//!
//! A data-flow pass finds which instruction made each value on the operand stack. The null is then described by the
//! expression that those instructions spell, with names taken from the class file as the program wrote them.

use std::fmt::Write;

use noak::reader::attributes::AttributeContent;

use super::assembler::argument_slots;
use super::classfile::{MemberRef, RawCode, words};
use super::{BasicType, Code, Constant, Flags, Instruction, Method, MethodId, Pc, Program, Signature, source_name};

/// How many steps of an expression are shown.
const DEPTH: usize = 5;
const GETSTATIC: u8 = 0xB2;
const INVOKEVIRTUAL: u8 = 0xB6;
const INVOKEINTERFACE: u8 = 0xB9;
/// Where the instructions start in a `Code` attribute.
const CODE_OFFSET: usize = 8;

/// A message in two parts, each of which recurs far more often than the whole.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct NullMessage {
    /// `Cannot read field "x"`
    pub action: String,
    /// ` because "this.y" is null`, or nothing.
    pub cause: String,
}

/// What is known before an instruction runs.
#[derive(Clone, PartialEq)]
struct State {
    /// For each slot, the instruction that filled it, if that is the same on all paths.
    sources: Vec<Option<Pc>>,
    /// A bit for each of the first locals that may have been assigned.
    assigned: u64,
}

pub struct NullMessages<'p> {
    program: &'p Program,
    method: &'p Method,
    raw: &'p RawCode,
    code: &'p Code,
    states: Vec<Option<State>>,
}

impl<'p> NullMessages<'p> {
    /// `None` for a method whose code the JVM would not have run.
    pub fn of(program: &'p Program, method: MethodId) -> Option<NullMessages<'p>> {
        let method = program.method(method);
        let raw = method.raw_code.as_ref().filter(|_| !method.flags.intersects(Flags::FROM_SHIM | Flags::HIDDEN))?;
        // An intrinsic has not been linked, and to link it now would load classes on many threads.
        let code = method.code.get()?.as_ref()?;
        Some(NullMessages { program, method, raw, code, states: trace_sources(program, code) })
    }

    pub fn at(&self, bytecode_index: u16) -> Option<NullMessage> {
        let pc = self.code.positions.partition_point(|position| position.bytecode_index < bytecode_index) as Pc;
        let instruction = self.code.instructions.get(pc as usize)?;
        let action = match (self.member(pc), instruction) {
            (Some((GETSTATIC..INVOKEVIRTUAL, field)), _) => {
                let is_read = self.program.stack_effect(instruction).1 != 0;
                format!("{} field \"{}\"", if is_read { "read" } else { "assign" }, field.name)
            }
            (Some((_, method)), _) if method.name != "<init>" => format!("invoke \"{}\"", describe_method(method)?),
            (_, Instruction::ArrayLoad(element)) => format!("load from {} array", describe_element(*element)),
            (_, Instruction::ArrayStore(element)) => format!("store to {} array", describe_element(*element)),
            (_, Instruction::ArrayLength) => "read the array length".to_owned(),
            (_, Instruction::Throw) => "throw exception".to_owned(),
            (_, Instruction::MonitorEnter) => "enter synchronized block".to_owned(),
            (_, Instruction::MonitorExit) => "exit synchronized block".to_owned(),
            _ => return None,
        };
        // What must not be null is always the deepest operand.
        let slot = self.program.stack_effect(instruction).0.checked_sub(1)?;
        let is_result = self.source(pc, slot).and_then(|source| self.member(source)).is_some_and(is_call);
        let what = if is_result { "the return value of " } else { "" };
        let cause =
            self.expression(pc, slot, DEPTH).map(|expression| format!(" because {what}\"{expression}\" is null"));
        Some(NullMessage { action: format!("Cannot {action}"), cause: cause.unwrap_or_default() })
    }

    /// The opcode and the reference of a field access or a call, as the class file has them.
    fn member(&self, pc: Pc) -> Option<(u8, MemberRef)> {
        let index = usize::from(self.code.positions[pc as usize].bytecode_index);
        let (&opcode, operands) = self.raw.attribute.content().get(CODE_OFFSET + index..)?.split_first()?;
        let reference = words(operands).next().filter(|_| (GETSTATIC..=INVOKEINTERFACE).contains(&opcode))?;
        Some((opcode, self.raw.file.member_ref(reference).ok()?))
    }

    /// The instruction that made the value `slot` slots below the top before `pc`.
    fn source(&self, pc: Pc, slot: usize) -> Option<Pc> {
        *self.states[pc as usize].as_ref()?.sources.iter().rev().nth(slot)?
    }

    fn expression(&self, user: Pc, slot: usize, depth: usize) -> Option<String> {
        let pc = self.source(user, slot).filter(|_| depth > 0)?;
        Some(match (self.member(pc), self.code.instructions[pc as usize]) {
            (Some(member), _) if is_call(member) => describe_method(member.1)?,
            (Some((GETSTATIC, field)), _) => format!("{}.{}", describe_class(field.class), field.name),
            (Some((_, field)), _) => match self.expression(pc, 0, depth - 1) {
                Some(holder) => format!("{holder}.{}", field.name),
                None => field.name.to_owned(),
            },
            (_, Instruction::Load(_, local)) => self.describe_local(pc, local, self.states[user as usize].as_ref()?),
            (_, Instruction::Const(Constant::Null)) => "null".to_owned(),
            (_, Instruction::Const(Constant::Int(value))) => i16::try_from(value).ok()?.to_string(),
            (_, Instruction::ArrayLoad(BasicType::Int | BasicType::Ref)) => {
                let parts = [self.expression(pc, 1, depth - 1), self.expression(pc, 0, depth)];
                let [array, index] = parts.map(|part| part.unwrap_or_else(|| "...".to_owned()));
                format!("{array}[{index}]")
            }
            _ => return None,
        })
    }

    fn describe_local(&self, pc: Pc, local: u16, state: &State) -> String {
        if let Some(name) = self.local_name(self.code.positions[pc as usize].bytecode_index, local) {
            return name.to_owned();
        }
        let is_untouched = state.assigned.checked_shr(local.into()).is_some_and(|bits| bits & 1 == 0);
        let argument = argument_slots(self.method).iter().position(|&(_, slot)| slot == local).filter(|_| is_untouched);
        match argument.map(|number| number + usize::from(self.method.is_static())) {
            Some(0) => "this".to_owned(),
            Some(number) => format!("<parameter{number}>"),
            None => format!("<local{local}>"),
        }
    }

    fn local_name(&self, bytecode_index: u16, local: u16) -> Option<&'static str> {
        let file = self.raw.file;
        let Ok(AttributeContent::Code(body)) = self.raw.attribute.read_content(file.pool()) else { return None };
        let numbers: Vec<u16> = words(file.attribute(&body.attributes(), "LocalVariableTable")?).skip(1).collect();
        let &[.., name, _, _] = numbers.as_chunks::<5>().0.iter().find(|&&[start, length, _, _, slot]| {
            slot == local && bytecode_index.checked_sub(start).is_some_and(|offset| offset <= length)
        })?;
        file.utf8(name).ok()
    }
}

fn is_call((opcode, _): (u8, MemberRef)) -> bool {
    opcode >= INVOKEVIRTUAL
}

fn describe_element(element: BasicType) -> &'static str {
    match element {
        BasicType::Ref => "object",
        BasicType::Byte | BasicType::Boolean => "byte/boolean",
        other => other.keyword(),
    }
}

fn describe_class(name: &str) -> String {
    match name {
        "java/lang/Object" | "java/lang/String" => name["java/lang/".len()..].to_owned(),
        _ => name.replace('/', "."),
    }
}

fn describe_method(method: MemberRef) -> Option<String> {
    let mut text = format!("{}.{}(", describe_class(method.class), method.name);
    for (number, parameter) in Signature::parse(method.descriptor)?.parameters.into_iter().enumerate() {
        let name = source_name(parameter);
        // Here it is a matter of prefixes, so `StringBuilder` loses its package too.
        let short =
            name.strip_prefix("java.lang.").filter(|rest| rest.starts_with("Object") || rest.starts_with("String"));
        write!(text, "{}{}", if number == 0 { "" } else { ", " }, short.unwrap_or(&name)).ok()?;
    }
    Some(text + ")")
}

/// The state before each instruction that can be reached.
fn trace_sources(program: &Program, code: &Code) -> Vec<Option<State>> {
    let mut states: Vec<Option<State>> = vec![None; code.instructions.len()];
    let handlers = code.handlers.iter().map(|handler| (handler.target, vec![None]));
    let mut work: Vec<_> =
        handlers.chain([(0, Vec::new())]).map(|(pc, sources)| (pc, State { sources, assigned: 0 })).collect();
    while let Some((pc, mut state)) = work.pop() {
        let Some(known) = states.get_mut(pc as usize) else { continue };
        if let Some(known) = known {
            state.assigned |= known.assigned;
            state.sources = known.sources.iter().zip(&state.sources).map(|(&a, &b)| a.filter(|_| a == b)).collect();
            if state == *known {
                continue;
            }
        }
        *known = Some(state.clone());

        let instruction = &code.instructions[pc as usize];
        let (taken, left) = program.stack_effect(instruction);
        let Some(base) = state.sources.len().checked_sub(taken) else { continue };
        match *instruction {
            Instruction::CheckCast(_) => {}
            Instruction::Swap => state.sources[base..].reverse(),
            Instruction::Dup { under, .. } => {
                let copied = state.sources[base + usize::from(under)..].to_vec();
                state.sources.splice(base..base, copied);
            }
            _ => drop(state.sources.splice(base.., std::iter::repeat_n(Some(pc), left))),
        }
        if let Instruction::Store(_, local) = *instruction {
            state.assigned |= 1u64.checked_shl(local.into()).unwrap_or(0);
        }
        work.extend(instruction.successors(pc).map(|next| (next, state.clone())));
    }
    states
}
