//! One trace follows a move across gRPC and NATS.

use std::collections::BTreeMap;
use std::sync::Arc;

use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{TraceService, TraceServiceServer};
use opentelemetry_proto::tonic::collector::trace::v1::{ExportTraceServiceRequest, ExportTraceServiceResponse};
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

use crate::harness::*;

on_the_stack!(one_trace_follows_a_move_through_four_services);

/// Holds each span with the name of its service.
#[derive(Clone, Default)]
struct Receiver(Arc<Mutex<Vec<(String, Span)>>>);

#[tonic::async_trait]
impl TraceService for Receiver {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        for batch in request.into_inner().resource_spans {
            let name = batch.resource.unwrap().attributes.into_iter().find(|pair| pair.key == "service.name");
            let Some(Value::StringValue(service)) = name.and_then(|pair| pair.value?.value) else {
                return Err(Status::invalid_argument("the spans name no service"));
            };
            let spans = batch.scope_spans.into_iter().flat_map(|scope| scope.spans);
            self.0.lock().extend(spans.map(|span| (service.clone(), span)));
        }
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

async fn one_trace_follows_a_move_through_four_services() {
    let (receiver, incoming) = (Receiver::default(), TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap());
    let endpoint = format!("http://{}", incoming.local_addr().unwrap());
    tokio::spawn(
        tonic::transport::Server::builder().serve_with_incoming(TraceServiceServer::new(receiver.clone()), incoming),
    );
    let setup = Platform::setup(Mode::Stack).env("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint);
    let platform = setup.env("OTEL_BSP_SCHEDULE_DELAY", "100").start().await;
    let game = Game::start(&platform, terms("fog-xiangqi")).await;

    let (trace_id, caller_id) = ([0x71; 16], [0x72; 8]);
    let mut request = Request::new(pb::SubmitActionRequest {
        game_id: game.id.clone(),
        action: "h2e2".into(),
        turn: game.turn().token,
        ..Default::default()
    });
    let traceparent = format!("00-{}-{}-01", hex::encode(trace_id), hex::encode(caller_id));
    request.metadata_mut().insert("traceparent", traceparent.parse().unwrap());
    game.client(0).play_stub().submit_action(request).await.unwrap();

    let spans = eventually("a span from each service", async || {
        let spans = receiver.0.lock().clone().into_iter().filter(|(_, span)| span.trace_id == trace_id);
        Some(spans.collect::<BTreeMap<_, _>>()).filter(|spans| spans.len() >= 4)
    })
    .await;
    let [gateway, rules, projection, clocks] =
        ["gateway", "rules", "projection", "clocks"].map(|service| &spans[&format!("qipan-{service}")]);
    assert_eq!((&gateway.name[..], &gateway.parent_span_id[..]), ("PlayService/SubmitAction", &caller_id[..]));
    assert_eq!(rules.parent_span_id, gateway.span_id);
    assert_eq!([&projection.parent_span_id, &clocks.parent_span_id], [&rules.span_id; 2]);

    let exported = format!("{:?}", receiver.0.lock());
    assert!(!exported.contains("h2e2") && !exported.contains(&game.seats[0].guest.token));
}
