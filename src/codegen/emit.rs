//! Lowers one method, has Cranelift or the cache give its machine code, and ties that to the program.

use anyhow::{Context as _, Result, anyhow};
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{LibCall, UserExternalNameRef};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenResult, CompiledCode, Context};
use javaot_abi::stubs::{self, STACK_SLACK};

use super::holes::{self, Formula};
use super::lower::{Lowered, lower};
use super::machine_code::{Call, MachineCode};
use super::polish::polish;
use super::shorten::shorten;
use super::{CompiledMethod, Inputs, Relocation, Symbol, arch};
use crate::cache::{Cache, Key, Stored};
use crate::ir::Graph;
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
    pub fn emit(
        &mut self,
        inputs: Inputs,
        graph: &Graph,
        isa: &dyn TargetIsa,
        quick: bool,
        cache: &Cache,
    ) -> Result<CompiledMethod> {
        let mut has_holes = holes::are_possible(isa);
        loop {
            self.context.clear();
            // Cranelift leaves these out when it clears a function, and then walks them all for every later one.
            self.context.func.dfg.exception_tables.clear();
            let lowered = time("lowering", || lower(inputs, graph, quick, has_holes, &mut self.context.func))?;
            match time("code cache", || self.machine_code(inputs, isa, quick, cache))? {
                Some(code) => return self.tie(graph, lowered, code),
                None => has_holes = false,
            }
        }
    }

    /// For the function in the context. `None` if its holes cannot be filled.
    fn machine_code(
        &mut self,
        inputs: Inputs,
        isa: &dyn TargetIsa,
        quick: bool,
        cache: &Cache,
    ) -> Result<Option<MachineCode>> {
        let settings = (isa.name(), isa.flags(), isa.isa_flags_hash_key(), quick, inputs.debug);
        let entry = cache.get_or_make(Key::of((settings, &self.context.func.stencil)), || {
            let compiled = time("Cranelift", || self.compile(isa, quick));
            let (compiled, formulas) = compiled.map_err(|error| anyhow!("{error:?}\n{}", self.context.func))?;
            let mut code = MachineCode::new(&compiled, arch::of(inputs.program), quick, inputs.debug)?;
            if isa.name() == "x64" {
                time("shortening", || shorten(&mut code, &compiled.bb_starts));
            }
            let mut entry = Vec::new();
            holes::find_markers(&code.code, formulas)
                .map(|markers| MachineCode { markers, ..code })
                .write(&mut entry, &());
            anyhow::Ok(entry)
        })?;
        Ok(Stored::read(&mut &*entry, &()))
    }

    fn compile(&mut self, isa: &dyn TargetIsa, quick: bool) -> CodegenResult<(CompiledCode, Vec<Formula>)> {
        let (context, control) = (&mut self.context, &mut ControlPlane::default());
        context.optimize(isa, control)?;
        let order = (!quick).then(|| time("polish", || polish(&mut context.func)));
        let formulas = holes::mark(&mut context.func);
        context.verify_if(isa)?;
        let order = order.as_ref().unwrap_or(&context.domtree);
        // Told of loops, Cranelift would rearrange that order.
        let no_loops = &context.loop_analysis;
        let stencil = isa.compile_function(&context.func, order, no_loops, &mut self.allocator, false, control)?;
        Ok((stencil.apply_params(&context.func.params), formulas))
    }

    fn tie(&self, graph: &Graph, lowered: Lowered, machine_code: MachineCode) -> Result<CompiledMethod> {
        let MachineCode { mut code, alignment, frame_size, slots, relocations: calls, sites, lines, markers } =
            machine_code;
        if frame_size > STACK_SLACK / 2 {
            return Err(problem(format!("it needs {frame_size} bytes of stack"), "split the method into smaller ones"));
        }
        lowered.holes.fill(&mut code, &markers);
        let mut relocations = Vec::with_capacity(calls.len());
        for Call { offset, is_library, callee, addend } in calls {
            let target = if is_library {
                let name = LibCall::all_libcalls()[callee as usize].to_string();
                Symbol::Runtime(stubs::libcall(&name).with_context(|| format!("the runtime lacks {name}"))?)
            } else {
                let name = &self.context.func.params.user_named_funcs()[UserExternalNameRef::from_u32(callee)];
                lowered.symbols[name.index as usize]
            };
            relocations.push(Relocation { offset, target, addend: addend.into() });
        }
        // These stay until the link, and a copy has no room to spare.
        let (frames, dispatched) = (lowered.frames.clone(), lowered.dispatched.clone());
        Ok(CompiledMethod {
            method: graph.method,
            code,
            alignment,
            frame_size,
            relocations,
            locks: lowered.locks.ranges(&sites, frame_size, &slots),
            lines,
            sites,
            frames,
            dispatched,
        })
    }
}
