//! Reads the files inside the executable, for the shim and for the file operations on paths below the mount point.
//!
//! Code that knows only real files, such as `JarFile` or the JDK's readers of `java.home`, thus works unchanged.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use javaot_abi::files::{File, MOUNT_POINT};
use javaot_abi::image::table::FILES;

use super::{once, zlib};
use crate::image;
use crate::natives::natives;
use crate::object::Object;

/// What a path below the mount point leads to.
#[derive(Clone, Copy)]
pub enum Embedded {
    File(&'static File),
    Folder,
    Missing,
}

/// The default `java.home` is a folder even if nothing is in it.
const JAVA_HOME: &[u8] = b"jdk";

fn bytes_at(offset: u32, length: u32) -> &'static [u8] {
    // SAFETY: offsets and lengths come from the table, which lies in the constant image.
    unsafe { image::slice(image::header().tables[FILES] + offset, length) }
}

fn files() -> &'static [File] {
    let table = image::header().tables[FILES];
    // SAFETY: the table starts with the number of files and their records.
    if table == 0 { &[] } else { unsafe { image::slice(table + 4, *image::read(table)) } }
}

fn name_of(file: &File) -> &'static [u8] {
    bytes_at(file.name, file.name_length)
}

fn find(name: &[u8]) -> Option<&'static File> {
    files().binary_search_by(|file| name_of(file).cmp(name)).ok().map(|index| &files()[index])
}

/// Fails only for want of memory.
fn read(file: &File, buffer: &mut [u8]) -> bool {
    let stored = bytes_at(file.contents, file.stored_length);
    if file.is_deflated != 0 {
        return zlib::inflate_whole(stored, buffer);
    }
    buffer.copy_from_slice(stored);
    true
}

/// Each operation fails with a negated error number.
impl Embedded {
    /// `None` for a path elsewhere.
    ///
    /// # Safety
    /// `path` must be a C string.
    pub unsafe fn at(path: *const c_char) -> Option<Embedded> {
        // SAFETY: the caller's promise.
        let name = unsafe { CStr::from_ptr(path) }.to_bytes().strip_prefix(MOUNT_POINT.as_bytes())?;
        let is_inside = |file| name_of(file).strip_prefix(name).is_some_and(|rest| rest.starts_with(b"/"));
        Some(match find(name) {
            Some(file) => Embedded::File(file),
            None if name == JAVA_HOME || files().iter().any(is_inside) => Embedded::Folder,
            None => Embedded::Missing,
        })
    }

    /// Returns the descriptor of a copy in memory.
    pub fn open(self, flags: i32) -> i32 {
        let file = match self {
            _ if flags & libc::O_ACCMODE != libc::O_RDONLY => return -libc::EROFS,
            Embedded::File(file) => file,
            Embedded::Folder => return -libc::EACCES,
            Embedded::Missing => return -libc::ENOENT,
        };
        let mut contents = vec![0; file.length as usize];
        if !read(file, &mut contents) {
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
        match self {
            Embedded::Missing => -libc::ENOENT,
            _ if mode & !libc::R_OK != 0 => -libc::EACCES,
            _ => 0,
        }
    }

    pub fn status(self, status: &mut MaybeUninit<libc::statx>) -> i32 {
        // SAFETY: the structure consists of integers.
        let status = status.write(unsafe { std::mem::zeroed() });
        (status.stx_mask, status.stx_nlink) = (libc::STATX_BASIC_STATS, 1);
        match self {
            Embedded::File(file) => {
                status.stx_mode = (libc::S_IFREG | 0o444) as u16;
                (status.stx_ino, status.stx_size) = (file.name.into(), file.length.into());
            }
            Embedded::Folder => status.stx_mode = (libc::S_IFDIR | 0o111) as u16,
            Embedded::Missing => return -libc::ENOENT,
        }
        0
    }
}

natives! {
    /// -1 if there is no file of that name.
    leaf "javaot/library/EmbeddedFiles.length([B)I" fn length(name: Object) -> i32 {
        // SAFETY: it is a byte array.
        find(unsafe { name.elements() }).map_or(-1, |file| file.length as i32)
    }

    leaf "javaot/library/EmbeddedFiles.copy([B[B)Z" fn copy(name: Object, contents: Object) -> i32 {
        // SAFETY: they are two byte arrays.
        let (name, contents) = unsafe { (name.elements(), contents.elements()) };
        find(name).is_some_and(|file| read(file, contents)).into()
    }

    leaf "javaot/reflect/ClassData.inflate(II[B)Z" fn inflate(address: i32, length: i32, contents: Object) -> i32 {
        // SAFETY: the range lies in the image, and `contents` is a byte array.
        let (deflated, contents) =
            unsafe { (std::slice::from_raw_parts(address as usize as *const u8, length as usize), contents.elements()) };
        zlib::inflate_whole(deflated, contents).into()
    }
}
