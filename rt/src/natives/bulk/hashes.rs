//! The hash of strings and arrays: a polynomial in 31, computed in independent lanes.

use super::items;
use crate::arch::with_wide_vectors;
use crate::natives::natives;
use crate::object::Object;

const LANES: usize = 32;

/// The weight of each element of a block in the block's hash.
const WEIGHTS: [i32; LANES] = {
    let (mut weights, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        weights[lane] = 31i32.wrapping_pow((LANES - 1 - lane) as u32);
        lane += 1;
    }
    weights
};

#[inline(always)]
fn polynomial<T: Copy + Into<i32>>(elements: &[T], initial: i32) -> i32 {
    let (blocks, rest) = elements.as_chunks::<LANES>();
    let mut lanes = [0; LANES];
    lanes[LANES - 1] = initial;
    for block in blocks {
        for (lane, &element) in lanes.iter_mut().zip(block) {
            *lane = lane.wrapping_mul(const { 31i32.wrapping_pow(LANES as u32) }).wrapping_add(element.into());
        }
    }
    let hash = lanes.iter().zip(WEIGHTS).fold(0i32, |sum, (lane, weight)| sum.wrapping_add(lane.wrapping_mul(weight)));
    let weights = &WEIGHTS[LANES - 1 - rest.len()..];
    let terms = rest.iter().zip(&weights[1..]).map(|(&element, weight)| weight.wrapping_mul(element.into()));
    terms.fold(hash.wrapping_mul(weights[0]), i32::wrapping_add)
}

/// # Safety
/// `count` elements must lie there.
unsafe fn hash_of<T: Copy + Into<i32>>(array: Object, from: usize, count: u32, initial: i32) -> i32 {
    // SAFETY: the caller's promise.
    let elements = unsafe { items::<T>(Some(array), from, count) };
    with_wide_vectors(
        #[inline(always)]
        move || polynomial(elements, initial),
    )
}

natives! {
    /// The type is the operand of `newarray`, and that of `boolean` stands for bytes without a sign.
    leaf "javaot/bulk/Spans.hashPiece(Ljava/lang/Object;JIII)I"
    fn hash(array: Object, from: usize, count: u32, initial: i32, element_type: i32) -> i32 {
        let hash_of = match element_type {
            4 => hash_of::<u8>,
            5 => hash_of::<u16>,
            8 => hash_of::<i8>,
            9 => hash_of::<i16>,
            _ => hash_of::<i32>,
        };
        // SAFETY: the shim has checked the range.
        unsafe { hash_of(array, from, count, initial) }
    }
}
