//! The stream of one player's games, and whose turn it is in each.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use qipan_games::Preference;
use qipan_server::STREAM_HEARTBEAT;
use qipan_table::{GameId, PlayerId, Summary};
use qipan_wire::bus::Listing;
use qipan_wire::{ApiError, pb};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::hub::Hub;
use crate::listings::Names;

const MAX_GAMES: u32 = 1000;
/// How often the list is compared with the store, in case a commit was lost unnoticed.
const RECHECK: Duration = Duration::from_secs(30);

pub(crate) struct MyGames {
    hub: Arc<Hub>,
    player: PlayerId,
    preference: Preference,
    /// The changes to the player's games, and when to read the store again.
    subscription: Option<(mpsc::Receiver<Arc<Listing>>, Instant)>,
    /// What the client has been sent. `None` before the first message.
    sent: Option<HashMap<GameId, Summary>>,
    names: Names,
}

impl MyGames {
    pub(crate) fn new(hub: Arc<Hub>, player: PlayerId, preference: Preference) -> Self {
        Self { hub, player, preference, subscription: None, sent: None, names: Names::default() }
    }

    /// The first message is the whole list.
    pub(crate) async fn next(&mut self) -> Result<pb::WatchMyGamesResponse, ApiError> {
        let heartbeat = Instant::now() + STREAM_HEARTBEAT;
        loop {
            let (Some((subscription, recheck)), Some(sent)) = (&mut self.subscription, &mut self.sent) else {
                match self.reload().await? {
                    Some(list) => return Ok(list),
                    None => continue,
                }
            };
            if Instant::now() >= *recheck {
                self.subscription = None;
                continue;
            }
            match timeout_at(heartbeat, subscription.recv()).await {
                Ok(Some(game)) if sent.get(&game.id).is_some_and(|old| old.head.seq >= game.summary.head.seq) => {}
                Ok(Some(game)) => {
                    sent.insert(game.id, game.summary);
                    let games =
                        self.names.encode(std::slice::from_ref(&game), &self.preference, &*self.hub.players).await?;
                    return Ok(pb::WatchMyGamesResponse { games, complete: false });
                }
                Ok(None) => self.subscription = None,
                Err(_) => return Ok(pb::WatchMyGamesResponse::default()),
            }
        }
    }

    /// The whole list, unless the client has it already.
    async fn reload(&mut self) -> Result<Option<pb::WatchMyGamesResponse>, ApiError> {
        self.subscription = Some((self.hub.subscribers.subscribe(self.player)?, Instant::now() + RECHECK));
        let games = self.hub.platform.log.games.live_of(self.player, MAX_GAMES).await?;
        let live: HashMap<_, _> = games.iter().map(|game| (game.id, game.summary)).collect();
        let sent = self.sent.replace(live).map(|mut sent| {
            sent.retain(|_, summary| !summary.is_over());
            sent
        });
        self.names = Names::default();
        if sent == self.sent {
            return Ok(None);
        }
        Ok(Some(pb::WatchMyGamesResponse {
            games: self.names.encode(&games, &self.preference, &*self.hub.players).await?,
            complete: true,
        }))
    }
}
