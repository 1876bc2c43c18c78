//! All integration tests, in one binary so that they link once.

mod classpath;
mod shim;
mod snapshot;
mod support;
