//! What is drawn beside the board: each seat's name, clock and trays, the last action, and the view's facts.

use qipan_wire::pb;

use super::palette::{FAINT_TEXT, LAST_ACTION, TEXT};
use super::pieces::Style;
use super::{Picture, WIDTH, circle, fill, label, outlined};
use crate::layout::side_of;
use crate::{clock_text, facts_text};

const ROW: f32 = 30.0;
const TRAY: f32 = 36.0;
const PADDING: f32 = 6.0;
const MARGIN: f32 = 14.0;
/// In widths of a Latin letter.
const NAME_ROOM: usize = 32;
const CAPTION_ROOM: usize = 80;

impl Picture {
    fn seat_height(&self) -> f32 {
        if self.has_trays { ROW + TRAY } else { ROW }
    }

    /// Of two seats, one is above the board. More are listed below it.
    fn seats_above(&self) -> usize {
        usize::from(self.names.len() == 2)
    }

    pub(super) fn board_top(&self) -> f32 {
        PADDING + self.seats_above() as f32 * self.seat_height()
    }

    fn seat_top(&self, seat: u32) -> f32 {
        match (self.seats_above(), seat == self.near_seat) {
            (0, _) => self.board_bottom() + PADDING + seat as f32 * self.seat_height(),
            (_, true) => self.board_bottom() + PADDING,
            (_, false) => PADDING / 2.0,
        }
    }

    pub(super) fn height(&self) -> f32 {
        let seats_below = (self.names.len() - self.seats_above()) as f32;
        self.board_bottom() + PADDING + seats_below * self.seat_height() + 1.6 * ROW
    }

    pub(super) fn margin_marks(&self, view: &pb::GameView, ply: usize) -> Vec<String> {
        let mut marks = Vec::new();
        for (seat, status) in (0..).zip(view.table.iter().flat_map(|table| &table.seats)) {
            marks.extend(self.seat(view, seat, status));
            marks.extend(self.trays(view, seat));
        }
        let last = view.history.last().map_or("Start".to_owned(), |last| {
            let action = if last.action.is_empty() { "(unseen)" } else { &last.action };
            format!("{ply}. {action}  {}", facts_text(&last.facts))
        });
        let facts = view.surroundings.as_ref().map(|beside| facts_text(&beside.facts)).unwrap_or_default();
        for (text, rise) in [(last, 1.2 * ROW), (facts, 0.5 * ROW)].into_iter().filter(|line| !line.0.is_empty()) {
            let paint = format!(r#"{} xml:space="preserve""#, fill(FAINT_TEXT));
            marks.push(label((MARGIN, self.height() - rise), 14.0, &paint, &shortened(&text, CAPTION_ROOM)));
        }
        marks
    }

    fn seat(&self, view: &pb::GameView, seat: u32, status: &pb::SeatStatus) -> Vec<String> {
        let middle = (self.seat_top(seat) + ROW / 2.0).round();
        let name = self.names.get(seat as usize).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("Seat {seat}"), |name| shortened(name, NAME_ROOM));
        let outcome = view.table.as_ref().and_then(|table| table.outcome.as_ref());
        let verdict = |outcome: &pb::Outcome| match &outcome.winners[..] {
            [] => Some(outcome.reason.clone()),
            winners => winners.contains(&seat).then(|| format!("wins ({})", outcome.reason)),
        };
        let state = [
            outcome.and_then(verdict),
            status.out.then(|| "out".to_owned()),
            status.to_act.then(|| "to act".to_owned()),
            status.remaining_ms.map(|ms| clock_text(ms.into())),
            (status.periods > 0).then(|| format!("byo-yomi ×{}", status.periods)),
        ];
        let state = state.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let paint = format!(r#"{} text-anchor="end""#, fill(if status.to_act { LAST_ACTION } else { TEXT }));
        vec![
            circle((MARGIN + 8.0, middle), 8.0, &outlined(self.ink(side_of(view, seat)).solid, TEXT, 1.0)),
            label((MARGIN + 24.0, middle), 16.0, &fill(TEXT), &name),
            label((WIDTH - MARGIN, middle), 16.0, &paint, &state),
        ]
    }

    /// One row, with each kind of piece once and its number.
    fn trays(&self, view: &pb::GameView, seat: u32) -> Vec<String> {
        const HEADING: f32 = 66.0;
        let trays = view.surroundings.iter().flat_map(|beside| &beside.trays).filter(|tray| tray.seat == seat);
        let trays: Vec<_> = trays.map(|tray| (&tray.kind, counted(&tray.pieces))).collect();
        let kinds: usize = trays.iter().map(|tray| tray.1.len()).sum();
        let step = ((WIDTH - 2.0 * MARGIN - trays.len() as f32 * HEADING) / kinds.max(1) as f32).min(50.0);
        let scale = if self.style == Style::Block { 0.36 } else { 0.32 };
        let (mut marks, mut left, middle) = (Vec::new(), MARGIN, self.seat_top(seat) + ROW + TRAY / 2.0 - 2.0);
        for (heading, pieces) in trays.into_iter().filter(|_| self.has_trays) {
            marks.push(label((left, middle), 13.0, &fill(FAINT_TEXT), heading));
            left += HEADING;
            for (piece, count) in pieces {
                let number =
                    (count > 1).then(|| label((left + 31.0, middle + 8.0), 12.0, &fill(TEXT), &count.to_string()));
                let piece = self.piece(piece, (left + 14.0, middle), scale);
                marks.push(format!(r#"<g text-anchor="middle">{piece}</g>{}"#, number.unwrap_or_default()));
                left += step;
            }
        }
        marks
    }
}

fn counted(pieces: &[pb::Piece]) -> Vec<(&pb::Piece, usize)> {
    let mut kinds: Vec<(&pb::Piece, usize)> = Vec::new();
    for piece in pieces {
        match kinds.iter_mut().find(|kind| kind.0 == piece) {
            Some(kind) => kind.1 += 1,
            None => kinds.push((piece, 1)),
        }
    }
    kinds
}

fn shortened(text: &str, room: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += if c.is_ascii() { 1 } else { 2 };
        used <= room
    };
    let kept: String = text.chars().take_while(fits).collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}
