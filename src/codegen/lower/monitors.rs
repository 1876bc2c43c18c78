//! Monitors: at most one compare-and-swap on the lock word to enter and a store to exit, with a stub for every other case. See [`javaot_abi::lock`].

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use javaot_abi::klass::Klass;
use javaot_abi::{lock, stubs, thread};

use super::Lowering;
use crate::ir::MemoryOrder;
use crate::model::Helper;

impl Lowering<'_> {
    /// Enters or exits the object's monitor. `offset` is that of its lock word, if known.
    pub(super) fn monitor(&mut self, enter: bool, object: Value, offset: Option<u32>) {
        if self.prefers_size() {
            return self.call_monitor_stub(enter, object);
        }
        let slow = self.cold_block();
        self.change_lock_word(enter, object, offset, slow);
        if enter {
            self.rejoin(slow, None, |this| {
                this.call_monitor_stub(enter, object);
                None
            });
        } else {
            let done = self.new_block();
            self.jump(done, &[]);
            self.in_cold_block(slow, |this| {
                this.call_monitor_stub(enter, object);
                this.jump(done, &[]);
            });
            self.switch_to(done);
        }
    }

    fn change_lock_word(&mut self, enter: bool, object: Value, offset: Option<u32>, slow: Block) {
        let offset = match offset {
            Some(offset) => self.address(offset),
            None => {
                let klass = self.klass_of(object);
                let offset = self.load_from_image(klass, offset_of!(Klass, lock_offset));
                self.leave_if_zero(offset, slow);
                offset
            }
        };
        let word = self.ins().iadd(object, offset);
        let (unlocked, owned) = (self.int(lock::UNLOCKED), self.load_from_thread(I32, thread::LOCK_ID));
        if enter {
            return self.take_lock_word(word, unlocked, owned, slow);
        }
        self.expect_lock_word(word, owned, slow);
        self.ordered_store(MemoryOrder::Ordered, unlocked, word);
    }

    fn take_lock_word(&mut self, word: Value, unlocked: Value, owned: Value, slow: Block) {
        let (alone, shared, done) = (self.new_block(), self.new_block(), self.new_block());
        // A re-entry is told by a load, which is far cheaper than a swap that fails.
        self.expect_lock_word(word, unlocked, slow);
        let is_shared = self.load_from_thread(I32, thread::SHARES_LOCKS);
        self.ins().brif(is_shared, shared, &[], alone, &[]);

        self.switch_to(alone);
        self.store(owned, word, 0);
        self.jump(done, &[]);

        self.switch_to(shared);
        let found = self.ins().atomic_cas(MemFlagsData::trusted(), word, unlocked, owned);
        self.leave_if(found, slow);
        self.jump(done, &[]);
        self.switch_to(done);
    }

    fn expect_lock_word(&mut self, word: Value, expected: Value, slow: Block) {
        let seen = self.ins().atomic_load(I32, MemFlagsData::trusted(), word);
        let differs = self.ins().icmp(IntCC::NotEqual, seen, expected);
        self.leave_if(differs, slow);
    }

    fn call_monitor_stub(&mut self, enter: bool, object: Value) {
        if enter {
            return self.call_stub(stubs::MONITOR_ENTER, &[object]);
        }
        self.call_leaf_stub(stubs::MONITOR_EXIT, &[object]);
        let was_owner = self.load_from_thread(I64, thread::RESULT);
        let failed = self.throw_block(Helper::IllegalMonitorState, |_| []);
        self.leave_if_zero(was_owner, failed);
    }
}
