//! Anonymous memory, which costs nothing until it is touched and then reads as zero.

use std::ops::Range;

/// A multiple of every page size in use.
pub const PAGE_ALIGNMENT: usize = 64 << 10;

pub struct Mapping(Range<usize>);

impl Mapping {
    pub fn anywhere(size: usize) -> Option<Mapping> {
        Mapping::new(0, size, 0)
    }

    /// Fails if any of the range is in use.
    pub fn at(range: Range<usize>) -> Option<Mapping> {
        // Old kernels and emulators take the address as a mere hint.
        Mapping::new(range.start, range.len(), libc::MAP_FIXED_NOREPLACE).filter(|mapping| mapping.0 == range)
    }

    fn new(address: usize, size: usize, flags: i32) -> Option<Mapping> {
        let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: no existing mapping is replaced.
        let start = unsafe { libc::mmap(address as *mut _, size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        (start != libc::MAP_FAILED).then(|| Mapping(start as usize..start as usize + size))
    }

    pub fn range(&self) -> Range<usize> {
        self.0.clone()
    }

    /// Asks for huge pages in part of the mapping.
    pub fn prefer_huge_pages(&self, part: Range<usize>) {
        // SAFETY: the advice does not change the contents.
        unsafe { self.advise(part, libc::MADV_HUGEPAGE) }
    }

    /// Backs a page-aligned part with memory at once, which is cheaper than a fault for each page. Old kernels decline.
    pub fn populate(&self, part: Range<usize>) {
        // SAFETY: the advice does not change the contents.
        unsafe { self.advise(part, libc::MADV_POPULATE_WRITE) }
    }

    /// Gives a page-aligned part back to the system. It reads as zero afterwards.
    ///
    /// # Safety
    /// Nothing in use may lie there.
    pub unsafe fn release(&self, part: Range<usize>) {
        // SAFETY: the caller's promise.
        unsafe { self.advise(part, libc::MADV_DONTNEED) }
    }

    unsafe fn advise(&self, part: Range<usize>, advice: i32) {
        if !part.is_empty() {
            assert!(self.0.start <= part.start && part.end <= self.0.end);
            // SAFETY: the range is ours, and the caller answers for the advice.
            unsafe { libc::madvise(part.start as *mut _, part.len(), advice) };
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range is ours.
        unsafe { libc::munmap(self.0.start as *mut _, self.0.len()) };
    }
}
