//! The `natives!` macro, which declares a native once for both the compiler and the runtime.

use crate::klass::Klass;
use crate::object::Object;

/// Declares natives: an effect (see [`javaot_abi::natives::Effect`]), a Java method, and a Rust function.
///
/// ```text
/// natives! {
///     leaf "java/lang/System.nanoTime()J" fn nano_time() -> i64 { ... }
///     blocking "javaot/os/Files.read(IJI)I" fn read(fd: i32, buffer: *mut u8, length: i32) -> i32 { ... }
///     vm "javaot/runtime/Vm.collect()V" fn collect(thread: &Thread) { ... }
/// }
/// ```
///
/// The Rust types (see [`JavaType`]) are checked against the descriptor at compile time. An instance method takes
/// `this` first. An [`Object`] is valid only until a safepoint, which `pure` and `leaf` natives never reach.
macro_rules! natives {
    ($($(#[$attribute:meta])* $effect:ident $method:literal fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {
        $($crate::natives::declare::native! { $effect [$(#[$attribute])*] $method $name $parameters [$($result)?] $body })*
    };
}

macro_rules! native {
    (vm [$($attribute:tt)*] $method:literal $name:ident
        ($thread:ident: $thread_type:ty $(, $parameter:ident: $type:ty)* $(,)?) [$($result:ty)?] $body:block) => {
        $crate::natives::declare::native!(@check $method, true, [$($type),*] [$($result)?]);
        $crate::arch::native_entry!(javaot_abi::native_symbol!(vm, $method), $name, "javaot_call_vm");
        $($attribute)*
        extern "C" fn $name($thread: $thread_type $(, $parameter: $type)*) $(-> $result)? {
            let _: &$crate::threads::Thread = $thread;
            $body
        }
    };
    (blocking [$($attribute:tt)*] $method:literal $name:ident
        ($($parameter:ident: $type:ty),* $(,)?) [$($result:ty)?] $body:block) => {
        $crate::natives::declare::native!(@check $method, false, [$($type),*] [$($result)?]);
        $crate::arch::native_entry!(javaot_abi::native_symbol!(blocking, $method), $name, "javaot_call_blocking");
        $($attribute)*
        extern "C" fn $name($($parameter: $type),*) $(-> $result)? $body
    };
    (pure $($rest:tt)*) => { $crate::natives::declare::native!(@direct pure $($rest)*); };
    (leaf $($rest:tt)*) => { $crate::natives::declare::native!(@direct leaf $($rest)*); };
    (@direct $effect:ident [$($attribute:tt)*] $method:literal $name:ident
        ($($parameter:ident: $type:ty),* $(,)?) [$($result:ty)?] $body:block) => {
        $crate::natives::declare::native!(@check $method, true, [$($type),*] [$($result)?]);
        $($attribute)*
        #[unsafe(export_name = javaot_abi::native_symbol!($effect, $method))]
        extern "C" fn $name($($parameter: $type),*) $(-> $result)? $body
    };
    (@check $method:literal, $references:literal, $types:tt []) => {
        $crate::natives::declare::native!(@check $method, $references, $types [()]);
    };
    (@check $method:literal, $references:literal, [$($type:ty),*] [$result:ty]) => {
        const _: () = {
            use $crate::natives::declare::{JavaType, fits};
            let fits = fits($method, &[$(<$type as JavaType>::CODE,)* <$result as JavaType>::CODE], $references);
            assert!(fits, concat!("the Rust signature does not fit ", $method));
        };
    };
}

pub(crate) use {native, natives};

/// A Rust type in which a Java value travels.
pub trait JavaType {
    /// The descriptor letter: `I` for everything up to `int`, and `L` for every reference.
    const CODE: u8;
}

macro_rules! java_types {
    ($($code:literal: $($type:ty),*;)*) => {
        $($(impl JavaType for $type { const CODE: u8 = $code; })*)*
    };
}

java_types! {
    b'V': ();
    b'I': i32, u32, Klass, Option<Klass>;
    b'J': i64, u64, isize, usize;
    b'F': f32;
    b'D': f64;
    b'L': Object, Option<Object>;
}

impl<T> JavaType for *const T {
    const CODE: u8 = b'J';
}

impl<T> JavaType for *mut T {
    const CODE: u8 = b'J';
}

/// Whether `codes`, the parameters' and then the result's, fit the method's descriptor, with or without a receiver.
pub const fn fits(method: &str, codes: &[u8], references_allowed: bool) -> bool {
    // One more than the arguments that the trampolines pass on, less the thread.
    const MOST_CODES: usize = 10;
    let method = method.as_bytes();
    let mut at = 0;
    while method[at] != b'(' {
        at += 1;
    }
    let mut expected = [b'L'; MOST_CODES + 1];
    let mut count = 1;
    while at < method.len() {
        let start = method[at];
        while method[at] == b'[' {
            at += 1;
        }
        if method[at] == b'L' {
            while method[at] != b';' {
                at += 1;
            }
        }
        at += 1;
        expected[count] = match start {
            b'(' | b')' => continue,
            b'Z' | b'B' | b'C' | b'S' => b'I',
            b'[' => b'L',
            other => other,
        };
        count += 1;
    }
    if codes.len() > MOST_CODES || (codes.len() != count && codes.len() != count - 1) {
        return false;
    }
    let mut index = 0;
    while index < codes.len() {
        if codes[index] != expected[count - codes.len() + index] || (codes[index] == b'L' && !references_allowed) {
            return false;
        }
        index += 1;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn signatures_are_checked_against_descriptors() {
        assert!(fits("a/B.c(Z[[Ljava/lang/Long;J[I)V", b"ILJLV", true));
        assert!(fits("a/B.c(D)B", b"LDI", true));
        assert!(!fits("a/B.c(D)B", b"LDI", false));
        assert!(!fits("a/B.c(D)B", b"IDI", true));
        assert!(!fits("a/B.c(I)J", b"II", true));
        assert!(!fits("a/B.c(II)V", b"IV", true));
    }
}
