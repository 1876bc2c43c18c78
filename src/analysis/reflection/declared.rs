//! `--reflection=declared`: what the jars declare in the metadata files of GraalVM's native-image.
//!
//! An entry's condition is taken to hold, and a method's name stands for all its overloads: both only keep more.
//! Resources and proxies need no declaring here, so the files for those are not read.

use anyhow::Result;
use serde_json::Value;

use super::lookups::{Members, Rule};
use crate::analysis::{Analysis, Cause};
use crate::model::Flags;
use crate::problem::problem;

const FOLDER: &str = "META-INF/native-image/";
const FILES: [&str; 4] =
    ["reachability-metadata.json", "reflect-config.json", "jni-config.json", "serialization-config.json"];
/// The lists of types in a file that is not itself one.
const LISTS: [&str; 5] = ["reflection", "jni", "serialization", "types", "lambdaCapturingTypes"];
const CAUSE: Cause = Cause::Root("native-image metadata");

pub(in crate::analysis) fn keep_declared(analysis: &mut Analysis) -> Result<()> {
    for (_, entry) in analysis.program.classpath.entries() {
        let is_metadata =
            |name: &&str| name.starts_with(FOLDER) && name.rsplit('/').next().is_some_and(|file| FILES.contains(&file));
        for name in entry.names().into_iter().filter(is_metadata) {
            let bytes = entry.read(name)?.unwrap_or_default();
            let json: Value = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
                .map_err(|error| {
                    let cause = format!("`{name}` in `{}` is not valid JSON: {error}", entry.path().display());
                    problem(cause, "correct it, or build without --reflection=declared")
                })?;
            let lists = LISTS.iter().map(|&key| &json[key]).chain([&json]);
            lists.filter_map(Value::as_array).flatten().for_each(|declaration| keep_type(analysis, declaration));
        }
    }
    Ok(())
}

/// Metadata often names optional classes, so one that is absent is passed over.
fn keep_type(analysis: &mut Analysis, declaration: &Value) {
    let program = analysis.program;
    let name = declaration["type"].as_str().or(declaration["name"].as_str()).unwrap_or_default();
    let Ok(class) = program.load(&name.trim_end_matches("[]").replace('.', "/")) else { return };
    analysis.initialize(class, CAUSE);
    analysis.describe(class, CAUSE);
    analysis.reflection.named.insert(class);
    let mut keep = |members, name: Option<&str>| {
        Rule { members, name: name.map(str::to_owned), cause: CAUSE }.apply_to_hierarchy(analysis, class);
    };
    for (kind, members) in
        [("Methods", Members::Methods), ("Constructors", Members::Constructors), ("Fields", Members::Fields)]
    {
        if ["Declared", "Public"].iter().any(|scope| declaration[format!("all{scope}{kind}")] == true) {
            keep(members, None);
        }
    }
    let members = ["methods", "fields"].into_iter().filter_map(|key| declaration[key].as_array()).flatten();
    members.filter_map(|member| member["name"].as_str()).for_each(|name| keep(Members::Any, Some(name)));
    if declaration["unsafeAllocated"] == true && !program.class(class).flags.contains(Flags::ABSTRACT) {
        analysis.instantiate(class, CAUSE);
    }
}
