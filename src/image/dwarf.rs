//! DWARF for `-g`: the source line of each instruction, and the calls that were inlined around it.
//!
//! Addresses are final, so nothing here is relocated. There is no call-frame information, since every method keeps a
//! frame pointer, and there are no variables. A source file is named by its package's folder and its own name.

use std::ops::Range;

use anyhow::Result;
use cranelift_entity::EntitySet;
use gimli::write::{
    self, Address, AttributeValue, Dwarf, EndianVec, FileId, LineProgram, LineString, RangeList, Sections, Unit,
    UnitEntryId,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::elf::symbol_name;
use crate::analysis::Map;
use crate::codegen::{Compiled, CompiledMethod};
use crate::ir::{Frame, FrameId};
use crate::model::{MethodId, Position, Program};

const ENCODING: Encoding = Encoding { address_size: 8, format: Format::Dwarf32, version: 4 };
/// A debugger reads a whole unit when it needs any of it.
const METHODS_PER_UNIT: usize = 256;

/// Each section's name and contents.
pub fn sections(program: &Program, code: &Code, compiled: &Compiled) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let place = |method: &CompiledMethod| anyhow::Ok(u64::from(code.address(program, method.method)?));
    let mut methods = compiled.methods.iter().map(|method| Ok((place(method)?, method))).collect::<Result<Vec<_>>>()?;
    methods.sort_by_key(|method| method.0);
    methods.dedup_by_key(|method| method.0);

    let mut dwarf = Dwarf::new();
    for chunk in methods.chunks(METHODS_PER_UNIT) {
        let mut writer = UnitWriter::new(program, &mut dwarf.strings);
        let ranges: Vec<_> = chunk.iter().map(|&(start, method)| writer.method(start, method)).collect();
        let unit = writer.finish(ranges[0].start..ranges[ranges.len() - 1].end);
        dwarf.units.add(unit);
    }
    let (mut sections, mut named) = (Sections::new(EndianVec::new(LittleEndian)), Vec::new());
    dwarf.write(&mut sections)?;
    sections.for_each_mut(|id, section| {
        named.extend(Some((id.name(), section.take())).filter(|(_, bytes)| !bytes.is_empty()));
        anyhow::Ok(())
    })?;
    Ok(named)
}

/// Inlined code that has no source, such as the call of a native, counts as its caller's.
fn with_line(method: &CompiledMethod, frame: FrameId) -> FrameId {
    match method.frames[frame] {
        Frame { position: Position { line: 0, .. }, caller: Some(caller), .. } => with_line(method, caller),
        _ => frame,
    }
}

struct UnitWriter<'a> {
    program: &'a Program,
    strings: &'a mut write::StringTable,
    unit: Unit,
    /// The entry that names each method, for its compiled and inlined copies to refer to.
    origins: FxHashMap<MethodId, UnitEntryId>,
}

/// One copy of an inlined method: the copy that it is in, the place of the call there, and the method.
type Inlining = (UnitEntryId, Position, MethodId);

