//! Turn tokens, retries, who may ask, dice, and aborting.

use qipan_games::{ActionError, Millis, Seed, Viewer};
use qipan_table::{Command, Decision, Event, Intent, OfferKind, Refusal, RequestId, Seq, Table, Timestamp};

use crate::driver::{Driver, SECOND, act, player, seat};

#[test]
fn a_turns_token_is_the_entry_that_opened_it() {
    let mut game = Driver::new("xiangqi");
    assert_eq!(game.token(0), Seq::FIRST);
    let played = game.send(0, act("H2-E2", Seq::FIRST)).unwrap();
    assert_eq!((played, game.token(1)), (Seq(2), Seq(2)));
    assert!(matches!(&game.log[1].events[..], [Event::Acted { action, .. }] if action == "h2e2"));
}

#[test]
fn a_move_from_a_stale_board_is_refused_though_it_is_legal() {
    let mut game = Driver::new("xiangqi");
    let stale = game.token(0);
    game.play("h2e2 h9g7");
    assert_eq!(game.send(0, act("b0c2", stale)), Err(Refusal::StaleTurn));
    assert_eq!(game.send(0, act("b0c2", Seq::NONE)), Err(Refusal::StaleTurn));
    assert_eq!(game.send(0, act("b0c2", game.token(0))), Ok(Seq(4)));
}

#[test]
fn a_seat_acts_only_on_its_turn_and_once() {
    let mut game = Driver::new("xiangqi");
    assert_eq!(game.send(1, act("h9g7", Seq::FIRST)), Err(Refusal::NotYourTurn));
    assert_eq!(game.send(1, act("h9g7", Seq::NONE)), Err(Refusal::NotYourTurn));
    game.play("h2e2");
    assert_eq!(game.send(0, act("b0c2", Seq::FIRST)), Err(Refusal::StaleTurn));
}

#[test]
fn offers_and_presence_do_not_make_a_token_stale() {
    let mut game = Driver::new("xiangqi");
    game.offer(1, OfferKind::Draw).unwrap();
    game.connected(&[0]);
    assert_eq!(game.send(0, act("h2e2", Seq::FIRST)), Ok(Seq(4)));
}

#[test]
fn a_seat_that_acts_twice_running_gets_a_new_token() {
    let mut game = Driver::new("renju");
    game.play("h8");
    assert_eq!(game.send(0, act("h9", Seq::FIRST)), Err(Refusal::StaleTurn));
    assert_eq!(game.token(0), Seq(2));
}

#[test]
fn illegal_and_malformed_actions_are_told_apart() {
    let mut game = Driver::new("xiangqi");
    assert!(matches!(game.send(0, act("a0a5", Seq::FIRST)), Err(Refusal::Action(ActionError::Illegal(_)))));
    assert!(matches!(game.send(0, act("hello", Seq::FIRST)), Err(Refusal::Action(ActionError::Malformed(_)))));
}

#[test]
fn a_retry_gets_the_first_result_before_any_other_check() {
    let mut game = Driver::new("go");
    let first = game.command(0, "a", act("Q16", Seq::FIRST));
    let is_repeated = |game: &Driver| matches!(game.decide(&first), Decision::Repeat(Seq(2)));
    game.submit(&first).unwrap();
    assert!(is_repeated(&game), "out of turn");
    assert!(is_repeated(game.agree(0, OfferKind::Takeback)), "taken back");
    assert!(game.at(3600 * SECOND).is_overdue() && is_repeated(&game), "with a flag down");
    game.enforce();
    assert!(game.ending().is_some() && is_repeated(&game), "after the end");
    game.table = Table::replay(&game.log).unwrap();
    assert!(is_repeated(&game), "on another replica");
}

#[test]
fn a_retry_may_report_another_lag() {
    let mut game = Driver::new("go");
    for lag in [10, 300] {
        let intent = Intent::Act { action: "Q16".to_owned(), turn: Seq::FIRST, lag: Millis(lag) };
        assert_eq!(game.submit(&game.command(0, "a", intent)), Ok(Seq(2)));
    }
}

