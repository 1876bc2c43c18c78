//! Files, directories, descriptors and mappings: the natives of `javaot.os.Posix`.

use std::ffi::c_char;

use super::embedded::Embedded;
use super::{address_or_error, errno, once, restarting, system_calls};
use crate::natives::natives;

system_calls! {
    once "javaot/os/Posix.close(I)I" close(fd: i32) -> i32;
    restarting "javaot/os/Posix.dup(I)I" dup(fd: i32) -> i32;
    restarting "javaot/os/Posix.dup2(II)I" dup2(from: i32, to: i32) -> i32;
    once "javaot/os/Posix.pipe2(JI)I" pipe2(ends: i64, flags: i32) -> i32;

    once "javaot/os/Posix.read(IJI)I" read(fd: i32, buffer: i64, length: i32) -> i32;
    once "javaot/os/Posix.write(IJI)I" write(fd: i32, buffer: i64, length: i32) -> i32;
    once "javaot/os/Posix.pread(IJIJ)I" pread(fd: i32, buffer: i64, length: i32, position: i64) -> i32;
    once "javaot/os/Posix.pwrite(IJIJ)I" pwrite(fd: i32, buffer: i64, length: i32, position: i64) -> i32;
    once "javaot/os/Posix.readv(IJI)J" readv(fd: i32, vectors: i64, count: i32) -> i64;
    once "javaot/os/Posix.writev(IJI)J" writev(fd: i32, vectors: i64, count: i32) -> i64;
    once "javaot/os/Posix.sendfile(IIJJ)J" sendfile(to: i32, from: i32, position_address: i64, count: i64) -> i64;
    once "javaot/os/Posix.copyFileRange(IJIJJI)J"
        copy_file_range(from: i32, from_position: i64, to: i32, to_position: i64, count: i64, flags: i32) -> i64;
    restarting "javaot/os/Posix.getrandom(JII)I" getrandom(buffer: i64, length: i32, flags: i32) -> i32;
    once "javaot/os/Posix.lseek(IJI)J" lseek(fd: i32, offset: i64, whence: i32) -> i64;
    restarting "javaot/os/Posix.ftruncate(IJ)I" ftruncate(fd: i32, length: i64) -> i32;
    restarting "javaot/os/Posix.fsync(I)I" fsync(fd: i32) -> i32;
    restarting "javaot/os/Posix.fdatasync(I)I" fdatasync(fd: i32) -> i32;

    once "javaot/os/Posix.mmap(JJIIIJ)J"
        mmap(address: i64, length: i64, protection: i32, flags: i32, fd: i32, offset: i64) -> i64;
    once "javaot/os/Posix.msync(JJI)I" msync(address: i64, length: i64, flags: i32) -> i32;
    once "javaot/os/Posix.madvise(JJI)I" madvise(address: i64, length: i64, advice: i32) -> i32;
    once "javaot/os/Posix.mincore(JJJ)I" mincore(address: i64, length: i64, residency: i64) -> i32;

    restarting "javaot/os/Posix.statvfs(JJ)I" statvfs(path: i64, status: i64) -> i32;
    restarting "javaot/os/Posix.fchmod(II)I" fchmod(fd: i32, mode: i32) -> i32;
    restarting "javaot/os/Posix.fchmodat(IJII)I" fchmodat(directory: i32, path: i64, mode: i32, flags: i32) -> i32;
    restarting "javaot/os/Posix.fchownat(IJIII)I"
        fchownat(directory: i32, path: i64, user: i32, group: i32, flags: i32) -> i32;
    restarting "javaot/os/Posix.futimens(IJ)I" futimens(fd: i32, times: i64) -> i32;
    restarting "javaot/os/Posix.utimensat(IJJI)I" utimensat(directory: i32, path: i64, times: i64, flags: i32) -> i32;
    once "javaot/os/Posix.fgetxattr(IJJI)I" fgetxattr(fd: i32, name: i64, value: i64, size: i32) -> i32;
    once "javaot/os/Posix.fsetxattr(IJJII)I" fsetxattr(fd: i32, name: i64, value: i64, size: i32, flags: i32) -> i32;
    once "javaot/os/Posix.fremovexattr(IJ)I" fremovexattr(fd: i32, name: i64) -> i32;
    once "javaot/os/Posix.flistxattr(IJI)I" flistxattr(fd: i32, list: i64, size: i32) -> i32;

    once "javaot/os/Posix.mkdir(JI)I" mkdir(path: i64, mode: i32) -> i32;
    restarting "javaot/os/Posix.mknod(JIJ)I" mknod(path: i64, mode: i32, device: i64) -> i32;
    restarting "javaot/os/Posix.link(JJ)I" link(existing: i64, path: i64) -> i32;
    once "javaot/os/Posix.symlink(JJ)I" symlink(target: i64, path: i64) -> i32;
    once "javaot/os/Posix.readlink(JJI)I" readlink(path: i64, buffer: i64, size: i32) -> i32;
    once "javaot/os/Posix.renameat(IJIJ)I" renameat(from_directory: i32, from: i64, to_directory: i32, to: i64) -> i32;
    once "javaot/os/Posix.unlinkat(IJI)I" unlinkat(directory: i32, path: i64, flags: i32) -> i32;
    once "javaot/os/Posix.remove(J)I" remove(path: i64) -> i32;
    once "javaot/os/Posix.closedir(J)I" closedir(directory: i64) -> i32;
    once "javaot/os/Posix.endmntent(J)I" endmntent(table: i64) -> i32;

    once "javaot/os/Posix.inotifyInit()I" inotify_init() -> i32;
    once "javaot/os/Posix.inotifyAddWatch(IJI)I" inotify_add_watch(fd: i32, path: i64, mask: i32) -> i32;
    once "javaot/os/Posix.inotifyRemoveWatch(II)I" inotify_rm_watch(fd: i32, watch: i32) -> i32;
}

