//! What depends on the CPU. Each architecture is one module that fills in an [`Arch`].

mod aarch64;
mod x86_64;

use cranelift_codegen::MachTrap;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use javaot_abi::object::REFERENCE_SHIFT;
use object::elf::RelocationType;

use crate::ir::MemoryOrder;
use crate::model::{Architecture, Program, Target};

pub const FUNCTION_ALIGNMENT: u32 = 16;
/// `int3`, and four times over no instruction of AArch64.
pub const CODE_PADDING: u8 = 0xCC;

pub struct Arch {
    pub elf_architecture: object::Architecture,
    pub call_relocation: Reloc,
    pub elf_call_relocation: RelocationType,
    pub instruction_alignment: u32,
    /// If not, a new object needs a `Plain` fence before another thread can find it.
    pub keeps_stores_in_order: bool,
    /// For an architecture whose calls do not reach across the whole image.
    pub veneer: Option<Veneer>,
    /// Fills in the call relocation at the start of the code, given the distance from there to the target plus addend.
    pub patch_call: fn(&mut [u8], i64) -> anyhow::Result<()>,
    /// Stores an integer at an address with release order or, if `Volatile`, in sequential consistency.
    pub ordered_store: fn(&mut FuncCursor, MemoryOrder, Value, Value),
    /// See [`crate::ir::Op::Fence`].
    pub fence: fn(&mut FuncCursor, MemoryOrder),
    /// Puts instructions that Cranelift lacks in the places of their stand-ins.
    pub finish: fn(&mut [u8], &[MachTrap]),
}

/// A jump to the 32-bit address that follows it. It changes no register in which Cranelift keeps a value.
pub struct Veneer {
    /// How far a call reaches without one.
    pub call_range: u32,
    pub code: &'static [u8],
    pub elf_address_relocation: RelocationType,
}

pub fn of(program: &Program) -> &'static Arch {
    match program.target.architecture {
        Architecture::X86_64 => &x86_64::X86_64,
        Architecture::AArch64 => &aarch64::AARCH64,
    }
}

/// The address for a compressed reference that has been extended to 64 bits.
pub fn decompress(cursor: &mut FuncCursor, reference: Value) -> Value {
    // A shift would do, but Cranelift would give it an address's one scale, which an array index needs more.
    cursor.ins().rotl_imm_u(reference, i64::from(REFERENCE_SHIFT))
}

/// Setting this variable runs Cranelift's verifier on every method, which takes a third more time.
const VERIFY_VARIABLE: &str = "JAVAOT_VERIFY";

/// Cranelift's back end, without its optimiser: see [`super::polish`].
pub fn isa_for(target: Target) -> anyhow::Result<OwnedTargetIsa> {
    let mut builder = isa::lookup_by_name(target.architecture.triple())?;
    target.features.names().try_for_each(|name| builder.enable(&format!("has_{}", name.replace('.', ""))))?;
    let mut flags = settings::builder();
    flags.set("opt_level", "none")?;
    for flag in ["enable_pinned_reg", "preserve_frame_pointers", "use_colocated_libcalls", "machine_code_cfg_info"] {
        flags.enable(flag)?;
    }
    flags.set("unwind_info", "false")?;
    flags.set("enable_verifier", &std::env::var_os(VERIFY_VARIABLE).is_some().to_string())?;
    Ok(builder.finish(settings::Flags::new(flags))?)
}
