//! Addresses for everything that compiled code names as a constant: Klasses, statics and snapshot objects.
//!
//! The image starts with its header, the Klasses and the read-only snapshot. The writable snapshot follows in a segment
//! of its own. Code, and the data that only Klasses point to, are placed later, by `image`.

mod dispatch;
mod klasses;
mod objects;

use std::ops::Range;

use javaot_abi::image::ImageHeader;
use javaot_abi::memory::{IMAGE_LIMIT, IMAGE_START};

pub use dispatch::{Dispatch, Selectors};
pub use klasses::{KlassPlace, Klasses};
pub use objects::Objects;

use crate::analysis::World;
use crate::model::Program;
use crate::problem::problem;
use crate::snapshot::Heap;

/// The largest page size of any target.
const SEGMENT_ALIGNMENT: u32 = 64 << 10;

pub struct Layout {
    pub selectors: Selectors,
    pub klasses: Klasses,
    pub objects: Objects,
    /// The header, the Klasses and the objects that are never written.
    pub read_only: Range<u32>,
    pub writable: Range<u32>,
}

impl Layout {
    pub fn new(program: &Program, heap: &Heap, world: &World) -> anyhow::Result<Layout> {
        let selectors = Selectors::new(program, world);
        let mut space = AddressSpace::after(IMAGE_START + size_of::<ImageHeader>() as u32);
        let klasses = Klasses::place(program, world, &selectors, &mut space)?;

        let mut objects = Objects::default();
        let (read_only, writable) = objects::split_by_mutability(program, heap, world);
        objects.place(heap, &read_only, &mut space)?;
        let read_only = IMAGE_START..space.end();
        let start = space.start_segment()?;
        objects.place(heap, &writable, &mut space)?;
        Ok(Layout { selectors, klasses, objects, read_only, writable: start..space.end() })
    }
}

/// Hands out the image's addresses in rising order.
pub struct AddressSpace {
    next: u32,
}

impl AddressSpace {
    pub fn after(address: u32) -> AddressSpace {
        AddressSpace { next: address }
    }

    pub fn end(&self) -> u32 {
        self.next
    }

    pub fn reserve(&mut self, size: usize, alignment: u32) -> anyhow::Result<u32> {
        let start = u64::from(self.next).next_multiple_of(alignment.into());
        let end = start + size as u64;
        if end > IMAGE_LIMIT.into() {
            let megabytes = (IMAGE_LIMIT - IMAGE_START) >> 20;
            return Err(problem(
                format!("the program's code and initial data need more than {megabytes} MB"),
                "leave unused jars off the class path, or make large static tables on first use",
            ));
        }
        self.next = end as u32;
        Ok(start as u32)
    }

    /// Moves on to an address that can have other permissions than the last.
    pub fn start_segment(&mut self) -> anyhow::Result<u32> {
        self.reserve(0, SEGMENT_ALIGNMENT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_aligned_and_bounded() {
        let mut space = AddressSpace::after(IMAGE_START + 1);
        assert_eq!(space.reserve(3, 32).unwrap(), IMAGE_START + 32);
        assert_eq!(space.start_segment().unwrap(), IMAGE_START + SEGMENT_ALIGNMENT);
        assert!(space.reserve(1 << 32, 8).unwrap_err().to_string().contains("more than 736 MB"));
    }
}
