//! The game as one seat knows it, for a search. Each unknown piece has odds in place of a rank, and a clash is up to
//! chance. So no line relies on a secret, and what a clash shows is of use in the moves after it.

mod tables;
mod unit;

use std::array::from_fn;

use self::tables::Tables;
use self::unit::Unit;
use super::army::UnitId;
use super::clash::{self, FLAG_TAKEN, VERDICTS};
use super::evaluation::{self, WEIGHTS};
use super::ranks::Ranks;
use super::{Upright, are_allied};
use crate::games::junqi::QUIET_LIMIT;
use crate::games::junqi::kind::Kind;
use crate::games::junqi::map::{MAX_POSTS, Map};
use crate::games::junqi::movement::Traffic;
use crate::strategy::{faded, hash};
use crate::{Cell, MAX_OUTCOMES, Model, Move, Report, Seat, SeatSet, Survivor, Viewpoint, Weights};

/// With four seats, what the first flag to fall is worth.
const FLAG: f32 = 2500.0;
/// The outcome in which an enemy turns out to have a rank that would not attack.
const HOLDS_BACK: usize = VERDICTS.len();
/// With four seats, one that cannot move is out, but its team plays on.
const STAY: Move = Move { handle: u32::MAX, id: 0, gain: 0, is_chance: false };
/// An outcome that is less likely is left out.
const NEGLIGIBLE: f32 = 0.01;

/// All that a move changes, but for the pieces.
#[derive(Clone, Copy)]
struct Standing {
    turn: Seat,
    playing: SeatSet,
    quiet_plies: u16,
    /// How many of each rank the viewer's team has, and the enemy.
    armies: [Ranks; 2],
    /// What those are worth to the viewer, and what the pieces' places are.
    material: f32,
    placement: f32,
    key: u64,
}

/// The units that a move changed, by index, as they were before it.
type Changed = [Option<(u8, Unit)>; 2];

pub(super) struct Uncertain {
    map: &'static Map,
    viewer: Seat,
    auto_end: bool,
    units: Vec<Unit>,
    /// Indices into the units.
    posts: [Option<u8>; MAX_POSTS],
    tables: Tables,
    now: Standing,
    undo: Vec<(Standing, Changed)>,
}

fn material(armies: &[Ranks; 2]) -> f32 {
    let flags = armies[0][Kind::Flag as usize] - armies[1][Kind::Flag as usize];
    WEIGHTS.sum(|sum| evaluation::material(armies, sum)) as f32 + FLAG * flags
}

fn ends(played: Move) -> [Cell; 2] {
    [played.handle >> 8, played.handle & 0xff].map(|post| Cell(post as u16))
}

impl Uncertain {
    pub(super) fn new(game: &Upright, viewer: Seat) -> Self {
        let (map, ranks) = (game.table.map, game.ranks(viewer));
        let unit = |(cell, id): (Cell, UnitId)| Unit {
            seat: id.seat,
            is_enemy: !are_allied(id.seat, viewer),
            at: Some(cell),
            ranks: ranks[id.seat.index()][id.place()],
            is_tested: game.clashes.iter().any(|clash| clash.attacker == id || clash.defender == id),
        };
        let units = Vec::from_iter(game.on_board().map(unit));
        let mut posts = [None; MAX_POSTS];
        game.on_board().zip(0..).for_each(|((cell, _), index)| posts[cell.index()] = Some(index));
        let team = |is_enemy| units.iter().filter(move |unit| unit.is_enemy == is_enemy);
        let armies = [false, true].map(|is_enemy| from_fn(|rank| team(is_enemy).map(|unit| unit.ranks[rank]).sum()));
        let is_open = map.seats.iter().all(|seat| game.sees_army(Viewpoint::Seat(seat), viewer));
        let tables = Tables::new(map, &units, &armies[0], is_open);
        let placement = units.iter().map(|unit| tables.placement(unit)).sum();
        let (&Upright { turn, playing, quiet_plies, .. }, key) =
            (game, units.iter().fold(0, |key, unit| key ^ unit.key()));
        let now = Standing { turn, playing, quiet_plies, armies, material: material(&armies), placement, key };
        Self { map, viewer, auto_end: game.table.auto_end, units, posts, tables, now, undo: Vec::new() }
    }

