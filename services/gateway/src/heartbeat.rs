//! The gateway's own calls: readiness at the start, and heartbeats while it can take and show moves.

use std::convert::Infallible;
use std::sync::Arc;

use qipan_auth::Tokens;
use qipan_server::{FAST_HEARTBEAT, HEARTBEAT, Health, HeartbeatRate, Lifecycle, TAKES_CALLS};
use qipan_table::PartitionSet;
use qipan_wire::internal::RecordGatewayRequest;
use qipan_wire::internal::heartbeat_service_client::HeartbeatServiceClient;
use tokio::task::JoinSet;
use tonic::Status;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::pool::Pool;
use crate::upstreams::{Pick, Upstreams};
use crate::watches::Watches;

const SERVICES: [Pick; 5] =
    [|all| &all.archive, |all| &all.clocks, |all| &all.matchmaking, |all| &all.projection, |all| &all.rules];

pub(crate) fn start(
    upstreams: &Arc<Upstreams>,
    watches: &Arc<Watches>,
    id: &str,
    tokens: &Tokens,
    health: &Health,
    lifecycle: &Lifecycle,
) {
    let request =
        RecordGatewayRequest { proof: tokens.gateway_proof(), gateway_id: id.to_owned(), ..Default::default() };
    let heartbeat_rate = HeartbeatRate::default();
    let heartbeat = Heartbeat {
        upstreams: Arc::clone(upstreams),
        watches: Arc::clone(watches),
        request,
        heartbeat_rate,
        lifecycle: lifecycle.clone(),
    };
    lifecycle.on_drain(heartbeat.clone().leave());
    let probed = Arc::clone(upstreams);
    lifecycle.every("probes", HEARTBEAT, move || {
        SERVICES.iter().for_each(|pick| pick(&probed).tick());
        std::future::ready(Ok::<_, Infallible>(()))
    });
    health.set_unready("services", "not checked yet");
    let health = health.clone();
    lifecycle.spawn("heartbeats", async move {
        while let Err(status) = heartbeat.check_all().await {
            health.set_unready("services", status.message());
            tokio::time::sleep(HEARTBEAT / 4).await;
        }
        health.set_ready("services");
        let [mut ticks, mut fast_ticks] = [HEARTBEAT, FAST_HEARTBEAT].map(|period| {
            let mut ticks = tokio::time::interval(period);
            ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
            ticks
        });
        let mut beats = JoinSet::new();
        let mut was_failing = false;
        // Heartbeats may overlap, so that one sent to a frozen replica does not delay the next.
        while !heartbeat.lifecycle.is_draining() {
            tokio::select! {
                _ = ticks.tick() => heartbeat.beat(&mut beats),
                _ = fast_ticks.tick(), if heartbeat.heartbeat_rate.is_fast() && beats.is_empty() => {
                    heartbeat.beat(&mut beats);
                    heartbeat.play_pools().iter().for_each(|pool| pool.probe());
                }
                Some(Ok(result)) = beats.join_next() => {
                    if let (Err(status), false) = (&result, was_failing) {
                        tracing::warn!(cause = status.message(), "a heartbeat was not recorded");
                    }
                    was_failing = result.is_err();
                }
            }
        }
    });
}

#[derive(Clone)]
struct Heartbeat {
    upstreams: Arc<Upstreams>,
    watches: Arc<Watches>,
    request: RecordGatewayRequest,
    heartbeat_rate: HeartbeatRate,
    lifecycle: Lifecycle,
}

impl Heartbeat {
    async fn check(&self, pick: Pick) -> Result<(), Status> {
        let request = HealthCheckRequest { service: TAKES_CALLS.to_owned() };
        let reply = HealthClient::new(self.upstreams.channel(pick)).check(request).await?;
        let unready = || Status::unavailable(format!("the {} service is not ready", pick(&self.upstreams).name()));
        (reply.get_ref().status() == ServingStatus::Serving).then_some(()).ok_or_else(unready)
    }

    async fn check_all(&self) -> Result<(), Status> {
        futures::future::try_join_all(SERVICES.map(|pick| self.check(pick))).await?;
        // A replica hears of new games only once a probe has told it its partitions.
        SERVICES.iter().for_each(|pick| pick(&self.upstreams).probe());
        match self.served() {
            served if served.is_empty() => Err(Status::unavailable("no replica has answered a probe yet")),
            served => {
                Self {
                    request: RecordGatewayRequest { partitions: served.bits(), ..self.request.clone() },
                    ..self.clone()
                }
                .record()
                .await
            }
        }
    }

    fn served(&self) -> PartitionSet {
        if self.watches.limit.is_refusing_play() {
            return PartitionSet::default();
        }
        let [projection, rules] = self.play_pools().map(Pool::served);
        projection.intersection(rules).minus(self.watches.moving())
    }

    fn play_pools(&self) -> [&Pool; 2] {
        [&self.upstreams.projection, &self.upstreams.rules]
    }

    /// A replica that stalls is an outage for its own partitions, until it is ejected and their seats have moved.
    fn beat(&self, beats: &mut JoinSet<Result<(), Status>>) {
        let (served, mut this) = (self.served(), self.clone());
        if !served.is_empty() {
            this.request.partitions = served.bits();
            self.play_pools().iter().for_each(|pool| pool.heartbeat_recorded());
            beats.spawn(async move { this.record().await });
        }
    }

    async fn leave(mut self) {
        // A heartbeat that is under way must not come after this.
        tokio::time::sleep(FAST_HEARTBEAT).await;
        self.request.leaving = true;
        if let Err(status) = self.record().await {
            tracing::debug!(cause = status.message(), "rules was not told that this gateway is leaving");
        }
    }

    async fn record(&self) -> Result<(), Status> {
        let request = self.request.clone();
        let reply =
            HeartbeatServiceClient::new(self.upstreams.channel(|all| &all.rules)).record_gateway(request).await?;
        if reply.get_ref().deadline_near {
            self.heartbeat_rate.speed_up();
        }
        Ok(())
    }
}
