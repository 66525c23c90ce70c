//! Limits how often one line of code may warn, so that an outage is not made worse by its own log.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tracing::callsite::Identifier;
use tracing::{Event, Level, Metadata};
use tracing_subscriber::layer::{Context, Filter};

const WINDOW: Duration = Duration::from_secs(10);
const LINES_PER_WINDOW: u64 = 20;

/// For each line of code, where it is and how often it has logged in this window.
#[derive(Clone, Default)]
pub(crate) struct LogLimit(Arc<Mutex<HashMap<Identifier, (&'static str, u64)>>>);

impl LogLimit {
    /// Starts each new window, and says how many lines were left out of the last.
    pub(crate) async fn run(self) {
        loop {
            tokio::time::sleep(WINDOW).await;
            for (source, count) in self.end_window() {
                tracing::warn!(source, count, "repeated log lines were left out");
            }
        }
    }

    fn end_window(&self) -> Vec<(&'static str, u64)> {
        let counts = std::mem::take(&mut *self.0.lock()).into_values();
        counts
            .filter(|(_, count)| *count > LINES_PER_WINDOW)
            .map(|(source, count)| (source, count - LINES_PER_WINDOW))
            .collect()
    }
}

impl<S> Filter<S> for LogLimit {
    fn enabled(&self, _: &Metadata<'_>, _: &Context<'_, S>) -> bool {
        true
    }

    fn callsite_enabled(&self, _: &'static Metadata<'static>) -> tracing::subscriber::Interest {
        tracing::subscriber::Interest::always()
    }

    fn event_enabled(&self, event: &Event<'_>, _: &Context<'_, S>) -> bool {
        let meta = event.metadata();
        if *meta.level() > Level::WARN {
            return true;
        }
        let mut counts = self.0.lock();
        let (_, count) = counts.entry(meta.callsite()).or_insert((meta.name(), 0));
        *count += 1;
        *count <= LINES_PER_WINDOW
    }
}

#[cfg(test)]
mod tests {
    use tracing_subscriber::Layer;
    use tracing_subscriber::layer::SubscriberExt;

    use super::*;

    struct Count(Arc<Mutex<u64>>);

    impl<S: tracing::Subscriber> Layer<S> for Count {
        fn on_event(&self, _: &Event<'_>, _: Context<'_, S>) {
            *self.0.lock() += 1;
        }
    }

    #[test]
    fn a_flood_from_one_line_is_cut_short_and_counted_and_hides_no_other_line() {
        let (limit, lines) = (LogLimit::default(), Arc::new(Mutex::new(0)));
        let subscriber = tracing_subscriber::registry().with(Count(Arc::clone(&lines)).with_filter(limit.clone()));
        let flood = || (0..500).for_each(|_| tracing::warn!("again"));
        tracing::subscriber::with_default(subscriber, || {
            flood();
            tracing::warn!("once");
            assert_eq!(*lines.lock(), 21);
            assert!(matches!(limit.end_window()[..], [(_, 480)]));
            flood();
            assert_eq!(*lines.lock(), 41);
        });
    }
}
