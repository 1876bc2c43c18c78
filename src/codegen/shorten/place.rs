//! Gives the pieces their new offsets, and writes them out.
//!
//! All jumps start short, and one that does not reach becomes long for good, so the search ends.

use super::{Form, Listing, Piece};

/// The size of a line of the instruction cache. A small loop is quickest in as few of them as it can be.
const LINE: u32 = 64;
const LARGEST_ALIGNED: u32 = 2 * LINE;
const MOST_PADDING: u32 = 40;
/// Constants keep their place within this many bytes.
const CONSTANT_ALIGNMENT: u32 = 16;

/// The instructions of each length that do nothing (Intel SDM volume 2, NOP).
const NOPS: [&[u8]; 8] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0f, 0x1f, 0],
    &[0x0f, 0x1f, 0x40, 0],
    &[0x0f, 0x1f, 0x44, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
    &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
    &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];

impl Piece {
    pub fn size(&self) -> u32 {
        match self.form {
            Form::Jump { is_long: false, .. } => 2,
            Form::Jump { condition, .. } => 5 + u32::from(condition.is_some()),
            _ => self.bytes.len() as u32,
        }
    }
}

/// Gives the code and the alignment that it needs. Loops are aligned only if the method is.
pub fn place(listing: &mut Listing, alignment: u32) -> (Vec<u8>, u32) {
    let loops = if alignment > 1 { small_loops(listing) } else { Vec::new() };
    assign_offsets(listing, &loops);
    while lengthen_jumps(listing) {
        assign_offsets(listing, &loops);
    }
    (write(listing), if loops.is_empty() { alignment } else { alignment.max(LINE) })
}

/// The first and last pieces of the innermost loops that end in a test and make no call. Only hot loops are rotated.
fn small_loops(listing: &Listing) -> Vec<(usize, usize)> {
    let mut loops = Vec::<(usize, usize)>::new();
    for (last, piece) in listing.pieces.iter().enumerate() {
        if let Form::Jump { condition: Some(_), target, .. } = piece.form
            && piece.old.checked_sub(target).is_some_and(|size| size < LARGEST_ALIGNED)
        {
            let first = listing.piece_at(target);
            let calls = listing.pieces[first..last].iter().any(|piece| piece.bytes.first() == Some(&0xe8));
            if !calls && loops.last().is_none_or(|earlier| earlier.1 < first) {
                loops.push((first, last));
            }
        }
    }
    loops
}

fn assign_offsets(listing: &mut Listing, loops: &[(usize, usize)]) {
    let (mut offset, mut loops) = (0u32, loops.iter().peekable());
    for index in 0..listing.pieces.len() {
        if let Some(&(first, last)) = loops.next_if(|found| found.0 == index) {
            let size: u32 = listing.pieces[first..=last].iter().map(Piece::size).sum();
            let aligned = offset.next_multiple_of(LINE);
            if (offset % LINE + size).div_ceil(LINE) > size.div_ceil(LINE) && aligned - offset <= MOST_PADDING {
                offset = aligned;
            }
        }
        listing.pieces[index].new = offset;
        offset += listing.pieces[index].size();
    }
    let padding = listing.old_constants.wrapping_sub(offset) % CONSTANT_ALIGNMENT;
    listing.new_constants = offset + if listing.constants.is_empty() { 0 } else { padding };
}

fn distance(listing: &Listing, from: &Piece, target: u32) -> i32 {
    listing.moved(target) as i32 - (from.new + from.size()) as i32
}

fn lengthen_jumps(listing: &mut Listing) -> bool {
    let is_too_short = |piece: &Piece| match piece.form {
        Form::Jump { target, is_long: false, .. } => i8::try_from(distance(listing, piece, target)).is_err(),
        _ => false,
    };
    let short: Vec<usize> = (0..listing.pieces.len()).filter(|&index| is_too_short(&listing.pieces[index])).collect();
    for &index in &short {
        if let Form::Jump { is_long, .. } = &mut listing.pieces[index].form {
            *is_long = true;
        }
    }
    !short.is_empty()
}

fn write(listing: &Listing) -> Vec<u8> {
    let mut code = Vec::with_capacity(listing.new_constants as usize + listing.constants.len());
    for piece in &listing.pieces {
        while let Some(gap) = (piece.new as usize).checked_sub(code.len() + 1) {
            code.extend(NOPS[gap.min(NOPS.len() - 1)]);
        }
        let to = |target| distance(listing, piece, target).to_le_bytes();
        match piece.form {
            Form::Plain => code.extend(&piece.bytes),
            Form::Jump { condition, target, is_long: false } => {
                code.extend([condition.map_or(0xeb, |condition| 0x70 | condition), to(target)[0]]);
            }
            Form::Jump { condition: None, target, .. } => code.extend([0xe9].into_iter().chain(to(target))),
            Form::Jump { condition: Some(condition), target, .. } => {
                code.extend([0x0f, 0x80 | condition].into_iter().chain(to(target)));
            }
            Form::Relative { index, target } => {
                code.extend(&piece.bytes);
                code[piece.new as usize + usize::from(index)..][..4].copy_from_slice(&to(target));
            }
            Form::Table(ref targets) => {
                code.extend(targets.iter().flat_map(|&it| listing.moved(it).wrapping_sub(piece.new).to_le_bytes()));
            }
        }
    }
    code.resize(listing.new_constants as usize, 0);
    code.extend(listing.constants);
    code
}
