//! A view as JSON, with cells by name: the form in `qipan analyze` and in exports.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::{Board, Cell, Effect, Notation, Piece, Report, Seat, State, Tray, View, Viewpoint};

/// What one viewpoint knows of the board and of the last action.
pub struct Observation<'a> {
    board: &'a Board,
    view: View,
    last: Option<NamedReport<'a>>,
}

impl<'a> Observation<'a> {
    pub fn of(state: &State, viewpoint: Viewpoint, board: &'a Board, notation: &Notation) -> Self {
        let view = state.view_from(viewpoint);
        let last = state.last_seat().map(|seat| {
            let report = state.report_from(viewpoint);
            let shown = Some((state.written_from(viewpoint, &view, &report, notation), state.effects(viewpoint)));
            NamedReport { board, seat, report, shown }
        });
        Self { board, view, last }
    }
}

impl Serialize for Observation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { board, view, last } = self;
        let owner = |stack: &[(Cell, Piece)]| Some((board.name(stack[0].0), stack[0].1.side?.0));
        let revealed = || view.pieces().iter().filter(|(_, piece)| piece.was_hidden).map(|(cell, _)| board.name(*cell));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("cells", &NamedPieces { view, board })?;
        map.serialize_entry("owners", &Map(|| stacks(view).filter_map(owner)))?;
        map.serialize_entry("fog", &List(|| view.fog.iter().map(|cell| board.name(cell))))?;
        map.serialize_entry("was_hidden", &List(revealed))?;
        map.serialize_entry("sides", &List(|| view.sides.iter().map(|side| side.0)))?;
        map.serialize_entry("trays", &List(|| view.trays.iter().map(NamedTray)))?;
        map.serialize_entry("facts", &Map(|| view.facts.iter().map(|(name, value)| (name, value))))?;
        for (name, cells) in &view.marks {
            map.serialize_entry(name, &List(|| cells.iter().map(|cell| board.name(cell))))?;
        }
        map.serialize_entry("last", last)?;
        map.end()
    }
}

fn stacks(view: &View) -> impl Iterator<Item = &[(Cell, Piece)]> {
    view.pieces().chunk_by(|a, b| a.0 == b.0)
}

/// The code of the piece on each occupied cell. Pieces that share a cell are joined by commas.
pub struct NamedPieces<'a> {
    pub view: &'a View,
    pub board: &'a Board,
}

impl Serialize for NamedPieces<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let codes = |stack: &[(Cell, Piece)]| match stack {
            [(_, piece)] => Cow::from(piece.code),
            _ => stack.iter().map(|(_, piece)| piece.code).collect::<Vec<_>>().join(",").into(),
        };
        serializer.collect_map(stacks(self.view).map(|stack| (self.board.name(stack[0].0), codes(stack))))
    }
}

/// What one viewpoint learnt of an action.
pub struct NamedReport<'a> {
    board: &'a Board,
    seat: Seat,
    report: Report,
    /// Its text in a notation, and its effects.
    shown: Option<(Option<String>, Vec<Effect>)>,
}

impl<'a> NamedReport<'a> {
    pub fn new(seat: Seat, report: Report, board: &'a Board) -> Self {
        Self { board, seat, report, shown: None }
    }
}

impl Serialize for NamedReport<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { board, seat, report, shown } = self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("seat", seat)?;
        map.serialize_entry("action", &report.action)?;
        map.serialize_entry("path", &List(|| report.path.iter().map(|cell| board.name(*cell))))?;
        map.serialize_entry("facts", &Map(|| report.facts.iter().map(|(name, value)| (name, value))))?;
        if let Some((text, effects)) = shown {
            map.serialize_entry("text", text)?;
            map.serialize_entry("effects", &List(|| effects.iter().map(|effect| NamedEffect(effect, board))))?;
        }
        map.end()
    }
}

struct NamedTray<'a>(&'a Tray);

impl Serialize for NamedTray<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Tray { kind, seat, pieces } = self.0;
        let revealed = || pieces.iter().enumerate().filter(|(_, piece)| piece.was_hidden).map(|(index, _)| index);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("seat", seat)?;
        map.serialize_entry("pieces", &List(|| pieces.iter().map(|piece| piece.code)))?;
        map.serialize_entry("was_hidden", &List(revealed))?;
        map.end()
    }
}

struct NamedEffect<'a>(&'a Effect, &'a Board);

impl Serialize for NamedEffect<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Effect { kind, piece, cells, seat, die, battle }, board) = self;
        let names = List(|| cells.iter().map(|cell| board.name(*cell)));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kind", kind)?;
        entry_if(&mut map, "piece", piece.map(|piece| piece.code))?;
        entry_if(&mut map, "side", piece.and_then(|piece| piece.side).map(|side| side.0))?;
        entry_if(&mut map, "cells", (!cells.is_empty()).then_some(names))?;
        entry_if(&mut map, "seat", *seat)?;
        entry_if(&mut map, "die", *die)?;
        entry_if(&mut map, "defender", battle.map(|(defender, _)| defender.code))?;
        entry_if(&mut map, "survivor", battle.map(|(_, survivor)| survivor))?;
        map.end()
    }
}

fn entry_if<M: SerializeMap>(map: &mut M, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(name, &value))
}

/// Serializes an iterator without collecting it.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// As [`List`], for pairs.
struct Map<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Map<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}
