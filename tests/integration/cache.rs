//! The cache of graphs and machine code, and the promise that nothing but the input decides an executable's bytes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::cli::javaot_in;
use crate::support::{compile_java, scratch, succeed};

/// `MARKER` equals the first of the constants that stand in for addresses while Cranelift runs.
const SOURCE: &str = "import java.util.*;
    class Main {
        static final int MARKER = 0x379A2700;
        static final String[] WORDS = {\"b\", \"c\", \"a\"};
        static volatile Object last;
        public static void main(String[] args) {
            List<Object> list = new ArrayList<>(Arrays.asList(WORDS));
            last = WORDS[args.length];
            list.add(Integer.toHexString(args.length ^ MARKER));
            /* EDIT */
            for (Object item : list) System.out.print(item instanceof CharSequence ? item + \" \" : \"? \");
            System.out.println(last);
        }
    }";

/// A new class, interface, lambda and string, which move every address behind them.
const EDIT: &str = "interface Aa { Object make(); } record Ab(String text) {}
    for (Aa maker : new Aa[] {() -> new Ab(\"added\").text(), () -> new Ab(null)}) list.add(maker.make());";

fn compile(folder: &Path, edit: &str) {
    compile_source(folder, &SOURCE.replace("/* EDIT */", edit));
}

fn compile_source(folder: &Path, source: &str) {
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder.join("classes"));
}

fn build(folder: &Path, flags: &str) -> Command {
    javaot_in(folder, &format!("build -cp classes --main-class Main {flags}"))
}

/// The percentage of the compiled methods whose code the build did not have to make.
fn reused(command: &mut Command) -> u32 {
    percentage("Took the code of ", command)
}

/// The one that follows these words in the build's summary.
fn percentage(words: &str, command: &mut Command) -> u32 {
    let messages = String::from_utf8(succeed(command).stderr).unwrap();
    let share = messages.lines().find_map(|line| line.strip_prefix(words)?.split('%').next());
    share.map_or(0, |share| share.parse().unwrap())
}

#[test]
fn a_rebuild_after_an_edit_reuses_the_code_and_equals_a_clean_build() {
    let (folder, elsewhere) = (scratch("cache-edit"), scratch("cache-edit-elsewhere"));
    let run = || String::from_utf8(succeed(&mut Command::new(folder.join("app"))).stdout).unwrap();
    compile(&folder, "");
    assert_eq!(reused(&mut build(&folder, "--code-cache cache -o app")), 0);
    assert_eq!(run(), "b c a 379a2700 b\n");

    compile(&folder, EDIT);
    let share = reused(&mut build(&folder, "--code-cache cache -o app --jobs 3"));
    assert!((90..100).contains(&share), "{share}%");
    assert_eq!(run(), "b c a 379a2700 added ? b\n");

    fs::rename(folder.join("classes"), elsewhere.join("classes")).unwrap();
    assert_eq!(reused(&mut build(&elsewhere, "--code-cache cache --no-code-cache -o other --jobs 1")), 0);
    assert!(!elsewhere.join("cache").exists());
    assert!(fs::read(folder.join("app")).unwrap() == fs::read(elsewhere.join("other")).unwrap(), "the builds differ");
}

/// `use` stays as it is, but each edit changes something else that the optimiser knows when it looks at it.
const FACTS: &str = "class Main {
    interface Shape { int sides(); }
    static class Square implements Shape { public int sides() { return 4; } }
    static class Cube extends Square { /*override*/ }
    static class Triangle implements Shape { public int sides() { return 3; } }
    record Scale(int factor) {}
    static final Scale SCALE = new Scale(10);
    static final int[] TABLE = {1, 2};
    static Shape shape = new Square();
    static Object label = \"text\";
    static int limit = 7, count;
    static int helper(int number) { return number + 1; }
    static void disturb(int depth) { /*write*/ if (depth > 0) disturb(depth - 1); }
    static String use(int number, Object argument) {
        int before = count;
        disturb(number);
        return shape.sides() + \" \" + SCALE.factor() + \" \" + TABLE[1] + \" \" + limit + \" \" + helper(number) + \" \"
            + (count - before) + \" \" + (label == null) + \" \" + (argument instanceof String);
    }
    public static void main(String[] args) {
        Object argument = \"text\";
        if (args.length > 9) System.out.print(new StringBuilder().append(new Object()));
        /*main*/
        System.out.print(use(args.length, argument));
    }
}";

#[test]
fn no_graph_is_reused_once_a_fact_behind_it_has_changed() {
    let edits = [
        ("", "", "4 10 2 7 1 0 false true"),
        ("/*main*/", "if (args.length == 0) shape = new Triangle(); /*main*/", "3 10 2 7 1 0 false true"),
        ("/*main*/", "if (args.length == 0) shape = new Cube(); /*main*/", "4 10 2 7 1 0 false true"),
        ("/*override*/", "public int sides() { return 6; }", "6 10 2 7 1 0 false true"),
        ("Scale(10)", "Scale(11)", "6 11 2 7 1 0 false true"),
        ("{1, 2}", "{1, 5}", "6 11 5 7 1 0 false true"),
        ("number + 1", "number + 2", "6 11 5 7 2 0 false true"),
        ("/*write*/", "count++;", "6 11 5 7 2 1 false true"),
        ("/*main*/", "limit = 8; label = null; argument = args;", "6 11 5 8 2 1 true false"),
    ];
    let (folder, mut source) = (scratch("cache-facts"), FACTS.to_owned());
    for (index, (old, new, expected)) in edits.into_iter().enumerate() {
        source = source.replacen(old, new, 1);
        compile_source(&folder, &source);
        // This optimises every method anyway, and fails if the cache has another graph for it.
        let share =
            percentage("Spared the optimiser ", build(&folder, "--code-cache cache -o app").env("JAVAOT_VERIFY", "1"));
        assert!(index == 0 || (50..100).contains(&share), "{share}% after `{new}`");
        assert_eq!(succeed(&mut Command::new(folder.join("app"))).stdout, expected.as_bytes(), "after `{new}`");
    }
}

#[test]
fn builds_may_share_a_cache_and_be_killed() {
    let folder = scratch("cache-shared");
    compile(&folder, "");
    let start = |output| build(&folder, &format!("-O0 --code-cache cache -o {output}")).stderr(Stdio::null()).spawn();
    let mut killed = start("killed").unwrap();
    while fs::read_dir(folder.join("cache")).map_or(0, Iterator::count) == 0 {
        assert!(killed.try_wait().unwrap().is_none(), "the build ended without a cache");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();

    for mut build in ["first", "first", "second"].map(|output| start(output).unwrap()) {
        assert!(build.wait().unwrap().success());
    }
    assert_eq!(reused(&mut build(&folder, "-O0 --code-cache cache -o third")), 100);
    let [first, second, third] = ["first", "second", "third"].map(|name| fs::read(folder.join(name)).unwrap());
    assert!(first == second && first == third, "the builds differ");
}
