//! One player's commands for one game take turns. A request that is sent again while it is being committed then finds
//! its receipt, where a race would cost it a lost commit and a read of the log.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_table::{GameId, PlayerId};
use qipan_wire::{ApiError, Reason};

/// A long line moves slowly, and would hold places at the gateway that other players need.
const LONGEST_LINE: usize = 32;

/// With the player in the key, nobody can hold up another's move.
type Key = (GameId, PlayerId);
type Line = Arc<tokio::sync::Mutex<()>>;

/// Each line with the number of commands that stand in it.
#[derive(Default)]
pub(crate) struct Turns(Mutex<HashMap<Key, (Line, usize)>>);

struct Standing<'a>(&'a Turns, Key);

impl Turns {
    pub(crate) async fn take<T, F>(&self, key: Key, command: impl FnOnce() -> F) -> Result<T, ApiError>
    where
        F: Future<Output = Result<T, ApiError>>,
    {
        let (line, _standing) = self.join(key)?;
        let _turn = line.lock().await;
        command().await
    }

    fn join(&self, key: Key) -> Result<(Line, Standing<'_>), ApiError> {
        let mut lines = self.0.lock();
        let (line, length) = lines.entry(key).or_default();
        if *length == LONGEST_LINE {
            let limit = format_args!("a player may have {LONGEST_LINE} unanswered requests in one game");
            return Err(ApiError::new(Reason::Overloaded, limit));
        }
        *length += 1;
        Ok((Arc::clone(line), Standing(self, key)))
    }
}

impl Drop for Standing<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut line) = self.0.0.lock().entry(self.1) {
            line.get_mut().1 -= 1;
            if line.get().1 == 0 {
                line.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_command_waits_for_the_same_players_only_and_leaves_nothing_behind() {
        let turns = Turns::default();
        let [one, other] = [1, 2].map(|player| (GameId(Default::default()), PlayerId(uuid::Uuid::from_u128(player))));
        let wait = |_| Box::pin(turns.take(one, pending::<Result<u8, _>>));
        let mut ahead: Vec<_> = (1..LONGEST_LINE).map(wait).collect();
        assert!(ahead.iter_mut().all(|command| command.now_or_never().is_none()));
        let mut last = Box::pin(turns.take(one, || ready(Ok(1))));
        assert!((&mut last).now_or_never().is_none());
        assert_eq!(turns.take(one, || ready(Ok(2))).await.unwrap_err().reason, Reason::Overloaded);
        assert_eq!(turns.take(other, || ready(Ok(3))).await.unwrap(), 3);
        drop(ahead);
        assert_eq!(last.await.unwrap(), 1);
        assert!(turns.0.lock().is_empty());
    }
}
