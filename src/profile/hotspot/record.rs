//! Runs a program under `java`, and takes in its replay files as they appear.
//!
//! HotSpot can write them only to the working folder, which must stay the program's own. Each is unlinked as soon as it
//! is seen, and read once it is whole, so they never add up.

use std::fs::{self, File};
use std::io::Read;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{JavaCommand, Replays, replay};
use crate::classpath::Jdk;
use crate::problem::problem;

const PAUSE: Duration = Duration::from_millis(20);

/// A signal that is to be passed on to the program.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

extern "C" fn on_signal(signal: i32) {
    SIGNAL.store(signal, Ordering::SeqCst);
}

/// A signal to this process ends the program, and not the recording.
pub fn record(java: &JavaCommand, jdk: &Jdk) -> Result<(Replays, ExitStatus)> {
    tempfile::tempfile_in(".").map_err(|error| {
        problem(format!("HotSpot must write to the working folder, and cannot: {error}"), "record in a writable folder")
    })?;
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only stores. A signal that was ignored stays so, for the program too.
        unsafe {
            if libc::signal(signal, on_signal as *const () as usize) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
    let mut command = java.recording(jdk);
    let mut child = command.spawn().with_context(|| format!("cannot run `{}`", command.get_program().display()))?;
    let mut sweeper = Sweeper { prefix: format!("replay_pid{}_compid", child.id()), ..Sweeper::default() };
    loop {
        let status = child.try_wait().context("cannot wait for `java`")?;
        sweeper.sweep();
        match (status, SIGNAL.swap(0, Ordering::SeqCst)) {
            (Some(status), _) if sweeper.replays.0.is_empty() => {
                let help = "give it a longer run on JDK 25, without -Xint";
                return Err(problem(format!("`java` ended ({status}) without having compiled anything"), help));
            }
            (Some(status), _) => return Ok((sweeper.replays, status)),
            (None, 0) => std::thread::sleep(PAUSE),
            // SAFETY: no preconditions. The child has not been waited for, so its id is still its own.
            (None, signal) => _ = unsafe { libc::kill(child.id() as i32, signal) },
        }
    }
}

#[derive(Default)]
struct Sweeper {
    prefix: String,
    /// The files that HotSpot is still writing, with what they hold so far.
    unfinished: Vec<(File, Vec<u8>)>,
    replays: Replays,
}

impl Sweeper {
    fn sweep(&mut self) {
        for entry in fs::read_dir(".").into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(|name| name.starts_with(&self.prefix)) {
                self.unfinished.extend(File::open(entry.path()).map(|file| (file, Vec::new())));
                let _ = fs::remove_file(entry.path());
                self.read_on();
            }
        }
        self.read_on();
    }

    /// What one file lacks or garbles, others mostly repeat.
    fn read_on(&mut self) {
        self.unfinished.retain_mut(|(file, bytes)| {
            let is_done = file.read_to_end(bytes).is_err() || replay::is_whole(bytes);
            if is_done {
                let _ = self.replays.add(bytes);
            }
            !is_done
        });
    }
}
