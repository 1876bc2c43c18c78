//! Errors that the user can put right. Each names its cause and the next step.

use std::fmt;

/// Bad input. Return it through `anyhow`; the command line prints the help after the chain of causes.
#[derive(Debug)]
pub struct Problem {
    pub cause: String,
    pub help: String,
}

/// Makes an error from what is wrong and what to do about it.
pub fn problem(cause: impl Into<String>, help: impl Into<String>) -> anyhow::Error {
    Problem { cause: cause.into(), help: help.into() }.into()
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Problem {}
