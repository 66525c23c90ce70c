//! PlayService: turns requests into commands for the referee.

use std::sync::Arc;

use qipan_auth::Caller;
use qipan_platform::Platform;
use qipan_server::Reply;
use qipan_table::{Command, Intent, Seq};
use qipan_wire::pb::play_service_server::PlayService;
use qipan_wire::table::{decode_answer, decode_offer_kind};
use qipan_wire::{ApiError, field, pb};
use tonic::{Request, Response};

use crate::referee::Referee;

pub(crate) struct PlayApi {
    pub(crate) platform: Platform,
    pub(crate) referee: Arc<Referee>,
}

impl PlayApi {
    fn authenticate<T>(&self, request: Request<T>) -> Result<(Caller, T), ApiError> {
        Ok((self.platform.caller(&request)?, request.into_inner()))
    }

    async fn submit(
        &self,
        caller: Caller,
        game_id: &str,
        request_id: &str,
        seat: Option<u32>,
        intent: Intent,
    ) -> Result<u32, ApiError> {
        let game = field::id("game_id", game_id)?;
        let (seat, request) = (seat.map(field::seat).transpose()?, field::request_id(request_id)?);
        Ok(self.referee.command(game, &Command { player: caller.player, seat, request, intent }).await?.0)
    }
}

#[tonic::async_trait]
impl PlayService for PlayApi {
    async fn submit_action(&self, request: Request<pb::SubmitActionRequest>) -> Reply<pb::SubmitActionResponse> {
        let (caller, request) = self.authenticate(request)?;
        let lag = self.platform.tokens.lag(caller.player, &request.lag_ticket, self.platform.clock.now())?;
        let intent = Intent::Act { action: request.action, turn: Seq(request.turn), lag };
        let seq = self.submit(caller, &request.game_id, &request.request_id, request.seat, intent).await?;
        Ok(Response::new(pb::SubmitActionResponse { seq }))
    }

    async fn resign(&self, request: Request<pb::ResignRequest>) -> Reply<pb::ResignResponse> {
        let (caller, request) = self.authenticate(request)?;
        let seq = self.submit(caller, &request.game_id, &request.request_id, request.seat, Intent::Resign).await?;
        Ok(Response::new(pb::ResignResponse { seq }))
    }

    async fn abort(&self, request: Request<pb::AbortRequest>) -> Reply<pb::AbortResponse> {
        let (caller, request) = self.authenticate(request)?;
        let seq = self.submit(caller, &request.game_id, &request.request_id, None, Intent::Abort).await?;
        Ok(Response::new(pb::AbortResponse { seq }))
    }

    async fn make_offer(&self, request: Request<pb::MakeOfferRequest>) -> Reply<pb::MakeOfferResponse> {
        let (caller, request) = self.authenticate(request)?;
        let kind = decode_offer_kind(request.kind).ok_or_else(|| ApiError::field("kind", "must be an OfferKind"))?;
        let seq = self.submit(caller, &request.game_id, &request.request_id, request.seat, Intent::Offer(kind)).await?;
        Ok(Response::new(pb::MakeOfferResponse { seq }))
    }

    async fn answer_offer(&self, request: Request<pb::AnswerOfferRequest>) -> Reply<pb::AnswerOfferResponse> {
        let (caller, request) = self.authenticate(request)?;
        let answer = decode_answer(request.answer).ok_or_else(|| ApiError::field("answer", "must be an Answer"))?;
        let intent = Intent::Answer { offer: Seq(request.offer_id), answer };
        let seq = self.submit(caller, &request.game_id, &request.request_id, None, intent).await?;
        Ok(Response::new(pb::AnswerOfferResponse { seq }))
    }
}
