//! Time during which the platform was down is given back, once, and no more than that.

use qipan_games::{Millis, TimeControl};
use qipan_table::{Event, OfferKind, Outage, Timestamp, Uptime};

use crate::driver::{DAY, Driver, SECOND, Verdict, per_move, total};

/// Each credited outage, in seconds.
fn credited(game: &Driver) -> Vec<(i64, i64)> {
    let span = |event: &Event| match event {
        Event::TimeCredited(outage) => Some((outage.from.0 / SECOND, outage.to.0 / SECOND)),
        _ => None,
    };
    game.log.iter().flat_map(|entry| &entry.events).filter_map(span).collect()
}

fn minute_a_move() -> Driver {
    Driver::clocked("xiangqi", per_move(60)).underway()
}

#[test]
fn an_outage_longer_than_the_limit_is_credited_once_before_any_flag() {
    let mut game = minute_a_move();
    assert_eq!(game.outage(20 * SECOND, 300 * SECOND).at(301 * SECOND).enforce(), Verdict::Appended);
    assert_eq!((game.last_events().as_str(), game.enforce()), ("time-credited", Verdict::Nothing));
    game.expect_verdict_at(340 * SECOND).expect_ending("timeout", &[2, 1]);
    assert_eq!(credited(&game), [(20, 300)]);
}

#[test]
fn a_move_after_an_outage_carries_its_own_credit_and_is_charged_the_time_outside_it() {
    let mut game = Driver::clocked("xiangqi", total(100)).underway();
    game.outage(20 * SECOND, 300 * SECOND).at(305 * SECOND).play("h2e2");
    assert_eq!(game.last_events(), "time-credited acted(0)");
    assert_eq!((game.remaining(0), game.remaining(1)), (75 * SECOND, 100 * SECOND));
    assert_eq!((game.enforce(), game.deadline()), (Verdict::Nothing, Some(405 * SECOND)));
}

#[test]
fn a_verdict_that_is_due_in_spite_of_the_credit_shares_its_entry() {
    let mut game = minute_a_move();
    game.outage(20 * SECOND, 30 * SECOND).at(70 * SECOND).enforce();
    assert_eq!(game.last_events(), "time-credited timeout(0) ended");
}

#[test]
fn nobody_flags_during_an_outage_and_it_is_logged_when_it_is_over() {
    let mut game = minute_a_move();
    game.silent_since = Some(20 * SECOND);
    for now in [30, 60, 299] {
        assert_eq!(game.at(now * SECOND).enforce(), Verdict::Nothing);
        assert!(!game.is_overdue());
    }
    game.silent_since = None;
    game.outage(20 * SECOND, 300 * SECOND).at(300 * SECOND).enforce();
    assert_eq!((credited(&game), game.deadline()), (vec![(20, 300)], Some(340 * SECOND)));
}

#[test]
fn a_move_during_an_outage_splits_its_credit_between_the_two_turns() {
    let mut game = Driver::clocked("xiangqi", total(100)).underway();
    game.silent_since = Some(20 * SECOND);
    assert_eq!(game.at(200 * SECOND).play("h2e2").remaining(0), 80 * SECOND);
    game.silent_since = None;
    game.outage(20 * SECOND, 300 * SECOND).at(301 * SECOND).enforce();
    assert_eq!((credited(&game), game.deadline()), (vec![(20, 200), (200, 300)], Some(400 * SECOND)));
}

#[test]
fn overlapping_outages_of_several_services_count_once() {
    let mut game = minute_a_move();
    for (from, to) in [(25, 40), (10, 30), (12, 14), (10, 30), (40, 45), (50, 55)] {
        game.outage(from * SECOND, to * SECOND);
    }
    game.at(56 * SECOND).enforce();
    assert_eq!((credited(&game), game.deadline()), (vec![(10, 45), (50, 55)], Some(100 * SECOND)));
}

#[test]
fn a_second_outage_counts_if_the_first_moved_the_deadline_into_it() {
    let mut game = minute_a_move();
    game.outage(50 * SECOND, 100 * SECOND).outage(105 * SECOND, 200 * SECOND).at(200 * SECOND).enforce();
    assert_eq!(game.deadline(), Some(205 * SECOND));
}

