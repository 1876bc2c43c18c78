//! The counting that an instrumented build does, in the table that each thread has to itself.

use anyhow::{Result, bail};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use javaot_abi::profile::table;
use javaot_abi::{stubs, thread};

use super::Lowering;
use crate::ir::{Node, Probe};
use crate::model::Kind;

impl Lowering<'_> {
    pub(super) fn count(&mut self, probe: Probe, node: &Node, operands: &[Value]) -> Result<Option<Value>> {
        match probe {
            Probe::Counters { slot, size } => return Ok(Some(self.counters(slot, size))),
            Probe::Add(counter) => {
                let amount = self.ins().uextend(I64, operands[1]);
                self.add_to(operands[0], counter as i32 * table::WORD, amount);
            }
            Probe::Mark(index) => {
                let one = self.ins().iconst(I8, 1);
                self.store(one, operands[0], index as i32);
            }
            Probe::Tally { slot, site } if self.graph.values[node.arguments[0]].kind == Kind::Ref => {
                let done = self.new_block();
                self.leave_if_zero(operands[0], done);
                let klass = self.klass_of(operands[0]);
                let value = self.ins().ushr_imm_u(klass, i64::from(table::KLASS_SHIFT));
                self.tally(table::site_key(slot, site), value);
                self.jump(done, &[]);
                self.switch_to(done);
            }
            Probe::Tally { slot, site } => {
                let zeros = self.ins().clz(operands[0]);
                let value = self.ins().uextend(I64, zeros);
                self.tally(table::site_key(slot, site), value);
            }
            Probe::Way(..) | Probe::Type | Probe::Class(_) | Probe::Length => bail!("it has not been given a counter"),
        }
        Ok(None)
    }

    fn counters(&mut self, slot: u32, size: u32) -> Value {
        let (slow, done) = (self.cold_block(), self.new_block());
        let own_table = self.load_from_thread(I64, thread::COUNTERS);
        self.leave_if_zero(own_table, slow);
        let counters = self.load(I64, own_table, table::slot_offset(slot) as i32);
        self.leave_if_zero(counters, slow);
        self.jump(done, &[counters]);

        self.switch_to(slow);
        let arguments = [self.address(slot), self.int(size)];
        self.call_leaf_stub(stubs::MAKE_COUNTERS, &arguments);
        let counters = self.load_from_thread(I64, thread::RESULT);
        self.jump(done, &[counters]);
        self.switch_to(done);
        self.parameter(done, I64)
    }

    fn tally(&mut self, site_key: u64, value: Value) {
        let key = self.ins().iadd_imm_u(value, site_key as i64);
        let index = self.ins().iadd_imm_u(value, i64::from(table::first_row(site_key)));
        let index = self.ins().band_imm_u(index, i64::from(table::ROWS - 1));
        let offset = self.scale(index, table::ROW_SIZE.ilog2());
        let own_table = self.load_from_thread(I64, thread::COUNTERS);
        let row = self.ins().iadd(own_table, offset);
        let owner = self.load(I64, row, 0);
        let is_foreign = self.ins().icmp(IntCC::NotEqual, owner, key);
        let (slow, owned) = (self.cold_block(), self.new_block());
        self.branch(is_foreign, slow, owned);

        self.switch_to(slow);
        self.call_leaf_stub(stubs::CLAIM_ROW, &[key, offset]);
        self.jump(owned, &[]);
        self.switch_to(owned);
        let one = self.ins().iconst(I64, 1);
        self.add_to(row, table::WORD, one);
    }

    fn add_to(&mut self, base: Value, offset: i32, amount: Value) {
        let count = self.load(I64, base, offset);
        let count = self.ins().iadd(count, amount);
        self.store(count, base, offset);
    }
}
