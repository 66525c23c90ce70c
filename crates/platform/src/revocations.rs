//! Keeps this process's deny list up to date with the stored revocations.

use std::sync::Arc;

use qipan_auth::Denylist;
use qipan_store::{RevocationCursor, Store, StoreError};

use crate::streams::Streams;

const ROWS_PER_READ: u32 = 10_000;

#[derive(Clone, Default)]
pub(crate) struct RevocationReader {
    /// Held while reading, so that changes are applied in their order.
    cursor: Arc<tokio::sync::Mutex<RevocationCursor>>,
}

impl RevocationReader {
    /// Reads what has changed, and has the streams of the players concerned look at it.
    pub(crate) async fn sync(&self, store: &Store, denylist: &Denylist, streams: &Streams) -> Result<(), StoreError> {
        let mut cursor = self.cursor.lock().await;
        loop {
            let changes = store.revocations().since(*cursor, ROWS_PER_READ).await?;
            for (revocation, next) in &changes {
                denylist.apply(*revocation);
                streams.alert(revocation.player);
                *cursor = *next;
            }
            if changes.len() < ROWS_PER_READ as usize {
                return Ok(());
            }
        }
    }
}
