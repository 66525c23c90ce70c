//! What each viewer may see: the only way that a live game's state leaves the platform.

mod api;
mod cutoffs;
mod fanout;
mod game;
pub mod grants;
mod hub;
mod my_games;
mod presence;
mod reconciler;
mod slots;
pub mod store;
mod subscribers;
mod watch;

use std::sync::Arc;

use qipan_log::Component;
use qipan_platform::Platform;
use qipan_wire::pb::view_service_server::ViewServiceServer;
use tonic::service::Routes;

use crate::store::PresenceWriter;

pub async fn start(platform: Platform, presence: Arc<dyn PresenceWriter>) -> Routes {
    let hub = hub::Hub::start(&platform, presence).await;
    platform.lifecycle.spawn("reconciler", reconciler::run(Arc::clone(&hub)));
    platform.start_heartbeat(Component::Projection);
    Routes::new(ViewServiceServer::new(api::ViewApi(hub))).prepare()
}
