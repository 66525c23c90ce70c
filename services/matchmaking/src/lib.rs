//! The rooms, queues and rounds in which players find each other.

mod context;
mod matches;
mod organising;
pub mod pairing;
mod queues;
mod rooms;
pub mod store;
mod watchlist;
mod withdrawal;

pub use context::{Context, Dependencies};
use qipan_wire::pb::pairing_service_server::PairingServiceServer;
use qipan_wire::pb::queue_service_server::QueueServiceServer;
use qipan_wire::pb::room_service_server::RoomServiceServer;
use tonic::service::Routes;

/// Starts the background work, and adds this service's calls to `routes`.
pub async fn start(context: &Context, routes: Routes) -> Routes {
    matches::start(context).await;
    routes
        .add_service(RoomServiceServer::new(rooms::RoomApi::start(context).await))
        .add_service(QueueServiceServer::new(queues::QueueApi::start(context).await))
        .add_service(PairingServiceServer::new(organising::PairingApi::start(context)))
}
