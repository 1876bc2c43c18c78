//! What depends on the CPU. Each architecture is one module that offers the same names.

mod x86_64;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

pub use x86_64::*;

use crate::model::Target;

/// Setting this variable runs Cranelift's verifier on every method, which takes a third more time.
const VERIFY_VARIABLE: &str = "JAVAOT_VERIFY";

/// Cranelift's back end at the two settings in use.
pub struct Targets {
    pub optimizing: OwnedTargetIsa,
    pub quick: OwnedTargetIsa,
}

impl Targets {
    pub fn new(target: Target) -> anyhow::Result<Targets> {
        let mut builder = isa_builder()?;
        target.features.names().try_for_each(|name| builder.enable(&format!("has_{}", name.replace('.', ""))))?;
        let target = |opt_level| {
            let mut flags = settings::builder();
            flags.set("opt_level", opt_level)?;
            for flag in ["enable_pinned_reg", "preserve_frame_pointers", "use_colocated_libcalls"] {
                flags.enable(flag)?;
            }
            flags.set("unwind_info", "false")?;
            flags.set("enable_verifier", &std::env::var_os(VERIFY_VARIABLE).is_some().to_string())?;
            anyhow::Ok(builder.finish(settings::Flags::new(flags))?)
        };
        Ok(Targets { optimizing: target("speed")?, quick: target("none")? })
    }
}
