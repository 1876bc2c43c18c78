//! Where a scavenge puts its copies. A lone thread fills a space directly; several take buffers from it.
//!
//! Buffers start at a card and end in some slack, so that no two threads write the same word of memory or of the slot
//! map. What they leave unused is a hole, which does no harm since nothing walks a space.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cards::CARD_SIZE;

const BUFFER_SIZE: usize = 32 << 10;
/// Covers the overrun of a copy, and that of an update of the slot map.
const SLACK: usize = super::slot_map::BYTES_PER_MAP_WORD;

/// The part of a space that no buffer has taken.
pub struct Frontier {
    top: AtomicUsize,
    end: usize,
}

impl Frontier {
    pub fn new(end: usize) -> Frontier {
        Frontier { top: AtomicUsize::new(end), end }
    }

    /// The buffer that a lone thread uses: everything from `start` on.
    pub fn whole(&self, start: usize) -> CopyBuffer {
        CopyBuffer { top: start, end: self.end.max(start) }
    }

    /// Takes back the unused part of that buffer, when other threads are about to need some.
    pub fn share(&self, whole: &mut CopyBuffer) {
        if whole.end >= self.end {
            let start = (whole.top + SLACK).next_multiple_of(CARD_SIZE);
            self.top.store(start, Relaxed);
            whole.end = whole.top;
        }
    }

    fn take(&self, size: usize) -> Option<CopyBuffer> {
        let size = (size + SLACK).next_multiple_of(CARD_SIZE);
        let advance = |top| Some(top + size).filter(|&end| end <= self.end);
        #[allow(deprecated, reason = "Rust 1.94 lacks `try_update`")]
        let top = self.top.fetch_update(Relaxed, Relaxed, advance).ok()?;
        Some(CopyBuffer { top, end: top + size - SLACK })
    }

    /// The space's new top, given the collecting thread's buffer.
    pub fn top(&self, buffer: &CopyBuffer) -> usize {
        if buffer.end >= self.end { buffer.top } else { self.top.load(Relaxed) }
    }
}

#[derive(Default)]
pub struct CopyBuffer {
    top: usize,
    end: usize,
}

impl CopyBuffer {
    #[inline(always)]
    pub fn take(&mut self, size: usize) -> Option<usize> {
        let address = self.top;
        (address + size <= self.end).then(|| {
            self.top += size;
            address
        })
    }

    /// For an object that does not fit. A large one gets a buffer of its own, so that little of this one is lost.
    pub fn take_beyond(&mut self, size: usize, frontier: &Frontier) -> Option<usize> {
        if size > BUFFER_SIZE / 16 {
            return frontier.take(size)?.take(size);
        }
        *self = frontier.take(BUFFER_SIZE - SLACK)?;
        self.take(size)
    }

    /// Takes a copy back, if it is the last in this buffer.
    pub fn give_back(&mut self, address: usize, size: usize) {
        if address + size == self.top {
            self.top = address;
        }
    }
}
