//! Pieces on cells, and material.

use std::ops::RangeInclusive;

use qipan_games::{Board, Cell, Game, Layout, Piece, Side, State};
use qipan_wire::{ApiError, pb};

const EMPTY: &str = ".";
/// An error quotes at most this much of a name.
const MAX_QUOTED_CHARS: usize = 20;

/// A kind of piece, of one side or of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    code: &'static str,
    side: Option<Side>,
}

impl Kind {
    /// As `N`, or with a side as `0:M`.
    fn parse(game: &Game, layout: &Layout, field: &str, text: &str) -> Result<Self, ApiError> {
        let (side, code) = text.split_once(':').map_or((None, text), |(side, code)| (Some(side), code));
        let side = side.map(|side| {
            let number = side.trim().parse().ok().filter(|number| usize::from(*number) < layout.sides.len());
            number
                .map(Side)
                .ok_or_else(|| refusal(field, text, &format!("has no side from 0 to {}", layout.sides.len() - 1)))
        });
        let codes = || game.pieces.iter().map(|piece| piece.code).filter(|code| *code != Piece::UNKNOWN);
        let unknown = || {
            let codes = codes().collect::<Vec<_>>().join(" ");
            refusal(field, text, &format!("is none of {codes}; a side may come first, as in 0:CODE"))
        };
        Ok(Self { code: codes().find(|known| *known == code.trim()).ok_or_else(unknown)?, side: side.transpose()? })
    }

    fn covers(self, piece: &Piece) -> bool {
        self.code == piece.code && self.side.is_none_or(|side| piece.side == Some(side))
    }
}

fn refusal(field: &str, name: &str, cause: &str) -> ApiError {
    let name: String = name.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect();
    ApiError::field(field, format_args!("name `{name}`, which {cause}"))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// A cell's name, and what may stand on it, with `None` for nothing. Cells go by name, since options change their numbers.
    pieces: Vec<(String, Vec<Option<Kind>>)>,
    material: Vec<(Kind, RangeInclusive<usize>)>,
}

impl Pattern {
    /// `layout` is the one under the filter's options.
    pub(crate) fn parse(game: &Game, layout: &Layout, asked: &pb::PatternFilter) -> Result<Self, ApiError> {
        let board = &layout.board;
        if asked.pieces.len() > board.cells.len() || asked.material.len() > game.pieces.len() * (layout.sides.len() + 1)
        {
            return Err(ApiError::field("pattern", "names more cells or pieces than the game has"));
        }
        let mut pattern = Self { pieces: Vec::new(), material: Vec::new() };
        for (name, kinds) in &asked.pieces {
            let cell = board.find(name.trim()).ok_or_else(|| refusal("pieces", name, "is no cell of this board"))?;
            let kind =
                |text: &str| (text.trim() != EMPTY).then(|| Kind::parse(game, layout, "pieces", text)).transpose();
            let mut kinds = kinds.split('|').map(kind).collect::<Result<Vec<_>, _>>()?;
            kinds.sort_unstable();
            kinds.dedup();
            pattern.pieces.push((board.name(cell).to_owned(), kinds));
        }
        for (name, pb::CountRange { min, max }) in &asked.material {
            let range = *min as usize..=max.unwrap_or(u32::MAX) as usize;
            if range.is_empty() {
                return Err(refusal("material", name, "has a least number above its greatest"));
            }
            pattern.material.push((Kind::parse(game, layout, "material", name)?, range));
        }
        Ok(pattern)
    }

    /// The test of a position on `board`, or `None` if that lacks one of the cells.
    pub(crate) fn on<'a>(&'a self, board: &Board) -> Option<impl Fn(&State) -> bool + use<'a>> {
        let cells = self.pieces.iter().map(|(name, kinds)| Some((board.find(name)?, kinds)));
        let cells: Vec<(Cell, _)> = cells.collect::<Option<_>>()?;
        Some(move |state: &State| {
            let view = state.true_view();
            let pieces = view.pieces();
            let holds = |(cell, kinds): &(Cell, &Vec<Option<Kind>>)| {
                let from = &pieces[pieces.partition_point(|(other, _)| other < cell)..];
                let here = &from[..from.partition_point(|(other, _)| other == cell)];
                kinds.iter().any(|kind| kind.map_or(here.is_empty(), |kind| here.iter().any(|(_, it)| kind.covers(it))))
            };
            let count = |kind: &Kind| pieces.iter().filter(|(_, piece)| kind.covers(piece)).count();
            cells.iter().all(holds) && self.material.iter().all(|(kind, range)| range.contains(&count(kind)))
        })
    }
}
