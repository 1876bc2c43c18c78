//! JNI. Native code can name any class and member, so loading a library counts as a computed look-up of each kind.

use anyhow::Result;
use javaot_abi::image::table;

use super::{Analysis, Blob, Call, Cause, Feature, Target};
use crate::model::MethodId;

const FUNCTIONS: &str = "javaot/jni/Functions";

/// Packages whose exceptions native code may throw although no Java code names them.
const EXCEPTION_PACKAGES: [&str; 2] = ["java/lang", "java/io"];

#[derive(Default)]
pub(super) struct Jni {
    entry: Option<MethodId>,
    has_library: bool,
}

fn is_library_load(class: &str, method: &str) -> bool {
    matches!((class, method), ("java/lang/System" | "java/lang/Runtime", "load" | "loadLibrary"))
}

impl Feature for Jni {
    fn watches(&self, class: &str, method: &str) -> bool {
        is_library_load(class, method)
    }

    fn on_call(&mut self, analysis: &mut Analysis, call: &Call) -> Result<()> {
        let program = analysis.program;
        let [caller, callee] = [call.caller, call.callee].map(|method| program.method(method));
        let loads = is_library_load(program.class(callee.holder).name, callee.name);
        if !loads || program.class(caller.holder).is_platform() || std::mem::replace(&mut self.has_library, true) {
            return Ok(());
        }
        let base = program.classpath.module_of_package("java/lang").into_iter();
        let is_exception = |name: &&str| {
            let (package, _) = name.rsplit_once('/').unwrap_or_default();
            EXCEPTION_PACKAGES.contains(&package) && (name.ends_with("Exception") || name.ends_with("Error"))
        };
        let exceptions = base.flat_map(|module| program.classpath.jdk_classes(module)).filter(is_exception);
        analysis.open_to_any_look_up(
            exceptions.map(|name| program.platform_class(name)).collect(),
            Cause::LookUp(call.caller),
        );
        Ok(())
    }

    fn on_method(&mut self, analysis: &mut Analysis, method: MethodId) -> Result<()> {
        let program = analysis.program;
        if self.entry.is_none() && program.class(program.method(method).holder).name == FUNCTIONS {
            let entry = *self.entry.insert(program.platform_method(FUNCTIONS, "enter", "()V"));
            analysis.entry_point(entry, Cause::Code(method));
        }
        Ok(())
    }

    fn finish(&mut self, analysis: &mut Analysis) {
        if let Some(entry) = self.entry {
            let mut blob = Blob::default();
            blob.push_target(Target::Code(entry));
            analysis.world.tables.insert(table::JNI_ENTRY, blob);
        }
    }
}
