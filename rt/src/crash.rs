//! How the process ends when the runtime cannot go on.

use std::fmt::Arguments;
use std::io::Write;

use javaot_abi::memory::NULL_PAGE_SIZE;

use crate::klass::Klass;
use crate::stack::Frame;
use crate::{arch, image};

const MOST_FRAMES_SHOWN: usize = 64;
/// The `si_code` of an access to an address that is not mapped.
const SEGV_MAPERR: i32 = 1;

/// Writes a line to a standard stream in one piece.
pub fn print_line(fd: i32, message: Arguments) {
    let mut buffer = [0; 1024];
    let mut rest = &mut buffer[..];
    // What does not fit is cut off.
    let _ = writeln!(rest, "{message}");
    let unused = rest.len();
    // SAFETY: that much of the buffer has been written.
    unsafe { libc::write(fd, buffer.as_ptr().cast(), buffer.len() - unused) };
}

/// Ends the process because of its options or surroundings.
#[cold]
pub fn refuse(message: Arguments) -> ! {
    print_line(libc::STDERR_FILENO, format_args!("error: {message}"));
    // SAFETY: no preconditions.
    unsafe { libc::_exit(1) }
}

/// Ends the process because an invariant is broken.
#[cold]
pub fn fatal(message: Arguments) -> ! {
    print_line(libc::STDERR_FILENO, format_args!("fatal error in the javaot runtime: {message}"));
    std::process::abort()
}

/// Makes a failed null check throw, and any other fault name its Java frames before it kills the process.
pub fn report_faults() {
    // SAFETY: an all-zero `sigaction` is valid, and the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

extern "C" fn on_fault(signal: i32, info: &libc::siginfo_t, context: &mut libc::ucontext_t) {
    let (pc, mut pointer) = arch::interrupted_frame(context);
    // SAFETY: these signals carry an address.
    let address = unsafe { info.si_addr() };
    let is_null_access =
        signal == libc::SIGSEGV && info.si_code == SEGV_MAPERR && address.addr() < NULL_PAGE_SIZE as usize;
    if is_null_access && image::code_tables().site(pc + 1).is_some() {
        // SAFETY: the site shows that this is Java code, inside its frame.
        return unsafe { arch::call_from_signal(context, pc + 1, image::header().null_pointer_entry) };
    }
    // SAFETY: no preconditions.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
    print_line(libc::STDERR_FILENO, format_args!("fatal error: signal {signal} at pc {pc:#x}, address {address:p}"));
    for _ in 0..MOST_FRAMES_SHOWN {
        // SAFETY: not assured outside Java code, but a second fault only brings the end that was coming.
        let Some(frame) = (unsafe { Frame::caller_of(pointer) }) else { break };
        print_site(frame.resumes_at);
        pointer = frame.pointer;
    }
    // SAFETY: no preconditions. The default action is back.
    unsafe { libc::raise(signal) };
}

fn print_site(return_address: usize) {
    let tables = image::code_tables();
    for frame in tables.site(return_address).iter().flat_map(|site| site.frames()) {
        let method = tables.method(frame.method);
        // SAFETY: a method's holder is a Klass.
        let holder = unsafe { Klass::at(method.holder) }.name().unwrap_or_default();
        let (holder, name) = (holder.escape_ascii(), method.name.escape_ascii());
        print_line(libc::STDERR_FILENO, format_args!("\tcalled from {holder}.{name}, line {}", frame.line));
    }
}
