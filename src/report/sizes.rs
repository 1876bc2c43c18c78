//! Accounts for every byte of the executable, as a tree: by kind, and then by package or folder.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use javaot_abi::Record;
use javaot_abi::image::{ImageHeader, table};
use object::{Object, ObjectSection};

use crate::codegen::{Compiled, Inputs};
use crate::model::{ClassId, Program};

pub struct Part {
    pub name: String,
    /// Not zero, and the sum of `parts` if there are any.
    pub size: u64,
    /// The largest comes first.
    pub parts: Vec<Part>,
}

/// Bytes by a name whose steps lead down a tree.
type Tally = BTreeMap<String, u64>;

/// What only the compiler knows of the executable's contents.
pub struct Sizes {
    code: Tally,
    snapshot: Tally,
    reflection: Tally,
    resources: Tally,
}

impl Sizes {
    pub fn measure(inputs: Inputs, compiled: &Compiled) -> Sizes {
        let Inputs { program, heap, world, .. } = inputs;
        let code = compiled.methods.iter().map(|it| (program.method(it.method).holder, it.code.len()));
        let objects = world.objects.iter().map(|&object| (heap.class_of(object), heap.bytes(object).len()));
        let metadata = world.class_metadata.iter().map(|(&class, blob)| (class, blob.bytes.len()));
        let files = world.tables.get(&table::FILES).into_iter().flat_map(|blob| javaot_abi::files::list(&blob.bytes));
        let mut resources: Tally = files.map(|(name, size)| (name.to_owned(), size.into())).collect();
        // A jar's entries lie inside it, so only its directory is left for the jar itself.
        for (name, size) in resources.clone() {
            if let Some(jar) = name.split_once("!/").and_then(|(jar, _)| resources.get_mut(jar)) {
                *jar = jar.saturating_sub(size);
            }
        }
        Sizes {
            code: tally(code, |class| package_name(program, class)),
            snapshot: tally(objects, |class| crate::model::source_name(&program.class(class).descriptor())),
            reflection: tally(metadata, |class| package_name(program, class)),
            resources,
        }
    }

    pub(super) fn of_file(&self, executable: &Path) -> Result<Part> {
        let bytes = std::fs::read(executable).with_context(|| format!("cannot read `{}`", executable.display()))?;
        let file = object::File::parse(&*bytes)?;
        let image = file.section_by_name(".javaot.rodata").context("the executable has no image")?;
        let code_tables = ImageHeader::read(image.data()?).context("the image has no header")?.code_tables;

        let mut parts = vec![
            Part::tree("Code", &self.code, '.'),
            Part::tree("Snapshot", &self.snapshot, '.'),
            Part::tree("Reflection data", &self.reflection, '.'),
            Part::tree("Resources", &self.resources, '/'),
            Part::leaf("Stack maps and frames", (code_tables.end - code_tables.start).into()),
        ];
        let mut sections = [("Symbols", 0), ("Debug information", 0), ("Runtime", 0)];
        let mut image_size = 0;
        for section in file.sections() {
            *match section.name()? {
                ".symtab" | ".strtab" => &mut sections[0].1,
                name if name.starts_with(".debug") => &mut sections[1].1,
                name if name.starts_with(".javaot") => &mut image_size,
                _ => &mut sections[2].1,
            } += section.file_range().map_or(0, |(_, size)| size);
        }
        let rest_of = |whole: u64, parts: &[Part]| whole.saturating_sub(parts.iter().map(|part| part.size).sum());
        parts.push(Part::leaf("Klasses and other tables", rest_of(image_size, &parts)));
        parts.extend(sections.map(|(name, size)| Part::leaf(name, size)));
        parts.push(Part::leaf("Headers and padding", rest_of(bytes.len() as u64, &parts)));
        Ok(Part::group("", parts))
    }
}

pub(super) fn package_name(program: &Program, class: ClassId) -> String {
    let innermost = std::iter::successors(Some(class), |&class| program.class(class).component()).last();
    match program.class(innermost.unwrap_or(class)).package() {
        "" => "(no package)".to_owned(),
        package => package.replace('/', "."),
    }
}

fn tally(sizes: impl Iterator<Item = (ClassId, usize)>, name_of: impl Fn(ClassId) -> String) -> Tally {
    let (mut by_class, mut by_name) = (BTreeMap::<ClassId, u64>::new(), Tally::new());
    sizes.for_each(|(class, size)| *by_class.entry(class).or_default() += size as u64);
    by_class.into_iter().for_each(|(class, size)| *by_name.entry(name_of(class)).or_default() += size);
    by_name
}

impl Part {
    fn leaf(name: &str, size: u64) -> Part {
        Part { name: name.to_owned(), size, parts: Vec::new() }
    }

    fn group(name: &str, mut parts: Vec<Part>) -> Part {
        parts.retain(|part| part.size != 0);
        parts.sort_by_key(|part| std::cmp::Reverse(part.size));
        Part { name: name.to_owned(), size: parts.iter().map(|part| part.size).sum(), parts }
    }

    fn tree(name: &str, tally: &Tally, separator: char) -> Part {
        let leaves = tally.iter().map(|(name, &size)| Part::leaf(name, size)).collect();
        Part::group(name, Part::branches(leaves, 1, separator))
    }

    /// Groups the leaves by the first `depth` steps of their names. A group of one gives way to its member.
    fn branches(leaves: Vec<Part>, depth: usize, separator: char) -> Vec<Part> {
        /// No tile that deep could be seen, and a name may have thousands of steps.
        const DEEPEST: usize = 16;
        let mut groups = BTreeMap::<String, Vec<Part>>::new();
        for leaf in leaves {
            let end = leaf.name.match_indices(separator).nth(depth - 1).map_or(leaf.name.len(), |(index, _)| index);
            groups.entry(leaf.name[..end].to_owned()).or_default().push(leaf);
        }
        let branch = |(name, leaves): (String, Vec<Part>)| {
            let goes_on = leaves.len() > 1 && depth < DEEPEST;
            let mut parts = if goes_on { Part::branches(leaves, depth + 1, separator) } else { leaves };
            if parts.len() == 1 { parts.remove(0) } else { Part::group(&name, parts) }
        };
        groups.into_iter().map(branch).collect()
    }

    pub(super) fn sum_of_small<'a>(parts: impl ExactSizeIterator<Item = &'a Part>) -> Part {
        Part::leaf(&format!("{} more", parts.len()), parts.map(|part| part.size).sum())
    }

    pub(super) fn leaves(&self) -> Vec<&Part> {
        if self.parts.is_empty() { vec![self] } else { self.parts.iter().flat_map(Part::leaves).collect() }
    }
}
