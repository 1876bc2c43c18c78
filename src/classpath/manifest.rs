//! A jar's `META-INF/MANIFEST.MF`, by the JAR File Specification.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub main: Attributes,
    /// The sections after the main one, each with a `Name`.
    pub sections: Vec<Attributes>,
}

/// The headers of one section, in order.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    /// Names ignore case, and the last of equal names wins.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rev().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Manifest> {
        let mut manifest = Manifest::default();
        let mut after_blank = false;
        for line in unfolded_lines(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)) {
            if line.is_empty() {
                after_blank = true;
                continue;
            }
            if std::mem::take(&mut after_blank) {
                manifest.sections.push(Attributes::default());
            }
            let line = String::from_utf8_lossy(&line);
            let (name, value) = line.split_once(": ").with_context(|| format!("`{line}` is not a manifest header"))?;
            manifest.sections.last_mut().unwrap_or(&mut manifest.main).0.push((name.to_owned(), value.to_owned()));
        }
        Ok(manifest)
    }

    /// The section for an entry or a package, such as `org/acme/`.
    pub fn section(&self, name: &str) -> Option<&Attributes> {
        self.sections.iter().rev().find(|section| section.get("Name") == Some(name))
    }

    pub fn is_multi_release(&self) -> bool {
        self.main.get("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The paths for the URLs in `Class-Path`, which are relative to the jar's `folder`.
    pub(super) fn class_path(&self, folder: &Path) -> Vec<PathBuf> {
        let urls = self.main.get("Class-Path").unwrap_or_default().split_ascii_whitespace();
        let paths = urls.map(|url| percent_encoding::percent_decode_str(url.strip_prefix("file:").unwrap_or(url)));
        paths.map(|path| folder.join(OsString::from_vec(path.collect()))).collect()
    }
}

/// Joins continuation lines as bytes, since a break may fall inside a character.
fn unfolded_lines(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    while !bytes.is_empty() {
        let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(bytes.len());
        match (bytes[..end].strip_prefix(b" "), lines.last_mut()) {
            (Some(more), Some(last)) => last.extend(more),
            _ => lines.push(bytes[..end].to_vec()),
        }
        bytes = bytes[end..].strip_prefix(b"\r\n").unwrap_or(bytes.get(end + 1..).unwrap_or_default());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_lines_inside_a_character_whatever_their_ends() {
        let manifest = Manifest::parse(b"\xef\xbb\xbfmain-class: caf\xc3\r\n \xa9.Main\rA: 1\nUnfinished: 2").unwrap();
        assert_eq!(manifest.main.get("Main-Class"), Some("café.Main"));
        assert_eq!(manifest.main.get("A"), Some("1"));
        assert_eq!(manifest.main.get("Unfinished"), Some("2"));
    }

    #[test]
    fn keeps_sections_apart() {
        let manifest = Manifest::parse(b"Sealed: true\n\n\nName: org/acme/\nSealed: false\n").unwrap();
        assert_eq!(manifest.main.get("Sealed"), Some("true"));
        assert_eq!(manifest.section("org/acme/").unwrap().get("Sealed"), Some("false"));
    }

    #[test]
    fn resolves_class_path_urls() {
        let manifest = Manifest::parse(b"Class-Path: lib/a%20b.jar  file:/opt/c.jar\n").unwrap();
        assert_eq!(manifest.class_path(Path::new("/app")), ["/app/lib/a b.jar", "/opt/c.jar"].map(PathBuf::from));
    }

    #[test]
    fn rejects_a_line_that_is_no_header() {
        assert_eq!(Manifest::parse(b"Oops\n").unwrap_err().to_string(), "`Oops` is not a manifest header");
    }
}
