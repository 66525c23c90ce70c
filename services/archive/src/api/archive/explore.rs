//! What finished games played from a position. It is answered from the index alone.

use qipan_games::Preference;
use qipan_positions::{Exploration, GameFilter, Position, Samples};
use qipan_server::LimitKey;
use qipan_wire::{ApiError, pb};
use tokio::task::spawn_blocking;

use super::ArchiveApi;
use crate::positions::lookup::Lookup;
use crate::store::Among;

/// The most games that may pass the conditions that only the database knows, such as a player.
const MAX_CHECKED: usize = 2_000_000;
/// A position with no more games than this has only those checked.
const FEW_GAMES: usize = 2000;

impl ArchiveApi {
    pub(super) async fn explore(
        self,
        limit_key: LimitKey,
        preference: Preference,
        request: pb::ExplorePositionRequest,
    ) -> Result<pb::ExplorePositionResponse, ApiError> {
        let max_actions = Exploration::max_actions(request.max_actions)?;
        let (filter, position) = if request.game_id.is_empty() {
            if request.ply.is_some() || !request.side_line.is_empty() {
                return Err(ApiError::field("game_id", "is needed for a ply or a side line"));
            }
            GameFilter::parse_to_explore(request.filter.unwrap_or_default())?
        } else {
            self.reviewed_position(limit_key, request).await?
        };
        let worker = self.query_workers.acquire(limit_key).await?;
        let answer = worker.query(async move {
            self.require_backfill_for(&filter).await?;
            let lookup = self.index.look_up(Some(&position), false).await?;
            let (covered, among) = (lookup.covered, self.checked_games(&filter, &lookup).await?);
            let explore = spawn_blocking(move || lookup.explore(&filter, among.as_deref()));
            let exploration = explore.await.map_err(ApiError::internal)?;

            let (games, Samples { all, best }) = (&self.read_store.games, exploration.samples(max_actions));
            let samples = games.numbered(all).await?;
            let (mut named, others): (Vec<_>, _) =
                samples.into_iter().partition(|it| best.contains(&it.position.number));
            games.add_names(&mut named).await?;
            let summaries = named.into_iter().chain(others).map(|game| (game.position.number, game.summary)).collect();
            let answer = exploration.answer(&position, preference.choose(position.game), max_actions, &summaries);
            let pending = (self.read_store.results.head().await?.number - covered).max(0) as u64;
            Ok(pb::ExplorePositionResponse { pending, ..answer })
        });
        Ok(answer.await?.0)
    }

    async fn reviewed_position(
        &self,
        limit_key: LimitKey,
        request: pb::ExplorePositionRequest,
    ) -> Result<(GameFilter, Position), ApiError> {
        let pb::ExplorePositionRequest { filter, game_id, ply, side_line, .. } = request;
        let mut filter = filter.unwrap_or_default();
        let asked = filter.position.take().unwrap_or_default();
        if !asked.text.is_empty() || !asked.actions.is_empty() || filter.pattern.is_some() {
            return Err(ApiError::field("game_id", "cannot go with a position's text or actions, or a pattern"));
        }
        let find = move |review: qipan_review::Review| {
            let (state, charter) = (review.state_after(ply.map(|ply| ply as usize), &side_line)?, review.charter());
            Position::new(charter.terms.game, state, charter.players.len(), asked.seen_by)
        };
        let position = self.reviews.with_review(limit_key, &game_id, Preference::default(), find).await?;
        if filter.game.trim().is_empty() {
            position.game.id.clone_into(&mut filter.game);
        }
        Ok((GameFilter::parse(Some(filter))?, position))
    }

    /// The games that pass the whole filter, if the index cannot tell which those are.
    async fn checked_games(&self, filter: &GameFilter, lookup: &Lookup) -> Result<Option<Vec<i64>>, ApiError> {
        if !filter.needs_summary() {
            return Ok(None);
        }
        let few = (lookup.most_games() <= FEW_GAMES).then(|| lookup.games(filter));
        let among = few.as_deref().map_or(Among::ALL, |numbers| Among { numbers, after: lookup.covered });
        let numbers = self.read_store.games.numbers(filter, among, (0, lookup.covered), MAX_CHECKED + 1).await?;
        if numbers.len() > MAX_CHECKED {
            let cause = format_args!("lets more than {MAX_CHECKED} games through: narrow it by date or rating");
            return Err(ApiError::field("filter", cause));
        }
        Ok(Some(numbers))
    }
}
