//! The framing of an HPROF 1.0.2 file: big-endian records with 8-byte ids, the heap's in segments of bounded length.
//!
//! Writes do not fail one by one. The first error is kept, and [`Writer::finish`] returns it.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

pub const ID_SIZE: usize = 8;
/// The most that one item of a segment can hold, since a segment's length has 32 bits.
pub const LARGEST_ITEM: usize = u32::MAX as usize - 64;

const BUFFER_SIZE: usize = 256 << 10;
const SEGMENT_SIZE: usize = 64 << 20;

#[derive(Clone, Copy)]
pub enum Record {
    Text = 0x01,
    LoadClass = 0x02,
    Frame = 0x04,
    Trace = 0x05,
    Segment = 0x1C,
    End = 0x2C,
}

/// What a segment consists of.
#[derive(Clone, Copy)]
pub enum Item {
    FrameRoot = 0x03,
    ClassRoot = 0x05,
    ThreadRoot = 0x08,
    Class = 0x20,
    Instance = 0x21,
    ObjectArray = 0x22,
    PrimitiveArray = 0x23,
    UnknownRoot = 0xFF,
}

pub struct Writer {
    file: File,
    buffer: Vec<u8>,
    flushed: usize,
    /// Where the contents of the open record start.
    open: Option<usize>,
    in_segment: bool,
    outcome: io::Result<()>,
}

impl Writer {
    pub fn new(file: File, epoch_millis: u64) -> Writer {
        let buffer = b"JAVA PROFILE 1.0.2\0".to_vec();
        let mut writer = Writer { file, buffer, flushed: 0, open: None, in_segment: false, outcome: Ok(()) };
        writer.word(ID_SIZE as u32).number(epoch_millis, 8);
        writer
    }

    /// Writes the low `size` bytes.
    #[inline(never)]
    pub fn number(&mut self, value: u64, size: usize) -> &mut Writer {
        self.bytes(&value.to_be_bytes()[8 - size..])
    }

    pub fn word(&mut self, value: u32) -> &mut Writer {
        self.number(value.into(), 4)
    }

    pub fn id(&mut self, id: usize) -> &mut Writer {
        self.number(id as u64, ID_SIZE)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Writer {
        for chunk in bytes.chunks(BUFFER_SIZE) {
            if self.buffer.len() >= BUFFER_SIZE {
                self.flush();
            }
            self.buffer.extend_from_slice(chunk);
        }
        self
    }

    /// Ends the record before.
    #[inline(never)]
    pub fn record(&mut self, tag: Record) -> &mut Writer {
        self.close_record();
        // A time that nobody reads, and room for the length.
        self.bytes(&[tag as u8, 0, 0, 0, 0, 0, 0, 0, 0]);
        (self.open, self.in_segment) = (Some(self.position()), matches!(tag, Record::Segment));
        self
    }

    /// `size` may leave out anything small. A large item gets a segment to itself.
    #[inline(never)]
    pub fn item(&mut self, tag: Item, size: usize) -> &mut Writer {
        if !self.in_segment || self.open.is_some_and(|start| self.position() - start + size > SEGMENT_SIZE) {
            self.record(Record::Segment);
        }
        self.number(tag as u64, 1)
    }

    /// Gives the length of the file.
    pub fn finish(mut self) -> io::Result<usize> {
        self.record(Record::End).flush();
        self.outcome.map(|()| self.flushed)
    }

    fn position(&self) -> usize {
        self.flushed + self.buffer.len()
    }

    fn close_record(&mut self) {
        let Some(start) = self.open else { return };
        let (at, length) = (start - 4, ((self.position() - start) as u32).to_be_bytes());
        // A record's header enters the buffer in one piece, so it is wholly there or wholly in the file.
        match at.checked_sub(self.flushed) {
            Some(at) => self.buffer[at..at + 4].copy_from_slice(&length),
            None if self.outcome.is_ok() => self.outcome = self.file.write_all_at(&length, at as u64),
            None => {}
        }
    }

    fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.file.write_all(&self.buffer);
        }
        self.flushed += self.buffer.len();
        self.buffer.clear();
    }
}
