//! How a seat sets up its army.

use super::kind::{ARMY_SIZE, Census, Kind};
use super::map::Spot;
use crate::{Chance, Input, Message, Rule, Seat, Stock};

/// A kind for each of [`Spot::starting`]. It may still break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Deployment(pub(super) [Kind; ARMY_SIZE]);

/// The rule that keeps a kind from starting on a spot, if any.
pub(super) fn ban(kind: Kind, spot: Spot) -> Option<Rule> {
    match kind {
        Kind::Flag if !spot.is_headquarters() => {
            Some(Rule::new("flag-outside-headquarters", "the flag must be in a headquarters"))
        }
        Kind::Mine if spot.row < 5 => Some(Rule::new("mine-too-far-forward", "mines must be in the last two rows")),
        Kind::Bomb if spot.row == 1 => Some(Rule::new("bomb-in-front-row", "no bomb may start in the front row")),
        _ => None,
    }
}

/// Flag, mines, bombs, then the rest: each may stand wherever those before it may. So placing them in this order
/// always succeeds, with as many choices at each step whatever came before.
fn placing_order() -> impl Iterator<Item = Kind> {
    Kind::ALL.into_iter().rev()
}

impl Deployment {
    /// Every legal deployment is equally likely.
    pub(super) fn random(chance: &mut dyn Chance) -> Self {
        let mut kinds = [Kind::Marshal; ARMY_SIZE];
        let mut free: Vec<_> = Spot::starting().enumerate().collect();
        for kind in placing_order() {
            for _ in 0..kind.count() {
                let allowed: Vec<_> = (0..free.len()).filter(|at| ban(kind, free[*at].1).is_none()).collect();
                if let Some(at) = chance.choose(&allowed) {
                    kinds[free.remove(*at).0] = kind;
                }
            }
        }
        Self(kinds)
    }

    /// For bots: a random one, with pieces swapped until little of value is stuck or buried. Mostly, mines surround the flag.
    pub(super) fn sensible(chance: &mut dyn Chance) -> Self {
        const SWAPS: usize = 1200;
        /// A swap is made at times though it loses up to this much, so that the enemy cannot guess the result.
        const SLACK: u32 = 160;
        let (mut deployment, spots) = (Self::random(chance), Vec::from_iter(Spot::starting()));
        let flag = spots.iter().zip(deployment.0).find(|(_, kind)| *kind == Kind::Flag).map(|(spot, _)| *spot);
        let guarding = if chance.below(8) == 0 { SLACK as i32 / 2 } else { 2 * SLACK as i32 };
        let merit = |kind: Kind, spot: Spot| match kind {
            _ if ban(kind, spot).is_some() => i32::from(i16::MIN),
            Kind::Flag => {
                if flag == Some(spot) {
                    0
                } else {
                    i16::MIN.into()
                }
            }
            _ if spot.is_headquarters() => -2 * kind.value(),
            Kind::Mine if flag.is_some_and(|flag| flag.has_road_to(spot)) => guarding,
            Kind::Mine | Kind::Bomb | Kind::Engineer => 0,
            _ => -kind.value() * spot.row as i32 / 12,
        };
        for _ in 0..SWAPS {
            let [one, other] = [(); 2].map(|()| chance.below(ARMY_SIZE as u32) as usize);
            let worth = |first: usize, second: usize| {
                merit(deployment.0[first], spots[one]) + merit(deployment.0[second], spots[other])
            };
            if worth(other, one) + chance.below(SLACK) as i32 > worth(one, other) {
                deployment.0.swap(one, other);
            }
        }
        deployment
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let kinds: Vec<_> = text.bytes().map(Kind::from_letter).collect::<Option<_>>()?;
        kinds.try_into().ok().map(Self)
    }

    pub(super) fn text(&self) -> String {
        self.0.iter().map(|kind| kind.code()).collect()
    }

    pub(super) fn check(&self) -> Result<(), Message> {
        Census::of(self.0).check()?;
        Spot::starting().zip(self.0).find_map(|(spot, kind)| ban(kind, spot)).map_or(Ok(()), |rule| Err(rule.into()))
    }

    pub(super) fn input(seat: Seat) -> Input {
        let stock = |kind: Kind| Stock {
            piece: kind.code(),
            count: kind.count() as u16,
            cells: Spot::starting().filter(|spot| ban(kind, *spot).is_none()).map(|spot| spot.cell(seat)).collect(),
        };
        Input {
            cells: Spot::starting().map(|spot| spot.cell(seat)).collect(),
            min_picks: ARMY_SIZE as u16,
            max_picks: ARMY_SIZE as u16,
            stock: placing_order().map(stock).collect(),
            ..Input::default()
        }
    }
}
