//! A game under given options and one revision of its rules.

use std::sync::Arc;

use pyo3::prelude::*;
use qipan_games::{Game, Layout, Notation, Options, Seat, SetupError, Viewpoint};

use crate::encoding::{Numbering, Tensor};
use crate::errors;

pub struct Variant {
    pub game: &'static Game,
    pub revision: u32,
    pub options: Options,
    pub layout: Layout,
    pub numbering: Numbering,
    pub tensor: Tensor,
}

impl Variant {
    pub fn new(game: &'static Game, revision: u32, options: Options) -> PyResult<Arc<Self>> {
        if !(1..=game.revision).contains(&revision) {
            return Err(errors::setup(SetupError::UnknownRevision { game: game.id, revision }));
        }
        let layout = game.layout(&options).map_err(errors::setup)?;
        let (numbering, tensor) = (Numbering::new(game, &options, &layout.board), Tensor::new(game, &layout));
        Ok(Arc::new(Self { game, revision, options, layout, numbering, tensor }))
    }

    pub fn seat(&self, number: i64) -> PyResult<Seat> {
        let seats = self.layout.seats();
        let seat = usize::try_from(number).ok().filter(|index| *index < seats).and_then(Seat::new);
        seat.ok_or_else(|| errors::value(format!("there is no seat {number}: this game has 0 to {}", seats - 1)))
    }

    pub fn viewpoint(&self, viewer: &Bound<'_, PyAny>) -> PyResult<Viewpoint> {
        match viewer.extract::<&str>() {
            Ok("truth") => Ok(Viewpoint::Truth),
            Ok("spectator") => Ok(Viewpoint::Spectator),
            _ => {
                let wanted = |_| errors::value("a viewer is a seat's number, \"spectator\" or \"truth\"");
                self.seat(viewer.extract().map_err(wanted)?).map(Viewpoint::Seat)
            }
        }
    }

    pub fn notation(&self, id: Option<&str>) -> PyResult<&'static Notation> {
        let Some(id) = id else { return Ok(self.game.default_notation()) };
        self.game.notation(&id.trim().to_ascii_lowercase()).ok_or_else(|| {
            let known: Vec<_> = self.game.notations().map(|notation| notation.id).collect();
            errors::value(format!("{} has no notation {id:?} (it has: {})", self.game.id, known.join(", ")))
        })
    }
}
