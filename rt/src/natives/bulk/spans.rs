//! Comparing, searching, filling and recoding runs of elements.
//!
//! Each operation is a [`Step`] over a block of a constant size, which LLVM turns into vector instructions. A last block
//! overlaps the one before, so that no loop over single elements remains unless a block fails.

use super::address;
use crate::arch::with_wide_vectors;
use crate::natives::natives;
use crate::object::Object;

trait Step: Copy {
    /// Deals with the `N` elements from `at` if it can deal with them all. Doing that twice must do no harm.
    ///
    /// # Safety
    /// They must lie within the run.
    unsafe fn take<const N: usize>(self, at: usize) -> bool;
}

/// # Safety
/// `N` items must lie there.
#[inline(always)]
unsafe fn block<T, const N: usize>(start: *const T, at: usize) -> [T; N] {
    // SAFETY: the caller's promise.
    unsafe { start.add(at).cast::<[T; N]>().read_unaligned() }
}

/// How far whole blocks get.
///
/// # Safety
/// The run must have `count` elements, which is at least `N`.
#[inline(always)]
unsafe fn in_blocks<const N: usize>(step: impl Step, count: usize) -> usize {
    let mut at = 0;
    // SAFETY: no block ends after `count`.
    unsafe {
        while at < count - N {
            if !step.take::<N>(at) {
                return at;
            }
            at += N;
        }
        if step.take::<N>(count - N) { count } else { at }
    }
}

/// How many leading elements the step deals with.
///
/// # Safety
/// The run must have `count` elements.
#[inline(always)]
unsafe fn prefix(step: impl Step, count: u32) -> u32 {
    let count = count as usize;
    // SAFETY: no block ends after `count`.
    unsafe {
        let mut done = match count {
            0..4 => 0,
            4..8 => in_blocks::<4>(step, count),
            8..16 => in_blocks::<8>(step, count),
            16..128 => in_blocks::<16>(step, count),
            _ => with_wide_vectors(
                #[inline(always)]
                move || in_blocks::<64>(step, count),
            ),
        };
        while count - done >= 8 && step.take::<8>(done) {
            done += 8;
        }
        while done < count && step.take::<1>(done) {
            done += 1;
        }
        done as u32
    }
}

/// Declares a step by its fields, and by what it does with the block at an index.
macro_rules! step {
    ($name:ident $(<$element:ident>)? { $($field:ident: $type:ty),* } |$at:ident| $body:block) => {
        #[derive(Clone, Copy)]
        struct $name $(<$element>)? { $($field: $type),* }

        impl $(<$element: Copy + Eq>)? Step for $name $(<$element>)? {
            #[inline(always)]
            unsafe fn take<const N: usize>(self, $at: usize) -> bool {
                let $name { $($field),* } = self;
                // SAFETY: the caller promises that the block lies within the run.
                unsafe { $body }
            }
        }
    };
}

/// Unlike `all`, it has no branch.
#[inline(always)]
fn every<const N: usize>(holds: impl Fn(usize) -> bool) -> bool {
    (0..N).fold(true, |all, index| all & holds(index))
}

step!(Equal { left: *const u8, right: *const u8 } |at| {
    let (left, right) = (block::<_, N>(left, at), block::<_, N>(right, at));
    every::<N>(|index| left[index] == right[index])
});

step!(Positive { bytes: *const i8 } |at| {
    let bytes = block::<_, N>(bytes, at);
    every::<N>(|index| bytes[index] >= 0)
});

step!(NoPair<T> { starts: *const T, ends: *const T, first: T, last: T } |at| {
    let (starts, ends) = (block::<_, N>(starts, at), block::<_, N>(ends, at));
    every::<N>(|index| (starts[index] != first) | (ends[index] != last))
});

step!(Widen { source: *const u8, target: *mut u16 } |at| {
    let bytes = block::<_, N>(source, at);
    target.add(at).cast::<[u16; N]>().write_unaligned(std::array::from_fn(|index| bytes[index].into()));
    true
});

