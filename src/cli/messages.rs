//! Prints what a command has to say: as text for people, or as one JSON object a line on standard output.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};

use crate::problem::Problem;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    /// Only warnings and errors
    Quiet,
    /// One object a line, on standard output
    Json,
}

static FORMAT: OnceLock<Format> = OnceLock::new();

pub fn set_format(format: Format) {
    FORMAT.get_or_init(|| format);
}

pub fn format() -> Format {
    FORMAT.get().copied().unwrap_or_default()
}

/// A note or, if it starts with `warning: `, a warning.
pub fn say(text: impl Display) {
    let text = text.to_string();
    match text.strip_prefix("warning: ") {
        Some(warning) if format() == Format::Json => drop(print_object("warning", warning, json!({}))),
        Some(warning) => print_labelled("warning", AnsiColor::Yellow, warning),
        None => tell("note", text, json!({})),
    }
}

/// A note whose facts programs get as fields of their own.
pub fn tell(kind: &str, text: impl Display, facts: Value) {
    // A build goes on even if nobody listens.
    match format() {
        Format::Human => drop(writeln!(io::stderr(), "{text}")),
        Format::Quiet => {}
        Format::Json => drop(print_object(kind, text, facts)),
    }
}

/// What the command was asked for. A reader that has seen enough, such as `head`, is no error.
pub fn answer(text: impl Display) -> Result<()> {
    let outcome = match format() {
        Format::Json => print_object("answer", text, json!({})),
        Format::Human | Format::Quiet => writeln!(io::stdout(), "{text}"),
    };
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot print the answer"),
        _ => Ok(()),
    }
}

pub fn report(error: &anyhow::Error) {
    let help = error.downcast_ref::<Problem>().map(|problem| &problem.help);
    if format() == Format::Json {
        return drop(print_object("error", format_args!("{error:#}"), json!({ "help": help })));
    }
    print_labelled("error", AnsiColor::Red, format_args!("{error:#}"));
    help.into_iter().for_each(|help| print_labelled("  help", AnsiColor::Cyan, help));
}

/// The stream drops the colour unless it is a terminal, and heeds `NO_COLOR` and `CLICOLOR_FORCE`.
fn print_labelled(label: &str, colour: AnsiColor, text: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {text}");
}

fn print_object(kind: &str, message: impl Display, mut object: Value) -> io::Result<()> {
    object["type"] = kind.into();
    object["message"] = message.to_string().into();
    writeln!(io::stdout(), "{object}")
}
