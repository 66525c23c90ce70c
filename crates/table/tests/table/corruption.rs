//! Logs that this code cannot have written are refused, with the cause.

use qipan_games::{Forfeit, Millis, Outcome};
use qipan_table::{Answer, CorruptLog, Entry, Event, Head, Intent, OfferKind, Outage, Table, Timestamp};

use crate::driver::{Driver, NEXT_GAME, SECOND, seat};

#[track_caller]
fn cause(log: &[Entry]) -> &'static str {
    let CorruptLog(cause) = Table::replay(log).unwrap_err();
    cause
}

#[track_caller]
fn cause_after(game: &Driver, events: Vec<Event>) -> &'static str {
    let head = Head { seq: game.table.head().seq.next(), at: Timestamp(game.now) };
    cause(&[&game.log[..], &[Entry { head, receipt: None, events }]].concat())
}

fn acted(by: usize, action: &str, draws: &[u32]) -> Event {
    Event::Acted { seat: seat(by), action: action.to_owned(), draws: draws.to_vec(), lag_credit: Millis::ZERO }
}

fn resigned(by: usize) -> Event {
    Event::Forfeited { seat: seat(by), cause: Forfeit::Resigned }
}

#[test]
fn entries_must_be_whole_and_in_order() {
    let mut game = Driver::new("xiangqi");
    game.at(SECOND).play("h2e2 h9g7");
    let picked = |indices: &[usize]| indices.iter().map(|index| game.log[*index].clone()).collect::<Vec<_>>();
    assert_eq!(cause(&[]), "it is empty");
    assert_eq!(cause(&picked(&[1, 2])), "it does not start with the game's creation");
    assert_eq!(cause(&picked(&[0, 2])), "an entry is out of order");
    assert_eq!(cause(&picked(&[0, 1, 1])), "an entry is out of order");
    assert_eq!(cause_after(&game, vec![]), "an entry is empty");
    assert_eq!(cause_after(&game, game.log[0].events.clone()), "the game is created twice");
    assert_eq!(cause_after(game.at(0), vec![acted(0, "b0c2", &[])]), "its time runs backwards");
}

#[test]
fn events_must_follow_from_the_table() {
    let mut game = Driver::new("xiangqi");
    game.outage(SECOND, 5 * SECOND).at(10 * SECOND).play("h2e2 h9g7").offer(0, OfferKind::Draw).unwrap();
    let credit = |from, to| Event::TimeCredited(Outage { from: Timestamp(from * SECOND), to: Timestamp(to * SECOND) });
    let (by, kind) = (seat(1), OfferKind::Restart);
    for (events, expected) in [
        (vec![acted(0, "a0a5", &[])], "an action is not legal"),
        (vec![acted(1, "b9c7", &[])], "an action is not legal"),
        (vec![acted(2, "b9c7", &[])], "there is no such seat"),
        (vec![acted(0, "b0c2", &[3])], "an action's chance outcomes do not fit"),
        (vec![resigned(0)], "the game's end is not logged"),
        (vec![resigned(0), Event::Ended(Outcome::win(seat(0), "resignation"))], "the result does not follow"),
        (vec![Event::Ended(Outcome::draw("agreement"))], "the result does not follow"),
        (vec![resigned(0), acted(0, "b0c2", &[])], "play goes on after the end"),
        (vec![resigned(0), Event::Offered { seat: by, kind: OfferKind::Takeback }], "play goes on after the end"),
        (vec![Event::Offered { seat: by, kind: OfferKind::Draw }], "an offer is made twice"),
        (vec![Event::Answered { seat: by, kind, answer: Answer::Accept }], "an answer has no offer"),
        (vec![Event::DrawAgreed], "an agreement lacks consent"),
        (vec![Event::TookBack { plies: 0 }], "an agreement lacks consent"),
        (vec![Event::RestartAgreed { next: NEXT_GAME }], "an agreement lacks consent"),
        (vec![credit(4, 6)], "an outage is credited twice"),
        (vec![credit(6, 11)], "an outage is not a span of the past"),
        (vec![credit(6, 2)], "an outage is not a span of the past"),
    ] {
        assert_eq!(cause_after(&game, events.clone()), expected, "{events:?}");
    }
}

#[test]
fn a_seat_that_is_out_stays_out() {
    let mut game = Driver::new("chinese-checkers seats=3").underway();
    game.play_any(2).send(2, Intent::Resign).unwrap();
    game.play_any(1).offer(0, OfferKind::Takeback).unwrap();
    assert_eq!(cause_after(&game, vec![resigned(2)]), "a seat that is out takes part");
    let accepted = Event::Answered { seat: seat(1), kind: OfferKind::Takeback, answer: Answer::Accept };
    let back_to = |plies| cause_after(&game, vec![accepted.clone(), Event::TookBack { plies }]);
    assert_eq!(back_to(4), "a takeback undoes a forfeit or brings a seat back");
    assert_eq!(back_to(6), "a takeback undoes nothing");
}

#[test]
fn logged_chance_must_fit_the_rules() {
    for draws in [&[][..], &[6], &[1, 1]] {
        let events = vec![acted(0, "roll", draws)];
        assert_eq!(cause_after(&Driver::new("aeroplane"), events), "an action's chance outcomes do not fit");
    }
    let mut log = Driver::new("banqi").log;
    let Event::Created { draws, .. } = &mut log[0].events[0] else { panic!("not the creation") };
    draws.pop();
    assert_eq!(cause(&log), "the deal does not fit");
}

#[test]
fn a_game_that_starts_over_must_say_so() {
    let mut log = Driver::from_position("chess", "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1").log;
    log[0].events.pop();
    assert_eq!(cause(&log), "the game's end is not logged");
}
