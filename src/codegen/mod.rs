//! The back end: turns optimised graphs into machine code through Cranelift.
//!
//! Code comes out with no address of its own. Klasses and snapshot objects are constants in it, and its only
//! relocations are calls, which `image` resolves.

pub mod arch;
mod broker;
mod emit;
mod holes;
mod lower;
mod machine_code;
mod polish;
mod shorten;
mod survey;

use cranelift_entity::PrimaryMap;
use javaot_abi::diagnosis::HeldLock;
use smallvec::SmallVec;

pub use broker::compile_all;

use crate::analysis::World;
use crate::ir::{Frame, FrameId};
use crate::layout::Layout;
use crate::model::{MethodId, Program};
use crate::runtime::Runtime;
use crate::snapshot::Heap;

/// The frozen results of the earlier stages.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub program: &'a Program,
    pub heap: &'a Heap,
    pub world: &'a World,
    pub layout: &'a Layout,
    pub runtime: &'a Runtime,
    /// Whether to note where each instruction came from. It does not change the code.
    pub debug: bool,
}

/// What a direct call calls.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Symbol {
    Method(MethodId),
    Runtime(&'static str),
}

pub struct Relocation {
    pub offset: u32,
    pub target: Symbol,
    pub addend: i64,
}

/// A call that is a safepoint, or a load that is a null check. Offsets count from the method's first byte.
pub struct CallSite {
    pub return_offset: u32,
    pub handler_offset: Option<u32>,
    /// The offsets from SP of the live references.
    pub references: SmallVec<u32, 4>,
    pub frame: FrameId,
    /// Not a call, but a load that faults on null. These follow the calls, which are in order of address.
    pub is_null_access: bool,
}

pub struct CompiledMethod {
    pub method: MethodId,
    pub code: Vec<u8>,
    pub alignment: u32,
    /// FP minus SP.
    pub frame_size: u32,
    pub relocations: Vec<Relocation>,
    pub sites: Vec<CallSite>,
    /// With offsets in place of addresses.
    pub locks: Vec<HeldLock>,
    /// For debuggers: the offset and the frame of each instruction that has one, in rising order.
    pub lines: Vec<(u32, FrameId)>,
    pub frames: PrimaryMap<FrameId, Frame>,
    /// The methods that it calls through a dispatch table.
    pub dispatched: Vec<MethodId>,
}

impl CompiledMethod {
    /// The methods that it calls directly.
    fn callees(&self) -> impl Iterator<Item = MethodId> {
        self.relocations
            .iter()
            .filter_map(|it| if let Symbol::Method(callee) = it.target { Some(callee) } else { None })
    }
}

/// The program's code, in the order in which it is to be placed.
pub struct Compiled {
    pub methods: Vec<CompiledMethod>,
    /// In an instrumented build, what the code's counters count.
    pub profile_plans: Option<crate::analysis::Blob>,
}

impl Compiled {
    pub fn method_count(&self) -> usize {
        self.methods.len()
    }
}