    fn is_enemy(&self, seat: Seat) -> bool {
        !are_allied(seat, self.viewer)
    }

    fn replace(&mut self, index: u8, new: Unit) {
        let old = std::mem::replace(&mut self.units[usize::from(index)], new);
        self.now.placement += self.tables.placement(&new) - self.tables.placement(&old);
        self.now.key ^= old.key() ^ new.key();
        self.repost(index, old.at, new.at);
    }

    fn repost(&mut self, index: u8, old: Option<Cell>, new: Option<Cell>) {
        old.filter(|old| self.posts[old.index()] == Some(index)).inspect(|old| self.posts[old.index()] = None);
        new.inspect(|new| self.posts[new.index()] = Some(index));
    }

    fn unit_on(&self, cell: Cell) -> Option<(u8, Unit)> {
        self.posts[cell.index()].map(|index| (index, self.units[usize::from(index)]))
    }

    fn described(&self, from: Cell, to: Cell) -> Move {
        let handle = u32::from(from.0) << 8 | u32::from(to.0);
        let met = self.unit_on(to).and_then(|(_, defender)| Some((self.unit_on(from)?.1, defender)));
        let gain =
            met.map(|(attacker, defender)| clash::gain(&self.tables.attacking(&attacker, &defender), &defender.ranks));
        Move { handle, id: hash(handle) as u16, gain: gain.map_or(0, |gain| gain as i32), is_chance: gain.is_some() }
    }

    fn fight(&mut self, (first, attacker): (u8, Unit), (second, defender): (u8, Unit), outcome: usize) {
        let (_, [own, met]) = clash::resolve(&self.tables.attacking(&attacker, &defender), &defender.ranks, outcome);
        let (verdict, at) = (VERDICTS[outcome], defender.at);
        let after = [(second, defender, met, Survivor::Defender), (first, attacker, own, Survivor::Attacker)];
        for (index, unit, ranks, role) in after {
            self.replace(index, Unit { at: at.filter(|_| verdict == role), ranks, is_tested: true, ..unit });
            if verdict != role {
                let army = &mut self.now.armies[usize::from(unit.is_enemy)];
                *army = from_fn(|rank| army[rank] - ranks[rank]);
            }
        }
        self.now.material = material(&self.now.armies);
        if outcome == FLAG_TAKEN {
            self.now.playing = self.now.playing.without(defender.seat);
        }
    }

    fn is_beaten(&self, seat: Seat) -> bool {
        !self.now.playing.iter().any(|other| are_allied(seat, other))
    }
}

impl Model for Uncertain {
    fn mover(&self) -> Option<Seat> {
        let is_drawn = self.auto_end && self.now.quiet_plies >= QUIET_LIMIT;
        (!is_drawn && !self.is_beaten(Seat::FIRST) && !self.is_beaten(Seat::SECOND)).then_some(self.now.turn)
    }

    fn place(&self, seat: Seat) -> u8 {
        1 + u8::from(self.is_beaten(seat))
    }

    fn evaluate(&self, seat: Seat) -> i32 {
        let quiet_plies = if self.auto_end { self.now.quiet_plies.into() } else { 0 };
        let to_move = WEIGHTS.sum(|sum| evaluation::to_move(self.is_enemy(self.now.turn), sum));
        let lead = (self.now.material + self.now.placement) as i32 + to_move;
        faded(if self.is_enemy(seat) { -lead } else { lead }, quiet_plies, QUIET_LIMIT.into())
    }

