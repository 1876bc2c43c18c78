//! The Java methods that are written in Rust.
//!
//! They never throw, build objects with fields, or call Java: they return a status, and the shim does the rest.

pub mod declare;

pub(crate) use declare::natives;
mod bulk;
pub(crate) mod clock;
mod diagnosis;
mod heap;
mod klasses;
mod math;
mod objects;
mod os;
mod process;
mod properties;
mod raw_memory;
mod signals;
mod stacks;
mod statistics;
mod threads;
