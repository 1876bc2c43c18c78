//! Tells thread dumps which monitors a frame holds at each call, so that locking itself need keep no list.
//!
//! An object that is locked stays live until it is unlocked, so at a safepoint it is in its slot or is a constant. The
//! runtime checks who owns each object that it is told of, so where paths with different locks meet, either will do.

use cranelift_codegen::ir::{Inst, SourceLoc, StackSlot};
use cranelift_entity::{EntityRef, PrimaryMap};
use javaot_abi::diagnosis::HeldLock;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowering;
use crate::codegen::CallSite;
use crate::codegen::survey::Survey;
use crate::ir::{Block, Frame, FrameId, Graph, Op, Value};

/// Locked objects, outermost first, each with [`HeldLock::depth`].
type Locks<T> = SmallVec<(T, u32), 2>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Slot(StackSlot),
    Address(u32),
}

pub struct HeldLocks {
    on_entry: FxHashMap<Block, Locks<Value>>,
    current: Locks<Value>,
    sites: LockSites,
}

/// A call that is made under locks has a copy of its frame as its source location, and the copy's number leads here.
pub struct LockSites {
    first_copy: FrameId,
    copies: Vec<(FrameId, Locks<Place>)>,
}

impl HeldLocks {
    /// The copies of frames will be numbered from `first_copy`.
    pub fn new(graph: &Graph, survey: &Survey, first_copy: FrameId) -> HeldLocks {
        let sites = LockSites { first_copy, copies: Vec::new() };
        let mut locks = HeldLocks { on_entry: FxHashMap::default(), current: Locks::new(), sites };
        for &block in &survey.flow.order {
            locks.enter_block(block);
            graph.blocks[block].operations.iter().for_each(|&value| locks.pass(graph, value));
            for edge in graph.blocks[block].terminator.edges().filter(|_| !locks.current.is_empty()) {
                let renamed = locks.current.iter().map(|&(object, depth)| {
                    let is_carried = !survey.live_in[edge.target].contains(&object);
                    let index = edge.arguments.iter().position(|&argument| is_carried && argument == object);
                    (index.map_or(object, |index| graph.blocks[edge.target].parameters[index]), depth)
                });
                locks.on_entry.entry(edge.target).or_insert_with(|| renamed.collect());
            }
        }
        locks
    }

    pub fn enter_block(&mut self, block: Block) {
        self.current = self.on_entry.get(&block).cloned().unwrap_or_default();
    }

    /// Comes before the operation, so a monitor that is being entered counts too.
    pub fn pass(&mut self, graph: &Graph, value: Value) {
        let node = &graph.values[value];
        match node.op {
            Op::MonitorEnter(_) => {
                let callers = std::iter::successors(node.frame, |&frame| graph.frames[frame].caller).skip(1);
                self.current.push((node.arguments[0], callers.count() as u32));
            }
            Op::MonitorExit(_) if !self.current.is_empty() => {
                let index = self.current.iter().rposition(|lock| lock.0 == node.arguments[0]);
                self.current.remove(index.unwrap_or(self.current.len() - 1));
            }
            _ => {}
        }
    }

    pub fn finish(self, frames: &mut PrimaryMap<FrameId, Frame>) -> LockSites {
        assert_eq!(frames.next_key(), self.sites.first_copy, "frames were added during the lowering");
        self.sites.copies.iter().for_each(|&(original, _)| _ = frames.push(frames[original]));
        self.sites
    }
}

impl Lowering<'_> {
    /// Takes a safepoint, at which every live reference is in its slot.
    pub(super) fn note_held_locks(&mut self, call: Inst) {
        let mut places = Locks::new();
        for (object, depth) in self.locks.current.clone() {
            let place = match self.graph.object(object) {
                Some(constant) => self.inputs.layout.objects.address(constant).ok().map(Place::Address),
                None => self.held_index(object).map(|index| Place::Slot(self.slot(index))),
            };
            places.extend(place.map(|place| (place, depth)));
        }
        if !places.is_empty() {
            let sites = &mut self.locks.sites;
            self.cursor.func.set_srcloc(call, SourceLoc::new((sites.first_copy.index() + sites.copies.len()) as u32));
            sites.copies.push((self.frame, places));
        }
    }
}

impl LockSites {
    /// Neighbouring calls under the same locks share their records.
    pub fn ranges(&self, sites: &[CallSite], frame_size: u32, slots: &[u32]) -> Vec<HeldLock> {
        if self.copies.is_empty() {
            return Vec::new();
        }
        let locks_at = |site: &CallSite| Some(&self.copies[site.frame.index().checked_sub(self.first_copy.index())?].1);
        let calls = &sites[..sites.partition_point(|site| !site.is_null_access)];
        let mut records = Vec::new();
        for run in calls.chunk_by(|one, next| locks_at(one) == locks_at(next)) {
            let (first, last) = (run[0].return_offset, run[run.len() - 1].return_offset);
            records.extend(locks_at(&run[0]).into_iter().flatten().rev().map(|&(place, depth)| {
                let place = match place {
                    Place::Slot(slot) => frame_size - slots[slot.index()],
                    Place::Address(address) => address,
                };
                HeldLock { first, last, depth, place }
            }));
        }
        records
    }
}
