//! The program as the JVM would see it: classes loaded, patched by the shim, laid out and linked (JVMS chapter 5).
//!
//! Everything loads lazily behind a shared reference and never changes afterwards. Ids are handed out in order of
//! loading, so only serial stages may load: that keeps the output independent of thread timing. This module knows
//! nothing of the snapshot, the IR or addresses.

mod access;
mod assembler;
mod class;
pub mod class_data;
pub mod classfile;
mod code;
mod dynamic;
mod effects;
mod field_layout;
pub mod footprint;
mod identity;
mod link;
mod load;
mod null_messages;
mod opcodes;
mod patch;
mod program;
mod resolve;
mod target;
mod types;
mod verifier;

pub use assembler::Assembler;
pub use class::*;
pub use code::*;
pub use identity::site_name;
pub use null_messages::NullMessages;
pub use patch::FASTER_SUFFIX;
pub use program::{Helper, Known, LinkError, Program};
pub use target::*;
pub use types::*;
