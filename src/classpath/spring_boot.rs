//! Spring Boot's executable jars and wars, whose class path lies inside them.
//!
//! Their `Main-Class` is a launcher that would load `Start-Class` from nested jars, with a class loader of its own. An
//! executable needs neither: the nested jars join the class path, in the order in which the launcher would search them.

use anyhow::{Context, Result};

use super::Manifest;
use super::jar::Jar;

/// The application's own main class, if the manifest is that of such a jar.
pub fn start_class(manifest: &Manifest) -> Option<&str> {
    let is_launched = manifest.main.get("Main-Class")?.trim().starts_with("org.springframework.boot.loader.");
    manifest.main.get("Start-Class").filter(|_| is_launched)
}

/// Takes the class path out of such a jar: each part with its name there.
pub fn take_nested(jar: &mut Jar) -> Result<Vec<(String, Jar)>> {
    let Some(manifest) = jar.manifest.clone().filter(|manifest| start_class(manifest).is_some()) else {
        return Ok(Vec::new());
    };
    let setting = |name, default| manifest.main.get(name).unwrap_or(default).trim();
    let (classes, libraries) =
        (setting("Spring-Boot-Classes", "BOOT-INF/classes/"), setting("Spring-Boot-Lib", "BOOT-INF/lib/"));
    let mut nested = vec![(format!("{}.jar", classes.trim_end_matches('/')), jar.split_off(classes))];
    // A war keeps what a servlet container would provide in a folder of its own.
    for folder in [libraries.to_owned(), format!("{}-provided/", libraries.trim_end_matches('/'))] {
        let holder = jar.split_off(&folder);
        for name in holder.names().filter(|name| name.ends_with(".jar")) {
            let library = Jar::open(holder.read(name)?.unwrap_or_default());
            nested.push((format!("{folder}{name}"), library.with_context(|| format!("in `{folder}{name}`"))?));
        }
    }
    Ok(nested)
}
