//! The x86-64 side of the boundary between Java and Rust. In Java code `r15` holds the thread.

/// Defines the symbol of a native that is called through a trampoline, which finds the Rust function in `rax`.
macro_rules! native_entry {
    ($symbol:expr, $function:ident, $trampoline:literal) => {
        std::arch::global_asm!(
            concat!(".pushsection \".text.", module_path!(), "::", stringify!($function), "\",\"ax\",@progbits"),
            concat!(".globl \"", $symbol, "\""),
            concat!(".type \"", $symbol, "\",@function"),
            concat!("\"", $symbol, "\":"),
            "lea rax, [rip + {function}]",
            concat!("jmp ", $trampoline),
            ".popsection",
            function = sym $function,
        );
    };
}

pub(crate) use native_entry;
