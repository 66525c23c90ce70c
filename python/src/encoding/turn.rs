//! One seat's action, put together from numbered steps.

use qipan_games::{Board, Cell, CellSet, Input, Seat, State};

use super::Numbering;
use super::numbering::DONE;

/// The steps of an input's actions: some fixed ones, and then one for each cell that is picked.
#[derive(Clone)]
struct Family {
    input: Input,
    lead: Vec<u32>,
    /// The step that would pick cell 0.
    first_pick: u32,
}

impl Family {
    /// `None` if it uses a word that the game has not declared.
    fn new(input: Input, numbering: &Numbering, board: &Board) -> Option<Self> {
        let (mut lead, mut first_pick, mut word) = (Vec::new(), 0, input.prefix.as_str());
        match input.after[..] {
            _ if input.max_picks == 0 => {}
            _ if input.piece.is_some() => (first_pick, word) = (numbering.drops_of(word)?, ""),
            [] => {}
            [from, to] => (lead, word) = (vec![numbering.moves_from(from) + u32::from(to.0)], ""),
            [cell, ..] => match word.strip_suffix(board.name(cell)) {
                Some(before) => (first_pick, word) = (numbering.moves_from(cell), before),
                // A separator follows the cell, which is then a point of its own.
                None => (lead, word) = (vec![numbering.point(cell)], ""),
            },
        }
        for word in [word, input.suffix].into_iter().filter(|word| !word.is_empty()) {
            lead.push(numbering.word(word)?);
        }
        Some(Self { input, lead, first_pick })
    }

    /// The steps of `taken` that are picks, if it is the start of one of these actions.
    fn picks<'a>(&self, taken: &'a [u32], numbering: &Numbering) -> Option<&'a [u32]> {
        let picks = taken.strip_prefix(self.lead.as_slice())?;
        let is_offered = |step: &u32| {
            numbering.cell_after(self.first_pick, *step).is_some_and(|cell| self.input.cells.contains(cell))
        };
        picks.iter().all(is_offered).then_some(picks)
    }

    fn cell(&self, pick: u32) -> Cell {
        Cell((pick - self.first_pick) as u16)
    }

    /// The piece that each pick of a deployment places, and where it may go.
    fn stock(&self) -> impl Iterator<Item = (&'static str, &CellSet)> {
        let kinds = self.input.stock.iter();
        kinds.flat_map(|stock| std::iter::repeat_n((stock.piece, &stock.cells), stock.count.into()))
    }

    fn offer(&self, taken: &[u32], numbering: &Numbering, steps: &mut Vec<u32>) {
        if let Some(next) = self.lead.get(taken.len()) {
            steps.extend(self.lead.starts_with(taken).then_some(*next));
        } else if let Some(picks) = self.picks(taken, numbering) {
            let cells = self.stock().nth(picks.len()).map_or(&self.input.cells, |(_, cells)| cells);
            steps.extend(cells.iter().map(|cell| self.first_pick + u32::from(cell.0)).filter(|it| !picks.contains(it)));
            if picks.len() >= self.input.min_picks.into() {
                steps.extend(numbering.word(DONE));
            }
        }
    }

    fn text(&self, picks: &[u32], board: &Board) -> String {
        let mut text = String::with_capacity(16);
        text.push_str(&self.input.prefix);
        if self.input.stock.is_empty() {
            for (index, pick) in picks.iter().enumerate() {
                text.extend((index > 0).then_some(','));
                text.push_str(board.name(self.cell(*pick)));
            }
        } else {
            let mut placed: Vec<_> = picks.iter().zip(self.stock().map(|(piece, _)| piece)).collect();
            placed.sort_unstable();
            text.extend(placed.iter().map(|(_, piece)| *piece));
        }
        text + self.input.suffix
    }

    /// The reverse of [`Family::text`].
    fn read(&self, text: &str, numbering: &Numbering, board: &Board) -> Option<Vec<u32>> {
        let Input { prefix, suffix, cells, min_picks, max_picks, stock, .. } = &self.input;
        let mut rest = text.strip_prefix(prefix.as_str())?.strip_suffix(suffix)?;
        let picked: Vec<_> = if stock.is_empty() {
            rest.split_terminator(',').map(|name| board.find(name)).collect::<Option<_>>()?
        } else {
            let mut placed = Vec::new();
            for cell in cells.iter() {
                let kind = stock.iter().position(|stock| rest.starts_with(stock.piece))?;
                rest = &rest[stock[kind].piece.len()..];
                placed.push((kind, cell));
            }
            placed.sort_unstable();
            placed.into_iter().map(|(_, cell)| cell).collect()
        };
        let (least, most) = (usize::from(*min_picks), usize::from(*max_picks));
        let fits = (least..=most).contains(&picked.len()) && picked.iter().all(|cell| cells.contains(*cell));
        let picks = picked.iter().map(|cell| self.first_pick + u32::from(cell.0));
        let done = numbering.word(DONE).filter(|_| picked.len() < most);
        fits.then(|| self.lead.iter().copied().chain(picks).chain(done).collect())
    }
}

#[derive(Clone)]
pub struct Turn {
    pub seat: Seat,
    families: Vec<Family>,
    /// The steps so far.
    pub taken: Vec<u32>,
    /// The steps that may come next, in ascending order.
    pub legal: Vec<u32>,
}

impl Turn {
    /// `None` if the game offers a word that it has not declared.
    pub fn new(state: &State, seat: Seat, numbering: &Numbering, board: &Board) -> Option<Self> {
        let inputs = state.inputs(seat).into_vec();
        let mut families = Vec::with_capacity(inputs.len());
        for input in inputs {
            families.push(Family::new(input, numbering, board)?);
        }
        let mut turn = Self { seat, families, taken: Vec::new(), legal: Vec::with_capacity(64) };
        turn.list_steps(numbering);
        Some(turn)
    }

    fn list_steps(&mut self, numbering: &Numbering) {
        self.legal.clear();
        self.families.iter().for_each(|family| family.offer(&self.taken, numbering, &mut self.legal));
        self.legal.sort_unstable();
        self.legal.dedup();
    }

    pub fn allows(&self, step: u32) -> bool {
        self.legal.binary_search(&step).is_ok()
    }

    /// Takes a step that it [allows](Self::allows), and gives the action's text if that completes it.
    pub fn take(&mut self, step: u32, numbering: &Numbering, board: &Board) -> Option<String> {
        let is_done = numbering.word_of(step) == Some(DONE);
        self.taken.extend((!is_done).then_some(step));
        let text = self.families.iter().find_map(|family| {
            let picks = family.picks(&self.taken, numbering)?;
            (is_done || picks.len() == usize::from(family.input.max_picks)).then(|| family.text(picks, board))
        });
        if text.is_none() {
            self.list_steps(numbering);
        }
        text
    }

    /// All the steps of a legal action, given in canonical text.
    pub fn steps_of(&self, text: &str, numbering: &Numbering, board: &Board) -> Option<Vec<u32>> {
        self.families.iter().find_map(|family| family.read(text, numbering, board))
    }

    /// In a deployment, its pieces in the order in which they are placed.
    pub fn stock(&self) -> impl Iterator<Item = &'static str> {
        self.families.iter().flat_map(Family::stock).map(|(piece, _)| piece)
    }
}
