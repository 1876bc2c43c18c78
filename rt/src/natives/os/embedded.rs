//! Reads the files inside the executable, for the shim and for the file operations on paths below the mount point.
//!
//! Code that knows only real files, such as `JarFile` or the JDK's readers of `java.home`, thus works unchanged.

use std::ffi::{CStr, c_char};

use javaot_abi::files::{File, MOUNT_POINT};
use javaot_abi::image::table::FILES;

use super::{once, zlib};
use crate::image;
use crate::natives::natives;
use crate::object::Object;

#[derive(Clone, Copy)]
pub struct Embedded(&'static File);

fn bytes_at(offset: u32, length: u32) -> &'static [u8] {
    // SAFETY: offsets and lengths come from the table, which lies in the constant image.
    unsafe { image::slice(image::header().tables[FILES] + offset, length) }
}

impl Embedded {
    fn named(name: &[u8]) -> Option<Embedded> {
        let table = Some(image::header().tables[FILES]).filter(|&table| table != 0)?;
        // SAFETY: the table starts with the number of files and their records.
        let files: &[File] = unsafe { image::slice(table + 4, *image::read(table)) };
        let index = files.binary_search_by_key(&name, |file| bytes_at(file.name, file.name_length)).ok()?;
        Some(Embedded(&files[index]))
    }

    /// # Safety
    /// `path` must be a C string.
    pub unsafe fn at(path: *const c_char) -> Option<Embedded> {
        // SAFETY: the caller's promise.
        Embedded::named(unsafe { CStr::from_ptr(path) }.to_bytes().strip_prefix(MOUNT_POINT.as_bytes())?)
    }

    /// Fails only for want of memory.
    fn read_into(self, buffer: &mut [u8]) -> bool {
        let stored = bytes_at(self.0.contents, self.0.stored_length);
        if self.0.is_deflated != 0 {
            return zlib::inflate_whole(stored, buffer);
        }
        buffer.copy_from_slice(stored);
        true
    }

    /// Returns the descriptor of a copy in memory, or a negated error number.
    pub fn open(self, flags: i32) -> i32 {
        if flags & libc::O_ACCMODE != libc::O_RDONLY {
            return -libc::EROFS;
        }
        let mut contents = vec![0; self.0.length as usize];
        if !self.read_into(&mut contents) {
            return -libc::ENOMEM;
        }
        // SAFETY: the name is a C string, the buffer has that length, and the descriptor is this function's own.
        unsafe {
            let fd = once(|| libc::memfd_create(c"embedded".as_ptr(), libc::MFD_CLOEXEC).into()) as i32;
            if fd >= 0 && libc::pwrite(fd, contents.as_ptr().cast(), contents.len(), 0) != contents.len() as isize {
                libc::close(fd);
                return -libc::ENOMEM;
            }
            fd
        }
    }

    pub fn access(self, mode: i32) -> i32 {
        if mode & !libc::R_OK == 0 { 0 } else { -libc::EACCES }
    }

    pub fn status(self) -> libc::statx {
        // SAFETY: the structure consists of integers.
        let mut status: libc::statx = unsafe { std::mem::zeroed() };
        status.stx_mask = libc::STATX_BASIC_STATS;
        status.stx_mode = (libc::S_IFREG | 0o444) as u16;
        status.stx_nlink = 1;
        status.stx_ino = self.0.name.into();
        status.stx_size = self.0.length.into();
        status
    }
}

natives! {
    /// -1 if there is no file of that name.
    leaf "javaot/library/EmbeddedFiles.length([B)I" fn length(name: Object) -> i32 {
        // SAFETY: it is a byte array.
        Embedded::named(unsafe { name.elements() }).map_or(-1, |file| file.0.length as i32)
    }

    leaf "javaot/library/EmbeddedFiles.copy([B[B)Z" fn copy(name: Object, contents: Object) -> i32 {
        // SAFETY: they are two byte arrays.
        let (name, contents) = unsafe { (name.elements(), contents.elements()) };
        Embedded::named(name).is_some_and(|file| file.read_into(contents)).into()
    }
}
