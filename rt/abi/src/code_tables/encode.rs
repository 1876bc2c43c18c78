//! Writes the code tables. The output depends only on the order of the calls made.

use rustc_hash::FxHashMap;

use super::{BLOCK_SIZE, Frame, HAS_HANDLER, HEADER_WORDS, METHOD_WORDS, Method, SLOT_SIZE, Site};
use crate::klass::encode_text;

/// A [`Site`] whose stack map and frames are in the pool.
struct Record {
    return_address: u32,
    stack_map: u32,
    innermost: u32,
    /// 0 for none.
    handler: u32,
    frame_size: u32,
}

pub struct Encoder {
    sites: Vec<Record>,
    pool: Vec<u8>,
    pooled_bytes: FxHashMap<Vec<u8>, u32>,
    /// Keyed by a frame and the offset of its caller. Only the sites of one compiled method can share frames.
    pooled_frames: FxHashMap<(Frame, u32), u32>,
    compiled_method: Option<u32>,
    methods: Vec<[u32; METHOD_WORDS]>,
}

impl Default for Encoder {
    fn default() -> Self {
        let mut encoder = Encoder {
            sites: Vec::new(),
            pool: Vec::new(),
            pooled_bytes: FxHashMap::default(),
            pooled_frames: FxHashMap::default(),
            compiled_method: None,
            methods: Vec::new(),
        };
        // The empty stack map is the commonest, and takes the offset that no frame may have.
        encoder.pool_stack_map(0, &[]);
        encoder
    }
}

impl Encoder {
    /// Returns the number by which frames name the method. Numbers count up from 0.
    pub fn add_method(&mut self, method: Method) -> u32 {
        let [name, descriptor] = [method.name, method.descriptor].map(|text| self.pool_bytes(encode_text(text)));
        self.methods.push([method.holder, name, descriptor, method.flags]);
        self.methods.len() as u32 - 1
    }

    /// Sites may come in any order. The tables are smallest if those of a method come together.
    pub fn add_site(&mut self, site: &Site) {
        let compiled_method = site.frames.last().map(|frame| frame.method);
        if std::mem::replace(&mut self.compiled_method, compiled_method) != compiled_method {
            self.pooled_frames = FxHashMap::default();
        }
        let Site { return_address, frame_size, .. } = *site;
        let stack_map = self.pool_stack_map(frame_size, site.references);
        let innermost = site.frames.iter().rev().fold(0, |caller, &frame| self.pool_frame(frame, caller));
        self.sites.push(Record {
            return_address,
            stack_map,
            innermost,
            handler: site.handler.unwrap_or(0),
            frame_size,
        });
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.sites.sort_by_key(|site| site.return_address);
        let first_block = self.sites.first().map_or(0, |site| site.return_address / BLOCK_SIZE);
        let (mut index, mut records) = (Vec::new(), Vec::new());
        for block in
            self.sites.chunk_by(|one, next| one.return_address / BLOCK_SIZE == next.return_address / BLOCK_SIZE)
        {
            index.resize((block[0].return_address / BLOCK_SIZE - first_block) as usize + 1, records.len() as u32);
            let mut innermost = 0;
            for site in block {
                records
                    .push((site.return_address % BLOCK_SIZE) as u8 | if site.handler == 0 { 0 } else { HAS_HANDLER });
                push_numbers(&mut records, &[site.stack_map, distance(innermost, site.innermost)]);
                innermost = site.innermost;
                if site.handler != 0 {
                    push_numbers(
                        &mut records,
                        &[distance(site.return_address, site.handler), site.frame_size / SLOT_SIZE],
                    );
                }
            }
        }
        let blocks = index.len();
        index.push(records.len() as u32);

        let sites = 4 * (HEADER_WORDS + index.len());
        let pool = sites + records.len();
        let header: [usize; HEADER_WORDS] =
            [(first_block * BLOCK_SIZE) as usize, blocks, sites, pool, pool + self.pool.len()];
        let words = header.into_iter().map(|word| word as u32).chain(index).flat_map(u32::to_le_bytes);
        let methods = self.methods.into_iter().flatten().flat_map(u32::to_le_bytes);
        [words.collect(), records, self.pool, methods.collect()].concat()
    }

    fn pool_stack_map(&mut self, frame_size: u32, references: &[u32]) -> u32 {
        let mut bitmap = Vec::new();
        for &offset in references {
            assert!(offset < frame_size && (frame_size - offset).is_multiple_of(SLOT_SIZE), "misplaced reference slot");
            let bit = ((frame_size - offset) / SLOT_SIZE - 1) as usize;
            bitmap.resize(bitmap.len().max(bit / 8 + 1), 0);
            bitmap[bit / 8] |= 1 << (bit % 8);
        }
        let mut item = Vec::new();
        push_numbers(&mut item, &[bitmap.len() as u32]);
        item.extend(bitmap);
        self.pool_bytes(item)
    }

    fn pool_bytes(&mut self, item: Vec<u8>) -> u32 {
        *self.pooled_bytes.entry(item).or_insert_with_key(|item| {
            self.pool.extend_from_slice(item);
            (self.pool.len() - item.len()) as u32
        })
    }

    fn pool_frame(&mut self, frame: Frame, caller: u32) -> u32 {
        *self.pooled_frames.entry((frame, caller)).or_insert_with(|| {
            let offset = self.pool.len() as u32;
            let back = if caller == 0 { 0 } else { offset - caller };
            push_numbers(&mut self.pool, &[frame.method, frame.line, frame.bytecode_index, back]);
            offset
        })
    }
}

/// Signed, with the sign in the lowest bit.
fn distance(from: u32, to: u32) -> u32 {
    let distance = to.wrapping_sub(from) as i32;
    (distance << 1 ^ distance >> 31) as u32
}

pub fn push_numbers(bytes: &mut Vec<u8>, numbers: &[u32]) {
    for &(mut number) in numbers {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
}
