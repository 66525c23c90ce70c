//! What follows from the end of a game: ratings, coins, cooldowns and the feed of results.

mod coin_api;
mod coins;
mod context;
mod cooldowns;
mod feed;
mod rating_api;
mod ratings;
mod settler;
mod skill;
pub mod store;
#[cfg(test)]
mod tests;

pub use context::{Context, Dependencies};
use qipan_wire::field::Page;
use qipan_wire::pb::coin_service_server::CoinServiceServer;
use qipan_wire::pb::rating_service_server::RatingServiceServer;
use qipan_wire::pb::result_service_server::ResultServiceServer;
pub use settler::apply as settle_ending;
use tonic::service::Routes;
use uuid::Uuid;

/// Starts the background work, and adds this service's calls to `routes`.
pub async fn start(context: &Context, routes: Routes) -> Routes {
    settler::start(context).await;
    routes
        .add_service(CoinServiceServer::new(coin_api::CoinApi(context.clone())))
        .add_service(RatingServiceServer::new(rating_api::RatingApi(context.clone())))
        .add_service(ResultServiceServer::new(feed::ResultApi::start(context).await))
}

/// For a list that runs down by number: the number that the page lies below.
fn number_before(page: Page) -> i64 {
    page.before.as_u128().try_into().unwrap_or(i64::MAX)
}

/// A line's number, as a [`Page`] is cut by.
fn page_key(number: i64) -> Uuid {
    Uuid::from_u128(number.unsigned_abs().into())
}
