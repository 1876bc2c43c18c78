//! javaot compiles Java programs to standalone native executables.

pub mod classpath;
pub mod embedded;
pub mod problem;
