//! The inner loops of `BigInteger`, on 64-bit limbs: a quarter of the multiplications that its 32-bit words take.
//!
//! Its magnitudes have the most significant word first, and limbs here the least. Products are summed column by
//! column, which keeps the carries in registers.

use crate::natives::natives;
use crate::object::Object;

/// The sum of a column, with what the columns before it have carried.
#[derive(Clone, Copy, Default)]
struct Sum {
    low: u128,
    high: u64,
}

impl Sum {
    #[inline(always)]
    fn add(&mut self, term: u128) {
        let carry;
        (self.low, carry) = self.low.overflowing_add(term);
        self.high += u64::from(carry);
    }

    /// Adds the product of each limb of `rising` with the one that is as far from the end of `falling`.
    #[inline(always)]
    fn add_products(&mut self, rising: &[u64], falling: &[u64]) {
        rising.iter().zip(falling.iter().rev()).for_each(|(&x, &y)| self.add(u128::from(x) * u128::from(y)));
    }

    /// Adds a column of `x * y`.
    #[inline(always)]
    fn add_column(&mut self, x: &[u64], y: &[u64], column: usize) {
        let start = (column + 1).saturating_sub(y.len());
        if !std::ptr::eq(x, y) {
            return self.add_products(&x[start..], &y[..=column - start]);
        }
        // In a square, each product but the middle one occurs twice.
        let mut half = Sum::default();
        half.add_products(&x[start..column.div_ceil(2)], &x[..=column - start]);
        self.add(half.low << 1);
        self.high += half.high << 1 | (half.low >> 127) as u64;
        if column.is_multiple_of(2) {
            self.add(u128::from(x[column / 2]).pow(2));
        }
    }

    /// Takes the column's limb, and leaves the carry.
    #[inline(always)]
    fn next_limb(&mut self) -> u64 {
        let limb = self.low as u64;
        *self = Sum { low: self.low >> 64 | u128::from(self.high) << 64, high: 0 };
        limb
    }
}

/// # Safety
/// It must be an `int[]`.
unsafe fn words<'a>(array: Object, count: u32) -> &'a mut [u32] {
    // SAFETY: the caller's promise.
    unsafe { &mut array.elements()[..count as usize] }
}

/// Converts a magnitude into the front of `room`, and leaves the rest there.
fn load<'a>(words: &[u32], room: &mut &'a mut [u64]) -> &'a [u64] {
    let limbs = room.split_off_mut(..words.len().div_ceil(2)).expect("there is room for each operand");
    let (odd, pairs) = words.as_rchunks::<2>();
    let values = pairs.iter().rev().map(|&[high, low]| u64::from(high) << 32 | u64::from(low));
    limbs.iter_mut().zip(values).for_each(|(limb, value)| *limb = value);
    if let [word] = *odd {
        limbs[pairs.len()] = word.into();
    }
    limbs
}

fn store(limbs: &[u64], words: &mut [u32]) {
    let (odd, pairs) = words.as_rchunks_mut::<2>();
    pairs.iter_mut().rev().zip(limbs).for_each(|(pair, &limb)| *pair = [(limb >> 32) as u32, limb as u32]);
    if let [word] = odd {
        *word = limbs[pairs.len()] as u32;
    }
}

fn with_room(limbs: usize, work: impl FnOnce(&mut [u64])) {
    const ON_STACK: usize = 72;
    if limbs <= ON_STACK { work(&mut [0; ON_STACK][..limbs]) } else { work(&mut vec![0; limbs]) }
}

fn multiply(x: &[u64], y: &[u64], product: &mut [u64]) {
    let (mut sum, last) = (Sum::default(), x.len() + y.len() - 1);
    for (column, limb) in product[..last].iter_mut().enumerate() {
        sum.add_column(x, y, column);
        *limb = sum.next_limb();
    }
    product[last] = sum.next_limb();
}

/// `x * y / 2^(64 * limbs)` modulo an odd number, given the negated inverse of its lowest limb. The factors of the
/// modulus that clear the lower columns wait in `result` until the upper columns take their places.
fn montgomery(x: &[u64], y: &[u64], modulus: &[u64], inverse: u64, result: &mut [u64]) {
    let (mut sum, limbs) = (Sum::default(), modulus.len());
    for column in 0..limbs {
        sum.add_column(x, y, column);
        sum.add_products(&result[..column], &modulus[..=column]);
        result[column] = (sum.low as u64).wrapping_mul(inverse);
        sum.add(u128::from(result[column]) * u128::from(modulus[0]));
        sum.next_limb();
    }
    for index in 0..limbs - 1 {
        sum.add_column(x, y, limbs + index);
        sum.add_products(&result[index + 1..], modulus);
        result[index] = sum.next_limb();
    }
    result[limbs - 1] = sum.next_limb();
    let mut excess = sum.next_limb();
    while excess != 0 || result.iter().rev().ge(modulus.iter().rev()) {
        let mut borrow = false;
        for (limb, &other) in result.iter_mut().zip(modulus) {
            (*limb, borrow) = limb.borrowing_sub(other, borrow);
        }
        excess -= u64::from(borrow);
    }
}

natives! {
    leaf "javaot/bulk/Magnitudes.multiply([II[II[I)V"
    fn multiply_words(x: Object, x_count: u32, y: Object, y_count: u32, product: Object) {
        // SAFETY: they are `int[]`s, and each is done with before the next is taken.
        with_room(2 * (x_count.div_ceil(2) + y_count.div_ceil(2)) as usize, |mut room| unsafe {
            let left = load(words(x, x_count), &mut room);
            let right = if (x, x_count) == (y, y_count) { left } else { load(words(y, y_count), &mut room) };
            multiply(left, right, room);
            store(room, words(product, x_count + y_count));
        });
    }

    /// The count is even.
    leaf "javaot/bulk/Magnitudes.montgomery([I[I[IIJ[I)V"
    fn montgomery_words(x: Object, y: Object, modulus: Object, count: u32, inverse: u64, product: Object) {
        // SAFETY: as above.
        with_room(2 * count as usize, |mut room| unsafe {
            let (left, modulus) = (load(words(x, count), &mut room), load(words(modulus, count), &mut room));
            let right = if x == y { left } else { load(words(y, count), &mut room) };
            montgomery(left, right, modulus, inverse, &mut room[..modulus.len()]);
            store(room, words(product, count));
        });
    }

    /// Adds the first `count` words of `input`, times the factor, to those of `output` before `end`. Gives the carry.
    leaf "javaot/bulk/Magnitudes.multiplyAdd([II[III)I"
    fn multiply_add(output: Object, end: u32, input: Object, count: u32, factor: u32) -> u32 {
        // SAFETY: they are distinct `int[]`s.
        let (output, input) = unsafe { (&mut words(output, end)[(end - count) as usize..], words(input, count)) };
        let ((odd_sum, sums), (odd_term, terms)) = (output.as_rchunks_mut::<2>(), input.as_rchunks::<2>());
        let limb = |[high, low]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        let mut carry = 0;
        for (sum, &term) in sums.iter_mut().zip(terms).rev() {
            let total;
            (total, carry) = limb(term).carrying_mul_add(factor.into(), limb(*sum), carry);
            *sum = [(total >> 32) as u32, total as u32];
        }
        if let ([sum], &[term]) = (odd_sum, odd_term) {
            let total = u64::from(term) * u64::from(factor) + u64::from(*sum) + carry;
            (*sum, carry) = (total as u32, total >> 32);
        }
        carry as u32
    }
}
