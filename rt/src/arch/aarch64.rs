//! The AArch64 side of the boundary between Java and Rust. In Java code `x21` holds the thread.
//!
//! Cranelift keeps no value in `x16` and `x17`, and a veneer between a call and its target may change them.

use std::arch::{asm, global_asm, naked_asm};
use std::mem::offset_of;

use javaot_abi::code_tables::Handler;

use super::function_start;
use crate::object::Object;
use crate::stubs;
use crate::threads::Thread;

/// Defines the symbol of a native that is called through a trampoline, which finds the Rust function in `x9`.
macro_rules! native_entry {
    ($symbol:expr, $function:ident, $trampoline:literal) => {
        std::arch::global_asm!(
            concat!(".pushsection \".text.", module_path!(), "::", stringify!($function), "\",\"ax\",@progbits"),
            concat!(".globl \"", $symbol, "\""),
            concat!(".type \"", $symbol, "\",@function"),
            concat!(".p2align 2\n\"", $symbol, "\":"),
            "adrp x9, {function}",
            "add x9, x9, :lo12:{function}",
            concat!("b ", $trampoline),
            ".popsection",
            function = sym $function,
        );
    };
}

pub(crate) use native_entry;

/// Defines a function that gets a frame of its own, and makes that frame the thread's anchor.
macro_rules! anchored {
    ($symbol:literal, $($line:expr),* $(; $($operands:tt)*)?) => {
        global_asm!(
            function_start!($symbol),
            "stp x29, x30, [sp, #-16]!",
            "mov x29, sp",
            "str x29, [x21, #{anchor}]",
            $($line,)*
            ".popsection",
            anchor = const offset_of!(Thread, anchor),
            $($($operands)*)?
        );
    };
}

/// Both trampolines pass on two words of stack arguments, whether or not there are any.
macro_rules! copy_stack_arguments {
    () => {
        "ldp x10, x11, [x29, #16]\nstp x10, x11, [sp, #-16]!"
    };
}

macro_rules! leave {
    () => {
        "mov sp, x29\nldp x29, x30, [sp], #16\nret"
    };
}

// The barrier publishes whatever objects and Klasses the native has made.
anchored!("javaot_call_vm", copy_stack_arguments!(), "blr x9", "dmb ishst", leave!());

anchored!(
    "javaot_call_blocking",
    copy_stack_arguments!(),
    "add x10, x21, #{in_java}",
    "stlrb wzr, [x10]",
    "blr x9",
    "add x10, x21, #{in_java}",
    "mov w11, #1",
    "stlrb w11, [x10]",
    "add x10, x21, #{poll}",
    "ldar w11, [x10]",
    "cbz w11, 2f",
    "str x0, [sp]",
    "str d0, [sp, #8]",
    "mov x0, x21",
    "bl {stop}",
    "ldr x0, [sp]",
    "ldr d0, [sp, #8]",
    "2:",
    leave!();
    in_java = const offset_of!(Thread, in_java),
    poll = const javaot_abi::thread::POLL,
    stop = sym stubs::poll,
);

/// Stores or loads, at `sp`, every register that C code may change and Java code may hold a value in.
macro_rules! transfer_registers {
    ($instruction:literal) => {
        transfer_registers!(
            $instruction,
            x: 0 1, 2 3, 4 5, 6 7, 8 9, 10 11, 12 13, 14 15;
            q: 0 1, 2 3, 4 5, 6 7, 8 9, 10 11, 12 13, 14 15, 16 17, 18 19, 20 21, 22 23, 24 25, 26 27, 28 29, 30 31
        )
    };
    ($instruction:literal, x: $($x:literal $y:literal),*; q: $($q:literal $r:literal),*) => {
        concat!(
            $($instruction, " x", $x, ", x", $y, ", [sp, #8 * ", $x, "]\n",)*
            $($instruction, " q", $q, ", q", $r, ", [sp, #128 + 16 * ", $q, "]\n",)*
        )
    };
}

// Jumped to with a frame, and in `x16` a C function of the thread and the stub's two arguments.
global_asm!(
    function_start!("javaot_preserve_all"),
    "sub sp, sp, #128 + 16 * 32",
    transfer_registers!("stp"),
    "mov x2, x1",
    "mov x1, x0",
    "mov x0, x21",
    "blr x16",
    transfer_registers!("ldp"),
    leave!(),
    ".popsection",
);

