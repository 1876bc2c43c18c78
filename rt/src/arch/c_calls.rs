//! What the C conventions of both architectures share.

pub const UPCALL_STUB_SIZE: usize = 16;
pub(super) const UPCALL_STUBS: usize = 256;

/// The arguments of a call: in registers for as long as those of their class last, and then in words on the stack.
pub(super) struct Arguments<const INTEGERS: usize> {
    pub integers: [u64; INTEGERS],
    pub floats: [f64; 8],
    pub stack: Vec<u64>,
}

impl<const INTEGERS: usize> Arguments<INTEGERS> {
    /// Takes whether each is floating-point, and its bits.
    pub fn place(arguments: impl Iterator<Item = (bool, u64)>) -> Self {
        let (mut integers, mut floats, mut stack) = ([0; INTEGERS], [0.0; 8], Vec::new());
        let (mut free_integers, mut free_floats) = (integers.iter_mut(), floats.iter_mut());
        for (is_float, bits) in arguments {
            let placed = match is_float {
                true => free_floats.next().map(|register| *register = f64::from_bits(bits)),
                false => free_integers.next().map(|register| *register = bits),
            };
            placed.unwrap_or_else(|| stack.push(bits));
        }
        // An even number of words keeps the stack aligned.
        stack.resize(stack.len().next_multiple_of(2), 0);
        Arguments { integers, floats, stack }
    }
}

pub fn upcall_stubs() -> usize {
    unsafe extern "C" {
        fn javaot_upcall_stubs();
    }
    javaot_upcall_stubs as *const () as usize
}
