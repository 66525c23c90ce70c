//! Deadlines and presence. This service knows no game's rules and gives no verdict: it tells the referee when to
//! look, until the log moves on. Replicas repeat each other, which does no harm.

mod api;
mod scheduler;
mod timer_queue;
mod timers;

use qipan_runtime::Platform;
use qipan_wire::pb::clock_service_server::ClockServiceServer;
use tonic::service::Routes;

pub async fn start(platform: Platform) -> Routes {
    scheduler::start(&platform).await;
    Routes::new(ClockServiceServer::new(api::Clocks(platform))).prepare()
}
