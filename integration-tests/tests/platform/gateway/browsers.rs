//! gRPC-Web, calls from other sites, and the page's files.

use std::fs;

use prost::Message;

use super::*;

when_embedded!(
    grpc_web_carries_calls_streams_and_refusals,
    only_the_listed_sites_may_call,
    the_page_is_served_under_a_strict_policy_unless_it_is_off,
    a_folder_can_stand_in_for_the_page_and_nothing_else_is_served_from_it,
);

const WEB: (&str, &str) = ("content-type", "application/grpc-web+proto");

async fn grpc_web_carries_calls_streams_and_refusals() {
    let platform = Platform::start(Mode::Embedded).await;
    let game = Game::start(&platform, unclocked("go")).await;
    let token = bearer(&game.seats[0].guest);
    let open = async |method, request: Vec<u8>| {
        http_open("POST", &url(&platform, method), &[WEB, ("authorization", &token)], envelope(&request)).await
    };
    let watch = pb::WatchGameRequest { game_id: game.id.clone(), ..Default::default() };
    let mut stream = Envelopes::of(open("ViewService/WatchGame", watch.encode_to_vec()).await);
    let first = pb::WatchGameResponse::decode(stream.next().await.1).unwrap();
    assert_eq!(first.kind, Some(pb::watch_game_response::Kind::Snapshot(game.view(0).clone())));

    let resign = pb::ResignRequest { game_id: game.id.clone(), ..Default::default() }.encode_to_vec();
    let mut reply = Envelopes::of(open("PlayService/Resign", resign.clone()).await);
    assert_eq!(pb::ResignResponse::decode(reply.next().await.1).unwrap().seq, 2);
    assert_eq!(reply.next().await, (0x80, Bytes::from("grpc-status:0\r\n")));
    let again = tonic::Status::from_header_map(open("PlayService/Resign", resign).await.headers()).unwrap();
    assert_refused(Err::<(), _>(again), Code::FailedPrecondition, Reason::GameOver);
}

async fn only_the_listed_sites_may_call() {
    const SITE: &str = "https://play.example.org";
    for (setting, allowed) in [("", None), ("https://other.example.org", None), (SITE, Some(SITE)), ("*", Some("*"))] {
        let platform = Platform::setup(Mode::Embedded).env("QIPAN_CORS_ORIGINS", setting).start().await;
        let (url, origin) = (url(&platform, "PlayerService/GetMe"), ("origin", SITE));
        let asking =
            [origin, ("access-control-request-method", "POST"), ("access-control-request-headers", "authorization")];
        let (preflight, refused) =
            (http("OPTIONS", &url, &asking, "").await, http("POST", &url, &[origin, JSON], "").await);
        for answer in [&preflight, &refused] {
            assert_eq!(answer.header("access-control-allow-origin"), allowed, "{setting}");
        }
        if allowed.is_some() {
            assert_eq!(preflight.header("access-control-allow-headers"), Some("authorization"));
            assert!(refused.header("access-control-expose-headers").unwrap().contains("grpc-status-details-bin"));
        }
    }
}

async fn the_page_is_served_under_a_strict_policy_unless_it_is_off() {
    let platform = Platform::start(Mode::Embedded).await;
    let page = http("GET", &platform.url(), &[], "").await;
    assert_eq!((page.status, page.header("content-type")), (200, Some("text/html; charset=utf-8")));
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'self';") && !policy.contains("unsafe"), "{policy}");
    let again = http("GET", &platform.url(), &[("if-none-match", page.header("etag").unwrap())], "").await;
    assert_eq!((again.status, again.body.len()), (304, 0));

    let platform = Platform::setup(Mode::Embedded).env("QIPAN_WEB", "false").start().await;
    assert_eq!(http("GET", &platform.url(), &[], "").await.status, 404);
    assert_eq!(http("GET", &url(&platform, "CatalogueService/ListGames"), &[], "").await.status, 200);
}

async fn a_folder_can_stand_in_for_the_page_and_nothing_else_is_served_from_it() {
    let root = tempfile::TempDir::new().unwrap();
    let folder = root.path().join("page");
    fs::create_dir(&folder).unwrap();
    for name in ["index.html", ".hidden", "../outside"] {
        fs::write(folder.join(name), name).unwrap();
    }
    let platform = Platform::setup(Mode::Embedded).env("QIPAN_WEB_DIR", folder.to_str().unwrap()).start().await;
    let address = platform.process(Service::Gateway, 0).address();
    assert_eq!(http_get(address, "/").await, Some((200, "index.html".to_owned())));
    let absolute = format!("/{}", root.path().join("outside").display());
    for path in ["/.hidden", "/../outside", "/%2e%2e/outside", &absolute] {
        assert_eq!(http_get(address, path).await.unwrap().0, 404, "{path}");
    }
}
