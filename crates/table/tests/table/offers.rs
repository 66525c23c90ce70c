//! Draws, takebacks, restarts and rematches.

use qipan_games::TimeControl;
use qipan_table::Answer::{Accept, Decline, Withdraw};
use qipan_table::OfferKind::{Draw, Restart, Takeback};
use qipan_table::{Intent, MAX_ENTRIES, OfferKind, Refusal, Timestamp};

use crate::driver::{Driver, NEXT_GAME, SECOND, Verdict, act, player, total};

const KINDS: [OfferKind; 3] = [Draw, Takeback, Restart];

fn opened() -> Driver {
    let mut game = Driver::new("xiangqi");
    game.play("h2e2 h9g7");
    game
}

#[test]
fn an_accepted_draw_ends_the_game() {
    let mut game = opened();
    game.agree(1, Draw).expect_ending("agreement", &[1, 1]);
    assert_eq!(game.last_events(), "accepted(0) draw-agreed ended");
}

#[test]
fn an_accepted_restart_ends_the_game_without_a_result_and_names_the_next() {
    let mut game = opened();
    game.agree(0, Restart).expect_ending("restart", &[]);
    assert_eq!(game.table.next_game(), Some(NEXT_GAME));
    assert_eq!(game.offer(0, Restart), Err(Refusal::GameOver));
}

#[test]
fn a_declined_or_withdrawn_offer_is_gone() {
    for (kind, (by, answer)) in KINDS.into_iter().flat_map(|kind| [(kind, (1, Decline)), (kind, (0, Withdraw))]) {
        let mut game = opened();
        let offer = game.offer(0, kind).unwrap();
        game.answer(by, offer, answer).unwrap();
        assert_eq!(game.answer(1, offer, Accept), Err(Refusal::OfferGone));
        assert_eq!((game.open_offers(), game.table.plies(), game.ending()), (vec![], 2, None));
    }
}

#[test]
fn only_the_owner_withdraws_and_only_others_accept_or_decline() {
    for kind in KINDS {
        let mut game = opened();
        let offer = game.offer(0, kind).unwrap();
        for (by, answer) in [(0, Accept), (0, Decline), (1, Withdraw)] {
            assert!(matches!(game.answer(by, offer, answer), Err(Refusal::NotNow(_))), "{kind:?} {answer:?}");
        }
        assert_eq!(game.offer(0, kind), Err(Refusal::OfferOpen));
    }
}

#[test]
fn an_answer_cannot_reach_a_later_offer() {
    let mut game = opened();
    let first = game.offer(0, Draw).unwrap();
    game.answer(0, first, Withdraw).unwrap();
    game.offer(0, Draw).unwrap();
    assert_eq!(game.answer(1, first, Accept), Err(Refusal::OfferGone));
}

#[test]
fn an_offer_stands_through_its_owners_move_and_lapses_at_the_opponents() {
    for kind in [Draw, Restart] {
        let mut game = opened();
        let offer = game.offer(0, kind).unwrap();
        assert_eq!(game.play("b0c2").open_offers(), [kind]);
        assert_eq!(game.offer(0, kind), Err(Refusal::OfferOpen));
        assert!(game.answer(0, offer, Accept).is_err() && game.ending().is_none());
        assert_eq!(game.play("b9c7").answer(1, offer, Accept), Err(Refusal::OfferGone));
    }
}

#[test]
fn crossing_draws_and_restarts_agree_but_crossing_takebacks_do_not() {
    let crossed = |kind| {
        let mut game = opened();
        game.offer(0, kind).unwrap();
        game.offer(1, kind).map(|_| game.ending().unwrap().0.to_owned())
    };
    assert_eq!(KINDS.map(crossed), [Ok("agreement".into()), Err(Refusal::OfferOpen), Ok("restart".into())]);
}

#[test]
fn after_a_takeback_only_the_right_clock_runs_and_the_old_deadline_never_fires() {
    let mut game = Driver::clocked("xiangqi", total(100));
    game.at(80 * SECOND).play("h2e2").at(90 * SECOND).play("h9g7");
    assert_eq!(game.deadline(), Some(110 * SECOND));
    game.at(95 * SECOND).agree(1, Takeback);
    assert_eq!((game.to_act(), game.remaining(0), game.remaining(1)), (vec![1], 15 * SECOND, 90 * SECOND));
    assert_eq!((game.clock(0).running_since, game.clock(1).running_since), (None, Some(Timestamp(95 * SECOND))));
    assert_eq!(game.at(110 * SECOND).enforce(), Verdict::Nothing);
    game.expect_verdict_at(185 * SECOND).expect_ending("timeout", &[1, 2]);
}

#[test]
fn a_takeback_that_crosses_the_reply_lapses_or_undoes_both_moves() {
    let mut asked_first = Driver::new("xiangqi");
    let offer = asked_first.play("h2e2").offer(0, Takeback).unwrap();
    assert_eq!(asked_first.play("h9g7").answer(1, offer, Accept), Err(Refusal::OfferGone));

    let mut answered_first = opened();
    answered_first.agree(0, Takeback);
    assert_eq!(answered_first.table.true_state().position(), Driver::new("xiangqi").table.true_state().position());
    assert_eq!(answered_first.table.history(answered_first.audience(0)), Ok(vec![]));
}

