//! Hands cleared `Reference`s to the shim's reference handler, a thread that starts when there first are any;
//! and dead objects with finalisers to the shim's finaliser thread.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use super::heap;
use crate::object::Object;
use crate::threads::{self, Thread, futex};

static HANDLER_STARTED: AtomicBool = AtomicBool::new(false);
pub static HANDLER_BELL: Bell = Bell(AtomicU32::new(0));
pub static FINALIZER_BELL: Bell = Bell(AtomicU32::new(0));

/// Tells one thread that a collection may have left work for it. The word is 1 if it has rung since that last woke.
pub struct Bell(AtomicU32);

impl Bell {
    pub(super) fn ring(&self) {
        self.0.store(1, SeqCst);
        futex::wake_one(&self.0);
    }

    pub fn wait(&self) {
        while self.0.swap(0, SeqCst) == 0 {
            futex::wait(&self.0, 0, None);
        }
    }
}

/// A safepoint.
pub(super) fn wake_handler(current: &Thread) {
    HANDLER_BELL.ring();
    if !HANDLER_STARTED.swap(true, SeqCst) && threads::spawn(current, None, None).is_none() {
        HANDLER_STARTED.store(false, SeqCst);
    }
}

pub fn register_finalizable(object: Object) {
    heap().finalizable.push(object);
}

pub fn take_due_for_finalization() -> Option<Object> {
    heap().due_for_finalization.pop()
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
