use std::collections::HashMap;

use futures::future::join_all;
use pb::TicketState;
use sqlx::Connection;

use super::*;

in_both_modes!(
    equal_terms_are_matched_and_seats_alternate,
    tickets_are_bounded_private_and_never_meet_their_own,
    an_unwatched_ticket_expires,
    a_cancel_that_races_a_match_has_one_result,
);
on_the_stack!(teams_are_even_once_the_window_has_widened, a_replica_killed_while_matching_loses_and_repeats_nothing);

async fn join(guest: &Guest, terms: pb::Terms) -> pb::Ticket {
    guest.client.join_queue_with(ticket_for(terms)).await.unwrap()
}

async fn play(guest: &Guest, terms: pb::Terms) -> pb::GameInfo {
    let ticket = guest.client.wait_for_match(&join(guest, terms).await.id).await.unwrap();
    assert_eq!(ticket.state(), TicketState::Matched);
    info(guest, &ticket.game_id).await
}

/// Checks that the games are of two seats, and that each holds exactly the players who were told of it.
fn assert_whole(games: &[(&Guest, pb::GameInfo)]) {
    let mut told = HashMap::<_, usize>::new();
    for (guest, game) in games {
        assert!(game.player_ids.contains(&guest.player.id));
        *told.entry(&game.game_id).or_default() += 1;
    }
    assert!(told.values().all(|players| *players == 2), "{told:?}");
}

async fn equal_terms_are_matched_and_seats_alternate(mode: Mode) {
    let (_platform, [ada, bo, other]) = start(mode).await;
    let rated = || pb::Terms { rated: true, ..terms("go") };
    let mut apart = Vec::new();
    for terms in [
        terms("go"),
        pb::Terms { clock: None, ..rated() },
        pb::Terms { rated: true, ..terms_with("go", &[("size", "9")]) },
    ] {
        apart.push(join(&other, terms).await);
    }
    let mut seats = Vec::new();
    for _ in 0..4 {
        let spelled_out = pb::Terms { rated: true, ..terms_with("GO", &[("size", "19")]) };
        let (hers, his) = tokio::join!(play(&ada, rated()), play(&bo, spelled_out));
        assert_eq!(hers.game_id, his.game_id);
        assert!(hers.terms.unwrap().rated);
        seats.push(hers.your_seats);
    }
    assert!(seats.windows(2).all(|pair| pair[0] != pair[1]), "{seats:?}");
    for ticket in apart {
        assert_eq!(other.client.cancel_ticket(&ticket.id).await.unwrap().state(), TicketState::Cancelled);
    }
    let games = join_all([&ada, &bo, &other].map(|guest| play(guest, three_seats()))).await;
    assert!(games.iter().all(|game| game.game_id == games[0].game_id));
}

async fn tickets_are_bounded_private_and_never_meet_their_own(mode: Mode) {
    let (_platform, [ada, bo]) = start(mode).await;
    let once = |game| pb::JoinQueueRequest { request_id: "once".into(), ..ticket_for(terms(game)) };
    let first = ada.client.join_queue_with(once("chess")).await.unwrap();
    let mut tickets =
        assert_limited(join_all((0..12).map(|_| ada.client.join_queue_with(ticket_for(terms("chess"))))).await, 7);
    assert_eq!(ada.client.join_queue_with(once("chess")).await.unwrap(), first);
    assert_refused(ada.client.join_queue_with(once("go")).await, Code::InvalidArgument, Reason::RequestIdReused);
    assert_bad_field(
        bo.client.join_queue_with(pb::JoinQueueRequest { life_ms: 600_001, ..once("go") }).await,
        "life_ms",
    );
    assert_bad_field(bo.client.join_queue_with(Default::default()).await, "terms");
    assert_refused(bo.client.cancel_ticket(&first.id).await, Code::NotFound, Reason::TicketNotFound);
    assert_refused(bo.client.wait_for_match(&first.id).await, Code::NotFound, Reason::TicketNotFound);

    let game = play(&bo, terms("chess")).await;
    tickets.push(first);
    let cancels = join_all(tickets.iter().map(|ticket| ada.client.cancel_ticket(&ticket.id))).await;
    let mut refused: Vec<_> = cancels.into_iter().filter(Result::is_err).collect();
    assert_eq!(refused.len(), 1);
    assert!(
        assert_refused(refused.remove(0), Code::FailedPrecondition, Reason::AlreadyMatched).contains(&game.game_id)
    );
}

async fn an_unwatched_ticket_expires(mode: Mode) {
    let (_platform, [ada, bo]) = start(mode).await;
    let request =
        |game: &str, life_ms| pb::JoinQueueRequest { life_ms, request_id: game.into(), ..ticket_for(terms(game)) };
    let watched = ada.client.join_queue_with(request("chess", 8000)).await.unwrap();
    let later = async {
        // A retried join shows the ticket without keeping it alive.
        eventually("the ticket to expire", async || {
            let ticket = ada.client.join_queue_with(request("go", 9000)).await.unwrap();
            (ticket.state() == TicketState::Expired).then_some(())
        })
        .await;
        join(&bo, terms("chess")).await
    };
    let (watched, _) = tokio::join!(ada.client.wait_for_match(&watched.id), later);
    assert_eq!(watched.unwrap().state(), TicketState::Matched);
}

