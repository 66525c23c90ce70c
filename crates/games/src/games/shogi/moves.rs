//! The legal moves of the side to move.

use super::attacks::{attacks, between, range, ray};
use super::kind::Kind;
use super::position::{Move, Position};
use super::squares::{Squares, behind, promotion_zone};
use crate::{ActionError, Cell, Rule, Seat};

pub(super) struct Moves<'a> {
    position: &'a Position,
    mover: Seat,
    /// Where a piece other than the king may end: in check, only where it takes or blocks the one checker.
    answers: Squares,
    pinned: Squares,
}

/// Where one piece can go. A square in both sets leaves promotion to the player.
pub(super) struct Targets {
    pub plain: Squares,
    pub promoting: Squares,
}

impl<'a> Moves<'a> {
    pub fn of(position: &'a Position) -> Self {
        let mover = position.turn();
        let (mut answers, mut pinned) = (Squares::ALL, Squares::NONE);
        if let Some(king) = position.king(mover) {
            for (attacker, cover) in position.aimed_at(king, mover.opponent()) {
                if cover.is_empty() {
                    answers = answers & (between(king, attacker) | Squares::of(attacker));
                } else if !cover.has_several() {
                    pinned = pinned | cover;
                }
            }
        }
        Self { position, mover, answers, pinned }
    }

    pub fn exist(&self) -> bool {
        self.pieces().any(|(from, kind)| !self.safe_reach(from, kind).is_empty())
            || self.drops().any(|(_, targets)| !targets.is_empty())
    }

