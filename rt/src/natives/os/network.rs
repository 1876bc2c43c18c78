//! Sockets, host names and network interfaces.

use std::ffi::c_char;
use std::sync::OnceLock;
use std::{mem, ptr};

use super::{errno, system_calls};
use crate::natives::natives;

system_calls! {
    once "javaot/os/Sockets.socket(III)I" socket(family: i32, kind: i32, protocol: i32) -> i32;
    once "javaot/os/Sockets.socketpair(IIIJ)I" socketpair(family: i32, kind: i32, protocol: i32, ends: i64) -> i32;
    once "javaot/os/Sockets.bind(IJI)I" bind(fd: i32, address: i64, length: i32) -> i32;
    once "javaot/os/Sockets.listen(II)I" listen(fd: i32, backlog: i32) -> i32;
    once "javaot/os/Sockets.connect(IJI)I" connect(fd: i32, address: i64, length: i32) -> i32;
    once "javaot/os/Sockets.accept(IJJ)I" accept(fd: i32, address: i64, length_address: i64) -> i32;
    once "javaot/os/Sockets.shutdown(II)I" shutdown(fd: i32, how: i32) -> i32;
    once "javaot/os/Sockets.getsockname(IJJ)I" getsockname(fd: i32, address: i64, length_address: i64) -> i32;
    once "javaot/os/Sockets.getpeername(IJJ)I" getpeername(fd: i32, address: i64, length_address: i64) -> i32;
    once "javaot/os/Sockets.getsockopt(IIIJJ)I"
        getsockopt(fd: i32, level: i32, option: i32, value: i64, length_address: i64) -> i32;
    once "javaot/os/Sockets.setsockopt(IIIJI)I"
        setsockopt(fd: i32, level: i32, option: i32, value: i64, length: i32) -> i32;
    once "javaot/os/Sockets.sendto(IJIIJI)I"
        sendto(fd: i32, buffer: i64, length: i32, flags: i32, address: i64, address_length: i32) -> i32;
    once "javaot/os/Sockets.recvfrom(IJIIJJ)I"
        recvfrom(fd: i32, buffer: i64, length: i32, flags: i32, address: i64, length_address: i64) -> i32;

    once "javaot/os/Resolver.gethostname(JI)I" gethostname(name: i64, size: i32) -> i32;
    once "javaot/os/InterfaceEntry.getifaddrs(J)I" getifaddrs(list_address: i64) -> i32;
}

natives! {
    blocking "javaot/os/Sockets.deadSocket()I" fn dead_socket() -> i32 {
        static SOCKET: OnceLock<i32> = OnceLock::new();
        if let Some(&fd) = SOCKET.get() {
            return fd;
        }
        let mut pair = [0; 2];
        // SAFETY: `pair` has room for both ends, and nobody else knows the ones that are closed.
        unsafe {
            if libc::socketpair(libc::AF_UNIX, libc::SOCK_STREAM, 0, pair.as_mut_ptr()) == -1 {
                return -errno();
            }
            libc::close(pair[1]);
            if SOCKET.set(pair[0]).is_err() {
                libc::close(pair[0]);
            }
        }
        *SOCKET.wait()
    }

    blocking "javaot/os/Resolver.lookUp(JIJ)J"
    fn look_up(name: *const c_char, family: i32, list: *mut *mut libc::addrinfo) -> *const c_char {
        // SAFETY: zeroes are the default hints, and the shim vouches for the addresses.
        unsafe {
            let hints = libc::addrinfo { ai_family: family, ai_socktype: libc::SOCK_STREAM, ..mem::zeroed() };
            match libc::getaddrinfo(name, ptr::null(), &hints, list) {
                0 => ptr::null(),
                error => libc::gai_strerror(error),
            }
        }
    }

    leaf "javaot/os/Resolver.freeaddrinfo(J)V" fn freeaddrinfo(list: *mut libc::addrinfo) {
        // SAFETY: the list came from `look_up`, and the shim is done with it.
        unsafe { libc::freeaddrinfo(list) }
    }

    blocking "javaot/os/Resolver.reverseLookUp(JIJI)Z"
    fn reverse_look_up(address: *const libc::sockaddr, length: u32, name: *mut c_char, size: u32) -> i32 {
        // SAFETY: the shim vouches for the addresses.
        (unsafe { libc::getnameinfo(address, length, name, size, ptr::null_mut(), 0, libc::NI_NAMEREQD) } == 0).into()
    }

    leaf "javaot/os/InterfaceEntry.freeifaddrs(J)V" fn freeifaddrs(list: *mut libc::ifaddrs) {
        // SAFETY: the list came from `getifaddrs`, and the shim is done with it.
        unsafe { libc::freeifaddrs(list) }
    }
}
