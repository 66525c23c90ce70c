//! Whether an operator's token still works. The gateway knows neither the platform's time nor its revocations, so it
//! asks matchmaking. No call waits for the answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use http::header::AUTHORIZATION;
use parking_lot::Mutex;
use qipan_auth::Caller;
use qipan_server::Handler;
use qipan_wire::pb::GetMeRequest;
use qipan_wire::pb::player_service_client::PlayerServiceClient;
use tokio::time::Instant;
use tonic::Code;
use tonic::metadata::MetadataMap;

const RECHECK_INTERVAL: Duration = Duration::from_secs(2);
/// How long an idle check is kept. A token without one is trusted until its next check is answered.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(crate) struct OperatorTokens {
    matchmaking: Handler,
    checks: Arc<Mutex<HashMap<Caller, Check>>>,
}

#[derive(Default)]
struct Check {
    asked_at: Option<Instant>,
    is_refused: bool,
}

impl OperatorTokens {
    pub(crate) fn new(matchmaking: Handler) -> Self {
        Self { matchmaking, checks: Arc::default() }
    }

    /// `headers` hold the caller's token.
    pub(crate) fn is_valid(&self, caller: Caller, headers: &HeaderMap) -> bool {
        let mut checks = self.checks.lock();
        let check = checks.entry(caller).or_default();
        if check.asked_at.is_none_or(|at| at.elapsed() >= RECHECK_INTERVAL) {
            check.asked_at = Some(Instant::now());
            let token = headers.get(AUTHORIZATION).map(|token| (AUTHORIZATION, token.clone()));
            tokio::spawn(self.clone().ask(caller, token.into_iter().collect()));
        }
        !check.is_refused
    }

    async fn ask(self, caller: Caller, headers: HeaderMap) {
        let mut request = tonic::Request::new(GetMeRequest {});
        *request.metadata_mut() = MetadataMap::from_headers(headers);
        let is_refused = match PlayerServiceClient::new(self.matchmaking).get_me(request).await {
            Ok(_) => false,
            Err(status) if matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied) => true,
            Err(status) => return tracing::debug!(cause = status.message(), "an operator's token was not checked"),
        };
        self.checks.lock().entry(caller).and_modify(|check| check.is_refused = is_refused);
    }

    pub(crate) fn evict_idle(&self) {
        self.checks.lock().retain(|_, check| check.asked_at.is_some_and(|at| at.elapsed() < IDLE_TIMEOUT));
    }
}
