//! Bans and erasure.

use std::collections::HashSet;

use qipan_accounts::store::{AccountsStore, Players};
use qipan_auth::Role;
use qipan_db::Db;
use qipan_interfaces::PlayerDirectory;
use qipan_table::{PlayerId, Timestamp};

use super::issuer::Issuer;
use super::{end_of, open_stream, shut_out};
use crate::harness::*;

in_both_modes!(
    a_banned_account_is_shut_out_until_it_is_unbanned,
    a_ban_ends_by_itself,
    an_erased_players_games_replay_under_a_pseudonym,
    a_restarted_service_refuses_from_its_first_call,
);
on_the_stack!(a_ban_arrives_without_the_bus, a_service_loads_more_revocations_than_one_read_holds);

fn players(platform: &Platform, mode: Mode) -> Players {
    let db = match mode {
        Mode::Embedded => Db::sqlite(&platform.path("data/qipan.sqlite")),
        Mode::Stack => Db::postgres(&platform.database().url(), 1).unwrap(),
    };
    AccountsStore::new(&db).players
}

fn id(player: &pb::Player) -> PlayerId {
    player.id.parse().unwrap()
}

async fn a_banned_account_is_shut_out_until_it_is_unbanned(mode: Mode) {
    let issuer = Issuer::start().await;
    let platform = issuer.platform(mode).replicas(Service::Matchmaking, 2).start().await;
    let sign_in = async || platform.client().sign_in(&issuer.id_token("ada", &[]), "Ada").await;
    let ((ada, session), operator) = (sign_in().await.unwrap(), platform.guest_as(Role::Operator).await);
    let stream = open_stream(&session.client).await;

    let ban = operator.client.ban_player(&ada.id, "作弊", None).await.unwrap();
    assert_eq!((ban.player.as_ref(), &ban.operator_id), (Some(&ada), &operator.player.id));
    assert_eq!(operator.client.bans().await.unwrap(), [ban]);
    assert_eq!(end_of(stream).await, Some(Reason::Banned));
    assert_eq!(shut_out(&session.client).await, Reason::Banned);
    let message = assert_refused(sign_in().await.map(drop), Code::PermissionDenied, Reason::Banned);
    assert!(message.contains("作弊"), "{message}");
    let (players, both) = (players(&platform, mode), [id(&ada), id(&operator.player)]);
    assert_eq!(players.available(&both, Timestamp(0)).await.unwrap(), [both[1]].into());

    operator.client.unban_player(&ada.id).await.unwrap();
    assert_eq!(sign_in().await.unwrap().0, ada);
    eventually("the old token to work", async || session.client.sync_time().await.ok()).await;
    assert_eq!(operator.client.bans().await.unwrap(), []);
    assert_eq!(players.available(&both, Timestamp(0)).await.unwrap(), HashSet::from(both));

    let (nobody, long) = (uuid::Uuid::new_v4().to_string(), "x".repeat(501));
    for (player, reason, end) in [
        (&operator.player.id, "oneself", None),
        (&ada.id, "", None),
        (&ada.id, &long, None),
        (&ada.id, "over", Some(1)),
        (&ada.id, "far", Some(i64::MAX)),
    ] {
        let refused = operator.client.ban_player(player, reason, end).await;
        assert_refused(refused, Code::InvalidArgument, Reason::InvalidField);
    }
    assert_refused(operator.client.ban_player(&nobody, "who", None).await, Code::NotFound, Reason::PlayerNotFound);
    assert_refused(operator.client.erase_player(&nobody).await, Code::NotFound, Reason::PlayerNotFound);
}

async fn a_ban_ends_by_itself(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (ada, operator) = (platform.guest("Ada").await, platform.guest_as(Role::Operator).await.client);
    let end = operator.server_time_ms() + 3_600_000;
    operator.ban_player(&ada.player.id, "an hour", Some(end)).await.unwrap();
    assert_eq!(shut_out(&ada.client).await, Reason::Banned);
    let players = players(&platform, mode);
    let count_available = async |at| players.available(&[id(&ada.player)], Timestamp(at)).await.unwrap().len();
    assert_eq!((count_available(end - 1).await, count_available(end).await), (0, 1));

    // On a slow machine the end can pass before the call arrives.
    let shorten =
        async || operator.ban_player(&ada.player.id, "less", Some(operator.server_time_ms() + 1000)).await.ok();
    eventually("a shorter ban", shorten).await;
    eventually("the ban to end", async || ada.client.me().await.ok()).await;
    assert_eq!(operator.bans().await.unwrap(), []);
}

