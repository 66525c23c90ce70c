//! The legal actions in the form that a client needs: what to click, and the text that results.

use serde::Serialize;

use crate::{Board, Cell, CellSet, Chance};

/// A family of actions. Each is `prefix`, then the names of the picked cells joined by commas, then `suffix`.
///
/// With a `stock`, it is instead `prefix`, then one piece code for each of `cells`, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub prefix: String,
    /// The cells that `prefix` names, in the order that a player clicks them.
    pub after: Vec<Cell>,
    /// The piece in hand that `prefix` names.
    pub piece: Option<&'static str>,
    pub cells: CellSet,
    /// How many distinct cells to pick. A button has none.
    pub min_picks: u16,
    pub max_picks: u16,
    pub suffix: &'static str,
    pub stock: Vec<Stock>,
}

/// Pieces of one kind to deploy, and where they may stand. The kinds are listed so that placing them in order,
/// each on any free cell that it is allowed, always succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stock {
    pub piece: &'static str,
    pub count: u16,
    pub cells: CellSet,
}

/// The kinds of [`Input`], as a player sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Button,
    Point,
    Points,
    Piece,
    Move,
    Promotion,
    Drop,
    Removal,
    Deployment,
}

impl Input {
    pub fn gesture(&self) -> Gesture {
        match self {
            _ if !self.stock.is_empty() => Gesture::Deployment,
            Self { piece: Some(_), .. } => Gesture::Drop,
            Self { max_picks: 0, .. } if self.after.is_empty() => Gesture::Button,
            Self { max_picks: 0, .. } => Gesture::Piece,
            _ if self.min_picks != 1 || self.max_picks > 1 || self.prefix.ends_with(',') => Gesture::Points,
            _ if self.after.is_empty() => Gesture::Point,
            _ if self.prefix.ends_with('x') => Gesture::Removal,
            _ if self.suffix.is_empty() => Gesture::Move,
            _ => Gesture::Promotion,
        }
    }

    /// An action with no cell to pick: `pass`, `roll`.
    pub fn button(text: impl Into<String>) -> Self {
        Self { prefix: text.into(), ..Self::default() }
    }

    /// One of `cells`, after `prefix`.
    pub fn pick(prefix: impl Into<String>, cells: CellSet) -> Self {
        Self { prefix: prefix.into(), cells, min_picks: 1, max_picks: 1, ..Self::default() }
    }

    /// The piece on `from`, whose name is `name`, goes to one of `targets`.
    pub fn step(from: Cell, name: String, targets: CellSet) -> Self {
        Self { after: vec![from], ..Self::pick(name, targets) }
    }

    pub fn action(&self, board: &Board, picked: &[Cell]) -> String {
        let names: Vec<_> = picked.iter().map(|cell| board.name(*cell)).collect();
        format!("{}{}{}", self.prefix, names.join(","), self.suffix)
    }

    /// One of this input's actions, put together as a client without rules would.
    pub fn random_action(&self, board: &Board, chance: &mut dyn Chance) -> String {
        let mut free: Vec<_> = self.cells.iter().collect();
        chance.shuffle(&mut free);
        if self.stock.is_empty() {
            let picks = self.min_picks + chance.below(u32::from(self.max_picks - self.min_picks) + 1) as u16;
            free.truncate(picks.into());
            return self.action(board, &free);
        }
        let mut placed = Vec::new();
        for stock in &self.stock {
            let taken = free.extract_if(.., |cell| stock.cells.contains(*cell)).take(stock.count.into());
            placed.extend(taken.map(|cell| (cell, stock.piece)));
            chance.shuffle(&mut free);
        }
        placed.sort_unstable();
        placed.iter().fold(self.prefix.clone(), |text, (_, piece)| text + piece)
    }
}

/// Everything that one seat may do now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs(Vec<Input>);

impl Inputs {
    /// Adds an input, unless it has too few cells to make an action of.
    pub fn push(&mut self, input: Input) {
        if input.min_picks == 0 || input.cells.len() >= input.min_picks.into() {
            self.0.push(input);
        }
    }

    /// Adds from-to moves, in any order, as one input for each origin.
    pub fn steps(&mut self, moves: impl IntoIterator<Item = (Cell, Cell)>, name: impl Fn(Cell) -> String) {
        self.steps_with_suffix(moves, "", name);
    }

    /// As [`Inputs::steps`], for moves whose text ends in `suffix`, such as promotions.
    pub fn steps_with_suffix(
        &mut self,
        moves: impl IntoIterator<Item = (Cell, Cell)>,
        suffix: &'static str,
        name: impl Fn(Cell) -> String,
    ) {
        // Nested iterators run much faster through `for_each` than through `collect`.
        let mut sorted = Vec::with_capacity(64);
        moves.into_iter().for_each(|step| sorted.push(step));
        sorted.sort_unstable();
        self.0.reserve(16);
        for group in sorted.chunk_by(|a, b| a.0 == b.0) {
            let from = group[0].0;
            self.0.push(Input { suffix, ..Input::step(from, name(from), group.iter().map(|m| m.1).collect()) });
        }
    }

    /// A random action. Each input weighs as much as it has cells, so that a `pass` is as rare as any one point.
    pub fn random_action(&self, board: &Board, chance: &mut dyn Chance) -> Option<String> {
        let weight = |input: &Input| if input.min_picks == 0 { 1 } else { input.cells.len() as u32 };
        let mut left = chance.below(self.0.iter().map(weight).sum());
        let input = self.0.iter().find(|input| left.checked_sub(weight(input)).map(|rest| left = rest).is_none())?;
        Some(input.random_action(board, chance))
    }

    pub fn as_slice(&self) -> &[Input] {
        &self.0
    }

    pub fn into_vec(self) -> Vec<Input> {
        self.0
    }
}
