//! The x86-64 side of the boundary between Java and Rust. In Java code `r15` holds the thread.

use std::arch::{asm, global_asm, naked_asm};
use std::mem::offset_of;

use javaot_abi::code_tables::Handler;
use javaot_abi::object::{ALIGNMENT, ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, KLASS_MASK};

use super::function_start;
use crate::object::Object;
use crate::stubs;
use crate::threads::Thread;
use crate::threads::monitor::{self, Monitor};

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

/// Defines a function that gets a frame of its own, and makes that frame the thread's anchor.
macro_rules! anchored {
    ($symbol:literal, $($line:literal),* $(; $($operands:tt)*)?) => {
        global_asm!(
            function_start!($symbol),
            "push rbp",
            "mov rbp, rsp",
            "mov [r15 + {anchor}], rbp",
            $($line,)*
            ".popsection",
            anchor = const offset_of!(Thread, anchor),
            $($($operands)*)?
        );
    };
}

// Both trampolines pass on four words of stack arguments, whether or not there are any.
anchored!("javaot_call_vm", ".rept 4", "push qword ptr [rsp + 40]", ".endr", "call rax", "leave", "ret");

anchored!(
    "javaot_call_blocking",
    ".rept 4",
    "push qword ptr [rsp + 40]",
    ".endr",
    "mov byte ptr [r15 + {in_java}], 0",
    "call rax",
    "mov cl, 1",
    "xchg byte ptr [r15 + {in_java}], cl",
    "cmp dword ptr [r15 + {poll}], 0",
    "je 2f",
    "mov [rsp], rax",
    "movsd [rsp + 8], xmm0",
    "mov rdi, r15",
    "call {stop}",
    "mov rax, [rsp]",
    "movsd xmm0, [rsp + 8]",
    "2:",
    "leave",
    "ret";
    in_java = const offset_of!(Thread, in_java),
    poll = const javaot_abi::thread::POLL,
    stop = sym stubs::poll,
);

// Jumped to with a frame, `rax` pushed, and then in `rax` a C function of the thread and the stub's two arguments.
global_asm!(
    function_start!("javaot_preserve_all"),
    ".irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11",
    "push \\register",
    ".endr",
    "sub rsp, 16 * 16 + 8",
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
    "movups [rsp + 16 * \\n], xmm\\n",
    ".endr",
    "mov rdx, rsi",
    "mov rsi, rdi",
    "mov rdi, r15",
    "call rax",
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
    "movups xmm\\n, [rsp + 16 * \\n]",
    ".endr",
    "add rsp, 16 * 16 + 8",
    ".irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax, rbp",
    "pop \\register",
    ".endr",
    "ret",
    ".popsection",
);

/// Defines a stub that keeps every register. Given a second symbol, it defines that, and a quick half below has the first.
macro_rules! preserving_stub {
    ($symbol:literal, $slowly:literal, $function:path) => {
        preserving_stub!($slowly, $function);
    };
    ($symbol:literal, $function:path) => {
        anchored!($symbol, "push rax", "lea rax, [rip + {function}]", "jmp javaot_preserve_all"; function = sym $function);
    };
}

super::preserving_stubs!();

/// Ends the quick half of a stub, which has pushed `rax` and `rcx`. Label 3 goes on to the half that saves everything.
macro_rules! stub_end {
    ($symbol:literal) => {
        concat!("pop rcx\npop rax\nret\n", "3:\npop rcx\npop rax\njmp ", $symbol, "_slowly\n.popsection")
    };
}

/// Defines an allocation stub that serves small objects from the buffer itself, and saves the other registers only when
/// it cannot. The first lines put the size in `rcx`, and the last finish the object in `rax`.
macro_rules! allocation_stub {
    ([$($symbol:literal),*], $measure:tt, $finish:tt) => {
        $(allocation_stub!($symbol, $measure, $finish);)*
    };
    ($symbol:literal, [$($measure:literal),*], [$($finish:literal),*]) => {
        global_asm!(
            function_start!($symbol),
            "push rax",
            "push rcx",
            "mov ecx, [edi + {size}]",
            $($measure,)*
            "cmp rcx, 256",
            "ja 3f",
            "mov rax, [r15 + {top}]",
            "add rcx, rax",
            "cmp rcx, [r15 + {end}]",
            "ja 3f",
            "mov [r15 + {top}], rcx",
            "mov [r15 + {result}], rax",
            "2:",
            "sub rcx, 8",
            "mov qword ptr [rcx], 0",
            "cmp rcx, rax",
            "jne 2b",
            "mov [rax], edi",
            $($finish,)*
            stub_end!($symbol),
            size = const offset_of!(javaot_abi::klass::Klass, size),
            top = const javaot_abi::thread::ALLOCATION_TOP,
            end = const javaot_abi::thread::ALLOCATION_END,
            result = const javaot_abi::thread::RESULT,
        );
    };
}

