//! OpenTelemetry's standard variables.

use super::collector::Collector;
use crate::harness::*;

when_embedded!(
    both_protocols_export_with_and_without_tls_under_the_given_name,
    nothing_is_exported_when_the_variables_say_so,
    a_failed_export_is_logged,
);

/// Makes a traced call, and then has the process flush all that it has.
async fn run_briefly(setup: Setup) -> String {
    let mut platform = setup.env("QIPAN_NO_BOTS", "true").start().await;
    platform.guest("Ada").await;
    assert!(platform.process_mut(Service::Gateway, 0).terminate().await.success());
    platform.logs()
}

async fn both_protocols_export_with_and_without_tls_under_the_given_name() {
    let authority = Authority::generate();
    for (protocol, tls) in
        [("", None), ("grpc", Some(&authority)), ("http/protobuf", None), ("http/protobuf", Some(&authority))]
    {
        let collector = Collector::listen(tls).await;
        let setup = collector.feed(Platform::setup(Mode::Embedded)).env("OTEL_EXPORTER_OTLP_PROTOCOL", protocol);
        let setup = setup.env("OTEL_EXPORTER_OTLP_CERTIFICATE", &authority.file()).env("OTEL_SERVICE_NAME", "club");
        let logs = run_briefly(setup.env("OTEL_RESOURCE_ATTRIBUTES", "service.name=overridden")).await;
        assert!(!collector.spans().is_empty() && !collector.metric_names().is_empty(), "{protocol}: {logs}");
        assert!(collector.spans().iter().all(|(service, _)| service == "club"));
    }
}

async fn nothing_is_exported_when_the_variables_say_so() {
    for (name, value, has_metrics) in [
        ("OTEL_SDK_DISABLED", "TRUE", false),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "", false),
        ("OTEL_TRACES_EXPORTER", "none", true),
    ] {
        let collector = Collector::start().await;
        run_briefly(collector.feed(Platform::setup(Mode::Embedded)).env(name, value)).await;
        assert_eq!((collector.spans().len(), !collector.metric_names().is_empty()), (0, has_metrics), "{name}");
    }
}

async fn a_failed_export_is_logged() {
    let collector = Collector::start().await;
    let setup = collector.feed(Platform::setup(Mode::Embedded)).env("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf");
    let platform = setup.env("OTEL_EXPORTER_OTLP_ENDPOINT", &format!("{}/elsewhere", collector.endpoint)).start().await;
    for exporter in ["BatchSpanProcessor", "PeriodicReader"] {
        let is_about_it = |line: &str| line.contains(exporter) && line.contains("404");
        eventually(exporter, async || platform.logs().lines().any(is_about_it).then_some(())).await;
    }
}
