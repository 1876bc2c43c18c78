//! Profiles: what instrumented builds count, what HotSpot's runs give, the files, and builds that use them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use javaot::profile::{self, Profile};
use javaot_abi::profile::{Counts, Event};

use crate::cli::{assert_rejected, javaot_in};
use crate::odd_input;
use crate::support::{JDK, compile_java, project, scratch, stdout, succeed};

const PROGRAM: &str = "-cp classes --main-class Workload";
const FILE: &str = "JAVAOT_PROFILE_FILE";
/// What the workload prints.
const SUM: &str = "4218985927\n";

/// Holds the workload's `classes`, and `counting`, its instrumented executable.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("profiles");
    compile_java([fixture("Workload.java")], &[], &folder.join("classes"));
    succeed(&mut javaot_in(&folder, &format!("build {PROGRAM} --profile-generate -o counting")));
    folder
});

/// In `trained.profile`. The run ends in `System.exit`, deep in a recursion.
static TRAINED: LazyLock<Profile> = LazyLock::new(|| train("counting", "exit", "trained.profile"));

fn fixture(name: &str) -> PathBuf {
    project().join("tests/profiles").join(name)
}

fn read(path: impl AsRef<Path>) -> Profile {
    profile::read(&[FOLDER.join(path)]).unwrap()
}

fn executable(name: &str, argument: &str) -> Command {
    let mut command = Command::new(FOLDER.join(name));
    command.current_dir(&*FOLDER).arg(argument);
    command
}

fn train(name: &str, argument: &str, file: &str) -> Profile {
    let output = executable(name, argument).env(FILE, file).output().unwrap();
    assert_eq!((&*String::from_utf8_lossy(&output.stdout), &*output.stderr), (SUM, &[][..]));
    read(file)
}

/// Builds the workload, and gives what the build says.
fn build(flags: &str) -> String {
    let mut command = javaot_in(&FOLDER, &format!("build {PROGRAM} {flags}"));
    String::from_utf8(succeed(command.env("JAVAOT_VERIFY", "1")).stderr).unwrap()
}

/// The counts in each calling context of the workload's method.
fn contexts<'a>(profile: &'a Profile, method: &str) -> Vec<&'a Counts> {
    let (prefix, mut found) = (format!("Workload.{method}("), Vec::new());
    let is_named = |name: &str| name.starts_with(&prefix) && !name.contains('@');
    profile.visit(|key, counts| found.extend(is_named(&key.name).then_some(counts)));
    found
}

/// The method's entries, and the counts of its events other than calls, in all contexts together.
fn totals(profile: &Profile, method: &str) -> (u64, Vec<(Event, u64)>) {
    let mut sum = Counts::default();
    contexts(profile, method).into_iter().for_each(|counts| sum.merge(counts.clone()));
    let events = sum.events.into_iter().map(|((_, event), count)| (event, count));
    (sum.entries, events.filter(|event| event.0 != Event::Call).collect())
}

fn class(name: &str) -> Event {
    Event::Type(Some(name.to_owned()))
}

#[test]
fn counts_are_exact() {
    use Event::*;
    let of = |method| totals(&TRAINED, method);
    assert_eq!(of("everyTenth"), (60_000, vec![(Taken, 54_000), (Skipped, 6000)]));
    assert_eq!(of("weekday").1, [(Case(40), 10_000), (Case(43), 20_000), (Case(46), 10_000), (Case(48), 20_000)]);
    let shapes = [("Dot", 12_000), ("Square", 36_000), ("Strip", 12_000)];
    assert_eq!(of("area").1, shapes.map(|(name, count)| (class(&format!("Workload${name}")), count)));
    assert_eq!(of("apply").1, [(class("Workload.work(I)J@59"), 40_000), (class("Workload.work(I)J@65"), 20_000)]);
    assert_eq!(of("copy").1, [(Length(0), 30_000), (Length(2), 30_000)]);
    assert_eq!(of("descend"), (6, vec![(Taken, 5), (Skipped, 1)]));
    assert_eq!(of("race"), (0, vec![]));
}

#[test]
fn each_hot_caller_has_counts_of_its_own() {
    let mut keys = Vec::new();
    TRAINED.visit(|key, counts| {
        if key.name.starts_with("java/util/HashMap.hash(") && counts.entries == 60_000 {
            keys.extend(counts.events.keys().map(|event| event.1.clone()).filter(|it| matches!(it, Event::Type(_))));
        }
    });
    keys.sort();
    assert_eq!(keys, [class("java/lang/Integer"), class("java/lang/String")]);
}

