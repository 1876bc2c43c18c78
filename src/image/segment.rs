//! A run of the image's bytes, addressed as it will be in memory.

use std::ops::Range;

use anyhow::Result;
use object::SectionKind;
use rustc_hash::FxHashMap;

use crate::layout::AddressSpace;

pub struct Segment {
    pub name: &'static str,
    pub kind: SectionKind,
    pub start: u32,
    pub bytes: Vec<u8>,
    shared: FxHashMap<(Vec<u8>, u32), u32>,
}

impl Segment {
    pub fn zeroed(name: &'static str, kind: SectionKind, range: Range<u32>) -> Segment {
        Segment { name, kind, start: range.start, bytes: vec![0; range.len()], shared: FxHashMap::default() }
    }

    /// An empty segment, behind one that ends at `previous_end`.
    pub fn after(name: &'static str, kind: SectionKind, previous_end: u32) -> Result<Segment> {
        let start = AddressSpace::after(previous_end).start_segment()?;
        Ok(Segment::zeroed(name, kind, start..start))
    }

    pub fn end(&self) -> u32 {
        self.start + self.bytes.len() as u32
    }

    /// The bytes from an address to the end.
    pub fn from(&mut self, address: u32) -> &mut [u8] {
        &mut self.bytes[(address - self.start) as usize..]
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        self.from(address)[..bytes.len()].copy_from_slice(bytes);
    }

    pub fn write_word(&mut self, address: u32, word: u32) {
        self.write(address, &word.to_le_bytes());
    }

    /// Gives the address of the new bytes.
    pub fn append(&mut self, bytes: &[u8], alignment: u32) -> Result<u32> {
        let address = AddressSpace::after(self.end()).reserve(bytes.len(), alignment)?;
        let padding = if self.kind == SectionKind::Text { crate::codegen::arch::CODE_PADDING } else { 0 };
        self.bytes.resize((address - self.start) as usize, padding);
        self.bytes.extend_from_slice(bytes);
        Ok(address)
    }

    /// Like [`Segment::append`], but keeps one copy of equal contents.
    pub fn share(&mut self, bytes: Vec<u8>, alignment: u32) -> Result<u32> {
        let key = (bytes, alignment);
        if let Some(&address) = self.shared.get(&key) {
            return Ok(address);
        }
        let address = self.append(&key.0, alignment)?;
        self.shared.insert(key, address);
        Ok(address)
    }
}
