//! Runs the stages in order. Each takes the earlier stages' results, frozen.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use crate::analysis::{self, Reasons, Request, World};
use crate::cache::Cache;
use crate::classpath::ClassPath;
use crate::layout::Layout;
use crate::model::{Class, Program, Target};
use crate::opt::{InliningOptions, InliningReport, Level, Optimizer, Watch};
use crate::profile::{Fit, Profiling};
use crate::report::{self, Report, Sizes};
use crate::runtime::Runtime;
use crate::snapshot::{BootOptions, Snapshot};
use crate::timings::time;
use crate::{codegen, image};

pub struct Options {
    pub classpath: &'static ClassPath,
    pub target: Target,
    /// A binary name.
    pub main_class: String,
    pub optimize: bool,
    pub profiling: Profiling,
    pub assertions: bool,
    /// Defaults for system properties.
    pub properties: Vec<(String, String)>,
    /// Patterns for the classes to keep whole.
    pub keep: Vec<String>,
    pub declared_reflection_only: bool,
    pub inlining: InliningOptions,
    /// Where to write the page that explains the build.
    pub report: Option<PathBuf>,
    /// The folder in which machine code is kept from one build to the next.
    pub code_cache: Option<PathBuf>,
    pub linking: image::Linking,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    Boot,
    Analysis,
    Compilation,
    Link,
}

pub trait Progress: Sync {
    /// Ends the stage before, if there is one.
    fn begin(&self, stage: Stage);

    /// How many methods the stage has dealt with, and at most how many it will if that is known.
    fn methods(&self, done: usize, total: Option<usize>);
}

pub struct Summary {
    pub reachable_methods: usize,
    /// Fewer than are reachable, because some exist only inlined.
    pub compiled_methods: usize,
    /// Of those.
    pub percent_from_cache: usize,
    /// Of those that are optimised in full.
    pub percent_of_graphs_from_cache: usize,
    pub classes: usize,
    pub fit: Option<Fit>,
    /// Of the static initialisers that the program can ask for, how many ran at build time and how many did not.
    pub initialized_at_build_time: usize,
    pub initialized_at_run_time: usize,
    /// The application's reachable methods that would define a class, and so throw.
    pub class_definers: Vec<String>,
    /// The classes that fail verification, each with its error.
    pub unverifiable: Vec<String>,
    pub inlining: InliningReport,
}

/// Boots the JDK and finds what the program reaches.
pub fn analyze<'p>(
    program: &'p Program,
    runtime: &Runtime,
    options: &Options,
    progress: &dyn Progress,
) -> Result<(Snapshot<'p>, World, Reasons)> {
    let boot = BootOptions { assertions: options.assertions, properties: options.properties.clone() };
    let snapshot = Snapshot::boot(program, &boot);
    program.check()?;
    let mut snapshot = snapshot?;

    progress.begin(Stage::Analysis);
    let request = Request {
        main_class: &options.main_class,
        keep: &options.keep,
        declared_reflection_only: options.declared_reflection_only,
        marks_lines: options.linking.debug && !options.optimize,
        has_native: &|key| runtime.has_native(key),
        progress: &|done| progress.methods(done, None),
    };
    let (world, reasons) = analysis::analyze(program, &mut snapshot, &request)?;
    snapshot.thaw(|field| world.open_fields.contains(field));
    Ok((snapshot, world, reasons))
}

