//! A receiver of OTLP, over gRPC and HTTP on one port.

use std::collections::BTreeSet;
use std::sync::Arc;

use http_body_util::BodyExt;
use opentelemetry_proto::tonic::collector::metrics::v1::metrics_service_server::{
    MetricsService, MetricsServiceServer,
};
use opentelemetry_proto::tonic::collector::metrics::v1::{ExportMetricsServiceRequest, ExportMetricsServiceResponse};
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{TraceService, TraceServiceServer};
use opentelemetry_proto::tonic::collector::trace::v1::{ExportTraceServiceRequest, ExportTraceServiceResponse};
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use prost::Message;
use qipan_server::{Exposure, Handler, Lifecycle, Port, Reply, Tls};
use tokio::net::TcpListener;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::{Request, Response, Status};
use tower::ServiceExt;

use crate::harness::{Authority, Setup};

#[derive(Clone)]
pub struct Collector {
    pub endpoint: String,
    spans: Arc<Mutex<Vec<(String, Span)>>>,
    metric_names: Arc<Mutex<BTreeSet<String>>>,
}

impl Collector {
    pub async fn start() -> Self {
        Self::listen(None).await
    }

    /// With TLS, if there is an authority.
    pub async fn listen(authority: Option<&Authority>) -> Self {
        let (listener, lifecycle, mut tls) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), Lifecycle::default(), None);
        if let Some((certificate, key)) = authority.map(|authority| authority.issue("127.0.0.1")) {
            tls = Some(Tls::start(certificate.as_ref(), key.as_ref(), &lifecycle).await.unwrap());
        }
        let endpoint = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr().unwrap());
        let this = Self { endpoint, spans: Arc::default(), metric_names: Arc::default() };
        let collector = this.clone();
        let handler = Handler::new(tower::service_fn(move |request| collector.clone().receive(request)));
        tokio::spawn(qipan_server::serve(Port { listener, tls, exposure: Exposure::Internal, handler }, lifecycle));
        this
    }

    async fn receive(self, request: http::Request<Body>) -> Result<http::Response<Body>, std::convert::Infallible> {
        let path = request.uri().path().to_owned();
        if qipan_server::is_grpc(request.headers()) {
            return Routes::new(TraceServiceServer::new(self.clone()))
                .add_service(MetricsServiceServer::new(self))
                .oneshot(request)
                .await;
        }
        let body = request.into_body().collect().await.unwrap().to_bytes();
        match path.as_str() {
            "/v1/traces" => drop(TraceService::export(&self, Request::new(Message::decode(body).unwrap())).await),
            "/v1/metrics" => drop(MetricsService::export(&self, Request::new(Message::decode(body).unwrap())).await),
            _ => return Ok(qipan_server::plain_response(http::StatusCode::NOT_FOUND, String::new())),
        }
        Ok(http::Response::default())
    }

    /// Has the platform export here, promptly.
    pub fn feed(&self, setup: Setup) -> Setup {
        let setup = setup.env("OTEL_EXPORTER_OTLP_ENDPOINT", &self.endpoint);
        setup.env("OTEL_BSP_SCHEDULE_DELAY", "100").env("OTEL_METRIC_EXPORT_INTERVAL", "500")
    }

    /// Each with the name of its service.
    pub fn spans(&self) -> Vec<(String, Span)> {
        self.spans.lock().clone()
    }

    pub fn metric_names(&self) -> BTreeSet<String> {
        self.metric_names.lock().clone()
    }
}

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(&self, request: Request<ExportTraceServiceRequest>) -> Reply<ExportTraceServiceResponse> {
        for batch in request.into_inner().resource_spans {
            let name = batch.resource.unwrap().attributes.into_iter().find(|pair| pair.key == "service.name");
            let Some(Value::StringValue(service)) = name.and_then(|pair| pair.value?.value) else {
                return Err(Status::invalid_argument("the spans name no service"));
            };
            let spans = batch.scope_spans.into_iter().flat_map(|scope| scope.spans);
            self.spans.lock().extend(spans.map(|span| (service.clone(), span)));
        }
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

#[tonic::async_trait]
impl MetricsService for Collector {
    async fn export(&self, request: Request<ExportMetricsServiceRequest>) -> Reply<ExportMetricsServiceResponse> {
        let scopes = request.into_inner().resource_metrics.into_iter().flat_map(|batch| batch.scope_metrics);
        self.metric_names.lock().extend(scopes.flat_map(|scope| scope.metrics).map(|metric| metric.name));
        Ok(Response::new(ExportMetricsServiceResponse::default()))
    }
}
