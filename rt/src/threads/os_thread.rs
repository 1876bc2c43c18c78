//! The system's threads, without the weight that `std::thread` adds to every executable.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;

/// Starts a detached thread, if the system allows another.
pub fn create(main: extern "C" fn(*mut c_void) -> *mut c_void, argument: usize, stack_size: usize) -> bool {
    let (mut attributes, mut id) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let attributes = attributes.as_mut_ptr();
    // SAFETY: the attributes are initialised before use, and `main` is safe to call with any argument.
    unsafe {
        libc::pthread_attr_init(attributes);
        libc::pthread_attr_setstacksize(attributes, stack_size);
        libc::pthread_attr_setdetachstate(attributes, libc::PTHREAD_CREATE_DETACHED);
        let status = libc::pthread_create(id.as_mut_ptr(), attributes, main, argument as *mut c_void);
        libc::pthread_attr_destroy(attributes);
        status == 0
    }
}

/// Names the current thread for tools such as `top`. The kernel keeps 15 bytes.
pub fn set_name(name: &CStr) {
    // SAFETY: the name ends in a zero.
    unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
}
