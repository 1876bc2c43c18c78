//! Opens the gates of `javaot.library.Gates` that the program may need to pass.
//!
//! Behind each lies much code that few callers of a common method reach. The shim tests a gate with `instanceof`, so
//! the analysis reads nothing behind it until a call here puts an instance into the snapshot.

use anyhow::Result;

use super::arguments::Calls;
use super::reachable_methods;
use crate::analysis::Analysis;
use crate::model::{Constant, MethodId, ObjectId};

type Condition = fn(&mut Analysis, &Calls) -> Result<bool>;

/// Each gate's opener, and when it is needed.
const GATES: [(&str, Condition); 6] = [
    ("openAllCharsets", names_uncommon_charsets),
    ("openCustomLoaders", has_custom_loaders),
    ("openDateConversions", formats_dates),
    ("openForeignJars", opens_foreign_jars),
    ("openLocaleServices", provides_locale_services),
    ("openUnusualLocales", needs_unusual_locales),
];

#[derive(Default)]
pub struct Gates {
    is_open: [bool; GATES.len()],
}

impl Gates {
    pub fn open_needed(&mut self, analysis: &mut Analysis, calls: &Calls) -> Result<()> {
        let Some(gates) = analysis.program.loaded("javaot/library/Gates") else { return Ok(()) };
        analysis.snapshot.initialize(gates);
        for ((opener, is_needed), is_open) in GATES.iter().zip(&mut self.is_open) {
            if !*is_open && is_needed(analysis, calls)? {
                *is_open = true;
                let opener = analysis.program.platform_method("javaot/library/Gates", opener, "()V");
                analysis.snapshot.run_trusted(opener, &[])?;
            }
        }
        Ok(())
    }
}

/// The strings that a static method's first parameter can be, if they are all known.
fn known_arguments(analysis: &Analysis, calls: &Calls, class: &str, name: &str) -> Option<Vec<ObjectId>> {
    let sources =
        calls.sources(analysis, reachable_methods(analysis, class, name).into_iter().map(|method| (method, 0)));
    // A call through a generic interface can pass anything.
    let is_string = |&it: &ObjectId| analysis.snapshot.heap().class_of(it) == analysis.program.known.string;
    sources.computed_in.is_empty().then(|| sources.constants.into_iter().filter(is_string).collect())
}

fn names_uncommon_charsets(analysis: &mut Analysis, calls: &Calls) -> Result<bool> {
    const CHARSET: &str = "java/nio/charset/Charset";
    let Some(names) = known_arguments(analysis, calls, CHARSET, "lookup") else { return Ok(true) };
    for name in names {
        let descriptor = "(Ljava/lang/String;)Ljava/nio/charset/Charset;";
        let look_up = analysis.program.platform_method(CHARSET, "lookUpCommon", descriptor);
        if analysis.snapshot.run_trusted(look_up, &[Constant::Object(name)])? == Constant::Null {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_custom_loaders(analysis: &mut Analysis, _: &Calls) -> Result<bool> {
    let program = analysis.program;
    let [any, built_in] =
        ["java/lang/ClassLoader", "jdk/internal/loader/BuiltinClassLoader"].map(|name| program.platform_class(name));
    Ok(analysis.world.instantiated.iter().any(|&it| program.is_subtype(it, any) && !program.is_subtype(it, built_in)))
}

fn formats_dates(analysis: &mut Analysis, calls: &Calls) -> Result<bool> {
    let converts = |&format: &_| analysis.snapshot.heap().string(format).is_none_or(|it| has_date_conversion(&it));
    Ok(known_arguments(analysis, calls, "java/util/Formatter", "parse").is_none_or(|it| it.iter().any(converts)))
}

fn has_date_conversion(format: &str) -> bool {
    let conversion = |specifier: &str| specifier.chars().find(char::is_ascii_alphabetic);
    format.split('%').skip(1).any(|specifier| matches!(conversion(specifier), Some('t' | 'T')))
}

fn opens_foreign_jars(analysis: &mut Analysis, calls: &Calls) -> Result<bool> {
    const JAR_FILE: &str = "java/util/jar/JarFile";
    let program = analysis.program;
    let is_foreign = |&(caller, _): &(MethodId, _)| {
        ![JAR_FILE, "sun/net/www/protocol/jar/URLJarFile"].contains(&program.class(program.method(caller).holder).name)
    };
    let opens = |it| analysis.world.entry_points.contains(&it) || calls.sites(analysis, it).iter().any(is_foreign);
    Ok(reachable_methods(analysis, JAR_FILE, "<init>").into_iter().any(opens)
        || super::protocols::foreign_url_maker(analysis, calls).is_some())
}

fn provides_locale_services(analysis: &mut Analysis, _: &Calls) -> Result<bool> {
    let is_locale_service =
        |name: &&str| ["java.text.spi.", "java.util.spi."].iter().any(|package| name.starts_with(package));
    let files = analysis.program.classpath.entries().flat_map(|(_, entry)| entry.names());
    Ok(files.filter_map(|file| file.strip_prefix(super::services::FOLDER)).any(|name| is_locale_service(&name)))
}

/// `Formatter`'s table of number symbols knows nothing of extensions, aliases and the application's providers.
fn needs_unusual_locales(analysis: &mut Analysis, calls: &Calls) -> Result<bool> {
    let makers = [("java/util/Locale", "forLanguageTag"), ("java/util/Locale$Builder", "build")];
    Ok(makers.iter().any(|(class, name)| calls.application_calls(analysis, class, name))
        || !reachable_methods(analysis, "java/text/DecimalFormatSymbols", "initialize").is_empty()
        || provides_locale_services(analysis, calls)?)
}

#[cfg(test)]
mod tests {
    use super::has_date_conversion;

    #[test]
    fn finds_date_conversions() {
        assert!(["%tY", "at %1$-8TH", "%d %<tm"].into_iter().all(has_date_conversion));
        assert!(!["total %d", "%s to %5.2f%n", "100%"].into_iter().any(has_date_conversion));
    }
}