/// Defines a stub that keeps every register. No stub has a quick half here, so the symbol with `_slowly` is not needed.
macro_rules! preserving_stub {
    ($symbol:literal, $slowly:literal, $function:path) => {
        preserving_stub!($symbol, $function);
    };
    ($symbol:literal, $function:path) => {
        anchored!(
            $symbol, "adrp x16, {function}", "add x16, x16, :lo12:{function}", "b javaot_preserve_all";
            function = sym $function
        );
    };
}

super::preserving_stubs!();

// The `Tail` convention has its first argument in `x2`.
anchored!("javaot_throw", "mov x1, x2", "mov x0, x21", "bl {throw}"; throw = sym stubs::throw);

/// Runs a static `()V` on the stack that ends at `stack_top`, or on this one if that is 0. Its frame's link is 0,
/// and the second word after its return address is the thread's anchor at the time.
///
/// # Safety
/// `thread` must be the current thread and in Java state, and the method must let no exception out.
#[unsafe(naked)]
pub unsafe extern "C" fn enter_java(thread: &Thread, code: u32, stack_top: usize) {
    // Java code preserves the same registers as C code, except the pinned one.
    naked_asm!(
        "stp x29, x30, [sp, #-32]!",
        "str x21, [sp, #16]",
        "mov x9, sp",
        "cmp x2, #0",
        "csel x2, x9, x2, eq",
        "and sp, x2, #-16",
        "ldr x10, [x0, #{anchor}]",
        "stp x9, x10, [sp, #-16]!",
        "mov x21, x0",
        "mov x29, xzr",
        "mov w1, w1",
        "blr x1",
        "ldr x9, [sp]",
        "mov sp, x9",
        "ldr x21, [sp, #16]",
        "ldp x29, x30, [sp], #32",
        "ret",
        anchor = const offset_of!(Thread, anchor),
    )
}

/// Abandons every frame inside the one at `frame_pointer`, and resumes that at an exception handler.
///
/// # Safety
/// The arguments must come from a site of that frame, and the abandoned Rust frames must own nothing.
pub unsafe fn resume_at_handler(thread: &Thread, frame_pointer: usize, handler: Handler, exception: Object) -> ! {
    // SAFETY: a `try_call` expects no other register to survive.
    unsafe {
        asm!(
            "mov x29, x1",
            "mov sp, x2",
            "br x3",
            in("x0") exception.address(),
            in("x1") frame_pointer,
            in("x2") frame_pointer - handler.frame_size as usize,
            in("x3") handler.address as usize,
            in("x21") thread,
            options(noreturn),
        )
    }
}

/// Abandons the stub that is running, as if its caller had called the static `()V` at `code` instead.
///
/// # Safety
/// That method must not return, and the abandoned Rust frames must own nothing.
pub unsafe fn divert_stub(thread: &Thread, code: u32) -> ! {
    // SAFETY: the anchor is the stub's frame, so this undoes its prologue.
    unsafe {
        asm!(
            "mov sp, x0",
            "ldp x29, x30, [sp], #16",
            "br x1",
            in("x0") thread.anchor.get(),
            in("x1") code as usize,
            in("x21") thread,
            options(noreturn),
        )
    }
}

/// The program counter and the frame pointer at which a signal arrived.
pub fn interrupted_frame(context: &libc::ucontext_t) -> (usize, usize) {
    (context.uc_mcontext.pc as usize, context.uc_mcontext.regs[29] as usize)
}

/// Whether a signal found its thread asleep in a system call, which is then about to be restarted or has failed.
pub fn was_asleep_in_kernel(context: &libc::ucontext_t) -> bool {
    const SVC: u32 = 0xD400_0001;
    let (pc, is_interrupted) = (context.uc_mcontext.pc, context.uc_mcontext.regs[0] as i64 == -i64::from(libc::EINTR));
    // SAFETY: the thread is about to run the code there, or has just done so.
    unsafe { *((if is_interrupted { pc - 4 } else { pc }) as *const u32) == SVC }
}

/// Makes the interrupted code, once the handler returns, call `code` with this return address.
///
/// # Safety
/// It must be Java code, which has saved its own return address in its frame.
pub unsafe fn call_from_signal(context: &mut libc::ucontext_t, return_address: usize, code: u32) {
    context.uc_mcontext.regs[30] = return_address as u64;
    context.uc_mcontext.pc = code.into();
}

#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults.
    unsafe { asm!("prfm pldl1keep, [{0}]", in(reg) address, options(readonly, nostack, preserves_flags)) }
}

#[inline(always)]
pub fn count_ones(bits: u64) -> usize {
    bits.count_ones() as usize
}
