//! The lobby, kept up to date through broken streams.

use std::collections::BTreeMap;

use tonic::Streaming;

use crate::retry::Backoff;
use crate::{Client, Error, pb};

/// The open public rooms, and the caller's challenges.
pub struct LobbyWatch {
    client: Client,
    request: pb::WatchLobbyRequest,
    stream: Option<Streaming<pb::WatchLobbyResponse>>,
    rooms: BTreeMap<String, pb::Room>,
}

impl Client {
    /// Returns once it has the lobby as it is now. With an empty `game`, it holds the rooms of every game.
    pub async fn watch_lobby(&self, game: &str) -> Result<LobbyWatch, Error> {
        let request = pb::WatchLobbyRequest { game: game.to_owned() };
        let mut watch = LobbyWatch { client: self.clone(), request, stream: None, rooms: BTreeMap::new() };
        watch.next().await?;
        Ok(watch)
    }
}

impl LobbyWatch {
    /// By id, which puts the oldest first.
    pub fn rooms(&self) -> &BTreeMap<String, pb::Room> {
        &self.rooms
    }

    /// Waits for a change, or for the snapshot that follows a broken stream.
    pub async fn next(&mut self) -> Result<(), Error> {
        let mut backoff = Backoff::default();
        let message = loop {
            match self.receive().await {
                Ok(heartbeat) if heartbeat == pb::WatchLobbyResponse::default() => {}
                Ok(message) => break message,
                Err(error) => {
                    self.stream = None;
                    backoff.wait(error, &self.client).await?;
                }
            }
        };
        if message.snapshot {
            self.rooms.clear();
        }
        self.rooms.extend(message.rooms.into_iter().map(|room| (room.id.clone(), room)));
        for id in &message.removed_room_ids {
            self.rooms.remove(id);
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<pb::WatchLobbyResponse, Error> {
        let Self { client, request, stream, .. } = self;
        let stream = match stream {
            Some(stream) => stream,
            None => stream.insert(client.attempt(client.room_stub().watch_lobby(request.clone())).await?),
        };
        client.receive(stream).await?.ok_or(Error::Ended)
    }
}
