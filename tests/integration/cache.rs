//! The cache of machine code, and the promise that nothing but the input decides an executable's bytes.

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
    fs::write(folder.join("Main.java"), SOURCE.replace("/* EDIT */", edit)).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder.join("classes"));
}

fn build(folder: &Path, flags: &str) -> Command {
    javaot_in(folder, &format!("build -cp classes --main-class Main {flags}"))
}

/// The percentage of the compiled methods whose code the build did not have to make.
fn reused(command: &mut Command) -> u32 {
    let messages = String::from_utf8(succeed(command).stderr).unwrap();
    let share = messages.lines().find_map(|line| line.strip_prefix("Took the code of ")?.split('%').next());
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
