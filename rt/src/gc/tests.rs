//! The heap on its own, with hand-made Klasses and a vector for roots.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use javaot_abi::image::{ImageHeader, Span};
use javaot_abi::klass::{self as abi, flags, inline_reference_map};
use javaot_abi::memory::RUNTIME_KLASSES_START as STATIC;
use javaot_abi::object::array_size;

use super::hash::{identity_hash, scramble};
use super::heap::{Collection, Heap};
use super::{cards, verify};
use crate::klass::Klass;
use crate::object::{Object, Slot};
use crate::options::Options;

/// A node and a reference both have a number at 4, and references at `LEFT` and `RIGHT`. Arrays have them there too.
const LEFT: u32 = 8;
const RIGHT: u32 = 12;
const SNAPSHOT: u32 = STATIC + 4096;
const SNAPSHOT_MAP: u32 = STATIC + 8192;

#[derive(Clone, Copy)]
enum Kind {
    Node,
    Array,
    Weak,
    Soft,
}

struct Program {
    heap: Heap,
    roots: Vec<Object>,
    /// The heap has a fixed address, so there is one at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Program {
    fn new(max_heap: usize, verifies: bool) -> Program {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = crate::lock(&TURN);
        let options =
            Options { max_heap: Some(max_heap), gc_stress_interval: verifies.then_some(1), ..Options::default() };
        let image = ImageHeader {
            writable_snapshot: Span { start: SNAPSHOT, end: SNAPSHOT + 512 },
            reference_bitmap: SNAPSHOT_MAP,
            referent_offset: LEFT,
            reference_queue_offset: RIGHT,
            ..ImageHeader::default()
        };
        let heap = Heap::reserve(image, Box::leak(Box::new(options))).unwrap();
        let node =
            abi::Klass { size: 24, reference_map: inline_reference_map(&[LEFT, RIGHT]).unwrap(), ..Default::default() };
        let klasses = [
            node,
            abi::Klass { flags: flags::ARRAY | flags::REFERENCE_ARRAY, size: 2, ..Default::default() },
            abi::Klass { flags: flags::WEAK_REFERENCE, ..node },
            abi::Klass { flags: flags::SOFT_REFERENCE, ..node },
        ];
        // SAFETY: the heap has just mapped this memory.
        unsafe {
            (0..).zip(klasses).for_each(|(index, klass)| *((STATIC as usize + 128 * index) as *mut _) = klass);
            *(SNAPSHOT_MAP as usize as *mut u8) = 1;
        }
        Program { heap, roots: Vec::new(), _turn }
    }

    fn collect(&mut self, least: Collection, size: usize) -> bool {
        self.heap.collect(least, size, &mut |_, visit| self.roots.iter_mut().for_each(visit)).1
    }

    /// `number` is an array's length, and any other object's label.
    fn try_allocate(&mut self, kind: Kind, number: u32) -> Option<Object> {
        // SAFETY: `new` has put a Klass there.
        let klass = unsafe { Klass::at(STATIC + 128 * kind as u32) };
        let size = if klass.is(flags::ARRAY) { array_size(2, number) as usize } else { klass.size as usize };
        loop {
            let object = if self.heap.is_large(size) {
                self.heap.allocate_old(klass, number, size)
            } else {
                // SAFETY: the memory has just been taken.
                self.heap
                    .allocate_young(size, size)
                    .map(|room| unsafe { super::format(room.start, size, klass, number) })
            };
            if object.is_some() || !self.collect(Collection::Young, size) {
                return object;
            }
        }
    }

    /// Returns the index of a new root.
    fn add_root(&mut self, kind: Kind, number: u32) -> usize {
        let object = self.try_allocate(kind, number).unwrap();
        self.roots.push(object);
        self.roots.len() - 1
    }
}

fn store(slot: Slot, value: Object) {
    slot.set(Some(value));
    cards::dirty(slot.address());
}

fn static_field() -> Slot {
    // SAFETY: the snapshot's map says that this is a slot.
    unsafe { Slot::at(SNAPSHOT as usize) }
}

