//! Profile-guided builds: the files, the instrumented build that writes them, and their use.
//!
//! The data model and its text are in `javaot_abi::profile`, since executables write them too. A profile reaches the
//! optimiser as weights on the world's graphs and as [`crate::ir::Measured`]. It never decides what is reachable.

mod counters;
mod guidance;
mod hotness;
pub mod hotspot;
mod instrumenter;
mod order;
mod parse;
mod resolve;
mod show;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use javaot_abi::profile::Profile;

pub use self::instrumenter::{Counting, Instrumenter};
pub use self::resolve::Fit;
pub use self::show::show;
use crate::analysis::World;
use crate::model::Program;
use crate::problem::problem;
use crate::snapshot::Heap;

/// What a build has to do with profiles.
#[derive(Default)]
pub enum Profiling {
    #[default]
    Off,
    Generate(Counting),
    Use(Profile),
}

impl Profiling {
    /// Readies the world that the analysis has found.
    pub fn begin(
        &self,
        program: &Program,
        heap: &Heap,
        world: &mut World,
    ) -> Result<(Option<Instrumenter>, Option<Fit>)> {
        Ok(match self {
            Profiling::Off => (None, None),
            Profiling::Generate(counting) => (Some(Instrumenter::new(*counting, program, world)?), None),
            Profiling::Use(profile) => (None, Some(guidance::guide(profile, program, heap, world))),
        })
    }
}

/// The sum of the profiles in these files.
pub fn read(paths: &[PathBuf]) -> Result<Profile> {
    let mut sum = Profile::default();
    for path in paths {
        let failure = || format!("cannot use the profile `{}`", path.display());
        let help = "run an executable built with --profile-generate, or `javaot profile record`, to make one";
        let bytes = std::fs::read(path).map_err(|error| problem(error.to_string(), help)).with_context(failure)?;
        sum.merge(parse::parse(&bytes).with_context(failure)?);
    }
    Ok(sum)
}

/// A profile that is yet to be written. It replaces its file in one step.
pub struct Draft<'a> {
    path: &'a Path,
    file: tempfile::NamedTempFile,
}

impl Draft<'_> {
    /// Fails now, rather than after a long run, if the file cannot be written.
    pub fn new(path: &Path) -> Result<Draft<'_>> {
        use std::os::unix::fs::PermissionsExt;
        // Renaming over a device or a pipe would replace it.
        if std::fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(unwritable(path, std::io::Error::other("it exists and is not a regular file")));
        }
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(".javaot-").permissions(PermissionsExt::from_mode(0o666)).tempfile_in(folder);
        Ok(Draft { path, file: file.map_err(|error| unwritable(path, error.kind().into()))? })
    }

    pub fn write(mut self, mut profile: Profile) -> Result<()> {
        profile.prune();
        let written = self.file.write_all(profile.to_string().as_bytes());
        written.and_then(|()| Ok(self.file.persist(self.path).map(drop)?)).map_err(|error| unwritable(self.path, error))
    }
}

fn unwritable(path: &Path, error: std::io::Error) -> anyhow::Error {
    problem(format!("cannot write `{}`: {error}", path.display()), "name a file in a writable folder with `-o`")
}
