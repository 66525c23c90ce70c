//! Games that nobody played, and the ways out of a game that a player might take for free.

use qipan_games::{Millis, TimeControl};
use qipan_table::{
    Answer, Charter, Decision, Event, Intent, OfferKind, Refusal, Table, Terms, Timestamp, Uptime, audit,
};

use crate::driver::{DAY, Driver, SECOND, Verdict, charter, per_move, player, seats, terms, total};

fn rated(game: &str, clock: TimeControl) -> Charter {
    charter(Terms { clock, rated: true, ..terms(game) })
}

fn paired(game: &str) -> Driver {
    Driver::of(Charter { organiser: Some(player(9)), ..rated(game, total(600)) })
}

impl Driver {
    /// Also checks that the log verifies.
    #[track_caller]
    fn expect_unplayed(&self, reason: &str, ranks: &[u8], at_fault: &[usize]) {
        self.expect_ending(reason, ranks);
        assert_eq!((self.table.was_played(), self.table.at_fault()), (false, seats(at_fault)));
        assert_eq!(self.table.outcome().unwrap().stakes, None);
        audit(&self.log).unwrap();
    }

    fn remove(&mut self, seat: usize) -> Decision {
        let now = Timestamp(self.now);
        let decision = self.table.remove(player(seat), now, &Uptime::new(vec![], now)).unwrap();
        if let Decision::Append(step) = &decision {
            self.commit((**step).clone());
        }
        decision
    }
}

#[test]
fn each_seat_has_thirty_seconds_for_its_first_action() {
    let mut game = Driver::of(rated("fanfan", total(600)));
    assert_eq!(game.status(0).first_action_deadline, Some(Timestamp(30 * SECOND)));
    game.clone().expect_verdict_at(30 * SECOND).expect_unplayed("no-show", &[], &[0]);
    game.at(29 * SECOND).play("c2");
    game.clone().expect_verdict_at(59 * SECOND).expect_unplayed("no-show", &[], &[1]);
    game.play("c3");
    assert_eq!(game.status(0).first_action_deadline, None);
    game.expect_verdict_at(600 * SECOND).expect_ending("timeout", &[2, 1]);
    assert!(game.table.was_played());
}

#[test]
fn the_time_for_a_first_action_suits_the_terms() {
    let limit = |game: Driver| game.status(0).first_action_deadline.map(|at| at.0);
    assert_eq!(limit(Driver::new("junqi")), Some(180 * SECOND));
    assert_eq!(limit(Driver::clocked("chess", TimeControl::NONE)), Some(DAY));
    assert_eq!(limit(Driver::clocked("chess", TimeControl::per_move(Millis::days(14)))), Some(3 * DAY));
    assert_eq!(limit(paired("chess")), Some(60 * SECOND));
    assert_eq!(limit(Driver::one_device("chess")), None);
    let mut hasty = Driver::of(charter(Terms { first_action: Some(Millis::seconds(1)), ..terms("chess") }));
    hasty.expect_verdict_at(SECOND).expect_unplayed("no-show", &[], &[]);
}

#[test]
fn a_flag_or_a_grace_period_before_the_first_action_is_a_no_show() {
    Driver::of(rated("chess", per_move(5))).play("e2e4").expect_verdict_at(5 * SECOND).expect_unplayed(
        "no-show",
        &[],
        &[],
    );
    let mut game = Driver::of(charter(Terms { grace: Millis::seconds(10), ..terms("aeroplane seats=4") }));
    game.connected(&[0, 1, 2]);
    game.expect_verdict_at(10 * SECOND).expect_unplayed("no-show", &[], &[3]);
}

#[test]
fn an_outage_is_no_no_show() {
    Driver::of(rated("chess", total(600))).outage(10 * SECOND, 110 * SECOND).at(110 * SECOND).play("e2e4");
    for (clock, limit) in [(total(600), 30 * SECOND), (TimeControl::NONE, DAY)] {
        let mut game = Driver::of(rated("chess", clock));
        game.outage(limit - SECOND, limit + 100 * SECOND).at(limit + 100 * SECOND).enforce();
        game.expect_verdict_at(limit + 101 * SECOND).expect_unplayed("no-show", &[], &[0]);
    }
}

