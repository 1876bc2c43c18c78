//! Decodes the cells of HotSpot's `MethodData`, which a replay file holds as they lie in memory.
//!
//! There is a record for each instruction that is profiled: a header with a tag in its lowest byte and the bytecode
//! index in its third and fourth, and then cells as the tag says. Room for traps follows, and records about the
//! arguments and handlers. The file does not say how many receivers a call has room for, but only the right number fits this shape.

use std::collections::BTreeMap;

use javaot_abi::profile::{Counts, Event};

const BIT: u8 = 1;
const COUNTER: u8 = 2;
const JUMP: u8 = 3;
const TYPE_CHECK: u8 = 4;
const VIRTUAL_CALL: u8 = 5;
const RET: u8 = 6;
const BRANCH: u8 = 7;
const SWITCH: u8 = 8;
const ARGUMENTS: u8 = 9;
const CALL_WITH_TYPES: u8 = 10;
const VIRTUAL_CALL_WITH_TYPES: u8 = 11;
const PARAMETERS: u8 = 12;
const SPECULATIVE_TRAP: u8 = 13;

/// The values that `-XX:TypeProfileWidth` can have, the default first.
const WIDTHS: [usize; 9] = [2, 8, 4, 0, 1, 3, 5, 6, 7];

#[derive(Default)]
pub struct MethodData {
    pub counts: Counts,
    /// For each switch, the count of its default and then of each row of its table.
    pub switches: Vec<(u16, Vec<u64>)>,
}

impl MethodData {
    /// `classes` names the cells that point to one.
    pub fn decode(cells: &[u64], classes: &BTreeMap<usize, String>) -> Option<MethodData> {
        WIDTHS.into_iter().find_map(|width| MethodData::decode_with(width, cells, classes))
    }

    pub fn total(&self) -> u64 {
        self.counts.events.values().chain(self.switches.iter().flat_map(|switch| &switch.1)).sum()
    }

    fn decode_with(width: usize, cells: &[u64], classes: &BTreeMap<usize, String>) -> Option<MethodData> {
        let (mut data, mut start, mut last) = (MethodData::default(), 0, None);
        while let Some(&header) = cells.get(start) {
            let (tag, index, body) = (header as u8, (header >> 16) as u16, &cells[start + 1..]);
            let Some(size) = size_of_body(tag, width, body).filter(|_| last < Some(index)) else { break };
            data.add(tag, index, body.get(..size)?, width, |cell| classes.get(&(start + 1 + cell)).cloned());
            (start, last) = (start + 1 + size, Some(index));
        }
        (cells.is_empty() || is_tail(cells.get(start..)?)).then_some(data)
    }

    fn add(&mut self, tag: u8, index: u16, body: &[u64], width: usize, class_in: impl Fn(usize) -> Option<String>) {
        let count = |cell: usize| u64::from(body[cell] as u32);
        match tag {
            BRANCH => {
                self.counts.add(index, Event::Taken, count(0));
                self.counts.add(index, Event::Skipped, count(2));
            }
            SWITCH => self.switches.push((index, (1..body.len()).step_by(2).map(count).collect())),
            COUNTER | CALL_WITH_TYPES => self.counts.add(index, Event::Call, count(0)),
            // The first cell counts the receivers for which there was no row, or all where there is only one target.
            VIRTUAL_CALL | VIRTUAL_CALL_WITH_TYPES => {
                let rows = || (0..width).map(|row| 1 + 2 * row).filter(|&cell| body[cell] != 0);
                rows().for_each(|cell| self.counts.add(index, Event::Type(class_in(cell)), count(cell + 1)));
                self.counts.add(index, if rows().count() == width { Event::Type(None) } else { Event::Call }, count(0));
            }
            _ => {}
        }
    }
}

fn size_of_body(tag: u8, width: usize, body: &[u64]) -> Option<usize> {
    // So many cells, then a length, then that many more.
    let with_array = |before: usize| Some(before + 1 + *body.get(before)? as u32 as usize);
    match tag {
        BIT => Some(0),
        COUNTER => Some(1),
        JUMP => Some(2),
        BRANCH => Some(3),
        RET => Some(7),
        TYPE_CHECK | VIRTUAL_CALL => Some(1 + 2 * width),
        SWITCH => with_array(0),
        CALL_WITH_TYPES => with_array(1),
        VIRTUAL_CALL_WITH_TYPES => with_array(1 + 2 * width),
        _ => None,
    }
}

/// Whether the cells are traps and free room, the record about the arguments, and what may follow that.
fn is_tail(mut cells: &[u64]) -> bool {
    loop {
        cells = match *cells {
            [header, length, ref rest @ ..] if header as u8 == ARGUMENTS => {
                let after = rest.get(length as u32 as usize..);
                return after
                    .is_some_and(|after| after.first().is_none_or(|&next| matches!(next as u8, BIT | PARAMETERS)));
            }
            [header, _, ref rest @ ..] if header as u8 == SPECULATIVE_TRAP => rest,
            [header, ref rest @ ..] if header == 0 || header as u8 == BIT => rest,
            _ => return false,
        };
    }
}
