//! Explains why a method is in the executable.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Cause, Map};
use crate::model::{ClassId, MethodId, ObjectId, Program};
use crate::problem::problem;
use crate::snapshot::Heap;

/// The first cause of each discovery. The search is breadth-first, so chains are short.
#[derive(Default)]
pub struct Reasons {
    pub(super) methods: Map<MethodId, Cause>,
    pub(super) dispatches: FxHashMap<MethodId, Cause>,
    pub(super) instances: FxHashMap<ClassId, Cause>,
    pub(super) objects: FxHashMap<ObjectId, Cause>,
}

impl Reasons {
    /// The reachable methods, in the order of their discovery.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> + '_ {
        self.methods.keys().copied()
    }

    /// The reachable methods that a user's pattern names: `Class.method`, with or without the package and the
    /// parameters, where `*` as the method stands for any. To name none is an error.
    pub fn matching(&self, program: &Program, written: &str) -> Result<Vec<MethodId>> {
        let pattern = written.replace('/', ".").replace("::", ".").replace('#', ".").replace(' ', "");
        let matches = |&method: &MethodId| {
            let label = program.method_label(method).replace(' ', "");
            let (name, _) = label.split_once('(').unwrap_or_default();
            let any_method = format!("{}.*", program.class(program.method(method).holder).binary_name());
            [&label, name, &any_method].iter().any(|text| {
                text.strip_suffix(&pattern).is_some_and(|before| before.is_empty() || before.ends_with(['.', '$']))
            })
        };
        let methods: Vec<_> = self.methods().filter(matches).collect();
        if methods.is_empty() {
            let help = "name a method as `Class.method`, or all of a class's as `Class.*`";
            return Err(problem(format!("no reachable method matches `{written}`"), help));
        }
        Ok(methods)
    }

    /// The fields through which a snapshot object is kept, nearest first.
    fn holders(&self, program: &Program, object: ObjectId) -> String {
        let outer = |cause: &&Cause| if let Cause::Object(holder, _) = cause { self.objects.get(holder) } else { None };
        let steps = std::iter::successors(self.objects.get(&object), outer).filter_map(|&cause| match cause {
            Cause::Object(_, field) => {
                let field = program.field(field?);
                Some(format!("held in {}.{}", program.class(field.holder).binary_name(), field.name))
            }
            Cause::Code(user) => Some(format!("a constant of {}", program.method_label(user))),
            _ => None,
        });
        let steps: Vec<_> = steps.collect();
        if steps.is_empty() { "held in the snapshot".to_owned() } else { steps.join(", ") }
    }

    /// A cause in words, and the cause of that.
    fn step(&self, program: &Program, heap: &Heap, cause: Cause) -> (String, Option<&Cause>) {
        let class_name = |class: ClassId| program.class(class).binary_name();
        let object_name = |object: ObjectId| match heap.mirrored_class(object) {
            Some(class) => format!("class {}", class_name(class)),
            None => format!("a {} of the snapshot", class_name(heap.class_of(object))),
        };
        match cause {
            Cause::Root(what) => (format!("needed by {what}"), None),
            Cause::Code(user) => (format!("used by {}", program.method_label(user)), self.methods.get(&user)),
            Cause::LookUp(user) => (format!("looked up by {}", program.method_label(user)), self.methods.get(&user)),
            Cause::Dispatch { via, receiver } => {
                let origin = match self.instances[&receiver] {
                    Cause::Code(user) | Cause::LookUp(user) => format!("made by {}", program.method_label(user)),
                    Cause::Instance(object) => self.holders(program, object),
                    _ => "made by the runtime".to_owned(),
                };
                let text = format!("selected by {} on a {}, {origin}", program.method_label(via), class_name(receiver));
                (text, self.dispatches.get(&via))
            }
            Cause::Object(holder, field) => {
                let place = field.map_or("an element", |field| program.field(field).name);
                (format!("held in {place} of {}", object_name(holder)), self.objects.get(&holder))
            }
            Cause::Instance(object) => (format!("needed by {}", object_name(object)), self.objects.get(&object)),
        }
    }

    /// The chain from a reachable method back to a root, a step a line.
    pub fn chain(&self, program: &Program, heap: &Heap, method: MethodId) -> Vec<String> {
        let mut lines = vec![program.method_label(method)];
        let mut next = self.methods.get(&method);
        while let Some(&cause) = next {
            let (line, earlier) = self.step(program, heap, cause);
            lines.push(line);
            next = earlier;
        }
        lines
    }

    /// What first needed the class of this mirror, and the nearest class on the way from there back to a root.
    pub fn of_class(&self, program: &Program, heap: &Heap, mirror: ObjectId) -> (String, Option<ClassId>) {
        let first = self.objects[&mirror];
        let mut causes = std::iter::successors(Some(first), |cause| match cause {
            Cause::Object(object, _) | Cause::Instance(object) => self.objects.get(object).copied(),
            _ => None,
        });
        let user = causes.find_map(|cause| match cause {
            Cause::Root(_) => None,
            Cause::Code(user) | Cause::LookUp(user) => Some(program.method(user).holder),
            Cause::Dispatch { receiver, .. } => Some(receiver),
            Cause::Object(object, _) | Cause::Instance(object) => heap.mirrored_class(object),
        });
        (self.step(program, heap, first).0, user)
    }
}