    /// They are the viewer's, whichever seat asks.
    fn features(&self, _: Seat, features: &mut Vec<(usize, i32)>) -> Option<&'static Weights> {
        evaluation::to_move(self.is_enemy(self.now.turn), features);
        evaluation::material(&self.now.armies, features);
        self.units.iter().for_each(|unit| self.tables.features(self.map, unit, features));
        Some(&WEIGHTS)
    }

    fn key(&self) -> u64 {
        self.now.key ^ self.now.turn.index() as u64
    }

    fn is_in_check(&self) -> bool {
        false
    }

    fn list(&mut self, only_gains: bool, moves: &mut Vec<Move>) {
        let (traffic, turn, first) = (Traffic { map: self.map, posts: &self.posts }, self.now.turn, moves.len());
        for unit in self.units.iter().filter(|unit| unit.seat == turn && unit.fixed() < 0.98) {
            let Some(from) = unit.at.filter(|at| self.map.headquarters_of(*at).is_none()) else { continue };
            for to in traffic.reach(from, if unit.odds(Kind::Engineer) > 0.5 { Kind::Engineer } else { Kind::Marshal })
            {
                let is_open = match self.posts[to.index()] {
                    None => !only_gains,
                    Some(other) => !are_allied(self.units[usize::from(other)].seat, turn) && !self.map.is_camp(to),
                };
                moves.extend(is_open.then(|| self.described(from, to)).filter(|played| played.gain > 0 || !only_gains));
            }
        }
        moves.extend((moves.len() == first && !only_gains && self.map.seats.len() > 2).then_some(STAY));
    }

    fn find(&mut self, text: &str) -> Option<Move> {
        let (from, to) = self.map.parse_pair(text)?;
        self.unit_on(from).map(|_| self.described(from, to))
    }

    fn text(&self, played: Move) -> String {
        let [from, to] = ends(played);
        self.map.pair_name(from, to)
    }

    fn outcomes(&self, played: Move) -> [f32; MAX_OUTCOMES] {
        let (mut chances, [from, to]) = ([0.0; MAX_OUTCOMES], ends(played));
        if let Some(((_, attacker), (_, defender))) = self.unit_on(from).zip(self.unit_on(to)) {
            let ranks = self.tables.attacking(&attacker, &defender);
            (0..HOLDS_BACK).for_each(|outcome| chances[outcome] = clash::resolve(&ranks, &defender.ranks, outcome).0);
            chances[HOLDS_BACK] = 1.0 - ranks.iter().sum::<f32>();
            chances.iter_mut().filter(|chance| **chance < NEGLIGIBLE).for_each(|chance| *chance = 0.0);
        }
        let sum = chances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        chances.map(|chance| chance / sum)
    }

    fn outcome_of(&self, _: Move, report: &Report) -> Option<usize> {
        let fact = |wanted| report.facts.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_str());
        let verdict = VERDICTS.iter().position(|verdict| Some(verdict.name()) == fact("survivor"));
        if fact("defender") == Some(Kind::Flag.code()) { Some(FLAG_TAKEN) } else { verdict }
    }

    fn make(&mut self, played: Move, outcome: usize) {
        if played == STAY || played.is_chance && outcome == HOLDS_BACK {
            self.pass();
            return;
        }
        let [from, to] = ends(played);
        let met = [self.unit_on(from), self.unit_on(to)];
        self.undo.push((self.now, met));
        self.now.quiet_plies = if played.is_chance { 0 } else { self.now.quiet_plies.saturating_add(1) };
        match met {
            [Some((index, mover)), Some(defender)] => self.fight((index, mover), defender, outcome),
            [Some((index, mover)), None] => self.replace(index, Unit { at: Some(to), ..mover.moved() }),
            [None, _] => {}
        }
        self.now.turn = self.now.playing.next_after(self.now.turn).unwrap_or(self.now.turn);
    }

    fn unmake(&mut self) {
        let Some((before, met)) = self.undo.pop() else { return };
        for (index, unit) in met.into_iter().flatten() {
            let old = std::mem::replace(&mut self.units[usize::from(index)], unit);
            self.repost(index, old.at, unit.at);
        }
        self.now = before;
    }

    fn may_check(&self, _: Move) -> bool {
        false
    }

    fn may_pass(&self) -> bool {
        true
    }

    fn pass(&mut self) -> bool {
        self.undo.push((self.now, [None; 2]));
        self.now.turn = self.now.playing.next_after(self.now.turn).unwrap_or(self.now.turn);
        true
    }
}
