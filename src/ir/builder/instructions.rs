//! What each instruction does to the operand stack, and the operations that it becomes.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Parser;
use super::intrinsics::Intrinsic;
use super::regions::RegionId;
use super::substitutes::{substitute, typed_copy};
use crate::ir::{Callee, Comparison, Edge, Op, Terminator, Value, Values, Way, arithmetic};
use crate::model::{
    BasicType, BinaryOp, ClassId, Constant, Dispatch, Field, Flags, Instruction, Kind, Method, MethodId, Pc, Switch,
};

impl Parser<'_, '_> {
    /// Answers whether control goes on to the next instruction in the current block.
    pub(super) fn parse_instruction(
        &mut self,
        instruction: Instruction,
        next: Pc,
        handler: Option<RegionId>,
    ) -> Result<bool> {
        match instruction {
            Instruction::IfZero(kind, condition, target) => {
                let operands = [self.pop(kind)?, self.out.constant(Constant::zero(kind))];
                self.compare_and_jump(condition.into(), operands, target, next)?;
            }
            Instruction::If(kind, condition, target) => {
                let operands = self.pop_all([kind, kind])?;
                self.compare_and_jump(condition.into(), operands, target, next)?;
            }
            Instruction::Goto(target) => self.jump(target)?,
            Instruction::Switch(switch) => self.switch(switch)?,
            Instruction::Return(kind) => {
                let ty = self.out.method.result;
                ensure!(kind == ty.kind(), "a result is of the wrong type");
                let result = if kind == Kind::Void { None } else { Some(self.pop(kind)?) };
                let result = result.map(|result| self.out.narrow(result, ty));
                self.leave(result);
            }
            Instruction::Throw => {
                let exception = self.pop_object()?;
                self.throw(self.out.writer.block, exception, handler)?;
            }
            Instruction::Fail(thrower) => self.out.effect(Op::Call(Callee::Direct(thrower)), &[]),
            Instruction::Invoke(dispatch, method) => return self.invoke(dispatch, self.out.program.method(method)),
            _ => return self.parse_straight(instruction).map(|()| true),
        }
        Ok(false)
    }

