//! One export stream. It reads the store only as fast as its client reads it, so nothing piles up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::Stream;
use qipan_export::Pseudonyms;
use qipan_interfaces::FeedPosition;
use qipan_server::{LimitKey, Workers};
use qipan_table::GameId;
use qipan_wire::log::Unreadable;
use qipan_wire::{ApiError, pb};

use super::ArchiveApi;
use crate::cursor::{self, Cursor};
use crate::filter;
use crate::store::{ArchiveStore, GameFilter, IndexedGame, StoredGame};

/// An export sends this many `games` in a message, then pauses for `pause_factor` times as long as that took.
struct Throttle {
    games: u32,
    pause_factor: u32,
}

const UNTHROTTLED: Throttle = Throttle { games: 200, pause_factor: 0 };
/// While games are being played, an export leaves most of the database's and the gateway's time to them.
const DURING_PLAY: Throttle = Throttle { games: 25, pause_factor: 4 };
const MAX_PAUSE: Duration = Duration::from_secs(1);
/// A message ends with the game that takes it past this.
const MESSAGE_BYTES: usize = 1 << 20;
/// The most results that one query looks through, so that a filter which few games pass is still answered in time.
const WINDOW: i64 = 50_000;

struct Export {
    store: ArchiveStore,
    workers: Workers,
    limit_key: LimitKey,
    filter: GameFilter,
    pseudonyms: Arc<Option<Pseudonyms>>,
    /// `None` once it has caught up.
    cursor: Option<Cursor>,
}

impl ArchiveApi {
    pub(super) async fn export(
        &self,
        limit_key: LimitKey,
        request: pb::ExportGamesRequest,
    ) -> Result<impl Stream<Item = Result<pb::ExportGamesResponse, ApiError>> + use<>, ApiError> {
        let (filter, key) = (filter::parse(request.filter.clone())?, request.pseudonym_key);
        let pseudonyms = (!key.is_empty()).then(|| Pseudonyms::new(&key)).transpose();
        let pseudonyms = Arc::new(pseudonyms.map_err(|cause| ApiError::field("pseudonym_key", cause))?);
        let digest = cursor::digest(request.filter.as_ref(), (*pseudonyms).as_ref());
        let cursor = match request.cursor.trim() {
            "" => {
                let began = self.read_store.results.head().await?.number;
                Cursor { sent: FeedPosition::default(), began, request: digest, database: 0 }
            }
            cursor => Cursor::parse(cursor, digest)?,
        };
        self.require_backfill_done().await?;
        let (store, workers) = (self.read_store.clone(), self.export_workers.clone());
        let export = Export { store, workers, limit_key, filter, pseudonyms, cursor: Some(cursor) };
        Ok(futures::stream::try_unfold(export, |mut export| async move {
            let Some(cursor) = export.cursor else { return Ok(None) };
            Ok(Some((export.message_after(cursor).await?, export)))
        }))
    }
}

impl Export {
    async fn message_after(&mut self, cursor: Cursor) -> Result<pb::ExportGamesResponse, ApiError> {
        let worker = self.workers.acquire(self.limit_key).await?;
        // The outbox holds the last quarter second's commits, so it is empty unless games are being played.
        let throttle = if self.store.log.outbox.oldest().await?.is_some() { DURING_PLAY } else { UNTHROTTLED };
        let started = Instant::now();
        let (results, finished) = (&self.store.results, &self.store.games);
        // The database may have been restored from before the cursor.
        let after = results.resume_point(cursor.sent).await?.number;
        let began = if after < cursor.sent.number { cursor.began.min(after) } else { cursor.began };
        let head = results.head().await?;
        let database = results.began_at().await?.map_or(0, |at| at.0);
        if after > 0 && ![0, database].contains(&cursor.database) {
            return Err(cursor::mismatch("was made on another database"));
        }
        let through = head.number.min(after + WINDOW);
        let mut found = finished.in_feed_order(&self.filter, (after, through), began, throttle.games).await?;
        let is_full = truncate_to_size(&mut found) || found.len() == throttle.games as usize;
        let number = found.last().filter(|_| is_full).map_or(through, |last| last.position.number);
        let cursor = Cursor { sent: FeedPosition { number, at: head.at }, began, database, ..cursor };
        let missed = self.detached_games(after.max(began), number).await?;
        // A correction moves its game to the end of the feed, so one made since `head` was read may hide an unsent
        // game.
        let is_caught_up = number == head.number && !finished.is_any_corrected_after(head.number).await?;
        self.cursor = (!is_caught_up).then_some(cursor);

        let (games, pseudonyms) = (finished.load(found).await?, Arc::clone(&self.pseudonyms));
        let (message, _worker) = worker.run(move || message(games, &missed, (*pseudonyms).as_ref(), cursor)).await?;
        if !is_caught_up {
            tokio::time::sleep((started.elapsed() * throttle.pause_factor).min(MAX_PAUSE)).await;
        }
        Ok(message)
    }

    /// The games with a result in `(after, through]` that are not in the index, since their month has been detached.
    async fn detached_games(&self, after: i64, through: i64) -> Result<Vec<GameId>, ApiError> {
        let (results, finished, game) = (&self.store.results, &self.store.games, self.filter.game);
        // There is seldom one, and counting costs far less than listing.
        if results.count_between(game, after, through).await? == finished.count_between(game, after, through).await? {
            return Ok(Vec::new());
        }
        Ok(finished.unindexed(results.games_between(game, after, through).await?).await?)
    }
}

/// Returns whether it left any game out.
fn truncate_to_size(games: &mut Vec<IndexedGame>) -> bool {
    let (all, mut bytes) = (games.len(), 0);
    games.retain(|game| {
        bytes += game.bytes;
        bytes - game.bytes < MESSAGE_BYTES
    });
    games.len() < all
}

fn message(
    stored: Vec<StoredGame>,
    missed: &[GameId],
    pseudonyms: Option<&Pseudonyms>,
    cursor: Cursor,
) -> Result<pb::ExportGamesResponse, ApiError> {
    let start_cursor = Cursor { sent: FeedPosition::default(), ..cursor }.to_string();
    let mut message = pb::ExportGamesResponse { cursor: cursor.to_string(), start_cursor, ..Default::default() };
    let shown = |id: &GameId| pseudonyms.map_or(id.to_string(), |pseudonyms| pseudonyms.id(&id.to_string()));
    message.unreadable_game_ids.extend(missed.iter().map(shown));
    for game in stored {
        let id = game.id;
        match game.decode() {
            Ok(mut game) => {
                if let Some(pseudonyms) = pseudonyms {
                    pseudonyms.apply(&mut game);
                }
                message.games.push(game);
            }
            Err(Unreadable::Corrupt(fault)) => {
                tracing::warn!(game = %id, %fault, "a game cannot be exported");
                message.unreadable_game_ids.push(shown(&id));
            }
            Err(newer) => return Err(newer.into()),
        }
    }
    Ok(message)
}
