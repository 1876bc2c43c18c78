//! Finds what stopped threads are doing: their stacks, their locks, what they wait for, and who is deadlocked.
//!
//! Locking keeps no lists. The compiler says where each frame keeps the objects that it has locked ([`HeldLock`]), and
//! the one of those that the thread does not own is the one that it is entering or waiting on.

use javaot_abi::diagnosis::HeldLock;
use javaot_abi::memory::IMAGE_START;

use super::names::{SourceFrame, source_frames};
use super::{field, landmarks, records};
use crate::klass::Klass;
use crate::object::Object;
use crate::stack::{self, Frame};
use crate::threads::{Status, StoppedWorld, Thread, monitor};

/// Valid while the world stays stopped.
pub struct Inspection {
    pub record: &'static Thread,
    pub thread: Object,
    pub status: u32,
    /// The frames that stack traces show, innermost first.
    pub frames: Vec<SourceFrame>,
    pub monitors: Vec<FrameMonitor>,
    pub awaited: Option<(Wait, Object)>,
    /// The `Thread` that holds what this one awaits.
    pub owner: Option<Object>,
}

pub struct FrameMonitor {
    pub object: Object,
    /// An index into the frames, or `None` for the shim's own locks.
    pub frame: Option<usize>,
    pub is_owned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Entry,
    Notification,
    /// Notified, and waiting to get the monitor back.
    Reentry,
    Permit,
}

/// Inspects the threads that have a `Thread` for which `wanted` holds.
pub fn inspect(world: &StoppedWorld, wanted: &dyn Fn(Object) -> bool) -> Vec<Inspection> {
    let mut found: Vec<Inspection> = Vec::new();
    for &record in world.threads() {
        let Some(thread) = record.java_thread().filter(|&thread| wanted(thread)) else { continue };
        let (frames, monitors, status) = (Vec::new(), Vec::new(), record.status());
        let mut inspection = Inspection { record, thread, status, frames, monitors, awaited: None, owner: None };
        stack::frames(record).for_each(|frame| inspection.add(frame));
        inspection.awaited = inspection.find_awaited();
        inspection.owner = match (inspection.awaited, found.last()) {
            // Crowds wait for one lock, and finding its owner takes a look at every thread.
            (awaited, Some(previous)) if awaited == previous.awaited => previous.owner,
            (Some((Wait::Permit, blocker)), _) => synchronizer_owner(blocker),
            (Some((_, object)), _) => monitor_owner(world, object),
            (None, _) => None,
        };
        found.push(inspection);
    }
    found
}

impl Inspection {
    fn add(&mut self, frame: Frame) {
        let places: Vec<Option<usize>> = source_frames(frame.resumes_at)
            .map(|source| {
                self.frames.extend(source.is_visible().then_some(source));
                source.is_visible().then(|| self.frames.len() - 1)
            })
            .collect();
        for lock in held_locks(frame.resumes_at as u32) {
            let address = match lock.place {
                IMAGE_START.. => lock.place as usize,
                // SAFETY: the compiler says that the frame has this slot, and its thread is not running.
                distance => unsafe { *((frame.pointer - distance as usize) as *const usize) },
            };
            // SAFETY: only objects are locked, and the slot is in the call's stack map.
            let object = unsafe { Object::at(address) };
            let frame = places.get(places.len().saturating_sub(lock.depth as usize + 1)).copied().flatten();
            self.monitors.push(FrameMonitor { object, frame, is_owned: monitor::is_held(self.record, object) });
        }
    }

    fn find_awaited(&self) -> Option<(Wait, Object)> {
        let released = self.monitors.iter().find(|monitor| !monitor.is_owned).map(|monitor| monitor.object);
        Some(match (self.status == Status::Blocked as u32, self.innermost_native()) {
            _ if self.status == Status::Runnable as u32 => return None,
            (true, b"wait0") => (Wait::Reentry, released?),
            (true, _) => (Wait::Entry, released?),
            (false, b"wait0") => (Wait::Notification, released?),
            (false, b"park") => (Wait::Permit, self.thread.slot(landmarks().thread_park_blocker).get()?),
            (false, _) => return None,
        })
    }

    pub fn is_in_native(&self) -> bool {
        self.status == Status::Runnable as u32 && !self.innermost_native().is_empty()
    }

    /// The name of the native method that the thread is in, or nothing.
    pub fn innermost_native(&self) -> &[u8] {
        self.frames.first().filter(|frame| frame.is_native()).map_or(&[], |frame| frame.method.name)
    }
}

pub fn thread_id(thread: Object) -> i64 {
    field(thread, landmarks().thread_id)
}

fn held_locks(return_address: u32) -> impl Iterator<Item = &'static HeldLock> {
    // SAFETY: the landmarks give the table's bounds.
    let locks: &[HeldLock] = unsafe { records(landmarks().held_locks) };
    let rest = &locks[locks.partition_point(|lock| lock.last < return_address)..];
    rest.iter().take_while(move |lock| lock.first <= return_address)
}

fn monitor_owner(world: &StoppedWorld, object: Object) -> Option<Object> {
    world.threads().iter().find(|thread| monitor::is_held(thread, object))?.java_thread()
}

/// The thread that holds the object, if that is an `AbstractOwnableSynchronizer`.
pub fn synchronizer_owner(object: Object) -> Option<Object> {
    let address = Some(landmarks().synchronizer_klass).filter(|&address| address != 0)?;
    // SAFETY: the landmarks name a Klass.
    let is_synchronizer = object.klass().is_subtype_of(unsafe { Klass::at(address) });
    is_synchronizer.then(|| object.slot(landmarks().synchronizer_owner).get())?
}

/// The cycles of threads that each wait for a lock that the next one holds, as indices.
pub fn deadlocks(threads: &[Inspection]) -> Vec<Vec<usize>> {
    let holds_up = |waiter: &Inspection| {
        let owner = waiter.owner.filter(|_| !matches!(waiter.awaited, Some((Wait::Notification, _))))?;
        threads.iter().position(|other| other.thread == owner)
    };
    cycles(&threads.iter().map(holds_up).collect::<Vec<_>>())
}

/// The cycles of a graph in which each node has at most one successor.
fn cycles(successors: &[Option<usize>]) -> Vec<Vec<usize>> {
    let (mut cycles, mut seen) = (Vec::new(), vec![false; successors.len()]);
    for start in 0..successors.len() {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(node) = next.filter(|&node| !seen[node]) {
            seen[node] = true;
            path.push(node);
            next = successors[node];
        }
        if let Some(entry) = path.iter().position(|&node| Some(node) == next) {
            cycles.push(path.split_off(entry));
        }
    }
    cycles
}

#[cfg(test)]
mod tests {
    #[test]
    fn threads_that_only_wait_for_a_cycle_are_no_part_of_it() {
        let successors = [Some(1), Some(2), Some(1), Some(2), None, Some(5), Some(4)];
        assert_eq!(super::cycles(&successors), [vec![1, 2], vec![5]]);
    }
}
