//! The Rust halves of the stubs in [`javaot_abi::stubs`]. [`crate::arch`] saves registers and sets the anchor.

use crate::klass::Klass;
use crate::object::Object;
use crate::threads::{Thread, monitor};
use crate::{arch, gc, image, stack};

pub extern "C" fn allocate_instance<const THROWS: bool>(thread: &Thread, klass: Klass) {
    deliver(thread, gc::allocate_instance(thread, klass), THROWS);
}

pub extern "C" fn allocate_array<const THROWS: bool>(thread: &Thread, klass: Klass, length: u32) {
    deliver(thread, gc::allocate_array(thread, klass, length), THROWS);
}

fn deliver(thread: &Thread, allocated: Option<Object>, throws: bool) {
    if allocated.is_none() && throws {
        // SAFETY: `Throws.outOfMemory` always throws, and the stub's frames own nothing.
        unsafe { arch::divert_stub(thread, image::header().out_of_memory_entry) }
    }
    thread.state.result.set(allocated.map_or(0, Object::address));
}

pub extern "C" fn poll(thread: &Thread) {
    thread.stop_if_asked();
}

pub extern "C" fn stack_check(thread: &Thread) {
    thread.restore_stack_limit();
    thread.stop_if_asked();
    if thread.has_overflowed() {
        thread.open_stack_reserve();
        // SAFETY: `Throws.stackOverflow` always throws, and this frame owns nothing.
        unsafe { arch::divert_stub(thread, image::header().stack_overflow_entry) }
    }
}

pub extern "C" fn monitor_enter(thread: &Thread, object: Object) {
    monitor::enter(thread, object);
}

pub extern "C" fn monitor_exit(thread: &Thread, object: Object) {
    thread.state.result.set(monitor::exit(thread, object).into());
}

pub extern "C" fn throw(thread: &Thread, exception: Object) -> ! {
    for frame in stack::frames(thread) {
        if let Some(handler) = thread.handlers.find(frame) {
            // SAFETY: the handler is that of the frame's call, and this frame owns nothing.
            unsafe { arch::resume_at_handler(thread, frame.pointer, handler, exception) }
        }
    }
    crate::crash::fatal(format_args!("an exception left the thread's outermost frame"))
}

#[unsafe(no_mangle)]
extern "C" fn javaot_is_subtype(subtype: Klass, supertype: Klass) -> i32 {
    subtype.is_subtype_of(supertype).into()
}

#[unsafe(no_mangle)]
extern "C" fn javaot_frem(dividend: f32, divisor: f32) -> f32 {
    dividend % divisor
}

#[unsafe(no_mangle)]
extern "C" fn javaot_drem(dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}
