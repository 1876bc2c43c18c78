//! Names and hashes that are the same in every build, whatever else the program holds and in whatever order it loads.
//!
//! Profiles store them, so their definitions, which `docs/profiles.md` gives, must never change.

use noak::reader::attributes::{AttributeContent, RawInstruction};
use xxhash_rust::xxh3::xxh3_64;

use super::classfile::{Loadable, MemberRef};
use super::{ClassId, Instruction, MethodId, Program};

type Indexed = (usize, RawInstruction<'static>);

/// What an `invokedynamic` instruction has made for its own use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Made {
    Class(ClassId),
    Method(MethodId),
}

/// The name of the class or the holder that the `invokedynamic` at this index of the named method makes.
pub fn site_name(method: &str, bytecode_index: u16) -> String {
    format!("{method}@{bytecode_index}")
}

/// How many bytes after an opcode are an index into the constant pool (JVMS 6.5).
fn pool_index_size(opcode: u8) -> usize {
    match opcode {
        0x12 => 1,
        0x13 | 0x14 | 0xB2..=0xBB | 0xBD | 0xC0 | 0xC1 | 0xC5 => 2,
        _ => 0,
    }
}

impl Program {
    /// Notes what stands for the `invokedynamic` at this index of the method.
    pub(super) fn note_site(&self, lowered: Instruction, method: MethodId, bytecode_index: u16) {
        let made = match lowered {
            Instruction::GetStatic(field) => Made::Class(self.field(field).holder),
            Instruction::Invoke(_, callee) => match self.class(self.method(callee).holder) {
                holder if holder.host.is_some() => Made::Class(holder.id),
                _ => Made::Method(callee),
            },
            _ => return,
        };
        self.sites.set(made, (method, bytecode_index));
    }

    fn name_of_maker(&self, made: Made) -> Option<String> {
        self.sites.get(&made).map(|(method, index)| site_name(&self.lasting_method_name(method), index))
    }

    pub fn lasting_class_name(&self, class: ClassId) -> String {
        let class = self.class(class);
        match class.host {
            Some(_) => self
                .name_of_maker(Made::Class(class.id))
                .unwrap_or_else(|| class.name.rsplit_once('+').map_or(class.name, |(name, _number)| name).to_owned()),
            None => class.name.to_owned(),
        }
    }

    /// Some of the compiler's own methods share a name.
    pub fn lasting_method_name(&self, method: MethodId) -> String {
        let method = self.method(method);
        let holder = self.name_of_maker(Made::Method(method.id));
        format!(
            "{}.{}{}",
            holder.unwrap_or_else(|| self.lasting_class_name(method.holder)),
            method.name,
            method.descriptor
        )
    }

    /// The method's instructions as its class file has them, and all their bytes.
    fn raw_instructions(&self, method: MethodId) -> Option<(Vec<Indexed>, &'static [u8])> {
        let raw = self.method(method).raw_code.as_ref()?;
        let AttributeContent::Code(body) = raw.attribute.read_content(raw.file.pool()).ok()? else { return None };
        let instructions = body.raw_instructions().map_while(Result::ok);
        let bytes = super::link::bytecode(&raw.attribute)?;
        Some((instructions.map(|(index, instruction)| (index.as_u32() as usize, instruction)).collect(), bytes))
    }

    /// It leaves out the indices into the constant pool, which an edit to any other method of the class can shift.
    pub fn bytecode_hash(&self, method: MethodId) -> u32 {
        let bytes = match self.raw_instructions(method) {
            Some((instructions, bytes)) => {
                let mut bytes = bytes.to_vec();
                for (index, _) in instructions {
                    let size = pool_index_size(bytes[index]);
                    bytes.iter_mut().skip(index + 1).take(size).for_each(|byte| *byte = 0);
                }
                bytes
            }
            // The compiler's own methods have no bytecode but the linked kind, of which the jumps count.
            None => {
                let code = self.method(method).code.get().and_then(Option::as_ref);
                let jumps = code.iter().flat_map(|code| &code.instructions).map(|instruction| instruction.jumps().0);
                jumps.flat_map(|targets| targets.into_iter().chain([0])).flat_map(u32::to_le_bytes).collect()
            }
        };
        xxh3_64(&bytes) as u32
    }

    /// Each instruction in the class that makes a lambda, as a method and a bytecode index, with the lambda's body.
    pub fn lambda_sites(&self, class: ClassId) -> Vec<(MethodId, u16, MemberRef)> {
        let body_of = |method: MethodId, instruction: &RawInstruction| {
            let RawInstruction::InvokeDynamic { index } = instruction else { return None };
            let file = self.method(method).raw_code.as_ref()?.file;
            match file.bootstrap(file.dynamic_ref(index.as_u16()).ok()?.bootstrap).ok()?.1[..] {
                [Loadable::MethodType(_), Loadable::MethodHandle(_, body), ..] => Some(body),
                _ => None,
            }
        };
        let mut sites = Vec::new();
        for &method in &self.class(class).methods {
            let instructions = self.raw_instructions(method).into_iter().flat_map(|code| code.0);
            sites.extend(instructions.filter_map(|(index, it)| Some((method, index as u16, body_of(method, &it)?))));
        }
        sites
    }

    /// The bytecode indices that the switch at an index leads to: its default, then each row of its table.
    pub fn switch_targets(&self, method: MethodId, bytecode_index: u16) -> Option<Vec<u16>> {
        let (instructions, _) = self.raw_instructions(method)?;
        let offsets: Vec<i32> = match &instructions.iter().find(|row| row.0 == usize::from(bytecode_index))?.1 {
            RawInstruction::TableSwitch(table) => {
                [table.default_offset()].into_iter().chain(super::link::table_cases(table).map(|case| case.1)).collect()
            }
            RawInstruction::LookupSwitch(table) => {
                [table.default_offset()].into_iter().chain(table.pairs().map(|pair| pair.offset())).collect()
            }
            _ => return None,
        };
        Some(offsets.into_iter().map(|offset| bytecode_index.wrapping_add(offset as u16)).collect())
    }
}
