//! What a bot makes of a move before it plays it.

use super::attacks::attacks;
use super::kind::Kind;
use super::position::{Move, Position};

/// In the order of [`Kind`]. A piece that is taken changes sides, so it counts twice.
pub(super) const VALUES: [i32; Kind::ALL.len()] = [420, 370, 280, 240, 160, 140, 45, 0, 600, 520, 280, 280, 280, 270];

/// What changes hands when it is taken.
fn prize(kind: Kind) -> i32 {
    VALUES[kind as usize] + VALUES[kind.unpromoted() as usize]
}

pub(super) fn gain(position: &Position, mv: Move) -> i32 {
    let Move::Step { from, to, promotes } = mv else { return 0 };
    let Some((own, taken)) = position.kind_at(from).zip(position.kind_at(to)) else { return 0 };
    let is_guarded = || position.aimed_at(to, position.turn().opponent()).any(|(_, cover)| cover.is_empty());
    if prize(own) > prize(taken) + 110 && is_guarded() {
        return prize(taken) - prize(own);
    }
    let promoted = own.promoted().filter(|_| promotes).map_or(0, |kind| VALUES[kind as usize] - VALUES[own as usize]);
    prize(taken) + promoted - prize(own) / 20
}

/// Whether the piece that moves would attack the enemy's king.
pub(super) fn checks(position: &Position, mv: Move) -> bool {
    let (kind, to) = match mv {
        Move::Drop { kind, to } => (Some(kind), to),
        Move::Step { from, to, promotes: true } => (position.kind_at(from).and_then(Kind::promoted), to),
        Move::Step { from, to, .. } => (position.kind_at(from), to),
    };
    let (mover, king) = (position.turn(), position.king(position.turn().opponent()));
    kind.zip(king).is_some_and(|(kind, king)| attacks(mover, kind, to, position.occupied()).has(king))
}
