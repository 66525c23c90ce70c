//! The options that a game declares, and checked values for them.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::SetupError;
use crate::error::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct OptionSpec {
    pub name: &'static str,
    #[serde(flatten)]
    pub kind: OptionKind,
    pub default: &'static str,
    pub description: &'static str,
    /// Another default, which applies while another option has some value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_when: Option<DefaultWhen>,
    /// See [`OptionSpec::added_later`].
    #[serde(skip)]
    pub is_added_later: bool,
}

/// While `option` has `value`, an option that is not given is `default`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DefaultWhen {
    pub option: &'static str,
    pub value: &'static str,
    pub default: &'static str,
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

    pub const fn new(name: &'static str, kind: OptionKind, default: &'static str, description: &'static str) -> Self {
        Self { name, kind, default, description, default_when: None, is_added_later: false }
    }

    /// For an option that a released game gains. At its default it is not written, so the game's logs, queues and
    /// fingerprints stay as they were, and the release before can read them.
    #[must_use]
    pub const fn added_later(self) -> Self {
        Self { is_added_later: true, ..self }
    }

    #[must_use]
    pub const fn default_when(self, option: &'static str, value: &'static str, default: &'static str) -> Self {
        Self { default_when: Some(DefaultWhen { option, value, default }), ..self }
    }

    /// The first value is the default.
    pub const fn choice(name: &'static str, values: &'static [&'static str], description: &'static str) -> Self {
        Self::new(name, OptionKind::Choice { values }, values[0], description)
    }

    pub const fn boolean(name: &'static str, default: &'static str, description: &'static str) -> Self {
        Self::new(name, OptionKind::Boolean, default, description)
    }

    pub const fn integer(
        name: &'static str,
        default: &'static str,
        range: std::ops::RangeInclusive<i64>,
        description: &'static str,
    ) -> Self {
        Self::new(name, OptionKind::Integer { min: *range.start(), max: *range.end() }, default, description)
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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(
    /// Sorted by name. Every live game holds one, and a map would take twice the space.
    Vec<Value>,
);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Value {
    name: &'static str,
    text: Box<str>,
    is_written: bool,
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Options {
    pub(crate) fn set(&mut self, spec: &OptionSpec, value: &str) -> Result<(), SetupError> {
        self.insert(spec, spec.canonical(value)?);
        Ok(())
    }

    /// Gives each option that has no value yet its default.
    pub(crate) fn with_defaults(mut self, specs: &[OptionSpec]) -> Self {
        for spec in specs {
            if self.place_of(spec.name).is_err() {
                let other = spec.default_when.filter(|when| self.text(when.option) == when.value);
                self.insert(spec, other.map_or(spec.default, |when| when.default).to_owned());
            }
        }
        self.0.shrink_to_fit();
        self
    }

    fn place_of(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by_key(&name, |value| value.name)
    }

    fn insert(&mut self, spec: &OptionSpec, text: String) {
        let is_written = !spec.is_added_later || text != spec.default;
        let value = Value { name: spec.name, text: text.into(), is_written };
        match self.place_of(spec.name) {
            Ok(place) => self.0[place] = value,
            Err(place) => self.0.insert(place, value),
        }
    }

    /// The options as they are stored and sent: all but those [added later](OptionSpec::added_later) that have their
    /// defaults.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().filter(|value| value.is_written).map(|value| (value.name, &*value.text))
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|value| (value.name, &*value.text))
    }

    /// The value, or nothing for an option that the game does not have.
    pub fn text(&self, name: &str) -> &str {
        self.place_of(name).map_or("", |place| &self.0[place].text)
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
