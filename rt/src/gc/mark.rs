//! The first half of a full collection: finds what is alive in the old space and the nursery, and enters the young
//! objects in the slot map.
//!
//! Every word of a live object is marked, not just its first, so that [`super::compact`] can tell an object's new address
//! by counting bits. No object changes meanwhile, so threads need no ordering between them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use javaot_abi::klass::flags;
use javaot_abi::object::{ALIGNMENT, HASHED};

use super::heap::{Heap, Roots, Scope};
use super::slot_map::SlotMap;
use super::space::HUGE_PAGE;
use super::trace::{Item, Pipeline, STEP, Tracer};
use crate::arch::prefetch;
use crate::mapping::Mapping;
use crate::object::{Object, Slot};

pub const WORD: usize = ALIGNMENT as usize;
pub const BLOCK_SIZE: usize = 64 * WORD;

/// What a full collection knows about [`BLOCK_SIZE`] bytes of the heap.
pub struct Block {
    live: AtomicU64,
    /// Where the first live word goes, as a compressed reference.
    pub destination: u32,
    /// For the compaction's use, and 0 until then.
    pub growth: u32,
}

impl Block {
    /// A bit for each live word.
    #[inline(always)]
    pub fn live(&self) -> u64 {
        self.live.load(Relaxed)
    }

    /// Sets bits, and returns those that were set before.
    #[inline(always)]
    fn add<const SHARED: bool>(&self, bits: u64) -> u64 {
        if SHARED {
            return self.live.fetch_or(bits, Relaxed);
        }
        let before = self.live();
        self.live.store(before | bits, Relaxed);
        before
    }
}

pub struct Marks {
    pub start: usize,
    /// For the spaces and for the gaps between them, whose blocks are never touched.
    pub blocks: &'static mut [Block],
    /// The live objects that must grow by a hash if they move.
    pub hashed: Vec<Object>,
    _memory: Mapping,
}

impl Marks {
    fn new(heap: &Heap) -> Marks {
        let count = (heap.eden.top - heap.old.start).next_multiple_of(HUGE_PAGE) / BLOCK_SIZE;
        let Some(memory) = Mapping::anywhere((count * size_of::<Block>()).next_multiple_of(HUGE_PAGE)) else {
            crate::crash::refuse(format_args!("there is no memory left for the garbage collector's tables"))
        };
        for space in heap.occupied() {
            let locate = |address| memory.range().start + (address - heap.old.start) / BLOCK_SIZE * size_of::<Block>();
            let part = locate(space.start)..locate(space.end);
            if part.len() > HUGE_PAGE / 2 {
                let pages = part.start - part.start % HUGE_PAGE..part.end.next_multiple_of(HUGE_PAGE);
                memory.prefer_huge_pages(pages.start.max(memory.range().start)..pages.end.min(memory.range().end));
            }
            memory.populate(part);
        }
        // SAFETY: zeroed memory holds valid blocks, and the mapping lives as long as the slice.
        let blocks = unsafe { std::slice::from_raw_parts_mut(memory.range().start as *mut Block, count) };
        Marks { start: heap.old.start, blocks, hashed: Vec::new(), _memory: memory }
    }

    /// The block of an address in the heap, and the number of its word there.
    #[inline(always)]
    pub fn locate(&self, address: usize) -> (usize, usize) {
        ((address - self.start) / BLOCK_SIZE, address / WORD % 64)
    }

    #[inline(always)]
    fn is_live(&self, address: usize) -> bool {
        let (block, word) = self.locate(address);
        self.blocks[block].live() >> word & 1 != 0
    }

    /// Whether the object is in the heap and has not been found alive.
    fn is_unmarked(&self, object: Object) -> bool {
        object.address() >= self.start && !self.is_live(object.address())
    }

    /// Returns false if another thread got there first.
    #[inline(always)]
    fn mark<const SHARED: bool>(&self, object: Object) -> bool {
        let (first, first_word) = self.locate(object.address());
        let (last, last_word) = self.locate(object.address() + object.size() - WORD);
        let (head, tail) = (!0 << first_word, !0 >> (63 - last_word));
        let before = self.blocks[first].add::<SHARED>(if first == last { head & tail } else { head });
        if first != last {
            self.blocks[first + 1..last].iter().for_each(|block| block.live.store(!0, Relaxed));
            self.blocks[last].add::<SHARED>(tail);
        }
        !SHARED || before >> first_word & 1 == 0
    }
}

