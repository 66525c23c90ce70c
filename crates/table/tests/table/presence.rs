//! Disconnections and the grace period.

use qipan_games::{Millis, TimeControl};
use qipan_table::{Terms, Timestamp};

use crate::driver::{Driver, SECOND, Verdict, charter, seats, terms};

#[test]
fn staying_away_past_the_grace_period_loses_even_out_of_turn() {
    let mut game = Driver::new("go").underway();
    assert!(game.table.summary().differs_from(seats(&[0])));
    game.at(5 * SECOND).connected(&[0]);
    assert!(!game.table.summary().differs_from(seats(&[0])));
    assert_eq!(game.last_events(), "disconnected(1)");
    assert_eq!((game.status(0).grace_deadline, game.status(1).grace_deadline), (None, Some(Timestamp(65 * SECOND))));
    game.expect_verdict_at(65 * SECOND).expect_ending("disconnection", &[1, 2]);
    assert_eq!((game.status(1).grace_deadline, game.connected(&[0, 1])), (None, Verdict::Nothing));
}

#[test]
fn a_room_sets_its_own_grace() {
    let mut game = Driver::of(charter(Terms { grace: Millis::seconds(5), ..terms("go") })).underway();
    game.connected(&[1]);
    game.expect_verdict_at(5 * SECOND).expect_ending("disconnection", &[2, 1]);
}

#[test]
fn coming_back_ends_the_grace_period_and_leaving_again_starts_a_new_one() {
    let mut game = Driver::new("go").underway();
    game.connected(&[0]);
    game.at(59 * SECOND).connected(&[0, 1]);
    assert_eq!((game.last_events().as_str(), game.deadline()), ("reconnected(1)", Some(1800 * SECOND)));
    game.at(70 * SECOND).connected(&[0]);
    assert_eq!(game.deadline(), Some(130 * SECOND));
}

#[test]
fn a_seat_that_is_back_when_the_verdict_is_due_does_not_forfeit() {
    let mut game = Driver::new("go").underway();
    game.connected(&[0]);
    game.at(61 * SECOND).connected(&[0, 1]);
    assert_eq!((game.last_events().as_str(), game.ending()), ("reconnected(1)", None));
}

#[test]
fn acting_without_a_stream_starts_the_grace_period_again() {
    let mut game = Driver::new("go").underway();
    game.connected(&[1]);
    game.at(50 * SECOND).play("Q16").expect_verdict_at(110 * SECOND).expect_ending("disconnection", &[2, 1]);
}

#[test]
fn a_disconnected_seats_clock_runs_on() {
    let mut game = Driver::new("xiangqi").underway();
    game.at(30 * SECOND).connected(&[1]);
    game.expect_verdict_at(60 * SECOND).expect_ending("timeout", &[2, 1]);
}

#[test]
fn of_a_flag_and_a_grace_period_that_have_both_passed_the_earlier_decides() {
    let mut game = Driver::new("xiangqi").underway();
    game.connected(&[0]);
    let mut flag_first = game.clone();
    game.at(30 * SECOND).play("h2e2").at(40 * SECOND).connected(&[0]);
    game.at(500 * SECOND).enforce();
    game.expect_ending("disconnection", &[1, 2]);
    flag_first.at(SECOND).connected(&[0, 1]);
    flag_first.connected(&[0]);
    flag_first.at(500 * SECOND).enforce();
    flag_first.expect_ending("timeout", &[2, 1]);
}

#[test]
fn a_game_that_everyone_has_left_ends_without_a_result() {
    let mut game = Driver::new("go").underway();
    game.connected(&[0]);
    game.at(20 * SECOND).connected(&[]);
    game.expect_verdict_at(60 * SECOND).expect_ending("abandoned", &[]);
}

#[test]
fn days_per_move_unclocked_and_one_device_games_have_no_grace_forfeit() {
    let days = Driver::clocked("go", TimeControl::per_move(Millis::days(1)));
    for mut game in [days, Driver::clocked("go", TimeControl::NONE), Driver::one_device("go")] {
        assert!(!game.table.summary().differs_from(seats(&[])));
        assert_eq!((game.connected(&[]), game.at(1000 * SECOND).enforce()), (Verdict::Nothing, Verdict::Nothing));
    }
}
