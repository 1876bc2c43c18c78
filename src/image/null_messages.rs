//! The table in which a `NullPointerException` finds its message, by the address that it was thrown from.

use anyhow::Result;
use javaot_abi::klass::{encode_list, encode_text};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Image;
use super::klasses::modified_utf8;
use crate::codegen::{CallSite, Compiled, CompiledMethod, Symbol};
use crate::model::{Helper, NullMessages, Program};
use crate::timings::time;

impl Image<'_> {
    pub(super) fn write_null_messages(&mut self, compiled: &Compiled) -> Result<u32> {
        let program = self.inputs.program;
        let of_method = |method| time("null messages", || messages_in(program, method));
        let messages: Vec<_> = compiled.methods.par_iter().map(of_method).collect();
        let mut rows = Vec::new();
        for (method, messages) in compiled.methods.iter().zip(messages) {
            for (return_offset, [action, cause]) in messages {
                let address = self.code.address(program, method.method)? + return_offset;
                rows.push([address, self.tables.share(action, 1)?, self.tables.share(cause, 1)?]);
            }
        }
        rows.sort_unstable();
        self.tables.append(&encode_list(rows.as_flattened()), 4)
    }
}

/// The return offset and the two texts of each failing null check.
fn messages_in(program: &Program, method: &CompiledMethod) -> Vec<(u32, [Vec<u8>; 2])> {
    let thrower = program.helper(Helper::NullPointer);
    let mut sources = FxHashMap::default();
    let (calls, accesses) = method.sites.split_at(method.sites.partition_point(|site| !site.is_null_access));
    let throws =
        method.relocations.iter().filter(|call| matches!(call.target, Symbol::Method(callee) if callee == thrower));
    let throws = throws.filter_map(|call| calls.get(calls.partition_point(|site| site.return_offset <= call.offset)));
    let message_of = |site: &CallSite| {
        let frame = method.frames[site.frame];
        let source = sources.entry(frame.method).or_insert_with(|| NullMessages::of(program, frame.method));
        let message = source.as_ref()?.at(frame.position.bytecode_index)?;
        Some((site.return_offset, [message.action, message.cause].map(|text| encode_text(&modified_utf8(&text)))))
    };
    throws.chain(accesses).filter_map(message_of).collect()
}
