//! The closed world: the analysis's result, which later stages only read.
//!
//! Every collection is in a deterministic order. The optimiser may use nothing that is not here: whatever it inlines
//! or folds was already found through the graphs below.

use cranelift_entity::EntitySet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::ir::{Graph, Measured, Probing};
use crate::model::{ClassId, FieldId, MethodId, ObjectId};

pub type Map<K, V> = IndexMap<K, V, FxBuildHasher>;
pub type Set<K> = IndexSet<K, FxBuildHasher>;

/// Something whose 32-bit place is known only after layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Target {
    /// The address of the class's Klass.
    Klass(ClassId),
    /// The address of the method's code.
    Code(MethodId),
    /// The object as a compressed reference.
    Object(ObjectId),
    /// For a key of [`World::call_targets`]: the offset of its entry from the Klass, or from the start of the
    /// interface row if its holder is an interface.
    DispatchOffset(MethodId),
}

/// Read-only data for the shim. It is placed at a multiple of 8.
#[derive(Clone, Default)]
pub struct Blob {
    pub bytes: Vec<u8>,
    /// Offsets of little-endian 32-bit words to fill in.
    pub relocations: Vec<(u32, Target)>,
}

impl Blob {
    pub fn push_word(&mut self, word: u32) {
        self.bytes.extend(word.to_le_bytes());
    }

    pub fn push_target(&mut self, target: Target) {
        self.relocations.push((self.bytes.len() as u32, target));
        self.push_word(0);
    }
}

#[derive(Default)]
pub struct World {
    /// The folded graph of every reachable method.
    pub methods: Map<MethodId, Graph>,
    /// Methods that the runtime, the code generator or a table may call, with any arguments. They need code even if
    /// every call in a graph is inlined.
    pub entry_points: Set<MethodId>,
    /// Methods that only reflection keeps, which are compiled the quick way.
    pub cold_methods: EntitySet<MethodId>,
    /// Classes that need a Klass, and have a mirror in `objects`. Closed over supertypes and components.
    pub classes: Set<ClassId>,
    /// Classes that may have instances. The runtime may make further array classes.
    pub instantiated: Set<ClassId>,
    /// For each method that is called virtually or through an interface, the methods that such a call may reach. An
    /// instantiated subtype of its holder reaches the one that `Program::select` gives.
    pub call_targets: Map<MethodId, Set<MethodId>>,
    /// Classes and interfaces of which the runtime may make subtypes that the analysis has not seen.
    pub open_classes: EntitySet<ClassId>,
    /// Each class in `classes` that initialises at run time, with the static method that does the work, if any code
    /// can ask for it.
    pub deferred: Map<ClassId, Option<MethodId>>,
    /// The snapshot objects in the image. A reference field that is not in `read_fields` keeps none.
    pub objects: Set<ObjectId>,
    pub read_fields: EntitySet<FieldId>,
    /// Fields that reachable code stores to.
    pub written_fields: EntitySet<FieldId>,
    /// Fields that `Unsafe`, a handle or reflection may reach. They count as read and written, and get no facts.
    pub open_fields: EntitySet<FieldId>,
    /// For the shim's `Callable.call`, a callable in the snapshot and whether the call dispatches: a static method with
    /// the same arguments that names its target, and so can be inlined.
    pub bound_calls: Map<(MethodId, ObjectId, bool), MethodId>,
    /// The application's methods that would define a class at run time.
    pub class_definers: Set<MethodId>,
    /// What each Klass's `metadata` points to.
    pub class_metadata: Map<ClassId, Blob>,
    /// The image header's tables, by index.
    pub tables: Map<usize, Blob>,
    /// The profile, if the build has one. The graphs then have its weights.
    pub measured: Option<Measured>,
    /// Present if the optimiser is to leave probes.
    pub probing: Option<Probing>,
}

impl World {
    /// The methods whose code a blob points to.
    pub fn called_by_tables(&self) -> impl Iterator<Item = MethodId> {
        self.blob_targets().filter_map(|target| if let Target::Code(method) = target { Some(method) } else { None })
    }

    /// The methods whose dispatch offset a blob holds.
    pub fn dispatched_by_tables(&self) -> impl Iterator<Item = MethodId> {
        self.blob_targets()
            .filter_map(|target| if let Target::DispatchOffset(method) = target { Some(method) } else { None })
    }

    fn blob_targets(&self) -> impl Iterator<Item = Target> {
        let blobs = self.class_metadata.values().chain(self.tables.values());
        blobs.flat_map(|blob| &blob.relocations).map(|&(_, target)| target)
    }
}
