//! Resolution of fields and methods (JVMS 5.4.3), and selection of the method that a call reaches (5.4.6).

use super::classfile::{MemberRef, malformed};
use super::{ClassId, FieldId, Flags, LinkError, Method, MethodId, Program, Signature, source_name};

/// `'void a.B.run(int)'`, as HotSpot names a method in its errors.
pub(super) fn quoted_method(class: &str, name: &str, descriptor: &str) -> String {
    let Some(signature) = Signature::parse(descriptor) else { return format!("'{class}.{name}{descriptor}'") };
    let parameters: Vec<_> = signature.parameters.into_iter().map(source_name).collect();
    let class = if class.is_empty() { String::new() } else { class.replace('/', ".") + "." };
    format!("'{} {class}{name}({})'", source_name(signature.result), parameters.join(", "))
}

impl Program {
    pub(super) fn resolve_class(&self, from: ClassId, name: &str) -> Result<ClassId, LinkError> {
        let class = self.load(name)?;
        self.check_class_access(from, class)?;
        Ok(class)
    }

    pub fn find_field(&self, class: ClassId, name: &str, descriptor: &str) -> Option<FieldId> {
        let class = self.class(class);
        let matches = |&field: &FieldId| (self.field(field).name, self.field(field).descriptor) == (name, descriptor);
        class.fields.iter().copied().find(matches).or_else(|| {
            class
                .interfaces
                .iter()
                .chain(&class.superclass)
                .find_map(|&parent| self.find_field(parent, name, descriptor))
        })
    }

    pub(super) fn resolve_field(
        &self,
        from: ClassId,
        reference: MemberRef,
        is_static: bool,
    ) -> Result<FieldId, LinkError> {
        let class = self.resolve_class(from, reference.class)?;
        let class_name = || self.class(class).binary_name();
        let field = self.find_field(class, reference.name, reference.descriptor).ok_or_else(|| {
            let field = format!("{} {}", source_name(reference.descriptor), reference.name);
            LinkError::new(
                "java/lang/NoSuchFieldError",
                format!("Class {} does not have member field '{field}'", class_name()),
            )
        })?;
        let field = self.field(field);
        let describe = || format!("field {}.{}", class_name(), field.name);
        self.check_member_access(from, field.holder, field.flags, describe)?;
        if field.is_static() != is_static {
            let expected = if is_static { "static" } else { "non-static" };
            return Err(LinkError::incompatible(format!("Expected {expected} {}", describe())));
        }
        Ok(field.id)
    }

    /// The superinterface methods that no other one overrides.
    fn maximally_specific(&self, class: ClassId, name: &str, descriptor: &str) -> Vec<&Method> {
        let declared =
            self.class(class).all_interfaces.iter().filter_map(|&id| self.declared_method(id, name, descriptor));
        let candidates: Vec<_> = declared
            .map(|id| self.method(id))
            .filter(|method| !method.flags.intersects(Flags::PRIVATE | Flags::STATIC))
            .collect();
        let is_overridden = |method: &Method| {
            candidates.iter().any(|other| other.id != method.id && self.is_subtype(other.holder, method.holder))
        };
        candidates.iter().copied().filter(|method| !is_overridden(method)).collect()
    }

