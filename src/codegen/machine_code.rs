//! What Cranelift makes of a lowered function.
//!
//! It depends on the function and the target alone. Callees, frames and holes go by their numbers in the function, so
//! equal functions have equal code even in different programs.

use anyhow::{Context as _, Result, bail, ensure};
use cranelift_codegen::ir::{ExternalName, LibCall};
use cranelift_codegen::{CompiledCode, MachExceptionHandler, RelocTarget};

use super::CallSite;
use super::arch::{Arch, FUNCTION_ALIGNMENT};
use super::holes::Formula;
use super::lower::NULL_ACCESS;
use crate::cache::{stored_as, stored_structs};
use crate::ir::FrameId;

pub struct MachineCode {
    pub code: Vec<u8>,
    pub alignment: u32,
    /// FP minus SP.
    pub frame_size: u32,
    /// The offset from SP of each stack slot.
    pub slots: Vec<u32>,
    pub relocations: Vec<Call>,
    pub sites: Vec<CallSite>,
    pub lines: Vec<(u32, FrameId)>,
    pub markers: Vec<(u32, Formula)>,
}

pub struct Call {
    pub offset: u32,
    /// If so, `callee` is an index into [`LibCall::all_libcalls`], and otherwise into the function's symbols.
    pub is_library: bool,
    pub callee: u32,
    pub addend: i32,
}

impl MachineCode {
    /// It has no markers yet.
    pub fn new(code: &CompiledCode, arch: &Arch, quick: bool, with_lines: bool) -> Result<MachineCode> {
        let frame = code.buffer.frame_layout().context("Cranelift gave no frame layout")?;
        let relocations = code.buffer.relocs().iter().map(|relocation| {
            ensure!(relocation.kind == arch.call_relocation, "unexpected relocation {}", relocation.kind);
            let (is_library, callee) = match &relocation.target {
                RelocTarget::ExternalName(ExternalName::User(name)) => (false, name.as_u32()),
                RelocTarget::ExternalName(ExternalName::LibCall(name)) => {
                    (true, LibCall::all_libcalls().iter().take_while(|&other| other != name).count() as u32)
                }
                other => bail!("the runtime lacks {other:?}"),
            };
            Ok(Call { offset: relocation.offset, is_library, callee, addend: relocation.addend.try_into()? })
        });
        let mut bytes = code.code_buffer().to_vec();
        (arch.finish)(&mut bytes, code.buffer.traps());
        let least_alignment = if quick { arch.instruction_alignment } else { FUNCTION_ALIGNMENT };
        Ok(MachineCode {
            code: bytes,
            alignment: code.buffer.min_alignment.max(least_alignment),
            frame_size: frame.frame_to_fp_offset,
            slots: frame.stackslots.values().map(|slot| slot.offset).collect(),
            relocations: relocations.collect::<Result<_>>()?,
            sites: call_sites(code),
            lines: if with_lines { lines(code) } else { Vec::new() },
            markers: Vec::new(),
        })
    }
}

fn lines(code: &CompiledCode) -> Vec<(u32, FrameId)> {
    let locations = code.buffer.get_srclocs_sorted().iter().filter(|location| !location.loc.as_abs().is_default());
    locations.map(|location| (location.start, FrameId::from_u32(location.loc.as_abs().bits()))).collect()
}

/// The lowering gives a source location, which is a frame's number, to the calls that are safepoints and the loads that
/// are null checks. For debuggers it gives one to everything, and the other calls get sites that are never used.
fn call_sites(code: &CompiledCode) -> Vec<CallSite> {
    let (locations, maps) = (code.buffer.get_srclocs_sorted(), code.buffer.user_stack_maps());
    let frame_before = |offset| {
        let location = locations.get(locations.partition_point(|location| location.end < offset))?;
        (location.start < offset && !location.loc.as_abs().is_default())
            .then(|| FrameId::from_u32(location.loc.as_abs().bits()))
    };
    let null_checks = code.buffer.traps().iter().filter(|trap| trap.code == NULL_ACCESS).map(|trap| {
        let return_offset = trap.offset + 1;
        let frame = frame_before(return_offset).expect("a null check keeps its source location");
        CallSite { return_offset, handler_offset: None, references: Default::default(), frame, is_null_access: true }
    });
    let sites = code.buffer.call_sites().filter_map(|site| {
        let map = maps.binary_search_by_key(&site.ret_addr, |map| map.0).ok().map(|index| &maps[index].2);
        Some(CallSite {
            return_offset: site.ret_addr,
            handler_offset: site.exception_handlers.iter().find_map(|handler| match handler {
                MachExceptionHandler::Default(offset) => Some(offset.as_offset()),
                _ => None,
            }),
            references: map.iter().flat_map(|map| map.entries()).map(|(_, offset)| offset).collect(),
            frame: frame_before(site.ret_addr)?,
            is_null_access: false,
        })
    });
    sites.chain(null_checks).collect()
}

stored_as! {
    FrameId: u32 = FrameId::as_u32, FrameId::from_u32;
}

stored_structs! { ():
    Formula { hole, addend, shift }
    Call { offset, is_library, callee, addend }
    CallSite { return_offset, handler_offset, references, frame, is_null_access }
    MachineCode { code, alignment, frame_size, slots, relocations, sites, lines, markers }
}