async fn a_cancel_that_races_a_match_has_one_result(mode: Mode) {
    let (platform, guests) = start::<16>(mode).await;
    // Both ends of the race for certain, and then whatever timing brings.
    let alone = join(&guests[0], terms("go")).await;
    assert_eq!(guests[0].client.cancel_ticket(&alone.id).await.unwrap().state(), TicketState::Cancelled);
    let (late, _) = tokio::join!(join(&guests[0], terms("go")), play(&guests[1], terms("go")));
    assert_refused(guests[0].client.cancel_ticket(&late.id).await, Code::FailedPrecondition, Reason::AlreadyMatched);
    let mut matched = 2;
    for _ in 0..6 {
        let race = async |(delay, guest): (usize, &Guest)| {
            let ticket = join(guest, terms("chess")).await;
            // Idle calls spread the cancels around the moment of pairing, at any speed of machine.
            for _ in 0..delay / 2 {
                guest.client.suspensions().await.unwrap();
            }
            let cancel = guest.client.cancel_ticket(&ticket.id).await;
            let ended = guest.client.wait_for_match(&ticket.id).await.unwrap();
            if let Ok(cancelled) = &cancel {
                assert_eq!((cancelled, ended.state()), (&ended, TicketState::Cancelled));
                return None;
            }
            assert_refused(cancel, Code::FailedPrecondition, Reason::AlreadyMatched);
            Some(info(guest, &ended.game_id).await)
        };
        let games = guests.iter().zip(join_all(guests.iter().enumerate().map(race)).await);
        let games: Vec<_> = games.filter_map(|(guest, game)| Some((guest, game?))).collect();
        assert_whole(&games);
        matched += games.len();
    }
    if mode == Mode::Stack {
        assert_eq!(count(&platform, "SELECT count(*) FROM games").await * 2, matched as i64);
    }
}

async fn teams_are_even_once_the_window_has_widened() {
    const RATE: &str = "INSERT INTO ratings (player_id, game, rating, deviation, volatility, games, as_of_ms)
        VALUES ($1::uuid, 'four-junqi', $2, 60, 0.06, 30, $3)";
    let (platform, guests) = start::<4>(Mode::Stack).await;
    let mut database = platform.database().connect().await;
    for (guest, rating) in guests.iter().zip([1350.0, 1400.0, 1600.0, 1650.0]) {
        let rate = sqlx::query(RATE).bind(&guest.player.id).bind(rating).bind(guest.client.server_time_ms());
        rate.execute(&mut database).await.unwrap();
    }
    let games = join_all(guests.iter().map(|guest| play(guest, terms("four-junqi")))).await;
    let team: Vec<_> = games.iter().map(|game| game.your_seats[0] % 2).collect();
    assert!(team[0] == team[3] && team[1] == team[2], "{team:?}");
    // Nobody is within 250 points of all the others, and a window is that wide after 7.5 s.
    assert!(count(&platform, "SELECT max(touched_ms - created_ms) FROM tickets").await >= 7500);
}

async fn a_replica_killed_while_matching_loses_and_repeats_nothing() {
    const BLOCKED: &str = "SELECT count(*) FROM pg_locks WHERE relation = 'recent_seats'::regclass AND NOT granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
    let (mut platform, guests) = start::<60>(Mode::Stack).await;
    // This holds replica 0 at the last statement of its commit, with tickets marked and matches written.
    platform.process_mut(Service::Matchmaking, 1).kill();
    let mut database = platform.database().connect().await;
    let mut lock = database.begin().await.unwrap();
    sqlx::query("LOCK recent_seats IN SHARE MODE").execute(&mut *lock).await.unwrap();
    let faults = async {
        eventually("a commit to be under way", async || (count(&platform, BLOCKED).await > 0).then_some(())).await;
        platform.process_mut(Service::Matchmaking, 1).launch().await;
        platform.process_mut(Service::Matchmaking, 0).kill();
        lock.rollback().await.unwrap();
        platform.process_mut(Service::Matchmaking, 0).launch().await;
    };
    let play_all = || join_all(guests.iter().map(async |guest| (guest, play(guest, terms("chess")).await)));
    assert_whole(&tokio::join!(play_all(), faults).0);
    // Now both replicas compete for the same tickets.
    platform.process(Service::Matchmaking, 0).ready().await;
    assert_whole(&play_all().await);

    let unsent = async || (count(&platform, "SELECT count(*) FROM matches").await == 0).then_some(());
    eventually("every match to have its game", unsent).await;
    assert_eq!(count(&platform, "SELECT count(*) FROM tickets").await, 120);
    assert_eq!(count(&platform, "SELECT count(*) FROM games").await, 60);
}
