//! Where a build's time goes, for `--timings` and `--report`.
//!
//! Stages follow one another, and each is measured for the whole process. Inside a stage, [`time`] charges the calling
//! thread's CPU time to a named part; a part inside another counts only for itself. Nothing is recorded until
//! [`enable`] is called, and nothing recorded reaches the executable.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use indexmap::IndexMap;

/// What a stage spends outside its named parts.
const REST: &str = "other";

#[derive(Clone)]
pub struct Stage {
    pub name: &'static str,
    pub elapsed: Duration,
    /// Of all threads, and of the programs that the stage ran.
    pub cpu: Duration,
    /// The most that the process has held up to the stage's end, in bytes.
    pub peak_memory: u64,
    /// These add up to `cpu`. The longest comes first.
    pub parts: Vec<(&'static str, Duration)>,
}

struct Running {
    name: &'static str,
    start: Instant,
    cpu_at_start: Duration,
    parts: IndexMap<&'static str, Duration>,
}

struct Record {
    running: Option<Running>,
    ended: Vec<Stage>,
}

static IS_ENABLED: AtomicBool = AtomicBool::new(false);
static RECORD: Mutex<Record> = Mutex::new(Record { running: None, ended: Vec::new() });

thread_local! {
    /// How much of this thread's time has been charged to some part.
    static CHARGED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

pub fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

/// Ends the stage before, if there is one.
pub fn begin_stage(name: &'static str) {
    if IS_ENABLED.load(Ordering::Relaxed) {
        end_stage().running =
            Some(Running { name, start: Instant::now(), cpu_at_start: process_usage().0, parts: IndexMap::new() });
    }
}

/// Ends the stage that is running, and gives all so far.
pub fn stages() -> Vec<Stage> {
    end_stage().ended.clone()
}

/// Charges `work` to a part of the running stage. What it hands to other threads needs a call of its own there.
pub fn time<T>(part: &'static str, work: impl FnOnce() -> T) -> T {
    let start = IS_ENABLED.load(Ordering::Relaxed).then(uncharged_time);
    let result = crate::bug::described(|| format!("in the step `{part}`"), work);
    if let Some(start) = start {
        charge(part, uncharged_time().saturating_sub(start));
    }
    result
}

fn charge(part: &'static str, spent: Duration) {
    CHARGED.set(CHARGED.get() + spent);
    if let Some(running) = &mut record().running {
        *running.parts.entry(part).or_default() += spent;
    }
}

fn record() -> MutexGuard<'static, Record> {
    RECORD.lock().expect("no thread panics under the lock")
}

fn end_stage() -> MutexGuard<'static, Record> {
    let mut record = record();
    if let Some(Running { name, start, cpu_at_start, parts }) = record.running.take() {
        let (cpu_now, peak_memory) = process_usage();
        let (cpu, mut parts) = (cpu_now - cpu_at_start, Vec::from_iter(parts));
        parts.sort_by_key(|&(name, spent)| (std::cmp::Reverse(spent), name));
        if !parts.is_empty() {
            parts.push((REST, cpu.saturating_sub(parts.iter().map(|part| part.1).sum())));
        }
        record.ended.push(Stage { name, elapsed: start.elapsed(), cpu, peak_memory, parts });
    }
    record
}

/// The calling thread's CPU time, less what has been charged.
fn uncharged_time() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is valid for a write.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32).saturating_sub(CHARGED.get())
}

/// The CPU time of the process with its finished children, and its own peak memory.
fn process_usage() -> (Duration, u64) {
    // SAFETY: `rusage` holds only integers, and the pointer is valid for a write.
    let [own, children] = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(who, &mut usage);
        usage
    });
    let times = [own.ru_utime, own.ru_stime, children.ru_utime, children.ru_stime];
    let cpu = times.iter().map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)).sum();
    (cpu, own.ru_maxrss as u64 * 1024)
}
