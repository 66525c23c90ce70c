//! Log lines on standard error, as text or as JSON with the ids of the trace that they belong to.

use std::io::IsTerminal;

use opentelemetry::trace::TraceContextExt;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::filter::{FilterExt, LevelFilter, Targets, filter_fn};
use tracing_subscriber::fmt::format::{Format, Json, Writer};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{Layer, Registry, fmt};

use crate::log_limit::LogLimit;
use crate::trace;

/// A global filter that passes whatever any layer wants. Per-layer filters alone are not enough: when a library asks
/// whether an event is enabled and then does not emit it, they drop the next event.
pub(crate) fn filter<S: Subscriber>(levels: Targets, is_traced: bool) -> impl Layer<S> {
    let most = Layer::<S>::max_level_hint(&levels).unwrap_or(LevelFilter::TRACE).max(LevelFilter::INFO);
    let is_wanted = move |meta: &Metadata<'_>| match meta.target() {
        trace::TARGET => is_traced,
        // At these levels the NATS client prints messages, which hold secrets.
        target if target.starts_with("async_nats") && *meta.level() > Level::INFO => false,
        target => levels.would_enable(target, meta.level()),
    };
    filter_fn(is_wanted).with_max_level_hint(most)
}

/// Call inside the runtime.
pub(crate) fn layer(as_json: bool) -> Box<dyn Layer<Registry> + Send + Sync> {
    let logs = fmt::layer().with_writer(std::io::stderr);
    let logs = if as_json {
        logs.json().event_format(Traced(fmt::format().json().flatten_event(true))).boxed()
    } else {
        logs.with_ansi(std::io::stderr().is_terminal()).boxed()
    };
    let limit = LogLimit::default();
    tokio::spawn(limit.clone().run());
    logs.with_filter(filter_fn(|meta| meta.target() != trace::TARGET).and(limit)).boxed()
}

struct Traced(Format<Json>);

impl<S, N> FormatEvent<S, N> for Traced
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut out: Writer<'_>, event: &Event<'_>) -> std::fmt::Result {
        let span = opentelemetry::Context::map_current(|current| current.span().span_context().clone());
        if !span.is_valid() {
            return self.0.format_event(context, out, event);
        }
        let mut line = String::new();
        self.0.format_event(context, Writer::new(&mut line), event)?;
        let open = line.trim_end().strip_suffix('}').ok_or(std::fmt::Error)?;
        writeln!(out, r#"{open},"trace_id":"{}","span_id":"{}"}}"#, span.trace_id(), span.span_id())
    }
}
