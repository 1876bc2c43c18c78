//! The order of a function's blocks: the second target of a branch next, and each loop in one piece.
//!
//! Left to itself, Cranelift puts all that follows a loop's side exit in the middle of the loop. Its register allocator,
//! which finds loops by their place in the order, then weighs that code as if it ran on every turn.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, Function, InstBuilder};

use crate::ir::{self, Flow, Loop};

pub struct Order {
    pub flow: Flow,
}

pub fn ours(block: Block) -> ir::Block {
    ir::Block::from_u32(block.as_u32())
}

pub fn theirs(block: ir::Block) -> Block {
    Block::from_u32(block.as_u32())
}

impl Order {
    pub fn new(function: &Function) -> Order {
        let entry = function.layout.entry_block().expect("a function has an entry");
        let successors = |block| function.block_successors(theirs(block)).rev().map(ours);
        Order { flow: Flow::new(function.dfg.num_blocks(), ours(entry), successors) }
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.flow.order.iter().copied().map(theirs)
    }

    pub fn loop_of(&self, block: Block) -> Option<&Loop> {
        self.flow.loop_of(ours(block))
    }

    /// The back end reads nothing from a dominator tree but its reverse postorder. So it gets the tree of a function
    /// whose blocks only jump, each to the next.
    pub fn as_dominator_tree(&self, function: &Function) -> DominatorTree {
        let mut chain = Function::new();
        (0..function.dfg.num_blocks()).for_each(|_| _ = chain.dfg.make_block());
        let mut cursor = FuncCursor::new(&mut chain);
        for block in self.blocks() {
            if cursor.current_block().is_some() {
                cursor.ins().jump(block, &[]);
            }
            cursor.insert_block(block);
        }
        cursor.ins().return_(&[]);
        DominatorTree::with_function(&chain, &ControlFlowGraph::with_function(&chain))
    }
}
