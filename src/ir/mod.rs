//! The SSA form that the analysis, the optimiser and the code generator share.

mod environment;
mod graph;

pub use environment::Environment;
pub use graph::*;
