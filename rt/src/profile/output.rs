//! Writes the profile when the process exits, or when a signal that nothing handles would end it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};

use javaot_abi::image::table::PROFILE_PLANS;
use javaot_abi::profile::plan::{Header, Plan, Run};
use javaot_abi::profile::{FILE_VARIABLE, Profile, Source};

use crate::threads::futex;
use crate::{crash, image, lock};

/// Fixed at the start, since native code may change the working folder.
static PATH: OnceLock<PathBuf> = OnceLock::new();
static FATAL_SIGNAL: AtomicU32 = AtomicU32::new(0);

/// The number of slots, a header, and the plans.
fn words() -> &'static [u32] {
    // SAFETY: the compiler puts a list there.
    unsafe { image::list(image::header().tables[PROFILE_PLANS]) }
}

pub fn slots() -> u32 {
    words()[0]
}

pub fn arrange() {
    PATH.get_or_init(chosen_path);
    // SAFETY: the function may run at any time.
    unsafe { libc::atexit(write_profile) };
    // A signal handler cannot allocate, so a thread waits to do its work.
    if std::thread::Builder::new().name("Profile Writer".into()).spawn(await_signal).is_err() {
        return;
    }
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        // SAFETY: the handler only stores and wakes. A signal that was ignored stays so.
        unsafe {
            let before = libc::signal(signal, on_signal as *const () as usize);
            if before != libc::SIG_DFL {
                libc::signal(signal, before);
            }
        }
    }
}

fn chosen_path() -> PathBuf {
    let pattern = std::env::var_os(FILE_VARIABLE).filter(|pattern| !pattern.is_empty()).unwrap_or_else(|| {
        let mut name = std::env::current_exe().unwrap_or_default().file_name().unwrap_or_default().to_owned();
        name.push(".profile");
        name
    });
    let (mut rest, mut path) = (pattern.as_bytes(), Vec::new());
    while let [first, others @ ..] = rest {
        match rest.strip_prefix(b"%p") {
            Some(_) => path.extend(std::process::id().to_string().bytes()),
            None => path.push(*first),
        }
        rest = rest.strip_prefix(b"%p").unwrap_or(others);
    }
    let path = PathBuf::from(OsString::from_vec(path));
    std::path::absolute(&path).unwrap_or(path)
}

extern "C" fn on_signal(signal: i32) {
    FATAL_SIGNAL.store(signal as u32, SeqCst);
    futex::wake_one(&FATAL_SIGNAL);
}

fn await_signal() {
    while FATAL_SIGNAL.load(SeqCst) == 0 {
        futex::wait(&FATAL_SIGNAL, 0, None);
    }
    write_profile();
    let signal = FATAL_SIGNAL.load(SeqCst) as i32;
    // SAFETY: no preconditions.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::kill(libc::getpid(), signal);
    }
}

extern "C" fn write_profile() {
    // An exit and a signal can come together. The later one waits until the file is whole.
    static IS_WRITTEN: Mutex<bool> = Mutex::new(false);
    let mut is_written = lock(&IS_WRITTEN);
    let Some(path) = PATH.get().filter(|_| !std::mem::replace(&mut *is_written, true)) else { return };
    let profile = read_counters().unwrap_or_else(|| crash::fatal(format_args!("the profile's plans are damaged")));
    if let Err(error) = replace(path, &profile) {
        let message = format_args!("warning: cannot write the profile `{}`: {error}", path.display());
        crash::print_line(libc::STDERR_FILENO, message);
    }
}

fn read_counters() -> Option<Profile> {
    let mut rest = words()[1..].iter().copied();
    let header = Header::decode(&mut rest)?;
    let plans = &words()[words().len() - rest.len()..];
    let (source, totals) = match header.is_coverage {
        true => (Source::Coverage, super::gather(|word| word.to_le_bytes().map(u64::from).to_vec())),
        false => (Source::Instrumented, super::gather(|word| vec![word])),
    };
    let mut methods: Vec<_> = totals.methods.into_iter().collect();
    methods.sort_by_key(|(_, (first, _))| *first);
    let mut profile = Profile { sources: [source].into(), ..Profile::default() };
    for (place, (slot, (_, counters))) in (0..).zip(methods) {
        let plan = Plan::decode(&mut plans[header.starts[slot as usize] as usize..].iter().copied())?;
        plan.read(&header, Run { slot, place, counters, tallies: &totals.tallies }, &mut profile);
    }
    profile.prune();
    Some(profile)
}

/// A reader sees the old file or the whole new one.
fn replace(path: &Path, profile: &Profile) -> io::Result<()> {
    let write = |path: &Path| {
        let mut file = BufWriter::new(File::create(path)?);
        write!(file, "{profile}").and_then(|()| file.flush())
    };
    // Renaming over a device or a pipe would replace it.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return write(path);
    }
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    write(&draft).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
