//! Compression for `java.util.zip`, by zlib-rs.
//!
//! These are leaf natives, so nothing moves while they read and write arrays in place. A stream keeps no pointer that
//! outlives a call. The shim checks bounds, and lets one thread at a time use a stream until it ends it.

use std::ffi::c_char;

use libz_rs_sys as z;

use crate::natives::natives;
use crate::natives::raw_memory::address;
use crate::object::Object;

const WINDOW_BITS: i32 = 15;
const MEMORY_LEVEL: i32 = 8;
const STREAM_SIZE: i32 = size_of::<z::z_stream>() as i32;

struct Stream {
    z: z::z_stream,
    deflates: bool,
}

impl Stream {
    /// Returns the address of a new stream, or the status with which `initialize` failed.
    fn create(deflates: bool, raw: i32, initialize: impl FnOnce(&mut z::z_stream, i32) -> i32) -> i64 {
        let mut stream = Box::new(Stream { z: z::z_stream::default(), deflates });
        // A negative window size means no header and no checksum.
        match initialize(&mut stream.z, if raw != 0 { -WINDOW_BITS } else { WINDOW_BITS }) {
            z::Z_OK => Box::into_raw(stream) as i64,
            status => status.into(),
        }
    }

    fn aim(&mut self, input: *mut u8, available: u32, output: *mut u8, room: u32) -> &mut z::z_stream {
        (self.z.next_in, self.z.avail_in, self.z.next_out, self.z.avail_out) = (input, available, output, room);
        &mut self.z
    }
}

/// Inflates a whole raw stream, and answers whether it ended.
pub(super) fn inflate_whole(input: &[u8], output: &mut [u8]) -> bool {
    let mut stream = Stream { z: z::z_stream::default(), deflates: false };
    let stream = stream.aim(input.as_ptr().cast_mut(), input.len() as u32, output.as_mut_ptr(), output.len() as u32);
    // SAFETY: the stream is new, only reads its input, and ends before the slices do.
    unsafe {
        let ended = z::inflateInit2_(stream, -WINDOW_BITS, z::zlibVersion(), STREAM_SIZE) == z::Z_OK
            && z::inflate(stream, z::Z_FINISH) == z::Z_STREAM_END;
        z::inflateEnd(stream);
        ended
    }
}

natives! {
    leaf "javaot/os/Zlib.newInflater(Z)J" fn new_inflater(raw: i32) -> i64 {
        // SAFETY: the stream is new and has the default allocator.
        Stream::create(false, raw, |stream, window| unsafe {
            z::inflateInit2_(stream, window, z::zlibVersion(), STREAM_SIZE)
        })
    }

    leaf "javaot/os/Zlib.newDeflater(IIZ)J" fn new_deflater(level: i32, strategy: i32, raw: i32) -> i64 {
        // SAFETY: the stream is new and has the default allocator.
        Stream::create(true, raw, |stream, window| unsafe {
            let version = z::zlibVersion();
            z::deflateInit2_(stream, level, z::Z_DEFLATED, window, MEMORY_LEVEL, strategy, version, STREAM_SIZE)
        })
    }

    leaf "javaot/os/Zlib.process(J[BJI[BJII)I" fn process(
        stream: *mut Stream, input: Option<Object>, from: usize, available: u32,
        output: Option<Object>, to: usize, room: u32, flush: i32,
    ) -> i32 {
        // SAFETY: the shim's promises.
        unsafe {
            let deflates = (*stream).deflates;
            let stream = (*stream).aim(address(input, from), available, address(output, to), room);
            if deflates { z::deflate(stream, flush) } else { z::inflate(stream, flush) }
        }
    }

    leaf "javaot/os/Zlib.configure(J[BJI[BJIII)I" fn configure(
        stream: *mut Stream, input: Option<Object>, from: usize, available: u32,
        output: Option<Object>, to: usize, room: u32, level: i32, strategy: i32,
    ) -> i32 {
        let (input, output) = (address(input, from), address(output, to));
        // SAFETY: the shim's promises.
        unsafe { z::deflateParams((*stream).aim(input, available, output, room), level, strategy) }
    }

    leaf "javaot/os/Zlib.setDictionary(J[BJI)I"
    fn set_dictionary(stream: *mut Stream, array: Option<Object>, from: usize, length: u32) -> i32 {
        // SAFETY: the shim's promises.
        unsafe {
            let set = if (*stream).deflates { z::deflateSetDictionary } else { z::inflateSetDictionary };
            set(&mut (*stream).z, address(array, from), length)
        }
    }

    leaf "javaot/os/Zlib.inputLeft(J)I" fn input_left(stream: *const Stream) -> u32 {
        // SAFETY: the stream has not ended.
        unsafe { (*stream).z.avail_in }
    }

    leaf "javaot/os/Zlib.roomLeft(J)I" fn room_left(stream: *const Stream) -> u32 {
        // SAFETY: the stream has not ended.
        unsafe { (*stream).z.avail_out }
    }

    leaf "javaot/os/Zlib.adler(J)I" fn adler(stream: *const Stream) -> u32 {
        // SAFETY: the stream has not ended.
        unsafe { (*stream).z.adler as u32 }
    }

    leaf "javaot/os/Zlib.lastError(J)J" fn last_error(stream: *const Stream) -> *mut c_char {
        // SAFETY: the stream has not ended.
        unsafe { (*stream).z.msg }
    }

    leaf "javaot/os/Zlib.reset(J)V" fn reset(stream: *mut Stream) {
        // SAFETY: the stream has not ended.
        unsafe {
            let reset = if (*stream).deflates { z::deflateReset } else { z::inflateReset };
            reset(&mut (*stream).z);
        }
    }

    leaf "javaot/os/Zlib.end(J)V" fn end(stream: *mut Stream) {
        // SAFETY: the stream came from `Stream::create`, and this is its last use.
        unsafe {
            let mut stream = Box::from_raw(stream);
            if stream.deflates { z::deflateEnd(&mut stream.z) } else { z::inflateEnd(&mut stream.z) };
        }
    }
}
