//! The checks that linking makes on application classes: access (JVMS 5.4.4) and lawful supertypes (5.3.5).
//! The platform's own classes are trusted.

use super::classfile::ClassFile;
use super::{Class, ClassId, Flags, LinkError, Program};

fn illegal_access(message: String) -> LinkError {
    LinkError::new("java/lang/IllegalAccessError", message)
}

impl Program {
    /// Whether two classes are in one run-time package.
    pub(super) fn same_package(&self, one: &Class, other: &Class) -> bool {
        one.package() == other.package() && one.is_platform() == other.is_platform()
    }

    /// The host of the class's nest (JVMS 5.4.4), which is the class itself unless another acknowledges it.
    pub fn nest_host(&self, class: ClassId) -> ClassId {
        self.nest_hosts.get_or(class, || self.find_nest_host(class))
    }

    fn find_nest_host(&self, class: ClassId) -> ClassId {
        let member = self.class(class);
        if let Some(host) = member.host {
            return self.nest_host(host);
        }
        let claimed =
            member.file.and_then(|file| file.class_name(file.attribute_index(&file.attributes, "NestHost")?).ok());
        let acknowledges = |&host: &ClassId| {
            let host = self.class(host);
            let members = host.file.and_then(|file| file.attribute_classes(&file.attributes, "NestMembers"));
            self.same_package(host, member) && members.is_some_and(|members| members.contains(&member.name))
        };
        claimed.and_then(|name| self.load(name).ok()).filter(acknowledges).unwrap_or(class)
    }

    /// Fails for a class that does not verify, or that cannot initialise without the JDK's graphics libraries, which
    /// executables lack. Failing before any of its code runs keeps tens of thousands of methods out of a tool that has
    /// an optional window.
    pub fn check_supported(&self, class: ClassId) -> Result<(), LinkError> {
        const NEED_GRAPHICS: [&str; 3] = ["java/awt/Component", "java/awt/Toolkit", "javax/swing/UIManager"];
        self.check_verified(class)?;
        if self.superclasses(class).any(|class| NEED_GRAPHICS.contains(&self.class(class).name)) {
            let message = format!("{} needs AWT, which a native executable lacks", self.class(class).binary_name());
            return Err(LinkError::new("java/lang/UnsatisfiedLinkError", message));
        }
        Ok(())
    }

    pub(super) fn check_class_access(&self, from: ClassId, class: ClassId) -> Result<(), LinkError> {
        let element =
            std::iter::successors(Some(class), |&class| self.class(class).component()).last().unwrap_or(class);
        let (from, element) = (self.class(from), self.class(element));
        if from.is_platform() || element.flags.contains(Flags::PUBLIC) || self.same_package(from, element) {
            return Ok(());
        }
        Err(illegal_access(format!(
            "failed to access class {} from class {}",
            element.binary_name(),
            from.binary_name()
        )))
    }

    /// `member` describes the field or method for the message.
    pub(super) fn check_member_access(
        &self,
        from: ClassId,
        holder: ClassId,
        flags: Flags,
        member: impl FnOnce() -> String,
    ) -> Result<(), LinkError> {
        let accessor = self.class(from);
        let (allowed, access) = if accessor.is_platform() || flags.contains(Flags::PUBLIC) || from == holder {
            (true, "")
        } else if flags.contains(Flags::PRIVATE) {
            (self.nest_host(from) == self.nest_host(holder), "private ")
        } else if flags.contains(Flags::PROTECTED) {
            (self.is_subtype(from, holder) || self.same_package(accessor, self.class(holder)), "protected ")
        } else {
            (self.same_package(accessor, self.class(holder)), "")
        };
        if allowed {
            return Ok(());
        }
        Err(illegal_access(format!("class {} tried to access {access}{}", accessor.binary_name(), member())))
    }

    pub(super) fn check_supertypes(
        &self,
        file: &ClassFile,
        superclass: ClassId,
        interfaces: &[ClassId],
    ) -> Result<(), LinkError> {
        let name = file.name.replace('/', ".");
        let package = file.name.rsplit_once('/').map_or("", |(package, _)| package);
        let supertypes = interfaces.iter().map(|&interface| (interface, true)).chain([(superclass, false)]);
        for (supertype, as_interface) in supertypes.map(|(id, as_interface)| (self.class(id), as_interface)) {
            let other = supertype.binary_name();
            let permitted =
                supertype.file.and_then(|file| file.attribute_classes(&file.attributes, "PermittedSubclasses"));
            let complaint = match (as_interface, supertype.is_interface()) {
                (true, false) => format!("can not implement {other}, because it is not an interface"),
                (false, true) => format!("has interface {other} as super class"),
                _ if supertype.flags.contains(Flags::FINAL) => format!("cannot inherit from final class {other}"),
                _ if permitted.is_some_and(|permitted| !permitted.contains(&file.name)) => {
                    format!("cannot inherit from sealed {} {other}", if as_interface { "interface" } else { "class" })
                }
                _ if !supertype.flags.contains(Flags::PUBLIC)
                    && (supertype.is_platform() || supertype.package() != package) =>
                {
                    let role = if as_interface { "superinterface" } else { "superclass" };
                    return Err(illegal_access(format!("class {name} cannot access its {role} {other}")));
                }
                _ => continue,
            };
            return Err(LinkError::incompatible(format!("class {name} {complaint}")));
        }
        Ok(())
    }
}
