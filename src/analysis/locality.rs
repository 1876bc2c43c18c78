//! Orders methods and objects so that what one part of the program uses lies together.
//!
//! The kernel maps an executable in runs of 64 KB, so a process pays for every run of which it touches a byte. The
//! analysis finds things breadth-first, which mixes all packages, while a run of the program uses few of them.

use cranelift_entity::SecondaryMap;

use super::{Analysis, Cause};
use crate::model::ObjectId;

impl Analysis<'_, '_> {
    /// Sorts by the names of classes. An object goes with the class whose code or statics first led to it.
    pub(super) fn gather_by_class(&mut self) {
        let (program, heap) = (self.program, self.snapshot.heap());
        let mut homes = SecondaryMap::<ObjectId, _>::with_default(program.known.object);
        // An object is found after the one that holds it.
        for &object in &self.world.objects {
            homes[object] = heap.mirrored_class(object).unwrap_or_else(|| match self.reasons.objects[&object] {
                Cause::Code(user) | Cause::LookUp(user) => program.method(user).holder,
                Cause::Object(holder, _) | Cause::Instance(holder) => homes[holder],
                Cause::Root(_) | Cause::Dispatch { .. } => program.known.object,
            });
        }
        let mut classes = Vec::from_iter(self.world.classes.iter().copied());
        classes.sort_by_key(|&class| program.class(class).name);
        let mut ranks = SecondaryMap::new();
        classes.into_iter().enumerate().for_each(|(rank, class)| ranks[class] = rank);
        self.world.objects.sort_by_cached_key(|&object| ranks[homes[object]]);
        self.world.methods.sort_by_cached_key(|&method, _| (ranks[program.method(method).holder], method));
    }
}
