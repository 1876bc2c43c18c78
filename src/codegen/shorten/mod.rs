//! Shortens finished x86-64 code, and aligns its small loops.
//!
//! Cranelift gives every jump 32 bits, copies the thread's register before each use, and aligns nothing. So its output
//! is taken apart into pieces, some pieces are replaced, and all are placed afresh. No instruction changes its order, and
//! calls and accesses keep their bytes, so every offset into the old code has a counterpart in the new.

mod decode;
mod peephole;
mod place;

use smallvec::SmallVec;

use super::machine_code::MachineCode;

#[derive(Debug)]
enum Form {
    Plain,
    /// The condition is as the opcode has it. The piece gets its bytes when it is placed.
    Jump {
        condition: Option<u8>,
        target: u32,
        is_long: bool,
    },
    /// Holds at this index the distance from its end to a jump table or a constant.
    Relative {
        index: u8,
        target: u32,
    },
    /// The distance from its own start to each of these.
    Table(Vec<u32>),
}

/// An instruction or a jump table. Targets are offsets into the old code.
#[derive(Debug)]
struct Piece {
    old: u32,
    new: u32,
    bytes: SmallVec<u8, 16>,
    form: Form,
    /// Whether anything but the piece before leads to it.
    is_target: bool,
}

/// The pieces, and the constants that follow them.
struct Listing<'a> {
    pieces: Vec<Piece>,
    constants: &'a [u8],
    old_constants: u32,
    new_constants: u32,
    /// The piece that holds each byte of the old code.
    owners: Vec<u32>,
}

impl Listing<'_> {
    fn piece_at(&self, old: u32) -> usize {
        self.owners[old as usize] as usize
    }

    fn moved(&self, old: u32) -> u32 {
        match old.checked_sub(self.old_constants) {
            Some(distance) => self.new_constants + distance,
            None => {
                let piece = &self.pieces[self.piece_at(old.min(self.owners.len() as u32 - 1))];
                piece.new + (old - piece.old).min(piece.size().saturating_sub(1))
            }
        }
    }
}

/// `block_starts` tell where jump tables end. Code that cannot be taken apart with certainty stays as it is.
pub fn shorten(method: &mut MachineCode, block_starts: &[u32]) {
    let handlers = method.sites.iter().filter_map(|site| site.handler_offset);
    let Some(mut listing) = decode::decode(&method.code, block_starts, handlers) else { return };
    peephole::simplify(&mut listing.pieces);
    let (code, alignment) = place::place(&mut listing, method.alignment);
    // Padding may come between a call and the next instruction.
    let moved_end = |old: u32| old.checked_sub(1).map_or(0, |last| listing.moved(last) + 1);
    method.relocations.iter_mut().for_each(|relocation| relocation.offset = listing.moved(relocation.offset));
    for site in &mut method.sites {
        site.return_offset = moved_end(site.return_offset);
        site.handler_offset = site.handler_offset.map(|handler| listing.moved(handler));
    }
    method.lines.iter_mut().for_each(|line| line.0 = listing.moved(line.0));
    drop(listing);
    (method.code, method.alignment) = (code, alignment);
}

#[cfg(test)]
mod tests {
    use super::*;

    const RET: &[u8] = &[0xc3];

    fn shortened(code: &[&[u8]], block_starts: &[u32]) -> Option<Vec<u8>> {
        let code = code.concat();
        let mut listing = decode::decode(&code, block_starts, std::iter::empty())?;
        peephole::simplify(&mut listing.pieces);
        Some(place::place(&mut listing, 16).0)
    }

    #[test]
    fn a_jump_is_short_only_if_it_reaches() {
        let (near, far) = (&[0x90; 127][..], &[0x90; 128][..]);
        let expected = [&[0x74, 127], near, RET].concat();
        assert_eq!(shortened(&[&[0x0f, 0x84, 127, 0, 0, 0], near, RET], &[]), Some(expected));
        let unchanged = [&[0x0f, 0x84, 128, 0, 0, 0], far, RET];
        assert_eq!(shortened(&unchanged, &[]), Some(unchanged.concat()));
    }

    #[test]
    fn a_pair_is_merged_unless_a_jump_leads_into_it() {
        let pair = &[0x4c, 0x89, 0xf8, 0x8b, 0x40, 0x18][..];
        assert_eq!(shortened(&[pair, RET], &[]), Some([&[0x41, 0x8b, 0x47, 0x18], RET].concat()));
        assert_eq!(shortened(&[&[0x74, 3], pair, RET], &[]), Some([&[0x74, 3], pair, RET].concat()));
    }

    #[test]
    fn a_jump_table_follows_its_targets() {
        let dispatch = &[0x48, 0x8d, 0x0d, 2, 0, 0, 0, 0xff, 0xe1][..];
        let code = [dispatch, &[8, 0, 0, 0, 14, 0, 0, 0], &[0x81, 0xc1, 1, 0, 0, 0], RET];
        let expected = [dispatch, &[8, 0, 0, 0, 11, 0, 0, 0], &[0x83, 0xc1, 1], RET];
        assert_eq!(shortened(&code, &[0, 17, 23]), Some(expected.concat()));
    }

    #[test]
    fn a_small_loop_moves_into_one_cache_line() {
        let code = shortened(&[&[0x90; 62], &[0xff, 0xc9, 0x0f, 0x85, 0xf8, 0xff, 0xff, 0xff], RET], &[]).unwrap();
        assert_eq!(code[62..], [0x66, 0x90, 0xff, 0xc9, 0x75, 0xfc, 0xc3]);
    }

    #[test]
    fn code_that_jumps_into_an_instruction_is_left_alone() {
        assert_eq!(shortened(&[&[0xeb, 1], &[0xff, 0xc9], RET], &[]), None);
    }
}
