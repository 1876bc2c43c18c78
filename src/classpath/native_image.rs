//! Reads the metadata files in which jars tell GraalVM's native-image what they reflect on.
//!
//! An entry's condition is taken to hold, and a method's name stands for all its overloads: both only keep more.
//! Resources and proxies need no declaring here, so the files for those are not read.

use serde_json::Value;

const FOLDER: &str = "META-INF/native-image/";
const FILES: [&str; 4] =
    ["reachability-metadata.json", "reflect-config.json", "jni-config.json", "serialization-config.json"];
/// The lists of types in a file that is not itself one.
const LISTS: [&str; 5] = ["reflection", "jni", "serialization", "types", "lambdaCapturingTypes"];

/// What a file says about one class.
pub struct Declaration {
    /// An internal name. An array stands for its elements.
    pub class: String,
    pub all_methods: bool,
    pub all_constructors: bool,
    pub all_fields: bool,
    /// The names of methods and fields.
    pub members: Vec<String>,
    pub is_allocated_unsafely: bool,
}

pub fn is_metadata(path: &str) -> bool {
    path.starts_with(FOLDER) && path.rsplit('/').next().is_some_and(|file| FILES.contains(&file))
}

pub fn parse(bytes: &[u8]) -> serde_json::Result<Vec<Declaration>> {
    let json: Value = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
    let lists = LISTS.iter().map(|&key| &json[key]).chain([&json]);
    Ok(lists.filter_map(Value::as_array).flatten().filter_map(declaration).collect())
}

fn declaration(entry: &Value) -> Option<Declaration> {
    let name = entry["type"].as_str().or(entry["name"].as_str())?;
    let has_all = |kind| ["Declared", "Public"].iter().any(|scope| entry[format!("all{scope}{kind}")] == true);
    let members = ["methods", "fields"].into_iter().filter_map(|key| entry[key].as_array()).flatten();
    Some(Declaration {
        class: name.trim_end_matches("[]").replace('.', "/"),
        all_methods: has_all("Methods"),
        all_constructors: has_all("Constructors"),
        all_fields: has_all("Fields"),
        members: members.filter_map(|member| member["name"].as_str()).map(str::to_owned).collect(),
        is_allocated_unsafely: entry["unsafeAllocated"] == true,
    })
}
