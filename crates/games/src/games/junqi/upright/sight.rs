//! What each viewer is told.

use super::army::UnitId;
use super::{Upright, Visibility, are_allied};
use crate::{Piece, Report, Rules, Seat, Sight, View};

impl Upright {
    /// Whether `sight` sees all of a seat's ranks.
    pub(super) fn sees_army(&self, sight: Sight, owner: Seat) -> bool {
        sight.covers(owner)
            || match (self.table.visibility, sight) {
                (Visibility::All, _) => !self.starters.is_empty(),
                (Visibility::Team, Sight::Seat(seat)) => {
                    are_allied(seat, owner) && self.starters.contains(seat) && self.starters.contains(owner)
                }
                _ => false,
            }
    }

    fn piece(&self, id: UnitId, sight: Sight) -> Piece {
        let unit = self.armies[id];
        let is_known_to = |sight| unit.shown || self.sees_army(sight, id.seat);
        if is_known_to(sight) {
            Piece::new(unit.kind.code(), id.seat).hidden_if(sight == Sight::Truth && !is_known_to(Sight::Spectator))
        } else {
            Piece::unknown(Some(id.seat.into()))
        }
    }

    pub(super) fn view_for(&self, sight: Sight) -> View {
        let seats = self.table.map.seats;
        let mut view = View::new(seats.len());
        for (cell, id) in self.on_board() {
            view.put(cell, self.piece(id, sight));
        }
        for seat in seats.minus(self.deploying).iter() {
            let lost = UnitId::army(seat).filter(|id| self.armies[*id].lost);
            let mut pieces: Vec<_> = lost.map(|id| self.piece(id, sight)).collect();
            // Sorted by what the viewer sees, so that a place in the tray tells nothing.
            pieces.sort_unstable();
            view.tray("lost", seat, pieces);
        }
        view.mark("shown", self.on_board().filter(|(_, id)| self.armies[*id].shown).map(|(cell, _)| cell));
        view.fact("phase", if self.is_deploying() { "deployment" } else { "play" });
        if self.table.has_allies() {
            view.fact("timeouts", self.timeouts_text());
        }
        view
    }

    pub(super) fn report_move(&self, text: String, sight: Sight) -> Report {
        let last = &self.last;
        let mut report = Report::new(text, last.path.iter().copied());
        if let Some(clash) = last.clash {
            report.fact("attacker", self.piece(clash.attacker, sight).code);
            report.fact("defender", self.piece(clash.defender, sight).code);
            report.fact("survivor", clash.survivor.name());
            if last.scouted {
                report.fact("scouted", self.piece(clash.defender, sight).code);
            }
        }
        if !last.flags_shown.is_empty() {
            report.fact("flag-shown", self.table.map.names(last.flags_shown.iter().copied()));
        }
        if !last.went_out.is_empty() {
            report.fact("out", last.went_out.iter().map(|seat| seat.to_string()).collect::<Vec<_>>().join(","));
        }
        report
    }
}
