//! The second half of a full collection: slides the live words of the old space together, and those of the nursery
//! after them, keeping their order.
//!
//! A word's new address is its block's destination plus the live words before it in the block, as in Kermany and
//! Petrank's Compressor. The slot map says which words hold references, so no object is parsed, and the space can be cut
//! into chunks anywhere. Threads take chunks in rising order. Each updates its chunk's references in place, waits until
//! the chunks that lie at its destination have left, and then moves it. A nearly full stretch at the bottom stays where
//! it is, holes and all: that is where long-lived data and large arrays settle.
//!
//! A hashed object grows by a word when it moves. It only ever moves down by at least a word, so it always fits.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::cards::CARD_SIZE;
use super::heap::{Heap, Roots, Scope};
use super::mark::{BLOCK_SIZE, Block, Marks, WORD};
use super::slot_map::{BYTES_PER_MAP_WORD, SlotMap, bits_of, each_slot};
use super::{hash, workers};
use crate::arch::count_ones;
use crate::object::{Object, Slot};
use crate::threads::spin;

/// The stretch that stays may waste one word in this many.
const TOLERATED_WASTE: usize = 24;
const CHUNK_BLOCKS: usize = 128;
const CHUNK_SIZE: usize = CHUNK_BLOCKS * BLOCK_SIZE;
/// The bytes of live data that make another thread worth waking.
const WORK_PER_HELPER: usize = 2 << 20;

const _: () = assert!(BLOCK_SIZE == CARD_SIZE && BLOCK_SIZE == 2 * BYTES_PER_MAP_WORD);

/// Returns the old space's new top.
pub fn compact(heap: &mut Heap, marks: Marks, tolerate_holes: bool, roots: &mut Roots) -> usize {
    let chunk_number = |address: usize| (address - marks.start).div_ceil(CHUNK_SIZE);
    let chunks: Vec<_> =
        heap.occupied().into_iter().flat_map(|space| chunk_number(space.start)..chunk_number(space.end)).collect();
    let old_blocks = &marks.blocks[..heap.old.used().len() / BLOCK_SIZE];
    let settled = if tolerate_holes { dense_blocks(old_blocks) / CHUNK_BLOCKS } else { 0 };
    // The old space's chunks come first, so their numbers are also their places in the list.
    let has_left: Vec<_> = (0..chunk_number(heap.old.top)).map(|_| AtomicBool::new(false)).collect();
    let plan = Plan::new(marks, &chunks[settled..], settled);
    heap.visit_roots(roots, Scope::All, &mut |object| *object = plan.forward(*object));
    heap.for_each_written_snapshot_slot(|slot| plan.update(slot));

    let (next, slots) = (AtomicUsize::new(0), heap.old_slots);
    let work = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(&chunk) = chunks.get(index)
        {
            if chunk < settled {
                plan.update_settled(chunk, slots);
            } else {
                let end = chunks.get(index + 1).map_or(plan.top, |&next| plan.target(next));
                plan.slide(chunk, plan.target(chunk)..end, slots, &has_left);
            }
        }
    };
    let worthwhile =
        if heap.marking_crew.is_eager { usize::MAX } else { (plan.top - heap.old.start) / WORK_PER_HELPER };
    workers::run(if worthwhile == 0 { 0 } else { workers::most_helpers().min(worthwhile) }, &work, work);

    for &object in plan.marks.hashed.iter().filter(|&&object| plan.forward(object) != object) {
        // SAFETY: the plan has left a word free after each of these.
        unsafe { hash::append(plan.forward(object), object.address()) };
    }
    plan.top
}

/// The most blocks from the start that have little enough waste, and end in a full one.
fn dense_blocks(blocks: &[Block]) -> usize {
    let (mut dead, mut dense) = (0, 0);
    for (count, block) in (1..).zip(blocks) {
        dead += count_ones(!block.live());
        if block.live() == !0 && dead * TOLERATED_WASTE <= count * 64 {
            dense = count;
        }
    }
    dense
}

/// Where every live word goes.
struct Plan {
    marks: Marks,
    /// Indexed by [`Block::growth`]: a bit at the last word of each object that grows. Entry 0 serves blocks without any.
    growth: Vec<u64>,
    /// Nothing below this moves.
    first_moved: usize,
    top: usize,
}

impl Plan {
    fn new(marks: Marks, sliding_chunks: &[usize], settled_chunks: usize) -> Plan {
        let mut growth = vec![0];
        for &object in &marks.hashed {
            let (block, word) = marks.locate(object.address() + object.size() - WORD);
            let block = &mut marks.blocks[block];
            if block.growth == 0 {
                block.growth = growth.len() as u32;
                growth.push(0);
            }
            growth[block.growth as usize] |= 1 << word;
        }

        let (mut destination, mut first_moved) = ((marks.start + settled_chunks * CHUNK_SIZE) / WORD, usize::MAX);
        for index in sliding_chunks.iter().flat_map(|chunk| chunk * CHUNK_BLOCKS..(chunk + 1) * CHUNK_BLOCKS) {
            let (source, block) = (marks.start / WORD + 64 * index, &mut marks.blocks[index]);
            let live = block.live();
            block.destination = destination as u32;
            if first_moved == usize::MAX && live != 0 && (destination != source || live & live.wrapping_add(1) != 0) {
                first_moved = source * WORD;
            }
            let grows = &mut growth[block.growth as usize];
            for word in bits_of(std::mem::take(grows)) {
                if destination + count_ones(live & below(word)) + count_ones(*grows) != source + word {
                    *grows |= 1 << word;
                }
            }
            destination += count_ones(live) + count_ones(*grows);
        }
        Plan { marks, growth, first_moved, top: destination * WORD }
    }

