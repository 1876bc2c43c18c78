//! The flags that show, record and replay inlining decisions.

use std::path::Path;

use anyhow::{Context, Result};

use super::arguments::Build;
use super::{answer, say};
use crate::opt::{InliningOptions, InliningReport, Replay};

pub fn options(flags: &Build) -> Result<InliningOptions> {
    Ok(InliningOptions {
        printed: flags.print_inlining.clone(),
        dumped: flags.dump_replay.clone(),
        replay: flags.replay.as_deref().map(Replay::read).transpose()?,
    })
}

pub fn report(report: &InliningReport, executable: &Path) -> Result<()> {
    if let Some(replay) = &report.dumped {
        let path = executable.with_added_extension("replay");
        std::fs::write(&path, replay.to_string()).with_context(|| format!("cannot write `{}`", path.display()))?;
        say(format_args!("Wrote {} inlining decisions to {}", replay.decision_count(), path.display()));
    }
    match report.followed {
        Some((followed, all)) if followed < all => {
            say(format_args!("warning: only {followed} of the replay file's {all} decisions fit this program"));
        }
        Some((_, all)) => say(format_args!("Followed all {all} decisions of the replay file")),
        None => {}
    }
    report.printed.iter().try_for_each(answer)
}
