//! The grammar of the command line. Where `java` has a flag for the same thing, ours has its spelling.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Compiles Java programs to standalone native executables.
#[derive(Parser)]
#[command(name = "javaot", version, after_help = "An argument @FILE stands for the words in that file, as for `java`.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// The JDK 25 to take the class library from [default: JAVAOT_JDK, JAVA_HOME, PATH, the usual folders]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub jdk: Option<PathBuf>,

    /// How to print progress, warnings and errors [default: human, and quiet for `run`]
    #[arg(long, global = true, value_name = "FORMAT", display_order = 101)]
    pub message_format: Option<super::messages::Format>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program
    Build(Build),
    /// Compile a program and run it
    Run(Run),
    /// Show the chain of calls that keeps a method in the executable
    #[command(allow_missing_positional = true)]
    Why(Why),
    /// List the classes that initialise at run time, and why
    Deferred(Program),
    /// Record, import, merge and show profiles
    #[command(subcommand)]
    Profile(super::profile::ProfileCommand),
    /// Print the folder of the JDK that builds use
    Jdk,
    /// Print a script that completes commands in a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub program: Program,

    /// The executable to write [default: the name of the jar or the main class]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// 0 builds faster, 2 runs faster
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "2"], default_value = "2")]
    #[arg(overrides_with = "optimization")]
    pub optimization: String,

    #[command(flatten)]
    pub profiles: super::profile::ProfileFlags,

    /// Add debugging information, for gdb and perf
    #[arg(short = 'g')]
    pub debug: bool,

    /// Link the C library in, so that the executable needs no other file
    #[arg(long = "static")]
    pub is_static: bool,

    /// The number of compiler threads [default: one for each CPU]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Print what is inlined into a method, and why: Class.method, or Class.*
    #[arg(long, value_name = "PATTERN")]
    pub print_inlining: Vec<String>,

    /// Write a method's inlining decisions to the executable's name with .replay added
    #[arg(long, value_name = "PATTERN")]
    pub dump_replay: Vec<String>,

    /// Follow the inlining decisions in a replay file
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,

    /// Where to keep machine code for later builds [default: ~/.cache/javaot/code]
    #[arg(long, value_name = "DIR", env = "JAVAOT_CODE_CACHE")]
    pub code_cache: Option<PathBuf>,

    /// Neither use nor keep machine code from other builds
    #[arg(long)]
    pub no_code_cache: bool,

    /// Print the time and memory of each stage, and the time of each pass
    #[arg(long)]
    pub timings: bool,

    /// Write a page that shows what fills the executable, where the time went, and why each class is kept
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("output", |flag| flag.help("Keep the executable in this file")))]
pub struct Run {
    #[command(flatten)]
    pub build: Build,

    /// The program's arguments
    #[arg(last = true)]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
pub struct Why {
    #[command(flatten)]
    pub program: Program,

    /// A method as Class.method, or all of a class as Class.*
    pub method: String,
}

/// What decides which code is reachable.
#[derive(Args)]
#[command(group(ArgGroup::new("input").required(true).multiple(true)))]
pub struct Program {
    /// A jar, whose manifest may name the main class and more jars
    #[arg(group = "input")]
    pub jar: Option<PathBuf>,

    /// Jars and folders, separated by colons; DIR/* means the jars in DIR. Also spelled -cp
    #[arg(long, value_name = "PATH", group = "input")]
    pub class_path: Vec<OsString>,

    /// The class whose main method starts the program
    #[arg(long, value_name = "CLASS")]
    pub main_class: Option<String>,

    /// A program in one of the JDK's modules
    #[arg(short, long, value_name = "MODULE[/CLASS]", group = "input", conflicts_with_all = ["jar", "main_class"])]
    pub module: Option<String>,

    #[command(flatten)]
    pub target: super::target::TargetFlags,

    /// Check assertions in the application's classes. Also spelled -ea
    #[arg(long, overrides_with = "enable_assertions")]
    pub enable_assertions: bool,

    /// What computed look-ups may find: all they could mean, or only what --keep and the jars' metadata declare
    #[arg(long, value_name = "MODE", value_parser = ["all", "declared"], default_value = "all")]
    pub reflection: String,

    /// Keep classes for reflection, whole: a class, or a prefix and * as in java.time.*
    #[arg(long, value_name = "PATTERN")]
    pub keep: Vec<String>,

    /// A default for a system property; JAVA_TOOL_OPTIONS can override it at run time
    #[arg(short = 'D', value_name = "KEY=VALUE", value_parser = parse_property)]
    pub properties: Vec<(String, String)>,
}

impl Arguments {
    pub fn completions(shell: Shell) -> String {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "javaot", &mut script);
        String::from_utf8_lossy(&script).trim_end().to_owned()
    }

    /// Exits after printing help, or a mistake in the words.
    pub fn read(words: impl Iterator<Item = OsString>) -> Arguments {
        // clap would take these for runs of one-letter flags.
        let mut is_another_command = false;
        Arguments::parse_from(words.map(|word| match word.to_str() {
            _ if is_another_command || word == "--" => {
                is_another_command = true;
                word
            }
            Some("-cp" | "-classpath") => "--class-path".into(),
            Some("-ea" | "-enableassertions") => "--enable-assertions".into(),
            _ => word,
        }))
    }
}

fn parse_property(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').unwrap_or((text, "")) {
        ("", _) => Err("the property has no name"),
        (key, value) => Ok((key.to_owned(), value.to_owned())),
    }
}
