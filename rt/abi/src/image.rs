//! The header through which the runtime finds everything in the image. The runtime defines C's `main` and names no
//! symbol of the image, so the link must keep the image's sections although nothing refers to them.

use crate::Record;

/// A range of addresses.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Lies at [`crate::memory::IMAGE_START`], read-only.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImageHeader {
    /// The output of [`crate::code_tables::Encoder::finish`], aligned to 4.
    pub code_tables: Span,
    /// The snapshot objects that can be written, statics among them. The start is aligned to a card (512 bytes).
    pub writable_snapshot: Span,
    /// A bitmap over the writable snapshot: bit `n % 8` of byte `n / 8` is set if `start + 4 * n` is a reference field
    /// or element, null or not. It is padded to whole cards, which take 16 bytes each.
    pub reference_bitmap: u32,

    /// What the code needs of the CPU.
    pub cpu_features: crate::cpu::Features,
    /// The code of `javaot.runtime.Entry.main()V`.
    pub main_entry: u32,
    /// The code of `javaot.runtime.Entry.thread()V`. The collector starts threads too, so it is always reachable.
    pub thread_entry: u32,
    /// The code of `javaot.runtime.Throws.stackOverflow()V`.
    pub stack_overflow_entry: u32,
    /// The code of `javaot.runtime.Throws.nullPointer()V`: see [`crate::memory::NULL_PAGE_SIZE`].
    pub null_pointer_entry: u32,
    /// The code of `javaot.runtime.Throws.outOfMemory()V`.
    pub out_of_memory_entry: u32,

    /// The Klass of `Object[]`, which array Klasses made at run time are copied from.
    pub object_array_klass: u32,
    /// The number of entries in the vtable of `Object`.
    pub object_vtable_length: u32,
    /// The size in bytes of every Klass's `interface_bits`.
    pub interface_bits_size: u32,

    /// The offset of the field `klass` in `java.lang.Class`.
    pub mirror_klass_offset: u32,
    /// The offset of `java.lang.ref.Reference.referent`. The collector clears it at safepoints, so the compiler must
    /// treat it as volatile, and may assume nothing about its being null.
    pub referent_offset: u32,
    /// The offset of `java.lang.ref.Reference.queue`.
    pub reference_queue_offset: u32,

    /// The addresses of tables that the compiler makes for the shim, or 0. [`table`] has the indices.
    pub tables: [u32; 16],
}

// SAFETY: a `repr(C)` struct of `u32`s.
unsafe impl Record for ImageHeader {}

/// Indices into [`ImageHeader::tables`].
pub mod table {
    /// The snapshot's interned strings, literals included: see [`super::interned_strings`]. It is needed only if
    /// `String.intern` is reachable.
    pub const INTERNED_STRINGS: usize = 0;
    /// A list with three items for each call to `Throws.nullPointer` that has a message, in order of the first: its
    /// return address, and the two texts that make up the message.
    pub const NULL_MESSAGES: usize = 15;
    /// The classes by name, for the shim's `ClassTable`.
    pub const CLASSES: usize = 1;
    /// One word: the code of the static `()V` through which JNI's functions enter Java.
    pub const JNI_ENTRY: usize = 4;
    /// The [`crate::diagnosis::Landmarks`].
    pub const DIAGNOSIS: usize = 7;
    /// Resources and the data of the JDK: see [`crate::files`].
    pub const FILES: usize = 3;
    /// In an instrumented executable, a list of words: see [`crate::profile::plan`].
    pub const PROFILE_PLANS: usize = 5;
    /// The thunks of proxies, for the shim's `ProxyTable`.
    pub const PROXIES: usize = 2;
}

/// Builds the table of interned strings from each one's `hashCode()` and compressed reference.
///
/// It is a list (see [`crate::klass`]) whose length is a power of two, probed linearly up to a 0. Similar names have
/// neighbouring hashes, so the probe starts from the hash times 2^32 over the golden ratio, with its halves folded.
pub fn interned_strings(strings: &[(i32, u32)]) -> Vec<u8> {
    let mut slots = vec![0; (strings.len() * 3 / 2 + 1).next_power_of_two()];
    let mask = slots.len() - 1;
    for &(hash, reference) in strings {
        let spread = (hash as u32).wrapping_mul(0x9E37_79B9);
        let mut index = (spread ^ (spread >> 16)) as usize & mask;
        while slots[index] != 0 {
            index = (index + 1) & mask;
        }
        slots[index] = reference;
    }
    crate::klass::encode_list(&slots)
}
