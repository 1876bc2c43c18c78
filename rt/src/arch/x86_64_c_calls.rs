//! Calls to and from C functions whose signatures are only known at run time, by the System V ABI for x86-64.

use std::arch::{asm, global_asm};

use super::c_calls::{Arguments, UPCALL_STUB_SIZE, UPCALL_STUBS};

const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;
/// In a [`VaList`]'s save area, the vector registers follow the integer ones and take 16 bytes each.
const FLOATS_START: u32 = 8 * INTEGER_REGISTERS as u32;
const FLOATS_END: u32 = FLOATS_START + 16 * FLOAT_REGISTERS as u32;

/// C's `va_list`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VaList {
    integer_offset: u32,
    float_offset: u32,
    stack: *const u64,
    registers: *const u8,
}

impl VaList {
    /// The bits of the next argument.
    ///
    /// # Safety
    /// The list must belong to a live call that has another argument of this class.
    pub unsafe fn next(&mut self, is_float: bool) -> u64 {
        let (offset, end, step) = if is_float {
            (&mut self.float_offset, FLOATS_END, 16)
        } else {
            (&mut self.integer_offset, FLOATS_START, 8)
        };
        // SAFETY: the caller promises that the argument is in the save area or on the stack.
        unsafe {
            if *offset < end {
                *offset += step;
                return self.registers.add((*offset - step) as usize).cast::<u64>().read();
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
    let Arguments::<INTEGER_REGISTERS> { integers, floats, stack } = Arguments::place(arguments);
    let (integer, float): (u64, f64);
    // SAFETY: the arguments are where the ABI wants them, and `r12`, which C preserves, restores the stack pointer.
    unsafe {
        asm!(
            "mov r12, rsp",
            "2:",
            "sub rax, 1",
            "jb 3f",
            "push qword ptr [r10 + 8 * rax]",
            "jmp 2b",
            "3:",
            "call r11",
            "mov rsp, r12",
            in("r11") function, in("r10") stack.as_ptr(), inout("rax") stack.len() => integer, out("r12") _,
            in("rdi") integers[0], in("rsi") integers[1], in("rdx") integers[2],
            in("rcx") integers[3], in("r8") integers[4], in("r9") integers[5],
            inout("xmm0") floats[0] => float, in("xmm1") floats[1], in("xmm2") floats[2], in("xmm3") floats[3],
            in("xmm4") floats[4], in("xmm5") floats[5], in("xmm6") floats[6], in("xmm7") floats[7],
            clobber_abi("C"),
        );
    }
    (integer, float.to_bits())
}

extern "C" fn upcall(number: u32, registers: *const u8, stack: *const u64) -> u64 {
    crate::jni::upcall(number, VaList { integer_offset: 0, float_offset: FLOATS_START, stack, registers })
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
    "mov r11d, offset javaot_upcall_number",
    "jmp 2f",
    ".balign {size}",
    ".set javaot_upcall_number, javaot_upcall_number + 1",
    ".endr",
    "2:",
    "push rbp",
    "mov rbp, rsp",
    "sub rsp, {floats_end} - {floats_start}",
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
    "movups [rsp + 16 * \\n], xmm\\n",
    ".endr",
    ".irp register, r9, r8, rcx, rdx, rsi, rdi",
    "push \\register",
    ".endr",
    "mov edi, r11d",
    "mov rsi, rsp",
    "lea rdx, [rbp + 16]",
    "call {upcall}",
    "movq xmm0, rax",
    "leave",
    "ret",
    ".popsection",
    size = const UPCALL_STUB_SIZE,
    count = const UPCALL_STUBS,
    floats_start = const FLOATS_START,
    floats_end = const FLOATS_END,
    upcall = sym upcall,
);
