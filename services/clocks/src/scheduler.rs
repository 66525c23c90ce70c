//! Feeds the timers from the bus and the store, and tells the referee what they find.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use qipan_bus::{Subscription, topics};
use qipan_games::Millis;
use qipan_runtime::{Platform, QUICK_HEARTBEAT, metrics, trace};
use qipan_store::{LeaseId, StoreError};
use qipan_table::{GameId, Uptime};
use qipan_wire::ApiError;
use qipan_wire::bus::{commit_summary, decode_ids, encode_ids};
use qipan_wire::internal::{Commits, Ids};
use tokio::sync::Notify;
use uuid::Uuid;

use crate::timers::Timers;

const TICK: Duration = Duration::from_millis(100);
/// Long enough for the gateways to hear of a deadline with their next heartbeats.
const NOTICE: Millis = Millis(500);
const SWEEP: Duration = Duration::from_secs(5);
/// A sweep that nothing calls for waits at least this long for each game, which bounds what sweeping costs.
const SWEEP_PER_GAME: Duration = Duration::from_micros(500);
const GAMES_AT_ONCE: usize = 1000;
/// In each tick the referee is told of about so many credits, and so many changes of presence. An outage or a lost
/// replica brings one for every game, and all at once they would crowd out the moves and make the next outage.
const CHORES_PER_TICK: usize = 100;
/// A shorter outage is credited with each game's next entry, so that a hiccup does not cause a write to every game.
const LONG_OUTAGE: Millis = Millis::seconds(5);

struct Watchman {
    platform: Platform,
    timers: Mutex<Timers>,
    gap: Notify,
    /// The end of the last long outage that every game was looked at for.
    credited_ms: AtomicI64,
}

/// What a sweep began with. An outage, or a projection replica that has come or gone, calls for another.
#[derive(PartialEq)]
struct Circumstances {
    outages: i64,
    leases: Vec<LeaseId>,
}

pub(crate) async fn start(platform: &Platform) {
    let (commits, presence) = (platform.subscribe(topics::COMMITS).await, platform.subscribe(topics::PRESENCE).await);
    let watchman =
        Watchman { platform: platform.clone(), timers: Mutex::default(), gap: Notify::new(), credited_ms: 0.into() };
    let watchman = Arc::new(watchman);
    let lifecycle = &platform.lifecycle;
    lifecycle.spawn("listener", Arc::clone(&watchman).listen(commits, presence));
    lifecycle.spawn("sweeper", Arc::clone(&watchman).sweep_for_ever());
    let this = Arc::clone(&watchman);
    lifecycle.every("notice", TICK, move || Arc::clone(&this).give_notice());
    let this = Arc::clone(&watchman);
    lifecycle.every("deadlines", QUICK_HEARTBEAT, move || Arc::clone(&this).report_deadlines());
    let this = Arc::clone(&watchman);
    lifecycle.every("credits", TICK, move || Arc::clone(&this).report_credits());
    lifecycle.every("presence", TICK, move || Arc::clone(&watchman).report_presence());
}

impl Watchman {
    async fn listen(self: Arc<Self>, mut commits: Subscription<Commits>, mut presence: Subscription<Ids>) {
        loop {
            let is_whole = tokio::select! {
                news = commits.next() => news.read(|news| self.hear_commits(&news)),
                games = presence.next() => games.read(|games| self.hear_presence(&games)),
            };
            if !is_whole {
                self.gap.notify_one();
            }
        }
    }

    fn hear_commits(&self, commits: &Commits) -> Result<(), ApiError> {
        let (mut timers, now) = (self.timers.lock(), self.platform.clock.now());
        for commit in &commits.commits {
            let _span = trace::consumer("set deadline", &commit.traceparent).entered();
            let (game, summary) = commit_summary(commit)?;
            timers.learn(game, summary, now);
        }
        // One sample stands for the whole message, whose entries were committed together.
        if let Some(commit) = commits.commits.first() {
            metrics().consumer_lag("clocks", now.since(commit_summary(commit)?.1.head.at));
        }
        Ok(())
    }

    fn hear_presence(&self, games: &Ids) -> Result<(), ApiError> {
        let (mut timers, now) = (self.timers.lock(), self.platform.clock.now());
        decode_ids(games)?.into_iter().for_each(|game| timers.notice_presence(GameId(game), now));
        Ok(())
    }