#[test]
fn a_takeback_offer_lapses_at_its_owners_move_too() {
    let mut game = opened();
    game.offer(0, Takeback).unwrap();
    assert_eq!(game.play("b0c2").open_offers(), []);
}

#[test]
fn a_late_move_cannot_land_after_a_takeback_and_other_offers_close() {
    let mut game = opened();
    let token = game.token(0);
    game.offer(1, Draw).unwrap();
    assert_eq!(game.agree(0, Takeback).send(0, act("b0c2", token)), Err(Refusal::StaleTurn));
    assert_eq!((game.to_act(), game.open_offers()), (vec![0], vec![]));
}

#[test]
fn a_takeback_needs_a_game_that_has_them_and_an_action_to_undo() {
    assert!(matches!(Driver::new("banqi").play("c2").offer(0, Takeback), Err(Refusal::NotAllowed(_))));
    assert!(matches!(Driver::new("xiangqi").play("h2e2").offer(1, Takeback), Err(Refusal::NotNow(_))));
}

#[test]
fn a_games_own_rule_on_conceding_is_kept() {
    let mut game = Driver::new("jieqi rules=strict");
    assert!(matches!(game.offer(0, Draw), Err(Refusal::NotNow(_))));
    assert!(matches!(game.send(0, Intent::Resign), Err(Refusal::NotNow(_))));
}

#[test]
fn three_fruitless_offers_of_a_kind_are_free_and_every_twenty_plies_earn_another() {
    for kind in KINDS {
        let mut game = Driver::new("go");
        game.play_any(2);
        for (by, answer) in [(1, Decline), (0, Withdraw), (1, Decline)] {
            let offer = game.offer(0, kind).unwrap();
            game.answer(by, offer, answer).unwrap();
        }
        assert_eq!(game.play_any(17).offer(0, kind), Err(Refusal::TooManyOffers));
        assert!(game.clone().offer(1, kind).is_ok(), "the opponent has its own count");
        assert!(KINDS.iter().all(|other| game.clone().offer(0, *other).is_ok() == (*other != kind)));
        game.play_any(1).offer(0, kind).unwrap();
        assert_eq!(game.play_any(2).offer(0, kind), Err(Refusal::TooManyOffers));
    }
}

#[test]
fn accepted_takebacks_are_no_pestering() {
    let mut game = Driver::new("xiangqi");
    for _ in 0..5 {
        assert_eq!(game.play("h2e2").agree(0, Takeback).table.plies(), 0);
    }
}

#[test]
fn a_very_long_log_takes_no_more_offers_or_disconnections_but_can_still_end() {
    let mut game = Driver::clocked("tic-tac-toe", TimeControl::per_move(qipan_games::Millis::minutes(5)));
    while game.table.head().seq < MAX_ENTRIES {
        game.connected(if game.present.len() == 2 { &[0] } else { &[0, 1] });
    }
    game.connected(&[0, 1]);
    assert_eq!(game.connected(&[0]), Verdict::Nothing);
    assert_eq!(game.play("a1").offer(0, Takeback), Err(Refusal::TooManyOffers));
    game.play("b1 a2 b2 a3").agree(1, Restart);
    assert_eq!(game.table.next_game(), Some(NEXT_GAME));
}

#[test]
fn a_rematch_may_be_agreed_for_five_minutes_and_keeps_the_result() {
    let mut game = opened();
    game.at(10 * SECOND).send(0, Intent::Resign).unwrap();
    let offer = game.offer(0, Restart).unwrap();
    let mut late = game.clone();
    assert!(!game.table.is_closed(Timestamp(310 * SECOND - 1)) && game.table.is_closed(Timestamp(310 * SECOND)));
    assert_eq!(late.at(310 * SECOND).answer(1, offer, Accept), Err(Refusal::GameOver));
    game.at(310 * SECOND - 1).answer(1, offer, Accept).unwrap();
    game.expect_ending("resignation", &[2, 1]);
    assert_eq!((game.table.next_game(), game.table.ended_at()), (Some(NEXT_GAME), Some(Timestamp(10 * SECOND))));
    assert_eq!(game.offer(1, Restart), Err(Refusal::GameOver));
}

#[test]
fn offers_made_in_play_neither_outlive_it_nor_use_up_the_rematch() {
    let mut game = opened();
    let pester = |game: &mut Driver| {
        for _ in 0..3 {
            let offer = game.offer(0, Restart).unwrap();
            game.answer(1, offer, Decline).unwrap();
        }
        assert_eq!(game.offer(0, Restart), Err(Refusal::TooManyOffers));
    };
    pester(&mut game);
    game.offer(1, Restart).unwrap();
    assert_eq!(game.agree(0, Draw).open_offers(), []);
    pester(&mut game);
}

#[test]
fn a_rematch_moves_each_player_one_seat_on() {
    let game = Driver::new("aeroplane seats=3");
    let next = game.table.charter().rematch(NEXT_GAME);
    assert_eq!((&next.players[..], next.previous), (&[2, 0, 1].map(player)[..], Some(NEXT_GAME)));
    assert_eq!(next.terms, game.table.charter().terms);
}
