//! Messages between services, over NATS or within one process.
//!
//! A message may be lost, repeated or late. So whatever must happen is also recorded in the database, which the
//! receiver polls: a message only makes it happen sooner.

mod local;
mod nats;
mod sequence;
pub mod topics;

use std::sync::Arc;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
pub use nats::NatsConfig;
use prost::Message;
use sequence::GapDetector;
pub use topics::Topic;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BusError(String);

impl BusError {
    fn new(cause: impl std::fmt::Display) -> Self {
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

#[derive(Clone)]
pub struct Bus(Backend);

#[derive(Clone)]
enum Backend {
    Local(Arc<local::Local>),
    Nats(Arc<nats::Nats>),
}

impl Bus {
    pub fn in_process() -> Self {
        Self(Backend::Local(Arc::default()))
    }

    /// Returns without waiting for the server, and reconnects for ever.
    pub async fn nats(config: NatsConfig) -> Result<Self, BusError> {
        Ok(Self(Backend::Nats(nats::Nats::connect(config).await?)))
    }

    /// Messages from one caller arrive in order, whether or not it waits for each [`Ack`].
    pub async fn publish<M: Message>(&self, topic: Topic<M>, message: &M) -> Result<Ack, BusError> {
        let payload = Bytes::from(message.encode_to_vec());
        match &self.0 {
            Backend::Local(local) => {
                local.publish(topic.route, payload);
                Ok(acknowledged())
            }
            Backend::Nats(nats) => nats.publish(topic.route, payload).await,
        }
    }

    /// Publishes on a best-effort basis: a failure is only logged. For changes that the receiver also polls for.
    pub async fn notify<M: Message>(&self, topic: Topic<M>, message: &M) {
        if let Err(error) = self.publish(topic, message).await {
            tracing::debug!(%error, topic = topic.route.name, "a notification was not sent");
        }
    }

    /// Whatever is published after this returns is delivered, or else a [`Delivery::Gap`] is.
    pub async fn subscribe<M>(&self, topic: Topic<M>) -> Result<Subscription<M>, BusError> {
        let deliveries = match &self.0 {
            Backend::Local(local) => local.subscribe(topic.route),
            Backend::Nats(nats) => nats.subscribe(topic.route).await?,
        };
        Ok(Subscription { topic, deliveries, gap_detector: GapDetector::default(), is_gap_pending: false })
    }

    /// Succeeds if a message can go to the server and back.
    pub async fn ping(&self) -> Result<(), BusError> {
        match &self.0 {
            Backend::Local(_) => Ok(()),
            Backend::Nats(nats) => nats.ping().await,
        }
    }
}

fn acknowledged() -> Ack {
    futures::future::ok(()).boxed()
}

type Deliveries = BoxStream<'static, Delivery<Bytes>>;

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
