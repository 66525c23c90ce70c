//! The games that a server offers.

use crate::{Client, Error, pb};

impl Client {
    pub async fn games(&self) -> Result<Vec<pb::GameKind>, Error> {
        Ok(self.retry(|| async { self.catalogue_stub().list_games(pb::ListGamesRequest {}).await }).await?.games)
    }

    /// The seats and the board that the terms' game and options make.
    pub async fn describe(&self, terms: &pb::Terms) -> Result<pb::DescribeGameResponse, Error> {
        let request = || pb::DescribeGameRequest { game: terms.game.clone(), options: terms.options.clone() };
        self.retry(|| async { self.catalogue_stub().describe_game(request()).await }).await
    }
}
