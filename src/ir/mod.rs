//! The SSA form that the analysis, the optimiser and the code generator share.

pub mod arithmetic;
mod builder;
mod environment;
mod flow;
mod frequency;
mod graph;
mod liveness;
mod measured;
mod print;
mod probe;
mod queries;
mod verify;
mod writer;

pub use builder::build;
pub use environment::Environment;
pub use flow::{Flow, Loop};
pub use frequency::frequencies;
pub use graph::*;
pub use liveness::live_references;
pub use measured::{Context, Counts, Measured};
pub use print::print;
pub use probe::{Probe, Probing, Way};
pub use verify::verify;
pub use writer::Writer;
