//! The flags that say what to compile for.

use clap::{Args, ValueEnum};
use javaot_abi::cpu::Features;

use crate::model::{Target, Tier};

#[derive(Clone, Copy, ValueEnum)]
enum Cpu {
    /// x86-64-v2
    Portable,
    /// x86-64-v3, with AVX2, FMA and BMI2
    V3,
    /// This machine's
    Native,
}

#[derive(Args)]
pub struct TargetFlags {
    /// The least CPU that the executable needs
    #[arg(long, value_enum, default_value = "portable")]
    cpu: Cpu,

    /// The first tier to try for Math, and for the library's loops over arrays
    #[arg(long, value_enum, value_name = "TIER", default_value = "intrinsic")]
    math: Tier,
}

impl TargetFlags {
    pub fn target(&self) -> Target {
        let features = match self.cpu {
            Cpu::Portable => Features::X86_64_V2,
            Cpu::V3 => Features::X86_64_V3,
            Cpu::Native => Features::detect(),
        };
        Target { features, first_tier: self.math }
    }
}
