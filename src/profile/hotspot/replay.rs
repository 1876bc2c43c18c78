//! Reads the lines of a replay file that hold counts. The rest, which is nearly all, describes classes.
//!
//! ```text
//! ciMethod CLASS NAME DESCRIPTOR counter backedges invocations throws size
//! ciMethodData CLASS NAME DESCRIPTOR state invocations orig N BYTE… data N CELL… oops N (CELL-INDEX CLASS)… methods …
//! ```
//!
//! A hidden class is written as the way to reach it from an instruction, as in `@bci CLASS NAME DESCRIPTOR 25
//! <appendix> argL0 ;`.

use std::collections::BTreeMap;
use std::str::SplitAsciiWhitespace as Words;

use super::method_data::MethodData;
use super::{Name, Observation};
use crate::model::site_name;

pub(super) fn parse(text: &str) -> Result<Vec<Observation>, String> {
    let (mut observations, mut is_replay) = (Vec::new(), false);
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let mut words = line.split_ascii_whitespace();
        let read = match words.next() {
            Some("ciMethod") => invocations,
            Some("ciMethodData") => method_data,
            keyword => {
                is_replay |= keyword == Some("compile");
                continue;
            }
        };
        // The executable has other code in the place of hidden classes.
        if !words.clone().next().is_some_and(|class| class.starts_with('@')) {
            let observation = method(&mut words).and_then(|method| read(method, &mut words));
            observations.push(observation.ok_or_else(|| format!("line {number} is damaged, or not from JDK 25"))?);
        }
    }
    if is_replay {
        Ok(observations)
    } else {
        Err("it is cut short, or is no replay file: it has no `compile` line".into())
    }
}

fn invocations(method: Name, words: &mut Words) -> Option<Observation> {
    // The counter's lowest bit is a flag. The invocations are 1 even for a method that has never run.
    let [counter, _, invocations] = [count(words)?, count(words)?, count(words)?];
    let entries = if counter == 0 && invocations <= 1 { 0 } else { invocations.max(counter / 2) };
    Some(Observation { method, entries, ..Observation::default() })
}

fn method_data(method: Name, words: &mut Words) -> Option<Observation> {
    let [_state, entries] = [count(words)?, count(words)?];
    list("orig", words, |words| words.next().map(drop))?;
    let cells =
        list("data", words, |words| u64::from_str_radix(words.next()?.strip_prefix("0x").unwrap_or("0"), 16).ok())?;
    let classes = list("oops", words, |words| Some((count(words)? as usize, class(words)?)))?;
    let classes: BTreeMap<_, _> = classes.into_iter().filter_map(|(cell, class)| Some((cell, class?))).collect();
    Some(Observation { method, entries, data: MethodData::decode(&cells, &classes)?, callees: Vec::new() })
}

fn count(words: &mut Words) -> Option<u64> {
    words.next()?.parse::<i32>().ok().map(|count| (count as u32).into())
}

fn list<T>(keyword: &str, words: &mut Words, item: impl Fn(&mut Words) -> Option<T>) -> Option<Vec<T>> {
    words.next().filter(|word| *word == keyword)?;
    (0..count(words)?).map(|_| item(words)).collect()
}

fn method(words: &mut Words) -> Option<Name> {
    let (class, mut name) = (unquote(words.next()?), unquote(words.next()?));
    loop {
        match words.next()? {
            word if word.starts_with('(') && word.contains(')') => {
                return Some(Name { class, name, descriptor: unquote(word) });
            }
            // Other languages than Java put spaces in names.
            word => name = format!("{name} {}", unquote(word)),
        }
    }
}

/// The inner `None` is a hidden class that is no lambda's.
fn class(words: &mut Words) -> Option<Option<String>> {
    let first = words.next()?;
    if !first.starts_with('@') {
        return Some(Some(unquote(first)));
    }
    let site =
        if first == "@bci" { Some(site_name(&method(words)?.to_string(), words.next()?.parse().ok()?)) } else { None };
    let path: Vec<_> = words.take_while(|word| *word != ";").collect();
    Some(site.filter(|_| matches!(path[..], ["<appendix>", "argL0"] | ["<appendix>", "member", "<vmtarget>"])))
}

/// HotSpot writes what is not printable ASCII as `\u` and four digits.
fn unquote(word: &str) -> String {
    let mut pieces = word.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        match piece.split_at_checked(4).and_then(|(digits, rest)| Some((u16::from_str_radix(digits, 16).ok()?, rest))) {
            Some((unit, rest)) => units.extend([unit].into_iter().chain(rest.encode_utf16())),
            None => units.extend("\\u".encode_utf16().chain(piece.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
}
