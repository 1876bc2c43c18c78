//! Runs a program under `java`, and takes the counts that HotSpot lists when it exits.

use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{JavaCommand, Observed, listing};
use crate::classpath::Jdk;
use crate::problem::problem;

const PAUSE: Duration = Duration::from_millis(10);

/// A signal that is to be passed on to the program.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

extern "C" fn on_signal(signal: i32) {
    SIGNAL.store(signal, Ordering::SeqCst);
}

/// A signal to this process ends the program, and not the recording.
pub fn record(java: &JavaCommand, jdk: &Jdk) -> Result<(Observed, ExitStatus)> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let log = folder.path().join("hotspot.log");
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only stores. A signal that was ignored stays so, for the program too.
        unsafe {
            if libc::signal(signal, on_signal as *const () as usize) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
    let mut command = java.recording(jdk, &log);
    let child = command.spawn().with_context(|| format!("cannot run `{}`", command.get_program().display()))?;
    let status = wait(child).context("cannot wait for `java`")?;
    let observations = listing::parse(&String::from_utf8_lossy(&std::fs::read(log).unwrap_or_default()));
    if observations.is_empty() {
        let help = "it must be JDK 25's, run without -Xint, and exit rather than be killed";
        return Err(problem(format!("`java` ended ({status}) without listing any counts"), help));
    }
    let mut observed = Observed::default();
    observed.add(observations);
    Ok((observed, status))
}

fn wait(mut child: Child) -> std::io::Result<ExitStatus> {
    loop {
        match (child.try_wait()?, SIGNAL.swap(0, Ordering::SeqCst)) {
            (Some(status), _) => return Ok(status),
            (None, 0) => std::thread::sleep(PAUSE),
            // SAFETY: no preconditions. The child has not been waited for, so its id is still its own.
            (None, signal) => _ = unsafe { libc::kill(child.id() as i32, signal) },
        }
    }
}
