//! Results, ratings and coins, and operators' rulings.

use std::collections::VecDeque;

use tonic::Streaming;

use crate::pb::coin_service_client::CoinServiceClient;
use crate::pb::rating_service_client::RatingServiceClient;
use crate::pb::result_service_client::ResultServiceClient;
use crate::pb::ruling_service_client::RulingServiceClient;
use crate::retry::Backoff;
use crate::{Client, Error, Transport, pb};

impl Client {
    pub fn coin_stub(&self) -> CoinServiceClient<Transport> {
        CoinServiceClient::new(self.transport())
    }

    pub fn rating_stub(&self) -> RatingServiceClient<Transport> {
        RatingServiceClient::new(self.transport())
    }

    pub fn result_stub(&self) -> ResultServiceClient<Transport> {
        ResultServiceClient::new(self.transport())
    }

    pub fn ruling_stub(&self) -> RulingServiceClient<Transport> {
        RulingServiceClient::new(self.transport())
    }

    /// A finished game's result. Waits until its ending and every ruling so far have been settled.
    pub async fn result(&self, game_id: &str) -> Result<pb::GameResult, Error> {
        let request = || pb::GetResultRequest { game_id: game_id.to_owned() };
        let reply = self.retry(|| async { self.result_stub().get_result(request()).await }).await?;
        reply.result.ok_or(Error::Missing("result"))
    }

    /// Returns once the feed is open, so that `from_now` misses nothing that happens after this call.
    pub async fn watch_results(&self, request: pb::WatchResultsRequest) -> Result<ResultFeed, Error> {
        let cursor = request.cursor.clone();
        let mut feed = ResultFeed { client: self.clone(), request, cursor, stream: None, unread: VecDeque::new() };
        feed.fetch().await?;
        Ok(feed)
    }

    /// An empty `player_id` means the caller.
    pub async fn ratings(&self, player_id: &str) -> Result<Vec<pb::Rating>, Error> {
        let request = || pb::GetRatingsRequest { player_id: player_id.to_owned() };
        Ok(self.retry(|| async { self.rating_stub().get_ratings(request()).await }).await?.ratings)
    }

    pub async fn rating_history(
        &self,
        request: pb::ListRatingHistoryRequest,
    ) -> Result<pb::ListRatingHistoryResponse, Error> {
        self.retry(|| async { self.rating_stub().list_rating_history(request.clone()).await }).await
    }

    pub async fn leaders(&self, request: pb::ListLeadersRequest) -> Result<pb::ListLeadersResponse, Error> {
        self.retry(|| async { self.rating_stub().list_leaders(request.clone()).await }).await
    }

    /// The caller's play coins.
    pub async fn balance(&self) -> Result<i64, Error> {
        Ok(self.retry(|| async { self.coin_stub().get_balance(pb::GetBalanceRequest::default()).await }).await?.balance)
    }

    pub async fn coin_entries(
        &self,
        request: pb::ListCoinEntriesRequest,
    ) -> Result<pb::ListCoinEntriesResponse, Error> {
        self.retry(|| async { self.coin_stub().list_coin_entries(request.clone()).await }).await
    }

    /// Leaves a game without a result, and returns the `seq` of the ruling.
    pub async fn void_game(&self, game_id: &str, reason: &str) -> Result<u32, Error> {
        let (game_id, reason) = (game_id.to_owned(), reason.to_owned());
        let request = pb::VoidGameRequest { game_id, reason, request_id: self.new_request_id() };
        Ok(self.retry(|| async { self.ruling_stub().void_game(request.clone()).await }).await?.seq)
    }

    /// Gives each seat of a game a place, and returns the `seq` of the ruling.
    pub async fn adjudicate_game(&self, game_id: &str, ranks: &[u32], reason: &str) -> Result<u32, Error> {
        let (game_id, ranks, reason) = (game_id.to_owned(), ranks.to_vec(), reason.to_owned());
        let request = pb::AdjudicateGameRequest { game_id, reason, request_id: self.new_request_id(), ranks };
        Ok(self.retry(|| async { self.ruling_stub().adjudicate_game(request.clone()).await }).await?.seq)
    }
}

/// The feed of results, resumed whenever its stream breaks.
pub struct ResultFeed {
    client: Client,
    /// Its cursor is past every result received, including the unread ones.
    request: pb::WatchResultsRequest,
    cursor: String,
    stream: Option<Streaming<pb::WatchResultsResponse>>,
    unread: VecDeque<pb::GameResult>,
}

impl ResultFeed {
    /// Waits for the next result. It is cancel-safe.
    pub async fn next(&mut self) -> Result<pb::GameResult, Error> {
        loop {
            if let Some(result) = self.unread.pop_front() {
                return Ok(result);
            }
            self.fetch().await?;
        }
    }

    /// Where another feed can take over. It misses nothing, and may repeat the results of the latest message.
    pub fn cursor(&self) -> &str {
        if self.unread.is_empty() { &self.request.cursor } else { &self.cursor }
    }

    async fn fetch(&mut self) -> Result<(), Error> {
        let mut backoff = Backoff::default();
        loop {
            match self.receive().await {
                Ok(message) => {
                    self.cursor = std::mem::replace(&mut self.request.cursor, message.cursor);
                    self.unread = message.results.into();
                    return Ok(());
                }
                Err(error) => {
                    self.stream = None;
                    backoff.wait(error, &self.client).await?;
                }
            }
        }
    }

    async fn receive(&mut self) -> Result<pb::WatchResultsResponse, Error> {
        let client = &self.client;
        let stream = match &mut self.stream {
            Some(stream) => stream,
            closed => closed.insert(client.attempt(client.result_stub().watch_results(self.request.clone())).await?),
        };
        client.receive(stream).await?.ok_or(Error::Ended)
    }
}
