//! Outcomes from a seed, and from a log.

use qipan_games::{Chance, LoggedChance, Seed};

#[test]
fn an_outcome_is_the_documented_keyed_hash() {
    let seed = Seed([7; 32]);
    let outcomes: Vec<_> = (0..4).map(|n| seed.outcome(n, 1000)).collect();
    assert_eq!(outcomes, [580, 152, 820, 602], "from Python's hmac module");
}

#[test]
fn logged_outcomes_must_fit_exactly() {
    let fits = |outcomes: &[u32]| {
        let mut chance = LoggedChance::new(outcomes);
        chance.die();
        chance.fitted()
    };
    assert!(fits(&[5]));
    assert!(!fits(&[6]) && !fits(&[]) && !fits(&[1, 1]));
}
