//! The bus within one process.

use std::collections::{HashMap, VecDeque};

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::broadcast::{self, Sender};

use crate::topics::{Recipients, Route};
use crate::{Ack, Backend, BusError, Deliveries, Delivery, acknowledged};

/// A subscriber further behind than this misses messages, and is told so.
const BACKLOG: usize = 4096;

#[derive(Default)]
pub(crate) struct Local {
    subscribers: Mutex<HashMap<&'static str, VecDeque<Sender<Bytes>>>>,
}

#[async_trait]
impl Backend for Local {
    async fn publish(&self, route: Route, payload: Bytes) -> Result<Ack, BusError> {
        let mut topics = self.subscribers.lock();
        let subscribers = topics.entry(route.name).or_default();
        match route.recipients {
            Recipients::All => subscribers.retain(|subscriber| subscriber.send(payload.clone()).is_ok()),
            Recipients::One => {
                while let Some(subscriber) = subscribers.pop_front() {
                    if subscriber.send(payload.clone()).is_ok() {
                        subscribers.push_back(subscriber);
                        break;
                    }
                }
            }
        }
        Ok(acknowledged())
    }

    async fn subscribe(&self, route: Route) -> Result<Deliveries, BusError> {
        let (sender, receiver) = broadcast::channel(BACKLOG);
        self.subscribers.lock().entry(route.name).or_default().push_back(sender);
        let deliveries = futures::stream::unfold(receiver, |mut receiver| async move {
            match receiver.recv().await {
                Ok(payload) => Some((Delivery::Message(payload), receiver)),
                Err(RecvError::Lagged(_)) => Some((Delivery::Gap, receiver)),
                Err(RecvError::Closed) => None,
            }
        });
        Ok(deliveries.fuse().boxed())
    }

    async fn ping(&self) -> Result<(), BusError> {
        Ok(())
    }
}
