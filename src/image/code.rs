//! Places the compiled methods, resolves the calls between them, and describes their call sites to the runtime.

use anyhow::{Result, ensure};
use cranelift_entity::SecondaryMap;
use javaot_abi::code_tables::{self as abi, Encoder, method_flags};
use object::SectionKind;

use super::klasses::modified_utf8;
use super::segment::Segment;
use crate::codegen::{Compiled, Inputs, Symbol, arch};
use crate::model::{Flags, MethodId, Program};

/// A call that the linker must resolve.
pub struct RuntimeCall {
    pub address: u32,
    pub symbol: &'static str,
    pub addend: i64,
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
        for method in &compiled.methods {
            code.addresses[method.method] = code.segment.append(&method.code, method.alignment)?;
        }
        for method in &compiled.methods {
            for relocation in &method.relocations {
                let (address, addend) = (code.addresses[method.method] + relocation.offset, relocation.addend);
                match relocation.target {
                    Symbol::Method(callee) => {
                        let distance = i64::from(code.address(inputs.program, callee)?) + addend - i64::from(address);
                        arch::patch_call(code.segment.from(address), distance.try_into()?);
                    }
                    Symbol::Runtime(symbol) => code.runtime_calls.push(RuntimeCall { address, symbol, addend }),
                }
            }
        }
        Ok(code)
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
