//! Calls to and from C functions whose signatures are only known at run time, by Arm's AAPCS64.

use std::arch::{asm, global_asm};

use super::c_calls::{Arguments, UPCALL_STUB_SIZE, UPCALL_STUBS};

/// For integers, and as many again for floating-point numbers.
const REGISTERS: usize = 8;
const INTEGERS_SIZE: usize = 8 * REGISTERS;
const FLOATS_SIZE: usize = 16 * REGISTERS;

/// C's `va_list`. The offsets count from the ends of the saved registers, and are negative while any remain.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VaList {
    stack: *const u64,
    integers_end: *const u8,
    floats_end: *const u8,
    integer_offset: i32,
    float_offset: i32,
}

impl VaList {
    /// The bits of the next argument.
    ///
    /// # Safety
    /// The list must belong to a live call that has another argument of this class.
    pub unsafe fn next(&mut self, is_float: bool) -> u64 {
        let (offset, end, step) = if is_float {
            (&mut self.float_offset, self.floats_end, 16)
        } else {
            (&mut self.integer_offset, self.integers_end, 8)
        };
        // SAFETY: the caller promises that the argument is among the saved registers or on the stack.
        unsafe {
            if *offset < 0 {
                *offset += step;
                return end.offset((*offset - step) as isize).cast::<u64>().read();
            }
            self.stack = self.stack.add(1);
            self.stack.sub(1).read()
        }
    }
}

/// Calls a C function with arguments given as whether each is floating-point, and its bits. Answers the bits of the
/// integer and of the floating-point result register.
///
/// # Safety
/// The function must take exactly these arguments.
pub unsafe fn call_c(function: usize, arguments: impl Iterator<Item = (bool, u64)>) -> (u64, u64) {
    let Arguments::<REGISTERS> { integers, floats, stack } = Arguments::place(arguments);
    let (integer, float): (u64, f64);
    // SAFETY: the arguments are where the ABI wants them, and `x20`, which C preserves, restores the stack pointer.
    unsafe {
        asm!(
            "mov x20, sp",
            "2:",
            "cmp x11, x10",
            "b.eq 3f",
            "ldp x12, x13, [x11, #-16]!",
            "stp x12, x13, [sp, #-16]!",
            "b 2b",
            "3:",
            "blr x9",
            "mov sp, x20",
            in("x9") function, in("x10") stack.as_ptr(), in("x11") stack.as_ptr_range().end, out("x20") _,
            inout("x0") integers[0] => integer, in("x1") integers[1], in("x2") integers[2], in("x3") integers[3],
            in("x4") integers[4], in("x5") integers[5], in("x6") integers[6], in("x7") integers[7],
            inout("v0") floats[0] => float, in("v1") floats[1], in("v2") floats[2], in("v3") floats[3],
            in("v4") floats[4], in("v5") floats[5], in("v6") floats[6], in("v7") floats[7],
            clobber_abi("C"),
        );
    }
    (integer, float.to_bits())
}

extern "C" fn upcall(number: u32, registers: *const u8, stack: *const u64) -> u64 {
    let integers_end = registers.wrapping_add(INTEGERS_SIZE);
    let (integer_offset, float_offset) = (-(INTEGERS_SIZE as i32), -(FLOATS_SIZE as i32));
    let floats_end = integers_end.wrapping_add(FLOATS_SIZE);
    crate::jni::upcall(number, VaList { stack, integers_end, floats_end, integer_offset, float_offset })
}

// Stub `n` is a C function of any signature. It passes `n` and all its arguments on, and returns the answer in both
// result registers.
global_asm!(
    ".pushsection .text.javaot_upcall_stubs,\"ax\",@progbits",
    ".globl javaot_upcall_stubs",
    ".balign {size}",
    "javaot_upcall_stubs:",
    ".set javaot_upcall_number, 0",
    ".rept {count}",
    "mov w9, #javaot_upcall_number",
    "b 2f",
    ".balign {size}",
    ".set javaot_upcall_number, javaot_upcall_number + 1",
    ".endr",
    "2:",
    "stp x29, x30, [sp, #-16]!",
    "mov x29, sp",
    "stp q6, q7, [sp, #-32]!",
    "stp q4, q5, [sp, #-32]!",
    "stp q2, q3, [sp, #-32]!",
    "stp q0, q1, [sp, #-32]!",
    "stp x6, x7, [sp, #-16]!",
    "stp x4, x5, [sp, #-16]!",
    "stp x2, x3, [sp, #-16]!",
    "stp x0, x1, [sp, #-16]!",
    "mov w0, w9",
    "mov x1, sp",
    "add x2, x29, #16",
    "bl {upcall}",
    "fmov d0, x0",
    "mov sp, x29",
    "ldp x29, x30, [sp], #16",
    "ret",
    ".popsection",
    size = const UPCALL_STUB_SIZE,
    count = const UPCALL_STUBS,
    upcall = sym upcall,
);
