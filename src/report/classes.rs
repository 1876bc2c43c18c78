//! The report's lists of classes: why each is in the executable, and why some initialise at run time.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::Text;
use super::sizes::package_name;
use crate::analysis::Reasons;
use crate::codegen::Inputs;
use crate::model::{Class, Program};
use crate::snapshot::Snapshot;

pub fn write_deferred(page: &mut String, inputs: Inputs, snapshot: &Snapshot) -> fmt::Result {
    let Inputs { program, world, .. } = inputs;
    page.push_str("<h2 id=deferred>Initialised at run time</h2>\n");
    page.push_str("<p>These classes' static initialisers could not run in the build, for the reason given.</p>\n");
    let classes = snapshot.deferred().filter(|class| world.classes.contains(class)).map(|class| program.class(class));
    write_by_package(page, program, classes.filter(|class| class.initializer.is_some()), |page, class| {
        let why = snapshot.why_deferred(class.id).unwrap_or_default();
        writeln!(page, "<li><a href=#{}>{}</a><pre>{}</pre>", class.id, Text(&class.binary_name()), Text(&why))
    })
}

pub fn write_kept(page: &mut String, inputs: Inputs, snapshot: &Snapshot, reasons: &Reasons) -> fmt::Result {
    let Inputs { program, heap, world, .. } = inputs;
    page.push_str("<h2 id=kept>Kept classes</h2>\n<p>Each with the first thing that needed it. The links lead back ");
    page.push_str("towards the program's start; <code>javaot why</code> gives the chain method by method.</p>\n");
    write_by_package(page, program, world.classes.iter().map(|&class| program.class(class)), |page, class| {
        write!(page, "<li id={}>{} ", class.id, Text(&class.binary_name()))?;
        match reasons.of_class(program, heap, snapshot.mirror_of(class.id).expect("every kept class has a mirror")) {
            (why, Some(user)) => writeln!(page, "<small><a href=#{user}>{}</a></small>", Text(&why)),
            (why, None) => writeln!(page, "<small>{}</small>", Text(&why)),
        }
    })
}

/// The application's packages come first.
fn write_by_package<'a>(
    page: &mut String,
    program: &Program,
    classes: impl Iterator<Item = &'a Class>,
    write_item: impl Fn(&mut String, &Class) -> fmt::Result,
) -> fmt::Result {
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for class in classes {
        packages.entry((class.is_platform(), package_name(program, class.id))).or_default().push(class);
    }
    for ((is_platform, package), mut classes) in packages {
        let owner = if is_platform { " of the JDK" } else { "" };
        writeln!(page, "<details><summary>{} <small>{}{owner}</small></summary><ul>", Text(&package), classes.len())?;
        classes.sort_by_key(|class| class.name);
        classes.into_iter().try_for_each(|class| write_item(page, class))?;
        page.push_str("</ul></details>\n");
    }
    Ok(())
}
