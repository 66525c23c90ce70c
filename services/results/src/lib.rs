//! What follows from the end of a game: ratings, coins, cooldowns and the feed of results.

mod api;
mod coins;
mod context;
mod cooldowns;
pub mod grants;
mod ratings;
mod settler;
mod skill;
pub mod store;
#[cfg(test)]
mod tests;

pub use context::{Context, Dependencies};
use qipan_wire::pb::coin_service_server::CoinServiceServer;
use qipan_wire::pb::rating_service_server::RatingServiceServer;
use qipan_wire::pb::result_service_server::ResultServiceServer;
pub use settler::apply as settle_ending;
use tonic::service::Routes;

use crate::api::{CoinApi, RatingApi, ResultApi};

/// Starts the background work, and adds this service's calls to `routes`.
pub async fn start(context: &Context, routes: Routes) -> Routes {
    settler::start(context).await;
    routes
        .add_service(CoinServiceServer::new(CoinApi { context: context.clone() }))
        .add_service(RatingServiceServer::new(RatingApi { context: context.clone() }))
        .add_service(ResultServiceServer::new(ResultApi::start(context).await))
}
