//! What goes wrong around a build or an executable: a full disk, a signal, a dead linker, a closed pipe, low limits.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::odd_input::{build, compiled};
use crate::support::succeed;

/// The command, in a shell that first runs `setup`.
pub fn after(setup: &str, inner: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh"]).arg(inner.get_program()).args(inner.get_args());
    shell.envs(inner.get_envs().filter_map(|(key, value)| Some((key, value?))));
    shell.current_dir(inner.get_current_dir().unwrap_or(Path::new(".")));
    shell
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn a_build_that_is_cut_short_leaves_nothing_and_spares_the_earlier_output() {
    let folder = compiled("faults-build", "class Main { public static void main(String[] args) {} }");
    let (command, linker) = (|| build(&folder, "-O0 -cp . --main-class Main"), folder.join("linker"));
    succeed(&mut command());
    fs::write(folder.join("app"), "earlier").unwrap();
    fs::write(&linker, "#!/bin/sh\n[ \"$1\" = --version ] && exit\necho partial > program\neval \"$ENDING\"\n")
        .unwrap();
    fs::set_permissions(&linker, fs::Permissions::from_mode(0o755)).unwrap();
    let before = listing(&folder);
    let with_linker = |ending| command().env("JAVAOT_CC", &linker).env("ENDING", ending).output().unwrap();
    let says = |output: Output, text| {
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(text)
    };

    assert!(says(with_linker("kill -KILL $$"), "the linker failed (signal: 9"));
    assert_eq!(with_linker("kill -TERM $PPID $$").status.signal(), Some(libc::SIGTERM));
    // A limit on the size of files fails a write as a full disk does.
    assert!(says(
        after("trap '' XFSZ; ulimit -f 64", &command()).output().unwrap(),
        "cannot write `app`: File too large"
    ));
    assert_eq!((listing(&folder), fs::read(folder.join("app")).unwrap()), (before, b"earlier".to_vec()));
}

#[test]
fn an_executable_copes_with_a_closed_pipe_and_low_limits() {
    let source = r#"class Main { public static void main(String[] args) throws Exception {
        while (!System.out.checkError()) System.out.println("more");
        var open = new java.util.ArrayList<java.io.InputStream>();
        try { while (true) open.add(new java.io.FileInputStream("/dev/null")); }
        catch (java.io.FileNotFoundException e) { System.err.println(e.getMessage()); }
        try { new Thread(null, () -> {}, "huge", 1L << 31).start(); }
        catch (OutOfMemoryError e) { System.err.println(e.getMessage().split(":")[0]); }
        var kept = new java.util.ArrayList<long[]>();
        try { while (true) kept.add(new long[1 << 20]); }
        catch (OutOfMemoryError e) { kept = null; System.err.println(e.getMessage()); } } }"#;
    let folder = compiled("faults-run", source);
    succeed(&mut build(&folder, "-O0 -cp . --main-class Main"));
    let mut limited = after("ulimit -n 32; ulimit -v 400000", &Command::new(folder.join("app")));
    let mut child = limited.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    let expected = "/dev/null (Too many open files)\nunable to create native thread\nJava heap space\n";
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), expected));
}