#[test]
fn derived_counts_equal_those_of_counting_every_edge() {
    let mut command = javaot_in(&FOLDER, &format!("build {PROGRAM} --profile-generate -o counting-all"));
    succeed(command.env("JAVAOT_COUNT_EVERY_EDGE", "1"));
    let [tree, all] = ["counting", "counting-all"].map(|name| fs::read(FOLDER.join(name)).unwrap());
    assert_ne!(tree, all);
    assert_eq!(train("counting-all", "exit", "all-edges.profile").to_string(), TRAINED.to_string());
    // Exceptions left this method between its first branch and its second.
    let (entries, events) = totals(&TRAINED, "risky");
    assert!(events[0].1 + events[1].1 == entries && events[2].1 + events[3].1 < events[0].1, "{entries} {events:?}");
}

#[test]
fn a_vector_loop_counts_each_of_its_turns() {
    let source = "class Workload {
        static void scale(int[] a) { for (int i = 0; i < a.length; i++) a[i] = 3 * a[i] + 1; }
        public static void main(String[] args) { for (int length = 0; length < 100; length++) scale(new int[length]); }
    }";
    let folder = odd_input::compiled("profiles-vectors", source);
    let mut build = odd_input::build(&folder, "-cp . --main-class Workload --profile-generate");
    let printed = succeed(build.env("JAVAOT_PRINT_IR", "Workload.")).stderr;
    assert!(String::from_utf8(printed).unwrap().contains(" = vector "));
    succeed(Command::new(folder.join("app")).current_dir(&folder));
    let counts = totals(&read(folder.join("app.profile")), "scale");
    assert_eq!(counts, (100, vec![(Event::Taken, 100), (Event::Skipped, 4950)]));
}

#[test]
fn threads_lose_no_counts() {
    let expected = (4_000_000, vec![(Event::Taken, 3_000_000), (Event::Skipped, 1_000_000)]);
    assert_eq!(totals(&train("counting", "race", "race.profile"), "shared"), expected);
}

#[test]
fn a_terminated_process_writes_its_profile_under_its_id() {
    let mut child = executable("counting", "wait").env(FILE, "%p-%q.profile").stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    // SAFETY: no preconditions.
    unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
    assert_eq!(totals(&read(format!("{}-%q.profile", child.id())), "everyTenth").0, 60_000);
}

#[test]
fn the_file_is_named_after_the_executable_and_a_failure_to_write_it_is_told() {
    succeed(executable("counting", "return").env_remove(FILE));
    assert_eq!(totals(&read("counting.profile"), "main").0, 1);
    let output = succeed(executable("counting", "return").env(FILE, "no/such/folder"));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("warning: cannot write the profile"));
}

#[test]
fn coverage_tells_what_ran_and_in_which_order() {
    build("--profile-generate=coverage -o covering");
    let covered = train("covering", "exit", "covered.profile");
    let ways = |profile, method| totals(profile, method).1.into_iter().map(|event| event.0).collect::<Vec<_>>();
    for method in ["weekday", "risky", "descend", "race"] {
        assert_eq!(ways(&covered, method), ways(&TRAINED, method), "{method}");
    }
    let first = |name: &str| covered.methods.iter().find(|it| it.0.name.starts_with(name)).unwrap().1.first.unwrap();
    assert!(first("Workload.main(") < first("java/lang/Shutdown.exit("));
    build("--profile-use covered.profile -o covered");
    assert_eq!(stdout(&mut executable("covered", "race")), SUM);
}

#[test]
fn a_guided_build_is_reproducible() {
    LazyLock::force(&TRAINED);
    let said = build("--profile-use trained.profile -o guided -j1");
    assert!(said.contains("0 are stale, 0 are not in the program"), "{said}");
    assert_eq!(stdout(&mut executable("guided", "race")), SUM);
    build("--profile-use trained.profile -o guided-again -j3");
    let [first, second] = ["guided", "guided-again"].map(|name| fs::read(FOLDER.join(name)).unwrap());
    assert!(first == second);
}

