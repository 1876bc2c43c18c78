//! The latest collections, and the most that each space has held.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::gc::{self, Usage};
use crate::lock;
use crate::threads::futex;

/// How far a listener may fall behind before it misses a collection.
const REMEMBERED: usize = 16;

#[derive(Clone, Copy)]
pub struct Collection {
    pub is_full: bool,
    pub cause: &'static str,
    pub start: Instant,
    pub pause: Duration,
    /// As [`gc::spaces`] gives them.
    pub before: [Usage; 3],
    pub after: [Usage; 3],
}

/// A collection, with its number among those of its kind, from 1.
pub type Numbered = (u64, Collection);

struct History {
    recent: Vec<Numbered>,
    /// The last young collection and the last full one.
    last: [Option<Numbered>; 2],
    peaks: [Usage; 3],
}

static HISTORY: Mutex<History> =
    Mutex::new(History { recent: Vec::new(), last: [None; 2], peaks: [Usage { used: 0, capacity: 0, limit: 0 }; 3] });
/// How many collections there have been. It changes under the history's lock.
static COUNT: AtomicU32 = AtomicU32::new(0);
static HAS_LISTENER: AtomicBool = AtomicBool::new(false);

impl History {
    fn raise_peaks(&mut self, spaces: [Usage; 3]) {
        for (peak, space) in self.peaks.iter_mut().zip(spaces) {
            *peak = Usage { used: peak.used.max(space.used), capacity: peak.capacity.max(space.capacity), ..space };
        }
    }
}

/// The collector calls this after each collection.
pub fn record(collection: Collection) {
    let mut history = lock(&HISTORY);
    history.raise_peaks(collection.before);
    history.raise_peaks(collection.after);
    let last = &mut history.last[usize::from(collection.is_full)];
    let numbered = *last.insert((last.map_or(1, |last| last.0 + 1), collection));
    match history.recent.get_mut(COUNT.fetch_add(1, SeqCst) as usize % REMEMBERED) {
        Some(oldest) => *oldest = numbered,
        None => history.recent.push(numbered),
    }
    if HAS_LISTENER.load(SeqCst) {
        futex::wake_one(&COUNT);
    }
}

pub fn count() -> u32 {
    COUNT.load(SeqCst)
}

pub fn last(is_full: bool) -> Option<Numbered> {
    lock(&HISTORY).last[usize::from(is_full)]
}

/// The collection that followed so many others, unless it is yet to come or forgotten.
pub fn after(earlier: u32) -> Option<Numbered> {
    let history = lock(&HISTORY);
    let is_known = (1..=REMEMBERED).contains(&(count().wrapping_sub(earlier) as usize));
    history.recent.get(earlier as usize % REMEMBERED).copied().filter(|_| is_known)
}

/// Sleeps until there have been more than so many collections. Only one thread may do so.
pub fn await_more_than(seen: u32) {
    HAS_LISTENER.store(true, SeqCst);
    while count() == seen {
        futex::wait(&COUNT, seen, None);
    }
}

/// A space only fills between collections, so its peak was before one, or is now.
pub fn peak(space: usize, reset: bool) -> Usage {
    let spaces = gc::spaces();
    let mut history = lock(&HISTORY);
    if reset {
        history.peaks[space] = spaces[space];
    }
    history.raise_peaks(spaces);
    history.peaks[space]
}
