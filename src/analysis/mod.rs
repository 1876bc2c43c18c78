//! Finds what the program can reach: rapid type analysis over folded IR, run to a joint fixed point with the snapshot.
//!
//! Everything only grows. A method's graph is built once, against the snapshot as it stands, and since a commit is never
//! undone, what was folded stays true. What the platform finds by name or by reflection is added by [`Feature`]s.

mod definitions;
mod diagnosis;
mod entry;
mod feature;
mod folding;
mod handles;
mod jni;
mod library;
mod locality;
mod management;
mod proxies;
mod reach;
mod reflection;
mod scan;
mod serialization;
mod why;
mod world;

use anyhow::Result;

pub use feature::{Call, Feature};
pub use reach::{Analysis, Cause};
pub use why::Reasons;
pub use world::*;

use crate::model::{Helper, Program};
use crate::snapshot::Snapshot;

pub struct Request<'a> {
    /// The binary name of the class with `main`.
    pub main_class: &'a str,
    /// Classes to keep whole: binary names, or prefixes that end in `*`.
    pub keep: &'a [String],
    /// Whether look-ups with computed operands keep nothing beyond what the jars' metadata declares.
    pub declared_reflection_only: bool,
    /// Whether every source line of the application leaves a mark in its graphs, for debuggers to stop at.
    pub marks_lines: bool,
    /// Whether the runtime has the native with this key.
    pub has_native: &'a dyn Fn(&str) -> bool,
    /// Told the number of reachable methods as it grows.
    pub progress: &'a dyn Fn(usize),
}

pub fn analyze<'a, 'p>(
    program: &'p Program,
    snapshot: &'a mut Snapshot<'p>,
    request: &'a Request,
) -> Result<(World, Reasons)> {
    entry::define_main(program, request.main_class)?;
    let mut analysis = Analysis::new(program, snapshot, request);
    let mut features: Vec<Box<dyn Feature>> = vec![
        Box::<library::Library>::default(),
        Box::<jni::Jni>::default(),
        Box::<management::Management>::default(),
        Box::new(definitions::Definitions),
        Box::<handles::Handles>::default(),
        Box::<proxies::Proxies>::default(),
        Box::<serialization::Serialization>::default(),
        Box::new(reflection::Reflection::new(program)),
    ];

    let runtime = Cause::Root("the runtime");
    for &helper in Helper::ALL {
        analysis.entry_point(program.helper(helper), runtime);
    }
    analysis.instantiate(program.array_of(program.known.object), runtime);
    analysis.open_field(program.platform_field("java/lang/ref/Reference", "referent"), runtime);
    analysis.read_field(program.platform_field("java/lang/ref/Reference", "queue"), runtime);
    diagnosis::keep_inspected_fields(&mut analysis);
    request.keep.iter().try_for_each(|pattern| reflection::keep(&mut analysis, pattern))?;
    if request.declared_reflection_only {
        reflection::keep_declared(&mut analysis)?;
    }

    analysis.run(&mut features)?;
    program.check()?;
    Ok(analysis.finish(&mut features))
}
