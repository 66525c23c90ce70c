//! Each kind of clock, the instant at which it flags, and lag credit.

use qipan_games::{ByoYomi, Millis, TimeControl};
use qipan_table::{Event, Seq, Timestamp};

use crate::driver::{DAY, Driver, SECOND, Verdict, act, per_move, total};

fn byo_yomi(main: Option<u64>, periods: u32, seconds: u64) -> Driver {
    let byo_yomi = Some(ByoYomi { periods, period: Millis::seconds(seconds) });
    Driver::clocked("go", TimeControl { total: main.map(Millis::seconds), byo_yomi, ..TimeControl::NONE })
}

#[test]
fn total_time_runs_only_on_a_seats_own_turns() {
    let mut game = Driver::clocked("xiangqi", total(100));
    game.at(30 * SECOND).play("h2e2").at(35 * SECOND).play("h9g7");
    assert_eq!((game.remaining(0), game.remaining(1)), (70 * SECOND, 95 * SECOND));
    assert_eq!((game.clock(0).running_since, game.clock(1).running_since), (Some(Timestamp(35 * SECOND)), None));
    game.expect_verdict_at(105 * SECOND).expect_ending("timeout", &[2, 1]);
    assert_eq!((game.remaining(0), game.clock(0).running_since), (0, None));
}

#[test]
fn the_per_move_limit_starts_afresh_at_each_turn() {
    let mut game = Driver::clocked("xiangqi", per_move(10));
    game.at(9 * SECOND).play("h2e2").at(18 * SECOND).play("h9g7").at(27 * SECOND).play("b0c2");
    assert_eq!(game.clock(1).remaining, None);
    game.expect_verdict_at(37 * SECOND).expect_ending("timeout", &[1, 2]);
}

#[test]
fn with_both_limits_the_nearer_one_flags() {
    Driver::new("xiangqi").underway().expect_verdict_at(60 * SECOND).expect_ending("timeout", &[2, 1]);
    let mut game =
        Driver::clocked("xiangqi", TimeControl { total: Some(Millis::seconds(15)), ..per_move(10) }).underway();
    game.at(9 * SECOND).play("h2e2 h9g7").expect_verdict_at(15 * SECOND).expect_ending("timeout", &[2, 1]);
}

#[test]
fn a_move_is_in_time_until_the_instant_of_the_flag_with_or_without_a_verdict() {
    let mut game = Driver::clocked("xiangqi", total(10));
    assert!(game.at(10 * SECOND).is_overdue());
    assert_eq!(game.at(10 * SECOND - 1).play("h2e2").remaining(0), 1);
}

#[test]
fn a_late_verdict_charges_no_more_than_the_turn_was_allowed() {
    let mut game = Driver::new("xiangqi").underway();
    game.at(DAY).enforce();
    assert_eq!((game.last_events().as_str(), game.remaining(0)), ("timeout(0) ended", 540 * SECOND));
    assert_eq!(game.enforce(), Verdict::Nothing);
}

#[test]
fn the_fischer_increment_comes_after_the_move_and_accumulates() {
    let mut game = Driver::new("chess");
    assert_eq!(game.clock(0).deadline, Some(Timestamp(600 * SECOND)));
    game.at(2 * SECOND).play("e2e4").at(10 * SECOND).play("e7e5");
    assert_eq!((game.remaining(0), game.remaining(1)), (603 * SECOND, 597 * SECOND));
    game.expect_verdict_at(613 * SECOND).expect_ending("timeout", &[2, 1]);
}

#[test]
fn a_byo_yomi_period_is_spent_only_when_it_runs_out() {
    let mut game = byo_yomi(Some(20), 3, 10).underway();
    assert_eq!(game.deadline(), Some(50 * SECOND));
    game.at(30 * SECOND - 1).play("A1 B1");
    assert_eq!((game.remaining(0), game.clock(0).periods), (0, 3));
    game.at(40 * SECOND - 1).play("A3 B3");
    assert_eq!(game.clock(0).periods, 2);
    game.at(55 * SECOND).play("A5 B5");
    assert_eq!((game.clock(0).periods, game.clock(1).periods), (1, 3));
    game.expect_verdict_at(65 * SECOND).expect_ending("timeout", &[2, 1]);
}

#[test]
fn byo_yomi_needs_no_total_time() {
    let mut game = byo_yomi(None, 3, 10);
    game.at(25 * SECOND).play("A1 B1").expect_verdict_at(35 * SECOND).expect_ending("timeout", &[2, 1]);
}

#[test]
fn days_per_move_start_afresh_at_each_turn() {
    let mut game = Driver::clocked("xiangqi", TimeControl::per_move(Millis::days(3))).underway();
    game.at(2 * DAY).play("h2e2").expect_verdict_at(5 * DAY).expect_ending("timeout", &[1, 2]);
}

