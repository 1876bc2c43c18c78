//! The SSA form that the analysis, the optimiser and the code generator share.

pub mod arithmetic;
mod builder;
mod environment;
mod flow;
mod graph;
mod print;
mod queries;
mod verify;
mod writer;

pub use builder::build;
pub use environment::Environment;
pub use flow::{Flow, Loop};
pub use graph::*;
pub use print::print;
pub use verify::verify;
pub use writer::Writer;
