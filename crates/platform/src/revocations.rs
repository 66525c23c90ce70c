//! Keeps this process's deny list and token keys up to date with the stored ones.

use std::sync::Arc;

use qipan_auth::{Denylist, Tokens};
use qipan_interfaces::{RevocationCursor, RevocationFeed};
use qipan_log::StoreError;

use crate::streams::Streams;

const ROWS_PER_READ: u32 = 10_000;

#[derive(Clone)]
pub(crate) struct RevocationReader {
    feed: Arc<dyn RevocationFeed>,
    /// Held while reading, so that changes are applied in their order.
    cursor: Arc<tokio::sync::Mutex<RevocationCursor>>,
}

impl RevocationReader {
    pub(crate) fn new(feed: Arc<dyn RevocationFeed>) -> Self {
        Self { feed, cursor: Arc::default() }
    }

    /// Applies new revocations, and has the affected players' open streams check them.
    pub(crate) async fn sync(&self, tokens: &Tokens, denylist: &Denylist, streams: &Streams) -> Result<(), StoreError> {
        let mut cursor = self.cursor.lock().await;
        tokens.accept_only(&self.feed.token_keys().await?);
        loop {
            let changes = self.feed.since(*cursor, ROWS_PER_READ).await?;
            for (revocation, next) in &changes {
                denylist.apply(*revocation);
                streams.notify(revocation.player);
                *cursor = *next;
            }
            if changes.len() < ROWS_PER_READ as usize {
                return Ok(());
            }
        }
    }
}