    fn parse_straight(&mut self, instruction: Instruction) -> Result<()> {
        let program = self.out.program;
        match instruction {
            Instruction::Const(constant) => self.push_constant(constant),
            Instruction::String(text) => {
                let string = self.out.env.intern(text);
                self.push_constant(Constant::Object(string));
            }
            Instruction::Class(class) => {
                let mirror = self.out.mirror(class);
                self.push(mirror);
            }
            Instruction::Load(kind, slot) => {
                let value = self.load(slot, kind);
                self.push(value);
            }
            Instruction::Store(kind, slot) => {
                // A former return address is an `Int` that is stored like a reference.
                let top = self.slots.last().copied().flatten().map(|top| self.out.kind(top));
                let value = self.pop(if kind == Kind::Ref && top == Some(Kind::Int) { Kind::Int } else { kind })?;
                self.store(slot, value);
            }
            Instruction::Increment(slot, by) => {
                let operands = [self.load(slot, Kind::Int), self.out.int(by.into())];
                let sum = self.out.emit(Op::Binary(BinaryOp::Add), &operands, Kind::Int);
                self.store(slot, sum);
            }
            Instruction::ArrayLoad(ty) => {
                let element = self.pop_element()?;
                self.push_result(Op::LoadElement(ty), &element, ty.kind());
            }
            Instruction::ArrayStore(ty) => {
                let value = self.pop(ty.kind())?;
                let [array, index] = self.pop_element()?;
                if ty == BasicType::Ref {
                    self.out.effect(Op::StoreCheck, &[array, value]);
                }
                self.out.effect(Op::StoreElement(ty), &[array, index, value]);
            }
            Instruction::ArrayLength => {
                let array = self.pop_object()?;
                let length = self.length_of(array);
                self.push(length);
            }
            Instruction::Pop(count) => {
                let start = self.top(count)?;
                self.slots.truncate(start);
            }
            Instruction::Dup { slots, under } => {
                let start = self.top(slots + under)?;
                self.slots.extend_from_within(start + usize::from(under)..);
                self.slots[start..].rotate_right(slots.into());
            }
            Instruction::Swap => {
                let start = self.top(2)?;
                self.slots.swap(start, start + 1);
            }
            Instruction::Binary(op, kind) => {
                let operands = self.pop_all([kind, if op.is_shift() { Kind::Int } else { kind }])?;
                if matches!((op, kind), (BinaryOp::Div | BinaryOp::Rem, Kind::Int | Kind::Long)) {
                    self.out.effect(Op::ZeroCheck, &operands[1..]);
                }
                self.push_result(Op::Binary(op), &operands, kind);
            }
            Instruction::Negate(kind) => self.apply(Op::Negate, [kind], kind)?,
            Instruction::Convert(from, to) => self.apply(Op::Convert(to), [from], to.kind())?,
            Instruction::Compare { kind, unordered } => {
                self.apply(Op::CompareThreeWay { unordered }, [kind, kind], Kind::Int)?
            }
            Instruction::GetStatic(field) => {
                self.initialize(program.field(field).holder);
                self.push_result(Op::LoadStatic(field), &[], program.field(field).ty.kind());
            }
            Instruction::PutStatic(field) => {
                let value = self.pop_for(program.field(field))?;
                self.initialize(program.field(field).holder);
                self.out.effect(Op::StoreStatic(field), &[value]);
            }
            Instruction::GetField(field) => {
                let object = self.pop_object()?;
                self.push_result(Op::LoadField(field), &[object], program.field(field).ty.kind());
            }
            Instruction::PutField(field) => {
                let value = self.pop_for(program.field(field))?;
                let object = self.pop_object()?;
                self.out.effect(Op::StoreField(field), &[object, value]);
            }
            Instruction::InvokeAddress(model) => {
                let address = self.pop(Kind::Int)?;
                let mut arguments = self.pop_arguments(program.method(model))?;
                arguments.push(address);
                self.push_result(Op::Call(Callee::Address), &arguments, program.method(model).result.kind());
            }
            Instruction::New(class) => {
                self.initialize(class);
                self.push_result(Op::New(class), &[], Kind::Ref);
            }
            Instruction::NewArray(class) => {
                let length = self.pop(Kind::Int)?;
                self.out.effect(Op::SizeCheck, &[length]);
                self.push_result(Op::NewArray(class), &[length], Kind::Ref);
            }
            Instruction::Initialize(class) if !self.out.env.initialize(class) => {
                self.out.effect(Op::InitCheck(class), &[])
            }
            Instruction::CheckCast(class) => {
                let object = self.pop(Kind::Ref)?;
                self.out.effect(Op::CastCheck(class), &[object]);
                self.push(object);
            }
            Instruction::InstanceOf(class) => self.apply(Op::InstanceOf(class), [Kind::Ref], Kind::Int)?,
            Instruction::MonitorEnter | Instruction::MonitorExit => {
                let enters = instruction == Instruction::MonitorEnter;
                let object = self.pop(Kind::Ref)?;
                self.out.null_check(object);
                self.out.effect(if enters { Op::MonitorEnter(None) } else { Op::MonitorExit(None) }, &[object]);
            }
            _ => {}
        }
        Ok(())
    }

    /// Where the top `count` slots of the stack start.
    fn top(&self, count: u8) -> Result<usize> {
        let start = self.slots.len().checked_sub(count.into());
        start.filter(|&start| start >= self.variable_count()).context("the operand stack underflows")
    }

    pub(super) fn push(&mut self, value: Value) {
        self.slots.extend([Some(value), None].into_iter().take(self.out.kind(value).slots()));
    }

    fn push_constant(&mut self, constant: Constant) {
        let value = self.out.constant(constant);
        self.push(value);
    }

    fn push_result(&mut self, op: Op, arguments: &[Value], kind: Kind) {
        let result = self.out.emit(op, arguments, kind);
        self.push(result);
    }

    pub(super) fn pop(&mut self, kind: Kind) -> Result<Value> {
        let start = self.top(kind.slots() as u8)?;
        let value = self.slots[start].filter(|&value| self.out.kind(value) == kind);
        self.slots.truncate(start);
        value.context("an operand is of the wrong type")
    }

    fn pop_into(&mut self, kinds: impl DoubleEndedIterator<Item = Kind>, values: &mut [Value]) -> Result<()> {
        values.iter_mut().rev().zip(kinds.rev()).try_for_each(|(value, kind)| self.pop(kind).map(|top| *value = top))
    }

