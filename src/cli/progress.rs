//! Shows a build's stages on standard error: a line for each when it ends, and on a terminal a live one meanwhile.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::messages::{self, Format};
use crate::driver::{Progress, Stage};

const WAITING: &str = "{msg:<10} {spinner}";
const COUNTING: &str = "{msg:<10} {spinner} {human_pos} methods";
const FILLING: &str = "{msg:<10} [{bar:30}] {human_pos}/{human_len} methods";

#[derive(Default)]
pub struct Stages {
    /// indicatif draws nothing where there is no terminal, and dropping a bar clears its line.
    current: Mutex<Option<ProgressBar>>,
}

impl Stages {
    /// Ends the stage that is running.
    pub fn finish(&self) {
        if let Some(bar) = self.replace(None) {
            bar.finish_and_clear();
            let (name, seconds) = (bar.message(), bar.elapsed().as_secs_f64());
            messages::tell(
                "stage",
                format_args!("{name:<10} {seconds:6.2} s"),
                json!({ "stage": name, "seconds": seconds }),
            );
        }
    }

    fn replace(&self, bar: Option<ProgressBar>) -> Option<ProgressBar> {
        std::mem::replace(&mut self.current.lock().expect("no thread panics under the lock"), bar)
    }

    pub fn begin_named(&self, name: &'static str) {
        self.finish();
        crate::timings::begin_stage(name);
        let bar = if messages::format() == Format::Json { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let bar = bar.with_style(style(WAITING)).with_message(name);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        self.replace(Some(bar));
    }
}

impl Progress for Stages {
    fn begin(&self, stage: Stage) {
        self.begin_named(match stage {
            Stage::Boot => "Booting",
            Stage::Analysis => "Analysing",
            Stage::Compilation => "Compiling",
            Stage::Link => "Linking",
        });
    }

    fn methods(&self, done: usize, total: Option<usize>) {
        let current = self.current.lock().expect("no thread panics under the lock");
        let Some(bar) = current.as_ref() else { return };
        if bar.position() == 0 {
            bar.set_style(style(if total.is_some() { FILLING } else { COUNTING }));
            bar.set_length(total.unwrap_or(0) as u64);
        }
        // Threads report out of order.
        bar.set_position(bar.position().max(done as u64));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}
