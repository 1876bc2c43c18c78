//! Signals that Java code handles. The handler only counts them; a thread of the shim does the rest.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use libc::*;

use super::natives;
use crate::object::Object;
use crate::threads::futex;

/// How `Signal.handle0` spells "a handler written in Java". The default action and "ignore" are C's 0 and 1.
const JAVA_HANDLER: isize = 2;
const REFUSED: isize = -1;

/// How often each signal has arrived and not been taken yet, and the sum of all arrivals.
static PENDING: [AtomicU32; 65] = [const { AtomicU32::new(0) }; 65];
static ARRIVALS: AtomicU32 = AtomicU32::new(0);

macro_rules! named {
    ($($signal:ident)*) => { [$((stringify!($signal), $signal)),*] };
}

const NAMES: [(&str, i32); 33] = named!(
    SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM
    SIGTERM SIGSTKFLT SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH
    SIGIO SIGPOLL SIGPWR SIGSYS
);

extern "C" fn on_signal(signal: i32) {
    PENDING[signal as usize].fetch_add(1, SeqCst);
    ARRIVALS.fetch_add(1, SeqCst);
    futex::wake_one(&ARRIVALS);
}

/// Installs a handler, or only asks if there is none to install. Returns the previous one.
fn exchange_handler(signal: i32, handler: Option<usize>) -> Option<usize> {
    // SAFETY: an all-zero `sigaction` is valid, and the handler is ours, a special value, or one that was installed before.
    unsafe {
        let [mut new, mut old]: [sigaction; 2] = std::mem::zeroed();
        new.sa_flags = SA_RESTART;
        let new = handler.map(|sa_sigaction| sigaction { sa_sigaction, ..new });
        (sigaction(signal, new.as_ref().map_or(std::ptr::null(), |new| new), &mut old) == 0).then_some(old.sa_sigaction)
    }
}

natives! {
    leaf "javaot/runtime/Vm.signalNumber([B)I" fn signal_number(name: Object) -> i32 {
        // SAFETY: the descriptor says that this is a byte array.
        let name: &[u8] = unsafe { name.elements() };
        NAMES.iter().find(|known| &known.0.as_bytes()["SIG".len()..] == name).map_or(-1, |known| known.1)
    }

    leaf "javaot/runtime/Vm.handleSignal(IJ)J" fn handle_signal(signal: i32, handler: isize) -> isize {
        let ours = on_signal as *const () as usize;
        match signal {
            // HotSpot keeps these for itself.
            SIGFPE | SIGILL | SIGSEGV | SIGQUIT => return REFUSED,
            // What `nohup` or a shell has set to be ignored stays so.
            SIGHUP | SIGINT | SIGTERM if was_ignored_at_start(signal) => return SIG_IGN as isize,
            _ => {}
        }
        match exchange_handler(signal, Some(if handler == JAVA_HANDLER { ours } else { handler as usize })) {
            None => REFUSED,
            Some(old) if old == ours => JAVA_HANDLER,
            Some(old) => old as isize,
        }
    }

    leaf "jdk/internal/misc/Signal.raise0(I)V" fn raise_signal(signal: i32) {
        // SAFETY: no preconditions.
        unsafe { raise(signal) };
    }

    blocking "javaot/runtime/Vm.awaitSignal()I" fn await_signal() -> i32 {
        loop {
            let arrivals = ARRIVALS.load(SeqCst);
            #[allow(deprecated, reason = "Rust 1.94 lacks `try_update`")]
            let take = |count: &AtomicU32| count.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok();
            if let Some(signal) = PENDING.iter().position(take) {
                return signal as i32;
            }
            futex::wait(&ARRIVALS, arrivals, None);
        }
    }
}

fn was_ignored_at_start(signal: i32) -> bool {
    /// A bit for each signal whose handler Java code has changed.
    static CHANGED: AtomicU32 = AtomicU32::new(0);
    let ignored = CHANGED.load(SeqCst) & 1 << signal == 0 && exchange_handler(signal, None) == Some(SIG_IGN);
    CHANGED.fetch_or(u32::from(!ignored) << signal, SeqCst);
    ignored
}
