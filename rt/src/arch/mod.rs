//! Everything that depends on the CPU. Each architecture has three modules that offer the same names.
//!
//! On each, a frame pointer leads to a pair of words: the caller's frame pointer and the return address.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod boundary;
mod c_calls;
#[cfg_attr(target_arch = "x86_64", path = "x86_64_c_calls.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64_c_calls.rs")]
mod c_convention;
#[cfg_attr(target_arch = "x86_64", path = "x86_64_vectors.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64_vectors.rs")]
mod vectors;

pub(crate) use {boundary::*, c_calls::*, c_convention::*, vectors::*};

/// Opens a function in a section of its own, which the linker can drop. `.popsection` closes it.
macro_rules! function_start {
    ($symbol:literal) => {
        concat!(
            concat!(".pushsection .text.", $symbol, ",\"ax\",@progbits\n"),
            concat!(".globl ", $symbol, "\n.type ", $symbol, ",@function\n"),
            concat!(".p2align 4\n", $symbol, ":"),
        )
    };
}

/// Lists the stubs that keep every register for the architecture's `preserving_stub!`: the symbol, a second one if the
/// stub may have a quick half in assembly, and the Rust function.
macro_rules! preserving_stubs {
    () => {
        preserving_stub!(
            "javaot_allocate_instance",
            "javaot_allocate_instance_slowly",
            stubs::allocate_instance::<false>
        );
        preserving_stub!(
            "javaot_allocate_instance_or_throw",
            "javaot_allocate_instance_or_throw_slowly",
            stubs::allocate_instance::<true>
        );
        preserving_stub!("javaot_allocate_array", "javaot_allocate_array_slowly", stubs::allocate_array::<false>);
        preserving_stub!(
            "javaot_allocate_array_or_throw",
            "javaot_allocate_array_or_throw_slowly",
            stubs::allocate_array::<true>
        );
        preserving_stub!("javaot_monitor_enter", "javaot_monitor_enter_slowly", stubs::monitor_enter);
        preserving_stub!("javaot_monitor_exit", "javaot_monitor_exit_slowly", stubs::monitor_exit);
        preserving_stub!("javaot_poll", stubs::poll);
        preserving_stub!("javaot_stack_check", stubs::stack_check);
        preserving_stub!("javaot_make_counters", crate::profile::make_counters);
        preserving_stub!("javaot_claim_row", crate::profile::claim_row);
    };
}

use {function_start, preserving_stubs};
