//! Finished games' logs.

use crate::retry::Backoff;
use crate::{Client, Error, pb};

impl Client {
    /// A finished game's whole log. A broken stream goes on from the last entry received.
    pub async fn read_log(&self, game_id: &str) -> Result<Vec<pb::LogEntry>, Error> {
        let (mut entries, mut backoff) = (Vec::new(), Backoff::default());
        while let Err(error) = self.read_rest(game_id, &mut entries, &mut backoff).await {
            backoff.wait(error, self).await?;
        }
        Ok(entries)
    }

    async fn read_rest(
        &self,
        game_id: &str,
        entries: &mut Vec<pb::LogEntry>,
        backoff: &mut Backoff,
    ) -> Result<(), Error> {
        let after_seq = entries.last().map_or(0, |entry| entry.seq);
        let request = pb::StreamLogRequest { game_id: game_id.to_owned(), after_seq };
        let mut stream = self.attempt(self.archive_stub().stream_log(request)).await?;
        while let Some(message) = self.receive(&mut stream).await? {
            *backoff = Backoff::default();
            entries.extend(message.entries);
        }
        Ok(())
    }
}
