//! Class initialisation, in transactions.
//!
//! An initialiser that triggers another runs that one as a nested transaction, which commits or is refused on its own.
//! If the inner one needs a class that an outer one is still initialising, they form a cycle, and the transactions in
//! between merge into one.
//!
//! Invariant: only the innermost transaction has written to older objects. So a nested one never sees an object that
//! may yet be rolled back. A transaction that has written and then triggers a class is rolled back, and tried again
//! once that class is settled. If that class turns out to need the first, all starts again with both in one
//! transaction, so that a cycle always runs in the order of JVMS 5.5.

use std::fmt::Write;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::heap::{Heap, Owner};
use super::interpreter::{Activation, Outcome, Stop, Vm};
use super::machine::Machine;
use crate::model::{BasicType, ClassId, Constant, MethodId, ObjectId, Program, Shape};

/// About this many instructions.
const STEP_BUDGET: u64 = 30_000_000;
const ALLOCATION_BUDGET: u64 = 64 << 20;
const DEEPEST_CALL: usize = 2_000;
/// Of initialisers and natives that call Java, which take Rust stack.
const DEEPEST_NESTING: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Status {
    #[default]
    Untried,
    InProgress(Owner),
    Initialized,
    Deferred,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Checked,
    /// The shim's own build-time code: it may use any object, has no budget, and is never rolled back.
    Trusted,
}

pub struct Transaction {
    pub owner: Owner,
    pub trust: Trust,
    /// The classes that it initialises.
    pub classes: Vec<ClassId>,
    pub made: Vec<ObjectId>,
    steps: u64,
    allocated: u64,
}

/// A write to an older object.
pub struct Undo {
    pub object: ObjectId,
    pub offset: u32,
    pub ty: BasicType,
    pub previous: Constant,
}

#[derive(Default)]
pub struct Transactions {
    /// Innermost last.
    open: Vec<Transaction>,
    pub undo: Vec<Undo>,
    /// Each class that was rolled back, and the class that it waits for.
    waiting: Vec<(ClassId, ClassId)>,
    /// Classes that cannot go first, because they need the class that triggers them.
    in_cycles: FxHashSet<ClassId>,
    /// Classes of the JDK whose cycle failed when it was entered through them.
    bad_entries: FxHashSet<ClassId>,
    /// What the `Stop::Aborted` in flight means.
    abort: Option<Abort>,
    last_trace: Option<(ObjectId, Vec<Activation>)>,
    count: u32,
    nesting: usize,
}

enum Abort {
    Refused(Refusal),
    /// Roll back, settle this class, and try again.
    First(ClassId),
    /// Roll back every open transaction, and start again.
    Restart,
}

#[derive(Clone)]
pub struct Refusal {
    /// Completes "the initialiser ...".
    what: String,
    threw: bool,
    /// The deferred class that it needed.
    needs: Option<ClassId>,
    /// Innermost first, as far as the initialiser.
    stack: Vec<Activation>,
}

impl Refusal {
    fn new(what: String) -> Refusal {
        Refusal { what, threw: false, needs: None, stack: Vec::new() }
    }

    /// The reason with its stack, and those of the classes behind it.
    pub fn explain(&self, program: &Program, all: &IndexMap<ClassId, Refusal, FxBuildHasher>) -> String {
        let mut text = String::new();
        for refusal in std::iter::successors(Some(self), |refusal| all.get(&refusal.needs?)) {
            text += if text.is_empty() { "" } else { "\n  which " };
            text += &refusal.what;
            for activation in &refusal.stack {
                let method = program.method(activation.method);
                let _ = write!(text, "\n    at {}.{}", program.class(method.holder).binary_name(), method.name);
                let position = program.code(method.id).and_then(|code| code.positions.get(activation.pc as usize));
                if let Some(position) = position.filter(|position| position.line != 0) {
                    let _ = write!(text, ":{}", position.line);
                }
            }
        }
        text
    }
}

enum Attempt {
    Committed(Constant),
    /// With the classes that it was initialising.
    Refused(Refusal, Vec<ClassId>),
    /// It was rolled back, for this class to go first.
    Yielded(ClassId),
    /// It was rolled back, and those around it must be too.
    Restarted,
    /// It became part of an outer transaction, whose fate it shares.
    Merged(Outcome<Constant>),
}

