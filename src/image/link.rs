//! Links the image with the runtime through the system's C compiler.
//!
//! The linker runs in a scratch folder and sees only fixed, relative names, so no path reaches the executable. That
//! folder is beside the output, so that the result can be renamed into place.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use anyhow::Result;
use tempfile::TempDir;

use super::segment::Segment;
use crate::problem::problem;

const LINKER: &str = "cc";
const INSTALL_LINKER: &str = "install a C toolchain: `apt install gcc libc6-dev`, `dnf install gcc` or the like";
const INSTALL_STATIC_LIBRARY: &str = "install its static form: `apt install libc6-dev`, `dnf install glibc-static`";

const ARGUMENTS: &[&str] = &[
    "-no-pie",
    "-static-libgcc",
    "-Wl,--gc-sections,--as-needed,-z,now,-T,image.ld",
    "image.o",
    "runtime.a",
    "-lm",
    "-ldl",
    "-lpthread",
    "-o",
    "program",
];

/// The kind of executable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Linking {
    /// With DWARF for the Java code.
    pub debug: bool,
    /// With the C library inside.
    pub is_static: bool,
}

/// Finds out before a build starts whether it could link and write its output.
pub fn check_toolchain(output: &Path) -> Result<()> {
    run_linker(&["--version"], &scratch_folder(output)?).map(drop)
}

pub fn link(
    write_object: &dyn Fn(&mut File) -> Result<()>,
    segments: &[&Segment],
    runtime: &[u8],
    linking: Linking,
    output: &Path,
) -> Result<()> {
    let sections =
        segments.iter().map(|Segment { name, start, .. }| format!("{name} {start:#x} : {{ KEEP(*({name})) }}\n"));
    // The image's DWARF has no relocations, so it must be alone in its sections.
    let discard = "/DISCARD/ : { *(EXCLUDE_FILE(image.o) .debug_*) }\n";
    let script = format!("SECTIONS {{\n{}{discard}}} INSERT AFTER .bss;\n", sections.collect::<String>());

    let folder = scratch_folder(output)?;
    let mut object_file = File::create(folder.path().join("image.o")).map_err(|error| unwritable(output, error))?;
    write_object(&mut object_file)
        .map_err(|error| error.downcast().map_or_else(|it| it, |it| unwritable(output, it)))?;
    for (name, bytes) in [("runtime.a", runtime), ("image.ld", script.as_bytes())] {
        fs::write(folder.path().join(name), bytes).map_err(|error| unwritable(output, error))?;
    }
    let result = run_linker(&[ARGUMENTS, linking.is_static.then_some("-static").as_slice()].concat(), &folder)?;
    if !result.status.success() {
        let message = String::from_utf8_lossy(&result.stderr);
        let install = if linking.is_static { INSTALL_STATIC_LIBRARY } else { INSTALL_LINKER };
        let help = format!("if the C library's files are missing, {install}; `{LINKER}` must use GNU ld or LLD");
        return Err(problem(format!("the linker failed ({}):\n{}", result.status, message.trim_end()), help));
    }
    fs::rename(folder.path().join("program"), output).map_err(|error| unwritable(output, error))
}

fn run_linker(arguments: &[&str], folder: &TempDir) -> Result<Output> {
    let result = Command::new(LINKER).args(arguments).current_dir(folder).output();
    result.map_err(|error| problem(format!("cannot run the linker `{LINKER}`: {error}"), INSTALL_LINKER))
}

fn scratch_folder(output: &Path) -> Result<TempDir> {
    // Renaming over a device or a pipe would replace it.
    if fs::metadata(output).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(unwritable(output, std::io::Error::other("it exists and is not a regular file")));
    }
    let parent = output.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = tempfile::Builder::new().prefix(".javaot-").tempdir_in(parent);
    folder.map_err(|error| unwritable(output, error.kind().into()))
}

fn unwritable(output: &Path, error: std::io::Error) -> anyhow::Error {
    problem(format!("cannot write `{}`: {error}", output.display()), "name a file in a writable folder with `-o`")
}
