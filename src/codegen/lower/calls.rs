//! Calls: of Java code, of natives, and of the runtime's stubs.

use std::mem::offset_of;

use anyhow::{Context, Result};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, AbiParam, BlockArg, ExceptionTableData, ExceptionTableItem, ExtFuncData, ExternalName, InstBuilder,
    Signature, Type, UserExternalName,
};
use cranelift_codegen::isa::CallConv;
use javaot_abi::klass::Klass;
use javaot_abi::natives::Effect;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Lowering, Operands, type_of};
use crate::analysis::Set;
use crate::codegen::Symbol;
use crate::ir::Callee;
use crate::layout::Dispatch;
use crate::model::{Constant, Helper, Kind, MethodId};

/// The first slots of a table take a shorter instruction.
const SHORT_OFFSETS: u32 = 128;

pub fn signature(convention: CallConv, parameters: impl Iterator<Item = Type>, result: Kind) -> Signature {
    let returns = (result != Kind::Void).then(|| AbiParam::new(type_of(result))).into_iter().collect();
    Signature { params: parameters.map(AbiParam::new).collect(), returns, call_conv: convention }
}

/// What the function has declared so far.
#[derive(Default)]
pub struct Imports {
    symbols: Set<Symbol>,
    signatures: FxHashMap<(CallConv, SmallVec<Type, 8>, Kind), clif::SigRef>,
    functions: FxHashMap<(Symbol, clif::SigRef), clif::FuncRef>,
}

impl Imports {
    pub fn into_symbols(self) -> Vec<Symbol> {
        self.symbols.into_iter().collect()
    }
}

#[derive(Clone, Copy)]
enum Code {
    Named(Symbol),
    At(clif::Value),
}

