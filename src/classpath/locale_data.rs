//! The JDK's locale data in a compact form.
//!
//! The JDK holds it as 27 MB of classes, which would make thousands of huge methods. `ExtractLocaleData.java` runs on
//! the chosen JDK and writes it out instead, and the result is cached as the shim is.

use std::fs;
use std::io::Write;
use std::process::Command;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use super::Jdk;
use super::shim::{lock_cache, temporary_folder};
use crate::problem::problem;

const EXTRACTOR: &str = include_str!("ExtractLocaleData.java");

/// The packages whose classes the extractor makes and asks.
const OPENED_PACKAGES: [&str; 8] = [
    "java.base/sun.text.resources",
    "java.base/sun.text.resources.cldr",
    "java.base/sun.util.resources",
    "java.base/sun.util.resources.cldr",
    "jdk.localedata/sun.text.resources.ext",
    "jdk.localedata/sun.text.resources.cldr.ext",
    "jdk.localedata/sun.util.resources.ext",
    "jdk.localedata/sun.util.resources.cldr.ext",
];

#[derive(Clone, Copy, Debug)]
pub enum LocaleData {
    /// One small file with what `Formatter` needs of every locale.
    NumberSymbols,
    /// A file for each resource bundle, under its class's binary name.
    Bundles,
}

impl LocaleData {
    /// The files, as a zip archive.
    pub fn archive(self, jdk: &Jdk) -> Result<Vec<u8>> {
        let name = format!("{self:?}-{:032x}", xxh3_128([jdk.release(), EXTRACTOR].concat().as_bytes()));
        let Some((cache, _lock)) = lock_cache(&name) else { return self.extract(jdk) };
        let path = cache.join(name).with_extension("zip");
        if let Some(archive) = fs::read(&path).ok().filter(|it| zip::ZipArchive::new(std::io::Cursor::new(it)).is_ok())
        {
            return Ok(archive);
        }
        let archive = self.extract(jdk)?;
        // A failure here means that the next build extracts the data again.
        let _ = tempfile::NamedTempFile::new_in(cache).and_then(|mut file| {
            file.write_all(&archive)?;
            Ok(file.persist(path)?)
        });
        Ok(archive)
    }

    fn extract(self, jdk: &Jdk) -> Result<Vec<u8>> {
        let work = temporary_folder()?;
        fs::write(work.path().join("ExtractLocaleData.java"), EXTRACTOR)?;
        let mut java = Command::new(jdk.tool("java"));
        java.current_dir(work.path()).env_remove("JAVA_TOOL_OPTIONS").env_remove("JDK_JAVA_OPTIONS");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]);
        java.args(OPENED_PACKAGES.map(|package| format!("--add-opens={package}=ALL-UNNAMED")));
        java.args(["ExtractLocaleData.java", &format!("{self:?}"), "data.zip"]);

        let help = format!("use an unmodified JDK, or check that `{}` works", jdk.tool("java").display());
        let output = java.output().map_err(|error| problem(format!("cannot run java: {error}"), &help))?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr);
            return Err(problem(format!("cannot read the JDK's locale data:\n{}", messages.trim_end()), help));
        }
        Ok(fs::read(work.path().join("data.zip"))?)
    }
}
