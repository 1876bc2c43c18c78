//! javaot compiles Java programs to standalone native executables.

pub mod analysis;
pub mod classpath;
pub mod embedded;
pub mod ir;
pub mod model;
pub mod problem;
pub mod snapshot;
