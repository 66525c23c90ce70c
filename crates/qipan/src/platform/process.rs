//! The life of a server process: its runtime, its port, its signals and its end.

use std::io::Write;
use std::net::SocketAddr;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use qipan_runtime::telemetry::{self, Telemetry};
use qipan_runtime::{Exposure, Front, Health, Lifecycle};
use tokio::net::TcpListener;
use tokio::runtime::Builder;

use super::settings::{LogFormat, ProcessSettings};

/// Runs `work` with logs and traces set up under the name `service`.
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
            otlp_endpoint: settings.otlp_endpoint.as_ref().map(ToString::to_string),
        })?;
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
    listener: TcpListener,
    pub address: SocketAddr,
    pub front: Front,
    pub health: Health,
    pub lifecycle: Lifecycle,
}

impl Server {
    pub async fn bind(address: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind(address)
            .await
            .with_context(|| format!("--listen (QIPAN_LISTEN): cannot listen on {address}"))?;
        let (health, lifecycle) = (Health::default(), Lifecycle::default());
        health.hold("process", "starting");
        let front = Front::new(health.clone(), lifecycle.clone());
        Ok(Self { address: listener.local_addr()?, listener, front, health, lifecycle })
    }

    /// Serves until a signal comes. `start` opens the front; if it fails, the process ends.
    pub async fn run(self, exposure: Exposure, start: impl Future<Output = Result<()>>) -> Result<()> {
        let Self { listener, address, front, health, lifecycle } = self;
        let signal = termination()?;
        say(&format!("listening on http://{address}"));
        let supervise = async {
            let started = async {
                start.await?;
                health.release("process");
                std::future::pending().await
            };
            let result = tokio::select! {
                result = started => result,
                () = signal => Ok(()),
                () = lifecycle.draining() => Ok(()),
            };
            health.hold("process", "shutting down");
            lifecycle.drain();
            result
        };
        let serve = async { qipan_runtime::serve(listener, front, exposure).await.inspect_err(|_| lifecycle.drain()) };
        let (supervised, served) = tokio::join!(supervise, serve);
        ensure!(lifecycle.stop().await, "background work failed");
        supervised.and(served.context("the server failed"))
    }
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
