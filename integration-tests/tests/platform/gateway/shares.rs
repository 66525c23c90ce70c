//! One caller's stalled uploads and streams leave room for everyone else's.

use futures::stream::FuturesUnordered;
use futures::{Stream, StreamExt};
use qipan_server::CLIENT_ADDRESS;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::transport::Endpoint;

use super::*;

when_embedded!(
    stalled_uploads_block_neither_a_neighbour_nor_another_address,
    an_upload_that_sends_nothing_holds_nothing_and_is_ended,
);
in_both_modes!(unread_reviews_take_only_their_players_and_their_address_share);

const IMPORT: &str = "ArchiveService/ImportGames";
const UPLOAD_BYTES: usize = 4 << 20;
const FORWARDED_FOR: &str = "x-forwarded-for";

async fn behind_a_proxy(mode: Mode) -> Platform {
    Platform::setup(mode).without_env(UNLIMITED).env("QIPAN_TRUSTED_PROXIES", "127.0.0.1").start().await
}

/// Sends `sent` bytes of an import and no more. What it returns waits for the answer, which is `None` if
/// the gateway hung up on the unread rest.
async fn stall(
    platform: &Platform,
    guest: &Guest,
    from: &str,
    sent: usize,
) -> impl Future<Output = Option<String>> + use<> {
    let mut socket = TcpStream::connect(platform.process(Service::Gateway, 0).address()).await.unwrap();
    let head = format!(
        "POST /qipan.v1.{IMPORT} HTTP/1.1\r\nhost: qipan\r\ncontent-type: application/proto\r\nconnection: close\r\n\
        authorization: {}\r\n{FORWARDED_FOR}: {from}\r\ncontent-length: {UPLOAD_BYTES}\r\n\r\n",
        bearer(guest)
    );
    let written = socket.write_all(&[head.into_bytes(), vec![0; sent]].concat()).await;
    async move {
        let mut answer = String::new();
        let was_reset = written.and(socket.read_to_string(&mut answer).await).is_err();
        (!was_reset).then_some(answer)
    }
}

/// An import that is too long to come in free.
async fn import(platform: &Platform, guest: &Guest, from: &str) -> Answer {
    let file = format!("1. d4 d5 *{}", "\n".repeat(100_000)).into_bytes();
    let request = prost::Message::encode_to_vec(&pb::ImportGamesRequest { file, ..Default::default() });
    let headers = [("content-type", "application/proto"), ("authorization", &bearer(guest)), (FORWARDED_FOR, from)];
    http("POST", &url(platform, IMPORT), &headers, request).await
}

async fn expect_refusals(answers: &mut (impl Stream<Item = Option<String>> + Unpin), count: usize) {
    for _ in 0..count {
        let answer = answers.next().await.unwrap();
        assert!(answer.as_ref().is_none_or(|answer| answer.contains("RATE_LIMITED")), "{answer:?}");
    }
}

async fn stalled_uploads_block_neither_a_neighbour_nor_another_address() {
    let platform = behind_a_proxy(Mode::Embedded).await;
    let (guests, ada) = (platform.guests(16).await, platform.guest("Ada").await);
    let mut stalled = FuturesUnordered::new();
    for _ in 0..16 {
        stalled.push(stall(&platform, &guests[0], "192.0.2.1", UPLOAD_BYTES - 1).await);
    }
    // A player's share holds two such uploads, and an address's four.
    expect_refusals(&mut stalled, 14).await;
    assert_eq!(import(&platform, &ada, "192.0.2.1").await.status, 200);

    let mut of_many_guests = FuturesUnordered::new();
    for guest in &guests[1..] {
        of_many_guests.push(stall(&platform, guest, "192.0.2.2", UPLOAD_BYTES - 1).await);
    }
    expect_refusals(&mut of_many_guests, 11).await;
    assert_eq!(import(&platform, &ada, "192.0.2.3").await.status, 200);
}

async fn an_upload_that_sends_nothing_holds_nothing_and_is_ended() {
    let platform = behind_a_proxy(Mode::Embedded).await;
    let mut stalled = Vec::new();
    for guest in platform.guests(16).await {
        stalled.push(stall(&platform, &guest, "192.0.2.1", 0).await);
    }
    assert_eq!(import(&platform, &platform.guest("Ada").await, "192.0.2.1").await.status, 200);
    for answer in futures::future::join_all(stalled).await.into_iter().map(Option::unwrap) {
        assert!(answer.starts_with("HTTP/1.1 503") && answer.contains("arrived too slowly"), "{answer}");
    }
}

async fn unread_reviews_take_only_their_players_and_their_address_share(mode: Mode) {
    let platform = behind_a_proxy(mode).await;
    let guests = platform.guests(4).await;
    // Knights that go to and fro: 8,000 plies, of which a player may hold three games and an address six.
    let moves: String = (0..2000).map(|n| format!("{}. Nf3 Nf6 {}. Ng1 Ng8 ", 2 * n + 1, 2 * n + 2)).collect();
    let request = pb::ImportGamesRequest { file: format!("{moves}*").into_bytes(), ..Default::default() };
    let game_id = guests[0].client.import_games(request).await.unwrap().remove(0).game_id;

    // A small window holds each stream up, while its connection stays well.
    let channel = Endpoint::from_shared(platform.url()).unwrap().initial_stream_window_size(1024);
    let (connection, mut unread) = (Client::from_channel(channel.connect().await.unwrap()), Vec::new());
    let mut open = async |guest: &Guest, from: &str| {
        let mut request =
            tonic::Request::new(pb::StreamPositionsRequest { game_id: game_id.clone(), ..Default::default() });
        request.metadata_mut().insert(FORWARDED_FOR, from.parse().unwrap());
        // The gateway must not pass a client's own word on.
        request.metadata_mut().insert(CLIENT_ADDRESS, format!("198.51.100.{}", unread.len()).parse().unwrap());
        match connection.with_token(&guest.token).unwrap().review_stub().stream_positions(request).await {
            Ok(stream) => {
                unread.push(stream);
                String::new()
            }
            refused => {
                let message = assert_refused(refused.map(drop), Code::ResourceExhausted, Reason::RateLimited);
                message.split(" too many").next().unwrap().to_owned()
            }
        }
    };
    for guest in &guests[..2] {
        for expected in ["", "", "", "you have"] {
            assert_eq!(open(guest, "192.0.2.1").await, expected);
        }
    }
    assert_eq!(open(&guests[2], "192.0.2.1").await, "your address has");
    assert_eq!(open(&guests[3], "192.0.2.2").await, "");
}
