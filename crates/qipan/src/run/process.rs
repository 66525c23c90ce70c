//! Runs a server process: its runtime, its ports, its signals and its shutdown.

use std::io::Write;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use qipan_server::telemetry::{self, Telemetry};
use qipan_server::{Exposure, Handler, Health, HealthGate, Lifecycle, Port, Tls};
use tokio::net::TcpListener;
use tokio::runtime::Builder;

use super::settings::{LogFormat, ProcessSettings};

/// Runs `work` with logs, traces and metrics set up under the name `service`.
pub fn run(service: &str, settings: &ProcessSettings, work: impl Future<Output = Result<()>>) -> Result<()> {
    let threads = settings.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    // One thread needs no work stealing, and is cheaper without it.
    let mut builder = if threads == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    let runtime = builder.worker_threads(threads).enable_all().build().context("cannot start the runtime")?;
    let result = runtime.block_on(async {
        let telemetry = Telemetry::start(telemetry::Config {
            service: service.to_owned(),
            levels: settings.log.clone(),
            json: settings.log_format == LogFormat::Json,
            otlp_endpoint: settings.otlp_endpoint.clone().filter(|url| !url.is_empty()),
            is_scraped: settings.metrics_listen.is_some(),
        })?;
        if let Some(address) = settings.metrics_listen {
            let listener = listen("--metrics-listen (QIPAN_METRICS_LISTEN)", address).await?;
            say(&format!("metrics on http://{}/metrics", listener.local_addr()?));
            let port = Port { listener, tls: None, exposure: Exposure::Internal, handler: telemetry.scrape_handler() };
            // With its own lifecycle, so that metrics are still served while the process drains.
            tokio::spawn(qipan_server::serve(port, Lifecycle::default()));
        }
        let result = work.await;
        telemetry.finish().await;
        result
    });
    // A name look-up that hangs must not hold the exit up.
    runtime.shutdown_background();
    result
}

/// A port that answers health checks while what it will serve is still starting.
pub struct Server {
    listeners: Vec<(TcpListener, Option<Tls>)>,
    drain_delay: Duration,
    pub address: SocketAddr,
    pub health_gate: HealthGate,
    pub health: Health,
    pub lifecycle: Lifecycle,
}

impl Server {
    pub async fn bind(address: SocketAddr, settings: &ProcessSettings) -> Result<Self> {
        let listener = listen("--listen (QIPAN_LISTEN)", address).await?;
        let (health, lifecycle) = (Health::default(), Lifecycle::default());
        health.set_unready("process", "starting");
        telemetry::follow_readiness(&health, &lifecycle);
        let (address, health_gate) = (listener.local_addr()?, HealthGate::new(health.clone(), lifecycle.clone()));
        Ok(Self {
            listeners: vec![(listener, None)],
            drain_delay: settings.drain_delay,
            address,
            health_gate,
            health,
            lifecycle,
        })
    }

    pub async fn add_tls(&mut self, address: SocketAddr, tls: Tls) -> Result<()> {
        let listener = listen("--tls-listen (QIPAN_TLS_LISTEN)", address).await?;
        say(&format!("listening on https://{}", listener.local_addr()?));
        self.listeners.push((listener, Some(tls)));
        Ok(())
    }

    /// Has the main port take mutual TLS too.
    pub fn share_port_with(&mut self, tls: Tls) {
        self.listeners.iter_mut().for_each(|(_, port_tls)| *port_tls = Some(tls.clone()));
    }

    /// Serves until a signal comes. `start` must set the health gate's handler; if it fails, the process ends.
    pub async fn run(self, exposure: Exposure, start: impl Future<Output = Result<()>>) -> Result<()> {
        let Self { listeners, drain_delay, address, health_gate, health, lifecycle } = self;
        let signal = termination()?;
        say(&format!("listening on http://{address}"));
        let supervise = async {
            let started = async {
                start.await?;
                health.set_ready("process");
                std::future::pending().await
            };
            // Keeps serving for a while, since load balancers take time to notice that the process is unready.
            let shutdown = async {
                signal.await;
                health.begin_shutdown();
                tokio::time::sleep(drain_delay).await;
            };
            let result = tokio::select! {
                result = started => result,
                () = shutdown => Ok(()),
                () = lifecycle.draining() => Ok(()),
            };
            health.set_unready("process", "shutting down");
            lifecycle.drain();
            result
        };
        let serve = |(listener, tls)| {
            let port = Port { listener, tls, exposure, handler: Handler::new(health_gate.clone()) };
            qipan_server::serve(port, lifecycle.clone())
        };
        let (supervised, _) = tokio::join!(supervise, futures::future::join_all(listeners.into_iter().map(serve)));
        ensure!(lifecycle.stop().await, "background work failed");
        supervised
    }
}

async fn listen(setting: &str, address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("{setting}: cannot listen on {address}"))
}

/// Prints for whoever started the process. A server outlives a closed standard output.
pub fn say(text: &str) {
    if let Err(error) = writeln!(std::io::stdout(), "{text}") {
        tracing::debug!(%error, "standard output is closed");
    }
}

#[cfg(unix)]
fn termination() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn termination() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
