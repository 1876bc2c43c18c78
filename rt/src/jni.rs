//! The boundary of JNI: calls into a library's C code, and its calls back. The shim's `javaot.jni` does all the rest.
//!
//! C code runs outside Java state and never sees an object's address, so it needs nothing from the collector.

use std::cell::Cell;
use std::ffi::{c_char, c_void};

use javaot_abi::image::table;

use crate::arch::{self, VaList};
use crate::natives::natives;
use crate::object::Object;
use crate::threads::{self, Thread, monitor};

/// The functions of `JavaVM` are numbered after those of `JNIEnv`. These are the ones that a foreign thread may call.
const ATTACH: u32 = 237;
const DETACH: u32 = 238;
const GET_ENV: u32 = 239;
const ATTACH_AS_DAEMON: u32 = 240;

const JNI_OK: u64 = 0;
const JNI_EDETACHED: i64 = -2;

/// A call from C, as the shim sees it. The result is in the first word.
#[repr(C)]
struct Upcall {
    result: u64,
    number: u32,
    arguments: VaList,
}

thread_local! {
    /// Set once this OS thread has called C, or has attached itself.
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
    static UPCALL: Cell<*mut Upcall> = const { Cell::new(std::ptr::null_mut()) };
}

pub fn upcall(number: u32, mut arguments: VaList) -> u64 {
    let thread = match (CURRENT.get(), number) {
        (Some(thread), _) => thread,
        (None, ATTACH | ATTACH_AS_DAEMON) => threads::attach(),
        (None, DETACH) => return JNI_OK,
        (None, GET_ENV) => {
            // SAFETY: `GetEnv` takes the VM, and then where to store the environment.
            unsafe {
                arguments.next(false);
                (arguments.next(false) as *mut usize).write(0);
            }
            return JNI_EDETACHED as u64;
        }
        (None, _) => crate::crash::fatal(format_args!("a thread that is not attached called JNI function {number}")),
    };
    CURRENT.set(Some(thread));
    let mut call = Upcall { result: 0, number, arguments };
    UPCALL.set(&raw mut call);
    // SAFETY: the table exists whenever a library can be loaded, and holds the code of an entry that catches everything.
    unsafe { thread.call_back(*(crate::image::header().tables[table::JNI_ENTRY] as usize as *const u32)) };
    if number == DETACH && call.result == JNI_OK {
        CURRENT.set(None);
        threads::detach(thread);
    }
    call.result
}

natives! {
    /// `arguments` holds pairs of whether an argument is floating-point, and its bits.
    vm "javaot/jni/Boundary.call(J[JZ)J" fn call(thread: &Thread, function: usize, arguments: Object, gives_float: i32) -> u64 {
        // SAFETY: the descriptor says `long[]`, and it is copied before the next safepoint.
        let words = unsafe { arguments.elements::<u64>() }.to_vec();
        // SAFETY: thread records are never freed.
        CURRENT.set(Some(unsafe { &*std::ptr::from_ref(thread) }));
        // SAFETY: the library promises that its function fits the Java declaration.
        let (integer, float) = thread.blocking(|| unsafe { arch::call_c(function, words.chunks(2).map(|pair| (pair[0] != 0, pair[1]))) });
        if gives_float != 0 { float } else { integer }
    }

    leaf "javaot/jni/Boundary.upcallStub(I)J" fn upcall_stub(number: u32) -> usize {
        arch::upcall_stubs() + arch::UPCALL_STUB_SIZE * number as usize
    }

    /// The latest call from C on this thread. It must be asked for before any other can be made.
    leaf "javaot/jni/Boundary.upcall()J" fn latest_upcall() -> *mut Upcall {
        UPCALL.get()
    }

    leaf "javaot/jni/Boundary.number(J)I" fn upcall_number(call: *mut Upcall) -> u32 {
        // SAFETY: the call is still running.
        unsafe { (*call).number }
    }

    leaf "javaot/jni/Boundary.arguments(J)J" fn upcall_arguments(call: *mut Upcall) -> *mut VaList {
        // SAFETY: the call is still running.
        unsafe { &raw mut (*call).arguments }
    }

    leaf "javaot/jni/Boundary.next(JZ)J" fn next_argument(list: *mut VaList, is_float: i32) -> u64 {
        // SAFETY: the shim reads only the arguments that JNI or a method's descriptor promises.
        unsafe { (*list).next(is_float != 0) }
    }

    vm "javaot/jni/Boundary.lock(Ljava/lang/Object;)V" fn lock(thread: &Thread, object: Object) {
        monitor::enter(thread, object);
    }

    vm "javaot/jni/Boundary.unlock(Ljava/lang/Object;)Z" fn unlock(thread: &Thread, object: Object) -> i32 {
        monitor::exit(thread, object).into()
    }

    /// Gives 0 if it fails.
    blocking "javaot/jni/Boundary.openLibrary(J)J" fn open_library(path: *const c_char) -> *mut c_void {
        // SAFETY: the path is a C string. Running the library's initialisers is what the program asked for.
        unsafe { libc::dlopen(path, libc::RTLD_LAZY) }
    }

    leaf "javaot/jni/Boundary.libraryError()J" fn library_error() -> *mut c_char {
        // SAFETY: it has no preconditions.
        unsafe { libc::dlerror() }
    }

    blocking "javaot/jni/Boundary.findSymbol(JJ)J" fn find_symbol(library: *mut c_void, name: *const c_char) -> *mut c_void {
        // SAFETY: the library is open, and the name is a C string.
        unsafe { libc::dlsym(library, name) }
    }
}
