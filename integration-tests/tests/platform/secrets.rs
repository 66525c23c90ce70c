//! Nobody learns what their seat may not know, until the game is over.

use prost::Message;
use qipan_auth::Role;
use sha2::{Digest, Sha256};

use crate::harness::*;

in_both_modes!(
    games_that_differ_only_in_the_fog_send_the_same_bytes,
    the_past_of_a_live_game_is_as_secret_as_its_present,
    a_player_who_also_spectates_learns_nothing,
    only_the_capturer_learns_what_a_face_down_piece_was,
    a_live_log_is_refused_to_every_role,
);

fn strip_times(table: &mut Option<pb::TableState>) {
    let table = table.as_mut().unwrap();
    table.time_ms = 0;
    for seat in &mut table.seats {
        seat.running_since_ms = seat.running_since_ms.and(Some(0));
        seat.first_action_deadline_ms = seat.first_action_deadline_ms.and(Some(0));
    }
}

fn snapshot_bytes(mut view: pb::GameView) -> Vec<u8> {
    let info = view.info.as_mut().unwrap();
    (info.game_id, info.seed_hash, info.create_time_ms) = Default::default();
    strip_times(&mut view.table);
    view.encode_to_vec()
}

fn update_bytes(mut update: pb::GameUpdate) -> Vec<u8> {
    strip_times(&mut update.table);
    update.encode_to_vec()
}

/// All that a viewer can get out of a game of fog xiangqi: live, afresh, resumed, and from refusals.
async fn everything_sent(guests: &[Guest], viewer: &Client, actions: &str) -> Vec<Vec<u8>> {
    let mut game = Game::between(guests, unclocked("fog-xiangqi")).await;
    let mut live = RawWatch::open(viewer, &game.id).await;
    let mut sent = vec![snapshot_bytes(live.snapshot().await)];
    for action in actions.split(' ') {
        game.act(action).await;
        sent.push(update_bytes(live.update().await));
        sent.push(snapshot_bytes(viewer.game(&game.id).await.unwrap()));
        for probe in ["a8a7", "i8i7", "a9a7", "a0a8", "i0i8", "b2b8", "e5e6"] {
            let refusal = viewer.act_as(&game.id, 0, game.turn().token, probe).await.unwrap_err();
            let status = refusal.status().unwrap();
            sent.push([&[status.code() as u8], status.message().as_bytes(), status.details()].concat());
        }
    }
    let mut resumed = RawWatch::resume(viewer, &game.id, 1, None).await;
    for _ in actions.split(' ') {
        sent.push(update_bytes(resumed.update().await));
    }
    sent
}

async fn games_that_differ_only_in_the_fog_send_the_same_bytes(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (guests, spectator) = (platform.guests(2).await, platform.guest("Spectator").await);
    for (viewer, sees_a_difference) in [(&guests[0], false), (&spectator, false), (&guests[1], true)] {
        let left = everything_sent(&guests, &viewer.client, "g3g4 a9a8 h0g2 d9e8").await;
        let right = everything_sent(&guests, &viewer.client, "g3g4 i9i8 h0g2 f9e8").await;
        assert_eq!(left != right, sees_a_difference, "{}", viewer.player.display_name);
    }
}

async fn the_past_of_a_live_game_is_as_secret_as_its_present(mode: Mode) {
    let platform = Platform::setup(mode).env("QIPAN_LOG", "warn,qipan=trace").start().await;
    let mut game = Game::start(&platform, unclocked("banqi")).await;
    let (spectator, start) = (platform.guest("Spectator").await, game.view(0).clone());
    game.play("c2").await;

    let mut sent = start.encode_to_vec();
    for client in [game.client(0), game.client(1), &spectator.client] {
        let snapshot = RawWatch::open(client, &game.id).await.snapshot().await;
        assert_eq!((snapshot.pieces.len(), known_pieces(&snapshot)), (32, vec![game.cell("c2")]));
        assert_eq!(snapshot.history.len(), 1);
        let missed = RawWatch::resume(client, &game.id, 1, None).await.update().await;
        assert_eq!(missed.placed.iter().map(|placed| placed.cell).collect::<Vec<_>>(), [game.cell("c2")]);
        assert_refused(client.read_log(&game.id).await, Code::FailedPrecondition, Reason::GameLive);
        sent.extend([snapshot.encode_to_vec(), missed.encode_to_vec()].concat());
    }
    let takeback = game.client(0).offer(&game.id, pb::OfferKind::Takeback).await;
    assert_refused(takeback, Code::FailedPrecondition, Reason::NotAllowed);
    assert!(known_pieces(&start).is_empty());

    game.client(1).abort(&game.id).await.unwrap();
    game.log().await;
    let seed = &game.table().seed;
    assert_eq!(Sha256::digest(seed)[..], start.info.unwrap().seed_hash);
    assert!(!sent.windows(32).any(|bytes| bytes == seed));
    for secret in [hex::encode(seed), format!("{seed:?}"), spectator.token.clone(), SECRET.to_owned()] {
        assert!(!platform.logs().contains(&secret));
    }
    let revealed = spectator.client.game(&game.id).await.unwrap();
    assert_eq!(known_pieces(&revealed).len(), 32);
    for placement in revealed.pieces {
        assert_eq!(placement.piece.unwrap().was_hidden, placement.cell != game.cell("c2"));
    }
}