const _: () = assert!(ARRAY_LENGTH_OFFSET == 4 && ARRAY_DATA_OFFSET == 8 && ALIGNMENT == 8);

allocation_stub!(["javaot_allocate_instance", "javaot_allocate_instance_or_throw"], [], []);
allocation_stub!(
    ["javaot_allocate_array", "javaot_allocate_array_or_throw"],
    ["mov eax, esi", "shl rax, cl", "lea rcx, [rax + 8 + 7]", "and rcx, -8"],
    ["mov [rax + 4], esi"]
);

/// Defines a monitor stub that itself handles the cases in which no thread has to wait or be woken, as [`monitor`]
/// describes them. The first lines get a thin or unlocked word's address in `rcx` and its value in `eax`, and the second
/// a monitor's address in `rcx`; both have the thread's id in `edx`. They leave for label 2 when done, or for 3.
macro_rules! monitor_stub {
    ($symbol:literal, [$($thin:literal),*], [$($inflated:literal),*]; $($operands:tt)*) => {
        global_asm!(
            function_start!($symbol),
            "push rax",
            "push rcx",
            "push rdx",
            "mov edx, [r15 + {id}]",
            "mov ecx, [rdi]",
            "and ecx, {klass_mask}",
            "mov ecx, [rcx + {lock_offset}]",
            "test ecx, ecx",
            "jz 3f",
            "add rcx, rdi",
            "mov eax, [rcx]",
            "test eax, {inflated}",
            "jnz 4f",
            $($thin,)*
            "2:",
            "mov [r15 + {result}], rdi",
            "pop rdx",
            "pop rcx",
            "pop rax",
            "ret",
            "4:",
            "shr eax, {id_shift}",
            "bsr ecx, eax",
            "imul rax, rax, {monitor_size}",
            "lea rdx, [rip + {chunks}]",
            "mov rcx, [rdx + 8 * rcx]",
            "add rcx, rax",
            "mov edx, [r15 + {id}]",
            $($inflated,)*
            "3:",
            "pop rdx",
            "pop rcx",
            "pop rax",
            concat!("jmp ", $symbol, "_slowly"),
            ".popsection",
            klass_mask = const KLASS_MASK as i32,
            lock_offset = const offset_of!(javaot_abi::klass::Klass, lock_offset),
            id = const javaot_abi::thread::LOCK_ID,
            result = const javaot_abi::thread::RESULT,
            most = const monitor::REENTRIES,
            inflated = const monitor::INFLATED,
            id_shift = const monitor::ID_SHIFT,
            chunks = sym monitor::CHUNKS,
            monitor_size = const size_of::<Monitor>(),
            state = const offset_of!(Monitor, state),
            owner = const offset_of!(Monitor, owner),
            reentries = const offset_of!(Monitor, reentries),
            held = const monitor::HELD,
            $($operands)*
        );
    };
}

const _: () = assert!(javaot_abi::lock::UNLOCKED == 0 && monitor::FREE == 0);

monitor_stub!(
    "javaot_monitor_enter",
    [
        "test eax, eax",
        "jz 5f",
        "sub eax, edx",
        "cmp eax, {most}",
        "jae 3f",
        "lea edx, [rdx + rax + 1]",
        "6:",
        "mov [rcx], edx"
    ],
    [
        "cmp [rcx + {owner}], edx",
        "jne 7f",
        "inc qword ptr [rcx + {reentries}]",
        "jmp 2b",
        "5:",
        "cmp [r15 + {shares}], eax",
        "je 6b",
        "lock cmpxchg [rcx], edx",
        "je 2b",
        "jmp 3f",
        "7:",
        "xor eax, eax",
        "mov edx, {held}",
        "lock cmpxchg [rcx + {state}], edx",
        "jne 3f",
        "mov edx, [r15 + {id}]",
        "mov [rcx + {owner}], edx",
        "jmp 2b"
    ];
    shares = const javaot_abi::thread::SHARES_LOCKS,
);

