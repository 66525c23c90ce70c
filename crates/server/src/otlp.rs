//! Exporters of traces and metrics, as OpenTelemetry's standard variables ask for them. The library reads those for
//! headers, timeouts, compression and sampling itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::{Request, Response};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use opentelemetry_http::hyper::HyperClient;
use opentelemetry_http::{HttpClient, HttpError};
use opentelemetry_otlp::{
    ExporterBuildError, MetricExporter, Protocol, SpanExporter, WithExportConfig, WithHttpConfig, WithTonicConfig,
};
use tokio::runtime::Handle;
use tonic::transport::{Certificate, ClientTlsConfig, Identity};

use crate::{TlsError, https_connector};

const DEFAULT_TIMEOUT_MS: u64 = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum OtlpError {
    #[error(transparent)]
    Exporter(#[from] ExporterBuildError),
    #[error(transparent)]
    Tls(#[from] TlsError),
}

/// An empty variable is as good as none.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Where one signal goes.
pub(crate) struct Destination {
    /// `TRACES` or `METRICS`.
    signal: &'static str,
    endpoint: String,
    is_http: bool,
}

/// Builds either signal's exporter. It is a macro since their builders share no trait.
macro_rules! exporter {
    ($name:ident, $exporter:ident) => {
        pub(crate) fn $name(&self) -> Result<$exporter, OtlpError> {
            let builder = $exporter::builder();
            Ok(if self.is_http {
                let builder = builder.with_http().with_protocol(Protocol::HttpBinary);
                builder.with_endpoint(&self.endpoint).with_http_client(self.http_client()?).build()?
            } else {
                let builder = builder.with_tonic().with_protocol(Protocol::Grpc).with_endpoint(&self.endpoint);
                if self.is_tls() { builder.with_tls_config(self.grpc_tls()?) } else { builder }.build()?
            })
        }
    };
}

impl Destination {
    /// `None` if the signal is not exported. What is ignored is added to `warnings`.
    pub(crate) fn of(signal: &'static str, base: Option<&str>, warnings: &mut Vec<String>) -> Option<Self> {
        let exporter = variable(&format!("OTEL_{signal}_EXPORTER")).map(|name| name.to_lowercase());
        let is_disabled = variable("OTEL_SDK_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        match exporter.as_deref() {
            _ if is_disabled => return None,
            Some("none") => return None,
            None | Some("otlp") => {}
            Some(other) => warnings.push(format!("OTEL_{signal}_EXPORTER={other} is ignored: it must be otlp or none")),
        }
        let protocol = setting(signal, "PROTOCOL").map(|name| name.to_lowercase());
        let is_http = protocol.as_ref().is_some_and(|name| name.starts_with("http/"));
        if let Some(other) = protocol.filter(|name| !["grpc", "http/protobuf"].contains(&name.as_str())) {
            let used = if is_http { "http/protobuf" } else { "grpc" };
            warnings.push(format!("the OTLP protocol {other} is not supported, so {used} is used"));
        }
        let local = if is_http { "http://localhost:4318" } else { "http://localhost:4317" };
        let from_base = |base: &str| match is_http {
            true => format!("{}/v1/{}", base.trim_end_matches('/'), signal.to_lowercase()),
            false => base.to_owned(),
        };
        let base = base.or((exporter.as_deref() == Some("otlp")).then_some(local));
        let endpoint = variable(&format!("OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")).or_else(|| base.map(from_base))?;
        Some(Self { signal, endpoint, is_http })
    }

    exporter!(span_exporter, SpanExporter);
    exporter!(metric_exporter, MetricExporter);

    fn is_tls(&self) -> bool {
        let is_insecure = setting(self.signal, "INSECURE").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        self.endpoint.split_once("://").map_or(!is_insecure, |(scheme, _)| scheme.eq_ignore_ascii_case("https"))
    }

    /// The authorities to trust, and the certificate and key to show.
    fn files(&self) -> (Option<PathBuf>, Option<(PathBuf, PathBuf)>) {
        let file = |name| setting(self.signal, name).map(PathBuf::from);
        (file("CERTIFICATE"), file("CLIENT_CERTIFICATE").zip(file("CLIENT_KEY")))
    }

    fn grpc_tls(&self) -> Result<ClientTlsConfig, TlsError> {
        let read =
            |path: &Path| std::fs::read(path).map_err(|error| TlsError::File(path.to_owned(), error.to_string()));
        let (trusted, identity) = self.files();
        let config = match trusted {
            Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(&path)?)),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        let Some((certificate, key)) = identity else { return Ok(config) };
        Ok(config.identity(Identity::from_pem(read(&certificate)?, read(&key)?)))
    }

    fn http_client(&self) -> Result<OnRuntime, TlsError> {
        let (trusted, identity) = self.files();
        let identity = identity.as_ref().map(|(certificate, key)| (certificate.as_path(), key.as_path()));
        let connector = https_connector(trusted.as_deref(), identity, self.is_tls())?;
        let timeout = setting(self.signal, "TIMEOUT").and_then(|ms| ms.parse().ok()).unwrap_or(DEFAULT_TIMEOUT_MS);
        let client = HyperClient::new(connector, Duration::from_millis(timeout), None);
        Ok(OnRuntime { client: Arc::new(client), runtime: Handle::current() })
    }
}

/// A signal's own variable comes before the general one.
fn setting(signal: &str, name: &str) -> Option<String> {
    variable(&format!("OTEL_EXPORTER_OTLP_{signal}_{name}")).or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
}

/// The SDK exports from threads of its own, where hyper cannot run.
#[derive(Debug)]
struct OnRuntime {
    client: Arc<HyperClient<HttpsConnector<HttpConnector>>>,
    runtime: Handle,
}

#[async_trait]
impl HttpClient for OnRuntime {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let client = Arc::clone(&self.client);
        self.runtime.spawn(async move { client.send_bytes(request).await }).await?
    }
}
