//! Takes a method's code apart.

use iced_x86::{Decoder, DecoderOptions, Instruction};

use super::{Form, Listing, Piece};

/// Fails unless every jump leads to the start of an instruction.
pub fn decode<'a>(code: &'a [u8], block_starts: &[u32], handlers: impl Iterator<Item = u32>) -> Option<Listing<'a>> {
    let mut decoder = Decoder::new(64, code, DecoderOptions::NONE);
    let (mut pieces, mut owners) = (Vec::with_capacity(code.len() / 4), Vec::with_capacity(code.len()));
    // A table is addressed by a `lea` just before it. Whatever else is addressed is a constant, after all the code.
    let (mut table, mut constants) = (None, code.len());
    let mut instruction = Instruction::default();
    while code.get(owners.len()..constants)?.iter().any(|&byte| byte != 0) {
        let old = owners.len();
        let (bytes, form) = if table == Some(old) {
            let end = *block_starts.get(block_starts.partition_point(|&start| start as usize <= old))? as usize;
            let (entries, []) = code[old..end].as_chunks() else { return None };
            let targets = entries.iter().map(|&entry| (old as u32).wrapping_add(u32::from_le_bytes(entry)));
            decoder.set_position(end).ok()?;
            decoder.set_ip(end as u64);
            (&code[old..end], Form::Table(targets.collect()))
        } else {
            decoder.decode_out(&mut instruction);
            let bytes = code.get(old..decoder.position()).filter(|_| !instruction.is_invalid())?;
            (bytes, form_of(&decoder, &instruction, bytes))
        };
        match (&form, bytes) {
            (&Form::Relative { target, .. }, [0x48 | 0x4c, 0x8d, ..]) => table = Some(target as usize),
            (&Form::Relative { target, .. }, _) => constants = constants.min(target as usize),
            _ => {}
        }
        owners.resize(old + bytes.len(), pieces.len() as u32);
        pieces.push(Piece { old: old as u32, new: 0, bytes: bytes.into(), form, is_target: false });
    }
    let mut listing =
        Listing { pieces, constants: &code[constants..], old_constants: constants as u32, new_constants: 0, owners };
    mark_targets(&mut listing, handlers)?;
    Some(listing)
}

fn form_of(decoder: &Decoder, instruction: &Instruction, bytes: &[u8]) -> Form {
    let jump = |condition| Form::Jump { condition, target: instruction.near_branch_target() as u32, is_long: false };
    match *bytes {
        [0xe9 | 0xeb, ..] => jump(None),
        [opcode @ 0x70..=0x7f, _] | [0x0f, opcode @ 0x80..=0x8f, ..] => jump(Some(opcode & 0xf)),
        _ if instruction.is_ip_rel_memory_operand() => Form::Relative {
            index: decoder.get_constant_offsets(instruction).displacement_offset() as u8,
            target: instruction.ip_rel_memory_address() as u32,
        },
        _ => Form::Plain,
    }
}

fn mark_targets(listing: &mut Listing, handlers: impl Iterator<Item = u32>) -> Option<()> {
    let mut targets: Vec<u32> = handlers.collect();
    for piece in &listing.pieces {
        match &piece.form {
            Form::Jump { target, .. } => targets.push(*target),
            Form::Table(entries) => targets.extend(entries),
            Form::Relative { target, .. } if *target < listing.old_constants => {
                let table = &listing.pieces[*listing.owners.get(*target as usize)? as usize];
                matches!(table.form, Form::Table(_)).then_some(())?;
            }
            Form::Relative { .. } | Form::Plain => {}
        }
    }
    for target in targets {
        let piece = &mut listing.pieces[*listing.owners.get(target as usize)? as usize];
        piece.is_target = (piece.old == target).then_some(true)?;
    }
    Some(())
}
