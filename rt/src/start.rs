//! The start of the process. It does as little as it can: everything else is set up on first use.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

use crate::{crash, diagnosis, gc, threads};

/// The number of arguments after the program's name, and the address of their pointers.
static ARGUMENTS: OnceLock<(usize, usize)> = OnceLock::new();

pub fn argument_count() -> usize {
    ARGUMENTS.get().map_or(0, |arguments| arguments.0)
}

pub fn argument(index: usize) -> Option<&'static [u8]> {
    let &(count, pointers) = ARGUMENTS.get()?;
    // SAFETY: these are C's arguments, which last as long as the process.
    (index < count).then(|| unsafe { CStr::from_ptr(*(pointers as *const *const c_char).add(index)) }.to_bytes())
}

/// # Safety
/// Only C's start-up code may call this.
#[cfg_attr(not(test), unsafe(no_mangle))]
pub unsafe extern "C" fn main(count: i32, arguments: *const *const c_char) -> i32 {
    check_cpu();
    ARGUMENTS.get_or_init(|| ((count as usize).saturating_sub(1), arguments.wrapping_add(1) as usize));
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // A write that fails is an IOException. Unlike an ignored signal, a handled one is reset in child processes.
        // SAFETY: the handler does nothing.
        unsafe { libc::signal(signal, ignore as *const () as usize) };
    }
    gc::initialize();
    diagnosis::initialize();
    threads::run_main();
    crash::fatal(format_args!("the main entry returned"))
}

fn check_cpu() {
    let missing = crate::image::header().cpu_features.missing();
    if missing.names().next().is_some() {
        let names = std::fmt::from_fn(|out| missing.names().try_for_each(|name| write!(out, " {name}")));
        crash::refuse(format_args!("this executable was built for a CPU with features that this one lacks:{names}"));
    }
}

extern "C" fn ignore(_signal: i32) {}
