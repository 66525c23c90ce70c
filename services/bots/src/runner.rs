//! Finds a player's games, and starts a session for each that has changed.

use std::collections::HashMap;
use std::time::Duration;

use qipan_client::{Client, Error, pb};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::chooser::{Chooser, OnFailure};
use crate::session::{Leave, Session, Settings};

const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(2);
/// How long a finished game is remembered. It is longer than a rematch can be offered for.
const RETENTION: Duration = Duration::from_secs(600);

/// Plays as its client's player. It agrees to takebacks, to restarts of casual games, and to rematches.
#[derive(Clone, Debug)]
pub struct Runner {
    client: Client,
    settings: Settings,
}

/// What is remembered of a game, to tell whether it has changed since its last session.
struct TrackedGame {
    listed_seq: u32,
    /// The last entry that has been dealt with. `None` while a session is running.
    seen_seq: Option<u32>,
    /// When it was last listed as over, or left out of a complete list.
    gone_at: Option<Instant>,
}

impl Runner {
    pub fn new(client: Client) -> Self {
        Self { client, settings: Settings { on_failure: OnFailure::Resign, standby: Duration::from_secs(3) } }
    }

    #[must_use]
    pub fn on_failure(self, on_failure: OnFailure) -> Self {
        Self { settings: Settings { on_failure, ..self.settings }, ..self }
    }

    /// Several runners may play as one player. Once another has been first to act in a game, this one gives it this
    /// long at each turn there, clock permitting, before it takes over.
    #[must_use]
    pub fn standby(self, standby: Duration) -> Self {
        Self { settings: Settings { standby, ..self.settings }, ..self }
    }

    /// Plays one game, and returns its view as soon as it is over.
    pub async fn play(&self, game_id: &str, chooser: impl Chooser) -> Result<pb::GameView, Error> {
        Session::open(&self.client, self.settings, game_id).await?.play(chooser, Leave::AtTheEnd).await
    }

    /// Plays every game that the player has or comes to have, each with a new chooser, and keeps the token fresh. It
    /// outlasts any outage, and returns only if the server refuses the player.
    pub async fn run<C: Chooser>(&self, new_chooser: impl Fn() -> C) -> Error {
        tokio::select! {
            error = self.client.keep_signed_in() => error,
            error = self.play_all(new_chooser) => error,
        }
    }

    /// [`Runner::run`], for a caller that renews the token itself.
    pub async fn play_all<C: Chooser>(&self, new_chooser: impl Fn() -> C) -> Error {
        let lists = futures::stream::unfold(self.client.watch_my_games(), async |mut watch| {
            let mut list = watch.next().await;
            while list.as_ref().is_err_and(Error::is_transient) {
                sleep(PAUSE_AFTER_ERROR).await;
                list = watch.next().await;
            }
            Some((list, watch))
        });
        let mut lists = std::pin::pin!(lists);
        let (mut games, mut sessions) = (HashMap::<String, TrackedGame>::new(), JoinSet::new());
        loop {
            let changed: Vec<String> = tokio::select! {
                Some(list) = futures::StreamExt::next(&mut lists) => match list {
                    Ok(list) => record_list(&mut games, list),
                    Err(error) => return error,
                },
                Some(ended) = sessions.join_next() => match ended {
                    Ok((id, seq)) => {
                        games.entry(String::clone(&id)).and_modify(|game| game.seen_seq = Some(seq));
                        vec![id]
                    }
                    Err(error) => {
                        tracing::error!(%error, "a game is left unplayed");
                        continue;
                    }
                },
            };
            for id in changed {
                let Some(game) = games.get_mut(&id) else { continue };
                if game.seen_seq.take_if(|seen| *seen < game.listed_seq).is_some() {
                    sessions.spawn(self.clone().run_session(id, game.listed_seq, new_chooser()));
                }
            }
        }
    }

    /// Returns the game's id, and the last entry that has been dealt with.
    async fn run_session(self, id: String, listed_seq: u32, chooser: impl Chooser) -> (String, u32) {
        let played =
            async { Session::open(&self.client, self.settings, &id).await?.play(chooser, Leave::WhenIdle).await };
        let seen_seq = match played.await {
            Ok(view) => view.table.map_or(0, |table| table.seq),
            Err(error) => {
                tracing::warn!(game = id, %error, "a game cannot be played just now");
                sleep(PAUSE_AFTER_ERROR).await;
                if is_permanent(&error) { listed_seq } else { 0 }
            }
        };
        (id, seen_seq)
    }
}

fn is_permanent(error: &Error) -> bool {
    use qipan_client::Reason::{CorruptLog, GameNotFound, NotSeated};
    matches!(error.reason(), Some(CorruptLog | GameNotFound | NotSeated))
}

/// Records a list of the player's games, and returns their ids.
fn record_list(games: &mut HashMap<String, TrackedGame>, list: pb::WatchMyGamesResponse) -> Vec<String> {
    let now = Instant::now();
    if list.complete {
        games.values_mut().for_each(|game| game.gone_at = game.gone_at.or(Some(now)));
    }
    for listing in &list.games {
        let new = TrackedGame { listed_seq: 0, seen_seq: Some(0), gone_at: None };
        let game = games.entry(listing.game_id.clone()).or_insert(new);
        // After the database has been restored, a game may be behind what was seen of it.
        if listing.seq < game.listed_seq {
            game.seen_seq = game.seen_seq.map(|_| 0);
        }
        (game.listed_seq, game.gone_at) = (listing.seq, listing.over.then_some(now));
    }
    if list.complete || list.games.iter().all(|listing| listing.over) {
        games.retain(|_, game| game.gone_at.is_none_or(|at| now - at < RETENTION));
    }
    list.games.into_iter().map(|listing| listing.game_id).collect()
}