impl Transactions {
    fn is_checking(&self) -> bool {
        self.open.last().is_some_and(|transaction| transaction.trust == Trust::Checked)
    }

    #[inline]
    pub fn current(&self) -> &Transaction {
        self.open.last().expect("Java code runs inside a transaction")
    }

    #[inline]
    fn current_mut(&mut self) -> &mut Transaction {
        self.open.last_mut().expect("Java code runs inside a transaction")
    }
}

impl Machine<'_> {
    /// Gives up on the transaction. `what` completes "the initialiser ...".
    #[cold]
    pub fn refuse(&mut self, what: impl Into<String>) -> Stop {
        self.refuse_for(what.into(), None)
    }

    fn refuse_for(&mut self, what: String, needs: Option<ClassId>) -> Stop {
        let stack = self.stack();
        self.transactions.abort = Some(Abort::Refused(Refusal { what, threw: false, needs, stack }));
        Stop::Aborted
    }

    fn stack(&self) -> Vec<Activation> {
        let initializer = self.activations.iter().rposition(|at| self.program.method(at.method).name == "<clinit>");
        self.activations[initializer.unwrap_or(0)..].iter().rev().take(32).copied().collect()
    }

    /// Notes where a throwable is made, in case it ends the transaction.
    pub fn note_trace(&mut self, throwable: ObjectId) {
        let mut stack = self.stack();
        let inside =
            stack.iter().take_while(|at| matches!(self.program.method(at.method).name, "<init>" | "fillInStackTrace"));
        stack.drain(..inside.count());
        self.transactions.last_trace = Some((throwable, stack));
    }

    #[inline]
    pub fn spend_steps(&mut self, steps: u64) -> Outcome<()> {
        let transaction = self.transactions.current_mut();
        transaction.steps += steps;
        if transaction.steps > STEP_BUDGET && transaction.trust == Trust::Checked {
            return Err(self.refuse("runs for too long"));
        }
        if self.activations.len() > DEEPEST_CALL {
            return Err(self.refuse("recurses too deeply"));
        }
        Ok(())
    }

    /// Adds an object of about `size` bytes to the transaction.
    #[inline]
    pub fn allocate(&mut self, size: u64, add: impl FnOnce(&mut Heap, Owner) -> ObjectId) -> Outcome<ObjectId> {
        let transaction = self.transactions.current_mut();
        transaction.allocated += size + size_of::<super::heap::Object>() as u64;
        if transaction.allocated > ALLOCATION_BUDGET && transaction.trust == Trust::Checked {
            return Err(self.refuse("allocates too much"));
        }
        let object = add(&mut self.heap, transaction.owner);
        transaction.made.push(object);
        Ok(object)
    }

    /// Runs something that takes Rust stack.
    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.transactions.nesting >= DEEPEST_NESTING && !self.transactions.open.is_empty() {
            return Err(self.refuse("nests too many initialisers"));
        }
        self.transactions.nesting += 1;
        let result = run(self);
        self.transactions.nesting -= 1;
        result
    }

    /// Makes a call in a transaction of its own. None may be open.
    pub fn evaluate(&mut self, method: MethodId, arguments: &[Constant], trust: Trust) -> Result<Constant, Refusal> {
        loop {
            match self.attempt(trust, |machine| machine.call(method, arguments)) {
                Attempt::Committed(result) => return Ok(result),
                Attempt::Refused(refusal, _) => return Err(refusal),
                Attempt::Yielded(first) => self.settle(first).expect("there is no outer transaction to abort"),
                Attempt::Restarted => {}
                Attempt::Merged(_) => unreachable!("there is no outer transaction to merge with"),
            }
        }
    }

    /// JVMS 5.5, for a class that is not initialised yet.
    pub fn trigger(&mut self, class: ClassId) -> Outcome<()> {
        self.settle(class)?;
        if self.classes[class].status == Status::Deferred {
            return Err(self.refuse_to_need(class));
        }
        Ok(())
    }

    fn refuse_to_need(&mut self, class: ClassId) -> Stop {
        self.refuse_for(format!("needs `{}`", self.program.class(class).binary_name()), Some(class))
    }

    /// Leaves the class initialised, deferred, or part of the innermost transaction. An error aborts that transaction.
    fn settle(&mut self, id: ClassId) -> Outcome<()> {
        let class = self.program.class(id);
        loop {
            match self.classes[id].status {
                Status::Initialized | Status::Deferred => return Ok(()),
                Status::InProgress(owner) => {
                    self.merge_into(owner);
                    return Ok(());
                }
                Status::Untried if class.shape != Shape::Instance => self.mark_initialized(id),
                Status::Untried if self.program.check_verified(id).is_err() => {
                    self.defer(&[id], &Refusal::new("fails verification".to_owned()));
                }
                Status::Untried if class.initializer.is_none() => self.settle_without_initializer(id)?,
                Status::Untried if self.transactions.waiting.iter().any(|waiter| waiter.0 == id) => {
                    let Transactions { waiting, in_cycles, abort, .. } = &mut self.transactions;
                    in_cycles.extend(waiting.iter().skip_while(|waiter| waiter.0 != id).map(|waiter| waiter.1));
                    *abort = Some(Abort::Restart);
                    return Err(Stop::Aborted);
                }
                Status::Untried if self.transactions.in_cycles.contains(&id) && self.transactions.is_checking() => {
                    self.nested(|machine| machine.run_initializer(id))?;
                }
                Status::Untried if !self.transactions.undo.is_empty() => {
                    self.transactions.abort = Some(Abort::First(id));
                    return Err(Stop::Aborted);
                }
                Status::Untried => self.nested(|machine| machine.try_initializer(id))?,
            }
        }
    }

    /// Such a class needs no transaction, and makes no cycle: it is initialised as soon as its supertypes are.
    fn settle_without_initializer(&mut self, class: ClassId) -> Outcome<()> {
        let supertypes = self.program.initialized_before(class);
        for &supertype in &supertypes {
            self.settle(supertype)?;
            if self.classes[supertype].status == Status::Deferred {
                let what = format!("is a subtype of `{}`", self.program.class(supertype).binary_name());
                self.defer(&[class], &Refusal { needs: Some(supertype), ..Refusal::new(what) });
                return Ok(());
            }
        }
        if self.classes[class].status == Status::Untried {
            match supertypes.iter().all(|&supertype| self.classes[supertype].status == Status::Initialized) {
                true => self.mark_initialized(class),
                false => self.join(class),
            }
        }
        Ok(())
    }

    fn try_initializer(&mut self, class: ClassId) -> Outcome<()> {
        match self.attempt(Trust::Checked, |machine| machine.run_initializer(class)) {
            Attempt::Committed(_) => Ok(()),
            Attempt::Refused(refusal, classes) => match self.other_entry(&refusal, &classes) {
                Some(other) => self.settle(other),
                None => {
                    self.defer(&classes, &refusal);
                    Ok(())
                }
            },
            Attempt::Yielded(first) => {
                self.transactions.waiting.push((class, first));
                let settled = self.settle(first);
                self.transactions.waiting.pop();
                match self.transactions.abort {
                    Some(Abort::Restart) if settled.is_err() => self.restart(),
                    _ => settled,
                }
            }
            Attempt::Restarted => self.restart(),
            Attempt::Merged(outcome) => outcome.map(drop),
        }
    }

    /// Passes a restart on, until it reaches the outermost initialiser.
    fn restart(&mut self) -> Outcome<()> {
        let is_outermost = !self.transactions.is_checking() && self.transactions.waiting.is_empty();
        self.transactions.abort = (!is_outermost).then_some(Abort::Restart);
        if is_outermost { Ok(()) } else { Err(Stop::Aborted) }
    }

    /// A few cycles of the JDK work only when entered where the JDK's own code enters them, and the analysis
    /// asks in any order.
    fn other_entry(&mut self, refusal: &Refusal, cycle: &[ClassId]) -> Option<ClassId> {
        let classes = || cycle.iter().map(|&class| self.program.class(class));
        if !refusal.threw || !classes().all(|class| class.is_platform()) {
            return None;
        }
        let bad_entries = &mut self.transactions.bad_entries;
        bad_entries.insert(cycle[0]);
        classes().find(|class| class.initializer.is_some() && !bad_entries.contains(&class.id)).map(|class| class.id)
    }

    fn defer(&mut self, classes: &[ClassId], refusal: &Refusal) {
        for &class in classes {
            self.classes[class].status = Status::Deferred;
            self.refusals.insert(class, refusal.clone());
        }
    }

    fn join(&mut self, class: ClassId) {
        let transaction = self.transactions.current_mut();
        transaction.classes.push(class);
        self.classes[class].status = Status::InProgress(transaction.owner);
    }

    /// Runs the class's initialiser in the innermost transaction. Nothing may catch what it throws, since the class
    /// would have to stay in the failed state.
    fn run_initializer(&mut self, class: ClassId) -> Outcome<Constant> {
        self.join(class);
        self.program.initialized_before(class).into_iter().try_for_each(|supertype| self.initialize(supertype))?;
        let initializer = self.program.class(class).initializer.expect("only classes with one are run");
        let outcome = super::interpreter::call(self, initializer, &[]);
        self.refuse_if_thrown(outcome)
    }

    fn refuse_if_thrown(&mut self, outcome: Outcome<Constant>) -> Outcome<Constant> {
        let Err(Stop::Threw(exception)) = outcome else { return outcome };
        let class = self.program.class(self.heap.class_of(exception)).binary_name();
        let field = self.program.field(self.program.platform_field("java/lang/Throwable", "detailMessage"));
        let message = self.heap.reference(exception, field.offset).and_then(|message| self.heap.string(message));
        let what = format!("throws {class}{}", message.map(|text| format!(": {text}")).unwrap_or_default());
        let trace = self.transactions.last_trace.take().filter(|trace| trace.0 == exception);
        let stack = trace.map(|trace| trace.1).unwrap_or_default();
        self.transactions.abort = Some(Abort::Refused(Refusal { what, threw: true, needs: None, stack }));
        Err(Stop::Aborted)
    }

    fn merge_into(&mut self, owner: Owner) {
        while let Some(inner) = self.transactions.open.pop_if(|inner| inner.owner != owner) {
            let outer = self.transactions.current_mut();
            inner.made.iter().for_each(|&object| self.heap.objects[object].owner = outer.owner);
            inner.classes.iter().for_each(|&class| self.classes[class].status = Status::InProgress(outer.owner));
            outer.made.extend(inner.made);
            outer.classes.extend(inner.classes);
            outer.steps += inner.steps;
            outer.allocated += inner.allocated;
        }
    }

    fn attempt(&mut self, trust: Trust, run: impl FnOnce(&mut Self) -> Outcome<Constant>) -> Attempt {
        self.transactions.count += 1;
        let (owner, locks) = (Owner(self.transactions.count), self.locks.len());
        let (classes, made) = (Vec::new(), Vec::new());
        self.transactions.open.push(Transaction { owner, trust, classes, made, steps: 0, allocated: 0 });
        let outcome = run(self);
        let Some(transaction) = self.transactions.open.pop_if(|innermost| innermost.owner == owner) else {
            return Attempt::Merged(outcome);
        };
        self.locks.truncate(locks);
        if let Ok(result) = self.refuse_if_thrown(outcome) {
            match self.keep_survivors(&transaction, result) {
                Ok(()) => return self.commit(&transaction, result),
                Err(what) => {
                    self.transactions.abort = Some(Abort::Refused(Refusal::new(what)));
                }
            }
        }
        self.roll_back(&transaction);
        match self.transactions.abort.take().expect("whoever aborts says why") {
            Abort::Refused(refusal) => Attempt::Refused(refusal, transaction.classes),
            Abort::First(class) => Attempt::Yielded(class),
            Abort::Restart => Attempt::Restarted,
        }
    }

    fn commit(&mut self, transaction: &Transaction, result: Constant) -> Attempt {
        transaction.classes.iter().for_each(|&class| self.mark_initialized(class));
        let references = self.transactions.undo.drain(..).filter(|undo| undo.ty == BasicType::Ref);
        self.rewritten.extend(references.map(|undo| undo.object));
        // The analysis may have seen these mirrors before their statics were set.
        self.rewritten.extend(transaction.classes.iter().filter_map(|&class| self.classes[class].mirror));
        Attempt::Committed(result)
    }

    fn roll_back(&mut self, transaction: &Transaction) {
        while let Some(Undo { object, offset, ty, previous }) = self.transactions.undo.pop() {
            self.heap.write(object, offset, ty, previous);
        }
        for &class in &transaction.classes {
            self.classes[class].status = Status::Untried;
            self.reset_statics(class);
        }
        transaction.made.iter().for_each(|&object| self.heap.discard(object));
    }
}
