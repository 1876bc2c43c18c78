//! The operating system's services, as thin natives for the shim's `javaot.os` package.
//!
//! A failure is returned as the negated `errno`, and the shim makes the exception. Every address comes from the shim,
//! which promises memory outside the heap that is as large as the call needs and stays allocated until it returns.

mod embedded;
mod files;
mod network;
mod polling;
mod processes;
mod users;
mod zlib;

/// Declares blocking natives that pass their arguments on to a C function which fails with -1.
/// `once` reports `EINTR`; `restarting` calls again.
macro_rules! system_calls {
    ($($how:ident $method:literal $function:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {
        $crate::natives::natives! {
            $(blocking $method fn $function($($parameter: $type),*) -> $result {
                // SAFETY: the shim vouches for the addresses.
                $crate::natives::os::$how(|| unsafe { libc::$function($($parameter as _),*) } as i64) as $result
            })*
        }
    };
}

use system_calls;

fn errno() -> i32 {
    // SAFETY: each thread has its own `errno`.
    unsafe { *libc::__errno_location() }
}

fn once(call: impl FnOnce() -> i64) -> i64 {
    match call() {
        -1 => -i64::from(errno()),
        result => result,
    }
}

fn restarting(mut call: impl FnMut() -> i64) -> i64 {
    loop {
        let result = once(&mut call);
        if result != -i64::from(libc::EINTR) {
            return result;
        }
    }
}

/// For functions that fail with a null pointer.
fn address_or_error<T>(pointer: *mut T) -> i64 {
    if pointer.is_null() { -i64::from(errno()) } else { pointer as i64 }
}
