//! Finding a game: rooms, the lobby, queues, and suspensions.

mod commands;
mod live_games;
mod lobby;
mod organising;
mod queues;
mod rooms;

use std::fmt::Debug;

use crate::harness::*;

const NOBODY: &str = "00000000-0000-4000-8000-000000000001";

/// On the stack, with two matchmaking replicas.
async fn start<const N: usize>(mode: Mode) -> (Platform, [Guest; N]) {
    let platform = Platform::setup(mode).replicas(Service::Matchmaking, 2).start().await;
    let guests = platform.guests(N).await.try_into().ok().unwrap();
    (platform, guests)
}

fn ids(guests: &[&Guest]) -> Vec<String> {
    guests.iter().map(|guest| guest.player.id.clone()).collect()
}

fn room_for(terms: pb::Terms) -> pb::CreateRoomRequest {
    pb::CreateRoomRequest { terms: Some(terms), ..Default::default() }
}

fn private(terms: pb::Terms) -> pb::CreateRoomRequest {
    pb::CreateRoomRequest { private: true, ..room_for(terms) }
}

fn ticket_for(terms: pb::Terms) -> pb::JoinQueueRequest {
    pb::JoinQueueRequest { terms: Some(terms), life_ms: 600_000, ..Default::default() }
}

fn three_seats() -> pb::Terms {
    terms_with("aeroplane", &[("seats", "3")])
}

async fn info(guest: &Guest, game_id: &str) -> pb::GameInfo {
    guest.client.watch_game(game_id).await.unwrap().view().info.clone().unwrap()
}

async fn count(platform: &Platform, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql).fetch_one(&mut platform.database().connect().await).await.unwrap()
}

#[track_caller]
fn assert_no_room<T: Debug>(result: Result<T, impl Into<qipan_client::Error>>) -> String {
    assert_refused(result, Code::NotFound, Reason::RoomNotFound)
}

#[track_caller]
fn assert_bad_field<T: Debug>(result: Result<T, impl Into<qipan_client::Error>>, field: &str) {
    let message = assert_refused(result, Code::InvalidArgument, Reason::InvalidField);
    assert!(message.starts_with(field), "{message}");
}

/// Checks that `allowed` calls succeeded, and that the rest met a limit.
#[track_caller]
fn assert_limited<T: Debug>(results: Vec<Result<T, qipan_client::Error>>, allowed: usize) -> Vec<T> {
    let (passed, refused): (Vec<_>, Vec<_>) = results.into_iter().partition(Result::is_ok);
    assert_eq!(passed.len(), allowed);
    for result in refused {
        assert_refused(result, Code::ResourceExhausted, Reason::LimitReached);
    }
    passed.into_iter().flatten().collect()
}
