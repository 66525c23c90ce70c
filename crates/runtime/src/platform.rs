//! What a service is handed when it starts.

use std::time::Duration;

use futures::{Stream, StreamExt};
use qipan_bus::{Bus, Subscription, Topic};
use qipan_store::{Store, StoreError, Vital};
use qipan_wire::ApiError;

use crate::streams::Streams;
use crate::{Caller, Clock, HEARTBEAT, Health, Lifecycle, Reply, ReplyStream, Tokens};

const CHECK: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Platform {
    pub store: Store,
    pub bus: Bus,
    pub clock: Clock,
    pub tokens: Tokens,
    pub health: Health,
    pub lifecycle: Lifecycle,
    streams: Streams,
}

impl Platform {
    /// Waits, unready and saying why, until the database and the bus answer; then keeps checking them.
    pub async fn connect(store: Store, bus: Bus, tokens: Tokens, health: Health, lifecycle: Lifecycle) -> Self {
        let platform = Self { store, bus, clock: Clock::new(), tokens, health, lifecycle, streams: Streams::default() };
        until_ok(&platform.health, "database", || async {
            platform.store.check_schema().await?;
            platform.clock.sync(&platform.store).await
        })
        .await;
        let this = platform.clone();
        platform.lifecycle.spawn("health", async move {
            loop {
                tokio::time::sleep(CHECK).await;
                let (database, bus) = tokio::join!(this.clock.sync(&this.store), this.bus.ping());
                this.health.report("database", &database);
                this.health.report("bus", &bus);
            }
        });
        platform
    }

    /// Waits for the bus if it must.
    pub async fn subscribe<M>(&self, topic: Topic<M>) -> Subscription<M> {
        until_ok(&self.health, "bus", || self.bus.subscribe(topic)).await
    }

    /// Who made a call.
    pub fn caller<T>(&self, request: &tonic::Request<T>) -> Result<Caller, ApiError> {
        self.tokens.caller(request.metadata(), self.clock.now())
    }

    /// Answers a call with a stream, which counts against the caller's limit, ends at its first error, and tells the
    /// client to resume elsewhere when this process drains.
    pub fn stream<T: Send + 'static>(
        &self,
        caller: Caller,
        items: impl Stream<Item = Result<T, ApiError>> + Send + 'static,
    ) -> Reply<ReplyStream<T>> {
        let mut open =
            Some((items.boxed().take_until(Box::pin(self.lifecycle.draining())), self.streams.admit(caller.player)?));
        let items = futures::stream::poll_fn(move |context| {
            let Some((items, _)) = &mut open else { return None.into() };
            let item = std::task::ready!(items.poll_next_unpin(context));
            let item = item.or_else(|| items.take_result().map(|()| Err(ApiError::draining())));
            if !matches!(item, Some(Ok(_))) {
                open = None;
            }
            item.map(|item| item.map_err(Into::into)).into()
        });
        Ok(tonic::Response::new(items.boxed()))
    }

    /// Records heartbeats for as long as this process serves and can reach the bus and the database.
    pub fn beat_as(&self, service: Vital) {
        let this = self.clone();
        self.lifecycle.every("heartbeat", HEARTBEAT, move || {
            let this = this.clone();
            async move {
                // The health check reports a bus that is down.
                if !this.lifecycle.is_draining() && this.bus.ping().await.is_ok() {
                    this.store.heartbeats().beat(service, this.clock.now()).await?;
                }
                Ok::<_, StoreError>(())
            }
        });
    }
}

async fn until_ok<T, E: std::fmt::Display, F: Future<Output = Result<T, E>>>(
    health: &Health,
    part: &'static str,
    mut attempt: impl FnMut() -> F,
) -> T {
    loop {
        let result = attempt().await;
        health.report(part, &result);
        if let Ok(value) = result {
            return value;
        }
        tokio::time::sleep(RETRY).await;
    }
}
