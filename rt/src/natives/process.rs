//! The process: its arguments, its options, its machine and its end.

use super::natives;
use crate::object::Object;
use crate::options::OPTIONS;
use crate::{machine, start};

/// Copies as much of a word as fits into a byte array, and returns its whole length, or -1 if there is no word.
fn deliver(word: Option<&[u8]>, buffer: Option<Object>) -> i32 {
    let Some(word) = word else { return -1 };
    if let Some(buffer) = buffer {
        // SAFETY: the descriptors say that this is a byte array.
        unsafe { buffer.elements::<u8>() }.iter_mut().zip(word).for_each(|(to, from)| *to = *from);
    }
    word.len() as i32
}

natives! {
    leaf "javaot/runtime/Vm.argumentCount()I" fn argument_count() -> i32 {
        start::argument_count() as i32
    }

    leaf "javaot/runtime/Vm.readArgument(I[B)I" fn read_argument(index: u32, buffer: Option<Object>) -> i32 {
        deliver(start::argument(index as usize), buffer)
    }

    leaf "javaot/runtime/Vm.readOption(I[B)I" fn read_option(index: u32, buffer: Option<Object>) -> i32 {
        deliver(OPTIONS.words.get(index as usize).map(Vec::as_slice), buffer)
    }

    leaf "javaot/runtime/Vm.readPropertyOption(I[B)I" fn read_property_option(index: u32, buffer: Option<Object>) -> i32 {
        deliver(OPTIONS.properties().nth(index as usize), buffer)
    }

    leaf "java/lang/Runtime.availableProcessors()I" fn available_processors(_runtime: Object) -> i32 {
        machine::processors() as i32
    }

    leaf "jdk/internal/misc/Unsafe.getLoadAverage0([DI)I" fn load_average(_unsafe: Object, loads: Object, count: i32) -> i32 {
        // SAFETY: `Unsafe.getLoadAverage` has checked the count against the array.
        unsafe { libc::getloadavg(loads.data(), count) }
    }

    leaf "jdk/internal/misc/VM.getuid()J" fn user() -> i64 {
        // SAFETY: no preconditions.
        unsafe { libc::getuid() }.into()
    }

    leaf "jdk/internal/misc/VM.geteuid()J" fn effective_user() -> i64 {
        // SAFETY: no preconditions.
        unsafe { libc::geteuid() }.into()
    }

    leaf "jdk/internal/misc/VM.getgid()J" fn group() -> i64 {
        // SAFETY: no preconditions.
        unsafe { libc::getgid() }.into()
    }

    leaf "jdk/internal/misc/VM.getegid()J" fn effective_group() -> i64 {
        // SAFETY: no preconditions.
        unsafe { libc::getegid() }.into()
    }

    blocking "java/lang/Shutdown.halt0(I)V" fn halt(status: i32) {
        std::process::exit(status)
    }
}
