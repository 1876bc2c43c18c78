//! Writes a profile's text. The compiler's `profile::parse` reads it.

use std::fmt::{Display, Formatter, Result, Write};

use super::{Counts, Event, MethodKey, Profile};

/// The first word of a profile, which its version follows.
pub const MAGIC: &str = "javaot-profile";
pub const VERSION: u32 = 1;

/// A name as one word: percent-encoded where it has a space, a control character, or one that the format uses.
pub fn escape(name: &str) -> impl Display {
    std::fmt::from_fn(move |out| {
        name.chars().try_for_each(|letter| match letter {
            '\0'..=' ' | '%' | '*' | '=' | '\x7f' => write!(out, "%{:02X}", letter as u8),
            _ => out.write_char(letter),
        })
    })
}

impl Display for MethodKey {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.hash {
            Some(hash) => write!(out, "{} {hash:08x}", escape(&self.name)),
            None => write!(out, "{} -", escape(&self.name)),
        }
    }
}

impl Display for Profile {
    fn fmt(&self, out: &mut Formatter) -> Result {
        writeln!(out, "{MAGIC} {VERSION}")?;
        self.sources.iter().try_for_each(|source| writeln!(out, "source {}", source.keyword()))?;
        for (key, method) in &self.methods {
            write!(out, "method {key} {}", method.counts.entries)?;
            method.first.iter().try_for_each(|place| write!(out, " first={place}"))?;
            writeln!(out)?;
            write_counts(out, &method.counts, 2)?;
        }
        writeln!(out, "end")
    }
}

fn keyword(event: &Event) -> &'static str {
    match event {
        Event::Taken | Event::Skipped => "branch",
        Event::Case(_) => "switch",
        Event::Call => "call",
        Event::Type(_) => "types",
        Event::Length(_) => "lengths",
    }
}

fn write_counts(out: &mut Formatter, counts: &Counts, indent: usize) -> Result {
    let events: Vec<_> = counts.events.iter().map(|((index, event), count)| (*index, event, *count)).collect();
    for line in events.chunk_by(|first, second| first.0 == second.0 && keyword(first.1) == keyword(second.1)) {
        write!(out, "{:indent$}{} {}", "", keyword(line[0].1), line[0].0)?;
        for &(_, event, count) in line {
            match event {
                Event::Taken if line.len() == 1 => write!(out, " {count} 0"),
                Event::Skipped if line.len() == 1 => write!(out, " 0 {count}"),
                Event::Taken | Event::Skipped | Event::Call => write!(out, " {count}"),
                Event::Case(target) => write!(out, " {target}={count}"),
                Event::Type(Some(class)) => write!(out, " {}={count}", escape(class)),
                Event::Type(None) => write!(out, " *={count}"),
                Event::Length(bits) => write!(out, " {bits}={count}"),
            }?;
        }
        writeln!(out)?;
    }
    for ((index, key), callee) in &counts.inlined {
        writeln!(out, "{:indent$}inline {index} {key} {}", "", callee.entries)?;
        write_counts(out, callee, indent + 2)?;
    }
    Ok(())
}