    async fn sweep_for_ever(self: Arc<Self>) {
        let mut rest = None;
        loop {
            let pause = self.sweep_unless(&mut rest).await.map(|()| SWEEP).unwrap_or_else(|error| {
                tracing::warn!(%error, "the live games cannot be read");
                SWEEP / 5
            });
            tokio::select! {
                () = tokio::time::sleep(pause) => {}
                () = self.gap.notified() => rest = None,
            }
        }
    }

    /// `rest` says until when no sweep is needed, if nothing changes.
    async fn sweep_unless(&self, rest: &mut Option<(Instant, Circumstances)>) -> Result<(), StoreError> {
        let Platform { store, clock, .. } = &self.platform;
        let outages = store.heartbeats().pulse().await?.outages;
        let found = Circumstances { outages, leases: store.presence().leases(clock.now()).await? };
        if rest.as_ref().is_none_or(|(until, before)| Instant::now() >= *until || found != *before) {
            let live = self.sweep().await?;
            *rest = Some((Instant::now() + SWEEP_PER_GAME * live as u32, found));
        }
        Ok(())
    }

    /// Reads every live game's head, which is all that a restart or a lost message needs. Returns their number.
    async fn sweep(&self) -> Result<usize, StoreError> {
        let Platform { store, clock, .. } = &self.platform;
        self.timers.lock().begin_sweep();
        let (mut before, mut live) = (Some(Uuid::max()), 0);
        while let Some(id) = before {
            let page = store.games().live(id, GAMES_AT_ONCE as u32).await?;
            live += page.len();
            before = page.get(GAMES_AT_ONCE - 1).map(|last| last.id.0);
            let (mut timers, now) = (self.timers.lock(), clock.now());
            page.into_iter().for_each(|game| timers.learn(game.id, game.summary, now));
        }
        self.timers.lock().end_sweep(clock.now());
        metrics().live_games(live);

        let uptime = Uptime::new(store.heartbeats().outages().await?, clock.now());
        if let Some(outage) = uptime.last_outage_of(LONG_OUTAGE)
            && self.credited_ms.swap(outage.to.0, Ordering::Relaxed) != outage.to.0
        {
            self.timers.lock().credit_outage(outage.to);
        }
        Ok(live)
    }

    async fn give_notice(self: Arc<Self>) -> Result<(), Infallible> {
        if self.timers.lock().has_deadline_due(self.platform.clock.now() + NOTICE) {
            self.platform.bus.hint(topics::DEADLINES, &Ids::default()).await;
        }
        Ok(())
    }

    /// During an outage the heartbeats stand still, so no deadline in it is reported until it is over.
    async fn report_deadlines(self: Arc<Self>) -> Result<(), StoreError> {
        let now = self.platform.clock.now();
        if self.timers.lock().has_deadline_due(now) {
            let confirmed = self.platform.store.heartbeats().pulse().await?.confirmed;
            let overdue = self.timers.lock().take_overdue(confirmed, now);
            self.ask_for_review(&overdue).await;
        }
        Ok(())
    }

    async fn report_credits(self: Arc<Self>) -> Result<(), Infallible> {
        let games = self.timers.lock().take_credits(CHORES_PER_TICK);
        self.ask_for_review(&games).await;
        Ok(())
    }

    /// A check that fails is made again after the next sweep.
    async fn report_presence(self: Arc<Self>) -> Result<(), StoreError> {
        let (now, mut behind) = (self.platform.clock.now(), Vec::new());
        while behind.len() < CHORES_PER_TICK {
            let games = self.timers.lock().take_presence_checks(now, CHORES_PER_TICK);
            if games.is_empty() {
                break;
            }
            let present = self.platform.store.presence().present(&games, now).await?;
            let mut timers = self.timers.lock();
            let is_behind =
                |game: &GameId| timers.is_behind(*game, present.get(game).copied().unwrap_or_default(), now);
            behind.extend(games.into_iter().filter(is_behind));
        }
        self.ask_for_review(&behind).await;
        Ok(())
    }

    async fn ask_for_review(&self, games: &[GameId]) {
        for games in games.chunks(GAMES_AT_ONCE) {
            self.platform.bus.hint(topics::REVIEWS, &encode_ids(games.iter().map(|game| game.0))).await;
        }
    }
}
