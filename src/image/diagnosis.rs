//! Writes the tables behind thread dumps and heap dumps: see [`javaot_abi::diagnosis`].

use anyhow::Result;
use cranelift_entity::EntitySet;
use javaot_abi::Record;
use javaot_abi::diagnosis::{ClassLayout, FieldLayout, HeldLock, Landmarks, field_type};
use javaot_abi::image::Span;
use javaot_abi::klass::encode_text;
use javaot_abi::object::{ALIGNMENT, HASH_SIZE};
use rustc_hash::FxHashMap;

use super::Image;
use super::klasses::modified_utf8;
use crate::codegen::{Compiled, Inputs};
use crate::model::{BasicType, Field};

const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

impl Image<'_> {
    pub(super) fn write_landmarks(&mut self, compiled: &Compiled) -> Result<u32> {
        let Inputs { program, layout, .. } = self.inputs;
        let offset = |class, field| program.field(program.platform_field(class, field)).offset;
        let (thread, holder, class) = ("java/lang/Thread", "java/lang/Thread$FieldHolder", "java/lang/Class");
        let synchronizer = layout.klasses.places.get(&program.platform_class(SYNCHRONIZER));
        let version = program.classpath.jdk.release_value("JAVA_VERSION").unwrap_or_default();
        let (class_layouts, field_names) = class_layouts(self.inputs);
        let landmarks = Landmarks {
            thread_name: offset(thread, "name"),
            thread_id: offset(thread, "tid"),
            thread_park_blocker: offset(thread, "parkBlocker"),
            thread_holder: offset(thread, "holder"),
            holder_daemon: offset(holder, "daemon"),
            holder_priority: offset(holder, "priority"),
            string_value: offset("java/lang/String", "value"),
            string_coder: offset("java/lang/String", "coder"),
            class_name: offset(class, "name"),
            class_module: offset(class, "module"),
            class_loader: offset(class, "classLoader"),
            module_name: offset("java/lang/Module", "name"),
            synchronizer_owner: offset(SYNCHRONIZER, "exclusiveOwnerThread"),
            synchronizer_klass: synchronizer.map_or(0, |place| place.address),
            java_version: self.tables.append(&encode_text(version.as_bytes()), 1)?,
            held_locks: self.write_table(&self.held_locks(compiled)?)?,
            class_layouts: self.write_table(&class_layouts)?,
            field_names: self.write_table(&field_names)?,
            snapshot_runs: self.write_table(&snapshot_runs(self.inputs)?)?,
        };
        self.tables.append(landmarks.as_bytes(), 4)
    }

    fn write_table(&mut self, bytes: &[u8]) -> Result<Span> {
        Ok(Span { start: self.tables.append(bytes, 4)?, end: self.tables.end() })
    }

    fn held_locks(&self, compiled: &Compiled) -> Result<Vec<u8>> {
        let mut locks = Vec::new();
        for method in &compiled.methods {
            let start = self.code.address(self.inputs.program, method.method)?;
            let placed = |lock: &HeldLock| HeldLock { first: start + lock.first, last: start + lock.last, ..*lock };
            locks.extend(method.locks.iter().map(placed));
        }
        locks.sort_by_key(|lock| lock.first);
        Ok(locks.iter().flat_map(Record::as_bytes).copied().collect())
    }
}

/// The layouts, and the names of their fields. Fields that no object can have are left out, and so are statics that no
/// code uses, unless they hold an object of the image.
fn class_layouts(Inputs { program, heap, world, layout, .. }: Inputs) -> (Vec<u8>, Vec<u8>) {
    let mut has_instances = EntitySet::new();
    has_instances.extend(world.instantiated.iter().flat_map(|&class| program.superclasses(class)));
    let mirrors: FxHashMap<_, _> =
        world.objects.iter().filter_map(|&object| Some((heap.mirrored_class(object)?, object))).collect();
    let matters = |field: &Field| {
        let value = || heap.reference(*mirrors.get(&field.holder)?, field.offset);
        world.read_fields.contains(field.id)
            || world.written_fields.contains(field.id)
            || field.ty == BasicType::Ref && value().is_some_and(|object| world.objects.contains(&object))
    };

    let (mut layouts, mut names, mut name_offsets, mut previous) = (Vec::new(), Vec::new(), FxHashMap::default(), 0);
    let mut classes: Vec<_> = layout.klasses.places.iter().map(|(&class, place)| (place.address, class)).collect();
    classes.sort_unstable();
    for (klass, class) in classes {
        let mut record = ClassLayout { klass, mirror_size: program.class(class).mirror_size, ..ClassLayout::default() };
        for field in program.class(class).fields.iter().map(|&field| program.field(field)) {
            let list = match field.is_static() {
                true if matters(field) => &mut record.statics,
                false if has_instances.contains(class) => &mut record.fields,
                _ => continue,
            };
            let name = *name_offsets.entry(field.name).or_insert(names.len() as u32);
            if name as usize == names.len() {
                names.extend(encode_text(&modified_utf8(field.name)));
            }
            list.push(FieldLayout { name, offset: field.offset, ty: type_code(field.ty) });
        }
        record.encode(std::mem::replace(&mut previous, klass), &mut layouts);
    }
    (layouts, names)
}

fn type_code(ty: BasicType) -> u8 {
    match ty {
        BasicType::Boolean => field_type::BOOLEAN,
        BasicType::Byte => field_type::BYTE,
        BasicType::Char => field_type::CHAR,
        BasicType::Short => field_type::SHORT,
        BasicType::Int => field_type::INT,
        BasicType::Long => field_type::LONG,
        BasicType::Float => field_type::FLOAT,
        BasicType::Double => field_type::DOUBLE,
        BasicType::Ref | BasicType::Void => field_type::REFERENCE,
    }
}

/// Sizes are reckoned as the runtime will, so it finds each object wherever the layout has put it.
fn snapshot_runs(Inputs { program, heap, world, layout, .. }: Inputs) -> Result<Vec<u8>> {
    let mut runs = Vec::with_capacity(world.objects.len());
    for &object in &world.objects {
        let hash_size = if heap.identity_hash(object).is_some() { HASH_SIZE } else { 0 };
        let size = match heap.mirrored_class(object) {
            Some(class) => program.class(class).mirror_size,
            None => (heap.bytes(object).len() as u32).next_multiple_of(ALIGNMENT) + hash_size,
        };
        let start = layout.objects.address(object)?;
        runs.push([start, start + size]);
    }
    runs.sort_unstable();
    let runs = runs.chunk_by(|one, next| one[1] == next[0]).flat_map(|run| [run[0][0], run[run.len() - 1][1]]);
    Ok(runs.flat_map(u32::to_le_bytes).collect())
}
