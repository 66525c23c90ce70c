//! Checks NATS by sending this process a message, which no other subscriber can affect. async-nats's `flush` does not
//! wait for the server.

use std::sync::atomic::{AtomicU64, Ordering};

use async_nats::{Client, Subject};
use futures::StreamExt;
use tokio::sync::watch;
use tokio::task::AbortHandle;

use crate::BusError;

pub(crate) struct Pinger {
    client: Client,
    subject: Subject,
    sent: AtomicU64,
    /// The number of the latest ping that has come back.
    received: watch::Receiver<u64>,
    listener: AbortHandle,
}

impl Pinger {
    pub(crate) async fn start(client: Client, prefix: &str) -> Result<Self, BusError> {
        let subject = Subject::from(client.new_inbox().replacen("_INBOX", &format!("{prefix}.ping"), 1));
        let mut echoes = client.subscribe(subject.clone()).await.map_err(BusError::new)?;
        let (latest, received) = watch::channel(0);
        let listener = tokio::spawn(async move {
            while let Some(echo) = echoes.next().await {
                let number = echo.payload[..].try_into().map_or(0, u64::from_be_bytes);
                latest.send_modify(|latest| *latest = number.max(*latest));
            }
        });
        Ok(Self { client, subject, sent: 0.into(), received, listener: listener.abort_handle() })
    }

    /// Returns once the server has handled all that was sent to it before.
    pub(crate) async fn ping(&self) -> Result<(), BusError> {
        let number = self.sent.fetch_add(1, Ordering::Relaxed) + 1;
        self.client.publish(self.subject.clone(), number.to_be_bytes().to_vec().into()).await.map_err(BusError::new)?;
        self.received.clone().wait_for(|latest| *latest >= number).await.map(drop).map_err(BusError::new)
    }
}

impl Drop for Pinger {
    fn drop(&mut self) {
        self.listener.abort();
    }
}
