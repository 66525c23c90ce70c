//! One run: parties play while faults come, and then everything is checked.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use futures::StreamExt;
use futures::future::join_all;
use futures::stream::FuturesUnordered;
use qipan_table::Event;
use tokio::time::{Instant, sleep};

use super::audit::{check_books, check_matches};
use super::checker::{Breach, Violations, check_game, forfeits};
use super::cluster::Cluster;
use super::evidence::{self, Books, Logs, Witnessed};
use super::parties::{Party, Taste};
use super::schedule::{Fault, Harm};
use super::viewer::{STUCK, Traffic};

const POLL: Duration = Duration::from_millis(20);
const VIOLATIONS_SHOWN: usize = 40;

pub struct Record {
    pub games: Vec<Witnessed>,
    pub logs: Logs,
    pub books: Books,
    pub harm: Harm,
    /// What kept games from starting, or play from going on.
    pub hindrances: Violations,
    pub lasted: Duration,
}

/// Waits until `goal` actions have been played. `false` if play has stopped.
pub async fn flows_to(traffic: &Traffic, goal: u64) -> bool {
    let (mut played, mut patience) = (traffic.actions.get(), Instant::now() + STUCK);
    while played < goal && Instant::now() < patience {
        sleep(POLL).await;
        if std::mem::replace(&mut played, traffic.actions.get()) != played {
            patience = Instant::now() + STUCK;
        }
    }
    played >= goal
}

/// Has one party play to each taste for as long as `upset` takes. That returns `false` if play has stopped.
pub async fn play_through(
    cluster: &mut Cluster,
    tastes: &[Taste],
    seed: u64,
    upset: impl AsyncFnOnce(&mut Cluster, &mut Harm, &Traffic) -> bool,
) -> Record {
    let gateways = cluster.clients().await;
    let gather = |(taste, number): (&Taste, u32)| Party::gather(&gateways, taste.clone(), number, seed);
    let parties = join_all(tastes.iter().zip(0..).map(gather)).await;
    let (traffic, mut harm, began) = (Traffic::default(), Harm::default(), Instant::now());
    let playing: FuturesUnordered<_> = parties.into_iter().map(|party| party.play(&traffic)).collect();
    let upset = async {
        let has_flowed = upset(cluster, &mut harm, &traffic).await;
        traffic.is_stopping.set(true);
        has_flowed
    };
    let (has_flowed, played) = tokio::join!(upset, playing.collect::<Vec<_>>());
    let (games, failures): (Vec<_>, Vec<_>) = played.into_iter().unzip();
    let mut hindrances: Violations = failures.into_iter().flatten().map(|cause| (Breach::Match, cause)).collect();
    hindrances.extend((!has_flowed).then(|| (Breach::Stuck, "all play stopped".to_owned())));

    let (mut database, patience) = (cluster.postgres.connect().await, Instant::now() + STUCK);
    while !evidence::backlogs(&mut database).await.is_empty() && Instant::now() < patience {
        sleep(POLL).await;
    }
    let (lasted, games) = (began.elapsed(), games.into_iter().flatten().collect());
    let (logs, books) = (evidence::read_logs(&mut database).await, Books::read(&mut database).await);
    Record { games, logs, books, harm, hindrances, lasted }
}

/// Spreads the faults over at least `actions` actions, with some play between any two.
pub async fn under_faults(
    cluster: &mut Cluster,
    tastes: &[Taste],
    seed: u64,
    faults: &[Fault],
    actions: u64,
) -> Record {
    play_through(cluster, tastes, seed, async |cluster, harm, traffic| {
        let (began, breath) = (Instant::now(), 3 * tastes.len() as u64);
        for (index, fault) in (1..).zip(faults) {
            let due = actions * index / (faults.len() as u64 + 1);
            if !flows_to(traffic, due.max(traffic.actions.get() + breath)).await {
                return false;
            }
            println!("{:6.1} s {:8} actions  {fault:?}", began.elapsed().as_secs_f64(), traffic.actions.get());
            harm.inflict(cluster, *fault).await;
        }
        flows_to(traffic, actions.max(traffic.actions.get() + breath)).await
    })
    .await
}

