//! Fills in the dates, ratings and bots of imports that an older release stored without them.

use std::time::Duration;

use qipan_export::{complete, entries};
use qipan_log::StoreError;
use qipan_platform::Platform;
use qipan_records::{Cause, Fault};
use qipan_table::Table;
use qipan_wire::{ApiError, pb};

use crate::store::ArchiveStore;

/// A replica of an older release may add such imports for as long as it runs.
const PERIOD: Duration = Duration::from_secs(5);
const BATCH: u32 = 50;

pub(crate) fn start(platform: &Platform, store: ArchiveStore) {
    platform.lifecycle.every("import backfill", PERIOD, move || backfill_all(store.clone()));
}

pub(crate) async fn backfill_all(store: ArchiveStore) -> Result<(), ApiError> {
    loop {
        let mut games = Vec::new();
        for id in store.imports.awaiting_backfill(BATCH).await? {
            let found = match store.games.game(id).await {
                Ok(Some(game)) => tokio::task::spawn_blocking(|| completed(game)).await.map_err(ApiError::internal)?,
                // Its month has been detached.
                Ok(None) => Ok(pb::GameSummary::default()),
                Err(StoreError::Unreadable(cause)) => Err(Cause::invalid_log(cause).into()),
                Err(error) => return Err(error.into()),
            };
            // One damaged log must not hold up every export.
            let found = found.inspect_err(|fault| tracing::warn!(game = %id, %fault, "an import cannot be indexed"));
            games.push((id, found.unwrap_or_default()));
        }
        if games.is_empty() {
            return Ok(());
        }
        store.imports.backfill(&games).await?;
    }
}

fn completed(game: pb::ArchivedGame) -> Result<pb::GameSummary, Fault> {
    let table = Table::replay(&entries(&game)?).map_err(|fault| Cause::invalid_log(fault.0))?;
    let mut summary = game.summary.unwrap_or_default();
    complete(&mut summary, game.notes.as_ref(), &table);
    Ok(summary)
}
