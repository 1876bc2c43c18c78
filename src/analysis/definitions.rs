//! Finds where the application would define a class at run time, which fails, so that the build can warn of it.

use anyhow::Result;

use super::{Analysis, Call, Feature};

pub(super) struct Definitions;

impl Feature for Definitions {
    fn watches(&self, class: &str, method: &str) -> bool {
        match class {
            "java/lang/ClassLoader" | "java/security/SecureClassLoader" => method == "defineClass",
            "java/lang/invoke/MethodHandles$Lookup" => method.starts_with("define"),
            _ => false,
        }
    }

    fn on_call(&mut self, analysis: &mut Analysis, call: &Call) -> Result<()> {
        let program = analysis.program;
        let [caller, callee] = [call.caller, call.callee].map(|method| program.method(method));
        if self.watches(program.class(callee.holder).name, callee.name) && !program.class(caller.holder).is_platform() {
            analysis.world.class_definers.insert(call.caller);
        }
        Ok(())
    }
}
