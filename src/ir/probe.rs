//! What ties a graph to a profile: the names of the ways through bytecode, and the operations that count them.
//!
//! Only an instrumented build has probes. To every pass a probe is an operation that cannot throw, touches no memory of
//! the program, and must run exactly as often as it did. It may be copied along with its block.

use crate::model::{ClassId, MethodId};

/// A way that control takes through a method's bytecode. The numbers are bytecode indices.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Way {
    Entry,
    /// The conditional jump at this index jumps.
    Taken(u16),
    Skipped(u16),
    /// The switch at the first index goes to the second.
    Case(u16, u16),
}

/// What an instrumented build finds out about each way.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Probing {
    Counts,
    Reach,
}

/// The first four mark what is to be counted. After the last pass, they give way to the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Probe {
    /// Its frame, if it has one, is that of the call through which the method was inlined. With `(amount)`, which
    /// is a condition or the turns of a vector loop, it counts that much.
    Way(MethodId, Way),
    /// `(object)`, which may be null, is the receiver of the call or the operand of the cast at its frame.
    Type,
    /// The same, where the object's class is known.
    Class(ClassId),
    /// `(length)` is what the call at its frame copies.
    Length,

    /// The address, a `Long`, of this thread's `size` bytes of counters for the method with this slot.
    Counters { slot: u32, size: u32 },
    /// `(counters, amount)` adds an `Int` to the counter with this index.
    Add(u32),
    /// `(counters)` sets the byte with this index.
    Mark(u32),
    /// `(value)` counts an object's class, or the magnitude of an `Int`, for one of a method's sites.
    Tally { slot: u32, site: u16 },
}
