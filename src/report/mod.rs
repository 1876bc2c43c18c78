//! The page that `--report` writes: what fills the executable, where the build's time went, and why each class is there.
//!
//! The page is one file, with no script and no reference to another. Names come from the user's jars and may hold
//! anything, so each passes through [`Text`].

mod classes;
mod sizes;
mod treemap;

use std::fmt::{self, Display, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use indicatif::DecimalBytes;

pub use self::sizes::Sizes;
use crate::analysis::Reasons;
use crate::codegen::Inputs;
use crate::problem::problem;
use crate::snapshot::Snapshot;
use crate::timings::{self, Stage};

/// Shows as itself, in an element or in a quoted attribute.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&html_escape::encode_quoted_attribute(self.0))
    }
}

pub struct Report<'a, 'p> {
    pub inputs: Inputs<'a>,
    pub snapshot: &'a Snapshot<'p>,
    pub reasons: &'a Reasons,
    pub sizes: Sizes,
    /// It has been written.
    pub executable: &'a Path,
}

/// Finds out before a build starts whether it could write its report.
pub fn check_path(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(unwritable(path, std::io::ErrorKind::IsADirectory.into()));
    }
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if path.exists() { Ok(()) } else { tempfile::tempfile_in(folder).map(drop) }
        .map_err(|error| unwritable(path, error))
}

fn unwritable(path: &Path, error: std::io::Error) -> anyhow::Error {
    let cause = format!("cannot write `{}`: {}", path.display(), error.kind());
    problem(cause, "name a file in a writable folder with `--report`")
}

impl Report<'_, '_> {
    pub fn write(self, path: &Path) -> Result<()> {
        let stages = timings::stages();
        let parts = self.sizes.of_file(self.executable)?;
        let name = self.executable.file_name().unwrap_or_default().to_string_lossy();
        let mut page = format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=viewport content=\"width=device-width\">\n<title>{name}: build report</title>\n\
             <style>\n{STYLE}</style>\n<h1>{name}</h1>\n\
             <p>{size}, built in {seconds:.2} s. <a href=#size>Size</a> · <a href=#time>Time</a> · \
             <a href=#deferred>Initialised at run time</a> · <a href=#kept>Kept classes</a></p>\n\
             <h2 id=size>Size</h2>\n",
            name = Text(&name),
            size = DecimalBytes(parts.size),
            seconds = stages.iter().map(|stage| stage.elapsed).sum::<Duration>().as_secs_f64(),
        );
        treemap::write(&mut page, &parts)?;
        write_times(&mut page, &stages)?;
        classes::write_deferred(&mut page, self.inputs, self.snapshot)?;
        classes::write_kept(&mut page, self.inputs, self.snapshot, self.reasons)?;
        std::fs::write(path, page).map_err(|error| unwritable(path, error))
    }
}

const STYLE: &str = include_str!("style.css");

fn write_times(page: &mut String, stages: &[Stage]) -> fmt::Result {
    let longest = stages.iter().map(|stage| stage.cpu.as_secs_f64()).fold(f64::MIN_POSITIVE, f64::max);
    let cpu_cells = |cpu: Duration| {
        let seconds = cpu.as_secs_f64();
        format!("<td>{seconds:.2} s<td class=bar><div style=\"width:{:.1}%\"></div>", 100.0 * seconds / longest)
    };
    page.push_str("<h2 id=time>Time</h2>\n<table>\n<tr><th>Stage and part<th>Peak memory<th>Elapsed<th>CPU<th>\n");
    for stage in stages {
        let (memory, elapsed) = (DecimalBytes(stage.peak_memory), stage.elapsed.as_secs_f64());
        writeln!(page, "<tr class=stage><td>{}<td>{memory}<td>{elapsed:.2} s{}", stage.name, cpu_cells(stage.cpu))?;
        for &(part, cpu) in &stage.parts {
            writeln!(page, "<tr class=part><td>{part}<td><td>{}", cpu_cells(cpu))?;
        }
    }
    writeln!(page, "</table>")
}
