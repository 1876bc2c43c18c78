//! The shape of a control-flow graph: an order, predecessors and loops. It serves bytecode, the IR and Cranelift's.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::{Block, Graph};

pub struct Loop {
    pub header: Block,
    /// Its blocks, those of inner loops included, as places in [`Flow::order`]. The header is the first.
    pub blocks: Range<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub is_innermost: bool,
}

pub struct Flow {
    /// The reachable blocks, each before its successors except along back edges, and each loop in one piece.
    pub order: Vec<Block>,
    /// One for each edge.
    pub predecessors: SecondaryMap<Block, SmallVec<Block, 2>>,
    /// Outer loops come before inner ones. Empty if the graph is irreducible.
    pub loops: Vec<Loop>,
    /// Whether every cycle is entered only at its header.
    pub is_reducible: bool,
    places: SecondaryMap<Block, u32>,
    dominators: SecondaryMap<Block, Option<Block>>,
    innermost: SecondaryMap<Block, Option<u32>>,
}

/// The blocks that `entry` reaches, each before its successors except along retreating edges.
pub(super) fn reverse_postorder<I: Iterator<Item = Block>>(
    count: usize,
    entry: Block,
    successors: impl Fn(Block) -> I,
) -> Vec<Block> {
    let mut seen = vec![false; count];
    let mut order = Vec::with_capacity(count);
    let mut stack = vec![(entry, false)];
    while let Some((block, finished)) = stack.pop() {
        if finished {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block.index()], true) {
            stack.push((block, true));
            stack.extend(successors(block).map(|successor| (successor, false)));
        }
    }
    order.reverse();
    order
}

impl Flow {
    pub fn of(graph: &Graph) -> Flow {
        Flow::new(graph.blocks.len(), graph.entry, |block| graph.successors(block))
    }

    pub fn new<I: Iterator<Item = Block>>(count: usize, entry: Block, successors: impl Fn(Block) -> I) -> Flow {
        let mut flow = Flow {
            order: reverse_postorder(count, entry, &successors),
            predecessors: SecondaryMap::with_capacity(count),
            loops: Vec::new(),
            is_reducible: true,
            places: SecondaryMap::with_capacity(count),
            dominators: SecondaryMap::with_capacity(count),
            innermost: SecondaryMap::new(),
        };
        for (place, &block) in flow.order.iter().enumerate() {
            flow.places[block] = place as u32;
            successors(block).for_each(|successor| flow.predecessors[successor].push(block));
        }
        if flow.order.iter().any(|&block| flow.is_header(block)) {
            match flow.find_enclosing_headers() {
                Some(enclosing) => flow.gather_loops(&enclosing),
                None => flow.is_reducible = false,
            }
        }
        for &block in &flow.order {
            let forward = flow.predecessors[block].iter().copied().filter(|&from| !flow.is_back_edge(from, block));
            flow.dominators[block] = forward.reduce(|first, second| flow.common_dominator(first, second));
        }
        flow
    }

    /// The block's immediate dominator. Like all questions of dominance, only for a reducible graph.
    pub fn dominator(&self, block: Block) -> Option<Block> {
        self.dominators[block]
    }

    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.common_dominator(dominator, block) == dominator
    }

    pub fn common_dominator(&self, mut first: Block, mut second: Block) -> Block {
        while first != second {
            let later = if self.places[first] > self.places[second] { &mut first } else { &mut second };
            *later = self.dominators[*later].unwrap_or(self.order[0]);
        }
        first
    }

    /// Where a reachable block is in [`Flow::order`].
    pub fn place(&self, block: Block) -> usize {
        self.places[block] as usize
    }

    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.places[to] <= self.places[from]
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.predecessors[block].iter().any(|&from| self.is_back_edge(from, block))
    }

    /// The innermost loop that holds the block.
    pub fn loop_of(&self, block: Block) -> Option<&Loop> {
        self.innermost[block].map(|index| &self.loops[index as usize])
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.loop_of(block).map_or(0, |found| found.depth)
    }

    pub fn blocks(&self, of: &Loop) -> &[Block] {
        &self.order[of.blocks.clone()]
    }

    pub fn contains(&self, of: &Loop, block: Block) -> bool {
        of.blocks.contains(&self.place(block))
    }

    /// For each block, the header of the innermost loop around it other than its own. `None` if irreducible.
    fn find_enclosing_headers(&self) -> Option<SecondaryMap<Block, Option<Block>>> {
        let mut enclosing = SecondaryMap::<Block, Option<Block>>::new();
        for &header in self.order.iter().rev() {
            let latches = self.predecessors[header].iter().filter(|&&from| self.is_back_edge(from, header));
            let mut pending: Vec<Block> = latches.copied().collect();
            while let Some(mut block) = pending.pop() {
                while let Some(outer) = enclosing[block] {
                    block = outer;
                }
                if self.places[block] < self.places[header] {
                    return None;
                } else if block != header {
                    enclosing[block] = Some(header);
                    pending.extend(&self.predecessors[block]);
                }
            }
        }
        Some(enclosing)
    }

    /// Moves the blocks of each loop up behind its header.
    fn gather_loops(&mut self, enclosing: &SecondaryMap<Block, Option<Block>>) {
        let mut sizes = SecondaryMap::<Block, u32>::with_default(1);
        for &block in self.order.iter().rev() {
            if let Some(header) = enclosing[block] {
                sizes[header] += sizes[block];
            }
        }
        let mut places = self.places.clone();
        let (mut next_outside, mut next_inside) = (0, SecondaryMap::<Block, u32>::new());
        for &block in &self.order {
            let next = enclosing[block].map_or(&mut next_outside, |header| &mut next_inside[header]);
            let start = std::mem::replace(next, *next + sizes[block]);
            places[block] = start;
            let outer = enclosing[block].and_then(|header| self.innermost[header]);
            self.innermost[block] = outer;
            if self.is_header(block) {
                next_inside[block] = start + 1;
                let depth = outer.map_or(1, |outer| {
                    self.loops[outer as usize].is_innermost = false;
                    self.loops[outer as usize].depth + 1
                });
                self.innermost[block] = Some(self.loops.len() as u32);
                let blocks = start as usize..(start + sizes[block]) as usize;
                self.loops.push(Loop { header: block, blocks, depth, is_innermost: true });
            }
        }
        self.order.sort_unstable_by_key(|&block| places[block]);
        self.places = places;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flow(successors: &[&[usize]]) -> Flow {
        Flow::new(successors.len(), Block::new(0), |block| successors[block.index()].iter().map(|&to| Block::new(to)))
    }

    #[test]
    fn loops_are_contiguous_and_nested() {
        let flow = flow(&[&[1], &[5, 2], &[4, 3], &[2], &[1], &[]]);
        assert_eq!(flow.order.iter().map(|block| block.index()).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
        let loops: Vec<_> = flow.loops.iter().map(|found| (found.blocks.clone(), found.depth)).collect();
        assert_eq!(loops, [(1..5, 1), (2..4, 2)]);
    }

    #[test]
    fn a_cycle_with_two_entries_is_irreducible() {
        assert!(!flow(&[&[1, 2], &[2], &[1]]).is_reducible);
    }
}