/// Changes a graph at random beside a model of it, and compares shape, labels and hashes.
#[test]
fn random_graphs_survive_collections() {
    for verifies in [true, false] {
        let mut program = Program::new(16 << 20, verifies);
        let mut seed = 0;
        let mut random = |bound: usize| {
            seed += 1;
            scramble(scramble(seed)) as usize % bound
        };
        // For each object ever made: its number, its children and its hash.
        let mut model: Vec<(u32, [Option<usize>; 2], Option<u32>)> = Vec::new();
        let mut rooted = Vec::new();
        for step in 0..60_000 {
            let (kind, number) = match random(1000) {
                0 => (Kind::Array, 150_000),
                1..100 => (Kind::Array, 2 + random(300) as u32),
                _ => (Kind::Node, step),
            };
            program.add_root(kind, number);
            rooted.push(model.len());
            model.push((number, [None; 2], None));

            let (parent, child, side) = (random(rooted.len()), random(rooted.len()), random(2));
            store(program.roots[parent].slot([LEFT, RIGHT][side]), program.roots[child]);
            model[rooted[parent]].1[side] = Some(rooted[child]);
            if random(3) == 0 {
                model[rooted[child]].2.get_or_insert(identity_hash(program.roots[child]));
            }
            if rooted.len() > 2000 {
                let victim = if random(4) == 0 { random(rooted.len()) } else { rooted.len() - 1 - random(50) };
                program.roots.swap_remove(victim);
                rooted.swap_remove(victim);
            }
            if step % 500 == 499 {
                program.collect(if random(5) == 0 { Collection::Full } else { Collection::Young }, 0);
                let mut found = vec![None; model.len()];
                let mut work: Vec<_> = rooted.iter().copied().zip(program.roots.iter().copied()).collect();
                while let Some((id, object)) = work.pop() {
                    if let Some(earlier) = found[id].replace(object) {
                        assert_eq!(earlier, object);
                        continue;
                    }
                    let (number, children, hash) = model[id];
                    assert_eq!(object.length(), number as usize);
                    assert!(hash.is_none_or(|hash| hash == identity_hash(object)));
                    for (child, offset) in children.into_iter().zip([LEFT, RIGHT]) {
                        assert_eq!(child.is_some(), object.slot(offset).get().is_some());
                        work.extend(child.zip(object.slot(offset).get()));
                    }
                }
            }
        }
    }
}

/// Large enough for helpers to join in. Each node is shared by many slots, for which the threads race.
#[test]
fn threads_agree_on_one_copy_of_each_object() {
    const NODES: u32 = 60_000;
    let element = |array: Object, index: u32| array.slot(LEFT + 4 * index);
    let mut program = Program::new(64 << 20, true);
    let table = program.add_root(Kind::Array, 4 * NODES);
    let mut hashes = vec![None; NODES as usize];
    for round in 0..12 {
        for label in (0..NODES).filter(|&label| round == 0 || !(label + round).is_multiple_of(3)) {
            let node = program.try_allocate(Kind::Node, label).unwrap();
            (0..4).for_each(|part| store(element(program.roots[table], part * NODES + label), node));
            store(node.slot(LEFT), node);
            hashes[label as usize] = label.is_multiple_of(5).then(|| identity_hash(node));
        }
        program.collect(if round % 3 == 2 { Collection::Full } else { Collection::Young }, 0);
        for label in 0..NODES {
            let node = element(program.roots[table], label).get().unwrap();
            assert_eq!((node.length(), node.slot(LEFT).get()), (label as usize, Some(node)));
            assert!((1..4).all(|part| element(program.roots[table], part * NODES + label).get() == Some(node)));
            let hash = &mut hashes[label as usize];
            if hash.is_some() || (label + round).is_multiple_of(7) {
                assert_eq!(*hash.get_or_insert(identity_hash(node)), identity_hash(node));
            }
        }
    }
}

