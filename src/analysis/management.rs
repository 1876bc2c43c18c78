//! JMX. The MBean server finds a bean's interface by its name or annotation, and calls it by reflection.

use anyhow::Result;

use super::{Analysis, Cause, Feature};
use crate::model::class_data::classes_in_signature;
use crate::model::{Class, ClassId, Method, MethodId};

/// The classes that map values to open data. Each looks for a field `TYPE` in these classes of `java.lang`.
const SERVER_MAPPER: &str = "com/sun/jmx/mbeanserver/DefaultMXBeanMappingFactory";
const PLATFORM_MAPPER: &str = "sun/management/MappedMXBeanType";
const SIMPLE_TYPES: [&str; 10] =
    ["Void", "Boolean", "Character", "Byte", "Short", "Integer", "Long", "Float", "Double", "String"];

/// What the platform's beans map by its getters even where there is no server, as for a notification.
const PLATFORM_DATA: [&str; 7] = [
    "java/lang/StackTraceElement",
    "java/lang/management/LockInfo",
    "java/lang/management/MemoryNotificationInfo",
    "java/lang/management/MemoryUsage",
    "java/lang/management/MonitorInfo",
    "java/lang/management/ThreadInfo",
    "com/sun/management/VMOption",
];

#[derive(Default)]
pub(super) struct Management {
    /// The server's introspection, once it is reachable.
    introspector: Option<MethodId>,
    /// How many of the instantiated classes have been looked at.
    seen: usize,
    mapped: super::Set<ClassId>,
}

fn is_bean_interface(class: &Class) -> bool {
    let mut annotations = class.file.into_iter().flat_map(|file| file.annotations(&file.attributes));
    class.name.ends_with("MBean")
        || class.name.ends_with("MXBean")
        || annotations.any(|annotation| annotation.descriptor == "Ljavax/management/MXBean;")
}

/// The signature of what the method returns, which names the elements of a list or a map too.
fn generic_result(class: &Class, method: &Method) -> &'static str {
    let signature = class.file.and_then(|file| {
        let member = file.methods.iter().find(|it| (it.name, it.descriptor) == (method.name, method.descriptor))?;
        file.utf8(file.attribute_index(&member.attributes, "Signature")?).ok()
    });
    signature.unwrap_or(method.descriptor).rsplit(')').next().unwrap_or_default()
}

impl Management {
    /// Keeps the public methods, and those of the types that an MXBean turns into open data by calling their getters.
    fn keep_callable(&mut self, analysis: &mut Analysis, class: ClassId, cause: Cause) {
        if !self.mapped.insert(class) {
            return;
        }
        let program = analysis.program;
        analysis.initialize(class, cause);
        analysis.describe(class, cause);
        let class = program.class(class);
        class
            .interfaces
            .iter()
            .filter(|_| class.is_interface())
            .for_each(|&parent| self.keep_callable(analysis, parent, cause));
        for method in class.methods.iter().map(|&method| program.method(method)) {
            let is_getter =
                method.arguments.len() == 1 && (method.name.starts_with("get") || method.name.starts_with("is"));
            if class.is_interface() && method.is_abstract() || is_getter || method.name == "from" {
                analysis.make_callable(method.id, cause);
                let results = classes_in_signature(generic_result(class, method));
                for data in results.filter_map(|name| program.load(name).ok()).map(|class| program.class(class)) {
                    if !data.is_platform() || data.name.contains("/management/") || PLATFORM_DATA.contains(&data.name) {
                        self.keep_callable(analysis, data.id, cause);
                    }
                }
            }
        }
    }
}

impl Feature for Management {
    fn on_method(&mut self, analysis: &mut Analysis, method: MethodId) -> Result<()> {
        let (program, cause) = (analysis.program, Cause::LookUp(method));
        let holder = program.class(program.method(method).holder);
        if holder.name == "com/sun/jmx/mbeanserver/MBeanAnalyzer" {
            self.introspector.get_or_insert(method);
        } else if [SERVER_MAPPER, PLATFORM_MAPPER].contains(&holder.name) && self.mapped.insert(holder.id) {
            for class in SIMPLE_TYPES.map(|name| program.platform_class(&format!("java/lang/{name}"))) {
                analysis.describe(class, cause);
                program
                    .declared_field(class, "TYPE")
                    .into_iter()
                    .for_each(|field| analysis.make_accessible(field, cause));
            }
            for name in PLATFORM_DATA.iter().filter(|_| holder.name == PLATFORM_MAPPER) {
                self.keep_callable(analysis, program.platform_class(name), cause);
            }
        }
        Ok(())
    }

    fn on_quiet(&mut self, analysis: &mut Analysis) -> Result<()> {
        let (program, Some(introspector)) = (analysis.program, self.introspector) else { return Ok(()) };
        let cause = Cause::LookUp(introspector);
        while let Some(&class) = analysis.world.instantiated.get_index(self.seen) {
            self.seen += 1;
            // The descriptions of a bean look for the methods that their subclasses override.
            let is_info = |class| {
                ["javax/management/MBeanInfo", "javax/management/MBeanFeatureInfo"].contains(&program.class(class).name)
            };
            if program.superclasses(class).any(is_info) {
                analysis.describe(class, cause);
            }
            for &interface in
                program.class(class).all_interfaces.iter().filter(|&&it| is_bean_interface(program.class(it)))
            {
                analysis.describe(class, cause);
                self.keep_callable(analysis, interface, cause);
            }
        }
        Ok(())
    }
}
