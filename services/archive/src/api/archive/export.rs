//! One export stream. It reads the store only as fast as its client reads it, so nothing piles up.

use std::sync::Arc;

use futures::Stream;
use qipan_export::Pseudonyms;
use qipan_interfaces::FeedPosition;
use qipan_positions::GameFilter;
use qipan_server::{LimitKey, Workers};
use qipan_table::GameId;
use qipan_wire::{ApiError, pb};

use super::ArchiveApi;
use crate::cursor::{self, Cursor};
use crate::positions::matches::Matches;
use crate::positions::reader::IndexReader;
use crate::positions::replay;
use crate::store::{Among, ArchiveStore, StoredGame};
use crate::throttle::{Throttle, WINDOW, cut_batch};

const MESSAGE_GAMES: u32 = 200;
/// A message ends with the game that takes it past this.
const MESSAGE_BYTES: usize = 1 << 20;

struct Export {
    store: ArchiveStore,
    workers: Workers,
    limit_key: LimitKey,
    filter: Arc<GameFilter>,
    index: IndexReader,
    /// Found for the first message, if the filter needs them.
    matches: Option<Arc<Matches>>,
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
        let (filter, key) = (Arc::new(GameFilter::parse(request.filter.clone())?), request.pseudonym_key);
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
        let (store, workers, index) = (self.read_store.clone(), self.export_workers.clone(), self.index.clone());
        let export =
            Export { store, workers, limit_key, filter, index, matches: None, pseudonyms, cursor: Some(cursor) };
        Ok(futures::stream::try_unfold(export, |mut export| async move {
            let Some(cursor) = export.cursor else { return Ok(None) };
            Ok(Some((export.message_after(cursor).await?, export)))
        }))
    }
}

impl Export {
    async fn message_after(&mut self, cursor: Cursor) -> Result<pb::ExportGamesResponse, ApiError> {
        let worker = self.workers.acquire(self.limit_key).await?;
        let throttle = Throttle::start(&self.store).await?;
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
        if self.filter.needs_log() && (self.matches.is_none() || after < cursor.sent.number) {
            // A corrected game is sent whatever its new outcome, which the query sees to.
            let any_outcome = GameFilter { outcome: None, rated: None, winning_seat: None, ..(*self.filter).clone() };
            self.matches = Some(Arc::new(Matches::find(&self.index, &Arc::new(any_outcome)).await?));
        }
        let (matches, limit) = (self.matches.clone(), throttle.batch(MESSAGE_GAMES));
        let candidates = matches.as_ref().and_then(|matches| matches.candidates(after, through));
        let among = matches.as_ref().map_or(Among::ALL, |matches| matches.among(candidates.as_deref()));
        let mut found = finished.in_feed_order(&self.filter, among, (after, through), began, limit).await?;
        let number = cut_batch(&mut found, limit, MESSAGE_BYTES).unwrap_or(through);
        let cursor = Cursor { sent: FeedPosition { number, at: head.at }, began, database, ..cursor };
        let missed = self.detached_games(after.max(began), number).await?;
        // A correction moves its game to the end of the feed, so one made since `head` was read may hide an unsent
        // game.
        let is_caught_up = number == head.number && !finished.is_any_corrected_after(head.number).await?;
        self.cursor = (!is_caught_up).then_some(cursor);

        let verdict = move |number| matches.as_ref().map_or(Some(true), |matches| matches.verdict(number));
        found.retain(|game| verdict(game.position.number) != Some(false));
        let games: Vec<_> = finished.load(found).await?.into_iter().map(|game| (verdict(game.number), game)).collect();
        let (filter, pseudonyms) = (Arc::clone(&self.filter), Arc::clone(&self.pseudonyms));
        let (message, _worker) =
            worker.run(move || message(games, &filter, &missed, (*pseudonyms).as_ref(), cursor)).await?;
        if !is_caught_up {
            throttle.pause().await;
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

/// Each game comes with its [`Matches::verdict`].
fn message(
    stored: Vec<(Option<bool>, StoredGame)>,
    filter: &GameFilter,
    missed: &[GameId],
    pseudonyms: Option<&Pseudonyms>,
    cursor: Cursor,
) -> Result<pb::ExportGamesResponse, ApiError> {
    let start_cursor = Cursor { sent: FeedPosition::default(), ..cursor }.to_string();
    let mut message = pb::ExportGamesResponse { cursor: cursor.to_string(), start_cursor, ..Default::default() };
    let shown = |id: &GameId| pseudonyms.map_or(id.to_string(), |pseudonyms| pseudonyms.id(&id.to_string()));
    message.unreadable_game_ids.extend(missed.iter().map(shown));
    for (verdict, game) in stored {
        let id = game.id;
        message.scanned += u32::from(verdict.is_none());
        match replay(game, |game| Ok(verdict.map_or_else(|| filter.passes_log(&game), Ok)?.then_some(game)))? {
            Some(Some(mut game)) => {
                pseudonyms.iter().for_each(|pseudonyms| pseudonyms.apply(&mut game));
                message.games.push(game);
            }
            Some(None) => {}
            None => message.unreadable_game_ids.push(shown(&id)),
        }
    }
    Ok(message)
}
