//! Survives an access to a page of a mapped file that the file no longer reaches.
//!
//! Such an access can be any instruction, and most cannot throw. So a blank page stands in while the instruction
//! finishes, and the thread's next stack check throws `InternalError` and puts the file's page back. `MappedByteBuffer`
//! allows the error to come "at some later time", and HotSpot delays it too.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::activity;
use crate::lock;

/// More than the instructions that run at one time can touch. The oldest goes back to make room.
const MOST_STAND_INS: usize = 64;

struct StandIns {
    /// The address of each blank page, and where the file's page waits.
    pages: [Option<(usize, usize)>; MOST_STAND_INS],
    next: usize,
}

/// No code that holds this can fault, so the handler may take it.
static STAND_INS: Mutex<StandIns> = Mutex::new(StandIns { pages: [None; MOST_STAND_INS], next: 0 });

thread_local! {
    static HAS_FAULTED: Cell<bool> = const { Cell::new(false) };
}

fn page_size() -> usize {
    // SAFETY: no preconditions.
    unsafe { libc::getauxval(libc::AT_PAGESZ) as usize }
}

/// Called by the handler of `SIGBUS`. Returns whether the instruction can be run again.
pub fn survive(address: usize) -> bool {
    let Some(thread) = activity::current().filter(|thread| thread.in_java.load(Relaxed)) else { return false };
    let page = address & !(page_size() - 1);
    let StandIns { pages, next } = &mut *lock(&STAND_INS);
    // Another thread may have faulted on the same page.
    if !pages.iter().flatten().any(|stand_in| stand_in.0 == page) {
        let Some(aside) = replace_with_blank(page) else { return false };
        pages[*next].replace((page, aside)).into_iter().for_each(put_back);
        *next = (*next + 1) % MOST_STAND_INS;
    }
    HAS_FAULTED.set(true);
    thread.fail_next_stack_check();
    true
}

/// Gives the address of a second mapping of what was there.
fn replace_with_blank(page: usize) -> Option<usize> {
    let (page, size, anywhere) = (page as *mut c_void, page_size(), std::ptr::null_mut::<c_void>());
    let succeeded = |address: *mut c_void| (address != libc::MAP_FAILED).then_some(address as usize);
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the page holds nothing, and stays mapped throughout. An old size of 0 copies a shared mapping, and
    // `MREMAP_DONTUNMAP` a private one.
    unsafe {
        let aside = succeeded(libc::mremap(page, 0, size, libc::MREMAP_MAYMOVE)).or_else(|| {
            succeeded(libc::mremap(page, size, size, libc::MREMAP_MAYMOVE | libc::MREMAP_DONTUNMAP, anywhere))
        })?;
        succeeded(libc::mmap(page, size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0)).and(Some(aside))
    }
}

fn put_back((page, aside): (usize, usize)) {
    let (flags, size) = (libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, page_size());
    // SAFETY: both pages are ours, since no file is unmapped while a blank page stands in.
    unsafe { libc::mremap(aside as *mut c_void, size, size, flags, page) };
}

/// Must come before a file is unmapped. It is harmless at any time: an access that still needs its page faults again.
pub fn put_all_back() {
    lock(&STAND_INS).pages.iter_mut().filter_map(Option::take).for_each(put_back);
}

/// Whether this thread's stack check has failed because of such an access.
pub fn take_fault() -> bool {
    HAS_FAULTED.take().then(put_all_back).is_some()
}
