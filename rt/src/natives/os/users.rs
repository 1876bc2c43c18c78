//! The system's user and group databases.

use std::ffi::{c_char, c_void};
use std::ptr;

use crate::natives::natives;

natives! {
    blocking "javaot/os/Users.find(ZIJJJI)I"
    fn find(group: i32, id: u32, name: *const c_char, entry: *mut c_void, text: *mut c_char, size: i32) -> i32 {
        let size = size as usize;
        let (mut found_user, mut found_group) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the shim vouches for the addresses, and `entry` has room for either structure.
        let error = unsafe {
            match (group != 0, name.is_null()) {
                (false, true) => libc::getpwuid_r(id, entry.cast(), text, size, &mut found_user),
                (false, false) => libc::getpwnam_r(name, entry.cast(), text, size, &mut found_user),
                (true, true) => libc::getgrgid_r(id, entry.cast(), text, size, &mut found_group),
                (true, false) => libc::getgrnam_r(name, entry.cast(), text, size, &mut found_group),
            }
        };
        if error == 0 && found_user.is_null() && found_group.is_null() { -libc::ENOENT } else { -error }
    }
}
