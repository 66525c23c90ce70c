//! Retrying a call after a transient failure.

use std::time::Duration;

use qipan_wire::Reason;
use tokio::time::{Instant, sleep, timeout};
use tonic::{Response, Status, Streaming};

use crate::{Client, Error, inputs};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RetryPolicy {
    /// How long one attempt may take.
    pub attempt_timeout: Duration,
    /// How long after a first failure to keep trying. Zero makes one attempt only.
    pub patience: Duration,
    /// How long a stream may be silent before it counts as broken. The server's heartbeats are 10 s apart.
    pub silence: Duration,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self {
            attempt_timeout: Duration::from_secs(10),
            patience: Duration::from_secs(60),
            silence: Duration::from_secs(30),
        }
    }
}

/// The calls and streams that have failed and been tried again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Retries {
    pub count: u64,
    /// Those of `count` that a rate limit refused.
    pub rate_limited: u64,
    pub last_cause: String,
}

/// Exponential backoff over one series of consecutive failures.
#[derive(Debug, Default)]
pub(crate) struct Backoff {
    began: Option<Instant>,
    pause: Duration,
}

impl Backoff {
    pub(crate) fn has_begun(&self) -> bool {
        self.began.is_some()
    }

    /// How long to pause before trying again, or `None` to give up.
    pub(crate) fn pause_after(&mut self, error: &Error, client: &Client) -> Option<Duration> {
        let began = *self.began.get_or_insert_with(Instant::now);
        if !error.is_transient() || began.elapsed() >= client.policy.patience {
            return None;
        }
        // A new game often takes a moment to exist, so that is not counted as a retry.
        if error.reason() != Some(Reason::GameStarting) {
            let mut retries = client.retries.lock();
            retries.count += 1;
            retries.rate_limited += u64::from(error.reason() == Some(Reason::RateLimited));
            retries.last_cause = error.to_string();
        }
        self.pause = (self.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        // Jitter, so that clients that failed together do not retry together.
        Some(self.pause.mul_f64(0.5 + inputs::fresh_rng().f64() / 2.0))
    }

    /// Pauses, or gives the error back.
    pub(crate) async fn wait(&mut self, error: Error, client: &Client) -> Result<(), Error> {
        sleep(self.pause_after(&error, client).ok_or(error)?).await;
        Ok(())
    }
}

impl Client {
    /// Makes a call under this client's [`RetryPolicy`]. The call must be safe to repeat.
    pub async fn retry<T, F>(&self, mut call: impl FnMut() -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let mut backoff = Backoff::default();
        loop {
            match self.attempt(call()).await {
                Ok(reply) => return Ok(reply),
                Err(error) => backoff.wait(error, self).await?,
            }
        }
    }

    pub(crate) async fn attempt<T>(&self, call: impl Future<Output = Result<Response<T>, Status>>) -> Result<T, Error> {
        let limit = self.policy.attempt_timeout;
        Ok(timeout(limit, call).await.map_err(|_| Error::Silent(limit))??.into_inner())
    }

    pub(crate) async fn receive<T>(&self, stream: &mut Streaming<T>) -> Result<Option<T>, Error> {
        let limit = self.policy.silence;
        Ok(timeout(limit, stream.message()).await.map_err(|_| Error::Silent(limit))??)
    }
}
