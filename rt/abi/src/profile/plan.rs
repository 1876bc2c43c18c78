//! How an instrumented executable turns its counters into a profile.
//!
//! The compiler puts a [`Header`] and a [`Plan`] for each compiled method in the image, as 32-bit words. Only the plans
//! of methods that ran are decoded.

use std::collections::BTreeMap;

use super::{Counts, Event, MethodKey, Profile, table};

/// What a count is a count of. Names are indices into [`Header::names`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Meaning {
    Entry,
    Taken,
    Skipped,
    Case(u16),
    Call,
    /// A receiver or operand of the class with this name.
    Class(u32),
    /// These two are read from a site of the [`table`], and not from a value.
    Types,
    Lengths,
}

/// A method within a compiled one: itself, or one that it has inlined.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Context {
    /// An earlier context, and the bytecode index of the call there.
    pub caller: Option<(u32, u16)>,
    pub name: u32,
    pub hash: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Reading {
    pub context: u32,
    pub bytecode_index: u16,
    pub meaning: Meaning,
    /// The number of a value, or of a site.
    pub from: u32,
}

/// A value is a counter, or after those, a derived count.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Plan {
    /// For each derived count, the earlier values to add, and those to subtract.
    pub derived: Vec<(Vec<u32>, Vec<u32>)>,
    pub contexts: Vec<Context>,
    pub readings: Vec<Reading>,
}

/// The words that all plans share.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Header {
    /// Whether a counter is a byte that says if it was reached.
    pub is_coverage: bool,
    pub names: Vec<String>,
    /// From the address of each Klass with instances to its name.
    pub klasses: BTreeMap<u32, u32>,
    /// For each slot, where its plan starts among the words after the header.
    pub starts: Vec<u32>,
}

pub type Words<'a> = std::iter::Copied<std::slice::Iter<'a, u32>>;

fn put_list<T>(out: &mut Vec<u32>, items: impl ExactSizeIterator<Item = T>, put: impl Fn(&mut Vec<u32>, T)) {
    out.push(items.len() as u32);
    items.for_each(|item| put(out, item));
}

fn take_list<T, C: FromIterator<T>>(words: &mut Words, take: impl Fn(&mut Words) -> Option<T>) -> Option<C> {
    (0..words.next()?).map(|_| take(words)).collect()
}

fn take_words(words: &mut Words) -> Option<Vec<u32>> {
    take_list(words, |words| words.next())
}

impl Header {
    pub fn encode(&self, out: &mut Vec<u32>) {
        out.push(self.is_coverage.into());
        put_list(out, self.names.iter(), |out, name| {
            let pack = |bytes: &[u8]| u32::from_le_bytes(std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
            out.push(name.len() as u32);
            out.extend(name.as_bytes().chunks(4).map(pack));
        });
        put_list(out, self.klasses.iter(), |out, (&address, &name)| out.extend([address, name]));
        put_list(out, self.starts.iter().copied(), Vec::push);
    }

    pub fn decode(words: &mut Words) -> Option<Header> {
        Some(Header {
            is_coverage: words.next()? != 0,
            names: take_list(words, |words| {
                let length = words.next()? as usize;
                let bytes = words.take(length.div_ceil(4)).flat_map(u32::to_le_bytes).take(length);
                String::from_utf8(bytes.collect()).ok()
            })?,
            klasses: take_list(words, |words| words.next().zip(words.next()))?,
            starts: take_words(words)?,
        })
    }
}

impl Meaning {
    fn with_tag(tag: u16, detail: u32) -> Option<Meaning> {
        use Meaning::*;
        [Entry, Taken, Skipped, Case(detail as u16), Call, Class(detail), Types, Lengths].get(usize::from(tag)).copied()
    }

