//! Operators void and adjudicate.

use std::sync::Arc;

use qipan_games::{Outcome, Stakes};
use qipan_table::{
    Answer, Audience, CorruptLog, Event, Grounds, Intent, MAX_RULINGS, OfferKind, Refusal, Ruling, RulingRequest,
    Table, Timestamp,
};

use crate::driver::{DAY, Driver, SECOND, correction, per_move, player, seats};

fn stakes(game: &Driver) -> Option<Stakes> {
    game.table.outcome().unwrap().stakes
}

#[test]
fn a_ruling_ends_a_live_game_and_reveals_its_secrets() {
    let mut game = Driver::new("fog-xiangqi");
    game.play("h2e2").offer(0, OfferKind::Draw).unwrap();
    game.at(SECOND).rule(None).unwrap();
    game.expect_ending("voided", &[]);
    assert_eq!((game.last_events().as_str(), game.open_offers()), ("voided ended", vec![]));
    assert_eq!(game.table.view(Audience::SPECTATORS), game.table.true_state().true_view());
    assert!(game.table.revealed_seed().is_some() && game.clock(1).running_since.is_none());
    assert_eq!(game.send(1, Intent::Resign), Err(Refusal::GameOver));
}

#[test]
fn a_ruling_replaces_a_finished_games_outcome_however_late() {
    let mut game = Driver::new("chess");
    game.at(SECOND).play("f2f3 e7e5 g2g4 d8h4").expect_ending("checkmate", &[2, 1]);
    game.at(400 * DAY).rule(Some(&[1, 2])).unwrap();
    game.expect_ending("adjudication", &[1, 2]);
    assert_eq!((game.last_events().as_str(), game.table.outcome().unwrap().winners), ("adjudicated", seats(&[0])));
    game.rule(None).unwrap();
    game.expect_ending("voided", &[]);
    assert_eq!(game.table.ended_at(), Some(Timestamp(SECOND)));
}

#[test]
fn a_ruling_goes_before_a_fallen_flag() {
    let mut game = Driver::clocked("chess", per_move(10));
    assert!(game.at(60 * SECOND).is_overdue());
    game.rule(Some(&[2, 2])).unwrap();
    game.expect_ending("adjudication", &[1, 1]);
    assert!(game.table.outcome().unwrap().winners.is_empty());
}

#[test]
fn a_rematch_can_be_agreed_across_a_ruling() {
    let mut game = Driver::new("chess");
    game.send(0, Intent::Abort).unwrap();
    let offer = game.offer(0, OfferKind::Restart).unwrap();
    game.rule(Some(&[2, 1])).unwrap();
    game.answer(1, offer, Answer::Accept).unwrap();
    game.expect_ending("adjudication", &[2, 1]);
    assert!(game.table.next_game().is_some());
}

#[test]
fn ranks_must_place_every_seat_and_keep_allies_together() {
    let mut game = Driver::new("four-junqi");
    for ranks in [&[][..], &[1, 2], &[1, 2, 1, 2, 1], &[0, 1, 0, 1], &[1, 5, 1, 5], &[1, 257, 1, 257]] {
        assert_eq!(game.rule(Some(ranks)), Err(Refusal::BadRanks { seats: 4 }), "{ranks:?}");
    }
    assert_eq!(game.rule(Some(&[1, 2, 3, 2])), Err(Refusal::AlliesApart));
    game.rule(Some(&[2, 1, 2, 1])).unwrap();
    game.expect_ending("adjudication", &[3, 1, 3, 1]);
}

#[test]
fn a_retry_gets_the_first_answer_even_after_another_ruling() {
    let mut game = Driver::new("chess");
    let first = correction("a", Some(&[1, 2]));
    let seq = game.correct(&first).unwrap();
    game.rule(None).unwrap();
    assert_eq!(game.correct(&first), Ok(seq));
    game.expect_ending("voided", &[]);
    assert_eq!(game.correct(&correction("a", Some(&[2, 1]))), Err(Refusal::RequestIdReused));
    let reworded = RulingRequest { grounds: Grounds::parse("other").unwrap(), ..first.clone() };
    assert_eq!(game.correct(&reworded), Err(Refusal::RequestIdReused));
    assert_eq!(game.correct(&RulingRequest { operator: player(50), ..first }), Ok(seq.next().next()));
}

#[test]
fn rulings_and_their_grounds_are_bounded() {
    let mut game = Driver::new("chess");
    (0..MAX_RULINGS).for_each(|_| _ = game.rule(None).unwrap());
    assert_eq!(game.rule(None), Err(Refusal::TooManyRulings));
    assert!(Grounds::parse(&"棋".repeat(200)).is_ok());
    for text in ["", "  ", "two\nlines", "\u{1b}[2J", "a\u{202e}b", &"棋".repeat(201)] {
        assert!(Grounds::parse(text).is_err(), "{text:?}");
    }
}

#[test]
fn an_adjudication_stakes_what_was_on_the_board() {
    let mut game = Driver::new("fanfan stake=3 fee=7");
    game.play("a1 h4").send(0, Intent::Resign).unwrap();
    assert_eq!(stakes(&game).unwrap().multiplier, 400);
    let mut drawn = Driver::new("fanfan stake=3 fee=7");
    let on_the_board = stakes(drawn.play("a1 h4").agree(0, OfferKind::Draw)).unwrap();
    assert!((4..=40).contains(&on_the_board.multiplier));
    for mut game in [game, drawn] {
        game.rule(Some(&[1, 2])).unwrap();
        assert_eq!(stakes(&game), Some(Stakes { fee_percent: 7, ..on_the_board }));
        game.rule(Some(&[1, 1])).unwrap();
        assert_eq!(stakes(&game), Some(Stakes { fee_percent: 5, ..on_the_board }));
        game.rule(None).unwrap();
        assert_eq!(stakes(&game), None);
    }
}

#[test]
fn a_game_too_short_to_rate_stays_so_when_adjudicated() {
    for (name, unrated) in [("jungle", true), ("chess", false)] {
        let mut game = Driver::new(name);
        game.rule(Some(&[1, 2])).unwrap();
        assert_eq!(game.table.outcome().unwrap().unrated, unrated);
    }
}

#[test]
fn a_logged_ruling_must_fit_the_seats_and_end_a_live_game() {
    let mut game = Driver::new("chess");
    game.rule(None).unwrap();
    game.log[1].events.pop();
    assert_eq!(Table::replay(&game.log).unwrap_err(), CorruptLog("the game's end is not logged"));
    let outcome = Outcome::ranked(&[seats(&[0, 1, 2])], "adjudication");
    game.log[1].events[0] = Event::Ruled(Arc::new(Ruling { outcome, ..game.table.ruling().unwrap().clone() }));
    assert_eq!(Table::replay(&game.log).unwrap_err(), CorruptLog("a ruling does not fit the seats"));
}
