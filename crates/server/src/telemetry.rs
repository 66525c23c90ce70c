//! Sets up logs, traces and metrics, and says where each goes.

use std::convert::Infallible;

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, StatusCode};
use opentelemetry::KeyValue;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::{OTelSdkError, OTelSdkResult};
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::resource::{EnvResourceDetector, TelemetryResourceDetector};
use opentelemetry_sdk::trace::SdkTracerProvider;
use prometheus::{Registry, TextEncoder};
use tonic::body::Body;
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::otlp::{Destination, OtlpError, variable};
use crate::{Handler, Health, Lifecycle, logs, metrics, plain_response, trace};

#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    #[error("the OTLP endpoint cannot be used: {0}")]
    Endpoint(#[from] OtlpError),
    #[error("metrics cannot be set up: {0}")]
    Metrics(#[from] OTelSdkError),
    #[error(transparent)]
    Twice(#[from] tracing_subscriber::util::TryInitError),
}

pub struct Config {
    /// As in traces, such as `qipan-rules`.
    pub service: String,
    pub levels: Targets,
    pub json: bool,
    pub otlp_endpoint: Option<String>,
    /// Whether Prometheus scrapes this process.
    pub is_scraped: bool,
}

pub struct Telemetry {
    traces: Option<SdkTracerProvider>,
    meters: Option<SdkMeterProvider>,
    scraped: Registry,
}

impl Telemetry {
    /// Call once, inside the runtime.
    pub fn start(config: Config) -> Result<Self, TelemetryError> {
        let (resource, scraped, mut warnings) = (resource(&config.service), Registry::new(), Vec::new());
        let [spans_to, metrics_to] =
            ["TRACES", "METRICS"].map(|signal| Destination::of(signal, config.otlp_endpoint.as_deref(), &mut warnings));
        let traces = spans_to.map(|destination| tracers(&resource, &destination)).transpose()?;
        let is_measured = config.is_scraped || metrics_to.is_some();
        let meters = is_measured.then(|| meters(&config, resource, &scraped, metrics_to)).transpose()?;
        meters.iter().cloned().for_each(opentelemetry::global::set_meter_provider);

        let spans = traces.as_ref().map(|provider| {
            let only_ours = Targets::new().with_target(trace::TARGET, tracing::Level::INFO);
            tracing_opentelemetry::layer().with_tracer(provider.tracer("qipan")).with_filter(only_ours).boxed()
        });
        let layers: Vec<_> = std::iter::once(logs::layer(config.json)).chain(spans).collect();
        tracing_subscriber::registry().with(layers).with(logs::filter(config.levels, traces.is_some())).try_init()?;
        warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(Self { traces, meters, scraped })
    }

    /// Answers `/metrics` in Prometheus's text format.
    pub fn scrape_handler(&self) -> Handler {
        let registry = self.scraped.clone();
        Handler::new(tower::service_fn(move |request: Request<Body>| {
            let text = (request.uri().path() == "/metrics").then(|| TextEncoder.encode_to_string(&registry.gather()));
            std::future::ready(Ok::<_, Infallible>(match text {
                Some(Ok(text)) => {
                    let mut response = plain_response(StatusCode::OK, text);
                    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(prometheus::TEXT_FORMAT));
                    response
                }
                Some(Err(error)) => plain_response(StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")),
                None => plain_response(StatusCode::NOT_FOUND, "try /metrics\n".to_owned()),
            }))
        }))
    }

    /// Flushes the traces and metrics that have not been exported yet.
    pub async fn finish(self) {
        let flush = move || -> OTelSdkResult {
            let spans = self.traces.as_ref().map_or(Ok(()), SdkTracerProvider::shutdown);
            self.meters.as_ref().map_or(Ok(()), SdkMeterProvider::shutdown).and(spans)
        };
        // Off the runtime's threads, which the exporters need in order to finish.
        match tokio::task::spawn_blocking(flush).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => tracing::warn!(%error, "the last telemetry was not exported"),
            Err(error) => tracing::warn!(%error, "the last telemetry was not exported"),
        }
    }
}

/// Keeps the readiness metric up to date.
pub fn follow_readiness(health: &Health, lifecycle: &Lifecycle) {
    let (health, mut changes) = (health.clone(), health.changes());
    lifecycle.spawn("readiness metric", async move {
        metrics().ready(health.is_ready());
        while changes.changed().await.is_ok() {
            metrics().ready(health.is_ready());
        }
    });
}

/// Each later source overrides the earlier ones.
fn resource(service: &str) -> Resource {
    Resource::builder_empty()
        .with_service_name(service.to_owned())
        .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")))
        // Without it, a collector takes the replicas' counters for one.
        .with_attribute(KeyValue::new("service.instance.id", uuid::Uuid::new_v4().to_string()))
        .with_detectors(&[Box::new(TelemetryResourceDetector), Box::new(EnvResourceDetector::new())])
        .with_attributes(variable("OTEL_SERVICE_NAME").map(|name| KeyValue::new("service.name", name)))
        .build()
}

fn tracers(resource: &Resource, destination: &Destination) -> Result<SdkTracerProvider, TelemetryError> {
    let exporter = destination.span_exporter()?;
    Ok(SdkTracerProvider::builder().with_resource(resource.clone()).with_batch_exporter(exporter).build())
}

fn meters(
    config: &Config,
    resource: Resource,
    scraped: &Registry,
    destination: Option<Destination>,
) -> Result<SdkMeterProvider, TelemetryError> {
    let mut provider = SdkMeterProvider::builder().with_resource(resource);
    if config.is_scraped {
        let reader = opentelemetry_prometheus::exporter().with_registry(scraped.clone()).scope_info_enabled(false);
        provider = provider.with_reader(reader.build()?);
    }
    if let Some(destination) = destination {
        provider = provider.with_periodic_exporter(destination.metric_exporter()?);
    }
    Ok(provider.build())
}
