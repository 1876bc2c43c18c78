//! The optional features of a CPU that compiled code may use. The image names those that it needs, and the runtime
//! checks them before any of it runs.

/// A set of [`NAMES`], with a bit for each.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(u32);

macro_rules! features {
    (x86_64: [$($x86:tt)*] aarch64: [$($arm:tt)*]) => {
        /// As Rust and GCC spell them.
        const NAMES: &[&str] = &[$($x86,)* $($arm,)*];

        impl Features {
            /// What this CPU has and the system has turned on.
            pub fn detect() -> Features {
                #[cfg(target_arch = "x86_64")]
                let found = [$(std::arch::is_x86_feature_detected!($x86),)*];
                #[cfg(target_arch = "aarch64")]
                let found = [$(($x86, false).1,)* $(std::arch::is_aarch64_feature_detected!($arm),)*];
                Features(found.iter().rev().fold(0, |bits, &found| bits << 1 | u32::from(found)))
            }
        }
    };
}

// Each level of x86-64 is a prefix of the list.
features! {
    x86_64: [
        "sse3" "ssse3" "sse4.1" "sse4.2" "popcnt" "cmpxchg16b"
        "avx" "avx2" "fma" "bmi1" "bmi2" "lzcnt"
        "avx512f" "avx512dq" "avx512vl" "avx512bitalg" "avx512vbmi"
    ]
    aarch64: ["lse"]
}

impl Features {
    pub const X86_64_V2: Features = Features((1 << 6) - 1);
    pub const X86_64_V3: Features = Features((1 << 12) - 1);

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, &name)| name)
    }

    /// Those of these that this CPU lacks.
    pub fn missing(self) -> Features {
        // In a virtual machine each `cpuid` takes microseconds, and a full detection needs eight.
        #[cfg(target_arch = "x86_64")]
        if self == Features::X86_64_V2 {
            const V2_BITS: u32 = 1 | 1 << 9 | 1 << 13 | 1 << 19 | 1 << 20 | 1 << 23;
            if std::arch::x86_64::__cpuid(1).ecx & V2_BITS == V2_BITS {
                return Features::default();
            }
        }
        Features(self.0 & !Features::detect().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_end_where_the_psabi_says() {
        assert_eq!(Features::X86_64_V2.names().last(), Some("cmpxchg16b"));
        assert_eq!(Features::X86_64_V3.names().last(), Some("lzcnt"));
        assert_eq!(Features::detect().missing(), Features::default());
    }
}