#[test]
fn resigning_or_agreeing_a_draw_before_everyone_has_acted_is_an_abort() {
    let mut game = Driver::of(rated("chess", total(600)));
    game.play("e2e4");
    game.clone().agree(0, OfferKind::Draw).expect_unplayed("aborted", &[], &[]);
    for seat in [0, 1] {
        let mut game = game.clone();
        game.send(seat, Intent::Resign).unwrap();
        game.expect_unplayed("aborted", &[], &[seat]);
    }
}

#[test]
fn only_a_seat_that_was_kept_waiting_is_excused() {
    let abort = |mut game: Driver, at, seat| {
        game.at(at).send(seat, Intent::Abort).unwrap();
        game.table.at_fault()
    };
    let slow = || Driver::of(rated("chess", TimeControl::NONE));
    assert_eq!([abort(slow(), DAY / 2, 1), abort(slow(), DAY / 2 - 1, 1)], [seats(&[]), seats(&[1])]);
    assert_eq!([abort(slow(), DAY / 2, 0), abort(Driver::new("junqi"), 170 * SECOND, 1)], [seats(&[0]), seats(&[1])]);

    let mut blinking = Driver::of(rated("chess", total(600)));
    blinking.at(29 * SECOND).connected(&[0]);
    blinking.expect_verdict_at(30 * SECOND).expect_unplayed("no-show", &[], &[0]);
}

#[test]
fn short_terms_are_no_way_to_leave_a_bad_deal_for_free() {
    let hasty = Terms { first_action: Some(Millis::seconds(1)), ..rated("banqi", total(600)).terms };
    let mut game = Driver::of(charter(hasty));
    game.play("c2").clone().expect_verdict_at(SECOND).expect_unplayed("no-show", &[], &[1]);
    game.send(1, Intent::Resign).unwrap();
    game.expect_unplayed("no-show", &[], &[1]);
}

#[test]
fn a_seat_that_stalls_after_its_own_roll_is_the_no_show() {
    let rolled = (0..).map(|seed| Driver::seeded(rated("aeroplane", TimeControl::NONE), seed).play("roll").clone());
    let mut game = rolled.take(99).find(|game| game.to_act() == [0]).unwrap();
    game.clone().expect_verdict_at(DAY).expect_unplayed("no-show", &[], &[0]);
    game.at(DAY / 2).send(1, Intent::Resign).unwrap();
    game.expect_unplayed("no-show", &[], &[]);
}

#[test]
fn bad_luck_cannot_be_undone_where_ratings_or_coins_are_at_stake() {
    let games = ["banqi", "jieqi", "snakes-and-ladders", "flip-junqi"].map(|game| rated(game, total(600)));
    for charter in games.into_iter().chain([charter(terms("fanfan"))]) {
        let mut game = Driver::of(Charter { terms: Terms { grace: Millis::seconds(1), ..charter.terms }, ..charter });
        assert_eq!(game.table.may_abort(), Ok(()));
        game.play_any(1);
        for (seat, intent) in [(0, Intent::Abort), (1, Intent::Abort), (0, Intent::Resign)] {
            assert!(matches!(game.send(seat, intent), Err(Refusal::NotNow(_))), "{:?}", game.table.charter());
        }
        game.connected(&[1]);
        assert_eq!(game.at(20 * SECOND).enforce(), Verdict::Nothing);
        game.play_any(1).enforce();
        game.expect_ending("disconnection", &[2, 1]);
        assert!(audit(&game.log).unwrap().was_played());
    }
    // A deployment by hand must look like a random one.
    let mut junqi = Driver::of(rated("junqi", total(600)));
    assert!(junqi.clone().play("random").table.may_abort().is_err() && junqi.play_any(1).table.may_abort().is_err());
    assert!(Driver::of(rated("open-banqi", total(600))).table.may_abort().is_err());
    assert_eq!(Driver::new("banqi").play("c2").table.may_abort(), Ok(()));
    assert_eq!(Driver::of(rated("fog-chess", total(600))).play("e2e4").table.may_abort(), Ok(()));
}

