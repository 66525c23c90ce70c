//! One run: games are played through a few faults, and then checked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::future::join_all;
use tokio::time::{sleep, timeout};

use super::cluster::{Cluster, REPLICAS, SERVICES, Service};
use super::gateway::send_heartbeats;
use super::players::play_games;
use super::world::{Bug, World};
use crate::checker::history::Logs;
use crate::checker::viewer::{Exit, STUCK, Traffic};
use crate::checker::{Downtime, Violation, Violations, check_game, check_matches};

const FAULTS: usize = 3;
const POLL: Duration = Duration::from_millis(100);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// The noise and the faults, for a person to read.
    pub schedule: Vec<String>,
    pub logs: Logs,
    pub violations: Violations,
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    KillReplica(Service, usize),
    KillService(Service),
    StopStore,
    StopBus,
}

/// The outcome depends on nothing but the arguments.
pub fn simulate(seed: u64, bug: Option<Bug>) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async { run(World::new(seed, bug)).await })
}

async fn run(world: Arc<World>) -> Outcome {
    let (cluster, traffic) = (Cluster::start(Arc::clone(&world)).await, Traffic::default());
    tokio::spawn(send_heartbeats(Arc::clone(&cluster)));
    let (mut schedule, mut downtimes) = (vec![format!("{:?}", world.noise)], Vec::new());
    let faults = async {
        for _ in 0..FAULTS {
            sleep(world.millis(500..3000)).await;
            let (fault, began) = (draw_fault(&world), world.now());
            downtimes.extend(inject(&cluster, fault).await);
            schedule.push(format!("{fault:?} from {} to {}", began.0, world.now().0));
        }
        traffic.is_stopping.set(true);
    };
    let exits = [Exit::Resign, Exit::Resign, Exit::Idle, Exit::Leave];
    let play = join_all(exits.map(|exit| play_games(&cluster, exit, &traffic)));
    let games = futures::join!(play, faults).0.concat();

    let mut violations = Violations::new();
    let drained = async {
        while !cluster.store.state.lock().is_outbox_empty() {
            sleep(POLL).await;
        }
    };
    if timeout(STUCK, drained).await.is_err() {
        violations.push((Violation::Stuck, "the outbox did not empty".to_owned()));
    }
    for service in SERVICES {
        join_all((0..REPLICAS).map(|index| cluster.kill(service, index))).await;
    }
    let logs = cluster.store.state.lock().logs();
    violations.extend(check_matches(&games.iter().map(|game| game.id).collect::<Vec<_>>(), &logs));
    violations
        .extend(games.iter().filter_map(|game| Some(check_game(game, logs.get(&game.id)?, &downtimes))).flatten());
    Outcome { schedule, logs, violations }
}

fn draw_fault(world: &World) -> Fault {
    let mut rng = world.rng();
    let service = rng.choice(SERVICES).unwrap();
    match rng.u8(..8) {
        0..4 => Fault::KillReplica(service, rng.usize(..REPLICAS)),
        4..6 => Fault::KillService(service),
        6 => Fault::StopStore,
        _ => Fault::StopBus,
    }
}

/// Returns once the fault is undone, with the time for which the platform was certainly down.
async fn inject(cluster: &Cluster, fault: Fault) -> Option<Downtime> {
    let wait = async || {
        let began = cluster.world.now();
        sleep(cluster.world.millis(0..4000)).await;
        began.0..cluster.world.now().0
    };
    let stop = async |is_down: &AtomicBool| {
        is_down.store(true, Ordering::Relaxed);
        let downtime = wait().await;
        is_down.store(false, Ordering::Relaxed);
        Some(downtime)
    };
    match fault {
        Fault::KillReplica(service, index) => {
            cluster.kill(service, index).await;
            wait().await;
            cluster.launch(service, index).await;
            None
        }
        Fault::KillService(service) => {
            join_all((0..REPLICAS).map(|index| cluster.kill(service, index))).await;
            let downtime = wait().await;
            join_all((0..REPLICAS).map(|index| cluster.launch(service, index))).await;
            (service != Service::Clocks).then_some(downtime)
        }
        Fault::StopStore => stop(&cluster.store.is_down).await,
        Fault::StopBus => {
            let downtime = stop(&cluster.bus.is_down).await;
            cluster.bus.state.lock().report_gaps();
            downtime
        }
    }
}
