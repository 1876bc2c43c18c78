//! The heap snapshot: the JDK's boot and static initialisers, run at build time.
//!
//! Each initialiser runs in a transaction, which commits only if no program could tell when it ran. Otherwise the
//! class is *deferred*, and initialises at run time. A commit is never undone. docs/snapshot.md has the rule.
//!
//! | File | Job |
//! |---|---|
//! | `interpreter` | Runs bytecode against the trait `Vm` |
//! | `heap` | Objects in the target's layout |
//! | `machine` | Implements `Vm`: mirrors, strings, allocation, calls |
//! | `transaction` | Class initialisation, commit and rollback, budgets |
//! | `rule`, `vetted` | Which older state may be read or written |
//! | `survivors`, `confinement` | What a commit keeps, and which of it never changes again |
//! | `run_time_values` | What an initialiser need not compute, because the process will |
//! | `natives` | Methods written in Rust |
//! | `boot` | The JDK's start-up |

mod boot;
mod confinement;
mod heap;
mod interpreter;
mod machine;
mod natives;
mod rule;
mod run_time_values;
mod survivors;
mod transaction;
mod vetted;

use anyhow::{Result, anyhow};

pub use heap::Heap;
use interpreter::Vm;
use machine::Machine;
use transaction::{Status, Trust};

use crate::model::{BasicType, ClassId, Constant, FieldId, Literal, MethodId, ObjectId, Program};

#[derive(Clone, Default)]
pub struct BootOptions {
    /// Whether assertions are enabled in the application's classes.
    pub assertions: bool,
    /// Defaults for system properties.
    pub properties: Vec<(String, String)>,
}

pub struct Snapshot<'p> {
    machine: Machine<'p>,
}

impl<'p> Snapshot<'p> {
    /// Runs the part of the JDK's start-up that is the same in every process.
    pub fn boot(program: &'p Program, options: &BootOptions) -> Result<Snapshot<'p>> {
        let mut snapshot = Snapshot { machine: Machine::new(program, options.clone()) };
        boot::boot(&mut snapshot)?;
        snapshot.take_rewritten();
        Ok(snapshot)
    }

    /// Tries, once, to initialise the class at build time.
    pub fn initialize(&mut self, class: ClassId) -> bool {
        match self.machine.classes[class].status {
            Status::Initialized => true,
            Status::Deferred => false,
            _ => crate::timings::time("static initialisers", || self.machine.initialize(class).is_ok()),
        }
    }

    pub fn is_initialized(&self, class: ClassId) -> bool {
        !matches!(self.machine.program.class(class).shape, crate::model::Shape::Instance)
            || self.machine.classes[class].status == Status::Initialized
    }

    /// What stopped the class's initialiser, and where.
    pub fn why_deferred(&self, class: ClassId) -> Option<String> {
        Some(self.machine.refusals.get(&class)?.explain(self.machine.program, &self.machine.refusals))
    }

    /// Every class that was tried and is left to run time, in the order of their refusal.
    pub fn deferred(&self) -> impl Iterator<Item = ClassId> {
        self.machine.refusals.keys().copied()
    }

    pub fn intern(&mut self, text: Literal) -> ObjectId {
        self.machine.intern(text)
    }

    pub fn mirror(&mut self, class: ClassId) -> ObjectId {
        self.machine.mirror(class)
    }

    pub fn mirror_of(&self, class: ClassId) -> Option<ObjectId> {
        self.machine.classes[class].mirror
    }

    pub fn heap(&self) -> &Heap {
        &self.machine.heap
    }

    /// Makes a call under the rule for initialisers. `None` if it throws or is refused; `Int(0)` for `void`.
    pub fn evaluate(&mut self, method: MethodId, arguments: &[Constant]) -> Option<Constant> {
        self.machine.evaluate(method, arguments, Trust::Checked).ok()
    }

    /// Calls one of the shim's own build-time methods, which may read and write any object, but not the environment.
    /// Nothing can be rolled back, so an error must end the build.
    pub fn run_trusted(&mut self, method: MethodId, arguments: &[Constant]) -> Result<Constant> {
        let machine = &mut self.machine;
        machine.evaluate(method, arguments, Trust::Trusted).map_err(|refusal| {
            let why = refusal.explain(machine.program, &machine.refusals);
            anyhow!("`{}` cannot run at build time: it {why}", machine.program.method_key(method))
        })
    }

    /// A new array of this array class, as an argument for the calls above.
    pub fn new_array(&mut self, class: ClassId, elements: &[Constant]) -> ObjectId {
        let machine = &mut self.machine;
        let ty = machine.element_type(class).unwrap_or(BasicType::Ref);
        let array = machine.heap.add_array(class, ty, elements.len() as u32, heap::Owner::NOBODY);
        for (index, &element) in (0..).zip(elements) {
            machine.heap.write(array, heap::element_offset(ty, index), ty, element);
        }
        array
    }

    /// The fields whose offsets build-time code has obtained. The list only grows.
    pub fn opened_fields(&self) -> &[FieldId] {
        &self.machine.opened_fields
    }

    /// Takes back [`Heap::is_immutable`] for the arrays behind fields that reflection or `Unsafe` may reach.
    pub fn thaw(&mut self, is_open: impl Fn(FieldId) -> bool) {
        for &(array, _) in self.machine.frozen_arrays.iter().filter(|(_, field)| is_open(*field)) {
            self.machine.heap.objects[array].marks -= heap::Marks::FROZEN;
        }
    }

    /// The older objects, mirrors among them, in which a commit has stored a reference since the last call.
    pub fn take_rewritten(&mut self) -> Vec<ObjectId> {
        std::mem::take(&mut self.machine.rewritten).into_iter().collect()
    }
}
