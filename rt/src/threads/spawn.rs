//! The birth and death of threads, and the size of their stacks.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Relaxed, Release};

use javaot_abi::stubs::STACK_SLACK;

use super::safepoint::{REGISTRY, Registry, STACK_RESERVE};
use super::{Status, Thread, monitor, os_thread};
use crate::diagnosis::activity;
use crate::mapping::{Mapping, PAGE_ALIGNMENT};
use crate::object::Object;
use crate::options::OPTIONS;
use crate::{arch, image, lock};

/// Frames here can be larger than HotSpot's, and a program must get at least as deep as it does there.
const STACK_SCALE: usize = 3;
const DEFAULT_STACK_SIZE: usize = 1 << 20;
const STACK_SIZES: std::ops::RangeInclusive<usize> = 136 << 10..=4 << 30;
/// Below the limit lie the reserve, frames that have not been checked, and room for Rust, C and signal handlers.
const STACK_MARGIN: usize = STACK_RESERVE + STACK_SLACK as usize + (128 << 10);

/// The bytes that Java frames may take, given a size as HotSpot would understand it.
fn java_stack_size(requested: Option<usize>) -> usize {
    let size = requested.or(OPTIONS.stack_size).unwrap_or(DEFAULT_STACK_SIZE);
    (size.clamp(*STACK_SIZES.start(), *STACK_SIZES.end()) * STACK_SCALE).next_multiple_of(PAGE_ALIGNMENT)
}

impl Registry {
    /// The new thread is outside Java state, and has no frames.
    fn add(&mut self) -> &'static Thread {
        let thread = self.spare.pop().unwrap_or_else(|| {
            let mut thread = Box::<Thread>::default();
            thread.state.lock_id = monitor::lock_id(self.all.len());
            let thread = &*Box::leak(thread);
            self.all.push(thread);
            thread
        });
        thread.state.shares_locks.store(monitor::are_shared().into(), Relaxed);
        // The table of the record's last thread may have gone to another.
        thread.state.counters.set(0);
        thread.is_resting.set(false);
        thread.set_status(Status::Runnable);
        thread.signals.store(0, Relaxed);
        self.running.push(thread);
        thread
    }

    fn remove(&mut self, thread: &'static Thread) {
        self.running.retain(|&other| !std::ptr::eq(other, thread));
        thread.set_java_thread(None);
        thread.last_monitor.set(None);
        crate::gc::forget_buffer(thread);
        activity::end(thread);
        self.spare.push(thread);
    }
}

/// Runs `Entry.main` on this OS thread, but on a stack of the size that the options ask for.
pub fn run_main() {
    let size = java_stack_size(None);
    let Some(stack) = Mapping::anywhere(size + STACK_MARGIN) else {
        crate::crash::refuse(format_args!("there is no memory for a stack of {size} bytes; lower -Xss"))
    };
    let thread = lock(&REGISTRY).add();
    let top = stack.range().end;
    run(thread, top - size, image::header().main_entry, top);
}

/// Starts an OS thread that runs `Entry.thread` with this `java.lang.Thread`, or with none. A safepoint.
pub fn spawn(current: &Thread, java_thread: Option<Object>, stack_size: Option<usize>) -> Option<&'static Thread> {
    let (mut registry, java_thread) = current.holding(java_thread, || {
        monitor::share(current);
        current.blocking(|| lock(&REGISTRY))
    });
    let thread = registry.add();
    thread.set_java_thread(java_thread);
    drop(registry);

    // The new thread turns the size into a limit, once it knows where its stack is.
    let size = java_stack_size(stack_size);
    thread.ordinary_stack_limit.set(size);
    current.blocking(|| {
        let started = os_thread::create(thread_main, std::ptr::from_ref(thread) as usize, size + STACK_MARGIN);
        if !started {
            lock(&REGISTRY).remove(thread);
        }
        started.then_some(thread)
    })
}

/// Gives a record to an OS thread that native code started. It is outside Java state.
pub fn attach() -> &'static Thread {
    let thread = register();
    thread.enter_java_state();
    monitor::share(thread);
    thread.in_java.store(false, Release);
    thread
}

/// The same for a thread that will run no Java code.
fn register() -> &'static Thread {
    let (mut attributes, mut bottom, mut size) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the first call initialises the attributes.
    unsafe {
        libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr());
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    let thread = lock(&REGISTRY).add();
    activity::begin(thread);
    thread.enter_java_state();
    thread.ordinary_stack_limit.set(bottom as usize + STACK_MARGIN.min(size / 2));
    thread.close_stack_reserve();
    thread.in_java.store(false, Release);
    thread
}

/// Runs `action` in Java state, on an OS thread that has no record.
pub fn run_attached<T>(action: impl FnOnce(&Thread) -> T) -> T {
    let thread = register();
    thread.enter_java_state();
    let result = action(thread);
    thread.in_java.store(false, Release);
    detach(thread);
    result
}

pub fn detach(thread: &'static Thread) {
    lock(&REGISTRY).remove(thread);
}

impl Thread {
    /// Runs a static `()V` from outside Java state, on top of whatever Java frames the thread has.
    ///
    /// # Safety
    /// This must be the current thread, and the method must let no exception out.
    pub unsafe fn call_back(&self, code: u32) {
        // SAFETY: as the caller promises.
        unsafe { self.call_java(code, 0, || ()) }
    }

    /// As [`arch::enter_java`], from outside Java state. `prepare` runs inside it.
    unsafe fn call_java(&self, code: u32, stack_top: usize, prepare: impl FnOnce()) {
        self.enter_java_state();
        let anchor = self.anchor.get();
        prepare();
        // SAFETY: the thread is in Java state now, and the caller promises the rest.
        unsafe { arch::enter_java(self, code, stack_top) };
        self.anchor.set(anchor);
        self.in_java.store(false, Release);
    }
}

extern "C" fn thread_main(thread: *mut c_void) -> *mut c_void {
    // SAFETY: `spawn` passes a thread record, and those are never freed.
    let thread: &'static Thread = unsafe { &*thread.cast() };
    let near_stack_top = &raw const thread as usize;
    run(thread, near_stack_top - thread.ordinary_stack_limit.get(), image::header().thread_entry, 0);
    detach(thread);
    std::ptr::null_mut()
}

fn run(thread: &Thread, stack_limit: usize, entry: u32, stack_top: usize) {
    activity::begin(thread);
    let set_limit = || {
        thread.ordinary_stack_limit.set(stack_limit);
        thread.move_stack_limit(stack_limit);
    };
    // SAFETY: the thread is this one, and both entries catch everything.
    unsafe { thread.call_java(entry, stack_top, set_limit) };
}
