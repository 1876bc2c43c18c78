//! Replaces instructions, and short rows of them that nothing jumps into, with fewer bytes.
//!
//! An instruction here is `REX, opcode, ModRM, …`. A piece that is left out keeps its place, with no bytes.

use javaot_abi::thread;

use super::{Form, Piece};

/// Moves of 64 bits or 32, out of the register in ModRM's middle and into it.
const STORE: u8 = 0x89;
const LOAD: u8 = 0x8b;
const COMPARE: u8 = 0x3b;
const RSP: u8 = 4;
const THREAD: u8 = 15;

pub fn simplify(pieces: &mut [Piece]) {
    for index in 0..pieces.len() {
        let is_straight = |piece: &&Piece| !piece.is_target && matches!(piece.form, Form::Plain);
        let followers = pieces[index + 1..].iter().take(3).take_while(is_straight).count();
        let row = &mut pieces[index..=index + followers];
        if matches!(row[0].form, Form::Plain) {
            _ = check_stack(row).or_else(|| load_from_thread(row)).or_else(|| leave(row)).or_else(|| move_back(row));
            shorten_alone(row);
        }
    }
}

/// The destination and source of a 64-bit instruction on two registers.
fn registers(piece: &Piece, wanted: u8) -> Option<(u8, u8)> {
    let [rex @ 0x48..=0x4f, opcode, modrm @ 0xc0..=0xff] = piece.bytes[..] else { return None };
    let (middle, last) = ((rex & 4) << 1 | modrm >> 3 & 7, (rex & 1) << 3 | modrm & 7);
    // Bit 1 of these opcodes says which operand is the destination.
    (opcode | 2 == wanted).then_some(if opcode & 2 == 0 { (last, middle) } else { (middle, last) })
}

/// A move between a register and the memory at a small offset from another.
#[derive(Clone, Copy, PartialEq)]
struct Transfer {
    is_wide: bool,
    register: u8,
    base: u8,
    offset: u8,
}

impl Transfer {
    fn of(piece: &Piece, wanted: u8) -> Option<Transfer> {
        let (rex, rest) = match &piece.bytes[..] {
            [rex @ 0x40..=0x4f, rest @ ..] => (*rex, rest),
            rest => (0, rest),
        };
        let (opcode, modrm, offset) = match *rest {
            [opcode, modrm, 0x24] if modrm & 0xc7 == 0x04 => (opcode, modrm, 0),
            [opcode, modrm, 0x24, offset] if modrm & 0xc7 == 0x44 => (opcode, modrm, offset),
            [opcode, modrm @ 0x40..=0x7f, offset] if modrm & 7 != RSP => (opcode, modrm, offset),
            _ => return None,
        };
        let (register, base) = ((rex & 4) << 1 | modrm >> 3 & 7, (rex & 1) << 3 | modrm & 7);
        (opcode == wanted && rex & 2 == 0).then_some(Transfer { is_wide: rex & 8 != 0, register, base, offset })
    }

    fn with_thread(self, opcode: u8) -> [u8; 4] {
        let rex = 0x41 | u8::from(self.is_wide) << 3 | self.register >> 3 << 2;
        [rex, opcode, 0x47 | (self.register & 7) << 3, self.offset]
    }
}

fn replace(row: &mut [Piece], bytes: &[u8]) {
    row.iter_mut().for_each(|piece| piece.bytes.clear());
    row[0].bytes.extend(bytes);
}

/// `mov a, r15; mov a, [a + offset]`
fn thread_load(row: &[Piece]) -> Option<Transfer> {
    let ((copy, THREAD), load) = (registers(&row[0], LOAD)?, Transfer::of(row.get(1)?, LOAD)?) else { return None };
    (load.base == copy && load.register == copy).then_some(load)
}

fn load_from_thread(row: &mut [Piece]) -> Option<()> {
    thread_load(row).map(|load| replace(&mut row[..2], &load.with_thread(LOAD)))
}

/// The load of the stack's limit, then `mov b, rsp; cmp b, a`. The prologue uses the two for nothing else.
fn check_stack(row: &mut [Piece]) -> Option<()> {
    let limit = thread_load(row).filter(|load| i32::from(load.offset) == thread::STACK_LIMIT)?;
    let (pointer, RSP) = registers(row.get(2)?, LOAD)? else { return None };
    (registers(row.get(3)?, COMPARE)? == (pointer, limit.register))
        .then(|| replace(&mut row[..4], &Transfer { register: RSP, ..limit }.with_thread(COMPARE)))
}

/// `add rsp, size; mov rsp, rbp; pop rbp`
fn leave(row: &mut [Piece]) -> Option<()> {
    let is_release = matches!(row[0].bytes[..], [0x48, 0x81 | 0x83, 0xc4, ..]);
    (is_release && row.get(1)?.bytes[..] == [0x48, STORE, 0xec] && row.get(2)?.bytes[..] == [0x5d])
        .then(|| replace(&mut row[..3], &[0xc9]))
}

/// A move of what the move before has just put in both places, or in a stack slot.
fn move_back(row: &mut [Piece]) -> Option<()> {
    let [first, second, ..] = row else { return None };
    let slot = |piece: &Piece, opcode| Transfer::of(piece, opcode).filter(|it| it.is_wide && it.base == RSP);
    if let Some((to, from)) = registers(first, LOAD) {
        return (registers(second, LOAD)? == (from, to)).then(|| second.bytes.clear());
    }
    let held = slot(first, LOAD).or_else(|| slot(first, STORE))?;
    if slot(second, LOAD).or_else(|| slot(second, STORE))? == held {
        second.bytes.clear();
    } else {
        let to = slot(second, LOAD).filter(|load| load.offset == held.offset)?.register;
        let rex = 0x48 | to >> 3 << 2 | held.register >> 3;
        second.bytes = [rex, LOAD, 0xc0 | (to & 7) << 3 | held.register & 7][..].into();
    }
    Some(())
}

fn shorten_alone(row: &mut [Piece]) {
    let is_call = |piece: &Piece| piece.bytes.first() == Some(&0xe8);
    let before_call = row.get(1).is_some_and(is_call);
    // After a call that never returns, `int3` does as well as `ud2`.
    if is_call(&row[0]) && row.get(1).is_some_and(|next| next.bytes[..] == [0x0f, 0x0b]) {
        return replace(&mut row[1..2], &[0xcc]);
    }
    let bytes = &mut row[0].bytes;
    let start = usize::from(matches!(bytes.first(), Some(0x40..=0x4f)));
    match bytes[start..] {
        // Adding nothing to an address, which is how one is copied.
        [0x81, 0xc0..=0xc7, 0, 0, 0, 0] if before_call && bytes[0] & 0xf8 == 0x48 => bytes.clear(),
        // Arithmetic on a register, with a constant that fits in a byte.
        [0x81, 0xc0..=0xff, 0..=0x7f, 0, 0, 0] | [0x81, 0xc0..=0xff, 0x80..=0xff, 0xff, 0xff, 0xff] => {
            bytes[start] = 0x83;
            bytes.truncate(start + 3);
        }
        [0x05, low @ 0..=0x7f, 0, 0, 0] | [0x05, low @ 0x80..=0xff, 0xff, 0xff, 0xff] => {
            bytes.truncate(start);
            bytes.extend([0x83, 0xc0, low]);
        }
        _ => {}
    }
}
