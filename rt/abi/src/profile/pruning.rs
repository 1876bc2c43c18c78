//! Keeps a profile small: only hot callers hold counts of their own, and only common classes are named.
//!
//! Every method's overall counts of entries, branches and switches stay as they are.

use std::cmp::Reverse;

use super::{Counts, Event, MethodKey, Profile};

/// Calls and calling contexts are kept from this count, and from this fraction of the profile's highest.
const LEAST_COUNT: u64 = 1000;
const LEAST_FRACTION: u64 = 100_000;
const MOST_TYPES: usize = 8;

impl Profile {
    pub fn prune(&mut self) {
        let highest = self.methods.values().map(|method| method.counts.highest()).max().unwrap_or(0);
        let least = LEAST_COUNT.max(highest / LEAST_FRACTION);
        let mut released = Vec::new();
        self.methods.values_mut().for_each(|method| method.counts.release(least, &mut released));
        for (key, counts) in released {
            self.methods.entry(key).or_default().counts.merge(counts);
        }
        self.methods.values_mut().for_each(|method| method.counts.drop_rare_events(least));
    }
}

impl Counts {
    fn highest(&self) -> u64 {
        self.events.values().copied().chain(self.inlined.values().map(Counts::highest)).fold(self.entries, u64::max)
    }

    /// Takes out the callees that are not hot here, or make no choices.
    fn release(&mut self, least: u64, released: &mut Vec<(MethodKey, Counts)>) {
        for ((index, key), mut callee) in std::mem::take(&mut self.inlined) {
            callee.release(least, released);
            let chooses = callee.events.iter().any(|((_, event), &count)| *event != Event::Call && count >= least);
            if chooses || !callee.inlined.is_empty() {
                self.inlined.insert((index, key), callee);
            } else {
                self.add(index, Event::Call, callee.entries);
                released.push((key, callee));
            }
        }
    }

    fn drop_rare_events(&mut self, least: u64) {
        self.events.retain(|(_, event), count| *event != Event::Call || *count >= least);
        let named = self.events.iter().filter(|((_, event), _)| matches!(event, Event::Type(Some(_))));
        let mut types: Vec<_> = named.map(|(key, &count)| (key.clone(), count)).collect();
        types.sort_by_key(|&((index, _), count)| (index, Reverse(count)));
        for site in types.chunk_by(|first, second| first.0.0 == second.0.0) {
            for (key, count) in site.iter().skip(MOST_TYPES) {
                self.events.remove(key);
                self.add(key.0, Event::Type(None), *count);
            }
        }
        self.inlined.values_mut().for_each(|callee| callee.drop_rare_events(least));
    }
}