impl<'a> UnitWriter<'a> {
    fn new(program: &'a Program, strings: &'a mut write::StringTable) -> UnitWriter<'a> {
        let [folder, name] = [".", "<java>"].map(|text| LineString::String(text.into()));
        let unit = Unit::new(ENCODING, LineProgram::new(ENCODING, LineEncoding::default(), folder, None, name, None));
        UnitWriter { program, strings, unit, origins: FxHashMap::default() }
    }

    fn finish(mut self, code: Range<u64>) -> Unit {
        // The unit's start is the base of its range lists, which a range list of its own leaves at 0.
        let (root, ranges) = (self.unit.root(), self.range_list(&[code]));
        let entry = self.unit.get_mut(root);
        entry.set(gimli::DW_AT_producer, AttributeValue::String(concat!("javaot ", env!("CARGO_PKG_VERSION")).into()));
        entry.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Java));
        entry.set(gimli::DW_AT_name, AttributeValue::String("<java>".into()));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        entry.set(gimli::DW_AT_ranges, ranges);
        self.unit
    }

    /// Gives the method's addresses.
    fn method(&mut self, start: u64, method: &CompiledMethod) -> Range<u64> {
        let (size, origin) = (method.code.len() as u64, self.origin(method.method));
        let subprogram = self.unit.add(self.unit.root(), gimli::DW_TAG_subprogram);
        let entry = self.unit.get_mut(subprogram);
        entry.set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(start)));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(size));
        self.lines(start, method);

        let mut copies = Map::default();
        let ends = method.lines.iter().skip(1).map(|line| u64::from(line.0)).chain([size]);
        for (&(offset, frame), end) in method.lines.iter().zip(ends) {
            let addresses = start + u64::from(offset)..start + end;
            self.cover(method, with_line(method, frame), subprogram, &addresses, &mut copies);
        }
        for (entry, ranges) in copies.into_values() {
            let ranges = self.range_list(&ranges);
            self.unit.get_mut(entry).set(gimli::DW_AT_ranges, ranges);
        }
        start..start + size
    }

    /// A line whose code was all inlined from elsewhere must have a row too, or no breakpoint can be set on it. It gets
    /// one at the callee's first instruction. gdb keeps rows at one address only within a file, so a callee from
    /// another file starts a byte later, in a row that is no place to stop.
    fn lines(&mut self, start: u64, method: &CompiledMethod) {
        self.unit.line_program.begin_sequence(Some(Address::Constant(start)));
        let own = method.frames.values().filter(|frame| frame.caller.is_none());
        if let Some(&first) = own.min_by_key(|frame| frame.position.bytecode_index) {
            self.row(0, first, true);
        }
        self.unit.line_program.row().prologue_end = true;
        let (mut shown, mut current) = (EntitySet::new(), None);
        for &(offset, frame) in &method.lines {
            let frame = with_line(method, frame);
            if current == Some(frame) {
                continue;
            }
            let callers = std::iter::successors(method.frames[frame].caller, |&caller| method.frames[caller].caller);
            let mut due: Vec<_> =
                [frame].into_iter().chain(callers.filter(|&caller| !shown.contains(caller))).collect();
            let file = self.file(method.frames[due[due.len() - 1]].method);
            while let Some(next) = due.pop_if(|&mut next| self.file(method.frames[next].method) == file) {
                self.row(offset, method.frames[next], true);
                shown.insert(next);
            }
            current = due.is_empty().then_some(frame);
            if current.is_none() {
                self.row(offset + 1, method.frames[frame], false);
            }
        }
        self.unit.line_program.end_sequence(method.code.len() as u64);
    }

    fn row(&mut self, offset: u32, frame: Frame, is_statement: bool) {
        let file = self.file(frame.method);
        let row = self.unit.line_program.row();
        (row.address_offset, row.file, row.line) = (offset.into(), file, frame.position.line.into());
        row.is_statement = is_statement;
        self.unit.line_program.generate_row();
    }

    /// Adds the addresses to each inlined copy around the frame, and gives the entry of the innermost.
    fn cover(
        &mut self,
        method: &CompiledMethod,
        frame: FrameId,
        subprogram: UnitEntryId,
        addresses: &Range<u64>,
        copies: &mut Map<Inlining, (UnitEntryId, Vec<Range<u64>>)>,
    ) -> UnitEntryId {
        let Frame { method: callee, caller: Some(caller), .. } = method.frames[frame] else { return subprogram };
        let (parent, call) = (self.cover(method, caller, subprogram, addresses, copies), method.frames[caller]);
        let new_copy = || (self.inlined_copy(parent, call, callee), Vec::new());
        let (entry, ranges) = copies.entry((parent, call.position, callee)).or_insert_with(new_copy);
        match ranges.last_mut() {
            Some(last) if last.end == addresses.start => last.end = addresses.end,
            _ => ranges.push(addresses.clone()),
        }
        *entry
    }

    fn inlined_copy(&mut self, parent: UnitEntryId, call: Frame, callee: MethodId) -> UnitEntryId {
        let (origin, file) = (self.origin(callee), self.file(call.method));
        let id = self.unit.add(parent, gimli::DW_TAG_inlined_subroutine);
        let entry = self.unit.get_mut(id);
        entry.set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
        entry.set(gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
        entry.set(gimli::DW_AT_call_line, AttributeValue::Udata(call.position.line.into()));
        id
    }

    fn origin(&mut self, method: MethodId) -> UnitEntryId {
        if let Some(&known) = self.origins.get(&method) {
            return known;
        }
        let (name, file) = (self.strings.add(symbol_name(self.program, method)), self.file(method));
        let id = self.unit.add(self.unit.root(), gimli::DW_TAG_subprogram);
        let entry = self.unit.get_mut(id);
        entry.set(gimli::DW_AT_name, AttributeValue::StringRef(name));
        // Without this, gdb makes up a C++ signature.
        entry.set(gimli::DW_AT_linkage_name, AttributeValue::StringRef(name));
        entry.set(gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
        entry.set(gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
        self.origins.insert(method, id);
        id
    }

    fn file(&mut self, method: MethodId) -> FileId {
        let class = self.program.class(self.program.method(method).holder);
        let text = |text: &str| Some(text.replace('\0', "")).filter(|text| !text.is_empty()).map(String::into_bytes);
        let lines = &mut self.unit.line_program;
        let folder = match text(class.package()) {
            Some(package) => lines.add_directory(LineString::String(package)),
            None => lines.default_directory(),
        };
        let name = class.source_file.and_then(text).unwrap_or_else(|| "<unknown>".into());
        lines.add_file(LineString::String(name), folder, None)
    }

    fn range_list(&mut self, ranges: &[Range<u64>]) -> AttributeValue {
        let ranges = ranges.iter().filter(|range| !range.is_empty());
        let list = ranges.map(|range| write::Range::OffsetPair { begin: range.start, end: range.end }).collect();
        AttributeValue::RangeListRef(self.unit.ranges.add(RangeList(list)))
    }
}
