//! Divides bytecode into regions, and finds the local variables that are live in each and assigned in each loop.
//!
//! A *variable* is a local slot together with a kind that it is read as. Around a former subroutine, one slot can be
//! live with two kinds at once.

use anyhow::{Result, ensure};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Flow};
use crate::model::{BinaryOp, ClassId, Code, Instruction, Kind, Pc, Program};

/// A piece of the method with one entry. Regions are numbered like blocks, so that [`Flow`] serves them too.
pub type RegionId = Block;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Region {
    /// Where the method starts, which is never a loop header.
    Prologue,
    /// Straight code with the same handlers throughout.
    Code { start: Pc, end: Pc, handler: Option<RegionId> },
    /// Passes an exception to `target` if it is of the class, and else to `next` or the caller.
    Catch { class: Option<ClassId>, target: Pc, next: Option<RegionId> },
    /// Releases a synchronized method's monitor and passes the exception to the caller.
    Unlock,
}

pub struct Regions {
    pub regions: PrimaryMap<RegionId, Region>,
    pub flow: Flow,
    /// Each slot's variables, with their numbers.
    pub variables: Vec<SmallVec<(Kind, usize), 1>>,
    pub variable_kinds: Vec<Kind>,
    /// The variables that are live on entry to each region.
    pub live: SecondaryMap<RegionId, FixedBitSet>,
    /// For a loop header, the variables that its loop assigns.
    pub assigned: SecondaryMap<RegionId, FixedBitSet>,
    starts: Vec<Option<RegionId>>,
}

/// Whether the instruction can pass an exception to this handler.
///
/// Compilers cover each `monitorexit` with a handler that catches everything and tries it again. That would loop for
/// ever if it did throw, so such a handler is left out.
pub fn reaches_handler(instruction: Instruction, handler: Region) -> bool {
    use Instruction::*;
    match instruction {
        MonitorExit => matches!(handler, Region::Catch { class: Some(_), .. }),
        Binary(op, _) => matches!(op, BinaryOp::Div | BinaryOp::Rem),
        Nop | Const(_) | String(_) | Class(_) | Load(..) | Store(..) | Increment(..) | Pop(_) | Dup { .. } | Swap => {
            false
        }
        Negate(_) | Convert(..) | Compare { .. } | InstanceOf(_) => false,
        IfZero(..) | If(..) | Goto(_) | Switch(_) | Return(_) => false,
        _ => true,
    }
}

impl Regions {
    pub fn new(program: &Program, code: &Code, is_synchronized: bool) -> Result<Regions> {
        let (regions, starts) = divide(program, code, is_synchronized)?;
        let mut successors = SecondaryMap::<RegionId, SmallVec<RegionId, 3>>::with_capacity(regions.len());
        for (id, &region) in &regions {
            let at = |pc: Pc| starts[pc as usize];
            successors[id] = match region {
                Region::Prologue => at(0).into_iter().collect(),
                Region::Code { start, end, handler } => {
                    let instructions = &code.instructions[start as usize..end as usize];
                    let (targets, goes_on) = instructions[instructions.len() - 1].jumps();
                    let handler = handler.filter(|&to| instructions.iter().any(|&at| reaches_handler(at, regions[to])));
                    goes_on.then_some(end).into_iter().chain(targets).filter_map(at).chain(handler).collect()
                }
                Region::Catch { target, next, .. } => at(target).into_iter().chain(next).collect(),
                Region::Unlock => SmallVec::new(),
            };
        }
        let flow = Flow::new(regions.len(), RegionId::from_u32(0), |region| successors[region].iter().copied());
        let (live, assigned) = (SecondaryMap::new(), SecondaryMap::new());
        let mut this = Regions { regions, flow, variables: vec![], variable_kinds: vec![], live, assigned, starts };
        this.number_variables(code);
        this.find_live_variables(code, &successors);
        Ok(this)
    }

    /// The region that starts at this instruction. There is none past the last.
    pub fn at(&self, pc: Pc) -> Option<RegionId> {
        self.starts[pc as usize]
    }

    pub fn variables_of(&self, slot: u16) -> &[(Kind, usize)] {
        self.variables.get(usize::from(slot)).map_or(&[], |variables| variables)
    }

    pub fn variable(&self, slot: u16, kind: Kind) -> Option<usize> {
        self.variables_of(slot).iter().find(|variable| variable.0 == kind).map(|variable| variable.1)
    }

