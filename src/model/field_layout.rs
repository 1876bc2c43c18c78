//! Packs fields: the largest first, each into the first gap that fits, gaps of superclasses included.

use javaot_abi::object::ALIGNMENT;

#[derive(Clone, Default)]
pub(super) struct Layout {
    end: u32,
    gaps: Vec<std::ops::Range<u32>>,
}

impl Layout {
    pub fn starting_at(offset: u32) -> Layout {
        Layout { end: offset, gaps: Vec::new() }
    }

    /// Reserves `size` bytes at a multiple of `size`.
    pub fn reserve(&mut self, size: u32) -> u32 {
        let fits = self.gaps.iter().position(|gap| gap.start.next_multiple_of(size) + size <= gap.end);
        let room = fits.map_or(self.end..self.end.next_multiple_of(size) + size, |index| self.gaps.remove(index));
        let offset = room.start.next_multiple_of(size);
        self.end = self.end.max(room.end);
        self.gaps.extend([room.start..offset, offset + size..room.end].into_iter().filter(|gap| !gap.is_empty()));
        offset
    }

    /// Gives each of the fields, known by their sizes, its offset.
    pub fn place<'a>(&mut self, fields: impl Iterator<Item = (u32, &'a mut u32)>) {
        let mut fields: Vec<_> = fields.collect();
        fields.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
        for (size, offset) in fields {
            *offset = self.reserve(size);
        }
    }

    pub fn size(&self) -> u32 {
        self.end.next_multiple_of(ALIGNMENT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_fields_fill_the_gap_before_a_long() {
        let mut layout = Layout::starting_at(4);
        assert_eq!([8, 1, 2, 1, 4].map(|size| layout.reserve(size)), [8, 4, 6, 5, 16]);
        assert_eq!(layout.size(), 24);
    }
}
