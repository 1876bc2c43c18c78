//! Stack traces. A trace is captured as return addresses, and decoded only if someone looks at it.

use super::natives;
use super::threads::record;
use crate::object::Object;
use crate::threads::{self, Thread};
use crate::{image, stack};

/// Fills the array from index 1, as far as it and the stack go, and returns how many addresses it has stored.
fn capture(thread: &Thread, trace: Object) -> u32 {
    // SAFETY: the shim passes an int array, and there is no safepoint while the slice is in use.
    let addresses = unsafe { &mut trace.elements::<u32>()[1..] };
    addresses.iter_mut().zip(stack::frames(thread)).map(|(address, frame)| *address = frame.resumes_at as u32).count()
        as u32
}

natives! {
    vm "javaot/runtime/Frames.depth(I)I" fn depth(thread: &Thread, limit: u32) -> u32 {
        stack::frames(thread).take(limit as usize).count() as u32
    }

    vm "javaot/runtime/Frames.fill([I)I" fn fill(thread: &Thread, trace: Object) -> u32 {
        capture(thread, trace)
    }

    /// Like `fill`, for another thread's record. It stores nothing if that no longer runs `java_thread`.
    vm "javaot/runtime/Frames.fillFrom(J[Ljava/lang/Object;)I"
    fn fill_from(thread: &Thread, other: *const Thread, java_thread_and_trace: Object) -> u32 {
        let (_world, pair) = thread.holding(Some(java_thread_and_trace), || threads::stop_the_world(thread));
        let element = |index: u32| pair?.slot(javaot_abi::object::ARRAY_DATA_OFFSET + 4 * index).get();
        let other = record(other);
        element(1).filter(|_| other.java_thread() == element(0)).map_or(0, |trace| capture(other, trace))
    }

    /// Describes a source frame of a call, if it has that many, as the fields of `Frames` expect.
    leaf "javaot/runtime/Frames.describe(II[I)Z" fn describe(address: u32, inline_depth: u32, fields: Object) -> i32 {
        let tables = image::code_tables();
        let Some(frame) = tables.site(address as usize).and_then(|site| site.frames().nth(inline_depth as usize)) else {
            return 0;
        };
        let method = tables.method(frame.method);
        let text = |bytes: &[u8]| bytes.as_ptr() as u32 - size_of::<u16>() as u32;
        let values = [method.holder, text(method.name), text(method.descriptor), method.flags, frame.line, frame.bytecode_index];
        // SAFETY: the descriptor says that this is an int array.
        unsafe { fields.elements() }.copy_from_slice(&values);
        1
    }

    vm "javaot/runtime/Throws.closeStackReserve()V" fn close_stack_reserve(thread: &Thread) {
        thread.close_stack_reserve();
    }
}
