//! Finds the JDK whose class library is compiled and whose `javac` compiles the shim.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;

use crate::problem::problem;

/// The one feature release that the shim is written for.
pub const JAVA_VERSION: u32 = 25;

/// Folders whose children are JDKs. Relative ones lie in the user's home.
const INSTALL_FOLDERS: [&str; 7] =
    ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt", ".sdkman/candidates/java", ".jdks"];

#[derive(Clone, Debug)]
pub struct Jdk {
    home: PathBuf,
    release: String,
}

impl Jdk {
    /// Takes the JDK that `explicit` or `JAVAOT_JDK` names, or else the first of the right version in `JAVA_HOME`, on
    /// `PATH` or in the usual install folders.
    pub fn find(explicit: Option<&Path>) -> Result<Jdk> {
        let help = format!(
            "install a JDK {JAVA_VERSION} (https://adoptium.net has one), and name its folder with --jdk or JAVAOT_JDK"
        );
        if let Some(home) = explicit.map(Path::to_owned).or_else(|| folder_in("JAVAOT_JDK")) {
            return Jdk::at(&home)
                .map_err(|why| problem(format!("`{}` is not a JDK {JAVA_VERSION}: {why}", home.display()), help));
        }
        candidates().find_map(|home| Jdk::at(&home).ok()).ok_or_else(|| {
            problem(format!("found no JDK {JAVA_VERSION} in JAVA_HOME, on PATH or in the usual install folders"), help)
        })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The path of a program such as `javac`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }

    /// A value from the JDK's `release` file, such as `JAVA_VERSION` or `IMPLEMENTOR`.
    pub fn release_value(&self, key: &str) -> Option<&str> {
        self.release.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"')))
    }

    /// The whole `release` file, which tells this build of the JDK from others.
    pub(super) fn release(&self) -> &str {
        &self.release
    }

    pub(super) fn image(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    fn at(home: &Path) -> Result<Jdk, String> {
        let home = home.canonicalize().map_err(|error| error.to_string())?;
        let release = fs::read_to_string(home.join("release")).map_err(|_| "it has no `release` file")?;
        let jdk = Jdk { home, release };
        let version = jdk.release_value("JAVA_VERSION").ok_or("its `release` file gives no version")?;
        if version.split(['.', '-', '+']).next().and_then(|feature| feature.parse().ok()) != Some(JAVA_VERSION) {
            return Err(format!("its version is {version}"));
        }
        match [jdk.image(), jdk.tool("javac")].iter().find(|file| !file.is_file()) {
            Some(file) => Err(format!("`{}` is missing", file.display())),
            None => Ok(jdk),
        }
    }
}

pub(super) fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn candidates() -> impl Iterator<Item = PathBuf> {
    let search_path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = search_path
        .into_iter()
        .filter_map(|bin| Some(bin.join("javac").canonicalize().ok()?.ancestors().nth(2)?.into()));
    let installed = INSTALL_FOLDERS.into_iter().flat_map(|folder| {
        let children = fs::read_dir(env::home_dir().unwrap_or_default().join(folder)).into_iter().flatten().flatten();
        let mut homes: Vec<PathBuf> = children.map(|child| child.path()).collect();
        homes.sort();
        homes
    });
    folder_in("JAVA_HOME").into_iter().chain(on_path).chain(installed)
}
