//! Which engine to run, and how.

use std::str::FromStr;
use std::time::Duration;

/// A command line, split as a shell would split it. No shell runs it, so nothing in it is expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
}

impl FromStr for Program {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(command).ok_or("a quote is not closed")?.into_iter();
        Ok(Self { path: words.next().ok_or("it names no program")?, arguments: words.collect() })
    }
}

/// An option of the engine's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err("write NAME=VALUE on one line, such as Threads=2");
        }
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub program: Program,
    pub options: Vec<Setting>,
    /// How long the engine may take to start, and to answer beyond the time that it was given.
    pub patience: Duration,
}
