//! The flags that say what to compile for.

use anyhow::Result;
use clap::{Args, ValueEnum};
use javaot_abi::cpu::Features;

use crate::model::{Architecture, Target, Tier};
use crate::problem::problem;

#[derive(Clone, Copy, ValueEnum)]
enum Cpu {
    /// x86-64-v2, or ARMv8.0
    Portable,
    /// x86-64-v3, with AVX2, FMA and BMI2
    V3,
    /// This machine's
    Native,
}

#[derive(Args)]
pub struct TargetFlags {
    /// The system to compile for [default: this machine's]
    #[arg(long, value_enum, value_name = "TRIPLE")]
    target: Option<Architecture>,

    /// The least CPU that the executable needs
    #[arg(long, value_enum, default_value = "portable")]
    cpu: Cpu,

    /// The first tier to try for Math, and for the library's loops over arrays
    #[arg(long, value_enum, value_name = "TIER", default_value = "intrinsic")]
    math: Tier,
}

impl TargetFlags {
    pub fn target(&self) -> Result<Target> {
        let architecture = self.target.unwrap_or(Architecture::HOST);
        let unfit =
            |cause: &str| problem(format!("{cause}, but the target is {}", architecture.triple()), "leave `--cpu` out");
        let features = match self.cpu {
            Cpu::Portable => architecture.portable_features(),
            Cpu::V3 if architecture == Architecture::X86_64 => Features::X86_64_V3,
            Cpu::V3 => return Err(unfit("`--cpu v3` is a level of x86-64")),
            Cpu::Native if architecture == Architecture::HOST => Features::detect(),
            Cpu::Native => return Err(unfit("`--cpu native` means this machine's CPU")),
        };
        Ok(Target { architecture, features, first_tier: self.math })
    }
}
