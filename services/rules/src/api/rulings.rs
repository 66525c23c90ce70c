//! RulingService: operators void or adjudicate games.

use std::sync::Arc;

use qipan_auth::{Caller, Role};
use qipan_platform::Platform;
use qipan_server::Reply;
use qipan_table::{Grounds, RulingRequest};
use qipan_wire::pb::ruling_service_server::RulingService;
use qipan_wire::{ApiError, field, pb};
use tonic::{Request, Response};

use crate::referee::Referee;

pub(crate) struct RulingApi {
    pub(crate) platform: Platform,
    pub(crate) referee: Arc<Referee>,
}

impl RulingApi {
    async fn rule(
        &self,
        caller: Caller,
        game_id: &str,
        reason: &str,
        request_id: &str,
        ranks: Option<Vec<u32>>,
    ) -> Result<u32, ApiError> {
        let operator = caller.require(Role::Operator)?.player;
        let (game, request) = (field::id("game_id", game_id)?, field::request_id(request_id)?);
        let grounds = Grounds::parse(reason).map_err(|cause| ApiError::field("reason", cause))?;
        let seq = self.referee.correct(game, &RulingRequest { operator, request, grounds, ranks }).await?;
        tracing::info!(%game, %operator, %seq, "an operator ruled on a game");
        Ok(seq.0)
    }
}

#[tonic::async_trait]
impl RulingService for RulingApi {
    async fn void_game(&self, request: Request<pb::VoidGameRequest>) -> Reply<pb::VoidGameResponse> {
        let (caller, request) = (self.platform.caller(&request)?, request.into_inner());
        let seq = self.rule(caller, &request.game_id, &request.reason, &request.request_id, None).await?;
        Ok(Response::new(pb::VoidGameResponse { seq }))
    }

    async fn adjudicate_game(&self, request: Request<pb::AdjudicateGameRequest>) -> Reply<pb::AdjudicateGameResponse> {
        let (caller, request) = (self.platform.caller(&request)?, request.into_inner());
        let ranks = Some(request.ranks);
        let seq = self.rule(caller, &request.game_id, &request.reason, &request.request_id, ranks).await?;
        Ok(Response::new(pb::AdjudicateGameResponse { seq }))
    }
}
