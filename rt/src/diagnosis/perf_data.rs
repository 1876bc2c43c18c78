//! `-XX:+UsePerfData`: counters in the shared file `/tmp/hsperfdata_USER/PID`, where `jps` and `jstat` look.
//!
//! The file has version 2.0 of HotSpot's layout, and the names that `jstat` knows. A helper thread keeps it up to date.

use std::ffi::{CStr, OsStr, c_void};
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::heap_dump::describe;
use super::names::{Text, java_version};
use super::{HELPER_STACK_SIZE, collections};
use crate::mapping::PAGE_ALIGNMENT;
use crate::options::OPTIONS;
use crate::threads::os_thread;
use crate::{crash, gc};

/// HotSpot's.
const SAMPLING_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_TEXT: usize = 1024;
const PROLOGUE_SIZE: usize = 32;
const ENTRY_HEADER_SIZE: usize = 20;

#[derive(Clone, Copy)]
enum Unit {
    Bytes = 2,
    Ticks = 3,
    Events = 4,
    Text = 5,
    Hertz = 6,
}

static PATH: OnceLock<PathBuf> = OnceLock::new();

/// A program that cannot be watched still runs.
pub fn publish() {
    let folder = [b"/tmp/hsperfdata_", &user_name()[..]].concat();
    if let Err(error) = publish_in(Path::new(OsStr::from_bytes(&folder))) {
        let warning = format_args!("warning: -XX:+UsePerfData cannot use {}: {}", Text(&folder), describe(&error));
        crash::print_line(libc::STDERR_FILENO, warning);
    }
}

fn publish_in(folder: &Path) -> io::Result<()> {
    let path = folder.join(std::process::id().to_string());
    let mut file = create(folder, &path)?;
    PATH.get_or_init(|| path);
    // SAFETY: the function may run at any time.
    unsafe { libc::atexit(remove_file) };
    let (contents, offsets) = lay_out();
    file.write_all(&contents)?;

    // The descriptor stays open, and with it the lock.
    let (access, descriptor) = (libc::PROT_READ | libc::PROT_WRITE, file.into_raw_fd());
    // SAFETY: no existing mapping is replaced.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), contents.len(), access, libc::MAP_SHARED, descriptor, 0) };
    if start == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the offsets are those of aligned values in the mapping, which is never removed.
    let values: Vec<_> =
        offsets.iter().map(|&offset| unsafe { AtomicU64::from_ptr(start.add(offset).cast()) }).collect();
    let started = os_thread::create(keep_sampling, Box::into_raw(Box::new(values)) as usize, HELPER_STACK_SIZE);
    if started { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::EAGAIN)) }
}

/// Anyone can write to `/tmp`, so the folder is used only if it is a real one that nobody else can change.
fn create(folder: &Path, path: &Path) -> io::Result<File> {
    let made = DirBuilder::new().mode(0o755).create(folder);
    let found = fs::symlink_metadata(folder).map_err(|missing| made.err().unwrap_or(missing))?;
    // SAFETY: no preconditions.
    if !found.is_dir() || found.uid() != unsafe { libc::geteuid() } || found.mode() & 0o022 != 0 {
        return Err(io::Error::from_raw_os_error(libc::EPERM));
    }
    let mut options = OpenOptions::new();
    let file = options.read(true).write(true).create(true).mode(0o600).custom_flags(libc::O_NOFOLLOW).open(path)?;
    // A container that shares the folder may have a process with the same id. JVMs respect this lock too.
    file.try_lock().map_err(|_| io::Error::from_raw_os_error(libc::EBUSY))?;
    file.set_len(0).map(|()| file)
}

extern "C" fn remove_file() {
    // If this fails, the next JVM to start removes it.
    let _ = PATH.get().map(fs::remove_file);
}

/// The user's number will do for a name, since the tools look in every such folder.
fn user_name() -> Vec<u8> {
    // SAFETY: no other thread exists yet, and an entry's name is a C string.
    unsafe {
        let user = libc::geteuid();
        let entry = libc::getpwuid(user).as_ref();
        entry.map_or_else(|| user.to_string().into_bytes(), |entry| CStr::from_ptr(entry.pw_name).to_bytes().to_vec())
    }
}

