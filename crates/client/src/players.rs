//! Signing in, and players' names.

use crate::{Client, Error, pb};

/// A new player, and a client that calls as it.
#[derive(Clone)]
pub struct Guest {
    pub client: Client,
    pub player: pb::Player,
    pub token: String,
}

impl Client {
    /// With an empty name, the server makes one up.
    pub async fn sign_in_guest(&self, display_name: &str) -> Result<Guest, Error> {
        let request = || pb::SignInGuestRequest { display_name: display_name.to_owned() };
        let reply = self.retry(|| async { self.player_stub().sign_in_guest(request()).await }).await?;
        let player = reply.player.ok_or(Error::Missing("player"))?;
        Ok(Guest { client: self.with_token(&reply.token)?, player, token: reply.token })
    }

    /// Those of the players that exist, in no particular order.
    pub async fn players(&self, player_ids: &[String]) -> Result<Vec<pb::Player>, Error> {
        let request = || pb::GetPlayersRequest { player_ids: player_ids.to_vec() };
        Ok(self.retry(|| async { self.player_stub().get_players(request()).await }).await?.players)
    }
}
