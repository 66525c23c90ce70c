//! Starting, failing to start, and stopping.

use std::os::unix::fs::PermissionsExt;

use tokio::net::TcpSocket;

use crate::harness::*;

in_both_modes!(sigterm_ends_streams_with_unavailable_and_exits_cleanly);
when_embedded!(
    games_and_tokens_survive_a_restart,
    tokens_of_the_old_secret_work_while_it_is_being_changed,
    a_second_server_on_the_same_folder_is_refused,
    bad_configuration_stops_the_start_and_names_the_setting,
);
on_the_stack!(
    a_service_waits_unready_for_its_database_and_says_why,
    during_the_drain_delay_a_replica_is_unready_but_play_goes_on,
);

async fn sigterm_ends_streams_with_unavailable_and_exits_cleanly(mode: Mode) {
    let mut platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("xiangqi")).await;
    for (service, action) in [(Service::Projection, "h2e2"), (Service::Gateway, "h9g7")] {
        let client = platform.direct(Service::Gateway, 0, &game.seats[0].guest).await;
        let mut stream = RawWatch::open(&client, &game.id).await;
        stream.snapshot().await;
        let process = platform.process_mut(service, 0);
        let (exit, end) = tokio::join!(process.terminate(), stream.end());
        assert_eq!(exit.code(), Some(0));
        assert_refused(end, Code::Unavailable, Reason::TryAgain);
        assert!(!process.log().contains("did not close in time"));
        process.restart().await;
        game.play(action).await;
    }
}

async fn during_the_drain_delay_a_replica_is_unready_but_play_goes_on() {
    let setup = Platform::setup(Mode::Stack).replicas(Service::Rules, 1).env("QIPAN_DRAIN_DELAY", "10m");
    let platform = setup.start().await;
    let mut game = Game::start(&platform, terms("xiangqi")).await;
    for service in [Service::Gateway, Service::Projection, Service::Rules] {
        let process = platform.process(service, 0);
        process.signal("TERM");
        let is_leaving = |(status, text): &(u16, String)| *status == 503 && text.contains("shutting down");
        eventually("unreadiness", async || http_get(process.address(), "/readyz").await.filter(is_leaving)).await;
    }
    game.play("h2e2 h9g7").await;
    // A flag falls only once the gateway, rules and projection have all recorded heartbeats after it.
    let mut hurried = Game::between(&game.guests(), per_move("xiangqi", 1000)).await;
    assert_eq!(hurried.outcome().await.reason, "no-show");
}

async fn tokens_of_the_old_secret_work_while_it_is_being_changed() {
    const NEW: &str = "the secret that takes the place of the old one";
    let mut platform = Platform::start(Mode::Embedded).await;
    let (guest, data) = (platform.guest("Ada").await, platform.path("data"));
    platform.process_mut(Service::Gateway, 0).kill();
    let serve = async |old: &'static str| {
        let data = data.clone();
        let server = Process::start("serve", move || {
            qipan(&["serve", "--data", data.to_str().unwrap(), "--token-secret", NEW, "--old-token-secret", old])
        });
        let server = server.await;
        server.ready().await;
        (Client::connect(&server.url()).await.unwrap(), server)
    };
    let (client, server) = serve(SECRET).await;
    let refreshed =
        client.with_token(&guest.token).unwrap().player_stub().refresh_token(pb::RefreshTokenRequest {}).await;
    drop(server);
    let (client, _server) = serve("").await;
    let me = async |token: &str| client.with_token(token).unwrap().player_stub().get_me(pb::GetMeRequest {}).await;
    assert_refused(me(&guest.token).await, Code::Unauthenticated, Reason::TokenInvalid);
    assert_eq!(me(&refreshed.unwrap().get_ref().token).await.unwrap().into_inner().player, Some(guest.player));
}

async fn games_and_tokens_survive_a_restart() {
    let mut platform = Platform::setup(Mode::Embedded).without_env("QIPAN_TOKEN_SECRET").start().await;
    let mut game = Game::start(&platform, terms("jieqi")).await;
    let waiting = game.client(0).create_room(terms("go")).await.unwrap();
    for (is_killed, action) in [(false, "h2e2"), (true, "h9g7")] {
        game.play(action).await;
        let server = platform.process_mut(Service::Gateway, 0);
        if is_killed {
            server.kill();
        } else {
            assert!(server.terminate().await.success());
        }
        server.restart().await;
        let (before, after) = (game.view(1), game.client(1).game(&game.id).await.unwrap());
        assert_eq!((&after.info, &after.pieces, &after.history), (&before.info, &before.pieces, &before.history));
    }
    assert_eq!(game.client(1).list_rooms(Default::default()).await.unwrap().rooms, [waiting]);
    game.client(0).resign(&game.id).await.unwrap();
    assert_eq!(acted(&game.log().await).len(), 2);
    for secret in ["data", "data/token-secret", "data/qipan.sqlite"] {
        assert_eq!(platform.path(secret).metadata().unwrap().permissions().mode() & 0o077, 0, "{secret}");
    }
}

