//! The options that a game declares, and checked values for them.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Serialize;

use crate::SetupError;
use crate::error::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct OptionSpec {
    pub name: &'static str,
    #[serde(flatten)]
    pub kind: OptionKind,
    pub default: &'static str,
    pub description: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum OptionKind {
    Choice {
        values: &'static [&'static str],
    },
    Boolean,
    Integer {
        min: i64,
        max: i64,
    },
    /// A multiple of `step`.
    Number {
        min: f64,
        max: f64,
        step: f64,
    },
    /// Read by the game itself.
    Text {
        max_bytes: usize,
    },
}

impl OptionSpec {
    /// For games that end by repetition, a move count or passes.
    pub const AUTO_END: Self =
        Self::boolean("auto-end", "true", "Whether repetition, move counts and passes end the game by themselves.");

    /// The first value is the default.
    pub const fn choice(name: &'static str, values: &'static [&'static str], description: &'static str) -> Self {
        Self { name, kind: OptionKind::Choice { values }, default: values[0], description }
    }

    pub const fn boolean(name: &'static str, default: &'static str, description: &'static str) -> Self {
        Self { name, kind: OptionKind::Boolean, default, description }
    }

    pub const fn integer(
        name: &'static str,
        default: &'static str,
        range: std::ops::RangeInclusive<i64>,
        description: &'static str,
    ) -> Self {
        Self { name, kind: OptionKind::Integer { min: *range.start(), max: *range.end() }, default, description }
    }

    fn canonical(&self, value: &str) -> Result<String, SetupError> {
        let text = value.trim();
        let number = text.parse::<f64>().ok();
        let (canonical, wanted) = match self.kind {
            OptionKind::Choice { values } => (
                values
                    .iter()
                    .find(|known| known.eq_ignore_ascii_case(text) || number.is_some_and(|n| known.parse() == Ok(n)))
                    .map(ToString::to_string),
                format!("one of {}", values.join(", ")),
            ),
            OptionKind::Boolean => {
                (text.to_ascii_lowercase().parse::<bool>().ok().map(|on| on.to_string()), "true or false".to_owned())
            }
            OptionKind::Integer { min, max } => {
                (multiple(number, min as f64, max as f64, 1.0), format!("a whole number from {min} to {max}"))
            }
            OptionKind::Number { min, max, step } => {
                (multiple(number, min, max, step), format!("a multiple of {step} from {min} to {max}"))
            }
            OptionKind::Text { max_bytes } => (
                (text.len() <= max_bytes && !text.contains(char::is_control)).then(|| text.to_owned()),
                format!("one line of at most {max_bytes} bytes"),
            ),
        };
        canonical.ok_or_else(|| SetupError::option(self.name, format!("`{}` is not {wanted}", quoted(text))))
    }
}

fn multiple(number: Option<f64>, min: f64, max: f64, step: f64) -> Option<String> {
    // Adding zero turns -0 into 0.
    number.filter(|n| (min..=max).contains(n) && (n / step).fract() == 0.0).map(|n| (n + 0.0).to_string())
}

/// A canonical value for every option of one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Options(BTreeMap<&'static str, String>);

impl Options {
    pub(crate) fn defaults(specs: &[OptionSpec]) -> Self {
        Self(specs.iter().map(|spec| (spec.name, spec.default.to_owned())).collect())
    }

    pub(crate) fn set(&mut self, spec: &OptionSpec, value: &str) -> Result<(), SetupError> {
        self.0.insert(spec.name, spec.canonical(value)?);
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(name, value)| (*name, value.as_str()))
    }

    /// The value, or nothing for an option that the game does not have.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.text(name) == "true"
    }

    pub fn number<T: FromStr>(&self, name: &'static str) -> Result<T, SetupError> {
        self.text(name).parse().map_err(|_| SetupError::option(name, "not a number that fits"))
    }

    /// See [`OptionSpec::AUTO_END`].
    pub fn auto_end(&self) -> bool {
        self.text(OptionSpec::AUTO_END.name) != "false"
    }
}
