//! The decisions about one method's calls, with their reasons, and the script that they follow in a replay.
//!
//! A call is named by bytecode alone, so its name holds in any build of the same classes.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::ir::{FrameId, Graph};
use crate::model::{ClassId, MethodId, Program};

/// The queues of calls that wait, in the order in which they are drained.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Queue {
    General,
    Virtual,
    MethodHandle,
    Boxing,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Reason {
    Trivial,
    Forced,
    Pays { size: u32, limit: u32 },
    FewTargets,
    LikelyReceivers,
    Replayed,
    Waits(Queue),
    NoCode,
    Forbidden,
    NeverReturns,
    SeldomCalled,
    CompiledQuickly,
    TooLarge { size: u32, limit: u32 },
    TooDeep,
    Recursive,
    OverBudget,
    NotInReplay,
}

impl Reason {
    pub fn inlines(self) -> bool {
        matches!(self, Reason::Trivial | Reason::Forced | Reason::Pays { .. } | Reason::Replayed)
    }
}

impl Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match *self {
            Reason::Pays { size, limit } => return write!(out, "size {size} is within {limit}"),
            Reason::TooLarge { size, limit } => return write!(out, "size {size} is over {limit}"),
            Reason::Trivial => "no larger than its call",
            Reason::Forced => "marked to be inlined",
            Reason::FewTargets => "it has few targets",
            Reason::LikelyReceivers => "they are likely",
            Reason::Replayed => "the replay file says so",
            Reason::Waits(Queue::General) => "it waits for room in the caller",
            Reason::Waits(Queue::Virtual) => "it waits for the receiver's class",
            Reason::Waits(Queue::MethodHandle) => "it waits for a constant handle",
            Reason::Waits(Queue::Boxing) => "it waits for an unboxing",
            Reason::NoCode => "it has no code",
            Reason::Forbidden => "marked not to be inlined",
            Reason::NeverReturns => "it never returns",
            Reason::SeldomCalled => "it is seldom called",
            Reason::CompiledQuickly => "the caller is compiled for size",
            Reason::TooDeep => "too deep",
            Reason::Recursive => "recursive",
            Reason::OverBudget => "the caller is full",
            Reason::NotInReplay => "not in the replay file",
        })
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Answer {
    Keep,
    Inline,
    /// Tell all the targets of a virtual call apart by tests of the receiver.
    Split,
    /// Test for these classes first.
    Guess(Vec<String>),
}

/// A call: its bytecode index in the caller, and the method that it names.
pub(super) type Step = (u16, String);

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Decision {
    /// Zero while the method is first copied.
    pub round: u32,
    /// How many decisions about the same call came before it in that round. Several copies of a call share a name.
    pub repeat: u32,
    pub answer: Answer,
}

/// By the inlined calls that lead to a call, and then the call itself. So the order is that of a walk of the tree.
pub(super) type Tree<T> = BTreeMap<Vec<Step>, T>;

/// What a replay file says of one method.
#[derive(Clone, Default, PartialEq, Debug)]
pub(super) struct Script {
    pub late_rounds: u32,
    pub calls: Tree<Vec<Decision>>,
}

#[derive(Clone, Default)]
struct Entry {
    label: String,
    line: u16,
    decisions: Vec<(Decision, Reason, f32)>,
}

/// A call that is about to be decided.
pub struct Question {
    path: Vec<Step>,
    repeat: u32,
}

#[derive(Clone, Default)]
pub struct Journal {
    round: u32,
    late_rounds: u32,
    calls: Tree<Entry>,
    /// The part of the replay that is still to be followed.
    script: Option<Script>,
}

/// A name that fits on one line.
fn printable(name: &str) -> String {
    name.escape_debug().to_string()
}

impl Journal {
    pub(super) fn following(script: Script) -> Journal {
        Journal { script: Some(script), ..Journal::default() }
    }

    pub fn method_name(program: &Program, method: MethodId) -> String {
        printable(&program.method_key(method))
    }