    pub fn steps(&self) -> impl Iterator<Item = (Cell, Targets)> + '_ {
        self.steps_from(self.position.army(self.mover))
    }

    /// Every move. The pawns that are not pinned, often half the pieces, are moved all at once.
    pub fn list(&self, mut add: impl FnMut(Move)) {
        let (army, pawns) = (self.position.army(self.mover), self.position.pawns(self.mover) - self.pinned);
        let ahead = (pawns.advanced(self.mover) - army) & self.answers;
        for (squares, promotes) in
            [(ahead - Kind::Pawn.dead_squares(self.mover), false), (ahead & promotion_zone(self.mover), true)]
        {
            squares.for_each(|to| add(Move::Step { from: behind(to, self.mover), to, promotes }));
        }
        for (from, targets) in self.steps_from(army - pawns) {
            targets.plain.for_each(|to| add(Move::Step { from, to, promotes: false }));
            targets.promoting.for_each(|to| add(Move::Step { from, to, promotes: true }));
        }
        for (kind, squares) in self.drops() {
            squares.for_each(|to| add(Move::Drop { kind, to }));
        }
    }

    /// Each move that takes a piece, with promotion wherever that is allowed.
    pub fn captures(&self, mut add: impl FnMut(Move)) {
        let enemies = self.position.army(self.mover.opponent());
        for (from, kind) in self.pieces().filter(|(from, kind)| !(self.reach(*from, *kind) & enemies).is_empty()) {
            let (reach, promoting) = (self.safe_reach(from, kind) & enemies, self.split(from, kind, enemies).promoting);
            reach.for_each(|to| add(Move::Step { from, to, promotes: promoting.has(to) }));
        }
    }

    fn steps_from(&self, squares: Squares) -> impl Iterator<Item = (Cell, Targets)> + '_ {
        self.position.within(squares).map(|(from, kind)| (from, self.split(from, kind, self.safe_reach(from, kind))))
    }

    pub fn drops(&self) -> impl Iterator<Item = (Kind, Squares)> + '_ {
        self.position.hand(self.mover).map(|(kind, _)| (kind, self.drop_targets(kind)))
    }

    pub fn check(&self, mv: Move) -> Result<(), ActionError> {
        let broken = match mv {
            Move::Step { from, to, promotes } => self.rule_against_step(from, to, promotes),
            Move::Drop { kind, to } => self.rule_against_drop(kind, to),
        };
        broken.map_or(Ok(()), |rule| Err(ActionError::illegal(rule)))
    }

    fn pieces(&self) -> impl Iterator<Item = (Cell, Kind)> + '_ {
        self.position.within(self.position.army(self.mover))
    }

    fn reach(&self, from: Cell, kind: Kind) -> Squares {
        attacks(self.mover, kind, from, self.position.occupied()) - self.position.army(self.mover)
    }

    /// The part of a piece's reach that leaves its king out of check.
    #[inline(always)]
    fn safe_reach(&self, from: Cell, kind: Kind) -> Squares {
        let reach = self.reach(from, kind);
        if kind == Kind::King {
            return self.unattacked(reach, from);
        }
        match self.position.king(self.mover) {
            Some(king) if self.pinned.has(from) => reach & self.answers & ray(king, from),
            _ => reach & self.answers,
        }
    }

    fn unattacked(&self, squares: Squares, king: Cell) -> Squares {
        // The king is no cover for the squares behind it.
        let is_covered = |(_, cover): (Cell, Squares)| !(cover - Squares::of(king)).is_empty();
        squares.iter().filter(|to| self.position.aimed_at(*to, self.mover.opponent()).all(is_covered)).collect()
    }

    #[inline]
    fn split(&self, from: Cell, kind: Kind, reach: Squares) -> Targets {
        let zone = promotion_zone(self.mover);
        let promoting = match kind.promoted() {
            None => Squares::NONE,
            Some(_) if zone.has(from) => reach,
            Some(_) => reach & zone,
        };
        Targets { plain: reach - kind.dead_squares(self.mover), promoting }
    }

    fn drop_targets(&self, kind: Kind) -> Squares {
        let targets = self.answers - self.position.occupied() - kind.dead_squares(self.mover);
        if kind != Kind::Pawn {
            return targets;
        }
        let targets = targets - self.pawn_files();
        let enemy = self.mover.opponent();
        let checking = self.position.king(enemy).map_or(Squares::NONE, |king| range(enemy, Kind::Pawn, king));
        targets - (targets & checking).iter().filter(|to| self.pawn_drop_mates(*to)).collect()
    }

    fn pawn_files(&self) -> Squares {
        self.position.pawns(self.mover).iter().map(Squares::file_of).fold(Squares::NONE, Squares::union)
    }

    /// No drop can block a pawn's check, so this recurses no further.
    fn pawn_drop_mates(&self, to: Cell) -> bool {
        let mut after = *self.position;
        after.play(Move::Drop { kind: Kind::Pawn, to });
        !Moves::of(&after).exist()
    }

    fn rule_on_check(&self) -> Rule {
        if self.answers == Squares::ALL {
            Rule::new("into-check", "the king would be in check")
        } else {
            Rule::new("check-unanswered", "the check must be answered")
        }
    }

    fn rule_against_step(&self, from: Cell, to: Cell, promotes: bool) -> Option<Rule> {
        let Some((_, kind)) = self.position.at(from).filter(|(owner, _)| *owner == self.mover) else {
            return Some(Rule::new("not-your-piece", "none of your pieces stands there"));
        };
        let targets = self.split(from, kind, Squares::of(to));
        if !self.reach(from, kind).has(to) {
            Some(Rule::new("cannot-move-there", "that piece cannot move there"))
        } else if !self.safe_reach(from, kind).has(to) {
            Some(self.rule_on_check())
        } else if promotes && kind.promoted().is_none() {
            Some(Rule::new("never-promotes", "a king, a gold and a promoted piece do not promote"))
        } else if promotes && targets.promoting.is_empty() {
            Some(Rule::new(
                "no-promotion-here",
                "a piece promotes only on a move into, within or out of the far three ranks",
            ))
        } else if !promotes && targets.plain.is_empty() {
            Some(Rule::new("must-promote", "a piece that could never move again must promote"))
        } else {
            None
        }
    }

    fn rule_against_drop(&self, kind: Kind, to: Cell) -> Option<Rule> {
        if !self.position.hand(self.mover).any(|(held, _)| held == kind) {
            Some(Rule::new("not-in-hand", "that piece is not in your hand"))
        } else if self.position.occupied().has(to) {
            Some(Rule::new("occupied", "a piece is dropped only on an empty square"))
        } else if kind.dead_squares(self.mover).has(to) {
            Some(Rule::new("dead-drop", "a piece may not be dropped where it could never move"))
        } else if kind == Kind::Pawn && self.pawn_files().has(to) {
            Some(Rule::new("two-pawns", "a side may not have two unpromoted pawns on a file"))
        } else if !self.answers.has(to) {
            Some(self.rule_on_check())
        } else if !self.drop_targets(kind).has(to) {
            Some(Rule::new("pawn-drop-mate", "a pawn may not be dropped to give mate"))
        } else {
            None
        }
    }
}
