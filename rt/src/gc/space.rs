//! One of the heap's spaces, and how much of it is backed by memory.

use std::ops::Range;

use super::scavenge::OVERRUN;
use crate::mapping::Mapping;

pub const HUGE_PAGE: usize = 2 << 20;

/// A stretch of memory that is filled from its start.
#[derive(Clone, Copy)]
pub struct Space {
    pub start: usize,
    pub top: usize,
    /// Memory that is beyond this, and more than [`OVERRUN`] beyond the top, is untouched and so zero.
    touched_end: usize,
}

impl Space {
    pub fn new(start: usize) -> Space {
        Space { start, top: start, touched_end: start }
    }

    pub fn used(&self) -> Range<usize> {
        self.start..self.top
    }

    /// How many bytes at the top may not be zero.
    pub fn touched_room(&self) -> usize {
        self.touched_end.saturating_sub(self.top).max(OVERRUN)
    }

    /// Lowers the top, to give up the objects above it.
    pub fn truncate(&mut self, top: usize) {
        self.touched_end = self.touched_end.max(self.top + OVERRUN);
        self.top = top;
    }

    /// Gives back the unused memory beyond the first `keep` bytes, and returns its range.
    pub fn trim(&mut self, keep: usize, mapping: &Mapping) -> Range<usize> {
        let kept_end = self.top.max(self.start + keep.max(1)).next_multiple_of(HUGE_PAGE);
        if kept_end + OVERRUN >= self.touched_end {
            return kept_end..kept_end;
        }
        let released = kept_end..std::mem::replace(&mut self.touched_end, kept_end).next_multiple_of(HUGE_PAGE);
        // SAFETY: this lies above the top.
        unsafe { mapping.release(released.clone()) };
        released
    }
}
