//! Answers `SIGQUIT` with a thread dump.
//!
//! No thread waits for the signal: its handler starts one. That is unsafe only if the interrupted thread is in the middle
//! of the C library, whose locks `pthread_create` needs. The handler then has the signal sent again a moment later.

use std::ffi::c_void;
use std::fs::File;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use javaot_abi::memory::IMAGE_START;

use super::{HELPER_STACK_SIZE, handle_signal, locate, thread_dump};
use crate::{arch, crash, image, lock, threads};

const RETRY_NANOS: libc::c_long = 1_000_000;

pub fn install() {
    handle_signal(libc::SIGQUIT, on_quit, libc::SA_RESTART);
    // Older JVMs start their child processes with the signal blocked.
    // SAFETY: an all-zero set is valid, and empty.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigaddset(&mut signals, libc::SIGQUIT);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, std::ptr::null_mut());
    }
}

extern "C" fn on_quit(_signal: i32, _info: &libc::siginfo_t, context: &mut libc::ucontext_t) {
    // SAFETY: each thread has its own `errno`.
    let (errno, saved) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
    if !may_start_thread(context) {
        retry_soon();
    } else if !threads::os_thread::create(dump_threads, 0, HELPER_STACK_SIZE) {
        crash::print_line(libc::STDERR_FILENO, format_args!("warning: cannot start a thread for the thread dump"));
    }
    // SAFETY: as above.
    unsafe { *errno = saved };
}

fn may_start_thread(context: &libc::ucontext_t) -> bool {
    let (pc, _) = arch::interrupted_frame(context);
    let is_java = (IMAGE_START as usize..image::header().code_tables.start as usize).contains(&pc);
    is_java || arch::was_asleep_in_kernel(context) || is_outside_c_library(pc)
}

/// In a static executable nothing can be told apart, and the answer is no.
fn is_outside_c_library(pc: usize) -> bool {
    let library = |address| locate(address).map(|place| place.dli_fbase.addr());
    // SAFETY: no preconditions.
    let loader = unsafe { libc::getauxval(libc::AT_BASE) } as usize;
    let [allocator, threads] = [libc::malloc as *const (), libc::pthread_create as *const ()].map(<*const ()>::addr);
    library(pc).is_some_and(|found| ![Some(loader), library(allocator), library(threads)].contains(&Some(found)))
}

/// Calls the kernel directly, since older C libraries allocate in `timer_create`.
fn retry_soon() {
    static TIMER: AtomicI32 = AtomicI32::new(-1);
    // SAFETY: all-zero structures are valid, and the kernel writes an `int` for the timer.
    unsafe {
        if TIMER.load(Relaxed) < 0 {
            let mut event: libc::sigevent = std::mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, libc::SIGQUIT);
            libc::syscall(libc::SYS_timer_create, libc::CLOCK_MONOTONIC, &event, TIMER.as_ptr());
        }
        let mut time: libc::itimerspec = std::mem::zeroed();
        time.it_value.tv_nsec = RETRY_NANOS;
        libc::syscall(libc::SYS_timer_settime, TIMER.load(Relaxed), 0, &time, std::ptr::null_mut::<c_void>());
    }
}

extern "C" fn dump_threads(_: *mut c_void) -> *mut c_void {
    /// Keeps two dumps from mixing.
    static PRINTING: Mutex<()> = Mutex::new(());
    let _alone = lock(&PRINTING);
    let text = threads::run_attached(|thread| thread_dump::text(&threads::stop_the_world(thread)));
    // SAFETY: the descriptor is only borrowed.
    let mut stdout = ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDOUT_FILENO) });
    // There is nobody to tell if standard output is closed.
    let _ = stdout.write_all(text.as_bytes());
    std::ptr::null_mut()
}
