//! Play under too much load, and beside an export. `scripts/faults` runs the same checks for longer, with more tables.

use std::cell::Cell;
use std::convert::Infallible;
use std::time::Duration;

use qipan_auth::{Caller, Credential, Role, Secret, Tokens};
use qipan_table::Timestamp;

use super::cluster::{Cluster, SERVICES, Shape};
use super::load::Load;
use super::setting;
use crate::harness::*;

on_the_stack!(games_go_on_at_twice_the_load_that_can_be_carried, games_go_on_beside_an_export);

const SAMPLES: u32 = 18;
/// How much more memory the last third of the overload may take than the middle one.
const FLAT: f64 = 1.1;
/// However slow the machine, a third of the overload has enough actions to show a leak of a few dozen KiB in each.
const ACTIONS_PER_SAMPLE: u64 = 150;

/// The stack, the number of tables, and how long to measure.
async fn start() -> (Cluster, u64, Duration) {
    let seconds = setting("QIPAN_LOAD_SECONDS");
    let tables = setting("QIPAN_PARTIES").unwrap_or(if seconds.is_some() { 2000 } else { 32 });
    let cluster = Cluster::start(Shape { is_proxied: false, ..Shape::SINGLE }).await;
    (cluster, tables, Duration::from_secs(seconds.unwrap_or(1)))
}

async fn carried(load: &Load, span: Duration) -> f64 {
    let [_, played, ..] = load.rates(span.min(Duration::from_secs(10))).await;
    println!("carried: {played:.0} actions/s");
    played
}

fn resident_mib(cluster: &Cluster, service: Service) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", cluster.services[&service][0].id())).unwrap();
    status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

async fn games_go_on_at_twice_the_load_that_can_be_carried() {
    let (cluster, tables, span) = start().await;
    let samples = Load::during(&cluster, tables, async |load| {
        let sample = async {
            println!(
                "calls a second, then MiB:\n   sent  played refused  failed  {}",
                SERVICES.map(Service::name).join(" ")
            );
            let mut samples = Vec::new();
            for _ in 0..SAMPLES {
                let (rates, ()) = tokio::join!(load.rates(span / SAMPLES), load.until_played(ACTIONS_PER_SAMPLE));
                let memory = SERVICES.map(|service| resident_mib(&cluster, service));
                println!("{}", rates.iter().chain(&memory).map(|figure| format!("{figure:7.0} ")).collect::<String>());
                samples.push(memory.iter().sum::<f64>());
            }
            samples
        };
        load.at_rate(2.0 * carried(load, span).await, sample).await
    })
    .await;
    let peak = |third: &[f64]| third.iter().copied().fold(0.0, f64::max);
    let peaks: Vec<_> = samples.chunks(samples.len() / 3).map(peak).collect();
    println!("the most memory in each third: {peaks:.0?} MiB");
    assert!(peaks[2] <= peaks[1] * FLAT, "memory is not flat: {peaks:.0?} MiB");
}

async fn analyst(cluster: &Cluster) -> Client {
    let guest = cluster.clients().await[0].sign_in_guest("Analyst").await.unwrap();
    let (player, expires) = (guest.player.id.parse().unwrap(), Timestamp(now_ms() + 3_600_000));
    let caller = Caller { player, role: Role::Analyst, expires, credential: Credential::Console };
    let tokens = Tokens::new(&Secret::new(SECRET).unwrap()).unwrap();
    guest.client.with_token(&tokens.issue(caller).unwrap()).unwrap()
}

async fn export_for_ever(analyst: &Client, games: &Cell<usize>) -> Infallible {
    loop {
        let mut export =
            analyst.archive_stub().export_games(pb::ExportGamesRequest::default()).await.unwrap().into_inner();
        while let Some(message) = export.message().await.unwrap() {
            games.update(|count| count + message.games.len());
        }
    }
}

/// It fails if play or the export stops. The latencies are only printed, since they depend on the machine.
async fn games_go_on_beside_an_export() {
    let (cluster, tables, span) = start().await;
    let (analyst, exported) = (analyst(&cluster).await, Cell::new(0));
    Load::during(&cluster, tables, async |load| {
        let time = async |what: &str| {
            // Lets the calls from before be answered.
            load.until_played(2 * tables).await;
            load.latencies.take();
            let ([_, played, ..], ()) = tokio::join!(load.rates(span), load.until_played(tables));
            let mut latencies = load.latencies.take();
            latencies.sort_unstable();
            let [p50, p99] = [50, 99].map(|percent| latencies[(latencies.len() * percent).div_ceil(100) - 1]);
            println!("{what}: {played:.0} actions/s, p50 {p50:.1?}, p99 {p99:.1?}");
        };
        let compare = async {
            time("alone").await;
            let beside = async {
                eventually("a game to be exported", async || (exported.get() > 0).then_some(())).await;
                time("beside an export").await;
            };
            tokio::select! {
                () = beside => println!("exported: {} games", exported.get()),
                never = export_for_ever(&analyst, &exported) => match never {},
            }
        };
        load.at_rate(carried(load, span).await / 4.0, compare).await;
    })
    .await;
}
