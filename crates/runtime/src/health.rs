//! Whether a process is ready, and if not, why.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use tokio::sync::watch;

/// Ready while no part has a complaint.
#[derive(Clone, Debug, Default)]
pub struct Health(Arc<watch::Sender<BTreeMap<&'static str, String>>>);

impl Health {
    /// Records how a part is doing, and logs when that changes.
    pub fn report<T>(&self, part: &'static str, state: &Result<T, impl Display>) {
        self.0.send_if_modified(|complaints| match state {
            Ok(_) => complaints.remove(part).inspect(|_| tracing::info!(part, "ready")).is_some(),
            Err(cause) => {
                let cause = cause.to_string();
                let is_new = complaints.get(part) != Some(&cause);
                if is_new {
                    tracing::warn!(part, cause, "not ready");
                    complaints.insert(part, cause);
                }
                is_new
            }
        });
    }

    /// Holds readiness back for an ordinary reason, which is not logged.
    pub fn hold(&self, part: &'static str, reason: &str) {
        self.0.send_modify(|complaints| drop(complaints.insert(part, reason.to_owned())));
    }

    pub fn release(&self, part: &'static str) {
        self.0.send_if_modified(|complaints| complaints.remove(part).is_some());
    }

    pub fn is_ready(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// One line for each complaint.
    pub fn complaints(&self) -> String {
        self.0.borrow().iter().map(|(part, cause)| format!("{part}: {cause}\n")).collect()
    }

    /// Returns once readiness is `ready`.
    pub async fn wait_for(&self, ready: bool) {
        // The sender is `self`, so the channel cannot close.
        drop(self.0.subscribe().wait_for(|complaints| complaints.is_empty() == ready).await);
    }
}