async fn a_player_who_also_spectates_learns_nothing(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("fog-chess")).await;
    let from = async |kind| game.client(0).watch_game_from(&game.id, Some(kind)).await;
    let mut spectating = from(pb::viewpoint::Kind::Spectator(true)).await.unwrap();
    assert_refused(from(pb::viewpoint::Kind::Seat(1)).await.map(drop), Code::PermissionDenied, Reason::NotYourSeat);

    game.play("e2e4").await;
    let seq = game.act("g8f6").await;
    let knight = game.cell("f6");
    for view in [spectating.reach(seq).await.unwrap(), game.view(0)] {
        assert!(view.pieces.iter().all(|placement| placement.cell != knight));
        assert!(qipan_client::inputs::contains(&view.fog, knight));
        assert_eq!(view.history[1], pb::Ply { seat: 1, ..Default::default() });
    }
    assert!(known_pieces(game.view(1)).contains(&knight));

    let seq = game.client(1).resign(&game.id).await.unwrap();
    let revealed = spectating.reach(seq).await.unwrap();
    assert!(known_pieces(revealed).contains(&knight));
    assert_eq!(revealed.history[1].action, "g8f6");
}

async fn only_the_capturer_learns_what_a_face_down_piece_was(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("jieqi")).await;
    let mut spectator = platform.guest("Spectator").await.client.watch_game(&game.id).await.unwrap();
    let seq = game.act("b2b9").await;

    let captured = |view: &pb::GameView| {
        let trays = &view.surroundings.as_ref().unwrap().trays;
        let in_trays: Vec<_> = trays.iter().flat_map(|tray| &tray.pieces).map(|piece| &piece.code[..]).collect();
        let fact = view.history[0].facts.iter().find(|fact| fact.name == "captured").unwrap();
        assert_eq!(in_trays, [&fact.value]);
        fact.value.clone()
    };
    let truth = captured(game.view(0));
    assert_ne!(truth, "~");
    assert_eq!(captured(game.view(1)), "~");
    assert_eq!(captured(spectator.reach(seq).await.unwrap()), "~");
    assert_eq!(captured(&game.client(1).game(&game.id).await.unwrap()), "~");

    game.client(1).resign(&game.id).await.unwrap();
    game.outcome().await;
    assert_eq!(captured(game.view(1)), truth);
}

async fn a_live_log_is_refused_to_every_role(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("fog-xiangqi")).await;
    game.play("h2e2").await;
    let mut readers = game.guests();
    for role in [Role::Player, Role::Analyst, Role::Operator] {
        let outsider = platform.guest_as(role).await;
        assert_eq!(outsider.client.game(&game.id).await.unwrap().pieces, []);
        let seat = outsider.client.watch_game_from(&game.id, Some(pb::viewpoint::Kind::Seat(0))).await;
        assert_refused(seat.map(drop), Code::PermissionDenied, Reason::NotYourSeat);
        readers.push(outsider);
    }
    for reader in &readers {
        assert_refused(reader.client.read_log(&game.id).await, Code::FailedPrecondition, Reason::GameLive);
    }
    let replay = finish(platform.command(&["replay", &game.id]), "").await;
    assert_eq!((replay.code, &replay.stdout[..]), (Some(1), ""));
    assert!(replay.stderr.contains("secret until the game is over"), "{replay:?}");

    game.client(1).resign(&game.id).await.unwrap();
    let log = game.log().await;
    for reader in &readers {
        assert_eq!(reader.client.read_log(&game.id).await.unwrap(), log);
    }
}
