//! An operator's calls to pair players and to suspend new games.

use crate::pb::pairing_service_client::PairingServiceClient;
use crate::{Client, Error, Transport, pb};

impl Client {
    pub fn pairing_stub(&self) -> PairingServiceClient<Transport> {
        PairingServiceClient::new(self.transport())
    }

    /// Starts a game for each pairing, and returns their ids in order. A request without an id is given one.
    pub async fn pair_players(&self, mut request: pb::PairPlayersRequest) -> Result<Vec<String>, Error> {
        self.ensure_request_id(&mut request.request_id);
        Ok(self.retry(|| async { self.pairing_stub().pair_players(request.clone()).await }).await?.game_ids)
    }

    pub async fn suspend_game(&self, game: &str, reason: &str) -> Result<pb::Suspension, Error> {
        let request = || pb::SuspendGameRequest { game: game.to_owned(), reason: reason.to_owned() };
        let reply = self.retry(|| async { self.pairing_stub().suspend_game(request()).await }).await?;
        reply.suspension.ok_or(Error::Missing("suspension"))
    }

    pub async fn resume_game(&self, game: &str) -> Result<(), Error> {
        let request = || pb::ResumeGameRequest { game: game.to_owned() };
        self.retry(|| async { self.pairing_stub().resume_game(request()).await }).await.map(drop)
    }

    pub async fn suspensions(&self) -> Result<Vec<pb::Suspension>, Error> {
        let request = pb::ListSuspensionsRequest {};
        Ok(self.retry(|| async { self.pairing_stub().list_suspensions(request).await }).await?.suspensions)
    }
}
