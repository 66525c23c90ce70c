//! JSON and protobuf over plain HTTP.

use prost::Message;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;

in_both_modes!(json_plays_a_game_and_its_stream_ends_with_the_reason);
when_embedded!(every_way_of_asking_gets_the_same_answer, bad_requests_get_the_protocols_own_errors);

const STREAM: (&str, &str) = ("content-type", "application/connect+json");

async fn json_plays_a_game_and_its_stream_ends_with_the_reason(mode: Mode) {
    let mut platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, unclocked("fog-xiangqi")).await;
    let token = bearer(&game.seats[0].guest);
    let (token, watch) = (("authorization", &token[..]), json!({ "gameId": game.id }).to_string());
    let watch_url = url(&platform, "ViewService/WatchGame");
    let mut stream = Envelopes::of(http_open("POST", &watch_url, &[STREAM, token], envelope(watch.as_bytes())).await);
    let lines = http_open("POST", &watch_url, &[JSON, token, ("accept", "application/x-ndjson")], watch).await;
    let (flags, first) = stream.next_json().await;
    let turn = &first["snapshot"]["table"]["turns"][0]["token"];
    assert_eq!((flags, turn), (0, &json!(1)));

    let act = async |action| {
        let request = json!({ "game_id": game.id, "action": action, "turn": turn }).to_string();
        http("POST", &url(&platform, "PlayService/SubmitAction"), &[JSON, token], request).await
    };
    let illegal = act("h2h8").await;
    assert_eq!((illegal.status, refusal(&illegal.json())), (400, ("invalid_argument", "ILLEGAL_ACTION")));
    assert_eq!(act("h2e2").await.json(), json!({ "seq": 2 }));
    let (_, update) = stream.next_json().await;
    assert_eq!(update["update"]["historyAdded"][0]["action"], "h2e2");
    game.reach(2).await;

    let reading = async {
        let (flags, end) = stream.next_json().await;
        assert_eq!((flags, refusal(&end["error"])), (2, ("unavailable", "TRY_AGAIN")));
        let text = lines.into_body().collect().await.unwrap().to_bytes();
        let lines = text.trim_ascii().split(|byte| *byte == b'\n').map(|line| serde_json::from_slice(line).unwrap());
        assert_eq!(lines.filter(|line: &Value| line["heartbeat"].is_null()).collect::<Vec<_>>(), [first, update, end]);
    };
    let ((), exit) = tokio::join!(reading, platform.process_mut(Service::Projection, 0).terminate());
    assert!(exit.success());
}

async fn every_way_of_asking_gets_the_same_answer() {
    let platform = Platform::start(Mode::Embedded).await;
    let describe = url(&platform, "CatalogueService/DescribeGame");
    let expected = http("POST", &describe, &[JSON], r#"{"game":"go","options":{"size":"9"}}"#).await.json();
    assert_eq!(expected["board"]["cells"].as_array().unwrap().len(), 81);
    let saved_on_windows = "\u{feff}{\r\n \"options\": {\"size\": \"9\"},\r\n \"game\": \"go\"\r\n}\r\n";
    let with_charset = [("content-type", "Application/JSON; charset=utf-8"), ("connect-timeout-ms", "600000")];
    assert_eq!(http("POST", &describe, &with_charset, saved_on_windows).await.json(), expected);
    let query = "connect=v1&encoding=json&message=%7B%22game%22:%22go%22,%22options%22:%7B%22size%22:%229%22%7D%7D";
    assert_eq!(http("GET", &format!("{describe}?{query}"), &[], "").await.json(), expected);

    let request = pb::DescribeGameRequest { game: "go".into(), ..Default::default() }.encode_to_vec();
    let posted = http("POST", &describe, &[("content-type", "application/proto")], request).await;
    let got = http("GET", &format!("{describe}?encoding=proto&base64=1&message=CgJnbw"), &[], "").await;
    for answer in [posted, got] {
        let described = pb::DescribeGameResponse::decode(answer.body).unwrap();
        assert_eq!(described, platform.client().describe(&terms("go")).await.unwrap());
    }
    let listed = http("POST", &url(&platform, "CatalogueService/ListGames"), &[JSON], "").await.json();
    assert_eq!(listed["games"][0]["gestures"], json!(["GESTURE_MOVE"]));
}

async fn bad_requests_get_the_protocols_own_errors() {
    let platform = Platform::start(Mode::Embedded).await;
    let describe = url(&platform, "CatalogueService/DescribeGame");
    let long = |bytes| format!(r#"{{"game":"{}"}}"#, "x".repeat(bytes));
    let cases = [
        (r#"{"game":"#.to_owned(), 400, ("invalid_argument", "INVALID_FIELD"), "line 1 column 8"),
        (r#"{"gmae":"go"}"#.to_owned(), 400, ("invalid_argument", "INVALID_FIELD"), "gmae"),
        (r#"{"game":7}"#.to_owned(), 400, ("invalid_argument", "INVALID_FIELD"), "expected a string"),
        (r#"{"game":"go"} {}"#.to_owned(), 400, ("invalid_argument", "INVALID_FIELD"), "trailing"),
        ("[".repeat(50_000), 400, ("invalid_argument", "INVALID_FIELD"), "DescribeGameRequest"),
        (r#"{"game":"polo"}"#.to_owned(), 400, ("invalid_argument", "UNKNOWN_GAME"), "polo"),
        (long(70_000), 429, ("resource_exhausted", "LIMIT_REACHED"), "65536 bytes"),
    ];
    for (body, status, expected, cause) in cases {
        let answer = http("POST", &describe, &[JSON], body).await;
        assert_eq!((answer.status, refusal(&answer.json())), (status, expected));
        assert!(answer.json()["message"].as_str().unwrap().contains(cause), "{answer:?}");
    }
    // It is refused by its declared length, before any of it is sent.
    let mut socket = TcpStream::connect(platform.process(Service::Gateway, 0).address()).await.unwrap();
    let head = "POST /qipan.v1.CatalogueService/DescribeGame HTTP/1.0\r\n\
        content-type: application/json\r\ncontent-length: 1000000000\r\n\r\n";
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.0 429") && answer.contains("LIMIT_REACHED"), "{answer}");

    let (me, watch) = (url(&platform, "PlayerService/GetMe"), url(&platform, "ViewService/WatchGame"));
    let resign = url(&platform, "PlayService/Resign");
    for (method, url, headers, status) in [
        ("POST", &me, &[JSON][..], 401),
        ("POST", &url(&platform, "PlayService/Cheat"), &[JSON], 404),
        ("GET", &resign, &[], 405),
        ("POST", &describe, &[("content-type", "text/plain")], 415),
        ("POST", &describe, &[STREAM], 415),
        ("POST", &watch, &[JSON], 415),
        ("POST", &describe, &[JSON, ("content-encoding", "br")], 501),
        ("POST", &describe, &[JSON, ("connect-timeout-ms", "soon")], 400),
    ] {
        let answer = http(method, url, headers, "").await;
        assert!(answer.status == status && answer.json()["message"].is_string(), "{url} {headers:?}: {answer:?}");
    }
    for (body, reason) in [(b"{}".to_vec(), "INVALID_FIELD"), (envelope(b"{}"), "TOKEN_MISSING")] {
        let (flags, end) = Envelopes::of(http_open("POST", &watch, &[STREAM], body).await).next_json().await;
        assert_eq!((flags, refusal(&end["error"]).1), (2, reason));
    }
}
