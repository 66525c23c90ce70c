//! Finished games at any ply, through any eyes.

use std::sync::Arc;

use futures::StreamExt;
use qipan_review::{Eyes, Review, ReviewError};
use qipan_runtime::{Platform, Reply, ReplyStream};
use qipan_table::Seq;
use qipan_wire::pb::review_service_server::{ReviewService, ReviewServiceServer};
use qipan_wire::{ApiError, field, pb};
use tokio::sync::Semaphore;
use tonic::{Request, Response};

/// The longest game takes a while to fold, so only this many are read and folded at once.
const FOLDS_AT_ONCE: usize = 4;

pub(crate) fn service(platform: Platform) -> ReviewServiceServer<Reviews> {
    ReviewServiceServer::new(Reviews { platform, folds: Arc::new(Semaphore::new(FOLDS_AT_ONCE)) })
}

pub(crate) struct Reviews {
    platform: Platform,
    folds: Arc<Semaphore>,
}

impl Reviews {
    /// Folds a finished game and asks it one thing, off the async threads.
    async fn ask<T: Send + 'static>(
        &self,
        game_id: &str,
        question: impl FnOnce(Review) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let (game, store) = (field::id("game_id", game_id)?, &self.platform.store);
        let Some(listing) = store.games().get(&[game]).await?.pop() else {
            return Err(store.games().absence(game).await);
        };
        if !listing.summary.is_over() {
            return Err(ReviewError::Live.into());
        }
        let permit = Arc::clone(&self.folds).acquire_owned().await.map_err(ApiError::internal)?;
        let entries = store.logs().entries(game, Seq::NONE).await?;
        let answer = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            question(Review::new(game, &entries)?)
        });
        answer.await.map_err(ApiError::internal)?
    }
}

#[tonic::async_trait]
impl ReviewService for Reviews {
    type StreamPositionsStream = ReplyStream<pb::StreamPositionsResponse>;

    async fn get_review(&self, request: Request<pb::GetReviewRequest>) -> Reply<pb::GetReviewResponse> {
        self.platform.caller(&request)?;
        let pb::GetReviewRequest { game_id, viewpoint } = request.into_inner();
        let eyes = Eyes::decode(viewpoint)?;
        Ok(Response::new(self.ask(&game_id, move |review| review.summary(eyes)).await?))
    }

    async fn get_position(&self, request: Request<pb::GetPositionRequest>) -> Reply<pb::GetPositionResponse> {
        self.platform.caller(&request)?;
        let pb::GetPositionRequest { game_id, viewpoint, ply, side_line } = request.into_inner();
        let (eyes, ply) = (Eyes::decode(viewpoint)?, ply.map(|ply| ply as usize));
        let position = self.ask(&game_id, move |review| review.position(eyes, ply, &side_line)).await?;
        Ok(Response::new(pb::GetPositionResponse { view: Some(position.view) }))
    }

    async fn stream_positions(
        &self,
        request: Request<pb::StreamPositionsRequest>,
    ) -> Reply<Self::StreamPositionsStream> {
        let caller = self.platform.caller(&request)?;
        let pb::StreamPositionsRequest { game_id, viewpoint, first_ply } = request.into_inner();
        let eyes = Eyes::decode(viewpoint)?;
        // A bad seat or ply is refused before the stream begins.
        let review = self.ask(&game_id, move |review| review.frame(eyes, first_ply as usize).map(|_| review)).await?;
        let plies = futures::stream::iter(first_ply..=review.plies() as u32);
        let frame = move |ply| Ok(pb::StreamPositionsResponse { ply, view: Some(review.frame(eyes, ply as usize)?) });
        self.platform.stream(caller, plies.map(frame))
    }
}
