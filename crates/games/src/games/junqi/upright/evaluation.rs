//! The features by which a bot judges a position. A piece counts as each rank by its odds.

use std::sync::LazyLock;

use super::ranks::Ranks;
use crate::games::junqi::kind::Kind;
use crate::games::junqi::map::Map;
use crate::strategy::{terms, weights};
use crate::{Cell, Tally, Weights};

pub(super) static WEIGHTS: LazyLock<Weights> = weights!(TERMS, "weights.txt");

/// By rank, its role: highest, high, low, engineer, bomb or fixed.
const ROLES: [usize; 12] = [0, 0, 1, 1, 2, 2, 2, 2, 3, 4, 5, 5];
/// One for each role of the viewer's team, and then one for each of the enemy's.
const ROWS: usize = 12;

terms! {
    /// For the viewer's team, and against it when it is not to move.
    TO_MOVE[1][1] = [0];
    /// For the viewer's team, and for the enemy's.
    MATERIAL[2][12] = [800, 600, 420, 300, 220, 170, 130, 100, 170, 380, 150, 0];
    /// For each of a rank that no enemy matches or outranks.
    UNOPPOSED[1][8] = [0];
    /// Having an engineer for each enemy mine, and a bomb for the enemy's marshal or general.
    ANSWERS[1][2] = [0];
    /// For each piece that can move, up to three and up to eight.
    MOBILE[1][2] = [0];
    /// By the steps to an enemy flag.
    ADVANCE[ROWS][14] ~ [150, 150, 135, 120, 105, 92, 80, 68, 58, 48, 40, 32, 25, 18];
    /// By the steps to a flag of its team.
    DEFENCE[ROWS][7] ~ [0];
    /// On a road, on a rail, in a camp, and in a headquarters, which it can never leave.
    POST[ROWS][4] = [0, 0, 8, -150];
    /// For having come through a clash, which tells the enemy something.
    TESTED[1][ROWS] = [-30];
}

/// Where a piece stands, and whose it is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    is_enemy: bool,
    advance: usize,
    defence: usize,
    post: usize,
}

fn row(is_enemy: bool, rank: usize) -> usize {
    usize::from(is_enemy) * ROWS / 2 + ROLES[rank]
}

fn parts(is_enemy: bool, count: f32) -> i32 {
    (if is_enemy { -count } else { count } * Weights::PARTS as f32) as i32
}

impl Place {
    /// `flags` are where the flags of the viewer's team may be, and the enemy's.
    pub(super) fn new(map: &Map, cell: Cell, is_enemy: bool, flags: &[Vec<Cell>; 2]) -> Self {
        let steps = |of_enemy: bool| {
            flags[usize::from(of_enemy)]
                .iter()
                .map(|flag| map.distance(cell, *flag) as usize)
                .min()
                .unwrap_or(usize::MAX)
        };
        let post = match map.headquarters_of(cell) {
            Some(_) => 3,
            None if map.is_camp(cell) => 2,
            None => usize::from(!map.exits(cell).runs.is_empty()),
        };
        Self { is_enemy, advance: steps(!is_enemy), defence: steps(is_enemy), post }
    }

    pub(super) fn features(self, rank: usize, odds: f32, tally: &mut impl Tally) {
        let (row, parts) = (row(self.is_enemy, rank), parts(self.is_enemy, odds));
        if Kind::ALL[rank].moves() && self.post != 3 {
            tally.add_parts(ADVANCE.at(row, self.advance), parts);
            tally.add_parts(DEFENCE.at(row, self.defence), parts);
        }
        if Kind::ALL[rank].moves() {
            tally.add_parts(POST.at(row, self.post), parts);
        } else if self.defence == 1 {
            tally.add_parts(DEFENCE.at(row, 1), parts);
        }
    }
}

pub(super) fn tested(is_enemy: bool, rank: usize, odds: f32, tally: &mut impl Tally) {
    tally.add_parts(TESTED.of(row(is_enemy, rank)), parts(is_enemy, odds));
}

pub(super) fn to_move(is_enemy: bool, tally: &mut impl Tally) {
    tally.add_parts(TO_MOVE.of(0), parts(is_enemy, 1.0));
}

/// `armies` holds how many of each rank the viewer's team has, and how many the enemy may be expected to.
pub(super) fn material(armies: &[Ranks; 2], tally: &mut impl Tally) {
    for (is_enemy, own, other) in [(false, armies[0], armies[1]), (true, armies[1], armies[0])] {
        let (mut add, mut above) = (|feature, count| tally.add_parts(feature, parts(is_enemy, count)), 0.0);
        for (rank, count) in own.into_iter().enumerate() {
            add(MATERIAL.at(is_enemy.into(), rank), count);
            above += other[rank];
            if rank < Kind::Engineer as usize && above < 1.0 {
                add(UNOPPOSED.of(rank), count * (1.0 - above.max(0.0)));
            }
        }
        let mobile: f32 = own[..Kind::Mine as usize].iter().sum();
        add(ANSWERS.of(0), own[Kind::Engineer as usize].min(other[Kind::Mine as usize]));
        add(ANSWERS.of(1), own[Kind::Bomb as usize].min(other[0] + other[1]));
        add(MOBILE.of(0), mobile.min(3.0));
        add(MOBILE.of(1), mobile.min(8.0));
    }
}
