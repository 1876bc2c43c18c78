//! Leaves the constants that the layout chose out of a method's code until it is finished, so that cached code still
//! fits after an edit has moved every Klass and object.
//!
//! Cranelift has no relocation for an immediate, so a *hole* goes through three forms:
//!
//! 1. In the lowered function it is a symbol, about whose value no pass can assume anything.
//! 2. Before instruction selection, each use of it gets a constant of its own, a *marker*, which becomes an immediate.
//! 3. The markers are found in the machine code, and the real values are written over them.
//!
//! A hole is the low 31 bits of a value. The bits above, which decide the encoding, stay part of the function. Instruction
//! selection changes a constant only by adding it into an address, and no marker is offered for that except where the sum
//! is planned for. Unless each marker is found exactly once, the method is compiled again without holes.
//!
//! Every build takes this path, with a cache or without, so the cache cannot change the executable.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{ExternalName, Function, GlobalValueData, Inst, InstBuilder, InstructionData};
use cranelift_codegen::ir::{KnownSymbol, Opcode, Type, Value};
use cranelift_codegen::isa::TargetIsa;
use cranelift_entity::EntitySet;
use smallvec::SmallVec;

use super::polish::is_pure;

const LOW_BITS: i64 = 0x7FFF_FFFF;
/// Markers count up from here. Its upper bytes are rare in code.
const FIRST_MARKER: u32 = 0x379A_2700;
/// An address below this, plus an offset or a few below [`LARGEST_ADDEND`], still has only low bits.
const LARGEST_ADDRESS: i64 = 1 << 30;
const LARGEST_ADDEND: i64 = 1 << 24;
/// How many instructions may lie between a hole and a value that counts as computed from it alone.
const DEEPEST: u32 = 4;

/// The real values of one function's holes. Equal values get a hole each, since they may differ in the next build.
#[derive(Default)]
pub struct Holes(Vec<i64>);

/// A value that only the layout decides: a hole plus `addend`, shifted right.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Formula {
    pub hole: u32,
    pub addend: u32,
    pub shift: u32,
}

/// Whether the target's instructions hold 32-bit constants in one piece.
pub fn are_possible(isa: &dyn TargetIsa) -> bool {
    isa.name() == "x64"
}

impl Holes {
    /// A negative value must not go into an address.
    pub fn value(&mut self, cursor: &mut FuncCursor, ty: Type, value: i64) -> Value {
        if (LARGEST_ADDRESS..=LOW_BITS).contains(&value) {
            return cursor.ins().iconst(ty, value);
        }
        let offset = (value & !LOW_BITS | self.0.len() as i64).into();
        self.0.push(value);
        let name = ExternalName::KnownSymbol(KnownSymbol::ElfGlobalOffsetTable);
        let symbol =
            cursor.func.create_global_value(GlobalValueData::Symbol { name, offset, colocated: true, tls: false });
        let wide = cursor.ins().symbol_value(I64, symbol);
        if ty == I64 { wide } else { cursor.ins().ireduce(ty, wide) }
    }

    /// Overwrites the marker at each offset.
    pub fn fill(&self, code: &mut [u8], markers: &[(u32, Formula)]) {
        for &(offset, Formula { hole, addend, shift }) in markers {
            let value = self.0[hole as usize];
            let word = code[offset as usize..].first_chunk_mut().expect("a marker was found there");
            let high_bit = u32::from_le_bytes(*word) & !LOW_BITS as u32;
            *word = (high_bit | (((value & LOW_BITS) as u32 + addend) >> shift)).to_le_bytes();
        }
    }
}

/// Puts markers in place of the holes, and gives what each stands for. Instructions that nothing needs get none.
pub fn mark(function: &mut Function) -> Vec<Formula> {
    if function.global_values.is_empty() {
        return Vec::new();
    }
    let instructions = function.layout.blocks().flat_map(|block| function.layout.block_insts(block));
    let mut pending: Vec<Inst> = instructions.filter(|&it| !is_pure(function, it)).collect();
    let mut needed = EntitySet::with_capacity(function.dfg.num_insts());
    needed.extend(pending.iter().copied());
    let mut marking = Marking { cursor: FuncCursor::new(function), formulas: Vec::new() };
    while let Some(instruction) = pending.pop() {
        marking.replace_operands(instruction);
        let dfg = &marking.cursor.func.dfg;
        let sources = dfg.inst_values(instruction).filter_map(|value| dfg.value_def(value).inst());
        pending.extend(sources.filter(|&source| needed.insert(source)));
    }
    marking.formulas
}

/// The offset of each marker, if all are there exactly once.
pub fn find_markers(code: &[u8], formulas: Vec<Formula>) -> Option<Vec<(u32, Formula)>> {
    let mut offsets = vec![None; formulas.len()];
    for (offset, bytes) in (0..).zip(code.windows(4)) {
        let word = u32::from_le_bytes(bytes.try_into().expect("a window has four bytes")) & LOW_BITS as u32;
        if offsets.get_mut(word.wrapping_sub(FIRST_MARKER) as usize).is_some_and(|it| it.replace(offset).is_some()) {
            return None;
        }
    }
    offsets.into_iter().zip(formulas).map(|(offset, formula)| Some((offset?, formula))).collect()
}

