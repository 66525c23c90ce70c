//! A receiver of OTLP over gRPC.

use std::collections::BTreeSet;
use std::sync::Arc;

use opentelemetry_proto::tonic::collector::metrics::v1::metrics_service_server::{
    MetricsService, MetricsServiceServer,
};
use opentelemetry_proto::tonic::collector::metrics::v1::{ExportMetricsServiceRequest, ExportMetricsServiceResponse};
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{TraceService, TraceServiceServer};
use opentelemetry_proto::tonic::collector::trace::v1::{ExportTraceServiceRequest, ExportTraceServiceResponse};
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use qipan_server::Reply;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

use crate::harness::Setup;

#[derive(Clone)]
pub struct Collector {
    endpoint: String,
    spans: Arc<Mutex<Vec<(String, Span)>>>,
    metric_names: Arc<Mutex<BTreeSet<String>>>,
}

impl Collector {
    pub fn start() -> Self {
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let endpoint = format!("http://{}", incoming.local_addr().unwrap());
        let this = Self { endpoint, spans: Arc::default(), metric_names: Arc::default() };
        let server = Server::builder().add_service(TraceServiceServer::new(this.clone()));
        tokio::spawn(server.add_service(MetricsServiceServer::new(this.clone())).serve_with_incoming(incoming));
        this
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