natives! {
    blocking "javaot/os/Posix.munmap(JJ)I" fn munmap(address: *mut libc::c_void, length: usize) -> i32 {
        crate::diagnosis::truncation::put_all_back();
        // SAFETY: the shim vouches for the mapping.
        once(|| unsafe { libc::munmap(address, length) }.into()) as i32
    }

    blocking "javaot/os/Posix.openat(IJII)I"
    fn openat(directory: i32, path: *const c_char, flags: i32, mode: u32) -> i32 {
        // SAFETY: the shim vouches for the address.
        unsafe {
            match Embedded::at(path) {
                Some(file) => file.open(flags),
                None => restarting(|| libc::openat(directory, path, flags, mode).into()) as i32,
            }
        }
    }

    blocking "javaot/os/Posix.statx(IJIIJ)I"
    fn statx(directory: i32, path: *const c_char, flags: i32, mask: u32, status: *mut libc::statx) -> i32 {
        // SAFETY: the shim vouches for the addresses.
        unsafe {
            match Embedded::at(path) {
                Some(file) => file.status(&mut *status.cast()),
                None => restarting(|| libc::statx(directory, path, flags, mask, status).into()) as i32,
            }
        }
    }

    blocking "javaot/os/Posix.access(JI)I" fn access(path: *const c_char, mode: i32) -> i32 {
        // SAFETY: the shim vouches for the address.
        unsafe {
            match Embedded::at(path) {
                Some(file) => file.access(mode),
                None => restarting(|| libc::access(path, mode).into()) as i32,
            }
        }
    }

    blocking "javaot/os/Posix.fcntl(IIJ)I" fn fcntl(fd: i32, command: i32, argument: i64) -> i32 {
        // SAFETY: the shim passes the argument that the command takes.
        restarting(|| unsafe { libc::fcntl(fd, command, argument) }.into()) as i32
    }

    blocking "javaot/os/Posix.ioctl(IJJ)I" fn ioctl(fd: i32, request: u64, argument: i64) -> i32 {
        // SAFETY: the shim passes the argument that the request takes.
        restarting(|| unsafe { libc::ioctl(fd, request, argument) }.into()) as i32
    }

    leaf "javaot/os/Errno.strerror(I)J" fn strerror(errno: i32) -> *mut c_char {
        // SAFETY: any number will do. glibc's text is constant, or else belongs to this thread.
        unsafe { libc::strerror(errno) }
    }

    pure "javaot/os/FileStatus.makedev(II)J" fn makedev(major: u32, minor: u32) -> u64 {
        libc::makedev(major, minor)
    }

    leaf "javaot/os/Posix.isatty(I)I" fn isatty(fd: i32) -> i32 {
        // SAFETY: any number will do.
        unsafe { libc::isatty(fd) }
    }

    blocking "javaot/os/Posix.fadvise(IJJI)I" fn fadvise(fd: i32, offset: i64, length: i64, advice: i32) -> i32 {
        // SAFETY: no memory is involved.
        unsafe { libc::posix_fadvise(fd, offset, length, advice) }
    }

    blocking "javaot/os/Posix.lock(IIJJZ)I" fn lock(fd: i32, kind: i32, start: i64, length: i64, wait: i32) -> i32 {
        let l_whence = libc::SEEK_SET as i16;
        let range = libc::flock { l_type: kind as i16, l_whence, l_start: start, l_len: length, l_pid: 0 };
        let command = if wait != 0 { libc::F_SETLKW } else { libc::F_SETLK };
        // SAFETY: both commands read a `flock`.
        once(|| unsafe { libc::fcntl(fd, command, &range) }.into()) as i32
    }

    blocking "javaot/os/Posix.realpath(JJ)J" fn realpath(path: *const c_char, resolved: *mut c_char) -> i64 {
        // SAFETY: the shim vouches for the addresses.
        unsafe {
            match Embedded::at(path) {
                Some(Embedded::Missing) => -i64::from(libc::ENOENT),
                Some(_) => libc::strncpy(resolved, path, libc::PATH_MAX as usize) as i64,
                None => address_or_error(libc::realpath(path, resolved)),
            }
        }
    }

    blocking "javaot/os/Posix.getcwd(JI)J" fn getcwd(buffer: *mut c_char, size: i32) -> i64 {
        // SAFETY: the shim vouches for the address.
        address_or_error(unsafe { libc::getcwd(buffer, size as usize) })
    }

    pure "javaot/os/Posix.pageSize()I" fn page_size() -> i32 {
        // SAFETY: no preconditions.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as i32 }
    }

    blocking "javaot/os/Posix.opendir(J)J" fn opendir(path: *const c_char) -> i64 {
        // SAFETY: the shim vouches for the address.
        address_or_error(unsafe { libc::opendir(path) })
    }

    blocking "javaot/os/Posix.fdopendir(I)J" fn fdopendir(fd: i32) -> i64 {
        // SAFETY: the shim hands the descriptor over.
        address_or_error(unsafe { libc::fdopendir(fd) })
    }

    blocking "javaot/os/Posix.readdir(J)J" fn readdir(directory: *mut libc::DIR) -> i64 {
        // SAFETY: the directory is open. Only `errno` tells the end from a failure, so it is cleared first.
        unsafe {
            *libc::__errno_location() = 0;
            let entry = libc::readdir(directory);
            if entry.is_null() { -i64::from(errno()) } else { &raw const (*entry).d_name as i64 }
        }
    }

    blocking "javaot/os/Posix.setmntent(JJ)J" fn setmntent(path: *const c_char, mode: *const c_char) -> i64 {
        // SAFETY: the shim vouches for the addresses.
        address_or_error(unsafe { libc::setmntent(path, mode) })
    }

    blocking "javaot/os/Posix.getmntent(JJJI)J"
    fn getmntent(table: *mut libc::FILE, entry: *mut libc::mntent, text: *mut c_char, size: i32) -> *mut libc::mntent {
        // SAFETY: the shim vouches for the addresses.
        unsafe { libc::getmntent_r(table, entry, text, size) }
    }

    blocking "javaot/os/Posix.setEcho(IZ)I" fn set_echo(fd: i32, on: i32) -> i32 {
        // SAFETY: a `termios` is plain data, and the calls get a whole one.
        once(|| unsafe {
            let mut settings: libc::termios = std::mem::zeroed();
            if libc::tcgetattr(fd, &mut settings) == -1 {
                return -1;
            }
            let was_on = settings.c_lflag & libc::ECHO != 0;
            settings.c_lflag = settings.c_lflag & !libc::ECHO | if on != 0 { libc::ECHO } else { 0 };
            if libc::tcsetattr(fd, libc::TCSANOW, &settings) == -1 { -1 } else { was_on.into() }
        }) as i32
    }

    leaf "javaot/os/Posix.descriptorLimit()I" fn descriptor_limit() -> i32 {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is writable.
        unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) };
        limit.rlim_max.try_into().unwrap_or(i32::MAX)
    }
}