impl Lowering<'_> {
    pub(super) fn call(
        &mut self,
        callee: Callee,
        mut arguments: Operands,
        result: Kind,
    ) -> Result<Option<clif::Value>> {
        let code = match callee {
            Callee::Direct(method) => Code::Named(Symbol::Method(method)),
            Callee::Virtual(method) | Callee::Interface(method) => match self.dispatch(method, arguments[0]) {
                Some(code) => code,
                None => {
                    self.trap();
                    let nowhere = self.cold_block();
                    self.switch_to(nowhere);
                    return (result != Kind::Void).then(|| self.constant(Constant::zero(result))).transpose();
                }
            },
            Callee::Address => {
                let address = arguments.pop().context("the call has no address")?;
                Code::At(self.ins().uextend(I64, address))
            }
            Callee::Native(method) => return self.call_native(method, arguments, result),
        };
        Ok(self.call_java(code, &arguments, result))
    }

    /// Gives nothing if no receiver can exist.
    fn dispatch(&mut self, method: MethodId, receiver: clif::Value) -> Option<Code> {
        let (table, offset) = match self.inputs.layout.selectors.dispatch(method) {
            Dispatch::Never => return None,
            Dispatch::Direct(target) => return Some(Code::Named(Symbol::Method(target))),
            Dispatch::Vtable(offset) => (self.klass_of(receiver), offset),
            Dispatch::Itable(offset) => {
                let klass = self.klass_of(receiver);
                (self.load_from_image(klass, offset_of!(Klass, itable)), offset)
            }
        };
        self.dispatched.push(method);
        let (table, offset) = self.at_placed_offset(table, offset, SHORT_OFFSETS);
        Some(Code::At(self.load_from_image(table, offset as usize)))
    }

    fn call_native(&mut self, method: MethodId, mut arguments: Operands, result: Kind) -> Result<Option<clif::Value>> {
        let key = self.inputs.program.method_key(method);
        let native = self.inputs.runtime.native(&key).with_context(|| format!("the runtime lacks {key}"))?;
        if native.effect == Effect::Vm {
            arguments.insert(0, self.ins().get_pinned_reg(I64));
        }
        let code = Code::Named(Symbol::Runtime(native.symbol));
        let write_call = |this: &mut Self| this.plain_call(code, CallConv::SystemV, &arguments, result);
        let call = if native.effect.is_safepoint() { self.safepoint(write_call) } else { write_call(self) };
        Ok(self.result_of(call))
    }

    /// Calls a C function of the runtime that is no safepoint.
    pub(super) fn call_c(&mut self, symbol: &'static str, arguments: &[clif::Value], result: Kind) -> clif::Value {
        let call = self.plain_call(Code::Named(Symbol::Runtime(symbol)), CallConv::SystemV, arguments, result);
        self.cursor.func.dfg.first_result(call)
    }

    /// Calls a stub that keeps every register and is a safepoint.
    pub(super) fn call_stub(&mut self, stub: &'static str, arguments: &[clif::Value]) {
        self.safepoint(|this| this.call_leaf_stub(stub, arguments));
    }

    pub(super) fn call_leaf_stub(&mut self, stub: &'static str, arguments: &[clif::Value]) -> clif::Inst {
        self.plain_call(Code::Named(Symbol::Runtime(stub)), CallConv::PreserveAll, arguments, Kind::Void)
    }

    pub(super) fn call_helper(&mut self, helper: Helper, arguments: &[clif::Value]) {
        self.call_java(Code::Named(Symbol::Method(self.inputs.program.helper(helper))), arguments, Kind::Void);
    }

    /// A new cold block that throws by calling the helper, with the arguments that it computes there.
    pub(super) fn throw_block<const N: usize>(
        &mut self,
        helper: Helper,
        arguments: impl FnOnce(&mut Self) -> [clif::Value; N],
    ) -> clif::Block {
        let block = self.cold_block();
        self.in_cold_block(block, |this| {
            let arguments = arguments(this);
            this.call_without_return(Symbol::Method(this.inputs.program.helper(helper)), &arguments);
        });
        block
    }

    /// Ends the block with a call that always throws, across which only what the handler needs is live.
    pub(super) fn call_without_return(&mut self, symbol: Symbol, arguments: &[clif::Value]) {
        let edge = self.handler.map(|handler| handler.edge);
        self.held.retain(|held| {
            edge.is_some_and(|edge| {
                edge.arguments.contains(&held.value)
                    || self.survey.live_in[edge.target].binary_search(&held.value).is_ok()
            })
        });
        self.call_java(Code::Named(symbol), arguments, Kind::Void);
        self.trap();
    }

    fn call_java(&mut self, code: Code, arguments: &[clif::Value], result: Kind) -> Option<clif::Value> {
        let Some(handler) = self.handler else {
            let call = self.safepoint(|this| this.plain_call(code, CallConv::Tail, arguments, result));
            return self.result_of(call);
        };

        let (returned, landing) = (self.new_block(), self.cold_block());
        let value = (result != Kind::Void).then(|| self.parameter(returned, type_of(result)));
        let caught = self.parameter(landing, I64);
        let signature = self.import_signature(CallConv::Tail, arguments, result);
        let dfg = &mut self.cursor.func.dfg;
        let on_return = dfg.block_call(returned, value.map(|_| BlockArg::TryCallRet(0)).as_slice());
        let on_throw = ExceptionTableItem::Default(dfg.block_call(landing, &[BlockArg::TryCallExn(0)]));
        let table = dfg.exception_tables.push(ExceptionTableData::new(signature, on_return, [on_throw]));
        self.safepoint(|this| match code {
            Code::Named(symbol) => {
                let function = this.import_function(symbol, signature);
                this.ins().try_call(function, arguments, table)
            }
            Code::At(address) => this.ins().try_call_indirect(address, arguments, table),
        });
        self.arrive(landing, handler.edge, Some((handler.exception, caught)));
        self.switch_to(returned);
        value
    }

    fn plain_call(&mut self, code: Code, convention: CallConv, arguments: &[clif::Value], result: Kind) -> clif::Inst {
        let signature = self.import_signature(convention, arguments, result);
        match code {
            Code::Named(symbol) => {
                let function = self.import_function(symbol, signature);
                self.ins().call(function, arguments)
            }
            Code::At(address) => self.ins().call_indirect(signature, address, arguments),
        }
    }

    fn result_of(&self, call: clif::Inst) -> Option<clif::Value> {
        self.cursor.func.dfg.inst_results(call).first().copied()
    }

    fn import_signature(&mut self, convention: CallConv, arguments: &[clif::Value], result: Kind) -> clif::SigRef {
        let key = (convention, arguments.iter().map(|&argument| self.value_type(argument)).collect(), result);
        *self.imports.signatures.entry(key).or_insert_with_key(|(_, types, _)| {
            self.cursor.func.import_signature(signature(convention, types.iter().copied(), result))
        })
    }

    fn import_function(&mut self, symbol: Symbol, signature: clif::SigRef) -> clif::FuncRef {
        *self.imports.functions.entry((symbol, signature)).or_insert_with(|| {
            let index = self.imports.symbols.insert_full(symbol).0 as u32;
            let name =
                ExternalName::User(self.cursor.func.declare_imported_user_function(UserExternalName::new(0, index)));
            self.cursor.func.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
        })
    }
}
