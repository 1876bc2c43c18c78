//! The symbols, other than [`crate::natives`], that compiled code calls.
//!
//! A *safepoint* is a call during which objects may move. It needs a [`crate::code_tables::Site`] whose stack map has
//! every reference that is live afterwards; references in registers are stale when it returns. Arguments need no slot
//! for the callee's sake. Every call to Java code is a safepoint.
//!
//! `PreserveAll` stubs return nothing and are never the target of a `try_call`. They answer in
//! [`crate::thread::RESULT`]. References are `i64` addresses, and Klasses are `i32` addresses.
//!
//! The runtime calls Java only through the [`crate::image::ImageHeader`]'s entries, with the pinned register set.

/// `PreserveAll (klass: i32)`, a safepoint. The result is a zeroed instance with its header, or 0, on which compiled
/// code calls `Throws.outOfMemory`. It does not initialise the class, and works without an inline attempt before it.
pub const ALLOCATE_INSTANCE: &str = "javaot_allocate_instance";

/// `PreserveAll (klass: i32, length: i32)`, a safepoint. Like [`ALLOCATE_INSTANCE`], and also sets the length, which
/// compiled code has checked not to be negative.
pub const ALLOCATE_ARRAY: &str = "javaot_allocate_array";

/// Like the two above, for sites outside try regions. The result is never 0: on failure they continue as if the site had
/// called `Throws.outOfMemory`.
pub const ALLOCATE_INSTANCE_OR_THROW: &str = "javaot_allocate_instance_or_throw";
pub const ALLOCATE_ARRAY_OR_THROW: &str = "javaot_allocate_array_or_throw";

/// `PreserveAll ()`, a safepoint: see [`crate::thread::POLL`].
pub const POLL: &str = "javaot_poll";

/// `PreserveAll ()`, a safepoint: see [`crate::thread::STACK_LIMIT`]. If it returns, the function just carries on.
///
/// On a real overflow it does not return. It opens a reserve of stack, and continues as if the site had called
/// `Throws.stackOverflow`. The site must therefore have no handler: check before taking a method's monitor.
pub const STACK_CHECK: &str = "javaot_stack_check";

/// How far below the limit Java frames may reach: the frame that fails the check, or leaves that make none. A function
/// with a larger frame is not safe to call.
pub const STACK_SLACK: u32 = 128 << 10;

/// `PreserveAll (object: i64)`, a safepoint. Locks the object, which is not null. It cannot fail.
pub const MONITOR_ENTER: &str = "javaot_monitor_enter";

/// `PreserveAll (object: i64)`, not a safepoint. The result is 0 if the thread does not own the monitor, on which
/// compiled code calls `Throws.illegalMonitorState`; code whose locking is known to be balanced need not look.
pub const MONITOR_EXIT: &str = "javaot_monitor_exit";

/// `Tail (exception: i64)`, never returns. The exception is not null.
///
/// Starting with this call, it finds the innermost site that has a [`crate::code_tables::Site::handler`], and resumes
/// there with the exception as `try_call`'s first payload, restoring only SP, FP and the pinned register. The handler
/// tests the type itself and throws again if nothing matches. The unwinder releases no monitors.
pub const THROW: &str = "javaot_throw";

/// `PreserveAll (slot: i64, size: i32)`, not a safepoint. The result is the address of the thread's counters for a
/// method, which it makes and enters in the thread's [`crate::profile::table`].
pub const MAKE_COUNTERS: &str = "javaot_make_counters";

/// `PreserveAll (key: i64, row offset: i32)`, not a safepoint. Gives a row of the thread's table to this key.
pub const CLAIM_ROW: &str = "javaot_claim_row";

/// C `(subtype: i32, supertype: i32) -> i32`, pure: 1 or 0. It takes any two Klasses, with no header bits.
pub const IS_SUBTYPE: &str = "javaot_is_subtype";

/// C `(f32, f32) -> f32`, pure: the `frem` instruction.
pub const FLOAT_REMAINDER: &str = "javaot_frem";
/// C `(f64, f64) -> f64`, pure: the `drem` instruction.
pub const DOUBLE_REMAINDER: &str = "javaot_drem";

/// The symbol for a Cranelift `LibCall`, given its `Display` name.
pub fn libcall(name: &str) -> Option<&'static str> {
    Some(match name {
        "FmaF32" => crate::native_symbol!(pure, "javaot/runtime/Libm.fma(FFF)F"),
        "FmaF64" => crate::native_symbol!(pure, "javaot/runtime/Libm.fma(DDD)D"),
        "Memcpy" => "memcpy",
        "Memmove" => "memmove",
        "Memset" => "memset",
        "Memcmp" => "memcmp",
        _ => return None,
    })
}
