//! Which classes an object of a given type can have, and so where a virtual call can go.
//!
//! Every question of the form "has it no other subclass?" is answered here.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::facts::{Fact, Type};
use crate::analysis::World;
use crate::model::footprint::note;
use crate::model::{BasicType, ClassId, Flags, MethodId, Program};

/// Beyond this many classes, nobody looks at each.
pub const FEW: usize = 48;

/// The class itself comes first.
pub fn supertypes(program: &Program, class: ClassId) -> impl Iterator<Item = ClassId> {
    program.superclasses(class).chain(program.class(class).all_interfaces.iter().copied())
}

pub struct Hierarchy<'a> {
    program: &'a Program,
    world: &'a World,
    /// The instantiated subtypes of each class and interface.
    instances: SecondaryMap<ClassId, Vec<ClassId>>,
    /// Types that may have instances of further classes, which are made at run time.
    open: EntitySet<ClassId>,
    /// Types with a proper subtype, even one without instances: there can be arrays of that.
    extended: EntitySet<ClassId>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(program: &'a Program, world: &'a World) -> Hierarchy<'a> {
        let supertypes = |class| supertypes(program, class);
        let mut instances = SecondaryMap::<ClassId, Vec<ClassId>>::new();
        for &class in &world.instantiated {
            supertypes(class).for_each(|supertype| instances[supertype].push(class));
        }
        let of_arrays = [program.known.object, program.known.cloneable, program.known.serializable];
        let mut open = EntitySet::new();
        open.extend(world.open_classes.iter().chain(of_arrays).flat_map(supertypes));
        let mut extended = open.clone();
        extended.extend(world.classes.iter().flat_map(|&class| supertypes(class).skip(1)));
        Hierarchy { program, world, instances, open, extended }
    }

    /// The classes of all instances of the type, if they are known.
    pub fn instances(&self, class: ClassId) -> Option<&[ClassId]> {
        note(class);
        (!self.open.contains(class) && !self.program.class(class).is_array()).then(|| &self.instances[class][..])
    }

    fn is_leaf(&self, class: ClassId) -> bool {
        self.program.class(class).component().map_or(!self.extended.contains(class), |element| self.is_leaf(element))
    }

    /// What is known of a reference that is null or certainly an instance of the type.
    pub fn checked(&self, class: ClassId) -> Fact {
        match self.instances(class) {
            Some([]) => Fact::Null,
            Some(&[only]) => Fact::Object(Type { class: only, is_exact: true, is_not_null: false }),
            Some(_) => Fact::subtype(class),
            None => Fact::Object(Type { class, is_exact: self.is_leaf(class), is_not_null: false }),
        }
    }

    /// What is known of a value from the type that a field, parameter or result declares.
    pub fn declared(&self, descriptor: &str) -> Fact {
        match BasicType::of(descriptor) {
            BasicType::Ref => {
                let class = self.named(descriptor).filter(|&class| !self.involves_interface(class));
                class.map_or(Fact::Unknown, |class| self.checked(class))
            }
            ty if matches!(ty.size(), 1 | 2) => Fact::Range(super::facts::Range::of_type(ty)),
            _ => Fact::Unknown,
        }
    }

    /// The loaded class that a descriptor names.
    pub fn named(&self, descriptor: &str) -> Option<ClassId> {
        let name = descriptor.strip_prefix('L').map_or(descriptor, |name| &name[..name.len() - 1]);
        (BasicType::of(descriptor) == BasicType::Ref).then(|| self.program.loaded(name))?
    }

    fn involves_interface(&self, class: ClassId) -> bool {
        let class = self.program.class(class);
        class.component().map_or(class.is_interface(), |element| self.involves_interface(element))
    }

    /// What is known of the elements of an array of references.
    pub fn element(&self, array: Fact) -> Fact {
        let component = array.object().and_then(|array| self.program.class(array.class).component());
        component.map_or(Fact::Unknown, |component| self.checked(component))
    }

    /// Whether an object, which is not null, is an instance of the class.
    pub fn is_instance(&self, object: Fact, class: ClassId) -> Option<bool> {
        let program = self.program;
        let object = object.not_null(program).object()?;
        let is_subtype = program.is_subtype(object.class, class);
        if is_subtype || object.is_exact {
            return Some(is_subtype);
        }
        if let Some(all) = self.instances(object.class).filter(|all| all.len() <= FEW) {
            let matching = all.iter().filter(|&&instance| program.is_subtype(instance, class)).count();
            return (matching == 0 || matching == all.len()).then_some(matching != 0);
        }
        let candidates = self.instances(class).filter(|all| all.len() <= FEW)?;
        (!candidates.iter().any(|&instance| program.is_subtype(instance, object.class))).then_some(false)
    }

    /// Where a call of the method goes on an instance of exactly this class, if that can happen.
    pub fn target(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        let is_known = self.program.is_subtype(class, self.program.method(method).holder)
            && self.world.instantiated.contains(&class)
            && self.world.call_targets.contains_key(&method);
        let target = is_known.then(|| self.program.select(class, method))?;
        note(target);
        self.world.methods.contains_key(&target).then_some(target)
    }

    /// The one method that a call can reach whatever the receiver, given that it is of the method's class.
    pub fn only_target(&self, method: MethodId) -> Option<MethodId> {
        note(method);
        let targets = self.world.call_targets.get(&method).filter(|targets| targets.len() == 1)?;
        targets.first().copied().filter(|_| !self.has_unseen_targets(method))
    }

    /// Whether a class that is made at run time may override the method.
    pub fn has_unseen_targets(&self, method: MethodId) -> bool {
        let declared = self.program.method(method);
        !declared.flags.contains(Flags::FINAL) && self.open.contains(declared.holder)
    }

    /// Every class that the receiver of a call can have, with the method that it selects, if they are few.
    pub fn receivers(&self, receiver: Fact, method: MethodId) -> Option<SmallVec<(ClassId, MethodId), 4>> {
        let receiver = receiver.not_null(self.program).object()?;
        if receiver.is_exact {
            return self.target(receiver.class, method).map(|target| [(receiver.class, target)].into_iter().collect());
        }
        let bounds = [receiver.class, self.program.method(method).holder];
        let classes = bounds.iter().filter_map(|&bound| self.instances(bound)).min_by_key(|classes| classes.len())?;
        let fitting =
            classes.iter().filter(|&&class| bounds.iter().all(|&bound| self.program.is_subtype(class, bound)));
        (classes.len() <= FEW).then(|| fitting.map(|&class| Some((class, self.target(class, method)?))).collect())?
    }
}