struct Marking<'a> {
    cursor: FuncCursor<'a>,
    formulas: Vec<Formula>,
}

impl Marking<'_> {
    fn replace_operands(&mut self, instruction: Inst) {
        let data = self.cursor.func.dfg.insts[instruction];
        let mut operands: SmallVec<Value, 8> = self.cursor.func.dfg.inst_values(instruction).collect();
        let (count, marked_before) = (operands.len(), self.formulas.len());
        self.cursor.goto_inst(instruction);
        for (index, operand) in operands.iter_mut().enumerate() {
            let ty = self.cursor.func.dfg.value_type(*operand);
            *operand = match (self.formula(*operand, DEEPEST), data.load_store_offset()) {
                // This sum may become part of several addresses, so the marker goes into a register.
                (Some((formula, 0)), _) if data.opcode() == Opcode::Iadd && ty == I64 => {
                    let narrow = self.marker(formula, I32, 0);
                    self.cursor.ins().uextend(I64, narrow)
                }
                (Some((formula, high_bits)), _) => self.marker(formula, ty, high_bits),
                (None, Some(offset)) if index + 1 == count => self.displaced(*operand, offset).unwrap_or(*operand),
                _ => *operand,
            };
        }
        if self.formulas.len() != marked_before {
            self.cursor.func.dfg.overwrite_inst_values(instruction, operands.into_iter());
        }
    }

    /// For the address `base + hole` of an access at `offset`: one whose displacement will be just the marker.
    fn displaced(&mut self, address: Value, offset: i32) -> Option<Value> {
        let InstructionData::Binary { opcode: Opcode::Iadd, args: [left, right] } = self.definition(address)? else {
            return None;
        };
        let as_term = |base, term| Some((base, self.formula(term, DEEPEST)?));
        let (base, (formula, high_bits)) = as_term(left, right).or_else(|| as_term(right, left))?;
        let formula =
            formula.plus(offset.into()).filter(|_| high_bits == 0 && self.formula(base, DEEPEST).is_none())?;
        let term = self.marker(formula, I64, -i64::from(offset));
        Some(self.cursor.ins().iadd(base, term))
    }

    /// A new marker plus `rest`.
    fn marker(&mut self, formula: Formula, ty: Type, rest: i64) -> Value {
        let value = rest + i64::from(FIRST_MARKER) + self.formulas.len() as i64;
        self.formulas.push(formula);
        self.cursor.ins().iconst(ty, if ty == I32 { i64::from(value as u32) } else { value })
    }

    fn definition(&self, value: Value) -> Option<InstructionData> {
        let dfg = &self.cursor.func.dfg;
        dfg.value_def(value).inst().map(|instruction| dfg.insts[instruction])
    }

    /// The low bits of a value that comes from a hole and constants alone, and its high bits.
    fn formula(&self, value: Value, depth: u32) -> Option<(Formula, i64)> {
        let inner = |operand| self.formula(operand, depth.checked_sub(1)?).filter(|it| it.1 == 0).map(|it| it.0);
        let formula = match self.definition(value)? {
            InstructionData::UnaryGlobalValue { opcode: Opcode::SymbolValue, global_value } => {
                let GlobalValueData::Symbol { offset, .. } = self.cursor.func.global_values[global_value] else {
                    return None;
                };
                let hole = (offset.bits() & LOW_BITS) as u32;
                return Some((Formula { hole, addend: 0, shift: 0 }, offset.bits() & !LOW_BITS));
            }
            InstructionData::Unary { opcode: Opcode::Uextend | Opcode::Sextend | Opcode::Ireduce, arg } => {
                inner(arg).filter(|_| [I32, I64].contains(&self.cursor.func.dfg.value_type(value)))?
            }
            InstructionData::Binary { opcode: opcode @ (Opcode::Iadd | Opcode::Ushr), args: [left, right] } => {
                let InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } = self.definition(right)? else {
                    return None;
                };
                if opcode == Opcode::Iadd {
                    inner(left)?.plus(imm.bits())?
                } else {
                    inner(left)?.shifted(imm.bits())?
                }
            }
            _ => return None,
        };
        Some((formula, 0))
    }
}

impl Formula {
    fn plus(self, number: i64) -> Option<Formula> {
        let fits = number == 0 || self.shift == 0 && (0..LARGEST_ADDEND).contains(&number);
        fits.then(|| Formula { addend: self.addend + number as u32, ..self })
    }

    fn shifted(self, count: i64) -> Option<Formula> {
        (0..31 - i64::from(self.shift)).contains(&count).then(|| Formula { shift: self.shift + count as u32, ..self })
    }
}
