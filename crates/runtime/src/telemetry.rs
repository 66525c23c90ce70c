//! Logs to standard error, and traces by OTLP.

use std::io::IsTerminal;

use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing_subscriber::filter::{FilterExt, Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::trace;

#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    #[error("the OTLP endpoint cannot be used: {0}")]
    Endpoint(#[from] opentelemetry_otlp::ExporterBuildError),
    #[error(transparent)]
    Twice(#[from] tracing_subscriber::util::TryInitError),
}

pub struct Config {
    /// As in traces, such as `qipan-rules`.
    pub service: String,
    pub levels: Targets,
    pub json: bool,
    pub otlp_endpoint: Option<String>,
}

pub struct Telemetry(Option<SdkTracerProvider>);

impl Telemetry {
    /// Call once, inside the runtime.
    pub fn start(config: Config) -> Result<Self, TelemetryError> {
        let provider = config.otlp_endpoint.map(|endpoint| provider(config.service, endpoint)).transpose()?;
        let logs = fmt::layer().with_writer(std::io::stderr);
        let logs =
            if config.json { logs.json().boxed() } else { logs.with_ansi(std::io::stderr().is_terminal()).boxed() };
        // At this level the NATS client prints messages, which hold secrets.
        let is_loggable = filter_fn(|meta| {
            meta.target() != trace::TARGET
                && !(meta.target().starts_with("async_nats") && *meta.level() > tracing::Level::INFO)
        });
        let traces = provider.as_ref().map(|provider| {
            let only_ours = Targets::new().with_target(trace::TARGET, tracing::Level::INFO);
            tracing_opentelemetry::layer().with_tracer(provider.tracer("qipan")).with_filter(only_ours)
        });
        let layers: Vec<_> = std::iter::once(logs.with_filter(config.levels.and(is_loggable)).boxed())
            .chain(traces.map(Layer::boxed))
            .collect();
        tracing_subscriber::registry().with(layers).try_init()?;
        Ok(Self(provider))
    }

    /// Sends the spans that are still waiting.
    pub async fn finish(self) {
        let Some(provider) = self.0 else { return };
        // Off the runtime's threads, which the exporter needs in order to finish.
        match tokio::task::spawn_blocking(move || provider.shutdown()).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => tracing::warn!(%error, "the last spans were not exported"),
            Err(error) => tracing::warn!(%error, "the last spans were not exported"),
        }
    }
}

fn provider(service: String, endpoint: String) -> Result<SdkTracerProvider, TelemetryError> {
    let exporter = SpanExporter::builder().with_tonic().with_endpoint(endpoint).build()?;
    let resource = Resource::builder().with_service_name(service).build();
    Ok(SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build())
}
