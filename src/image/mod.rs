//! Puts the executable together: gives the code its addresses, writes out what `layout` has placed, and links.
//!
//! The image is four segments at fixed addresses: Klasses with the read-only snapshot, the writable snapshot, code, and
//! tables. Everything in them is final, except the calls into the runtime, which the linker resolves.

mod code;
mod diagnosis;
mod dwarf;
mod elf;
mod interrupts;
mod itables;
mod klasses;
mod link;
mod null_messages;
mod objects;
mod reach;
mod segment;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};
use javaot_abi::Record;
use javaot_abi::image::{ImageHeader, Span, table};
use javaot_abi::klass::VTABLE_OFFSET;
use javaot_abi::memory::IMAGE_START;
use object::SectionKind;

pub use link::{Linking, check_toolchain};

use self::code::Code;
use self::segment::Segment;
use crate::analysis::{Blob, Target};
use crate::codegen::{Compiled, Inputs};
use crate::layout::Dispatch;
use crate::model::Helper;
use crate::timings::time;

/// Replaces `output` in one step, and only if all goes well.
pub fn write_executable(inputs: Inputs, compiled: &Compiled, linking: Linking, output: &Path) -> Result<()> {
    let layout = inputs.layout;
    let code = time("placing code", || Code::place(inputs, compiled))?;
    let mut image = Image {
        inputs,
        read_only: Segment::zeroed(".javaot.rodata", SectionKind::ReadOnlyData, layout.read_only.clone()),
        writable: Segment::zeroed(".javaot.data", SectionKind::Data, layout.writable.clone()),
        tables: Segment::after(".javaot.tables", SectionKind::ReadOnlyData, code.segment.end())?,
        code: &code,
    };
    let write_data = || {
        time("Klasses", || image.write_klasses(compiled))?;
        let reference_bitmap = time("snapshot objects", || image.write_objects())?;
        time("tables", || image.header(compiled, reference_bitmap))
    };
    let (header, code_tables) = rayon::join(write_data, || time("code tables", || code.tables(inputs, compiled)));
    let start = image.tables.append(&code_tables?, 4)?;
    let header = ImageHeader { code_tables: Span { start, end: image.tables.end() }, ..header? };
    image.read_only.write(IMAGE_START, header.as_bytes());

    let segments = [&image.read_only, &image.writable, &code.segment, &image.tables];
    let write_object = |file: &mut File| {
        time("object file", || elf::write(inputs.program, &segments, &code, compiled, linking.debug, file))
    };
    interrupts::deferring(|| link::link(&write_object, &segments, inputs.program.target.architecture, linking, output))
}

/// The segments that hold data, while they are written.
struct Image<'a> {
    inputs: Inputs<'a>,
    code: &'a Code,
    read_only: Segment,
    writable: Segment,
    /// Grows with whatever only Klasses and the header point to.
    tables: Segment,
}

impl Image<'_> {
    /// Writes the tables that the header points to, but for the code tables.
    fn header(&mut self, compiled: &Compiled, reference_bitmap: u32) -> Result<ImageHeader> {
        let Inputs { program, world, layout, .. } = self.inputs;
        let mut tables = ImageHeader::default().tables;
        if world.methods.contains_key(&program.platform_method("java/lang/String", "intern", "()Ljava/lang/String;")) {
            tables[table::INTERNED_STRINGS] = self.write_interned_strings()?;
        }
        for (&index, blob) in &world.tables {
            tables[index] = self.write_blob(blob)?;
        }
        if let Some(plans) = &compiled.profile_plans {
            tables[table::PROFILE_PLANS] = self.write_blob(plans)?;
        }
        tables[table::DIAGNOSIS] = self.write_landmarks(compiled)?;
        tables[table::NULL_MESSAGES] = self.write_null_messages(compiled)?;

        let entry = |helper| self.code.address(program, program.helper(helper));
        let offset = |class, field| program.field(program.platform_field(class, field)).offset;
        let object_array = program.loaded("[Ljava/lang/Object;").context("the analysis left out Object[]")?;
        Ok(ImageHeader {
            code_tables: Span::default(),
            writable_snapshot: Span { start: layout.writable.start, end: layout.writable.end },
            reference_bitmap,
            cpu_features: program.target.features,
            main_entry: entry(Helper::MainEntry)?,
            thread_entry: entry(Helper::ThreadEntry)?,
            stack_overflow_entry: entry(Helper::StackOverflow)?,
            null_pointer_entry: entry(Helper::NullPointer)?,
            out_of_memory_entry: entry(Helper::OutOfMemory)?,
            object_array_klass: layout.klasses.get(program, object_array)?.address,
            object_vtable_length: (layout.selectors.vtable_end(program, program.known.object) - VTABLE_OFFSET) / 4,
            interface_bits_size: layout.klasses.interface_bits_size(),
            mirror_klass_offset: offset("java/lang/Class", "klass"),
            referent_offset: offset("java/lang/ref/Reference", "referent"),
            reference_queue_offset: offset("java/lang/ref/Reference", "queue"),
            tables,
        })
    }

    fn write_blob(&mut self, blob: &Blob) -> Result<u32> {
        let Inputs { program, layout, .. } = self.inputs;
        let start = self.tables.append(&blob.bytes, 8)?;
        for &(offset, target) in &blob.relocations {
            let word = match target {
                Target::Klass(class) => layout.klasses.get(program, class)?.address,
                Target::Code(method) => self.code.address(program, method)?,
                Target::Object(object) => layout.objects.compressed(object)?,
                Target::DispatchOffset(method) => match layout.selectors.dispatch(method) {
                    Dispatch::Vtable(offset) | Dispatch::Itable(offset) => offset,
                    _ => bail!("the analysis has no targets for {}", program.method_key(method)),
                },
            };
            self.tables.write_word(start + offset, word);
        }
        Ok(start)
    }
}
