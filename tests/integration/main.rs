//! All integration tests, in one binary so that they link once.

mod classpath;
mod cli;
mod harness;
mod model;
mod programs;
mod shim;
mod snapshot;
mod support;