async fn a_second_server_on_the_same_folder_is_refused() {
    let platform = Platform::start(Mode::Embedded).await;
    let second = finish(platform.command(&["serve", "--listen", "127.0.0.1:0"]), "").await;
    assert_eq!(second.code, Some(1));
    assert!(second.stderr.contains("--data") && second.stderr.contains("another `qipan serve`"), "{second:?}");
    Game::start(&platform, terms("go")).await.play("Q16").await;
}

async fn bad_configuration_stops_the_start_and_names_the_setting() {
    let (folder, file) = (tempfile::TempDir::new().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = listener.local_addr().unwrap().to_string();
    let deaf = TcpSocket::new_v4().unwrap();
    deaf.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let deaf = deaf.local_addr().unwrap();
    let cases = [
        ("serve", "QIPAN_LISTEN", "everywhere", "--listen"),
        ("serve", "QIPAN_LISTEN", &taken, "--listen"),
        ("serve", "QIPAN_DATA", file.path().to_str().unwrap(), "--data"),
        ("serve", "QIPAN_THREADS", "0", "--threads"),
        ("serve", "QIPAN_LOG", "loud", "--log"),
        ("serve", "QIPAN_TOKEN_SECRET", "hunter2", "--token-secret"),
        ("serve", "QIPAN_DATABASE_CONNECTIONS", "0", "--database-connections"),
        ("serve", "QIPAN_DATABASE_URL", &format!("mysql://ada:hunter2@{deaf}/qipan"), "--database-url"),
        ("serve", "QIPAN_DATABASE_URL", "postgres://ada:hunter2@127.0.0.1:port/qipan", "--database-url"),
        ("serve", "QIPAN_DATABASE_URL", &format!("postgres://ada:hunter2@{deaf}/qipan"), "--database-url"),
        ("serve", "QIPAN_NATS_URL", "nats://ada:hunter2@127.0.0.1:port", "--nats-url"),
        ("serve", "QIPAN_NATS_URL", &format!("ftp://ada:hunter2@{deaf}"), "--nats-url"),
        ("serve", "OTEL_EXPORTER_OTLP_ENDPOINT", &format!("ftp://{deaf}"), "--otlp-endpoint"),
        ("serve", "QIPAN_OLD_TOKEN_SECRET", "hunter2", "--old-token-secret"),
        ("serve", "QIPAN_METRICS_LISTEN", &taken, "--metrics-listen"),
        ("serve", "QIPAN_DRAIN_DELAY", "soon", "--drain-delay"),
        ("serve", "QIPAN_CORS_ORIGINS", "example.org", "--cors-origins"),
        ("serve", "QIPAN_TRUSTED_PROXIES", "10.0.0.0/33", "--trusted-proxies"),
        ("serve", "QIPAN_TLS_LISTEN", "127.0.0.1:0", "--tls-cert"),
        ("serve", "QIPAN_WEB_DIR", file.path().to_str().unwrap(), "--web-dir"),
        ("migrate", "QIPAN_DATABASE_URL", &format!("postgres://ada:hunter2@{deaf}/qipan"), "--database-url"),
        ("service rules", "QIPAN_NATS_URL", &format!("nats://ada:hunter2@{deaf}"), "--database-url"),
        ("service rules", "QIPAN_DATABASE_URL", &format!("postgres://ada:hunter2@{deaf}/qipan"), "--nats-url"),
        ("service gateway", "QIPAN_RULES", "no port", "--rules"),
    ];
    let starts = cases.iter().enumerate().map(async |(index, (words, variable, value, setting))| {
        let mut command = qipan(&words.split(' ').collect::<Vec<_>>());
        command.env("QIPAN_LISTEN", "127.0.0.1:0").env("QIPAN_TOKEN_SECRET", SECRET);
        command.env("QIPAN_DATA", folder.path().join(index.to_string())).env(variable, value);
        let finished = finish(command, "").await;
        assert!(matches!(finished.code, Some(1 | 2)) && finished.stderr.contains(setting), "{value}: {finished:?}");
        assert!(!format!("{finished:?}").contains("hunter2"), "{finished:?}");
    });
    futures::future::join_all(starts).await;
}

async fn a_service_waits_unready_for_its_database_and_says_why() {
    let (database, nats) = (Database::unmade(), Nats::start().await);
    let (database_url, nats_url) = (database.url(), nats.url());
    let rules = Process::start("rules", move || {
        qipan(&["service", "rules", "--database-url", &database_url, "--nats-url", &nats_url, "--token-secret", SECRET])
    })
    .await;
    let client = Client::connect(&rules.url()).await.unwrap();
    let waits_because = async |cause: &str| {
        let is_explained = |(status, text): &(u16, String)| *status == 503 && text.contains(cause);
        eventually(cause, async || http_get(rules.address(), "/readyz").await.filter(is_explained)).await;
        assert!(rules.log().contains(cause));
        assert_eq!(http_get(rules.address(), "/livez").await.unwrap().0, 200);
        let games = client.catalogue_stub().list_games(pb::ListGamesRequest {}).await;
        assert_refused(games, Code::Unavailable, Reason::TryAgain);
    };
    waits_because("does not exist").await;
    database.create().await;
    waits_because("run `qipan migrate`").await;
    tokio::join!(database.migrate(), database.migrate());
    rules.ready().await;
    assert!(!client.games().await.unwrap().is_empty());
}
