//! `--reflection=declared`: keeps what the jars declare for GraalVM's native-image.

use anyhow::Result;

use super::lookups::{Members, Rule};
use crate::analysis::{Analysis, Cause};
use crate::classpath::native_image::{self, Declaration};
use crate::model::Flags;
use crate::problem::problem;

const CAUSE: Cause = Cause::Root("native-image metadata");

pub(in crate::analysis) fn keep_declared(analysis: &mut Analysis) -> Result<()> {
    for (_, entry) in analysis.program.classpath.entries() {
        for name in entry.names().into_iter().filter(|name| native_image::is_metadata(name)) {
            let declarations = native_image::parse(&entry.read(name)?.unwrap_or_default()).map_err(|error| {
                let cause = format!("`{name}` in `{}` is not valid JSON: {error}", entry.path().display());
                problem(cause, "correct it, or build without --reflection=declared")
            })?;
            declarations.into_iter().for_each(|declaration| keep_type(analysis, declaration));
        }
    }
    Ok(())
}

/// Metadata often names optional classes, so one that is absent is passed over.
fn keep_type(analysis: &mut Analysis, declared: Declaration) {
    let program = analysis.program;
    let Ok(class) = program.load(&declared.class) else { return };
    analysis.initialize(class, CAUSE);
    analysis.describe(class, CAUSE);
    analysis.reflection.named.insert(class);
    let whole = [
        (declared.all_methods, Members::Methods),
        (declared.all_constructors, Members::Constructors),
        (declared.all_fields, Members::Fields),
    ];
    let whole = whole.into_iter().filter(|&(is_declared, _)| is_declared).map(|(_, members)| (members, None));
    for (members, name) in whole.chain(declared.members.into_iter().map(|name| (Members::Any, Some(name)))) {
        Rule { members, name, cause: CAUSE }.apply_to_hierarchy(analysis, class);
    }
    if declared.is_allocated_unsafely && !program.class(class).flags.contains(Flags::ABSTRACT) {
        analysis.instantiate(class, CAUSE);
    }
}
