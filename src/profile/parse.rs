//! Reads a profile's text. Every version that has been released must stay readable.

use std::str::{FromStr, SplitAsciiWhitespace};

use anyhow::Result;
use javaot_abi::profile::{Counts, Event, MAGIC, Method, MethodKey, Profile, Source, VERSION};
use percent_encoding::percent_decode_str;

use crate::problem::problem;

const INDENT: usize = 2;
/// Far beyond any inlining, and well within the stack of whatever walks the counts.
const MOST_DEPTH: usize = 200;

pub fn parse(bytes: &[u8]) -> Result<Profile> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let is_content = |(_, line): &(usize, &str)| !matches!(line.trim_ascii_start().chars().next(), None | Some('#'));
    let mut lines = (1..).zip(text.lines()).filter(is_content);
    check_version(lines.next().map_or("", |line| line.1))?;
    let damaged = |cause: String| problem(cause, "restore the file, or make a new profile");
    let mut reader = Reader::default();
    for (number, line) in lines {
        reader.line(line).map_err(|fault| damaged(format!("line {number} is damaged: {fault}")))?;
    }
    if reader.has_ended {
        Ok(reader.profile)
    } else {
        Err(damaged("it is cut short: the line `end` is missing".into()))
    }
}

fn check_version(line: &str) -> Result<()> {
    match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        [MAGIC, version] if version.parse().is_ok_and(|version: u32| (1..=VERSION).contains(&version)) => Ok(()),
        [MAGIC, version, ..] if version.parse().is_ok_and(|version: u64| version > VERSION.into()) => Err(problem(
            format!("it has version {version}, and this javaot reads up to version {VERSION}"),
            "use a later javaot, or make a new profile with this one",
        )),
        _ => Err(problem(
            format!("it does not start with `{MAGIC}` and a version"),
            "if it is a replay file of HotSpot's, convert it with `javaot profile import`",
        )),
    }
}

type Fault = String;
type ReadKey = fn(&str) -> Result<Event, Fault>;

struct Words<'a>(SplitAsciiWhitespace<'a>);

fn number<T: FromStr>(word: &str, what: &str) -> Result<T, Fault> {
    word.parse().map_err(|_| format!("`{}` is not {what}", word.escape_debug()))
}

fn name(word: &str) -> Result<String, Fault> {
    let name = percent_decode_str(word).decode_utf8().map_err(|_| "a name is not UTF-8")?;
    Ok(name.into_owned())
}

impl<'a> Words<'a> {
    fn next(&mut self, what: &str) -> Result<&'a str, Fault> {
        self.0.next().ok_or_else(|| format!("{what} is missing"))
    }

    fn number<T: FromStr>(&mut self, what: &str) -> Result<T, Fault> {
        number(self.next(what)?, what)
    }

    /// A method, and counts that start with its entries.
    fn method(&mut self) -> Result<(MethodKey, Counts), Fault> {
        let name = name(self.next("a method")?)?;
        let hash = match self.next("a hash")? {
            "-" => None,
            word => {
                Some(u32::from_str_radix(word, 16).map_err(|_| format!("`{}` is not a hash", word.escape_debug()))?)
            }
        };
        Ok((MethodKey { name, hash }, Counts { entries: self.number("a count")?, ..Counts::default() }))
    }

    /// The rest of a line of events.
    fn events(&mut self, keyword: &str, counts: &mut Counts) -> Result<(), Fault> {
        let (listed, keyed): (&[Event], Option<ReadKey>) = match keyword {
            "branch" => (&[Event::Taken, Event::Skipped], None),
            "call" => (&[Event::Call], None),
            "switch" => (&[], Some(|key| number(key, "a bytecode index").map(Event::Case))),
            "types" => (&[], Some(|key| (key != "*").then(|| name(key)).transpose().map(Event::Type))),
            "lengths" => (&[], Some(|key| number(key, "a number of bits").map(Event::Length))),
            _ => return Err(format!("`{}` means nothing here", keyword.escape_debug())),
        };
        let index = self.number("a bytecode index")?;
        for event in listed {
            counts.add(index, event.clone(), self.number("a count")?);
        }
        while let Some((event, word)) = keyed.and_then(|event| Some((event, self.0.next()?))) {
            let (key, count) = word.split_once('=').ok_or_else(|| format!("`{}` has no count", word.escape_debug()))?;
            counts.add(index, event(key)?, number(count, "a count")?);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Reader {
    profile: Profile,
    /// The method that is being read and its callees, each with the index of its call.
    open: Vec<(u16, MethodKey, Counts)>,
    first: Option<u32>,
    has_ended: bool,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), Fault> {
        let content = line.trim_start_matches(' ');
        let spaces = line.len() - content.len();
        if self.has_ended {
            return Err("it comes after `end`".into());
        } else if !spaces.is_multiple_of(INDENT) || spaces / INDENT > self.open.len().min(MOST_DEPTH) {
            return Err("its indentation is wrong".into());
        }
        self.close_down_to(spaces / INDENT);
        let mut words = Words(content.split_ascii_whitespace());
        match (words.next("a keyword")?, self.open.last_mut()) {
            ("end", None) => self.has_ended = true,
            ("source", None) => {
                let word = words.next("a source")?;
                let source = Source::ALL.into_iter().find(|source| source.keyword() == word);
                self.profile.sources.insert(source.ok_or_else(|| format!("`{}` is no source", word.escape_debug()))?);
            }
            ("method", None) => {
                let (key, counts) = words.method()?;
                let place = |word: &str| number(word.strip_prefix("first=").unwrap_or(word), "a place in the order");
                self.first = words.0.next().map(place).transpose()?;
                self.open.push((0, key, counts));
            }
            ("inline", Some(_)) => {
                let (index, (key, counts)) = (words.number("a bytecode index")?, words.method()?);
                self.open.push((index, key, counts));
            }
            (keyword, Some((.., counts))) => words.events(keyword, counts)?,
            (keyword, None) => return Err(format!("`{}` means nothing here", keyword.escape_debug())),
        }
        words.0.next().map_or(Ok(()), |word| Err(format!("`{}` is one word too many", word.escape_debug())))
    }

    fn close_down_to(&mut self, depth: usize) {
        while let Some((index, key, counts)) = (self.open.len() > depth).then(|| self.open.pop()).flatten() {
            match self.open.last_mut() {
                Some((.., caller)) => caller.inlined.entry((index, key)).or_default().merge(counts),
                None => {
                    let method: &mut Method = self.profile.methods.entry(key).or_default();
                    method.ran_at(self.first);
                    method.counts.merge(counts);
                }
            }
        }
    }
}
