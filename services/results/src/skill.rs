//! The arithmetic of ratings. Both systems work on the Glicko scale, so a game that is played with two seats or with
//! more has one rating.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use qipan_games::Millis;
use qipan_wire::internal::Skill;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use skillratings::{MultiTeamOutcome, Outcomes};

use crate::store::INITIAL_SKILL;

/// Points on the Glicko scale to one unit of Glicko-2's own.
const SCALE: f64 = 173.7178;
/// The idle time that counts as one of Glicko-2's rating periods.
const PERIOD: Millis = Millis::days(1);
const GLICKO: Glicko2Config = Glicko2Config { tau: 0.5, convergence_tolerance: 1e-6 };
/// With this beta, both systems give two well-known players the same odds.
const WENG_LIN: WengLinConfig = WengLinConfig { beta: SCALE / SQRT_2, uncertainty_tolerance: 1e-4 };
/// Within these bounds no odds round to certainty, at which Glicko-2 divides by zero.
const MIN_RATING: f64 = 100.0;
const MAX_RATING: f64 = 4000.0;
const MAX_VOLATILITY: f64 = 0.1;
const MIN_ESTABLISHED_GAMES: u32 = 10;
const MAX_ESTABLISHED_DEVIATION: f64 = 200.0;

/// The skills after a game. All three lists are by seat.
pub(crate) fn after_game(skills: &[Skill], teams: &[u32], ranks: &[u8]) -> Vec<Skill> {
    match (skills, ranks) {
        (&[first, second], &[first_rank, second_rank]) => vec![
            glicko2(first, &[(second, outcome(first_rank, second_rank))]),
            glicko2(second, &[(first, outcome(second_rank, first_rank))]),
        ],
        _ => weng_lin(skills, teams, ranks),
    }
}

fn outcome(rank: u8, opponents_rank: u8) -> Outcomes {
    match rank.cmp(&opponents_rank) {
        std::cmp::Ordering::Less => Outcomes::WIN,
        std::cmp::Ordering::Equal => Outcomes::DRAW,
        std::cmp::Ordering::Greater => Outcomes::LOSS,
    }
}

/// One rating period.
fn glicko2(skill: Skill, games: &[(Skill, Outcomes)]) -> Skill {
    let convert = |Skill { rating, deviation, volatility }| Glicko2Rating { rating, deviation, volatility };
    let games: Vec<_> = games.iter().map(|(opponent, outcome)| (convert(*opponent), *outcome)).collect();
    let Glicko2Rating { rating, deviation, volatility } = glicko2_rating_period(&convert(skill), &games, &GLICKO);
    bounded(Skill { rating, deviation, volatility })
}

fn weng_lin(skills: &[Skill], teams: &[u32], ranks: &[u8]) -> Vec<Skill> {
    struct Team {
        rank: u8,
        seats: Vec<usize>,
        ratings: Vec<WengLinRating>,
    }
    let mut by_team = BTreeMap::new();
    for (seat, ((skill, team), &rank)) in skills.iter().zip(teams).zip(ranks).enumerate() {
        let team = by_team.entry(team).or_insert(Team { rank, seats: Vec::new(), ratings: Vec::new() });
        team.seats.push(seat);
        // A game is a period, as in Glicko-2; without that the deviation would shrink until the rating froze.
        team.ratings.push(WengLinRating { rating: skill.rating, uncertainty: aged(*skill, PERIOD).deviation });
    }
    let field: Vec<_> =
        by_team.values().map(|team| (&team.ratings[..], MultiTeamOutcome::new(team.rank.into()))).collect();
    let rated = weng_lin_multi_team(&field, &WENG_LIN).into_iter().flatten();
    let mut after = skills.to_vec();
    for (&seat, WengLinRating { rating, uncertainty }) in by_team.values().flat_map(|team| &team.seats).zip(rated) {
        after[seat] = bounded(Skill { rating, deviation: uncertainty, ..skills[seat] });
    }
    after
}

fn bounded(Skill { rating, deviation, volatility }: Skill) -> Skill {
    Skill {
        rating: rating.clamp(MIN_RATING, MAX_RATING),
        deviation: deviation.min(INITIAL_SKILL.deviation),
        volatility: volatility.min(MAX_VOLATILITY),
    }
}

fn variance_per_ms(skill: Skill) -> f64 {
    (skill.volatility * SCALE).powi(2) / PERIOD.0 as f64
}

/// The skill after a time without a rated game.
pub(crate) fn aged(skill: Skill, idle: Millis) -> Skill {
    bounded(Skill { deviation: skill.deviation.hypot((variance_per_ms(skill) * idle.0 as f64).sqrt()), ..skill })
}

/// The idle time after which a rating becomes provisional; `None` if it is so already.
pub(crate) fn established_for(skill: Skill, games: u32) -> Option<Millis> {
    let room = MAX_ESTABLISHED_DEVIATION.powi(2) - skill.deviation.powi(2);
    (games >= MIN_ESTABLISHED_GAMES && room >= 0.0).then(|| Millis((room / variance_per_ms(skill)) as u64))
}