#[test]
fn a_request_id_serves_one_request_of_one_player() {
    let mut game = Driver::new("go");
    game.submit(&game.command(0, "a", act("Q16", Seq::FIRST))).unwrap();
    for other in [act("Q17", Seq::FIRST), act("Q16", Seq(3)), Intent::Resign, Intent::Offer(OfferKind::Draw)] {
        assert_eq!(game.submit(&game.command(0, "a", other)), Err(Refusal::RequestIdReused));
    }
    // Otherwise an opponent could test guesses of a secret move against its receipt.
    assert_eq!(game.submit(&game.command(1, "a", act("Q16", Seq::FIRST))), Err(Refusal::StaleTurn));
    assert_eq!(game.submit(&game.command(1, "a", act("D4", Seq(2)))), Ok(Seq(3)));
}

#[test]
fn a_refused_request_does_not_use_up_its_id() {
    let mut game = Driver::new("go");
    assert!(game.submit(&game.command(0, "a", act("Z99", Seq::FIRST))).is_err());
    assert_eq!(game.submit(&game.command(0, "a", act("Q16", Seq::FIRST))), Ok(Seq(2)));
}

#[test]
fn a_request_id_is_short_printable_ascii() {
    assert_eq!(RequestId::parse(""), Ok(None));
    assert!(RequestId::parse(&"x".repeat(64)).is_ok());
    assert!(["x".repeat(65).as_str(), "a\n", "棋"].iter().all(|id| RequestId::parse(id).is_err()));
}

#[test]
fn only_a_seats_player_acts_or_sees_for_it() {
    let mut game = Driver::new("fog-xiangqi");
    let resign = game.command(0, "", Intent::Resign);
    assert_eq!(game.submit(&Command { player: player(9), ..resign.clone() }), Err(Refusal::NotSeated));
    for other in [1, 5] {
        assert_eq!(game.submit(&Command { seat: Some(seat(other)), ..resign.clone() }), Err(Refusal::NotYourSeat));
        assert_eq!(game.table.audience(player(0), Some(Viewer::Seat(seat(other)))), Err(Refusal::NotYourSeat));
    }
    assert!(game.table.audience(player(9), None).unwrap().seats().is_empty());
}

#[test]
fn one_device_plays_the_seat_to_act_unless_it_names_another() {
    let mut game = Driver::one_device("xiangqi");
    game.play("h2e2 h9g7 b0c2");
    let mut named = game.clone();
    game.send(0, Intent::Resign).unwrap();
    game.expect_ending("resignation", &[1, 2]);
    named.submit(&Command { seat: Some(seat(0)), ..named.command(0, "", Intent::Resign) }).unwrap();
    named.expect_ending("resignation", &[2, 1]);
}

#[test]
fn one_device_needs_no_consent_and_takes_back_the_last_action() {
    let mut game = Driver::one_device("xiangqi");
    game.play("h2e2 h9g7 b0c2 b9c7 a0a1 a9a8 a1a2");
    game.submit(&Command { seat: Some(seat(1)), ..game.command(0, "", Intent::Offer(OfferKind::Takeback)) }).unwrap();
    for plies in (0..=5).rev() {
        assert_eq!(game.table.plies(), plies);
        assert_eq!(game.offer(0, OfferKind::Takeback).is_ok(), plies > 0);
    }
    game.offer(0, OfferKind::Draw).unwrap();
    game.expect_ending("agreement", &[1, 1]);
}

#[test]
fn the_logs_time_never_runs_backwards() {
    let mut game = Driver::new("xiangqi");
    game.at(5 * SECOND).play("h2e2").at(SECOND).play("h9g7");
    assert_eq!((game.table.head().at, game.remaining(1)), (Timestamp(5 * SECOND), 600 * SECOND));
}

fn draws(events: &[Event]) -> Vec<u32> {
    events
        .iter()
        .flat_map(|event| if let Event::Acted { draws, .. } = event { &draws[..] } else { &[] })
        .copied()
        .collect()
}

