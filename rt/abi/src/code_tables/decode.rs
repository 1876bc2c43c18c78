//! Reads the code tables in place, without allocating.

use super::{BLOCK_SIZE, Frame, HAS_HANDLER, HEADER_WORDS, METHOD_WORDS, Method, SLOT_SIZE};

#[derive(Clone, Copy)]
pub struct CodeTables<'a> {
    code_start: usize,
    blocks: usize,
    index: &'a [u8],
    sites: &'a [u8],
    pool: &'a [u8],
    methods: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub address: u32,
    /// The handler expects SP to be this far below FP.
    pub frame_size: u32,
}

/// A decoded [`super::Site`].
#[derive(Clone, Copy)]
pub struct SiteEntry<'a> {
    pub handler: Option<Handler>,
    pool: &'a [u8],
    stack_map: u32,
    innermost: u32,
}

/// The source frames of a site, innermost first.
#[derive(Clone)]
pub struct Frames<'a> {
    pool: &'a [u8],
    next: u32,
}

impl<'a> CodeTables<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        let [code_start, blocks, sites, pool, methods] = words::<HEADER_WORDS>(bytes, 0).map(|word| word as usize);
        let [index, sites, pool, methods] = [4 * HEADER_WORDS, sites, pool, methods].map(|offset| &bytes[offset..]);
        CodeTables { code_start, blocks, index, sites, pool, methods }
    }

    /// The site with this return address, if it is one in Java code.
    #[inline]
    pub fn site(&self, return_address: usize) -> Option<SiteEntry<'a>> {
        let block = return_address.wrapping_sub(self.code_start) / BLOCK_SIZE as usize;
        if block >= self.blocks {
            return None;
        }
        let [start, end] = words(self.index, block);
        let mut rest = &self.sites[start as usize..end as usize];
        let mut innermost = 0;
        while let Some(&first) = rest.split_off_first() {
            let [stack_map, to_innermost] = take_numbers(&mut rest);
            innermost = advance(innermost, to_innermost);
            let handler = (first & HAS_HANDLER != 0).then(|| take_numbers(&mut rest));
            if u32::from(first & !HAS_HANDLER) == return_address as u32 % BLOCK_SIZE {
                let handler = handler.map(|[distance, slots]| Handler {
                    address: advance(return_address as u32, distance),
                    frame_size: slots * SLOT_SIZE,
                });
                return Some(SiteEntry { handler, pool: self.pool, stack_map, innermost });
            }
        }
        None
    }

    #[inline]
    pub fn method(&self, number: u32) -> Method<'a> {
        let [holder, name, descriptor, flags] = words::<METHOD_WORDS>(self.methods, METHOD_WORDS * number as usize);
        Method { holder, name: self.text(name), descriptor: self.text(descriptor), flags }
    }

    #[inline]
    fn text(&self, offset: u32) -> &'a [u8] {
        let text = &self.pool[offset as usize..];
        &text[2..][..u16::from_le_bytes([text[0], text[1]]).into()]
    }
}

impl<'a> SiteEntry<'a> {
    /// Gives each reference slot's distance below FP.
    #[inline]
    pub fn for_each_reference(&self, mut visit: impl FnMut(usize)) {
        let mut rest = &self.pool[self.stack_map as usize..];
        let [length] = take_numbers(&mut rest);
        for (index, &(mut bits)) in rest[..length as usize].iter().enumerate() {
            while bits != 0 {
                visit((8 * index + bits.trailing_zeros() as usize + 1) * SLOT_SIZE as usize);
                bits &= bits - 1;
            }
        }
    }

    #[inline]
    pub fn frames(&self) -> Frames<'a> {
        Frames { pool: self.pool, next: self.innermost }
    }
}

impl Iterator for Frames<'_> {
    type Item = Frame;

    #[inline]
    fn next(&mut self) -> Option<Frame> {
        if self.next == 0 {
            return None;
        }
        let [method, line, bytecode_index, back] = take_numbers(&mut &self.pool[self.next as usize..]);
        self.next = if back == 0 { 0 } else { self.next - back };
        Some(Frame { method, line, bytecode_index })
    }
}

/// The distance has its sign in its lowest bit.
#[inline]
fn advance(from: u32, distance: u32) -> u32 {
    from.wrapping_add(distance >> 1 ^ (distance & 1).wrapping_neg())
}

#[inline]
fn words<const N: usize>(bytes: &[u8], first: usize) -> [u32; N] {
    let (words, _) = bytes[4 * first..][..4 * N].as_chunks();
    std::array::from_fn(|index| u32::from_le_bytes(words[index]))
}

#[inline]
pub fn take_numbers<const N: usize>(bytes: &mut &[u8]) -> [u32; N] {
    std::array::from_fn(|_| {
        let (mut number, mut shift) = (0, 0);
        while let Some(&byte) = bytes.split_off_first() {
            number |= u32::from(byte & 0x7F) << shift;
            shift += 7;
            if byte < 0x80 {
                break;
            }
        }
        number
    })
}
