//! Players, and the rooms where they gather.

mod matches;
mod players;
mod results;
mod room_api;
mod room_watch;
mod rooms;

use qipan_runtime::Platform;
use qipan_wire::pb::player_service_server::PlayerServiceServer;
use qipan_wire::pb::room_service_server::RoomServiceServer;
use tonic::service::Routes;

pub async fn start(platform: Platform) -> Routes {
    matches::start(&platform).await;
    let rooms = room_api::RoomApi {
        platform: platform.clone(),
        rooms: rooms::Rooms::start(&platform),
        bells: room_watch::Bells::start(&platform).await,
    };
    let routes = Routes::new(PlayerServiceServer::new(players::Players(platform.clone())))
        .add_service(RoomServiceServer::new(rooms));
    results::start(&platform, routes).await.prepare()
}
