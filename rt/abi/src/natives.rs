//! How the compiler finds the runtime's natives: each exports one symbol that spells its effect and its method, such
//! as `javaot_native:leaf:java/lang/System.nanoTime()J`.
//!
//! Whatever the effect, compiled code makes a plain C call to that symbol; frame anchors and changes of thread state
//! happen behind it. Instance methods pass `this` first. References are `i64` addresses, and `boolean`, `byte`, `char`
//! and `short` are `i32`s, properly extended in both directions. Natives never throw.

/// Spells a native's symbol as a string literal.
#[macro_export]
macro_rules! native_symbol {
    ($effect:ident, $method:literal) => {
        concat!("javaot_native:", stringify!($effect), ":", $method)
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// A function of its primitive arguments and of data that never changes.
    Pure,
    /// May read and write any memory, but is no safepoint.
    Leaf,
    /// A safepoint. It takes and returns primitives only, and collections proceed while it runs.
    Blocking,
    /// A safepoint. Compiled code passes the pinned register as an extra first argument.
    Vm,
}

impl Effect {
    pub fn is_safepoint(self) -> bool {
        matches!(self, Effect::Blocking | Effect::Vm)
    }
}

/// Splits a native's symbol into its effect and its method, as in `java/lang/System.nanoTime()J`.
pub fn parse_symbol(symbol: &str) -> Option<(Effect, &str)> {
    [
        (Effect::Pure, native_symbol!(pure, "")),
        (Effect::Leaf, native_symbol!(leaf, "")),
        (Effect::Blocking, native_symbol!(blocking, "")),
        (Effect::Vm, native_symbol!(vm, "")),
    ]
    .into_iter()
    .find_map(|(effect, prefix)| Some((effect, symbol.strip_prefix(prefix)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_round_trip() {
        assert_eq!(parse_symbol(native_symbol!(vm, "a/B.c([I)V")), Some((Effect::Vm, "a/B.c([I)V")));
        assert_eq!(parse_symbol("javaot_poll"), None);
    }
}
