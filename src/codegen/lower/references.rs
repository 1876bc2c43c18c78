//! Keeps movable references safe across safepoints.
//!
//! Each live reference is in a register (a Cranelift value), in its own stack slot, or in both. A safepoint stores
//! those that are not in their slots yet, lists all the slots in its stack map, and invalidates the registers; the next
//! use reloads. A slow path does its stores and reloads inside its cold block, and leaves the fast path as it was.
//!
//! Slots are shared by colouring. Blocks are lowered in an order that respects dominance, so giving each new reference
//! a colour that no live one has is enough (Hack, Grund and Goos, "Register allocation for programs in SSA form").

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, UserStackMapEntry};
use smallvec::SmallVec;

use super::{Lowering, Operands};
use crate::ir::Value;

/// A live reference. At least one of its two places is valid.
#[derive(Clone, Copy)]
pub struct Held {
    pub value: Value,
    pub colour: u32,
    pub register: Option<clif::Value>,
    pub in_slot: bool,
    /// Allocated in the nursery since the last safepoint, so that stores into it need no barrier.
    pub is_young: bool,
}

/// The stack slot of each colour, made when a reference is first stored there.
#[derive(Default)]
pub struct Slots(Vec<Option<clif::StackSlot>>);

impl Lowering<'_> {
    fn is_live(&self, value: Value) -> bool {
        self.last_uses[value] > self.position
    }

    /// Forgets the references that nothing after the current operation uses.
    pub(super) fn drop_dead_references(&mut self) {
        self.held.retain(|held| self.last_uses[held.value] > self.position);
    }

    pub(super) fn hold(&mut self, value: Value, register: clif::Value) {
        if !self.is_live(value) {
            return;
        }
        let mut taken: SmallVec<bool, 32> = smallvec::from_elem(false, self.held.len() + 1);
        for held in &self.held {
            if let Some(taken) = taken.get_mut(held.colour as usize) {
                *taken = true;
            }
        }
        let colour = taken.iter().take_while(|&&taken| taken).count() as u32;
        let is_young = self.allocates_young(value);
        self.held.push(Held { value, colour, register: Some(register), in_slot: false, is_young });
    }

    pub(super) fn held_index(&self, value: Value) -> Option<usize> {
        self.held.iter().rposition(|held| held.value == value)
    }

    /// The reference in a register, if it is live.
    pub(super) fn reference(&mut self, value: Value) -> Option<clif::Value> {
        self.held_index(value).map(|index| self.reload(index))
    }

    pub(super) fn reload(&mut self, index: usize) -> clif::Value {
        let register = self.held[index].register.unwrap_or_else(|| {
            let slot = self.slot(index);
            self.ins().stack_load(I64, I64, slot, 0)
        });
        *self.held[index].register.insert(register)
    }

    pub(super) fn spill(&mut self, index: usize) {
        if let Held { register: Some(register), in_slot: false, .. } = self.held[index] {
            let slot = self.slot(index);
            self.ins().stack_store(I64, register, slot, 0);
            self.held[index].in_slot = true;
        }
    }

    pub(super) fn slot(&mut self, index: usize) -> clif::StackSlot {
        let (slots, colour) = (&mut self.slots.0, self.held[index].colour as usize);
        slots.resize(slots.len().max(colour + 1), None);
        let data = StackSlotData::new(StackSlotKind::ExplicitSlot, I64.bytes(), I64.bytes().ilog2() as u8);
        *slots[colour].get_or_insert_with(|| self.cursor.func.create_sized_stack_slot(data))
    }

    /// Makes the call that `write_call` writes a safepoint.
    pub(super) fn safepoint(&mut self, write_call: impl FnOnce(&mut Self) -> clif::Inst) -> clif::Inst {
        self.drop_dead_references();
        (0..self.held.len()).for_each(|index| self.spill(index));
        let call = write_call(self);
        self.mark_site(call);
        self.note_held_locks(call);
        for index in 0..self.held.len() {
            let slot = self.slot(index);
            self.cursor.func.dfg.append_user_stack_map_entry(call, UserStackMapEntry { ty: I64, slot, offset: 0 });
            self.held[index].register = None;
            self.held[index].is_young = false;
        }
        call
    }

    /// Gives the instruction an entry in the code tables, with the current frame.
    pub(super) fn mark_site(&mut self, instruction: clif::Inst) {
        self.cursor.func.set_srcloc(instruction, clif::SourceLoc::new(self.frame.as_u32()));
    }

    /// Ends a fast path that may have left for the block `slow`, fills that block with `write_slow_path`, which may
    /// reach safepoints, and continues where the two meet. Either both paths give a result or neither does.
    pub(super) fn rejoin(
        &mut self,
        slow: clif::Block,
        fast_result: Option<clif::Value>,
        write_slow_path: impl FnOnce(&mut Self) -> Option<clif::Value>,
    ) -> Option<clif::Value> {
        self.drop_dead_references();
        let join = self.new_block();
        let mut joined = self.held.clone();
        let mut carried = SmallVec::<usize, 8>::new();
        let mut arguments = Operands::new();
        for (index, held) in joined.iter_mut().enumerate() {
            held.is_young = false;
            // One that is in its slot is reloaded only if it is used again, which keeps the slow path short.
            if let Some(register) = held.register.take().filter(|_| !held.in_slot) {
                carried.push(index);
                arguments.push(register);
                held.register = Some(self.parameter(join, I64));
            }
        }
        arguments.extend(fast_result);
        self.jump(join, &arguments);

        self.in_cold_block(slow, |this| {
            let slow_result = write_slow_path(this);
            let arguments: Operands = carried.iter().map(|&index| this.reload(index)).chain(slow_result).collect();
            this.jump(join, &arguments);
        });
        self.held = joined;
        self.switch_to(join);
        fast_result.map(|result| self.parameter(join, self.value_type(result)))
    }

    /// Fills another block, and comes back to the present place and state.
    pub(super) fn in_cold_block(&mut self, block: clif::Block, fill: impl FnOnce(&mut Self)) {
        let saved = (self.cursor.position(), self.held.clone(), self.cold);
        self.cold = true;
        self.switch_to(block);
        fill(self);
        self.cursor.set_position(saved.0);
        (self.held, self.cold) = (saved.1, saved.2);
    }
}
