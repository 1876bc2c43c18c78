//! The class reader and the linker, over the JDK's own classes.

use std::borrow::Cow;

use cafebabe::attributes::AttributeData;
use javaot::model::classfile::{ClassFile, Member};
use javaot::model::{ClassId, Flags, Instruction, Program};

use crate::support::platform;

fn class_bytes(program: &Program, name: &str) -> Option<&'static [u8]> {
    Some(match program.classpath.find_class(name).unwrap()?.0 {
        Cow::Borrowed(bytes) => bytes,
        Cow::Owned(bytes) => bytes.leak(),
    })
}

fn java_base(program: &Program) -> impl Iterator<Item = ClassId> {
    let names = program.classpath.jdk_classes(program.classpath.find_module("java.base").unwrap());
    // The pregenerated lambda forms refer to classes that only the JVM would make.
    names.filter(|&name| name != "module-info" && !name.ends_with("$Holder")).map(|name| program.load(name).unwrap())
}

fn members(members: &[Member]) -> Vec<(u16, String)> {
    members.iter().map(|member| (member.flags.access_bits(), format!("{}{}", member.name, member.descriptor))).collect()
}

#[test]
fn a_second_reader_agrees_on_every_class_of_the_jdk() {
    let program = platform();
    let (mut compared, mut rejected) = (0, Vec::new());
    let mut options = cafebabe::ParseOptions::default();
    options.parse_bytecode(false);
    for name in program.classpath.modules().flat_map(|(module, _)| program.classpath.jdk_classes(module)) {
        let Some(bytes) = class_bytes(&program, name) else { continue };
        let ours = ClassFile::parse(bytes).unwrap();
        let Ok(theirs) = cafebabe::parse_class_with_options(bytes, &options) else {
            rejected.push(name);
            continue;
        };
        assert_eq!((ours.name, ours.version), (&*theirs.this_class, theirs.major_version));
        assert_eq!(ours.superclass, theirs.super_class.as_deref());
        assert_eq!(ours.interfaces, theirs.interfaces.iter().map(|name| &**name).collect::<Vec<_>>());
        let fields = theirs.fields.iter().map(|it| (it.access_flags.bits(), format!("{}{}", it.name, it.descriptor)));
        assert_eq!(members(&ours.fields), fields.collect::<Vec<_>>(), "{name}");
        let methods = theirs.methods.iter().map(|it| (it.access_flags.bits(), format!("{}{}", it.name, it.descriptor)));
        assert_eq!(members(&ours.methods), methods.collect::<Vec<_>>(), "{name}");
        compared += 1;
    }
    // cafebabe rejects a dynamic constant as a bootstrap argument, which is why it is not our reader.
    assert!(compared > 20_000 && rejected.len() < 5, "compared {compared}; cafebabe rejected {rejected:?}");
}

#[test]
fn a_second_reader_agrees_on_instructions_and_lines() {
    let program = platform();
    let mut compared = 0;
    for class in
        java_base(&program).map(|class| program.class(class)).filter(|class| class.name.starts_with("java/util/"))
    {
        let theirs = cafebabe::parse_class(class_bytes(&program, class.name).unwrap()).unwrap();
        for (&id, method) in class.methods.iter().zip(&theirs.methods) {
            let Some(AttributeData::Code(code)) = method.attributes.first().map(|attribute| &attribute.data) else {
                continue;
            };
            if program.method(id).flags.contains(Flags::FROM_SHIM) {
                continue;
            }
            let mut ours = program.code(id).unwrap().positions.clone();
            ours.dedup();
            let indices = code.bytecode.as_ref().unwrap().opcodes.iter().map(|(index, _)| *index as u16);
            assert!(ours.iter().map(|position| position.bytecode_index).eq(indices), "{}", program.method_key(id));
            for attribute in &code.attributes {
                let AttributeData::LineNumberTable(rows) = &attribute.data else { continue };
                for position in &ours {
                    let row = rows
                        .iter()
                        .filter(|row| row.start_pc <= position.bytecode_index)
                        .max_by_key(|row| row.start_pc);
                    assert_eq!(Some(position.line), row.map(|row| row.line_number), "{}", program.method_key(id));
                }
            }
            compared += 1;
        }
    }
    assert!(compared > 5_000);
}

#[test]
fn every_method_of_java_base_and_the_shim_links() {
    let program = platform();
    let shim = program.classpath.shim_classes().map(|(name, _)| name).filter(|name| !program.is_patch(name));
    let others: Vec<_> = shim.chain(program.patched_classes()).map(|name| program.load(name).unwrap()).collect();
    let mut failures = Vec::new();
    for &method in java_base(&program).chain(others).flat_map(|class| &program.class(class).methods) {
        for instruction in program.code(method).iter().flat_map(|code| &code.instructions) {
            if let Instruction::Fail(thrower) = *instruction {
                failures.push((program.method_key(method), program.code(thrower).unwrap().instructions[2]));
            }
        }
    }
    program.check().unwrap();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn fields_of_a_class_never_overlap() {
    let program = platform();
    for class in java_base(&program).map(|class| program.class(class)) {
        let fields = program.instance_fields(class.id).map(|field| program.field(field));
        let mut spans: Vec<_> = fields.map(|field| (field.offset, field.ty.size())).chain([(0, 4)]).collect();
        spans.extend(class.lock_offset.map(|offset| (offset, 4)));
        spans.push((class.instance_size, 8));
        spans.sort_unstable();
        let is_sound = |pair: &[(u32, u32)]| pair[0].0.is_multiple_of(pair[0].1) && pair[0].0 + pair[0].1 <= pair[1].0;
        assert!(spans.windows(2).all(is_sound), "{}: {spans:?}", class.name);
    }
}
