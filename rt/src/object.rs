//! Objects and the slots that refer to them. This is where Rust touches the memory of Java objects.
//!
//! Invariant: an [`Object`] is the address of a well-formed object, and is not kept across a safepoint.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use javaot_abi::klass::flags;
use javaot_abi::object::*;

use crate::klass::Klass;

/// A reference that is not null. `Option<Object>` is one that may be.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object(NonZeroUsize);

impl Object {
    /// # Safety
    /// `address` must be that of an object, or of memory that is being made into one.
    #[inline(always)]
    pub unsafe fn at(address: usize) -> Object {
        // SAFETY: no object lies at 0.
        Object(unsafe { NonZeroUsize::new_unchecked(address) })
    }

    /// # Safety
    /// `reference` must be null or the compressed address of an object.
    #[inline(always)]
    pub unsafe fn decompress(reference: u32) -> Option<Object> {
        NonZeroUsize::new((reference as usize) << REFERENCE_SHIFT).map(Object)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.get()
    }

    #[inline(always)]
    pub fn compress(self) -> u32 {
        (self.address() >> REFERENCE_SHIFT) as u32
    }

    /// A 32-bit field.
    ///
    /// # Safety
    /// `offset` must be aligned and within the object.
    #[inline(always)]
    pub unsafe fn word<'a>(self, offset: usize) -> &'a AtomicU32 {
        // SAFETY: the caller's promise.
        unsafe { AtomicU32::from_ptr((self.address() + offset) as *mut u32) }
    }

    #[inline(always)]
    pub fn header<'a>(self) -> &'a AtomicU32 {
        // SAFETY: every object starts with a header.
        unsafe { self.word(0) }
    }

    #[inline(always)]
    pub fn klass(self) -> Klass {
        // SAFETY: a header holds the address of a Klass.
        unsafe { Klass::at(self.header().load(Relaxed) & KLASS_MASK) }
    }

    /// The reference field at an offset that the compiler has supplied for this object's class.
    #[inline(always)]
    pub fn slot(self, offset: u32) -> Slot {
        Slot(self.address() + offset as usize)
    }

    /// The length of an array.
    #[inline(always)]
    pub fn length(self) -> usize {
        // SAFETY: no object is smaller than eight bytes.
        unsafe { self.word(ARRAY_LENGTH_OFFSET as usize) }.load(Relaxed) as usize
    }

    /// The address of an array's first element.
    #[inline(always)]
    pub fn data<T>(self) -> *mut T {
        (self.address() + ARRAY_DATA_OFFSET as usize) as *mut T
    }

    /// The elements of an array.
    ///
    /// # Safety
    /// This must be an array of primitives of `T`'s size, and the slice must not be kept across a safepoint.
    #[inline(always)]
    pub unsafe fn elements<'a, T>(self) -> &'a mut [T] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.data(), self.length()) }
    }

    /// The size without an appended hash.
    #[inline(always)]
    pub fn plain_size(self) -> usize {
        let klass = self.klass();
        if klass.is(flags::ARRAY) { array_size(klass.size, self.length() as u32) as usize } else { klass.size as usize }
    }

    /// The bytes that the object takes in the heap.
    #[inline(always)]
    pub fn size(self) -> usize {
        let appended = self.header().load(Relaxed) & HASH_APPENDED != 0;
        self.plain_size() + if appended { HASH_SIZE as usize } else { 0 }
    }

    /// The slots of an array of references.
    #[inline(always)]
    pub fn element_slots(self) -> impl DoubleEndedIterator<Item = Slot> {
        (0..self.length()).map(move |index| Slot(self.data::<u32>().wrapping_add(index) as usize))
    }

    /// Visits every reference field or element, in rising order.
    #[inline(always)]
    pub fn for_each_slot(self, mut visit: impl FnMut(Slot)) {
        let klass = self.klass();
        let mut map = klass.reference_map;
        if map & 1 != 0 {
            map -= 1;
            while map != 0 {
                visit(Slot(self.address() + (map.trailing_zeros() * REFERENCE_SIZE) as usize));
                map &= map - 1;
            }
        } else if klass.is(flags::REFERENCE_ARRAY) {
            self.element_slots().for_each(visit);
        } else {
            // SAFETY: a map that is not inline is a list.
            for &offset in unsafe { crate::image::list(map) } {
                visit(Slot(self.address() + offset as usize));
            }
        }
    }
}

/// The address of a compressed reference. Stores through it have no write barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(usize);

impl Slot {
    /// # Safety
    /// `address` must be that of a reference field or element.
    #[inline(always)]
    pub unsafe fn at(address: usize) -> Slot {
        Slot(address)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn word<'a>(self) -> &'a AtomicU32 {
        // SAFETY: a slot is an aligned word in an object.
        unsafe { AtomicU32::from_ptr(self.0 as *mut u32) }
    }

    #[inline(always)]
    pub fn get(self) -> Option<Object> {
        // SAFETY: a slot holds a compressed reference.
        unsafe { Object::decompress(self.word().load(Relaxed)) }
    }

    #[inline(always)]
    pub fn set(self, value: Option<Object>) {
        self.word().store(value.map_or(0, Object::compress), Relaxed);
    }

    /// Lets `visit` change the reference, unless it is null.
    #[inline(always)]
    pub fn update(self, visit: impl FnOnce(&mut Object)) {
        if let Some(mut object) = self.get() {
            visit(&mut object);
            self.set(Some(object));
        }
    }
}
