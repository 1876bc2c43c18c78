//! Finds what the program can reach.

mod world;

pub use world::*;