#[test]
fn statics_keep_objects_for_good() {
    let mut program = Program::new(16 << 20, true);
    program.add_root(Kind::Node, 0);
    store(static_field(), program.try_allocate(Kind::Node, 42).unwrap());
    for kind in [Collection::Young, Collection::Full, Collection::Young, Collection::Full] {
        program.collect(kind, 0);
        program.roots.clear();
        assert_eq!(static_field().get().unwrap().length(), 42);
    }
    assert_eq!(program.heap.used(), 24);
}

#[test]
fn weak_references_are_cleared_and_queued_once_their_referent_dies() {
    for kind in [Collection::Young, Collection::Full] {
        let mut program = Program::new(16 << 20, true);
        let [queued, unqueued, queue, referent] =
            [Kind::Weak, Kind::Weak, Kind::Node, Kind::Node].map(|kind| program.add_root(kind, 7));
        program.heap.sizing.tenuring_age = 3;
        store(program.roots[queued].slot(RIGHT), program.roots[queue]);
        for reference in [queued, unqueued] {
            store(program.roots[reference].slot(LEFT), program.roots[referent]);
        }
        program.collect(kind, 0);
        assert_eq!(program.roots[queued].slot(LEFT).get(), program.roots.pop());
        assert_eq!(program.heap.pending, []);

        program.collect(kind, 0);
        assert_eq!([queued, unqueued].map(|reference| program.roots[reference].slot(LEFT).get()), [None, None]);
        assert_eq!(program.heap.pending, [program.roots[queued]]);
    }
}

#[test]
fn only_a_full_collection_finds_finalizable_objects_dead() {
    let mut program = Program::new(16 << 20, true);
    for label in 0..12 {
        let object = program.try_allocate(Kind::Node, label).unwrap();
        program.heap.finalizable.push(object);
        program.roots.extend(label.is_multiple_of(2).then_some(object));
        program.collect(if label == 5 { Collection::Full } else { Collection::Young }, 0);
    }
    let labels = |objects: &[Object]| objects.iter().map(|object| object.length()).collect::<Vec<_>>();
    assert_eq!(labels(&program.heap.due_for_finalization), [1, 3, 5]);
    assert_eq!(labels(&program.heap.finalizable), [0, 2, 4, 6, 7, 8, 9, 10, 11]);
}

#[test]
fn soft_references_last_until_memory_runs_out() {
    let mut program = Program::new(16 << 20, true);
    let soft = program.add_root(Kind::Soft, 0);
    let big = program.try_allocate(Kind::Array, 5 << 19).unwrap();
    store(program.roots[soft].slot(LEFT), big);
    program.collect(Collection::Full, 0);
    assert!(program.roots[soft].slot(LEFT).get().is_some());
    assert!(program.try_allocate(Kind::Array, 5 << 19).is_some());
    assert_eq!(program.roots[soft].slot(LEFT).get(), None);
}

#[test]
fn a_full_heap_refuses_and_recovers() {
    let mut program = Program::new(8 << 20, false);
    let head = program.add_root(Kind::Node, 0);
    let mut bytes = 0;
    while let Some(node) = program.try_allocate(Kind::Node, 0) {
        store(node.slot(LEFT), std::mem::replace(&mut program.roots[head], node));
        bytes += node.size();
    }
    assert!((7 << 20..9 << 20).contains(&bytes), "{bytes}");
    program.roots.clear();
    let array = program.try_allocate(Kind::Array, 1 << 20).unwrap();
    array.for_each_slot(|slot| assert_eq!(slot.get(), None));
}

#[test]
fn verification_finds_missing_barriers_and_stale_references() {
    let mut program = Program::new(16 << 20, false);
    let old = program.add_root(Kind::Node, 0);
    program.collect(Collection::Full, 0);
    let young = program.try_allocate(Kind::Node, 0).unwrap();
    let mut problem =
        || verify::verify(&mut program.heap, &mut |_, visit| visit(&mut program.roots[old].clone())).err();
    assert_eq!(problem(), None);
    static_field().set(Some(young));
    assert!(problem().unwrap().ends_with("its card is clean"));
    store(static_field(), young);
    young.header().store(0, Relaxed);
    assert!(problem().unwrap().ends_with("which is not an object"));
}
