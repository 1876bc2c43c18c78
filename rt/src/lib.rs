//! The runtime that javaot links into every executable.

pub mod arch;
pub mod image;
pub mod klass;
pub mod natives;
pub mod object;
