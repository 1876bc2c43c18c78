//! Wraps the image in one ELF object file: a section for each segment, and a symbol for each method, so that profilers
//! and debuggers show Java names.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use object::write::{Object, Relocation, StreamingBuffer, Symbol, SymbolSection};
use object::{BinaryFormat, Endianness, RelocationFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::segment::Segment;
use crate::codegen::{Compiled, arch};
use crate::model::{MethodId, Program};

pub fn write(
    program: &Program,
    segments: &[&Segment],
    code: &Code,
    compiled: &Compiled,
    debug: bool,
    output: &mut File,
) -> Result<()> {
    let mut file = Object::new(BinaryFormat::Elf, arch::of(program).elf_architecture, Endianness::Little);
    // Without this section, the linker makes the stack executable.
    file.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Other);
    let mut text = None;
    for segment in segments {
        let section = file.add_section(Vec::new(), segment.name.into(), segment.kind);
        file.set_section_data(section, &segment.bytes[..], 1);
        text = text.or((segment.kind == SectionKind::Text).then_some(section));
    }
    let text = text.context("the image has no code")?;
    let function = |name: String, section, scope| Symbol {
        name: name.into_bytes(),
        value: 0,
        size: 0,
        kind: SymbolKind::Text,
        scope,
        weak: false,
        section,
        flags: SymbolFlags::None,
    };

    for method in &compiled.methods {
        let name = symbol_name(program, method.method);
        file.add_symbol(Symbol {
            value: (code.address(program, method.method)? - code.segment.start).into(),
            size: method.code.len() as u64,
            ..function(name, SymbolSection::Section(text), SymbolScope::Compilation)
        });
    }

    let mut imports = FxHashMap::default();
    for call in &code.runtime_calls {
        let import = || file.add_symbol(function(call.symbol.into(), SymbolSection::Undefined, SymbolScope::Dynamic));
        let symbol = *imports.entry(call.symbol).or_insert_with(import);
        let flags = RelocationFlags::Elf { r_type: call.elf_type };
        let offset = (call.address - code.segment.start).into();
        file.add_relocation(text, Relocation { offset, symbol, addend: call.addend, flags })?;
    }
    if debug {
        for (name, bytes) in super::dwarf::sections(program, code, compiled)? {
            let section = file.add_section(Vec::new(), name.into(), SectionKind::Debug);
            file.set_section_data(section, bytes, 1);
        }
    }
    let mut stream = StreamingBuffer::new(BufWriter::new(output));
    file.emit(&mut stream)?;
    stream.result()?;
    Ok(stream.into_inner().flush()?)
}

pub fn symbol_name(program: &Program, method: MethodId) -> String {
    let method = program.method(method);
    format!("{}.{}", program.class(method.holder).binary_name(), method.name).replace('\0', "")
}
