//! What a seat knew at each of its decisions.

use qipan_games::{Board, Game, NamedPieces, NamedReport, Observation, Options, Report, Seat, State, Viewpoint};
use qipan_table::{Charter, CorruptLog};
use serde::Serialize;

#[derive(Clone, Debug)]
pub(crate) struct Observed {
    /// As JSON.
    pub observation: String,
    /// As JSON: the seat's last action and all that followed, as it was told them.
    pub witnessed: String,
    pub legal: Vec<String>,
    pub true_position: Option<String>,
    /// As JSON, in a game with secrets.
    pub true_cells: Option<String>,
}

/// Follows one game after another.
pub(crate) struct Observer {
    wants_truth: bool,
    /// Kept from game to game, since laying out a board costs as much as many rows.
    setup: Option<(&'static Game, Options, Board)>,
    /// The number of reports of each action: one for each seat, or one for all in a game without secrets.
    viewers: usize,
    /// Who played each action that stands, and its reports.
    history: Vec<(Seat, Vec<Report>)>,
}

impl Observer {
    pub fn new(wants_truth: bool) -> Self {
        Self { wants_truth, setup: None, viewers: 0, history: Vec::new() }
    }

    pub fn begin(&mut self, charter: &Charter) -> Result<(), CorruptLog> {
        let (game, options) = (charter.terms.game, &charter.terms.options);
        if self.setup.as_ref().is_none_or(|(last, last_options, _)| last.id != game.id || last_options != options) {
            let layout = game.layout(options).map_err(|_| CorruptLog("the game cannot be set up"))?;
            self.setup = Some((game, options.clone(), layout.board));
        }
        self.viewers = if game.traits.hidden_information { charter.players.len() } else { 1 };
        self.history.clear();
        Ok(())
    }

    /// Call with the state after each event.
    pub fn witness(&mut self, state: &State) {
        self.history.truncate(state.plies() as usize);
        if let Some(seat) = state.last_seat().filter(|_| self.history.len() < state.plies() as usize) {
            let viewers = (0..self.viewers).filter_map(Seat::new);
            self.history.push((seat, viewers.map(|viewer| state.report_from(Viewpoint::Seat(viewer))).collect()));
        }
    }

    /// `None` only before [`Observer::begin`].
    pub fn observe(&self, state: &State, seat: Seat) -> Option<Observed> {
        let (game, _, board) = self.setup.as_ref()?;
        let since = self.history.iter().rposition(|(actor, _)| *actor == seat).unwrap_or(0);
        let told = |(actor, reports): &(Seat, Vec<Report>)| {
            Some(NamedReport::new(*actor, reports.get(seat.index()).or(reports.first())?.clone(), board))
        };
        let mut legal = state.listed(seat);
        // Most actions differ in their first bytes, and comparing those as a number is several times quicker.
        legal.sort_by_cached_key(|text| {
            text.bytes().chain([0; 8]).take(8).fold(0, |key, byte| key << 8 | u64::from(byte))
        });
        if legal.iter().any(|text| text.len() > 8) {
            legal.sort();
        }
        let has_secrets = self.wants_truth && game.traits.hidden_information;
        Some(Observed {
            observation: json(&Observation::of(state, Viewpoint::Seat(seat), board, game.default_notation()), 2048)?,
            witnessed: json(&self.history[since..].iter().filter_map(told).collect::<Vec<_>>(), 256)?,
            legal,
            true_position: self.wants_truth.then(|| state.position()),
            true_cells: has_secrets.then(|| json(&NamedPieces { view: &state.true_view(), board }, 512)).flatten(),
        })
    }
}

/// Never `None` for these types, whose keys are all text.
fn json(value: &impl Serialize, usual_bytes: usize) -> Option<String> {
    let mut bytes = Vec::with_capacity(usual_bytes);
    serde_json::to_writer(&mut bytes, value).ok()?;
    String::from_utf8(bytes).ok()
}