impl Record {
    pub fn check_games(&self) -> Violations {
        let check = |game: &Witnessed| Some(check_game(game, self.logs.get(&game.id)?, &self.harm.blackouts));
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            let shares = self.games.chunks(self.games.len().div_ceil(threads).max(1));
            let threads: Vec<_> = shares
                .map(|games| scope.spawn(move || games.iter().filter_map(check).flatten().collect::<Vec<_>>()))
                .collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        })
    }

    pub fn report(&self) -> Report<'_> {
        let told: Vec<_> = self.games.iter().map(|game| game.id).collect();
        let parts = [
            self.hindrances.clone(),
            self.check_games(),
            check_matches(&told, &self.logs),
            check_books(&self.books, &self.logs),
        ];
        Report { record: self, violations: parts.concat() }
    }

    /// For each death of a rules replica and each game that was being played then: the time until an action that was
    /// sent after the death had been acknowledged. Sorted.
    fn resumptions_ms(&self) -> Vec<i64> {
        let mut resumptions = Vec::new();
        for game in self.games.iter().filter(|game| game.is_prompt) {
            let acks = game.testimonies.iter().flat_map(|testimony| &testimony.acks);
            let mut times: Vec<_> = acks.map(|ack| (ack.sent_ms, ack.acked_ms)).collect();
            times.sort_unstable();
            for death in &self.harm.rules_deaths_ms {
                let next = times.partition_point(|(sent, _)| sent < death);
                resumptions.extend(times.get(next).filter(|_| next > 0).map(|(_, acked)| acked - death));
            }
        }
        resumptions.sort_unstable();
        resumptions
    }
}

pub struct Report<'a> {
    record: &'a Record,
    pub violations: Violations,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Record { games, logs, books, harm, lasted, .. } = self.record;
        let count = |is_kind: fn(&Event) -> bool| {
            logs.values().flatten().flat_map(|entry| &entry.events).filter(|event| is_kind(event)).count()
        };
        let shown: usize = games.iter().flat_map(|game| &game.testimonies).map(|one| one.shown.len()).sum();
        let actions = count(|event| matches!(event, Event::Acted { .. }));
        writeln!(f, "played for {} s: {actions} actions, {} games, {shown} messages", lasted.as_secs(), games.len())?;
        let (ratings, coins) =
            (books.rating_history.len(), books.ledger.iter().filter(|line| line.1.is_some()).count());
        writeln!(f, "settled: {} results, {ratings} changes of rating, {coins} of coins", books.results.len())?;
        let (credits, losses) = (
            count(|event| matches!(event, Event::TimeCredited(_))),
            logs.values().flat_map(|log| forfeits(log)).count(),
        );
        writeln!(
            f,
            "clocks: {} blackouts, {credits} credits, {losses} losses on time or by absence",
            harm.blackouts.len()
        )?;
        let resumptions = self.record.resumptions_ms();
        if let Some(longest) = resumptions.last() {
            let [p50, p99] = [50, 99].map(|percent| resumptions[(resumptions.len() * percent).div_ceil(100) - 1]);
            let (deaths, samples) = (harm.rules_deaths_ms.len(), resumptions.len());
            writeln!(f, "play resumed after {deaths} deaths of a rules replica, in {samples} games:")?;
            writeln!(f, "  p50 {p50} ms, p99 {p99} ms, longest {longest} ms")?;
        }
        let mut kinds = BTreeMap::<_, usize>::new();
        self.violations.iter().for_each(|(breach, _)| *kinds.entry(breach).or_default() += 1);
        writeln!(f, "violations: {} {kinds:?}", self.violations.len())?;
        self.violations
            .iter()
            .take(VIOLATIONS_SHOWN)
            .try_for_each(|(breach, detail)| writeln!(f, "  {breach:?}: {detail}"))
    }
}