    pub fn class_name(program: &Program, class: ClassId) -> String {
        printable(program.class(class).name)
    }

    /// Comes after each rewrite that may inline.
    pub fn end_round(&mut self) {
        self.round += 1;
    }

    pub(super) fn set_late_rounds(&mut self, rounds: u32) {
        self.late_rounds = rounds;
    }

    pub(super) fn scripted_late_rounds(&self) -> Option<u32> {
        self.script.as_ref().map(|script| script.late_rounds)
    }

    /// Names a call of the method from this frame.
    pub fn ask(&mut self, program: &Program, graph: &Graph, frame: FrameId, method: MethodId) -> Question {
        let frame = graph.frames[frame];
        let mut path = frame.caller.map_or(Vec::new(), |caller| self.ask(program, graph, caller, frame.method).path);
        path.push((frame.position.bytecode_index, Journal::method_name(program, method)));
        let entry = self.calls.entry(path.clone()).or_default();
        (entry.label, entry.line) = (printable(&program.method_label(method)), frame.position.line);
        let repeat = entry.decisions.iter().filter(|decision| decision.0.round == self.round).count() as u32;
        Question { path, repeat }
    }

    /// In a replay, the answer to give, of those that fit. One that has missed its round is given as soon as it can be.
    pub fn scripted(&mut self, question: &Question, fits: impl Fn(&Answer) -> bool) -> Option<Answer> {
        let is_due = |it: &Decision| it.round < self.round || (it.round, it.repeat) == (self.round, question.repeat);
        let answer = self.script.as_mut()?.calls.get_mut(&question.path).and_then(|decisions| {
            let index = decisions.iter().position(|decision| is_due(decision) && fits(&decision.answer))?;
            Some(decisions.remove(index).answer)
        });
        Some(answer.unwrap_or(Answer::Keep))
    }

    pub fn record(&mut self, question: Question, answer: Answer, reason: Reason, heat: f32) {
        let decision = Decision { round: self.round, repeat: question.repeat, answer };
        self.calls.entry(question.path).or_default().decisions.push((decision, reason, heat));
    }

    /// What a replay must be told, to decide the same.
    pub(super) fn to_script(&self) -> Script {
        let positive = |entry: &Entry| -> Vec<Decision> {
            entry.decisions.iter().map(|it| it.0.clone()).filter(|it| it.answer != Answer::Keep).collect()
        };
        let calls = self.calls.iter().map(|(path, entry)| (path.clone(), positive(entry)));
        Script { late_rounds: self.late_rounds, calls: calls.filter(|call| !call.1.is_empty()).collect() }
    }

    /// How many of the script's decisions have been followed.
    pub fn followed(&self) -> usize {
        self.calls.values().flat_map(|entry| &entry.decisions).filter(|it| it.1 == Reason::Replayed).count()
    }
}

/// The tree of calls. Each shows what was done with it, and why not if it was left.
impl Display for Journal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (path, entry) in &self.calls {
            let place = if entry.line == 0 { String::new() } else { format!("line {} ", entry.line) };
            write!(out, "{:indent$}{place}{}", "", entry.label, indent = 2 * path.len())?;
            let mut previous = None;
            for (decision, reason, heat) in &entry.decisions {
                // Each round asks again about the calls that are left.
                let separator = match previous.replace((&decision.answer, reason)) {
                    Some(earlier) if earlier == (&decision.answer, reason) => continue,
                    Some(_) => "; then",
                    None => ":",
                };
                let action = match &decision.answer {
                    Answer::Keep => "not inlined".to_owned(),
                    Answer::Inline if decision.round == 0 => "inlined".to_owned(),
                    Answer::Inline => "inlined late".to_owned(),
                    Answer::Split => "split by receiver".to_owned(),
                    Answer::Guess(classes) => format!("tested for {}", classes.join(" and ").replace('/', ".")),
                };
                write!(out, "{separator} {action}, {reason} (heat {heat:.1})")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
