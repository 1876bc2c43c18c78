//! Vtable slots and interface selectors.
//!
//! A method gets one only if a call of it has a choice of targets, or a table for reflection asks for its offset. A
//! class's vtable starts with its superclass's slots. Selectors are numbered across the whole program.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::World;
use crate::model::{ClassId, Flags, MethodId, Program};

/// The size of a code address in a dispatch table.
const ENTRY_SIZE: u32 = 4;

/// How a virtual or interface call finds its code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Dispatch {
    /// No receiver can exist.
    Never,
    Direct(MethodId),
    /// At this offset from the receiver's Klass.
    Vtable(u32),
    /// At this offset in the receiver's interface row.
    Itable(u32),
}

#[derive(Default)]
pub struct Selectors {
    dispatch: FxHashMap<MethodId, Dispatch>,
    /// For each class or interface, the methods that it declares and that have an entry, with its offset.
    declared: FxHashMap<ClassId, Vec<(MethodId, u32)>>,
    /// The end of the vtable of each class that adds slots.
    vtable_ends: FxHashMap<ClassId, u32>,
}

impl Selectors {
    pub fn new(program: &Program, world: &World) -> Selectors {
        let asked_for: FxHashSet<MethodId> = world.dispatched_by_tables().collect();

        let mut selectors = Selectors::default();
        let mut with_entry = Vec::new();
        for (&method, targets) in &world.call_targets {
            let is_open = world.open_classes.contains(program.method(method).holder);
            if targets.len() > 1 || is_open || asked_for.contains(&method) {
                with_entry.push(method);
            } else {
                selectors.dispatch.insert(method, targets.first().copied().map_or(Dispatch::Never, Dispatch::Direct));
            }
        }

        // Superclasses come first, and an interface's selectors lie together, which keeps rows dense.
        with_entry.sort_by_cached_key(|&method| {
            let holder = program.method(method).holder;
            (program.superclasses(holder).count(), holder, method)
        });
        let mut interface_offsets = (0..).step_by(ENTRY_SIZE as usize);
        for method in with_entry {
            let holder = program.method(method).holder;
            let (offset, dispatch): (u32, fn(u32) -> Dispatch) = if program.class(holder).is_interface() {
                (interface_offsets.next().expect("the range has no end"), Dispatch::Itable)
            } else {
                (selectors.vtable_slot(program, method), Dispatch::Vtable)
            };
            selectors.dispatch.insert(method, dispatch(offset));
            selectors.declared.entry(holder).or_default().push((method, offset));
        }
        selectors
    }

    fn vtable_slot(&mut self, program: &Program, method: MethodId) -> u32 {
        let method = program.method(method);
        // Only between public or protected methods does every receiver select the same target for both (JVMS 5.4.5).
        let visible = Flags::PUBLIC | Flags::PROTECTED;
        let inherited = program.superclasses(method.holder).skip(1).flat_map(|class| self.declared_by(class));
        let overridden = inherited.copied().find(|&(other, _)| {
            let other = program.method(other);
            (other.name, other.descriptor) == (method.name, method.descriptor)
                && other.flags.intersects(visible)
                && method.flags.intersects(visible)
        });
        overridden.map(|(_, offset)| offset).unwrap_or_else(|| {
            let offset = self.vtable_end(program, method.holder);
            self.vtable_ends.insert(method.holder, offset + ENTRY_SIZE);
            offset
        })
    }

    pub fn dispatch(&self, method: MethodId) -> Dispatch {
        self.dispatch.get(&method).copied().unwrap_or(Dispatch::Never)
    }

    /// The methods of a class or interface that have a table entry, each with its offset.
    pub fn declared_by(&self, class: ClassId) -> &[(MethodId, u32)] {
        self.declared.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The size of the class's Klass with its vtable.
    pub fn vtable_end(&self, program: &Program, class: ClassId) -> u32 {
        let nearest = program.superclasses(class).find_map(|class| self.vtable_ends.get(&class));
        nearest.copied().unwrap_or(javaot_abi::klass::VTABLE_OFFSET)
    }
}