/// Corrects the `present` skill for a game whose resulting skill changes from `from` to `to`. If other games have been
/// rated since, only the difference in rating points is applied.
pub(crate) fn shifted(present: Skill, from: Skill, to: Skill) -> Skill {
    if present == from { to } else { bounded(Skill { rating: present.rating + (to.rating - from.rating), ..present }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skill(rating: f64, deviation: f64) -> Skill {
        Skill { rating, deviation, ..INITIAL_SKILL }
    }

    fn gains(skills: &[Skill], teams: &[u32], ranks: &[u8]) -> Vec<f64> {
        after_game(skills, teams, ranks)
            .iter()
            .zip(skills)
            .map(|(after, before)| after.rating - before.rating)
            .collect()
    }

    #[test]
    fn the_worked_example_of_the_glicko_2_paper() {
        let games = [
            (skill(1400.0, 30.0), Outcomes::WIN),
            (skill(1550.0, 100.0), Outcomes::LOSS),
            (skill(1700.0, 300.0), Outcomes::LOSS),
        ];
        let Skill { rating, deviation, volatility } = glicko2(skill(1500.0, 200.0), &games);
        assert_eq!(format!("{rating:.2} {deviation:.2}"), "1464.05 151.52");
        assert!((volatility - 0.05999).abs() < 1e-5);
        // The paper prints 1464.06, since it rounds to four places on Glicko-2's own scale before converting back.
        let own_scale = ((rating - 1500.0) / SCALE * 1e4).round() / 1e4;
        assert_eq!(format!("{own_scale} {:.2}", own_scale * SCALE + 1500.0), "-0.2069 1464.06");
    }

    #[test]
    fn two_seats_are_rated_by_glicko_2() {
        let [loser, winner] = after_game(&[INITIAL_SKILL; 2], &[0, 1], &[2, 1])[..] else { panic!("not two seats") };
        assert_eq!(
            format!("{:.2} {:.2} {:.2}", winner.rating, loser.rating, loser.deviation),
            "1662.31 1337.69 290.32"
        );
        let drawn = gains(&[skill(1400.0, 80.0), skill(1800.0, 80.0)], &[0, 1], &[1, 1]);
        assert!(drawn[0] > 0.0 && drawn[1] < 0.0, "{drawn:?}");
    }

    #[test]
    fn more_seats_gain_in_the_order_of_their_places() {
        let gains = gains(&[INITIAL_SKILL; 4], &[0, 1, 2, 3], &[4, 2, 1, 2]);
        assert!(gains[2] > 0.0 && gains[0] < 0.0 && gains.iter().sum::<f64>().abs() < 1e-9, "{gains:?}");
        assert!(gains[1].abs() < 1e-9 && gains[3].abs() < 1e-9, "{gains:?}");
    }

    #[test]
    fn a_team_is_as_strong_as_its_members_together() {
        let skills = [skill(1200.0, 80.0), skill(1500.0, 80.0), skill(1800.0, 80.0), skill(1500.0, 80.0)];
        assert!(gains(&skills, &[0, 1, 0, 1], &[1, 1, 1, 1]).iter().all(|gain| gain.abs() < 1e-9));
        let won = gains(&skills, &[0, 1, 0, 1], &[1, 3, 1, 3]);
        assert!(won[0] > 0.0 && (won[0] - won[2]).abs() < 1e-9 && (won[0] + won[1]).abs() < 1e-9, "{won:?}");
    }

    #[test]
    fn both_systems_move_well_known_players_alike() {
        let skills = [skill(1500.0, 10.0), skill(1700.0, 10.0)];
        let [glicko, weng_lin] = [after_game, weng_lin].map(|rate| rate(&skills, &[0, 1], &[1, 2])[0].rating - 1500.0);
        assert!((glicko / weng_lin - 1.0).abs() < 0.02, "{glicko} and {weng_lin}");
    }

    #[test]
    fn idleness_widens_the_deviation_until_the_rating_is_provisional() {
        let known = skill(1900.0, 60.0);
        assert_eq!(aged(known, Millis::ZERO), known);
        assert!((aged(known, PERIOD).deviation - glicko2(known, &[]).deviation).abs() < 1e-9);
        assert_eq!(aged(known, Millis::days(10_000)), skill(1900.0, 350.0));
        let lasts = established_for(known, 10).unwrap();
        assert_eq!((lasts.0 / PERIOD.0, aged(known, lasts).deviation.round()), (335, 200.0));
        assert_eq!((established_for(known, 9), established_for(skill(1900.0, 201.0), 99)), (None, None));
    }

    #[test]
    fn no_run_of_upsets_takes_a_skill_out_of_bounds() {
        for seats in [2, 6] {
            let teams: Vec<_> = (0..seats).collect();
            let mut skills: Vec<_> =
                teams.iter().map(|seat| skill([MIN_RATING, MAX_RATING][*seat as usize % 2], 350.0)).collect();
            for _ in 0..2000 {
                let weaker = |skill: &Skill| skills.iter().filter(|other| other.rating < skill.rating).count();
                let ranks: Vec<_> = skills.iter().map(|skill| weaker(skill) as u8 + 1).collect();
                skills = after_game(&skills, &teams, &ranks);
                let is_sound = |skill: &Skill| *skill == bounded(*skill) && skill.deviation > 20.0;
                assert!(skills.iter().all(is_sound), "{skills:?}");
            }
        }
    }
}
