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
use crate::model::Architecture;
use crate::problem::problem;
use crate::runtime;

/// Names the C compiler that links, where the usual one will not do.
const LINKER_VARIABLE: &str = "JAVAOT_CC";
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

/// Rust's backtraces would otherwise make every executable need glibc 2.35. The runtime has the wrapper.
const SPARE_NEWER_GLIBC: &str = "-Wl,--wrap=_dl_find_object";

/// The kind of executable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Linking {
    /// With DWARF for the Java code.
    pub debug: bool,
    /// With the C library inside.
    pub is_static: bool,
}

/// Finds out before a build starts whether it could link and write its output.
pub fn check_toolchain(target: Architecture, output: &Path) -> Result<()> {
    runtime::archive_for(target)?;
    super::interrupts::deferring(|| run_linker(target, &["--version"], &scratch_folder(output)?).map(drop))
}

pub fn link(
    write_object: &dyn Fn(&mut File) -> Result<()>,
    segments: &[&Segment],
    target: Architecture,
    linking: Linking,
    output: &Path,
) -> Result<()> {
    let sections =
        segments.iter().map(|Segment { name, start, .. }| format!("{name} {start:#x} : {{ KEEP(*({name})) }}\n"));
    // The image's DWARF has no relocations, so it must be alone in its sections.
    let discard = "/DISCARD/ : { *(EXCLUDE_FILE(image.o) .debug_*) }\n";
    let script = format!("SECTIONS {{\n{}{discard}}} INSERT AFTER .bss;\n", sections.collect::<String>());

    let (folder, runtime) = (scratch_folder(output)?, runtime::archive_for(target)?);
    let mut object_file = File::create(folder.path().join("image.o")).map_err(|error| unwritable(output, error))?;
    write_object(&mut object_file)
        .map_err(|error| error.downcast().map_or_else(|it| it, |it| unwritable(output, it)))?;
    for (name, bytes) in [("runtime.a", runtime), ("image.ld", script.as_bytes())] {
        fs::write(folder.path().join(name), bytes).map_err(|error| unwritable(output, error))?;
    }
    let library = if linking.is_static { "-static" } else { SPARE_NEWER_GLIBC };
    let result = run_linker(target, &[ARGUMENTS, &[library]].concat(), &folder)?;
    if !result.status.success() {
        let message = String::from_utf8_lossy(&result.stderr);
        let install = if linking.is_static && target == Architecture::HOST {
            INSTALL_STATIC_LIBRARY
        } else {
            how_to_install(target)
        };
        let linker = linker_for(target);
        let help = format!("if the C library's files are missing, {install}; `{linker}` must use GNU ld or LLD");
        return Err(problem(format!("the linker failed ({}):\n{}", result.status, message.trim_end()), help));
    }
    fs::rename(folder.path().join("program"), output).map_err(|error| unwritable(output, error))
}

fn linker_for(target: Architecture) -> String {
    std::env::var(LINKER_VARIABLE).ok().filter(|linker| !linker.is_empty()).unwrap_or_else(|| match target {
        Architecture::HOST => "cc".into(),
        _ => format!("{}-gcc", target.triple().replace("-unknown", "")),
    })
}

fn how_to_install(target: Architecture) -> &'static str {
    match target {
        _ if target == Architecture::HOST => {
            "install a C toolchain: `apt install gcc libc6-dev`, `dnf install gcc` or the like"
        }
        Architecture::X86_64 => "install a cross toolchain: `apt install gcc-x86-64-linux-gnu libc6-dev-amd64-cross`",
        Architecture::AArch64 => "install a cross toolchain: `apt install gcc-aarch64-linux-gnu libc6-dev-arm64-cross`",
    }
}

fn run_linker(target: Architecture, arguments: &[&str], folder: &TempDir) -> Result<Output> {
    let linker = linker_for(target);
    // A relative path must not be taken from the scratch folder.
    let program = if linker.contains('/') { std::path::absolute(&linker)? } else { linker.clone().into() };
    let result = Command::new(program).args(arguments).current_dir(folder).output();
    result.map_err(|error| problem(format!("cannot run the linker `{linker}`: {error}"), how_to_install(target)))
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
