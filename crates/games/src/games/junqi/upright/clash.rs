//! What may come of a clash between two pieces whose ranks are only odds.

use std::array::from_fn;
use std::sync::LazyLock;

use super::ranks::{Ranks, dot, normalise, times};
use crate::Survivor;
use crate::games::junqi::kind::Kind;

/// The outcomes of a clash. The last takes the flag.
pub(super) const VERDICTS: [Survivor; 4] =
    [Survivor::Attacker, Survivor::Defender, Survivor::Neither, Survivor::Attacker];
pub(super) const FLAG_TAKEN: usize = 3;
/// A piece that expects to gain this much is e times as likely to attack as not.
const DARING: f32 = 40.0;

/// By outcome and the attacker's rank, 1 for each rank of the defender that brings it about.
static LEADS_TO: LazyLock<[[Ranks; 12]; 4]> = LazyLock::new(|| {
    let outcome_of = |attacker: Kind, defender| match defender {
        Kind::Flag => Some(FLAG_TAKEN),
        _ => VERDICTS.iter().position(|verdict| *verdict == attacker.attack(defender)),
    };
    from_fn(|outcome| Kind::ALL.map(|one| Kind::ALL.map(|other| (outcome_of(one, other) == Some(outcome)).into())))
});

/// By the attacker's rank and the defender's.
static EXCHANGES: LazyLock<[Ranks; 12]> =
    LazyLock::new(|| Kind::ALL.map(|one| Kind::ALL.map(|other| one.exchange(other) as f32)));

fn possible(ranks: &Ranks) -> impl Iterator<Item = (usize, f32)> {
    ranks.iter().copied().enumerate().filter(|(_, odds)| *odds > 0.0)
}

/// The chance of one outcome, and each piece's odds after it.
pub(super) fn resolve(attacker: &Ranks, defender: &Ranks, outcome: usize) -> (f32, [Ranks; 2]) {
    let (mut first, mut second) = (Ranks::default(), Ranks::default());
    for (kind, odds) in possible(attacker) {
        let met = times(*defender, &LEADS_TO[outcome][kind]);
        first[kind] = odds * met.iter().sum::<f32>();
        second = from_fn(|other| second[other] + odds * met[other]);
    }
    normalise(&mut second);
    (normalise(&mut first), [first, second])
}

/// What the attacker may expect to win, less what it may expect to lose.
pub(super) fn gain(attacker: &Ranks, defender: &Ranks) -> f32 {
    possible(attacker).map(|(kind, odds)| odds * dot(&EXCHANGES[kind], defender)).sum()
}

/// By rank, how likely a piece is to attack one that it takes for any of `army`.
pub(super) fn temptation(mut army: Ranks) -> Ranks {
    normalise(&mut army);
    from_fn(|kind| 1.0 / (1.0 + (-dot(&EXCHANGES[kind], &army) / DARING).exp()))
}