#[test]
fn the_usual_path_keeps_its_iterator_in_registers() {
    LazyLock::force(&TRAINED);
    let mut command = javaot_in(&FOLDER, &format!("build {PROGRAM} --profile-use trained.profile -o split -j1"));
    let printed = String::from_utf8(succeed(command.env("JAVAOT_PRINT_IR", "Workload.")).stderr).unwrap();
    let after =
        |pass: &str| printed.split(pass).skip(1).filter_map(|rest| rest.split("\n\n").next()).collect::<String>();
    assert!(after("after inline:").contains("new ArrayList$Itr"));
    let finished = after("after tidy:");
    assert!(finished.contains("has_class ArrayList ") && !finished.contains("new ArrayList$Itr"), "{finished}");
    assert_eq!(stdout(&mut executable("split", "race")), SUM);
}

fn scramble(counts: &mut Counts, classes: &[Event], random: &mut fastrand::Rng) {
    let pick = |random: &mut fastrand::Rng| [0, 0, 1, 5000, 1 << 40, u64::MAX][random.usize(..6)];
    counts.entries = pick(random);
    for ((index, event), _) in std::mem::take(&mut counts.events) {
        let opposite = match event {
            Event::Taken => Event::Skipped,
            Event::Skipped => Event::Taken,
            _ => classes[random.usize(..classes.len())].clone(),
        };
        counts.add(index, event, pick(random));
        counts.add(index, opposite, pick(random));
    }
    counts.inlined.values_mut().for_each(|callee| scramble(callee, classes, random));
}

#[test]
fn a_wrong_profile_changes_no_result() {
    let names = ["Workload$Dot", "Workload$Strip", "Workload", "java/lang/String", "java/lang/Integer", "[I", "none"];
    for seed in 0..2 {
        let (mut wrong, mut random) = (TRAINED.clone(), fastrand::Rng::with_seed(seed));
        for method in wrong.methods.values_mut() {
            method.first = Some(random.u32(..));
            scramble(&mut method.counts, &names.map(class), &mut random);
        }
        fs::write(FOLDER.join("wrong.profile"), wrong.to_string()).unwrap();
        build("--profile-use wrong.profile -o misled");
        assert_eq!(stdout(&mut executable("misled", "race")), SUM, "seed {seed}");
    }
}

#[test]
fn after_an_edit_only_the_changed_method_is_stale() {
    LazyLock::force(&TRAINED);
    let folder = scratch("profiles-edited");
    let source = fs::read_to_string(fixture("Workload.java")).unwrap();
    // This also moves every later constant in the class's pool.
    fs::write(folder.join("Workload.java"), source.replace("? 3 : 4", "? Math.abs(-3) : 4")).unwrap();
    compile_java([folder.join("Workload.java")], &[], &folder.join("classes"));
    let mut command = javaot_in(&folder, &format!("build {PROGRAM} --profile-use"));
    let said = String::from_utf8(succeed(command.arg(FOLDER.join("trained.profile"))).stderr).unwrap();
    assert!(said.contains("1 are stale, 0 are not in the program"), "{said}");
    assert_eq!(stdout(Command::new(folder.join("workload")).arg("return")), SUM);
}

