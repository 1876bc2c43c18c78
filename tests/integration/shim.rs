//! The shim, the JDK and the runtime name each other's members in strings, which no compiler checks.

use std::collections::BTreeSet;

use javaot::embedded::RUNTIME_ARCHIVE;
use javaot::model::{Flags, Program};
use javaot_abi::natives::parse_symbol;
use object::read::archive::ArchiveFile;

use crate::support::platform;

fn runtime_natives() -> BTreeSet<&'static str> {
    let symbols = ArchiveFile::parse(RUNTIME_ARCHIVE).unwrap().symbols().unwrap().unwrap();
    symbols.filter_map(|symbol| Some(parse_symbol(str::from_utf8(symbol.unwrap().name()).ok()?)?.1)).collect()
}

/// As in `java/lang/System.nanoTime()J`.
fn native_methods(program: &Program, class: &str) -> Vec<String> {
    let methods = program.class(program.load(class).unwrap()).methods.iter().copied();
    let natives = methods.filter(|&method| program.method(method).flags.contains(Flags::NATIVE));
    natives.map(|method| program.method_key(method)).collect()
}

#[test]
fn every_patch_fits_its_target() {
    let program = platform();
    let loads = program.patched_classes().map(|class| (program.load(class), program.check()));
    let misfits: Vec<_> = loads.filter(|(class, check)| class.is_err() || check.is_err()).collect();
    assert!(misfits.is_empty(), "{misfits:#?}");
}

#[test]
fn every_native_of_the_runtime_is_declared_in_java() {
    let program = platform();
    let mut natives = runtime_natives();
    natives.retain(|key| !native_methods(&program, key.split_once('.').unwrap().0).iter().any(|found| found == key));
    assert_eq!(natives, BTreeSet::new());
}

#[test]
fn the_runtime_has_every_system_call_that_the_shim_declares() {
    let (program, natives) = (platform(), runtime_natives());
    let classes = program.classpath.shim_classes().map(|(name, _)| name).filter(|name| name.starts_with("javaot/os/"));
    let mut declared: Vec<String> = classes.flat_map(|class| native_methods(&program, class)).collect();
    assert!(!declared.is_empty());
    declared.retain(|key| !natives.contains(key.as_str()));
    assert_eq!(declared, [""; 0]);
}
