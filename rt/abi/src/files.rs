//! The files inside an executable: class-path resources and the JDK's data.
//!
//! The table is the number of files, a [`File`] for each in the order of their names, and then names and contents.
//! Offsets count from the table's start. Contents may overlap, as those of a jar and its entries do.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Record;

/// To the executable's own file operations, a file lies at its name below this path. Nothing real can be there.
pub const MOUNT_POINT: &str = "/proc/self/exe/";

#[repr(C)]
#[derive(Clone, Copy)]
pub struct File {
    pub name: u32,
    pub name_length: u32,
    pub contents: u32,
    pub stored_length: u32,
    pub length: u32,
    /// 1 if the contents are a raw deflate stream.
    pub is_deflated: u32,
}

// SAFETY: six words.
unsafe impl Record for File {}

/// The name and the stored length of each file in a table.
pub fn list(table: &[u8]) -> impl Iterator<Item = (&str, u32)> {
    let (count, records) = table.split_first_chunk().unwrap_or((&[0; 4], &[]));
    records.chunks(size_of::<File>()).take(u32::from_le_bytes(*count) as usize).filter_map(|record| {
        let file = File::read(record)?;
        let name = table.get(file.name as usize..)?.get(..file.name_length as usize)?;
        Some((str::from_utf8(name).ok()?, file.stored_length))
    })
}

#[derive(Default)]
pub struct TableBuilder {
    files: BTreeMap<String, (Range<usize>, Option<usize>)>,
    contents: Vec<u8>,
}

impl TableBuilder {
    /// Adds bytes that files can then lie in, and returns their place.
    pub fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        self.contents.extend_from_slice(bytes);
        self.contents.len() - bytes.len()..self.contents.len()
    }

    /// Names stored bytes. With an `inflated_length`, they are a raw deflate stream.
    pub fn add(&mut self, name: String, place: Range<usize>, inflated_length: Option<usize>) {
        self.files.insert(name, (place, inflated_length));
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn finish(&self) -> Vec<u8> {
        let mut table = (self.files.len() as u32).to_le_bytes().to_vec();
        let mut name_start = table.len() + self.files.len() * size_of::<File>();
        let contents_start = name_start + self.files.keys().map(String::len).sum::<usize>();
        for (name, (place, inflated_length)) in &self.files {
            let file = File {
                name: name_start as u32,
                name_length: name.len() as u32,
                contents: (contents_start + place.start) as u32,
                stored_length: place.len() as u32,
                length: inflated_length.unwrap_or(place.len()) as u32,
                is_deflated: inflated_length.is_some().into(),
            };
            table.extend_from_slice(file.as_bytes());
            name_start += name.len();
        }
        table.extend(self.files.keys().flat_map(|name| name.bytes()));
        table.extend_from_slice(&self.contents);
        table
    }
}
