//! `qipan.Record`.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use qipan_export::{ReadGame, entries, from_record, to_record};
use qipan_games::{Seat, Viewpoint};
use qipan_records::{Draft, Ending, Fault, Header, Move};
use qipan_review::{Review, html};
use qipan_table::GameId;
use qipan_wire::pb;
use serde_json::json;

use crate::game::Game;
use crate::play::{Draws, Play};
use crate::state::State;
use crate::variant::Variant;
use crate::{convert, errors};

#[pyclass(frozen, module = "qipan")]
pub struct Record {
    pub record: qipan_records::Record,
    /// What it was read from, which also has any clocks, offers and takebacks.
    source: Option<ReadGame>,
}

impl Record {
    pub fn of_game(read: ReadGame) -> Result<Self, Fault> {
        Ok(Self { record: to_record(&read.game)?, source: Some(read) })
    }

    pub fn of_play(play: &Play, players: Vec<String>, tags: BTreeMap<String, String>, comment: &str) -> PyResult<Self> {
        let (history, Variant { game, revision, options, .. }) = (play.history()?, &*play.variant);
        let ending = play.state.outcome().map(|outcome| Ending {
            winners: outcome.winners,
            reason: outcome.reason.to_string(),
            margin: outcome.margin(),
        });
        let mut draft = Draft::new(game);
        draft.set_revision(*revision);
        let (options, position, chance) = (options.clone(), history.position.clone(), play.draws.used().to_vec());
        let comment = comment.to_owned();
        draft.header = Header { options, position, players, ending, tags, comment, chance, ..draft.header };
        draft.moves.extend(history.plies().map(|(seat, action)| Move { seat: Some(seat), ..Move::new(action) }));
        Ok(Self { record: draft.check().map_err(errors::record)?, source: None })
    }

    /// As a line of an export.
    pub fn archived(&self) -> PyResult<pb::ArchivedGame> {
        let mut read = match &self.source {
            Some(read) => read.clone(),
            None => ReadGame::unchecked(1, None, from_record(&self.record, convert::now()).map_err(errors::record)?),
        };
        read.fill_in_id(false);
        Ok(read.game)
    }

    fn header(&self) -> &Header {
        self.record.header()
    }

    fn variant(&self) -> PyResult<Arc<Variant>> {
        let Header { game, revision, options, .. } = self.header();
        Variant::new(game, *revision, options.clone())
    }

    fn start(&self) -> PyResult<State> {
        let Header { position, chance, players, .. } = self.header();
        let play = Play::start(self.variant()?, position.clone(), Draws::new(0, chance.clone()))?;
        Ok(State { play, names: players.clone() })
    }
}

#[pymethods]
impl Record {
    #[getter]
    fn game(&self) -> PyResult<Game> {
        self.variant().map(Game)
    }

    #[getter]
    fn id(&self) -> Option<&str> {
        self.header().id.as_deref()
    }

    #[getter]
    fn position(&self) -> Option<&str> {
        self.header().position.as_deref()
    }

    #[getter]
    fn players(&self) -> &[String] {
        &self.header().players
    }

    #[getter]
    fn tags(&self) -> &BTreeMap<String, String> {
        &self.header().tags
    }

    #[getter]
    fn comment(&self) -> &str {
        &self.header().comment
    }

    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let fields = |it: &Ending| json!({"winners": it.winners, "reason": it.reason, "margin": it.margin});
        convert::plain(py, &self.header().ending.as_ref().map(fields))
    }

    #[getter]
    fn actions(&self) -> Vec<&str> {
        self.record.plies().iter().map(|ply| ply.action.as_str()).collect()
    }

    #[getter]
    fn plies<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let plies = self.record.plies().iter().map(|ply| {
            json!({"seat": ply.seat, "action": ply.action, "comment": ply.comment, "think_ms": ply.think.map(|it| it.0)})
        });
        convert::plain(py, &plies.collect::<Vec<_>>())
    }

    #[getter]
    fn remarks(&self) -> Vec<String> {
        let remarks = self.source.as_ref().map_or(self.record.remarks(), |read| &read.remarks);
        remarks.iter().map(ToString::to_string).collect()
    }

    #[pyo3(signature = (ply = None))]
    fn state(&self, ply: Option<i64>) -> PyResult<State> {
        let plies = self.record.plies();
        let played = ply.map_or(Some(plies), |ply| plies.get(..usize::try_from(ply).ok()?));
        let played =
            played.ok_or_else(|| PyIndexError::new_err(format!("the ply must be from 0 to {}", plies.len())))?;
        let mut state = self.start()?;
        played.iter().try_for_each(|ply| state.play.replay(ply.seat, &ply.action))?;
        with_fresh_luck(state)
    }

    fn replay(&self) -> PyResult<Replay> {
        let plies: Vec<_> = self.record.plies().iter().map(|ply| (ply.seat, ply.action.clone())).collect();
        Ok(Replay { state: self.start()?, plies: plies.into_iter() })
    }

    #[pyo3(signature = (viewer = None))]
    fn html(&self, py: Python<'_>, viewer: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
        let (variant, game) = (self.variant()?, self.archived()?);
        let viewpoint = viewer.map_or(Ok(Viewpoint::Truth), |viewer| variant.viewpoint(viewer))?;
        let result = self.header().ending.as_ref().map(|ending| ending.reason.clone()).unwrap_or_default();
        let captions = html::Captions { title: variant.game.name.en.to_owned(), result, ..Default::default() };
        py.detach(|| {
            let log = entries(&game).map_err(errors::record)?;
            let review = Review::new(GameId(Default::default()), &log).map_err(errors::record)?;
            let review = review.annotated(self.header().players.clone(), game.notes.unwrap_or_default());
            html::page(&review, &captions, viewpoint, 0).map_err(|error| errors::record(error.message))
        })
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.state(None)?.draw(Viewpoint::Truth)
    }

    fn __repr__(&self) -> String {
        let Header { game, players, .. } = self.header();
        format!("<Record of {}, {} plies, players {players:?}>", game.id, self.record.plies().len())
    }
}

/// Otherwise playing on from it would roll the dice that the game went on to roll.
fn with_fresh_luck(mut state: State) -> PyResult<State> {
    state.play.draws.reseed(convert::seed_or_fresh(None)?);
    Ok(state)
}

#[pyclass(module = "qipan._native")]
pub struct Replay {
    state: State,
    plies: std::vec::IntoIter<(Seat, String)>,
}

#[pymethods]
impl Replay {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> PyResult<Option<(State, usize, String)>> {
        let Some((seat, action)) = self.plies.next() else { return Ok(None) };
        let before = with_fresh_luck(self.state.clone())?;
        self.state.play.replay(seat, &action)?;
        Ok(Some((before, seat.index(), action)))
    }
}
