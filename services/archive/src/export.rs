//! One export stream. It reads the store only as fast as its client reads it, so nothing piles up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::Stream;
use qipan_export::Pseudonyms;
use qipan_interfaces::FeedMark;
use qipan_server::{Holder, Workers};
use qipan_table::GameId;
use qipan_wire::log::Unreadable;
use qipan_wire::{ApiError, pb};

use crate::cursor::{self, Cursor};
use crate::store::{ArchiveStore, GameFilter, Listed, StoredGame};
use crate::{Archive, filter};

/// The games in a message, and how many times as long as it took to make the export then rests.
struct Pace {
    games: u32,
    rest: u32,
}

const ALONE: Pace = Pace { games: 200, rest: 0 };
/// The database and the gateway serve play too, so an export takes them briefly and seldom.
const BESIDE_PLAY: Pace = Pace { games: 25, rest: 4 };
const LONGEST_REST: Duration = Duration::from_secs(1);
/// A message ends with the game that takes it past this.
const MESSAGE_BYTES: usize = 1 << 20;
/// The most results that one query looks through, so that a filter which few games pass is still answered in time.
const WINDOW: i64 = 50_000;

struct Export {
    store: ArchiveStore,
    workers: Workers,
    holder: Holder,
    filter: GameFilter,
    pseudonyms: Arc<Option<Pseudonyms>>,
    /// `None` once it has caught up.
    cursor: Option<Cursor>,
}

impl Archive {
    pub(crate) async fn export(
        &self,
        holder: Holder,
        request: pb::ExportGamesRequest,
    ) -> Result<impl Stream<Item = Result<pb::ExportGamesResponse, ApiError>> + use<>, ApiError> {
        let (filter, key) = (filter::parse(request.filter.clone())?, request.pseudonym_key);
        let pseudonyms = (!key.is_empty()).then(|| Pseudonyms::new(&key)).transpose();
        let pseudonyms = Arc::new(pseudonyms.map_err(|cause| ApiError::field("pseudonym_key", cause))?);
        let digest = cursor::digest(request.filter.as_ref(), (*pseudonyms).as_ref());
        let cursor = match request.cursor.trim() {
            "" => {
                let began = self.aside.results.head().await?.number;
                Cursor { sent: FeedMark::default(), began, request: digest, database: 0 }
            }
            cursor => Cursor::parse(cursor, digest)?,
        };
        self.require_indexed_imports().await?;
        let (store, workers) = (self.aside.clone(), self.export_workers.clone());
        let export = Export { store, workers, holder, filter, pseudonyms, cursor: Some(cursor) };
        Ok(futures::stream::try_unfold(export, |mut export| async move {
            let Some(cursor) = export.cursor else { return Ok(None) };
            Ok(Some((export.message_after(cursor).await?, export)))
        }))
    }
}

impl Export {
    async fn message_after(&mut self, cursor: Cursor) -> Result<pb::ExportGamesResponse, ApiError> {
        let worker = self.workers.hire(self.holder).await?;
        // The outbox holds the commits of about the last quarter of a second.
        let pace = if self.store.log.outbox.oldest().await?.is_some() { BESIDE_PLAY } else { ALONE };
        let started = Instant::now();
        let (results, archive) = (&self.store.results, &self.store.archive);
        // The database may have been restored from before the cursor.
        let after = results.resume_point(cursor.sent).await?.number;
        let began = if after < cursor.sent.number { cursor.began.min(after) } else { cursor.began };
        let head = results.head().await?;
        let database = results.began_at().await?.map_or(0, |at| at.0);
        if after > 0 && ![0, database].contains(&cursor.database) {
            return Err(cursor::misplaced("was made on another database"));
        }
        let through = head.number.min(after + WINDOW);
        let mut found = archive.settled(&self.filter, (after, through), began, pace.games).await?;
        let is_full = cut_to_size(&mut found) || found.len() == pace.games as usize;
        let number = found.last().filter(|_| is_full).map_or(through, |last| last.mark.number);
        let cursor = Cursor { sent: FeedMark { number, at: head.at }, began, database, ..cursor };
        // Their month was detached before this series came to them.
        let missed = archive.unlisted(results.games_between(self.filter.game, after.max(began), number).await?).await?;
        // A correction that came since the head was read has moved a game beyond it, perhaps before it was sent.
        let is_caught_up = number == head.number && !archive.is_any_corrected_after(head.number).await?;
        self.cursor = (!is_caught_up).then_some(cursor);

        let (games, pseudonyms) = (archive.load(found).await?, Arc::clone(&self.pseudonyms));
        let (message, _worker) = worker.run(move || message(games, &missed, (*pseudonyms).as_ref(), cursor)).await?;
        if !is_caught_up {
            tokio::time::sleep((started.elapsed() * pace.rest).min(LONGEST_REST)).await;
        }
        Ok(message)
    }
}

/// Returns whether it left any game out.
fn cut_to_size(games: &mut Vec<Listed>) -> bool {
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
    let start_cursor = Cursor { sent: FeedMark::default(), ..cursor }.to_string();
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
