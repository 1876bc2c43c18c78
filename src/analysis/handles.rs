//! What method handles need beyond the look-ups that reflection follows.
//!
//! The JDK finds a variable handle's operations by name, among the static methods of the handle's class. Compiled
//! accesses call them directly, so they are kept for look-up only where the program asks about them.

use anyhow::Result;

use super::{Analysis, Cause, Feature};
use crate::model::ClassId;

const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";

#[derive(Default)]
pub(super) struct Handles {
    /// The kept classes that may declare operations.
    implementations: Vec<ClassId>,
}

impl Feature for Handles {
    fn on_class(&mut self, analysis: &mut Analysis, class: ClassId) -> Result<()> {
        if analysis.program.class(class).name.starts_with(VAR_HANDLE) {
            self.implementations.push(class);
        }
        Ok(())
    }

    fn on_quiet(&mut self, analysis: &mut Analysis) -> Result<()> {
        if !analysis.reaches("java/lang/invoke/VarForm", "resolveMemberName") {
            return Ok(());
        }
        let (program, cause) = (analysis.program, Cause::Root("the access modes of variable handles"));
        let are_called = analysis.reaches(VAR_HANDLE, "getMethodHandleUncached");
        for &class in &self.implementations {
            analysis.describe(class, cause);
            for method in program.class(class).methods.iter().map(|&method| program.method(method)) {
                if are_called && method.is_static() && method.descriptor.starts_with("(Ljava/lang/invoke/VarHandle;") {
                    analysis.make_callable(method.id, cause);
                }
            }
        }
        Ok(())
    }
}
