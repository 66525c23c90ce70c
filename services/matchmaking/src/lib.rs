//! Players, and the rooms and queues where they find each other.

mod matches;
mod organising;
pub mod pairing;
mod players;
mod queues;
mod results;
mod rooms;
mod waiting;

pub use players::{Provider, ProviderConfig, ProviderError, SignInPolicy, provider_url};
use qipan_platform::Platform;
use qipan_wire::pb::pairing_service_server::PairingServiceServer;
use qipan_wire::pb::player_service_server::PlayerServiceServer;
use qipan_wire::pb::queue_service_server::QueueServiceServer;
use qipan_wire::pb::room_service_server::RoomServiceServer;
pub use results::settle_ending;
use tonic::service::Routes;

pub async fn start(platform: Platform, sign_in: SignInPolicy) -> Routes {
    matches::start(&platform).await;
    let routes = Routes::new(PlayerServiceServer::new(players::Players::start(platform.clone(), sign_in)))
        .add_service(RoomServiceServer::new(rooms::RoomApi::start(&platform).await))
        .add_service(QueueServiceServer::new(queues::QueueApi::start(&platform).await))
        .add_service(PairingServiceServer::new(organising::Organising::start(&platform)));
    results::start(&platform, routes).await.prepare()
}
