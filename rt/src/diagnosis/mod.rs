//! What tools and people can find out about a running program. `docs/diagnosis.md` is the manual.
//!
//! Dumps are made here and not in the shim, so that they work when the Java heap is full and keep no Java code alive.
//! They read objects through the compiler's [`Landmarks`], with the world stopped.

pub mod activity;
pub mod collections;
mod faults;
pub mod heap_dump;
mod hprof;
pub mod inspection;
mod names;
mod perf_data;
mod quit;
pub mod reachable;
mod thread_dump;
pub mod truncation;

use std::ffi::c_void;
use std::mem::MaybeUninit;

use javaot_abi::diagnosis::Landmarks;
use javaot_abi::image::{Span, table};

use crate::image;
use crate::object::Object;
use crate::options::OPTIONS;

/// Of the threads that dump and sample.
const HELPER_STACK_SIZE: usize = 1 << 20;

/// Runs at start-up, once the heap exists.
pub fn initialize() {
    faults::install();
    if !OPTIONS.words.iter().any(|word| word == b"-Xrs") {
        quit::install();
    }
    if is_switched_on("UsePerfData") {
        perf_data::publish();
    }
}

/// Whether `-XX:+name` is among the options, and no `-XX:-name` follows it.
fn is_switched_on(name: &str) -> bool {
    let mut settings =
        OPTIONS.words.iter().filter_map(|word| word.strip_prefix(b"-XX:")?.strip_suffix(name.as_bytes()));
    settings.rfind(|sign| matches!(*sign, b"+" | b"-")) == Some(b"+")
}

fn landmarks() -> &'static Landmarks {
    // SAFETY: the compiler writes this table into every image.
    unsafe { image::read(image::header().tables[table::DIAGNOSIS]) }
}

/// # Safety
/// The span must be a table of `T`s in the image.
unsafe fn records<T>(span: Span) -> &'static [T] {
    // SAFETY: the caller's promise.
    unsafe { image::slice(span.start, (span.end - span.start) / size_of::<T>() as u32) }
}

/// A primitive field, at an offset that the compiler has supplied for the object's class.
fn field<T: Copy>(object: Object, offset: u32) -> T {
    // SAFETY: such an offset is aligned and within the object.
    unsafe { ((object.address() + offset as usize) as *const T).read_volatile() }
}

type SignalHandler = extern "C" fn(i32, &libc::siginfo_t, &mut libc::ucontext_t);

fn handle_signal(signal: i32, handler: SignalHandler, flags: i32) {
    // SAFETY: an all-zero `sigaction` is valid, and the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | flags;
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

/// What the dynamic loader knows about an address.
fn locate(address: usize) -> Option<libc::Dl_info> {
    let mut place = MaybeUninit::uninit();
    // SAFETY: the call fills in the structure if it succeeds.
    unsafe { (libc::dladdr(address as *const c_void, place.as_mut_ptr()) != 0).then(|| place.assume_init()) }
}
