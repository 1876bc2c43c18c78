//! The order in which other threads see this one's accesses, where the CPU does not keep it by itself.
//!
//! A thread that comes upon a new object through a race must find its header, its length and its zeroes, and also the
//! first stores that stand in for zeroes. So one fence follows each run of allocations and stores into them.

use cranelift_codegen::ir as clif;

use super::Lowering;
use crate::codegen::arch;
use crate::ir::{MemoryOrder, Op, Value};

fn allocates(op: Op) -> bool {
    matches!(op, Op::New(_) | Op::NewArray(_) | Op::NewDynamic | Op::NewArrayDynamic)
}

impl Lowering<'_> {
    pub(super) fn fence(&mut self, order: MemoryOrder) {
        (arch::of(self.inputs.program).fence)(&mut self.cursor, order);
    }

    pub(super) fn ordered_store(&mut self, order: MemoryOrder, value: clif::Value, address: clif::Value) {
        (arch::of(self.inputs.program).ordered_store)(&mut self.cursor, order, value, address);
    }

    /// Comes before each operation, and puts a fence there if it could hand out a new object.
    pub(super) fn publish_before(&mut self, value: Value) {
        if arch::of(self.inputs.program).keeps_stores_in_order {
            return;
        }
        let node = &self.graph.values[value];
        match node.op {
            Op::Fence(_) => self.unpublished.clear(),
            Op::StoreField(_) | Op::StoreElement(_) if self.unpublished.contains(&node.arguments[0]) => {}
            // The last operation may leave the block by itself.
            _ if self.upcoming.is_empty() => self.publish(),
            Op::LoadField(_) | Op::LoadStatic(_) | Op::LoadElement(_) => {}
            op if op.is_pure() || allocates(op) => {}
            _ => self.publish(),
        }
        self.unpublished.extend(allocates(node.op).then_some(value));
    }

    pub(super) fn publish(&mut self) {
        if !std::mem::take(&mut self.unpublished).is_empty() {
            self.fence(MemoryOrder::Plain);
        }
    }
}