#[test]
fn without_a_clock_only_the_idle_limit_ends_a_game() {
    let mut game = Driver::clocked("xiangqi", TimeControl::NONE).underway();
    game.at(29 * DAY).play("h2e2");
    assert_eq!((game.clock(1).deadline, game.clock(1).remaining), (None, None));
    game.at(40 * DAY).offer(0, qipan_table::OfferKind::Draw).unwrap();
    game.expect_verdict_at(59 * DAY).expect_ending("abandoned", &[]);
}

#[test]
fn a_deployment_has_its_own_limit_and_neither_costs_nor_earns_other_time() {
    let (deployment, increment) = (Some(Millis::seconds(180)), Some(Millis::seconds(5)));
    let mut game = Driver::clocked("junqi", TimeControl { deployment, increment, ..total(100) });
    game.at(150 * SECOND).play("random");
    game.clone().expect_verdict_at(180 * SECOND).expect_ending("no-show", &[]);
    game.at(170 * SECOND).play("random");
    assert_eq!((game.remaining(0), game.remaining(1)), (100 * SECOND, 100 * SECOND));
    assert_eq!(game.deadline(), Some(270 * SECOND));
}

#[test]
fn a_deployment_without_a_limit_of_its_own_is_an_ordinary_turn() {
    let mut game = Driver::clocked("junqi", total(100));
    game.at(30 * SECOND).send(1, act("random", Seq::FIRST)).unwrap();
    game.at(40 * SECOND).play("random");
    assert_eq!((game.remaining(0), game.remaining(1)), (60 * SECOND, 70 * SECOND));
}

#[test]
fn a_game_in_which_nobody_deploys_has_no_result() {
    Driver::new("junqi").expect_verdict_at(180 * SECOND).expect_ending("no-show", &[]);
}

#[test]
fn flagging_against_a_bare_king_is_a_draw() {
    let queen_up = |side| Driver::from_position("chess", &format!("4k3/8/8/8/8/8/8/Q3K3 {side} - - 0 1"));
    queen_up("w")
        .play("a1a2 e8e7")
        .expect_verdict_at(605 * SECOND)
        .expect_ending("timeout-insufficient-material", &[1, 1]);
    queen_up("b").play("e8e7 a1a2").expect_verdict_at(605 * SECOND).expect_ending("timeout", &[1, 2]);
}

fn lag_credits(game: &Driver, of: usize) -> Vec<u64> {
    let credit = |event: &Event| match event {
        Event::Acted { seat, lag_credit, .. } if seat.index() == of => Some(lag_credit.0),
        _ => None,
    };
    game.log.iter().flat_map(|entry| &entry.events).filter_map(credit).collect()
}

#[test]
fn lag_is_logged_and_not_charged() {
    let mut game = Driver::clocked("xiangqi", total(100)).underway();
    game.at(SECOND).play_lagging("h2e2", 120);
    assert_eq!((game.remaining(0), lag_credits(&game, 0)), (99 * SECOND + 120, vec![0, 120]));
    assert_eq!(game.deadline(), Some(101 * SECOND), "the opponent does not pay for it");
}

#[test]
fn lag_credit_never_adds_time() {
    let mut game = Driver::clocked("xiangqi", total(100));
    assert_eq!(game.at(40).play_lagging("h2e2", 400).remaining(0), 100 * SECOND);
    let mut unclocked = Driver::clocked("xiangqi", TimeControl::NONE);
    assert_eq!(lag_credits(unclocked.at(SECOND).play_lagging("h2e2", 400), 0), [0]);
}

#[test]
fn feigned_lag_gains_half_a_second_a_move_and_soon_only_the_refill() {
    let mut game = Driver::clocked("go", total(100));
    for row in 1..=7 {
        game.at(row * 2 * SECOND).play_lagging(&format!("A{row}"), u64::MAX).play(&format!("T{row}"));
    }
    assert_eq!(lag_credits(&game, 0), [500, 500, 500, 500, 400, 100, 100]);
}

#[test]
fn the_flag_waits_as_long_as_the_seats_last_lag() {
    let mut game = Driver::clocked("xiangqi", per_move(10));
    game.at(SECOND).play_lagging("h2e2", 300).play("h9g7");
    assert_eq!(game.clock(0).deadline, Some(Timestamp(11 * SECOND)));
    game.clone().expect_verdict_at(11_300).expect_ending("timeout", &[2, 1]);
    assert_eq!(game.at(11_299).play_lagging("b0c2", 300).table.plies(), 3);
}

#[test]
fn time_past_the_deadline_counts_as_lag_whatever_was_measured() {
    let mut game = Driver::clocked("go", per_move(10));
    game.at(SECOND).play_lagging("A19", 500).play("T19");
    for row in 1..=18 {
        let last_instant = game.deadline().unwrap() - 1;
        game.at(last_instant).play_lagging(&format!("A{row}"), if row % 2 == 0 { 500 } else { 0 });
        game.play(&format!("T{row}"));
    }
    assert_eq!(lag_credits(&game, 0)[..3], [500, 499, 500]);
    let gained = game.now - SECOND - 18 * 10 * SECOND;
    assert!(gained <= 1500 + 18 * 100, "{gained} ms is more than the allowance and its refills");
}
