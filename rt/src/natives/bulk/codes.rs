//! Checksums and Base64.

use base64_simd::{Base64, Out, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use libz_rs_sys as z;

use super::{address, items};
use crate::natives::natives;
use crate::object::Object;

fn alphabet(is_url: i32) -> &'static Base64 {
    if is_url != 0 { &URL_SAFE_NO_PAD } else { &STANDARD_NO_PAD }
}

natives! {
    leaf "javaot/bulk/Codes.crc32Piece(I[BJI)I" fn crc32(crc: u32, array: Option<Object>, from: usize, count: u32) -> u32 {
        // SAFETY: the JDK has checked the range.
        unsafe { z::crc32(crc.into(), address(array, from), count) as u32 }
    }

    pure "javaot/bulk/Codes.crc32OfByte(II)I" fn crc32_of_byte(crc: u32, byte: u32) -> u32 {
        // SAFETY: the table is a static.
        let table = unsafe { &*z::get_crc_table() };
        !(table[usize::from((!crc ^ byte) as u8)] ^ !crc >> 8)
    }

    /// Like the JDK, it takes and gives the complement of the checksum.
    leaf "javaot/bulk/Codes.crc32cPiece(I[BJI)I" fn crc32_castagnoli(crc: u32, array: Option<Object>, from: usize, count: u32) -> u32 {
        // SAFETY: the JDK has checked the range.
        !crc32c::crc32c_append(!crc, unsafe { items(array, from, count) })
    }

    leaf "javaot/bulk/Codes.adler32Piece(I[BJI)I" fn adler32(sum: u32, array: Option<Object>, from: usize, count: u32) -> u32 {
        // SAFETY: the JDK has checked the range.
        unsafe { z::adler32(sum.into(), address(array, from), count) as u32 }
    }

    /// Encodes groups of three bytes.
    leaf "javaot/bulk/Codes.encodePiece([BI[BIIZ)V"
    fn encode_base64(source: Object, from: u32, target: Object, to: u32, groups: u32, is_url: i32) {
        // SAFETY: they are distinct `byte[]`s.
        let (source, target) = unsafe { (&source.elements()[from as usize..], &mut target.elements()[to as usize..]) };
        let _ = alphabet(is_url).encode(&source[..groups as usize * 3], Out::from_slice(target));
    }

    /// Decodes groups of four letters, and answers whether all were in the alphabet.
    leaf "javaot/bulk/Codes.decodePiece([BI[BIIZ)Z"
    fn decode_base64(source: Object, from: u32, target: Object, to: u32, groups: u32, is_url: i32) -> i32 {
        // SAFETY: they are distinct `byte[]`s.
        let (source, target) = unsafe { (&source.elements()[from as usize..], &mut target.elements()[to as usize..]) };
        alphabet(is_url).decode(&source[..groups as usize * 4], Out::from_slice(target)).is_ok().into()
    }
}
