//! Turns a panic, which is always a bug of the compiler, into an error that says what was being compiled.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use anyhow::Result;

use crate::model::{MethodId, Program};
use crate::problem::problem;

const HELP: &str = "this is a bug in javaot: please report it with this message. Building with -O0 may get past it";

/// The first panic: its thread, and what is known of it, innermost first.
static FIRST: Mutex<Option<(ThreadId, Vec<String>)>> = Mutex::new(None);

fn first() -> MutexGuard<'static, Option<(ThreadId, Vec<String>)>> {
    FIRST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a whole command. It takes over the process's panic hook, which stays silent unless `RUST_BACKTRACE` is set.
pub fn catching(command: impl FnOnce() -> Result<()>) -> Result<()> {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map_or(String::new(), |place| format!(" ({}:{})", place.file(), place.line()));
        let message = format!("internal error: {}{place}", panic.payload_as_str().unwrap_or("a panic"));
        first().get_or_insert((thread::current().id(), vec![message]));
        if std::env::var_os("RUST_BACKTRACE").is_some() {
            usual(panic);
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(command))
        .unwrap_or_else(|_| Err(problem(first().take().map_or(String::new(), |first| first.1.join("\n  ")), HELP)))
}

/// If `work` panics, the description joins the error.
pub fn described<T>(describe: impl Fn() -> String, work: impl FnOnce() -> T) -> T {
    struct Guard<F: Fn() -> String>(F);

    impl<F: Fn() -> String> Drop for Guard<F> {
        fn drop(&mut self) {
            let description = (self.0)();
            if let Some((_, lines)) = first().as_mut().filter(|first| first.0 == thread::current().id()) {
                lines.push(description);
            }
        }
    }

    let guard = Guard(describe);
    let result = work();
    std::mem::forget(guard);
    result
}

pub fn in_method<T>(program: &Program, method: MethodId, work: impl FnOnce() -> T) -> T {
    described(|| format!("of the method `{}`", program.method_label(method)), work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_any_thread_becomes_an_error_with_its_place() {
        let work = || described(|| "of a method".to_owned(), || crate::timings::time("peel", || panic!("no header")));
        let error = catching(|| {
            rayon::scope(|scope| scope.spawn(|_| work()));
            Ok(())
        });
        // Other tests need to report their own panics.
        drop(panic::take_hook());
        let message = error.unwrap_err().to_string();
        assert!(message.starts_with("internal error: no header (src/bug.rs:"), "{message}");
        assert!(message.ends_with(")\n  in the step `peel`\n  of a method"), "{message}");
    }
}
