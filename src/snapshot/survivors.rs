//! The last step of a transaction: finds the new objects that outlive it, checks that they may, and marks those that
//! can never change again.
//!
//! An array or collection is *frozen* when exactly one reference leads to it, and no code changes it through that one.
//! The heap shows the first, and `confinement` the second.

use rustc_hash::FxHashMap;

use super::heap::{Form, Marks};
use super::machine::Machine;
use super::transaction::{Transaction, Trust};
use super::vetted::{self, Sharing};
use crate::model::{BasicType, Constant, Field, Flags, ObjectId};

/// More than this is cheaper to compute than to page in.
const MOST_BYTES_KEPT: usize = 2 << 20;

/// Collections that reading does not change.
const PLAIN_COLLECTIONS: [&str; 12] = [
    "java/util/ArrayList",
    "java/util/Arrays$ArrayList",
    "java/util/EnumMap",
    "java/util/HashMap",
    "java/util/HashSet",
    "java/util/IdentityHashMap",
    "java/util/JumboEnumSet",
    "java/util/LinkedHashSet",
    "java/util/RegularEnumSet",
    "java/util/TreeMap",
    "java/util/TreeSet",
    "java/util/concurrent/ConcurrentHashMap",
];

/// A reference, with the field that holds it unless it is an array's element.
type Edge<'p> = (Option<&'p Field>, ObjectId);

/// How many references lead to each surviving object.
type Counts = FxHashMap<ObjectId, u32>;

impl<'p> Machine<'p> {
    /// An error completes "the initialiser ...".
    pub fn keep_survivors(&mut self, transaction: &Transaction, result: Constant) -> Result<(), String> {
        if transaction.trust == Trust::Trusted {
            transaction.made.iter().for_each(|&object| self.freeze_if_string(object));
            return Ok(());
        }
        let classes = transaction.classes.iter().map(|&class| self.program.class(class));
        let of_application: Vec<_> = classes.filter(|class| !class.is_platform()).collect();
        if let [first, second, ..] = of_application.iter().filter(|it| it.initializer.is_some()).collect::<Vec<_>>()[..]
        {
            let (first, second) = (first.binary_name(), second.binary_name());
            return Err(format!("is in a cycle, where it matters whether `{first}` or `{second}` is used first"));
        }

        let mirrors: Vec<_> = transaction.classes.iter().filter_map(|&class| self.classes[class].mirror).collect();
        let mut roots: Vec<_> = mirrors.iter().flat_map(|&mirror| self.edges(mirror)).collect();
        roots.extend(as_object(result).map(|object| (None, object)));
        if !of_application.is_empty() {
            self.check_application_objects(transaction, roots.clone())?;
        }
        let cached = self.transactions.undo.iter().map(|undo| self.heap.read(undo.object, undo.offset, undo.ty));
        roots.extend(cached.filter_map(as_object).map(|object| (None, object)));
        let counts = self.count_references(transaction, roots, |_, _| true)?;
        if counts.keys().map(|&object| self.heap.bytes(object).len()).sum::<usize>() > MOST_BYTES_KEPT {
            return Err("keeps too much data".to_owned());
        }

        mirrors.iter().for_each(|&mirror| self.freeze_parts(mirror, &counts));
        for &object in &transaction.made {
            match counts.contains_key(&object) {
                true => self.freeze_parts(object, &counts),
                false => self.heap.discard(object),
            }
        }
        Ok(())
    }

    /// In the image a `Throwable` has no stack trace, and a `Reference` never loses a referent of the image.
    fn check_application_objects(&mut self, transaction: &Transaction, roots: Vec<Edge<'p>>) -> Result<(), String> {
        let kept =
            self.count_references(transaction, roots, |machine, field| machine.sharing(field) != Sharing::Cache)?;
        let known = &self.program.known;
        let classes = transaction.made.iter().filter(|it| kept.contains_key(it)).map(|&it| self.heap.class_of(it));
        for class in classes {
            if self.program.is_subtype(class, known.throwable) || self.program.is_subtype(class, known.reference) {
                return Err(format!("keeps a `{}`", self.program.class(class).binary_name()));
            }
        }
        Ok(())
    }

    fn count_references(
        &mut self,
        transaction: &Transaction,
        mut pending: Vec<Edge<'p>>,
        follow: impl Fn(&mut Self, &Field) -> bool,
    ) -> Result<Counts, String> {
        let mut counts = Counts::default();
        while let Some((field, target)) = pending.pop() {
            if field.is_some_and(|field| field.flags.contains(Flags::SET_AT_RUN_TIME) || !follow(self, field)) {
                continue;
            }
            let object = &self.heap.objects[target];
            if object.marks.contains(Marks::PLACEHOLDER) {
                return Err(format!("keeps the process's `{}`", self.program.class(object.class).binary_name()));
            }
            if object.owner == transaction.owner && *counts.entry(target).and_modify(|n| *n += 1).or_insert(1) == 1 {
                pending.extend(self.edges(target));
            }
        }
        Ok(counts)
    }