    /// The new address of the block's word with this number.
    #[inline(always)]
    fn destination(&self, block: &Block, word: usize) -> usize {
        let mut words = block.destination as usize + count_ones(block.live() & below(word));
        if block.growth != 0 {
            words += count_ones(self.growth[block.growth as usize] & below(word));
        }
        words * WORD
    }

    #[inline(always)]
    fn forward(&self, object: Object) -> Object {
        if object.address() < self.first_moved {
            return object;
        }
        let (block, word) = self.marks.locate(object.address());
        // SAFETY: the object is being moved there.
        unsafe { Object::at(self.destination(&self.marks.blocks[block], word)) }
    }

    #[inline(always)]
    fn update(&self, slot: Slot) {
        if let Some(object) = slot.get().filter(|object| object.address() >= self.first_moved) {
            slot.set(Some(self.forward(object)));
        }
    }

    /// A chunk's blocks, each with its address.
    fn blocks(&self, chunk: usize) -> impl Iterator<Item = (usize, &Block)> {
        let addresses = (self.marks.start + chunk * CHUNK_SIZE..).step_by(BLOCK_SIZE);
        addresses.zip(self.marks.blocks[chunk * CHUNK_BLOCKS..][..CHUNK_BLOCKS].iter())
    }

    fn update_settled(&self, chunk: usize, slots: SlotMap) {
        for (address, block) in self.blocks(chunk) {
            for (half, live) in halves(address, block) {
                let kept = slots.retain(half, live) & live;
                if self.first_moved != usize::MAX {
                    each_slot(half, kept).for_each(|slot| self.update(slot));
                }
            }
        }
    }

    fn slide(&self, chunk: usize, target: Range<usize>, slots: SlotMap, has_left: &[AtomicBool]) {
        // The chunk's part of the new slot map. Hashes can double its length.
        let map_start = target.start - target.start % BYTES_PER_MAP_WORD;
        let mut map = [0u64; 2 * CHUNK_SIZE / BYTES_PER_MAP_WORD + 1];
        for (address, block) in self.blocks(chunk) {
            for (half, live) in halves(address, block) {
                for slot in each_slot(half, slots.retain(half, 0) & live) {
                    self.update(slot);
                    let moved = self.destination(block, slot.address() / WORD % 64) + slot.address() % WORD;
                    map[(moved - map_start) / BYTES_PER_MAP_WORD] |= SlotMap::bit(moved);
                }
            }
        }

        if !target.is_empty() {
            let [first, last] = [target.start, target.end - 1].map(|address| (address - self.marks.start) / CHUNK_SIZE);
            for occupant in has_left.iter().take(chunk.min(last + 1)).skip(first) {
                spin::until(|| occupant.load(Acquire));
            }
            self.blocks(chunk).for_each(|(address, block)| self.move_block(address, block));
        }
        has_left.get(chunk).inspect(|has_left| has_left.store(true, Release));
        for (index, &bits) in map.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
            // The first and last words are shared with the neighbouring chunks.
            slots.word(map_start + index * BYTES_PER_MAP_WORD).fetch_or(bits, Relaxed);
        }
    }

    /// Where a chunk's first live word goes.
    fn target(&self, chunk: usize) -> usize {
        self.marks.blocks[chunk * CHUNK_BLOCKS].destination as usize * WORD
    }

    #[inline(always)]
    fn move_block(&self, address: usize, block: &Block) {
        if address < self.first_moved {
            return;
        }
        let (from, mut to) = (address as *const u64, (block.destination as usize * WORD) as *mut u64);
        let grows = self.growth[block.growth as usize];
        // SAFETY: each word moves down, to memory that has been vacated.
        unsafe {
            if block.live() == !0 && grows == 0 {
                return to.copy_from(from, 64);
            }
            for word in bits_of(block.live()) {
                to.write(from.add(word).read());
                to = to.add(1 + (grows >> word & 1) as usize);
            }
        }
    }
}

#[inline(always)]
fn below(word: usize) -> u64 {
    !(!0 << word)
}

/// For each half of a block, its address and a bit for each possible slot in its live words.
#[inline(always)]
fn halves(address: usize, block: &Block) -> [(usize, u64); 2] {
    [(address, doubled(block.live() as u32)), (address + BYTES_PER_MAP_WORD, doubled((block.live() >> 32) as u32))]
}

/// Repeats each bit.
#[inline(always)]
fn doubled(bits: u32) -> u64 {
    let spread = |bits: u64, shift: u32| (bits | bits << shift) & (u64::MAX / ((1 << shift) + 1));
    [16, 8, 4, 2, 1].into_iter().fold(bits.into(), spread) * 3
}
