//! A watcher over HTTP/1.1 that never reads. `watching.rs` has the same over gRPC.

use qipan_client::inputs::Rng;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpSocket;

use crate::harness::*;

when_embedded!(a_stream_of_lines_that_is_never_read_is_not_kept_and_delays_nobody);

async fn a_stream_of_lines_that_is_never_read_is_not_kept_and_delays_nobody() {
    let platform = Platform::start(Mode::Embedded).await;
    let mut game = Game::start(&platform, terms_with("go", &[("auto-end", "false")])).await;
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let mut stream = socket.connect(platform.process(Service::Gateway, 0).address()).await.unwrap();
    let body = serde_json::json!({ "gameId": game.id }).to_string();
    let request = format!(
        "POST /qipan.v1.ViewService/WatchGame HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\n\
        content-type: application/json\r\naccept: application/x-ndjson\r\ncontent-length: {}\r\n\r\n{body}",
        game.seats[0].guest.token,
        body.len()
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut lines = BufReader::new(stream).lines();
    while !lines.next_line().await.unwrap().unwrap().starts_with("{\"snapshot\"") {}

    // More than every buffer on the way holds.
    let mut rng = Rng::with_seed(1);
    for _ in 0..700 {
        game.act(&game.random_action(&mut rng)).await;
    }
    game.client(0).resign(&game.id).await.unwrap();

    // It is skipped ahead, unless it has been given up for dead.
    while let Ok(Some(line)) = lines.next_line().await
        && !line.starts_with("{\"snapshot\"")
    {
        assert!(!line.contains("\"outcome\""), "every update was kept for the reader");
    }
}
