//! Records the gateways' heartbeats for them.

use qipan_log::Component;
use qipan_platform::Platform;
use qipan_server::{HeartbeatRate, Reply};
use qipan_wire::internal::heartbeat_service_server::HeartbeatService;
use qipan_wire::internal::{RecordGatewayRequest, RecordGatewayResponse};
use qipan_wire::{ApiError, Reason};
use tonic::{Request, Response};

pub(crate) struct HeartbeatApi {
    pub(crate) platform: Platform,
    pub(crate) heartbeat_rate: HeartbeatRate,
}

#[tonic::async_trait]
impl HeartbeatService for HeartbeatApi {
    async fn record_gateway(&self, request: Request<RecordGatewayRequest>) -> Reply<RecordGatewayResponse> {
        if !self.platform.tokens.is_gateway_proof(&request.get_ref().proof) {
            return Err(
                ApiError::new(Reason::TokenInvalid, "the gateway and rules have different token secrets").into()
            );
        }
        self.platform.log.heartbeats.record(Component::Gateway, self.platform.clock.now()).await?;
        Ok(Response::new(RecordGatewayResponse { deadline_near: self.heartbeat_rate.is_fast() }))
    }
}
