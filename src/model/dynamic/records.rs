//! The `toString`, `hashCode` and `equals` of records, as `ObjectMethods` defines them.

use noak::reader::cpool::MethodKind;

use super::concat::Concatenation;
use super::{OBJECT, Site};
use crate::model::classfile::Loadable;
use crate::model::link::Linker;
use crate::model::{Assembler, BasicType, BinaryOp, ClassId, Condition, Field, Instruction, Kind, LinkError};

impl Linker<'_> {
    /// Answers `None` unless the components are read from fields, as compilers have it.
    pub(super) fn record_method(&self, site: &Site) -> Result<Option<Instruction>, LinkError> {
        let [Loadable::Class(record), Loadable::String(names), ref getters @ ..] = site.arguments[..] else {
            return Ok(None);
        };
        let record = self.program.class(self.resolve_class(record)?);
        let mut fields = Vec::new();
        for getter in getters {
            let Loadable::MethodHandle(MethodKind::GetField, field) = *getter else { return Ok(None) };
            fields.push(self.program.field(self.program.resolve_field(self.class(), field, false)?));
        }
        let own = record.descriptor();
        let fits = |name: &str, descriptor: String| site.name == name && site.descriptor == descriptor;
        Ok(if fits("toString", format!("({own})Ljava/lang/String;")) {
            let as_member = record.as_member();
            let simple_name = as_member.and_then(|row| row.simple_name).or(record.name.rsplit('/').next());
            Some(self.site_method(site, |code, _| {
                to_string(simple_name.unwrap_or_default(), &names.to_string(), &fields, code)
            }))
        } else if fits("hashCode", format!("({own})I")) {
            Some(self.site_method(site, |code, _| hash_code(&fields, code)))
        } else if fits("equals", format!("({own}{OBJECT})Z")) {
            Some(self.site_method(site, |code, _| equals(record.id, &fields, code)))
        } else {
            None
        })
    }
}

fn read<'a, 'p>(local: u16, field: &Field, code: &'a mut Assembler<'p>) -> &'a mut Assembler<'p> {
    code.emit(Instruction::Load(Kind::Ref, local)).emit(Instruction::GetField(field.id))
}

fn to_string(simple_name: &str, names: &str, fields: &[&Field], code: &mut Assembler) -> Result<(), LinkError> {
    let mut text = Concatenation::default();
    text.text(format!("{simple_name}[").encode_utf16());
    for (index, (name, field)) in names.split(';').zip(fields).enumerate() {
        text.text(format!("{}{name}=", if index == 0 { "" } else { ", " }).encode_utf16());
        text.value(field.ty, read(0, field, code));
    }
    text.text("]".encode_utf16());
    text.finish(code);
    Ok(())
}

fn hash_code(fields: &[&Field], code: &mut Assembler) -> Result<(), LinkError> {
    code.int(0);
    for field in fields {
        let class = if field.ty == BasicType::Ref { "java/util/Objects" } else { field.ty.box_name() };
        code.int(31).emit(Instruction::Binary(BinaryOp::Mul, Kind::Int));
        read(0, field, code).call(class, "hashCode", &format!("({})I", field.ty.descriptor()));
        code.emit(Instruction::Binary(BinaryOp::Add, Kind::Int));
    }
    code.emit(Instruction::Return(Kind::Int));
    Ok(())
}

fn equals(record: ClassId, fields: &[&Field], code: &mut Assembler) -> Result<(), LinkError> {
    let (same, different) = (code.label(), code.label());
    let other = Instruction::Load(Kind::Ref, 1);
    code.emit(Instruction::Load(Kind::Ref, 0)).emit(other).emit(Instruction::If(Kind::Ref, Condition::Eq, same));
    code.emit(other).emit(Instruction::InstanceOf(record)).emit(Instruction::IfZero(
        Kind::Int,
        Condition::Eq,
        different,
    ));
    for field in fields {
        read(1, field, read(0, field, code));
        let descriptor = field.ty.descriptor();
        let test = match field.ty.kind() {
            Kind::Int => Instruction::If(Kind::Int, Condition::Ne, different),
            Kind::Ref => {
                code.call("java/util/Objects", "equals", &format!("({OBJECT}{OBJECT})Z"));
                Instruction::IfZero(Kind::Int, Condition::Eq, different)
            }
            _ => {
                code.call(field.ty.box_name(), "compare", &format!("({descriptor}{descriptor})I"));
                Instruction::IfZero(Kind::Int, Condition::Ne, different)
            }
        };
        code.emit(test);
    }
    code.bind(same).int(1).emit(Instruction::Return(Kind::Int));
    code.bind(different).int(0).emit(Instruction::Return(Kind::Int));
    Ok(())
}