/// Gives each counter's name in two parts, its unit and its present value, always in the same order.
fn sample(counter: &mut dyn FnMut([&str; 2], Unit, u64)) {
    counter(["sun.os.hrt.", "frequency"], Unit::Hertz, 1_000_000_000);
    counter(["sun.os.hrt.", "ticks"], Unit::Ticks, gc::age().as_nanos() as u64);
    for (collector, is_full) in [("sun.gc.collector.0.", false), ("sun.gc.collector.1.", true)] {
        let (count, time) = gc::totals(is_full);
        counter([collector, "invocations"], Unit::Events, count);
        counter([collector, "time"], Unit::Ticks, time.as_nanos() as u64);
    }
    let [eden, survivors, old] = gc::spaces();
    let young = gc::Usage { capacity: eden.capacity + 2 * survivors.capacity, ..eden };
    // The survivor spaces take turns.
    let empty = gc::Usage { used: 0, ..survivors };
    let [first, second] = if collections::count().is_multiple_of(2) { [survivors, empty] } else { [empty, survivors] };
    for (space, usage) in [
        ("sun.gc.generation.0.", young),
        ("sun.gc.generation.0.space.0.", eden),
        ("sun.gc.generation.0.space.1.", first),
        ("sun.gc.generation.0.space.2.", second),
        ("sun.gc.generation.1.", old),
        ("sun.gc.generation.1.space.0.", old),
    ] {
        for (name, bytes) in [("used", usage.used), ("capacity", usage.capacity), ("maxCapacity", usage.limit)] {
            counter([space, name], Unit::Bytes, bytes as u64);
        }
    }
}

extern "C" fn keep_sampling(values: *mut c_void) -> *mut c_void {
    // SAFETY: `publish_in` passes this, and gives it up.
    let values = unsafe { &*values.cast::<Vec<&AtomicU64>>() };
    loop {
        std::thread::sleep(SAMPLING_INTERVAL);
        let mut rest = values.iter();
        sample(&mut |_, _, value| rest.next().into_iter().for_each(|shared| shared.store(value, Relaxed)));
    }
}

/// The file's contents, and the offset of each sampled value.
fn lay_out() -> (Vec<u8>, Vec<usize>) {
    let (mut bytes, mut offsets) = (vec![0; PROLOGUE_SIZE], Vec::new());
    sample(&mut |name, unit, value| offsets.push(add_entry(&mut bytes, &name.concat(), unit, &value.to_le_bytes())));

    // The executable stands where `java` has a jar or a main class.
    let command = fs::read("/proc/self/cmdline").unwrap_or_default();
    let command: Vec<u8> = command.iter().map(|&byte| if byte == 0 { b' ' } else { byte }).collect();
    let texts: [(&str, &[u8]); 6] = [
        ("sun.rt.javaCommand", command.trim_ascii_end()),
        ("java.rt.vmArgs", &OPTIONS.words.join(&b' ')),
        ("java.rt.vmFlags", b""),
        ("java.property.java.vm.name", b"javaot"),
        ("java.property.java.vm.version", java_version().0),
        // The first says that tools cannot attach.
        ("sun.rt.jvmCapabilities", b"00"),
    ];
    for (name, text) in texts {
        add_entry(&mut bytes, name, Unit::Text, &[&text[..text.len().min(LONGEST_TEXT)], b"\0"].concat());
    }
    // The magic number, little-endian, the version, ready; bytes used, bytes lost, a time, the first entry, their number.
    let words = [bytes.len(), 0, 0, 0, PROLOGUE_SIZE, offsets.len() + texts.len()];
    let words = words.map(|word| (word as u32).to_le_bytes());
    bytes[..8].copy_from_slice(&[0xCA, 0xFE, 0xC0, 0xC0, 1, 2, 0, 1]);
    bytes[8..PROLOGUE_SIZE].copy_from_slice(words.as_flattened());
    // The tools refuse a file that is not whole pages.
    bytes.resize(bytes.len().next_multiple_of(PAGE_ALIGNMENT), 0);
    (bytes, offsets)
}

/// Gives the offset of the value.
fn add_entry(bytes: &mut Vec<u8>, name: &str, unit: Unit, value: &[u8]) -> usize {
    const CONSTANT: u8 = 1;
    const VARIABLE: u8 = 3;
    let (start, data) = (bytes.len(), (ENTRY_HEADER_SIZE + name.len() + 1).next_multiple_of(8));
    let length = (data + value.len()).next_multiple_of(8);
    let (ty, elements, variability) =
        if matches!(unit, Unit::Text) { (b'B', value.len(), CONSTANT) } else { (b'J', 0, VARIABLE) };
    let word = |number: usize| (number as u32).to_le_bytes();
    let is_supported = u8::from(name.starts_with("java."));
    let header = [
        word(length),
        word(ENTRY_HEADER_SIZE),
        word(elements),
        [ty, is_supported, unit as u8, variability],
        word(data),
    ];
    bytes.extend_from_slice(header.as_flattened());
    bytes.extend_from_slice(name.as_bytes());
    bytes.resize(start + data, 0);
    bytes.extend_from_slice(value);
    bytes.resize(start + length, 0);
    start + data
}
