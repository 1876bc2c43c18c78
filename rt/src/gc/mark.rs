//! The first half of a full collection: finds what is alive in the old space. The nursery is empty.
//!
//! Every word of a live object is marked, not just its first, so that [`super::compact`] can tell an object's new address
//! by counting bits.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use javaot_abi::klass::flags;
use javaot_abi::object::{ALIGNMENT, HASHED};

use super::heap::{Heap, Roots};
use crate::arch::prefetch;
use crate::mapping::Mapping;
use crate::object::Object;

pub const WORD: usize = ALIGNMENT as usize;
pub const BLOCK_SIZE: usize = 64 * WORD;
/// How many objects are on their way into the cache while one is scanned.
const PREFETCH_DEPTH: usize = 8;

/// What a full collection knows about [`BLOCK_SIZE`] bytes of the old space.
#[derive(Clone, Copy)]
pub struct Block {
    /// A bit for each live word.
    pub live: u64,
    /// Where the first live word goes, as a compressed reference.
    pub destination: u32,
    /// An index into [`Marks::hashed`].
    pub hashed: u32,
}

pub struct Marks {
    pub start: usize,
    pub blocks: &'static mut [Block],
    /// For blocks that have any, a bit at the start of each live object that must grow by a hash if it moves. Entry 0 is
    /// empty, and serves all other blocks.
    pub hashed: Vec<u64>,
    _memory: Mapping,
}

impl Marks {
    fn new(heap: &Heap) -> Marks {
        // The extra block is never live, and so ends every run of live words.
        let count = heap.old.used().len().div_ceil(BLOCK_SIZE) + 1;
        let Some(memory) = Mapping::anywhere(count * size_of::<Block>()) else {
            crate::crash::refuse(format_args!("there is no memory left for the garbage collector's tables"))
        };
        memory.prefer_huge_pages(memory.range());
        // SAFETY: zeroed memory holds valid blocks, and the mapping lives as long as the slice.
        let blocks = unsafe { std::slice::from_raw_parts_mut(memory.range().start as *mut Block, count) };
        Marks { start: heap.old.start, blocks, hashed: vec![0], _memory: memory }
    }

    /// The block of an address in the old space, and the number of its word there.
    #[inline(always)]
    pub fn locate(&self, address: usize) -> (usize, usize) {
        ((address - self.start) / BLOCK_SIZE, address / WORD % 64)
    }

    #[inline(always)]
    pub fn is_live(&self, address: usize) -> bool {
        let (block, word) = self.locate(address);
        self.blocks[block].live >> word & 1 != 0
    }

    /// Whether the object is in the old space and has not been found alive.
    #[inline(always)]
    fn is_unmarked(&self, object: Object) -> bool {
        object.address() >= self.start && !self.is_live(object.address())
    }

    #[inline(always)]
    fn mark(&mut self, object: Object) {
        let (first, first_word) = self.locate(object.address());
        let (last, last_word) = self.locate(object.address() + object.size() - WORD);
        let (head, tail) = (!0 << first_word, !0 >> (63 - last_word));
        if first == last {
            self.blocks[first].live |= head & tail;
        } else {
            self.blocks[first].live |= head;
            self.blocks[first + 1..last].iter_mut().for_each(|block| block.live = !0);
            self.blocks[last].live |= tail;
        }
        if object.header().load(Relaxed) & HASHED != 0 {
            let block = &mut self.blocks[first];
            if block.hashed == 0 {
                block.hashed = self.hashed.len() as u32;
                self.hashed.push(0);
            }
            self.hashed[block.hashed as usize] |= 1 << first_word;
        }
    }
}

/// Marks the old space. It clears the references whose referents are not marked, and queues objects for finalisation.
pub fn mark(heap: &mut Heap, clear_soft_references: bool, roots: &mut Roots) -> Marks {
    let soft = if clear_soft_references { flags::SOFT_REFERENCE } else { 0 };
    let mut marker = Marker {
        marks: Marks::new(heap),
        weak_kinds: flags::WEAK_REFERENCE | flags::PHANTOM_REFERENCE | soft,
        referent_offset: heap.image.referent_offset,
        work: Vec::new(),
        references: Vec::new(),
    };
    let mut finalizable = std::mem::take(&mut heap.finalizable);
    heap.visit_roots(roots, &mut |object| marker.push(Some(*object)));
    heap.for_each_written_snapshot_slot(|slot| marker.push(slot.get()));
    marker.drain();

    // Weak references go before finalisers bring objects back, and phantom ones only afterwards.
    marker.clear_references(heap, flags::WEAK_REFERENCE | soft);
    for object in finalizable.extract_if(.., |object| marker.marks.is_unmarked(*object)).collect::<Vec<_>>() {
        heap.due_for_finalization.push(object);
        marker.push(Some(object));
    }
    heap.finalizable = finalizable;
    marker.drain();
    marker.clear_references(heap, marker.weak_kinds);
    marker.marks
}

struct Marker {
    marks: Marks,
    /// The kinds of reference that do not keep their referents.
    weak_kinds: u32,
    referent_offset: u32,
    /// Compressed references, since an array can put millions here.
    work: Vec<u32>,
    /// The marked references of those kinds.
    references: Vec<Object>,
}

impl Marker {
    #[inline(always)]
    fn push(&mut self, object: Option<Object>) {
        if let Some(object) = object.filter(|object| object.address() >= self.marks.start) {
            self.work.push(object.compress());
        }
    }

    fn drain(&mut self) {
        let mut arriving = VecDeque::with_capacity(PREFETCH_DEPTH);
        loop {
            while arriving.len() < PREFETCH_DEPTH
                // SAFETY: the work list holds compressed references.
                && let Some(object) = self.work.pop().and_then(|reference| unsafe { Object::decompress(reference) })
            {
                prefetch(object.address());
                prefetch(self.marks.blocks.as_ptr().wrapping_add(self.marks.locate(object.address()).0) as usize);
                arriving.push_back(object);
            }
            let Some(object) = arriving.pop_front() else { break };
            if self.marks.is_live(object.address()) {
                continue;
            }
            self.marks.mark(object);
            if object.klass().is(self.weak_kinds) {
                self.references.push(object);
                let referent = object.slot(self.referent_offset);
                object.for_each_slot(|slot| self.push(slot.get().filter(|_| slot != referent)));
            } else {
                object.for_each_slot(|slot| self.push(slot.get()));
            }
        }
    }

    fn clear_references(&mut self, heap: &mut Heap, kinds: u32) {
        for reference in self.references.extract_if(.., |reference| reference.klass().is(kinds)) {
            if reference.slot(self.referent_offset).get().is_some_and(|referent| self.marks.is_unmarked(referent)) {
                heap.clear_reference(reference);
            }
        }
    }
}
