//! What a build compiles for: the CPU's features, and how the library's primitives are implemented.

use javaot_abi::cpu::Features;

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
    pub features: Features,
    pub first_tier: Tier,
}

impl Default for Target {
    fn default() -> Target {
        Target { features: Features::X86_64_V2, first_tier: Tier::Intrinsic }
    }
}

impl Target {
    pub fn uses(self, tier: Tier) -> bool {
        self.first_tier <= tier
    }
}
