//! What the system properties and the standard streams need from the C library.
//!
//! The process's own locale stays `C`, and only the categories that are asked about are ever loaded.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::ptr;
use std::sync::{LazyLock, Mutex};

use super::natives;
use crate::object::Object;

/// Answers of `IconvCharset.convert`.
const INCOMPLETE: i32 = -1;
const INVALID: i32 = -2;

/// An item of the locale that the environment names for a category; `fallback` if that is not installed.
fn locale_item(category: c_int, item: libc::nl_item, fallback: &'static std::ffi::CStr) -> *const c_char {
    // SAFETY: the name is a C string, and the locale is never freed, so its items stay valid.
    unsafe {
        let locale = libc::newlocale(1 << category, c"".as_ptr(), ptr::null_mut());
        if locale.is_null() { fallback.as_ptr() } else { libc::nl_langinfo_l(item, locale) }
    }
}

/// glibc keeps even the locale `C.UTF-8` in files, which the root folder of a static executable may lack.
fn asks_for_plain_utf8() -> bool {
    let name = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(std::env::var_os).find(|name| !name.is_empty());
    name.is_some_and(|name| name == "C.UTF-8" || name == "C.utf8")
}

natives! {
    leaf "javaot/boot/Host.codeset()J" fn codeset() -> *const c_char {
        locale_item(libc::LC_CTYPE, libc::CODESET, if asks_for_plain_utf8() { c"UTF-8" } else { c"ANSI_X3.4-1968" })
    }

    leaf "javaot/boot/Host.localeName(Z)J" fn locale_name(for_messages: i32) -> *const c_char {
        let category = if for_messages != 0 { libc::LC_MESSAGES } else { libc::LC_CTYPE };
        // The item is glibc's `_NL_LOCALE_NAME`.
        locale_item(category, category << 16 | 0xffff, c"C")
    }

    leaf "javaot/boot/Host.systemName(Z)J" fn system_name(machine: i32) -> *const c_char {
        static NAMES: LazyLock<libc::utsname> = LazyLock::new(|| {
            // SAFETY: the structure is made of characters, and `uname` only writes to it.
            unsafe {
                let mut names = std::mem::zeroed();
                libc::uname(&mut names);
                names
            }
        });
        if machine != 0 { NAMES.machine.as_ptr() } else { NAMES.release.as_ptr() }
    }

    leaf "javaot/boot/Host.executablePath()J" fn executable_path() -> *const c_char {
        static PATH: LazyLock<CString> = LazyLock::new(|| {
            let path = std::env::current_exe().unwrap_or_default();
            CString::new(path.into_os_string().into_vec()).unwrap_or_default()
        });
        PATH.as_ptr()
    }

    leaf "javaot/boot/Host.getenv(J)J" fn getenv(name: *const c_char) -> *const c_char {
        // SAFETY: the shim passes a C string.
        unsafe { libc::getenv(name) }
    }

    leaf "javaot/boot/IconvCharset.openConverter([BZ)J" fn open_converter(name: Object, to_bytes: i32) -> *mut c_void {
        let (name, java) = (name.data::<c_char>(), c"UTF-16LE".as_ptr());
        // SAFETY: the shim ends the name with a NUL.
        unsafe { if to_bytes != 0 { libc::iconv_open(name, java) } else { libc::iconv_open(java, name) } }
    }

    leaf "javaot/boot/IconvCharset.convert(J[BI[B)I"
    fn convert(converter: *mut c_void, input: Object, length: u32, output: Object) -> i32 {
        // All coders of a charset share its converters.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _guard = ONE_AT_A_TIME.lock();
        let (mut from, mut unread) = (input.data(), length as usize);
        let (mut to, mut room) = (output.data(), output.length());
        // SAFETY: the converter is open, and both ranges lie inside arrays that cannot move during a leaf call.
        match unsafe { libc::iconv(converter, &mut from, &mut unread, &mut to, &mut room) } {
            usize::MAX if std::io::Error::last_os_error().raw_os_error() == Some(libc::EINVAL) => INCOMPLETE,
            usize::MAX => INVALID,
            _ => (output.length() - room) as i32,
        }
    }
}
