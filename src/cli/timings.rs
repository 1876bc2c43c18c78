//! The table that `--timings` prints.

use std::fmt::Write;

use crate::timings::Stage;

pub fn table(stages: &[Stage]) -> String {
    let mut text = format!("{:<30} {:>9} {:>9} {:>9}", "Stage and part", "Elapsed", "CPU", "Peak");
    for stage in stages {
        let (elapsed, cpu) = (stage.elapsed.as_secs_f64(), stage.cpu.as_secs_f64());
        let _ = write!(text, "\n{:<30} {elapsed:7.2} s {cpu:7.2} s {:6} MB", stage.name, stage.peak_memory / 1_000_000);
        for (part, spent) in &stage.parts {
            let _ = write!(text, "\n  {part:<38} {:7.2} s", spent.as_secs_f64());
        }
    }
    text
}