async fn an_erased_players_games_replay_under_a_pseudonym(mode: Mode) {
    let issuer = Issuer::start().await;
    let platform = issuer.platform(mode).start().await;
    let sign_in = async |name| platform.client().sign_in(&issuer.id_token("lovelace", &[]), name).await.unwrap();
    let (player, session) = sign_in("Lovelace").await;
    let (ada, bob) = (Guest { client: session.client, player, token: session.token }, platform.guest("Bob").await);
    let (_, bot) = ada.client.create_api_token("Lovelace's bot", pb::Role::Player, 0).await.unwrap();
    let mut game = Game::between(&[ada.clone(), bob.clone()], terms("tic-tac-toe")).await;
    game.play("a1 a2 b1 b2 c1").await;
    let (log, stream) = (game.log().await, open_stream(&ada.client).await);

    assert_refused(bob.client.erase_player(&ada.player.id).await, Code::PermissionDenied, Reason::RoleRequired);
    let erased = ada.client.erase_player(&ada.player.id).await.unwrap();
    assert_eq!((&erased.id, &erased.display_name), (&ada.player.id, &format!("Anonymous {}", &erased.id[..8])));
    assert_eq!(end_of(stream).await, Some(Reason::TokenRevoked));
    assert_eq!(shut_out(&ada.client.with_token(&bot).unwrap()).await, Reason::TokenRevoked);
    let available = players(&platform, mode).available(&[id(&erased), id(&bob.player)], Timestamp(0)).await;
    assert_eq!(available.unwrap(), [id(&bob.player)].into());

    // Nothing that an operator does brings the player back.
    let operator = platform.guest_as(Role::Operator).await.client;
    assert_eq!(operator.erase_player(&erased.id).await.unwrap(), erased);
    assert_refused(operator.unban_player(&erased.id).await, Code::NotFound, Reason::PlayerNotFound);
    assert_refused(operator.rename_player(&erased.id, "Ada").await, Code::NotFound, Reason::PlayerNotFound);
    assert_eq!(shut_out(&ada.client).await, Reason::TokenRevoked);

    assert_eq!(bob.client.read_log(&game.id).await.unwrap(), log);
    let replay = finish(platform.command(&["replay", &game.id]), "").await.success();
    assert!(replay.contains(&erased.display_name) && !replay.contains("Lovelace"), "{replay}");
    if mode == Mode::Stack {
        const MENTIONS: &str = "SELECT table_name::text FROM information_schema.tables WHERE table_schema = 'public'
            AND query_to_xml(format('SELECT * FROM %I', table_name), false, false, '')::text ILIKE $1";
        let mut database = platform.database().connect().await;
        for (pattern, expected) in [("%lovelace%", &[][..]), ("%anonymous%", &["players"])] {
            let tables: Vec<String> =
                sqlx::query_scalar(MENTIONS).bind(pattern).fetch_all(&mut database).await.unwrap();
            assert_eq!(tables, expected);
        }
    }
    assert_ne!(sign_in("Afresh").await.0.id, erased.id);
}

async fn a_restarted_service_refuses_from_its_first_call(mode: Mode) {
    let mut platform = Platform::start(mode).await;
    let (operator, guests) = (platform.guest_as(Role::Operator).await.client, platform.guests(4).await);
    let (bot, token) = guests[2].client.create_api_token("bot", pb::Role::Player, 0).await.unwrap();
    operator.ban_player(&guests[0].player.id, "stays", None).await.unwrap();
    operator.erase_player(&guests[1].player.id).await.unwrap();
    operator.revoke_api_token(&bot.id).await.unwrap();
    operator.ban_player(&guests[3].player.id, "is lifted", None).await.unwrap();
    operator.unban_player(&guests[3].player.id).await.unwrap();

    let clocks = platform.process_mut(Service::Clocks, 0);
    clocks.kill();
    clocks.launch().await;
    let client = Client::connect(&clocks.url()).await.unwrap();
    for (token, refusal) in [
        (&guests[0].token, Some(Reason::Banned)),
        (&guests[1].token, Some(Reason::TokenRevoked)),
        (&token, Some(Reason::TokenRevoked)),
        (&guests[2].token, None),
        (&guests[3].token, None),
    ] {
        let reply = client.with_token(token).unwrap().sync_time().await;
        assert_eq!(reply.err().map(|error| error.reason().unwrap()), refusal);
    }
}

async fn a_ban_arrives_without_the_bus() {
    let mut platform = Platform::start(Mode::Stack).await;
    let (ada, operator) = (platform.guest("Ada").await, platform.guest_as(Role::Operator).await);
    let at_clocks = platform.direct(Service::Clocks, 0, &ada).await;
    let operator = platform.direct(Service::Matchmaking, 0, &operator).await;
    platform.nats().process.kill();
    operator.ban_player(&ada.player.id, "unheard", None).await.unwrap();
    assert_eq!(eventually("a refusal", async || at_clocks.sync_time().await.err()?.reason()).await, Reason::Banned);
}

async fn a_service_loads_more_revocations_than_one_read_holds() {
    const FILL: &str = "INSERT INTO revocations
        SELECT gen_random_uuid(), gen_random_uuid(), 'revoked', 9e15, n FROM generate_series(1, 25000) AS n";
    let mut platform = Platform::start(Mode::Stack).await;
    let (ada, operator) = (platform.guest("Ada").await, platform.guest_as(Role::Operator).await.client);
    platform.process_mut(Service::Clocks, 0).kill();
    sqlx::query(FILL).execute(&mut platform.database().connect().await).await.unwrap();
    operator.ban_player(&ada.player.id, "the last in the feed", None).await.unwrap();
    platform.process_mut(Service::Clocks, 0).launch().await;
    let at_clocks = platform.direct(Service::Clocks, 0, &ada).await;
    assert_refused(at_clocks.sync_time().await, Code::PermissionDenied, Reason::Banned);
}
