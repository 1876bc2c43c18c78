//! `Unsafe`'s operations on blocks of memory. Their callers answer for the addresses, as they do under HotSpot.

use super::natives;
use crate::object::Object;

/// An offset into an object, or an address if there is none.
pub(super) fn address(base: Option<Object>, offset: usize) -> *mut u8 {
    base.map_or(0, Object::address).wrapping_add(offset) as *mut u8
}

/// # Safety
/// `start` must be valid for `size` bytes.
unsafe fn reverse_each<const N: usize>(start: *mut u8, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts_mut(start.cast::<[u8; N]>(), size / N) }
        .iter_mut()
        .for_each(|item| item.reverse());
}

natives! {
    leaf "jdk/internal/misc/Unsafe.allocateMemory0(J)J" fn allocate(_unsafe: Object, size: usize) -> *mut libc::c_void {
        // SAFETY: no preconditions.
        unsafe { libc::malloc(size) }
    }

    leaf "jdk/internal/misc/Unsafe.reallocateMemory0(JJ)J"
    fn reallocate(_unsafe: Object, block: *mut libc::c_void, size: usize) -> *mut libc::c_void {
        // SAFETY: the caller answers for the block.
        unsafe { libc::realloc(block, size) }
    }

    leaf "jdk/internal/misc/Unsafe.freeMemory0(J)V" fn free(_unsafe: Object, block: *mut libc::c_void) {
        // SAFETY: the caller answers for the block.
        unsafe { libc::free(block) }
    }

    leaf "jdk/internal/misc/Unsafe.setMemory0(Ljava/lang/Object;JJB)V"
    fn set(_unsafe: Object, base: Option<Object>, offset: usize, size: usize, value: i32) {
        // SAFETY: the caller answers for the range.
        unsafe { address(base, offset).write_bytes(value as u8, size) }
    }

    leaf "jdk/internal/misc/Unsafe.copyMemory0(Ljava/lang/Object;JLjava/lang/Object;JJ)V"
    fn copy(_unsafe: Object, source: Option<Object>, from: usize, target: Option<Object>, to: usize, size: usize) {
        // SAFETY: the caller answers for the ranges.
        unsafe { address(target, to).copy_from(address(source, from), size) }
    }

    leaf "jdk/internal/misc/Unsafe.copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V"
    fn copy_swapped(
        this: Object, source: Option<Object>, from: usize, target: Option<Object>, to: usize, size: usize, item_size: usize,
    ) {
        copy(this, source, from, target, to, size);
        let reverse = match item_size {
            2 => reverse_each::<2>,
            4 => reverse_each::<4>,
            _ => reverse_each::<8>,
        };
        // SAFETY: the caller answers for the range.
        unsafe { reverse(address(target, to), size) }
    }
}
