//! All integration tests, in one binary so that they link once.

mod cache;
mod classpath;
mod cli;
mod delivery;
mod diagnosis;
mod faults;
mod harness;
mod inlining;
mod ir;
mod ir_calls;
mod ir_cases;
mod ir_memory;
mod loop_passes;
mod model;
mod odd_input;
mod profiles;
mod programs;
mod random_programs;
mod readers;
mod report;
mod shim;
mod snapshot;
mod support;
mod targets;
mod verifier;