    fn number_variables(&mut self, code: &Code) {
        for (slot, kind) in code.instructions.iter().filter_map(|&instruction| read_by(instruction)) {
            if self.variable(slot, kind).is_none() {
                self.variables.resize(self.variables.len().max(usize::from(slot) + 1), SmallVec::new());
                self.variables[usize::from(slot)].push((kind, self.variable_kinds.len()));
                self.variable_kinds.push(kind);
            }
        }
    }

    fn find_live_variables(&mut self, code: &Code, successors: &SecondaryMap<RegionId, SmallVec<RegionId, 3>>) {
        let empty = FixedBitSet::with_capacity(self.variable_kinds.len());
        let mut written = SecondaryMap::<RegionId, FixedBitSet>::with_capacity(self.regions.len());
        for &region in &self.flow.order {
            let (mut reads, mut writes) = (empty.clone(), empty.clone());
            if let Region::Code { start, end, .. } = self.regions[region] {
                for &instruction in &code.instructions[start as usize..end as usize] {
                    let read = read_by(instruction).and_then(|(slot, kind)| self.variable(slot, kind));
                    reads.extend(read.filter(|&variable| !writes[variable]));
                    if let Instruction::Store(_, slot) | Instruction::Increment(slot, _) = instruction {
                        writes.extend(self.variables_of(slot).iter().map(|variable| variable.1));
                    }
                }
            }
            (self.live[region], written[region]) = (reads, writes);
        }
        let (mut changed, mut incoming) = (true, empty.clone());
        while std::mem::take(&mut changed) {
            for &region in self.flow.order.iter().rev() {
                for &successor in &successors[region] {
                    incoming.clone_from(&self.live[successor]);
                    // A handler can be entered before any of the region's stores.
                    if matches!(self.regions[successor], Region::Code { .. }) {
                        incoming.difference_with(&written[region]);
                    }
                    changed |= !incoming.is_subset(&self.live[region]);
                    self.live[region].union_with(&incoming);
                }
            }
            changed &= !self.flow.loops.is_empty() || !self.flow.is_reducible;
        }
        for found in &self.flow.loops {
            let mut assigned = empty.clone();
            self.flow.blocks(found).iter().for_each(|&region| assigned.union_with(&written[region]));
            self.assigned[found.header] = assigned;
        }
    }
}

fn read_by(instruction: Instruction) -> Option<(u16, Kind)> {
    match instruction {
        Instruction::Load(kind, slot) => Some((slot, kind)),
        Instruction::Increment(slot, _) => Some((slot, Kind::Int)),
        _ => None,
    }
}

type Division = (PrimaryMap<RegionId, Region>, Vec<Option<RegionId>>);

fn divide(program: &Program, code: &Code, is_synchronized: bool) -> Result<Division> {
    let length = code.instructions.len();
    let mut boundaries = vec![0, length as Pc];
    for (pc, &instruction) in code.instructions.iter().enumerate() {
        let (targets, goes_on) = instruction.jumps();
        if !goes_on || !targets.is_empty() {
            boundaries.push(pc as Pc + 1);
            boundaries.extend(targets);
        }
    }
    boundaries.extend(code.handlers.iter().flat_map(|handler| [handler.start, handler.end, handler.target]));
    boundaries.sort_unstable();
    boundaries.dedup();
    ensure!(boundaries.last() == Some(&(length as Pc)), "a jump or a handler lies outside the code");

    let mut regions = PrimaryMap::new();
    regions.push(Region::Prologue);
    let outermost = is_synchronized.then(|| regions.push(Region::Unlock));
    let mut catches = FxHashMap::default();
    let mut starts = vec![None; length + 1];
    for pair in boundaries.windows(2) {
        let (start, end) = (pair[0], pair[1]);
        let mut handler = outermost;
        for row in code.handlers.iter().rev().filter(|row| (row.start..row.end).contains(&start)) {
            let class = row.class.filter(|&class| class != program.known.throwable);
            let catch = Region::Catch { class, target: row.target, next: class.and(handler) };
            handler = Some(*catches.entry(catch).or_insert_with(|| regions.push(catch)));
        }
        starts[start as usize] = Some(regions.push(Region::Code { start, end, handler }));
    }
    Ok((regions, starts))
}