/// Compiles the program into the executable `output`. Parallel stages use the current rayon pool.
pub fn build(options: &Options, output: &Path, progress: &dyn Progress) -> Result<Summary> {
    image::check_toolchain(options.target.architecture, output)?;
    options.report.as_deref().map(report::check_path).transpose()?;
    progress.begin(Stage::Boot);
    let (program, runtime) = (Program::for_target(options.classpath, options.target)?, Runtime::embedded()?);
    let (snapshot, mut world, reasons) = analyze(&program, &runtime, options, progress)?;
    let heap = snapshot.heap();

    progress.begin(Stage::Compilation);
    let (instrumenter, fit) = options.profiling.begin(&program, heap, &mut world)?;
    let layout = time("layout", || Layout::new(&program, heap, &world))?;
    let cache = options.code_cache.as_ref().map(|folder| Cache::open(folder, output)).unwrap_or_default();
    let mut optimizer =
        Optimizer::new(&program, heap, &world, if options.optimize { Level::Full } else { Level::Quick });
    let watch = Watch::start(&options.inlining, &program, &reasons, &mut optimizer)?;
    if options.code_cache.is_some() {
        optimizer.reuse_graphs(&cache);
    }
    let done = AtomicUsize::new(0);
    let count = || progress.methods(done.fetch_add(1, Ordering::Relaxed) + 1, Some(world.methods.len()));
    let optimize = |method| {
        let mut graph = optimizer.optimize(method);
        instrumenter.iter().for_each(|instrumenter| instrumenter.instrument(&mut graph));
        graph
    };
    let debug = options.linking.debug;
    let inputs = codegen::Inputs { program: &program, heap, world: &world, layout: &layout, runtime: &runtime, debug };
    let mut compiled = codegen::compile_all(inputs, &optimize, !options.optimize, &cache, &count)?;
    let percent_from_cache = cache.close();
    compiled.profile_plans =
        instrumenter.map(|instrumenter| instrumenter.finish(&program, &world, &layout)).transpose()?;

    progress.begin(Stage::Link);
    let with_initializer = || world.classes.iter().filter(|&&class| program.class(class).initializer.is_some());
    let summary = Summary {
        reachable_methods: world.methods.len(),
        compiled_methods: compiled.method_count(),
        percent_from_cache,
        percent_of_graphs_from_cache: optimizer.percent_reused(),
        classes: world.classes.len(),
        fit,
        inlining: watch.finish(&program, &optimizer),
        unverifiable: program
            .unverifiable_classes()
            .map(|(class, error)| format!("{}: {error}", class.binary_name()))
            .collect(),
        class_definers: world.class_definers.iter().map(|&method| program.method_label(method)).collect(),
        initialized_at_build_time: with_initializer().filter(|&&class| snapshot.is_initialized(class)).count(),
        initialized_at_run_time: with_initializer().filter(|&&class| snapshot.why_deferred(class).is_some()).count(),
    };
    // The link is when a build needs the most memory.
    drop(optimizer);
    drop(cache);
    image::write_executable(inputs, &compiled, options.linking, output)?;
    if let Some(path) = &options.report {
        let sizes = Sizes::measure(inputs, &compiled);
        Report { inputs, snapshot: &snapshot, reasons: &reasons, sizes, executable: output }.write(path)?;
    }
    // The process is about to end, and to free these piece by piece would take a second for a large program.
    std::mem::forget((compiled, world, reasons, snapshot));
    std::mem::forget(program);
    Ok(summary)
}

/// For each reachable method that the pattern names, the chain that keeps it: the method, then a step a line.
pub fn why(options: &Options, pattern: &str, progress: &dyn Progress) -> Result<Vec<Vec<String>>> {
    progress.begin(Stage::Boot);
    let program = Program::for_target(options.classpath, options.target)?;
    let (snapshot, _, reasons) = analyze(&program, &Runtime::embedded()?, options, progress)?;
    let methods = reasons.matching(&program, pattern)?;
    Ok(methods.into_iter().map(|method| reasons.chain(&program, snapshot.heap(), method)).collect())
}

/// For each reachable class whose initialiser is left to run time, its name and why; the application's first.
pub fn deferred(options: &Options, progress: &dyn Progress) -> Result<Vec<String>> {
    progress.begin(Stage::Boot);
    let program = Program::for_target(options.classpath, options.target)?;
    let (snapshot, ..) = analyze(&program, &Runtime::embedded()?, options, progress)?;
    let mut classes: Vec<_> = snapshot.deferred().map(|class| program.class(class)).collect();
    classes.retain(|class| class.initializer.is_some());
    classes.sort_by_key(|class| (class.is_platform(), class.name));
    let explain = |class: &Class| Some(format!("{} {}", class.binary_name(), snapshot.why_deferred(class.id)?));
    Ok(classes.into_iter().filter_map(explain).collect())
}
