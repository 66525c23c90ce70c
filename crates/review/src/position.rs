//! One position, in the message that a live stream uses.

use qipan_games::{State, Viewer, Viewpoint};
use qipan_table::{Audience, Refusal, Seq, Turn};
use qipan_wire::table::encode_outcome;
use qipan_wire::view::{encode_board, encode_turn, table_state};
use qipan_wire::{ApiError, pb};

use crate::Review;
use crate::review::Snapshot;

#[derive(Debug)]
pub struct Position {
    /// The number of actions that lead to it, those of a side line too.
    pub ply: usize,
    /// The truth, whatever the viewpoint.
    pub state: State,
    pub view: pb::GameView,
}

impl Review {
    /// Position `ply`, or by default the last, and then the side line if there is one.
    pub fn position(
        &self,
        viewpoint: Viewpoint,
        ply: Option<usize>,
        side_line: &[pb::SideAction],
    ) -> Result<Position, ApiError> {
        let ply = ply.unwrap_or(self.plies());
        let mut position = Position { ply, state: self.state(ply)?.clone(), view: self.frame(viewpoint, ply)? };
        position.view.history = self.steps.iter().take(ply).map(|step| step.ply(viewpoint, self.notation)).collect();
        self.play_side_line(&mut position, viewpoint, side_line)?;
        Ok(position)
    }

    /// The truth of [`Review::position`].
    pub fn state_after(&self, ply: Option<usize>, side_line: &[pb::SideAction]) -> Result<State, ApiError> {
        let ply = ply.unwrap_or(self.plies());
        let mut position = Position { ply, state: self.state(ply)?.clone(), view: Default::default() };
        self.play_side_line(&mut position, Viewpoint::Spectator, side_line)?;
        Ok(position.state)
    }

    /// The view of position `ply`, with no history but the action that led to it.
    pub fn frame(&self, viewpoint: Viewpoint, ply: usize) -> Result<pb::GameView, ApiError> {
        let (info, Snapshot { table, inherited }) = (self.info(viewpoint)?, self.snapshot(ply)?);
        let mut turns = Vec::new();
        for seat in viewpoint.covered(table.to_act()).iter() {
            let player = table.charter().player(seat).ok_or(Refusal::NotSeated)?;
            turns.extend(table.turns(table.audience(player, Some(Viewer::Seat(seat)))?).map(encode_turn));
        }
        // A duplicate game's live view never has the seed, so its last position does, even if a resignation followed.
        let ended = if ply == self.plies() && self.charter().is_duplicate() { &self.last } else { table };
        let seed = ended.revealed_seed().map(|seed| seed.0.to_vec()).unwrap_or_default();
        let mut view = pb::GameView {
            info: Some(info),
            table: Some(pb::TableState { turns, seed, ..table_state(table, Audience::SPECTATORS) }),
            history: self.steps[ply.saturating_sub(1)..ply]
                .iter()
                .map(|step| step.ply(viewpoint, self.notation))
                .collect(),
            ..encode_board(&table.true_state().view_from(viewpoint))
        };
        if let Some(state) = inherited {
            self.overlay_state(&mut view, state, viewpoint);
        }
        Ok(view)
    }

    /// The truth at position `ply`.
    pub fn state(&self, ply: usize) -> Result<&State, ApiError> {
        self.snapshot(ply).map(|snapshot| snapshot.inherited.as_ref().unwrap_or(snapshot.table.true_state()))
    }

    fn snapshot(&self, ply: usize) -> Result<&Snapshot, ApiError> {
        let too_far = || ApiError::field("ply", format_args!("must be from 0 to {} in this game", self.plies()));
        self.snapshots.get(ply).ok_or_else(too_far)
    }

    /// Replaces the view's board and turns with those of a state that has no table: an inherited or side-line position.
    pub(crate) fn overlay_state(&self, view: &mut pb::GameView, state: &State, viewpoint: Viewpoint) {
        let board = encode_board(&state.view_from(viewpoint));
        (view.pieces, view.fog, view.surroundings) = (board.pieces, board.fog, board.surroundings);
        let table = view.table.get_or_insert_default();
        for (seat, status) in self.charter().seats().iter().zip(&mut table.seats) {
            let (to_act, out) = (state.to_act().contains(seat), state.out().contains(seat));
            let pb::SeatStatus { remaining_ms, periods, .. } = *status;
            *status = pb::SeatStatus { to_act, out, remaining_ms, periods, ..Default::default() };
        }
        let turn = |seat| encode_turn(Turn { seat, token: Seq::NONE, inputs: state.inputs(seat) });
        table.turns = viewpoint.covered(state.to_act()).iter().map(turn).collect();
        table.offers.clear();
        table.outcome = state.outcome().map(encode_outcome);
    }
}
