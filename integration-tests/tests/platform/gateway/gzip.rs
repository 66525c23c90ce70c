//! gzip, in both directions, on each protocol.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use prost::Message;
use serde_json::json;
use tonic::codec::CompressionEncoding::Gzip;

use super::*;

in_both_modes!(grpc_takes_and_offers_gzip);
when_embedded!(grpc_web_and_connect_take_and_offer_gzip, a_request_is_limited_by_what_it_expands_to);

fn zip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn unzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

fn zipped_envelope(message: &[u8]) -> Vec<u8> {
    [&[1], &envelope(&zip(message))[1..]].concat()
}

async fn grpc_takes_and_offers_gzip(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    let client = game.client(0).clone();
    let mut catalogue = client.catalogue_stub().send_compressed(Gzip).accept_compressed(Gzip);
    let games = catalogue.list_games(pb::ListGamesRequest {}).await.unwrap();
    assert_eq!(
        (games.metadata().get("grpc-encoding").unwrap().to_str().unwrap(), games.get_ref().games.len()),
        ("gzip", 25)
    );
    let unknown = pb::DescribeGameRequest { game: "noughts".into(), ..Default::default() };
    assert_refused(catalogue.describe_game(unknown).await, Code::InvalidArgument, Reason::UnknownGame);

    let request = pb::WatchGameRequest { game_id: game.id.clone(), ..Default::default() };
    let mut watch = client
        .view_stub()
        .send_compressed(Gzip)
        .accept_compressed(Gzip)
        .watch_game(request)
        .await
        .unwrap()
        .into_inner();
    assert!(matches!(watch.message().await.unwrap().unwrap().kind, Some(pb::watch_game_response::Kind::Snapshot(_))));
    let action = pb::SubmitActionRequest {
        game_id: game.id.clone(),
        action: "h2e2".into(),
        turn: game.turn().token,
        ..Default::default()
    };
    let seq = client.play_stub().send_compressed(Gzip).submit_action(action).await.unwrap().into_inner().seq;
    game.reach(seq).await;
    assert!(watch.message().await.unwrap().is_some());
}

async fn grpc_web_and_connect_take_and_offer_gzip() {
    let platform = Platform::start(Mode::Embedded).await;
    let describe = url(&platform, "CatalogueService/DescribeGame");
    let request = pb::DescribeGameRequest { game: "go".into(), ..Default::default() }.encode_to_vec();
    let headers =
        [("content-type", "application/grpc-web+proto"), ("grpc-encoding", "gzip"), ("grpc-accept-encoding", "gzip")];
    let (flags, message) =
        Envelopes::of(http_open("POST", &describe, &headers, zipped_envelope(&request)).await).next().await;
    assert!(flags == 1 && pb::DescribeGameResponse::decode(&*unzip(&message)).unwrap().board.is_some());

    let (body, zipped) = (zip(br#"{"game": "go"}"#), ("content-encoding", "gzip"));
    let plain = http("POST", &describe, &[JSON, zipped], body.clone()).await;
    let answer = http("POST", &describe, &[JSON, zipped, ("accept-encoding", "br, gzip")], body).await;
    assert_eq!(
        (plain.status, plain.header("content-encoding"), answer.header("content-encoding")),
        (200, None, Some("gzip"))
    );
    assert_eq!(serde_json::from_slice::<Value>(&unzip(&answer.body)).unwrap(), plain.json());

    let game = Game::start(&platform, unclocked("xiangqi")).await;
    let (watch, token) = (url(&platform, "ViewService/WatchGame"), bearer(&game.seats[0].guest));
    let headers = [
        ("content-type", "application/connect+json"),
        ("authorization", &token),
        ("connect-content-encoding", "gzip"),
        ("connect-accept-encoding", "gzip"),
    ];
    let response =
        http_open("POST", &watch, &headers, zipped_envelope(json!({ "gameId": game.id }).to_string().as_bytes())).await;
    assert_eq!(response.headers()["connect-content-encoding"], "gzip");
    let (flags, message) = Envelopes::of(response).next().await;
    assert!(flags == 1 && unzip(&message).starts_with(br#"{"snapshot""#));
}

async fn a_request_is_limited_by_what_it_expands_to() {
    let platform = Platform::start(Mode::Embedded).await;
    let describe = url(&platform, "CatalogueService/DescribeGame");
    for (body, reason) in [(zip(&vec![b' '; 8 << 20]), "LIMIT_REACHED"), (b"{}".to_vec(), "INVALID_FIELD")] {
        let answer = http("POST", &describe, &[JSON, ("content-encoding", "gzip")], body).await;
        assert_eq!(refusal(&answer.json()).1, reason);
    }
    let request = pb::DescribeGameRequest { game: " ".repeat(8 << 20), ..Default::default() };
    let refused = platform.client().catalogue_stub().send_compressed(Gzip).describe_game(request).await;
    assert_refused(refused, Code::ResourceExhausted, Reason::LimitReached);
}
