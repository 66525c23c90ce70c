//! Records the gateways' heartbeats for them.

use qipan_log::Component;
use qipan_platform::Platform;
use qipan_server::{Pace, Reply};
use qipan_wire::internal::heartbeat_service_server::HeartbeatService;
use qipan_wire::internal::{RecordGatewayRequest, RecordGatewayResponse};
use qipan_wire::{ApiError, Reason};
use tonic::{Request, Response};

pub(crate) struct Heartbeat {
    pub(crate) platform: Platform,
    pub(crate) pace: Pace,
}

#[tonic::async_trait]
impl HeartbeatService for Heartbeat {
    async fn record_gateway(&self, request: Request<RecordGatewayRequest>) -> Reply<RecordGatewayResponse> {
        if !self.platform.tokens.is_gateway_proof(&request.get_ref().proof) {
            return Err(
                ApiError::new(Reason::TokenInvalid, "the gateway and rules have different token secrets").into()
            );
        }
        self.platform.log.heartbeats.beat(Component::Gateway, self.platform.clock.now()).await?;
        Ok(Response::new(RecordGatewayResponse { deadline_near: self.pace.is_quick() }))
    }
}