    fn pop_all<const N: usize>(&mut self, kinds: [Kind; N]) -> Result<[Value; N]> {
        let mut values = [Value::from_u32(0); N];
        self.pop_into(kinds.into_iter(), &mut values).map(|()| values)
    }

    fn pop_arguments(&mut self, method: &Method) -> Result<Values> {
        let mut values: Values = smallvec::from_elem(Value::from_u32(0), method.arguments.len());
        self.pop_into(method.arguments.iter().map(|argument| argument.kind()), &mut values).map(|()| values)
    }

    /// Pops a reference that must not be null.
    fn pop_object(&mut self) -> Result<Value> {
        let object = self.pop(Kind::Ref)?;
        self.out.null_check(object);
        Ok(object)
    }

    /// Pops an array and an index that must lie in it.
    fn pop_element(&mut self) -> Result<[Value; 2]> {
        let index = self.pop(Kind::Int)?;
        let array = self.pop_object()?;
        let length = self.length_of(array);
        self.out.effect(Op::BoundsCheck, &[index, length]);
        Ok([array, index])
    }

    /// Pops a value to store. The store itself narrows it, unless the field is a `boolean`.
    fn pop_for(&mut self, field: &Field) -> Result<Value> {
        let value = self.pop(field.ty.kind())?;
        Ok(if field.ty == BasicType::Boolean { self.out.narrow(value, field.ty) } else { value })
    }

    fn apply<const N: usize>(&mut self, op: Op, operands: [Kind; N], result: Kind) -> Result<()> {
        self.pop_all(operands).map(|operands| self.push_result(op, &operands, result))
    }

    fn load(&mut self, slot: u16, kind: Kind) -> Value {
        // The way back from a former subroutine can seem to lead where its caller's variables are unset.
        let value = self.regions.variable(slot, kind).and_then(|variable| self.slots[variable]);
        value.unwrap_or_else(|| self.out.constant(Constant::zero(kind)))
    }

    fn length_of(&mut self, array: Value) -> Value {
        match &self.out.writer.graph.values[array] {
            node if matches!(node.op, Op::NewArray(_)) => node.arguments[0],
            _ => self.out.emit(Op::ArrayLength, &[array], Kind::Int),
        }
    }

    fn initialize(&mut self, class: ClassId) {
        let method = self.out.method;
        // A class's code runs only once it and its superclasses are initialised, or while this thread does that.
        let is_implied = !method.flags.contains(Flags::INJECTED)
            && self.out.program.superclasses(method.holder).any(|at| at == class);
        if !self.out.env.initialize(class) && !is_implied {
            self.out.effect(Op::InitCheck(class), &[]);
        }
    }

    fn compare_and_jump(&mut self, comparison: Comparison, operands: [Value; 2], target: Pc, next: Pc) -> Result<()> {
        let (condition, is_negated) = self.condition(comparison, operands);
        let (holds, fails) = self.branch(condition);
        let (taken, skipped) = if is_negated { (fails, holds) } else { (holds, fails) };
        if let (Some(taken), Some(skipped)) = (taken, skipped) {
            let (blocks, index) = (&mut self.out.writer.graph.blocks, self.out.position.bytecode_index);
            (blocks[taken].way, blocks[skipped].way) = (Some(Way::Taken(index)), Some(Way::Skipped(index)));
        }
        taken.map_or(Ok(()), |block| self.jump_from(block, target))?;
        skipped.map_or(Ok(()), |block| self.jump_from(block, next))
    }

    /// A value to branch on, and whether the comparison holds when it is zero rather than when it is not.
    fn condition(&mut self, comparison: Comparison, [left, right]: [Value; 2]) -> (Value, bool) {
        let node = self.out.writer.graph.values[left].clone();
        let is_equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
        match (node.op, self.out.constant_of(right)) {
            (Op::CompareThreeWay { unordered }, Some(zero @ Constant::Int(0))) => {
                // Only `Ne` holds for NaN, so any other test that NaN passes must be asked the other way round.
                let holds_for_nan = arithmetic::holds(comparison, Constant::Int(unordered.into()), zero);
                let is_negated = holds_for_nan && self.out.kind(node.arguments[0]) != Kind::Long;
                let comparison = if is_negated { comparison.negated() } else { comparison };
                (self.out.emit(Op::Compare(comparison), &node.arguments, Kind::Int), is_negated)
            }
            (_, Some(Constant::Int(0))) if is_equality => (left, comparison == Comparison::Eq),
            (_, Some(Constant::Null)) if self.out.is_not_null(left) => (self.out.int(1), comparison == Comparison::Eq),
            _ => (self.out.emit(Op::Compare(comparison), &[left, right], Kind::Int), false),
        }
    }

