//! Replaces each `@file` on the command line with the words in that file, by the rules of the `java` launcher.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::iter::Peekable;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use anyhow::Result;

use crate::problem::problem;

/// A file cannot name further files, `@@` stands for a plain `@`, and what follows `--` is another program's.
pub fn expand(words: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let (mut expanded, mut is_over) = (Vec::new(), false);
    for word in words {
        let start = expanded.len();
        match word.as_bytes() {
            [b'@', rest @ ..] if !is_over && rest.starts_with(b"@") => {
                expanded.push(OsStr::from_bytes(rest).to_owned())
            }
            [b'@', path @ ..] if !is_over && !path.is_empty() => {
                expanded.extend(read(OsStr::from_bytes(path).as_ref())?)
            }
            _ => expanded.push(word),
        }
        is_over |= expanded[start..].iter().any(|word| word == "--");
    }
    Ok(expanded)
}

fn read(path: &Path) -> Result<Vec<OsString>> {
    let refuse = |why: &dyn std::fmt::Display, help| {
        problem(format!("cannot read the argument file `{}`: {why}", path.display()), help)
    };
    let bytes = fs::read(path).map_err(|error| refuse(&error, "check the path, or write `@@` for a plain `@`"))?;
    if bytes.contains(&0) {
        return Err(refuse(&"it is binary or UTF-16", "save it as UTF-8"));
    }
    Ok(split(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)))
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn split(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word) = (Vec::new(), None::<Vec<u8>>);
    let mut rest = text.iter().copied().peekable();
    while let Some(byte) = rest.next() {
        match byte {
            b'#' => while rest.next_if(|byte| !is_line_end(byte)).is_some() {},
            b'"' | b'\'' => take_quoted(&mut rest, byte, word.get_or_insert_default()),
            _ if byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

/// Backslashes escape only within quotes. The end of a line closes them, unless it is escaped.
fn take_quoted(rest: &mut Peekable<impl Iterator<Item = u8>>, quote: u8, word: &mut Vec<u8>) {
    while let Some(byte) = rest.next_if(|byte| !is_line_end(byte)).filter(|&byte| byte != quote) {
        if byte != b'\\' {
            word.push(byte);
        } else if rest.peek().is_some_and(is_line_end) {
            while rest.next_if(u8::is_ascii_whitespace).is_some() {}
        } else {
            word.extend(rest.next().map(|escaped| match escaped {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'f' => b'\x0C',
                other => other,
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_by_java() {
        let cases: [(&str, &[&str]); 7] = [
            (" a\tb\r\n\x0Cc", &["a", "b", "c"]),
            ("a # b 'c\n#\r\nd", &["a", "d"]),
            (r#"-Dx="a b"'#"c' "" ''"#, &["-Dx=a b#\"c", "", ""]),
            (r#"c:\dir "c:\\dir\t\q\"""#, &[r"c:\dir", "c:\\dir\tq\""]),
            ("\"a:\\\r\n   b:\\\n \\ c\"", &["a:b: c"]),
            ("'open quote\r\nnext", &["open quote", "next"]),
            ("@other", &["@other"]),
        ];
        for (text, words) in cases {
            assert_eq!(split(text.as_bytes()), words, "{text:?}");
        }
    }
}
