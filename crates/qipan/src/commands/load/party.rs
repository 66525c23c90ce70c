//! The guests at one table, and starting a game for them.

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use qipan_client::{Client, GameWatch, pb};

use super::Setting;

const CALLS_AT_ONCE: usize = 64;

pub struct Party {
    /// By seat.
    pub players: Vec<Client>,
    spectators: Vec<Client>,
}

pub struct Game {
    pub id: String,
    pub seats: Vec<GameWatch>,
    pub spectators: Vec<GameWatch>,
}

impl Party {
    /// Signs each in, on the next connection.
    pub async fn gather(setting: &Setting, spectators: u32) -> Result<Self> {
        let sign_ins = (0..setting.seats + spectators as usize).map(|_| setting.players.add(setting.connection()));
        let mut players = in_order(sign_ins.collect()).await.context("cannot sign in")?;
        Ok(Self { spectators: players.split_off(setting.seats), players })
    }

    pub async fn start(&self, terms: pb::Terms) -> Result<Game> {
        let (host, others) = self.players.split_first().context("the game has no seats")?;
        let mut room = host.create_room(terms).await.context("cannot open a room")?;
        for (seat, guest) in (1..).zip(others) {
            room = guest.join_room(&room.id, Some(seat)).await.context("cannot join a room")?;
        }
        let id = host.wait_for_game(room).await.context("cannot start a game")?;
        let watches = self.players.iter().chain(&self.spectators).map(|guest| guest.watch_game(&id));
        let mut seats = in_order(watches.collect()).await.context("cannot watch a game")?;
        Ok(Game { spectators: seats.split_off(self.players.len()), seats, id })
    }
}

async fn in_order<T, E>(calls: Vec<impl Future<Output = Result<T, E>>>) -> Result<Vec<T>, E> {
    stream::iter(calls).buffered(CALLS_AT_ONCE).try_collect().await
}
