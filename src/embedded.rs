//! What `build.rs` puts inside the compiler, so that the one file needs only a JDK and a linker.

/// The runtime, as a static library.
pub const RUNTIME_ARCHIVE: &[u8] = include_bytes!(env!("JAVAOT_RUNTIME_ARCHIVE"));

/// The same for the other architecture. It is empty if that was not built.
pub const CROSS_RUNTIME_ARCHIVE: &[u8] = include_bytes!(env!("JAVAOT_CROSS_RUNTIME_ARCHIVE"));

/// The path below `java-stdlib-shim` and the text of each of the shim's source files.
pub const SHIM_SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shim_sources.rs"));