#[test]
fn version_1_is_read_for_good() {
    let text = fs::read_to_string(fixture("version-1.profile")).unwrap();
    let body = |text: &str| text.lines().skip(1).filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    assert_eq!(body(&read(fixture("version-1.profile")).to_string()), body(&text));
    fs::write(FOLDER.join("windows.profile"), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(read("windows.profile"), read(fixture("version-1.profile")));
    // Its names and hashes still mean what they did.
    let said = build("--profile-use windows.profile -o old");
    assert!(said.contains("fits 8 of its 10 methods: 1 are stale, 1 are not in the program"), "{said}");
    assert_eq!(stdout(&mut executable("old", "return")), SUM);
}

#[test]
fn bad_files_are_refused_with_their_fault() {
    let folder = scratch("profiles-bad");
    let good = fs::read_to_string(fixture("version-1.profile")).unwrap();
    for (text, cause, step) in [
        (good.replace("profile 1", "profile 2"), "it has version 2", "a later javaot"),
        (good.replace("end\n", ""), "cut short", "restore"),
        (good.replace("call 1 12000", "call 1 -5"), "line 8 is damaged: `-5` is not a count", "restore"),
        (good.replace("call 1", "call 70000"), "is not a bytecode index", "restore"),
        (good.replace("  call", "     call"), "its indentation is wrong", "restore"),
        (good.replace("source hotspot", "<<<<<<< HEAD"), "`<<<<<<<` means nothing", "restore"),
        (good.repeat(2), "after `end`", "restore"),
        (String::new(), "does not start with `javaot-profile`", "profile import"),
    ] {
        fs::write(folder.join("bad"), text).unwrap();
        assert_rejected(&mut javaot_in(&folder, "profile show bad"), cause, step);
    }
    let build = |flags| javaot_in(&FOLDER, &format!("build {PROGRAM} {flags}"));
    assert_rejected(&mut build("--profile-use none"), "cannot use the profile `none`", "--profile-generate");
    assert_rejected(&mut build("--profile-use counting -o counting"), "it is an input", "-o");
    assert_rejected(&mut javaot_in(&folder, "profile import -o out bad"), "is no replay file", "DumpReplay");
    assert_rejected(
        &mut javaot_in(&folder, "profile record -o out -- mvn test"),
        "must start with `java`",
        "java -jar",
    );
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn profiles_add_up_and_are_shown() {
    LazyLock::force(&TRAINED);
    succeed(&mut javaot_in(&FOLDER, "profile merge -o twice.profile trained.profile trained.profile"));
    assert_eq!(totals(&read("twice.profile"), "descend"), (12, vec![(Event::Taken, 10), (Event::Skipped, 2)]));
    let shown = stdout(&mut javaot_in(&FOLDER, "profile show twice.profile --filter Workload.area --top 1"));
    expect_test::expect![[r#"
        Source: instrumented
        Methods that ran: 1
        Calling contexts: 0
        Branches that went both ways: 0 of 0

        Methods, by entries and branches:
                120,000  Workload.area(LWorkload$Shape;)I, entered 120,000 times

        Call sites:
                120,000  Workload.area(LWorkload$Shape;)I at 1
                          60% Workload$Square
                          20% Workload$Dot
                          20% Workload$Strip
    "#]]
    .assert_eq(&shown);
}

/// The shares of the workload's choices are what they should be, and its methods have the hashes that builds give them.
fn assert_is_hotspots(profile: &Profile) {
    let shares = |method| {
        let events = totals(profile, method).1;
        let total: u64 = events.iter().map(|event| event.1).sum();
        events.into_iter().map(move |(event, count)| (event, (count * 30 + total / 2) / total)).collect::<Vec<_>>()
    };
    assert_eq!(shares("everyTenth"), [(Event::Taken, 27), (Event::Skipped, 3)]);
    assert_eq!(shares("weekday"), [(40, 5), (43, 10), (46, 5), (48, 10)].map(|(to, share)| (Event::Case(to), share)));
    assert!(shares("area").contains(&(class("Workload$Square"), 18)));
    assert_eq!(shares("apply"), [(class("Workload.work(I)J@59"), 20), (class("Workload.work(I)J@65"), 10)]);
    let key = profile.methods.keys().find(|key| key.name.starts_with("Workload.weekday")).unwrap();
    assert!(TRAINED.methods.contains_key(key));
}

/// Makes HotSpot compile the workload's small methods at once, and only those.
const EAGER: &str = "-Xbatch -XX:CompileCommand=compileonly,Workload::* -XX:CompileCommand=exclude,Workload::work";

#[test]
fn a_run_under_java_is_recorded_without_a_trace() {
    let folder = scratch("profiles-recorded");
    let mut command = javaot_in(&folder, "profile record -o app.profile -- java -Xbatch -cp");
    let output = command.arg(FOLDER.join("classes")).args(["Workload", "exit"]).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stdout)), (Some(3), SUM));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_is_hotspots(&read(folder.join("app.profile")));
    assert_eq!(totals(&read(folder.join("app.profile")), "weekday").0, 60_000);
    let said = build("--profile-use ../profiles-recorded/app.profile -o recorded");
    assert!(said.contains(" 0 are stale"), "{said}");
    assert_eq!(stdout(&mut executable("recorded", "race")), SUM);
}

#[test]
fn replay_files_are_imported() {
    let (folder, classes) = (scratch("profiles-imported"), FOLDER.join("classes"));
    let mut java = Command::new(JDK.tool("java"));
    java.current_dir(&folder).args(EAGER.split(' ')).arg("-XX:CompileCommand=DumpReplay,*::*");
    succeed(java.arg("-cp").arg(&classes).args(["Workload", "return"]));
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    succeed(javaot_in(&folder, "profile import -o app.profile").args(&files).arg("-cp").arg(&classes));
    assert_is_hotspots(&read(folder.join("app.profile")));

    let said = succeed(javaot_in(&folder, "profile import -o bare.profile").args(&files)).stderr;
    assert!(String::from_utf8(said).unwrap().contains("are not on the class path"));
    assert_eq!(totals(&read(folder.join("bare.profile")), "everyTenth").1.len(), 2);
}
