//! javaot compiles Java programs to standalone native executables.

pub mod analysis;
mod bug;
pub mod cache;
pub mod classpath;
pub mod cli;
pub mod codegen;
pub mod driver;
pub mod embedded;
pub mod image;
pub mod ir;
pub mod layout;
pub mod model;
pub mod opt;
pub mod problem;
pub mod profile;
pub mod report;
pub mod runtime;
pub mod snapshot;
pub mod timings;