#[test]
fn roll_n_is_the_seeds_outcome_n() {
    let mut game = Driver::new("snakes-and-ladders");
    game.play_any(12);
    let rolls: Vec<_> = game.log.iter().flat_map(|entry| draws(&entry.events)).collect();
    assert_eq!(rolls, (0..12).map(|n| Seed::from_number(1).outcome(n, 6)).collect::<Vec<_>>());
}

#[test]
fn a_retry_or_a_lost_race_gives_the_same_roll() {
    let mut game = Driver::new("snakes-and-ladders");
    for round in 0..12 {
        let by = game.to_act()[0];
        let roll = game.command(by, &format!("lost {round}"), act("roll", game.token(by)));
        let Decision::Append(lost) = game.decide(&roll) else { panic!("the roll is refused") };
        // Another entry takes that place in the log, and the roll is decided again, later, under a new id.
        game.now += SECOND;
        game.connected(if round % 2 == 0 { &[0] } else { &[0, 1] });
        game.table = Table::replay(&game.log).unwrap();
        let again = game.command(by, &format!("won {round}"), roll.intent);
        let seq = game.submit(&again).unwrap();
        assert!(seq > lost.entry.head.seq);
        assert_eq!(game.submit(&again), Ok(seq));
        assert_eq!(draws(&game.log.last().unwrap().events), draws(&lost.entry.events));
    }
}

#[test]
fn either_seat_may_abort_until_both_have_moved() {
    let mut game = Driver::new("xiangqi");
    game.play("h2e2");
    for by in [0, 1] {
        let mut game = game.clone();
        game.send(by, Intent::Abort).unwrap();
        game.expect_ending("aborted", &[]);
        assert!(game.table.outcome().unwrap().unrated && game.to_act().is_empty());
    }
    assert!(matches!(game.play("h9g7").send(0, Intent::Abort), Err(Refusal::NotNow(_))));
    assert!(matches!(game.agree(0, OfferKind::Takeback).send(0, Intent::Abort), Err(Refusal::NotNow(_))));
}

#[test]
fn nothing_is_played_after_the_end() {
    let mut game = Driver::new("tic-tac-toe");
    assert!(game.table.revealed_seed().is_none());
    game.play("a1 b1 a2 b2 a3");
    assert_eq!(game.last_events(), "acted(0) ended");
    assert_eq!(game.table.revealed_seed().unwrap().commitment(), game.table.seed_commitment());
    let offers = [OfferKind::Draw, OfferKind::Takeback].map(Intent::Offer);
    for intent in [act("c3", Seq(6)), Intent::Resign, Intent::Abort].into_iter().chain(offers) {
        assert_eq!(game.send(1, intent), Err(Refusal::GameOver));
    }
}

#[test]
fn debug_output_holds_no_secret() {
    let mut game = Driver::from_position("fog-chess", "7k/P7/8/8/8/8/8/1K6 w - - 0 1");
    game.submit(&game.command(0, "a", act("a7a8r", Seq::FIRST))).unwrap();
    let shown = format!("{:?} {:?}", game.table, game.log);
    let digest = game.log[1].receipt.as_ref().unwrap().digest.to_string();
    let seed = format!("{:?}", Seed::from_number(1).0);
    for secret in ["7k/P7", "a7a8", &digest, &seed] {
        assert!(!shown.contains(secret), "{secret}");
    }
}

#[test]
fn long_actions_cannot_make_a_log_too_large_to_import() {
    let mut game = Driver::new("go dead-stones=agreed");
    for rank in 1..=8 {
        for file in "ABCDEFGHJKLMNOPQRST".chars() {
            game.play(&format!("{file}{rank} {file}{}", rank + 10));
        }
    }
    game.play("pass pass");
    let mut marks = 0;
    while game.send(0, act("dead:A1,A11", game.token(0))).is_ok() {
        game.agree(0, OfferKind::Takeback);
        marks += 1;
    }
    // Each names 152 stones on ranks 1 to 8 and as many on ranks 11 to 18.
    assert_eq!(marks, (256 << 10) / ("dead".len() + 152 * ",A1".len() + 152 * ",A11".len()));
    game.play("dead: dead:");
    assert!(game.ending().is_some());
}