#[test]
fn an_organisers_game_is_played_or_is_a_walkover() {
    let mut game = paired("chess");
    assert!(matches!(game.send(0, Intent::Abort), Err(Refusal::NotAllowed(_))));
    assert!(matches!(game.offer(0, OfferKind::Restart), Err(Refusal::NotAllowed(_))));
    let draw = game.offer(0, OfferKind::Draw).unwrap();
    assert!(matches!(game.answer(1, draw, Answer::Accept), Err(Refusal::NotNow(_))));

    game.clone().play("e2e4").expect_verdict_at(60 * SECOND).expect_unplayed("walkover", &[1, 2], &[]);
    let mut deserted = game.clone();
    deserted.connected(&[]);
    deserted.expect_verdict_at(60 * SECOND).expect_unplayed("no-show", &[], &[]);
    game.send(0, Intent::Resign).unwrap();
    game.expect_unplayed("walkover", &[2, 1], &[]);

    let mut teams = paired("four-junqi");
    teams.connected(&[0, 1, 2]);
    teams.expect_verdict_at(60 * SECOND).expect_unplayed("walkover", &[1, 3, 1, 3], &[]);
}

#[test]
fn walking_away_from_a_game_without_a_clock_loses_it_if_it_counts() {
    let casual = |game| charter(Terms { clock: TimeControl::NONE, ..terms(game) });
    let organised = Charter { organiser: Some(player(9)), ..casual("chess") };
    for charter in [rated("chess", TimeControl::NONE), casual("fanfan"), organised] {
        let mut game = Driver::of(charter);
        game.play_any(3).expect_verdict_at(30 * DAY).expect_ending("disconnection", &[1, 2]);
        audit(&game.log).unwrap();
    }
    Driver::of(casual("chess")).play_any(3).expect_verdict_at(30 * DAY).expect_ending("abandoned", &[]);
}

#[test]
fn an_offer_lapses_when_a_seat_that_consents_to_it_leaves() {
    let mut game = Driver::clocked("chinese-checkers seats=3", total(600));
    game.play_any(3).offer(0, OfferKind::Draw).unwrap();
    let restart = game.offer(1, OfferKind::Restart).unwrap();
    game.answer(2, restart, Answer::Accept).unwrap();
    game.connected(&[0, 1]);
    assert_eq!(game.last_events(), "disconnected(2) declined(2)");
    game.connected(&[1]);
    assert_eq!((game.last_events(), game.open_offers()), ("disconnected(0) withdrawn(0)".into(), vec![]));
    audit(&game.log).unwrap();
}

#[test]
fn a_rematch_is_on_offer_only_while_its_owner_is_there_even_without_a_clock() {
    let mut game = Driver::of(rated("chess", TimeControl::NONE));
    game.play("e2e4 e7e5").send(0, Intent::Resign).unwrap();
    let offer = game.offer(0, OfferKind::Restart).unwrap();
    assert!(game.table.summary().differs_from(seats(&[1])) && !game.table.summary().differs_from(seats(&[0])));
    assert_eq!(game.at(SECOND).connected(&[0]), Verdict::Nothing);
    assert_eq!(game.connected(&[1]), Verdict::Appended);
    assert_eq!(game.answer(1, offer, Answer::Accept), Err(Refusal::OfferGone));
    audit(&game.log).unwrap();
}

#[test]
fn a_removed_player_loses_at_once_and_the_rest_play_on() {
    let mut game = Driver::of(rated("chess", TimeControl::NONE));
    let mut unplayed = game.clone();
    unplayed.remove(1);
    unplayed.expect_unplayed("no-show", &[], &[]);
    game.play("e2e4 e7e5").remove(1);
    game.expect_ending("disconnection", &[1, 2]);
    audit(&game.log).unwrap();

    let mut game = Driver::new("chinese-checkers seats=3");
    game.play_any(3).remove(1);
    assert_eq!(game.table.playing(), seats(&[0, 2]));
    assert!(matches!(game.remove(1), Decision::Refuse(Refusal::SeatOut)));
}

#[test]
fn a_game_of_release_1_has_no_limit_on_first_actions_but_ends_as_a_no_show_too() {
    let mut game = Driver::of(rated("chess", total(600)));
    let Event::Created { first_action, .. } = &mut game.log[0].events[0] else { panic!("not the creation") };
    *first_action = None;
    game.table = Table::replay(&game.log).unwrap();
    game.expect_verdict_at(600 * SECOND).expect_unplayed("no-show", &[], &[0]);
}
