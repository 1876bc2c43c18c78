//! The signals that a faulty instruction raises. Those that Java code expects become exceptions, or are mended. Any
//! other is reported with the Java stack, and then kills the process as it would have.

use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use javaot_abi::memory::NULL_PAGE_SIZE;

use super::names::{JavaString, SourceFrame, Text, source_frames, thread_name};
use super::{activity, handle_signal, locate, truncation};
use crate::crash::print_line;
use crate::gc::seals;
use crate::stack::Frame;
use crate::threads::Thread;
use crate::{arch, image};

const MOST_FRAMES_SHOWN: usize = 128;
/// The `si_code` of an access to an address that is not mapped.
const SEGV_MAPERR: i32 = 1;
/// That of an access which the page's protection forbids.
const SEGV_ACCERR: i32 = 2;

const SIGNALS: [(i32, &str); 5] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGABRT, "SIGABRT"),
];

pub fn install() {
    SIGNALS.iter().for_each(|&(signal, _)| handle_signal(signal, on_fault, libc::SA_NODEFER));
}

extern "C" fn on_fault(signal: i32, info: &libc::siginfo_t, context: &mut libc::ucontext_t) {
    let (pc, frame_pointer) = arch::interrupted_frame(context);
    // SAFETY: these signals carry an address when the kernel sends them, which a positive code shows.
    let address = (info.si_code > 0).then(|| unsafe { info.si_addr() }.addr());
    match (signal, info.si_code, address) {
        (libc::SIGSEGV, SEGV_MAPERR, Some(address))
            if address < NULL_PAGE_SIZE as usize && image::code_tables().site(pc + 1).is_some() =>
        // SAFETY: the site shows that this is Java code, inside its frame.
        unsafe { arch::call_from_signal(context, pc + 1, image::header().null_pointer_entry) },
        (libc::SIGSEGV, SEGV_ACCERR, Some(address)) if seals::break_at(address) => {}
        (libc::SIGBUS, libc::BUS_ADRERR, Some(address)) if truncation::survive(address) => {}
        _ => crash(signal, pc, address, frame_pointer),
    }
}

#[cold]
fn crash(signal: i32, pc: usize, address: Option<usize>, frame_pointer: usize) {
    /// The kernel's id of the first thread to crash, and below it the signal.
    static FIRST: AtomicU64 = AtomicU64::new(0);
    // SAFETY: no preconditions.
    let me = unsafe { libc::syscall(libc::SYS_gettid) } as u64;
    let first = FIRST.compare_exchange(0, me << 32 | signal as u64, SeqCst, SeqCst);
    match first {
        Ok(_) => report(signal, pc, address, frame_pointer),
        // The report itself has faulted, on a damaged stack.
        Err(first) if first >> 32 == me => {}
        // The other thread's report gets time to finish.
        Err(_) => std::thread::sleep(std::time::Duration::from_secs(1)),
    }
    let signal = first.err().map_or(signal, |first| first as i32);
    // SAFETY: no preconditions.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

fn report(signal: i32, pc: usize, address: Option<usize>, frame_pointer: usize) {
    let say = |line: std::fmt::Arguments| print_line(libc::STDERR_FILENO, line);
    let name = SIGNALS.iter().find(|known| known.0 == signal).map_or("", |known| known.1);
    match address {
        Some(address) => say(format_args!("fatal error: {name} at pc {pc:#x}, address {address:#x}")),
        None => say(format_args!("fatal error: {name} at pc {pc:#x}")),
    }
    if let Some(place) = locate(pc) {
        let (file, offset) = (c_text(place.dli_fname), pc - place.dli_fbase.addr());
        say(format_args!("Native frame: [{file}+{offset:#x}] {}", c_text(place.dli_sname)));
    }
    let Some(thread) = activity::current() else { return };
    let name = thread.java_thread().map_or(JavaString(None), thread_name);
    say(format_args!("Java frames of thread \"{name}\":"));
    java_frames(thread, frame_pointer).take(MOST_FRAMES_SHOWN).for_each(|frame| say(format_args!("\tat {frame}")));
}

/// C code need not keep frame pointers, so the walk of a thread that has left Java starts where it left.
fn java_frames(thread: &Thread, frame_pointer: usize) -> impl Iterator<Item = SourceFrame> {
    let start = if thread.in_java.load(Relaxed) { frame_pointer } else { thread.anchor.get() };
    // SAFETY: not assured in the runtime's own code, but a second fault only brings the end that was coming.
    let frames = unsafe { std::iter::successors(Frame::caller_of(start), |frame| Frame::caller_of(frame.pointer)) };
    let frames = frames.take(4 * MOST_FRAMES_SHOWN).flat_map(|frame| source_frames(frame.resumes_at));
    frames.filter(SourceFrame::is_visible)
}

fn c_text(text: *const c_char) -> Text<'static> {
    // SAFETY: the loader's names are C strings that last while their library is loaded.
    Text(if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() })
}