    /// The references in an object; for a mirror, those in the statics.
    fn edges(&self, object: ObjectId) -> Vec<Edge<'p>> {
        let program = self.program;
        let in_field = |field| {
            let field = program.field(field);
            (field.ty == BasicType::Ref).then(|| Some((Some(field), self.heap.reference(object, field.offset)?)))?
        };
        match self.heap.objects[object].form {
            Form::Array(BasicType::Ref) => {
                self.heap.elements(object).filter_map(as_object).map(|element| (None, element)).collect()
            }
            Form::Array(_) => Vec::new(),
            Form::Instance => program.instance_fields(self.heap.class_of(object)).filter_map(in_field).collect(),
            Form::Mirror(class) => program.static_fields(class).filter_map(in_field).collect(),
        }
    }

    fn freeze_if_string(&mut self, object: ObjectId) {
        if self.heap.class_of(object) == self.heap.strings.class
            && let Some(value) = self.heap.reference(object, self.heap.strings.value)
        {
            self.heap.objects[value].marks |= Marks::FROZEN;
        }
    }

    /// Freezes the arrays and collections that the object alone can reach, and only reads.
    fn freeze_parts(&mut self, object: ObjectId, counts: &Counts) {
        let class = self.program.class(self.heap.class_of(object));
        if class.id == self.heap.strings.class {
            return self.freeze_if_string(object);
        }
        if class.name.starts_with("java/util/Collections$Unmodifiable") && counts.contains_key(&object) {
            return self.freeze_collection(object, counts);
        }
        if class.is_array() || (class.is_platform() && class.id != self.program.known.class) {
            return;
        }
        for (field, part) in self.edges(object) {
            let Some(field) = field.filter(|_| counts.get(&part) == Some(&1)) else { continue };
            let part_class = self.program.class(self.heap.class_of(part));
            if part_class.is_array() {
                let dimensions = field.descriptor.bytes().take_while(|&byte| byte == b'[').count();
                let levels = self.confinement.levels_only_read(self.program, field, dimensions);
                self.freeze_array(part, field, levels, counts);
            } else if PLAIN_COLLECTIONS.contains(&part_class.name)
                && self.confinement.levels_only_read(self.program, field, 1) > 0
            {
                self.freeze_collection(part, counts);
            }
        }
    }

    fn freeze_array(&mut self, array: ObjectId, field: &Field, levels: usize, counts: &Counts) {
        if levels > 0 && counts.get(&array) == Some(&1) {
            self.heap.objects[array].marks |= Marks::FROZEN;
            self.frozen_arrays.push((array, field.id));
            if levels > 1 {
                self.edges(array).into_iter().for_each(|(_, row)| self.freeze_array(row, field, levels - 1, counts));
            }
        }
    }

    /// Freezes a collection with its tables and nodes, unless something else refers to one of them. Keys and values
    /// are where a declared type of `Object` leads.
    fn freeze_collection(&mut self, root: ObjectId, counts: &Counts) {
        let mut inside = Counts::from_iter([(root, 0)]);
        let mut pending = vec![root];
        while let Some(object) = pending.pop() {
            let class = self.program.class(self.heap.class_of(object));
            if self.changes_when_read(object) {
                return;
            }
            for (field, part) in self.edges(object) {
                let part_class = self.program.class(self.heap.class_of(part));
                let is_element = match field {
                    Some(field) => field.descriptor == "Ljava/lang/Object;",
                    None => !class.name.starts_with("[Ljava/util/") || !class.name.contains('$'),
                };
                if is_element
                    || !counts.contains_key(&part)
                    || !(part_class.is_array() || vetted::is_container(part_class))
                {
                    continue;
                }
                if *inside.entry(part).and_modify(|n| *n += 1).or_insert(1) == 1 && part != root {
                    pending.push(part);
                }
            }
        }
        let is_view = self.program.class(self.heap.class_of(root)).name.starts_with("java/util/Collections$");
        let from_outside = |object: &ObjectId, count: &u32| counts[object] - count;
        if inside.iter().all(|(object, count)| from_outside(object, count) == 0 || *object == root)
            && (is_view || from_outside(&root, &inside[&root]) == 1)
        {
            inside.keys().for_each(|&object| self.heap.objects[object].marks |= Marks::FROZEN);
        }
    }

    fn changes_when_read(&self, object: ObjectId) -> bool {
        match self.program.class(self.heap.class_of(object)).name {
            "java/util/WeakHashMap" => true,
            name @ "java/util/LinkedHashMap" => {
                let field = self.program.field(self.program.platform_field(name, "accessOrder"));
                self.heap.read(object, field.offset, field.ty) != Constant::Int(0)
            }
            _ => false,
        }
    }
}

fn as_object(value: Constant) -> Option<ObjectId> {
    match value {
        Constant::Object(object) => Some(object),
        _ => None,
    }
}