    fn tag_and_detail(self) -> (u16, u32) {
        let detail = match self {
            Meaning::Case(target) => target.into(),
            Meaning::Class(name) => name,
            _ => 0,
        };
        ((0..).find(|&tag| Meaning::with_tag(tag, detail) == Some(self)).unwrap_or_default(), detail)
    }
}

impl Plan {
    pub fn encode(&self, out: &mut Vec<u32>) {
        put_list(out, self.derived.iter(), |out, (added, subtracted)| {
            [added, subtracted].iter().for_each(|terms| put_list(out, terms.iter().copied(), Vec::push));
        });
        put_list(out, self.contexts.iter(), |out, context| {
            let (caller, index) = context.caller.map_or((0, 0), |(caller, index)| (caller + 1, index));
            out.extend([caller, index.into(), context.name, context.hash]);
        });
        put_list(out, self.readings.iter(), |out, reading| {
            let (tag, detail) = reading.meaning.tag_and_detail();
            out.extend([
                reading.context,
                u32::from(tag) << 16 | u32::from(reading.bytecode_index),
                detail,
                reading.from,
            ]);
        });
    }

    pub fn decode(words: &mut Words) -> Option<Plan> {
        let four = |words: &mut Words| Some([words.next()?, words.next()?, words.next()?, words.next()?]);
        Some(Plan {
            derived: take_list(words, |words| take_words(words).zip(take_words(words)))?,
            contexts: take_list(words, |words| {
                let [caller, index, name, hash] = four(words)?;
                Some(Context { caller: caller.checked_sub(1).map(|caller| (caller, index as u16)), name, hash })
            })?,
            readings: take_list(words, |words| {
                let [context, place, detail, from] = four(words)?;
                let meaning = Meaning::with_tag((place >> 16) as u16, detail)?;
                Some(Reading { context, bytecode_index: place as u16, meaning, from })
            })?,
        })
    }

    /// Appends the derived counts to the counters. A thread that is still running can leave one short of zero.
    pub fn derive(&self, values: &mut Vec<u64>) {
        for (added, subtracted) in &self.derived {
            let sum = |terms: &[u32]| terms.iter().map(|&term| values[term as usize]).sum::<u64>();
            values.push(sum(added).saturating_sub(sum(subtracted)));
        }
    }

    /// Adds the counts of the method that was compiled from this plan to a profile.
    pub fn read(&self, header: &Header, mut run: Run, profile: &mut Profile) {
        self.derive(&mut run.counters);
        let mut counts = vec![Counts::default(); self.contexts.len()];
        self.readings.iter().for_each(|reading| run.read(header, reading, &mut counts[reading.context as usize]));
        for context in self.contexts.iter().rev() {
            let Some(own) = counts.pop().filter(|own| *own != Counts::default()) else { continue };
            let key = MethodKey { name: header.names[context.name as usize].clone(), hash: Some(context.hash) };
            let method = profile.methods.entry(key.clone()).or_default();
            method.ran_at(Some(run.place));
            match context.caller {
                Some((caller, index)) => counts[caller as usize].inlined.entry((index, key)).or_default().merge(own),
                None => method.counts.merge(own),
            }
        }
    }
}

/// What all threads together have counted in one compiled method.
pub struct Run<'a> {
    pub slot: u32,
    /// In the order in which compiled methods first ran.
    pub place: u32,
    pub counters: Vec<u64>,
    /// By the keys of the [`table`].
    pub tallies: &'a BTreeMap<u64, u64>,
}

impl Run<'_> {
    fn read(&self, header: &Header, reading: &Reading, counts: &mut Counts) {
        let class = |name: &u32| header.names[*name as usize].clone();
        let event = match reading.meaning {
            Meaning::Entry => return counts.entries += self.counters[reading.from as usize],
            Meaning::Taken => Event::Taken,
            Meaning::Skipped => Event::Skipped,
            Meaning::Case(target) => Event::Case(target),
            Meaning::Call => Event::Call,
            Meaning::Class(name) => Event::Type(Some(class(&name))),
            Meaning::Types | Meaning::Lengths => {
                let site = table::site_key(self.slot, reading.from as u16);
                for (key, &count) in self.tallies.range(site..site + (1 << table::VALUE_BITS)) {
                    let value = (key - site) as u32;
                    let event = match reading.meaning {
                        Meaning::Types => Event::Type(header.klasses.get(&(value << table::KLASS_SHIFT)).map(class)),
                        _ => Event::Length((u32::BITS - value) as u8),
                    };
                    counts.add(reading.bytecode_index, event, count);
                }
                return;
            }
        };
        counts.add(reading.bytecode_index, event, self.counters[reading.from as usize]);
    }
}
