//! Option sets and random play, for suites that run on every game.

use std::fmt;

use crate::{
    Board, Chance, FastChance, Game, Layout, OptionKind, OptionSpec, Options, Seat, Setup, SetupError, State, registry,
};

/// Gives this process one more game, which no catalogue lists: `model` under another id, with other rules. It is for a
/// test's own binary, to see how the platform bears rules that go wrong.
pub fn register_unlisted(id: &'static str, model: &Game, start: fn(Setup<'_>) -> Result<State, SetupError>) {
    registry::UNLISTED.get_or_init(|| Game { id, seats: model.seats.clone(), start, ..*model });
}

/// A game with options that go together.
#[derive(Clone)]
pub struct Case {
    pub game: &'static Game,
    pub revision: u32,
    pub options: Options,
    pub layout: Layout,
}

impl Case {
    fn new(game: &'static Game, given: &[(&str, String)]) -> Option<Self> {
        let options = game.options(given.iter().map(|(name, value)| (name, value))).ok()?;
        Some(Self { game, revision: game.revision, layout: game.layout(&options).ok()?, options })
    }

    pub fn is_default(&self) -> bool {
        self.options == self.game.default_options()
    }

    pub fn start(&self, position: Option<&str>, chance: &mut dyn Chance) -> Result<State, SetupError> {
        self.game.start_from(Setup { revision: self.revision, options: &self.options, position, chance })
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.game.id)?;
        if self.revision != self.game.revision {
            write!(f, " revision={}", self.revision)?;
        }
        self.options.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

/// For every game: its defaults, each other value of each option alone (of a range, the ends), and some seeded
/// mixtures. `auto-end` stays on, since without it random play ends only at the length limit.
pub fn cases() -> Vec<Case> {
    const MIXTURES: usize = 4;
    let mut cases: Vec<Case> = Vec::new();
    for game in registry::all() {
        let chance: &mut dyn Chance = &mut FastChance::new(0);
        let specs = || game.options.iter().filter(|spec| **spec != OptionSpec::AUTO_END);
        let alone = specs().flat_map(|spec| values(spec).into_iter().map(|value| vec![(spec.name, value)]));
        let mut mixture =
            || specs().filter_map(|spec| Some((spec.name, chance.choose(&values(spec))?.clone()))).collect();
        let mixtures: Vec<Vec<_>> = (0..MIXTURES).map(|_| mixture()).collect();
        for given in std::iter::once(Vec::new()).chain(alone).chain(mixtures) {
            let is_new = |new: &Case| !cases.iter().any(|old| old.game.id == game.id && old.options == new.options);
            let case = Case::new(game, &given).filter(is_new);
            cases.extend(case);
        }
    }
    cases
}

/// The [`cases`] under each revision of their rules, since old games are still replayed and carried on.
pub fn cases_of_every_revision() -> Vec<Case> {
    let revisions = |case: Case| (1..=case.revision).map(move |revision| Case { revision, ..case.clone() });
    cases().into_iter().flat_map(revisions).collect()
}

fn values(spec: &OptionSpec) -> Vec<String> {
    match spec.kind {
        OptionKind::Choice { values } => values.iter().map(ToString::to_string).collect(),
        OptionKind::Boolean => vec!["false".to_owned(), "true".to_owned()],
        OptionKind::Integer { min, max } => vec![min.to_string(), spec.default.to_owned(), max.to_string()],
        OptionKind::Number { min, max, .. } => vec![min.to_string(), spec.default.to_owned(), max.to_string()],
        OptionKind::Text { .. } => vec![spec.default.to_owned()],
    }
}

/// A seat that is to act, and an action put together from the inputs offered to it.
pub fn random_turn(state: &State, board: &Board, chance: &mut dyn Chance) -> Option<(Seat, String)> {
    let seat = *chance.choose(&state.to_act().iter().collect::<Vec<_>>())?;
    Some((seat, state.inputs(seat).random_action(board, chance)?))
}
