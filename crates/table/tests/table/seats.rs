//! Games with more than two seats, and seats that act at once.

use qipan_table::Answer::{Accept, Decline};
use qipan_table::OfferKind::{Draw, Restart, Takeback};
use qipan_table::{Intent, Refusal, Seq};

use crate::driver::{Driver, NEXT_GAME, SECOND, Verdict, act, seats};

const THREE: &str = "chinese-checkers seats=3";

#[test]
fn an_offer_needs_the_consent_of_every_seat() {
    let mut game = Driver::new(THREE).underway();
    let offer = game.offer(0, Draw).unwrap();
    game.answer(1, offer, Accept).unwrap();
    assert!(matches!(game.answer(1, offer, Accept), Err(Refusal::NotNow(_))));
    assert_eq!((game.offer(1, Draw), game.ending()), (Err(Refusal::OfferOpen), None));
    for by in [1, 2] {
        let mut game = game.clone();
        game.answer(by, offer, Decline).unwrap();
        assert_eq!(game.open_offers(), []);
    }
    game.answer(2, offer, Accept).unwrap();
    game.expect_ending("agreement", &[1, 1, 1]);
}

#[test]
fn an_offer_lapses_only_when_a_seat_that_has_not_consented_acts() {
    let mut game = Driver::new(THREE);
    let offer = game.offer(0, Draw).unwrap();
    game.answer(1, offer, Accept).unwrap();
    assert_eq!(game.play_any(2).open_offers(), [Draw]);
    assert_eq!(game.play_any(1).open_offers(), []);
}

#[test]
fn a_seat_that_goes_out_closes_the_offers_and_has_no_say_until_the_rematch() {
    let mut game = Driver::new(THREE).underway();
    let offer = game.offer(0, Draw).unwrap();
    game.answer(1, offer, Accept).unwrap();
    game.send(2, Intent::Resign).unwrap();
    assert_eq!((game.open_offers(), game.ending()), (vec![], None));
    let offer = game.offer(0, Draw).unwrap();
    let answer = Intent::Answer { offer, answer: Decline };
    for intent in [answer, Intent::Offer(Restart), Intent::Resign, Intent::Abort, act("a1a2", offer)] {
        assert_eq!(game.send(2, intent), Err(Refusal::SeatOut));
    }
    game.answer(1, offer, Accept).unwrap();
    game.expect_ending("agreement", &[1, 1, 3]);
    game.offer(2, Restart).unwrap();
    game.offer(0, Restart).unwrap();
    assert_eq!(game.table.next_game(), None);
    game.offer(1, Restart).unwrap();
    assert_eq!(game.table.next_game(), Some(NEXT_GAME));
}

#[test]
fn seats_that_flag_leave_or_resign_are_out_while_the_rest_play_on_and_rank_in_reverse() {
    let mut game = Driver::new("chinese-checkers seats=4").underway();
    game.expect_verdict_at(60 * SECOND);
    assert_eq!((game.status(0).out, game.to_act(), game.deadline()), (true, vec![1], Some(120 * SECOND)));
    assert_eq!(game.connected(&[1, 2, 3]), Verdict::Nothing, "a seat that is out may go");
    game.connected(&[1, 2]);
    game.at(100 * SECOND).play_any(1);
    let token = game.token(2);
    game.expect_verdict_at(120 * SECOND);
    assert_eq!(game.last_events(), "disconnection(3)");
    assert_eq!((game.token(2), game.deadline()), (token, Some(160 * SECOND)), "the open turn goes on");
    game.send(1, Intent::Resign).unwrap();
    game.expect_ending("resignation", &[4, 2, 1, 3]);
}

#[test]
fn a_late_verdict_does_not_cost_the_next_seat_its_time() {
    let mut game = Driver::new(THREE).underway();
    game.at(500 * SECOND).enforce();
    assert_eq!((game.to_act(), game.deadline()), (vec![1], Some(560 * SECOND)));
}

#[test]
fn a_takeback_goes_back_to_the_asking_seats_last_action() {
    let mut game = Driver::new(THREE);
    game.play_any(5).agree(2, Takeback);
    assert_eq!((game.table.plies(), game.to_act()), (2, vec![2]));
}

#[test]
fn no_takeback_undoes_a_forfeit() {
    let mut game = Driver::new(THREE).underway();
    game.play_any(2).send(2, Intent::Resign).unwrap();
    assert!(matches!(game.offer(1, Takeback), Err(Refusal::NotNow(_))));
    game.play_any(1).agree(0, Takeback);
    assert_eq!((game.table.plies(), game.table.playing()), (5, seats(&[0, 1])));
    game.expect_replay_agrees();
}

#[test]
fn no_takeback_brings_back_a_seat_that_has_no_say_in_it() {
    let start = Driver::new(THREE).table.true_state().position();
    // Seat 0 is still at home on its 30th move.
    let mut game = Driver::from_position(THREE, &format!("{} 2 29,0,0", start.split(' ').next().unwrap()));
    assert!(game.play_any(2).status(0).out);
    assert!(matches!(game.offer(2, Takeback), Err(Refusal::NotNow(_))));
    assert!(game.play_any(1).agree(1, Takeback).status(0).out);
}

#[test]
fn a_game_may_be_aborted_until_every_seat_has_moved() {
    let mut game = Driver::new(THREE);
    assert!(game.play_any(2).clone().send(0, Intent::Abort).is_ok());
    assert!(game.play_any(1).send(0, Intent::Abort).is_err());
}

#[test]
fn one_seats_deployment_leaves_the_others_tokens_and_clocks_alone() {
    let mut game = Driver::new("four-junqi");
    for (by, second) in [(2, 10), (0, 20), (3, 30)] {
        game.at(second * SECOND).send(by, act("random", Seq::FIRST)).unwrap();
        assert_eq!((game.token(1), game.deadline()), (Seq::FIRST, Some(180 * SECOND)));
        assert_eq!(game.send(by, act("random", Seq::FIRST)), Err(Refusal::StaleTurn));
    }
    let last = game.at(40 * SECOND).send(1, act("random", Seq::FIRST)).unwrap();
    assert_eq!((game.to_act(), game.token(0), game.deadline()), (vec![0], last, Some(100 * SECOND)));
}

#[test]
fn a_seat_that_fails_to_deploy_ends_the_game_for_all() {
    let mut game = Driver::new("four-junqi");
    game.play("random random").expect_verdict_at(180 * SECOND).expect_ending("no-show", &[]);
    assert_eq!(game.table.at_fault(), seats(&[2, 3]));
}

#[test]
fn four_junqi_skips_four_timeouts_and_the_fifth_puts_the_seat_out() {
    let mut game = Driver::new("four-junqi");
    game.play("random random random random");
    for timeouts in 1..=5 {
        let (token, flag) = (game.token(0), game.now + 60 * SECOND);
        game.expect_verdict_at(flag);
        assert_eq!((game.to_act(), game.status(0).out), (vec![1], timeouts == 5));
        assert!(game.play_any(3).send(0, act("g6g7", token)).is_err_and(|refusal| match timeouts {
            5 => refusal == Refusal::SeatOut,
            _ => refusal == Refusal::StaleTurn,
        }));
    }
    game.send(1, Intent::Resign).unwrap();
    game.send(3, Intent::Resign).unwrap();
    game.expect_ending("resignation", &[1, 3, 1, 3]);
}
