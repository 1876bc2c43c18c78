//! Gives libFuzzer's inputs to the reader that `JAVAOT_FUZZ` names.

#![no_main]

#[path = "../../tests/integration/readers/targets.rs"]
mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> = LazyLock::new(|| {
    let wanted = std::env::var("JAVAOT_FUZZ").unwrap_or_default();
    targets::TARGETS.iter().find(|(name, _)| *name == wanted).expect("JAVAOT_FUZZ names a reader").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = TARGET(bytes));
