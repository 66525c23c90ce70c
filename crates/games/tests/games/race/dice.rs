use qipan_games::{Chance, LoggedChance, Seat, Seed, SeededChance, registry};

use crate::support::Play;

fn chi_square(counts: &[u32]) -> f64 {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    counts.iter().map(|count| (f64::from(*count) - expected).powi(2) / expected).sum()
}

/// The statistics of the faces, and of consecutive pairs. Pairs do not overlap, so that they are independent.
fn statistics(rolls: &[u8]) -> (f64, f64) {
    let (mut faces, mut pairs) = ([0; 6], [0; 36]);
    rolls.iter().for_each(|face| faces[usize::from(face - 1)] += 1);
    rolls.chunks_exact(2).for_each(|pair| pairs[usize::from((pair[0] - 1) * 6 + pair[1] - 1)] += 1);
    (chi_square(&faces), chi_square(&pairs))
}

/// What a fair die exceeds once in a thousand trials, at 5 and at 35 degrees of freedom.
const FACES_LIMIT: f64 = 20.515;
const PAIRS_LIMIT: f64 = 66.619;

#[track_caller]
fn assert_uniform(rolls: &[u8]) {
    for rolls in [rolls, &rolls[1..]] {
        let (faces, pairs) = statistics(rolls);
        assert!(faces < FACES_LIMIT && pairs < PAIRS_LIMIT, "faces {faces}, pairs {pairs}");
    }
}

fn seeded_rolls(seed: u64, count: usize) -> Vec<u8> {
    let mut chance = SeededChance::new(Seed::from_number(seed), 0);
    (0..count).map(|_| chance.die()).collect()
}

#[test]
fn one_seeds_faces_and_consecutive_pairs_are_uniform() {
    assert_uniform(&seeded_rolls(1, 18_000));
}

#[test]
fn the_first_rolls_of_many_seeds_are_uniform() {
    assert_uniform(&(0..3_600).flat_map(|seed| seeded_rolls(seed, 2)).collect::<Vec<_>>());
}

#[test]
fn the_statistics_find_a_loaded_die_and_a_patterned_one() {
    let mut loaded = seeded_rolls(1, 3_600);
    loaded.iter_mut().step_by(20).for_each(|face| *face = 6);
    assert!(statistics(&loaded).0 > FACES_LIMIT);
    let (faces, pairs) = statistics(&[1, 2, 3, 4, 5, 6].repeat(100));
    assert!(faces < FACES_LIMIT && pairs > PAIRS_LIMIT);
}

#[test]
fn a_roll_is_one_logged_outcome_and_nothing_is_drawn_before_it() {
    for id in ["aeroplane", "snakes-and-ladders"] {
        let game = registry::find(id).unwrap();
        let mut seeded = SeededChance::new(Seed::from_number(9), 0);
        let mut state = game.start(&game.default_options(), None, &mut seeded).unwrap();
        assert!(state.play(Seat::SECOND, "roll", &mut seeded).is_err());
        state.play(Seat::FIRST, "roll", &mut seeded).unwrap();
        let drawn = seeded.into_drawn();
        assert_eq!(drawn.len(), 1);
        assert!(state.true_report().unwrap().facts.contains(&("die", (drawn[0] + 1).to_string())));

        let (mut replay, mut logged) = (Play::new(id).state, LoggedChance::new(&drawn));
        replay.play(Seat::FIRST, "roll", &mut logged).unwrap();
        assert!(logged.fitted());
        assert_eq!(replay.true_view(), state.true_view());
    }
}
