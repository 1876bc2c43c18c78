//! This process's identity and environment, and its children.
//!
//! A child starts through `posix_spawn`, which copies no page tables and so needs no helper program, however large the
//! heap.

use std::ffi::{CStr, c_char};
use std::{mem, ptr};

use super::{restarting, system_calls};
use crate::natives::natives;

unsafe extern "C" {
    static environ: *const *mut c_char;
}

system_calls! {
    once "javaot/os/Processes.kill(II)I" kill(pid: i32, signal: i32) -> i32;
    once "javaot/os/Processes.getpid()I" getpid() -> i32;
}

natives! {
    leaf "javaot/os/Processes.environ()J" fn environment() -> *const *mut c_char {
        // SAFETY: the runtime never changes the environment.
        unsafe { environ }
    }

    leaf "javaot/os/Processes.ticksPerSecond()J" fn ticks_per_second() -> i64 {
        // SAFETY: no memory is involved.
        unsafe { libc::sysconf(libc::_SC_CLK_TCK) }
    }

    blocking "javaot/os/Processes.await(IZ)I" fn await_exit(pid: u32, reap: i32) -> i32 {
        let options = libc::WEXITED | if reap != 0 { 0 } else { libc::WNOWAIT };
        // SAFETY: a `siginfo_t` is plain data, and `waitid` fills in the status that is read.
        unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            match restarting(|| libc::waitid(libc::P_PID, pid, &mut info, options).into()) {
                0 if info.si_code == libc::CLD_EXITED => info.si_status(),
                0 => 128 + info.si_status(),
                error => error as i32,
            }
        }
    }

    blocking "javaot/os/Processes.spawn(JIJIJIII)I" fn spawn(
        arguments: *mut c_char, argument_count: i32, variables: *mut c_char, variable_count: i32,
        directory: *const c_char, input: i32, output: i32, errors: i32,
    ) -> i32 {
        // SAFETY: the shim vouches for the strings and their counts.
        unsafe {
            let mut arguments = pointers_to(arguments, argument_count);
            let own_variables = (!variables.is_null()).then(|| pointers_to(variables, variable_count));
            let variables = own_variables.as_ref().map_or(environ, Vec::as_ptr);
            let streams = [input, output, errors];
            let result = start(&arguments, variables, directory, streams);
            if result != -libc::ENOEXEC {
                return result;
            }
            // As under `java`, a script without a `#!` line is for the shell.
            let shell = [c"/bin/sh", c"-c", c"exec \"$0\" \"$@\""];
            arguments.splice(..0, shell.map(|word| word.as_ptr().cast_mut()));
            start(&arguments, variables, directory, streams)
        }
    }
}

/// A null-terminated array that points to each string of a block.
///
/// # Safety
/// `block` must hold `count` C strings end to end.
unsafe fn pointers_to(mut block: *mut c_char, count: i32) -> Vec<*mut c_char> {
    let next = |_| {
        // SAFETY: the caller's promise.
        let after = unsafe { block.add(CStr::from_ptr(block).count_bytes() + 1) };
        mem::replace(&mut block, after)
    };
    (0..count).map(next).chain([ptr::null_mut()]).collect()
}

/// Returns the child's id or the negated error. The program is sought on this process's `PATH`, not the child's.
///
/// # Safety
/// `arguments` and `variables` must be null-terminated arrays of C strings, and `directory` a C string or null.
unsafe fn start(
    arguments: &[*mut c_char],
    variables: *const *mut c_char,
    directory: *const c_char,
    streams: [i32; 3],
) -> i32 {
    // SAFETY: the caller's promise; each structure is initialised before its use and destroyed after it.
    unsafe {
        let mut actions = mem::zeroed();
        libc::posix_spawn_file_actions_init(&mut actions);
        let mut error = 0;
        let mut note = |result: i32| error = error.max(result);
        for (from, to) in streams.into_iter().zip(0..) {
            note(libc::posix_spawn_file_actions_adddup2(&mut actions, from, to));
        }
        note(libc::posix_spawn_file_actions_addclosefrom_np(&mut actions, streams.len() as i32));
        if !directory.is_null() {
            note(libc::posix_spawn_file_actions_addchdir_np(&mut actions, directory));
        }

        // The child must not inherit what the runtime blocks or ignores for its own ends.
        let (mut attributes, mut signals) = (mem::zeroed(), mem::zeroed());
        libc::posix_spawnattr_init(&mut attributes);
        libc::sigemptyset(&mut signals);
        libc::posix_spawnattr_setsigmask(&mut attributes, &signals);
        libc::sigaddset(&mut signals, libc::SIGPIPE);
        libc::sigaddset(&mut signals, libc::SIGXFSZ);
        libc::posix_spawnattr_setsigdefault(&mut attributes, &signals);
        let flags = libc::POSIX_SPAWN_SETSIGMASK | libc::POSIX_SPAWN_SETSIGDEF;
        libc::posix_spawnattr_setflags(&mut attributes, flags as i16);

        let mut pid = 0;
        if error == 0 {
            error = libc::posix_spawnp(&mut pid, arguments[0], &actions, &attributes, arguments.as_ptr(), variables);
        }
        libc::posix_spawnattr_destroy(&mut attributes);
        libc::posix_spawn_file_actions_destroy(&mut actions);
        if error == 0 { pid } else { -error }
    }
}
