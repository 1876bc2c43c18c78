//! The collector, as the class library sees it.

use super::natives;
use crate::gc::{self, references};
use crate::object::Object;
use crate::threads::Thread;

natives! {
    vm "java/lang/Runtime.gc()V" fn collect(thread: &Thread, _runtime: Object) {
        gc::collect_on_request(thread);
    }

    leaf "java/lang/Runtime.maxMemory()J" fn max_memory(_runtime: Object) -> usize {
        gc::usage().limit
    }

    leaf "java/lang/Runtime.totalMemory()J" fn total_memory(_runtime: Object) -> usize {
        gc::usage().capacity
    }

    leaf "java/lang/Runtime.freeMemory()J" fn free_memory(_runtime: Object) -> usize {
        let usage = gc::usage();
        usage.capacity - usage.used
    }

    vm "javaot/runtime/Throws.wasArrayTooLong()Z" fn was_array_too_long(thread: &Thread) -> i32 {
        thread.array_too_long.take().into()
    }

    /// Returns the flag's previous value.
    vm "javaot/runtime/Throws.setMakingError(Z)Z" fn set_making_error(thread: &Thread, making: i32) -> i32 {
        thread.making_out_of_memory_error.replace(making != 0).into()
    }

    blocking "java/lang/ref/Reference.waitForReferencePendingList()V" fn await_pending() {
        references::HANDLER_BELL.wait();
    }

    leaf "javaot/runtime/Finalization.track(Ljava/lang/Object;)V" fn track_finalizable(object: Object) {
        references::register_finalizable(object);
    }

    leaf "javaot/runtime/Finalization.takeDue()Ljava/lang/Object;" fn take_due() -> Option<Object> {
        references::take_due_for_finalization()
    }

    blocking "javaot/runtime/Finalization.awaitDue()V" fn await_due() {
        references::FINALIZER_BELL.wait();
    }

    leaf "java/lang/ref/Reference.hasReferencePendingList()Z" fn has_pending() -> i32 {
        references::has_pending().into()
    }

    leaf "javaot/runtime/Vm.takePendingReference()Ljava/lang/ref/Reference;" fn take_pending() -> Option<Object> {
        references::take_pending()
    }

    leaf "javaot/runtime/Vm.setNullQueue(Ljava/lang/ref/ReferenceQueue;)V" fn set_null_queue(queue: Object) {
        references::set_null_queue(queue);
    }
}
