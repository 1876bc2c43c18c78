//! What depends on the CPU. Each architecture is one module that offers the same names.

mod x86_64;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

pub use x86_64::*;

use crate::model::Target;

/// Setting this variable runs Cranelift's verifier on every method, which takes a third more time.
const VERIFY_VARIABLE: &str = "JAVAOT_VERIFY";

/// Cranelift's back end, without its optimiser: see [`super::polish`].
pub fn isa_for(target: Target) -> anyhow::Result<OwnedTargetIsa> {
    let mut builder = isa_builder()?;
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