#[test]
fn a_clock_that_had_run_out_stays_so() {
    let mut game = minute_a_move();
    let mut ongoing = game.clone();
    assert!(game.outage(60 * SECOND, 300 * SECOND).at(301 * SECOND).is_overdue());
    game.enforce();
    assert_eq!(game.last_events(), "timeout(0) ended");
    ongoing.silent_since = Some(60 * SECOND);
    assert!(ongoing.at(100 * SECOND).is_overdue());
    ongoing.enforce();
    ongoing.expect_ending("timeout", &[2, 1]);
}

#[test]
fn a_verdict_waits_until_the_heartbeats_have_passed_the_deadline() {
    let mut game = minute_a_move();
    game.silent_since = Some(60 * SECOND - 1);
    assert_eq!(game.at(60_500).enforce(), Verdict::Wait);
    assert!(game.is_overdue());

    let mut was_down = game.clone();
    was_down.at(62 * SECOND).play("h2e2");
    assert_eq!(was_down.last_events(), "time-credited acted(0)");

    game.silent_since = Some(60 * SECOND);
    game.enforce();
    game.expect_ending("timeout", &[2, 1]);
}

#[test]
fn an_outage_gives_nothing_to_a_turn_that_began_after_it() {
    let mut game = minute_a_move();
    game.at(30 * SECOND).play("h2e2").outage(-50 * SECOND, -SECOND).outage(10 * SECOND, 20 * SECOND);
    assert_eq!(game.at(31 * SECOND).enforce(), Verdict::Nothing);
    game.outage(25 * SECOND, 40 * SECOND).at(41 * SECOND).enforce();
    assert_eq!(game.deadline(), Some(100 * SECOND));
}

#[test]
fn sending_commands_during_an_outage_gains_nothing() {
    let mut game = minute_a_move();
    game.silent_since = Some(20 * SECOND);
    game.at(100 * SECOND).offer(0, OfferKind::Draw).unwrap();
    game.at(150 * SECOND).offer(0, OfferKind::Restart).unwrap();
    game.silent_since = None;
    game.outage(20 * SECOND, 300 * SECOND).at(300 * SECOND).enforce();
    assert_eq!(game.deadline(), Some(340 * SECOND));
}

#[test]
fn a_grace_period_is_credited_too_unless_it_had_run_out() {
    let mut game = Driver::new("go").underway();
    game.connected(&[0]);
    let mut ran_out = game.clone();
    game.outage(45 * SECOND, 300 * SECOND).at(301 * SECOND).enforce();
    assert_eq!(game.status(1).grace_deadline, Some(Timestamp(315 * SECOND)));
    game.expect_verdict_at(315 * SECOND).expect_ending("disconnection", &[1, 2]);
    ran_out.outage(60 * SECOND, 300 * SECOND).at(301 * SECOND).enforce();
    ran_out.expect_ending("disconnection", &[1, 2]);
}

#[test]
fn a_restart_of_the_platform_is_no_disconnection() {
    let mut game = Driver::new("go").underway();
    game.silent_since = Some(20 * SECOND);
    assert_eq!(game.at(200 * SECOND).connected(&[]), Verdict::Nothing);
    game.silent_since = None;
    game.outage(20 * SECOND, 300 * SECOND).at(300 * SECOND).connected(&[]);
    assert_eq!(game.last_events(), "time-credited");
    assert_eq!(game.at(310 * SECOND - 1).connected(&[0]), Verdict::Nothing);
    game.at(310 * SECOND).enforce();
    assert_eq!((game.last_events().as_str(), game.deadline()), ("disconnected(1)", Some(370 * SECOND)));
}

#[test]
fn an_outage_does_not_count_towards_the_idle_limit() {
    let mut game = Driver::clocked("xiangqi", TimeControl::NONE).underway();
    assert_eq!(game.outage(DAY, 2 * DAY).at(3 * DAY).enforce(), Verdict::Nothing, "nothing is at stake yet");
    game.outage(10 * DAY, 50 * DAY).at(50 * DAY).enforce();
    assert_eq!(game.last_events(), "time-credited time-credited");
    game.expect_verdict_at(71 * DAY).expect_ending("abandoned", &[]);
}

#[test]
fn a_long_outage_is_not_hidden_by_the_short_one_that_its_backlog_makes() {
    let [long, short] = [(1, 8), (9, 11)].map(|(from, to)| Outage { from: Timestamp(from), to: Timestamp(to) });
    let uptime = Uptime::new(vec![short, long], Timestamp(12));
    assert_eq!([2, 5, 8].map(|length| uptime.last_outage_of(Millis(length))), [Some(short), Some(long), None]);
}
