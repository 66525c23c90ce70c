//! Messages between services, over NATS or within one process.
//!
//! A message may be lost, repeated or late. So whatever must happen is also recorded in the database, which the
//! receiver polls: a message only makes it happen sooner.

mod local;
mod nats;
mod ping;
mod sequence;
pub mod topics;

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
pub use nats::NatsConfig;
use prost::Message;
use sequence::GapDetector;
pub use topics::{Recipients, Route, Topic};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BusError(String);

impl BusError {
    pub fn new(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Resolves once the bus has stored a message, or at once on a topic that is not stored.
pub type Ack = BoxFuture<'static, Result<(), BusError>>;

#[derive(Debug, PartialEq, Eq)]
pub enum Delivery<M> {
    Message(M),
    /// Messages may have been missed: read the database instead.
    Gap,
}

impl<M> Delivery<M> {
    /// Gives a message to `reader`. Returns `false` after a gap or if `reader` fails: something may have been missed.
    pub fn read<E: std::fmt::Display>(self, reader: impl FnOnce(M) -> Result<(), E>) -> bool {
        let Self::Message(message) = self else { return false };
        reader(message).inspect_err(|error| tracing::warn!(%error, "a message cannot be read")).is_ok()
    }
}

/// What one subscriber receives, still encoded.
pub type Deliveries = BoxStream<'static, Delivery<Bytes>>;

/// Carries encoded messages: NATS, channels within one process, or a simulation. Each method must keep the promise of
/// the method of [`Bus`] that has its name.
#[async_trait]
pub trait Backend: Send + Sync {
    async fn publish(&self, route: Route, payload: Bytes) -> Result<Ack, BusError>;

    async fn subscribe(&self, route: Route) -> Result<Deliveries, BusError>;

    async fn ping(&self) -> Result<(), BusError>;
}

#[derive(Clone)]
pub struct Bus(Arc<dyn Backend>);

impl Bus {
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self(Arc::new(backend))
    }

    pub fn in_process() -> Self {
        Self::new(local::Local::default())
    }

    /// Returns without waiting for the server, and reconnects for ever.
    pub async fn nats(config: NatsConfig) -> Result<Self, BusError> {
        Ok(Self(nats::Nats::connect(config).await?))
    }

    /// Messages from one caller arrive in order, whether or not it waits for each [`Ack`].
    pub async fn publish<M: Message>(&self, topic: Topic<M>, message: &M) -> Result<Ack, BusError> {
        self.0.publish(topic.route, message.encode_to_vec().into()).await
    }

    /// Publishes on a best-effort basis: a failure is only logged. For changes that the receiver also polls for.
    pub async fn notify<M: Message>(&self, topic: Topic<M>, message: &M) {
        if let Err(error) = self.publish(topic, message).await {
            tracing::debug!(%error, topic = topic.route.name, "a notification was not sent");
        }
    }

    /// Whatever is published after this returns is delivered, or else a [`Delivery::Gap`] is.
    pub async fn subscribe<M>(&self, topic: Topic<M>) -> Result<Subscription<M>, BusError> {
        let deliveries = self.0.subscribe(topic.route).await?;
        Ok(Subscription { topic, deliveries, gap_detector: GapDetector::default(), is_gap_pending: false })
    }

    /// Succeeds if a message can go to the server and back.
    pub async fn ping(&self) -> Result<(), BusError> {
        self.0.ping().await
    }
}

fn acknowledged() -> Ack {
    futures::future::ok(()).boxed()
}

pub struct Subscription<M> {
    topic: Topic<M>,
    deliveries: Deliveries,
    gap_detector: GapDetector,
    /// The last message skipped a sequence number, so the next delivery is a gap.
    is_gap_pending: bool,
}

impl<M: Message + Default> Subscription<M> {
    /// Cancel-safe. Waits for ever once the bus is gone.
    pub async fn next(&mut self) -> Delivery<M> {
        if std::mem::take(&mut self.is_gap_pending) {
            return Delivery::Gap;
        }
        match self.deliveries.next().await {
            Some(Delivery::Message(payload)) => self.decode(payload),
            Some(Delivery::Gap) => Delivery::Gap,
            None => std::future::pending().await,
        }
    }

    fn decode(&mut self, payload: Bytes) -> Delivery<M> {
        match M::decode(payload) {
            Ok(message) => {
                self.is_gap_pending =
                    (self.topic.sequence_number)(&message).is_some_and(|next| self.gap_detector.follows_gap(next));
                Delivery::Message(message)
            }
            Err(error) => {
                tracing::warn!(%error, topic = self.topic.route.name, "a message cannot be decoded");
                Delivery::Gap
            }
        }
    }
}
