//! What each instruction does to the operand stack and to the flow of control.

use smallvec::SmallVec;

use super::{BinaryOp, Instruction, Method, Pc, Program};

impl Instruction {
    /// The places other than the next instruction where control can go, and whether it can go on to the next.
    pub fn jumps(self) -> (SmallVec<Pc, 1>, bool) {
        match self {
            Instruction::If(_, _, target) | Instruction::IfZero(_, _, target) => ([target].into(), true),
            Instruction::Goto(target) => ([target].into(), false),
            Instruction::Switch(switch) => {
                (switch.cases.iter().map(|case| case.1).chain([switch.default]).collect(), false)
            }
            Instruction::Return(_) | Instruction::Throw | Instruction::Fail(_) => (SmallVec::new(), false),
            _ => (SmallVec::new(), true),
        }
    }

    /// Where control can go from this instruction at `pc`, exceptions aside.
    pub fn successors(self, pc: Pc) -> impl Iterator<Item = Pc> {
        let (targets, goes_on) = self.jumps();
        targets.into_iter().chain(goes_on.then_some(pc + 1))
    }
}

impl Program {
    /// How many slots an instruction takes from the operand stack, and how many it leaves there.
    pub fn stack_effect(&self, instruction: &Instruction) -> (usize, usize) {
        use Instruction::*;
        let field_slots = |field| self.field(field).ty.kind().slots();
        let call = |method: &Method| (method.argument_size(), method.result.kind().slots());
        match *instruction {
            Nop | Increment(..) | Goto(_) | Initialize(_) | Fail(_) => (0, 0),
            Const(value) => (0, value.kind().slots()),
            String(_) | Class(_) | New(_) => (0, 1),
            Load(kind, _) => (0, kind.slots()),
            Store(kind, _) | Return(kind) => (kind.slots(), 0),
            ArrayLoad(ty) => (2, ty.kind().slots()),
            ArrayStore(ty) => (2 + ty.kind().slots(), 0),
            ArrayLength | NewArray(_) | CheckCast(_) | InstanceOf(_) => (1, 1),
            Pop(slots) => (slots.into(), 0),
            Dup { slots, under } => ((slots + under).into(), (2 * slots + under).into()),
            Swap => (2, 2),
            Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr, kind) => (kind.slots() + 1, kind.slots()),
            Binary(_, kind) => (2 * kind.slots(), kind.slots()),
            Negate(kind) => (kind.slots(), kind.slots()),
            Convert(kind, to) => (kind.slots(), to.kind().slots()),
            Compare { kind, .. } => (2 * kind.slots(), 1),
            IfZero(..) | Switch(_) | Throw | MonitorEnter | MonitorExit => (1, 0),
            If(..) => (2, 0),
            GetStatic(field) => (0, field_slots(field)),
            PutStatic(field) => (field_slots(field), 0),
            GetField(field) => (1, field_slots(field)),
            PutField(field) => (1 + field_slots(field), 0),
            Invoke(_, method) => call(self.method(method)),
            InvokeAddress(method) => (call(self.method(method)).0 + 1, call(self.method(method)).1),
        }
    }
}