monitor_stub!(
    "javaot_monitor_exit",
    ["sub eax, edx", "cmp eax, {most}", "ja 3f", "lea edx, [rdx + rax - 1]", "test eax, eax", "cmovnz eax, edx", "mov [rcx], eax"],
    [
        "cmp [rcx + {owner}], edx",
        "jne 3f",
        "cmp qword ptr [rcx + {reentries}], 0",
        "je 5f",
        "dec qword ptr [rcx + {reentries}]",
        "jmp 2b",
        "5:",
        "xor edx, edx",
        "mov [rcx + {owner}], edx",
        "mov eax, {held}",
        "lock cmpxchg [rcx + {state}], edx",
        "je 2b",
        "mov edx, [r15 + {id}]",
        "mov [rcx + {owner}], edx"
    ];
);

anchored!("javaot_throw", "mov rsi, rdi", "mov rdi, r15", "call {throw}"; throw = sym stubs::throw);

/// Runs a static `()V` on the stack that ends at `stack_top`, or on this one if that is 0. Its frame's link is 0,
/// and the second word after its return address is the thread's anchor at the time.
///
/// # Safety
/// `thread` must be the current thread and in Java state, and the method must let no exception out.
#[unsafe(naked)]
pub unsafe extern "C" fn enter_java(thread: &Thread, code: u32, stack_top: usize) {
    naked_asm!(
        ".irp register, rbp, rbx, r12, r13, r14, r15",
        "push \\register",
        ".endr",
        "mov rax, rsp",
        "test rdx, rdx",
        "cmovnz rsp, rdx",
        "and rsp, -16",
        "push qword ptr [rdi + {anchor}]",
        "push rax",
        "mov r15, rdi",
        "xor ebp, ebp",
        "mov esi, esi",
        "call rsi",
        "pop rsp",
        ".irp register, r15, r14, r13, r12, rbx, rbp",
        "pop \\register",
        ".endr",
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
            "mov rbp, rsi",
            "mov rsp, rdi",
            "jmp rcx",
            in("rsi") frame_pointer,
            in("rdi") frame_pointer - handler.frame_size as usize,
            in("rcx") handler.address as usize,
            in("rax") exception.address(),
            in("r15") thread,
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
            "mov rsp, rdi",
            "pop rbp",
            "jmp rcx",
            in("rdi") thread.anchor.get(),
            in("rcx") code as usize,
            in("r15") thread,
            options(noreturn),
        )
    }
}

/// The program counter and the frame pointer at which a signal arrived.
pub fn interrupted_frame(context: &libc::ucontext_t) -> (usize, usize) {
    let registers = &context.uc_mcontext.gregs;
    (registers[libc::REG_RIP as usize] as usize, registers[libc::REG_RBP as usize] as usize)
}

/// Whether a signal found its thread asleep in a system call, which is then about to be restarted or has failed.
pub fn was_asleep_in_kernel(context: &libc::ucontext_t) -> bool {
    let register = |number: i32| context.uc_mcontext.gregs[number as usize];
    let (pc, is_interrupted) = (register(libc::REG_RIP), register(libc::REG_RAX) == -i64::from(libc::EINTR));
    // `syscall` takes two bytes, and leaves in `rcx` where it returns to.
    let start = if is_interrupted { pc - 2 } else { pc };
    // SAFETY: the thread has just run the code there.
    register(libc::REG_RCX) == start + 2 && unsafe { *(start as *const [u8; 2]) } == [0x0F, 0x05]
}

/// Makes the interrupted code, once the handler returns, call `code` with this return address.
///
/// # Safety
/// It must be Java code, which keeps nothing below SP. The kernel leaves that red zone free.
pub unsafe fn call_from_signal(context: &mut libc::ucontext_t, return_address: usize, code: u32) {
    let registers = &mut context.uc_mcontext.gregs;
    registers[libc::REG_RSP as usize] -= size_of::<usize>() as i64;
    registers[libc::REG_RIP as usize] = code.into();
    // SAFETY: the caller's promise.
    unsafe { *(registers[libc::REG_RSP as usize] as *mut usize) = return_address };
}

#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults.
    unsafe { std::arch::x86_64::_mm_prefetch(address as *const i8, std::arch::x86_64::_MM_HINT_T0) }
}

/// The runtime is built for the baseline CPU, but compiled code needs x86-64-v2, which has this instruction.
#[inline(always)]
pub fn count_ones(bits: u64) -> usize {
    let count;
    // SAFETY: see above.
    unsafe { asm!("popcnt {0}, {0}", inlateout(reg) bits as usize => count, options(pure, nomem, nostack)) };
    count
}
