//! Places the compiled methods, resolves the calls between them, and describes their call sites to the runtime.

use anyhow::{Context, Result, ensure};
use cranelift_entity::SecondaryMap;
use javaot_abi::code_tables::{self as abi, Encoder, method_flags};
use object::SectionKind;
use object::elf::RelocationType;

use super::klasses::modified_utf8;
use super::reach::Reach;
use super::segment::Segment;
use crate::analysis::Map;
use crate::codegen::arch::{self, Arch};
use crate::codegen::{Compiled, Inputs, Relocation, Symbol};
use crate::model::{Flags, MethodId, Program};

/// A call that the linker must resolve.
pub struct RuntimeCall {
    pub address: u32,
    pub symbol: &'static str,
    pub addend: i64,
    pub elf_type: RelocationType,
}

pub struct Code {
    pub segment: Segment,
    pub runtime_calls: Vec<RuntimeCall>,
    addresses: SecondaryMap<MethodId, u32>,
}

impl Code {
    pub fn place(inputs: Inputs, compiled: &Compiled) -> Result<Code> {
        let segment = Segment::after(".javaot.text", SectionKind::Text, inputs.layout.writable.end)?;
        let mut code = Code { segment, runtime_calls: Vec::new(), addresses: SecondaryMap::new() };
        let arch = arch::of(inputs.program);
        let reach = Reach::new(arch.veneer.as_ref(), &compiled.methods);
        let (mut calls, mut veneers) = (Vec::new(), Vec::new());
        for group in compiled.methods.chunk_by(|first, second| reach.are_together(first, second)) {
            let mut far_calls = Map::<Symbol, Vec<u32>>::default();
            for method in group {
                let start = code.segment.append(&method.code, method.alignment)?;
                code.addresses[method.method] = start;
                for &Relocation { offset, target, addend } in &method.relocations {
                    match reach.is_near(method.method, start + offset, target) {
                        true => calls.push((start + offset, target, addend)),
                        false => far_calls.entry(target).or_default().push(start + offset),
                    }
                }
            }
            for (target, callers) in far_calls {
                veneers.push((code.add_veneer(arch, &callers)?, target));
            }
        }
        for (address, target, addend) in calls {
            match target {
                Symbol::Method(callee) => {
                    let distance = i64::from(code.address(inputs.program, callee)?) + addend - i64::from(address);
                    (arch.patch_call)(code.segment.from(address), distance)?;
                }
                Symbol::Runtime(symbol) => {
                    code.runtime_calls.push(RuntimeCall {
                        address,
                        symbol,
                        addend,
                        elf_type: arch.elf_call_relocation,
                    });
                }
            }
        }
        for ((address, elf_type), target) in veneers {
            match target {
                Symbol::Method(callee) => code.segment.write_word(address, code.address(inputs.program, callee)?),
                Symbol::Runtime(symbol) => {
                    code.runtime_calls.push(RuntimeCall { address, symbol, addend: 0, elf_type })
                }
            }
        }
        Ok(code)
    }

    /// Points the calls at a new veneer. Gives the place for its target's address, and the type of that relocation.
    fn add_veneer(&mut self, arch: &Arch, calls: &[u32]) -> Result<(u32, RelocationType)> {
        let veneer = arch.veneer.as_ref().context("a call cannot reach its target")?;
        let start = self.segment.append(veneer.code, arch.instruction_alignment)?;
        for &call in calls {
            (arch.patch_call)(self.segment.from(call), (start - call).into())?;
        }
        Ok((self.segment.append(&[0; 4], 1)?, veneer.elf_address_relocation))
    }

    pub fn address(&self, program: &Program, method: MethodId) -> Result<u32> {
        ensure!(self.addresses[method] != 0, "{} is needed but was not compiled", program.method_key(method));
        Ok(self.addresses[method])
    }

    /// Encodes every call site's stack map, handler and source frames.
    pub fn tables(&self, inputs: Inputs, compiled: &Compiled) -> Result<Vec<u8>> {
        let Inputs { program, world, layout, .. } = inputs;
        let stack_walker = program.loaded("java/lang/StackWalker");
        let needs_descriptors = stack_walker.is_some_and(|class| world.instantiated.contains(&class));

        let mut encoder = Encoder::default();
        let mut numbers: SecondaryMap<MethodId, Option<u32>> = SecondaryMap::new();
        let mut frames = Vec::new();
        for method in &compiled.methods {
            let start = self.addresses[method.method];
            for site in &method.sites {
                frames.clear();
                for frame in std::iter::successors(Some(site.frame), |&frame| method.frames[frame].caller) {
                    let frame = method.frames[frame];
                    let number = match numbers[frame.method] {
                        Some(number) => number,
                        None => {
                            let source = program.method(frame.method);
                            *numbers[frame.method].insert(encoder.add_method(abi::Method {
                                holder: layout.klasses.get(program, source.holder)?.address,
                                name: &modified_utf8(source.name),
                                descriptor: &modified_utf8(if needs_descriptors { source.descriptor } else { "" }),
                                flags: frame_flags(program, frame.method),
                            }))
                        }
                    };
                    let (line, bytecode_index) = (frame.position.line.into(), frame.position.bytecode_index.into());
                    frames.push(abi::Frame { method: number, line, bytecode_index });
                }
                encoder.add_site(&abi::Site {
                    return_address: start + site.return_offset,
                    frame_size: method.frame_size,
                    references: &site.references,
                    handler: site.handler_offset.map(|offset| start + offset),
                    frames: &frames,
                });
            }
        }
        Ok(encoder.finish())
    }
}

fn frame_flags(program: &Program, method: MethodId) -> u32 {
    let method = program.method(method);
    let holder = program.class(method.holder);
    // The shim's own classes stand for the inside of the VM, which has no frames.
    let is_hidden = (method.flags | holder.flags).contains(Flags::HIDDEN)
        || (holder.is_platform() && holder.name.starts_with("javaot/"));
    let is_native = method.flags.intersects(Flags::NATIVE | Flags::WAS_NATIVE);
    (u32::from(is_hidden) * method_flags::HIDDEN) | (u32::from(is_native) * method_flags::NATIVE)
}