    fn switch(&mut self, switch: &Switch) -> Result<()> {
        let key = self.pop(Kind::Int)?;
        if let Some(Constant::Int(key)) = self.out.constant_of(key) {
            return self.jump(switch.cases.iter().find(|case| case.0 == key).map_or(switch.default, |case| case.1));
        }
        let mut blocks = FxHashMap::default();
        let mut edge_to = |pc: Pc| -> Result<Edge> {
            if let std::collections::hash_map::Entry::Vacant(entry) = blocks.entry(pc) {
                let block = *entry.insert(self.out.writer.graph.add_block());
                let to = self.code.positions.get(pc as usize).map_or(0, |position| position.bytecode_index);
                self.out.writer.graph.blocks[block].way = Some(Way::Case(self.out.position.bytecode_index, to));
                self.jump_from(block, pc)?;
            }
            Ok(Edge::to(blocks[&pc]))
        };
        let cases = switch.cases.iter().filter(|case| case.1 != switch.default);
        let cases = cases.map(|&(key, pc)| Ok((key, edge_to(pc)?))).collect::<Result<_>>()?;
        let default = edge_to(switch.default)?;
        self.out.writer.terminate(Terminator::Switch { key, cases, default });
        Ok(())
    }

    /// Answers whether the call can return.
    fn invoke(&mut self, dispatch: Dispatch, method: &Method) -> Result<bool> {
        let arguments = self.pop_arguments(method)?;
        if dispatch == Dispatch::Static {
            self.initialize(method.holder);
        } else {
            let receiver = *arguments.first().context("a call has no receiver")?;
            self.out.null_check(receiver);
            if self.out.constant_of(receiver) == Some(Constant::Null) {
                return Ok(false);
            }
        }
        let kind = method.result.kind();
        match self.bind(dispatch, method, &arguments) {
            Callee::Direct(target) => self.call(target, &arguments, kind),
            callee => self.push_result(Op::Call(callee), &arguments, kind),
        }
        Ok(true)
    }

    fn bind(&self, dispatch: Dispatch, method: &Method, arguments: &[Value]) -> Callee {
        let program = self.out.program;
        if matches!(dispatch, Dispatch::Static | Dispatch::Direct) {
            return Callee::Direct(method.id);
        }
        // Any other call stays virtual even if it has one target, which then is reachable only if it has a receiver.
        match self.out.exact_class(arguments[0]).filter(|&class| program.is_subtype(class, method.holder)) {
            Some(class) => Callee::Direct(program.select(class, method.id)),
            None if dispatch == Dispatch::Interface => Callee::Interface(method.id),
            None if Intrinsic::of(program, method).is_some() => Callee::Direct(method.id),
            None if typed_copy(&self.out, method, arguments).is_some() => Callee::Direct(method.id),
            None => Callee::Virtual(method.id),
        }
    }

    fn call(&mut self, target: MethodId, arguments: &[Value], kind: Kind) {
        let program = self.out.program;
        if let Some(intrinsic) = Intrinsic::of(program, program.method(target)) {
            return intrinsic.expand(&mut self.out, arguments, kind).into_iter().for_each(|result| self.push(result));
        }
        let constants: SmallVec<_, 4> = arguments.iter().map(|&argument| self.out.constant_of(argument)).collect();
        if let [Some(Constant::Object(mirror)), _] = constants[..]
            && program.method(target).name == "isInstance"
            && let Some(class) = self.out.env.mirrored_class(mirror)
            && !program.class(class).is_primitive()
            && program.method(target).holder == program.known.class
        {
            return self.push_result(Op::InstanceOf(class), &arguments[1..], kind);
        }
        match self.out.env.constant_call(target, &constants) {
            Some(_) if kind == Kind::Void => {}
            Some(result) => self.push_constant(result),
            None => {
                let target = substitute(&self.out, program.method(target), arguments).unwrap_or(target);
                self.push_result(Op::Call(Callee::Direct(target)), arguments, kind);
            }
        }
    }
}
