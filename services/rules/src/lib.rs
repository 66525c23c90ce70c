//! The referee: the only writer of live games' logs. Any replica can take any game, and the log decides a race.

mod announcements;
mod api;
mod batching;
mod committer;
mod consumers;
mod keyed_lock;
mod pace;
mod publisher;
mod referee;
mod removals;
mod restarts;
mod stalls;
mod table_cache;
mod uptime;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use qipan_interfaces::{CooldownReader, GameAdmission, GameHistory, PresenceReader, RefundReader, RevocationFeed};
use qipan_log::Component;
use qipan_platform::Platform;
use qipan_wire::internal::heartbeat_service_server::HeartbeatServiceServer;
use qipan_wire::internal::link_service_server::LinkServiceServer;
use qipan_wire::pb::catalogue_service_server::CatalogueServiceServer;
use qipan_wire::pb::play_service_server::PlayServiceServer;
use qipan_wire::pb::ruling_service_server::RulingServiceServer;
use tonic::service::Routes;

use crate::api::{CatalogueApi, HeartbeatApi, LinkApi, PlayApi, RulingApi};

const PARTITION_CHECK: Duration = Duration::from_secs(600);

/// What this service asks of the others' tables.
#[derive(Clone)]
pub struct Dependencies {
    pub presence: Arc<dyn PresenceReader>,
    pub admission: Arc<dyn GameAdmission>,
    pub cooldowns: Arc<dyn CooldownReader>,
    pub revocations: Arc<dyn RevocationFeed>,
    pub history: Arc<dyn GameHistory>,
    pub refunds: Arc<dyn RefundReader>,
}

pub async fn start(platform: Platform, dependencies: Dependencies) -> Routes {
    let entries = Arc::clone(&platform.log.entries);
    platform.lifecycle.every("log partitions", PARTITION_CHECK, move || {
        let entries = Arc::clone(&entries);
        async move { entries.add_partitions().await }
    });
    let referee = Arc::new(referee::Referee::start(&platform, &dependencies));
    consumers::start(&platform, &referee).await;
    let Dependencies { revocations, history, refunds, .. } = dependencies;
    removals::start(&platform, &referee, revocations).await;
    let heartbeat_rate = platform.start_heartbeat(Component::Rules);
    let play = Arc::new(PlayApi { platform: platform.clone(), referee: Arc::clone(&referee) });
    Routes::new(PlayServiceServer::from_arc(Arc::clone(&play)))
        .add_service(LinkServiceServer::new(LinkApi(play)))
        .add_service(RulingServiceServer::new(RulingApi { history, refunds, platform: platform.clone(), referee }))
        .add_service(CatalogueServiceServer::new(CatalogueApi))
        .add_service(HeartbeatServiceServer::new(HeartbeatApi { platform, heartbeat_rate }))
        .prepare()
}
