//! Keeps one game's fault to that game.

use std::panic::{AssertUnwindSafe, catch_unwind};

use futures::FutureExt;
use qipan_server::metrics;
use qipan_table::{CorruptLog, GameId};
use qipan_wire::{ApiError, Reason};

const PANICKED: CorruptLog = CorruptLog("the rules panicked");

/// For work on another thread, whose panic [`isolate_faults`] would not see.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T, ApiError>) -> Result<T, ApiError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(PANICKED.into()))
}

/// Runs work on one game, and turns a panic into a `CorruptLog` error. Every such error is logged and counted.
/// It is no `async fn`, since that would make room for `work` twice in every caller's future.
pub fn isolate_faults<T, E: Into<ApiError>>(
    game: GameId,
    work: impl Future<Output = Result<T, E>>,
) -> impl Future<Output = Result<T, ApiError>> {
    AssertUnwindSafe(work).catch_unwind().map(move |result| {
        result.map_or_else(|_| Err(PANICKED.into()), |result| result.map_err(Into::into)).inspect_err(|error| {
            if error.reason == Reason::CorruptLog {
                tracing::error!(%game, "this game has failed");
                metrics().game_failed();
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_becomes_that_games_error() {
        let rules = |is_sound: bool| async move {
            assert!(is_sound);
            Ok::<_, ApiError>(7)
        };
        let game = GameId(uuid::Uuid::nil());
        assert_eq!(isolate_faults(game, rules(false)).await.unwrap_err().reason, Reason::CorruptLog);
        assert_eq!(isolate_faults(game, rules(true)).await, Ok(7));
    }
}