step!(Narrow { source: *const u16, target: *mut u8, greatest: u16 } |at| {
    let chars = block::<_, N>(source, at);
    let fits = chars.iter().fold(0, |bits, &char| bits | char) <= greatest;
    if fits {
        target.add(at).cast::<[u8; N]>().write_unaligned(std::array::from_fn(|index| chars[index] as u8));
    }
    fits
});

/// # Safety
/// `count + distance` elements must lie at `start`.
#[inline(always)]
unsafe fn skip_to_pair<T: Copy + Eq>(start: *mut u8, count: u32, distance: u32, first: T, last: T) -> u32 {
    let starts = start.cast::<T>();
    // SAFETY: the caller's promise.
    unsafe { prefix(NoPair { starts, ends: starts.add(distance as usize), first, last }, count) }
}

natives! {
    leaf "javaot/bulk/Spans.equalBytes(Ljava/lang/Object;JLjava/lang/Object;JI)I"
    fn equal_bytes(left: Option<Object>, from: usize, right: Option<Object>, to: usize, count: u32) -> u32 {
        // SAFETY: the shim has checked the ranges.
        unsafe { prefix(Equal { left: address(left, from), right: address(right, to) }, count) }
    }

    leaf "javaot/bulk/Spans.positiveBytes([BJI)I" fn positive_bytes(bytes: Object, from: usize, count: u32) -> u32 {
        // SAFETY: the shim has checked the range.
        unsafe { prefix(Positive { bytes: address(Some(bytes), from).cast() }, count) }
    }

    leaf "javaot/bulk/Spans.otherBytes([BJII)I"
    fn other_bytes(bytes: Object, from: usize, count: u32, wanted: i32) -> u32 {
        let start = address(Some(bytes), from);
        // SAFETY: the shim has checked the range.
        let found = unsafe { libc::memchr(start.cast(), wanted, count as usize) };
        if found.is_null() { count } else { (found.addr() - start.addr()) as u32 }
    }

    leaf "javaot/bulk/Spans.otherPairs([BJIIIII)I"
    fn other_pairs(text: Object, from: usize, count: u32, distance: u32, first: u32, last: u32, shift: u32) -> u32 {
        let start = address(Some(text), from);
        // SAFETY: the shim has checked the range.
        unsafe {
            match shift {
                0 => skip_to_pair(start, count, distance, first as u8, last as u8),
                _ => skip_to_pair(start, count, distance, first as u16, last as u16),
            }
        }
    }

    leaf "javaot/bulk/Spans.widenPiece([BJLjava/lang/Object;JI)I"
    fn widen(source: Object, from: usize, target: Object, to: usize, count: u32) -> u32 {
        // SAFETY: the shim has checked the ranges.
        unsafe { prefix(Widen { source: address(Some(source), from), target: address(Some(target), to).cast() }, count) }
    }

    leaf "javaot/bulk/Spans.narrowPiece(Ljava/lang/Object;J[BJII)I"
    fn narrow(source: Object, from: usize, target: Object, to: usize, count: u32, greatest: u32) -> u32 {
        let (source, target) = (address(Some(source), from).cast(), address(Some(target), to));
        // SAFETY: the shim has checked the ranges.
        unsafe { prefix(Narrow { source, target, greatest: greatest as u16 }, count) }
    }

    /// Repeats the pattern over at least 8 bytes. Their number is a multiple of its period.
    leaf "javaot/bulk/Spans.fillBytes(Ljava/lang/Object;JIJ)V"
    fn fill_bytes(array: Object, from: usize, size: u32, pattern: u64) {
        let (start, size) = (address(Some(array), from), size as usize);
        // SAFETY: the shim has checked the range.
        unsafe {
            if pattern == pattern.rotate_left(8) {
                return start.write_bytes(pattern as u8, size);
            }
            with_wide_vectors(
                #[inline(always)]
                move || (0..size / 8).for_each(|index| start.cast::<u64>().add(index).write_unaligned(pattern)),
            );
            start.add(size - 8).cast::<u64>().write_unaligned(pattern);
        }
    }
}
