//! Dumps, and the inspection of threads for the management beans.

use javaot_abi::object::{ARRAY_DATA_OFFSET, REFERENCE_SIZE};

use super::natives;
use crate::diagnosis::inspection::{self, Inspection, Wait};
use crate::diagnosis::reachable::{self, Classes, Found};
use crate::diagnosis::{heap_dump, truncation};
use crate::object::{Object, Slot};
use crate::threads::{self, StoppedWorld, Thread};
use crate::{gc, stack};

fn element(array: Object, index: usize) -> Slot {
    array.slot(ARRAY_DATA_OFFSET + REFERENCE_SIZE * index as u32)
}

/// What `javaot.runtime.InspectedThread` reads, in its order.
#[derive(Default)]
struct Findings {
    numbers: Vec<i64>,
    objects: Vec<Option<Object>>,
}

impl Findings {
    fn of(world: &StoppedWorld, threads: &[Inspection], with_synchronizers: bool) -> Findings {
        let mut deadlocks = vec![0; threads.len()];
        for cycle in inspection::deadlocks(threads) {
            let has_parker = cycle.iter().any(|&index| matches!(threads[index].awaited, Some((Wait::Permit, _))));
            cycle.into_iter().for_each(|index| deadlocks[index] = if has_parker { 1 } else { 2 });
        }
        let mut owned = Vec::new();
        if with_synchronizers {
            reachable::trace(world, &Classes::load(), &mut |found| {
                if let Found::Object(object) = found {
                    owned.extend(inspection::synchronizer_owner(object).map(|owner| (owner, object)));
                }
            });
        }
        let mut findings = Findings { numbers: vec![threads.len() as i64], objects: Vec::new() };
        for (thread, deadlock) in threads.iter().zip(deadlocks) {
            findings.add(thread, deadlock);
            let synchronizers = owned.iter().filter(|pair| pair.0 == thread.thread).map(|pair| Some(pair.1));
            findings.numbers.push(synchronizers.clone().count() as i64);
            findings.objects.extend(synchronizers);
        }
        findings
    }

    fn add(&mut self, thread: &Inspection, deadlock: i64) {
        let activity = &thread.record.activity;
        self.objects.extend([Some(thread.thread), thread.awaited.map(|awaited| awaited.1), thread.owner]);
        self.numbers.extend([thread.status.into(), thread.is_in_native().into(), deadlock]);
        self.numbers
            .extend([&activity.blocked, &activity.waited].iter().flat_map(|waits| [waits.count(), waits.nanos()]));

        self.numbers.push(stack::frames(thread.record).count() as i64);
        self.numbers.extend(stack::frames(thread.record).map(|frame| frame.resumes_at as i64));
        let owned = thread.monitors.iter().filter(|monitor| monitor.is_owned);
        let monitors = owned.filter_map(|monitor| Some((monitor.frame? as i64, Some(monitor.object))));
        self.numbers.push(monitors.clone().count() as i64);
        for (frame, object) in monitors {
            self.numbers.push(frame);
            self.objects.push(object);
        }
    }

    /// Returns 0, or if an array is too short, a length that would do for both.
    fn deliver(&self, numbers: Object, objects: Object) -> usize {
        if self.numbers.len() > numbers.length() || self.objects.len() > objects.length() {
            return self.numbers.len().max(self.objects.len());
        }
        // SAFETY: the shim passes a long array.
        unsafe { numbers.elements()[..self.numbers.len()].copy_from_slice(&self.numbers) };
        for (index, &object) in self.objects.iter().enumerate() {
            element(objects, index).set(object);
            gc::cards::dirty(element(objects, index).address());
        }
        0
    }
}

natives! {
    /// `arrays` holds the sorted ids of the threads wanted or null for all, and then the two to fill.
    vm "javaot/runtime/InspectedThread.inspect([Ljava/lang/Object;Z)I"
    fn inspect(thread: &Thread, arrays: Object, with_synchronizers: i32) -> u32 {
        let (world, arrays) = thread.holding(Some(arrays), || threads::stop_the_world(thread));
        let [ids, numbers, objects] = [0, 1, 2].map(|index| element(arrays?, index).get());
        // SAFETY: the shim passes a long array, and the world stays stopped.
        let ids: Option<&[i64]> = ids.map(|ids| &*unsafe { ids.elements() });
        let wanted = |thread| ids.is_none_or(|ids| ids.binary_search(&inspection::thread_id(thread)).is_ok());
        let findings = Findings::of(&world, &inspection::inspect(&world, &wanted), with_synchronizers != 0);
        numbers.zip(objects).map_or(0, |(numbers, objects)| findings.deliver(numbers, objects) as u32)
    }

    vm "javaot/runtime/Statistics.dumpHeap([B)I" fn dump_heap(thread: &Thread, path: Object) -> i32 {
        // SAFETY: the descriptor says that this is a byte array, and it is copied before the next safepoint.
        let path = unsafe { path.elements::<u8>() }.to_vec();
        heap_dump::write(thread, &path).map_or_else(|error| -heap_dump::error_number(&error), |_| 0)
    }

    vm "javaot/runtime/Throws.reportOutOfMemory(Z)V" fn report_out_of_memory(thread: &Thread, is_too_long: i32) {
        let message = if is_too_long != 0 { "Requested array size exceeds VM limit" } else { "Java heap space" };
        heap_dump::on_out_of_memory(thread, message);
    }

    leaf "javaot/runtime/Throws.takeMemoryFault()Z" fn take_memory_fault() -> i32 {
        truncation::take_fault().into()
    }
}
