//! What a run has measured.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hdrhistogram::Histogram;
use parking_lot::Mutex;
use qipan_client::Retries;
use qipan_terminal::print;
use serde::Serialize;

const MAX_LATENCY_US: u64 = 600_000_000;
const SIGNIFICANT_DIGITS: u8 = 3;
const CAUSES_KEPT: usize = 5;

pub struct Stats {
    is_stopped: AtomicBool,
    counts: Mutex<Counts>,
}

#[derive(Clone, Copy)]
pub enum Observer {
    NextSeat,
    Spectator,
}

struct Counts {
    /// By [`Observer`].
    latency_us: [Histogram<u64>; 2],
    games_finished: u64,
    errors: u64,
    retries: u64,
    rate_limited: u64,
    causes: Vec<(String, u64)>,
}

#[derive(Serialize)]
pub struct Report {
    game: String,
    games: usize,
    seconds: f64,
    actions: u64,
    actions_per_second: f64,
    #[serde(flatten)]
    latency: Latency,
    #[serde(skip_serializing_if = "Option::is_none")]
    spectators: Option<Latency>,
    games_finished: u64,
    pub errors: u64,
    /// Those of the errors after which the call or stream was tried again.
    retries: u64,
    /// Calls that a rate limit refused and that were sent again. They are no errors.
    pub rate_limited: u64,
    /// The first few, and how often each came up.
    #[serde(skip)]
    pub causes: Vec<(String, u64)>,
}

#[derive(Serialize)]
struct Latency {
    p50_ms: f64,
    p99_ms: f64,
    max_ms: f64,
}

impl Latency {
    fn of(micros: &Histogram<u64>) -> Self {
        let ms = |quantile| micros.value_at_quantile(quantile) as f64 / 1000.0;
        Self { p50_ms: ms(0.5), p99_ms: ms(0.99), max_ms: ms(1.0) }
    }
}

impl Stats {
    pub fn new() -> anyhow::Result<Self> {
        let empty = Histogram::new_with_max(MAX_LATENCY_US, SIGNIFICANT_DIGITS)?;
        let latency_us = [empty.clone(), empty];
        let counts =
            Counts { latency_us, games_finished: 0, errors: 0, retries: 0, rate_limited: 0, causes: Vec::new() };
        Ok(Self { is_stopped: AtomicBool::new(false), counts: Mutex::new(counts) })
    }

    /// From now on only failures count.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// Counts an action that has been seen.
    pub fn record(&self, by: Observer, latency: Duration) {
        if !self.is_stopped() {
            let micros = latency.as_micros().try_into().unwrap_or(u64::MAX);
            self.counts.lock().latency_us[by as usize].saturating_record(micros);
        }
    }

    pub fn finish_game(&self) {
        self.counts.lock().games_finished += u64::from(!self.is_stopped());
    }

    pub fn fail(&self, error: &anyhow::Error) {
        self.counts.lock().add_errors(print::causes(error), 1);
    }

    pub fn count_retries(&self, retries: &Retries) {
        let (mut counts, failures) = (self.counts.lock(), retries.count - retries.rate_limited);
        counts.rate_limited += retries.rate_limited;
        if failures > 0 {
            counts.retries += failures;
            counts.add_errors(format!("tried again, the last time after: {}", retries.last_cause), failures);
        }
    }

    pub fn report(&self, game: &str, games: usize, measured: Duration) -> Report {
        let counts = self.counts.lock();
        let [seats, spectators] = &counts.latency_us;
        let (actions, seconds) = (seats.len(), measured.as_millis().max(1) as f64 / 1000.0);
        Report {
            game: game.to_owned(),
            games,
            seconds,
            actions,
            actions_per_second: (actions as f64 / seconds * 10.0).round() / 10.0,
            latency: Latency::of(seats),
            spectators: (!spectators.is_empty()).then(|| Latency::of(spectators)),
            games_finished: counts.games_finished,
            errors: counts.errors,
            retries: counts.retries,
            rate_limited: counts.rate_limited,
            causes: counts.causes.clone(),
        }
    }
}

impl Counts {
    fn add_errors(&mut self, cause: String, count: u64) {
        self.errors += count;
        if let Some((_, seen)) = self.causes.iter_mut().find(|(known, _)| *known == cause) {
            *seen += count;
        } else if self.causes.len() < CAUSES_KEPT {
            self.causes.push((cause, count));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, games, seconds, actions, actions_per_second, latency, spectators, errors, .. } = self;
        write!(f, "{games} games of {game} for {seconds:.1} s: {actions} actions, {actions_per_second:.0} a second, ")?;
        write!(f, "{latency}, ")?;
        if let Some(latency) = spectators {
            write!(f, "to spectators {latency}, ")?;
        }
        write!(f, "{errors} errors")
    }
}

impl fmt::Display for Latency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p50 {:.1} ms, p99 {:.1} ms", self.p50_ms, self.p99_ms)
    }
}
