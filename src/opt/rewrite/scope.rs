//! What holds at the point where the rewrite is writing.
//!
//! Everything is recorded with the block in which it was established, and counts wherever that block dominates. Blocks
//! are added after all their predecessors but those on back edges, so the dominator tree grows along with the graph.
//! Look-ups give up after a few records, which loses only precision.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Op, Value};
use crate::model::Kind;
use crate::opt::facts::Fact;

const MOST_RECORDS: usize = 24;

bitflags::bitflags! {
    /// The ways in which one value may compare with another.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Orders: u8 {
        const LESS = 1;
        const EQUAL = 2;
        const GREATER = 4;
    }
}

impl Orders {
    pub fn mirrored(self) -> Orders {
        Orders::from_bits_truncate(self.bits().reverse_bits() >> 5)
    }
}

#[derive(Clone, Copy)]
enum Finding {
    Fact(Fact),
    Order(Orders, Value),
    /// The value of an operation, or a check that has passed.
    Computed(Value),
}

struct Record {
    block: Block,
    finding: Finding,
    previous: Option<u32>,
}

/// An operation with its operands, of which there are at most three.
#[derive(PartialEq, Eq, Hash)]
pub struct Computation(Op, Kind, [u32; 3]);

impl Computation {
    pub fn new(op: Op, arguments: &[Value], kind: Kind) -> Computation {
        Computation(op, kind, std::array::from_fn(|index| arguments.get(index).map_or(0, |value| value.as_u32())))
    }
}

#[derive(Default)]
pub struct Scope {
    /// Each block's depth in the dominator tree, and its parent.
    tree: SecondaryMap<Block, (u32, Option<Block>)>,
    /// The dominators of the current block, by depth.
    path: Vec<Block>,
    records: Vec<Record>,
    /// What holds of each value wherever it is available.
    inherent: SecondaryMap<Value, Fact>,
    latest_of_value: SecondaryMap<Value, Option<u32>>,
    latest_of_computation: FxHashMap<Computation, u32>,
}

impl Scope {
    pub fn add_block(&mut self, block: Block, predecessors: impl IntoIterator<Item = Block>) {
        let parent = predecessors.into_iter().reduce(|mut first, mut second| {
            while first != second {
                let deeper = if self.tree[first].0 > self.tree[second].0 { &mut first } else { &mut second };
                *deeper = self.tree[*deeper].1.expect("all blocks descend from the entry");
            }
            first
        });
        self.tree[block] = (parent.map_or(0, |parent| self.tree[parent].0 + 1), parent);
    }

    pub fn enter(&mut self, block: Block) {
        let known = self.path.len();
        self.path.resize(self.tree[block].0 as usize + 1, block);
        let mut next = Some(block);
        while let Some(ancestor) = next {
            let (depth, parent) = self.tree[ancestor];
            if std::mem::replace(&mut self.path[depth as usize], ancestor) == ancestor && (depth as usize) < known {
                break;
            }
            next = parent;
        }
    }

    fn findings(&self, latest: Option<u32>) -> impl Iterator<Item = Finding> {
        let record = |index: Option<u32>| index.map(|index| &self.records[index as usize]);
        let chain = std::iter::successors(record(latest), move |current| record(current.previous)).take(MOST_RECORDS);
        chain.filter(|it| self.path.get(self.tree[it.block].0 as usize) == Some(&it.block)).map(|it| it.finding)
    }

    fn record(&mut self, finding: Finding, previous: Option<u32>) -> u32 {
        let block = *self.path.last().expect("a block has been entered");
        self.records.push(Record { block, finding, previous });
        self.records.len() as u32 - 1
    }

    pub fn define(&mut self, value: Value, fact: Fact) {
        self.inherent[value] = fact;
    }

    pub fn inherent(&self, value: Value) -> Fact {
        self.inherent[value]
    }

    pub fn fact(&self, value: Value) -> Fact {
        let mut findings = self.findings(self.latest_of_value[value]);
        findings
            .find_map(|it| if let Finding::Fact(fact) = it { Some(fact) } else { None })
            .unwrap_or(self.inherent[value])
    }

    /// From here on this is what is known of the value.
    pub fn set_fact(&mut self, value: Value, fact: Fact) {
        self.latest_of_value[value] = Some(self.record(Finding::Fact(fact), self.latest_of_value[value]));
    }

    /// The values that this one has been compared with, and how it may compare with each.
    pub fn orders(&self, value: Value) -> impl Iterator<Item = (Orders, Value)> {
        let findings = self.findings(self.latest_of_value[value]);
        findings.filter_map(|it| if let Finding::Order(orders, other) = it { Some((orders, other)) } else { None })
    }

    pub fn set_order(&mut self, value: Value, orders: Orders, other: Value) {
        self.latest_of_value[value] = Some(self.record(Finding::Order(orders, other), self.latest_of_value[value]));
    }

    pub fn computed(&self, computation: &Computation) -> Option<Value> {
        let mut findings = self.findings(self.latest_of_computation.get(computation).copied());
        findings.find_map(|it| if let Finding::Computed(value) = it { Some(value) } else { None })
    }

    pub fn set_computed(&mut self, computation: Computation, value: Value) {
        let previous = self.latest_of_computation.insert(computation, self.records.len() as u32);
        self.record(Finding::Computed(value), previous);
    }
}
