//! Runs Cranelift on one method, and takes from its output the code, the relocations and the call sites.

use anyhow::{Context as _, anyhow, bail, ensure};
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::ExternalName;
use cranelift_codegen::{CompiledCode, Context, FinalizedMachExceptionHandler, FinalizedRelocTarget};
use javaot_abi::stubs::{self, STACK_SLACK};

use super::lower::{NULL_ACCESS, lower};
use super::{CallSite, CompiledMethod, Inputs, Relocation, Symbol, arch};
use crate::ir::{FrameId, Graph};
use crate::problem::problem;
use crate::timings::time;

/// Keeps Cranelift's allocations from one method to the next.
pub struct Emitter {
    context: Context,
}

impl Default for Emitter {
    fn default() -> Emitter {
        Emitter { context: Context::new() }
    }
}

impl Emitter {
    pub fn emit(
        &mut self,
        inputs: Inputs,
        graph: &Graph,
        targets: &arch::Targets,
        quick: bool,
    ) -> anyhow::Result<CompiledMethod> {
        let context = &mut self.context;
        context.clear();
        // Cranelift leaves these out when it clears a function, and then walks them all for every later one.
        context.func.dfg.exception_tables.clear();
        let lowered = time("lowering", || lower(inputs, graph, quick, &mut context.func))?;
        let isa = if quick { &targets.quick } else { &targets.optimizing };
        if let Err(error) = time("Cranelift", || context.compile(&**isa, &mut ControlPlane::default())) {
            bail!("{:?}\n{}", error.inner, error.func);
        }
        let code = context.compiled_code().context("Cranelift gave no code")?;

        let frame_size = code.buffer.frame_layout().context("Cranelift gave no frame layout")?.frame_to_fp_offset;
        if frame_size > STACK_SLACK / 2 {
            return Err(problem(format!("it needs {frame_size} bytes of stack"), "split the method into smaller ones"));
        }
        let relocations = code.buffer.relocs().iter().map(|relocation| {
            let target = match &relocation.target {
                FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
                    Some(lowered.symbols[context.func.params.user_named_funcs()[*name].index as usize])
                }
                FinalizedRelocTarget::ExternalName(ExternalName::LibCall(name)) => {
                    stubs::libcall(&name.to_string()).map(Symbol::Runtime)
                }
                _ => None,
            };
            let target = target.ok_or_else(|| anyhow!("the runtime lacks {:?}", relocation.target))?;
            ensure!(relocation.kind == arch::CALL_RELOCATION, "unexpected relocation {}", relocation.kind);
            Ok(Relocation { offset: relocation.offset, target, addend: relocation.addend })
        });
        let sites = call_sites(code);
        Ok(CompiledMethod {
            method: graph.method,
            code: code.code_buffer().to_vec(),
            alignment: code.buffer.alignment.max(if quick { 1 } else { arch::FUNCTION_ALIGNMENT }),
            frame_size,
            relocations: relocations.collect::<anyhow::Result<_>>()?,
            locks: lowered.locks.ranges(&sites, code),
            lines: if inputs.debug { lines(code) } else { Vec::new() },
            sites,
            frames: lowered.frames,
            dispatched: lowered.dispatched,
        })
    }
}

fn lines(code: &CompiledCode) -> Vec<(u32, FrameId)> {
    let locations = code.buffer.get_srclocs_sorted().iter().filter(|location| !location.loc.is_default());
    locations.map(|location| (location.start, FrameId::from_u32(location.loc.bits()))).collect()
}

/// The lowering gives a source location, which is a frame's number, to the calls that are safepoints and the loads that
/// are null checks. For debuggers it gives one to everything, and the other calls get sites that are never used.
fn call_sites(code: &CompiledCode) -> Vec<CallSite> {
    let (locations, maps) = (code.buffer.get_srclocs_sorted(), code.buffer.user_stack_maps());
    let frame_before = |offset| {
        let location = locations.get(locations.partition_point(|location| location.end < offset))?;
        (location.start < offset && !location.loc.is_default()).then(|| FrameId::from_u32(location.loc.bits()))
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
                FinalizedMachExceptionHandler::Default(offset) => Some(*offset),
                _ => None,
            }),
            references: map.iter().flat_map(|map| map.entries()).map(|(_, offset)| offset).collect(),
            frame: frame_before(site.ret_addr)?,
            is_null_access: false,
        })
    });
    sites.chain(null_checks).collect()
}
