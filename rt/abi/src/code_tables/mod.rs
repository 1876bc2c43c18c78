//! What the runtime knows about each call in compiled code: its stack map, its handler and its source frames.
//!
//! The encoded form is one position-independent blob. Numbers are LEB128 unless they are called words (`u32`).
//!
//! | Part | Contents |
//! |---|---|
//! | Header | Words: the first block's address, the number of blocks, and the offsets of the sites, the pool and the methods |
//! | Index | For each 128-byte block of code, and one more, a word: the offset of its first site |
//! | Sites | A byte (the return address within the block; the top bit if there is a handler), the pool offset of the stack map, that of the innermost frame as a signed distance from the block's previous one, and for a handler its signed distance and the frame size |
//! | Pool | Shared items. A stack map is a length and a bitmap, whose bit `n` is the slot at `FP - 8 * (n + 1)`. A frame is a method, a line, a bytecode index and the distance back to its caller. A name is a text. Offset 0 is "no frame" |
//! | Methods | Four words each: holder, pool offsets of the name and the descriptor, flags |
//!
//! So a look-up is one indexed load and a scan over the few sites of a block.

mod decode;
mod encode;

pub use decode::take_numbers;
pub use decode::{CodeTables, Frames, Handler, SiteEntry};
pub use encode::Encoder;
pub use encode::push_numbers;

const BLOCK_SIZE: u32 = 128;
const HAS_HANDLER: u8 = 0x80;
const HEADER_WORDS: usize = 5;
const METHOD_WORDS: usize = 4;
const SLOT_SIZE: u32 = 8;

/// A call that is a safepoint or can throw. Calls to `pure` and `leaf` natives need none.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub return_address: u32,
    /// FP minus SP in the body of the function: Cranelift's `frame_offset`.
    pub frame_size: u32,
    /// The offsets from that SP of the aligned 8-byte slots that hold references, as addresses or null.
    pub references: &'a [u32],
    /// The address at which an exception from this call resumes.
    pub handler: Option<u32>,
    /// The source frames, innermost first; the last is the compiled method.
    pub frames: &'a [Frame],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// A result of [`Encoder::add_method`].
    pub method: u32,
    /// The source line, or 0 if it is unknown.
    pub line: u32,
    pub bytecode_index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method<'a> {
    /// The address of the declaring class's Klass.
    pub holder: u32,
    /// Modified UTF-8. The runtime tells constructors and initialisers by their names.
    pub name: &'a [u8],
    /// Only `StackWalker` shows it, so it may be empty in programs that have none.
    pub descriptor: &'a [u8],
    /// Bits from [`method_flags`].
    pub flags: u32,
}

pub mod method_flags {
    /// Left out of stack traces and never a caller: `@Hidden` methods, methods of hidden classes, synthesised glue.
    pub const HIDDEN: u32 = 1;
    /// Declared `native` in its class file, whatever implements it here.
    pub const NATIVE: u32 = 1 << 1;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sites_round_trip() {
        let mut encoder = Encoder::default();
        let methods = [b"outer", b"inner"].map(|name| Method { holder: 64, name, descriptor: b"()V", flags: 1 });
        let [outer, inner] = methods.map(|method| encoder.add_method(method));
        let frames = [
            Frame { method: inner, line: 70_000, bytecode_index: 3 },
            Frame { method: outer, line: 0, bytecode_index: 300 },
        ];
        let sites = [
            Site { return_address: 0x5000, frame_size: 0, references: &[], handler: None, frames: &[] },
            Site {
                return_address: 0x107F,
                frame_size: 96,
                references: &[88, 0],
                handler: Some(0x1000),
                frames: &frames,
            },
            Site {
                return_address: 0x1080,
                frame_size: 16,
                references: &[8],
                handler: Some(0x9000),
                frames: &frames[1..],
            },
            Site { return_address: 0x1005, frame_size: 4096, references: &[16], handler: None, frames: &frames },
        ];
        sites.iter().for_each(|site| encoder.add_site(site));
        let bytes = encoder.finish();

        let tables = CodeTables::new(&bytes);
        for site in sites {
            let entry = tables.site(site.return_address as usize).unwrap();
            let mut references = Vec::new();
            entry.for_each_reference(|below_fp| references.push(site.frame_size - below_fp as u32));
            assert_eq!(references, site.references);
            assert_eq!(entry.handler, site.handler.map(|address| Handler { address, frame_size: site.frame_size }));
            assert_eq!(entry.frames().collect::<Vec<_>>(), site.frames);
        }
        for absent in [0, 0xFFF, 0x1006, 0x3000, 0x5001, 0x5080, 1 << 40] {
            assert!(tables.site(absent).is_none());
        }
        assert_eq!([tables.method(outer), tables.method(inner)], methods);
    }

    #[test]
    fn empty_tables_have_no_sites() {
        assert!(CodeTables::new(&Encoder::default().finish()).site(0).is_none());
    }
}