    pub fn find_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let is_interface = self.class(class).is_interface();
        let is_inherited = |&method: &MethodId| {
            let method = self.method(method);
            method.holder == class
                || !method.is_constructor() && (!is_interface || method.flags.contains(Flags::PUBLIC))
        };
        let mut declared = self.superclasses(class).filter_map(|class| self.declared_method(class, name, descriptor));
        declared.find(is_inherited).or_else(|| {
            let candidates = self.maximally_specific(class, name, descriptor);
            candidates.iter().min_by_key(|method| method.is_abstract()).map(|method| method.id)
        })
    }

    /// Gives the class that the reference names, and the method.
    pub(super) fn resolve_method(&self, from: ClassId, reference: MemberRef) -> Result<(ClassId, MethodId), LinkError> {
        let MemberRef { name, descriptor, .. } = reference;
        if Signature::parse(descriptor).is_none() {
            return Err(malformed(format_args!("method {name} has an illegal descriptor")));
        }
        let class = self.class(self.resolve_class(from, reference.class)?);
        // A patch is a class even where its target is an interface.
        if class.is_interface() != reference.is_interface && !self.class(from).is_platform() {
            let (found, expected) = if class.is_interface() { ("interface", "class") } else { ("class", "interface") };
            return Err(LinkError::incompatible(format!(
                "Found {found} {}, but {expected} was expected",
                class.binary_name()
            )));
        }
        let quoted = || quoted_method(class.name, name, descriptor);
        let method = self.find_method(class.id, name, descriptor);
        let method = self.method(method.ok_or_else(|| LinkError::new("java/lang/NoSuchMethodError", quoted()))?);
        if !(class.is_array() && name == "clone") {
            self.check_member_access(from, method.holder, method.flags, || format!("method {}", quoted()))?;
        }
        Ok((class.id, method.id))
    }

    /// JVMS 5.4.5, for two methods of the same name and descriptor.
    fn overrides(&self, method: &Method, overridden: &Method) -> bool {
        if method.flags.intersects(Flags::PRIVATE | Flags::STATIC) {
            return false;
        }
        let holder = self.class(method.holder);
        overridden.flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
            || self.same_package(holder, self.class(overridden.holder))
            || self.superclasses(method.holder).skip(1).take_while(|&class| class != overridden.holder).any(|class| {
                let between = self.declared_method(class, method.name, method.descriptor).map(|id| self.method(id));
                between.is_some_and(|between| self.overrides(between, overridden) && self.overrides(method, between))
            })
    }

    /// The method that a virtual or interface call reaches on an instance of `receiver`. Where the JVM would throw, it
    /// is a synthetic method that does.
    pub fn select(&self, receiver: ClassId, resolved: MethodId) -> MethodId {
        self.selections.get_or((receiver, resolved), || {
            let method = self.method(resolved);
            if self.is_var_handle_access(method) {
                return self.var_handle_adapter(receiver, method);
            }
            self.try_select(receiver, method).unwrap_or_else(|error| self.failing_method(receiver, method, &error))
        })
    }

    fn try_select(&self, receiver: ClassId, resolved: &Method) -> Result<MethodId, LinkError> {
        if resolved.flags.contains(Flags::PRIVATE) {
            return Ok(resolved.id);
        }
        let declared = self
            .superclasses(receiver)
            .filter_map(|class| self.declared_method(class, resolved.name, resolved.descriptor));
        let receiver_name = || self.class(receiver).binary_name();
        let selected = match declared.map(|id| self.method(id)).find(|method| self.overrides(method, resolved)) {
            Some(method) if self.class(resolved.holder).is_interface() && !method.flags.contains(Flags::PUBLIC) => {
                let quoted = quoted_method(self.class(receiver).name, method.name, method.descriptor);
                return Err(LinkError::new("java/lang/IllegalAccessError", quoted));
            }
            Some(method) => Some(method),
            None => self.default_method(receiver, resolved)?,
        };
        selected.filter(|method| !method.is_abstract()).map(|method| method.id).ok_or_else(|| {
            let holder = self.class(resolved.holder);
            let message = format!(
                "Receiver class {} does not define or inherit an implementation of the resolved method '{}{} of {} {}.",
                receiver_name(),
                if resolved.is_abstract() { "abstract " } else { "" },
                &quoted_method("", resolved.name, resolved.descriptor)[1..],
                if holder.is_interface() { "interface" } else { "abstract class" },
                holder.binary_name(),
            );
            LinkError::new("java/lang/AbstractMethodError", message)
        })
    }

    /// The one default method that the class inherits under this method's name, if it inherits any.
    pub(super) fn default_method(&self, class: ClassId, like: &Method) -> Result<Option<&Method>, LinkError> {
        let mut defaults = self.maximally_specific(class, like.name, like.descriptor);
        defaults.retain(|method| !method.is_abstract());
        if defaults.len() > 1 {
            let names: Vec<_> =
                defaults.iter().map(|method| format!("{}.{}", self.class(method.holder).name, method.name)).collect();
            return Err(LinkError::incompatible(format!("Conflicting default methods: {}", names.join(" "))));
        }
        Ok(defaults.pop())
    }
}
