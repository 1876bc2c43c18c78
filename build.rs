//! Builds the runtime and lists the shim's sources, so that `src/embedded.rs` can put both inside the compiler.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SHIM: &str = "java-stdlib-shim";
/// 1 demands the runtime for the other architecture too, and 0 leaves it out.
const CROSS: &str = "JAVAOT_CROSS";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for input in [SHIM, "rt", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    list_shim_sources(&out.join("shim_sources.rs"))?;

    // Clippy never runs the compiler that it checks, so it can do without the runtime.
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    println!("cargo::rerun-if-env-changed={CROSS}");
    let own = env::var("TARGET")?;
    let other = if own.starts_with("aarch64") { "x86_64-unknown-linux-gnu" } else { "aarch64-unknown-linux-gnu" };
    let is_real = env::var_os("CLIPPY_ARGS").is_none();
    for (variable, target, is_wanted) in [
        ("JAVAOT_RUNTIME_ARCHIVE", &*own, is_real),
        ("JAVAOT_CROSS_RUNTIME_ARCHIVE", other, is_real && wants_cross(other)?),
    ] {
        let archive = if is_wanted { build_runtime(&out, target)? } else { empty_archive(&out)? };
        println!("cargo::rustc-env={variable}={}", archive.display());
    }
    Ok(())
}

fn list_shim_sources(list: &Path) -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(SHIM);
    let mut code = String::from("&[\n");
    for file in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = file?.into_path();
        if path.extension().is_some_and(|extension| extension == "java") {
            writeln!(code, "({:?}, include_str!({path:?})),", path.strip_prefix(&root)?)?;
        }
    }
    Ok(fs::write(list, code + "]\n")?)
}

/// Unless told, a release build has it if Rust's library for that target is installed.
fn wants_cross(target: &str) -> Result<bool, Box<dyn Error>> {
    if let Some(choice) = env::var_os(CROSS).filter(|choice| !choice.is_empty()) {
        return Ok(choice != "0");
    }
    let folder =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", target]).output()?.stdout;
    Ok(env::var("PROFILE")? == "release" && Path::new(str::from_utf8(&folder)?.trim_end()).is_dir())
}

fn empty_archive(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let archive = out.join("empty.a");
    fs::write(&archive, "")?;
    Ok(archive)
}

/// The runtime needs a profile of its own, and so a Cargo run and a target folder of its own.
fn build_runtime(out: &Path, target: &str) -> Result<PathBuf, Box<dyn Error>> {
    let folder = out.join("rt");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--quiet", "--package", "javaot-rt", "--profile", "runtime", "--target", target])
        .arg("--target-dir")
        .arg(&folder)
        // Flags meant for the compiler, such as `target-cpu=native`, must not reach the executables that it makes. Nor
        // must the user's home folder, which the locations of panics in dependencies would name.
        .env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=", env::var("CARGO_HOME")?))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err(format!("the runtime in rt/ failed to build for {target}").into());
    }
    Ok(folder.join(target).join("runtime/libjavaot_rt.a"))
}
