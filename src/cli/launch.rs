//! `javaot run`: builds a program and becomes it, so that its streams, signals and exit status are the command's own.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::arguments::Run;
use super::{build, default_output};
use crate::classpath::Jdk;
use crate::problem::problem;

/// Returns only if it fails.
pub fn run(jdk: &Jdk, flags: &Run) -> Result<()> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let place = |main_class: &str| folder.path().join(default_output(&flags.build.program, main_class));
    let path = build(jdk, &flags.build, place)?;
    // Nobody is left to remove a temporary executable later, so it is run through a descriptor once it has no name.
    let file = File::open(&path).with_context(|| format!("cannot open `{}`", path.display()))?;
    let program = match flags.build.output {
        Some(_) => std::path::absolute(&path)?,
        None => PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd())),
    };
    drop(folder);
    let error = Command::new(program).arg0(path.file_name().unwrap_or_default()).args(&flags.arguments).exec();
    Err(problem(format!("cannot run the executable: {error}"), "write it to a folder that allows programs, with `-o`"))
}
