//! A profile for people to read: its hottest methods and call sites, and how much of the code that ran was covered.

use std::collections::BTreeMap;
use std::fmt::Write;

use indicatif::HumanCount;
use javaot_abi::profile::{Counts, Event, Profile, escape};

/// Each row's count and text.
type Rows = Vec<(u64, String)>;

/// Lists at most `top` rows under each heading, of the methods whose names hold `filter`.
pub fn show(profile: &Profile, filter: &str, top: usize) -> String {
    let (mut methods, mut contexts) = (BTreeMap::<&str, Counts>::new(), 0);
    profile.visit(|key, counts| {
        if key.name.contains(filter) || key.name.replace('/', ".").contains(filter) {
            let total = methods.entry(&key.name).or_default();
            total.merge(Counts { entries: counts.entries, events: counts.events.clone(), ..Counts::default() });
            counts.inlined.iter().for_each(|((index, _), callee)| total.add(*index, Event::Call, callee.entries));
            contexts += counts.inlined.len() as u64;
        }
    });
    let sources: Vec<_> = profile.sources.iter().map(|source| source.keyword()).collect();
    let mut text = format!("Source: {}\n{}", sources.join(", "), coverage(&methods, contexts));
    let by_work = methods.iter().map(|(name, counts)| {
        let choices = counts.events.iter().filter(|((_, event), _)| is_choice(event)).map(|(_, &count)| count);
        let work = choices.fold(counts.entries, u64::saturating_add);
        (work, format!("{}, entered {} times", escape(name), HumanCount(counts.entries)))
    });
    list(&mut text, "Methods, by entries and branches", by_work.collect(), top);
    list(&mut text, "Call sites", sites(&methods, |event| matches!(event, Event::Call | Event::Type(_))), top);
    list(&mut text, "Array copies, by length", sites(&methods, |event| matches!(event, Event::Length(_))), top);
    text
}

fn is_choice(event: &Event) -> bool {
    matches!(event, Event::Taken | Event::Skipped | Event::Case(_))
}

fn coverage(methods: &BTreeMap<&str, Counts>, contexts: u64) -> String {
    let (mut branches, mut both_ways) = (0, 0);
    for counts in methods.values() {
        let sides = counts.events.keys().filter(|(_, event)| matches!(event, Event::Taken | Event::Skipped));
        for branch in sides.collect::<Vec<_>>().chunk_by(|first, second| first.0 == second.0) {
            branches += 1;
            both_ways += branch.len() as u64 - 1;
        }
    }
    let [methods, contexts, branches, both_ways] =
        [methods.len() as u64, contexts, branches, both_ways].map(HumanCount);
    format!(
        "Methods that ran: {methods}\nCalling contexts: {contexts}\nBranches that went both ways: {both_ways} of {branches}"
    )
}

/// A row for each site that has such events, with the shares of its commonest values.
fn sites(methods: &BTreeMap<&str, Counts>, is_wanted: fn(&Event) -> bool) -> Rows {
    const MOST_VALUES: usize = 3;
    let mut rows = Vec::new();
    for (name, counts) in methods {
        let events: Vec<_> = counts.events.iter().filter(|((_, event), _)| is_wanted(event)).collect();
        for site in events.chunk_by(|first, second| first.0.0 == second.0.0) {
            let mut values: Rows =
                site.iter().filter_map(|&((_, event), &count)| Some((count, value_of(event)?))).collect();
            values.sort_by_key(|value| std::cmp::Reverse(value.0));
            let total = values.iter().map(|value| value.0).fold(0, u64::saturating_add);
            let shares = values
                .iter()
                .take(MOST_VALUES)
                .map(|(count, value)| format!("\n{:17}{:3.0}% {value}", "", *count as f64 * 100.0 / total as f64));
            let count = if values.is_empty() { *site[0].1 } else { total };
            rows.push((count, format!("{} at {}{}", escape(name), site[0].0.0, shares.collect::<String>())));
        }
    }
    rows
}

fn value_of(event: &Event) -> Option<String> {
    match event {
        Event::Type(class) => Some(class.as_deref().map_or("others".into(), |class| escape(class).to_string())),
        Event::Length(bits @ (0 | 1)) => Some(bits.to_string()),
        Event::Length(bits) => Some(format!("{} to {}", 1u64 << (bits.min(&32) - 1), (1u64 << bits.min(&32)) - 1)),
        _ => None,
    }
}

fn list(text: &mut String, heading: &str, mut rows: Rows, top: usize) {
    rows.sort_by_key(|row| std::cmp::Reverse(row.0));
    rows.truncate(top);
    if !rows.is_empty() {
        write!(text, "\n\n{heading}:").expect("writing to a string succeeds");
    }
    for (count, row) in rows {
        write!(text, "\n{:>15}  {row}", HumanCount(count).to_string()).expect("writing to a string succeeds");
    }
}
