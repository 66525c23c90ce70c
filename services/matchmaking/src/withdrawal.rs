//! Takes a banned or erased player out of rooms and queues, so that nobody is given an opponent who cannot come.

use qipan_interfaces::Withdrawal;
use qipan_table::PlayerId;
use qipan_wire::ApiError;

use crate::store::Ticket;
use crate::{Context, rooms, watchlist};

#[tonic::async_trait]
impl Withdrawal for Context {
    async fn withdraw(&self, player: PlayerId) -> Result<(), ApiError> {
        let tickets = self.store.tickets.cancel_all(player, self.clock.now()).await?;
        watchlist::notify_watchers::<Ticket>(self, tickets.iter().map(|id| id.0)).await;
        rooms::evict(self, player).await
    }
}
