//! Searching and counting by a position, a pattern or speeds. Each call replays a bounded number of games.

use std::sync::Arc;

use qipan_positions::GameFilter;
use qipan_wire::field::{self, Page};
use qipan_wire::{ApiError, pb};

use super::ArchiveApi;
use super::search::Found;
use crate::positions::lookup::within;
use crate::positions::matches::{Matches, SCAN_BYTES, SCAN_GAMES, Scan, scan};
use crate::store::{Among, IndexedGame, SearchPosition};
use crate::throttle::{Throttle, WINDOW, cut_batch};

/// The most games that one call tests against the conditions that only the database knows.
const MAX_CHECKED: usize = 500_000;

impl ArchiveApi {
    pub(super) async fn search_by_position(
        &self,
        filter: Arc<GameFilter>,
        before: Option<SearchPosition>,
        page: Page,
    ) -> Result<Found, ApiError> {
        let (store, matches) = (&self.read_store, Matches::find(&self.index, &filter).await?);
        let (throttle, head) = (Throttle::start(store).await?, store.results.head().await?.number);
        let candidates = matches.candidates(0, matches.covered);
        let may_fail = if candidates.is_some() { matches.left_to_replay(0, head) } else { u64::MAX };
        let limit = page.limit() + may_fail.min(throttle.batch(SCAN_GAMES).into()) as u32;
        let mut games = store.games.search(&filter, matches.among(candidates.as_deref()), before, limit).await?;

        let (verdict, listed) = (|game: &IndexedGame| matches.verdict(game.position.number), games.len());
        let (mut found, mut bytes) = (0, 0);
        let is_needed = |game: &&IndexedGame| {
            let is_needed = found < page.limit() && bytes < SCAN_BYTES;
            found += u32::from(verdict(game) == Some(true));
            bytes += if verdict(game).is_none() { game.bytes } else { 0 };
            is_needed
        };
        games.truncate(games.iter().take_while(is_needed).count());
        let stopped_at =
            games.last().filter(|_| games.len() < listed || listed == limit as usize).map(SearchPosition::of);

        let undecided: Vec<_> = games.iter().filter(|game| verdict(game).is_none()).cloned().collect();
        let Scan { passed, scanned, unreadable } = scan(store, &filter, undecided).await?;
        games.retain(|game| verdict(game).unwrap_or_else(|| passed.contains(&game.position.number)));
        if scanned > 0 {
            throttle.pause().await;
        }
        Ok(Found { games, stopped_at, scanned, unreadable })
    }

    /// Counts the games whose results follow the token's, as far as one call goes.
    pub(super) async fn count_by_position(
        &self,
        filter: Arc<GameFilter>,
        page_token: &str,
    ) -> Result<pb::CountGamesResponse, ApiError> {
        let after = if page_token.is_empty() { Ok(0) } else { page_token.parse::<i64>() };
        let (after, store) = (after.map_err(|_| field::bad_page_token())?, &self.read_store);
        let matches = Matches::find(&self.index, &filter).await?;
        let head = store.results.head().await?.number;
        if !(0..=head).contains(&after) {
            return Err(field::bad_page_token());
        }
        let last_of = |list: &[i64], most: usize| within(list, after + 1..i64::MAX).get(most - 1).copied();
        let mut through = head.min(after.max(matches.covered) + WINDOW);
        through = through.min(last_of(&matches.undecided, Among::MAX_NUMBERS).unwrap_or(through));
        if filter.needs_summary() && matches.candidates(after, through).is_none() {
            through = through.min(after + MAX_CHECKED as i64);
        }

        let mut replayed = Scan::default();
        let undecided = within(&matches.undecided, after + 1..through + 1);
        if !undecided.is_empty() || through > matches.covered {
            let throttle = Throttle::start(store).await?;
            let (among, limit) = (matches.among(Some(undecided)), throttle.batch(SCAN_GAMES));
            let mut games = store.games.in_feed_order(&filter, among, (after, through), through, limit).await?;
            through = cut_batch(&mut games, limit, SCAN_BYTES).unwrap_or(through);
            replayed = scan(store, &filter, games).await?;
            throttle.pause().await;
        }

        let found = within(&matches.found, after + 1..through + 1);
        let indexed = if filter.needs_summary() && !found.is_empty() {
            let among = matches.among(Some(found).filter(|found| found.len() <= Among::MAX_NUMBERS));
            let passed =
                store.games.numbers(&filter, among, (after, through.min(matches.covered)), MAX_CHECKED).await?;
            passed.iter().filter(|number| found.binary_search(number).is_ok()).count()
        } else {
            found.len()
        };
        let more = through < head;
        Ok(pb::CountGamesResponse {
            count: (indexed + replayed.passed.len()) as u64,
            more,
            next_page_token: if more { through.to_string() } else { String::new() },
            scanned: replayed.scanned,
            unreadable: replayed.unreadable,
            remaining: if more { matches.left_to_replay(through, head) } else { 0 },
        })
    }
}
