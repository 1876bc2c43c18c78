//! The page of `--report`.

use std::fs;

use crate::cli::{assert_rejected, javaot_in};
use crate::support::{compile_java, scratch, succeed, write_jar};

#[test]
fn explains_sizes_times_and_classes_and_keeps_names_as_text() {
    const HOSTILE: &str = "\"><img src=x onerror='alert(1)'>&amp";
    const ESCAPED: &str = "&quot;&gt;&lt;img src=x onerror=&#x27;alert(1)&#x27;&gt;&amp;amp";
    let folder = scratch("report");
    // javac takes no such name, so one as long is replaced in the class files.
    let stand_in = "x".repeat(HOSTILE.len());
    let source = format!(
        "package {stand_in}; class Clock {{ static long start = System.nanoTime(); }}
        class Main {{ public static void main(String[] args) {{
            System.out.println(Clock.start + \"\" + Main.class.getResourceAsStream(args[0])); }} }}"
    );
    fs::write(folder.join("Main.java"), source).unwrap();
    compile_java([folder.join("Main.java")], &[], &folder);
    let renamed = |class: &str| {
        let mut bytes = fs::read(folder.join(&stand_in).join(class)).unwrap();
        while let Some(start) = bytes.windows(stand_in.len()).position(|run| run == stand_in.as_bytes()) {
            bytes[start..][..HOSTILE.len()].copy_from_slice(HOSTILE.as_bytes());
        }
        (format!("{HOSTILE}/{class}"), bytes)
    };
    let mut random = fastrand::Rng::with_seed(1);
    let noise = ("data/<script>.bin".to_owned(), std::iter::repeat_with(|| random.u8(..)).take(300_000).collect());
    let manifest = ("META-INF/MANIFEST.MF".to_owned(), format!("Main-Class: {HOSTILE}.Main\n").into());
    let files = [manifest, noise, renamed("Main.class"), renamed("Clock.class")];
    write_jar(folder.join("app.jar"), &files.each_ref().map(|(name, bytes)| (name.as_str(), bytes)));

    succeed(&mut javaot_in(&folder, "build -O0 app.jar -o <b> --report page.html"));
    let page = fs::read_to_string(folder.join("page.html")).unwrap();
    for markup in ["<img", "<script", "<b>", "http:", "https:"] {
        assert!(!page.contains(markup), "{markup}");
    }
    let size = indicatif::DecimalBytes(fs::metadata(folder.join("<b>")).unwrap().len());
    for wanted in [
        format!("<h1>&lt;b&gt;</h1>\n<p>{size}, built in "),
        "title=\"class-path/0/app.jar!/data/&lt;script&gt;.bin 300.".to_owned(),
        "title=\"java.lang ".to_owned(),
        "<tr class=stage><td>Compiling".to_owned(),
        format!("{ESCAPED}.Clock</a><pre>"),
        format!("used by {ESCAPED}.Main.main(java.lang.String[])</a>"),
    ] {
        assert!(page.contains(&wanted), "{wanted}");
    }
    let anchor = |rest: &str| rest.split('>').next().unwrap().to_owned();
    let ids: std::collections::HashSet<_> = page.split(" id=").skip(1).map(anchor).collect();
    assert_eq!(page.split(" href=#").skip(1).map(anchor).find(|target| !ids.contains(target)), None);

    for (report, cause) in [
        ("none/page.html", "not found"),
        (".", "is a directory"),
        ("./app", "the executable"),
        ("app.jar", "class path"),
    ] {
        assert_rejected(&mut javaot_in(&folder, &format!("build app.jar --report {report}")), cause, "--report");
    }
    assert!(!folder.join("app").exists());
}
