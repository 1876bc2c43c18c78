//! Checks the invariants that collections rely on, for `-XX:GCStressInterval`. It finds missing write barriers and
//! stack map entries at the first collection after they have done harm.

use javaot_abi::memory::{CARD_TABLE, HEAP_START, IMAGE_LIMIT, IMAGE_START, RUNTIME_KLASSES_START};
use javaot_abi::object::{ALIGNMENT, FORWARDED, KLASS_MASK};

use super::cards::{self, CARD_SIZE};
use super::heap::{Heap, Roots, Scope};
use crate::object::{Object, Slot};

/// What refers to an object.
#[derive(Clone, Copy)]
enum Source {
    Root,
    Snapshot(Slot),
    Field(Object, Slot),
}

/// Returns the number of live objects.
pub fn verify(heap: &mut Heap, roots: &mut Roots) -> Result<usize, String> {
    let mut work = Vec::new();
    heap.visit_roots(roots, Scope::All, &mut |object| work.push((Source::Root, *object)));
    for card in heap.writable_snapshot().step_by(CARD_SIZE) {
        heap.snapshot_slots.for_each_in_card(card, |slot| {
            work.extend(
                slot.get()
                    .filter(|&target| !is_static(target.address()))
                    .map(|target| (Source::Snapshot(slot), target)),
            );
        });
    }

    let mut spaces = heap.occupied().map(|space| (space.clone(), vec![false; space.len() / 8]));
    let mut count = 0;
    while let Some((source, object)) = work.pop() {
        let address = object.address();
        let fail = |problem| Err(format!("{} refers to {address:#x}, {problem}", describe(source)));
        if let Source::Field(holder, slot) = source
            && heap.old.used().contains(&holder.address())
        {
            if !heap.old_slots.contains(slot) {
                return fail("but is not in the slot map");
            }
            if address >= heap.nursery_start && !cards::is_dirty(slot.address()) {
                return fail("which is young, but its card is clean");
            }
        }
        if is_static(address) {
            continue;
        }
        if matches!(source, Source::Snapshot(slot) if cards::is_clean(slot.address())) {
            return fail("but its card is clean");
        }
        if matches!(source, Source::Snapshot(slot) if address >= heap.nursery_start && !cards::is_dirty(slot.address()))
        {
            return fail("which is young, but its card is only remembered");
        }
        let Some((space, seen)) = spaces.iter_mut().find(|(space, _)| space.contains(&address)) else {
            return fail("which is in no space");
        };
        if std::mem::replace(&mut seen[(address - space.start) / 8], true) {
            continue;
        }
        let header = object.header().load(std::sync::atomic::Ordering::Relaxed);
        if !address.is_multiple_of(ALIGNMENT as usize)
            || header & FORWARDED != 0
            || !is_static((header & KLASS_MASK) as usize)
        {
            return fail("which is not an object");
        }
        if address + object.size() > space.end {
            return fail("which runs past the end of its space");
        }
        count += 1;
        object.for_each_slot(|slot| work.extend(slot.get().map(|target| (Source::Field(object, slot), target))));
    }
    Ok(count)
}

/// Whether Klasses and objects that never move can lie at the address.
fn is_static(address: usize) -> bool {
    address < HEAP_START as usize
        && [IMAGE_START..IMAGE_LIMIT, RUNTIME_KLASSES_START..CARD_TABLE]
            .iter()
            .any(|range| range.contains(&(address as u32)))
}

fn describe(source: Source) -> String {
    match source {
        Source::Root => "a root".to_string(),
        Source::Snapshot(slot) => format!("the snapshot's slot {:#x}", slot.address()),
        Source::Field(holder, slot) => {
            let name = holder.klass().name().unwrap_or(b"array").escape_ascii();
            format!("offset {} of the {name} at {:#x}", slot.address() - holder.address(), holder.address())
        }
    }
}
