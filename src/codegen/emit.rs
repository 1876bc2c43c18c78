//! Runs Cranelift on one method, and takes from its output the code, the relocations and the call sites.

use anyhow::{Context as _, anyhow, ensure};
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::ExternalName;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenResult, CompiledCode, Context, FinalizedMachExceptionHandler, FinalizedRelocTarget};
use javaot_abi::stubs::{self, STACK_SLACK};

use super::lower::{NULL_ACCESS, lower};
use super::polish::polish;
use super::shorten::shorten;
use super::{CallSite, CompiledMethod, Inputs, Relocation, Symbol, arch};
use crate::ir::{FrameId, Graph};
use crate::problem::problem;
use crate::timings::time;

/// Keeps Cranelift's allocations from one method to the next.
pub struct Emitter {
    context: Context,
    allocator: regalloc2::Ctx,
}

impl Default for Emitter {
    fn default() -> Emitter {
        Emitter { context: Context::new(), allocator: regalloc2::Ctx::default() }
    }
}

impl Emitter {
    fn compile(&mut self, isa: &dyn TargetIsa, quick: bool) -> CodegenResult<CompiledCode> {
        let (context, control) = (&mut self.context, &mut ControlPlane::default());
        time("Cranelift", || context.optimize(isa, control))?;
        let order = (!quick).then(|| time("polish", || polish(&mut context.func)));
        context.verify_if(isa)?;
        let order = order.as_ref().unwrap_or(&context.domtree);
        let stencil =
            time("Cranelift", || isa.compile_function(&context.func, order, &mut self.allocator, false, control))?;
        Ok(stencil.apply_params(&context.func.params))
    }

    pub fn emit(
        &mut self,
        inputs: Inputs,
        graph: &Graph,
        isa: &dyn TargetIsa,
        quick: bool,
    ) -> anyhow::Result<CompiledMethod> {
        self.context.clear();
        // Cranelift leaves these out when it clears a function, and then walks them all for every later one.
        self.context.func.dfg.exception_tables.clear();
        let lowered = time("lowering", || lower(inputs, graph, quick, &mut self.context.func))?;
        let code = &self.compile(isa, quick).map_err(|error| anyhow!("{error:?}\n{}", self.context.func))?;
        let context = &self.context;

        let frame_size = code.buffer.frame_layout().context("Cranelift gave no frame layout")?.frame_to_fp_offset;
        if frame_size > STACK_SLACK / 2 {
            return Err(problem(format!("it needs {frame_size} bytes of stack"), "split the method into smaller ones"));
        }
        let arch = arch::of(inputs.program);
        let mut bytes = code.code_buffer().to_vec();
        (arch.finish)(&mut bytes, code.buffer.traps());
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
            ensure!(relocation.kind == arch.call_relocation, "unexpected relocation {}", relocation.kind);
            Ok(Relocation { offset: relocation.offset, target, addend: relocation.addend })
        });
        let sites = call_sites(code);
        let mut method = CompiledMethod {
            method: graph.method,
            code: bytes,
            alignment: code.buffer.alignment.max(if quick {
                arch.instruction_alignment
            } else {
                arch::FUNCTION_ALIGNMENT
            }),
            frame_size,
            relocations: relocations.collect::<anyhow::Result<_>>()?,
            locks: lowered.locks.ranges(&sites, code),
            lines: if inputs.debug { lines(code) } else { Vec::new() },
            sites,
            frames: lowered.frames,
            dispatched: lowered.dispatched,
        };
        if isa.name() == "x64" {
            time("shortening", || shorten(&mut method, &code.bb_starts));
        }
        Ok(method)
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
