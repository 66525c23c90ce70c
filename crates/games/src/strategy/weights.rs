//! Evaluations that are a weighted sum of features. `scripts/tune-bots` fits the weights, and writes their files.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Takes the features of a position.
pub trait Tally {
    /// `parts` is in [`Weights::PARTS`] to a whole.
    fn add_parts(&mut self, feature: usize, parts: i32);

    fn add(&mut self, feature: usize, count: i32) {
        self.add_parts(feature, count * Weights::PARTS);
    }
}

impl Tally for Vec<(usize, i32)> {
    fn add_parts(&mut self, feature: usize, parts: i32) {
        self.push((feature, parts));
    }
}

pub(crate) struct Sum<'a> {
    weights: &'a [AtomicI32],
    parts: i32,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add_parts(&mut self, feature: usize, parts: i32) {
        self.parts += self.weights[feature].load(Relaxed) * parts;
    }
}

/// A table of features.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub(crate) name: &'static str,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// The weights that tuning starts from, repeated to fill the table.
    pub(crate) guess: &'static [i32],
    /// Whether each column should be worth about as much as the next.
    pub(crate) is_smooth: bool,
    pub(crate) first: usize,
}

impl Term {
    /// The term at `index`, with its features numbered after those of the terms before it.
    pub(crate) const fn among(terms: &[Self], mut index: usize) -> Self {
        let mut term = terms[index];
        while index > 0 {
            index -= 1;
            term.first += terms[index].rows * terms[index].columns;
        }
        term
    }

    /// The last column stands for all that are beyond it.
    #[inline(always)]
    pub(crate) fn at(self, row: usize, column: usize) -> usize {
        self.first + row * self.columns + column.min(self.columns - 1)
    }

    /// In a table of one row.
    #[inline(always)]
    pub(crate) fn of(self, column: usize) -> usize {
        self.at(0, column)
    }
}

/// Declares each [`Term`] as `NAME[rows][columns] = guess;`, with `~` for `=` if it is smooth, and `TERMS` as all of them.
macro_rules! terms {
    ($($(#[$about:meta])* $name:ident[$rows:expr][$columns:expr] $how:tt $guess:expr;)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum TermOrder { $($name),+ }
        pub(super) const TERMS: &[$crate::strategy::Term] = &[$(
            $crate::strategy::Term {
                name: stringify!($name),
                rows: $rows,
                columns: $columns,
                guess: &$guess,
                is_smooth: matches!(stringify!($how).as_bytes(), b"~"),
                first: 0,
            }
        ),+];
        $($(#[$about])* const $name: $crate::strategy::Term =
            $crate::strategy::Term::among(TERMS, TermOrder::$name as usize);)+
    };
}

/// The [`Weights`] of some terms, from a file beside the caller's.
macro_rules! weights {
    ($terms:expr, $file:literal) => {
        std::sync::LazyLock::new(|| $crate::Weights::read($terms, include_str!($file), (file!(), $file)))
    };
}

pub(crate) use {terms, weights};

/// In the unit of [`Strategy::evaluate`](crate::Strategy::evaluate).
pub struct Weights {
    terms: &'static [Term],
    /// A source file, and the name of their file beside it.
    pub source: (&'static str, &'static str),
    /// Only tuning changes them, between its rounds of games.
    values: Box<[AtomicI32]>,
}

impl Weights {
    pub const PARTS: i32 = 64;

    /// A file that does not fit the terms gives their guesses, so that tuning can start. A test finds such a file.
    pub(crate) fn read(terms: &'static [Term], text: &str, source: (&'static str, &'static str)) -> Self {
        let mut weights = Self { terms, source, values: Box::default() };
        let (read, guesses) = (Vec::from_iter(text.split_whitespace().flat_map(str::parse)), weights.guesses());
        weights.values = if read.len() == guesses.len() { read } else { guesses }.into_iter().map(Into::into).collect();
        weights
    }

    pub fn guesses(&self) -> Vec<i32> {
        self.terms.iter().flat_map(|term| term.guess.iter().copied().cycle().take(term.rows * term.columns)).collect()
    }

    /// For each feature, whether it should be worth about as much as the next.
    pub fn smooth(&self) -> Vec<bool> {
        let row = |term: &Term| Vec::from_iter((1..=term.columns).map(|next| term.is_smooth && next < term.columns));
        self.terms.iter().flat_map(|term| row(term).repeat(term.rows)).collect()
    }

    pub fn get(&self, feature: usize) -> i32 {
        self.values[feature].load(Relaxed)
    }

    pub fn set(&self, feature: usize, weight: i32) {
        self.values[feature].store(weight, Relaxed);
    }

    /// What their file should hold.
    pub fn text(&self) -> String {
        let (mut text, mut features) = ("# Written by scripts/tune-bots.\n".to_owned(), 0..);
        for term in self.terms {
            text += &format!("{}\n", term.name);
            for _ in 0..term.rows {
                let row = features.by_ref().take(term.columns).map(|feature| format!("{:4}", self.get(feature)));
                text += &(Vec::from_iter(row).join(" ") + "\n");
            }
        }
        text
    }

    #[inline]
    pub(crate) fn sum(&self, count: impl FnOnce(&mut Sum<'_>)) -> i32 {
        let mut sum = Sum { weights: &self.values, parts: 0 };
        count(&mut sum);
        sum.parts / Self::PARTS
    }
}
