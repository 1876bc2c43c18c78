//! Objects and arrays: hashing, cloning and copying.

use javaot_abi::klass::flags;
use javaot_abi::object::{FIELDS_OFFSET, REFERENCE_SIZE};

use super::natives;
use super::raw_memory::address;
use crate::gc::{cards, hash};
use crate::object::{Object, Slot};

natives! {
    leaf "java/lang/Object.hashCode()I" fn hash_code(this: Object) -> u32 {
        hash::identity_hash(this)
    }

    leaf "java/lang/System.identityHashCode(Ljava/lang/Object;)I" fn identity_hash_code(object: Option<Object>) -> u32 {
        object.map_or(0, hash::identity_hash)
    }

    pure "javaot/runtime/Vm.objectAt(I)Ljava/lang/Object;" fn object_at(reference: u32) -> Option<Object> {
        // SAFETY: the shim takes the reference from a table that the compiler made.
        unsafe { Object::decompress(reference) }
    }

    pure "javaot/runtime/Copies.lengthOf(Ljava/lang/Object;)I" fn length_of(object: Object) -> i32 {
        if object.klass().is(flags::ARRAY) { object.length() as i32 } else { -1 }
    }

    leaf "javaot/runtime/Copies.copyContents(Ljava/lang/Object;Ljava/lang/Object;)V"
    fn copy_contents(original: Object, copy: Object) {
        let (klass, start) = (original.klass(), FIELDS_OFFSET as usize);
        let size = klass.size as usize;
        // SAFETY: the shim passes a new instance of the same class, which no other thread can see yet.
        unsafe {
            move_bytes(address(Some(original), start), address(Some(copy), start), size - start);
            if klass.lock_offset != 0 {
                *copy.word(klass.lock_offset as usize).as_ptr() = javaot_abi::lock::UNLOCKED;
            }
        }
        cards::dirty_range(copy.address()..copy.address() + size);
        // As at the end of a constructor, for the final fields.
        std::sync::atomic::fence(std::sync::atomic::Ordering::Release);
    }

    leaf "javaot/runtime/Copies.moveBytes(Ljava/lang/Object;JLjava/lang/Object;JI)V"
    fn move_array_bytes(source: Object, from: usize, target: Object, to: usize, size: u32) {
        // SAFETY: the shim has checked both ranges.
        unsafe { move_bytes(address(Some(source), from), address(Some(target), to), size as usize) }
    }

    /// `System.arraycopy`, with all its checks. After a failed store check the elements before it have been copied.
    leaf "javaot/runtime/Copies.tryCopy(Ljava/lang/Object;ILjava/lang/Object;II)Z"
    fn try_copy(source: Option<Object>, from: i32, target: Option<Object>, to: i32, count: i32) -> i32 {
        let (Some(source), Some(target)) = (source, target) else { return 0 };
        ((from | to | count) >= 0 && copy_elements(source, from as usize, target, to as usize, count as usize)).into()
    }
}

#[inline(always)]
fn copy_elements(source: Object, from: usize, target: Object, to: usize, count: usize) -> bool {
    let (source_klass, target_klass) = (source.klass(), target.klass());
    let shared_flags = source_klass.flags & target_klass.flags;
    let required = if source_klass == target_klass { flags::ARRAY } else { flags::REFERENCE_ARRAY };
    if shared_flags & required == 0 || from + count > source.length() || to + count > target.length() {
        return false;
    }
    let shift = target_klass.size;
    let (from, to) = (source.data::<u8>().wrapping_add(from << shift), target.data::<u8>().wrapping_add(to << shift));
    if shared_flags & flags::REFERENCE_ARRAY != 0 {
        cards::dirty_range(to as usize..to as usize + (count << shift));
        if !source_klass.is_subtype_of(target_klass) {
            return copy_checked(from as usize, target, to as usize, count);
        }
    }
    // SAFETY: both ranges have been checked against their arrays.
    unsafe { move_bytes(from, to, count << shift) };
    true
}

/// `memmove`, without its call where the size is small. No element is split between two stores.
///
/// # Safety
/// Both ranges must be valid.
#[inline(always)]
unsafe fn move_bytes(from: *const u8, to: *mut u8, size: usize) {
    /// Moves the first and the last `T`, which may overlap.
    #[inline(always)]
    unsafe fn move_ends<T>(from: *const u8, to: *mut u8, size: usize) {
        let last = size - size_of::<T>();
        // SAFETY: both lie within the ranges.
        unsafe {
            let (head, tail) = (from.cast::<T>().read_unaligned(), from.add(last).cast::<T>().read_unaligned());
            to.cast::<T>().write_unaligned(head);
            to.add(last).cast::<T>().write_unaligned(tail);
        }
    }
    // SAFETY: the caller's promise, and each size is at least that of its type.
    unsafe {
        match size {
            33.. => to.copy_from(from, size),
            16.. => move_ends::<u128>(from, to, size),
            8.. => move_ends::<u64>(from, to, size),
            4.. => move_ends::<u32>(from, to, size),
            2.. => move_ends::<u16>(from, to, size),
            1 => to.write(from.read()),
            0 => {}
        }
    }
}

/// The arrays differ in type, so they do not overlap.
#[inline(never)]
fn copy_checked(from: usize, target: Object, to: usize, count: usize) -> bool {
    let element_type = target.klass().component();
    let mut accepted = element_type;
    (0..count).map(|index| index * REFERENCE_SIZE as usize).all(|offset| {
        // SAFETY: both ranges have been checked against their arrays.
        let (from, to) = unsafe { (Slot::at(from + offset), Slot::at(to + offset)) };
        let element = from.get();
        if let Some(klass) = element.map(Object::klass).filter(|&klass| Some(klass) != accepted) {
            if !element_type.is_some_and(|element_type| klass.is_subtype_of(element_type)) {
                return false;
            }
            accepted = Some(klass);
        }
        to.set(element);
        true
    })
}
