//! Java source in, optimised IR out. `UPDATE_EXPECT=1 cargo test --test integration ir::` rewrites the expectations.
//!
//! Each case is the body of a class with a static method `f`. All of them go through javac and the analysis together,
//! and `f` counts as an entry point, so nothing is known about its arguments.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use javaot::classpath::ClassPath;
use javaot::driver::{self, Options, Progress, Stage};
use javaot::ir;
use javaot::model::Program;
use javaot::opt::{Level, Optimizer};
use javaot::runtime::Runtime;

use crate::support::{JDK, compile_java, scratch};

/// Defines a test for each `name: source => expectation;`. A first line `with function;` replaces [`optimize_all`].
macro_rules! cases {
    ($($name:ident: $source:literal => $expected:expr;)*) => {
        cases! { with crate::ir_cases::optimize_all; $($name: $source => $expected;)* }
    };
    (with $optimize:path; $($name:ident: $source:literal => $expected:expr;)*) => {
        static PRINTED: std::sync::LazyLock<std::collections::BTreeMap<&str, String>> =
            std::sync::LazyLock::new(|| $optimize(&[$((stringify!($name), $source)),*]));

        $(#[test]
        fn $name() {
            $expected.assert_eq(&PRINTED[stringify!($name)]);
        })*
    };
}
pub(crate) use cases;

struct Silent;

impl Progress for Silent {
    fn begin(&self, _: Stage) {}

    fn methods(&self, _: usize, _: Option<usize>) {}
}

/// A call of the case's `f`, which only has to make it reachable. A case makes its instances in `instances()`.
fn call_of(name: &str, source: &str) -> String {
    let parameters = source.split_once(" f(").and_then(|(_, rest)| rest.split_once(')')).expect("a case has an `f`").0;
    let argument = |parameter: &str| match parameter.split_whitespace().next()? {
        "boolean" => Some("false"),
        "int" | "long" | "float" | "double" => Some("0"),
        _ => Some("null"),
    };
    let arguments: Vec<_> = parameters.split(',').filter_map(argument).collect();
    let instances = if source.contains("instances()") { format!("{name}.instances(); ") } else { String::new() };
    format!("{instances}{name}.f({});", arguments.join(", "))
}

/// Leaves out the passes that only reshape loops, which would bury what a case is about.
pub fn optimize_all(cases: &[(&'static str, &str)]) -> BTreeMap<&'static str, String> {
    optimize_with(cases, &["unroll", "unswitch", "version", "vectorize", "rotate"], ir::print)
}

pub fn optimize_with(
    cases: &[(&'static str, &str)],
    skipped: &[&str],
    describe: fn(&Program, &ir::Graph) -> String,
) -> BTreeMap<&'static str, String> {
    let (mut classes, mut calls) = (String::new(), String::new());
    for (name, source) in cases {
        writeln!(classes, "class {name} {{ {source} }}").unwrap();
        writeln!(calls, "{}", call_of(name, source)).unwrap();
    }
    let folder = scratch(format!("ir_cases/{}", cases[0].0));
    let main = format!("class Cases {{ public static void main(String[] args) {{ {calls} }} }}");
    fs::write(folder.join("Cases.java"), format!("import java.lang.invoke.*;\nimport java.util.*;\n{classes}{main}"))
        .unwrap();
    compile_java([folder.join("Cases.java")], &[], &folder);

    let classpath = Box::leak(Box::new(ClassPath::open(&JDK, &[folder]).unwrap()));
    let options = Options {
        target: javaot::model::Target::default(),
        declared_reflection_only: false,
        report: None,
        code_cache: None,
        classpath,
        main_class: "Cases".to_owned(),
        optimize: true,
        profiling: Default::default(),
        assertions: false,
        linking: Default::default(),
        properties: Vec::new(),
        keep: Vec::new(),
        inlining: Default::default(),
    };
    let program = Program::new(classpath).unwrap();
    let (snapshot, mut world, _) = driver::analyze(&program, &Runtime::embedded().unwrap(), &options, &Silent).unwrap();
    let f_of = |name| {
        let methods = &program.class(program.loaded(name).unwrap()).methods;
        *methods.iter().find(|&&method| program.method(method).name == "f").unwrap()
    };
    world.entry_points.extend(cases.iter().map(|case| f_of(case.0)));
    let mut optimizer = Optimizer::new(&program, snapshot.heap(), &world, Level::Full);
    optimizer.verifies = true;
    optimizer.skipped.extend(skipped.iter().map(|&name| name.to_owned()));
    let print = |name| describe(&program, &optimizer.optimize(f_of(name))).replace(&format!("{name}$"), "");
    cases.iter().map(|&(name, _)| (name, print(name).replace(&format!("{name}."), ""))).collect()
}
