//! Proofs about private fields, from the bytecode of the nest that can name them.
//!
//! They ignore reflection: what the optimiser is told is corrected later, by `Snapshot::thaw`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{BasicType, ClassId, Code, Field, FieldId, Flags, Instruction, Kind, Method, MethodId, Pc, Program};

/// Methods of collections that neither change the receiver nor hand out a view of it.
const QUERIES: [&str; 8] =
    ["get", "getOrDefault", "contains", "containsKey", "containsValue", "indexOf", "isEmpty", "size"];

/// Methods that only read the array that is their first argument, though they may copy its elements.
const ARRAY_READERS: [(&str, &[&str]); 3] = [
    ("java/lang/System", &["arraycopy"]),
    ("java/lang/Object", &["clone"]),
    ("java/util/Arrays", &["binarySearch", "copyOf", "copyOfRange", "equals", "hashCode", "toString"]),
];

/// Each instruction that names a private field, by method and index.
type Uses = FxHashMap<FieldId, Vec<(MethodId, usize)>>;

#[derive(Default)]
pub struct Confinement {
    scanned: FxHashSet<ClassId>,
    uses: Uses,
    levels: FxHashMap<FieldId, usize>,
}

impl Confinement {
    /// Whether the field is assigned only while its object or class is being built.
    pub fn is_set_once(&mut self, program: &Program, field: &Field) -> bool {
        if field.flags.contains(Flags::FINAL) {
            return true;
        }
        field.flags.contains(Flags::PRIVATE)
            && !field.is_volatile()
            && self.uses(program, field).iter().all(|&(method, index)| {
                let (method, code) = (program.method(method), code_of(program, method));
                match code.instructions[index] {
                    Instruction::PutStatic(_) => is_initializer(method, field),
                    Instruction::PutField(_) => is_initializer(method, field) && stores_to_this(program, code, index),
                    _ => true,
                }
            })
    }

    /// How many levels of the array or collection in the field are never changed or leaked through it.
    pub fn levels_only_read(&mut self, program: &Program, field: &Field, dimensions: usize) -> usize {
        if let Some(&levels) = self.levels.get(&field.id) {
            return levels;
        }
        let is_generated = field.flags.contains(Flags::SYNTHETIC | Flags::STATIC | Flags::FINAL)
            && (field.name.starts_with("$SwitchMap$") || field.name == "$VALUES");
        let is_platform = program.class(field.holder).is_platform();
        let levels = if is_generated && (is_platform || field.name != "$VALUES") {
            // javac only reads these, and a scan would link every method of the nest.
            1
        } else if (is_platform && field.descriptor.starts_with('['))
            || !field.flags.contains(Flags::PRIVATE)
            || !self.is_set_once(program, field)
        {
            0
        } else {
            let uses = self.uses(program, field);
            let holds =
                |levels| uses.iter().all(|&(method, index)| use_only_reads(program, field, method, index, levels));
            (1..=dimensions).rev().find(|&levels| holds(levels)).unwrap_or(0)
        };
        *self.levels.entry(field.id).or_insert(levels)
    }

    fn uses(&mut self, program: &Program, field: &Field) -> &[(MethodId, usize)] {
        if !self.scanned.contains(&field.holder) {
            for class in nest(program, field.holder).filter(|&class| self.scanned.insert(class)) {
                for &method in &program.class(class).methods {
                    record_uses(program, method, &mut self.uses);
                }
            }
        }
        self.uses.get(&field.id).map_or(&[], Vec::as_slice)
    }
}

/// The classes that may name the private members of this one.
fn nest(program: &Program, class: ClassId) -> impl Iterator<Item = ClassId> {
    let host = program.class(program.nest_host(class));
    let members = host.file.and_then(|file| file.attribute_classes(&file.attributes, "NestMembers"));
    members.into_iter().flatten().filter_map(|name| program.load(name).ok()).chain([host.id, class])
}

fn record_uses(program: &Program, method: MethodId, uses: &mut Uses) {
    use Instruction::{GetField, GetStatic, PutField, PutStatic};
    for (index, instruction) in program.code(method).iter().flat_map(|code| &code.instructions).enumerate() {
        if let GetField(field) | GetStatic(field) | PutField(field) | PutStatic(field) = *instruction
            && program.field(field).flags.contains(Flags::PRIVATE)
        {
            uses.entry(field).or_default().push((method, index));
        }
    }
}

fn code_of(program: &Program, method: MethodId) -> &Code {
    program.code(method).expect("a use was found in its code")
}

fn is_initializer(method: &Method, field: &Field) -> bool {
    method.holder == field.holder && method.name == if field.is_static() { "<clinit>" } else { "<init>" }
}

/// Whether the `PutField` at `index` takes its object from a load of `this`.
fn stores_to_this(program: &Program, code: &Code, index: usize) -> bool {
    (0..index).rev().filter(|&load| code.instructions[load] == Instruction::Load(Kind::Ref, 0)).any(|load| {
        consumers(program, code, load).is_some_and(|found| found.iter().any(|&(at, above)| at == index && above > 0))
    })
}

fn use_only_reads(program: &Program, field: &Field, method: MethodId, index: usize, levels: usize) -> bool {
    let code = code_of(program, method);
    match code.instructions[index] {
        Instruction::PutField(_) | Instruction::PutStatic(_) => true,
        // The heap shows what the class's initialiser did with it.
        Instruction::GetStatic(_) if is_initializer(program.method(method), field) => true,
        _ => only_read(program, code, index, levels, &mut FxHashSet::default()),
    }
}

/// Whether the reference that the instruction at `source` pushes is only read, to a depth of `levels` arrays.
fn only_read(
    program: &Program,
    code: &Code,
    source: usize,
    levels: usize,
    seen: &mut FxHashSet<(usize, usize)>,
) -> bool {
    if levels == 0 || !seen.insert((source, levels)) {
        return true;
    }
    let Some(consumers) = consumers(program, code, source) else { return false };
    consumers.into_iter().all(|(index, above)| match code.instructions[index] {
        Instruction::ArrayLength | Instruction::IfZero(..) | Instruction::If(..) | Instruction::Pop(_) => true,
        Instruction::ArrayLoad(ty) => ty != BasicType::Ref || only_read(program, code, index, levels - 1, seen),
        Instruction::CheckCast(_) => only_read(program, code, index, levels, seen),
        Instruction::Store(_, local) => (0..code.instructions.len())
            .filter(|&load| code.instructions[load] == Instruction::Load(Kind::Ref, local))
            .all(|load| only_read(program, code, load, levels, seen)),
        Instruction::Invoke(_, callee) => {
            let callee = program.method(callee);
            let holder = program.class(callee.holder);
            let is_query =
                holder.name.starts_with("java/util/") && !callee.is_static() && QUERIES.contains(&callee.name);
            let reads_array = ARRAY_READERS.iter().any(|row| row.0 == holder.name && row.1.contains(&callee.name));
            levels == 1 && above + 1 == callee.argument_size() && (is_query || reads_array)
        }
        _ => false,
    })
}

/// The instructions that take the one slot which `source` pushes, each with the number of slots then above it.
fn consumers(program: &Program, code: &Code, source: usize) -> Option<Vec<(usize, usize)>> {
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(source + 1, 0)]);
    while let Some((index, above)) = pending.pop() {
        if !seen.insert(index) {
            continue;
        }
        let instruction = code.instructions.get(index)?;
        let (taken, given) = program.stack_effect(instruction);
        if taken > above {
            found.push((index, above));
            continue;
        }
        pending.extend(instruction.successors(index as Pc).map(|next| (next as usize, above - taken + given)));
    }
    Some(found)
}
