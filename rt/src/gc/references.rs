//! Hands cleared `Reference`s to the shim's reference handler, a thread that starts when there first are any.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use super::heap;
use crate::object::Object;
use crate::threads::{self, Thread, futex};

static HANDLER_STARTED: AtomicBool = AtomicBool::new(false);
/// 1 if references have been cleared since the handler last woke.
static NEWS: AtomicU32 = AtomicU32::new(0);

/// A safepoint.
pub(super) fn wake_handler(current: &Thread) {
    NEWS.store(1, SeqCst);
    if HANDLER_STARTED.swap(true, SeqCst) {
        futex::wake_one(&NEWS);
    } else if threads::spawn(current, None, None).is_none() {
        HANDLER_STARTED.store(false, SeqCst);
    }
}

/// Blocks until there may be pending references.
pub fn await_pending() {
    while NEWS.swap(0, SeqCst) == 0 {
        futex::wait(&NEWS, 0, None);
    }
}

pub fn has_pending() -> bool {
    !heap().pending.is_empty()
}

pub fn take_pending() -> Option<Object> {
    heap().pending.pop()
}

/// Names the queue, a snapshot object, that stands for "none". References with it are cleared and no more.
pub fn set_null_queue(queue: Object) {
    heap().null_queue = Some(queue);
}
