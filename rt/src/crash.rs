//! How the process ends when the runtime cannot go on.

use std::fmt::Arguments;
use std::io::Write;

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

/// Takes the C compiler's unwinder to `_dl_find_object` if glibc has it. If not, a panic merely has no backtrace.
#[unsafe(no_mangle)]
extern "C" fn __wrap__dl_find_object(address: usize, result: usize) -> i32 {
    type Find = extern "C" fn(usize, usize) -> i32;
    // SAFETY: the name is a C string, and the function has this signature.
    let find: Option<Find> =
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"_dl_find_object".as_ptr())) };
    find.map_or(-1, |find| find(address, result))
}
