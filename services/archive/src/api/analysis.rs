//! The job that analyzes a finished game. It goes on if its caller leaves, and stores its result.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::Stream;
use qipan_platform::Platform;
use qipan_review::Review;
use qipan_server::{LimitKey, Workers};
use qipan_wire::{ApiError, pb};
use tokio::sync::watch;
use tracing::Instrument;

use crate::store::Analyses;

/// Each takes a core for some seconds, which in `qipan serve` is shared with play.
const WORKERS: usize = 1;
/// A game can be made up to be slow, such as one of go with hundreds of disputes.
const MAX_SECONDS: usize = 120;

pub(crate) struct Analyzer {
    platform: Platform,
    store: Analyses,
    workers: Workers,
}

type Progress = Result<pb::AnalyzeGameResponse, ApiError>;

fn check_time(taken: Duration) -> Result<(), ApiError> {
    let limit = format_args!("an analysis may take {MAX_SECONDS} seconds");
    if taken.as_secs() < MAX_SECONDS as u64 {
        Ok(())
    } else {
        Err(ApiError::limit("analysis-seconds", MAX_SECONDS, limit))
    }
}

impl Analyzer {
    pub(crate) fn new(platform: Platform, store: Analyses) -> Arc<Self> {
        Arc::new(Self { platform, store, workers: Workers::new(WORKERS) })
    }

    /// The latest progress whenever there is more, and last the analysis.
    pub(crate) async fn run(
        self: &Arc<Self>,
        review: Review,
        limit_key: LimitKey,
    ) -> Result<impl Stream<Item = Progress> + use<>, ApiError> {
        let total_plies = review.plies() as u32;
        let done = move |plies| pb::AnalyzeGameResponse { done_plies: plies, total_plies, analysis: None };
        let finished = move |review: Review, analysis| pb::AnalyzeGameResponse {
            analysis: review.analyzed(analysis).analysis().cloned(),
            ..done(total_plies)
        };
        let (progress, mut receiver) = watch::channel(Ok(done(0)));
        if let Some(stored) = self.store.get(review.id()).await? {
            progress.send_replace(Ok(finished(review, stored))).ok();
        } else {
            let (this, worker) = (Arc::clone(self), self.workers.acquire(limit_key).await?);
            let job = async move {
                let outcome = async {
                    // Another caller's job may have made it meanwhile.
                    if let Some(stored) = this.store.get(review.id()).await? {
                        return Ok(finished(review, stored));
                    }
                    let (sender, began) = (progress.clone(), Instant::now());
                    let tell = move |plies| {
                        sender.send_replace(Ok(done(plies as u32))).ok();
                        check_time(began.elapsed())
                    };
                    let work = move || Ok((review.analyze(tell)?, review));
                    let ((analysis, review), _worker) = worker.run(work).await?;
                    this.store.put(review.id(), &analysis, this.platform.clock.now()).await?;
                    Ok(finished(review, analysis))
                };
                progress.send_replace(outcome.await).ok();
            };
            tokio::spawn(job.in_current_span());
        }
        receiver.mark_changed();
        Ok(futures::stream::unfold(receiver, |mut receiver| async move {
            receiver.changed().await.ok()?;
            let latest = receiver.borrow_and_update().clone();
            Some((latest, receiver))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_refused_once_it_has_taken_two_minutes() {
        assert!(check_time(Duration::from_millis(119_999)).is_ok());
        let refusal = check_time(Duration::from_secs(120)).unwrap_err();
        assert!(refusal.to_string().contains("may take 120 seconds"), "{refusal}");
    }
}
