//! Writes a thread dump in the format of `jstack`, which existing analysers parse.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::Ordering::Relaxed;

use super::inspection::{self, Inspection, Wait};
use super::names::{ClassName, Text, java_version, mirrored, thread_name};
use super::{field, landmarks};
use crate::object::Object;
use crate::threads::{Status, StoppedWorld};

/// As under HotSpot.
const MOST_FRAMES_SHOWN: usize = 1024;

pub struct ThreadDump(Vec<Inspection>);

/// The dump as text, which outlives the pause.
pub fn text(world: &StoppedWorld) -> String {
    ThreadDump(inspection::inspect(world, &|_| true)).to_string()
}

impl Display for ThreadDump {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write_local_time(out)?;
        writeln!(out, "\nFull thread dump javaot ({} ahead of time):\n", java_version())?;
        for thread in &self.0 {
            write_heading(out, thread)?;
            write_stack(out, thread)?;
            writeln!(out)?;
        }
        let deadlocks = inspection::deadlocks(&self.0);
        deadlocks.iter().try_for_each(|cycle| self.write_deadlock(out, cycle))?;
        match deadlocks.len() {
            0 => Ok(()),
            1 => writeln!(out, "Found 1 deadlock.\n"),
            count => writeln!(out, "Found {count} deadlocks.\n"),
        }
    }
}

impl ThreadDump {
    fn write_deadlock(&self, out: &mut Formatter, cycle: &[usize]) -> fmt::Result {
        let threads = || cycle.iter().map(|&index| &self.0[index]);
        writeln!(out, "\nFound one Java-level deadlock:\n=============================")?;
        for waiter in threads() {
            let Some(((wait, object), owner)) = waiter.awaited.zip(waiter.owner) else { continue };
            let (address, class) = (object.address(), ClassName(object.klass()));
            writeln!(out, "\"{}\":", thread_name(waiter.thread))?;
            if wait == Wait::Permit {
                writeln!(out, "  waiting for ownable synchronizer {address:#018x}, (a {class}),")?;
            } else {
                writeln!(out, "  waiting to lock monitor {address:#018x} (object {address:#018x}, a {class}),")?;
            }
            writeln!(out, "  which is held by \"{}\"\n", thread_name(owner))?;
        }
        writeln!(out, "Java stack information for the threads listed above:")?;
        writeln!(out, "===================================================")?;
        for waiter in threads() {
            writeln!(out, "\"{}\":", thread_name(waiter.thread))?;
            write_stack(out, waiter)?;
        }
        writeln!(out)
    }
}

fn write_local_time(out: &mut Formatter) -> fmt::Result {
    let mut text = [0u8; 32];
    // SAFETY: the structure consists of integers and a pointer, and `strftime` keeps to the length.
    let length = unsafe {
        let mut time: libc::tm = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut time);
        libc::strftime(text.as_mut_ptr().cast(), text.len(), c"%Y-%m-%d %H:%M:%S".as_ptr(), &time)
    };
    Text(&text[..length]).fmt(out)
}

fn write_heading(out: &mut Formatter, inspection: &Inspection) -> fmt::Result {
    let Inspection { record, thread, status, .. } = *inspection;
    // A virtual thread has no holder, is a daemon, and has the normal priority.
    let (is_daemon, priority) = thread.slot(landmarks().thread_holder).get().map_or((true, 5), |holder| {
        (field::<u8>(holder, landmarks().holder_daemon) != 0, field::<i32>(holder, landmarks().holder_priority))
    });
    let (doing, detail) = match inspection.innermost_native() {
        _ if status == Status::Runnable as u32 => ("runnable", ""),
        b"wait0" => ("in Object.wait()", " (on object monitor)"),
        _ if status == Status::Blocked as u32 => ("waiting for monitor entry", " (on object monitor)"),
        b"park" => ("waiting on condition", " (parking)"),
        b"sleepNanos0" => ("waiting on condition", " (sleeping)"),
        _ => ("waiting on condition", ""),
    };
    let states = [(Status::Runnable, "RUNNABLE"), (Status::Blocked, "BLOCKED"), (Status::Waiting, "WAITING")];
    let state = states.into_iter().find(|state| state.0 as u32 == status).map_or("TIMED_WAITING", |state| state.1);

    let (name, id, activity) = (thread_name(thread), inspection::thread_id(thread), &record.activity);
    let (kernel_id, daemon) = (activity.kernel_id.load(Relaxed), if is_daemon { "daemon " } else { "" });
    let (cpu, elapsed) =
        (Hundredths(activity.cpu_nanos(false) / 10_000), Hundredths(activity.age_nanos() / 10_000_000));
    let (address, stack) = (std::ptr::from_ref(record).addr(), record.anchor.get() & !0xFFF);
    write!(out, "\"{name}\" #{id} [{kernel_id}] {daemon}prio={priority} os_prio=0 cpu={cpu}ms elapsed={elapsed}s ")?;
    writeln!(out, "tid={address:#018x} nid={kernel_id} {doing}  [{stack:#018x}]")?;
    writeln!(out, "   java.lang.Thread.State: {state}{detail}")
}

fn write_stack(out: &mut Formatter, thread: &Inspection) -> fmt::Result {
    let waited_on = thread.awaited.filter(|awaited| matches!(awaited.0, Wait::Notification | Wait::Reentry));
    for (index, frame) in thread.frames.iter().enumerate().take(MOST_FRAMES_SHOWN) {
        writeln!(out, "\tat {frame}")?;
        if let Some((wait, object)) = thread.awaited.filter(|_| index == 0) {
            let verb = match wait {
                Wait::Entry => "waiting to lock",
                Wait::Notification => "waiting on",
                Wait::Reentry => "waiting to re-lock in wait()",
                Wait::Permit => "parking to wait for ",
            };
            write_lock(out, verb, object)?;
        }
        for monitor in thread.monitors.iter().filter(|monitor| monitor.frame == Some(index)) {
            if monitor.is_owned || waited_on.is_some_and(|awaited| awaited.1 == monitor.object) {
                write_lock(out, "locked", monitor.object)?;
            }
        }
    }
    Ok(())
}

fn write_lock(out: &mut Formatter, verb: &str, object: Object) -> fmt::Result {
    write!(out, "\t- {verb} <{:#018x}> (a {}", object.address(), ClassName(object.klass()))?;
    mirrored(object).map_or(Ok(()), |klass| write!(out, " for {}", ClassName(klass)))?;
    writeln!(out, ")")
}

/// Formatting floats would add more code to every executable than all the rest of a dump.
struct Hundredths(i64);

impl Display for Hundredths {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}
