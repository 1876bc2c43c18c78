//! One test for each group of Java programs, and another where a group is also built with other flags.

use std::collections::BTreeSet;
use std::fs;

use crate::harness::group;
use crate::support::project;

macro_rules! groups {
    ($($test:ident => $group:expr;)*) => {
        $(#[test]
        fn $test() {
            $group.check(stringify!($test));
        })*

        #[test]
        fn every_group_is_listed() {
            let listed = BTreeSet::from([$($group.name),*]);
            for folder in fs::read_dir(project().join("tests/programs")).unwrap() {
                let name = folder.unwrap().file_name();
                assert!(listed.contains(name.to_str().unwrap()), "no test runs the group {name:?}");
            }
        }
    };
}

groups! {
    platform => group("platform").built_with("-O0");
    dynamic => group("dynamic");
    reflection => group("reflection");
    handles => group("handles");
    classfiles => group("classfiles");
    lowering => group("lowering").run_with("-XX:GCStressInterval=97");
    lowering_unoptimized => group("lowering").built_with("-O0").run_with("-XX:GCStressInterval=97");
    optimizer => group("optimizer");
    tiers => group("tiers");
    tiers_from_stubs => group("tiers").built_with("--math=stub").built_with("--cpu=native").built_with("-O0");
    tiers_shared => group("tiers").built_with("--math=shared").built_with("-O0");
    formats => group("formats");
    library => group("library").built_with("-O0");
    os => group("os").run_with("-XX:GCStressInterval=500");
    runtime => group("runtime").run_with("-XX:GCStressInterval=500");
    startup => group("startup");
    emulated_lowering => group("lowering").emulated(&[]).run_with("-XX:GCStressInterval=997");
    // QEMU's own memory counts as the program's, and under it a child process cannot report that it failed to start.
    emulated_runtime => group("runtime")
        .emulated(&["ClassInitRace", "Exhaustion", "Monitors", "NullPointers", "Signals", "StackTraces", "VmExceptions"]);
    emulated_os => group("os")
        .emulated(&["Compression", "FileChannels", "PathsAndAttributes", "SelectedChannels"])
        .built_with("-O0");
    emulated_tiers => group("tiers").emulated(&[]).built_with("-O0");
    emulated_jni => group("platform").emulated(&["Bridge"]).built_with("-O0");
}
