//! What a build compiles for: the CPU, and how the library's primitives are implemented.

use javaot_abi::cpu::Features;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, clap::ValueEnum)]
pub enum Architecture {
    #[value(name = Architecture::X86_64.triple())]
    X86_64,
    #[value(name = Architecture::AArch64.triple())]
    AArch64,
}

impl Architecture {
    pub const HOST: Architecture =
        if cfg!(target_arch = "aarch64") { Architecture::AArch64 } else { Architecture::X86_64 };

    pub const fn triple(self) -> &'static str {
        match self {
            Architecture::X86_64 => "x86_64-unknown-linux-gnu",
            Architecture::AArch64 => "aarch64-unknown-linux-gnu",
        }
    }

    /// What every CPU in use has: x86-64-v2, or ARMv8.0.
    pub fn portable_features(self) -> Features {
        match self {
            Architecture::X86_64 => Features::X86_64_V2,
            Architecture::AArch64 => Features::default(),
        }
    }
}

/// The ways to implement an operation such as `Math.log` or `Arrays.mismatch`, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, clap::ValueEnum)]
pub enum Tier {
    /// Instructions and short sequences in the compiled code
    Intrinsic,
    /// Functions of the runtime, which choose their instructions for the CPU that they run on
    Stub,
    /// Portable code, mostly the JDK's own. Math gives the results of StrictMath
    Shared,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Target {
    pub architecture: Architecture,
    pub features: Features,
    pub first_tier: Tier,
}

impl Default for Target {
    fn default() -> Target {
        let architecture = Architecture::HOST;
        Target { architecture, features: architecture.portable_features(), first_tier: Tier::Intrinsic }
    }
}

impl Target {
    pub fn uses(self, tier: Tier) -> bool {
        self.first_tier <= tier
    }
}
