//! Tells every process which keys' tokens to accept.

use std::time::Duration;

use qipan_auth::SHARED_KEY;
use qipan_server::Reply;
use qipan_wire::internal::key_service_server::KeyService;
use qipan_wire::internal::{ListKeysRequest, ListKeysResponse};
use tokio::time::sleep;
use tonic::{Request, Response};

use crate::Context;

const ANNOUNCE_INTERVAL: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(200);
/// Every process reads the keys once a second.
const SPREAD: Duration = Duration::from_millis(1500);

/// Returns once tokens may be signed, which for a signing key is when the other processes have had time to learn of it.
pub(crate) async fn announce(context: &Context, keys: Vec<String>) {
    loop {
        let announced = context.store.token_keys.announce(&keys, context.clock.now()).await;
        context.health.report("keys", &announced);
        if announced.is_ok() {
            break;
        }
        sleep(RETRY).await;
    }
    let has_signing_key = keys.iter().any(|key| key != SHARED_KEY);
    let this = context.clone();
    context.lifecycle.every("announce keys", ANNOUNCE_INTERVAL, move || {
        let (this, keys) = (this.clone(), keys.clone());
        async move { this.store.token_keys.announce(&keys, this.clock.now()).await }
    });
    context.notify_revocations().await;
    if has_signing_key {
        sleep(SPREAD).await;
    }
}

pub(crate) struct KeyApi(pub(crate) Context);

#[tonic::async_trait]
impl KeyService for KeyApi {
    async fn list_keys(&self, _: Request<ListKeysRequest>) -> Reply<ListKeysResponse> {
        Ok(Response::new(ListKeysResponse { keys: self.0.store.token_keys.accepted().await? }))
    }
}
