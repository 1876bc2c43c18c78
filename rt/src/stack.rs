//! Walks the Java frames of a thread, along frame pointers.
//!
//! A walk starts at the thread's anchor, the frame of the stub through which it last left Java code, and skips the
//! C frames between a native method and its call back. It is valid only while that stub is running, and the thread is the caller or is stopped.

use std::cell::Cell;

use javaot_abi::code_tables::{CodeTables, Handler, SiteEntry};

use crate::object::Object;
use crate::threads::Thread;

/// The activation of a compiled method, which may have others inlined into it.
#[derive(Clone, Copy)]
pub struct Frame {
    pub pointer: usize,
    /// Where the call that it is making will return to.
    pub resumes_at: usize,
}

impl Frame {
    /// The frame that called the one at `pointer`.
    ///
    /// # Safety
    /// `pointer` must be 0 or the frame pointer of a live stub or Java frame.
    #[inline]
    pub unsafe fn caller_of(pointer: usize) -> Option<Frame> {
        // SAFETY: a frame pointer leads to the caller's frame pointer and the return address.
        let &[link, resumes_at] = unsafe { (pointer as *const [usize; 2]).as_ref() }?;
        match link {
            // SAFETY: `enter_java` keeps the anchor of the frames beyond it there.
            0 => unsafe { Frame::caller_of(*(pointer as *const usize).add(3)) },
            _ => Some(Frame { pointer: link, resumes_at }),
        }
    }

    #[inline]
    pub fn site<'a>(self, tables: &CodeTables<'a>) -> SiteEntry<'a> {
        tables.site(self.resumes_at).unwrap_or_else(|| {
            crate::crash::fatal(format_args!("the call returning to {:#x} is not in the code tables", self.resumes_at))
        })
    }
}

/// The handlers of the sites that a thread's exceptions have lately passed. Decoding them is most of a throw's cost.
#[derive(Default)]
pub struct HandlerCache([[Cell<CachedHandler>; 8]; 16]);

/// A return address, and what the tables say of it.
type CachedHandler = (u32, Option<Handler>);

impl HandlerCache {
    #[inline]
    pub fn find(&self, frame: Frame) -> Option<Handler> {
        let entries = self.0.as_flattened();
        let entry = &entries[crate::gc::hash::scramble(frame.resumes_at as u64) as usize % entries.len()];
        if entry.get().0 != frame.resumes_at as u32 {
            entry.set((frame.resumes_at as u32, frame.site(&crate::image::code_tables()).handler));
        }
        entry.get().1
    }
}

/// Innermost first.
#[inline]
pub fn frames(thread: &Thread) -> impl Iterator<Item = Frame> {
    // SAFETY: the anchor is a live stub's frame, and each link leads to a live Java frame.
    unsafe { std::iter::successors(Frame::caller_of(thread.anchor.get()), |frame| Frame::caller_of(frame.pointer)) }
}

/// Visits each reference in the frames of a stopped thread once.
pub fn visit_references(thread: &Thread, visit: &mut dyn FnMut(&mut Object)) {
    let tables = crate::image::code_tables();
    for frame in frames(thread) {
        frame.site(&tables).for_each_reference(|below| {
            // SAFETY: the stack map says that the slot holds a reference, and its thread is not running.
            if let Some(object) = unsafe { &mut *((frame.pointer - below) as *mut Option<Object>) } {
                visit(object);
            }
        });
    }
}