/// Marks the heap. It clears the references whose referents are not marked, and queues objects for finalisation.
pub fn mark(heap: &mut Heap, clear_soft_references: bool, roots: &mut Roots) -> Marks {
    let soft = if clear_soft_references { flags::SOFT_REFERENCE } else { 0 };
    let weak_kinds = flags::WEAK_REFERENCE | flags::PHANTOM_REFERENCE | soft;
    let mut marks = Marks::new(heap);
    let (nursery_start, slots, referent_offset) = (heap.nursery_start, heap.old_slots, heap.image.referent_offset);
    let mut marker = Marker::new(&marks, Rules { nursery_start, slots, weak_kinds, referent_offset });
    let mut finalizable = std::mem::take(&mut heap.finalizable);
    heap.visit_roots(roots, Scope::All, &mut |object| marker.push(*object));
    heap.for_each_written_snapshot_slot(|slot| marker.follow(slot));
    heap.marking_crew.trace(&mut marker);

    // Weak references go before finalisers bring objects back, and phantom ones only afterwards.
    marker.clear_references(heap, flags::WEAK_REFERENCE | soft);
    for object in finalizable.extract_if(.., |object| marks.is_unmarked(*object)) {
        heap.due_for_finalization.push(object);
        marker.push(object);
    }
    heap.finalizable = finalizable;
    while marker.step::<false>() {}
    marker.clear_references(heap, weak_kinds);
    marks.hashed = marker.hashed;
    marks
}

#[derive(Clone, Copy)]
struct Rules {
    nursery_start: usize,
    slots: SlotMap,
    /// The kinds of reference that do not keep their referents.
    weak_kinds: u32,
    referent_offset: u32,
}

/// Aligned so that it shares no cache line with what other threads read.
#[repr(align(128))]
struct Marker<'a> {
    marks: &'a Marks,
    rules: Rules,
    /// Its items are objects of the heap, which may turn out to be marked already.
    stack: Vec<Item>,
    arriving: Pipeline,
    /// The marked references of those kinds.
    references: Vec<Object>,
    hashed: Vec<Object>,
}

impl Tracer for Marker<'_> {
    fn stack(&mut self) -> &mut Vec<Item> {
        &mut self.stack
    }

    #[inline(never)]
    fn step<const SHARED: bool>(&mut self) -> bool {
        for _ in 0..STEP {
            self.fill_pipeline();
            let Some(address) = self.arriving.pop() else { return false };
            // SAFETY: the items are objects.
            let object = unsafe { Object::at(address) };
            if !self.marks.is_live(address) && self.marks.mark::<SHARED>(object) {
                if address >= self.rules.nursery_start {
                    self.rules.slots.add::<SHARED>(object);
                }
                self.scan(object);
            }
        }
        true
    }

    fn fork(&mut self) -> Self {
        Marker::new(self.marks, self.rules)
    }

    fn join(&mut self, helper: Self) {
        self.references.extend(helper.references);
        self.hashed.extend(helper.hashed);
    }
}

impl<'a> Marker<'a> {
    fn new(marks: &'a Marks, rules: Rules) -> Marker<'a> {
        let (stack, arriving, references, hashed) = Default::default();
        Marker { marks, rules, stack, arriving, references, hashed }
    }

    #[inline(always)]
    fn push(&mut self, object: Object) {
        if object.address() >= self.marks.start {
            self.stack.push(Item(object.address()));
        }
    }

    #[inline(always)]
    fn follow(&mut self, slot: Slot) {
        if let Some(object) = slot.get() {
            self.push(object);
        }
    }

    #[inline(always)]
    fn fill_pipeline(&mut self) {
        while self.arriving.has_room()
            && let Some(item) = self.stack.pop()
        {
            if item.is_run() {
                item.split(&mut self.stack).rev().for_each(|slot| self.follow(slot));
                continue;
            }
            prefetch(item.0);
            prefetch(self.marks.blocks.as_ptr().wrapping_add(self.marks.locate(item.0).0) as usize);
            self.arriving.push(item.0);
        }
    }

    #[inline(always)]
    fn scan(&mut self, object: Object) {
        if object.header().load(Relaxed) & HASHED != 0 {
            self.hashed.push(object);
        }
        let klass = object.klass();
        if klass.is(self.rules.weak_kinds) {
            self.scan_reference(object);
        } else if klass.is(flags::REFERENCE_ARRAY)
            && let Some(elements) = Item::long_array(object)
        {
            self.stack.push(elements);
        } else {
            object.for_each_slot(|slot| self.follow(slot));
        }
    }

    #[cold]
    fn scan_reference(&mut self, reference: Object) {
        self.references.push(reference);
        let referent = reference.slot(self.rules.referent_offset);
        reference.for_each_slot(|slot| {
            if slot != referent {
                self.follow(slot);
            }
        });
    }

    fn clear_references(&mut self, heap: &mut Heap, kinds: u32) {
        for reference in self.references.extract_if(.., |reference| reference.klass().is(kinds)) {
            if reference.slot(self.rules.referent_offset).get().is_some_and(|referent| self.marks.is_unmarked(referent))
            {
                heap.clear_reference(reference);
            }
        }
    }
}
